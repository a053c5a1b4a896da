"""Any delimited table of poses: TUM, KITTI, EuRoC, Motive, and the logs of IMUs, phones and engines."""

import re
from fractions import Fraction
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gimbalscope.core import CONVENTIONS, Convention, Finding, batch
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array
from gimbalscope.formats.source import Source
from gimbalscope.formats.tracks import clocks, headers, rotations, units
from gimbalscope.formats.tracks.columns import EULERS, MATRIX, POSITION, QUATERNION, ROTATION_VECTOR, Layout
from gimbalscope.formats.tracks.delimited import Columns, Table, Wanted
from gimbalscope.formats.tracks.table_layout import Plan, compass_findings, make_plan, or_stated
from gimbalscope.formats.tracks.track_file import (
    SECONDS_IN,
    BadRow,
    Guess,
    NoPoses,
    Request,
    TrackFile,
    TrackOptions,
)
from gimbalscope.formats.tracks.unit_names import Quantity, stated_unit


def _rounding(table: Table, columns: list[int]) -> float:
    places = [
        len(found[1]) - int(found[2] or 0)
        for row in table.sample[:50]
        for c in columns
        if (found := re.search(r"[.,](\d*)(?:[eE]([-+]?\d{1,2}))?$", row[c]))
    ]
    return 0.5 * 10.0 ** -float(np.clip(np.quantile(places, 0.75, method="lower"), 0, 17)) if places else 0.0


def _is_cut(table: Table, read: Columns, layout: Layout, lengths: Array | None) -> bool:
    """A file that stops in mid-number has a last cell that is too short, and no line break."""
    if read.last_cell is None or table.needed - 1 not in layout.roles.values() or len(read.values) < 5:
        return False
    if lengths is not None and table.needed - 1 in layout.columns(layout.rotation):
        spoilt = lengths[-1] > 5 * lengths[-50:-1].max() + 1e-9
        return bool(
            spoilt and len(read.last_cell) < np.median([len(row[table.needed - 1]) for row in table.sample])
        )
    return (
        len(read.last_cell.lstrip("-"))
        < min(len(row[table.needed - 1].lstrip("-")) for row in table.sample[:-1] or table.sample) - 1
    )


def _sample_rate(table: Table) -> float | None:
    found = re.search(r"(?i)(?:sample|update) ?rate\W+(\d{1,6}(?:[.,]\d{1,6})?) ?Hz", "\n".join(table.before))
    return float(found[1].replace(",", ".")) or None if found else None


def _all_of(group: tuple[str, ...], layout: Layout, values: Array) -> Array:
    """`values` has a column for each role that is present. The others are 0."""
    if values.shape[1] == len(group):
        return values
    whole = np.zeros((len(values), len(group)))
    whole[:, [group.index(role) for role in layout.present(group)]] = values
    return whole


class _Turned(NamedTuple):
    rotations: rotations.Rotations
    rounding: float
    guesses: list[Guess]


def _rotations(
    table: Table, plan: Plan, stored: Array, convention: Convention | None, options: TrackOptions
) -> _Turned:
    layout = plan.layout
    rounding = _rounding(table, layout.columns(layout.rotation))
    if layout.rotation == QUATERNION:
        return _Turned(rotations.from_quaternions(stored.copy()), rounding, [])
    if layout.rotation == MATRIX:
        return _Turned(rotations.from_matrices(stored), rounding, [])
    unit, factors = units.angle_units(plan.names(layout.rotation), stored, convention, options)
    if (usual := or_stated(unit, plan.stated)) is not unit:
        unit, factors = usual, units.radians_in([usual.used] * len(factors))
    angles, guesses = _all_of(layout.rotation, layout, stored * factors), [unit]
    if layout.rotation == ROTATION_VECTOR:
        wxyz = batch.from_rotvec(angles)
    else:
        own = None if plan.sequence else convention
        fields, order = units.euler_layout(layout.rotation, own, options, plan.sequence or "ZYX")
        wxyz = fields.to_quaternions(angles)
        if len(factors) > 1 or options.sequence:  # one angle has no order
            guesses.insert(0, order)
    return _Turned(
        rotations.Rotations(wxyz, None, np.zeros(len(wxyz), bool)), rounding * max(factors), guesses
    )


def _times(table: Table, plan: Plan, clock: NDArray[Any], options: TrackOptions) -> tuple[units.Times, Guess]:
    roles = plan.layout.roles
    if (column := roles.get("time")) is None:
        rate, steps = _sample_rate(table) or 1.0, np.diff(clock, prepend=0)
        counts = np.cumsum(np.where(steps < -60_000, steps + 65_536, steps))  # a 16-bit counter wraps
        evidence = "It is a counter, and a comment gives the sample rate."
        return units.to_seconds(counts / rate, "s"), Guess("time_unit", f"1/{rate:g} s", evidence, True)
    if kind := table.moments[column]:
        frames = None
        if kind == "timecode":
            clock, frames = clocks.from_timecode(clock)
        clock, guess = clocks.running_on(clock, "date and time" if "date" in roles else kind, options)
        return units.to_seconds(clock, "ns"), frames or guess
    if "nanoseconds" in roles:
        guess = Guess("time_unit", f"s + {_fraction_unit(plan)}", "One column holds each.", True)
        return units.to_seconds(clock, "ns"), guess
    name = plan.header[column]
    guess = or_stated(units.time_unit(name, clock, options), plan.stated)
    if not guess.known and (packed := clocks.from_digits(clock, name)):
        return units.to_seconds(clocks.running_on(packed[0], "time of day", options)[0], "ns"), packed[1]
    return units.to_seconds(clock, guess.used), guess


def _fraction_unit(plan: Plan) -> str:
    """Of the column that adds to whole seconds."""
    unit = stated_unit(plan.header[plan.layout.roles["nanoseconds"]], "time").unit
    return unit if unit in ("ms", "us") else "ns"


def _under_other_headers(
    table: Table, plan: Plan, data: Columns, used: set[int]
) -> tuple[NDArray[np.bool_], list[Finding]]:
    """The rows under a later header that names their columns or units otherwise."""
    later = headers.later_headers(table, plan.header, used, data.wordy)
    if not (changed := next((each for each in later if each.change), None)):
        return np.zeros(len(data.lines), bool), []
    differs = np.array([False, *(bool(each.change) for each in later)])
    message = (
        f"Line {changed.line} is another header, with other names or units: {changed.change[:120]}. "
        "The rows under it are left out. Split the file there to read them."
    )
    rows = differs[np.searchsorted([each.line for each in later], data.lines)]
    return rows, [Finding("second-header", message)]


def _wanted(table: Table, plan: Plan) -> Wanted:
    """The numbers are the rotation, any position, and last any nanoseconds or frame number."""
    layout = plan.layout
    time = layout.roles.get("time", layout.counter if _sample_rate(table) else None)
    is_moment = time is not None and table.moments[time]
    last = (
        None
        if time is not None and table.moments[time] in ("pair", "timecode")
        else layout.roles.get("nanoseconds", layout.counter if plan.format == "kitti" else None)
    )
    numbers = [*layout.columns((*layout.rotation, *POSITION)), *([] if last is None else [last])]
    return Wanted(numbers, time, layout.roles.get("date") if is_moment else None, layout.roles.get("name"))


def _unknown_units(plan: Plan, guesses: list[Guess]) -> list[Finding]:
    doubted = {guess.name for guess in guesses if not guess.known}
    quantities: dict[Quantity, tuple[str, ...]] = {
        "time": ("time",),
        "length": POSITION,
        "angle": plan.layout.rotation,
    }
    return [
        finding
        for quantity, roles in quantities.items()
        if f"{quantity}_unit" in doubted
        for finding in units.unknown_units(plan.names(roles), quantity)
    ]


def read(source: Source, request: Request) -> TrackFile:
    table = Table.sniff(source, request.options)
    plan = make_plan(table, request.options, request.known.get(request.options.convention))
    return read_rows(table, plan, request)


def read_rows(table: Table, plan: Plan, request: Request) -> TrackFile:
    options, convention = request.options, request.known.get(request.options.convention)
    layout, wanted, guesses = plan.layout, _wanted(table, plan), list(plan.guesses)
    used = {c for c in (*wanted.numbers, wanted.time, wanted.date, wanted.name) if c is not None}
    doubtful = [style.doubtful for column, style in enumerate(table.styles) if column in used]
    # No warning for a number such as 1.200 when other numbers show that the point is the decimal mark.
    if any(doubtful) and (
        not table.decimal_mark.known
        or options.decimal_mark
        or "," in "".join(doubtful)
        or table.decimal_mark.used == "comma"
    ):
        guesses.append(table.decimal_mark)

    data = table.read(wanted, request.progress)
    clock, finite = data.clock, np.asarray((np.abs(data.values) < 1e15).all(axis=1))
    data.values[~finite] = 0
    apart, findings = _under_other_headers(table, plan, data, used)
    causes = {"it is under another header": apart}
    fraction = None
    if layout.roles.get("nanoseconds") == wanted.numbers[-1]:
        fraction = data.values[:, -1] * float(SECONDS_IN[_fraction_unit(plan)] * 10**9)
        # Such a column counts on by itself, and adding it would count each second twice.
        causes["its part of a second is a second or more"] = too_large = np.abs(fraction) > 1e9
        fraction[too_large] = 0
    if clock is not None and clock.ndim == 2:
        middle = table.sample[len(table.sample) // 2]
        example = " ".join(middle[column] for column in (wanted.date, wanted.time) if column is not None)
        clock, date_order = clocks.in_date_order(clock, example, options)
        guesses += date_order
        causes["its date does not exist with day and month in this order"] = clock == clocks.NO_SUCH_DATE
        if fraction is not None:
            clock = clock + np.round(fraction).astype(np.int64)
    elif clock is not None and fraction is not None:
        finite &= np.abs(clock) < 9e9
        seconds = np.where(finite, clock, 0)
        whole = seconds.astype(np.int64)
        clock = whole * 10**9 + ((seconds - whole) * 1e9 + fraction).astype(np.int64)
    elif clock is not None:
        finite &= np.abs(clock) < 1e19
    if not finite.any():
        cause = f" Line {data.bad[0][0]}: {data.bad[0][1]}." if data.bad else ""
        raise NoPoses(f"No row holds a pose.{cause}", plan.preview)
    parts, axes = len(layout.present(layout.rotation)), len(layout.present(POSITION))
    turned, rounding, more = _rotations(table, plan, data.values[:, :parts], convention, options)
    guesses += more

    causes |= {
        "it holds NaN, or a number beyond 1e15": ~finite,
        "its rotation is zero, flat or a mirror": turned.bad,
    }
    kept, bad = np.ones(len(finite), bool), data.bad
    for cause, rows in causes.items():
        bad += [(line, cause) for line in data.lines[rows & kept].tolist()]
        kept &= ~rows
    if kept[-1] and _is_cut(table, data, layout, turned.lengths):
        kept[-1], bad = False, [*bad, (int(data.lines[-1]), "the file stops in mid-number")]
    bad.sort()
    if not kept.any():
        raise NoPoses(f"No row holds a pose. Line {bad[0][0]}: {bad[0][1]}.", plan.preview)
    every = np.sort(np.concatenate([data.lines[kept], [line for line, _ in bad]])) if bad else data.lines
    pick = kept if bad else slice(None)

    times = None
    if clock is not None:
        times, unit = _times(table, plan, clock[pick], options)
        guesses.append(unit)
    positions, stated = None, list(plan.stated)
    if axes:
        lengths = units.length_units(plan.names(POSITION), options)
        stored = data.values[pick, parts : parts + axes] + 0.0
        if lengths:
            stored *= lengths.factors
            stated.append(lengths.guess)
        positions = _all_of(POSITION, layout, stored)
    has_frames = plan.format == "kitti" and len(wanted.numbers) > parts + axes
    track = Track(
        convention or CONVENTIONS["ros"],
        turned.wxyz[pick],
        positions,
        times.seconds if times else None,
        times.origin if times else Fraction(0),
        bool(times and times.exact),
        rows=np.searchsorted(every, data.lines[kept]) if bad else None,
        frames=data.values[pick, -1].astype(np.intp) if has_frames else None,
        form="quaternion"
        if layout.rotation == QUATERNION
        else "euler"
        if layout.rotation in EULERS
        else "matrix",
        lengths=None if turned.lengths is None else turned.lengths[pick],
        rounding=rounding,
        stored_matrices=data.values[pick, :parts] if plan.format == "kitti" else None,
        names=None if data.names is None else tuple(compress(data.names, kept)),
    )
    bad_rows = np.searchsorted(every, [line for line, _ in bad]).tolist()
    return TrackFile(
        plan.format,
        track,
        tuple(guesses),
        plan.preview,
        tuple(BadRow(row, *each) for row, each in zip(bad_rows, bad, strict=True)),
        (*findings, *compass_findings(layout, convention), *_unknown_units(plan, guesses + stated)),
        tuple(stated),
        unused_columns=tuple(
            name or f"column {column}"
            for column, name in enumerate(plan.header[: len(plan.preview.roles)])
            if column not in used and (name or any(row[column] for row in table.sample))
        ),
        lines=data.lines[pick],
    )
