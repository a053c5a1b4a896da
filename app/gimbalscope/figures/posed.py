"""The model in one convention's world, with that world's axes and its own."""

import numpy as np

from gimbalscope.core import Convention, Rotation
from gimbalscope.figures import gimbal, scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas

HOME = Orbit(heading=30, elevation=38, radius=1.2, target=(0, -0.05, 0))


def convention_figure(canvas: Canvas, convention: Convention, rotation: Rotation) -> Figure:
    stage, palette = canvas.sketch(), canvas.palette
    scenery.floor(stage, (0, -0.9, 0), 0.25, 9)
    world = stage.within(convention.axes.to_matrix())
    scenery.model(world, convention, rotation)
    for component, (axis, sign) in enumerate(
        zip(convention.axes.sources, convention.axes.signs, strict=True)
    ):
        tip, colour = np.eye(3)[axis] * 0.95, palette.axes[axis]
        meaning = (scenery.DIRECTIONS if sign > 0 else scenery.OPPOSITES)[component]
        world.arrow((0, 0, 0), tip, colour, 3, 0.12)
        world.label(tip, f"{'XYZ'[axis]} {meaning}", colour, away_from=(0, 0, 0), bold=True, gap=4)
    world.handle(gimbal.MODEL, (0, 0, 0), max(gimbal.MODEL_RADIUS * canvas.pixels_per_unit, 12))
    world.caption(convention.name, palette.text, bold=True)
    world.caption(
        f"{'left' if convention.left_handed else 'right'}-handed, {convention.unit}", palette.muted, 1
    )
    return stage.figure
