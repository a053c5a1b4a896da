"""A source that is being followed: its text, and its tracks. It has no thread or timer: call `step`."""

import time
from collections.abc import Callable, Sequence

from gimbalscope.core import Finding, Refused
from gimbalscope.formats import importers
from gimbalscope.formats.display.numbers import counted
from gimbalscope.formats.live.console_rows import ConsoleRows
from gimbalscope.formats.live.follower import Follower, ReadAgain
from gimbalscope.formats.live.receiver import Receiver
from gimbalscope.formats.live.sources import flooded
from gimbalscope.formats.live.table_rows import TableRows, text_source
from gimbalscope.formats.live.transcript import MOST_TEXT, LineDecoder, Run, Transcript
from gimbalscope.formats.tracks import logs
from gimbalscope.formats.tracks.track_file import NoPoses, Request

_SLICE = 64_000  # bytes in one step
_ENOUGH_LINES, _FIRST_WAIT = 64, 0.25  # the first lines are gathered, since one line can be read many ways
_QUIET = 0.25  # seconds, after which a message has ended
_JUDGING = 0.1  # seconds between two searches for findings


def is_table(head: str, request: Request) -> bool:
    """As the file that starts so would be read."""
    source = text_source(head)
    found = importers.identify(source)
    if found in importers.FORMATS:
        raise Refused("format", f"It is {found.title}. Only a table or a console can be followed.")
    try:
        return found is importers.TABLE and logs.read(source, request).format != "text"
    except Refused as refusal:
        return isinstance(refusal, NoPoses)


class Stream:
    def __init__(
        self,
        receiver: Receiver,
        followers: Sequence[Follower],
        most_text: int = MOST_TEXT,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """The first follower's options decide between a table and a console."""
        self.receiver, self.followers, self._now = receiver, list(followers), now
        self.transcript, self._decoder = Transcript(most_text), LineDecoder()
        self.has_ended = False
        self.refusal: Refused | None = None  # it is text of another kind
        self.events: dict[str, Finding] = {}  # what befell the source: the newest of each kind
        self.new_events: list[Finding] = []  # of the last step
        self.before_reading: Callable[[ConsoleRows], object] = lambda _: None  # may add followers
        self._garbled = self._flooded = 0
        self._judged = -_JUDGING
        self._arrival, self._interval, self._is_settled = 0.0, 0.0, True
        self._first_arrival: float | None = None
        self.read_again()

    def read_again(self) -> None:
        """From the first line that is kept, as after a change of the followers or their options."""
        self.rows: TableRows | ConsoleRows | None = None
        self._run: Run | None = None
        self._read_to = self.transcript.dropped
        self._kinds: dict[Run, tuple[int, bool]] = {}  # how much of its start was seen, and if it is a table
        self._is_settled = False
        for follower in self.followers:
            follower.start_again()

    def reconnect(self, receiver: Receiver) -> None:
        self.receiver, self.has_ended = receiver, False
        self._begin_run()

    @property
    def has_backlog(self) -> bool:
        """Whether more waits than the few lines that came during the last step."""
        has_lines = self._read_to < self.transcript.line_count and not self._is_gathering
        return has_lines or self.receiver.waiting_bytes > _SLICE // 4

    def lost_header(self) -> str:
        """The lines above a table's first row, if they are no longer among those that are kept."""
        is_lost = self._run is not None and self._run.first_line <= self.transcript.dropped
        return self.rows.header if is_lost and isinstance(self.rows, TableRows) else ""

    @property
    def _is_gathering(self) -> bool:
        is_few = self.transcript.line_count - self.transcript.run.first_line < _ENOUGH_LINES
        is_soon = self._first_arrival is not None and self._now() - self._first_arrival < _FIRST_WAIT
        return is_few and is_soon and not self.has_ended and self._read_to < self.transcript.run.first_line

    def findings(self) -> list[Finding]:
        found = [*self.events.values(), *(self.rows.findings if isinstance(self.rows, ConsoleRows) else ())]
        if lines := self.transcript.dropped:
            message = f"The oldest {counted(lines, 'line')} of text made room for new ones."
            found.append(Finding("dropped", message, lines))
        return found

    def _tell(self, finding: Finding) -> None:
        self.events[finding.kind] = finding
        self.new_events.append(finding)

    def _drop_half_a_line(self) -> None:
        if self._decoder.rest().strip():
            self._tell(Finding("half-line", "It broke off in the middle of a line, which was not read."))

    def _begin_run(self) -> None:
        self._drop_half_a_line()
        self._decoder, self._first_arrival = LineDecoder(), None
        self.transcript.begin_run()

    def _receive(self) -> bool:
        item, before = self.receiver.take(_SLICE), self._decoder.garbled
        if isinstance(item, Finding) and item.kind == "flood":
            self._flooded += int(item.size or 0)
            self._tell(flooded(self._flooded))
            self._decoder.rest()  # what comes next does not go on from it
        elif isinstance(item, Finding):
            self._begin_run()
            self._tell(item)
        elif item:
            now = self._now()
            self._interval = now - self._arrival if self._first_arrival is not None else 0.0
            self._arrival, self._is_settled = now, False
            self._first_arrival = now if self._first_arrival is None else self._first_arrival
            self.transcript.add(self._decoder.feed(item))
            if self._decoder.garbled > before:
                self._garbled += self._decoder.garbled - before
                message = (
                    f"{counted(self._garbled, 'line')} held bytes that are not text. From a serial port, "
                )
                self._tell(Finding("garbage", f"{message}that means a wrong baud rate.", self._garbled))
        elif self.receiver.has_ended and not self.has_ended:
            self.has_ended, self._is_settled = True, False
            if self.receiver.is_whole:
                self.transcript.add(self._decoder.rest())
            self._drop_half_a_line()
        else:
            return False
        return True

    def _is_table(self, run: Run) -> bool:
        """Whether the stream is a table and not a console.

        It is decided again when the run's first text has doubled in length, or sooner while there are no
        poses.
        """
        seen, found = self._kinds.get(run, (0, False))
        has_poses = any(each.growing for each in self.followers)
        if len(run.head) > (2 if has_poses else 1.1) * seen:
            found = is_table(run.head, self.followers[0].request)
            self._kinds = {run: (len(run.head), found)}
        return found

    def _read_some(self) -> None:
        run, text = self.transcript.after(self._read_to)
        if run is not self._run and isinstance(self.rows, ConsoleRows):
            self.rows.finish()
            self._update(is_quiet=True)
        try:
            kind, self.refusal = TableRows if self._is_table(run) else ConsoleRows, None
        except Refused as refusal:
            self.refusal, self._read_to = refusal, self.transcript.line_count
            return
        if run is self._run and not isinstance(self.rows, kind):
            self._read_to = max(run.first_line - 1, self.transcript.dropped)
            self._run, text = None, self.transcript.after(self._read_to)[1]
        if self.rows is None or run is not self._run:
            self._run, self.rows = run, kind(run, self._read_to + 1)
        self._read_to += text.count("\n") + (text[-1] != "\n")
        self.rows.feed(text)
        self._update(is_quiet=False)

    def _update(self, *, is_quiet: bool) -> None:
        if (rows := self.rows) is None:
            return
        if isinstance(rows, ConsoleRows):
            self.before_reading(rows)
        for follower in self.followers:
            follower.update(rows, is_quiet=is_quiet)
        if is_quiet or self.has_backlog or self._now() - self._judged >= _JUDGING:
            self._judged = self._now()
            for follower in self.followers:
                follower.judge(to_the_end=is_quiet)
        if isinstance(rows, ConsoleRows):
            rows.forget()

    def _settle(self) -> bool:
        """After a silence that is long for this stream, the last message and the last poses are taken."""
        is_silent = self._now() - self._arrival > min(max(_QUIET, 3 * self._interval), 5)
        if self._is_settled or not (self.has_ended or (is_silent and not self._decoder.has_half_a_line)):
            return False
        self._is_settled = True
        if isinstance(self.rows, ConsoleRows):
            self.rows.finish() if self.has_ended else self.rows.pause()
        self._update(is_quiet=True)
        return True

    @property
    def is_over(self) -> bool:
        """It has ended, and everything has been read."""
        return self.has_ended and self._is_settled

    def step(self) -> bool:
        """Does a bounded amount of work. Returns whether anything changed."""
        self.new_events = []
        for follower in self.followers:
            follower.new_bad_rows, follower.new_symptoms = [], []
        is_caught_up = self._read_to == self.transcript.line_count
        changed = (is_caught_up or self._is_gathering) and self._receive()
        try:
            if self._read_to == self.transcript.line_count:
                return self._settle() or changed
            if self._is_gathering:
                return changed
            self._read_some()
        except ReadAgain:
            self.read_again()
        return True
