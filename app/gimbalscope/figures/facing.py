"""A model as its file has it, with its six sides to choose from, and as one engine's importer leaves it."""

import math

import numpy as np

from gimbalscope.core import CONVENTIONS
from gimbalscope.core.scenes.transforms import turning_part
from gimbalscope.core.vectors import Array, affine
from gimbalscope.explain.facing.importers import Imported
from gimbalscope.explain.facing.subject import SIDES, Sides, Subject, direction, side_of, turn_between
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.figure import Figure, Pixel
from gimbalscope.figures.loaded import whole_mesh
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import true_minus

# From in front, so that a model which stands as it should shows its face.
HOME = Orbit(heading=142, elevation=22, radius=0.84, target=(0, -0.04, 0))
SIDE_HANDLE = "side:"
_FURTHEST_CORNER = 0.62
_THINNEST = 0.08  # so that the sides of a flat model stay apart


def _half_sizes(subject: Subject) -> Array:
    """Half the sides of the drawn mesh's box. That mesh is centred and scaled to a standard size."""
    return np.maximum(whole_mesh(subject.asset).bounds[1], _THINNEST)


def _fit(subject: Subject) -> float:
    """A scale that keeps the box's corners in view. A cube's reach further than a long model's."""
    return min(1.0, _FURTHEST_CORNER / math.hypot(*_half_sizes(subject)))


def _stage_from_file(subject: Subject) -> Array:
    return np.asarray(CONVENTIONS["gltf"].axes.to_matrix() @ subject.y_up_from_file * _fit(subject))


def _stand(stage: Sketch, subject: Subject, stage_from_file: Array) -> float:
    """Draws the model on a floor, and returns the floor's height."""
    mesh = whole_mesh(subject.asset)
    height = -float(np.abs(stage_from_file[1]) @ mesh.bounds[1])
    scenery.floor(stage, (0, height - 0.008, 0), 0.2, 6)
    scenery.shadow_on_floor(stage, height).within(stage_from_file).solid(
        mesh, stage.palette.shadow, lit=False
    )
    stage.within(stage_from_file).solid(mesh)
    return height


def _mark_origin(space: Sketch, subject: Subject) -> None:
    """Only where it lies outside the model. One that is far away is pointed to."""
    bounds = subject.asset.bounds
    assert bounds is not None
    size = float(np.ptp(bounds, axis=0).max()) or 1.0
    origin = -bounds.mean(axis=0) * 2 * whole_mesh(subject.asset).bounds[1].max() / size
    if (distance := math.hypot(*origin)) > 0.8:
        end = origin * min(0.8 / distance, 1)
        space.dashes((0, 0, 0), end, space.palette.warning, on_top=True)
        space.label(end, "to the origin", space.palette.warning, away_from=(0, 0, 0), gap=2)


def file_figure(canvas: Canvas, subject: Subject, sides: Sides) -> Figure:
    stage, palette, half = canvas.sketch(), canvas.palette, _half_sizes(subject)
    _stand(stage, subject, _stage_from_file(subject))
    space = stage.within(_stage_from_file(subject))
    corners = meshes.box_corners(-half, half)[:, :3]
    starts, ends = corners[meshes.BOX_EDGES].transpose(1, 0, 2)
    space.segments(starts, ends, palette.muted, 1.0, 0.45)
    chosen = {sides.front: ("front", palette.probe), sides.top: ("top", palette.ray)}
    for side in sorted(SIDES, key=lambda each: -(space.light_from_space[2] @ direction(each))):
        out, key = direction(side), SIDE_HANDLE + side
        at, is_near = out * half, space.light_from_space[2] @ out < 0.02
        name, colour = chosen.get(side, ("", palette.axes["XYZ".index(side[1])]))
        if name:
            space.in_front().arrow(at, at + 0.26 * out, colour, 2.5, 0.11)
            space.label(at + 0.26 * out, name, colour, away_from=at, bold=True, gap=3)
        if is_near or name:
            space.marker(at, colour, lit=canvas.active == key, hollow=not name)
            space.handle(key, at, 11)
        if is_near and not name:
            space.label(at, true_minus(side), colour, away_from=(0, 0, 0), gap=11)
    _mark_origin(space, subject)
    return stage.figure


def side_at(canvas: Canvas, subject: Subject, pointer: Pixel) -> str | None:
    """The side of the model's box that is under the pointer."""
    space, half = canvas.sketch().within(_stage_from_file(subject)), _half_sizes(subject)
    x, y, *_ = space.figure.clip_from_pixel() @ (*pointer, 0, 1)
    ends = np.linalg.solve(space.clip_from_space, [[x, x], [y, y], [-1, 0], [1, 1]])
    near, far = (ends[:3] / ends[3]).T
    step = np.where(far == near, 1e-12, far - near)
    enter, leave = np.sort([(-half - near) / step, (half - near) / step], axis=0)
    return side_of(-step * np.eye(3)[enter.argmax()]) if enter.max() <= leave.min() else None


def import_figure(canvas: Canvas, subject: Subject, imported: Imported, sides: Sides) -> Figure:
    """Each engine's world is turned so that its forward is the same way on the screen."""
    stage, palette, engine = canvas.sketch(), canvas.palette, imported.engine
    axes, up = engine.convention.axes.to_matrix(), direction("+Y")
    turn = turn_between(axes @ direction(engine.front), up, direction("+Z"), up)
    stage_from_world = turn.to_matrix() @ axes
    stage_from_file = stage_from_world @ turning_part(imported.world_from_file) * _fit(subject)
    floor = stage.within(affine(np.eye(3), (0, _stand(stage, subject, stage_from_file), 0)))
    colour = palette.axes["XYZ".index(engine.front[1])]
    floor.arrow((0, 0, 0), (0, 0, 0.95), colour, 2.5, 0.13)
    floor.label((0, -0.16, 0.8), f"forward {true_minus(engine.front)}", colour, bold=True)
    space, front = stage.within(stage_from_file), direction(sides.front)
    at = front * _half_sizes(subject)
    space.arrow(at, at + 0.26 * front, palette.probe, 2.5, 0.11)
    _mark_origin(space, subject)
    scenery.compass(stage, stage_from_world)
    return stage.figure
