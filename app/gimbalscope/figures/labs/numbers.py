"""Complex numbers in the plane, and unit quaternions in space."""

import cmath
import math

import numpy as np

from gimbalscope.core import Convention, Quaternion, Rotation
from gimbalscope.core.labs import hypersphere
from gimbalscope.core.vectors import Array
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.diagram import Diagram, circle_arc
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.gimbal import MODEL, MODEL_RADIUS
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import mix
from gimbalscope.figures.sketch import Canvas

HOME = Orbit(heading=30, elevation=20, radius=2.1)


def _xy(*numbers: complex) -> Array:
    return np.array([(number.real, number.imag) for number in numbers])


def complex_plane(diagram: Diagram, operation: str, z: complex, w: complex, angle: float) -> None:
    """For a turn, w is cos θ + i sin θ and `angle` is θ; otherwise it is w's argument."""
    palette = diagram.palette
    diagram.line(circle_arc(1, 0, math.tau), palette.muted, 1, 0.6)
    diagram.keep_in_view([(-1.2, -1.2), (1.2, 1.2)])
    if operation in ("sum", "difference"):
        result, name = (z + w, "z + w") if operation == "sum" else (z - w, "z − w")
        diagram.dashes(_xy(z, result), palette.probe)
        diagram.dashes(
            _xy(w, result if operation == "sum" else z), palette.ray if operation == "sum" else palette.accent
        )
    elif operation == "conjugate":
        result, name = z.conjugate(), "z*"
        diagram.dashes(_xy(z, result), palette.muted)
        diagram.dashes(circle_arc(abs(z), 0, math.tau), palette.muted, 1, 0.6)
    else:
        result, name = z * w, "z·w"
        # The triangle 0, 1, w is carried to 0, z, zw.
        for triangle in (_xy(0, 1, w), _xy(0, z, result)) if operation == "product" else ():
            diagram.area(triangle, palette.probe, 0.1)
            diagram.line(triangle[1:], palette.probe, 1, 0.6)
        diagram.sector(0.4 if operation == "product" else 1, 0, angle, palette.probe, "θ")
        diagram.sector(
            abs(z) * (0.45 if operation == "product" else 1), cmath.phase(z), angle, palette.accent, "θ"
        )
    diagram.vector(_xy(result), name, palette.accent)
    diagram.vector(_xy(z), "z", palette.ray, "z")
    if operation != "conjugate":
        diagram.vector(_xy(w), "w", palette.probe, "theta_deg" if operation == "turn" else "w")
    for unit, text, colour in ((1, "1", palette.axes[0]), (1j, "i", palette.axes[1])):
        diagram.dots(_xy(unit), colour, 6)
        diagram.label(_xy(unit), text, colour, _xy(unit + (0.1j if unit == 1 else 0.1)), gap=3)
    diagram.caption("The complex plane", palette.text)


def turned_model(canvas: Canvas, convention: Convention, q: Quaternion) -> Figure:
    stage = canvas.sketch()
    scenery.floor(stage, (0, -0.8, 0), 0.25, 6)
    world, rotation = stage.within(convention.axes.to_matrix()), Rotation.from_wxyz(*q)
    tint = mix("#ffffff", canvas.palette.accent, 0.3 * (canvas.active == MODEL))
    scenery.model(world, convention, rotation, 1.15, tint)
    scenery.thin_axes(world.within(rotation.to_matrix()), 0.9)
    if any(q.vector):
        axis = np.array(q.polar()[0])
        world.dashes(-axis * 1.1, axis * 1.1, canvas.palette.accent, 1.4)
    world.handle(MODEL, (0, 0, 0), 1.15 * MODEL_RADIUS * canvas.pixels_per_unit)
    world.caption("The model", canvas.palette.text, bold=True)
    return stage.figure


def stereographic(canvas: Canvas, convention: Convention, q: Quaternion) -> Figure:
    stage, palette = canvas.sketch(), canvas.palette
    scenery.compass(stage, convention.axes.to_matrix())
    world, reach = stage.within(convention.axes.to_matrix()), 1.9 * canvas.orbit.radius
    scenery.wire_sphere(world)
    world.solid(meshes.sphere(sides=40), palette.muted, 0.12)
    for axis, (colour, unit) in enumerate(zip(palette.axes, "ijk", strict=True)):
        path = hypersphere.stereographic(hypersphere.spin_circle(q, axis))
        fade = np.clip(2.2 * (1 - np.linalg.norm(path, axis=1) / reach), 0, 0.85)
        seen = np.flatnonzero((fade[:-1] > 0) & (fade[1:] > 0))
        world.segments(path[seen], path[seen + 1], colour, 1.6, np.column_stack([fade[seen], fade[seen + 1]]))
        world.dot(np.eye(3)[axis], colour, 6)
        world.label(np.eye(3)[axis], unit, colour, away_from=(0, 0, 0), gap=5)
    direction = np.array(q.polar()[0])
    world.dashes(-direction * reach, direction * reach, palette.muted, 1.2, 0.8)
    world.dot((0, 0, 0), palette.text, 8)
    for point, name, colour in ((q, "q", palette.accent), (-q, "−q", palette.warning)):
        at = hypersphere.stereographic(tuple(point))
        if math.hypot(*at) < 0.6 * reach:
            world.dot(at, palette.canvas, 16)
            world.dot(at, colour, 12)
            world.label(at, name, colour, away_from=(0, 0, 0), bold=True, gap=11)
        else:
            far = "is at infinity" if math.isnan(at[0]) else f"is {math.hypot(*at):.3g} out along the dashes"
            world.caption(f"{name} {far}", colour, 4)
    world.label((0, 0, 0), "1", palette.text, away_from=convention.axes.to_matrix()[1], bold=True, gap=7)
    world.caption("Seen from −1", palette.text, bold=True)
    world.caption("the centre: 1, no turn", palette.muted, 1)
    world.caption("the ball's surface: turns of 180°", palette.muted, 2)
    world.caption("infinity: −1, also no turn", palette.muted, 3)
    return stage.figure


def axis_slice(diagram: Diagram, half_angle: float) -> None:
    """The plane of 1 and the turn's axis n, in which the projection is that of a circle onto a line."""
    palette, q = diagram.palette, cmath.rect(1, half_angle)
    diagram.line(circle_arc(1, 0, math.tau), palette.muted)
    diagram.sector(0.3, 0, half_angle, palette.accent, "θ/2")
    for point, name, colour in ((q, "q", palette.accent), (-q, "−q", palette.warning)):
        height = hypersphere.stereographic((point.real, point.imag, 0, 0))[0]
        if abs(height) < 1e3:
            diagram.dashes(_xy(-1, point if point.real > 0 else height * 1j), colour, 1)
            diagram.dots((0, height), colour, 6)
        diagram.knob(name, _xy(point), colour)
        diagram.label(_xy(point), name, colour, bold=True)
    for unit, text in ((1, "1"), (-1, "−1")):
        diagram.dots((unit, 0), palette.text, 7)
        diagram.label((unit, 0), text, palette.text, gap=6)
    diagram.keep_in_view([(-1.15, -1.15), (1.15, 1.5)])
    diagram.caption("The plane of 1 and the axis n", palette.text)
