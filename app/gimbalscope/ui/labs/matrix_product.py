"""A product of two matrices. Pointing at an entry lights up its row and column, and spells out their sum."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from gimbalscope.core import Refused
from gimbalscope.core.labs import plane
from gimbalscope.core.vectors import Array
from gimbalscope.formats.display.numbers import trimmed, true_minus
from gimbalscope.formats.display.worked import products, short
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font, translucent
from gimbalscope.ui.widgets.basics import Numbers

ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_GAP, _TITLE = 14, 18


def _cell_text(value: float) -> str:
    if 0.01 <= abs(value) < 10:
        return true_minus(trimmed(value, 2))
    return next((text for digits in (4, 3) if len(text := short(value, digits)) < 7), short(value, 2))


class MatrixProduct(QWidget):
    """The right factor stands over the product, and the left one beside it; or all three stand `in_line`."""

    def __init__(
        self,
        store: Store,
        name: str,
        *,
        in_line: bool = False,
        largest: int = 11,
        left_is_probe: bool = False,
    ) -> None:
        """`left_is_probe` swaps the factors' colours, to match a picture."""
        super().__init__()
        self._left_is_probe = left_is_probe
        self._store, self._in_line, self._largest = store, in_line, largest
        self._names = ("", "", "")
        self.matrices: list[Array] = [np.eye(3)] * 3
        self.entry = (0, 0)
        self.spelled = Numbers(f"{name} entry", size=largest if largest < 14 else 14, wrap=True)
        self.spelled.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(200, round(self._extent(self._largest)[1]) + 2)

    def show_product(self, left: Array, right: Array, names: tuple[str, str, str]) -> Refused | None:
        """Returns why there is no product, if there is none."""
        shapes, refusal = [matrix.shape for matrix in self.matrices], None
        self.matrices, self._names = [left, right], names
        try:
            self.matrices.append(plane.product(left, right))
        except Refused as cause:
            refusal = cause
        if shapes != [matrix.shape for matrix in self.matrices]:
            self.updateGeometry()
        self._point_at(*self.entry)
        return refusal

    def _point_at(self, row: int, column: int) -> None:
        left, right, *result = self.matrices
        row, column = self.entry = (min(max(row, 0), len(left) - 1), min(max(column, 0), right.shape[1] - 1))
        self.spelled.show_text(
            (
                f"{products(zip(left[row], right[:, column], strict=True), 4)} "
                f"=\u00a0{short(result[0][row, column], 4)}"
            )
            if result
            else ""
        )
        self.update()

    def _cell(self, size: float) -> tuple[float, float]:
        return 3.9 * size, (1.6 if self._largest < 14 else 2.2) * size

    def _corners(self, size: float) -> list[tuple[float, float]]:
        (width, height), (left, right, *_) = self._cell(size), self.matrices
        if self._in_line:
            second = left.shape[1] * width + _GAP
            return [(0, _TITLE), (second, _TITLE), (second + right.shape[1] * width + _GAP + 8, _TITLE)]
        x, y = left.shape[1] * width + _GAP, _TITLE + len(right) * height + _GAP / 2
        return [(0, y), (x, _TITLE), (x, y)]

    def _extent(self, size: float) -> tuple[float, float]:
        (width, height), (x, y), (left, right, *_) = self._cell(size), self._corners(size)[2], self.matrices
        return x + right.shape[1] * width, y + len(left) * height + _TITLE * (not self._in_line)

    def _font_size(self) -> int:
        fitting = (s for s in range(self._largest, 6, -1) if self._extent(s)[0] < self.width())
        return next((size for size in fitting if self._extent(size)[1] < self.height()), 7)

    def block(self, which: int, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        size = self._font_size()
        (width, height), (x, y), extent = self._cell(size), self._corners(size)[which], self._extent(size)
        x, y = x + (self.width() - extent[0]) / 2, y + (self.height() - extent[1]) / 2
        return QRectF(x + column * width, y + row * height, columns * width, rows * height)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        first, at = self.block(2, 0, 0), event.position()
        if self.block(2, 0, 0, len(self.matrices[0]), self.matrices[1].shape[1]).contains(at):
            self._point_at(
                int((at.y() - first.y()) // first.height()), int((at.x() - first.x()) // first.width())
            )

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self._point_at(self.entry[0] + step[0], self.entry[1] + step[1])
        else:
            super().keyPressEvent(event)

    def _colour(self, which: int) -> str:
        palette = self._store.palette
        factors = (palette.probe, palette.ray) if self._left_is_probe else (palette.ray, palette.probe)
        return (*factors, palette.accent)[which]

    def paintEvent(self, event: QPaintEvent, /) -> None:
        palette, (row, column), (left, right, *result) = self._store.palette, self.entry, self.matrices
        lit = (
            (self.block(0, row, 0, 1, left.shape[1]), self._colour(0)),
            (self.block(1, 0, column, len(right), 1), self._colour(1)),
            (self.block(2, row, column), palette.accent if result else palette.error),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (box, colour) in enumerate(lit):
                painter.setPen(QColor(colour) if index == 2 and self.hasFocus() else QColor(0, 0, 0, 0))
                painter.setBrush(translucent(colour, 0.34 if index == 2 else 0.2))
                painter.drawRoundedRect(box.adjusted(2, 1, -2, -1), 4, 4)
            for which, matrix in enumerate(self.matrices):
                self._paint_matrix(painter, which, matrix)
            if not result:
                painter.setPen(QColor(palette.error))
                painter.drawText(lit[2][0], Qt.AlignmentFlag.AlignCenter, f"{left.shape[1]} ≠ {len(right)}")

    def _paint_matrix(self, painter: QPainter, which: int, matrix: Array) -> None:
        palette, box, first = (
            self._store.palette,
            self.block(which, 0, 0, *matrix.shape),
            self.block(which, 0, 0),
        )
        painter.setPen(QPen(QColor(palette.muted), 1))
        for x, lip in ((round(box.left()) + 0.5, 4), (round(box.right()) - 0.5, -4)):
            top, bottom = round(box.top()) + 0.5, round(box.bottom()) - 0.5
            painter.drawPolyline(
                [QPointF(*at) for at in ((x + lip, top), (x, top), (x, bottom), (x + lip, bottom))]
            )
        font = self.font()
        font.setPixelSize(max(11, self._font_size() - 3))
        font.setBold(True)
        painter.setFont(font)
        if self._in_line and which:
            sign = QRectF(
                box.left() - _GAP - 8 * (which - 1), box.top(), _GAP + 8 * (which - 1), box.height()
            )
            painter.drawText(sign, Qt.AlignmentFlag.AlignCenter, " ·="[which])
        above = self._in_line or which == 1
        title = QRectF(
            box.left() - 8, box.top() - _TITLE if above else box.bottom(), box.width() + 16, _TITLE
        )
        painter.setPen(QColor(self._colour(which)))
        painter.drawText(title, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, self._names[which])
        for (row, column), entry in np.ndenumerate(matrix):
            text = _cell_text(float(entry))
            painter.setPen(QColor(palette.muted if text == "0" else palette.text))
            cell = first.translated(column * first.width(), row * first.height())
            painter.setFont(number_font(min(self._font_size(), int(1.6 * cell.width() / len(text)))))
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
