"""One frame of a film: the workspace's views and plots as they are arranged, over a caption."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from gimbalscope.figures.palette import Palette
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.view import Filmed, closed_up

_TALLEST = 720  # without the caption
_LEAST_WIDTH, _LINE, _MARGIN = 480, 20, 10


class FilmFrames:
    def __init__(self, workspace: QWidget, palette: Palette, widest: int, caption_lines: int) -> None:
        children: list[object] = [each for each in workspace.findChildren(QWidget) if each.isVisible()]
        self._parts = [each for each in children if isinstance(each, Filmed)]
        self._palette = palette
        for part in self._parts:
            part.start_film()
        boxes = [QRect(part.widget.mapToGlobal(QPoint()), part.widget.size()) for part in self._parts]
        left, top = min(box.x() for box in boxes), min(box.y() for box in boxes)
        across = [(box.x() - left, box.x() - left + box.width()) for box in boxes]
        down = [(box.y() - top, box.y() - top + box.height()) for box in boxes]
        width, height = (max(end for _, end in closed_up(spans)) for spans in (across, down))
        scale = min(widest / width, _TALLEST / height, 1)
        self._width, self._height = max(round(width * scale), _LEAST_WIDTH), round(height * scale)
        across, down = closed_up(across, self._width / width), closed_up(down, scale)
        self._cells = [
            QRect(x, y, right - x, bottom - y) for (x, right), (y, bottom) in zip(across, down, strict=True)
        ]
        self.size = QSize(self._width, self._height + caption_lines * _LINE + _MARGIN + 3)

    def draw(self, lines: Sequence[str], note: str, share: float) -> NDArray[np.uint8]:
        """`note` stands at the right of the last line, and `share` of the film has been played."""
        image, palette = QImage(self.size, QImage.Format.Format_RGBX8888), self._palette
        image.fill(QColor(palette.canvas))
        pictures = [
            part.film_picture(cell.size()) for part, cell in zip(self._parts, self._cells, strict=True)
        ]
        with QPainter(image) as painter:
            for picture, cell in zip(pictures, self._cells, strict=True):
                painter.drawImage(cell, picture)
            for cell in self._cells:  # a rule between neighbours; those at the edges fall outside
                painter.fillRect(cell.x() - 1, cell.y(), 1, cell.height(), QColor(palette.border))
                painter.fillRect(cell.x(), cell.y() - 1, cell.width(), 1, QColor(palette.border))
            painter.fillRect(0, self._height, self._width, self.size.height(), QColor(palette.panel))
            painter.fillRect(0, self._height, self._width, 3, QColor(palette.border))
            painter.fillRect(0, self._height, round(share * self._width), 3, QColor(palette.accent))
            self._write(painter, lines, note)
        return np.frombuffer(image.constBits(), np.uint8).reshape(-1, self._width, 4)[..., :3].copy()

    def _write(self, painter: QPainter, lines: Sequence[str], note: str) -> None:
        font = number_font(13)
        painter.setFont(font)
        metrics, middle = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        for index, line in enumerate(lines):
            box = QRect(
                _MARGIN, self._height + 3 + _MARGIN // 2 + index * _LINE, self._width - 2 * _MARGIN, _LINE
            )
            painter.setPen(QColor(self._palette.muted))
            if index == len(lines) - 1:
                painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, note)
                box.setWidth(box.width() - metrics.horizontalAdvance(note) - _MARGIN)
            painter.setPen(QColor(self._palette.muted if index else self._palette.text))
            painter.drawText(box, middle, metrics.elidedText(line, Qt.TextElideMode.ElideRight, box.width()))
