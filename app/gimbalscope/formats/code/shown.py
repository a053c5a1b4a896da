"""A value of interpreted code as people, scripts and pictures need it."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, Convention, Pose, Rotation
from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.core.vectors import vec3
from gimbalscope.formats.code.engine import Engine
from gimbalscope.formats.code.world import Snapshot
from gimbalscope.formats.display.numbers import bracketed, trimmed
from gimbalscope.formats.display.report import quaternion_json

_LARGEST = 1e30
_LONGEST_BRIEF = 20  # in characters


class WantedAim(NamedTuple):
    nose: ar.Numbers  # the object's own axis
    target: ar.Numbers | None = None  # where it is faced from the object, which an edit may lead elsewhere
    up: ar.Numbers | None = None  # where the object keeps its tilt, and only turns about this

    def way_from(self, place: ar.Numbers | None, wanted: ar.Numbers) -> ar.Numbers:
        """Where the nose should point from this place. `wanted` is that for the place where it ended."""
        if not (self.target and place):
            return wanted
        way = ar.sub(self.target, place)
        if self.up is None:
            return way
        rise, level = ar.dot(wanted, self.up), ar.sub(way, ar.scale(self.up, ar.dot(way, self.up)))
        return ar.add(ar.scale(self.up, rise), ar.scale(ar.unit_or_zero(level), math.sqrt(abs(1 - rise**2))))


@dataclass(frozen=True, slots=True)
class Shown:
    type: str
    number: float | None = None
    vector: ar.Numbers | None = None
    rotation: Rotation | None = None
    position: ar.Numbers | None = None
    scale: ar.Numbers | None = None
    matrix: tuple[ar.Numbers, ...] | None = None
    is_nan: bool = False
    w: float | None = None  # of an XMVECTOR, whose first three parts are its vector
    aim: WantedAim | None = None  # of a wanted rotation that only has to face a target

    def turn_from(self, got: "Shown") -> float:
        """In radians. With an aim, a roll about the nose does not count."""
        assert self.rotation
        assert got.rotation
        if self.aim is None:
            return got.rotation.angle_to(self.rotation)
        wanted, nose = (each.apply(vec3(self.aim.nose)) for each in (self.rotation, got.rotation))
        way = self.aim.way_from(got.position, wanted)
        return math.atan2(math.hypot(*ar.cross(way, nose)), ar.dot(way, nose)) if any(way) else math.pi

    @property
    def pose(self) -> Pose | None:
        scale = None if self.scale is None or math.dist(self.scale, ar.ONE) < 1e-6 else vec3(self.scale)
        position = None if self.position is None else vec3(self.position)
        return Pose(self.rotation, position, scale) if self.rotation else None

    def to_json(self) -> dict[str, Any]:
        parts = {
            "number": self.number,
            "vector": self.vector,
            "w": self.w,
            "quaternion": self.rotation and quaternion_json(self.rotation),
            "position": self.position,
            "scale": self.scale,
            "matrix": self.matrix,
            "nan": self.is_nan or None,
        }
        return {"type": self.type} | {name: part for name, part in parts.items() if part is not None}

    def angles(self, convention: Convention, decimals: int = 2) -> dict[str, str]:
        """The engine's Euler angles in degrees, by name."""
        assert self.rotation
        layout = convention.euler
        rounded = (round(math.degrees(each), decimals) for each in layout.from_rotation(self.rotation))
        return {
            name: trimmed(0 if each == 360 else each, decimals)
            for name, each in zip(layout.fields, rounded, strict=True)
        }

    def text(self, convention: Convention, decimals: int = 3, *, briefly: bool = False) -> str:
        """A rotation as the engine's Euler angles in degrees, which are easier to judge than its parts.

        Angles that are not in x, y, z order are named. Of those, `briefly` leaves out the zeros, or else
        shortens the names as Unreal does: P=10 Y=20 R=30.
        """
        if self.is_nan:
            return "NaN"
        if self.rotation:
            angles = self.angles(convention, decimals - 1)
            if [*map(convention.euler.axis_of, range(3))] == [0, 1, 2]:
                text = f"({', '.join(angles.values())})°"
            else:
                named = [f"{name} {angle}°" for name, angle in angles.items() if angle != "0" or not briefly]
                text = (" " if briefly else ", ").join(named) or "no turn"
                if briefly and len(text) > _LONGEST_BRIEF:
                    text = " ".join(f"{name[0].upper()}={angle}" for name, angle in angles.items())
            return (
                f"{text} at {bracketed(self.position, decimals - 1)}"
                if self.position and any(self.position)
                else text
            )
        if self.number is not None:
            return (
                str(bool(self.number)).lower() if self.type == "bool" else trimmed(self.number, decimals + 1)
            )
        if self.vector and self.w and round(self.w, decimals):
            return bracketed((*self.vector, self.w), decimals)
        return bracketed(self.vector, decimals) if self.vector else self.type


def _is_finite(data: Any) -> bool:
    if isinstance(data, tuple):
        return all(map(_is_finite, data))
    return data is None or isinstance(data, str) or bool(np.all(np.abs(data) < _LARGEST))


def _floats(numbers: Any) -> ar.Numbers:
    return tuple(float(each) + 0.0 for each in numbers)


def _rotation(q: ar.Given) -> Rotation | None:
    return Rotation.from_wxyz(*map(float, q)) if math.hypot(*q) > 1e-150 else None


def _matrix(name: str, m: ar.Numbers, size: int) -> Shown:
    rows = tuple(_floats(m[4 * row : 4 * row + size]) for row in range(size))
    position, sizes = _floats(ar.column(m, 3)) if size == 4 else None, ar.scale_of(m)
    x, y, z = (ar.unit_or_zero(ar.column(m, index)) for index in range(3))
    is_square = max(abs(ar.dot(x, y)), abs(ar.dot(y, z)), abs(ar.dot(z, x))) < 0.02
    if min(map(abs, sizes)) < 1e-12 or not is_square or math.dist(m[12:], (0, 0, 0, 1)) > 1e-6:
        return Shown(name, matrix=rows)  # it is flat, sheared or a projection, and so holds no one rotation
    return Shown(
        name, rotation=_rotation(ar.rotation_of(m)), position=position, scale=_floats(sizes), matrix=rows
    )


def show(value: Snapshot, engine: Engine) -> Shown:
    role, data = value
    name = {"n": "number", "b": "bool", "s": "text", "none": "nothing"}.get(role) or engine.type_name(role)
    if role not in ("n", "b", "list", "T") and role not in engine.types:
        return Shown(name)
    if role != "S" and not _is_finite(data):
        return Shown(name, is_nan=True)
    match role:
        case "n" | "b":
            return Shown(name, number=float(data) + 0.0)
        case "list":
            return Shown(name, vector=_floats(data) if 2 <= len(data) <= 4 and None not in data else None)
        case "V4" if name == "XMVECTOR":
            return Shown(name, vector=_floats(data[:3]), w=float(data[3]) + 0.0)
        case "V" | "V2" | "V4":
            return Shown(name, vector=_floats(data))
        case "Q":
            return Shown(name, rotation=_rotation(data))
        case "AA":
            return Shown(name, rotation=_rotation(ar.about(data[1], data[0])))
        case "E":
            return Shown(name, vector=_floats(data[:3]), rotation=_rotation(ar.from_xyz(data[3], data[:3])))
        case "R":
            turn = CONVENTIONS["unreal"].euler.to_rotation([math.radians(each) for each in data])
            return Shown(name, vector=_floats(data), rotation=turn)
        case "T" | "O":
            return Shown(name, rotation=_rotation(data[1]), position=_floats(data[0]), scale=_floats(data[2]))
        case "M" | "M3":
            return _matrix(name, data, 4 if role == "M" else 3)
        case "A" if data.shape in ((3, 3), (4, 4)):
            return _matrix(name, ar.from_rows(*_floats(data.ravel())), len(data))
        case "A" if data.size in data.shape:
            return Shown(name, vector=_floats(data.ravel()))
        case "A" if data.ndim == 2:
            return Shown(name, matrix=tuple(map(_floats, data)))
    return Shown(name)


def apart(a: Shown, b: Shown, metres_per_unit: float = 1.0) -> float:
    """How different two values of one kind are, where a radian counts as a metre."""
    if a.rotation and b.rotation:
        moved = math.dist(a.position, b.position) if a.position and b.position else 0.0
        return a.rotation.angle_to(b.rotation) + moved * metres_per_unit
    if a.vector and b.vector and len(a.vector) == len(b.vector):
        return math.dist(a.vector, b.vector) * metres_per_unit
    return abs(a.number - b.number) if a.number is not None and b.number is not None else 0.0
