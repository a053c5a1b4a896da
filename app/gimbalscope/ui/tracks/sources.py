"""The left panel's top: the open tracks, how to get more, a stream's state, and the channels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QMessageBox

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress
from gimbalscope.figures.tracks import track_colours
from gimbalscope.formats.display.numbers import counted
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.saving import write_together
from gimbalscope.model import tracks
from gimbalscope.model.tracks import Viewed
from gimbalscope.resources import resource
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.linked_tracks import open_track
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.tracks.entries import Entries
from gimbalscope.ui.tracks.following import StreamStatus
from gimbalscope.ui.tracks.lists import ChannelList, TrackList
from gimbalscope.ui.widgets.basics import Text, column, frame, section
from gimbalscope.ui.widgets.controls import MenuButton, button
from gimbalscope.ui.widgets.dialogs import ask_what_to_open, ask_where_to_save

_EXAMPLES = {
    "Try an example console": "patrol.log",
    "Try an example log": "flight.csv",
    "Try an example camera set": "statue",
}
_WHAT_OPENS = (
    "Paste a console, or open a ROS bag, MCAP, ULog, TUM, KITTI, EuRoC, g2o, COLMAP, transforms.json, "
    "Motive, or any table or workbook of quaternions, angles or matrices."
)


class Sources(QFrame):
    def __init__(self, store: Store, entries: Entries, offer_to_follow: Callable[[], object]) -> None:
        super().__init__()
        self._store, self._entries = store, entries
        menu = QMenu(self)
        menu.addAction("A File…", self._ask_for_a_file)
        menu.addAction("A COLMAP Folder…", self._ask_for_a_folder)
        menu.addAction("A Running Program…", offer_to_follow)
        opener = MenuButton(store, "Open", menu)
        opener.setObjectName("smallMenu")
        self.list, self.channels = TrackList(), ChannelList()
        self.list.currentRowChanged.connect(self._choose)
        self.channels.chosen.connect(self._go_to_channel)
        self.channels.ticked.connect(self._tick_channel)
        self._remove = button("Remove", self._remove_chosen, look="small")
        self._compare = button(
            "Why do two disagree?", self._explain, "Compare the chosen track with the next, in Explain"
        )
        examples = (
            button(title, partial(open_track, store, resource(f"examples/{name}")))
            for title, name in _EXAMPLES.items()
        )
        follow = button("Follow a running program", offer_to_follow)
        self._starters = frame(column(Text(_WHAT_OPENS, "muted", wrap=True), follow, *examples, spacing=6))
        self._status = StreamStatus(self._stop_or_reconnect, self._ask_where_to_save)
        self._channels = section(
            "Channels", self.channels, beside=(Text("tick to show together", "muted", size=11),)
        )
        tracks_part = section(
            "Tracks", self.list, self._compare, self._starters, beside=(opener, self._remove)
        )
        self.setLayout(column(tracks_part, self._status, self._channels, spacing=10))

    def refresh(self) -> None:
        entries, entry = self._entries, self._entries.current
        self.list.show_entries(entries, track_colours(self._store.palette))
        self._remove.setVisible(entry is not None)
        self._starters.setVisible(entry is None)
        linked = sum(isinstance(each.outcome, Viewed) and not each.is_live for each in entries.all)
        self._compare.setVisible(bool(entry and not entry.is_live and linked > 1))
        self._status.show_feed(entries.feed)
        self._channels.setVisible(bool(entry and len(entry.channels) > 1))
        self.channels.show_channels(entries, self._store.palette.warning)

    def _ask_for_a_file(self) -> None:
        if path := ask_what_to_open(self, "Open a Log or Camera Set", "Logs and camera sets", "track"):
            open_track(self._store, path)

    def _ask_for_a_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Open a COLMAP Model"):
            open_track(self._store, Path(name))

    def _choose(self, index: int) -> None:
        self._entries.chosen = max(index, 0)
        self._store.view_changed.emit()

    def _go_to_channel(self, name: str) -> None:
        if (place := self._entries.place_of(name)) is None:
            self._entries.set_options(channel=name)
        else:
            self._choose(place)

    def _tick_channel(self, name: str, is_ticked: bool) -> None:
        entries, place = self._entries, self._entries.place_of(name)
        source = entries.current and entries.current.source
        if is_ticked and place is None:
            entries.add_channel(name)
        elif place is not None and sum(each.source == source for each in entries.all) > 1:
            entries.remove(place)
        else:  # the only one that is shown stays
            self._store.view_changed.emit()

    def _explain(self) -> None:
        chosen = self._entries.chosen
        pair = sorted((chosen, (chosen + 1) % len(self._store.document.tracks)))
        self._store.edit("Compare tracks", lambda document: tracks.compare(document, *pair))
        self._store.workspace_requested.emit("explain", "")

    def _remove_chosen(self) -> None:
        entries = self._entries
        if entries.current and entries.current.is_live and entries.feed and len(entries.feed.views) == 1:
            self.close_stream()
        else:
            entries.remove(entries.chosen)

    def close_stream(self) -> bool:
        """Asks first if that would lose poses. Returns whether no stream is left."""
        if (feed := self._entries.feed) is None:
            return True
        if feed.has_unsaved_text:
            answers = QMessageBox.StandardButton
            question = "What was received has not been saved. Discard it?"
            wanted = QMessageBox.question(self, "Gimbalscope", question, answers.Discard | answers.Cancel)
            if wanted != answers.Discard:
                return False
        feed.close()
        self._entries.feed = None
        self._store.view_changed.emit()
        return True

    def _stop_or_reconnect(self) -> None:
        if feed := self._entries.feed:
            feed.reconnect() if feed.stream.has_ended else feed.stop()
            self._store.view_changed.emit()

    def _ask_where_to_save(self) -> None:
        if path := ask_where_to_save(self, "Save What Was Received", Path("received.log"), "All files (*)"):
            self.save_stream(path)

    def save_stream(self, path: Path) -> None:
        store, feed = self._store, self._entries.feed
        if feed is None:
            return
        if feed.path and path.exists() and feed.path.exists() and path.samefile(feed.path):
            store.notify(Notice("That is the file that is being followed. Choose another name.", "error"))
            return
        transcript = feed.stream.transcript
        parts, last, dropped = transcript.parts(), transcript.line_count, transcript.dropped
        options = feed.options
        lead = feed.stream.lost_header().encode()

        def write(progress: Progress) -> list[Path]:
            return write_together({path: [lead, *parts]}, progress=progress)

        def done(outcome: list[Path] | Refused) -> None:
            if isinstance(outcome, Refused):
                store.notify(Notice(str(outcome), "error"))
                return
            feed.saved_lines = last
            text = f"Saved {counted(last - dropped, 'line')} to {shown_name(path)}."
            text += f" The first {dropped:,} had been dropped." if dropped else ""
            text += f" The old file is kept as {shown_name(outcome[0])}." if outcome else ""
            opening = partial(open_track, store, path, options)
            store.notify(Notice(text, choices=(Choice("Add it to the document", opening),)))

        store.assets.start(f"Writing {shown_name(path)}", write, done, Purpose.WRITING)
