"""What was fitted between two tracks, in plain words."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gimbalscope.core import Convention
from gimbalscope.core.digits import significant
from gimbalscope.core.tracks.alignment import Part, Unobservable
from gimbalscope.core.tracks.comparison_findings import hidden_directions
from gimbalscope.core.tracks.hand_eye import HandEye
from gimbalscope.core.tracks.pose_errors import Errors
from gimbalscope.explain import words
from gimbalscope.explain.sides import Wanted
from gimbalscope.explain.track_offsets import Offsets, Turns, rotation_of
from gimbalscope.formats.display.numbers import bracketed, trimmed, true_minus


def kinds_of(offsets: Offsets, *, wanders: bool) -> list[str]:
    found = {
        "body-offset": offsets.mounting,
        "world-offset": offsets.world or any(offsets.shift),
        "scale": offsets.scale != 1,
        "lever-arm": any(offsets.lever_arm),
        "drift": any(offsets.drift) or offsets.turn_drift or wanders,
        "time-offset": offsets.time_offset,
    }
    return [kind for kind, present in found.items() if present]


def _about(size: float) -> str:
    """The number as text, to two significant digits."""
    return trimmed(significant(size, 2), 9)


def _turn(turns: Turns) -> str:
    if len(turns) == 1 and (rotation := rotation_of(turns)):
        return words.turn_text(rotation)
    return ", ".join(f"{turn.name} {true_minus(trimmed(turn.degrees, 2))}°" for turn in turns)


def _length(text: Callable[[float], str], scale: float, wanted: Wanted) -> str:
    """At the scale of the track that is right. `text` takes the factor from A's scale to that."""
    a, b = text(1.0), text(scale)
    sizes = {"a": f"{a} at A's scale", "b": f"{b} at B's scale", "": f"{a} at A's scale, or {b} at B's"}
    return a if a == b else sizes[wanted]


def _remainder(left: Errors, scale: float, unit: str, wanted: Wanted) -> str:
    """`left` is at A's scale if A is wanted, and otherwise at B's."""
    sentence = f"That leaves {trimmed(significant(left.angle_deg.rmse, 3), 4)}°"
    if not left.translation:
        return f"{sentence} (root mean square)."
    at_a = left.translation.rmse / (1 if wanted == "a" else scale)
    size = _length(lambda factor: f"{trimmed(significant(at_a * factor, 3))} {unit}", scale, wanted)
    return f"{sentence} and {size} (root mean square)."


def describe(
    offsets: Offsets,
    on_a: Offsets,
    hidden: Sequence[Unobservable],
    fit: HandEye,
    left: Errors,
    conventions: tuple[Convention, Convention],
    per: str,
    wanted: Wanted,
) -> Iterator[str]:
    """The mounting and the lever arm come from `on_a`, which is the offsets in A's axes and unit.

    `hidden` is what the motion does not reveal, in A's axes too.
    """
    ours, theirs = conventions
    unit = theirs.unit

    def lever_arm(factor: float) -> str:
        margin = within("lever-arm", factor * theirs.metres_per_unit / ours.metres_per_unit, "", 5e-5)
        return f"{bracketed(np.multiply(on_a.lever_arm, factor), 4)}{margin} {ours.unit}"

    def within(part: Part, factor: float, suffix: str, finest: float) -> str:
        """Nothing for a margin that is finer than the digits shown."""
        margin = fit.alignment.margins.get(part, 0) * factor
        return f" ±\u00a0{_about(margin)}{suffix}" if margin >= finest else ""

    def turn_margin(part: Part) -> str:
        margin = math.degrees(fit.alignment.margins.get(part, 0))
        return f" (to within {_about(margin)}°)" if margin >= 0.005 else ""

    def unknown(part: Part) -> str:
        return "".join(
            f" It is unknown {hidden_directions(each) or 'from this motion'}."
            for each in hidden
            if each.part == part
        )

    length = offsets.scale
    if offsets.mounting:
        turn = _turn(on_a.mounting)
        hint = ", as between OpenCV's and OpenGL's cameras" if turn == "180° about X" else ""
        yield f"B is mounted at {turn} in A's body axes{turn_margin('mounting')}{hint}.{unknown('mounting')}"
    if any(offsets.lever_arm):
        place = _length(lever_arm, length, wanted)
        yield f"B sits on a lever arm of {place}, in A's body axes.{unknown('lever-arm')}"
    if offsets.time_offset:
        size = f"{abs(offsets.time_offset):.4f}{within('time-offset', 1, '', 1e-4)}"
        yield f"B's clock is {size} s {'ahead of' if offsets.time_offset > 0 else 'behind'} A's."
    if world := rotation_of(offsets.world):
        turn = words.turn_text(world)
        yield f"B has a fixed offset of {turn} in the world's axes{turn_margin('world-rotation')}."
    if any(offsets.shift):
        yield words.shifted(offsets.shift, unit, offsets.scale)
    if offsets.scale != 1:
        size = f"{offsets.scale:.5g}{within('scale', length**2, '', 5e-5 * length)}"
        yield f"B's positions are {size} times as large as A's."
    if any(offsets.drift):
        speed, (main, *others) = math.hypot(*offsets.drift), np.flatnonzero(offsets.drift)
        way = (
            bracketed(np.divide(offsets.drift, speed), 2)
            if others
            else ("−" if offsets.drift[main] < 0 else "") + "XYZ"[main]
        )
        size = _length(lambda factor: f"{speed * factor / length:.3g} {unit}/{per}", length, wanted)
        yield f"B's position drifts by {size} along {way} of its world."
    if rate := offsets.turn_drift:
        main, *others = np.flatnonzero(rate.axis)
        way = bracketed(rate.axis, 2) if others else ("−" if rate.axis[main] < 0 else "") + "XYZ"[main]
        yield f"B's orientation drifts by {rate.degrees:.3g}°/{per} about {way}."
    if fit.wanders:
        yield "They also drift against each other at no steady rate, which no fix undoes."
    yield _remainder(left, offsets.scale, unit, wanted)
