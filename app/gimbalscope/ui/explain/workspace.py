"""Shows the page that suits what is compared: one for texts, and two for tracks."""

from gimbalscope.core import Pose
from gimbalscope.ui.explain.texts_page import TextsPage
from gimbalscope.ui.explain.track_sides import TrackSides
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import bar, column, frame, rule
from gimbalscope.ui.widgets.controls import Segments
from gimbalscope.ui.widgets.paged import Page, loaded_late
from gimbalscope.ui.widgets.workspace import Workspace

_TRACK_PAGES = {
    "errors": ("How far apart", loaded_late("explain.errors_page", "ErrorsPage")),
    "causes": ("Why, and the fix", loaded_late("explain.track_causes_page", "TrackCausesPage")),
}


class ExplainWorkspace(Workspace):
    name = "explain"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._texts, self._track_sides = TextsPage(store, self), TrackSides(store)
        self._pages: dict[str, Page] = {"": self._texts}
        self.tabs = Segments({key: title for key, (title, _) in _TRACK_PAGES.items()})
        self.tabs.show_key("causes")
        self.tabs.chosen.connect(self.show_view)
        self._tab_bar = frame(column(bar(self.tabs, None), rule(), spacing=0))
        left, middle, right = self._holders = [column(part, spacing=0) for part in self._texts.parts]
        centre = column(self._tab_bar, middle, spacing=0)
        centre.setStretch(1, 1)
        self.assemble((self._track_sides, left), frame(centre), (right,), (292, 276))

    @property
    def page(self) -> Page:
        if self.view not in self._pages:
            page = self._pages[self.view] = _TRACK_PAGES[self.view][1](self.store)
            for holder, part in zip(self._holders, page.parts, strict=True):
                holder.addWidget(part)
            self.adopt_viewports(page.parts[1])
        return self._pages[self.view]

    @property
    def busy(self) -> bool:
        return any(page.busy for page in self._pages.values())

    @property
    def view(self) -> str:
        return self.tabs.key if self.store.document.explain.tracks else ""

    def show_view(self, view: str) -> None:
        self.tabs.show_key(view if view in self.tabs.buttons else "causes")
        self.setFocus()  # or else hiding a page would hand the keys to some chooser
        self.refresh()
        self.current_viewport().widget.setFocus()
        self.store.view_changed.emit()

    def refresh(self) -> None:
        shown, links = self.page, self.store.document.explain.tracks
        # The others are hidden first, so that two never share the room.
        for page in sorted(self._pages.values(), key=lambda page: page is shown):
            for part in page.parts:
                part.setVisible(page is shown)
            if page is not shown:
                page.leave()
        for part in (self._tab_bar, self._track_sides):
            part.setVisible(bool(links))
        if links:
            self._track_sides.show_links(links)
        shown.refresh()

    def paste(self, text: str) -> bool:
        return self._texts.paste(text)

    @property
    def pose_name(self) -> str:
        return self.page.pose_name

    def pose(self) -> Pose:
        return self.page.pose()


create = ExplainWorkspace
