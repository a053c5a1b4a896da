"""A stack of turns played step by step, and what its first two have to do with each other."""

import math

from gimbalscope.core import Pose, compose
from gimbalscope.core.engine_motion import motion_rules
from gimbalscope.figures import motion as figures
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.numbers import angle_text
from gimbalscope.model import motion, motion_operations
from gimbalscope.ui.motion.parts import OperationCards, hint
from gimbalscope.ui.motion.rotation_list import RotationList
from gimbalscope.ui.paged import Page
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import bar, rule
from gimbalscope.ui.widgets.controls import IconButton, Slider
from gimbalscope.ui.widgets.player import Player
from gimbalscope.ui.widgets.viewport import Viewer, Viewport

_SECONDS_A_STEP = 1.3


class ComposePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._time = math.inf
        self.list, self.operations = (
            RotationList(store, "steps", "Stack"),
            OperationCards(store, "Operations"),
        )
        self._order, viewer = hint(""), Viewer(figures.HOME)
        self.view = Viewport(store, "Stack view", viewer, self._stack_figure)
        self.orders = Viewport(store, "Both orders", viewer, self._orders_figure)
        self.player, self.slider = (
            Player(store, "Play the stack"),
            Slider(store, "Stack progress", 0, 1, 0.01),
        )
        self.player.requested.connect(lambda: self._play_to(len(self._steps), again=True))
        self.player.advanced.connect(self._seek)
        self.slider.sliderPressed.connect(self.player.stop)
        self.slider.moved.connect(self._seek)
        back = IconButton(store, "previous", "One step back", lambda: self._play_to(math.ceil(self._now) - 1))
        on = IconButton(store, "next", "One step on", lambda: self._play_to(math.floor(self._now) + 1))
        controls = bar(back, self.player, on, self.slider)
        self.assemble(
            (self.list, self._order),
            (self.view, controls, rule(), self.orders),
            (self.operations,),
            (5, 0, 0, 3),
        )

    @property
    def _now(self) -> float:
        return min(self._time, len(self._steps))

    def _play_to(self, end: int, *, again: bool = False) -> None:
        start, end = 0 if again and self._now == end else self._now, min(max(end, 0), len(self._steps))
        self.player.play(start, end, abs(end - start) * _SECONDS_A_STEP)

    def _seek(self, time: float) -> None:
        self._time = math.inf if time >= len(self._steps) else time
        self.slider.show_value(self._now)
        self.view.redraw()

    def _stack_figure(self, canvas: Canvas) -> Figure:
        index = max(math.ceil(self._now) - 1, 0)
        before = compose(self._steps[:index])
        return figures.stack_figure(
            canvas, self.store.document.shown, before, self._steps[index], index, self._now - index
        )

    def _orders_figure(self, canvas: Canvas) -> Figure:
        (a, _), (b, _), *_ = self._steps
        apart = angle_text(math.degrees((a * b).angle_to(b * a)), self.store.radians)
        return figures.orders_figure(canvas, self.store.document.shown, a, b, apart)

    def refresh(self) -> None:
        shown = self.store.document.shown
        steps = self._steps = motion.shown_steps(self.store.document)
        self.list.refresh()
        self._order.setText(
            f"{motion_rules(shown).order} “First” is about the world's axes; about its own, read from "
            "the left."
        )
        self.slider.set_span(0, len(steps))
        self.slider.marks = tuple(range(len(steps) + 1))
        self.slider.show_value(self._now)
        self.operations.show_operations(
            [motion_operations.stack(steps), *motion_operations.pair(shown, steps[0][0], steps[1][0])]
        )

    def paste(self, text: str) -> bool:
        return self.list.paste(text)

    def pose(self) -> Pose:
        return Pose(compose(self._steps))
