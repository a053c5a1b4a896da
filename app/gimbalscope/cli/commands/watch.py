import signal
import sys
import threading
from argparse import Namespace
from contextlib import suppress

from msgspec.structs import replace

from gimbalscope.cli.parsing import Parser, complain
from gimbalscope.cli.reading_flags import add_reading_flags, reading_options
from gimbalscope.core import CONVENTIONS, Finding, Refused
from gimbalscope.core.progress import unwatched
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.live.console_rows import ConsoleRows
from gimbalscope.formats.live.follower import Follower
from gimbalscope.formats.live.receiver import Receiver
from gimbalscope.formats.live.report import Record, Reporter, finding_record, record_text
from gimbalscope.formats.live.sources import open_live
from gimbalscope.formats.live.stream import Stream
from gimbalscope.formats.scenes.report import printable
from gimbalscope.formats.text.console.channels import likeliest
from gimbalscope.formats.text.console.fields import Source
from gimbalscope.formats.tracks.report import doubts_text
from gimbalscope.formats.tracks.settling import require_valid
from gimbalscope.formats.tracks.track_file import NoPoses, Request, TrackOptions

# How much history to keep. Poses already written out are only needed to judge the next ones.
_KEPT_POSES, _KEPT_TEXT = 20_000, 2_000_000
SOURCES = "a growing file, - for standard input, udp:PORT, udp:ADDRESS:PORT or serial:DEVICE[:BAUD]"


def configure(parser: Parser) -> None:
    parser.add_argument("address", metavar="SOURCE", help=SOURCES)
    parser.add_convention(
        "--to", "target", "the engine whose gimbal lock to look for; default: the log's own"
    )
    add_reading_flags(parser)
    parser.add_argument("--json", action="store_true", help="a line for each pose and each finding")


class _Watch:
    """Without --channel it follows every channel of rotations."""

    def __init__(self, arguments: Namespace) -> None:
        self._request = Request(TrackOptions(**reading_options(arguments)), CONVENTIONS, unwatched)
        require_valid(self._request)
        self._engine, self._format = (
            CONVENTIONS.get(arguments.target),
            to_json if arguments.json else record_text,
        )
        first = Follower(self._request, _KEPT_POSES)
        self.stream = Stream(Receiver(open_live(arguments.address)), [first], _KEPT_TEXT)
        self._reporters, self._followed = [Reporter(first, self._engine)], set[Source]()
        self._said: set[object] = set()
        self._has_poses = False
        if not self._request.options.channel:
            self.stream.before_reading = self._follow_each

    def _follow_each(self, rows: ConsoleRows) -> None:
        wanted = [each for each in rows.channels if each.holds_rotations]
        for channel in wanted or ([likeliest(rows.channels)] if rows.channels and not self._followed else []):
            if channel.source in self._followed:
                continue
            if self._followed:
                request = self._request._replace(options=replace(self._request.options, channel=""))
                self.stream.followers.append(Follower(request, _KEPT_POSES, channel.source))
                self._reporters.append(Reporter(self.stream.followers[-1], self._engine))
            else:
                self.stream.followers[0].keep_to(channel.source)
            self._followed.add(channel.source)

    def _write(self, records: list[Record]) -> None:
        sys.stdout.write("".join(f"{self._format(record)}\n" for record in records))
        sys.stdout.flush()

    def _once(self, findings: tuple[Finding, ...]) -> list[Record]:
        new = [each for each in findings if each.kind not in self._said]
        self._said |= {each.kind for each in new}
        return list(map(finding_record, new))

    def _say(self, key: object, message: str) -> None:
        if message and key not in self._said:
            self._said.add(key)
            complain("".join(each if each == "\n" else printable(each) for each in message))

    def step(self) -> None:
        stream = self.stream
        if not stream.step():
            stream.receiver.wait(0.05)
            return
        if stream.refusal:
            raise stream.refusal
        news = sorted((each for reporter in self._reporters for each in reporter.news()), key=lambda n: n[0])
        records = [*map(finding_record, stream.new_events), *(record for _, record in news)]
        for follower in stream.followers:
            if follower.account and follower.growing:
                self._has_poses = True
                self._say("doubts", doubts_text(follower.account))
                records += self._once(
                    (*follower.findings, *([follower.refusal.finding] if follower.refusal else []))
                )
            elif follower.refusal and not stream.has_ended and not stream.has_backlog:
                self._say(follower.refusal.kind, f"Waiting for a pose. {_explained(follower.refusal)}")
        self._write(records)

    def finish(self) -> int:
        stream = self.stream
        failure, refusal = stream.receiver.failure, stream.followers[0].refusal
        passed = stream.rows.findings if isinstance(stream.rows, ConsoleRows) and self._has_poses else []
        self._write([finding_record(each) for each in (*passed, *([failure.finding] if failure else []))])
        if failure:
            raise failure
        if not self._has_poses and stream.receiver.is_whole:
            raise Refused("no-poses", _explained(refusal) if refusal else "The input holds no lines.")
        return 0


def _explained(refusal: Refused) -> str:
    if isinstance(refusal, NoPoses):
        return f"{refusal}\nName the columns with --columns, as in time,x,y,z,roll,pitch,yaw."
    return f"{refusal}\nName the engine with --from." if refusal.kind == "convention" else str(refusal)


def run(arguments: Namespace) -> int:
    watch, interrupted = _Watch(arguments), threading.Event()
    # Ctrl+C ends it between two steps, so that what was received is still written.
    usual = signal.getsignal(signal.SIGINT)
    with suppress(ValueError):  # off the main thread
        signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        while not watch.stream.is_over:
            if interrupted.is_set():
                signal.signal(signal.SIGINT, usual)
                interrupted.clear()
                watch.stream.receiver.stop()
            watch.step()
        return watch.finish()
    finally:
        watch.stream.receiver.stop()
        with suppress(ValueError):
            signal.signal(signal.SIGINT, usual)
