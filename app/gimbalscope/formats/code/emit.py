"""Writes code in an engine's own style. All that is written here reads back to the same value."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gimbalscope.core import Pose, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.vectors import Vec3

_USUAL_CALLS = {
    "multiply": "{0} * {1}",
    "rotate": "{0} * {1}",
    "add": "{0} + {1}",
    "subtract": "({0} - {1})",
    "negate": "-{0}",
    "part": "{0}.{1}",
}


class Angle(NamedTuple):
    radians: float


Value = Rotation | Angle | Vec3 | float


def literal(value: float, digits: int = 15) -> str:
    """A floating-point literal, without the noise of a quarter turn's cosine."""
    return repr(significant(round(value, 15), digits) + 0.0)


def pose_statements(pose: Pose, templates: Sequence[str], suffix: str = "", digits: int = 15) -> str:
    """`templates` set the rotation, position and scale; the last two are left out if the pose has none."""

    def fields(values: Iterable[float]) -> dict[str, str]:
        parts = [literal(value, digits) + suffix for value in values]
        return dict(zip("xyzw", parts, strict=False)) | {"xyz": ", ".join(parts[:3])}

    given = (pose.rotation.to_xyzw(), pose.position, pose.scale)
    return "\n".join(each.format(**fields(part)) for each, part in zip(templates, given, strict=True) if part)


@dataclass(frozen=True)
class Style:
    name: str
    declare: str  # {0} as {1}
    quaternion: str  # from {w} and {xyz}
    vector: str  # from its three numbers
    calls: (
        str  # a line for each operation: its name, then its code with {0}, {1}… as arguments, or - for none
    )
    pose: tuple[str, str, str] = ("", "", "")  # see `pose_statements`
    suffix: str = ""
    digits: int = 15
    in_degrees: bool = False
    opening: str = ""
    unpack: tuple[str, str] = ("", "")  # statements that `part` needs first, for a quaternion and a vector

    @cached_property
    def templates(self) -> dict[str, str]:
        calls = _USUAL_CALLS | dict(line.split(maxsplit=1) for line in self.calls.strip().splitlines())
        return {name: call for name, call in ({"unclamped": calls["slerp"]} | calls).items() if call != "-"}

    @property
    def end(self) -> str:
        return ";" if self.declare.endswith(";") else ""

    @property
    def comment(self) -> str:
        return "//" if self.end else "#"

    def call(self, operation: str, *arguments: str) -> str:
        """Raises KeyError where the engine has no such function."""
        return self.templates[operation].format(*arguments)

    def part(self, name: str, letter: str) -> str:
        return self.call("part", name, letter, letter.upper())

    def number(self, value: float, digits: int = 15) -> str:
        return literal(value, 9 if self.suffix else digits) + self.suffix

    def value(self, value: Value, digits: int = 15) -> str:
        if isinstance(value, Rotation):
            w, *axis = (self.number(part, digits) for part in value.to_wxyz())
            return self.quaternion.format(w=w, xyz=", ".join(axis))
        if isinstance(value, Angle):
            return self.number(math.degrees(value.radians) if self.in_degrees else value.radians, digits)
        if isinstance(value, tuple):
            return self.vector.format(", ".join(self.number(part, digits) for part in value))
        return self.number(value, digits)

    def program(self, expression: str, values: Mapping[str, Value]) -> str:
        """Declares the values, and then `result`."""
        lines = [self.declare.format(name, self.value(value)) for name, value in values.items()]
        opening = [
            line for line in self.opening.splitlines() if "const unit" not in line or "unit(" in expression
        ]
        return "\n".join([*opening, *lines, self.declare.format("result", expression)])

    def set_pose(self, pose: Pose) -> str:
        return pose_statements(pose, self.pose, self.suffix, 9 if self.suffix else self.digits)
