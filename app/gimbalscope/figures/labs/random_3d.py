"""Rays among spheres, and where random rotations point."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gimbalscope.core import Convention
from gimbalscope.core.labs.path_tracing import Stage, from_srgb
from gimbalscope.core.vectors import AXIS_LETTERS, Array, affine
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import DISTANCE, Orbit
from gimbalscope.figures.palette import mix, rgb
from gimbalscope.figures.sketch import Canvas, arc, frame_along

SCENE_HOME = Orbit(heading=8, elevation=24, radius=2.25, target=(-0.1, 0.6, 0.2))
GLOBE_HOME = Orbit(heading=30, elevation=42, radius=1.3)
SPHERE_COLOURS = ("#f0704f", "#58b7e8", "#f2c94c", "#7fd08a", "#b79cf5", "#f08fc0")
FLOOR_COLOUR = "#d4d4d4"


def rays_among_spheres(
    canvas: Canvas, spheres: Array, point: Array, rays: tuple[Array, Array], selected: int, title: str
) -> Figure:
    stage, palette, (directions, distances) = canvas.sketch(), canvas.palette, rays
    scenery.floor(stage, (0, 0, 0), 0.5, 9, 0.5)
    for index, (*centre, radius) in enumerate(spheres.tolist()):
        lit = 0.3 * (canvas.active == str(index)) + 0.1 * (index == selected)
        ball = affine(np.eye(3) * radius, centre)
        stage.within(ball).solid(meshes.sphere(sides=40), mix(SPHERE_COLOURS[index], "#ffffff", lit))
        scenery.shadow_on_floor(stage, 0).within(ball).solid(meshes.sphere(), palette.shadow, lit=False)
        stage.handle(str(index), centre, max(0.8 * radius * canvas.pixels_per_unit, 16))
    for chosen, colour in ((np.isinf(distances), palette.ray), (np.isfinite(distances), palette.probe)):
        ends = point + directions[chosen] * np.where(np.isinf(distances), 1.3, distances)[chosen, None]
        if len(ends):
            stage.segments(np.tile(point, (len(ends), 1)), ends, colour, 1.1, [(0.15, 0.8)])
            stage.dots(ends - 0.02 * directions[chosen], np.tile(rgb(colour), (len(ends), 1)), 3.5)
    stage.marker(point, palette.text, lit=canvas.active == "spot")
    stage.handle("spot", point, 14)
    stage.caption(title, palette.text, bold=True)
    stage.caption("reach the sky", palette.ray, 1)
    stage.caption("are blocked", palette.probe, 2)
    return stage.figure


def traced_view(spheres: Array, orbit: Orbit, aspect: float) -> tuple[Stage, Array, Array]:
    """The same scene from the viewer's place, kept above the floor: the stage, the eye and the screen."""
    colours = np.array([rgb(colour) for colour in (*SPHERE_COLOURS[: len(spheres)], FLOOR_COLOUR)])
    axes = replace(orbit, elevation=max(orbit.elevation, 3)).eye_axes()
    eye = orbit.target - DISTANCE * orbit.radius * axes[2]
    eye[1] = max(eye[1], 0.01)
    reach = 0.85 / DISTANCE
    return Stage(spheres, from_srgb(colours)), eye, axes * np.array([[aspect * reach], [reach], [1]])


def lock_globe(
    canvas: Canvas,
    convention: Convention,
    pole: int,
    tips: Array,
    distances: Array,
    within: float,
    lines: Sequence[str],
) -> Figure:
    """`pole` is the world axis of lock. Tips that lie `within` of either end of it are marked."""
    stage, palette = canvas.sketch(), canvas.palette
    world, axis = stage.within(convention.axes.to_matrix()), np.eye(3)[pole]
    world.within(np.eye(3) * 0.985).solid(meshes.sphere(sides=48), mix(palette.canvas, palette.muted, 0.3))
    world.dots(
        tips * 1.01, np.where(distances[:, None] <= within, rgb(palette.warning), rgb(palette.accent)), 3
    )
    # The knob faces the viewer, on whichever cap is nearer.
    toward = -world.light_from_space[2]
    across = toward - axis * (axis @ toward)
    across = across / math.hypot(*across) if math.hypot(*across) > 1e-6 else frame_along(axis)[:, 0]
    for end in (1, -1):
        rim = 1.015 * (end * axis * math.cos(within) + across * math.sin(within))
        world.line(arc(axis, rim, math.tau), palette.warning, 1.6)
        if (axis @ toward >= 0) == (end > 0):
            world.marker(rim, palette.warning, lit=canvas.active == "rim")
            world.handle("rim", rim, 14)
    world.line([-1.2 * axis, 1.2 * axis], palette.axes[pole], 2)
    world.label(1.2 * axis, AXIS_LETTERS[pole], palette.axes[pole], away_from=(0, 0, 0), bold=True)
    for index, line in enumerate(lines):
        world.caption(line, palette.warning if index else palette.text, index, bold=not index)
    return stage.figure
