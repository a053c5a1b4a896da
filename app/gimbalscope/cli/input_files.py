"""Opens the file that a command names, which may be a folder, a pipe or standard input."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gimbalscope.cli.reading_flags import reading_options
from gimbalscope.core import CONVENTIONS, Refused
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.formats.importers import Format, identify, main_file, track_from
from gimbalscope.formats.source import Source, from_stream, open_source
from gimbalscope.formats.tracks.track_file import NoPoses, Request, TrackFile, TrackOptions


@contextmanager
def opened(path: Path) -> Iterator[tuple[Source, Format]]:
    if str(path) == "-":
        source = from_stream(sys.stdin.buffer, Path("The input"))
        yield source, identify(source)
        return
    with open_source(main_file(path), pipes=True) as source:
        yield source, identify(source)


@contextmanager
def advice_on_columns() -> Iterator[None]:
    try:
        yield
    except NoPoses as refusal:
        remedy = "Name the columns with --columns, as in time,x,y,z,roll,pitch,yaw."
        raise Refused(refusal.kind, f"{refusal}\n{remedy}") from None


def read_log(
    source: Source, found: Format, arguments: Namespace, progress: Progress = unwatched
) -> TrackFile:
    with advice_on_columns():
        return track_from(
            source, found, Request(TrackOptions(**reading_options(arguments)), CONVENTIONS, progress)
        )
