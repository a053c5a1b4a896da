"""What the window needs of anything that fills its middle, whether OpenGL draws it or not."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget


class Filmed:
    """Mixed into a widget that a film shows."""

    @property
    def widget(self) -> QWidget:
        return cast(QWidget, self)

    def start_film(self) -> None:
        """Forgets whatever would make this film depend on earlier pictures."""

    def film_picture(self, size: QSize) -> QImage:
        return self.widget.grab().toImage().scaled(size, mode=Qt.TransformationMode.SmoothTransformation)


class View(Filmed):
    """Mixed into a widget, which then takes the keys and gets a context menu."""

    def picture(self) -> QImage:
        return self.widget.grab().toImage()

    def ready(self) -> bool:
        return True


def views_in(parent: QWidget) -> list[View]:
    children: list[object] = list(parent.findChildren(QWidget))
    return [child for child in children if isinstance(child, View)]


def closed_up(spans: Sequence[tuple[int, int]], scale: float = 1) -> list[tuple[int, int]]:
    """Each start and end, with the stretches that no span covers taken out."""
    covered = np.zeros(max(end for _, end in spans) + 1, int)
    for start, end in spans:
        covered[start + 1 : end + 1] = 1
    places = np.round(np.cumsum(covered) * scale).astype(int).tolist()
    return [(places[start], places[end]) for start, end in spans]
