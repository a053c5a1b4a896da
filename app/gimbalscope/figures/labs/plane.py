"""A shape and its grid under transforms of the plane."""

import math
from collections.abc import Sequence

import numpy as np

from gimbalscope.core.labs import plane
from gimbalscope.core.labs.plane import Vec2
from gimbalscope.core.vectors import Array
from gimbalscope.figures.diagram import Diagram
from gimbalscope.model import labs
from gimbalscope.model.sections.labs import PlaneStep

# No turn or mirror leaves an F as it was.
_LETTER = (
    np.array([(0, 0), (2, 0), (2, 3), (5, 3), (5, 5), (2, 5), (2, 6), (6, 6), (6, 8), (0, 8), (0, 0)]) / 4
)
_GRID = np.array([[(at, -2), (at, 3), (-2, at), (3, at)] for at in range(-2, 4)]).reshape(-1, 2)


def _ghost(diagram: Diagram, matrix: Array, name: str) -> None:
    outline = plane.apply(matrix, _LETTER)
    diagram.area(outline, diagram.palette.muted, 0.09)
    diagram.line(outline, diagram.palette.muted, 1, 0.7)
    diagram.label(outline[8], name, diagram.palette.muted, outline[7], gap=3)
    diagram.keep_in_view(outline)


def _shape(diagram: Diagram, matrix: Array) -> None:
    palette, outline, grid = diagram.palette, plane.apply(matrix, _LETTER), plane.apply(matrix, _GRID)
    diagram.segments(grid[::2], grid[1::2], palette.accent, 0.24)
    diagram.area(outline, palette.accent, 0.55)
    diagram.line(outline, palette.accent, 2)
    for axis, colour, name in zip(np.eye(2), palette.axes, "XY", strict=False):
        diagram.arrow(plane.apply(matrix, [0 * axis, axis]), colour)
        diagram.label(plane.apply(matrix, axis), name, colour, outline[5], bold=True, gap=4)
    diagram.keep_in_view(outline)


def step_knob(diagram: Diagram, key: str, step: PlaneStep, name: str) -> None:
    anchor, colour = labs.STEP_ANCHORS[step.kind], diagram.palette.warning
    at = plane.apply(labs.step_matrix(step), anchor)
    if step.kind == "rotate":
        diagram.sector(2, 0, math.radians(step.values[0]), colour)
    elif step.kind == "scale":
        diagram.dashes([(at[0], 0), at, (0, at[1])], colour)
    else:
        diagram.arrow([anchor, at], colour, 1.5)
    diagram.knob(key, at, colour)
    diagram.label(at, name, colour, bold=True)


def stack(
    diagram: Diagram, stages: Sequence[Array], now: Array, done: int, names: Sequence[str], probe: Vec2
) -> None:
    """`stages` has the whole transform after each step, and `done` of them lie behind `now`."""
    palette = diagram.palette
    for index, matrix in enumerate(stages[:done]):
        _ghost(diagram, matrix, f"after {names[index - 1]}" if index else "start")
    _shape(diagram, now)
    point, direction = plane.apply(now, probe), plane.apply(now, probe, 0)
    diagram.dashes([probe, point], palette.probe, 1, 0.5)
    diagram.dots(point, palette.probe, 10)
    diagram.label(point, "point, w = 1", palette.probe, point - (1, 1), gap=8)
    diagram.arrow([(0, 0), direction], palette.ray)
    diagram.label(direction, "direction, w = 0", palette.ray, direction - (1, -1), gap=8)
    diagram.knob("probe", probe, palette.text)
    diagram.label(probe, "v", palette.text, bold=True)
    for matrix in stages:
        diagram.keep_in_view([*plane.apply(matrix, [*_LETTER, probe]), plane.apply(matrix, probe, 0)])


def order(diagram: Diagram, shift: PlaneStep, turn: PlaneStep, turn_first: bool) -> None:
    move, rotate = labs.step_matrix(shift), labs.step_matrix(turn)
    for matrix in (move @ rotate, rotate @ move, move, rotate):
        diagram.keep_in_view(plane.apply(matrix, _LETTER))
    _ghost(diagram, np.eye(3), "start")
    _ghost(diagram, rotate if turn_first else move, "after R" if turn_first else "after T")
    _shape(diagram, move @ rotate if turn_first else rotate @ move)
    step_knob(diagram, "shift", shift, "T")
    step_knob(diagram, "turn_deg", turn, "R")
    diagram.caption("T·R" if turn_first else "R·T", diagram.palette.text)
    diagram.caption("turn, then move" if turn_first else "move, then turn", diagram.palette.muted)
