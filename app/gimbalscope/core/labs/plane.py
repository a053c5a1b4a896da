"""Homogeneous 3×3 transforms of the plane, acting on columns, and the rule for multiplying matrices."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Array

Vec2: TypeAlias = tuple[float, float]
Kind: TypeAlias = Literal["translate", "rotate", "scale", "shear-x", "shear-y"]


def unit_circle(angle: float) -> Vec2:
    """Cosine and sine, without the 6e-17 that a quarter turn would leave."""
    cosine, sine = (
        0.0 if abs(part) < 1e-15 * abs(angle) else part for part in (math.cos(angle), math.sin(angle))
    )
    return cosine, sine


def step_matrix(kind: Kind, values: Sequence[float], share: float = 1.0) -> Array:
    """Translate and scale take two values, the others one. `share` takes the step part of the way."""
    matrix, first = np.eye(3), share * values[0]
    if kind == "translate":
        matrix[:2, 2] = first, share * values[1]
    elif kind == "rotate":
        cosine, sine = unit_circle(first)
        matrix[:2, :2] = (cosine, -sine), (sine, cosine)
    elif kind == "scale":
        matrix[(0, 1), (0, 1)] = (1 - share) + first, (1 - share) + share * values[1]
    else:
        matrix[(0, 1) if kind == "shear-x" else (1, 0)] = first
    return matrix


def running_products(steps: Sequence[Array]) -> list[Array]:
    """The identity, then the whole transform after each step. A later step multiplies from the left."""
    return list(accumulate(steps, lambda so_far, step: step @ so_far, initial=np.eye(3)))


def apply(matrix: Array, points: ArrayLike, w: float = 1.0) -> Array:
    """`w` is the third coordinate: 1 for points, 0 for directions."""
    return np.asarray(np.asarray(points, dtype=float) @ matrix[:2, :2].T + w * matrix[:2, 2])


def area_factor(matrix: Array) -> float:
    return float(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])


def product(left: ArrayLike, right: ArrayLike) -> Array:
    (m, n), (rows, p) = np.shape(left), np.shape(right)
    if n != rows:
        turned = f" The other order, {rows}×{p} by {m}×{n}, can." if p == m else ""
        raise Refused(
            "shape",
            f"{m}×{n} by {rows}×{p} cannot be multiplied. Each entry pairs a row of the left matrix with a "
            f"column of the right, but the rows are {n} long and the columns {rows}.{turned}",
        )
    return np.asarray(np.asarray(left, dtype=float) @ np.asarray(right, dtype=float))
