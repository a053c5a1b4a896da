from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from gimbalscope.core import Finding, Pose, Refused
from gimbalscope.figures import gimbal
from gimbalscope.figures import tracks as figures
from gimbalscope.figures.figure import Figure, Pixel
from gimbalscope.figures.motion import without_handles
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.display.numbers import counted
from gimbalscope.formats.text.values import QuaternionParts
from gimbalscope.formats.tracks.report import doubts_text
from gimbalscope.formats.tracks.track_file import Guess, NoPoses, Preview
from gimbalscope.model import tracks
from gimbalscope.model.document import Document
from gimbalscope.model.forms import forms_of
from gimbalscope.model.sections.given import GivenRotation
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.model.sending import DESTINATIONS
from gimbalscope.model.track_events import Event, worst_fault
from gimbalscope.model.tracks import Viewed
from gimbalscope.ui.linked_tracks import paste_track
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.tracks.entries import Entries, Entry
from gimbalscope.ui.tracks.export_panel import ExportPanel
from gimbalscope.ui.tracks.findings import TrackFindings
from gimbalscope.ui.tracks.following import FollowPanel
from gimbalscope.ui.tracks.guesses import Guesses
from gimbalscope.ui.tracks.live import LiveFeed
from gimbalscope.ui.tracks.lower_pane import LowerPane
from gimbalscope.ui.tracks.now import pose_rows
from gimbalscope.ui.tracks.playhead import TrackPlayhead, pose_near
from gimbalscope.ui.tracks.readings import Readings
from gimbalscope.ui.tracks.sources import Sources
from gimbalscope.ui.tracks.summary import Summary, is_plain
from gimbalscope.ui.widgets.basics import column, frame, row, section, splitter
from gimbalscope.ui.widgets.cards import Card
from gimbalscope.ui.widgets.controls import Pages, button
from gimbalscope.ui.widgets.table import Table
from gimbalscope.ui.widgets.viewport import Viewer, Viewport
from gimbalscope.ui.widgets.workspace import Workspace

_PANELS_MS = 250  # how often a stream's lists and findings are brought up to date
_WHOSE_AXES = Guess("convention", "", "The text does not say. Choose the engine that printed it.", False)


class TracksWorkspace(Workspace):
    name = "tracks"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.entries = Entries(store)
        self.viewed: Viewed | None = None
        self._shown: tuple[tuple[Viewed, str], ...] = ()
        self._absent, self._was_following = "", False
        self._source: object = None  # of the track that was shown last
        self._event: Event | None = None  # the one that was gone to
        self._moment: tuple[TrackLink, float] | None = None  # to go to, once that track is read
        self._wants_rings: bool | None = None
        self._framing: figures.Framing | None = None
        self.path_view = Viewport(store, "Path", Viewer(figures.HOME), self._path_figure)
        self.path_view.clicked.connect(self._click)
        self.rings = Viewport(store, "Rings", Viewer(gimbal.HOME), self._rings_figure)
        self.playhead = TrackPlayhead(store, self._moved)
        self.below = LowerPane(store, self.playhead.transport, self._set_option, self._toggle_rings)
        self.plots, self.rows = self.below.plots, self.below.rows
        self.plots.scrubbed.connect(self.playhead.clock.scrub)
        self._follow_panel = FollowPanel(store, self.follow, partial(self.show_view, "track"))
        self._follow_panel.hide()
        self._panels = QTimer(self, interval=_PANELS_MS, singleShot=True)
        self._panels.timeout.connect(self._refresh_if_shown)

        self._summary, self._is_empty = Summary(self._unfold), True
        self.sources = Sources(store, self.entries, partial(self.show_view, "follow"))
        self.guesses = Guesses(store, self._set_option, partial(self.show_view, "rows"))
        self.export = ExportPanel(store)
        self.side = Pages({"read": ("How it was read", self.guesses), "export": ("Export", self.export)})
        self.side.tabs.chosen.connect(store.view_changed)
        self._side = frame(column(row(self.side.tabs, None), self.side, spacing=8))
        self.verdict, self.findings = Card(), TrackFindings(store, self._go_to_event)
        self.readings = Readings(
            lambda direction, look: self.entries.set_options(direction=direction, look=look)
        )
        self.now = Table("Pose now", numbers=True)
        send = [
            button(f"To {name}", partial(self._send_to, name.lower()), f"Send this pose to {name}", "small")
            for name in ("Rotation", "Camera")
        ]
        self._now = section("Now", self.now, beside=(row(*send),))
        above = splitter(Qt.Orientation.Horizontal, {self.path_view: 1900, self.rings: 1000})
        centre = splitter(Qt.Orientation.Vertical, {above: 2400, self.below: 1000, self._follow_panel: 1500})
        self.assemble(
            (self.sources, self._side),
            centre,
            (self._summary, self._now, self.verdict, self.readings, self.findings),
            (284, 290),
        )
        self.left.installEventFilter(self)
        store.moment_requested.connect(self._want_moment)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if watched is self.left and event.type() == QEvent.Type.ShowToParent:
            self._summary.hide()  # however the panel was brought back
        return False

    def _unfold(self, page: str) -> None:
        self.side.tabs.buttons[page].click()
        self.left.show()

    def _fold_if_plain(self) -> None:
        """Only for the first track that is opened, so that a panel that is in use stays open."""
        entry, viewed, was_empty = self.entries.current, self.viewed, self._is_empty
        self._is_empty = entry is None or (was_empty and entry.outcome is None)
        if not (entry and viewed and is_plain(self.entries)):
            if not self._summary.isHidden():
                self.left.show()
            return
        self._summary.show_track(entry.name, viewed)
        if was_empty:
            self.left.hide()
            self._summary.show()

    def _set_option(self, name: str, value: str) -> None:
        self.entries.set_options(**{name: value})

    def _toggle_rings(self) -> None:
        self._wants_rings = self.below.rings.isChecked()
        self.store.view_changed.emit()

    def follow(self, address: str) -> bool:
        """Opens a live source. If it cannot be, the panel for choosing one says why."""
        if (old := self.entries.feed) and old.address == address and not self.sources.close_stream():
            return False
        try:
            feed = LiveFeed(self.store, address, self._grown, self)
        except Refused as refusal:
            self.show_view("follow")
            self._follow_panel.address.setText(address)
            self._follow_panel.trouble.show_text(str(refusal))
            return False
        if not self.sources.close_stream():
            feed.close()
            return False
        self.entries.feed, self.entries.chosen = feed, len(self.store.document.tracks)
        self.show_view("track")
        self.path_view.setFocus()
        return True

    @property
    def follow_trouble(self) -> str:
        return self._follow_panel.trouble.text()

    def _send_to(self, workspace: str) -> None:
        self.send(next(index for index, each in enumerate(DESTINATIONS) if each.workspace == workspace))

    def send(self, index: int) -> None:
        viewed, findings = self.viewed, []
        if viewed is None or DESTINATIONS[index].workspace != "camera":
            super().send(index)
            return

        def edit(document: Document) -> Document:
            document, found = tracks.send_camera(document, viewed, self.index)
            findings.extend(found)
            return document

        if self.store.edit_or_tell("Send to Camera", edit):
            self.store.workspace_requested.emit("camera", "")
            self.store.notify(
                Notice("The scene's camera now has the track's pose.", findings=tuple(findings))
            )

    @property
    def view(self) -> str:
        return "rows" if self.below.tabs.key == "rows" else ""

    def show_view(self, view: str) -> None:
        self._follow_panel.setVisible(view == "follow")
        if view == "follow":
            self._follow_panel.address.setFocus()
        else:
            self.below.tabs.show_key(view if view in self.below.tabs.buttons else "euler")
        self.store.view_changed.emit()

    def take_focus(self) -> None:
        if self._follow_panel.isHidden():
            super().take_focus()
        else:
            self._follow_panel.address.setFocus()

    @property
    def index(self) -> int:
        return self.playhead.index

    def go_to(self, index: int) -> None:
        self.playhead.go_to(index)

    def _want_moment(self, link: TrackLink, time: float) -> None:
        self._moment, self.entries.chosen = (link, time), self.store.document.tracks.index(link)
        self._refresh_if_shown()

    def _go_to_moment(self, viewed: Viewed) -> None:
        wanted, self._moment, chosen = self._moment, None, self.entries.chosen
        if wanted and self.store.document.tracks[chosen : chosen + 1] == (wanted[0],):
            self.go_to(pose_near(viewed, wanted[1] - viewed.clock_origin))

    def _go_to_event(self, event: Event) -> None:
        self._event = event
        self.go_to(event.pose)

    def _click(self, pointer: Pixel) -> None:
        if self.viewed and self._framing:
            index = figures.pose_at(self.path_view.canvas(), self._framing, self.viewed, pointer)
            if index is not None:
                self.go_to(index)

    def _path_figure(self, canvas: Canvas) -> Figure:
        if self.viewed is None or self._framing is None:
            return figures.empty_figure(canvas, self._absent)
        return figures.tracks_figure(canvas, self._framing, self._shown, self.viewed, self.index)

    def _rings_figure(self, canvas: Canvas) -> Figure:
        if self.viewed is None:
            return figures.empty_figure(canvas, "")
        document, engine = self.store.document, self.viewed.engine
        forms = forms_of(
            document, GivenRotation(document.convention, QuaternionParts(*self.pose().rotation.to_wxyz()))
        )
        facing = (
            (engine.camera.body_axes.inverse() @ engine.axes).to_matrix() if self.viewed.track.look else None
        )
        figure = gimbal.gimbal_figure(canvas, forms, radians=self.store.radians, facing=facing, bare=True)
        return without_handles(
            figure, f"{'As a camera in' if self.viewed.track.look else 'In'} {engine.name}", canvas.palette
        )

    def _moved(self, viewed: Viewed) -> None:
        if self.playhead.clock.following != self._was_following:
            self._show_tracks()  # a trail gives way to the whole path, or the reverse
        else:
            self._show_now(viewed)

    def _show_now(self, viewed: Viewed) -> None:
        index, lines = self.index, viewed.loaded.file.lines
        self.now.show_rows(pose_rows(viewed, index, radians=self.store.radians))
        event = self._event if self._event and self._event.pose == index else None
        self._event = event
        if lines is not None:
            self.below.show_line(viewed.loaded.text, (event and event.line) or int(lines[index]))
        self.plots.show_time(float(viewed.track.clock[index]))
        self.path_view.redraw()
        self.rings.redraw()

    def _grown(self) -> None:
        """Redraws the picture for each new line of a live stream, and the panels a few times a second."""
        if self.isHidden():
            return
        had_track = self.viewed is not None
        self._show_tracks()
        if had_track != (self.viewed is not None):
            self._refresh_if_shown()
        elif not self._panels.isActive():
            self._panels.start()

    def _show_tracks(self) -> None:
        entries, clock = self.entries, self.playhead.clock
        entries.update(following=clock.following, now=self.index)
        entry = entries.current
        viewed = self.viewed = entry.outcome if entry and isinstance(entry.outcome, Viewed) else None
        is_growing = bool(entry and entry.is_live and entries.feed and not entries.feed.stream.is_over)
        is_new = viewed is not None and entry is not None and entry.source != self._source
        self.playhead.show_track(viewed, growing=is_growing, is_new=is_new)
        self._was_following = clock.following
        if viewed is None or entry is None:
            return
        colours = figures.track_colours(self.store.palette)
        shown = tuple(
            (each.outcome, colours[place % len(colours)])
            for place, each in enumerate(entries.all)
            if isinstance(each.outcome, Viewed)
        )
        if shown != self._shown or not self._framing:
            framing = figures.Framing.of([each for each, _ in shown])
            is_gliding = self._framing and clock.following and not is_new
            self._framing = self._framing.towards(framing) if self._framing and is_gliding else framing
            self._shown = shown
        self.plots.show_track(viewed, shown, unwrap=self.below.unwrap.isChecked(), clock=clock, is_new=is_new)
        if is_new:
            self._source = entry.source
            self._meet(entry, viewed)
        self._go_to_moment(viewed)
        self._show_now(viewed)

    def _meet(self, entry: Entry, viewed: Viewed) -> None:
        """When a source is first shown: takes a lone stream's convention, or goes to a log's worst fault."""
        if entry.is_live and len(self.entries.all) == 1:
            # Not in the middle of this refresh, which an edit would start again.
            adopt = partial(tracks.in_its_axes, convention=viewed.track.convention)
            QTimer.singleShot(0, self, lambda: self.store.edit("Switch convention", adopt))
        elif viewed.track.lines is not None and not entry.is_live and (event := worst_fault(viewed)):
            self._go_to_event(event)

    def _other_findings(self, entry: Entry, viewed: Viewed | None) -> list[Finding]:
        found, feed = list(viewed.loaded.file.findings if viewed else ()), self.entries.feed
        if entry.is_live and feed:
            follower = feed.views[self.entries.chosen - len(self.store.document.tracks)].follower
            found += feed.stream.findings()
            found += [follower.refusal.finding] if viewed and follower.refusal else []
            if dropped := follower.growing.dropped if follower.growing else 0:
                found.append(
                    Finding("dropped", f"The oldest {counted(dropped, 'pose')} made room for new ones.")
                )
        elif viewed and self.store.document.tracks[self.entries.chosen].file.sha256 not in (
            "",
            viewed.loaded.link.sha256,
        ):
            found.insert(
                0, Finding("link", "The file has changed since it was linked, and is shown as it is now.")
            )
        return found

    def refresh(self) -> None:
        self._show_tracks()
        entry, viewed = self.entries.current, self.viewed
        self.sources.refresh()
        self._fold_if_plain()
        self._now.setVisible(viewed is not None)
        self._side.setVisible(entry is not None)
        self.below.setVisible(entry is not None and self._follow_panel.isHidden())
        self.export.setEnabled(viewed is not None)
        findings = self._other_findings(entry, viewed) if entry else []
        self.findings.show_findings(viewed, findings)
        if viewed is None:
            self._show_absence(entry)
            return
        file, track = viewed.loaded.file, viewed.track
        has_rings = track.positions is None if self._wants_rings is None else self._wants_rings
        self.rings.setVisible(has_rings)
        self.below.rings.setChecked(has_rings)
        self.below.show_pages(has_track=True, is_console=track.lines is not None)
        self._show_now(viewed)
        self.role = "camera" if track.look else "object"
        self.guesses.show_guesses(file.guesses, file.unused_columns, file.format)
        self.export.show_track(viewed.loaded)
        self.readings.show_file(file)
        if self.below.tabs.key == "rows":
            self.rows.show_preview(file.preview)
        self.verdict.setVisible(self.findings.is_all_well(viewed, findings))
        text = f"{counted(len(track), 'pose')}, read as {file.format}. {doubts_text(file)}".strip()
        self.verdict.show_message("Nothing wrong found", text, "")

    def _show_absence(self, entry: Entry | None) -> None:
        refusal = entry.outcome if entry and isinstance(entry.outcome, Refused) else None
        feed = self.entries.feed if entry and entry.is_live else None
        waiting = "Waiting for a pose…" if feed and not feed.stream.is_over else "Not read"
        self._absent = (
            waiting if refusal or feed else "Reading…" if entry else "Paste a console, or drop a log"
        )
        self._source = self._source if entry else None
        self.verdict.setVisible(refusal is not None)
        self.rings.hide()
        self.readings.hide()
        self.path_view.redraw()
        if refusal or feed:
            is_table = isinstance(refusal, NoPoses)
            asks_axes = refusal is not None and refusal.kind == "convention"
            is_early = bool(feed) and not (is_table or asks_axes)
            self.verdict.show_message(waiting.rstrip("…"), str(refusal), "" if is_early else "error")
            self.guesses.show_guesses(
                refusal.guesses if isinstance(refusal, NoPoses) else (_WHOSE_AXES,) if asks_axes else ()
            )
            self.rows.show_preview(refusal.preview if isinstance(refusal, NoPoses) else Preview())
            self.below.show_pages(has_track=False, is_console=bool(feed) and not is_table)
        if feed:
            self.below.show_line(feed.stream.transcript, feed.stream.transcript.line_count)

    def paste(self, text: str) -> bool:
        return paste_track(self.store, text)

    def pose(self) -> Pose:
        if self.viewed is None:
            raise Refused("empty", "There is no pose yet: open a track first.")
        return self.viewed.pose(self.index)


create = TracksWorkspace
