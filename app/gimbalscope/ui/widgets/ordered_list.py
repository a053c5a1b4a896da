"""A short list whose order matters, with buttons to rearrange it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget

from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.controls import button


class OrderedList(QListWidget):
    """A dragged row moves at once, so the picture follows the pointer."""

    def __init__(self, store: Store, name: str, move: Callable[[int, int], object]) -> None:
        """`move` takes the row's old place and its new one."""
        super().__init__()
        self._store, self._move, self._gesture, self.index = store, move, object(), 0
        self.setObjectName("list")
        self.setAccessibleName(name)
        self.setFont(number_font(11))
        self.setFixedHeight(96)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self.select)
        self.buttons = (
            button("Up", lambda: self._move_to(self.index - 1), "Move it earlier; or drag its row", "small"),
            button("Down", lambda: self._move_to(self.index + 1), "Move it later", "small"),
        )

    def select(self, index: int) -> None:
        self.index = max(index, 0)
        self._store.view_changed.emit()

    def _move_to(self, to: int) -> None:
        index, self.index = self.index, min(max(to, 0), self.count() - 1)
        self._move(index, self.index)
        self._store.view_changed.emit()

    def show_rows(self, texts: Sequence[str]) -> None:
        """A row that has just been added is selected."""
        added = len(texts) == self.count() + 1
        self.index = len(texts) - 1 if added else min(self.index, len(texts) - 1)
        self.blockSignals(True)
        if len(texts) != self.count():
            self.clear()
            self.addItems([""] * len(texts))
        for index, text in enumerate(texts):
            self.item(index).setText(text)
        self.setCurrentRow(self.index)
        self.blockSignals(False)
        self.executeDelayedItemsLayout()  # later, it would cost a second frame

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._gesture = object()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        over = self.indexAt(event.position().toPoint()).row()
        if event.buttons() & Qt.MouseButton.LeftButton and over not in (-1, self.currentRow()):
            with self._store.gesture(self._gesture):
                self._move_to(over)
