"""Number fields that never fight the typist, alone and in groups."""

import math
import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit

from gimbalscope.core import Finding, Refused
from gimbalscope.core.digits import significant
from gimbalscope.formats.display.numbers import fixed, trimmed
from gimbalscope.formats.text.expression import evaluate
from gimbalscope.formats.text.reader import read_numbers
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import set_style_property
from gimbalscope.ui.widgets.callout import Callout


def _is_noise(small: float) -> bool:
    """A small number that someone typed has few digits. What rounding leaves, in 32 or 64 bits, has many."""
    return abs(small) < 1e-11 or not math.isclose(small, significant(small, 4), rel_tol=1e-7)


class NumberField(QLineEdit):
    """Takes expressions, and scrubs when dragged. An angle's value is in degrees, whatever is shown."""

    edited = Signal()
    failed = Signal(str)
    noted = Signal(str)
    escaped = Signal()
    list_pasted = Signal(list)

    def __init__(
        self,
        store: Store,
        name: str,
        letter: str = "",
        *,
        decimals: int = 4,
        step: float = 0.01,
        angle: bool = False,
        trim: bool = False,
    ) -> None:
        super().__init__()
        self.value = 0.0
        self.step = step
        self.axis = "xyz".index(letter.lower()) if letter.lower() in ("x", "y", "z") else None
        self.list_size = 0  # how many pasted numbers its group takes at once
        self._store, self._letter, self._decimals, self._angle, self._trim = (
            store,
            letter,
            decimals,
            angle,
            trim,
        )
        self._gesture = object()
        self._before_typing: float | None = None
        self._press: tuple[float, float] | None = None
        self._scrubbing = self._invalid = self._clicked_into = False
        self.setAccessibleName(name)
        self.setFont(number_font())
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedHeight(24)
        self._digit_width = self.fontMetrics().horizontalAdvance("0")
        self._letter_room = self.fontMetrics().horizontalAdvance(letter) + 6 if letter else 0
        self.setTextMargins(self._letter_room, 0, 2, 0)
        self.setAcceptDrops(False)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.textEdited.connect(self._typed)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return QSize(60, 24)

    @property
    def _in_radians(self) -> bool:
        return self._angle and self._store.radians

    def show_value(self, value: float) -> None:
        self.value, self._before_typing = value, None
        self._set_invalid(False)
        self._display()

    def _display(self, *, for_editing: bool = False) -> None:
        value = math.radians(self.value) if self._in_radians else self.value
        if for_editing:
            self.setText(trimmed(value, 9))
            self.selectAll()
            return
        # Drop decimals rather than let the leading digits scroll out of sight.
        room = (self.width() - self._letter_room - 12) // self._digit_width
        write = trimmed if self._trim else fixed
        suffix = "°" if self._angle and not self._in_radians else ""
        texts = (
            write(value, places) + suffix for places in range(self._decimals + 2 * self._in_radians, -1, -1)
        )
        text = next((text for text in texts if len(text) <= room), f"{value:.1e}")
        text = f"{value:.0e}" if self._trim and text == "0" and not _is_noise(value) else text
        if text != self.text() or self.isModified():
            self.setText(text)
        if self.hasFocus() and not self._scrubbing:
            self.selectAll()

    def _set_invalid(self, invalid: bool) -> None:
        if invalid != self._invalid:
            self._invalid = invalid
            set_style_property(self, "invalid", invalid)

    def _parse(self, text: str) -> float:
        unit = re.search(r"(°|deg|rad)\s*$", text) if self._angle else None
        value = evaluate(text[: unit.start()] if unit else text)
        return math.degrees(value) if (unit[1] == "rad" if unit else self._in_radians) else value

    def _emit(self, value: float) -> None:
        self.value = value
        with self._store.gesture(self._gesture, dragging=self._scrubbing):
            self.edited.emit()

    def _typed(self, text: str) -> None:
        if self._before_typing is None:
            self._before_typing = self.value
        self._set_invalid(False)
        try:
            value = self._parse(text)
        except Refused:
            return  # half typed
        self._emit(value)

    def _take_back(self) -> None:
        """Undoes whatever was applied while typing."""
        if self._before_typing is not None:
            self._emit(self._before_typing)
            self._store.cancel(self._gesture)

    def _finish(self) -> None:
        if self._before_typing is not None:
            try:
                self._parse(self.text())
            except Refused as refusal:
                self._take_back()
                self._set_invalid(True)
                self.failed.emit(str(refusal))
                return
        typed_pi = self._before_typing is not None and re.search(
            r"(?i)(?:pi|π)(?!.*(?:rad|deg|°|180))", self.text()
        )
        self._gesture = object()
        self.show_value(self.value)
        if typed_pi and self._angle and not self._in_radians:
            self.noted.emit(f"Taken as {trimmed(self.value, 4)} degrees. For radians, write “rad” after it.")

    def focusInEvent(self, event: QFocusEvent, /) -> None:
        super().focusInEvent(event)
        self.installEventFilter(self)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason
        if self._before_typing is None:
            self._display(for_editing=True)

    def focusOutEvent(self, event: QFocusEvent, /) -> None:
        super().focusOutEvent(event)
        self.removeEventFilter(self)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._finish()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        if self._before_typing is None:
            self._display()

    def eventFilter(self, _: QObject, event: QEvent, /) -> bool:
        """Only while it has the focus: a panel is slow to build if all its events pass through Python."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._is_for_window(event)
        ):
            event.ignore()
            return True
        return False

    def _is_for_window(self, event: QKeyEvent) -> bool:
        """Whether the window should handle the key: undo, redo, or a paste that this field cannot take."""
        if event.matches(QKeySequence.StandardKey.Paste):
            text = QGuiApplication.clipboard().text()
            try:
                self._parse(text)
            except Refused:
                return self._pasted_list() is None
        return _is_history_key(event)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            steps = (1 if event.key() == Qt.Key.Key_Up else -1) * _fineness(event.modifiers())
            self._emit(round(self.value + steps * self.step, 9))
            self.show_value(self.value)
        elif event.key() == Qt.Key.Key_Escape:
            self._take_back()
            self.show_value(self.value)
            self.escaped.emit()
            self.clearFocus()
        elif event.matches(QKeySequence.StandardKey.Paste) and (values := self._pasted_list()):
            self.list_pasted.emit(values)
        else:
            super().keyPressEvent(event)

    def _pasted_list(self) -> list[float] | None:
        try:
            return read_numbers(QGuiApplication.clipboard().text(), (self.list_size,), "list") or None
        except Refused:
            return None

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        just_focused, self._clicked_into = self._clicked_into, False
        if event.button() == Qt.MouseButton.LeftButton and just_focused and not self._invalid:
            self._press = (event.position().x(), self.value)
            self._gesture = object()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            return
        moved = event.position().x() - self._press[0]
        if self._scrubbing or abs(moved) >= QApplication.startDragDistance() / 2:
            self._scrubbing = True
            self._emit(round(self._press[1] + moved * self.step * _fineness(event.modifiers()), 9))
            self._press = (event.position().x(), self.value)
            self._display()

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        pressed, self._press = self._press, None
        if self._scrubbing:
            self._scrubbing = False
            self.clearFocus()
            self._store.end_drag()
        elif pressed is None:
            super().mouseReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        if self._letter:
            palette = self._store.palette
            with QPainter(self) as painter:
                painter.setPen(QColor(palette.muted if self.axis is None else palette.axes[self.axis]))
                painter.drawText(
                    self.rect().adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._letter
                )


def leaves_to_history(event: QEvent) -> bool:
    """Ignores an editor's claim to undo and redo, which belong to the document. Says whether it did."""
    claimed = (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and _is_history_key(event)
    )
    if claimed:
        event.ignore()
    return claimed


def _is_history_key(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


def _fineness(modifiers: Qt.KeyboardModifier) -> float:
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return 0.1
    return 10.0 if modifiers & Qt.KeyboardModifier.ControlModifier else 1.0


class FieldGroup(QObject):
    """Fields that make one value together. A refused value stays as typed, beside the reason."""

    refused = Signal(object)  # a Finding, or None once the fields are good again

    def __init__(
        self,
        store: Store,
        fields: Sequence[NumberField],
        apply: Callable[[list[float]], Finding | None],
        *,
        takes_lists: bool = False,
    ) -> None:
        super().__init__(fields[0])
        self.fields = list(fields)
        self.problem = Callout(self.fields)
        self._store, self._apply = store, apply
        self._shown: tuple[tuple[float, ...], bool] | None = None
        self._said_about: object = None  # the document that the message belongs to
        self._editing = False
        for field in fields:
            field.edited.connect(self._edit)
            field.failed.connect(self._say)
            field.noted.connect(lambda note: self._say(note, "warning"))
            field.escaped.connect(self.revert)
            if takes_lists:
                field.list_size = len(fields)
                field.list_pasted.connect(self._take_list)

    @property
    def values(self) -> list[float]:
        return [field.value for field in self.fields]

    def show_values(self, values: Sequence[float]) -> None:
        shown, self._shown = self._shown, (tuple(values), self._store.radians)
        # A refused value must not stand beside results that have moved on without it.
        stale = self.problem.text() and self._said_about is not self._store.document
        if not self._editing and (stale or shown != self._shown):
            self.revert()

    def set_step(self, step: float) -> None:
        for field in self.fields:
            field.step = step

    def revert(self) -> None:
        """Shows the document's values again."""
        for field, value in zip(self.fields, self._shown[0] if self._shown else self.values, strict=True):
            field.show_value(value)
        if self.problem.text():
            self._report(None)

    def _say(self, message: str, tone: str = "error") -> None:
        self._said_about = self._store.document
        self.problem.show_text(message, tone)

    def _report(self, finding: Finding | None) -> None:
        self._say(finding.message if finding else "")
        self.refused.emit(finding)

    def _edit(self) -> None:
        self._editing = True
        try:
            self._report(self._apply(self.values))
        finally:
            self._editing = False

    def _take_list(self, values: list[float]) -> None:
        for field, value in zip(self.fields, values, strict=True):
            field.show_value(value)
        self._edit()


def vector_fields(store: Store, name: str, apply: Callable[[list[float]], Finding | None]) -> FieldGroup:
    """x, y and z. Three numbers pasted into one of them fill all three."""
    fields = [NumberField(store, f"{name} {letter}", letter, trim=True) for letter in "xyz"]
    return FieldGroup(store, fields, apply, takes_lists=True)
