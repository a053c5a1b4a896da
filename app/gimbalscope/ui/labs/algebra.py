"""The table of i, j and k, and a calculator for quaternions of any length."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gimbalscope.core import Quaternion
from gimbalscope.core.labs.hypersphere import UNITS, terms, unit_product
from gimbalscope.core.labs.pair import Pair
from gimbalscope.formats.display.worked import factor, products, short, with_units
from gimbalscope.ui.labs.editors import NumbersEditor
from gimbalscope.ui.labs.lab import Lab, Worked
from gimbalscope.ui.labs.matrix_product import ARROWS
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font, translucent
from gimbalscope.ui.widgets.basics import Numbers, Text, column, frame, row, rule, section
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.view import View

_NAMES = ("1", "i", "j", "k")


def _term(part: float, unit: int) -> str:
    text = short(part, 4)
    return text + _NAMES[unit] if unit else text


class _TimesTable(QWidget, View):
    """Each part of the left factor times each of the right. A cell takes the colour of its unit."""

    def __init__(self, store: Store, name: str, page: "AlgebraPage") -> None:
        super().__init__()
        self._store, self._page = store, page
        self.factors: tuple[Quaternion, Quaternion] | None = None  # without them, the bare units
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(110)

    def cell(self, left: int, right: int) -> QRectF:
        """-1 is the heading."""
        width, height = self.width() / 5, self.height() / 5
        return QRectF((right + 1) * width, (left + 1) * height, width, height)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        at = event.position()
        self._page.point_at(int(5 * at.y() / self.height()) - 1, int(5 * at.x() / self.width()) - 1)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self._page.point_at(self._page.entry[0] + step[0], self._page.entry[1] + step[1])
        else:
            super().keyPressEvent(event)

    def _text(self, left: int, right: int) -> tuple[str, int]:
        sign, unit = unit_product(max(left, 0), max(right, 0))
        if self.factors is None:
            return ("−" if sign < 0 else "") + _NAMES[unit], unit
        a, b = (
            tuple(q)[index] if index >= 0 else 1 for q, index in zip(self.factors, (left, right), strict=True)
        )
        return _term(sign * a * b, unit), unit

    def paintEvent(self, event: QPaintEvent, /) -> None:
        palette, entry = self._store.palette, self._page.entry
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, right in ((left, right) for left in range(-1, 4) for right in range(-1, 4)):
                (text, unit), box = self._text(left, right), self.cell(left, right).adjusted(2, 2, -2, -2)
                colour, chosen = (palette.text, *palette.axes)[unit], (left, right) == entry
                if min(left, right) >= 0:
                    painter.setPen(QColor(colour) if chosen else QColor(0, 0, 0, 0))
                    painter.setBrush(translucent(colour, 0.22 if unit == unit_product(*entry)[1] else 0.06))
                    painter.drawRoundedRect(box, 5, 5)
                elif left == right:
                    text, colour = ("p ↓  q →" if self.factors else "·"), palette.muted
                font = number_font(
                    min(
                        max(int(1.6 * box.width() / max(len(text), 1)), 8),
                        15 if min(left, right) > -1 or left != right else 11,
                    )
                )
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class AlgebraPage(Lab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.entry = (1, 2)
        self.units, self.terms = (
            _TimesTable(store, "Table of units", self),
            _TimesTable(store, "Terms of pq", self),
        )
        self.units.setFixedSize(200, 160)
        self._rule, self._result = Numbers("Rule", size=13, wrap=True), Numbers("pq", size=14, wrap=True)
        self._sums = [
            Numbers(f"Part {name}", tone, wrap=True) for name, tone in zip(_NAMES, ("", *"XYZ"), strict=True)
        ]
        law = Text(
            "Going round i, j, k gives the next one. Going back gives its negative, so order matters.",
            "muted",
            wrap=True,
        )
        rules = row(
            self.units,
            column(
                None, Text("i² = j² = k² = ijk = −1", bold=True, size=14), law, self._rule, None, spacing=8
            ),
            spacing=18,
        )
        rules.setStretch(1, 1)
        product = column(self.terms, *self._sums, self._result, spacing=3, margins=(12, 6, 12, 10))
        product.setStretch(0, 1)
        swap = button("Swap p and q", lambda: self.change("Swap", p=self.numbers.q, q=self.numbers.p))
        self.keys_go_to = self.terms
        self.lay_out(
            (
                NumbersEditor(store, "p", "p", ("w", "x", "y", "z")),
                NumbersEditor(store, "q", "q", ("w", "x", "y", "z")),
                row(swap, None),
            ),
            "Point at a cell: the four terms of one colour add up to one part of the product. Drag "
            "sideways on a "
            "field, and watch |pq| keep up with |p||q|. Swap p and q, and see which terms change sign.",
            (frame(column(section("The units", rules), margins=(12, 8, 12, 8))), rule(), frame(product)),
            (0, 0, 1),
        )

    def point_at(self, left: int, right: int) -> None:
        if 0 <= left < 4 and 0 <= right < 4 and (left, right) != self.entry:
            self.entry = left, right
            self.work_out()

    def work_out(self) -> None:
        p, q = Quaternion(*self.numbers.p), Quaternion(*self.numbers.q)
        pq, (left, right), (sign, unit) = p * q, self.entry, unit_product(*self.entry)
        self.terms.factors = p, q
        self.units.update()
        self.terms.update()
        self._rule.setText(f"{_NAMES[left]}·{_NAMES[right]} = {'−' if sign < 0 else ''}{_NAMES[unit]}")
        for index, (line, part) in enumerate(zip(self._sums, pq, strict=True)):
            line.setText(f"{_NAMES[index]}: {products(terms(p, q, index), 4)} =\u00a0{short(part)}")
        self._result.setText(f"pq = {with_units(pq)}")
        squares = " + ".join(f"{factor(part, 4)}²" for part in q)
        self.cards.show_cards(
            Worked(
                "The other order",
                "qp",
                f"= {with_units(q * p)}",
                "The same as pq, here." if not Pair.of(p.vector, q.vector).area else "Not pq.",
            ),
            Worked("Conjugate", "q* = w − xi − yj − zk", f"= {with_units(q.conjugate())}"),
            Worked("Norm", "|q| = √(w² + x² + y² + z²)", f"= √({squares}) =\u00a0{short(q.norm())}"),
            Worked(
                "Norms multiply", "|pq| = |p||q|", f"{short(pq.norm())} = {short(p.norm())}·{short(q.norm())}"
            ),
            *self._inverse_cards(q),
        )

    def _inverse_cards(self, q: Quaternion) -> list[Worked]:
        if not any(q):
            return [Worked("Inverse", "q⁻¹ = q*/|q|²", "", "The zero quaternion has none.", "warning")]
        slip = q * q.conjugate().normalised()
        harmless = (slip - UNITS[0]).norm() < 1e-5
        return [
            Worked(
                "Inverse",
                "q⁻¹ = q*/|q|²",
                f"= {with_units(q.inverse(), 3)}\nq·q⁻¹ = {short((q * q.inverse()).w)}",
            ),
            Worked(
                "Without the square",
                "q·(q*/|q|)",
                f"= {short(slip.w)}",
                "Tutorials often omit the square. "
                + (
                    "With |q| = 1, this mistake makes no difference."
                    if harmless
                    else "That leaves |q|, not 1."
                ),
                "muted" if harmless else "warning",
            ),
        ]
