"""Keeps the work on disk as it changes, so that it outlives a quit or a crash."""

import os
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple, Protocol

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from gimbalscope.core import Refused
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.saving import write_atomically
from gimbalscope.model import file
from gimbalscope.model.examples import place_on_path
from gimbalscope.model.links import linked_files
from gimbalscope.ui.store import Notice, Source, Store

_DELAY_MS, _RETRY_MS = 300, 3000
_EARLIER_KEPT = 20
_EXAMPLE = "-example"


class Places(Protocol):
    @property
    def place(self) -> file.Place: ...

    def go_to(self, place: file.Place) -> None: ...


class Orphan(NamedTuple):
    """The unsaved work of another window that was killed."""

    path: Path
    title: str


def source_of(work: file.Contents) -> Source:
    """Work that was set aside by version 2 has no origin, and is unsaved."""
    origin = work.origin or file.Origin(modified=True)
    return Source(
        Path(origin.path) if origin.path else None, None if origin.modified else work.document, origin.sha256
    )


def title_of(work: file.Contents) -> str:
    """Work that was never saved is known by the files that it links to."""
    if work.origin and work.origin.path:
        return shown_name(Path(work.origin.path))[:30]
    linked = [shown_name(path) for path in linked_files(work.document)]
    return work.document.title[:30] or some_of([name[:30] for name in linked], 2) or "Untitled"


def change_on_disk(source: Source) -> str:
    """Why saving might lose what is in its file now; empty if it cannot."""
    if source.path is None or file.fingerprint(source.path) in ("", source.fingerprint):
        return ""
    with suppress(Refused):
        if file.load(source.path).document == source.saved:
            return ""
    has = "has" if source.fingerprint else "may have"
    return (
        f"{shown_name(source.path)} {has} changed since this work was opened from "
        f"it, in another window or program."
    )


def _try_lock(work: Path) -> QLockFile | None:
    """None if a running window holds it. Where no lock can be made at all, the first write will say why."""
    lock = QLockFile(str(work.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError else None


class Recovery(QObject):
    """Each running window locks a file of its own, so two never write over each other."""

    changed = Signal()  # the failure, or the orphans

    def __init__(self, store: Store, places: Places, folder: Path) -> None:
        super().__init__(store)
        self._store, self._places, self._folder = store, places, folder
        self.failure = ""  # why the work is not on disk, for as long as it is not
        self._waiting: list[file.Contents] = []  # replaced work that could not be set aside yet
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        with suppress(OSError):  # the first write will say why
            folder.mkdir(parents=True, exist_ok=True)
        remarks = []
        for slot in count(1):
            self.path = folder / f"work-{slot}{file.SUFFIX}"
            crashed = os.path.lexists(self.path.with_suffix(".lock"))
            if (lock := _try_lock(self.path)) is None:
                remarks = ["Another window is open. This one keeps its own work, apart from that one's."]
            elif self._restore():
                self._lock = lock
                break
        if crashed and store.modified:
            remarks = ["Gimbalscope did not close properly last time. Your unsaved work was restored."]
        if change := change_on_disk(store.source):
            remarks.append(
                f"{change} This is the work as you left it; Save will ask before it replaces the file."
            )
        if remarks and store.notice is None:
            store.notify(Notice(" ".join(remarks)))
        others = (path for path in sorted(folder.glob(f"work-*{file.SUFFIX}")) if path != self.path)
        self.orphans = list(filter(None, map(self._rescue, others)))
        store.changed.connect(self._schedule)

    def _restore(self) -> bool:
        """False if the file must be left alone, in which case the next one is used."""
        if not os.path.isfile(self.path):  # noqa: PTH113 (it never raises)
            return True
        try:
            contents = file.load(self.path)
        except Refused as refusal:
            kept = self.path
            if refusal.kind == "damaged":
                with suppress(OSError):
                    kept = self.path.rename(self.path.with_name(f"damaged-{_stamp()}{file.SUFFIX}"))
            self._store.notify(
                Notice(f"The last work could not be restored. {refusal} It is kept as {kept}.", "error")
            )
            return not self.path.exists()
        notice = self._store.notice
        self._store.show(contents.document, source_of(contents))
        self._places.go_to(contents.place)
        self._store.notify(notice)
        return True

    def _rescue(self, path: Path) -> Orphan | None:
        """Finds unsaved work left by a window that is no longer running, and moves it to the earlier work.

        It stays there whether or not the user restores it.
        """
        if not os.path.lexists(path.with_suffix(".lock")) or (lock := _try_lock(path)) is None:
            return None
        try:
            origin = (contents := file.load(path)).origin
            if not (origin and origin.modified):
                return None
            edited = datetime.fromtimestamp(path.stat().st_mtime)
            with suppress(OSError):  # on a full disk it is offered from where it is
                path = path.rename(self._earlier_path(contents))
            return Orphan(path, f"{title_of(contents)}, {edited:%d %b %H:%M:%S}")
        except (Refused, OSError):  # it stays where it is, perhaps for a newer Gimbalscope
            return None
        finally:
            lock.unlock()

    def dismiss(self, *orphans: Orphan) -> None:
        self.orphans = [orphan for orphan in self.orphans if orphan not in orphans]
        self.changed.emit()

    def _schedule(self) -> None:
        if not self._store.dragging:
            self._timer.start(_DELAY_MS)

    def _work(self) -> file.Contents:
        store, source = self._store, self._store.source
        origin = file.Origin(str(source.path) if source.path else None, store.modified, source.fingerprint)
        return file.Contents(place=self._places.place, origin=origin, document=store.document)

    def write(self) -> None:
        """After a failure it goes on trying, so that the warning ends by itself once there is room."""
        try:
            # First the replaced work, whose only copy on disk may be the file that is written next.
            while self._waiting:
                self._keep_earlier(self._waiting[0])
                self._waiting.pop(0)
            write_atomically(self.path, file.encode(self._work()), over_read_only=True)
            self.failure = ""
        except (Refused, OSError) as failure:
            self.failure = str(failure)
            self._timer.start(_RETRY_MS)
        self.changed.emit()

    @property
    def has_replaced_work(self) -> bool:
        """Whether unsaved work that another document replaced is in the undo history alone."""
        return bool(self._waiting)

    def set_aside(self) -> None:
        """Keeps the open document among the earlier work, if it has unsaved changes."""
        if self._store.modified:
            self._waiting.append(self._work())
            self.write()

    def close(self) -> None:
        """The first window's work comes back at the next start, and any other's is set aside."""
        self._timer.stop()
        self._store.changed.disconnect(self._schedule)
        if self.path.stem != "work-1" and self._store.modified:
            try:
                self._keep_earlier(self._work())
            except (Refused, OSError):
                with suppress(OSError):  # a rename needs no room
                    self.path.rename(self._earlier_path(self._work()))
        self._lock.unlock()

    def earlier(self) -> list[Path]:
        """Unsaved work that another document replaced, newest first."""
        return sorted((self._folder / "earlier").glob(f"*{file.SUFFIX}"), reverse=True)

    def _earlier_path(self, work: file.Contents) -> Path:
        (self._folder / "earlier").mkdir(parents=True, exist_ok=True)
        mark = "" if place_on_path(work.document) is None else _EXAMPLE
        return self._folder / "earlier" / f"{_stamp()}{mark}{file.SUFFIX}"

    def _keep_earlier(self, work: file.Contents) -> None:
        write_atomically(path := self._earlier_path(work), file.encode(work))
        # Examples are counted apart, or one walk along the path would push out all of the user's own work.
        for old in [each for each in self.earlier() if is_example(each) == is_example(path)][_EARLIER_KEPT:]:
            old.unlink(missing_ok=True)


def is_example(path: Path) -> bool:
    return path.stem.endswith(_EXAMPLE)


def _stamp() -> str:
    return datetime.now().strftime("%Y-%m-%d %H.%M.%S %f")
