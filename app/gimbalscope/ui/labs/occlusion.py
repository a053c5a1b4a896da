"""Ambient occlusion by rays against its closed form, and the same scene path traced."""

import math
from functools import partial

import numpy as np

from gimbalscope.core.labs import occlusion
from gimbalscope.core.labs.estimates import Estimate
from gimbalscope.core.labs.occlusion import Weighting
from gimbalscope.core.progress import Progress, in_turn
from gimbalscope.core.vectors import Array
from gimbalscope.figures.drags import dragged_level
from gimbalscope.figures.figure import Figure, Grab, Pixel
from gimbalscope.figures.labs import random_3d as figures
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.display.worked import short, with_margin
from gimbalscope.ui.labs.editors import ChoiceEditor, CountEditor, ItemEditor, NumbersEditor
from gimbalscope.ui.labs.lab import QUICK, Lab, Run, Worked, coverage
from gimbalscope.ui.labs.traced_picture import Shot, TracedPicture
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import frame, row, rule, section
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport

_WEIGHTINGS: dict[Weighting, tuple[str, str]] = {
    "uniform": ("Uniform", "1/N · Σ 2·cos θᵢ·Vᵢ"),
    "cosine": ("Cosine-weighted", "1/N · Σ Vᵢ"),
}
_MOST_DRAWN = 300


def _sample(point: Array, spheres: Array, rays: int, seed: int, progress: Progress) -> list[list[Estimate]]:
    return [
        occlusion.estimates(point, spheres, weighting, rays, seed, part)
        for weighting, part in in_turn(progress, _WEIGHTINGS)
    ]


class OcclusionPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._run, self._viewer = Run[list[list[Estimate]]](store, "Casting rays"), Viewer(figures.SCENE_HOME)
        self.view = Viewport(store, "Rays", self._viewer, self._figure, self._start_drag)
        self.picture, self.plot = TracedPicture(store), Plot(store, "Occlusion by rays", log_x=True)
        self.sphere = ItemEditor(store, "spheres", "Sphere", ("x", "y", "z", "r"), "123456")
        self._viewer.changed.connect(self._trace)
        add = button("Add a sphere", lambda: self.sphere.insert((-0.6, 0.3, -1.0, 0.3)), look="small")
        weighting = ChoiceEditor(
            store, "weighting", "the rays", {key: title for key, (title, _) in _WEIGHTINGS.items()}
        )
        self.lay_out(
            (
                section("Rays drawn", weighting),
                CountEditor(store, "rays", "Rays"),
                CountEditor(store, "seed", "Seed", slider=False),
                NumbersEditor(store, "spot", "Point on the floor", "xz"),
                self.sphere,
                row(add, button("Remove", self.sphere.remove, look="small"), None),
            ),
            "Drag the point and the spheres. In the open, cosine-weighted rays have the narrower "
            "band. Under a sphere, sky is visible only near the horizon, so uniform rays do better. Add "
            "bounces to see colour spread.",
            (self.view, rule(), frame(row(self.picture, rule(vertical=True), self.plot, spacing=0))),
            (4, 0, 3),
            (
                section(
                    "The picture",
                    CountEditor(store, "pixel_samples", "Samples a pixel"),
                    CountEditor(store, "bounces", "Bounces"),
                ),
            ),
        )

    @property
    def busy(self) -> bool:
        return self.picture.busy

    @property
    def _scene(self) -> tuple[Array, Array]:
        x, z = self.numbers.spot
        return np.array([x, 0, z]), np.array(self.numbers.spheres)

    def _figure(self, canvas: Canvas) -> Figure:
        numbers, (point, spheres) = self.numbers, self._scene
        rays = occlusion.first_rays(
            point, spheres, numbers.weighting, min(numbers.rays, _MOST_DRAWN), numbers.seed
        )
        title = f"{'The first ' if numbers.rays > _MOST_DRAWN else ''}{len(rays[0])} rays"
        return figures.rays_among_spheres(canvas, spheres, point, rays, self.sphere.index, title)

    def _start_drag(self, grab: Grab) -> Drag:
        if grab.key != "spot":
            self.sphere.select(grab.key)

        def drag(pointer: Pixel, snap: bool) -> None:
            x, _, z = (round(part, 1 if snap else 2) + 0.0 for part in dragged_level(grab, pointer))
            if grab.key == "spot":
                self.change("Drag", spot=(x, z))
            else:
                self.sphere.set_value((x, self.sphere.value[1], z, self.sphere.value[3]))

        return drag

    def _trace(self) -> None:
        numbers = self.numbers
        self.picture.show_shot(
            Shot(numbers.spheres, self._viewer.orbit, numbers.bounces, numbers.seed), numbers.pixel_samples
        )

    def _chart(self, runs: list[list[Estimate]], truth: float) -> Chart:
        palette, curves = self.store.palette, []
        for run, colour, name in zip(runs, (palette.warning, palette.accent), _WEIGHTINGS, strict=False):
            counts, values, margins = np.array(run).T
            curves.append(Curve(counts, values, colour, name, margin=margins))
        return Chart(
            "Sky seen",
            [*curves, Curve((4, self.numbers.rays), (truth, truth), palette.text, "", True)],
            y_range=(0, 1),
            x_unit="N",
        )

    def work_out(self) -> None:
        numbers, (point, spheres) = self.numbers, self._scene
        key = (numbers.spot, numbers.spheres, numbers.rays, numbers.seed)
        runs = self._run.get(
            key, partial(_sample, point, spheres, numbers.rays, numbers.seed), quick=numbers.rays <= QUICK
        )
        truth, shadows = occlusion.exact(point, spheres), occlusion.lone_shadows(point, spheres)
        overlap = truth - (1 - math.fsum(shadows))
        terms = " − ".join(f"{shadow:.3f}" for shadow in shadows) + (
            f" + {overlap:.3f}" if overlap > 5e-4 else ""
        )
        cards = [
            Worked(f"{title} rays", formula, f"= {with_margin(run[-1])}", *coverage(run[-1], truth))
            for (title, formula), run in zip(_WEIGHTINGS.values(), runs or (), strict=False)
        ]
        self.cards.show_cards(
            Worked(
                "Closed form",
                "1 − Σ cos θ·(r/d)²" + (" + overlap" if overlap > 5e-4 else ""),
                f"= 1 − {terms} =\u00a0{short(truth, 5, noise=1e-7)}",
                "The share of the sky's light that arrives. V is 1 for a free ray; θ is from the normal.",
            ),
            *(cards or [self._run.waiting]),
        )
        self.plot.show_chart((key, runs is None), partial(self._chart, runs or [], truth))
        self._trace()
