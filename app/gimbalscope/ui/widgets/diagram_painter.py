"""Paints a diagram with Qt."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from gimbalscope.core.vectors import Array
from gimbalscope.figures.diagram import Diagram, Shape
from gimbalscope.figures.figure import Label, LabelSpots
from gimbalscope.figures.ink import FAINT, Ink
from gimbalscope.figures.placement import place_labels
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


def _use_font(painter: QPainter, bold: bool) -> None:
    font = painter.font()
    font.setPixelSize(12)
    font.setBold(bold)
    painter.setFont(font)


def _labels(diagram: Diagram, to_pixels: Mapping, area: QRectF) -> list[Label]:
    """In pixels from the area's corner."""
    labels = [
        Label(text, (5, 3 + 17 * line), colour, (0, 0), bold=line == 0, pinned=True)
        for line, (text, colour) in enumerate(diagram.captions)
    ]
    for words in diagram.labels:
        x, y = (at := to_pixels(words.at)).tolist()
        if area.adjusted(-2, -2, 2, 2).contains(x, y):
            away = None if words.away_from is None else tuple((at - to_pixels(words.away_from)).tolist())
            place = (x - area.left(), y - area.top())
            labels.append(Label(words.text, place, words.colour, bold=words.bold, away=away, gap=words.gap))
    return labels


def _paint_labels(painter: QPainter, labels: list[Label], ink: Ink, spots: LabelSpots, backing: str) -> None:
    sizes = []
    for label in labels:
        _use_font(painter, label.bold)
        sizes.append((painter.fontMetrics().horizontalAdvance(label.text) + 6.0, 16.0))
    placed = place_labels(labels, sizes, ink, spots)
    if captions := [box for label, box, _ in placed if label.pinned]:
        # One opaque patch, so that no axis or grid line runs between or through them.
        _, _, right, bottom = np.max(captions, axis=0).tolist()
        painter.fillRect(QRectF(1, 0, right + 5, bottom + 5), QColor(backing))
    for label, (left, top, right, bottom), leader in placed:
        if leader:
            painter.setPen(translucent(label.colour, 0.7))
            painter.drawLine(*(QPointF(*end) for end in leader))
        _use_font(painter, label.bold)
        _write(painter, QRectF(left, top, right - left, bottom - top), label.text, label.colour, backing)


def paint_diagram(
    painter: QPainter, diagram: Diagram, to_pixels: Mapping, area: QRectF, active: str, spots: LabelSpots
) -> None:
    palette, knobs = diagram.palette, to_pixels(np.reshape([knob.at for knob in diagram.knobs], (-1, 2)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(area)
    ink, corner = Ink(area.width(), area.height()), area.topLeft().toTuple()
    lines = []
    for shape in diagram.shapes:
        if len(shape.points):
            pixels = _within_reach(to_pixels(shape.points))
            _paint_shape(painter, shape, pixels, knobs)
            if diagram.labels and shape.kind in ("line", "dashes", "arrow") and shape.alpha > FAINT:
                lines.append(pixels - corner)
    if lines:
        ink.add_segments(np.vstack([line[:-1] for line in lines]), np.vstack([line[1:] for line in lines]))
    ink.add_discs(knobs - corner, KNOB_RADIUS)
    painter.translate(area.topLeft())
    _paint_labels(painter, _labels(diagram, to_pixels, area), ink, spots, palette.canvas)
    painter.translate(-area.topLeft())
    for knob, (x, y) in zip(diagram.knobs, _within_reach(knobs).tolist(), strict=True):
        painter.setPen(QPen(QColor(palette.text if knob.key == active else palette.canvas), 2))
        painter.setBrush(QColor(knob.colour))
        painter.drawEllipse(QPointF(x, y), KNOB_RADIUS + 0.5, KNOB_RADIUS + 0.5)
