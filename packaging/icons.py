"""Draws the SVG icon as PNG, .ico and .icns files. Runs in the build environment, which has Qt."""

import struct

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from steps import BUILD, ROOT, fresh, write

_ICO_SIZES = (16, 24, 32, 48, 64, 128, 256)
_ICNS_SLOTS = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def _drawn(size: int) -> QImage:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/gimbalscope.svg")).render(painter)
    return image


def _ico(pngs: dict[int, bytes]) -> bytes:
    directory, images = struct.pack("<3H", 0, 1, len(_ICO_SIZES)), b""
    for size in _ICO_SIZES:
        offset = 6 + 16 * len(_ICO_SIZES) + len(images)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(pngs[size]), offset)
        images += pngs[size]
    return directory + images


def _icns(pngs: dict[int, bytes]) -> bytes:
    def chunk(tag: bytes, content: bytes) -> bytes:
        return tag + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(tag, pngs[size]) for tag, size in _ICNS_SLOTS.items()))


def main() -> None:
    folder = fresh(BUILD / "icons")
    pngs = {}
    for size in {*_ICO_SIZES, *_ICNS_SLOTS.values()}:
        _drawn(size).save(str(folder / f"{size}.png"))
        pngs[size] = (folder / f"{size}.png").read_bytes()
    write(folder / "gimbalscope.ico", _ico(pngs))
    write(folder / "gimbalscope.icns", _icns(pngs))


if __name__ == "__main__":
    main()
