"""Where the trapezoid and Simpson rules lose to sampling."""

import math
from functools import partial

import numpy as np

from gimbalscope.core.labs import dimensions
from gimbalscope.core.labs.dimensions import MOST_DIMENSIONS, Rule
from gimbalscope.core.labs.estimates import MOST_SAMPLES, Estimate, ladder
from gimbalscope.figures.diagram import Diagram
from gimbalscope.figures.labs import sampling as figures
from gimbalscope.formats.display.worked import short, with_margin
from gimbalscope.ui.labs.editors import CountEditor
from gimbalscope.ui.labs.lab import QUICK, Lab, Run, Worked, coverage
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import frame, hint, row, rule
from gimbalscope.ui.widgets.board import Board
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot

_RULES: dict[Rule, tuple[str, int]] = {"trapezoid": ("Trapezoid", 2), "simpson": ("Simpson", 4)}
_MOST_DRAWN = 1600
_FLOOR = 1e-9


class DimensionsPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._run = Run[list[Estimate]](store, "Sampling the cube")
        self.dimensions, self.budget = (
            CountEditor(store, "dimensions", "Dimensions"),
            CountEditor(store, "budget", "Points, N"),
        )
        self.boards = (
            Board(store, "Grid", self._draw_grid),
            Board(store, "Random points", self._draw_samples),
        )
        self.by_dimension, self.by_count = (
            Plot(store, "Error by dimension", log_y=True),
            Plot(store, "Error by points", log_x=True, log_y=True),
        )
        for board in self.boards:
            board.getPlotItem().showAxes(False)
        self.by_dimension.scrubbed.connect(self.dimensions.set_near)
        self.by_count.scrubbed.connect(self.budget.set_near)
        self.lay_out(
            (
                self.dimensions,
                self.budget,
                CountEditor(store, "seed", "Seed", slider=False),
                hint(
                    "The function is the product of (π/2)·sin πx over every axis. Its integral over "
                    "the unit cube is 1."
                ),
            ),
            "Raise the dimension, here or by dragging in the upper plot. The grid spreads its N points over "
            "all the axes, so each axis soon gets only a few values. N random points give N values on every "
            "axis.",
            (frame(row(*self.boards, spacing=0)), rule(), self.by_dimension, rule(), self.by_count),
            (5, 0, 4, 0, 4),
        )

    def _draw_grid(self, diagram: Diagram) -> None:
        d = self.numbers.dimensions
        count = dimensions.points_per_axis("trapezoid", d, self.numbers.budget) or 0
        steps = np.linspace(0, 1, min(count, 1000 if d == 1 else 80))
        points = np.stack(np.meshgrid(steps, steps if d > 1 else [0.5]), axis=-1).reshape(-1, 2)
        note = f"{count:,} values on each axis" if count else "even its corners need more than N points"
        figures.unit_square(diagram, points, diagram.palette.warning, "The grid, on its first two axes", note)

    def _draw_samples(self, diagram: Diagram) -> None:
        numbers = self.numbers
        points = dimensions.first_samples(numbers.dimensions, min(numbers.budget, _MOST_DRAWN), numbers.seed)
        points = np.column_stack([points, np.full(len(points), 0.5)])[:, :2]
        figures.unit_square(
            diagram, points, diagram.palette.ray, "Random points", f"{numbers.budget:,} values on each axis"
        )

    def _chart(self, title: str, x: list[int], cases: list[tuple[int, int]], unit: str) -> Chart:
        palette = self.store.palette
        curves = [
            Curve(
                x,
                [max(dimensions.error_within(name, *case) or math.nan, _FLOOR / 1e3) for case in cases],
                colour,
                words,
            )
            for (name, (words, _)), colour in zip(
                _RULES.items(), (palette.warning, palette.probe), strict=True
            )
        ]
        sampling = Curve(
            x, [dimensions.typical_sampling_error(*case) for case in cases], palette.ray, "sampling, σ/√N"
        )
        lowest = max(np.nanmin(np.array([curve.y for curve in (*curves, sampling)])), _FLOOR)
        return Chart(title, [*curves, sampling], y_range=(lowest, 2), x_unit=unit)

    def _rule_card(self, name: Rule) -> Worked:
        (title, order), d, budget = _RULES[name], self.numbers.dimensions, self.numbers.budget
        points, loss = dimensions.points_per_axis(name, d, budget), dimensions.first_loss(name, budget)
        formula = f"error ∝ N^(−{order}/d) = N^−{short(order / d, 3)}"
        if points is None:
            return Worked(
                title, formula, "", f"Its smallest grid has {(order // 2 + 1) ** d:,} points.", "warning"
            )
        error = dimensions.grid_error(name, d, points)
        loses = abs(error) > dimensions.typical_sampling_error(d, budget)
        verdict = (
            f"It {'loses to' if loses else 'beats'} sampling here. With this N it first loses in {loss} "
            "dimensions."
        )
        size = short(abs(error), 2) if abs(error) > 1e-13 else "less than 1e−13"
        return Worked(
            title,
            formula,
            f"{points:,}^{d} = {points**d:,} points\noff by {size}",
            verdict,
            "warning" if loses else "muted",
        )

    def work_out(self) -> None:
        d, budget, seed = self.numbers.dimensions, self.numbers.budget, self.numbers.seed
        run = self._run.get(
            (d, budget, seed), partial(dimensions.sample, d, budget, seed), quick=d * budget <= 4 * QUICK
        )
        typical = f"typically off by {short(dimensions.typical_sampling_error(d, budget), 2)}"
        sampled = (
            Worked(
                "Sampling",
                "error ∝ N^−0.5, for any d",
                f"{with_margin(run[-1])}\n{typical}",
                *coverage(run[-1], 1),
            )
            if run
            else self._run.waiting
        )
        self.cards.show_cards(*map(self._rule_card, _RULES), sampled)
        every, counts = list(range(1, MOST_DIMENSIONS + 1)), ladder(MOST_SAMPLES, 30)
        self.by_dimension.show_chart(
            budget, partial(self._chart, "Error", every, [(n, budget) for n in every], "dimensions")
        )
        self.by_count.show_chart(d, partial(self._chart, "Error", counts, [(d, n) for n in counts], "points"))
        self.by_dimension.show_cursor(d)
        self.by_count.show_cursor(budget)
