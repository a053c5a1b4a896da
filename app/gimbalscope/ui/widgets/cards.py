"""Findings and notices, as cards in a side panel."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from gimbalscope.core import Finding
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.widgets.basics import LiveText, Prose, Text, column, frame, row, set_style_property
from gimbalscope.ui.widgets.controls import IconButton, button


class Card(QFrame):
    def __init__(self, tone: str = "") -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("tone", tone)
        self.title, self.body = Text(bold=True, wrap=True), LiveText(Prose())
        self.setLayout(column(self.title, self.body, spacing=3, margins=(10, 8, 10, 8)))

    def show_message(self, title: str, body: str, tone: str) -> None:
        self.title.show_text(title)
        self.title.set_tone(tone)
        self.body.setText(body)
        set_style_property(self, "tone", tone)


class FindingCards(QWidget):
    """Takes no room when there are none."""

    def __init__(self) -> None:
        super().__init__()
        self._cards: list[Card] = []
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        while len(self._cards) < len(findings):
            self._cards.append(Card())
            self._layout.addWidget(self._cards[-1])
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(findings))
            if index < len(findings):
                card.show_message("", findings[index].message, "warning")
        self.setVisible(bool(findings))


class ChoiceButton(QPushButton):
    """A picture beside words that wrap."""

    def __init__(self, choice: Choice) -> None:
        super().__init__()
        picture = QLabel()
        if choice.picture is not None:
            picture.setPixmap(QPixmap.fromImage(choice.picture))
        words = Text(choice.title, wrap=True, size=11)
        for part in (picture, words):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = row(picture, words, spacing=8, margins=(3, 3, 5, 3))
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.setAccessibleName(choice.title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Queued, since choosing replaces this very button.
        self.clicked.connect(lambda: choice.run(), Qt.ConnectionType.QueuedConnection)

    def sizeHint(self) -> QSize:
        return QSize(120, max(self._layout.heightForWidth(max(self.width(), 220)), 30))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class NoticeCard(QWidget):
    """Shows the store's notice. Its workspace refreshes it."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._notice: Notice | None = None
        self._card: QFrame | None = None
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def refresh(self) -> None:
        if self._notice is self._store.notice:
            return
        if self._card is not None:
            self._card.hide()
            self._card.deleteLater()
            self._card = None
        notice = self._notice = self._store.notice
        self.setVisible(notice is not None)
        if notice is None:
            return
        text = re.sub(r"(?<=\b[wxyz],) ", "\u00a0", notice.text)  # keeps (x, y, z, w) on one line
        heading = row(Text(text, wrap=True))
        heading.setStretch(0, 1)
        close = IconButton(self._store, "close", "Dismiss", lambda: self._store.notify(None))
        heading.addWidget(close, alignment=Qt.AlignmentFlag.AlignTop)
        parts: list[QWidget] = [Text(finding.message, "warning", wrap=True) for finding in notice.findings]
        if notice.choices and notice.choices_title:
            parts.append(Text(notice.choices_title, "muted", size=11))
        parts += [
            ChoiceButton(c) if c.picture is not None else button(c.title, c.run) for c in notice.choices
        ]
        self._card = frame(column(heading, *parts, spacing=5, margins=(10, 8, 6, 8)), "card")
        self._card.setProperty("tone", notice.tone)
        self._layout.addWidget(self._card)
        self._card.show()  # now, so that the panel makes room before it is next drawn
