"""Labels, layouts and panels."""

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from gimbalscope.formats.display.wrapping import with_calls_joined
from gimbalscope.ui.theme import number_font

Part = QWidget | QLayout | None  # None is a stretch
_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)
Margins = tuple[int, int, int, int]


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: Margins
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def row(*parts: Part, spacing: int = 4, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 4, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def frame(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks its look in the style sheet."""
    widget = QFrame()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def bar(*parts: Part) -> QFrame:
    widget = frame(row(*parts, spacing=6, margins=(8, 5, 8, 5)), "bar")
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
    return widget


def rule(*, vertical: bool = False) -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    (line.setFixedWidth if vertical else line.setFixedHeight)(1)
    return line


def panel(*parts: Part, spacing: int = 13) -> QScrollArea:
    """A side panel, which scrolls rather than clips."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(column(*parts, None, spacing=spacing, margins=(12, 10, 12, 8)), "panel"))
    # Qt shows the scroll bar a turn of the event loop later, and the text then wraps anew.
    area.verticalScrollBar().rangeChanged.connect(
        lambda *_: settle_layouts(), Qt.ConnectionType.QueuedConnection
    )
    return area


def splitter(orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    """Each part with its share of the room."""
    widget = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        widget.addWidget(part)
    widget.setSizes(list(parts.values()))
    return widget


def never_squashed(widget: QWidget, least: QSize) -> QScrollArea:
    """Scrolls in a window that is too small for it."""
    # A splitter has no layout, whose wrapped text would ask for its preferred height and not its least.
    holder, area = splitter(Qt.Orientation.Vertical, {widget: 1}), QScrollArea()
    holder.setMinimumSize(least)
    area.setMinimumWidth(240)  # or a side panel could be dragged right over it
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder)
    return area


def settle_layouts() -> None:
    """A new size climbs one widget for each turn of the event loop; squashed frames would show."""
    for _ in range(8):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Text(QLabel):
    """Plain text, whatever it holds: users' words are never read as markup."""

    def __init__(
        self, text: str = "", tone: str = "", *, bold: bool = False, wrap: bool = False, size: int = 12
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        font = self.font()
        font.setBold(bold)
        font.setPixelSize(size)
        self.setFont(font)
        if wrap:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            # One long word must not widen the panel.
            self.setMinimumWidth(1)

    def set_tone(self, tone: str) -> None:
        set_style_property(self, "tone", tone)

    def show_text(self, text: str) -> None:
        """Takes no room when there is nothing to say."""
        self.setText(text)
        self.setHidden(not text)


class Prose(Text):
    """Sentences that wrap, but never inside a short bracket such as (1, 1, −1)."""

    def __init__(self, tone: str = "", *, size: int = 12) -> None:
        super().__init__("", tone, wrap=True, size=size)

    def setText(self, text: str, /) -> None:
        self._text = text
        super().setText(with_calls_joined(text, 26) if "(" in text else text)

    def text(self) -> str:
        return self._text


def hint(text: str) -> Text:
    label = Text(text, "muted", wrap=True, size=11)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return label


class LiveText(QWidget):
    """Text that changes every frame. A bare label would have its whole panel laid out again each time."""

    _even_digits = False

    def __init__(self, label: Text) -> None:
        super().__init__()
        self.label, self._needs = label, QSize()
        label.setParent(self)
        label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.set_tone = label.set_tone
        self._allow_selection(False)

    def _allow_selection(self, allowed: bool) -> None:
        """Only under the pointer: a selectable label asks for a second frame each time its text changes."""
        flags = Qt.TextInteractionFlag
        self.label.setTextInteractionFlags(
            flags.TextSelectableByMouse if allowed else flags.NoTextInteraction
        )

    def enterEvent(self, event: QEnterEvent, /) -> None:
        self._allow_selection(True)

    def leaveEvent(self, event: QEvent, /) -> None:
        self._allow_selection(self.label.hasSelectedText())

    def text(self) -> str:
        return self.label.text()

    def setText(self, text: str) -> None:
        if text != (before := self.text()):
            self.label.setText(text)
            self._allow_selection(self.underMouse())
            if not self._even_digits or text.translate(_DIGITS_ALIKE) != before.translate(_DIGITS_ALIKE):
                self._fit()

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setHidden(not text)

    def _fit(self) -> None:
        wraps = self.label.wordWrap()
        needs = QSize(1, self.label.heightForWidth(self.width())) if wraps else self.label.sizeHint()
        if needs != self._needs:
            if needs.height() > self.height() and self.isVisible():
                QCoreApplication.postEvent(self, QEvent(QEvent.Type.User))
            self._needs = needs
            self.updateGeometry()

    def customEvent(self, event: QEvent, /) -> None:
        """It has grown, and must have its room before the next paint."""
        settle_layouts()

    def sizeHint(self) -> QSize:
        return self._needs

    def minimumSizeHint(self) -> QSize:
        return self._needs

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        self.label.resize(self.size())
        self._fit()


class Numbers(LiveText):
    """Selectable digits of one width."""

    _even_digits = True

    def __init__(self, name: str, tone: str = "", size: int = 12, *, wrap: bool = False) -> None:
        super().__init__(Text("", tone, wrap=wrap))
        self.setAccessibleName(name)
        self.set_size(size)

    def set_size(self, pixels: int) -> None:
        self.label.setFont(number_font(pixels))
        self._fit()


class Elided(Text):
    """One line that gives way with an ellipsis."""

    def __init__(self, text: str = "", tone: str = "muted", size: int = 11) -> None:
        super().__init__(text, tone, size=size)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)


def section(title: str, *parts: Part, beside: tuple[Part, ...] = ()) -> QFrame:
    """A heading, with notes or small buttons at its right, over its content."""
    heading = Text(title, bold=True)
    heading.setMinimumHeight(18)
    return frame(column(row(heading, None, *beside, spacing=6), *parts))
