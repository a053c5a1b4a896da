"""The 3D view of a run: what it frames, what has rings, and what it draws."""

import math
from collections.abc import Callable
from dataclasses import replace

from gimbalscope.figures.code import code_figure, waiting_figure
from gimbalscope.figures.code_framing import HOME, framing, hides_an_input, home_for
from gimbalscope.figures.code_moment import INPUT, WANTED, Moment
from gimbalscope.figures.figure import Figure, Grab
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.code.shown import Shown
from gimbalscope.model.code_trace import Chosen, Trace
from gimbalscope.ui.code.drags import start_drag
from gimbalscope.ui.code.runner import Runner
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport


class CodeView:
    def __init__(
        self, store: Store, runner: Runner, chosen: Callable[[], Chosen], wanted: Callable[[], Shown | None]
    ) -> None:
        self._store, self._runner, self._chosen, self._wanted = store, runner, chosen, wanted
        self.turning = ""  # the handle key of what has rings round it
        self._size, self._fitted = 1.0, HOME
        self._viewer = Viewer(HOME, self._framed)
        self.viewport = Viewport(store, "Code view", self._viewer, self._figure, self._start_drag)

    @property
    def turned_input(self) -> str:
        return self.turning.removeprefix(INPUT) if self.turning.startswith(INPUT) else ""

    def frame_anew(self) -> None:
        self._viewer.home = home_for(self._runner.trace) if self._runner.trace else HOME
        self._viewer.set_orbit(self._framed(self._viewer.home))

    def keep_in_view(self) -> None:
        """Only a large change of the scene moves the view, and never under the pointer."""
        if self._runner.trace and self._runner.is_current and not self._store.dragging:
            needed, fitted = framing(self._runner.trace, self._fitted, self._wanted())[0], self._fitted
            reach = math.dist(needed.target, fitted.target) + needed.radius
            is_hidden = hides_an_input(self._runner.trace, fitted)
            if is_hidden or reach > 1.3 * fitted.radius or needed.radius < 0.45 * fitted.radius:
                self._viewer.set_orbit(self._framed(self._viewer.orbit))

    def _framed(self, orbit: Orbit) -> Orbit:
        trace = self._runner.trace
        self._fitted, self._size = framing(trace, orbit, self._wanted()) if trace else (HOME, 1.0)
        if trace is None or orbit is self._viewer.home:
            self._viewer.home = self._fitted
        else:
            self._viewer.home = framing(trace, self._viewer.home, self._wanted())[0]
        return self._fitted

    def _ghost(self, trace: Trace) -> Shown | None:
        """While it is being posed, what has not been asked for is as the code leaves it."""
        wanted, outcome = self._wanted(), trace.run.outcome
        if self.turning != WANTED or outcome is None:
            return wanted
        if wanted is None:
            return outcome
        return replace(wanted, rotation=wanted.rotation or outcome.rotation)

    def _moment(self, trace: Trace, chosen: Chosen) -> Moment:
        problem = str(self._runner.refusal or "")
        ghost, nose = self._ghost(trace), self._store.document.code.nose
        return Moment(
            trace, chosen.frame, chosen.change, chosen.title, self._size, ghost, self.turning, problem, nose
        )

    def _figure(self, canvas: Canvas) -> Figure:
        if trace := self._runner.trace:
            chosen = self._chosen()
            return code_figure(canvas, self._moment(trace, chosen), with_turn=chosen.is_step)
        if not self._store.document.code.text.strip():
            words = ("No code yet", "Ctrl+V pastes it, from any workspace")
        elif self._runner.refusal:
            words = ("The code did not run", "The reason is under the editor")
        else:
            words = ("Running…", "")
        return waiting_figure(canvas, self._store.document.shown, *words)

    def _start_drag(self, grab: Grab) -> Drag | None:
        if (trace := self._runner.trace) is None:
            return None
        return start_drag(self._store, self._moment(trace, self._chosen()), grab, self._wanted())
