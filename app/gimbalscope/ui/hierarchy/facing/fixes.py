"""One way to fix a model: its steps, their settings, and the code that does them."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from gimbalscope.explain.facing.fix import Fix
from gimbalscope.explain.facing.report import WAYS
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Text, column, frame, hint, row, section
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.table import Table


class _StepCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.words, self.settings = Text(wrap=True), Table("Settings")
        self.setLayout(column(self.words, self.settings, spacing=5, margins=(10, 8, 10, 8)))


class FixPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._copied = store, ("", "")
        self.way = Segments(WAYS)
        self.way.chosen.connect(store.view_changed)
        self.way.buttons["code"].setAccessibleName("Fix it in code")  # a workspace is called Code too
        self._cards: list[_StepCard] = []
        self._steps, self._lead, self._note = column(), Text(wrap=True), hint("")
        self.code = Text(wrap=True)
        self.code.setFont(number_font(11))
        self.code.setAccessibleName("Corrective code")
        self._code_card = frame(column(self.code, margins=(10, 8, 10, 8)), "card")
        self._copy = button("Copy", self._copy_code, look="small")
        self._evidence = Text("", "muted", size=11)
        parts = self._lead, self._steps, self._code_card, self._note, row(self._evidence, None, self._copy)
        self.setLayout(
            column(section("Fix", column(*parts, spacing=7, margins=(0, 5, 0, 0)), beside=(self.way,)))
        )

    def _copy_code(self) -> None:
        code, message = self._copied
        QGuiApplication.clipboard().setText(code)
        self._store.notify(Notice(message))

    def show_fixes(self, fixes: dict[str, Fix], engine_name: str, *, is_needed: bool) -> None:
        way = self.way.key
        fix, is_code = fixes[way], way == "code"
        lead = f"In Blender, to export it for {engine_name}:"
        lead = lead if is_needed else "No fix is needed. To export it the same way again, in Blender:"
        self._lead.show_text(lead if way == "exporter" else "")
        while len(self._cards) < len(fix.steps):
            self._cards.append(_StepCard())
            self._steps.addWidget(self._cards[-1])
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(fix.steps))
        for number, (card, step) in enumerate(zip(self._cards, fix.steps, strict=False), 1):
            card.words.setText(f"{number}. {step.words}" if len(fix.steps) > 1 else step.words)
            card.settings.show_rows(step.settings)
            card.settings.setVisible(bool(step.settings))
        self.code.setText(fix.code if is_code else "")
        self._code_card.setVisible(is_code and bool(fix.code))
        self._note.show_text(fix.note)
        self._evidence.setText("Tried in Blender 5.0" if way == "exporter" else fix.evidence.capitalize())
        title = "Copy the code" if is_code else "Copy as a script"
        self._copy.setText(title)
        self._copy.setAccessibleName(title)
        self._copy.setVisible(bool(fix.code))
        script = (
            "Copied a script for Blender's Scripting tab. It does these steps to every mesh, armature and "
            "empty, and writes a file called “fixed” beside the saved .blend."
        )
        self._copied = fix.code, f"Copied as code for {engine_name}." if is_code else script
