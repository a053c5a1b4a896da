"""A pyqtgraph plot that is drawn once into a picture, so that moving its cursor costs almost nothing."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from gimbalscope.figures.palette import Palette
from gimbalscope.render.context import offscreen
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import translucent
from gimbalscope.ui.widgets.view import Filmed

_LINE = 20
_AFTER_THE_VIEW_MS = 60
Span = tuple[float, float]


class Curve(NamedTuple):
    x: ArrayLike
    y: ArrayLike  # NaN breaks the line
    colour: str
    name: str = ""
    dashed: bool = False
    margin: ArrayLike | None = None  # shades this far above and below


class Chart(NamedTuple):
    title: str
    curves: Sequence[Curve]
    x_range: Span | None = None
    y_range: Span | None = None
    x_unit: str = ""


def _power_text(exponent: float) -> str:
    return f"{10.0**exponent:g}" if -3 <= exponent <= 4 else f"1e{exponent:.0f}"


def style_axis(axis: pg.AxisItem, palette: Palette, font: QFont, density: float) -> None:
    font.setPixelSize(10)
    axis.setPen(palette.border)
    axis.setTextPen(palette.muted)
    axis.setStyle(tickFont=font, maxTickLevel=1, maxTextLevel=1)
    axis.setTickDensity(density)
    axis.setGrid(150)
    axis.setZValue(-1000)


class _XAxis(pg.AxisItem):  # type: ignore[misc]
    """Leaves out the numbers that would run into the unit at its right end."""

    unit_width = 0.0

    def generateDrawSpecs(self, painter: QPainter) -> object:
        if (specs := super().generateDrawSpecs(painter)) is None or not self.unit_width:
            return specs
        line, ticks, texts = specs
        return line, ticks, [text for text in texts if text[0].right() < self.width() - self.unit_width]


class AxesDrawer(pg.PlotWidget):  # type: ignore[misc]
    """Slow to make, so a window's plots share one. It lies outside the window, and is never seen."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, enableMenu=False, axisItems={"bottom": _XAxis("bottom")})
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.move(-20_000, 0)
        self.hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 4, 12, 2)
        self.show()

    @classmethod
    def of(cls, window: QWidget) -> "AxesDrawer":
        return window.findChild(cls, options=Qt.FindChildOption.FindDirectChildrenOnly) or cls(window)


class Plot(QWidget, Filmed):
    scrubbed = Signal(float)
    zoomed = Signal(float, float)  # about which x, and by what factor

    def __init__(
        self, store: Store, name: str, *, log_x: bool = False, log_y: bool = False, narrow: bool = False
    ) -> None:
        """A `narrow` one has its legend on a second line, under the title."""
        super().__init__()
        self._heading = _LINE + 15 * narrow
        self._store, self._logs = store, (log_x, log_y)
        self._key: Hashable = None
        self._build: Callable[[], Chart] = lambda: Chart("", ())
        self._drawn: Hashable = None
        self._picture, self._area, self._span = QPixmap(), QRectF(), (0.0, 1.0)
        self._axes, self._y_span = QPixmap(), (0.0, 1.0)
        self._axes_for: tuple[object, ...] | None = None
        self._cursor: float | None = None
        self._turn_comes = QTimer(self, interval=_AFTER_THE_VIEW_MS, singleShot=True)
        self._turn_comes.timeout.connect(self.update)
        store.assets.arrived.connect(self._let_the_view_go_first)
        self.chart, self._gesture = self._build(), object()
        self.setAccessibleName(name)
        self.setMinimumSize(120, 70)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def showEvent(self, event: QShowEvent, /) -> None:
        AxesDrawer.of(self.window())  # since no widget may be added while the window is being painted
        self._let_the_view_go_first()

    def _let_the_view_go_first(self) -> None:
        """Showing a new file's view, panels and plots all at once would hold the window too long."""
        if offscreen().is_watched:
            self._turn_comes.start()

    def show_chart(self, key: Hashable, build: Callable[[], Chart]) -> None:
        """`build` runs only when the key has changed and the plot is seen."""
        self._key, self._build = key, build
        if self._wanted != self._drawn:
            self.update()

    def show_cursor(self, x: float | None) -> None:
        if x != self._cursor:
            for place in (self._cursor, x):
                if (pixel := self._pixel_of(place)) is not None:
                    self.update(QRect(round(pixel) - 2, self._heading, 5, self.height()))
            self._cursor = x

    @property
    def _wanted(self) -> tuple[Hashable, ...]:
        return (
            self._key,
            self._store.dragging,
            self._store.palette,
            self.width(),
            self.height(),
            self.devicePixelRatioF(),
        )

    def _pixel_of(self, x: float | None) -> float | None:
        if x is None or (self._logs[0] and x <= 0):
            return None
        low, high = self._span
        share = ((math.log10(x) if self._logs[0] else x) - low) / (high - low)
        return self._area.left() + share * self._area.width() if -1e-9 <= share <= 1 + 1e-9 else None

    def _x_at(self, pixel: float) -> float:
        share = min(max((pixel - self._area.left()) / max(self._area.width(), 1), 0), 1)
        x = self._span[0] + share * (self._span[1] - self._span[0])
        return float(10**x if self._logs[0] else x)

    def _on_axis(self, axis: int, values: ArrayLike) -> np.ndarray:
        numbers = np.asarray(values, dtype=float)
        return np.log10(np.where(numbers > 0, numbers, np.nan)) if self._logs[axis] else numbers

    def _draw(self) -> None:
        chart = self.chart = self._build()
        points = [(self._on_axis(0, curve.x), self._on_axis(1, curve.y)) for curve in chart.curves]
        # During a drag the axes hold still, which is both calmer and quicker. So do those of fixed ranges.
        axes = (
            *self._wanted[2:],
            chart.x_unit,
            chart.x_range,
            None if self._store.dragging else chart.y_range,
        )
        is_fixed = chart.x_range and chart.y_range
        if self._store.dragging:
            is_same = self._axes_for is not None and axes[:-1] == self._axes_for[:-1]
        else:
            is_same = bool(is_fixed) and axes == self._axes_for
        if not is_same:
            self._draw_axes(chart, points)
        self._axes_for, self._drawn, self._picture = axes, self._wanted, self._axes.copy()
        (left, right), (low, high), area = self._span, self._y_span, self._area.translated(0, -self._heading)
        ratio = self.devicePixelRatioF()
        with QPainter(self._picture) as painter:
            painter.setClipRect(area)
            for curve, (x, y) in zip(chart.curves, points, strict=True):
                # Qt's wide, smooth lines are slow for a long curve.
                smooth = len(x) <= 600
                style = Qt.PenStyle.DashLine if curve.dashed else Qt.PenStyle.SolidLine
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
                painter.setPen(pg.mkPen(curve.colour, width=(1.6 if smooth else 1) * ratio, style=style))
                across, down = (x - left) / (right - left), (high - y) / (high - low)
                across, down = np.clip(across, -1e3, 1e3), np.clip(down, -10, 10)
                if curve.margin is not None:
                    reach = np.asarray(curve.margin) / (high - low)
                    edge = np.clip(np.append(down - reach, (down + reach)[::-1]), -10, 10)
                    band = pg.arrayToQPath(
                        area.left() + np.append(across, across[::-1]) * area.width(),
                        area.top() + edge * area.height(),
                    )
                    painter.fillPath(band, translucent(curve.colour, 0.22))
                if len(x):
                    painter.drawPath(
                        pg.arrayToQPath(
                            area.left() + across * area.width(), area.top() + down * area.height(), "finite"
                        )
                    )

    def _draw_axes(self, chart: Chart, points: list[tuple[np.ndarray, np.ndarray]]) -> None:
        drawer = AxesDrawer.of(self.window())
        palette, item = self._store.palette, drawer.getPlotItem()
        drawer.setBackground(palette.canvas)
        drawer.resize(self.width(), self.height() - self._heading)
        for index, (side, given) in enumerate((("bottom", chart.x_range), ("left", chart.y_range))):
            values = (
                self._on_axis(index, given) if given else np.concatenate([[], *(p[index] for p in points)])
            )
            values = values[np.isfinite(values)]
            low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
            if high - low <= 1e-9 * max(abs(high), 1):
                low, high = low - max(1, 1e-6 * abs(low)), high + max(1, 1e-6 * abs(high))
            (item.setYRange if index else item.setXRange)(low, high, padding=0.07 * index)
            axis = item.getAxis(side)
            style_axis(axis, palette, self.font(), 1.0 if index else 0.55)
            axis.setTicks(None)
            if self._logs[index]:
                powers = range(math.ceil(low), math.floor(high) + 1, 1 + int((high - low) / 6))
                marks = [(power, _power_text(power)) for power in powers]
                axis.setTicks(
                    [
                        marks
                        if len(marks) > 1
                        else [(v, f"{10**v:.3g}") for v in np.linspace(low, high, 5)[:-1].tolist()]
                    ]
                )
        item.getAxis("left").setWidth(46)
        font = self.font()
        font.setPixelSize(10)
        unit_width = QFontMetricsF(font).horizontalAdvance(chart.x_unit)
        has_own_line = unit_width > self.width() / 5
        x_axis = item.getAxis("bottom")
        x_axis.unit_width = 0 if has_own_line else unit_width
        x_axis.setHeight(28 if has_own_line else 16)
        item.layout.activate()
        self._axes = drawer.grab()
        with QPainter(self._axes) as painter:
            painter.setFont(font)
            painter.setPen(QColor(palette.muted))
            baseline = item.vb.sceneBoundingRect().bottom() + (24 if has_own_line else 11)
            painter.drawText(QPointF(self.width() - 6 - unit_width, baseline), chart.x_unit)
        self._area = item.vb.sceneBoundingRect().translated(0, self._heading)
        self._span, self._y_span = map(tuple, item.vb.viewRange())

    def _paint_heading(self, painter: QPainter) -> None:
        palette, font, chart = self._store.palette, self.font(), self.chart
        painter.fillRect(0, 0, self.width(), self._heading, QColor(palette.canvas))
        font.setPixelSize(11)
        named = [
            (chart.title, palette.text, None),
            *((c.name, c.colour, c.dashed) for c in chart.curves if c.name),
        ]
        x, drop = 10.0, 0
        for text, colour, dashed in named:
            font.setBold(dashed is None)
            painter.setFont(font)
            width = painter.fontMetrics().horizontalAdvance(text)
            if dashed is not None:
                if x + 15 + width > self.width():
                    break
                painter.setPen(
                    QPen(QColor(colour), 2, Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine)
                )
                painter.drawLine(QPointF(x, 12 + drop), QPointF(x + 10, 12 + drop))
                x += 14
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(x, 16 + drop), text)
            x += width + 10
            if dashed is None and self._heading > _LINE:
                x, drop = 10.0, self._heading - _LINE

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if self._wanted != self._drawn and self._turn_comes.isActive():
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(self._store.palette.canvas))
            return
        if self._wanted != self._drawn:
            self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, self._heading, self._picture)
            if event.rect().top() < self._heading:
                self._paint_heading(painter)
            if (x := self._pixel_of(self._cursor)) is not None:
                painter.setPen(QPen(QColor(self._store.palette.text), 1))
                painter.drawLine(round(x), round(self._area.top()), round(x), round(self._area.bottom()))

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            with self._store.gesture(self._gesture, dragging=True):
                self.scrubbed.emit(self._x_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        self._store.end_drag()

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        self.zoomed.emit(self._x_at(event.position().x()), 1.002 ** event.angleDelta().y())
