"""A path-traced picture, which clears as its samples arrive."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gimbalscope.core.labs import path_tracing
from gimbalscope.core.vectors import Array
from gimbalscope.figures.labs.random_3d import traced_view
from gimbalscope.figures.orbit import Orbit
from gimbalscope.model.sections.labs import Vec4
from gimbalscope.ui.jobs import Jobs
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.view import View

_SIZE = (240, 180)


class Shot(NamedTuple):
    spheres: tuple[Vec4, ...]
    orbit: Orbit
    bounces: int
    seed: int


def _expose(shot: Shot, index: int) -> tuple[Shot, int, Array]:
    view = traced_view(np.array(shot.spheres), shot.orbit, _SIZE[0] / _SIZE[1])
    return shot, index, path_tracing.exposure(*view, _SIZE, shot.bounces, shot.seed, index)


class TracedPicture(QWidget, View):
    """One sample of every pixel is one job, so a change waits for at most that."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._jobs, self._image = store, Jobs(self), QImage()
        self._shot: Shot | None = None  # the one that is wanted
        self._summed: Shot | None = None
        self._wanted = self.samples = 0
        self._sum: Array = np.zeros(0)
        self._jobs.finished.connect(self._add)
        self.setAccessibleName("Path-traced picture")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 110)

    @property
    def busy(self) -> bool:
        return self.isVisible() and (self._summed, self.samples) != (self._shot, self._wanted)

    def show_shot(self, shot: Shot, samples: int) -> None:
        self._shot, self._wanted = shot, samples
        self._go_on()

    def _go_on(self) -> None:
        if self._shot and self.busy and not self._jobs.busy:
            continues = self._shot == self._summed and self.samples < self._wanted
            self._jobs.submit(partial(_expose, self._shot, self.samples if continues else 0))

    def _add(self, outcome: tuple[Shot, int, Array]) -> None:
        self._summed, index, light = outcome
        self._sum, self.samples = self._sum + light if index else light, index + 1
        pixels = (255 * path_tracing.to_srgb(self._sum / self.samples) + 0.5).astype(np.uint8)
        self._image = QImage(pixels.tobytes(), *_SIZE, 3 * _SIZE[0], QImage.Format.Format_RGB888).copy()
        self.update()
        self._go_on()

    def showEvent(self, event: QShowEvent, /) -> None:
        self._go_on()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        palette, room = self._store.palette, QRectF(self.rect()).adjusted(10, 26, -10, -8)
        picture = QRectF(
            room.topLeft(),
            self._image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio),
        )
        picture.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(picture, self._image)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(QColor(palette.muted))
            painter.drawText(
                QRectF(0, 4, self.width() - 10, 18),
                Qt.AlignmentFlag.AlignRight,
                f"{self.samples} samples a pixel",
            )
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(palette.text))
            painter.drawText(QRectF(10, 4, self.width(), 18), Qt.AlignmentFlag.AlignLeft, "Path traced")
