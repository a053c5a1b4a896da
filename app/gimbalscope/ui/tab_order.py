"""Tab goes as the eye does. Qt's own order is that of creation, which pages built late would scramble."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QLayout, QScrollArea, QSplitter, QWidget


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    items = list(filter(None, map(layout.itemAt, range(layout.count()))))
    if isinstance(layout, QGridLayout):
        items.sort(key=lambda item: (item.geometry().center().y(), item.geometry().x()))
    for item in items:
        if (widget := item.widget()) is not None:
            yield widget
        elif (inner := item.layout()) is not None:
            yield from _laid_out(inner)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if isinstance(widget, QSplitter):
        children = [widget.widget(index) for index in range(widget.count())]
    elif isinstance(widget, QScrollArea):
        children = [widget.widget()]
    elif isinstance(widget, QAbstractButton) and widget.group():
        yield from [widget] * widget.isChecked()  # the arrow keys reach the rest of its group
        return
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
        return
    else:
        children = list(_laid_out(layout)) if (layout := widget.layout()) is not None else []
    for child in children:
        yield from tab_stops(child) if child is not None else ()


def move_focus(root: QWidget, focus: QWidget | None, *, forward: bool) -> bool:
    stops = list(tab_stops(root))
    here = next(
        (i for i, stop in enumerate(stops) if focus and (stop is focus or stop.isAncestorOf(focus))), None
    )
    if here is None:
        return False
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(here + (1 if forward else -1)) % len(stops)].setFocus(reason)
    return True
