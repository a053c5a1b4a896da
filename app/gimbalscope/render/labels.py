"""Draws a figure's labels, each with a halo that keeps it readable over anything."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QImage, QPainter
from PySide6.QtOpenGL import QOpenGLPaintDevice

from gimbalscope.figures.figure import Figure

_HALO = 2
_HALO_OFFSETS = ((-1, -1), (1, -1), (-1, 1), (1, 1), (-1.6, 0), (1.6, 0), (0, -1.6), (0, 1.6))


@lru_cache(maxsize=256)
def _sprite(text: str, colour: str, halo: str, bold: bool, ratio: float) -> QImage:
    """Text drawn by the processor is sharper than by OpenGL, and Qt keeps the image's texture."""
    font = QGuiApplication.font()
    font.setPixelSize(11)
    font.setBold(bold)
    metrics = QFontMetricsF(font)
    width, height = metrics.horizontalAdvance(text) + 2 * _HALO, metrics.height() + 2 * _HALO
    image = QImage(
        math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_RGBA8888_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    baseline = QPointF(_HALO, _HALO + metrics.ascent())
    with QPainter(image) as painter:
        painter.setFont(font)
        if halo != colour:
            painter.setPen(QColor(halo))
            for offset in _HALO_OFFSETS:
                painter.drawText(baseline + QPointF(*offset), text)
        painter.setPen(QColor(colour))
        painter.drawText(baseline, text)
    return image


def _clear_of(box: QRectF, taken: list[QRectF], figure: Figure) -> QRectF:
    """Inside the view, and moved up or down off the labels before it."""
    box.moveLeft(max(min(box.left(), figure.width - box.width() - 2), 2))
    for shift in (0, 7, -7, 14, -14, 21, -21, 28, -28):
        moved = box.translated(0, shift)
        moved.moveTop(max(min(moved.top(), figure.height - box.height() - 2), 2))
        if not any(moved.adjusted(0, _HALO, 0, -_HALO).intersects(other) for other in taken):
            return moved
    return box


def draw_labels(figure: Figure, size: QSize, ratio: float) -> None:
    """Into the current framebuffer. A painter on the widget would be redirected while it is being grabbed."""
    device = QOpenGLPaintDevice(size)
    device.setDevicePixelRatio(ratio)
    with QPainter(device) as painter:
        _paint(painter, figure, ratio)


def _paint(painter: QPainter, figure: Figure, ratio: float) -> None:
    taken: list[QRectF] = []
    for label in sorted(figure.labels, key=lambda label: not label.pinned):
        sprite = _sprite(label.text, label.colour, figure.background, label.bold, ratio)
        size = sprite.deviceIndependentSize()
        box = QRectF(
            QPointF(
                label.at[0] - label.align[0] * size.width(), label.at[1] - label.align[1] * size.height()
            ),
            size,
        )
        box = box if label.pinned else _clear_of(box, taken, figure)
        taken.append(box)
        painter.drawImage(
            QPointF(round(box.left() * ratio) / ratio, round(box.top() * ratio) / ratio), sprite
        )
