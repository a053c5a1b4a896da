"""Quaternions and Euler angles."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages.blender.vectors import with_past_tense, with_span
from gimbalscope.formats.code.values import Value, note


def of_euler(e: Any) -> ar.Numbers:
    return ar.from_xyz(e[3], e[:3])


def to_euler(q: ar.Given, order: str = "XYZ", near: Any = None) -> Any:
    """Of the two solutions, the one with the smaller angles, or the one nearer to `near`."""
    sequence, goal = order.lower(), near[:3] if near else ar.ZERO
    first = c.to_xyz(sequence, q)
    middle = "xyz".index(sequence[1])
    second = tuple(
        math.remainder(math.pi - a if index == middle else a + math.pi, math.tau)
        for index, a in enumerate(first)
    )
    both = (
        tuple(b + math.remainder(a - b, math.tau) for a, b in zip(each, goal, strict=True))
        for each in (first, second)
    )
    return (*min(both, key=lambda each: sum(map(abs, ar.sub(each, goal))) - 1e-9 * (each == first)), sequence)


def new_euler(angles: ar.Given = ar.ZERO, order: str = "XYZ") -> Any:
    return (*angles, ar.euler_order(order.lower()).sequence)


def _slerp(a: ar.Given, b: ar.Given, t: float) -> ar.Numbers:
    """To take the shorter way, Blender negates the first quaternion and not the second."""
    if not 0 <= t <= 1:
        raise ValueError
    return c.slerp(ar.negate(a) if ar.dot(a, b) < 0 else a, b, t)


def _about(axis: ar.Given, angle: float) -> ar.Numbers:
    return c.about_any(axis, ar.wrap(angle, -math.pi, math.pi))


def _unit(q: ar.Given) -> ar.Numbers:
    if any(q):
        return ar.unit(q)
    note("degenerate", "The quaternion is zero, which Blender takes as a half turn about X.")
    return 0.0, 1.0, 0.0, 0.0


def _swing_and_twist(q: ar.Given, axis: str) -> tuple[ar.Numbers, float]:
    """The twist acts first."""
    q = ar.with_positive(c.checked(q), 0)
    twist = 2 * math.atan2(ar.dot(q[1:], c.AXES[axis]), q[0])
    return ar.multiply(q, ar.about(c.AXES[axis], -twist)), twist


def _compatible(q: ar.Given, other: ar.Given) -> ar.Numbers:
    return ar.scale(c.checked(q), -1 if ar.dot(q, c.checked(other)) < 0 else 1)


def axis_angle(q: ar.Given) -> tuple[ar.Numbers, float]:
    axis, angle = ar.axis_angle(q := _unit(q))
    return axis if any(q[1:]) else ar.Y, angle


def unmirrored(m: ar.Given) -> ar.Numbers:
    return c.unscaled_rotation(c.unit_columns(m))


def _turned(q: ar.Given, turn: ar.Given) -> ar.Numbers:
    return ar.with_positive(ar.multiply(turn, q), 0)


def _rotate_all() -> Vocabulary:
    turns: dict[str, Callable[[Any], ar.Numbers]] = {
        "Q": ar.unit,
        "E": of_euler,
        "M": unmirrored,
        "M3": unmirrored,
    }
    entries: Vocabulary = {}
    for role, turn in turns.items():
        entries |= {
            f"V:rotate({role}) -> self": lambda v, by, turn=turn: ar.rotate(turn(by), v),
            f"Q:rotate({role}) -> self": lambda q, by, turn=turn: _turned(q, turn(by)),
            f"E:rotate({role}) -> self": lambda e, by, turn=turn: to_euler(
                ar.multiply(turn(by), of_euler(e)), e[3], e
            ),
            f"M3:rotate({role}) -> self": lambda m, by, turn=turn: ar.product(ar.turning(turn(by)), m),
        }
    matrices: dict[str, Callable[[Any], ar.Numbers]] = {
        "Q": lambda q: ar.turning(c.checked(q)),
        "E": lambda e: ar.turning(of_euler(e)),
        "M3": c.same,
        "none": lambda _: ar.IDENTITY,
    }
    for role, matrix in matrices.items():
        for first, last in product(("V", "none"), repeat=2):
            entries[f"M.LocRotScale({first}, {role}, {last}) -> M"] = lambda at, by, sizes, matrix=matrix: (
                ar.with_column(ar.product(matrix(by), ar.scaling(sizes or ar.ONE)), 3, at or ar.ZERO)
            )
    return entries


ROTATIONS: Vocabulary = {
    **c.quaternion_parts(),
    **_rotate_all(),
    "Q()": ar.NO_TURN,
    "Q(Q)": c.same,
    "Q(V)": lambda v: _about(v, ar.length(v)) if any(v) else ar.NO_TURN,
    "Q(V, rad)": _about,
    "list => Q": lambda parts: c.wxyz(*c.exactly(4, parts)),
    "Q @ Q -> Q": ar.multiply,
    "Q @ V -> V": c.sandwich,
    "Q:identity() -> self": lambda _: ar.NO_TURN,
    "Q:cross(Q) -> Q": ar.multiply,
    **with_past_tense(
        {
            "Q/Q:normalize": _unit,
            "Q/Q:invert": ar.inverse,
            "Q/Q:conjugate": ar.conjugate,
            "M/M3:invert": ar.invert,
            "M/M3:transpose": ar.transpose,
        }
    ),
    "Q:angle -> rad": lambda q: axis_angle(q)[1],
    "Q:axis -> any": lambda q: Value("V", axis_angle(q)[0]),
    "Q:to_axis_angle() -> V rad": axis_angle,
    "Q:to_exponential_map() -> V": lambda q: ar.scale(*axis_angle(q)),
    "Q:to_euler(s?, E?) -> E": to_euler,
    "Q:to_matrix() -> M3": lambda q: ar.turning(c.checked(q)),
    "Q:rotation_difference(Q) -> Q": lambda a, b: ar.multiply(ar.inverse(a), b),
    "Q:slerp(Q, n) -> Q": _slerp,
    "E(rad3?, order:s?)": new_euler,
    "E(E, s?)": lambda e, order="XYZ": new_euler(e[:3], order),
    "list => E": lambda angles: (*c.checked_angles(c.exactly(3, angles)), "xyz"),
    "V => E": new_euler,
    "Q => E": to_euler,
    **c.euler_parts(),
    "E:[](i) -> rad": lambda e, index: e[:3][index],
    "E:[]=(i, rad) -> self": lambda e, index, new: (*ar.with_part(e[:3], index, new), e[3]),
    "E:order -> s": lambda e: e[3].upper(),
    "E:order = s": lambda e, order: new_euler(e[:3], order),
    "E:zero() -> self": lambda e: (*ar.ZERO, e[3]),
    "E:to_quaternion() -> Q": of_euler,
    "E:to_matrix() -> M3": lambda e: ar.turning(of_euler(e)),
    "E:rotate_axis(s, rad) -> self": lambda e, axis, angle: to_euler(
        ar.multiply(of_euler(e), ar.about(c.AXES[axis], angle)), e[3]
    ),
    "Q:angle = rad": lambda q, angle: ar.scale(_about(axis_angle(q)[0], angle), ar.length(q)),
    "Q:axis = V": lambda q, axis: ar.scale(c.about_any(axis, axis_angle(q)[1]), ar.length(q)),
    "Q:to_swing_twist(s) -> Q rad": _swing_and_twist,
    "Q:make_compatible(Q) -> self": _compatible,
    "E:make_compatible(E) -> self": lambda e, other: (
        *(b + math.remainder(a - b, math.tau) for a, b in zip(e[:3], other[:3], strict=True)),
        e[3],
    ),
    "E:[](slice) -> list": lambda e, span: e[:3][span],
    "E:[]=(slice, list) -> self": lambda e, span, new: (*with_span(e[:3], span, new), e[3]),
}
