"""The three turns one by one: about the moving axes, or in reverse about the fixed ones."""

import numpy as np

from gimbalscope.core.engines.euler_steps import Progress
from gimbalscope.core.vectors import AXIS_LETTERS
from gimbalscope.figures import scenery
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas
from gimbalscope.model.forms import Forms

HOME = Orbit(heading=30, elevation=30, radius=1.15, target=(0, -0.05, 0))


def steps_figure(canvas: Canvas, forms: Forms, progress: Progress, *, intrinsic: bool) -> Figure:
    stage, palette = canvas.sketch(), canvas.palette
    world = scenery.posed_stage(stage, forms.convention, -0.9)
    scenery.model(world, forms.convention, progress.rotation)
    if not progress.finished:
        scenery.model(world, forms.convention, forms.rotation, 0.999, palette.accent, 0.16)
    index = forms.layout.axis_of(progress.field)
    colour, axis = palette.axes[index], np.array(progress.axis)
    name = AXIS_LETTERS[index] + ("", "′", "″")[progress.turn] if intrinsic else "xyz"[index]
    world.arrow(-axis * 0.9, axis * 1.05, colour, 3)
    world.label(axis * 1.05, f"about {name}", colour, away_from=(0, 0, 0), bold=True)
    scenery.turn_sector(world, axis, np.array(progress.zero) * 0.85, progress.angle, colour)
    if intrinsic:
        scenery.thin_axes(world.within(progress.rotation.to_matrix()), 0.95, skip=index)
    else:
        scenery.thin_axes(world, 0.95, "xyz", index)
    if intrinsic:
        world.heading("Intrinsic", "about the model's moving axes")
    else:
        world.heading("Extrinsic", "about the world's fixed axes")
    return stage.figure
