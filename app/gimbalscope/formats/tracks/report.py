"""What `inspect` says about a log or a camera set."""

from dataclasses import asdict
from typing import Any

import numpy as np

from gimbalscope.core import Convention
from gimbalscope.core.tracks.diagnosis import near_lock
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.track import Track, changed_rotations
from gimbalscope.core.tracks.wording import worst_first
from gimbalscope.formats.display.numbers import bracketed, counted, shortened, some_of
from gimbalscope.formats.display.report import findings_json, quaternion_json
from gimbalscope.formats.scenes.report import printable
from gimbalscope.formats.tracks.settling import reading_name
from gimbalscope.formats.tracks.track_file import ChannelInfo, Guess, TrackFile

_MOST_LISTED = 40
TITLES = {
    "columns": "Columns",
    "order": "Component order",
    "time_unit": "Time unit",
    "sequence": "Euler order",
    "angle_unit": "Angle unit",
    "direction": "Direction",
    "convention": "Axes",
    "look": "Looks along",
    "rigid_body": "Rigid body",
    "length_unit": "Length unit",
    "sheet": "Sheet",
    "date_order": "Date order",
    "decimal_mark": "Decimal mark",
    "channel": "Channel",
    "clip": "Clip",
    "position_channel": "Position from",
    "holds": "It holds",
    "frames": "Frames",
    "clock": "Time from",
}
_QUESTIONS = {
    "columns": "what each column holds",
    "order": "whether w comes first or last",
    "time_unit": "the unit of time",
    "sequence": "the order of the Euler angles",
    "angle_unit": "the unit of the angles",
    "direction": "whether the poses are inverted",
    "convention": "which way the axes point",
    "look": "whether it is a camera",
    "rigid_body": "which body is meant",
    "length_unit": "the unit of length",
    "sheet": "which sheet is meant",
    "date_order": "the order of day, month and year",
    "decimal_mark": "which mark is the decimal one",
    "channel": "which channel is meant",
    "holds": "whether the numbers are a position or angles",
}
_FLAGS = {"convention": "--from", "direction": "--inverse", "angle_unit": "--radians or --degrees"}
_LISTED = 12


def bad_row_symptoms(file: TrackFile) -> list[Symptom]:
    """Each is marked at the pose that follows it."""
    if not file.bad_rows:
        return []
    first, track = file.bad_rows[0], file.track
    place = f"line {first.line}" if first.line else f"row {first.row}"
    message = f"{counted(len(file.bad_rows), 'row')} skipped. At {place}, {first.cause}."
    after = np.searchsorted(track.row_of(np.arange(len(track))), [bad.row for bad in file.bad_rows])
    return [Symptom("bad-row", message, np.minimum(after, len(track) - 1))]


def _symptoms(file: TrackFile, engine: Convention | None) -> list[Symptom]:
    track = file.track
    wxyz = track.wxyz if engine is None else changed_rotations(track.wxyz, track.change_to(engine))
    return [*bad_row_symptoms(file), *file.symptoms, *near_lock(wxyz, engine or track.convention)]


def _rows(file: TrackFile, symptom: Symptom) -> list[int]:
    return (
        [bad.row for bad in file.bad_rows]
        if symptom.kind == "bad-row"
        else file.track.row_of(symptom.indices).tolist()
    )


def places_in_text(track: Track, symptom: Symptom) -> dict[str, list[int]]:
    """The `lines` and any `frames` at which its events start; empty unless the track is a console's."""
    if symptom.line is not None:
        return {"lines": [symptom.line]} | ({} if symptom.frame is None else {"frames": [symptom.frame]})
    starts = symptom.indices[symptom.events()]
    columns = {} if track.lines is None else {"lines": track.lines, "frames": track.frames}
    return {name: column[starts].tolist() for name, column in columns.items() if column is not None}


def _where(file: TrackFile, symptom: Symptom) -> str:
    places = {} if symptom.kind == "bad-row" else places_in_text(file.track, symptom)
    places = places or {"rows": np.array(_rows(file, symptom))[symptom.events()].tolist()}
    if len(order := symptom.events_worst_first()) > _LISTED and symptom.kind != "bad-row":
        places = {name: [numbers[at] for at in order[: _LISTED + 1]] for name, numbers in places.items()}
    return ". ".join(
        f"{name.capitalize()}: {', '.join(map(str, numbers[:_LISTED]))}{', …' if numbers[_LISTED:] else ''}"
        for name, numbers in sorted(places.items())
    )


def _pose_json(track: Track, index: int) -> dict[str, Any]:
    pose, time = track.pose(index), track.stored_time(index)
    result = {
        "time_s": None if time is None else float(time),
        "position": pose.position,
        "quaternion": quaternion_json(pose.rotation),
    }
    exact = {"time_ns": round(time * 10**9)} if time is not None and track.exact_times else {}
    return result | exact | ({"name": track.names[index]} if track.names else {})


def track_json(file: TrackFile, engine: Convention | None) -> dict[str, Any]:
    findings = []
    for symptom in _symptoms(file, engine):
        finding: dict[str, Any] = {
            "kind": symptom.kind,
            "message": symptom.message,
            "rows": _rows(file, symptom),
        }
        if symptom.kind == "bad-row":
            finding["lines"] = [bad.line for bad in file.bad_rows]
        else:
            finding |= places_in_text(file.track, symptom) | (
                {"event": symptom.event} if symptom.event else {}
            )
        findings.append(finding if symptom.size is None else finding | {"size": symptom.size})
    readings = [
        {"inverse": r.inverse, "look": r.look, "reprojection_px": r.error, "aim": r.aim, "spread": r.spread}
        for r in file.readings
    ]
    return {
        "format": file.format,
        "count": len(file.track),
        "guesses": [
            {
                "name": g.name,
                "value": g.used if g.known else "unknown",
                "used": g.used,
                "evidence": g.evidence,
            }
            for g in file.guesses
        ],
        "findings": findings + [finding | {"rows": []} for finding in findings_json(file.findings)],
        "unused_columns": list(file.unused_columns),
        "first": _pose_json(file.track, 0),
        "last": _pose_json(file.track, -1),
        **({"readings": readings} if readings else {}),
        **(
            {"channels": list(map(channel_json, file.channels)), "channel": file.channel}
            if file.channels
            else {}
        ),
        **({"other_topics": list(map(channel_json, file.other_series))} if file.other_series else {}),
    }


def guess_text(guess: Guess) -> str:
    if guess.known:
        return f"{guess.used}. {guess.evidence}" if guess.evidence else guess.used
    flag = _FLAGS.get(guess.name, f"--{guess.name.replace('_', '-')}")
    return f"unknown; taken as {guess.used}. {guess.evidence} ({flag})"


def doubts_text(file: TrackFile) -> str:
    """One sentence on all that had to be guessed; empty if nothing was."""
    if not (questions := [_QUESTIONS[guess.name] for guess in file.guesses if not guess.known]):
        return ""
    listed = " and ".join(filter(None, (", ".join(questions[:-1]), questions[-1])))
    return f"Check what had to be guessed: {listed}."


def unused_facts(file: TrackFile) -> list[tuple[str, str]]:
    return [("Not used", some_of(file.unused_columns, 30))] if file.unused_columns else []


def track_facts(file: TrackFile, engine: Convention | None) -> list[tuple[str, str]]:
    track = file.track
    rows = [
        ("Format", file.format),
        ("Poses", f"{len(track):,}" + (f", over {track.clock[-1]:.6g} s" if track.timed else "")),
    ]
    for title, listed in (("Channels", file.channels), ("Other topics", file.other_series)):
        if listed and (len(listed) > 1 or listed is file.other_series):
            lines = [shortened(f"{c.name} ({c.kind}, {c.count:,})", 100) for c in listed[:_MOST_LISTED]]
            if left_out := len(listed[_MOST_LISTED:]):
                lines.append(f"and {left_out:,} more, which --json lists")
            rows += [(title if place == 0 else "", line) for place, line in enumerate(lines)]
    rows += [(TITLES[guess.name], guess_text(guess)) for guess in file.guesses]
    rows += unused_facts(file)
    for name, pose in (("First", track.pose(0)), ("Last", track.pose(-1))):
        rows.append(
            (
                name,
                f"w, x, y, z {bracketed(pose.rotation.to_wxyz())}"
                + (f" at {bracketed(pose.position)}" if pose.position else ""),
            )
        )
    for reading in file.readings:
        score = (
            f"aim {reading.aim:.2f}, spread {reading.spread:.2f}"
            if reading.error is None
            else f"{reading.error:,.2f} px"
        )
        rows.append(("Reading", f"{reading_name(reading)}: {score}"))
    if file.readings and file.readings[0].error is None:
        rows.append(
            (
                "Doubt",
                "Without points, aim and spread are only a hint: an inverted set often faces a point too.",
            )
        )
    rows += [
        ("Finding", f"{each.message} {_where(file, each)}") for each in worst_first(_symptoms(file, engine))
    ]
    rows += [("Finding", finding.message) for finding in file.findings]
    return [(name, "".join(map(printable, text))) for name, text in rows]


def channel_json(channel: ChannelInfo) -> dict[str, Any]:
    """Only a console's NaNs are counted, so a count of 0 is left out."""
    return {key: value for key, value in asdict(channel).items() if value or key != "nan_count"}
