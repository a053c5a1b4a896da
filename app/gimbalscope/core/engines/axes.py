"""Relabellings of the axes: the 48 signed permutations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Array, Vec3, vec3


@dataclass(frozen=True, slots=True)
class AxisMap:
    """Says what each new component is: `y,x,-z` takes (1, 2, 3) to (2, 1, -3)."""

    sources: tuple[int, ...]
    signs: tuple[int, ...]

    @staticmethod
    def parse(text: str) -> AxisMap:
        """From a text such as `y,x,-z`: the new x is the old y, and so on. Raises `Refused` otherwise."""
        parts = re.findall(r"[+-]?[^\s,()+-]", text.lower().replace("−", "-"))
        if sorted(part[-1] for part in parts) != ["x", "y", "z"] or text.rstrip(") ").endswith(("-", "+")):
            raise Refused("axes", f"{text!r} is not an axis map: name x, y and z once each, as in y,x,-z.")
        return AxisMap(
            tuple("xyz".index(part[-1]) for part in parts),
            tuple(-1 if part[0] == "-" else 1 for part in parts),
        )

    def __str__(self) -> str:
        return ",".join(
            ("-" if sign < 0 else "") + "xyz"[i] for i, sign in zip(self.sources, self.signs, strict=True)
        )

    def axis_name(self, component: int) -> str:
        """The old axis that a new component measures along, such as `-Z`."""
        return ("+" if self.signs[component] > 0 else "-") + "XYZ"[self.sources[component]]

    def apply(self, vector: Sequence[float]) -> Vec3:
        """The vector with its components reordered and negated. Exact."""
        return vec3(sign * vector[i] + 0.0 for i, sign in zip(self.sources, self.signs, strict=True))

    def to_matrix(self) -> Array:
        """The 3×3 matrix M for which M·v is `apply(v)`."""
        return _matrix_of(self).copy()

    @property
    def determinant(self) -> int:
        """−1 if it changes handedness, and otherwise 1."""
        parity = 1 if (self.sources[1] - self.sources[0]) % 3 == 1 else -1
        return parity * self.signs[0] * self.signs[1] * self.signs[2]

    def __neg__(self) -> AxisMap:
        return AxisMap(self.sources, tuple(-sign for sign in self.signs))

    def for_axes(self) -> AxisMap:
        """The map for axes of rotation, which a change of handedness reverses. It is never a mirror."""
        return self if self.determinant > 0 else -self

    @cache  # noqa: B019 (there are only 48)
    def inverse(self) -> AxisMap:
        sources = tuple(self.sources.index(i) for i in range(3))
        return AxisMap(sources, tuple(self.signs[i] for i in sources))

    @cache  # noqa: B019
    def __matmul__(self, first: AxisMap) -> AxisMap:
        return AxisMap(
            tuple(first.sources[i] for i in self.sources),
            tuple(sign * first.signs[i] for i, sign in zip(self.sources, self.signs, strict=True)),
        )


@cache
def _matrix_of(axes: AxisMap) -> Array:
    matrix = np.zeros((3, 3))
    matrix[(0, 1, 2), axes.sources] = axes.signs
    return matrix


SAME_AXES = AxisMap((0, 1, 2), (1, 1, 1))
