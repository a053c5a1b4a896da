"""Reads a console's newest messages. Of each channel it holds only the last few values."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from gimbalscope.core import Convention, Finding
from gimbalscope.formats.live.table_rows import EARLY_ROWS
from gimbalscope.formats.live.transcript import Run
from gimbalscope.formats.text.console import meaning
from gimbalscope.formats.text.console.channels import Channel, Channels
from gimbalscope.formats.text.console.scanner import Batch, Samples, Scanner
from gimbalscope.formats.tracks import text_log
from gimbalscope.formats.tracks.track_file import Request, TrackFile

_OVERLAP, _ENGINE_TEXT = 32, 50_000


def _joined(parts: list[Samples], first_line: int) -> Samples:
    """The printings of one field, from that line on."""
    kept = np.concatenate([each.lines for each in parts]) >= first_line

    def join(columns: list[np.ndarray | None]) -> np.ndarray:
        return np.asarray(np.concatenate([each for each in columns if each is not None])[kept])

    times = [each.times for each in parts if each.times]
    return parts[0]._replace(
        numbers=join([each.numbers for each in parts]),
        is_garbled=join([each.is_garbled for each in parts]),
        rounding=min(each.rounding for each in parts),
        lines=join([each.lines for each in parts]),
        times=(join([each[0] for each in times]), join([each[1] for each in times])) if times else None,
        frames=None if parts[0].frames is None else join([each.frames for each in parts]),
    )


def _shorten(channel: Channel) -> None:
    """Merges a channel's samples and, once it is past its early rows, drops the old ones.

    Enough are kept to overlap the next reading, and to pair each rotation with a position.
    """
    first_line = 0
    if channel.count > EARLY_ROWS:
        lines = np.sort(np.concatenate([each.lines for each in channel.samples]))
        first_line = int(lines[-(_OVERLAP if channel.holds_rotations else 8 * _OVERLAP) :][0])
        channel.forgotten += int((lines < first_line).sum())
    unread = [line for line in channel.unread if line >= first_line][-EARLY_ROWS:]
    channel.forgotten, channel.unread = channel.forgotten + len(channel.unread) - len(unread), unread
    alike: dict[tuple[str, bool], list[Samples]] = defaultdict(list)
    for each in channel.samples:
        if each.lines[-1] >= first_line:
            field = each.field
            alike[f"{field.text}{field.clock}{field.counter}", each.frames is None].append(each)
    channel.samples = [_joined(parts, first_line) for parts in alike.values()]


class ConsoleRows:
    def __init__(self, run: Run, first_line: int) -> None:
        self._run, self._scanner, self._all = run, Scanner(), Channels()
        self._scanner.line_count = first_line - 1
        self._strays, self._searched = 0, 0
        self.channels: list[Channel] = []
        self.engine: Convention | None = None

    @property
    def findings(self) -> list[Finding]:
        return text_log.unread_findings(self._scanner.passed_over + self._strays, self._all.left_out)

    def feed(self, text: str) -> None:
        head = self._run.head[:_ENGINE_TEXT]
        if len(head) > self._searched and (len(head) > 1.5 * self._searched or len(head) == _ENGINE_TEXT):
            self.engine, self._searched = meaning.engine_of(head), len(head)
        self._take(self._scanner.feed(text, eagerly=True))

    def pause(self) -> None:
        self._take(self._scanner.pause())

    def finish(self) -> None:
        self._take(self._scanner.finish())

    def _take(self, batch: Batch) -> None:
        if batch.samples or batch.unread:
            self._all.add(batch)
            self.channels, self._strays = self._all.settled()

    def forget(self) -> None:
        """Once every follower has read what is new."""
        for channel in self._all:
            if len(channel.samples) > 4 or len(channel.unread) > EARLY_ROWS or _held(channel) > EARLY_ROWS:
                _shorten(channel)

    def read(self, channel: Channel, request: Request) -> TrackFile:
        file = text_log.track_of(self.channels, self.engine, request)
        rows = file.track.row_of(np.arange(len(file.track))) + channel.forgotten
        bad_rows = tuple(replace(each, row=each.row + channel.forgotten) for each in file.bad_rows)
        return replace(file, track=replace(file.track, rows=rows), bad_rows=bad_rows)

    def awaits_position(self, channel: Channel, position_name: str) -> bool:
        """Whether the position that goes with its newest rotation is still to be printed."""
        position = next((each for each in self.channels if each.name == position_name), None)
        return bool(
            position
            and last_line(position) < last_line(channel)
            and not text_log.comes_before(position, channel)
        )


def _held(channel: Channel) -> int:
    return sum(len(each.lines) for each in channel.samples)


def last_line(channel: Channel) -> int:
    return max(int(each.lines[-1]) for each in channel.samples)
