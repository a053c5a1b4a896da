"""Tab goes as the eye does. Qt's own order is that of creation, which pages built late would scramble."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QGraphicsView,
    QLineEdit,
    QSlider,
    QWidget,
)


def _in_reading_order(parent: QWidget) -> list[QWidget]:
    """By their places, not their layouts: PySide keeps a layout's item after Qt has deleted it."""
    shown = [w for w in parent.children() if isinstance(w, QWidget) and w.isVisible() and not w.isWindow()]
    lines: list[list[QWidget]] = []
    for widget in sorted(shown, key=QWidget.y):
        if not lines or widget.y() > lines[-1][0].geometry().bottom():
            lines.append([])
        lines[-1].append(widget)
    return [widget for line in lines for widget in sorted(line, key=QWidget.x)]


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if not widget.isEnabled():
        return
    if isinstance(widget, QAbstractButton) and widget.group():
        yield from ([widget] if widget.isChecked() else [])  # the arrow keys reach the rest of its group
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif not isinstance(widget, QGraphicsView):
        for child in _in_reading_order(widget):
            yield from tab_stops(child)


def move_focus(root: QWidget, focus: QWidget | None, *, forward: bool) -> bool:
    stops = list(tab_stops(root))
    here = next(
        (i for i, stop in enumerate(stops) if focus and (stop is focus or stop.isAncestorOf(focus))), None
    )
    if here is None:
        return False
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    step = 1 if forward else -1
    nearest, beyond = (stops[(here + count * step) % len(stops)] for count in (1, 2))
    # Someone who types one number after another does not expect the sliders between them.
    is_typing = (
        isinstance(focus, QLineEdit) and isinstance(nearest, QSlider) and isinstance(beyond, QLineEdit)
    )
    (beyond if is_typing else nearest).setFocus(reason)
    return True
