"""Code that has to fit a narrow place, and is not broken in the middle of a call."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gimbalscope.formats.display.wrapping import with_calls_joined, wrapped_code
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import LiveText, Text


def columns_in(widget: QWidget, pixels: int) -> int:
    """How many characters of the widget's font fit."""
    return max(100 * pixels // widget.fontMetrics().horizontalAdvance("0" * 100), 20)


class CodeText(LiveText):
    """A few lines in a card, broken as a formatter would."""

    def __init__(self, tone: str = "accent") -> None:
        super().__init__(Text("", tone, wrap=True))
        self.label.setFont(number_font(10))
        self.code = ""

    def show_code(self, code: str) -> None:
        self.code = code
        self.setHidden(not code)
        self._wrap()

    def _wrap(self) -> None:
        self.setText(wrapped_code(self.code, columns_in(self.label, self.width() - 2)))

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._wrap()


class CodeBox(QPlainTextEdit):
    """Code to select and copy. Qt gives its non-breaking spaces back as plain ones."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFont(number_font(11))
        self._code = self._shown = ""

    def show_code(self, code: str) -> None:
        self._code = code
        # With room for a scroll bar, whose coming must not change the text.
        if (shown := with_calls_joined(code, columns_in(self, self.width() - 30))) != self._shown:
            self._shown = shown
            self.setPlainText(shown)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self.show_code(self._code)
