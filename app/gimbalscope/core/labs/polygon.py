"""A point against a polygon, by the signs of cross products and by the winding number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gimbalscope.core.labs.pair import as_typed
from gimbalscope.core.labs.plane import Vec2
from gimbalscope.core.vectors import Array


@dataclass(frozen=True, slots=True)
class Verdict:
    crosses: tuple[float, ...]  # edge × (point − its start): positive with the point on the edge's left
    crossings: tuple[int, ...]  # of the ray toward +x: 1 upward, -1 downward
    on_boundary: bool

    @property
    def signs_agree(self) -> bool:
        return any(self.crosses) and (min(self.crosses) >= 0 or max(self.crosses) <= 0)

    @property
    def winding(self) -> int:
        return sum(self.crossings)

    @property
    def inside(self) -> bool:
        """The boundary counts."""
        return self.on_boundary or self.winding != 0


def judge(corners: Sequence[Vec2], point: Vec2) -> Verdict:
    """In exact arithmetic. An edge owns its lower end, so a ray through a corner counts once."""
    (x, y), exact = as_typed(point), [as_typed(corner) for corner in corners]
    crosses, crossings, on_boundary = [], [], False
    for (ax, ay), (bx, by) in zip(exact, [*exact[1:], exact[0]], strict=True):
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        crosses.append(float(side))
        crossings.append((ay <= y < by and side > 0) - (by <= y < ay and side < 0))
        on_boundary |= side == 0 and (x - ax) * (x - bx) + (y - ay) * (y - by) <= 0
    return Verdict(tuple(crosses), tuple(crossings), on_boundary)


def kernel(corners: Sequence[Vec2]) -> Array:
    """The region in which all the signs agree: the whole of a convex polygon, and less of any other."""
    points = np.array(corners, dtype=float)
    (left, low), (right, high) = points.min(axis=0), points.max(axis=0)
    for ring in (points, points[::-1]):
        region = np.array([(left, low), (right, low), (right, high), (left, high)])
        for start, end in zip(ring, np.roll(ring, -1, axis=0), strict=True):
            region = _left_of(region, start, end - start)
        if len(region):
            break
    return region


def _left_of(region: Array, start: Array, edge: Array) -> Array:
    sides, kept = (region - start) @ (-edge[1], edge[0]), []
    for index, point in enumerate(region):
        before, now = sides[index - 1], sides[index]
        if before * now < 0:
            kept.append(point + (region[index - 1] - point) * now / (now - before))
        if now >= 0:
            kept.append(point)
    return np.reshape(kept, (-1, 2))
