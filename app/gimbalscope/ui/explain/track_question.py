"""Long work on Explain's two tracks, with the window's progress bar and Cancel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress
from gimbalscope.formats.tracks.track_file import TrackFile
from gimbalscope.model.tracks import Loaded
from gimbalscope.ui.linked_tracks import loaded_track
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.controls import button


class TrackQuestion:
    """Asks again only when the tracks or settings change. While it waits, `show` gets an `empty` refusal."""

    def __init__(self, store: Store, title: str, show: Callable[[Any], object]) -> None:
        self._store, self._title, self._show = store, title, show
        self._asked: object = None
        self._tracks: object = None
        self.busy = False
        self.again = button("Try again", self._retry)
        self.again.hide()

    def ask(self, settings: object, work: Callable[[TrackFile, TrackFile, Progress], object]) -> None:
        store, links = self._store, self._store.document.explain.tracks
        assert links is not None
        a, b = tracks = tuple(loaded_track(store, link) for link in links)
        if self._asked == (tracks, settings):
            return
        are_new = self._tracks != tracks
        self.forget()
        self._asked, self._tracks, self.busy = (tracks, settings), tracks, True
        if refusal := next((each for each in tracks if isinstance(each, Refused)), None):
            self._done(refusal)
            return
        # With only a setting changed, the old answer stays until the new one comes, and nothing blinks.
        if are_new:
            self._show(Refused("empty", f"{self._title}…"))
        if isinstance(a, Loaded) and isinstance(b, Loaded):
            store.assets.start(self._title, partial(work, a.file, b.file), self._done, self)

    def forget(self) -> None:
        self._store.assets.drop(self)
        self._asked, self._tracks, self.busy = None, None, False
        self.again.hide()

    def leave(self) -> None:
        """A hidden page keeps its answer while there are tracks, but stops work that is under way."""
        if self.busy or not self._store.document.explain.tracks:
            self.forget()

    def _done(self, outcome: object) -> None:
        self.busy = False
        self.again.setVisible(isinstance(outcome, Refused) and outcome.kind == "cancelled")
        self._show(outcome)

    def _retry(self) -> None:
        if any(
            isinstance(loaded_track(self._store, link), Refused)
            for link in self._store.document.explain.tracks or ()
        ):
            self._store.assets.forget()
        self.forget()
        self._store.view_changed.emit()
