"""One track of a stream. Its first rows settle how it is read, and each later piece is joined on."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from gimbalscope.core import Finding, Refused
from gimbalscope.core.tracks.growing import POSE_COLUMNS, GrowingTrack
from gimbalscope.core.tracks.symptom import Symptom, counted
from gimbalscope.formats.live.console_rows import ConsoleRows
from gimbalscope.formats.live.table_rows import TableRows
from gimbalscope.formats.text.console.channels import Channel, likeliest
from gimbalscope.formats.text.console.fields import Source
from gimbalscope.formats.tracks import settling
from gimbalscope.formats.tracks.text_log import channel_infos
from gimbalscope.formats.tracks.track_file import (
    BadRow,
    ChannelInfo,
    Guess,
    Request,
    TrackFile,
    no_such_channel,
)

MOST_POSES = 1_000_000
_LISTED_BAD_ROWS = 500
# Guesses that are fixed after the first reading, since a few new rows alone could suggest others.
_HELD = ("time_unit", "date_order", "position_channel", "holds", "angle_unit")


class ReadAgain(Exception):
    """New lines show that the earlier ones were misread."""


def _signature(file: TrackFile) -> tuple[object, ...]:
    """Two readings that agree in this give the same poses."""
    has = [getattr(file.track, name) is None for name in POSE_COLUMNS if name != "rows"]
    used = {each.name: each.used for each in file.guesses if each.name != "channel" and each.used != "none"}
    return file.format, file.track.convention, has, used


class Follower:
    def __init__(self, request: Request, most: int = MOST_POSES, source: Source | None = None) -> None:
        """It follows `source`, or the channel that the options name, or else the likeliest."""
        self.request, self._most, self._source = request, most, source
        self._is_free = not (source or request.options.channel)
        self._later: dict[str, Guess] = {}  # what only rows after the first thousands showed
        self.rereadings = 0  # how often poses that it had given were then read otherwise
        self.start_again()

    def keep_to(self, source: Source) -> None:
        self._source, self._is_free = source, False

    def start_again(self) -> None:
        self.account: TrackFile | None = None  # of its first rows
        self.growing: GrowingTrack | None = None
        self.refusal: Refused | None = None  # why it has no poses, or no more of them
        self.channel, self.channels = "", tuple[ChannelInfo, ...]()
        self.bad_rows: deque[BadRow] = deque(maxlen=_LISTED_BAD_ROWS)
        self.new_bad_rows: list[BadRow] = []  # these two are of the last step
        self.new_symptoms: list[Symptom] = []
        self.nan: Symptom | None = None
        self._notes: dict[str, Finding] = {}
        self._bad_count, self._bad_symptom, self._first_row = 0, tuple[Symptom, ...](), 0
        self._stage: object = None
        self._seen: object = None
        self._rows: object = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        own = self.account.findings if self.account else ()
        return (*(each for each in own if each.kind != "unpaired"), *self._notes.values())

    def symptoms(self) -> tuple[Symptom, ...]:
        found = self.growing.symptoms() if self.growing else ()
        return (*self._bad_symptom, *([self.nan] if self.nan else []), *found)

    def used(self, name: str) -> str:
        return (
            next((each.used for each in self.account.guesses if each.name == name), "")
            if self.account
            else ""
        )

    def update(self, rows: TableRows | ConsoleRows, *, is_quiet: bool) -> None:
        """Takes what is new. With `is_quiet`, it waits for nothing more. May raise `ReadAgain`."""
        if rows is not self._rows:  # a new run, whose rows count on from the last
            known = self.growing.column("rows") if self.growing else None
            self._rows, self._stage, self._seen = rows, None, None
            self._first_row = 0 if known is None else int(known[-1]) + 1
        try:
            if isinstance(rows, TableRows):
                self._from_table(rows)
            else:
                self._from_console(rows, is_quiet=is_quiet)
        except Refused as refusal:
            self.refusal = refusal

    def judge(self, *, to_the_end: bool) -> None:
        if self.growing:
            self.new_symptoms += self.growing.judge(to_the_end=to_the_end)

    def _from_table(self, rows: TableRows) -> None:
        self.channel, self.channels = "", ()
        if rows.is_early and (rows.stage != self._stage or self.refusal):
            self._stage = rows.stage
            self._learn(rows.read_all(self._asked()))
        elif self.account:
            unit = next((each for each in self.account.guesses if each.name == "time_unit"), None)
            is_odd = bool(unit and not unit.choices and unit.used != "date")
            if piece := rows.read_newest(self._pinned(), with_first_rows=is_odd):
                self._join(piece)

    def _choose(self, channels: list[Channel]) -> Channel:
        own = next((each for each in channels if each.source == self._source), None)
        if self._is_free:
            best = likeliest(channels)
            is_better = own is not best and (
                not own
                or own.count < 50
                or 2 * own.count < best.count
                or best.holds_rotations > own.holds_rotations
            )
            if is_better:
                self._source, own, self._stage = best.source, best, None
                if best.forgotten:
                    self.keep_to(best.source)  # or the second reading would choose as the first did
                    raise ReadAgain
        elif own is None:
            own = next((each for each in channels if each.name == self.request.options.channel), None)
        if own is None:
            raise no_such_channel(self.request.options.channel or self.channel, self.channels)
        self._source = own.source
        return own

    def _from_console(self, rows: ConsoleRows, *, is_quiet: bool) -> None:
        if not rows.channels:
            raise Refused("no-poses", "No line holds a rotation.")
        self.channels = channel_infos(rows.channels)
        channel = self._choose(rows.channels)
        self.channel = channel.name
        waits = not is_quiet and rows.awaits_position(channel, self.used("position_channel"))
        if self._seen == (seen := (channel.source, channel.count, len(channel.unread), waits, rows.engine)):
            return
        self._seen, stage = seen, (channel.count.bit_length(), rows.engine, len(rows.channels))
        if self._stage is None or not self.account or (not channel.forgotten and stage != self._stage):
            file = rows.read(channel, self._asked(channel=channel.name))
            paired = next((each.used for each in file.guesses if each.name == "position_channel"), "")
            self._stage = stage
            self._learn(file, but_last=not is_quiet and rows.awaits_position(channel, paired))
            return
        try:
            piece = rows.read(channel, self._pinned(channel=channel.name))
        except Refused as refusal:
            if refusal.kind != "no-poses":  # or else all that it still holds is NaN, which has been said
                raise
        else:
            self._join(piece, but_last=waits)

    def _asked(self, **fields: str) -> Request:
        later = {name: guess.used for name, guess in self._later.items()}
        return self.request._replace(options=structs.replace(self.request.options, **later | fields))

    def _pinned(self, **fields: str) -> Request:
        """A request that fixes the guesses made so far. The angle unit is fixed only once it is known."""
        assert self.account is not None
        held = {
            each.name: each.used
            for each in self.account.guesses
            if each.name in _HELD and each.choices and (each.known or each.name != "angle_unit")
        }
        dated = {"time_unit": "s"} if self.used("time_unit") == "date" else {}  # any unit keeps coarse dates
        return self._asked(**dated | held | fields)

    def _learn(self, raw: TrackFile, *, but_last: bool = False) -> None:
        file = settling.settle(raw, self.request)
        guesses = tuple(self._later.get(each.name, each) for each in file.guesses)
        before, self.account = self.account, replace(file, guesses=guesses)
        is_other = before and (_signature(before) != _signature(file) or before.channel != file.channel)
        if self.growing and not is_other:
            self.growing.like = replace(file.track, time_origin=self.growing.like.time_origin)
        else:
            self.rereadings += bool(self.growing)
            self.growing = None
            self.bad_rows.clear()
            self._bad_count, self._bad_symptom, self._first_row, self.nan = 0, (), 0, None
        self._join(raw, but_last=but_last)

    def _notice_unit(self, piece: TrackFile) -> None:
        assert self.account is not None
        own, new = (
            next((each for each in file.guesses if each.name == "angle_unit"), None)
            for file in (self.account, piece)
        )
        if own and new and new.known and not own.known:
            self._later[new.name] = new
            if new.used != own.used:
                self.rereadings += 1
                raise ReadAgain
            guesses = tuple(new if each is own else each for each in self.account.guesses)
            self.account = replace(self.account, guesses=guesses)

    def _join(self, piece: TrackFile, *, but_last: bool = False) -> None:
        assert self.account is not None
        assert piece.lines is not None
        self._notice_unit(piece)
        like, growing = self.account.track, self.growing
        track = piece.track.inverted() if self.used("direction") == "world-to-body" else piece.track
        columns: dict[str, Any] = {name: getattr(track, name) for name in POSE_COLUMNS}
        columns["rows"] = columns["rows"] + self._first_row
        last = int(growing.lines[-1]) if growing else 0
        start, end = int(np.searchsorted(piece.lines, last, "right")), len(track) - but_last
        for name in ("positions", "times", "frames"):
            if getattr(like, name) is not None and columns[name] is None:
                raise Refused("changed", f"The newest lines have no {name}, and are not read.")
        if growing and track.times is not None:
            columns["times"] = track.times + float(track.time_origin - growing.like.time_origin)
        for name in ("times", "frames") if growing and start and piece.lines[start - 1] == last else ():
            # A clock or a counter that went round before this piece began is carried on.
            kept = growing.column(name) if growing else None
            if kept is not None and abs(lap := kept[-1] - columns[name][start - 1]) > 1e-4:
                columns[name] = columns[name] + lap
        self.refusal = None
        if start < end:
            self.growing, self.nan = growing or GrowingTrack(like, self._most), None
            new = {name: column[start:end] for name, column in columns.items() if column is not None}
            self.growing.extend(new, piece.lines[start:end])
        self._note_trouble(piece)

    def _note_trouble(self, piece: TrackFile) -> None:
        if (growing := self.growing) is None:
            return
        if any(each.kind == "unpaired" and (each.size or 0) > 1 for each in piece.findings):
            message = "Some rotations had no position of their own, and got the nearest."
            self._notes["unpaired"] = Finding("unpaired", message)
        if piece.symptoms and not self.nan:
            self.nan = replace(piece.symptoms[0], indices=np.array([len(growing) - 1]))
            self.new_symptoms.append(self.nan)
        last = (self.bad_rows[-1].line or 0) if self.bad_rows else 0
        new = [
            replace(each, row=each.row + self._first_row)
            for each in piece.bad_rows
            if (each.line or 0) > last
        ]
        self.new_bad_rows += new
        self.bad_rows += new
        self._bad_count += len(new)
        if new or (self.bad_rows and growing.dropped):
            after = np.searchsorted(growing.lines, [each.line or 0 for each in self.bad_rows])
            newest = self.bad_rows[-1]
            message = f"{counted(self._bad_count, 'row')} skipped. At line {newest.line}, {newest.cause}."
            self._bad_symptom = (Symptom("bad-row", message, np.minimum(after, len(growing) - 1)),)
