"""A workspace of several pages, each with editors, a view and findings of its own, built when first shown."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QBoxLayout, QWidget

from gimbalscope.core import Pose, Refused
from gimbalscope.ui.late_loading import load
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Part, bar, column, frame, rule
from gimbalscope.ui.widgets.chapter_tabs import ChapterTabs
from gimbalscope.ui.widgets.controls import Segments
from gimbalscope.ui.widgets.workspace import Workspace


class Page:
    keys_go_to: QWidget | None = None  # by default, its view

    def __init__(self, store: Store) -> None:
        self.store = store

    def assemble(
        self,
        left: tuple[Part, ...],
        centre: tuple[Part, ...],
        right: tuple[Part, ...],
        shares: tuple[int, ...] = (1,),
    ) -> None:
        middle = column(*centre, spacing=0)
        for index, share in enumerate(shares):
            middle.setStretch(index, share)
        self.parts: tuple[QWidget, ...] = (
            frame(column(*left, spacing=11)),
            frame(middle),
            frame(column(*right, spacing=8)),
        )

    @property
    def busy(self) -> bool:
        return False

    def refresh(self) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """Stops work that is under way, in a workspace that does so for a hidden page."""

    def paste(self, text: str) -> bool:
        self.store.notify(
            Notice("Nothing was pasted: this page takes no rotation. Paste numbers into a field.", "error")
        )
        return False

    @property
    def pose_name(self) -> str:
        return ""

    def pose(self) -> Pose:
        raise Refused("no-pose", "This page shows no pose.")


def loaded_late(module: str, name: str) -> Callable[[Store], Page]:
    """Some pages need pyqtgraph, which is slow to load."""
    return lambda store: load(module, name)(store)


class PagedWorkspace(Workspace):
    def __init__(
        self,
        store: Store,
        pages: Mapping[str, tuple[str, Callable[[Store], Page]]],
        widths: tuple[int, int],
        chapters: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """With `chapters`, their titles are the tabs, and a chapter's pages are chosen over the editors."""
        super().__init__(store)
        self._makers = pages
        self.pages: dict[str, Page] = {}
        titles = {key: title for key, (title, _) in pages.items()}
        self.tabs = ChapterTabs(chapters, titles) if chapters else Segments(titles)
        self.tabs.chosen.connect(self.show_view)
        self._holders: tuple[QBoxLayout, ...] = (column(), column(), column())
        left, middle, right = self._holders
        centre = column(bar(self.tabs, None), rule(), middle, spacing=0)
        centre.setStretch(2, 1)
        above = (self.tabs.pages,) if isinstance(self.tabs, ChapterTabs) else ()
        self.assemble((*above, left), frame(centre), (right,), widths)

    @property
    def page(self) -> Page:
        if self.view not in self.pages:
            page = self.pages[self.view] = self._makers[self.view][1](self.store)
            for holder, part in zip(self._holders, page.parts, strict=True):
                holder.addWidget(part)
            self.adopt_viewports(page.parts[1])
        return self.pages[self.view]

    @property
    def view(self) -> str:
        return self.tabs.key

    def show_view(self, view: str) -> None:
        self.tabs.show_key(view if view in self._makers else next(iter(self._makers)))
        self.setFocus()  # or else hiding a page would hand the keys to the convention's chooser
        for key, page in self.pages.items():
            for part in page.parts if key != self.view else ():
                part.hide()
        self.page.refresh()  # a view may draw as soon as it is shown
        for part in self.page.parts:
            part.show()
        (self.page.keys_go_to or self.current_viewport().widget).setFocus()
        self.store.view_changed.emit()

    @property
    def busy(self) -> bool:
        return self.page.busy

    def refresh(self) -> None:
        self.page.refresh()

    def paste(self, text: str) -> bool:
        return self.page.paste(text)

    def pose(self) -> Pose:
        return self.page.pose()
