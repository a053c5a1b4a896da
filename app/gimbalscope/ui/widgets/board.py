"""A pyqtgraph canvas for one diagram, with pan, zoom and knobs to drag."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QGraphicsView

from gimbalscope.core.labs.plane import Vec2
from gimbalscope.core.vectors import Array
from gimbalscope.figures.diagram import Diagram
from gimbalscope.figures.figure import LabelSpots
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.diagram_painter import paint_diagram
from gimbalscope.ui.widgets.plot import style_axis
from gimbalscope.ui.widgets.view import View

# Takes a knob's key, where it is wanted, and whether to snap.
Move = Callable[[str, Vec2, bool], object]
_REACH = 13
_MAGNET = 4  # pixels within which a knob takes a round number
_PANS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOMS = {Qt.Key.Key_Plus: 1 / 1.2, Qt.Key.Key_Equal: 1 / 1.2, Qt.Key.Key_Minus: 1.2}


class Board(pg.PlotWidget, View):  # type: ignore[misc]
    """A `square` board is a plane, and is framed anew only when its subject leaves it. A graph always is."""

    def __init__(
        self,
        store: Store,
        name: str,
        draw: Callable[[Diagram], object],
        move: Move = lambda *_: None,
        *,
        square: bool = True,
    ) -> None:
        super().__init__(enableMenu=False)
        self._store, self._draw, self._move, self._square = store, draw, move, square
        self._diagram: Diagram | None = None
        self._label_spots = LabelSpots()
        self._styled: object = None
        self._framed: tuple[object, list[list[float]]] = (None, [])
        self._active, self._gesture = "", object()
        self._grip: Array | None = None  # from the pointer to the knob that it holds, in pixels
        self._box = self.getPlotItem().vb
        self.setAccessibleName(name)
        self.setMinimumSize(140, 110)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 6, 10, 2)
        self.getAxis("left").setWidth(32 if square else 46)
        self.getAxis("bottom").setHeight(16)
        self._box.setAspectLocked(square)
        self._box.setRange(xRange=(-1, 1), yRange=(-1, 1))
        self._box.setLimits(minXRange=1e-12, maxXRange=1e62, minYRange=1e-100, maxYRange=1e100)
        store.redraw_needed.connect(self._forget)
        # Queued, since its page may not yet have worked out the new numbers.
        store.redraw_needed.connect(self.redraw, Qt.ConnectionType.QueuedConnection)

    def _forget(self) -> None:
        self._diagram = None

    def redraw(self) -> None:
        self._forget()
        if self.isVisible():
            self._follow()
            self.viewport().update()

    def start_film(self) -> None:
        self._label_spots = LabelSpots()

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        self.redraw()

    def diagram(self) -> Diagram:
        if self._diagram is None:
            self._diagram = Diagram(self._store.palette)
            if self._square:
                for axis, colour in zip(np.eye(2), self._store.palette.axes, strict=False):
                    self._diagram.line([-1e3 * axis, 1e3 * axis], colour, 1, 0.45)
            self._draw(self._diagram)
        return self._diagram

    def _bounds(self) -> Array:
        points = np.vstack(self.diagram().subject or [np.eye(2)])
        low, high = points.min(axis=0), points.max(axis=0)
        pad = np.where(high - low > 1e-9 * abs(high), 0, np.maximum(abs(high) / 2, high == 0))
        return np.array([low - pad, high + pad]).T

    def frame_all(self) -> None:
        x, y = self._bounds().tolist()
        self._box.setRange(xRange=x, yRange=y, padding=0.16 if self._square else 0.07)

    def _follow(self) -> None:
        store = self._store
        if self._styled is not store.palette:
            self._styled = store.palette
            self.setBackground(store.palette.canvas)
            for side in ("left", "bottom"):
                style_axis(self.getAxis(side), store.palette, self.font(), 0.8 if self._square else 0.7)
        if self._grip is not None or (self._square and store.dragging):
            return
        bounds, seen = self._bounds(), np.array(self._box.viewRange())
        (source, framed), self._framed = self._framed, (store.source, bounds.tolist())
        strayed = (bounds[:, 0] < seen[:, 0]).any() or (bounds[:, 1] > seen[:, 1]).any()
        shrunk = (np.ptp(bounds, axis=1) < np.ptp(seen, axis=1) / 12).all()
        if source is not store.source or (
            bounds.tolist() != framed and (strayed or shrunk or not self._square)
        ):
            self.frame_all()

    def _scale_and_offset(self) -> tuple[Array, Array]:
        area, ((left, right), (low, high)) = self._box.sceneBoundingRect(), self._box.viewRange()
        scale = np.array([max(area.width(), 1) / (right - left), -max(area.height(), 1) / (high - low)])
        return scale, (area.left(), area.top()) - scale * (left, high)

    def pixels(self, points: Array) -> Array:
        scale, offset = self._scale_and_offset()
        return points * scale + offset

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        (scale, offset), area = self._scale_and_offset(), QRectF(self._box.sceneBoundingRect())
        with QPainter(self.viewport()) as painter:
            paint_diagram(
                painter,
                self.diagram(),
                lambda points: points * scale + offset,
                area,
                self._active,
                self._label_spots,
            )

    def _grab_at(self, pointer: QPointF) -> tuple[str, Array | None]:
        grips = {knob.key: self.pixels(knob.at) - pointer.toTuple() for knob in self.diagram().knobs[::-1]}
        key = min(grips, key=lambda key: math.hypot(*grips[key]), default="")
        return (key, grips[key]) if key and math.hypot(*grips[key]) <= _REACH else ("", None)

    def _hover(self, key: str) -> None:
        if key != self._active:
            self._active = key
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if key else Qt.CursorShape.ArrowCursor)
            self.viewport().update()

    def _point_at(self, pixel: Array, snap: bool) -> Vec2:
        """The diagram's point under a pixel, to the pixel's precision or snapped to a round number."""
        scale, offset = self._scale_and_offset()
        parts = []
        for value, per_unit in zip(((pixel - offset) / scale).tolist(), abs(scale).tolist(), strict=True):
            step = 10.0 ** math.ceil(math.log10(25 / per_unit))
            rounded = step * round(value / step)
            near = snap or abs(rounded - value) * per_unit < _MAGNET
            parts.append(round(rounded if near else value, math.ceil(math.log10(per_unit))) + 0.0)
        return parts[0], parts[1]

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.RightButton or self._grip is not None:
            return
        key, self._grip = self._grab_at(event.position())
        self._gesture = object()
        self._hover(key)
        if not key:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._grip is not None:
            snap = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            with self._store.gesture(self._gesture, dragging=True):
                self._move(self._active, self._point_at(self._grip + event.position().toTuple(), snap), snap)
        elif event.buttons() == Qt.MouseButton.NoButton:
            self._hover(self._grab_at(event.position())[0])
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        if self._grip is None:
            super().mouseReleaseEvent(event)
        self._let_go()

    def _let_go(self) -> None:
        self._grip = None
        self._store.end_drag()

    def leaveEvent(self, event: QEvent, /) -> None:
        if self._grip is None:
            self._hover("")

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Escape and self._grip is not None:
            self._store.cancel(self._gesture)
            self._let_go()
        elif key in (Qt.Key.Key_F, Qt.Key.Key_Home):
            self.frame_all()
        elif key in _PANS:
            self._box.translateBy((np.ptp(self._box.viewRange(), axis=1) * _PANS[key] / 10).tolist())
        elif key in _ZOOMS:
            self._box.scaleBy((_ZOOMS[key],) * 2)
        else:
            event.ignore()
