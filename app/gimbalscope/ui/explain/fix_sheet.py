"""The code that mends the chosen cause, in a language of the user's choice."""

from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from gimbalscope.explain.directions import DirectionCause
from gimbalscope.explain.explanation import Answer
from gimbalscope.explain.statements import LANGUAGES, language_for
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Elided, Text, column, row
from gimbalscope.ui.widgets.code_text import CodeBox
from gimbalscope.ui.widgets.controls import Chooser, button

# What the code starts from, and what it achieves, by the side that is wanted.
_NOTES = {
    "": ("a and b hold the numbers as given", "after this they agree"),
    "a": ("b holds B as given", "after this it agrees with A"),
    "b": ("a holds A as given", "after this it agrees with B"),
}


class FixSheet(QFrame):
    def __init__(self, store: Store, *above: Text) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[Answer, Any] | None = None
        self._chosen_language = ""
        self._code, self._note = CodeBox("Fix"), Elided("")
        self._code.setFixedHeight(108)
        self._language = Chooser(store, "Language of the fix", LANGUAGES)
        self._language.setMinimumWidth(130)
        self._language.chosen.connect(self._set_language)
        copy = button("Copy", self._copy, "Copy the fix")
        heading = row(Text("Fix", bold=True), self._note, self._language, copy, spacing=8)
        heading.setStretch(1, 1)
        self.setObjectName("bar")
        self.setLayout(column(*above, heading, self._code, spacing=6, margins=(12, 10, 12, 10)))

    def show_fix(self, result: Answer | None, cause: Any, *, is_exact: bool) -> None:
        """`cause` is one of the result's. Only a fix that `is_exact` promises that the sides will agree."""
        self._shown = (result, cause) if result and cause else None
        self.setVisible(self._shown is not None)
        if result and cause:
            is_aim = isinstance(cause, DirectionCause) and cause.fault.aiming
            self._note.setText("" if is_aim else "; ".join(_NOTES[result.wanted][: 2 if is_exact else 1]))
            self._show_code()

    def _show_code(self) -> None:
        if self._shown:
            result, cause = self._shown
            changed = result.conventions[result.wanted == "a"]  # the fix changes A, unless A is right
            language = self._chosen_language or language_for(changed)
            self._language.show_key(language)
            self._code.show_code(code := result.fix_in(cause, language))
            if all(line.startswith(("//", "#")) for line in code.splitlines()):
                self._note.setText("")  # it is advice, and has no a or b

    def _set_language(self, language: str) -> None:
        self._chosen_language = language
        self._show_code()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._code.toPlainText())
        self._store.notify(Notice(f"Copied the fix as {self._language.currentText()}."))
