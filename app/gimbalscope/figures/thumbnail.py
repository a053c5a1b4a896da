"""A pose at a glance, from where the gimbal view starts."""

from dataclasses import replace

from gimbalscope.core import Convention, Rotation
from gimbalscope.figures import gimbal, scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.loaded import Model
from gimbalscope.figures.palette import Palette
from gimbalscope.figures.sketch import Canvas


def thumbnail_figure(
    palette: Palette,
    convention: Convention,
    rotation: Rotation,
    ghost: Rotation | None = None,
    model: Model | None = None,
) -> Figure:
    stage = Canvas(64, 54, palette, replace(gimbal.HOME, radius=0.62, target=(0, 0, 0)), model=model).sketch()
    world = stage.within(convention.axes.to_matrix())
    scenery.floor(stage, (0, -0.45, 0), 0.3, 4, 0.6)
    scenery.model(world, convention, rotation)
    if ghost is not None:
        scenery.model(world, convention, ghost, 1.03, palette.probe, 0.3)
    return stage.figure
