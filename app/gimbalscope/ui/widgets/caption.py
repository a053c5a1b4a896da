"""The document's title and caption, above the views."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, row
from gimbalscope.ui.widgets.controls import IconButton


class Caption(QFrame):
    _LONGEST = 600

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setObjectName("caption")
        self._title, self._body = Text(bold=True, wrap=True), Text(wrap=True)
        layout = row(column(self._title, self._body, spacing=2), margins=(12, 8, 6, 8))
        layout.setStretch(0, 1)
        layout.addWidget(
            IconButton(store, "close", "Remove the caption", self._remove),
            alignment=Qt.AlignmentFlag.AlignTop,
        )
        self.setLayout(layout)
        store.changed.connect(self._refresh)
        self._refresh()

    def _remove(self) -> None:
        self._store.edit("Remove caption", lambda document: replace(document, caption=""))

    def _refresh(self) -> None:
        document = self._store.document
        self._title.show_text(document.title[:100])
        self._body.setText(document.caption[: self._LONGEST] + "…" * (len(document.caption) > self._LONGEST))
        if self.parentWidget() is not None or not document.caption:
            self.setVisible(bool(document.caption))
