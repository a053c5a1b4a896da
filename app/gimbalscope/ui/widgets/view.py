"""What the window needs of anything that fills its middle, whether OpenGL draws it or not."""

from typing import cast

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget


class View:
    """Mixed into a widget, which then takes the keys and gets a context menu."""

    @property
    def widget(self) -> QWidget:
        return cast(QWidget, self)

    def picture(self) -> QImage:
        return self.widget.grab().toImage()

    def ready(self) -> bool:
        return True


def views_in(parent: QWidget) -> list[View]:
    children: list[object] = list(parent.findChildren(QWidget))
    return [child for child in children if isinstance(child, View)]
