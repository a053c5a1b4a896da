"""A path tracer for matt spheres on a floor, under an even white sky."""

from typing import NamedTuple

import numpy as np

from gimbalscope.core.labs.occlusion import nearest_sphere
from gimbalscope.core.vectors import Array


class Stage(NamedTuple):
    spheres: Array  # rows of x, y, z and radius
    albedos: Array  # linear red, green and blue for each sphere, then for the floor


def radiance(
    stage: Stage, origins: Array, directions: Array, bounces: int, generator: np.random.Generator
) -> Array:
    """One path for each unit ray. With one bounce, the floor shows its albedo times its ambient occlusion."""
    light, carried = np.zeros((len(directions), 3)), np.ones((len(directions), 3))
    alive, origins = np.arange(len(directions)), np.broadcast_to(origins, directions.shape)
    for bounce in range(bounces + 1):
        distance, which = nearest_sphere(origins, directions, stage.spheres)
        falling = (directions[:, 1] < 0) & (origins[:, 1] > 0)
        to_floor = np.divide(-origins[:, 1], directions[:, 1], out=np.full(len(alive), np.inf), where=falling)
        on_floor, distance = to_floor < distance, np.minimum(distance, to_floor)
        hit = np.isfinite(distance)
        light[alive[~hit]] = carried[~hit]
        if bounce == bounces:
            break
        alive, which, on_floor = alive[hit], which[hit], on_floor[hit]
        origins = origins[hit] + distance[hit, None] * directions[hit]
        normals = (origins - stage.spheres[which, :3]) / stage.spheres[which, 3:]
        normals[on_floor] = 0, 1, 0
        carried = carried[hit] * stage.albedos[np.where(on_floor, -1, which)]
        # A normal plus a random unit vector is cosine-weighted, which cancels the surface's cos θ/π.
        directions = _unit(normals + _unit(generator.standard_normal(normals.shape)))
    return light


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-300)[:, None])


def exposure(
    stage: Stage, eye: Array, screen: Array, size: tuple[int, int], bounces: int, seed: int, index: int
) -> Array:
    """Sample number `index` of every pixel, in rows from the top.

    `screen` has the rows right, up and look; right and up reach from the picture's centre to its edges.
    """
    (width, height), generator = size, np.random.default_rng([seed, index])
    down, across = np.mgrid[:height, :width].reshape(2, -1) + generator.random((2, width * height))
    through = np.column_stack([2 * across / width - 1, 1 - 2 * down / height, np.ones(width * height)])
    return radiance(stage, eye, _unit(through @ screen), bounces, generator).reshape(height, width, 3)


def to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def from_srgb(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
