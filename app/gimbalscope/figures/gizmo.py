"""Handles that move, turn and scale a node, and what a drag of each one means."""

import math
from typing import Literal, TypeAlias

import numpy as np

from gimbalscope.core.vectors import AXIS_LETTERS, Array, Vec3, affine, transform_points
from gimbalscope.figures import meshes
from gimbalscope.figures.figure import Grab, Pixel
from gimbalscope.figures.sketch import Sketch, arc

Tool: TypeAlias = Literal["move", "turn", "scale"]
ALL_AXES = "all"
_PIXELS = 74


def length_at(world: Sketch, point: Vec3) -> float | None:
    """How long a gizmo must be there to keep its size on screen. None behind the viewer."""
    w = transform_points(world.clip_from_space, point)[3]
    per_unit = math.hypot(*world.clip_from_space[1, :3]) * world.figure.height / 2
    return float(_PIXELS * w / per_unit) if w > 1e-9 else None


def draw_gizmo(world: Sketch, tool: Tool, origin: Vec3, axes: Array, active: str) -> None:
    """Handle keys are `tool:axis`, and their space is the gizmo's own, one unit long."""
    if (length := length_at(world, origin)) is None:
        return
    space, palette = world.within(affine(axes * length, origin)).in_front(), world.palette
    toward = -space.light_from_space[2] / np.linalg.norm(space.light_from_space[2])
    for index, axis in enumerate(np.eye(3)):
        key = f"{tool}:{index}"
        colour, width = (palette.text, 4.0) if active == key else (palette.axes[index], 3.0)
        if tool == "turn":
            ring = arc(axis, np.roll(axis, 1), math.tau)
            near = ring[:-1] @ toward > -0.25
            space.segments(ring[:-1][~near], ring[1:][~near], colour, 1.5, 0.35)
            space.segments(ring[:-1][near], ring[1:][near], colour, width)
            space.handle(key, ring, 8)
            mark = ring[np.argmax(ring @ (toward + 0.8 * np.roll(axis, 1)))]
            space.label(mark, AXIS_LETTERS[index], colour, away_from=(0, 0, 0), bold=True, gap=3)
            continue
        # Seen end-on, an axis cannot be dragged along.
        if abs(axis @ toward) < 0.985:
            space.handle(key, [0.25 * axis, axis], 9)
        if tool == "move":
            space.arrow(0.14 * axis, axis, colour, width, 0.22)
        else:
            space.line([0.14 * axis, 0.9 * axis], colour, width)
            space.within(affine(np.eye(3) * 0.14, 0.93 * axis)).solid(meshes.box(), colour)
        space.label(axis, AXIS_LETTERS[index], colour, away_from=(0, 0, 0), bold=True, gap=4)
    if tool != "turn":
        key = f"{tool}:{ALL_AXES}"
        space.dot((0, 0, 0), palette.canvas, 14)
        space.dot((0, 0, 0), palette.accent if active == key else palette.text, 10)
        space.handle(key, (0, 0, 0), 8)


def slid(grab: Grab, axis: int, pointer: Pixel) -> float:
    """How far the grabbed point has gone along an axis of its space, so as to stay nearest the pointer."""
    at, along = transform_points(grab.pixel_from_space, grab.point), grab.pixel_from_space[:, axis]
    direction = along[:2] * at[3] - at[:2] * along[3]
    direction /= math.hypot(*direction) or 1.0
    moved = float(np.subtract(pointer, grab.pointer) @ direction)
    rate = (along[:2] - at[:2] / at[3] * along[3]) @ direction
    # Past the axis's vanishing point there is no answer.
    return float(moved * at[3] / max(rate - moved * along[3], 0.05 * rate, 1e-12))
