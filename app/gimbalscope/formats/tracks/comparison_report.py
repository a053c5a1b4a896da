"""Compares two files' tracks, and says what came of it: as JSON, as facts, and as a table."""

import math
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from typing import Any

import msgspec

from gimbalscope.core import EulerOrder, Finding, Pose, Rotation
from gimbalscope.core.labs.estimates import Estimate
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.tracks.alignment import Alignment, Part
from gimbalscope.core.tracks.comparison import Align, Comparison, compare
from gimbalscope.core.tracks.comparison_findings import hidden_directions
from gimbalscope.core.tracks.pose_errors import Errors, Statistics
from gimbalscope.formats.display.numbers import bracketed, counted, fixed, trimmed
from gimbalscope.formats.display.report import findings_json, quaternion_json
from gimbalscope.formats.display.worked import with_margin
from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.formats.tracks.report import TITLES, bad_row_symptoms
from gimbalscope.formats.tracks.track_file import TrackFile

ALIGNMENT_TITLES: dict[Align, str] = {
    "none": "no alignment",
    "origin": "aligned at the first pose",
    "se3": "SE(3) alignment",
    "sim3": "Sim(3) alignment",
    "yaw": "yaw and position alignment",
    "hand-eye": "hand-eye alignment",
}
MEASURES = tuple(each.name for each in fields(Statistics))
_GUESSES_THAT_MATTER = ("columns", "time_unit", "angle_unit", "sequence", "order", "holds")


def reading_findings(name: str, file: TrackFile, guesses: tuple[str, ...]) -> Iterator[Finding]:
    """What was skipped in a file, and which of those guesses had no evidence."""
    for guess in file.guesses:
        is_usual = file.format == "tum" and guess.name == "order"
        if not (guess.known or is_usual) and guess.name in guesses:
            yield Finding(
                "unknown", f"{name}: {TITLES[guess.name]} unknown; taken as {guess.used}.", where=name
            )
    for each in bad_row_symptoms(file):
        yield Finding(each.kind, f"{name}: {each.message}", where=name)


def frame_findings(a: TrackFile, b: TrackFile, names: tuple[str, str]) -> Iterator[Finding]:
    """A bag names the frames of each channel."""
    ours, theirs = (next((g.used for g in file.guesses if g.name == "frames"), "") for file in (a, b))
    if ours and theirs and ours != theirs:
        message = f"The frames differ: {names[0]} is {ours}, and {names[1]} is {theirs}."
        yield Finding("frames", message)


def compare_files(
    reference: TrackFile,
    estimate: TrackFile,
    options: CompareOptions,
    progress: Progress = unwatched,
    *,
    convert_axes: bool = False,
) -> Comparison:
    """As in evo, the numbers are taken as they stand, unless `convert_axes` or their handedness differs."""
    findings = list(frame_findings(reference, estimate, ("the reference", "the estimate")))
    for name, file in (("Reference", reference), ("Estimate", estimate)):
        findings += reading_findings(name, file, _GUESSES_THAT_MATTER)
        findings += (replace(each, message=f"{name}: {each.message}", where=name) for each in file.findings)
        if len(file.channels) > 1:
            message = f"{name}: of {len(file.channels)} channels, {file.channel} was read."
            findings.append(Finding("channel", message, where=name))
    ours, track = reference.track.convention, estimate.track
    theirs = track.convention
    if ours.axes != theirs.axes and ours.left_handed == theirs.left_handed and not convert_axes:
        as_it_stands = replace(ours, unit=theirs.unit, metres_per_unit=theirs.metres_per_unit)
        track = replace(track, convention=as_it_stands)
        message = (
            f"The reference is read in {ours.name}'s axes and the estimate in {theirs.name}'s, and their "
            "numbers are compared as they stand. To convert the estimate, state the axes of either."
        )
        findings.append(Finding("axes", message))
    arguments = msgspec.structs.asdict(options)
    arguments["time_offset"] = "auto" if arguments.pop("find_offset") else options.time_offset
    result = compare(reference.track, track, progress=progress, **arguments)
    return replace(result, findings=(*result.findings, *findings))


def _pose_json(pose: Pose) -> dict[str, Any]:
    return {"quaternion": quaternion_json(pose.rotation), "position": pose.position}


def _errors_json(errors: Errors | None) -> dict[str, Any] | None:
    if errors is None:
        return None
    return {
        "count": len(errors.pairs),
        "translation": errors.translation and asdict(errors.translation),
        "angle_deg": asdict(errors.angle_deg),
    }


def alignment_json(alignment: Alignment) -> dict[str, Any]:
    """An uncertainty is null if its part was not fitted with one, or is not all observable."""
    hidden: set[Part] = {each.part for each in alignment.unobservable}
    # The world takes up whatever is left open.
    hidden |= {"world-position"} if hidden else set()
    hidden |= {"world-rotation"} if hidden & {"mounting", "time-offset"} else set()
    keys: dict[str, Part] = {
        "world_deg": "world-rotation",
        "world_position": "world-position",
        "body_deg": "mounting",
        "body_position": "lever-arm",
        "scale": "scale",
        "time_offset_s": "time-offset",
    }
    margins = {part: margin for part, margin in alignment.margins.items() if part not in hidden}
    return {
        "world": _pose_json(alignment.world),
        "body": _pose_json(alignment.body),
        "scale": alignment.scale,
        "time_offset_s": alignment.time_offset,
        "uncertainty": {
            key: (math.degrees(margins[part]) if key.endswith("_deg") else margins[part])
            if part in margins
            else None
            for key, part in keys.items()
        },
        "unobservable": [asdict(each) for each in alignment.unobservable],
    }


def comparison_json(result: Comparison) -> dict[str, Any]:
    return {
        "count": len(result.pairs),
        "matched_by": result.pairs.by,
        "interpolated": result.pairs.interpolated or None,
        "unit": result.reference.convention.unit,
        "align": result.align,
        "alignment": alignment_json(result.alignment),
        "ape": _errors_json(result.ape),
        "rpe": _errors_json(result.rpe),
        "worst": {"row": int(result.estimate.row_of(result.pairs.estimate_indices[result.ape.worst]))},
        "outliers": result.outliers.tolist(),
        "reference_outliers": result.reference_outliers.tolist(),
        "findings": findings_json(result.findings),
    }


def decimals_for(margin: float | None, usual: int) -> int:
    """Down to the margin's second digit, since the rest are chance."""
    return usual if not margin else min(max(1 - math.floor(math.log10(margin)), 0), usual)


def _doubt(alignment: Alignment, part: Part, unit: str, decimals: int) -> str:
    """Such as ` ± 0.003 m, unknown along Z`."""
    margin, hidden = (
        alignment.margins.get(part),
        [each for each in alignment.unobservable_on_reference if each.part == part],
    )
    if hidden and not hidden[0].axes:
        return ", unknown"
    if margin is None:
        return ""
    margin = max(math.degrees(margin) if unit == "°" else margin, 10.0**-decimals)
    text = f" ±\u00a0{trimmed(margin, decimals_for(margin, decimals))}{unit}"
    return text + (f", unknown {hidden_directions(hidden[0])}" if hidden else "")


def turn_text(rotation: Rotation, decimals: int = 3) -> str:
    """As ROS gives it: yaw about Z, then pitch about the new Y, then roll about the new X."""
    yaw, pitch, roll = (
        trimmed(math.degrees(angle), decimals) for angle in rotation.to_euler(EulerOrder.parse("ZYX"))
    )
    return f"yaw\u00a0{yaw}°, pitch\u00a0{pitch}°, roll\u00a0{roll}°"


def alignment_facts(result: Comparison) -> list[tuple[str, str]]:
    """In the reference's axes and unit, whichever convention is in view."""
    alignment, align, convention = result.alignment, result.align, result.reference.convention
    unit, placed = convention.unit, result.ape.distances is not None

    def turn(pose: Pose, part: Part) -> str:
        margin = alignment.margins.get(part)
        return turn_text(pose.rotation, decimals_for(margin and math.degrees(margin), 3)) + _doubt(
            alignment, part, "°", 3
        )

    def shift(pose: Pose, part: Part) -> str:
        place = bracketed(pose.position or (), decimals_for(alignment.margins.get(part), 5))
        return f"{place}\u00a0{unit}" + _doubt(alignment, part, f"\u00a0{unit}", 5)

    def number(value: float, part: Part, unit: str) -> str:
        if any(each.part == part for each in alignment.unobservable):
            return f"{trimmed(value)}{unit}, unknown"
        margin = alignment.margins.get(part)
        return (
            trimmed(value) if margin is None else with_margin(Estimate(0, value, max(margin, 1e-6)))
        ) + unit

    is_fitted, rows = align == "hand-eye", []
    # People ask where their sensor sits on the tracked body, which is the inverse of the model's `body`.
    sensor = alignment.body.inverse()
    if align != "none":
        rows.append(("Axes", f"{convention.name}'s, as in the reference; yaw about Z, pitch Y, roll X"))
    if is_fitted:
        rows.append(("Pose of", "the estimate's body, in the reference's body axes"))
        rows.append(("Mounting", turn(sensor, "mounting")))
    if is_fitted and placed:
        rows.append(("Lever arm", shift(sensor, "lever-arm")))
    if alignment.time_offset or "time-offset" in alignment.margins:
        rows.append(("Time offset", number(alignment.time_offset, "time-offset", "\u00a0s")))
    if align != "none":
        rows.append(("Direction", "from the estimate to the reference"))
    if alignment.scale != 1:
        rows.append(("Scale", number(alignment.scale, "scale", "")))
    if align != "none":
        rows.append(("World turn", turn(alignment.world, "world-rotation")))
    if align != "none" and placed:
        rows.append(("World shift", shift(alignment.world, "world-position")))
    return rows


def pairs_text(result: Comparison) -> str:
    pairs = result.pairs
    how = {"name": "image name", "row": "row", "time": "time" if pairs.interpolated else "nearest time"}[
        pairs.by
    ]
    interpolated = f", with the {pairs.interpolated} interpolated" if pairs.interpolated else ""
    return f"{counted(len(pairs), 'pair')} by {how}{interpolated}"


def delta_text(options: CompareOptions) -> str:
    return f"{options.delta:g} m" if options.delta_unit == "m" else counted(int(options.delta), "frame")


def statistics_rows(result: Comparison, decimals: int = 6) -> list[list[str]]:
    """A heading, then a row for each kind of error."""
    rows, unit = [["", *MEASURES]], result.reference.convention.unit
    for name, errors in (("APE", result.ape), ("RPE", result.rpe)):
        for suffix, values in ((unit, errors.translation), ("°", errors.angle_deg)) if errors else ():
            if values:
                rows.append(
                    [f"{name}, {suffix}", *(fixed(each, decimals) for each in asdict(values).values())]
                )
    return rows
