"""What each page of Motion lists: every value with the engine's call for it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce

from gimbalscope.core import Convention, KeyPath, Pose, Refused, Rotation
from gimbalscope.core.engines.engine_motion import motion_rules
from gimbalscope.core.motion import aiming, composing, interpolation
from gimbalscope.core.vectors import BASIS, Vec3, vec3
from gimbalscope.formats.code.emit import Angle, Value
from gimbalscope.formats.code.operations import Operation, language_of
from gimbalscope.model.motion import letter


def _plain(title: str, result: Value | bool, name: str, **values: Value) -> Operation:
    return Operation(title, result, lambda call: call(name, *values), values)


def stack(steps: Sequence[tuple[Rotation, bool]]) -> Operation:
    def expression(call: Callable[..., str]) -> str:
        text = "a"
        for index, (_, local) in enumerate(steps[1:], 1):
            text = call("multiply", *(text, letter(index).lower())[:: 1 if local else -1])
        return text

    values: dict[str, Value] = {letter(index).lower(): turn for index, (turn, _) in enumerate(steps)}
    return Operation("The whole stack", composing.compose(steps), expression, values)


def pair(convention: Convention, a: Rotation, b: Rotation) -> list[Operation]:
    values: dict[str, Value] = {"a": a, "b": b}
    return [
        _plain("A·B", a * b, "multiply", a=a, b=b),
        _plain("B·A", b * a, "multiply", b=b, a=a),
        _plain("A⁻¹", a.inverse(), "inverse", a=a),
        Operation(
            "(A·B)⁻¹ = B⁻¹·A⁻¹",
            (a * b).inverse(),
            lambda c: c("multiply", c("inverse", "b"), c("inverse", "a")),
            values,
        ),
        Operation(
            "A to B, local axes",
            composing.difference(a, b, local=True),
            lambda c: c("multiply", c("inverse", "a"), "b"),
            values,
        ),
        Operation(
            "A to B, world axes",
            composing.difference(a, b, local=False),
            lambda c: c("multiply", "b", c("inverse", "a")),
            values,
        ),
        _plain("Dot", a.to_quaternion().dot(b.to_quaternion()), "dot", a=a, b=b),
        _plain("Angle", Angle(composing.angle_in(convention, a, b)), "angle", a=a, b=b),
        _plain("Equal", composing.equal_in(convention, a, b), "equal", a=a, b=b),
    ]


def from_to(
    convention: Convention, pose: Rotation, start: Vec3, end: Vec3, delta: Rotation
) -> list[Operation]:
    found = [
        _plain("Delta", delta, "from_to", start=start, end=end),
        _plain("New pose: delta·pose", delta * pose, "multiply", delta=delta, pose=pose),
        _plain("Delta applied to start", delta.apply(start), "rotate", delta=delta, start=start),
    ]
    if motion_rules(convention).trusts_normals and any(start) and any(end):
        with suppress(Refused):
            trusting = aiming.between_normals(start, end)
            miss = math.degrees(aiming.angle_between(trusting.apply(start), end))
            title = f"Taken as unit: misses by {miss:.3g}°" if miss > 1e-6 else "Taken as unit vectors"
            found.append(_plain(title, trusting, "between_normals", start=start, end=end))
        found.append(_plain("Start, as a unit vector", aiming.safe_normal(start), "safe_normal", start=start))
    return found


def look(convention: Convention, forward: Vec3, up: Vec3, aim: aiming.Aim) -> list[Operation]:
    # Blender's call always keeps the world's up, so it cannot stand for any other.
    drops_up = "{1}" not in language_of(convention).templates.get("look", "{1}")
    is_own_up = math.dist(aiming.safe_normal(convention.axes.apply(up)), (0, 1, 0)) < 1e-9
    found = [
        _plain(
            "Ours; the engine may differ" if aim.findings else "Look rotation",
            aim.rotation,
            "look_with_any_up" if drops_up and not is_own_up else "look",
            forward=forward,
            up=up,
        )
    ]
    if motion_rules(convention).trusts_normals and any(aiming.safe_normal(forward)):
        found.append(
            _plain("From forward alone", aiming.make_from_x(forward), "make_from_x", forward=forward)
        )
    return found


def chases(pose: Rotation, target: Rotation, most: float, speed: float) -> list[Operation]:
    dt = 1 / 60
    values: dict[str, Value] = {"pose": pose, "target": target, "rate": Angle(most), "speed": speed, "dt": dt}
    return [
        Operation(
            "At a maximum rate",
            aiming.chase(pose, target, "towards", most, dt),
            lambda c: c("towards", "pose", "target", "rate * dt"),
            values,
        ),
        Operation(
            "Depends on frame rate",
            aiming.chase(pose, target, "clamped", speed, dt),
            lambda c: c("slerp", "pose", "target", c("min", "speed * dt")),
            values,
        ),
        Operation(
            "The same at any frame rate",
            aiming.chase(pose, target, "damped", speed, dt),
            lambda c: c("slerp", "pose", "target", c("damp", "speed * dt")),
            values,
        ),
    ]


def orbit(start: Pose, pivot: Vec3, axis: Vec3, angle: float, *, turn_object: bool) -> list[Operation]:
    turn = Rotation.from_axis_angle(axis, angle)
    pose = aiming.orbit(start, pivot, turn, turn_object=turn_object)
    values: dict[str, Value] = {"turn": turn, "place": start.position or (0, 0, 0), "pivot": pivot}
    found = [
        _plain("The turn so far", turn, "about", axis=axis, angle=Angle(angle)),
        Operation(
            "Position",
            vec3(pose.position or (0, 0, 0)),
            lambda c: c("add", "pivot", c("rotate", "turn", c("subtract", "place", "pivot"))),
            values,
        ),
    ]
    return found + (
        [_plain("Rotation", pose.rotation, "multiply", turn=turn, pose=start.rotation)] if turn_object else []
    )


def blend(
    title: str, method: interpolation.Method, path: KeyPath, time: float, result: Rotation
) -> Operation:
    index = int(min(max(time, 0), len(path.keys) - 2))
    t, (a, b) = (
        time - index if method == "unclamped" else min(max(time - index, 0.0), 1.0),
        path.keys[index : index + 2],
    )
    if method == "euler":
        angles = [
            start + t * (end - start) for start, end in zip(*path.fields[index : index + 2], strict=True)
        ]
        fields, layout = dict(zip(path.layout.fields, angles, strict=True)), path.layout
        values: dict[str, Value] = {
            f"{name}_angle": Angle(layout.signs[i] * fields[name]) for i, name in enumerate(layout.fields)
        }
        values |= {f"{name}_axis": BASIS[layout.axis_of(i)] for i, name in enumerate(layout.fields)}
        names = [layout.fields[field] for field in layout.nesting]
        return Operation(
            title,
            result,
            lambda c: reduce(partial(c, "multiply"), (c("about", f"{n}_axis", f"{n}_angle") for n in names)),
            values,
        )
    if method == "matrix":
        return _plain(title, result, "matrix", a=a, b=b, t=t)
    if method == "spline":
        leaving, arriving = (
            Rotation.from_wxyz(*rows[index + i].tolist()) for i, rows in enumerate(path.handles())
        )
        return _plain(title, result, "spline", a=a, after_a=leaving, before_b=arriving, b=b, t=t)
    return _plain(title, result, method, a=a, b=b, t=t)


def steer(pose: Rotation, turn: Vec3) -> Operation:
    axis, angle = Rotation.from_rotvec(turn).to_axis_angle()
    values: dict[str, Value] = {"pose": pose, "axis": axis, "angle": Angle(angle)}
    result = pose * Rotation.from_rotvec(turn)
    return Operation(
        "A frame, by quaternion", result, lambda c: c("multiply", "pose", c("about", "axis", "angle")), values
    )
