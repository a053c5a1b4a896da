"""Turns a palette into Qt's colours, fonts and icons."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from gimbalscope.figures.palette import DARK, LIGHT, Palette, mix
from gimbalscope.resources import resource

THEMES = ("system", "light", "dark")


def palette_for(theme: str) -> Palette:
    if theme == "system":
        return LIGHT if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK
    return LIGHT if theme == "light" else DARK


def prepare_application() -> None:
    QApplication.setStyle("Fusion")
    font = QApplication.font()
    font.setPixelSize(12)
    QApplication.setFont(font)
    QApplication.setWindowIcon(QIcon(str(resource("icons/gimbalscope.svg"))))


def apply_palette(window: QWidget, palette: Palette) -> None:
    role, colours = QPalette.ColorRole, QPalette(QColor(palette.field), QColor(palette.panel))
    selected = mix(palette.panel, palette.accent, 0.26)
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), palette.text),
        ((role.Base, role.AlternateBase), palette.field),
        ((role.Highlight,), mix(palette.panel, palette.accent, 0.45)),
        ((role.Accent, role.Link), palette.accent),
        ((role.PlaceholderText,), palette.muted),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    QApplication.setPalette(colours)
    washes = {
        f"{t}_wash": mix(palette.panel, getattr(palette, t), 0.13) for t in ("accent", "warning", "error")
    }
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8").partition("\n")[2])
    axes = dict(zip("XYZ", palette.axes, strict=True))
    faint = mix(palette.panel, palette.muted, 0.5)
    window.setStyleSheet(sheet.substitute(asdict(palette), selected=selected, faint=faint, **washes, **axes))


def translucent(colour: str, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


@cache
def number_font(pixels: int = 12) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies(["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", font.family()])
    font.setPixelSize(pixels)
    return font


@cache
def icon(name: str, colour: str) -> QIcon:
    drawing = QSvgRenderer(
        resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    )
    result = QIcon()
    for size in (16, 24, 32, 48, 72):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        result.addPixmap(pixmap)
    return result
