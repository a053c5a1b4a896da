"""Vectors, and mathutils.geometry."""

import math
from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Any

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.values import Value


def _track(forward: ar.Given, track: str = "Z", up: str = "Y") -> ar.Numbers:
    own = ar.scale(c.AXES[track[-1]], -1 if track[0] == "-" else 1)
    return c.look("blender", forward, ar.Z, (own, c.AXES[up]))


def _resized(v: ar.Given, size: float) -> ar.Numbers:
    if size < 0:
        raise ValueError
    return ar.scale(c.normalised(v), size)


def with_past_tense(entries: dict[str, Callable[..., Any]]) -> Vocabulary:
    """Each as a method that changes its object, and under its past tense as one that returns a copy."""
    return {
        spelling: each
        for name, each in entries.items()
        for spelling in (f"{name}() -> self", f"{name.removesuffix('e')}ed() -> _")
    }


def _slerp(a: ar.Given, b: ar.Given, t: float) -> ar.Numbers:
    if ar.dot(a := ar.unit(a), b := ar.unit(b)) < -1 + 1e-7:
        raise ValueError
    return ar.vector_slerp(a, b, t)


def _orthogonal(v: ar.Given) -> ar.Numbers:
    """Blender's perpendicular vector: (x, y, z) gives (z, z, −x − y) if z is the largest component."""
    largest = max((2, 1, 0), key=lambda index: abs(v[index]))
    return ar.with_part((v[largest],) * 3, largest, v[largest] - sum(v))


def _clockwise_angle(a: ar.Given, b: ar.Given) -> float:
    a, b = ar.unit(a), ar.unit(b)
    return math.atan2(a[1] * b[0] - a[0] * b[1], ar.dot(a, b))


def _sized(parts: ar.Given, size: int) -> Value:
    return Value({2: "V2", 3: "V", 4: "V4"}[size], c.numbers(*parts, 0, 0)[:size])


def _swizzles(role: str, letters: str, counts: tuple[int, ...]) -> Vocabulary:
    """Such as `v.xy` and `v.zyx`. Each is a copy, so `v.xy.x = 1` changes nothing."""

    def read(places: tuple[int, ...], v: ar.Given) -> Value:
        return _sized([v[place] for place in places], len(places))

    def write(places: tuple[int, ...], v: ar.Given, new: ar.Given) -> ar.Numbers:
        return tuple((dict(enumerate(v)) | dict(zip(places, new, strict=True))).values())

    entries: Vocabulary = {}
    for places in (each for count in counts for each in permutations(range(len(letters)), count)):
        name = "".join(letters[place] for place in places)
        entries[f"{role}:{name} -> any"] = partial(read, places)
        entries[f"{role}:{name} = {'V2' if len(places) == 2 else 'V'}"] = partial(write, places)
    return entries


def with_span(v: ar.Given, span: slice, new: list[Any]) -> ar.Numbers:
    parts = list(v)
    parts[span] = c.exactly(len(parts[span]), new)
    return tuple(parts)


def _normal(a: ar.Given, b: ar.Given, d: ar.Given) -> ar.Numbers:
    return ar.cross(ar.sub(b, a), ar.sub(d, a))


def _line_meets_plane(a: ar.Given, b: ar.Given, point: ar.Given, normal: ar.Given) -> ar.Numbers | None:
    rate = ar.dot(normal, ar.sub(b, a))
    return ar.lerp(a, b, ar.dot(normal, ar.sub(point, a)) / rate) if abs(rate) > 2**-23 else None


def _nearest_on_line(point: ar.Given, a: ar.Given, b: ar.Given) -> tuple[ar.Numbers, float]:
    share = ar.dot(ar.sub(point, a), ar.sub(b, a)) / (math.dist(a, b) ** 2 or 1)
    return ar.lerp(a, b, share), share


VECTORS: Vocabulary = {
    **c.PYTHON,
    **{
        name: each for name, each in c.operators("V/V2/V4/Q", part_by_part=False).items() if " / " not in name
    },
    "V/V2/V4/Q * _ -> _": ar.times,
    "V/V2/V4 / n -> _": lambda v, divisor: ar.scale(v, 1 / divisor),
    **c.parts("V/V4", "x y z"),
    **c.parts("V4", "w", 3),
    **c.items("V/V2/V4/Q/E"),
    "V()": ar.ZERO,
    "V(V)": c.same,
    "V(V4) -> V4": c.same,
    "list => V": lambda parts: c.exactly(3, parts),
    "list => V4": lambda parts: c.exactly(4, parts),
    "V/V2/V4/Q => list": list,
    "E => list": lambda e: list(e[:3]),
    "V/V2/V4/Q/E/M/M3:copy() -> _": c.same,
    "V/V2/V4:length|magnitude -> n": ar.length,
    "Q:magnitude -> n": ar.length,
    "V/V2/V4:length = n": _resized,
    "V/V2/V4:length_squared -> n": lambda v: ar.dot(v, v),
    **with_past_tense(
        {"V/V2:normalize": c.normalised, "V4/V4:normalize": lambda v: (*c.normalised(v[:3]), v[3])}
    ),
    "V/V2/V4/Q:negate() -> self": ar.negate,
    "V/V2/V4 @ _ -> n": ar.dot,
    "V/V2/V4/Q:dot(_) -> n": ar.dot,
    "V:cross(V) -> V": ar.cross,
    "V/V2:angle(_) -> rad": c.angle_between,
    "V/V2/V4:lerp(_, n) -> _": ar.lerp,
    "V:slerp(V, n) -> V": _slerp,
    "V/V2/V4:project(_) -> _": c.project,
    "V/V2:reflect(_) -> _": lambda v, normal: ar.reflect(v, ar.unit(normal)),
    "V/V4:to_3d() -> V": lambda v: v[:3],
    "V/V2/V4:to_tuple() -> list": c.same,
    "V:to_4d() -> V4": lambda v: (*v, 1.0),
    "V:rotation_difference(V) -> Q": partial(c.from_to, "blender"),
    "V:to_track_quat(track:s?, up:s?) -> Q": _track,
    **c.parts("V2", "x y"),
    **_swizzles("V", "xyz", (2, 3)),
    **_swizzles("V4", "xyz", (2, 3)),
    **_swizzles("V2", "xy", (2,)),
    "V/V2/V4/Q:[](slice) -> list": lambda v, span: v[span],
    "V/V2/V4/Q:[]=(slice, list) -> self": with_span,
    "V(V2) -> V2": c.same,
    "list => V2": lambda parts: c.exactly(2, parts),
    "V.Fill(i, n?) -> any": lambda size, each=0.0: _sized((each,) * 4, size),
    "V/V2/V4:zero() -> self": lambda v: (0.0,) * len(v),
    "V/V2/V4:resized(i) -> any": _sized,
    "V/V2/V4:to_2d() -> V2": lambda v: v[:2],
    "V2:to_3d() -> V": lambda v: (*v, 0.0),
    "V2:to_4d() -> V4": lambda v: (*v, 0.0, 1.0),
    "V4:to_4d() -> V4": c.same,
    "V/V2/V4:to_tuple(i) -> list": lambda v, digits: [round(part, digits) for part in v],
    "V/V2:angle(_, n) -> rad": lambda a, b, fallback: ar.angle(a, b) if any(a) and any(b) else fallback,
    "V2:angle_signed(V2) -> rad": _clockwise_angle,
    "V2:angle_signed(V2, n) -> rad": lambda a, b, fallback: (
        _clockwise_angle(a, b) if any(a) and any(b) else fallback
    ),
    "V2:cross(V2) -> n": lambda a, b: a[0] * b[1] - a[1] * b[0],
    "V:orthogonal() -> V": _orthogonal,
    "V2:orthogonal() -> V2": lambda v: (-v[1], v[0]),
    "V/V2/V4/Q/E:freeze() -> self": c.same,
    "geometry.normal(V, V, V) -> V": lambda *corners: c.normalised(_normal(*corners)),
    "geometry.area_tri(V, V, V) -> n": lambda *corners: ar.length(_normal(*corners)) / 2,
    "geometry.distance_point_to_plane(V, V, V) -> n": lambda v, point, normal: ar.dot(
        ar.sub(v, point), ar.unit(normal)
    ),
    "geometry.intersect_line_plane(V, V, V, V) -> V": _line_meets_plane,
    "geometry.intersect_point_line(V, V, V) -> V n": _nearest_on_line,
}
