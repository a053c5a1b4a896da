"""A reorderable list of rotations, over the editors of the selected one."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gimbalscope.formats import Reading
from gimbalscope.formats.display.numbers import angles_text
from gimbalscope.formats.text.near_misses import split_pair
from gimbalscope.model import motion
from gimbalscope.model.document import Document
from gimbalscope.model.forms import forms_of
from gimbalscope.model.sections.given import GivenRotation
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Text, column, row, section
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.given_editor import GivenEditor
from gimbalscope.ui.widgets.ordered_list import OrderedList
from gimbalscope.ui.widgets.pasting import paste_pose


class RotationList(QWidget):
    def __init__(self, store: Store, name: motion.Listed, title: str) -> None:
        super().__init__()
        self._store, self._name = store, name
        self.rows = OrderedList(
            store,
            title,
            lambda old, new: store.edit("Reorder", lambda d: motion.move_item(d, name, old, new)),
        )
        self.editor = GivenEditor(
            store, lambda given: store.edit("Edit rotation", partial(self._set, rotation=given))
        )
        self.axes = Segments({"world": "world axes", "local": "local axes"})
        self.axes.chosen.connect(
            lambda key: store.edit("Change axes", partial(self._set, local=key == "local"))
        )
        tools = (
            *self.rows.buttons,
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

    @property
    def index(self) -> int:
        return self.rows.index

    def paste(self, text: str) -> bool:
        """Two values are A and B."""
        store, notices = self._store, list[Notice]()
        if not (pair := split_pair(text, store.document.shown)):
            return paste_pose(store, text, partial(self._receive, self.index))
        for index, part in enumerate(pair):
            if not paste_pose(store, part, partial(self._receive, index)) or store.notice is None:
                return False
            notices.append(store.notice)
        a, b = notices
        words = f"A and B: {a.text}" if a.text == b.text else f"A: {a.text}\nB: {b.text}"
        findings = tuple(dict.fromkeys((*a.findings, *b.findings)))
        store.notify(Notice(words, b.tone, findings, b.choices, "Or read B as"))
        return True

    def _receive(self, index: int, document: Document, reading: Reading) -> Document:
        given = GivenRotation(reading.convention.id, reading.value)
        return motion.set_item(document, self._name, index, rotation=given)

    def refresh(self) -> None:
        document = self._store.document
        items = motion.items(document, self._name)
        texts = []
        for index, item in enumerate(items):
            angles = (
                angles_text(forms_of(document, item.rotation).euler_deg, self._store.radians)
                .replace(".00,", ",")
                .replace(".00)", ")")
            )
            about = "" if self._name == "keys" else " local" if item.local else " world"
            texts.append(f"{motion.letter(index)}{about} {angles}")
        self.rows.show_rows(texts)
        self.axes.show_key("local" if items[self.index].local else "world")
        self.editor.show_given(items[self.index].rotation)
