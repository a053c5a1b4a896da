"""The two ways in which a drawn figure reaches the window.

With a graphics card, Qt composes the window from textures. In software that alone takes longer than
drawing the figure, for every pixel of the window, so there the picture is copied in like any other.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from gimbalscope.figures.figure import Figure
from gimbalscope.render.context import offscreen

# Gives the figure to draw, and whether it is moving.
NextFrame = Callable[[], tuple[Figure, bool]]


@contextmanager
def _failure_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # one that passes through Qt's painting can end the process
        sys.excepthook(type(error), error, error.__traceback__)


class SoftwareSurface(QWidget):
    def __init__(self, parent: QWidget, next_frame: NextFrame) -> None:
        super().__init__(parent)
        self._next_frame = next_frame
        self._image: QImage | None = None
        self._background = QColor()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def redraw(self) -> None:
        self._image = None
        self.update()

    def picture(self) -> QImage:
        ratio = self.devicePixelRatioF()
        if self._image is None or self._image.devicePixelRatio() != ratio:
            figure, moving = self._next_frame()
            self._background = QColor(figure.background)
            self._image = offscreen().picture(figure, ratio, moving=moving)
        return self._image

    def ready(self) -> bool:
        return True

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        self._image = None

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with _failure_reported(), QPainter(self) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            picture = self.picture()
            if not self.devicePixelRatioF().is_integer():  # rounding may leave a line of pixels beside it
                painter.fillRect(self.rect(), self._background)
            painter.drawImage(0, 0, picture)


class CardSurface(QOpenGLWidget):
    def __init__(self, parent: QWidget, next_frame: NextFrame) -> None:
        super().__init__(parent)
        self._next_frame, self._resizing = next_frame, False

    def redraw(self) -> None:
        self.update()

    def picture(self) -> QImage:
        return self.grabFramebuffer()

    def ready(self) -> bool:
        return self.isValid()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        # Qt would draw here and now, perhaps in the middle of its owner's refresh, and then once again.
        self._resizing = True
        super().resizeEvent(event)
        self._resizing = False
        self.update()

    def paintGL(self) -> None:
        if not self._resizing:
            with _failure_reported():
                (figure, moving), size = self._next_frame(), self.size() * self.devicePixelRatioF()
                offscreen().paint(figure, size.width(), size.height(), moving=moving)


def surface_in(parent: QWidget, next_frame: NextFrame) -> SoftwareSurface | CardSurface:
    """The parent keeps the pointer, and must keep the surface at its own size."""
    surface = (SoftwareSurface if offscreen().is_software else CardSurface)(parent, next_frame)
    surface.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return surface
