"""One side of the comparison: its text, and how it is believed to be written."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Signal
from PySide6.QtGui import QFocusEvent, QTextCursor
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from gimbalscope.core import Refused
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.importers import read_plain_text
from gimbalscope.formats.text.lexer import LONGEST_TEXT, require_short
from gimbalscope.model import explain
from gimbalscope.model.explain_texts import SideTrack, side_track, stand_in
from gimbalscope.model.sections.given import GivenText
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.store import Notice, Source, Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Text, column, row
from gimbalscope.ui.widgets.controls import Chooser, button
from gimbalscope.ui.widgets.dialogs import dropped_paths
from gimbalscope.ui.widgets.fields import leaves_to_history


class _TextBox(QPlainTextEdit):
    arrived = Signal()  # a text was loaded or pasted, and not typed

    def __init__(self, store: Store, side: str) -> None:
        super().__init__()
        self._store, self._side = store, side
        self._shown, self._gesture = "", object()
        self.file: dict[str, Path] = {}  # the last file that was loaded, by its text
        self._settled_for: Source | None = None
        self.setAccessibleName(f"Text {side.upper()}")
        self.setPlaceholderText("Paste a value, or one value a line")
        self.setFont(number_font(11))
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setFixedHeight(140)
        self.textChanged.connect(self._typed)

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def _typed(self) -> None:
        self._shown = self.toPlainText()
        with self._store.gesture(self._gesture):
            self._set(self._shown)

    def keep_convention(self) -> None:
        """The side's convention is now the user's own."""
        self._settled_for = self._store.source

    def _set(self, text: str, **fields: str) -> None:
        if not self._store.edit_or_tell(
            "Edit text", lambda d: explain.set_side(d, self._side, text=text, **fields)
        ):
            self.show_text(explain.side(self._store.document, self._side).text)

    def load(self, path: Path) -> None:
        try:
            self._replace(read_plain_text(path, LONGEST_TEXT), path)
        except Refused as refusal:
            self._load_track(path, refusal)

    def _load_track(self, path: Path, as_text: Refused) -> None:
        """A bag or a long log, which the box cannot hold."""
        store, text = self._store, stand_in(path)
        given, known = GivenText(store.document.convention, text), tuple(store.document.known.values())

        def done(outcome: SideTrack | Refused | None) -> None:
            if isinstance(outcome, SideTrack):
                self._replace(text, path)
            else:
                store.notify(Notice(str(outcome or as_text), "error"))

        store.assets.start(
            f"Reading {shown_name(path)}",
            lambda _: side_track(given, path, known, is_stated=False),
            done,
            Purpose.OPENING,
        )

    def _replace(self, text: str, path: Path | None = None) -> None:
        """An example's convention goes with its text. The new text is in the convention in view."""
        source, document = self._store.source, self._store.document
        given = explain.side(document, self._side)
        is_example = source.path is None and source.saved and given == explain.side(source.saved, self._side)
        is_own = self._settled_for is source or not is_example
        self.file = {text: path} if path else {}
        self.arrived.emit()
        self._set(text, convention=given.convention if is_own else document.convention)

    def insertFromMimeData(self, source: QMimeData, /) -> None:
        if paths := dropped_paths(source):
            self.load(paths[0])
            return
        try:
            require_short(source.text())
        except Refused as refusal:
            self._store.notify(Notice(str(refusal), "error"))
        else:
            cursor = self.textCursor()
            if cursor.selectionEnd() - cursor.selectionStart() == self.document().characterCount() - 1:
                self._replace(source.text())
                self.moveCursor(QTextCursor.MoveOperation.End)
            else:
                self.insertPlainText(source.text())

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        super().focusInEvent(event)
        self._gesture = object()

    def event(self, event: QEvent, /) -> bool:
        return not leaves_to_history(event) and super().event(event)


class SideEditor(QWidget):
    def __init__(self, store: Store, side: str) -> None:
        super().__init__()
        self._store, self._side = store, side
        self._read_in = ""
        name = side.upper()
        self.convention = Chooser(store, f"Convention of {name}")
        self.convention.setToolTip(
            "How you believe it is written. Text that names its engine overrules this."
        )
        self.convention.chosen.connect(
            lambda key: store.edit("Switch convention", lambda d: explain.set_side(d, side, convention=key))
        )
        self.box, self.status = _TextBox(store, side), Text("", "muted", wrap=True, size=11)
        self.convention.chosen.connect(lambda _: self.box.keep_convention())
        heading = row(
            Text(name, "probe" if side == "a" else "", bold=True),
            Text("written as in", "muted", size=11),
            self.convention,
            button("File…", self._choose_file, "Load a track, or a file with one value a line"),
            spacing=6,
        )
        heading.setStretch(2, 1)
        self.setLayout(column(heading, self.box, self.status))

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self, f"Values for {self._side.upper()}")[0]:
            self.box.load(Path(name))

    def refresh(self) -> None:
        document = self._store.document
        given = explain.side(document, self._side)
        self.convention.set_options(document.names)
        self.convention.show_key(self._read_in or given.convention)
        self.box.show_text(given.text)

    def show_status(self, text: str, tone: str = "muted", read_in: str = "") -> None:
        """`read_in` is the convention that was used, which the text itself may have named."""
        given = explain.side(self._store.document, self._side).convention
        self._read_in = read_in if read_in != given else ""
        self.convention.show_key(self._read_in or given)
        self.status.setText(text)
        self.status.set_tone(tone)
