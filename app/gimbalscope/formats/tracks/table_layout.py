"""Settles what a table's columns are, and which tool's table it is."""

import re
from dataclasses import dataclass, replace

from gimbalscope.core import Convention, Finding, Refused
from gimbalscope.core.vectors import Array
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.tracks import headers, motive
from gimbalscope.formats.tracks.cells import filled
from gimbalscope.formats.tracks.column_names import is_turn_rate, tokens
from gimbalscope.formats.tracks.columns import QUATERNION, Layout, parse_columns
from gimbalscope.formats.tracks.delimited import Table
from gimbalscope.formats.tracks.named_columns import find_layout
from gimbalscope.formats.tracks.track_file import Guess, NoPoses, Preview, TrackOptions, chosen

_PREVIEW_ROWS = 40
_TUM = ("time", "x", "y", "z", "qx", "qy", "qz", "qw")
_KITTI = ("m11", "m12", "m13", "x", "m21", "m22", "m23", "y", "m31", "m32", "m33", "z")
_FORWARD = "body-to-world"


@dataclass
class Plan:
    """How to read one table."""

    format: str
    header: list[str]  # a name for each column; empty where it has none
    layout: Layout
    preview: Preview
    guesses: list[Guess]
    stated: list[Guess]  # what the format says that the numbers cannot
    sequence: str = ""  # the Euler order, if the file states it

    def names(self, roles: tuple[str, ...]) -> list[str]:
        return [self.header[column] for column in self.layout.columns(roles)]


def _order(layout: Layout, values: Array, convention: Convention | None, options: TrackOptions) -> Guess:
    """Puts the quaternion's roles in the order that it settles on."""
    columns = sorted(layout.roles[role] for role in QUATERNION)
    if not layout.numbered:
        used = "".join(role[1] for role in layout.listed(columns[-1] + 1) if role in QUATERNION)
        return Guess(
            "order",
            used,
            "You chose the columns." if options.columns else "The header names each part.",
            True,
        )
    columns = [layout.roles[role] for role in QUATERNION]
    used, evidence = layout.numbered, "The parts have no letters, and their numbers cannot tell the order."
    if convention:
        used, evidence = convention.quaternion_order, f"As {convention.name} stores them."
    elif abs(values[0, columns[-1 if used == "wxyz" else 0]]) > 0.999:
        other = "first" if used == "xyzw" else "last"
        evidence += f" It would start unturned if w were {other}, so check that."
    guess = chosen("order", options, Guess("order", used, evidence, bool(convention), ("xyzw", "wxyz")))
    layout.put(tuple(f"q{part}" for part in guess.used), columns)
    return guess


def _identify(header: list[str], roles: tuple[str, ...], numbered: bool) -> tuple[str, list[Guess]]:
    """Recognises a known table format, and returns its name and what it implies, such as axes and units."""
    names = " ".join(header).lower()

    def says(whose: str, convention: str) -> list[Guess]:
        return [
            Guess("convention", convention, f"As {whose}.", True),
            Guess("direction", _FORWARD, f"As {whose}.", True),
        ]

    if "q_rs_w" in names:
        return "euroc", [
            *says("in EuRoC's files, whose world has Z up", "ros"),
            Guess("time_unit", "ns", "As in EuRoC's files.", True),
        ]
    if roles in (_KITTI, ("", *_KITTI)) and not header:
        return "kitti", [
            *says("in KITTI's files, whose layout this is", "opencv"),
            Guess("look", "+z", "KITTI's poses are a camera's.", True),
        ]
    if roles == _TUM and (not header or re.fullmatch(r"timestamp\S* tx\S* ty\S* tz\S* qx qy qz qw", names)):
        return "tum", [Guess("direction", _FORWARD, "As in TUM's files, whose layout this is.", True)]
    if "delta_q_reset" in names or (numbered and "q[0]" in names and "timestamp" in names):
        known = [Guess("time_unit", "us", "As in PX4.", True), Guess("order", "wxyz", "As in PX4.", True)]
        return "table", says("in PX4's vehicle_attitude, whose columns these are", "ned") + known
    if "xy_reset_counter" in names and "timestamp" in names:
        microseconds = Guess("time_unit", "us", "As in PX4.", True)
        radians = Guess("angle_unit", "radians", "As in PX4.", True)
        return "table", [
            *says("in PX4's vehicle_local_position, whose columns these are", "ned"),
            microseconds,
            radians,
        ]
    if names.startswith("%time") or "field.header" in names:
        return "table", [
            *says("in ROS, which printed this", "ros"),
            Guess("time_unit", "ns", "As rostopic prints it.", True),
        ]
    hint = Guess("convention", "unity", "Only the header's names hint at it.", False)
    return "table", [hint] if "unity" in names else []


def compass_findings(layout: Layout, convention: Convention | None) -> tuple[Finding, ...]:
    up = "-z" if layout.compass.endswith("down") else "+z"
    if not (layout.compass and convention) or convention.axes.axis_name(1).lower() == up:
        return ()
    message = (
        f"Its x, y and z are {layout.compass}, but {convention.name} has {convention.axes.axis_name(1)} up. "
        "The positions and the rotations may be in different axes."
    )
    return (Finding("position-axes", message),)


def _why_no_rotation(header: list[str]) -> str:
    if rates := list(filter(is_turn_rate, header)):
        return (
            f"it has only how fast the body turns ({some_of(rates, 3)}), and rates are not added up. "
            "Open a log of the orientation itself."
        )
    if {*"xyzw"} <= {"".join(tokens(name)) for name in header}:
        return "x, y, z and w do not have unit length, so they are not a quaternion."
    return (
        "none is named as one, and of those without a name "
        "no four have unit length and no nine make a matrix."
    )


def make_plan(table: Table, options: TrackOptions, convention: Convention | None) -> Plan:
    take = motive.read_header(table, options)
    header, header_doubt = headers.Header(take.header) if take else headers.find_header(table)
    values = table.sample_values()
    width = max(len(header), *(len(filled(cells)) for cells in table.sample))
    rows = tuple(tuple(cells[:width]) for cells in table.sample[:_PREVIEW_ROWS])
    preview = Preview(tuple(header), ("",) * width, rows)
    try:
        layout = parse_columns(options.columns, header, width) if options.columns else None
    except Refused as refusal:
        raise NoPoses(str(refusal), preview) from None
    layout = layout or (
        take.layout
        if take
        else find_layout(header, values[:, :width], table.moments[:width], table.sample_seconds)
    )
    misfit = "" if options.columns else header_doubt if header else headers.misfit(table)
    if not layout.rotation:
        if not header and headers.has_split_decimals(table):
            raise Refused(
                "format",
                "Its rows have more cells than its header, and no decimal point: commas seem to mark the "
                "decimals as well as the columns. Write it with decimal points, "
                "or with semicolons between cells.",
            )
        names = f" ({some_of(list(filter(None, header)))})" if header else ""
        message = f"No rotation was found in its {width} columns{names}: {_why_no_rotation(header)} {misfit}"
        raise NoPoses(message.strip(), preview)
    if misfit:
        layout.doubt(misfit)
    if options.order and layout.rotation == QUATERNION and not layout.numbered:
        layout.put(QUATERNION, sorted(layout.columns(QUATERNION)))
        layout.numbered = options.order
    guesses = [_order(layout, values, convention, options)] if layout.rotation == QUATERNION else []
    roles = layout.listed(width)
    format_name, stated = ("motive", take.stated) if take else _identify(header, roles, bool(layout.numbered))
    if layout.compass.endswith("down") and not any(guess.name == "convention" for guess in stated):
        stated.append(Guess("convention", "ned", "Its positions are north, east and down.", True))
    columns = Guess(
        "columns",
        ",".join(role or "-" for role in roles).rstrip(",-"),
        " ".join(layout.evidence),
        layout.known,
    )
    return Plan(
        format_name,
        header
        or [
            f"column {column} ({style.unit})" if style.unit else ""
            for column, style in enumerate(table.styles)
        ],
        layout,
        replace(preview, roles=roles),
        [columns, *(or_stated(guess, stated) for guess in guesses), *(take.guesses if take else ())],
        stated,
        take.sequence if take else "",
    )


def or_stated(guess: Guess, stated: list[Guess]) -> Guess:
    """Where the table itself cannot tell, what its format says."""
    usual = next((each for each in stated if each.name == guess.name), None)
    return replace(usual, choices=guess.choices) if usual and not guess.known else guess
