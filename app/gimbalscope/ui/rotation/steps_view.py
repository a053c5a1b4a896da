import math
from functools import partial

from gimbalscope.core.engines.euler_steps import playing_order, progress_at
from gimbalscope.core.vectors import AXIS_LETTERS
from gimbalscope.figures import steps
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.display.numbers import angle_text
from gimbalscope.model.clock import Clock
from gimbalscope.model.forms import Forms
from gimbalscope.ui.rotation.view import RotationView
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Elided, column, frame, row, rule
from gimbalscope.ui.widgets.transport import Transport
from gimbalscope.ui.widgets.viewport import Viewer, Viewport

_SECONDS_PER_TURN = 1.3


class StepsView(RotationView):
    def __init__(self, store: Store, forms: Forms) -> None:
        super().__init__(store, forms)
        self.clock = Clock(store.view_changed.emit, end=3, time=0.6, pace=1 / _SECONDS_PER_TURN)
        self._viewer = Viewer(steps.HOME)
        self._lines = {intrinsic: [Elided(size=12) for _ in range(3)] for intrinsic in (True, False)}
        panes = []
        for intrinsic, lines in self._lines.items():
            viewport = Viewport(
                store,
                "Intrinsic" if intrinsic else "Extrinsic",
                self._viewer,
                partial(self._figure, intrinsic),
            )
            panes.append(column(viewport, frame(column(*lines, margins=(12, 8, 8, 8)), "bar"), spacing=0))
        self.clock.ticks = range(4)
        self.transport = Transport(
            store, self.clock, "the three turns", step=self.clock.glide, caption=self._caption
        )
        self.apart = self.transport.readout
        self.apart.setAccessibleName("Angle between the two")
        self.apart.setMinimumWidth(120)
        both = row(panes[0], rule(vertical=True), panes[1], spacing=0)
        self.setLayout(column(both, rule(), self.transport, spacing=0))

    def _figure(self, intrinsic: bool, canvas: Canvas) -> Figure:
        progress = progress_at(self.forms.layout, self.forms.euler, self.clock.time, intrinsic=intrinsic)
        return steps.steps_figure(canvas, self.forms, progress, intrinsic=intrinsic)

    def _caption(self) -> str:
        turn = max(math.ceil(self.clock.time) - 1, 0)
        left, right = (lines[turn].text() for lines in self._lines.values())
        return f"Intrinsic  {left}\nExtrinsic  {right}\n{self.apart.text()}"

    def show_forms(self, forms: Forms) -> None:
        super().show_forms(forms)
        layout, poses = forms.layout, []
        for intrinsic, lines in self._lines.items():
            progress = progress_at(layout, forms.euler, self.clock.time, intrinsic=intrinsic)
            poses.append(progress.rotation)
            for turn, (line, field) in enumerate(
                zip(lines, playing_order(layout, intrinsic=intrinsic), strict=True)
            ):
                letter = AXIS_LETTERS[layout.axis_of(field)]
                axis = (
                    f"its own {letter}{('', '′', '″')[turn]}" if intrinsic else f"the fixed {letter.lower()}"
                )
                angle = angle_text(layout.signs[field] * forms.euler_deg[field], self.store.radians)
                name = (
                    ""
                    if layout.fields[field].upper() == letter
                    else f" ({'−' if layout.signs[field] < 0 else ''}{layout.fields[field]})"
                )
                line.setText(f"{turn + 1}.  {angle} about {axis}{name}")
                line.set_tone(letter if turn == progress.turn else "muted")
        apart = math.degrees(poses[0].angle_to(poses[1]))
        self.apart.setText(
            "the same pose" if apart < 1e-9 else f"{angle_text(apart, self.store.radians)} apart"
        )
