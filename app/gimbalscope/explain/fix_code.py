"""A cause's fix, as statements in an engine's language after which the two sides agree.

With no side wanted, each misread side is read again, and `a` is carried to `b`. With one wanted, only
the other is assigned, and it stays in its own engine's axes and unit.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby

from gimbalscope.core import AxisMap, EulerLayout
from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.hypothesis import turn_in_axes
from gimbalscope.core.mismatch.judge import Verdict
from gimbalscope.core.mismatch.samples import Rereading
from gimbalscope.core.vectors import BASIS, vec3
from gimbalscope.explain.sides import Side, Wanted
from gimbalscope.explain.statements import Code

Step = str | AxisMap  # a statement, or a change of the rotation's axes


def _from_angles(code: Code, name: str, angles: str, side: Side, reading: Rereading) -> Iterator[str]:
    """Sets `name` from the variables whose names start with `angles`."""
    per_unit = reading.factor * (1.0 if side.radians else math.pi / 180)
    if side.samples.form == "rotvec":
        yield code.assign(name, code.turn(f"{angles}_x, {angles}_y, {angles}_z", f"{angles}_angle", per_unit))
        return
    layout: EulerLayout = reading.layout or side.samples.layout
    names = [f"{angles}_{field}" for field in side.samples.layout.fields]
    axes = [", ".join(map(code.number, BASIS[layout.axis_of(field)])) for field in range(3)]
    first, *rest = (code.turn(axes[f], names[f], layout.signs[f] * per_unit) for f in layout.nesting)
    yield code.assign(name, first)
    yield from (code.assign(name, code.product([name, turn])) for turn in rest)


def _angles_are(code: Code, angles: str, side: Side, whose: str, how: str) -> str:
    if side.samples.form == "rotvec":
        axis = f"({angles}_x, {angles}_y, {angles}_z)"
        return code.comment(f"{angles}_angle is {whose} angle {how}, about the unit axis {axis}.")
    names = ", ".join(f"{angles}_{field}" for field in side.samples.layout.fields)
    return code.comment(f"{names} are {whose} angles {how}.")


def _read_again(code: Code, name: str, side: Side, reading: Rereading) -> Iterator[str]:
    if reading.shift:
        yield code.rearranged(name, "xyzw" if reading.shift < 0 else "zwxy")
    if reading.is_of_angles:
        is_given = side.samples.form in ("euler", "rotvec")
        how = "as given" if is_given else f"in {side.samples.convention.name}, in degrees"
        yield _angles_are(code, name, side, f"{name.upper()}'s", how)
        yield from _from_angles(code, name, name, side, reading)


def _written_like(code: Code, name: str, wanted: str, side: Side, reading: Rereading) -> Iterator[str]:
    """Code that rebuilds `name` from the wanted side's numbers, which were misread the first time."""
    if reading.shift:
        yield code.rearranged(name, "zwxy" if reading.shift < 0 else "xyzw")
    if reading.is_of_angles:
        how = f"from which {name.upper()} was built wrongly"
        unit = "radians" if side.radians else "degrees"
        yield _angles_are(code, wanted, side, f"{wanted.upper()}'s", f"in {unit}, {how}")
        yield from _from_angles(code, name, wanted, side, Rereading())


def _moved(code: Code, name: str, axes: AxisMap, scale: float) -> list[str]:
    return [] if axes == SAME_AXES and math.isclose(scale, 1) else [code.moved(name, axes, scale)]


def _position_to_b(code: Code, verdict: Verdict, unit: float, home: AxisMap) -> Iterator[str]:
    """To follow the inversion of `a`, if any, and to come before its other changes.

    `home` goes from B's axes to those in which the result is wanted, and `unit` is B's in the unit there.
    """
    hypothesis, fit = verdict.hypothesis, verdict.positions
    assert fit is not None
    if hypothesis.inverse or fit.turned:
        yield code.rotated("a_position", code.inverse("a") if fit.turned < 0 else "a")
    axes = home @ (-verdict.axes if hypothesis.inverse else verdict.axes)
    yield from _moved(code, "a_position", axes, fit.scale)
    if hypothesis.world and not hypothesis.swapped:
        yield code.rotated("a_position", code.constant(turn_in_axes(hypothesis.world, home)))
    if fit.shift:
        yield code.moved("a_position", SAME_AXES, shift=vec3(part * unit for part in home.apply(fit.shift)))


def _to_b(code: Code, verdict: Verdict, a: Side, b: Side, wanted: Wanted) -> Iterator[Step]:
    hypothesis, belief = verdict.hypothesis, verdict.hypothesis.belief
    unit = a.samples.convention.metres_per_unit / b.samples.convention.metres_per_unit
    yield from _read_again(code, "a", a, hypothesis.a)
    if not wanted:
        yield from _read_again(code, "b", b, hypothesis.b)
    if hypothesis.inverse:
        yield code.conjugated("a")
    if (fit := verdict.positions) and fit.agrees:
        if wanted:
            yield from _position_to_b(code, verdict, 1 / unit, belief.inverse())
        else:
            in_b_unit = replace(verdict, positions=replace(fit, scale=fit.scale * unit))
            yield from _position_to_b(code, in_b_unit, 1.0, SAME_AXES)
    route = f"{a.samples.convention.name} to {b.samples.convention.name}"
    changes_axes = verdict.axes.for_axes() != SAME_AXES
    if not wanted and changes_axes and hypothesis.axes == SAME_AXES:
        yield code.comment(f"The usual change of axes, from {route}.")
    yield verdict.axes
    if hypothesis.world or hypothesis.body:
        yield code.between(hypothesis.world, "a", hypothesis.body)
    if wanted:
        yield from _written_like(code, "a", "b", b, hypothesis.b)
        yield belief.inverse()
    elif hypothesis.leaves_axes_out:
        yield code.comment(f"The change of axes from {route} was left out, so both still need it.")
        yield from (code.in_axes(name, belief) for name in "ab")
        if fit and fit.agrees:
            # A change of unit that was left out shows as a scale.
            yield from (code.moved(f"{name}_position", belief, 1 / fit.scale) for name in "ab")


def _to_a(code: Code, verdict: Verdict, a: Side, b: Side) -> Iterator[Step]:
    """Each fault is undone in `b`, the last one first."""
    hypothesis, fit = verdict.hypothesis, verdict.positions if verdict.is_confirmed else None
    world, body = (turn and turn.inverse() for turn in (hypothesis.world, hypothesis.body))
    yield from _read_again(code, "b", b, hypothesis.b)
    if fit and fit.shift:
        yield code.moved("b_position", SAME_AXES, shift=vec3(-part for part in fit.shift))
    if fit and world and not hypothesis.swapped:
        yield code.rotated("b_position", code.constant(world))
    if world or body:
        yield code.between(world, "b", body)
    if hypothesis.inverse:
        yield code.conjugated("b")
    if fit:
        if hypothesis.inverse or fit.turned:
            yield code.rotated("b_position", code.inverse("b") if fit.turned > 0 else "b")
        axes = hypothesis.belief @ verdict.axes.inverse()
        yield from _moved(code, "b_position", -axes if hypothesis.inverse else axes, 1 / fit.scale)
    yield verdict.axes.inverse()
    yield from _written_like(code, "b", "a", a, hypothesis.a)
    yield hypothesis.belief


def _lines(code: Code, name: str, steps: Iterable[Step]) -> Iterator[str]:
    """Changes of axes that follow one another become one, or none."""
    for is_axes, group in groupby(steps, lambda step: isinstance(step, AxisMap)):
        if not is_axes:
            yield from map(str, group)
            continue
        maps = [step for step in group if isinstance(step, AxisMap)]
        if (total := reduce(lambda first, then: then @ first, maps)).for_axes() != SAME_AXES:
            yield code.in_axes(name, total)


def _remarks(verdict: Verdict) -> Iterator[str]:
    if verdict.hypothesis.swapped or (verdict.positions and verdict.positions.turned):
        yield "Better still, swap the two factors where they are multiplied."
    if verdict.positions and not verdict.positions.agrees:
        yield "No fix was found for the positions."
    if verdict.lock:
        yield "Keep the rotation as a quaternion, or keep your own angles, and do not read them back."
        yield "Compare rotations by the angle between them."
    elif not verdict.hypothesis.faults and not verdict.within_digits:
        yield "No fault was found that accounts for the angle that remains."


def fix_code(
    verdict: Verdict,
    a: Side,
    b: Side,
    language: str,
    time_offset: float = 0.0,
    wanted: Wanted = "",
    if_nothing: str = "Nothing to fix. Compare rotations by the angle between them.",
) -> str:
    code, name = Code(language), "b" if wanted == "a" else "a"
    lines = []
    if time_offset:
        sign = "+" if (time_offset > 0) == (name == "a") else "-"
        seconds = code.number(round(abs(time_offset), 6))
        lines.append(code.assign(f"{name}_time", f"{name}_time {sign} {seconds}"))
    lines += _lines(
        code, name, _to_a(code, verdict, a, b) if wanted == "a" else _to_b(code, verdict, a, b, wanted)
    )
    lines += map(code.comment, _remarks(verdict))
    return "\n".join(lines) or (if_nothing and code.comment(if_nothing))
