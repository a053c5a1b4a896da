"""A play button and a slider over a number that is no part of the document."""

import math

from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Part, bar
from gimbalscope.ui.widgets.controls import IconButton, Slider
from gimbalscope.ui.widgets.player import Player


class Playback:
    """`now` runs from 0 to `end`, in steps of one. Once there, it stays at the end when that moves."""

    def __init__(self, store: Store, name: str, seconds_a_step: float, *beside: Part) -> None:
        self._store, self._pace, self._time, self.end = store, seconds_a_step, math.inf, 1
        self.player, self.slider = (
            Player(store, f"Play {name}"),
            Slider(store, f"Progress of {name}", 0, 1, 0.01),
        )
        self.player.requested.connect(lambda: self._play_to(self.end, again=True))
        self.player.advanced.connect(self.seek)
        self.slider.sliderPressed.connect(self.player.stop)
        self.slider.moved.connect(self.seek)
        back = IconButton(store, "previous", "One step back", lambda: self._play_to(math.ceil(self.now) - 1))
        on = IconButton(store, "next", "One step on", lambda: self._play_to(math.floor(self.now) + 1))
        self.bar = bar(back, self.player, on, self.slider, *beside)

    @property
    def now(self) -> float:
        return min(self._time, self.end)

    def show_end(self, end: int, *, marked: bool = False) -> None:
        self.end = end
        self.slider.set_span(0, max(end, 1))
        self.slider.marks = tuple(range(end + 1)) if marked else ()
        self.slider.show_value(self.now)

    def _play_to(self, end: int, *, again: bool = False) -> None:
        start, end = 0 if again and self.now == end else self.now, min(max(end, 0), self.end)
        self.player.play(start, end, abs(end - start) * self._pace)

    def seek(self, time: float) -> None:
        self._time = math.inf if time >= self.end else time
        self._store.view_changed.emit()
