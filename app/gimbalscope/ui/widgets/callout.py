"""A message about a field. It floats beside the field's panel, so that it moves and covers no other field."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget
from shiboken6 import isValid

from gimbalscope.ui.widgets.basics import Text, column, set_style_property

_WIDEST, _GAP = 300, 6
_MOVES = (QEvent.Type.Show, QEvent.Type.Move, QEvent.Type.Resize)


class Callout(QFrame):
    """It belongs in no layout: it places itself in the window, by whichever of `fields` was last edited."""

    def __init__(self, fields: Sequence[QWidget]) -> None:
        super().__init__(fields[0])
        self._fields, self._field = fields, fields[0]
        self._label = Text(wrap=True)
        self.setObjectName("card")
        self.setAccessibleName("Message about the field")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self._label, margins=(10, 6, 10, 6)))
        self.hide()
        fields[0].destroyed.connect(self.deleteLater)

    def text(self) -> str:
        return self._label.text()

    def show_text(self, text: str, tone: str = "error") -> None:
        """Empty text takes it away."""
        if not (text or self.text()):
            return
        self._label.setText(text)
        self._label.set_tone(tone)
        set_style_property(self, "tone", tone)
        self._field = next((field for field in self._fields if field.hasFocus()), self._field)
        # A field moves with each of its ancestors, as when its panel scrolls.
        for widget in self._lineage():
            (widget.installEventFilter if text else widget.removeEventFilter)(self)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if event.type() == QEvent.Type.Hide:  # also sent while the window is being destroyed
            self.hide()
        elif event.type() in _MOVES:
            self._place()
        return False

    def _lineage(self) -> list[QWidget]:
        widgets = [self._field]
        while parent := widgets[-1].parentWidget():
            widgets.append(parent)
        return widgets

    def _place(self) -> None:
        # It outlives a deleted field by a turn of the event loop.
        if not (self.text() and isValid(self._field) and self._field.isVisible()):
            self.hide()
            return
        window = self._field.window()
        if self.parentWidget() is not window:
            self.setParent(window)
        width = min(self._label.fontMetrics().horizontalAdvance(self.text()) + 26, _WIDEST)
        self.resize(width, self.heightForWidth(width))
        at, room = self._corner(), window.size() - self.size()
        self.move(max(0, min(at.x(), room.width())), max(0, min(at.y(), room.height())))
        self.show()
        self.raise_()

    def _corner(self) -> QPoint:
        """The callout's top left: beside a side panel and level with the field, or else above the field."""
        field, window = self._field, self._field.window()
        corner = field.mapTo(window, QPoint())
        panel = next((each for each in self._lineage() if isinstance(each, QScrollArea)), window)
        left = panel.mapTo(window, QPoint()).x()
        level = corner.y() + (field.height() - self.height()) // 2
        if left + panel.width() < window.width() / 2:
            return QPoint(left + panel.width() + _GAP, level)
        if left > window.width() / 2:
            return QPoint(left - self.width() - _GAP, level)
        return corner - QPoint(0, self.height() + _GAP)
