"""What the views that set the matrix beside the quaternion share: two panes, each over a card of working."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gimbalscope.core.vectors import Array, normalised
from gimbalscope.figures.two_ways import Turn
from gimbalscope.model import rotation
from gimbalscope.ui.rotation.view import RotationView
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import LiveText, Numbers, Text, column, frame, row, rule
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.maths import MatrixText
from gimbalscope.ui.widgets.transport import Transport
from gimbalscope.ui.widgets.viewport import Viewport

_CARD_HEIGHT = 144  # the same for every step, or the panes would jump


class Term(QWidget):
    """A matrix or a column under its name."""

    def __init__(self, store: Store, name: str, tones: Sequence[str] = ("",)) -> None:
        super().__init__()
        self.numbers = MatrixText(store, name, tones, 12)
        title = Text(name, tones[0] if len(tones) == 1 else "", bold=True, size=11)
        title.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(column(None, title, self.numbers, None, spacing=2))

    def show_numbers(self, numbers: Array | Sequence[float], decimals: int = 3) -> None:
        self.numbers.show_matrix(numbers, decimals)


def between_terms(text: str = "", tone: str = "muted") -> Numbers:
    """A sign or a note, level with the terms' numbers."""
    sign = Numbers("Sign", tone)
    sign.label.setContentsMargins(0, 15, 0, 0)
    sign.setText(text)
    return sign


class WorkingCard(QWidget):
    """One sentence over one equation."""

    def __init__(self, name: str, *terms: QWidget) -> None:
        super().__init__()
        self.sentence = LiveText(Text(wrap=True, size=13))
        self.sentence.setAccessibleName(name)
        layout = column(self.sentence, row(None, *terms, None, spacing=5), spacing=0, margins=(12, 8, 10, 6))
        layout.setStretch(1, 1)
        self.setLayout(layout)


class TwoPanesView(RotationView):
    """It needs the whole width, so the workspace closes its right panel until `more_wanted`."""

    is_wide = True
    more_wanted = Signal()

    def assemble(
        self, panes: Sequence[Viewport], cards: Sequence[Sequence[WorkingCard]], transport: Transport
    ) -> None:
        """`cards` holds those of the left pane, and those of the right one."""
        grid = QGridLayout()
        grid.setSpacing(0)
        for side, (pane, its_cards) in enumerate(zip(panes, cards, strict=True)):
            holder = frame(column(*its_cards), "bar")
            holder.setFixedHeight(_CARD_HEIGHT)
            holder.setMinimumWidth(1)
            grid.addWidget(pane, 0, 2 * side)
            grid.addWidget(holder, 1, 2 * side)
            grid.setColumnStretch(2 * side, 1)
        grid.addWidget(rule(vertical=True), 0, 1, 2, 1)
        self.setLayout(column(grid, rule(), transport, spacing=0))

    def more_button(self) -> QWidget:
        return button(
            "All the working", self.more_wanted.emit, "Show or hide every product, in the right panel"
        )

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        """Smaller digits where there is little room."""
        size = min(max(self.width() // 61, 9), 14)
        for card in self.findChildren(WorkingCard):
            for numbers in card.findChildren(Numbers):
                numbers.set_size(size)

    def turn(self) -> Turn:
        axis, degrees = rotation.signed_axis_angle(self.forms)
        return Turn(
            self.forms.convention,
            np.array(normalised(axis, "axis")),
            math.fmod(degrees, 720),
            self.store.radians,
        )
