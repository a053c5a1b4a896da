"""A track with the account of how its file was read, and the choices that correct that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias, get_args

import msgspec

from gimbalscope.core import Convention, Finding, Refused
from gimbalscope.core.progress import Progress
from gimbalscope.core.tracks.camera_readings import CameraReading
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Indices
from gimbalscope.formats.display.numbers import shortened, some_of

MOST_ROWS = 20_000_000
LengthUnit: TypeAlias = Literal["m", "cm", "mm", "um", "km", "in", "ft", "yd", "mi"]
TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns", "ticks", "min", "h", "d"]
METRES_IN: dict[str, float] = dict(
    zip(get_args(LengthUnit), (1.0, 0.01, 0.001, 1e-6, 1000.0, 0.0254, 0.3048, 0.9144, 1609.344), strict=True)
)
SECONDS_IN = {
    "s": Fraction(1),
    "ms": Fraction(1, 10**3),
    "us": Fraction(1, 10**6),
    "ns": Fraction(1, 10**9),
    "ticks": Fraction(1, 10**7),
    "min": Fraction(60),
    "h": Fraction(3600),
    "d": Fraction(86_400),
}


class TrackOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each one overrules a guess; empty leaves it to the reader."""

    convention: str = ""
    columns: str = ""
    order: Literal["", "xyzw", "wxyz"] = ""
    time_unit: Literal["", TimeUnit] = ""
    sequence: str = ""
    angle_unit: Literal["", "degrees", "radians"] = ""
    direction: Literal["", "body-to-world", "world-to-body"] = ""
    look: Literal["", "body", "+z", "-z"] = ""
    rigid_body: str = ""
    length_unit: Literal["", LengthUnit] = ""
    sheet: str = ""
    date_order: Literal["", "day-month", "month-day", "year-first"] = ""
    decimal_mark: Literal["", "point", "comma"] = ""
    channel: str = ""
    clip: str = ""  # the animation whose nodes are the channels
    position_channel: str = ""  # the channel that gives a console's rotation its position, or `none`
    holds: Literal["", "position", "angles"] = ""  # what a channel of three numbers is


class Request(NamedTuple):
    """What a reader is given beside the file."""

    options: TrackOptions
    known: Mapping[str, Convention]  # the conventions that the options may name
    progress: Progress
    assumed: Convention | None = None  # for a console that cannot be read without one, and names none


@dataclass(frozen=True, slots=True)
class Guess:
    name: str  # a field of TrackOptions
    used: str
    evidence: str
    known: bool  # if not, `used` is only what had to be assumed
    choices: tuple[str, ...] = ()


def chosen(name: str, options: TrackOptions, guess: Guess) -> Guess:
    """The user's word, if there is one."""
    value = getattr(options, name)
    return Guess(name, value, "You chose it.", True, guess.choices) if value else guess


@dataclass(frozen=True, slots=True)
class Preview:
    header: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()  # what each column was read as; empty if it was not
    rows: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class BadRow:
    row: int
    line: int | None
    cause: str


@dataclass(frozen=True, slots=True)
class ChannelInfo:
    """One named series of a source that has several."""

    name: str
    kind: str
    count: int
    nan_count: int = 0  # known only of a console's channels


@dataclass(frozen=True, eq=False)
class TrackFile:
    format: str
    track: Track
    guesses: tuple[Guess, ...] = ()
    preview: Preview = field(default_factory=Preview)
    bad_rows: tuple[BadRow, ...] = ()
    findings: tuple[Finding, ...] = ()
    # What the format says of the things that every file is asked: convention, direction, look and length
    # unit.
    stated: tuple[Guess, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    readings: tuple[CameraReading, ...] = ()
    unused_columns: tuple[str, ...] = ()
    channels: tuple[ChannelInfo, ...] = ()
    channel: str = ""  # the one that `track` is
    other_series: tuple[ChannelInfo, ...] = ()  # such as a bag's images: listed, and never decoded
    lines: Indices | None = None  # each pose's line in a text, from 1


class NoPoses(Refused):
    """A table whose columns must be named by hand."""

    def __init__(self, message: str, preview: Preview, guesses: tuple[Guess, ...] = ()) -> None:
        super().__init__("no-poses", message)
        self.preview, self.guesses = preview, guesses


def no_such_channel(name: str, channels: Sequence[ChannelInfo]) -> Refused:
    listed = some_of([each.name for each in channels], 20)
    return Refused("channel", f"It has no channel “{shortened(name, 60)}”. Its channels are: {listed}.")
