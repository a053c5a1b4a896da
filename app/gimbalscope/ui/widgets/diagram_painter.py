"""Paints a diagram with Qt."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from gimbalscope.core.vectors import Array
from gimbalscope.figures.diagram import Diagram, Shape, Words
from gimbalscope.ui.theme import translucent

KNOB_RADIUS = 6.5
Mapping = Callable[[Array], Array]  # from the diagram's x and y to pixels


def _polygon(pixels: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def _within_reach(pixels: Array) -> Array:
    """Qt's rasteriser is slow far outside the picture. Far points are drawn in, in their own direction."""
    return np.asarray(pixels / np.maximum(abs(pixels).max(axis=1, keepdims=True) / 1e6, 1))


def _arrow_head(painter: QPainter, pixels: Array, shape: Shape, knobs: Array) -> Array:
    """Returns the shaft. An arrow that ends in a knob stops at its rim."""
    from_tip = np.append(0, np.cumsum(np.hypot(*np.diff(pixels[::-1], axis=0).T)))
    inset = KNOB_RADIUS * bool((abs(knobs - pixels[-1]).max(axis=1) < 0.5).any())
    length = min(5 + 3 * shape.width, 0.7 * (from_tip[-1] - inset))
    if length < 2:
        return pixels
    tip, base = (
        np.array([np.interp(s, from_tip, c) for c in pixels[::-1].T]) for s in (inset, inset + length)
    )
    wing = 0.4 * (tip - base)[::-1] * (1, -1)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.drawPolygon(_polygon(np.array([tip, base + wing, base - wing])))
    return np.vstack([pixels[from_tip[::-1] > inset + length], base])


def _paint_shape(painter: QPainter, shape: Shape, pixels: Array, knobs: Array) -> None:
    colour = translucent(shape.colour, shape.alpha)
    painter.setBrush(colour)
    if shape.kind == "area":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPolygon(_polygon(pixels), Qt.FillRule.WindingFill)
        return
    if shape.kind == "arrow":
        pixels = _arrow_head(painter, pixels, shape, knobs)
    pen = QPen(colour, shape.width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if shape.kind == "dashes" and abs(pixels).max() < 1e4:
        pen.setDashPattern([3, 4])
    painter.setPen(pen)
    if shape.kind == "dots":
        painter.drawPoints(_polygon(pixels))
    elif shape.kind == "segments":
        painter.strokePath(pg.arrayToQPath(*pixels.T, "pairs"), pen)
    else:
        painter.drawPolyline(_polygon(pixels))


def _write(painter: QPainter, box: QRectF, text: str, colour: str, backing: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(backing, 0.72))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _box_for(painter: QPainter, text: str, bold: bool) -> QRectF:
    font = painter.font()
    font.setPixelSize(12)
    font.setBold(bold)
    painter.setFont(font)
    return QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, 16)


def _place(box: QRectF, words: Words, to_pixels: Mapping, area: QRectF, taken: list[QRectF]) -> bool:
    """Goes round the point until the box is clear of the earlier ones."""
    at = to_pixels(words.at)
    if not area.adjusted(-2, -2, 2, 2).contains(*at.tolist()):
        return False
    away = (0, 0) if words.away_from is None else at - to_pixels(words.away_from)
    heading = math.atan2(away[1], away[0]) if any(away) else math.pi / 2
    for turn in (0, 0.7, -0.7, 1.5, -1.5, 2.3, -2.3, math.pi, 0):
        x, y = math.cos(heading + turn), math.sin(heading + turn)
        reach = words.gap + min(box.width() / 2 / max(abs(x), 1e-9), box.height() / 2 / max(abs(y), 1e-9))
        reach *= words.away_from is not None or turn != 0
        box.moveCenter(QPointF(at[0] + reach * x, at[1] + reach * y))
        box.moveLeft(min(max(box.left(), area.left()), area.right() - box.width()))
        box.moveTop(min(max(box.top(), area.top()), area.bottom() - box.height()))
        if not any(box.intersects(other) for other in taken):
            break
    return True


def paint_diagram(painter: QPainter, diagram: Diagram, to_pixels: Mapping, area: QRectF, active: str) -> None:
    palette, knobs = diagram.palette, to_pixels(np.reshape([knob.at for knob in diagram.knobs], (-1, 2)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(area)
    for shape in diagram.shapes:
        if len(shape.points):
            _paint_shape(painter, shape, _within_reach(to_pixels(shape.points)), knobs)
    taken = [QRectF(x - 7, y - 7, 14, 14) for x, y in knobs.tolist()]
    for line, (text, colour) in enumerate(diagram.captions):
        taken.append(
            _box_for(painter, text, line == 0).translated(area.left() + 5, area.top() + 3 + 17 * line)
        )
        _write(painter, taken[-1], text, colour, palette.canvas)
    for words in diagram.labels:
        box = _box_for(painter, words.text, words.bold)
        if _place(box, words, to_pixels, area, taken):
            _write(painter, box, words.text, words.colour, palette.canvas)
            taken.append(box)
    for knob, (x, y) in zip(diagram.knobs, _within_reach(knobs).tolist(), strict=True):
        painter.setPen(QPen(QColor(palette.text if knob.key == active else palette.canvas), 2))
        painter.setBrush(QColor(knob.colour))
        painter.drawEllipse(QPointF(x, y), KNOB_RADIUS + 0.5, KNOB_RADIUS + 0.5)
