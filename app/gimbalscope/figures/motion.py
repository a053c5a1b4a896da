"""Motion's figures: the stack, aiming, and paths between keys."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Convention, Pose, Rotation
from gimbalscope.core.vectors import Array, Vec3, affine, normalised, vec3
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import Palette, mix, rgb
from gimbalscope.figures.sketch import Canvas, Sketch, arc, frame_along
from gimbalscope.model.motion import letter

HOME = Orbit(heading=30, elevation=24, radius=1.3, target=(0, -0.05, 0))
TURRET_HOME = Orbit(heading=22, elevation=34, radius=0.9, target=(0.2, 0.2, 0.2))
PATHS_HOME = Orbit(heading=30, elevation=24, radius=1.14)
_TITLE_HEIGHT = 24
_REACH = 1.1


def series(palette: Palette) -> tuple[str, ...]:
    """Colours that are none of the axes'."""
    return (
        palette.accent,
        palette.warning,
        palette.ray,
        palette.probe,
        mix(palette.warning, palette.axes[1], 0.6),
        palette.metal,
        palette.text,
    )


def _tint(colour: str) -> str:
    return mix(colour, "#ffffff", 0.35)


def _turn_arc(world: Sketch, axis: Vec3, start: Vec3, angle: float, colour: str) -> None:
    pivot, point = np.array(axis), np.array(start)
    across = point - pivot * (pivot @ point)
    radial = across / math.hypot(*across) if math.hypot(*across) > 0.1 else frame_along(axis)[:, 0]
    world.dashes(-pivot * _REACH, pivot * _REACH, colour, 1.4, 0.8)
    if abs(angle) > 1e-3:
        scenery.turn_sector(world, pivot, radial * 0.85, angle, colour)


def stack_figure(
    canvas: Canvas,
    convention: Convention,
    before: Rotation,
    step: tuple[Rotation, bool],
    index: int,
    share: float,
) -> Figure:
    """`share` of the way through one step, from the pose before it."""
    world, palette, (turn, local) = (
        scenery.posed_stage(canvas.sketch(), convention, -0.9),
        canvas.palette,
        step,
    )
    axis, angle = turn.to_axis_angle()
    axis = before.apply(axis) if local else axis
    pose = Rotation.from_axis_angle(axis, share * angle) * before
    scenery.model(world, convention, pose)
    scenery.model(world, convention, before, 1.0, palette.muted, 0.2)
    scenery.thin_axes(world.within(pose.to_matrix()), 0.75)
    _turn_arc(
        world, axis, before.apply(convention.axes.inverse().apply((0, 0, 1))), share * angle, palette.accent
    )
    world.caption(f"Step {letter(index)}", palette.text, bold=True)
    world.caption(
        "about its own axes: pose·turn" if local else "about the world's axes: turn·pose", palette.muted, 1
    )
    return world.figure


def orders_figure(canvas: Canvas, convention: Convention, a: Rotation, b: Rotation, apart: str) -> Figure:
    stage, palette = canvas.sketch(), canvas.palette
    for place, (name, pose, other) in enumerate(
        (("A·B: B, then A", a * b, b * a), ("B·A: A, then B", b * a, a * b))
    ):
        cell = canvas.cell(stage, place, 2, 1)
        scenery.floor(cell, (0, -0.7, 0), 0.25, 6)
        world = cell.within(convention.axes.to_matrix())
        scenery.model(world, convention, pose, 1.1)
        scenery.model(world, convention, other, 1.1, palette.probe, 0.14)
        stage.title((canvas.width * (place + 0.5) / 2, 16), name, palette.text)
    stage.title((canvas.width / 2, canvas.height - 14), f"{apart} apart", palette.warning)
    return stage.figure


def direction(
    world: Sketch, canvas: Canvas, key: str, name: str, vector: Vec3, colour: str, reach: float = _REACH
) -> None:
    """At one length, whatever its own, with a handle at its tip."""
    tip = np.array(normalised(vector, name)) * reach if any(vector) else np.zeros(3)
    world.arrow((0, 0, 0), tip * 0.95, colour, 3, 0.13)
    world.marker(tip, colour, lit=canvas.active == key)
    world.label(tip, name, colour, away_from=(0, 0, 0), bold=True, gap=12)
    world.handle(key, tip, 14)


def from_to_figure(
    canvas: Canvas,
    convention: Convention,
    pose: Rotation,
    start: Vec3,
    end: Vec3,
    delta: Rotation,
    wrong: Rotation | None,
) -> Figure:
    world, palette = scenery.posed_stage(canvas.sketch(), convention, -0.9), canvas.palette
    scenery.model(world, convention, delta * pose)
    scenery.model(world, convention, pose, 1.0, palette.ray, 0.22)
    axis, angle = delta.to_axis_angle()
    if any(start):
        _turn_arc(world, axis, vec3(normalised(start, "start")), angle, palette.accent)
    if wrong is not None:
        tip = np.array(wrong.apply(normalised(start, "start"))) * _REACH
        world.arrow((0, 0, 0), tip, palette.error, 2, 0.1)
        world.label(tip, "FindBetweenNormals", palette.error, away_from=(0, 0, 0))
    direction(world, canvas, "start", "start", start, palette.ray)
    direction(world, canvas, "end", "end", end, palette.probe)
    world.caption("The new pose: delta·pose", palette.text, bold=True)
    world.caption("the current pose", palette.ray, 1)
    return world.figure


def look_figure(canvas: Canvas, convention: Convention, forward: Vec3, up: Vec3, pose: Rotation) -> Figure:
    world, palette = scenery.posed_stage(canvas.sketch(), convention, -0.9), canvas.palette
    scenery.model(world, convention, pose)
    _, own_up, own_forward = (np.array(pose.apply(axis)) for axis in convention.axes.to_matrix().tolist())
    world.fan(
        [(0, 0, 0), *arc(np.cross(own_forward, own_up), own_forward * 0.8, math.pi)], palette.accent, 0.1
    )
    scenery.thin_axes(world.within(pose.to_matrix()), 0.8)
    direction(world, canvas, "forward", "forward", forward, palette.probe)
    direction(world, canvas, "up", "up", up, palette.ray)
    world.caption("The nose points along forward", palette.text, bold=True)
    world.caption("up only decides the roll", palette.muted, 1)
    return world.figure


def turret_figure(canvas: Canvas, convention: Convention, poses: dict[int, Rotation], target: Vec3) -> Figure:
    """A barrel for each frame rate, each a little longer than the last."""
    stage, palette = canvas.sketch(), canvas.palette
    world = scenery.posed_stage(stage, convention, -0.45)
    stage.within(affine(np.array(meshes.Y_FROM_Z) * (0.3, 0.3, 0.55), (0, -0.45, 0))).solid(
        meshes.cone(28), palette.metal
    )
    stage.within(np.eye(3) * 0.2).solid(meshes.sphere(), palette.hull)
    for index, ((rate, pose), colour) in enumerate(zip(poses.items(), series(palette), strict=False)):
        body, radius = world.within(pose.to_matrix() @ convention.axes.to_matrix().T), 0.05 - 0.012 * index
        body.within(np.diag([radius, radius, 0.6 + 0.16 * index])).solid(meshes.rod(), colour)
        body.dashes((0, 0, 0.6), (0, 0, 1.35), colour, 1.2, 0.7)
        world.caption(f"{rate} frames a second", colour, index, bold=True)
    tip = np.array(normalised(target, "target")) * 1.35 if any(target) else np.zeros(3)
    world.marker(tip, palette.probe, lit=canvas.active == "target")
    world.label(tip, "target", palette.probe, away_from=(0, 0, 0), bold=True, gap=12)
    world.handle("target", tip, 16)
    return stage.figure


def orbit_figure(
    canvas: Canvas, convention: Convention, start: Pose, pose: Pose, pivot: Vec3, angle: float
) -> Figure:
    stage, palette, metre = canvas.sketch(), canvas.palette, 1 / convention.metres_per_unit
    world = scenery.posed_stage(stage, convention, -0.5).within(np.eye(3) / metre)
    up, begin, now = convention.axes.to_matrix()[1], np.array(start.position), np.array(pose.position)
    world.line(arc(up, begin - pivot, math.tau) + pivot, palette.muted, 1.2, 0.7)
    if abs(angle) > 1e-3 and math.dist(begin, pivot) > 1e-6:
        scenery.turn_sector(
            world.within(affine(np.eye(3), pivot)), up, begin - pivot, angle, palette.accent, 0.06 * metre
        )
    world.dashes(pivot - 0.5 * metre * up, pivot + 0.6 * metre * up, palette.probe, 1.4, 0.8)
    scenery.model(world.within(affine(np.eye(3) * metre, now)), convention, pose.rotation, 0.6)
    for key, name, point, colour in (
        ("pivot", "pivot", pivot, palette.probe),
        ("position", "start", begin, palette.ray),
    ):
        world.marker(point, colour, lit=canvas.active == key, hollow=key == "position")
        world.label(point, name, colour, away_from=point + up, bold=True, gap=12)
        world.handle(key, point, 14)
    return stage.figure


class Track(NamedTuple):
    """One method's way through the keys."""

    name: str
    colour: str
    trail: Array  # of the nose, on the unit sphere
    ticks: Array  # the same at even times
    matrix: Array  # now


def paths_figure(
    canvas: Canvas, convention: Convention, keys: Sequence[Rotation], tracks: Sequence[Track], *, apart: bool
) -> Figure:
    stage, palette, axes = canvas.sketch(), canvas.palette, convention.axes.to_matrix()
    counts = range(len(tracks) if apart else 1, 0, -1)
    columns = max(
        counts, key=lambda n: min(1.05 * canvas.width / n, canvas.height / math.ceil(len(tracks) / n))
    )
    rows = math.ceil(len(tracks) / columns) if apart else 1
    cell = min(canvas.width / columns, canvas.height / rows - 2 * _TITLE_HEIGHT)
    for index, track in enumerate(tracks):
        world = (canvas.cell(stage, index, columns, rows, cell) if apart else stage).within(axes)
        if apart or index == 0:
            scenery.wire_sphere(world)
            for number, key in enumerate(keys):
                world.dot(nose := key.apply(axes[2].tolist()), palette.text, 7)
                world.label(nose, letter(number), palette.text, away_from=(0, 0, 0), bold=True, gap=5)
        mesh, body_from_mesh = scenery.model_parts(world, convention, meshes.WHITE)  # white takes any tint
        alpha = 1.0 if apart or index == 0 else 0.45
        world.crowd(
            mesh, affine(track.matrix @ body_from_mesh * 1.58)[None], [rgb(_tint(track.colour))], alpha
        )
        world.line(track.trail, track.colour, 2.0)
        world.segments(track.ticks, track.ticks, track.colour, 5)
        world.dashes((0, 0, 0), tip := track.matrix @ axes[2], track.colour, 1.2, 0.8)
        world.dot(tip, track.colour, 10)
        if apart:
            at = (
                canvas.width * (index % columns + 0.5) / columns,
                canvas.height * (index // columns + 0.5) / rows - cell / 2 - 8,
            )
            stage.title(at, track.name, track.colour, size=13)
        else:
            stage.caption(track.name, track.colour, index, bold=True)
    if not apart:
        scenery.compass(stage, axes)
    return stage.figure


def drift_figure(canvas: Canvas, convention: Convention, matrix: Array, exact: Array, steps: int) -> Figure:
    """The drifted matrix's own error, magnified until it shows."""
    world, palette = scenery.posed_stage(canvas.sketch(), convention, -0.8), canvas.palette
    error, gain = exact.T @ matrix - np.eye(3), 500
    corners = meshes.box_corners(np.full(3, -0.5), np.full(3, 0.5))[:, :3][meshes.BOX_EDGES]
    world.segments(corners[:, 0], corners[:, 1], palette.muted, 1.4, 0.9, on_top=True)
    world.crowd(
        meshes.box(), affine(np.eye(3) + np.clip(gain * error, -0.9, 2))[None], [rgb(palette.warning)]
    )
    world.caption(f"The matrix after {steps:,} steps", palette.text, bold=True)
    world.caption(f"its error × {gain}", palette.muted, 1)
    return world.figure


def flown_figure(canvas: Canvas, convention: Convention, pose: Rotation, trail: Sequence[Vec3]) -> Figure:
    world = scenery.posed_stage(canvas.sketch(), convention, -1.22)
    scenery.model(world, convention, pose)
    scenery.wire_sphere(world)
    if len(trail) > 1:
        world.line(trail, canvas.palette.accent, 2, 0.8)
    return world.figure


def without_handles(figure: Figure, title: str, palette: Palette) -> Figure:
    figure.handles = [handle for handle in figure.handles if handle.key.startswith(scenery.VIEW_HANDLE)]
    sketch = Sketch(figure, palette, np.eye(4), np.eye(3))
    sketch.caption(title, palette.text, bold=True)
    return figure
