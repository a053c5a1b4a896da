"""The statements that fixes are made of, in an engine's language."""

import math
from collections.abc import Iterable, Sequence
from functools import partial, reduce

import numpy as np

from gimbalscope.core import AxisMap, Convention, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.vectors import Vec3
from gimbalscope.formats.code import languages

# The engines in which a fix can be written, by their records' names.
LANGUAGES = {
    "unity": "Unity C#",
    "unreal": "Unreal C++",
    "bevy": "Bevy",
    "godot": "GDScript",
    "threejs": "three.js",
    "babylon": "Babylon.js",
    "blender": "Blender Python",
    "tf2": "ROS C++",
    "glm": "glm",
    "eigen": "Eigen",
    "directx": "DirectXMath",
    "scipy": "SciPy",
}


def language_for(convention: Convention) -> str:
    return languages.usual_name(convention) or "scipy"


class Code:
    def __init__(self, language: str) -> None:
        self._style = languages.load(language).style

    def comment(self, text: str) -> str:
        return f"{self._style.comment} {text}"

    def assign(self, name: str, expression: str) -> str:
        return f"{name} = {expression}{self._style.end}"

    def declare(self, name: str, expression: str) -> str:
        return self._style.declare.format(name, expression)

    def call(self, operation: str, *arguments: str) -> str:
        return self._style.call(operation, *arguments)

    def vector(self, parts: Iterable[str]) -> str:
        return self._style.vector.format(", ".join(parts))

    def exactly(self, value: float) -> str:
        """All its digits, and no exponent."""
        return np.format_float_positional(significant(value, 15) + 0.0, trim="0") + self._style.suffix

    def scaled(self, name: str, source: str, by: str, *, declared: bool = False) -> list[str]:
        """Sets a vector from another, with `by`, such as `* scale`, after each part."""
        vector = self.vector(f"{self._part(source, letter)} {by}" for letter in "xyz")
        statement = (self.declare if declared else self.assign)(name, vector)
        return [*self._style.unpack[1].format(source).splitlines(), statement]

    def degree(self) -> list[str]:
        """Declares what `turn_by_degrees` needs."""
        return [] if self._style.in_degrees else [self.declare("degree", self.number(math.radians(1)))]

    def turn_by_degrees(self, axis: Vec3, angle: str) -> str:
        unit = "" if self._style.in_degrees else " * degree"
        return self._style.call("about", self.vector(map(self.exactly, axis)), angle + unit)

    def number(self, value: float) -> str:
        return self._style.number(value, 9)

    def constant(self, rotation: Rotation) -> str:
        return self._style.value(rotation, 9)

    def inverse(self, name: str) -> str:
        return self._style.call("inverse", name)

    def conjugated(self, name: str) -> str:
        return self.rearranged(name, ("w", "-x", "-y", "-z"))

    def between(self, world: Rotation | None, name: str, body: Rotation | None) -> str:
        factors = (world and self.constant(world), name, body and self.constant(body))
        return self.assign(name, self.product([factor for factor in factors if factor]))

    def _part(self, name: str, signed_letter: str) -> str:
        return signed_letter[:-1] + self._style.part(name, signed_letter[-1])

    def rearranged(self, name: str, parts: Sequence[str]) -> str:
        """`parts` are the new w, x, y and z, such as `-z`."""
        w, *xyz = (self._part(name, part) for part in parts)
        rebuilt = self._style.quaternion.format(w=w, xyz=", ".join(xyz))
        return f"{self._style.unpack[0].format(name)}\n{self.assign(name, rebuilt)}".lstrip()

    def in_axes(self, name: str, axes: AxisMap) -> str:
        return self.rearranged(name, ("w", *str(axes.for_axes()).split(",")))

    def moved(self, name: str, axes: AxisMap, scale: float = 1.0, shift: Vec3 = (0.0, 0.0, 0.0)) -> str:
        """A vector, through an axis map, scaled and shifted."""
        parts = (
            self._part(name, part)
            + ("" if math.isclose(scale, 1) else f" * {self.number(scale)}")
            + (f" {'-' if step < 0 else '+'} {self.number(abs(step))}" if step else "")
            for part, step in zip(str(axes).split(","), shift, strict=True)
        )
        rebuilt = self._style.vector.format(", ".join(parts))
        return f"{self._style.unpack[1].format(name)}\n{self.assign(name, rebuilt)}".lstrip()

    def rotated(self, name: str, by: str) -> str:
        return self.assign(name, self._style.call("rotate", by, name))

    def product(self, factors: Sequence[str]) -> str:
        return reduce(partial(self._style.call, "multiply"), factors)

    def turn(self, axis: str, variable: str, radians_per_unit: float) -> str:
        gain = math.degrees(radians_per_unit) if self._style.in_degrees else radians_per_unit
        angle = (
            ("-" if gain < 0 else "")
            + variable
            + ("" if math.isclose(abs(gain), 1) else f" * {self.number(abs(gain))}")
        )
        return self._style.call("about", self._style.vector.format(axis), angle)
