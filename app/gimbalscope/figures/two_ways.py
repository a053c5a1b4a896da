"""One model and one vector, turned by a matrix's columns and by a quaternion's axis and half angles.

Time runs from 0 to 3, a step to each unit. First the model turns. Then the matrix scales its columns and adds
them, while the quaternion multiplies from the left and from the right.
"""

import math
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Convention, Rotation
from gimbalscope.core.rotations.two_ways import TwoWays, path_of_products
from gimbalscope.core.vectors import AXIS_LETTERS, Array, vec3
from gimbalscope.figures import scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import mix
from gimbalscope.figures.sketch import Canvas, Sketch, arc, frame_along
from gimbalscope.formats.display.numbers import angle_text, trimmed, true_minus

HOME = Orbit(heading=-18, elevation=30, radius=1.15, target=(-0.03, 0.17, 0))
SWEEP_HOME = Orbit(heading=30, elevation=24, radius=1.35, target=(0, 0.05, 0))
VECTOR, STEPS = "vector", 3
_ORIGIN = (0.0, 0.0, 0.0)
_MODEL_SIZE = 0.8


class Turn(NamedTuple):
    convention: Convention
    axis: Array  # of unit length
    degrees: float  # whose half gives this very quaternion, and not its negative
    in_radians: bool  # how angles are written

    def rotation(self, share: float = 1.0) -> Rotation:
        return Rotation.from_axis_angle(vec3(self.axis), share * math.radians(self.degrees))

    def text(self, share: float) -> str:
        return true_minus(angle_text(share * self.degrees, self.in_radians, 1))


def _shares(time: float) -> list[float]:
    """How much of each step is done. Each starts and ends gently."""
    return [(1 - math.cos(math.pi * min(max(time - step, 0), 1))) / 2 for step in range(STEPS)]


def _name(world: Sketch, tip: Array, text: str, colour: str, gap: float = 5) -> None:
    world.label(tip, text, colour, away_from=_ORIGIN, bold=True, gap=gap, size=13)


def _name_beside(world: Sketch, tail: Array, span: Array, text: str, colour: str, crowd: Array) -> None:
    """Labels the middle of an arrow, to one side on the screen: the side away from the point `crowd`."""
    middle, side = tail + span / 2, np.cross(span, world.light_from_space[2])
    side *= 1 if side @ (crowd - middle) > 0 else -1
    world.label(middle, text, colour, away_from=middle + side, bold=True, gap=7, size=12)


def _pane(canvas: Canvas, turn: Turn, share: float) -> Sketch:
    world = scenery.posed_stage(canvas.sketch(), turn.convention, -0.7)
    scenery.model(world, turn.convention, turn.rotation(share), _MODEL_SIZE)
    return world


def _matrix_pane(canvas: Canvas, turn: Turn, share: float, faded: float = 0.0) -> Sketch:
    """The columns are `faded` as their scaled copies take over."""
    world = _pane(canvas, turn, share)
    world.heading("Matrix", "9 numbers: where the axes go")
    for index, column in enumerate(turn.rotation(share).to_matrix().T):
        colour, letter = world.palette.axes[index], AXIS_LETTERS[index]
        if faded < 0.5:
            world.arrow(_ORIGIN, column, colour, 2.5, 0.12)
        else:
            colour = mix(colour, world.palette.canvas, 0.3)
            world.dashes(_ORIGIN, column, colour, 1.2)
        _name(world, column, f"column {letter}" if share == 1 else letter, colour)
    return world


def _quaternion_pane(canvas: Canvas, turn: Turn, share: float) -> Sketch:
    world = _pane(canvas, turn, share)
    world.heading("Quaternion", "4 numbers: an axis, half an angle")
    world.arrow(-turn.axis * 1.05, turn.axis * 1.2, world.palette.accent, 3.5, 0.15)
    _name(world, turn.axis * 1.2, "axis n", world.palette.accent)
    return world


def _draw_vector(world: Sketch, canvas: Canvas, vector: Array) -> None:
    world.in_front().line(np.array([_ORIGIN, vector]), world.palette.muted, 3)
    world.marker(vector, world.palette.text, lit=canvas.active == VECTOR)
    world.handle(VECTOR, vector, 14)
    _name(world, vector, "v", world.palette.text, 10)


def _draw_angle(world: Sketch, turn: Turn, share: float) -> None:
    """A collar round the axis, clear of the model."""
    start, angle = frame_along(turn.axis)[:, 0] * 0.3 + turn.axis * 0.85, share * math.radians(turn.degrees)
    world.line(arc(turn.axis, start, math.tau), world.palette.accent, 1.2, 0.5)
    scenery.turn_sector(world, turn.axis, start, angle, world.palette.accent)
    middle = arc(turn.axis, start, angle / 2)[-1]
    world.label(
        middle,
        f"θ = {turn.text(share)}",
        world.palette.accent,
        away_from=turn.axis * 0.85,
        bold=True,
        size=12,
    )


def matrix_figure(canvas: Canvas, turn: Turn, working: TwoWays, time: float) -> Figure:
    turned, scaled, added = _shares(time)
    world, palette = _matrix_pane(canvas, turn, turned, scaled), canvas.palette
    front, terms = world.in_front(), working.weighted_columns
    if added:
        front.arrow(_ORIGIN, np.multiply(working.by_matrix, added), palette.probe, 4.5, 0.17)
    if added == 1:
        _name(world, np.array(working.by_matrix), "R·v", palette.probe)
    if scaled:
        _draw_vector(world, canvas, np.array(working.vector))
    tails = (np.cumsum(terms, axis=0) - terms) * added
    for index, (tail, term) in enumerate(zip(tails, terms * scaled, strict=True)):
        if term.any():
            colour, weight = palette.axes[index], true_minus(trimmed(working.vector[index], 2))
            front.arrow(tail, tail + term, colour, 6, 0.13)
            _name_beside(world, tail, term, f"× {weight}", colour, terms.sum(axis=0) / 2)
    return world.figure


def quaternion_figure(canvas: Canvas, turn: Turn, working: TwoWays, time: float) -> Figure:
    turned, *halves = _shares(time)
    world, palette = _quaternion_pane(canvas, turn, turned), canvas.palette
    front, vector, angle = world.in_front(), np.array(working.vector), math.radians(turn.degrees)
    centre = turn.axis * (turn.axis @ vector)
    if not halves[0]:
        _draw_angle(world, turn, turned)
    else:
        world.line(arc(turn.axis, vector, math.tau), palette.accent, 1.2, 0.3)
    steps = zip(halves, ("q·v", "q·v·q*"), (palette.warning, palette.probe), strict=True)
    for step, (share, name, colour) in enumerate(steps):
        if not share:
            break
        path = path_of_products(turn.axis, angle, working.vector, step + np.linspace(0, share, 25))
        front.fan([_ORIGIN, *path], colour, 0.1 if step == 0 and halves[1] else 0.22)
        front.curved_arrow(path, colour, 2.5, 0.07)
        if step == 0 and halves[1]:
            front.dashes(_ORIGIN, path[-1], colour, 2)
        else:
            front.arrow(_ORIGIN, path[-1], colour, 4.5, 0.17)
            if share == 1:
                _name(world, path[-1], name, colour)
        if share == 1:
            world.label(path[12], "θ/2", colour, away_from=centre, bold=True, gap=4, size=13)
    if halves[0]:
        _draw_vector(world, canvas, vector)
    return world.figure


def swept_matrix_figure(canvas: Canvas, turn: Turn) -> Figure:
    return _matrix_pane(canvas, turn, 1).figure


def swept_quaternion_figure(canvas: Canvas, turn: Turn) -> Figure:
    world = _quaternion_pane(canvas, turn, 1)
    _draw_angle(world, turn, 1)
    _draw_half_angle_dial(world.in_pixels(), math.radians(turn.degrees / 2))
    return world.figure


def _draw_half_angle_dial(flat: Sketch, half: float) -> None:
    """q on the circle of (cos θ/2, sin θ/2), and -q across from it."""
    palette, radius = flat.palette, min(flat.figure.width, flat.figure.height) / 9
    centre = np.array([flat.figure.width - radius - 34, flat.figure.height - radius - 26, 0])
    sweep = arc((0, 0, -1), (radius, 0, 0), half)
    flat.line(centre + arc((0, 0, 1), (radius, 0, 0), math.tau), palette.muted, 1.2, 0.7, on_top=True)
    flat.fan([centre - (0, 0, 1), *(centre + sweep - (0, 0, 1))], palette.warning, 0.3)
    flat.line([centre - sweep[-1], centre + sweep[-1]], palette.muted, 1.2, on_top=True)
    for sign, name, colour in (
        (1, "q", palette.accent),
        (-1, "−q", mix(palette.accent, palette.canvas, 0.3)),
    ):
        flat.dot(centre + sign * sweep[-1], colour, 9)
        flat.label(centre + sign * sweep[-1], name, colour, away_from=centre, bold=True, gap=4, size=13)
    middle = arc((0, 0, -1), (0.55 * radius, 0, 0), half / 2)[-1]
    flat.label(centre + middle, "θ/2", palette.warning, bold=True)
