"""An OpenGL view of one figure, with orbit, pan, zoom and drag handles."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from gimbalscope.core.vectors import Vec3
from gimbalscope.figures.drags import pick
from gimbalscope.figures.figure import Figure, Grab, LabelSpots, Pixel
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.scenery import VIEW_HANDLE, side_of
from gimbalscope.figures.sketch import Canvas
from gimbalscope.render.context import offscreen
from gimbalscope.ui.linked_models import shown_model
from gimbalscope.ui.store import Source, Store
from gimbalscope.ui.widgets.surfaces import surface_in
from gimbalscope.ui.widgets.view import View

# Takes the pointer, and whether to snap.
Drag = Callable[[Pixel, bool], object]

AXIS_VIEWS: dict[str, tuple[Qt.Key, Vec3]] = {
    "From Behind": (Qt.Key.Key_1, (0, 0, -1)),
    "From the Front": (Qt.Key.Key_2, (0, 0, 1)),
    "From the Right": (Qt.Key.Key_3, (1, 0, 0)),
    "From the Left": (Qt.Key.Key_4, (-1, 0, 0)),
    "From Above": (Qt.Key.Key_5, (0, 1, 0)),
    "From Below": (Qt.Key.Key_6, (0, -1, 0)),
}
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.2, Qt.Key.Key_Equal: 1.2, Qt.Key.Key_Minus: 1 / 1.2}
_SMOOTH_AFTER_MS = 20


class Viewer(QObject):
    """An orbit that one or more viewports share."""

    changed = Signal()

    def __init__(self, home: Orbit, frame_all: Callable[[Orbit], Orbit] | None = None) -> None:
        super().__init__()
        self.orbit = self.home = home
        self.moving = False
        self._frame_all = frame_all

    def set_orbit(self, orbit: Orbit, *, moving: bool = False) -> None:
        self.orbit, self.moving = orbit, moving
        self.changed.emit()

    def frame_all(self) -> None:
        self.set_orbit(self._frame_all(self.orbit) if self._frame_all else self.home)


class Viewport(QWidget, View):
    """Redraws only when told to, and builds its figure only when it draws."""

    clicked = Signal(object)  # a pixel, pressed and released beside every handle
    drawing = Signal()  # once for each frame

    def __init__(
        self,
        store: Store,
        name: str,
        viewer: Viewer | None,
        build: Callable[[Canvas], Figure],
        start_drag: Callable[[Grab], Drag | None] = lambda _: None,
    ) -> None:
        super().__init__()
        self.viewer = viewer
        self._store, self._build, self._start_drag = store, build, start_drag
        self._figure: Figure | None = None
        self._label_spots, self._film_label_spots = LabelSpots(), LabelSpots()
        self._active = ""
        self._drawn_for: Source | None = None
        self._surface = surface_in(self, self._next_frame)
        self._drag: Drag | None = None
        self._gesture = object()
        self._navigation: QPointF | None = None
        self._press: QPointF | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(140, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        store.redraw_needed.connect(self.redraw)
        store.assets.arrived.connect(self._start_anew)
        if viewer:
            viewer.changed.connect(self.redraw)

    def redraw(self) -> None:
        self._figure = None
        self._surface.redraw()

    def canvas(self) -> Canvas:
        orbit = self.viewer.orbit if self.viewer else Orbit(0, 0, 1)
        return Canvas(
            self.width(), self.height(), self._store.palette, orbit, self._active, shown_model(self._store)
        )

    def figure(self) -> Figure:
        if self._figure is None or (self._figure.width, self._figure.height) != (self.width(), self.height()):
            self._figure = self._build(self.canvas())
            self._figure.label_spots = self._label_spots
        return self._figure

    def picture(self) -> QImage:
        return self._surface.picture()

    def start_film(self) -> None:
        self._film_label_spots = LabelSpots()

    def film_picture(self, size: QSize) -> QImage:
        """Drawn anew at that size, so that its labels stay sharp."""
        canvas = replace(self.canvas(), width=size.width(), height=size.height(), active="")
        return offscreen().picture(replace(self._build(canvas), label_spots=self._film_label_spots), 1)

    def ready(self) -> bool:
        return self._surface.ready()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        self._surface.resize(self.size())

    def showEvent(self, event: QShowEvent, /) -> None:
        self._start_anew()

    def _start_anew(self) -> None:
        self._drawn_for = None

    def _next_frame(self) -> tuple[Figure, bool]:
        moving = (
            self._store.dragging or self._store.playing or (self.viewer is not None and self.viewer.moving)
        )
        is_new, self._drawn_for = self._drawn_for is not self._store.source, self._store.source
        if is_new and not moving and offscreen().is_software and offscreen().is_watched:
            # A new picture appears sooner as a quick frame, and the smooth one follows.
            moving = True
            QTimer.singleShot(_SMOOTH_AFTER_MS, self, self._surface.redraw)
        self.drawing.emit()
        return self.figure(), moving

    def _hover(self, grab: Grab | None) -> None:
        if (key := grab.key if grab else "") != self._active:
            self._active = key
            is_button = key.startswith(VIEW_HANDLE)
            shape = Qt.CursorShape.PointingHandCursor if is_button else Qt.CursorShape.OpenHandCursor
            self.setCursor(shape if key else Qt.CursorShape.ArrowCursor)
            self.redraw()

    def _pick(self, event: QMouseEvent) -> Grab | None:
        return pick(self.figure(), (event.position().x(), event.position().y()))

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.RightButton or self._drag:
            return
        grab = self._pick(event) if event.button() == Qt.MouseButton.LeftButton and not _pans(event) else None
        if grab and self.viewer and grab.key.startswith(VIEW_HANDLE):
            self.viewer.set_orbit(self.viewer.orbit.seen_from(side_of(grab.key)))
        elif grab and (drag := self._start_drag(grab)):
            self._hover(grab)
            self._drag, self._gesture = drag, object()
        else:
            self._navigation = event.position()
            self._press = (
                event.position() if grab is None and event.button() == Qt.MouseButton.LeftButton else None
            )

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        at = event.position()
        if self._drag:
            with self._store.gesture(self._gesture, dragging=True):
                self._drag((at.x(), at.y()), bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif self._navigation is not None:
            if self._press is not None and (at - self._press).manhattanLength() < 4:
                return
            self._press = None
            step, self._navigation = at - self._navigation, at
            self._navigate(step.x(), step.y(), pan=_pans(event), moving=True)
        elif event.buttons() == Qt.MouseButton.NoButton:
            self._hover(self._pick(event))

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        press, self._press = self._press, None
        self._end_motion()
        if press is not None:
            self.clicked.emit((press.x(), press.y()))
        self._hover(self._pick(event))

    def _end_motion(self) -> None:
        self._drag = self._navigation = None
        self._store.end_drag()
        if self.viewer and self.viewer.moving:
            self.viewer.set_orbit(self.viewer.orbit)

    def leaveEvent(self, event: QEvent, /) -> None:
        if not self._drag:
            self._hover(None)

    def _navigate(self, right: float, down: float, *, pan: bool, moving: bool = False) -> None:
        if self.viewer:
            orbit = self.viewer.orbit
            moved = (
                orbit.panned(right, down, min(self.width(), self.height()))
                if pan
                else orbit.turned(right, down)
            )
            self.viewer.set_orbit(moved, moving=moving)

    def _zoom(self, factor: float) -> None:
        if self.viewer and not self._drag:
            self.viewer.set_orbit(self.viewer.orbit.zoomed(factor))

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        """A wheel zooms. Two fingers on a trackpad orbit, or pan with Shift."""
        on_trackpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if on_trackpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier and not self._drag:
            step = event.pixelDelta()
            self._navigate(step.x(), step.y(), pan=_pans(event))
        else:
            self._zoom(1.001 ** event.angleDelta().y())

    def event(self, event: QEvent, /) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._zoom(max(1 + event.value(), 0.5))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        key, sides = Qt.Key(event.key()), dict(AXIS_VIEWS.values())
        if self._drag:
            if key == Qt.Key.Key_Escape:
                self._store.cancel(self._gesture)
                self._end_motion()
        elif self.viewer is None:
            super().keyPressEvent(event)
        elif key in _ARROWS:
            right, down = _ARROWS[key]
            self._navigate(
                25 * right, 25 * down, pan=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key])
        elif key in sides:
            self.viewer.set_orbit(self.viewer.orbit.seen_from(sides[key]))
        elif key == Qt.Key.Key_F:
            self.viewer.frame_all()
        elif key == Qt.Key.Key_Home:
            self.viewer.set_orbit(self.viewer.home)
        else:
            super().keyPressEvent(event)


def _pans(event: QMouseEvent | QWheelEvent) -> bool:
    return bool(
        event.modifiers() & Qt.KeyboardModifier.ShiftModifier or event.buttons() & Qt.MouseButton.MiddleButton
    )
