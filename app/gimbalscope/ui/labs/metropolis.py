"""A Metropolis chain on a typed density."""

import math
from functools import partial

import numpy as np

from gimbalscope.core import Refused
from gimbalscope.core.digits import significant
from gimbalscope.core.labs import metropolis
from gimbalscope.core.labs.estimates import ladder
from gimbalscope.core.labs.integrand import Integrand
from gimbalscope.core.labs.metropolis import Chain
from gimbalscope.core.labs.plane import Vec2
from gimbalscope.figures.diagram import Diagram
from gimbalscope.figures.labs import sampling as figures
from gimbalscope.formats.display.worked import short, with_margin
from gimbalscope.model.clock import Clock
from gimbalscope.ui.labs.editors import CountEditor, FunctionEditor, NumbersEditor
from gimbalscope.ui.labs.functions import typed_function
from gimbalscope.ui.labs.lab import Lab, Run, Worked, coverage
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import row, rule
from gimbalscope.ui.widgets.board import Board
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.transport import Transport

_EXAMPLES = {
    "A coin: 7 heads, 3 tails": {
        "density": "x^7 * (1 - x)^3",
        "support": (0.0, 1.0),
        "start": 0.2,
        "stride": 0.2,
    },
    "Two peaks": {
        "density": "exp(-8*(x + 2)^2) + 2*exp(-8*(x - 2)^2)",
        "support": (-4.0, 4.0),
        "start": -2.0,
        "stride": 0.4,
    },
}
_TRACED = 300


class MetropolisPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._run = Run[Chain](store, "Running the chain")
        self._f: Integrand | None = None
        self._chain: Chain | None = None
        self._steps = 1
        self.function = FunctionEditor(store, "density", "Density f(x), up to a factor")
        self.board, self.trace = (
            Board(store, "Histogram", self._draw, self._move, square=False),
            Plot(store, "Trace"),
        )
        self.clock = Clock(store.view_changed.emit, time=math.inf, pace=3)
        self.transport = Transport(store, self.clock, "the chain")
        examples = (
            button(t, partial(self.change, "Take an example", **e), look="small")
            for t, e in _EXAMPLES.items()
        )
        self.lay_out(
            (
                self.function,
                row(*examples, None),
                NumbersEditor(store, "support", "Interval", "ab"),
                NumbersEditor(store, "start", "Start", [""]),
                NumbersEditor(store, "stride", "Stride", [""]),
                CountEditor(store, "chain_steps", "Steps"),
                CountEditor(store, "seed", "Seed", slider=False),
            ),
            "Step through the first moves: a move uphill is always accepted, and a move downhill only "
            "sometimes. Make the stride very short, then very long. With two peaks, a short stride never "
            "finds the second.",
            (self.board, self.transport, rule(), self.trace),
            (2, 0, 0, 1),
        )

    def _move(self, key: str, point: Vec2, _: bool) -> None:
        (a, b), x = self.numbers.support, point[0]
        if key == "start":
            self.change("Drag", start=min(max(x, a), b))
        else:
            self.change("Drag", stride=significant(max(x - self.numbers.start, (b - a) / 1000), 3))

    def _draw(self, diagram: Diagram) -> None:
        if self._f:
            figures.chain_histogram(diagram, self._f, self._chain, self._steps)
        figures.chain_knobs(diagram, self.numbers.start, self.numbers.stride)

    def _chart(self) -> Chart:
        steps = np.arange(max(self._steps - _TRACED, 0), self._steps + 1)
        curves = [Curve(steps, self._chain.places[steps], self.store.palette.accent)] if self._chain else []
        span = (int(steps[0]), int(steps[0]) + _TRACED)
        return Chart(
            "The chain's latest values of x", curves, span, self.numbers.support if self._f else None, "step"
        )

    def work_out(self) -> None:
        numbers = self.numbers
        f = self._f = typed_function(self.function, numbers.support)
        settings, self._chain = (numbers.start, numbers.stride, numbers.chain_steps, numbers.seed), None
        try:
            if f is None:
                self._run.drop()
            else:
                self._chain = self._run.get(
                    (f, settings), partial(metropolis.run_chain, f, *settings), quick=settings[2] <= 5000
                )
        except Refused as refusal:
            self.function.show_problem(str(refusal))
            self._f, f = f if refusal.kind == "start" else None, None
        rungs = sorted({*range(1, min(numbers.chain_steps, 20)), *ladder(numbers.chain_steps)})
        self.clock.set_span(0, len(rungs) - 1)
        self._steps = rungs[round(self.clock.time)]
        self.transport.readout.setText(f"step {self._steps:,}".ljust(14))
        self.trace.show_chart((f, settings, self._steps, self._chain is None), self._chart)
        self.cards.show_cards(
            *(self._chain_cards(f, self._chain) if f and self._chain else ([self._run.waiting] if f else []))
        )

    def _chain_cards(self, f: Integrand, chain: Chain) -> list[Worked]:
        move, mean, truth = chain.move(f, self._steps), chain.mean(self._steps), metropolis.density_mean(f)
        (here, there), share = move.densities, chain.acceptance(self._steps)
        verdict, tone = coverage(mean, truth)
        if math.isinf(mean.margin):
            verdict = "Too few moves for a band."
        elif tone == "warning":
            verdict = (
                f"Off by {short(abs(mean.value - truth), 2)}: outside its 95 % band. "
                "The band is too narrow if the chain has missed a peak, or seldom visits it."
            )
        pace = (
            "Most are accepted: the stride is short."
            if share > 0.8
            else "Most are rejected: the stride is long."
            if share < 0.15
            else ""
        )
        return [
            Worked(
                f"Step {self._steps:,}: x = {short(move.start, 3)}, x′ = {short(move.proposal, 3)}",
                "chance = min(1, f(x′)/f(x))",
                f"= min(1, {short(there, 3, noise=0)}/{short(here, 3, noise=0)}) "
                f"=\u00a0{short(min(1, there / here), 3)}",
                ("It moved." if move.accepted else "The move was rejected, so x is counted again.")
                + " Only the ratio matters, so f's area need not be known.",
            ),
            Worked("Proposals taken", "x′ = x + stride·normal", f"{100 * share:.1f} %", pace),
            Worked(
                "Mean of the chain",
                "1/N · Σ xᵢ",
                f"= {with_margin(mean)}",
                verdict,
                tone if mean.margin < math.inf else "muted",
            ),
            Worked("Mean by quadrature", "∫ x·f(x) dx / ∫ f(x) dx", f"= {short(truth, 7)}"),
        ]
