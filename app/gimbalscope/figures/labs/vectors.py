"""Two vectors with their products, and a point against a polygon."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from gimbalscope.core.labs import polygon
from gimbalscope.core.labs.pair import Pair
from gimbalscope.core.labs.plane import Vec2
from gimbalscope.core.vectors import Vec3
from gimbalscope.figures import scenery
from gimbalscope.figures.diagram import Diagram
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import Palette
from gimbalscope.figures.sketch import Canvas, arc
from gimbalscope.formats.display.worked import short

HOME = Orbit(heading=38, elevation=22, radius=1.5)


def side_colour(palette: Palette, cross: float) -> str:
    return palette.muted if cross == 0 else palette.accent if cross > 0 else palette.warning


def flat_pair(diagram: Diagram, a: Vec2, b: Vec2) -> None:
    palette, pair, (first, second) = diagram.palette, Pair.of(a, b), np.array([a, b])
    colour = side_colour(palette, pair.cross[2])
    diagram.area([(0, 0), a, first + second, b], colour, 0.2)
    diagram.dashes([a, first + second, b], colour)
    diagram.label((first + second) * 0.62, f"a×b = {short(pair.cross[2])}", colour, None)
    if pair.along is not None:
        foot, heading = first * pair.along, first / pair.lengths[0]
        diagram.line([-1e3 * heading, 1e3 * heading], palette.ray, 1, 0.3)
        diagram.dashes([b, foot], palette.text, 1, 0.7)
        diagram.line([(0, 0), foot], palette.text, 9, 0.28)
        diagram.label(foot, "projection", palette.text, b, gap=8)
        for side, name in ((1, "left of a"), (-1, "right of a")):
            on_line = -0.25 * max(pair.lengths) * heading
            across = side * np.array([-heading[1], heading[0]]) * max(pair.lengths)
            diagram.label(on_line + 0.03 * across, name, side_colour(palette, side), on_line - across)
    if pair.angle is not None:
        sweep = math.copysign(pair.angle, pair.cross[2])
        diagram.sector(0.28 * min(pair.lengths), math.atan2(a[1], a[0]), sweep, palette.text, "θ")
    diagram.vector(a, "a", palette.ray, "a")
    diagram.vector(b, "b", palette.probe, "b")
    diagram.keep_in_view([first + second, -0.3 * max(pair.lengths) * np.ones(2)])


def space_pair(canvas: Canvas, a: Vec3, b: Vec3, right_handed: bool, note: str) -> Figure:
    """The same numbers, with X right and Y up.

    Z points at the viewer for the right hand, away for the left.
    """
    stage, palette, pair = canvas.sketch(), canvas.palette, Pair.of(a, b)
    world, normal = stage.within(np.diag([1.0, 1, -1 if right_handed else 1])), np.array(pair.cross)
    head = 0.1 * canvas.orbit.radius
    scenery.floor(stage, (0, 0, 0), canvas.orbit.radius / 6, 8)
    scenery.compass(stage, np.diag([1.0, 1, -1 if right_handed else 1]))
    corners = np.array([(0, 0, 0), a, np.add(a, b), b])
    world.fan(corners, palette.accent, 0.22)
    world.line(corners[1:], palette.accent, 1.2, 0.7)
    if pair.along is not None:
        world.dashes(b, np.multiply(a, pair.along), palette.text, 1.2, 0.7)
    if pair.area and pair.angle:
        start = np.multiply(a, 0.5 * min(pair.lengths) / pair.lengths[0])
        world.curved_arrow(arc(normal / pair.area, start, pair.angle), palette.text, 2, 0.7 * head)
        shrunk = min(1.5 * max(pair.lengths) / pair.area, 1)
        if shrunk < 1:
            world.caption(f"a×b is {short(1 / shrunk, 3)} times as long as drawn", palette.accent, 2)
        for tip, name, colour in (
            (shrunk * normal, "a×b", palette.accent),
            (-shrunk * normal, "b×a", palette.warning),
        ):
            world.arrow((0, 0, 0), tip, colour, 3 if name == "a×b" else 1.5, head)
            world.label(tip, name, colour, away_from=(0, 0, 0), bold=True)
    for key, end, colour in (("a3", a, palette.ray), ("b3", b, palette.probe)):
        world.arrow((0, 0, 0), np.multiply(end, 0.94), colour, 3, head)
        world.marker(end, colour, lit=canvas.active == key)
        world.label(end, key[0], colour, away_from=(0, 0, 0), bold=True, gap=12)
        world.handle(key, end, 14)
    world.caption("Right-handed axes" if right_handed else "Left-handed axes", palette.text, bold=True)
    world.caption(note, palette.muted, 1)
    return stage.figure


def point_in_polygon(diagram: Diagram, corners: Sequence[Vec2], point: Vec2, selected: int) -> None:
    palette, verdict, ring = diagram.palette, polygon.judge(corners, point), np.array([*corners, corners[0]])
    diagram.area(ring, palette.muted, 0.16)
    diagram.area(polygon.kernel(corners), palette.ray, 0.2)
    diagram.dashes(
        [point, (max(ring[:, 0].max(), point[0]) + np.ptp(ring[:, 0]) / 8, point[1])], palette.probe
    )
    for index, (cross, crossing) in enumerate(zip(verdict.crosses, verdict.crossings, strict=True)):
        start, end, colour = ring[index], ring[index + 1], side_colour(palette, cross)
        middle, inward = (start + end) / 2, (end - start)[::-1] * (-1, 1)
        if (cross > 0) != (sum(verdict.crosses) > 0):
            diagram.dashes([start - 2 * (end - start), end + 2 * (end - start)], colour, 1, 0.6)
        diagram.arrow([start, end], colour)
        diagram.label(middle, ("+" if cross > 0 else "") + short(cross, 4), colour, middle + inward, gap=6)
        if crossing:
            at = start + (end - start) * (point[1] - start[1]) / (end[1] - start[1])
            diagram.dots(at, palette.probe, 7)
            diagram.label(at, "+1" if crossing > 0 else "−1", palette.probe, at - (1, -1), gap=4)
        diagram.knob(str(index), start, palette.text if index == selected else palette.metal)
        diagram.label(start, ascii_uppercase[index], palette.text, ring[:-1].mean(axis=0), bold=True)
    diagram.knob("tested", point, palette.probe)
    diagram.label(point, "P", palette.probe, np.add(point, (1, 0)), bold=True)
    diagram.caption("Inside" if verdict.inside else "Outside", palette.text)
    diagram.caption("shaded: where every sign agrees", palette.ray)
