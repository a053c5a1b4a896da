"""Grids against sampling, on the product of (π/2)·sin(πx) over a unit cube. Its integral is 1."""

import math
from typing import Literal, TypeAlias

import numpy as np

from gimbalscope.core.labs.estimates import Estimate, running_mean
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.vectors import Array

Rule: TypeAlias = Literal["trapezoid", "simpson"]
MOST_DIMENSIONS = 16


def _factor(x: Array) -> Array:
    return np.asarray(math.pi / 2 * np.sin(math.pi * x))


def points_per_axis(rule: Rule, dimensions: int, budget: int) -> int | None:
    """The finest grid within the budget. None if even the rule's smallest is too large."""
    count = round(budget ** (1 / dimensions))
    count -= count**dimensions > budget
    if rule == "simpson":
        count -= count % 2 == 0
    return count if count >= 2 else None


def grid_error(rule: Rule, dimensions: int, points: int) -> float:
    """Signed. Over a grid a product's sum is the product of its sums, so no d-fold loop is needed."""

    def trapezoid(cells: int) -> float:
        half_step = math.pi / 2 / cells
        return half_step / math.tan(half_step)  # the sum of the sines, in closed form

    fine = trapezoid(points - 1)
    return (fine if rule == "trapezoid" else (4 * fine - trapezoid((points - 1) // 2)) / 3) ** dimensions - 1


def error_within(rule: Rule, dimensions: int, budget: int) -> float | None:
    points = points_per_axis(rule, dimensions, budget)
    return None if points is None else abs(grid_error(rule, dimensions, points))


def typical_sampling_error(dimensions: int, samples: int) -> float:
    """σ/√N, where each factor's mean square is π²/8."""
    return math.sqrt(((math.pi**2 / 8) ** dimensions - 1) / samples)


def first_loss(rule: Rule, budget: int) -> int | None:
    """The lowest dimension in which sampling's typical error is the smaller, or the grid does not fit."""
    for dimensions in range(1, MOST_DIMENSIONS + 1):
        error = error_within(rule, dimensions, budget)
        if error is None or error > typical_sampling_error(dimensions, budget):
            return dimensions
    return None


def sample(dimensions: int, samples: int, seed: int, progress: Progress = unwatched) -> list[Estimate]:
    generator = np.random.default_rng(seed)
    return running_mean(lambda n: _factor(generator.random((n, dimensions))).prod(axis=1), samples, progress)


def first_samples(dimensions: int, samples: int, seed: int) -> Array:
    return np.random.default_rng(seed).random((samples, dimensions))
