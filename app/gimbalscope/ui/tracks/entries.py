"""The tracks in the list: those of the document, and then those of a stream."""

from typing import NamedTuple

from msgspec.structs import replace

from gimbalscope.core import Refused
from gimbalscope.formats.tracks.track_file import ChannelInfo, TrackOptions
from gimbalscope.model import tracks
from gimbalscope.model.document import Document
from gimbalscope.model.tracks import Viewed
from gimbalscope.model.validation import MOST_TRACKS
from gimbalscope.ui.linked_tracks import viewed_track
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.tracks.live import LiveFeed


class Entry(NamedTuple):
    name: str  # of its source
    source: object  # equal for the channels of one source
    options: TrackOptions
    outcome: Viewed | Refused | None  # None while it is on its way
    is_live: bool = False
    channels: tuple[ChannelInfo, ...] = ()

    @property
    def channel(self) -> str:
        return self.outcome.loaded.file.channel if isinstance(self.outcome, Viewed) else self.options.channel


class Entries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.feed: LiveFeed | None = None
        self.chosen = 0
        self.all: list[Entry] = []

    @property
    def current(self) -> Entry | None:
        return self.all[self.chosen] if self.chosen < len(self.all) else None

    @property
    def _linked(self) -> int:
        return len(self._store.document.tracks)

    def update(self, *, following: bool, now: int) -> None:
        store, before = self._store, self.all
        self.all = []
        for link in store.document.tracks:
            outcome, source = viewed_track(store, link), (link.file.path, link.pasted)
            # While another channel is being read, the list of them stays.
            known = next((each.channels for each in before if each.source == source), ())
            channels = outcome.loaded.file.channels if isinstance(outcome, Viewed) else known
            self.all.append(Entry(tracks.title(link), source, link.options, outcome, channels=channels))
        for view in ((feed := self.feed) and feed.views) or ():
            assert feed is not None
            follower = view.follower
            viewed = view.viewed(store.document.shown, as_trail=following, now=now)
            outcome = viewed or feed.stream.refusal or follower.refusal
            self.all.append(
                Entry(feed.title, feed, follower.request.options, outcome, True, follower.channels)
            )
        if self._linked == sum(not each.is_live for each in before) + 1:
            self.chosen = self._linked - 1
        self.chosen = max(min(self.chosen, len(self.all) - 1), 0)

    def place_of(self, channel: str) -> int | None:
        """The entry that shows that channel of the chosen one's source."""
        source = self.current and self.current.source
        return next((at for at, e in enumerate(self.all) if (e.source, e.channel) == (source, channel)), None)

    def set_options(self, **fields: str) -> None:
        if (entry := self.current) is None:
            return
        viewed = entry.outcome if isinstance(entry.outcome, Viewed) else None

        def edit(document: Document) -> Document:
            # If the window showed the track's own convention, it follows the track to the new one.
            if "convention" in fields and (not viewed or viewed.track.convention.id == document.convention):
                document = replace(document, convention=fields["convention"])
            return document if entry.is_live else tracks.set_options(document, self.chosen, **fields)

        if entry.is_live and self.feed:
            self.feed.set_options(self.chosen - self._linked, tracks.changed_options(entry.options, **fields))
        self._store.edit_or_tell("Correct a guess", edit)
        self._store.view_changed.emit()

    def add_channel(self, channel: str) -> None:
        if (entry := self.current) is None:
            return
        options, chosen = tracks.changed_options(entry.options, channel=channel), self.chosen
        if len(self.all) >= MOST_TRACKS:
            self._store.notify(Notice(f"At most {MOST_TRACKS} tracks can be shown together.", "error"))
        elif entry.is_live and self.feed:
            self.feed.add(options)
        else:
            link = replace(self._store.document.tracks[chosen], options=options)
            self._store.edit_or_tell("Show a channel", lambda document: tracks.add(document, link))
        self.chosen = chosen
        self._store.view_changed.emit()

    def remove(self, index: int) -> None:
        """The last track of a stream goes only with the stream."""
        self.chosen -= index < self.chosen
        if index < self._linked:
            self._store.edit("Remove a track", lambda document: tracks.remove(document, index))
        elif self.feed and len(self.feed.views) > 1:
            self.feed.remove(index - self._linked)
        self._store.view_changed.emit()
