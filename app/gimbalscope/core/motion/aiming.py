"""Rotations that point somewhere, at once or a frame at a time."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from gimbalscope.core.engines.convention import Convention
from gimbalscope.core.engines.engine_motion import motion_rules
from gimbalscope.core.findings import Finding, Refused
from gimbalscope.core.motion.interpolation import slerp
from gimbalscope.core.rotations.pose import Pose
from gimbalscope.core.rotations.rotation import Rotation
from gimbalscope.core.vectors import Vec3, cross, normalised, require_finite, vec3

Chase: TypeAlias = Literal["towards", "clamped", "damped"]
Vector: TypeAlias = Sequence[float]


class Aim(NamedTuple):
    rotation: Rotation
    findings: tuple[Finding, ...] = ()


def _normal(a: Vector, b: Vector) -> Vec3 | None:
    """The direction of a × b, in exact arithmetic: rounding would decide it for nearly parallel vectors."""
    (ax, ay, az), (bx, by, bz) = map(Fraction, a), map(Fraction, b)
    parts = (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
    largest = max(map(abs, parts))
    return vec3(normalised((float(part / largest) for part in parts), "axis")) if largest else None


def angle_between(a: Vector, b: Vector) -> float:
    u, v = (np.array(normalised(each, "direction")) for each in (a, b))
    return 2 * math.atan2(math.hypot(*(u - v)), math.hypot(*(u + v)))


def _unreal_half_turn_axis(x: float, y: float, z: float) -> Vec3:
    return (-z, 0.0, x) if abs(x) > abs(y) else (0.0, -z, y)


def from_to(start: Vector, end: Vector) -> Rotation:
    """The shortest turn, within 1e-15 rad for any lengths, opposite vectors included.

    Refuses a zero vector.
    """
    angle = angle_between(start, end)
    return Rotation.from_axis_angle(_normal(start, end) or _unreal_half_turn_axis(*start), angle)


def from_to_in(convention: Convention, start: Vector, end: Vector) -> Aim:
    """`from_to` with that engine's half turn where it is known, and a finding instead of a refusal."""
    rules = motion_rules(convention)
    if not (any(start) and any(end)):
        return Aim(
            Rotation(),
            (
                Finding(
                    "zero",
                    f"A zero vector has no direction; the identity is shown. {rules.zero_start}".strip(),
                ),
            ),
        )
    rotation, short = from_to(start, end), math.pi - angle_between(start, end)
    if short > math.radians(2.56):
        return Aim(rotation)
    message, used = (
        f"The vectors are {math.degrees(short):.3g}° from opposite, so a small change swings the axis far.",
        np.flatnonzero(start),
    )
    if short < 1e-15:
        known = rules.half_turn_axes is not None and len(used) == 1 and start[used[0]] > 0
        if known and rules.half_turn_axes:
            rotation = Rotation.from_axis_angle(rules.half_turn_axes[used[0]], math.pi)
        elif rules.trusts_normals:
            rotation, known = Rotation.from_axis_angle(_unreal_half_turn_axis(*start), math.pi), True
        whose = f"{convention.name}'s" if known else "Gimbalscope's; an engine may pick another"
        message = (
            "The vectors are opposite, so a half turn about any axis perpendicular to them will do. "
            f"This axis is {whose}."
        )
    return Aim(
        rotation, (Finding("opposite", f"{message} {rules.opposite_note}".strip(), math.degrees(short)),)
    )


def between_normals(start: Vector, end: Vector) -> Rotation:
    """Unreal's FindBetweenNormals, which takes both for unit vectors and is wrong if they are not."""
    require_finite((*start, *end), "direction")
    w = 1 + sum(a * b for a, b in zip(start, end, strict=True))
    return (
        Rotation.from_wxyz(w, *cross(start, end))
        if w >= 1e-6
        else Rotation.from_wxyz(0, *_unreal_half_turn_axis(*start))
    )


def safe_normal(vector: Vector) -> Vec3:
    """Unreal's GetSafeNormal: the zero vector where the squared length is under 1e-8."""
    return (0.0, 0.0, 0.0) if math.hypot(*vector) < 1e-4 else vec3(normalised(vector, "vector"))


def look_at(forward: Vector, up: Vector, own_forward: Vector, own_up: Vector) -> Rotation:
    """Takes the body's `own_forward` onto `forward`, and its `own_up` as near to `up` as can be."""

    def frame(along: Vector, above: Vector) -> list[Vec3]:
        unit = vec3(normalised(along, "forward vector"))
        require_finite(above, "up vector")
        if (side := _normal(along, above)) is None:
            raise Refused("parallel", "Up is zero or lies along forward, so it fixes no roll.")
        return [unit, side, cross(unit, side)]

    return Rotation.from_matrix(np.transpose(frame(forward, up)) @ frame(own_forward, own_up))


def look_rotation(convention: Convention, forward: Vector, up: Vector) -> Aim:
    """Aims the convention's own forward and up.

    Zero or parallel vectors give a finding on what the engine does.
    """
    rules, (_, own_up, own_forward) = motion_rules(convention), convention.axes.to_matrix().tolist()
    if not any(safe_normal(forward) if rules.trusts_normals else forward):
        message = f"Forward is zero, so there is nothing to aim; the identity is shown. {rules.zero_forward}"
        return Aim(Rotation(), (Finding("zero", message.strip()),))
    if (
        rules.trusts_normals
        and any(safe_normal(forward))
        and any(up)
        and abs(math.cos(angle_between(forward, up))) >= 1 - 1e-8
    ):
        return Aim(
            make_from_x(forward),
            (Finding("parallel", f"Up lies along forward, so it fixes no roll. {rules.along_up}"),),
        )
    if not any(up) or math.sin(angle_between(forward, up)) < 1e-7:
        message = (
            "Up is zero or lies along forward, so it fixes no roll; the shortest turn is shown. "
            f"{rules.along_up}"
        )
        return Aim(from_to(own_forward, forward), (Finding("parallel", message.strip()),))
    fixed = rules.fixed_up and angle_between(up, own_up) > 1e-9
    note = Finding(
        "fixed-up",
        f"{convention.name}'s call takes no up vector: it always uses the world's, unlike this result.",
    )
    return Aim(look_at(forward, up, own_forward, own_up), (note,) if fixed else ())


def make_from_x(forward: Vector) -> Rotation:
    """Unreal's MakeFromX: up is +Z, or +X within 0.81° of the vertical."""
    x = safe_normal(forward)
    return look_at(x, (0, 0, 1) if abs(x[2]) < 1 - 1e-4 else (1, 0, 0), (1, 0, 0), (0, 0, 1))


def rotate_towards(start: Rotation, end: Rotation, most: float) -> Rotation:
    """By at most that many radians. A negative step moves away."""
    angle = start.angle_to(end)
    return end if angle <= max(most, 0) else slerp(start, end, most / angle)


def chase(pose: Rotation, target: Rotation, method: Chase, speed: float, dt: float) -> Rotation:
    """One frame.

    `towards` takes radians a second; the others a rate, and only `clamped` depends on dt's size.
    """
    if method == "towards":
        return rotate_towards(pose, target, speed * dt)
    return slerp(pose, target, speed * dt if method == "clamped" else -math.expm1(-speed * dt), clamp=True)


def chased(pose: Rotation, target: Rotation, method: Chase, speed: float, dt: float, frames: int) -> Rotation:
    """That many frames of `chase` at once. Each of them stays on the one arc to the target."""
    if method == "clamped":
        return slerp(pose, target, 1 - (1 - min(speed * dt, 1)) ** frames, clamp=True)
    return chase(pose, target, method, speed, frames * dt)


def chase_seconds(angle: float, method: Chase, speed: float) -> float:
    """A time within which no more than a milliradian is left of the angle, but for rounding to frames."""
    return (angle if method == "towards" else math.log(max(angle / 1e-3, 1))) / speed


def chase_errors(angle: float, method: Chase, speed: float, rate: int, seconds: float) -> list[float]:
    """What is left of an angle at the start, and after each frame at that frame rate."""
    poses, target = [Rotation()], Rotation.about(0, angle)
    for _ in range(round(rate * seconds)):
        poses.append(chase(poses[-1], target, method, speed, 1 / rate))
    return [pose.angle_to(target) for pose in poses]


def orbit(pose: Pose, pivot: Vector, turn: Rotation, *, turn_object: bool = True) -> Pose:
    """Carries a pose round a pivot."""
    position = np.add(pivot, turn.apply(vec3(np.subtract(pose.position or (0, 0, 0), pivot))))
    return Pose(turn * pose.rotation if turn_object else pose.rotation, vec3(position), pose.scale)
