"""The ways from key to key, on a sphere and in plots that share the timeline's cursor."""

from functools import partial
from typing import cast

import numpy as np
from PySide6.QtWidgets import QGridLayout

from gimbalscope.core import Pose, Rotation
from gimbalscope.core.motion.interpolation import Method, angular_speeds
from gimbalscope.core.vectors import Array
from gimbalscope.figures import motion as figures
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.sketch import Canvas
from gimbalscope.model import motion, motion_operations
from gimbalscope.model.clock import Clock
from gimbalscope.ui.motion.parts import OperationCards
from gimbalscope.ui.motion.rotation_list import RotationList
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import frame, row, rule, section
from gimbalscope.ui.widgets.cards import FindingCards
from gimbalscope.ui.widgets.controls import Chooser, toggle
from gimbalscope.ui.widgets.paged import Page
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.rotation_charts import euler_chart, quaternion_chart
from gimbalscope.ui.widgets.transport import Transport
from gimbalscope.ui.widgets.viewport import Viewer, Viewport

METHODS: dict[Method, str] = {
    "slerp": "Slerp",
    "euler": "Euler lerp",
    "matrix": "Matrix lerp",
    "long": "Long way",
    "nlerp": "Normalised lerp",
    "unclamped": "Unclamped",
    "spline": "Spline",
}
_SECONDS_A_KEY, _OVERSHOOT = 2.5, 0.5


def _of(method: Method, chart: Chart) -> Chart:
    name = "Nlerp" if method == "nlerp" else METHODS[method]  # the full name leaves no room
    return chart._replace(title=f"{name}: {chart.title}", x_unit="t")


class InterpolatePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.clock = Clock(self._show_now, time=0.5, pace=1 / _SECONDS_A_KEY, stride=0.05)
        self._sampled_for = object()
        self.list, self.findings = RotationList(store, "keys", "Keys"), FindingCards()
        self.toggles, grid = (
            {key: toggle(title, partial(self._switch, key)) for key, title in METHODS.items()},
            QGridLayout(),
        )
        grid.setSpacing(3)
        for index, each in enumerate(self.toggles.values()):
            grid.addWidget(each, *divmod(index, 2))
        self.operations = OperationCards(store, "The blend at t")
        self.view = Viewport(store, "Paths", Viewer(figures.PATHS_HOME), self._figure)
        self.apart = toggle("Side by side", self.view.redraw)
        self.apart.setChecked(True)
        self.plotted = Chooser(store, "Plotted method")
        self.plotted.setToolTip("The method whose Euler angles and quaternion are plotted")
        self.plotted.setMinimumWidth(104)
        self.plotted.chosen.connect(store.view_changed)
        self.transport = Transport(store, self.clock, "the blend", self.apart, self.plotted)
        self.plots = [
            Plot(store, name, narrow=True)
            for name in ("Angular speed", "Euler angles plot", "Quaternion plot")
        ]
        for plot in self.plots:
            plot.scrubbed.connect(self.clock.scrub)
        self.assemble(
            (self.list, section("Methods", grid)),
            (self.view, self.transport, rule(), frame(row(*self.plots, spacing=0))),
            (self.findings, self.operations),
            (8, 0, 0, 7),
        )

    def _switch(self, key: Method) -> None:
        chosen = tuple(method for method, each in self.toggles.items() if each.isChecked())
        self.store.edit_or_tell(
            f"Show {METHODS[key]}", lambda document: motion.change(document, methods=chosen)
        )
        self.refresh()

    def _show_now(self) -> None:
        path, now = self._path, np.array([self.clock.time])
        self._now = {
            method: Rotation.from_wxyz(*path.quaternions(method, now)[0].tolist()) for method in self._samples
        }
        self._matrices = {
            m: path.matrices(m, now)[0] if m == "matrix" else r.to_matrix() for m, r in self._now.items()
        }
        titles = dict(METHODS)
        if "matrix" in self._matrices:
            titles["matrix"] += (
                f": shrunk to {np.linalg.svd(self._matrices['matrix'], compute_uv=False).min():.0%}"
            )
        self.operations.show_operations(
            [motion_operations.blend(titles[m], m, path, self.clock.time, r) for m, r in self._now.items()]
        )
        self.transport.readout.setText(f"t {round(self.clock.time, 3) + 0.0:6.3f}")
        for plot in self.plots:
            plot.show_cursor(self.clock.time)
        self.view.redraw()

    def _colour(self, method: Method) -> str:
        return figures.series(self.store.palette)[list(METHODS).index(method)]

    def _figure(self, canvas: Canvas) -> Figure:
        tracks = [
            figures.Track(METHODS[m], self._colour(m), trail[::2], trail[::10], self._matrices[m])
            for m, trail in self._trails.items()
        ]
        return figures.paths_figure(
            canvas, self.store.document.shown, self._path.keys, tracks, apart=self.apart.isChecked()
        )

    def _speeds(self) -> Chart:
        middles, scale = (self._times[1:] + self._times[:-1]) / 2, 1 if self.store.radians else 180 / np.pi
        curves = [
            Curve(middles, angular_speeds(self._times, rows) * scale, self._colour(m))
            for m, rows in self._samples.items()
        ]
        top = max(float(np.max(curve.y)) for curve in curves)
        title = f"Speed, {'rad' if self.store.radians else '°'} per unit of t"
        return Chart(title, curves, self._span, (0, top), "t")

    def refresh(self) -> None:
        document, store = self.store.document, self.store
        section, shown = document.motion, document.shown
        self.list.refresh()
        key = (section.keys, section.methods, shown)
        if key != self._sampled_for:
            self._sampled_for, self._path = key, motion.key_path(document)
            beyond, last = _OVERSHOOT * ("unclamped" in section.methods), len(section.keys) - 1
            self._span = (0.0 - beyond, last + beyond)
            self._times: Array = np.linspace(
                *self._span, round((100 if last < 5 else 40) * (last + 2 * beyond)) + 1
            )
            self._samples = {
                method: self._path.quaternions(method, self._times) for method in section.methods
            }
            self._trails = {
                m: self._path.matrices(m, self._times) @ shown.axes.to_matrix()[2] for m in section.methods
            }
        for method, each in self.toggles.items():
            each.setChecked(method in section.methods)
        plotted = cast(
            Method,
            self.plotted.currentData()
            if self.plotted.currentData() in section.methods
            else section.methods[0],
        )
        self.plotted.set_options({method: METHODS[method] for method in section.methods})
        self.plotted.show_key(plotted)
        self.clock.set_span(*self._span)
        self.clock.ticks = range(len(section.keys))
        self.findings.show_findings(motion.key_findings(document, self._path))
        rows = self._samples[plotted]
        charts = (
            self._speeds,
            lambda: _of(
                plotted, euler_chart(store, self._times, shown.euler.from_quaternions(rows), unwrap=True)
            ),
            lambda: _of(plotted, quaternion_chart(store, self._times, rows)),
        )
        for plot, chart in zip(self.plots, charts, strict=True):
            plot.show_chart((key, plotted, store.radians), chart)
        self._show_now()

    def paste(self, text: str) -> bool:
        return self.list.paste(text)

    def pose(self) -> Pose:
        return Pose(self._now[self.plotted.currentData()])
