"""The document's title and caption, above the views."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QFrame, QSizePolicy

from gimbalscope.formats.display.numbers import shortened
from gimbalscope.model.examples import guided_path, numbers_written_for, place_on_path
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Prose, Text, column, frame, row
from gimbalscope.ui.widgets.controls import IconButton, button


class Caption(QFrame):
    _LONGEST = 600

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setObjectName("caption")
        self._title, self._body = Text(bold=True, wrap=True), Prose()
        self._edited = Text("before your edits  ", "warning", size=11)
        self._place = Text("", "muted", size=11)
        self._back, self._on = (
            IconButton(store, icon, tip, partial(store.path_step_requested.emit, step))
            for icon, tip, step in (("left", "Previous example", -1), ("right", "Next example", 1))
        )
        close = IconButton(store, "close", "Remove the caption", self._remove)
        heading = row(self._title, self._edited, self._back, self._place, self._on, close, spacing=2)
        heading.setStretch(0, 1)
        self._written_for = ""
        self._mismatch = Text("", "warning", wrap=True)
        back = button("Switch back", self._switch_back, look="small")
        self._note = frame(row(self._mismatch, back, margins=(0, 3, 0, 0)))
        self._mismatch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setLayout(column(heading, self._body, self._note, spacing=0, margins=(12, 4, 6, 8)))
        store.changed.connect(self._refresh)
        self._refresh()

    def _remove(self) -> None:
        self._store.edit("Remove caption", lambda document: replace(document, caption=""))

    def _switch_back(self) -> None:
        self._store.edit_or_tell("Switch convention", lambda d: replace(d, convention=self._written_for))

    def _refresh(self) -> None:
        document = self._store.document
        place = place_on_path(document)
        for part in (self._back, self._place, self._on):
            part.setHidden(place is None)
        if place is not None:
            self._place.setText(f"{place + 1} of {len(guided_path())}")
            self._back.setEnabled(place > 0)
            self._on.setEnabled(place + 1 < len(guided_path()))
        self._written_for = numbers_written_for(document) or document.convention
        is_stale = self._written_for != document.convention
        self._note.setVisible(is_stale)
        # Said in the heading, since a new row would move the picture in the middle of a drag.
        is_edited = not is_stale and self._store.modified and numbers_written_for(document) is not None
        self._edited.setVisible(is_edited)
        self._body.set_tone("muted" if is_stale or is_edited else "")
        if is_stale:
            names = document.names
            self._mismatch.setText(
                f"This caption was written for {names[self._written_for]}. "
                f"In {shortened(document.shown.name, 24)}, axes and numbers may differ from it."
            )
        self._title.setText(document.title[:100])
        self._body.setText(shortened(document.caption, self._LONGEST))
        if self.parentWidget() is not None or not document.caption:
            self.setVisible(bool(document.caption))
