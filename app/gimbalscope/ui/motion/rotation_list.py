"""A reorderable list of rotations, over the editors of the selected one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget, QWidget

from gimbalscope.formats.numbers import angles_text
from gimbalscope.model import motion
from gimbalscope.model.document import Document, GivenRotation
from gimbalscope.model.forms import forms_of
from gimbalscope.ui.pasting import paste_pose
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Text, column, row, section
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.given_editor import GivenEditor


class _Rows(QListWidget):
    """A dragged row moves at once, so the picture follows the pointer."""

    def __init__(self, store: Store, move: Callable[[int], None]) -> None:
        super().__init__()
        self._store, self._move, self._gesture = store, move, object()

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._gesture = object()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        over = self.indexAt(event.position().toPoint()).row()
        if event.buttons() & Qt.MouseButton.LeftButton and over not in (-1, self.currentRow()):
            with self._store.gesture(self._gesture):
                self._move(over)


class RotationList(QWidget):
    def __init__(self, store: Store, name: motion.Listed, title: str) -> None:
        super().__init__()
        self._store, self._name, self._count, self.index = store, name, 0, 0
        self.rows = _Rows(store, self._move)
        self.rows.setObjectName("list")
        self.rows.setAccessibleName(title)
        self.rows.setFont(number_font(11))
        self.rows.setFixedHeight(96)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.currentRowChanged.connect(self._select)
        self.editor = GivenEditor(
            store, lambda given: store.edit("Edit rotation", partial(self._set, rotation=given))
        )
        self.axes = Segments({"world": "world axes", "local": "local axes"})
        self.axes.chosen.connect(
            lambda key: store.edit("Change axes", partial(self._set, local=key == "local"))
        )
        tools = (
            button("Up", lambda: self._move(self.index - 1), "Move it earlier; or drag its row", "small"),
            button("Down", lambda: self._move(self.index + 1), "Move it later", "small"),
            button(
                "Add", lambda: store.edit_or_tell("Add", lambda d: motion.add_item(d, name)), look="small"
            ),
            button(
                "Remove",
                lambda: store.edit_or_tell("Remove", lambda d: motion.remove_item(d, name, self.index)),
                look="small",
            ),
        )
        about = [row(Text("It turns about", "muted", size=11), None, self.axes)] if name == "steps" else []
        self.setLayout(
            column(
                section(title, self.rows, *about, beside=(row(*tools, spacing=2),)), self.editor, spacing=10
            )
        )

    def _set(self, document: Document, **fields: object) -> Document:
        return motion.set_item(document, self._name, self.index, **fields)

    def _select(self, index: int) -> None:
        self.index = max(index, 0)
        self._store.view_changed.emit()

    def _move(self, to: int) -> None:
        index, self.index = self.index, min(max(to, 0), self._count - 1)
        self._store.edit(
            "Reorder", lambda document: motion.move_item(document, self._name, index, self.index)
        )
        self._store.view_changed.emit()

    def paste(self, text: str) -> bool:
        index = self.index
        return paste_pose(
            self._store,
            text,
            lambda d, r: motion.set_item(
                d, self._name, index, rotation=GivenRotation(r.convention.id, r.value)
            ),
        )

    def refresh(self) -> None:
        document = self._store.document
        items = motion.items(document, self._name)
        self.index = len(items) - 1 if len(items) == self._count + 1 else min(self.index, len(items) - 1)
        self.rows.blockSignals(True)
        if len(items) != self._count:
            self.rows.clear()
            self.rows.addItems([""] * len(items))
        self._count = len(items)
        for index, item in enumerate(items):
            angles = (
                angles_text(forms_of(document, item.rotation).euler_deg, self._store.radians)
                .replace(".00,", ",")
                .replace(".00)", ")")
            )
            about = "" if self._name == "keys" else " local" if item.local else " world"
            self.rows.item(index).setText(f"{motion.letter(index)}{about} {angles}")
        self.rows.setCurrentRow(self.index)
        self.rows.blockSignals(False)
        self.axes.show_key("local" if items[self.index].local else "world")
        self.editor.show_given(items[self.index].rotation)
