"""Starts Qt, checks that it can draw, and opens the window."""

import gc
import os
import platform
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    QSize,
    QStandardPaths,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
    qVersion,
)
from PySide6.QtWidgets import QApplication, QMessageBox

from gimbalscope import __version__
from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress
from gimbalscope.model.document import Document
from gimbalscope.model.file import Contents
from gimbalscope.model.film import FilmOptions
from gimbalscope.render.context import offscreen, request_opengl
from gimbalscope.ui import theme
from gimbalscope.ui.shell.preloading import Preloader
from gimbalscope.ui.store import Choice, Notice
from gimbalscope.ui.widgets.basics import settle_layouts

if TYPE_CHECKING:
    from gimbalscope.ui.shell.window import MainWindow

_FILMED_WINDOW = QSize(1280, 720)  # on any display, so that a command gives the same film everywhere

_LIVE_PATIENCE, _LIVE_MOMENT = 5, 1  # seconds


@dataclass(frozen=True)
class Start:
    file: Path | None = None
    example: Contents | None = None
    workspace: str | None = None
    convention: str | None = None
    paste: str | None = None
    live: str | None = None
    screenshot: Path | None = None
    record: Path | None = None
    film: FilmOptions = field(default_factory=FilmOptions)
    theme: str | None = None

    @property
    def is_unattended(self) -> bool:
        """It writes a file and exits, and touches neither settings nor restored work."""
        return bool(self.screenshot or self.record)


def _exit_instead_of_aborting(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    if kind != QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr)
        return
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY", "")
    print(
        f"gimbalscope: Qt could not open a window with OpenGL on display {display!r}.\n"
        "Check that the display is running, that you may use it, and that its graphics driver is installed; "
        f"or put `xvfb-run -a` before the command.\nQt says: {message.splitlines()[0]}",
        file=sys.stderr,
        flush=True,
    )
    os._exit(1)


def report_failure(
    window: "MainWindow", kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Qt carries on after an exception in a slot, so without this an action would fail in silence."""
    setting = (
        f"Gimbalscope {__version__}, Python {platform.python_version()}, Qt {qVersion()}, "
        f"{platform.platform()}"
    )
    report, store = f"{setting}\n{''.join(traceback.format_exception(kind, error, trace))}", window.store
    print(report, file=sys.stderr)
    copy = Choice("Copy the report", lambda: QApplication.clipboard().setText(report))
    text = f"That did not work, through a fault in Gimbalscope ({kind.__name__}). Your work is still here."
    if store.notice is None or store.notice.text != text:
        # Not at once, since the failure may have come in the middle of painting.
        QTimer.singleShot(0, store, partial(store.notify, Notice(text, "error", choices=(copy,))))
        if window.files.recovery:
            window.files.recovery.write()


def home_folder() -> Path:
    """For settings and restored work."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(os.environ.get("GIMBALSCOPE_HOME") or standard)


def run(start: Start) -> int:
    previous_handler = qInstallMessageHandler(_exit_instead_of_aborting)
    request_opengl()
    application = QApplication(["gimbalscope"])
    application.setApplicationName("gimbalscope")
    theme.prepare_application()
    try:
        offscreen()
    except Refused as refusal:
        # Started from a desktop, there is no terminal to read the message in.
        if not start.is_unattended and application.platformName() != "offscreen" and not _has_terminal():
            print(f"gimbalscope: {refusal}", file=sys.stderr, flush=True)
            QMessageBox.critical(None, "Gimbalscope", str(refusal))
            return 1
        raise
    qInstallMessageHandler(previous_handler)
    # These import PyOpenGL, which must not choose its binding before Qt has.
    from gimbalscope.ui.shell.window import MainWindow

    window = MainWindow(None if start.is_unattended else home_folder(), start.theme)
    failures: list[BaseException] = []
    if start.is_unattended:
        sys.excepthook = lambda _kind, error, _trace: failures.append(error)
    else:
        sys.excepthook = partial(report_failure, window)
        offscreen().is_watched = True
        is_blank = window.store.document == Document() and window.store.notice is None
        if start == Start(theme=start.theme) and is_blank and not window.settings.was_welcomed:
            window.show_welcome()
        # A window as large as the screen has no room for its title bar.
        fills_screen = window.height() >= window.screen().availableSize().height()
        window.showMaximized() if fills_screen else window.show()
        # The work is on disk already, so Ctrl+C may end the process at once.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    gc.enable()
    refusal_notice = None
    if start.file:
        window.store.notify(None)
        window.files.open(start.file)
        while window.store.assets.tasks:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            if not start.is_unattended and not window.isVisible():
                return 0
        if window.store.notice and window.store.notice.tone == "error" and not window.store.source.path:
            refusal_notice = window.store.notice
    if start.example:
        window.files.adopt("Open example", start.example)
    if start.workspace:
        window.open_workspace(start.workspace)
    if start.convention:
        window.set_convention(start.convention)
    if start.paste is not None and not window.paste(start.paste):
        refusal_notice = refusal_notice or window.store.notice
    if start.live is not None and not window.tracks().follow(start.live):
        refusal_notice = refusal_notice or Notice(window.tracks().follow_trouble, "error")
    if refusal_notice:
        if start.is_unattended:
            raise Refused("start", refusal_notice.text)
        print(f"gimbalscope: {refusal_notice.text}", file=sys.stderr)
        window.store.notify(refusal_notice)
    if not start.is_unattended:
        Preloader(window)
        return application.exec()
    _save_and_leave(window, start, failures)
    return 0


def _take_the_first_poses(window: "MainWindow", *, then_stop: bool) -> None:
    """Until the input ends, or has given poses for a moment. A film needs a stream that has stopped."""
    workspace = window.tracks()
    feed, deadline = workspace.entries.feed, time.monotonic() + _LIVE_PATIENCE
    assert feed is not None
    while not feed.stream.is_over and (feed.stream.has_backlog or time.monotonic() < deadline):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        deadline = min(deadline, time.monotonic() + _LIVE_MOMENT) if workspace.viewed else deadline
    if then_stop:
        feed.stop()
        while not feed.stream.is_over:
            feed.tick()
    workspace.refresh()


def _save_and_leave(window: "MainWindow", start: Start, failures: list[BaseException]) -> None:
    from gimbalscope.ui.widgets import pictures

    def require_no_failure(_: float = 0) -> None:
        if failures:
            cause = "".join(traceback.format_exception_only(failures[0])).strip()
            lost = "picture" if start.screenshot else "film"
            raise Refused(
                "internal",
                f"No {lost} was saved: the window failed through a fault in Gimbalscope ({cause}).",
            )

    if not start.screenshot:
        window.resize(_FILMED_WINDOW)
    window.show()
    if start.live is not None:
        _take_the_first_poses(window, then_stop=start.record is not None)
    while not failures and (
        window.store.assets.tasks or window.workspace.busy or not window.workspace.current_viewport().ready()
    ):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    settle_layouts()
    picture = window.grab().toImage()
    require_no_failure()
    if start.screenshot:
        pictures.save(picture, start.screenshot)
    if start.record:
        from gimbalscope.ui.shell.filming import save_film

        # Raised inside one of Qt's slots, a KeyboardInterrupt would be reported as our fault.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with _shown_in_terminal(require_no_failure) as progress:
            saved = save_film(window.workspace, start.record, start.film, progress)
        print(saved)


@contextmanager
def _shown_in_terminal(progress: Progress) -> Iterator[Progress]:
    def show(share: float) -> None:
        print(f"\rDrawing the film: {share:4.0%} (Ctrl+C cancels)", end="", file=sys.stderr, flush=True)
        progress(share)

    try:
        yield show if _has_terminal() else progress
    finally:
        if _has_terminal():
            print(file=sys.stderr)


def _has_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
