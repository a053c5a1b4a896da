"""Long work, off the window's thread. Jobs take immutable inputs and touch no widget or OpenGL."""

import threading
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gimbalscope.core import Refused
from gimbalscope.core.findings import OUT_OF_MEMORY


class Jobs(QObject):
    """Runs one job at a time. Only the newest matters: older ones are dropped, and so are their results."""

    finished = Signal(object)  # the result, or the Refused that the job raised
    _returned = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._newest: Callable[[], object] | None = None
        self._thread: threading.Thread | None = None
        self.busy = False
        # The window paints first, since the two would take turns at Python's one lock.
        self._after_painting = QTimer(self, interval=1, singleShot=True)
        self._after_painting.timeout.connect(self._start)
        self._returned.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    def submit(self, job: Callable[[], object] | None) -> None:
        """None only drops what is under way."""
        self._newest = job
        if job is not None and not self.busy:
            self.busy = True
            self._thread = threading.Thread(target=self._work, args=(job,), daemon=True)
            self._after_painting.start()

    def _start(self) -> None:
        """No signal may be connected to the thread's own method: PySide would disconnect it from that
        thread as it ends, which can deadlock.
        """
        assert self._thread is not None
        self._thread.start()

    def wait(self, seconds: float) -> None:
        if self._thread and self._thread.is_alive():
            self._thread.join(seconds)

    def _work(self, job: Callable[[], object]) -> None:
        try:
            outcome = job()
        except MemoryError:
            outcome = Refused("memory", OUT_OF_MEMORY)
        except Exception as error:  # raised again on the window's thread, unless it is a refusal
            outcome = error
        with suppress(RuntimeError):  # the window may have closed meanwhile
            self._returned.emit(job, outcome)

    def _collect(self, job: object, outcome: object) -> None:
        self.busy = False
        if job is not self._newest:
            self.submit(self._newest)
        elif isinstance(outcome, Exception) and not isinstance(outcome, Refused):
            self.finished.emit(Refused("internal", f"Gimbalscope failed on this input: {outcome!r}"))
            raise outcome
        else:
            self.finished.emit(outcome)
