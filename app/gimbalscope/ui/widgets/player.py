"""Play buttons that run on elapsed time, and stop when hidden."""

from PySide6.QtCore import QElapsedTimer, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QHideEvent

from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.controls import IconButton


class Player(IconButton):
    requested = Signal()
    advanced = Signal(float)
    stopped = Signal(bool)  # True unless the user paused it
    ended = Signal()  # it ran to its end

    def __init__(self, store: Store, tip: str) -> None:
        super().__init__(store, "play", tip, self._toggle)
        self._animation = QVariantAnimation(self)
        self._animation.valueChanged.connect(self._advance)
        self._animation.finished.connect(self._finish)

    @property
    def playing(self) -> bool:
        return self._animation.state() == QVariantAnimation.State.Running

    def play(self, start: float, end: float, seconds: float) -> None:
        self._animation.stop()
        self._animation.setStartValue(float(start))
        self._animation.setEndValue(float(end))
        self._animation.setDuration(max(round(1000 * seconds), 1))
        self.set_icon_name("pause")
        self._store.playing = True
        self._animation.start()

    def stop(self, *, paused: bool = True) -> None:
        if self.playing:
            self._animation.stop()
            self._end(not paused)

    def _advance(self, value: float) -> None:
        if self.playing:
            self.advanced.emit(value)

    def _finish(self) -> None:
        self._end(True)
        self.ended.emit()

    def _end(self, finished: bool) -> None:
        self._store.playing = False
        self._store.redraw_needed.emit()
        self.set_icon_name("play")
        self.stopped.emit(finished)

    def _toggle(self) -> None:
        if self.playing:
            self.stop()
        else:
            self.requested.emit()

    def hideEvent(self, event: QHideEvent, /) -> None:
        self.stop(paused=False)


class Ticker(IconButton):
    """A play button for what has no end."""

    ticked = Signal(float)  # seconds since the last tick

    def __init__(self, store: Store, tip: str) -> None:
        super().__init__(store, "play", tip, lambda: self.stop() if self.playing else self.start())
        self._timer, self._clock = QTimer(self, interval=16), QElapsedTimer()
        # After a stall, such as a laptop's sleep, it goes on from where it was.
        self._timer.timeout.connect(lambda: self.ticked.emit(min(self._clock.restart() / 1000, 0.5)))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def start(self) -> None:
        if not self.playing:
            self._clock.start()
            self._timer.start()
            self._store.playing = True
            self.set_icon_name("pause")

    def stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self._store.playing = False
            self._store.redraw_needed.emit()
            self.set_icon_name("play")

    def hideEvent(self, event: QHideEvent, /) -> None:
        self.stop()
