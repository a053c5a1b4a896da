"""What the dot and cross products say about two vectors, in the plane or in space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from gimbalscope.core.vectors import Vec3, vec3


def as_typed(values: Sequence[float]) -> list[Fraction]:
    """The decimals that floats print as, so that (0.1, 0.3) is exactly parallel to (1, 3)."""
    return [Fraction(repr(float(value))) for value in values]


@dataclass(frozen=True, slots=True)
class Pair:
    dot: float
    cross: Vec3  # in the plane, it lies along z
    lengths: tuple[float, float]

    @staticmethod
    def of(a: Sequence[float], b: Sequence[float]) -> "Pair":
        (ax, ay, az), (bx, by, bz) = (as_typed((*vector, 0)[:3]) for vector in (a, b))
        across = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        return Pair(
            float(ax * bx + ay * by + az * bz), vec3(map(float, across)), (math.hypot(*a), math.hypot(*b))
        )

    @property
    def area(self) -> float:
        """Of the parallelogram."""
        return math.hypot(*self.cross)

    @property
    def angle(self) -> float | None:
        """0 to π. A zero vector has none."""
        return math.atan2(self.area, self.dot) if self.area or self.dot else None

    @property
    def similarity(self) -> float | None:
        return self.dot / math.hypot(self.dot, self.area) if self.area or self.dot else None

    @property
    def along(self) -> float | None:
        """The projection of b on a is this many times a."""
        return self.dot / self.lengths[0] / self.lengths[0] if self.lengths[0] else None
