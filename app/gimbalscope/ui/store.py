"""The one place that holds the document. Gestures edit it; everything on screen is recomputed from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QUndoCommand, QUndoStack

from gimbalscope.core import Finding, Refused
from gimbalscope.figures.palette import DARK, Palette
from gimbalscope.formats.scenes.asset import Animation
from gimbalscope.model.document import Document
from gimbalscope.model.importing import animate, back_to_rest
from gimbalscope.model.sections.scene import Node
from gimbalscope.model.validation import validate
from gimbalscope.ui.assets import Assets

Edit = Callable[[Document], Document]


@dataclass
class Source:
    """Where a document came from. Undoing an Open goes back to the earlier source too."""

    path: Path | None
    saved: Document | None
    fingerprint: str = ""  # of the file as it was last read or saved


@dataclass(frozen=True)
class Choice:
    title: str
    run: Callable[[], object]
    picture: QImage | None = None


@dataclass(frozen=True)
class Notice:
    """A message in place, with its remedies as buttons. The next edit clears it."""

    text: str
    tone: str = "accent"
    findings: tuple[Finding, ...] = ()
    choices: tuple[Choice, ...] = field(default=())
    choices_title: str = ""


def not_opened(refusal: Refused, again: Callable[[], object], *choices: Choice) -> Notice:
    if refusal.kind == "superseded":
        return Notice(str(refusal), choices=(Choice("Open it here", again),))
    return Notice(str(refusal), "accent" if refusal.kind == "cancelled" else "error", choices=choices)


class Playhead(NamedTuple):
    clip: int | None  # None plays all of the file's animations together
    time: float
    animations: tuple[Animation, ...]


class _Step(QUndoCommand):
    def __init__(self, store: Store, label: str, document: Document, source: Source, gesture: object) -> None:
        super().__init__(label)
        self._store, self.gesture = store, gesture
        self.before, self.after = (store.document, store.source), (document, source)

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand, /) -> bool:
        if self.gesture is None or not isinstance(other, _Step) or other.gesture is not self.gesture:
            return False
        self.after = other.after
        self.setObsolete(self.after == self.before)
        return True

    def redo(self) -> None:
        self._store.show(*self.after)

    def undo(self) -> None:
        self._store.show(*self.before)


class Store(QObject):
    changed = Signal()
    view_changed = Signal()  # something outside the document: a selection, the playhead, a file that arrived
    redraw_needed = Signal()
    notice_changed = Signal()
    paste_requested = Signal(str, str, str)  # a workspace, a view and the text
    path_step_requested = Signal(int)  # to the next example, or the one before
    moment_requested = Signal(object, float)  # a track's link, and a time as its file counts it
    workspace_requested = Signal(str, str)  # a workspace, and any view of it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.source = Source(None, self.document)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(1000)
        self.notice: Notice | None = None
        self.pasted: tuple[str, Document] | None = None  # text that named no tool, and what it led to
        self.radians = False
        self.palette: Palette = DARK
        self.dragging = False
        self.playing = False
        self.playhead: Playhead | None = None  # None is the scene's rest pose
        self.animated_nodes: list[Node] = []  # as they were when the playhead was last shown
        self.assets = Assets(self)
        self._gesture: object = None
        self.assets.arrived.connect(self.view_changed)
        for signal in (self.changed, self.view_changed):
            signal.connect(self.redraw_needed)

    @property
    def modified(self) -> bool:
        return self.document != self.source.saved

    def posed(self) -> Document:
        """The document at the playhead.

        An instant that is not a pose, such as a zero quaternion, is the rest pose.
        """
        if self.playhead:
            with suppress(Refused):
                validate(moved := animate(self.document, self.playhead.animations, self.playhead.time))
                return moved
        return self.document

    def show(self, document: Document, source: Source) -> None:
        """Sets the state without a step in the history."""
        is_other = source is not self.source
        self.playhead = None if is_other else self.playhead
        self.document, self.source = document, source
        self.notify(None)
        self.changed.emit()
        if is_other:
            self.assets.document_replaced()

    def edit(self, label: str, edit: Edit) -> Finding | None:
        """Edits what is shown. Returns why the edit was refused, if it was."""
        try:
            shown = self.posed()
            document, baked = back_to_rest(self.document, shown, edit(shown))
            validate(document)
        except Refused as refusal:
            # If typing 200 is refused, undo the 2 and 20 that were accepted on the way.
            if not self.dragging:
                self.cancel(self._gesture)
            return refusal.finding
        if document != self.document:
            self.history.push(_Step(self, label, document, self.source, self._gesture))
        if baked:
            self.notify(Notice("An animated node was edited, so this frame is now the rest pose."))
        return None

    def edit_or_tell(self, label: str, edit: Edit) -> bool:
        """For edits that have no place of their own to show a refusal."""
        if refusal := self.edit(label, edit):
            self.notify(Notice(refusal.message, "error"))
        return refusal is None

    def replace(self, label: str, document: Document, source: Source) -> None:
        self.history.push(_Step(self, label, document, source, None))

    @contextmanager
    def gesture(self, token: object, *, dragging: bool = False) -> Iterator[None]:
        """Edits made under one token are one step in the history."""
        self._gesture, self.dragging = token, dragging
        try:
            yield
        finally:
            self._gesture = None

    def cancel(self, token: object) -> None:
        """Takes back what a gesture has done so far."""
        last = self.history.command(self.history.index() - 1) if self.history.index() else None
        if token is not None and isinstance(last, _Step) and last.gesture is token:
            self.history.push(_Step(self, "", *last.before, token))

    def end_drag(self) -> None:
        if self.dragging:
            self.dragging = False
            self.changed.emit()

    def notify(self, notice: Notice | None) -> None:
        if notice is not self.notice:
            self.notice = notice
            self.notice_changed.emit()

    def set_playhead(self, playhead: Playhead | None) -> None:
        self.playhead = playhead
        self.view_changed.emit()

    def set_radians(self, radians: bool) -> None:
        self.radians = radians
        self.changed.emit()

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        self.changed.emit()
