"""How much of the sky a point on the floor sees past some spheres. The floor is y = 0, and y is up."""

import math
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np

from gimbalscope.core.labs.estimates import Estimate, running_mean, share_estimate
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.vectors import Array, cross

Weighting: TypeAlias = Literal["uniform", "cosine"]


def hemisphere(uniform: Array, weighting: Weighting) -> Array:
    """Unit directions above the floor, from pairs of numbers in 0..1."""
    height = 1 - uniform[:, 0] if weighting == "uniform" else np.sqrt(1 - uniform[:, 0])
    level, turn = np.sqrt(1 - height**2), math.tau * uniform[:, 1]
    return np.column_stack([level * np.cos(turn), height, level * np.sin(turn)])


def nearest_sphere(origins: Array, directions: Array, spheres: Array) -> tuple[Array, Any]:
    """For unit rays, the distance (infinite for a miss) and which. Spheres are rows of x, y, z and radius."""
    nearest, which = np.full(len(directions), np.inf), np.zeros(len(directions), dtype=int)
    for index, sphere in enumerate(spheres):
        offset = sphere[:3] - origins
        along = np.einsum("...i,...i->...", directions, offset)
        inside = sphere[3] ** 2 - np.einsum("...i,...i->...", offset, offset) + along**2
        distance = np.maximum(along - np.sqrt(np.maximum(inside, 0)), 0)
        nearer = (inside > 0) & (along > 0) & (distance < nearest)
        nearest[nearer], which[nearer] = distance[nearer], index
    return nearest, which


def first_rays(
    point: Array, spheres: Array, weighting: Weighting, count: int, seed: int
) -> tuple[Array, Array]:
    """The directions that the estimate starts with, and how far each gets."""
    directions = hemisphere(np.random.default_rng(seed).random((count, 2)), weighting)
    return directions, nearest_sphere(point, directions, spheres)[0]


def estimates(
    point: Array,
    spheres: Array,
    weighting: Weighting,
    samples: int,
    seed: int,
    progress: Progress = unwatched,
) -> list[Estimate]:
    """Of (1/π)∫V·cos θ dω: 1 in the open, and 0 in the dark."""
    generator = np.random.default_rng(seed)

    def draw(count: int) -> Array:
        directions = hemisphere(generator.random((count, 2)), weighting)
        free = np.isinf(nearest_sphere(point, directions, spheres)[0])
        return np.asarray(free * (2 * directions[:, 1] if weighting == "uniform" else 1.0))

    return [
        share_estimate(round(e.value * e.samples), e.samples) if weighting == "cosine" or not e.margin else e
        for e in running_mean(draw, samples, progress)
    ]


def _caps(point: Array, spheres: Array) -> tuple[Array, Array]:
    """Each sphere as seen from the point: its unit direction, and the sine of its angular radius."""
    offsets = spheres[:, :3] - point
    distances = np.linalg.norm(offsets, axis=1)
    return offsets / distances[:, None], np.minimum(spheres[:, 3] / distances, 1)


def lone_shadows(point: Array, spheres: Array) -> Array:
    """cos θ·(r/d)²: what each sphere would hide by itself."""
    axes, sines = _caps(point, spheres)
    return np.asarray(axes[:, 1] * sines**2)


def exact(point: Array, spheres: Array) -> float:
    """For spheres that do not dip below the floor, overlapping or not.

    Lambert's formula turns the hidden share into (1/2π)∮ up·(ω × dω) round the outline of what is hidden.
    That outline is made of arcs of the spheres' circles, and each arc has a closed form.
    """
    caps = np.column_stack(_caps(point, spheres))
    # Two outlines that coincide would each seem to hide the other, or neither would.
    caps = caps[[not (abs(caps[:i] - cap).max(axis=1) < 1e-7).any() for i, cap in enumerate(caps)]]
    axes, sines = caps[:, :3], caps[:, 3]
    cosines, hidden = np.sqrt(1 - sines**2), 0.0
    for index, (axis, sine, cosine) in enumerate(zip(axes, sines, cosines, strict=True)):
        u = np.array(cross(axis, (1, 0, 0) if abs(axis[0]) < 0.7 else (0, 0, 1)))
        u /= math.hypot(*u)
        v, others = np.array(cross(axis, u)), np.arange(len(axes)) != index
        # At angle t, the circle is within another cap if reach·cos(t − phase) > needed.
        along_u, along_v = sine * axes[others] @ u, sine * axes[others] @ v
        reach, phase = np.hypot(along_u, along_v), np.arctan2(along_v, along_u)
        needed = cosines[others] - cosine * axes[others] @ axis
        meets = reach > abs(needed)
        half = np.arccos(needed[meets] / reach[meets])
        cuts = np.sort(np.concatenate([phase[meets] - half, phase[meets] + half]) % math.tau)
        for start, end in pairwise([0, *cuts, math.tau]):
            if not (reach * np.cos((start + end) / 2 - phase) > needed).any():
                swing = u[1] * (math.sin(end) - math.sin(start)) - v[1] * (math.cos(end) - math.cos(start))
                hidden += sine**2 * axis[1] * (end - start) - sine * cosine * swing
    return min(max(1 - float(hidden) / math.tau, 0.0), 1.0)
