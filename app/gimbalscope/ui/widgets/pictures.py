"""Pictures of a view or of the window, and thumbnails of a pose."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QApplication

from gimbalscope.core import Convention, Refused, Rotation
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.thumbnail import thumbnail_figure
from gimbalscope.formats.saving import write_atomically
from gimbalscope.render.context import offscreen
from gimbalscope.ui.linked_models import shown_model
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.dialogs import ask_where_to_save
from gimbalscope.ui.widgets.view import View, closed_up, views_in


def save(image: QImage, path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("png", "jpg", "jpeg"):
        raise Refused("file", f"Cannot write {path}: a picture's name must end in .png or .jpg.")
    buffer = QBuffer()
    if not QImageWriter(buffer, kind.encode()).write(image):
        raise Refused("file", f"Cannot encode {path}.")
    write_atomically(path, bytes(buffer.data().data()))


def with_neighbours(store: Store, view: View) -> QImage:
    """All the views that the window shows, as they are arranged: two panes make sense only together."""
    window = view.widget.window()
    views = [each for each in views_in(window) if each.widget.isVisible() and each.widget.window() is window]
    if len(views) < 2:
        return view.picture()
    boxes = [QRect(each.widget.mapTo(window, QPoint()), each.widget.size()) for each in views]
    ratio = window.devicePixelRatio()
    across = closed_up([(box.x(), box.x() + box.width()) for box in boxes], ratio)
    down = closed_up([(box.y(), box.y() + box.height()) for box in boxes], ratio)
    image = QImage(max(end for _, end in across), max(end for _, end in down), QImage.Format.Format_RGB32)
    image.fill(QColor(store.palette.canvas))
    pictures = [each.picture() for each in views]
    with QPainter(image) as painter:
        for picture, (x, right), (y, bottom) in zip(pictures, across, down, strict=True):
            painter.drawImage(QRect(x, y, right - x, bottom - y), picture)
            painter.fillRect(x - 1, y, 1, bottom - y, QColor(store.palette.border))
            painter.fillRect(x, y - 1, right - x, 1, QColor(store.palette.border))
    return image


def save_with_dialog(store: Store, view: View) -> None:
    image = with_neighbours(store, view)
    if path := ask_where_to_save(view.widget, "Save Picture", Path("view.png"), "Pictures (*.png *.jpg)"):
        try:
            save(image, path)
        except Refused as refusal:
            store.notify(Notice(str(refusal), "error"))
        else:
            store.notify(Notice(f"Saved the picture as {path.name}: {image.width()}×{image.height()}."))


def render(figure: Figure) -> QImage:
    return offscreen().picture(figure, max(screen.devicePixelRatio() for screen in QApplication.screens()))


def thumbnail(
    store: Store, rotation: Rotation, convention: Convention, ghost: Rotation | None = None
) -> QImage:
    return render(thumbnail_figure(store.palette, convention, rotation, ghost, shown_model(store)))
