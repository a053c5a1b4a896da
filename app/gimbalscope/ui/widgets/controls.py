"""Buttons, choosers and sliders. None of them changes with the scroll wheel."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QComboBox,
    QListView,
    QMenu,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QToolTip,
    QWidget,
)

from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import icon
from gimbalscope.ui.widgets.basics import column, row

_CHOOSER_PADDING = 28  # its border, and its padding in theme.qss


def button(title: str, run: Callable[[], object], tip: str = "", look: str = "") -> QPushButton:
    widget = QPushButton(title)
    widget.setObjectName(look)
    widget.setToolTip(tip)
    widget.setAccessibleName(title)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: run())
    return widget


def toggle(title: str, run: Callable[[], object], tip: str = "") -> QPushButton:
    widget = button(title, run, tip, "toggle")
    widget.setCheckable(True)
    return widget


class IconButton(QPushButton):
    def __init__(self, store: Store, name: str, tip: str, run: Callable[[], object], title: str = "") -> None:
        super().__init__(title)
        self._store, self._name, self._shown = store, name, ("", "")
        self.setObjectName("quiet")
        self.setToolTip(tip)
        self.setAccessibleName(title.strip() or tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: run())
        store.changed.connect(self._refresh)
        self._refresh()

    def set_icon_name(self, name: str) -> None:
        self._name = name
        self._refresh()

    def _refresh(self) -> None:
        if self._shown != (wanted := (self._name, self._store.palette.muted)):
            self._shown = wanted
            self.setIcon(icon(*wanted))


def _paint_chevron(widget: QWidget, store: Store) -> None:
    with QPainter(widget) as painter:
        icon("down", store.palette.muted).paint(
            painter, QRect(widget.width() - 20, widget.height() // 2 - 8, 16, 16)
        )


class MenuButton(QPushButton):
    def __init__(self, store: Store, title: str, menu: QMenu) -> None:
        super().__init__(title)
        self._store = store
        self.setObjectName("menuButton")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(title)
        self.clicked.connect(lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())))

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        _paint_chevron(self, self._store)


class Chooser(QComboBox):
    """Options by key. `chosen` fires only for the user's own choice."""

    chosen = Signal(str)

    def __init__(self, store: Store, name: str, options: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self._store = store
        self._options: dict[str, str] = {}
        self.setAccessibleName(name)
        self.setView(QListView())
        self.setMaxVisibleItems(26)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.activated.connect(lambda index: self.chosen.emit(self.itemData(index)))
        self.set_options(options or {})

    def set_options(self, options: Mapping[str, str]) -> None:
        if options != self._options:
            self._options = dict(options)
            self.clear()
            for key, title in options.items():
                self.addItem(title, key)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))

    def show_key(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()

    @property
    def shown_text(self) -> str:
        """Clips and channels differ at their ends, so a long name loses its middle."""
        room = self.width() - _CHOOSER_PADDING
        return self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)

    def enterEvent(self, event: QEnterEvent, /) -> None:
        self.installEventFilter(self)  # not sooner: it is slow to pass every event through Python

    def eventFilter(self, _: QObject, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and self.shown_text != self.currentText():
            QToolTip.showText(event.globalPos(), f"<qt>{html.escape(self.currentText())}</qt>", self)
            return True
        return False

    def paintEvent(self, event: QPaintEvent, /) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        option.currentText = self.shown_text
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)
        _paint_chevron(self, self._store)


class Segments(QWidget):
    """A row of exclusive choices."""

    chosen = Signal(str)

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__()
        self.buttons = {key: button(title, self._choose, look="segment") for key, title in options.items()}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), spacing=2))
        self.show_key(next(iter(options)))

    @property
    def key(self) -> str:
        return next(key for key, each in self.buttons.items() if each.isChecked())

    def _choose(self) -> None:
        self.chosen.emit(self.key)

    def show_key(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class Pages(QWidget):
    """One page at a time, only as tall as that page. Its `tabs` are placed by the owner.

    A page that is given as a function is built when it is first shown.
    """

    def __init__(self, pages: Mapping[str, tuple[str, QWidget | Callable[[], QWidget]]]) -> None:
        super().__init__()
        self.pages = {key: page for key, (_, page) in pages.items() if isinstance(page, QWidget)}
        self._unbuilt = {key: page for key, (_, page) in pages.items() if not isinstance(page, QWidget)}
        self.tabs = Segments({key: title for key, (title, _) in pages.items()})
        self.tabs.chosen.connect(self.show_key)
        self._layout = column(*self.pages.values(), spacing=0)
        self.setLayout(self._layout)
        self.show_key("")

    @property
    def key(self) -> str:
        return self.tabs.key

    def show_key(self, key: str) -> None:
        """An unknown key shows the first page."""
        self.tabs.show_key(key if key in self.tabs.buttons else next(iter(self.tabs.buttons)))
        if build := self._unbuilt.pop(self.key, None):
            self.pages[self.key] = build()
            self._layout.addWidget(self.pages[self.key])
        for name, page in sorted(self.pages.items(), key=lambda pair: pair[0] == self.key):
            if name != self.key and (focus := QApplication.focusWidget()) and page.isAncestorOf(focus):
                self.tabs.buttons[self.key].setFocus()  # or else it would jump to some other control
            page.setVisible(name == self.key)


class Slider(QSlider):
    """Fills from zero to its value. One drag is one step in the history."""

    moved = Signal(float)
    _INSET = 7

    def __init__(self, store: Store, name: str, low: float, high: float, step: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._store, self._step, self._gesture = store, step, object()
        self.axis: int | None = None
        self.marks: tuple[float, ...] = ()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_span(low, high)
        self.setPageStep(15)
        self.valueChanged.connect(self._emit)

    def sizeHint(self) -> QSize:
        return QSize(70, 22)

    def set_span(self, low: float, high: float) -> None:
        self.blockSignals(True)
        self.setRange(round(low / self._step), round(high / self._step))
        self.blockSignals(False)

    def show_value(self, value: float) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(min(max(value / self._step, self.minimum()), self.maximum())))
            self.blockSignals(False)

    def _emit(self, steps: int) -> None:
        with self._store.gesture(self._gesture, dragging=self.isSliderDown()):
            self.moved.emit(round(steps * self._step, 9))

    def _x_of(self, steps: float) -> float:
        share = (steps - self.minimum()) / (self.maximum() - self.minimum())
        return self._INSET + share * (self.width() - 2 * self._INSET)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.setSliderDown(True)
            if abs(event.position().x() - self._x_of(self.value())) > self._INSET:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self.isSliderDown():
            x = event.position().x()
            steps = self.minimum() + (x - self._INSET) / (self.width() - 2 * self._INSET) * (
                self.maximum() - self.minimum()
            )
            marks = (mark / self._step for mark in self.marks)
            self.setValue(round(next((mark for mark in marks if abs(self._x_of(mark) - x) <= 2), steps)))

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        self.setSliderDown(False)
        self._gesture = object()
        self._store.end_drag()

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        palette, y = self._store.palette, self.height() / 2
        colour = QColor(palette.accent if self.axis is None else palette.axes[self.axis])
        knob = QPointF(self._x_of(self.value()), y)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(palette.border), 1))
            for mark in self.marks:
                x = round(self._x_of(mark / self._step)) + 0.5
                painter.drawLine(QPointF(x, y - 5), QPointF(x, y + 5))
            painter.setPen(QPen(QColor(palette.border), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(self._INSET, y), QPointF(self.width() - self._INSET, y))
            painter.setPen(QPen(colour, 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(self._x_of(0), y), knob)
            painter.setPen(QPen(QColor(palette.text if self.hasFocus() else palette.panel), 1.5))
            painter.setBrush(colour)
            painter.drawEllipse(knob, 6, 6)
