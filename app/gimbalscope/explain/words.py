"""A cause in plain words."""

import math
import re
from collections.abc import Iterator

from gimbalscope.core import CONVENTIONS, AxisChange, AxisMap, Convention, Pose, Rotation
from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.judge import Judgement, Verdict
from gimbalscope.core.mismatch.lock import Lock
from gimbalscope.core.mismatch.samples import Rereading, fingerprint
from gimbalscope.core.vectors import Vec3
from gimbalscope.explain.sides import Side
from gimbalscope.explain.standard_frames import standard_frames
from gimbalscope.formats.display.numbers import axis_map_text, bracketed, some_of, trimmed, true_minus

_TITLES = {
    "same-rotation": "the same rotation",
    "component-order": "component order",
    "euler-order": "Euler order",
    "angle-unit": "degrees and radians",
    "inverse": "inverse",
    "axes": "other axes",
    "body-offset": "body offset",
    "world-offset": "world offset",
    "scale": "scale",
    "time-offset": "time offset",
    "lever-arm": "lever arm",
    "drift": "drift",
    "product-order": "product order",
    "gimbal-lock": "gimbal lock",
    "same-direction": "the same direction",
    "opposite": "opposite",
}


def title(kinds: tuple[str, ...]) -> str:
    text = " + ".join(_TITLES[kind] for kind in kinds)
    return text[0].upper() + text[1:]


def degrees(angle: float) -> str:
    value = math.degrees(angle)
    return f"{trimmed(value, 2 if value >= 0.1 else 5)}°"


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def b_from_a(axes: AxisMap, *more: str) -> str:
    """Such as `B = (−A.z, A.x, −A.y)`."""
    parts = re.sub("[xyz]", r"A.\g<0>", axis_map_text(axes)[1:-1])
    return f"B = ({', '.join((parts, *more))})"


def _familiarity(route: str, source: Convention, target: Convention) -> int:
    """Greatest for a change of engine that starts in A's convention and ends in B's."""
    return 2 * route.startswith(source.name) + route.endswith(target.name)


def routes(axes: AxisMap, source: Convention, target: Convention) -> list[str]:
    """The changes of engine that this map is, those that involve the user's own first."""
    families: dict[AxisMap, list[Convention]] = {}
    for convention in (source, target, *CONVENTIONS.values()):
        families.setdefault(convention.axes, []).append(convention)
    found = [
        f"{start.name} to {end.name}"
        for (start, *_) in families.values()
        for (end, *_) in families.values()
        if AxisChange.between(start, end).world == axes
    ]
    found += [f"glTF's import into {c.name}" for c in CONVENTIONS.values() if c.from_gltf == axes]
    return sorted(found, key=lambda route: -_familiarity(route, source, target))[:2]


def _same(a: Side, b: Side) -> str:
    sentence = "They are the same rotation"
    if a.samples.convention.axes != b.samples.convention.axes:
        return f"{sentence}, each in its own axes."
    if (
        a.samples.form == b.samples.form == "quaternion"
        and (a.samples.wxyz * b.samples.wxyz).sum(axis=1).min() < 0
    ):
        return f"{sentence}: q and −q turn every vector alike."
    both_euler = a.samples.form == b.samples.form == "euler" and a.samples.layout == b.samples.layout
    if both_euler and abs(a.samples.angles - b.samples.angles).max() > 0.1:
        return f"{sentence}: every pose has a second Euler solution, and whole turns change nothing."
    return f"{sentence}."


def _misread(name: str, side: Side, reading: Rereading) -> Iterator[str]:
    if reading.shift:
        real, taken = ("first", "last") if reading.shift < 0 else ("last", "first")
        yield f"{name}'s quaternion really has w {real}, but was taken to have it {taken}."
    layout, believed = reading.layout, side.samples.layout
    if layout and (layout.order, layout.turns) == (believed.order, believed.turns):
        flipped = [
            field
            for field, new, old in zip(layout.fields, layout.signs, believed.signs, strict=True)
            if new != old
        ]
        yield f"{name}'s {_listed(flipped)} {'has' if len(flipped) == 1 else 'have'} the opposite sign."
    elif layout:
        users = [c.name for c in CONVENTIONS.values() if fingerprint(c.euler) == fingerprint(layout)][:3]
        own = true_minus(side.samples.layout.product)
        how = f"{true_minus(layout.product)}, {layout.order.name}" + (
            f", as in {_listed(users)}" if users else ""
        )
        if side.samples.form == "euler":
            yield f"{name}'s angles are for another Euler order: {how}. They were taken as {own}."
        else:
            yield f"{name} was carried over as Euler angles, read out as {own} but put together as {how}."
    if reading.factor != 1:
        if (reading.factor > 1) != side.radians:
            real, taken = ("radians", "degrees") if reading.factor > 1 else ("degrees", "radians")
            yield f"{name}'s angles are meant as {real}, but were taken as {taken}."
        else:
            unit = "radians" if side.radians else "degrees"
            yield f"{name}'s angles were converted to {unit} once too often."


def copied(source: Convention, target: Convention) -> str:
    return f"The numbers were copied from {source.name} to {target.name} with no change of axes."


def _axis_maps(verdict: Verdict, source: Convention, target: Convention) -> list[AxisMap]:
    """Rotations fit a map and its negative alike. The one between the user's own engines comes first."""
    if verdict.positions and verdict.positions.agrees:
        return [verdict.axes]

    def familiarity(axes: AxisMap) -> int:
        return max((_familiarity(each, source, target) for each in routes(axes, source, target)), default=-1)

    return sorted((verdict.axes, -verdict.axes), key=familiarity, reverse=True)


def as_in_routes(axes: AxisMap, source: Convention, target: Convention) -> str:
    found = routes(axes, source, target)
    return f", as in {' or '.join(found)}" if found else ""


def headline(kinds: tuple[str, ...], verdict: Verdict, source: Convention, target: Convention) -> str:
    """The title, and for a change of axes which one."""
    if standard := standard_frames(verdict, source, target):
        return f"{title(kinds)}: {standard.name}"
    if "axes" not in kinds:
        return title(kinds)
    maps = _axis_maps(verdict, source, target)
    if verdict.hypothesis.axes != SAME_AXES and SAME_AXES in maps:
        return f"{title(kinds)}: never converted"
    return f"{title(kinds)}: {next(iter(routes(maps[0], source, target)), b_from_a(maps[0]))}"


def _axes(verdict: Verdict, a: Side, b: Side) -> str:
    source, target = a.samples.convention, b.samples.convention
    axes, *rivals = maps = _axis_maps(verdict, source, target)
    if verdict.hypothesis.axes != SAME_AXES and SAME_AXES in maps:
        return copied(source, target)
    sentence = (
        f"B is in other axes{as_in_routes(axes, source, target)}. "
        f"For a quaternion (x, y, z, w), {b_from_a(axes.for_axes(), 'A.w')}. For a position, {b_from_a(axes)}"
    )
    if not rivals:
        return f"{sentence}, as the positions confirm."
    other = f"{b_from_a(rivals[0])}{as_in_routes(rivals[0], source, target)}"
    return f"{sentence}. It could also be {other}; only positions can tell which."


def turn_text(rotation: Rotation) -> str:
    axis, angle = rotation.to_axis_angle()
    if angle < 1e-9:
        return "no turn"
    main = max(range(3), key=lambda index: abs(axis[index]))
    if abs(axis[main]) > 1 - 1e-9:
        sign = "−" if axis[main] < 0 and angle < math.pi - 1e-9 else ""
        return f"{sign}{degrees(angle)} about {'XYZ'[main]}"
    return f"{degrees(angle)} about {bracketed(axis, 3)}"


def difference_rows(pose: Pose, unit: str) -> list[tuple[str, str]]:
    axis, angle = pose.rotation.to_axis_angle()
    rows = [("Turn", degrees(angle)), ("About", bracketed(axis, 4))] if angle > 1e-9 else [("Turn", "none")]
    if pose.position is not None:
        rows.append((f"Shift, {unit}", bracketed(pose.position, 4)))
    return rows


def detail(verdict: Verdict) -> str:
    """A few characters that tell causes of one kind apart."""
    hypothesis = verdict.hypothesis
    parts = [true_minus(r.layout.product) for r in (hypothesis.a, hypothesis.b) if r.layout]
    if hypothesis.axes != SAME_AXES:
        parts.append("never converted" if hypothesis.leaves_axes_out else b_from_a(verdict.axes))
    turns = (hypothesis.world,) if hypothesis.swapped else (hypothesis.body, hypothesis.world)
    offsets = (turn_text(turn) for turn in turns if turn)
    is_odd = hypothesis.fitted or hypothesis.free_angles
    return ", ".join([*parts, *(offset.partition(" about (")[0] if is_odd else offset for offset in offsets)])


def _offset(turn: Rotation, where: str) -> str:
    text = turn_text(turn)
    hint = ", as between OpenCV's and OpenGL's cameras" if text == "180° about X" and "body" in where else ""
    if text.lstrip("−") == "90° about X":
        hint = ": a quarter turn, the step between Y up and Z up"
    return f"B has a fixed offset of {text} in {where} axes{hint}."


def _swapped(verdict: Verdict) -> Iterator[str]:
    turn = turn_text(verdict.hypothesis.world or Rotation())
    if verdict.hypothesis.free_angles == 2:
        yield "A and B turn by the same angle about different axes, as q·T and T·q do."
        yield f"So two factors may be multiplied in the wrong order. The smallest T that fits is {turn}."
    else:
        yield f"A turn T of {turn} is multiplied on the wrong side: A is q·T, and B is T·q."
        yield "Or, with T the opposite turn, A is T·q and B is q·T."
    if verdict.restates is not None:
        yield f"It gives the same rotations as cause {verdict.restates + 1}, so either fix works."


def _locked(lock: Lock, count: int) -> Iterator[str]:
    layout = lock.layout
    first, middle, last = (layout.fields[layout.turns.index(turn)] for turn in range(3))
    name, value = layout.coupled_fields(lock.angles)
    subject = "Both" if count == 1 else f"Both values of pair {lock.row + 1}"
    place = "at" if lock.distance < 1e-7 else f"within {degrees(lock.distance)} of"
    yield f"{subject} are {place} gimbal lock, where {middle} lines up the axes of {first} and {last}."
    total = true_minus(trimmed(math.degrees(value), 2))
    yield f"There only {name} = {total}° counts, so angles that look far apart give one rotation."


def _alike(verdict: Verdict) -> Iterator[str]:
    names = dict.fromkeys(
        f"the same turn in {'the body' if other.hypothesis.body else 'the world'}'s axes"
        if sorted(other.hypothesis.faults) != sorted(verdict.hypothesis.faults)
        else detail(other) or f"the same fault in {'A' if other.hypothesis.a.kinds else 'B'}"
        for other in verdict.alike
    )
    names.pop(detail(verdict), None)
    if names:
        yield f"On these values, {some_of(list(names), 3)} would do the same."


def shifted(shift: Vec3, unit: str, scale: float) -> str:
    whose = "" if scale == 1 else " at B's scale"
    return f"B's positions are shifted by {bracketed(shift, 4)} {unit}{whose}."


def describe(verdict: Verdict, kinds: list[str], a: Side, b: Side) -> str:
    hypothesis, positions = verdict.hypothesis, verdict.positions
    sentences = [*_misread("A", a, hypothesis.a), *_misread("B", b, hypothesis.b)]
    if verdict.lock:
        sentences += _locked(verdict.lock, len(a.samples))
    elif "same-rotation" in kinds:
        sentences.append(_same(a, b) if verdict.within_digits else "They are nearly the same rotation.")
    standard = standard_frames(verdict, a.samples.convention, b.samples.convention)
    if standard:
        sentences.append(standard.sentence)
    elif hypothesis.inverse:
        is_matrix = "matrix" in (a.samples.form, b.samples.form)
        how = "rows were taken for columns" if is_matrix else "a conjugate has crept in"
        sentences.append(f"One is the inverse of the other: {how}, or one is world-to-body.")
    world, body = (None, None) if standard else (hypothesis.world, hypothesis.body)
    # A change of axes alone is still worth spelling out.
    if "axes" in kinds and not (standard and (hypothesis.world or hypothesis.body)):
        sentences.append(_axes(verdict, a, b))
    if hypothesis.swapped:
        sentences += _swapped(verdict)
        world = body = None
    if world and body and world.angle_to(body.inverse()) < 3 * max(verdict.residual, verdict.tolerance):
        sentences.append(
            f"B is written in a frame that is turned by {turn_text(world)}, for world and body alike."
        )
        world = body = None
    if body:
        sentences.append(_offset(body, "its own body"))
    if world:
        sentences.append(_offset(world, "the world's"))
    sentences += _alike(verdict)
    if positions and positions.turned:
        turned, plain = "BA" if positions.turned > 0 else "AB"
        sentences.append(
            f"The rotations agree, but {turned}'s position is {plain}'s, turned by that rotation. So "
            f"translation and rotation are multiplied in the wrong order: {turned} moves, then turns."
        )
    if positions and positions.shift:
        sentences.append(shifted(positions.shift, b.samples.convention.unit, positions.scale))
    if positions and positions.scale != 1:
        sentences.append(f"B's positions are {positions.scale:.5g} times as large as they should be.")
    if positions and not positions.agrees:
        sentences.append(
            f"The positions still differ by up to {positions.miss:.4g} {b.samples.convention.unit}."
        )
    if verdict.lock and not verdict.within_digits:
        sentences.append(f"The rotations themselves are only {degrees(verdict.residual)} apart.")
    elif not verdict.within_digits:
        sentences.append(f"That leaves {degrees(verdict.residual)}, more than the digits given account for.")
    return " ".join(sentences)


def advice(judgement: Judgement, a: Side) -> str:
    """What the answer is worth, and which further sample would settle it."""
    if judgement.verdicts and judgement.doubt is None:
        return ""
    fields = ", ".join(a.samples.layout.fields)
    angles = ", ".join(f"{angle}°" for angle in judgement.next_sample)
    sample = f"a pair with A turned about all three axes, such as Euler ({fields}) = ({angles})"
    if not judgement.verdicts:
        if len(a.samples) < 3:
            return (
                "No simple cause fits. One pair cannot tell an offset in the body's axes from one in the "
                f"world's, so the difference gives both. To tell them apart, add {sample}."
                if len(a.samples) == 1
                else f"No simple cause fits. Two offsets at odd angles take three pairs: add {sample}."
            )
        return "No simple cause fits. Check that the lines belong together, and that none is an outlier."
    if judgement.doubt == "outlier" and (outlier := judgement.verdicts[0].outlier):
        return f"Pair {outlier[0] + 1} is {degrees(outlier[1])} off, far more than the rest. Check it."
    reasons = {
        "rivals": "These values cannot tell the causes apart.",
        "weak": "Among so many candidates, a fit like this can be chance.",
        "unexplained": "What remains may be noise, a small offset, or one list running behind the other.",
        "open-turn": "These values do not settle which turn it is.",
        "one-axis": "All the values turn about one axis, so many offsets fit.",
    }
    return f"{reasons[str(judgement.doubt)]} To settle it, add {sample}."
