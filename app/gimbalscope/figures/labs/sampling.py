"""Samples under a curve, a grid against random points, and a chain's histogram."""

import numpy as np

from gimbalscope.core.labs.integrand import Integrand
from gimbalscope.core.labs.integration import Staircase
from gimbalscope.core.labs.metropolis import Chain
from gimbalscope.core.labs.plane import Vec2
from gimbalscope.core.vectors import Array
from gimbalscope.figures.diagram import Diagram


def _under(x: Array, y: Array) -> Array:
    return np.column_stack([[x[0], *x, x[-1]], [0, *y, 0]])


def _steps(edges: Array, heights: Array) -> Array:
    return _under(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2))


def interval_knobs(diagram: Diagram, interval: Vec2) -> None:
    diagram.line([(interval[0], 0), (interval[1], 0)], diagram.palette.muted, 1)
    for name, x, other in zip("ab", interval, interval[::-1], strict=True):
        diagram.knob(name, (x, 0), diagram.palette.text)
        diagram.label((x, 0), name, diagram.palette.text, (other, 0), bold=True)


def signed_area(
    diagram: Diagram, f: Integrand, samples: Array, estimate: float | None, density: Staircase | None
) -> None:
    palette, (x, y), heights = diagram.palette, f.outline(), f(samples)
    for sign, colour in ((1, palette.accent), (-1, palette.warning)):
        diagram.area(_under(x, np.where(sign * y > 0, y, 0)), colour, 0.2)
        tips = np.column_stack([samples, heights])[sign * heights >= 0]
        diagram.segments(tips * (1, 0), tips, colour, min(0.7, 7 / max(len(samples), 1) ** 0.55))
        diagram.dots(tips, colour, 6 if len(samples) <= 100 else 4)
    diagram.line(np.column_stack([x, y]), palette.text, 1.4)
    diagram.keep_in_view([(f.a, y.min()), (f.b, y.max())])
    diagram.caption("f(x)", palette.text)
    if estimate is not None:
        level = estimate / (f.b - f.a)
        diagram.dashes(_under(np.array([f.a, f.b]), np.full(2, level)), palette.ray, 1.4)
        diagram.caption("a box of the estimated area", palette.ray)
    if density:
        diagram.line(_steps(density.edges, density.heights * f.integral.size), palette.probe, 1)
        diagram.caption("p(x), scaled to the area of |f|", palette.probe)


def unit_square(diagram: Diagram, points: Array, colour: str, title: str, note: str) -> None:
    diagram.shapes.clear()  # the board's axes
    diagram.line([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], diagram.palette.muted, 1)
    diagram.dots(points, colour, 6 if len(points) < 150 else 2 if len(points) < 2000 else 1)
    diagram.caption(title, colour)
    diagram.caption(note, diagram.palette.muted)
    diagram.keep_in_view([(0, 0.1), (1, 1.2)])


def chain_histogram(diagram: Diagram, f: Integrand, chain: Chain | None, steps: int) -> None:
    palette, (x, y), total = diagram.palette, f.outline(), f.integral.value
    diagram.caption("f(x), scaled to an area of 1", palette.text)
    if chain:
        heights, edges = chain.histogram(f, steps, 40)
        diagram.area(_steps(edges, heights), palette.accent, 0.4)
        diagram.line(_steps(edges, heights), palette.accent, 1)
        diagram.caption(f"where the chain has been in {steps:,} steps", palette.accent)
    diagram.line(np.column_stack([x, y / total]), palette.text, 1.4)
    diagram.keep_in_view([(f.a, 0), (f.b, 1.3 * y.max() / total)])
    if chain:
        move = chain.move(f, steps)
        colour = palette.ray if move.accepted else palette.error
        hop = np.column_stack([(move.start, move.proposal), np.divide(move.densities, total)])
        diagram.arrow(hop, colour, 1.6)
        diagram.dots(hop[0], palette.text, 7)
        diagram.label(hop[1], "accepted" if move.accepted else "rejected", colour, hop[0], gap=4)


def chain_knobs(diagram: Diagram, start: float, stride: float) -> None:
    colour = diagram.palette.probe
    diagram.line([(start, 0), (start + stride, 0)], colour, 3)
    for key, x in (("start", start), ("stride", start + stride)):
        diagram.knob(key, (x, 0), colour)
        diagram.label((x, 0), key, colour, (x, -1))
