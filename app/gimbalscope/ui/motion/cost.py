"""What quaternions and matrices cost on this machine, and how they drift."""

import math
from functools import partial

import numpy as np

from gimbalscope.core import Refused
from gimbalscope.core.motion.cost import Timing, measure_cost
from gimbalscope.core.motion.drift import Drift, measure_drift
from gimbalscope.figures import motion as figures
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.sketch import Canvas
from gimbalscope.ui.motion.parts import SettingEditor
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, frame, hint, row, rule, section
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.paged import Page
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.table import Table
from gimbalscope.ui.widgets.viewport import Viewer, Viewport


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.2f} µs" if seconds < 1e-4 else f"{seconds * 1e3:.2f} ms"


def _verdict(timing: Timing) -> str:
    ratio = max(timing.seconds) / min(timing.seconds)
    return (
        "a tie"
        if ratio < 1.15
        else f"{'quaternion' if timing.seconds[0] < timing.seconds[1] else 'matrix'}, {ratio:.1f}×"
    )


class CostPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.drift: Drift | None = None
        self._asked: object = None
        self._measured, self._at = False, -1
        self.step = SettingEditor(store, "drift_step_deg", "Each step turns by", "°", 0.01)
        self.count = Segments({"10000": "10,000", "100000": "100,000", "1000000": "1,000,000"})
        self.count.show_key("100000")
        self.count.chosen.connect(store.view_changed)
        self.timings, self.counts = (
            Table("Timings", heading=True, numbers=True),
            Table("Operation counts", heading=True, numbers=True),
        )
        self._status = Text("", "muted", size=11)
        self.plots = [Plot(store, name, log_x=True, log_y=True) for name in ("Stretch", "Angle error")]
        for plot in self.plots:
            plot.scrubbed.connect(self._seek)
        self.view = Viewport(store, "Drifted matrix", Viewer(figures.HOME), self._figure)
        again = button("Measure again", self._again, look="small")
        again.setProperty("onCanvas", True)
        drift_note = hint(
            "One small rotation is applied again and again in 32-bit floats, so rounding errors build up. "
            "Dashed curves are renormalised at every "
            "step, which stops the stretch but not the error in angle. Drag in a plot to see the matrix at "
            "that step."
        )
        cost_note = hint(
            "A quaternion is not always faster. The times are for Python and numpy, best of 15 rounds. A "
            "compiled engine has other times, but the same operation counts."
        )
        timings = section("Measured here", self.timings, beside=(self._status, again))
        self.assemble(
            (section("Drift", self.step, Text("Steps", "muted", size=11), row(self.count, None)), drift_note),
            (
                frame(column(timings, margins=(12, 8, 12, 8))),
                rule(),
                self.view,
                rule(),
                frame(row(*self.plots, spacing=0)),
            ),
            (section("Multiplications + additions", self.counts), cost_note),
            (0, 0, 1, 0, 1),
        )

    def _again(self) -> None:
        self._measured, self._asked = False, self._asked if self.drift else None
        self.store.view_changed.emit()

    def _measure(self) -> None:
        self._measured = True
        self._status.setText("measuring…")
        self.store.assets.start("Measuring", measure_cost, self._show_timings)

    def _show_timings(self, timings: list[Timing] | Refused) -> None:
        self._status.setText(str(timings) if isinstance(timings, Refused) else "")
        if not isinstance(timings, Refused):
            self.timings.show_rows(
                [
                    ("", "Quaternion", "Matrix", "Faster"),
                    *((t.task, *map(_duration, t.seconds), _verdict(t)) for t in timings),
                ]
            )
            counts = [
                (t.task, *(f"{products} + {sums}" for products, sums in t.operations))
                for t in timings
                if not t.task[-1].isdigit()
            ]
            self.counts.show_rows(
                [("", "Quaternion", "Matrix"), *counts, ("Storage, float32", "16 bytes", "36 bytes")]
            )

    def _show_drift(self, asked: object, drift: Drift | Refused) -> None:
        if asked == self._asked and not isinstance(drift, Refused):
            self.drift, self._at = drift, -1
        self.store.view_changed.emit()

    def _seek(self, steps: float) -> None:
        if self.drift:
            self._at = int(np.abs(np.log(self.drift.steps / steps)).argmin())
            self.store.view_changed.emit()

    def _figure(self, canvas: Canvas) -> Figure:
        drift, at = self.drift, self._at
        state = (
            (drift.matrices[at], drift.exact[at], int(drift.steps[at]))
            if drift
            else (np.eye(3), np.eye(3), 0)
        )
        return figures.drift_figure(canvas, self.store.document.shown, *state)

    def _chart(self, index: int) -> Chart:
        drift, palette = self.drift, self.store.palette
        rows = () if drift is None else (drift.stretch, np.degrees(drift.angle))[index]
        looks = [
            (palette.accent, "quaternion", False),
            (palette.warning, "matrix", False),
            (palette.accent, "", True),
            (palette.warning, "", True),
        ]
        curves = [
            Curve(drift.steps, values, *look) for values, look in zip(rows, looks, strict=False) if drift
        ]
        return Chart(("Stretch", "Error, °")[index], curves, x_unit="steps")

    def refresh(self) -> None:
        wanted = (self.step.refresh(), int(self.count.key))
        if not self._measured:
            self._measure()
        if wanted != self._asked:
            self._asked, self.drift = wanted, None
            self.store.assets.drop(self)
            self.store.assets.start(
                "Multiplying",
                partial(measure_drift, math.radians(wanted[0]), wanted[1]),
                partial(self._show_drift, wanted),
                self,
            )
        for index, plot in enumerate(self.plots):
            plot.show_chart(self.drift, partial(self._chart, index))
            plot.show_cursor(float(self.drift.steps[self._at]) if self.drift else None)
