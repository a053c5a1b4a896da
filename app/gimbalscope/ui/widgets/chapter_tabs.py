"""Two rows of tabs: chapters, and the pages of the chosen one."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gimbalscope.ui.widgets.basics import frame, row
from gimbalscope.ui.widgets.controls import Segments


class ChapterTabs(QWidget):
    """This widget shows the chapters; its owner places `pages`. A chapter remembers its page."""

    chosen = Signal(str)

    def __init__(self, chapters: Mapping[str, Sequence[str]], titles: Mapping[str, str]) -> None:
        super().__init__()
        self._chapters = Segments({title: title for title in chapters})
        self._pages = {
            title: Segments({key: titles[key] for key in keys}) for title, keys in chapters.items()
        }
        for tabs in (self._chapters, *self._pages.values()):
            tabs.chosen.connect(lambda _: self.chosen.emit(self.key))
        self.setLayout(row(self._chapters))
        self.pages = frame(row(*self._pages.values(), margins=(2, 2, 2, 2)), "well")
        self.show_key(self.key)

    @property
    def key(self) -> str:
        return self._pages[self._chapters.key].key

    def show_key(self, key: str) -> None:
        for title, tabs in self._pages.items():
            tabs.setVisible(key in tabs.buttons)
            if key in tabs.buttons:
                self._chapters.show_key(title)
                tabs.show_key(key)
