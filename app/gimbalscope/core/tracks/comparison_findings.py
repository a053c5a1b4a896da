"""What a comparison has to say beside its numbers, and why one cannot be made."""

from collections.abc import Iterator

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.digits import significant
from gimbalscope.core.findings import Finding, Refused
from gimbalscope.core.tracks import pairing
from gimbalscope.core.tracks.alignment import Part, Unobservable, position_covariance
from gimbalscope.core.tracks.hand_eye import HandEye
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.poses import Poses, best_rotation
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import AXIS_LETTERS, Array, Vec3, cross

_LAG_SHARE = 0.5  # of the squared error, which a time offset must account for to be named
_PART_NAMES: dict[Part, str] = {
    "mounting": "the mounting's turn",
    "lever-arm": "the lever arm",
    "time-offset": "the time offset",
    "scale": "the scale",
    "drift": "a drift",
    "turn-drift": "a drift of the orientation",
}


def _spans(a: Track, b: Track) -> str:
    (a_start, a_end), (b_start, b_end) = ((each.min(), each.max()) for each in map(pairing.stamps, (a, b)))
    return (
        f"The reference runs from {a_start:.3f} to {a_end:.3f} s, "
        f"and the estimate from {b_start:.3f} to {b_end:.3f} s."
    )


def no_offset_found(a: Track, b: Track) -> Refused:
    return Refused(
        "no-offset",
        f"No time offset brings enough poses together. {_spans(a, b)} They have {len(a):,} and {len(b):,} "
        "poses. A search needs motion that both recorded; check each time unit, or give the offset.",
    )


def too_few_pairs(a: Track, b: Track, pairs: Pairs, least: int, offset: float, max_diff: float) -> Refused:
    found = (
        f"This alignment needs {least} pair{'s' if least > 1 else ''} of poses, and {len(pairs)} were found."
    )
    found = found.replace(" 1 were ", " 1 was ")
    if pairs.by != "time" or min(len(a), len(b)) < least:
        return Refused("few-pairs", f"{found} The tracks have {len(a):,} and {len(b):,} poses.")
    ours, theirs = pairing.stamps(a), pairing.stamps(b) - offset
    if ours.max() < theirs.min() or theirs.max() < ours.min():
        given = f" at a time offset of {offset:g} s" if offset else ""
        return Refused(
            "no-shared-time",
            f"The tracks share no time{given}. {_spans(a, b)} If their clocks differ, let the time offset "
            "be found; if not, check each time unit.",
        )
    enough = np.sort(pairing.nearest_in_time(a, b, offset)[2])
    usual = float(max(enough[least - 1], np.median(enough)))
    return Refused(
        "few-pairs",
        f"{found} Poses are paired within {max_diff:g} s, and the nearest are usually {usual:.3g} s apart. "
        f"Raise the max diff to {1.1 * usual:.2g} s, or let the time offset be found.",
        1.1 * usual,
    )


def about_tracks(a: Track, b: Track) -> list[Finding]:
    findings, ours, theirs = [], a.convention, b.convention
    if ours.axes != theirs.axes:
        findings.append(
            Finding("converted", f"The estimate was converted from {theirs.name}'s axes to {ours.name}'s.")
        )
    if missing := [name for name, each in (("reference", a), ("estimate", b)) if each.positions is None]:
        who = "Neither track has" if len(missing) == 2 else f"The {missing[0]} has no"
        findings.append(Finding("no-position", f"{who} positions, so only orientations are compared."))
    elif ours.metres_per_unit != theirs.metres_per_unit:
        findings.append(
            Finding(
                "converted", f"The estimate's positions were converted from {theirs.unit} to {ours.unit}."
            )
        )
    return findings


def about_pairs(a: Track, b: Track, pairs: Pairs, max_diff: float) -> Iterator[Finding]:
    if pairs.by == "row" and (a.timed or b.timed):
        untimed = "estimate" if a.timed else "reference"
        yield Finding("no-time", f"The {untimed} has no times, so the poses are paired by row.")
    leads = pairs.interpolated == "estimate" or (not pairs.interpolated and len(a) < len(b))
    name, track = ("reference", a) if leads else ("estimate", b)
    total = len(np.unique(pairing.stamps(track))) if pairs.interpolated else len(track)
    if repeated := len(track) - total:
        yield Finding(
            "repeated-time", f"Left out: {repeated:,} of the {name}'s rows, whose time repeats.", repeated
        )
    if left := total - len(pairs):
        reason = (
            "lie in a gap of the other track or beyond its ends"
            if pairs.interpolated
            else f"have no partner within {max_diff:g} s"
            if pairs.by == "time"
            else "have no partner"
        )
        yield Finding(
            "unpaired", f"Left out: {left:,} of the {name}'s {total:,} poses, which {reason}.", left
        )


def about_path(pairs: Pairs, *, is_open: bool, turns_freely: bool) -> Iterator[Finding]:
    strengths = np.linalg.svd(position_covariance(pairs.reference, pairs.estimate), compute_uv=False)
    if is_open:
        yield Finding(
            "straight-path",
            "The positions lie on a line or at a point, so the orientations settled the rest of the turn.",
        )
    elif turns_freely and strengths[1] < 1e-4 * strengths[0]:
        yield Finding(
            "straight-path",
            "The path is nearly straight, so its positions hardly fix the turn about it, and the angle "
            "errors may be too large. Use the origin or yaw alignment.",
        )


def _axis(axis: Vec3) -> str:
    main = int(np.abs(axis).argmax())
    if abs(axis[main]) > 0.9995:
        return AXIS_LETTERS[main]
    return f"({', '.join(f'{round(part, 2) + 0.0:g}' for part in axis)})"


def hidden_directions(hidden: Unobservable) -> str:
    """Such as `along Z`; empty if all of the part is hidden."""
    word = "about" if hidden.part in ("mounting", "turn-drift") else "along"
    if len(hidden.axes) == 2:
        return f"{word} any axis but {_axis(cross(*hidden.axes))}"
    return f"{word} {_axis(hidden.axes[0])}" if hidden.axes else ""


def unobservable(hidden: Unobservable, owner: str = "the reference") -> Finding:
    what = _PART_NAMES[hidden.part] + (
        f" {hidden_directions(hidden)} of {owner}'s body" if hidden.axes else ""
    )
    remedy = {"time-offset": "changes of speed", "scale": "travel"}.get(hidden.part, "turns about two axes")
    return Finding(
        "unobservable",
        f"This motion does not reveal {what}. That part is kept as small as possible, and the world's "
        f"offset absorbs it. To find it, record {remedy}.",
        where=hidden.part,
    )


def rival_offset(fit: HandEye) -> Iterator[Finding]:
    if fit.rival_offset is not None and "time-offset" not in (
        each.part for each in fit.alignment.unobservable
    ):
        message = f"The motion repeats: a time offset of {fit.rival_offset:.3f} s fits as well."
        yield Finding("ambiguous-offset", f"{message} The smallest is used.", fit.rival_offset)


def about_clock(fit: HandEye) -> Iterator[Finding]:
    """For a fit of which only the time offset is used."""
    if not fit.alignment.margins:
        yield Finding("poor-fit", "The motions match poorly at every time offset, so do not trust this one.")
        return
    yield from (unobservable(each) for each in fit.alignment.unobservable if each.part == "time-offset")
    yield from rival_offset(fit)


def poor_fit(fit: HandEye, unit: str, scale: float = 1.0) -> Finding:
    """`scale` takes the reference's lengths to those that are told."""
    angle, distance = np.median(fit.model.misses(fit.pairs), axis=0) * (1, scale)
    left = f"{_rounded(round(np.degrees(angle), 4))}°"
    if radius := fit.pairs.reference.radius * scale:
        left += f" and {_rounded(round(distance, 6))} {unit}, on a path of radius {_rounded(radius)} {unit}"
    how = f"it typically leaves {left}"
    if (share := 1 - fit.inliers.mean()) > 0.1:
        how = f"{share:.0%} of the pairs do not follow it{_where_it_breaks(fit)}. Over all, {how}"
    return Finding(
        "poor-fit",
        f"The fit is poor: {how}. The tracks may not be of one rigid body, may drift or jump, or one may be "
        "misread.",
    )


def _where_it_breaks(fit: HandEye) -> str:
    """Words such as ", from 3.0 s on" if nearly all outliers lie at one end in time; otherwise empty."""
    outliers, times = ~fit.inliers, fit.pairs.times - fit.pairs.times[0]
    count = int(outliers.sum())
    if fit.pairs.by == "time" and outliers[-count:].mean() > 0.9:
        return f", from {times[-count]:.1f} s on"
    if fit.pairs.by == "time" and outliers[:count].mean() > 0.9:
        return f", up to {times[count - 1]:.1f} s"
    return ""


def about_fit(fit: HandEye, unit: str) -> Iterator[Finding]:
    if fit.poor:
        yield poor_fit(fit, unit)
    if fit.alignment.margins:
        yield from map(unobservable, fit.alignment.unobservable_on_reference)
        yield from rival_offset(fit)
    if fit.wanders and fit.alignment.margins:
        yield Finding(
            "drift",
            "The tracks drift against each other, so the mounting was fitted to short stretches, and the "
            "world is their average.",
        )
    yield from outliers(fit, ("the reference", "the estimate"))


def outliers(fit: HandEye, names: tuple[str, str]) -> Iterator[Finding]:
    for name, indices in zip(names, fit.outliers, strict=True):
        if len(indices):
            message = (
                f"Set aside as outliers: {len(indices):,} of {name}'s poses. "
                "They are left out of the statistics."
            )
            yield Finding("outlier", message, len(indices), name.removeprefix("the "))


def _rounded(size: float) -> str:
    return f"{significant(size, 3):g}"


def _size_ratio(truth: Poses, moved: Poses) -> float:
    """As the sim3 alignment finds it, unless wild positions or a poor match would mislead that."""
    ours, theirs = (each.positions - each.positions.mean(axis=0) for each in (truth, moved))
    shared = float((ours * batch.apply(best_rotation(ours.T @ theirs), theirs)).sum())
    fitted, rough = float((theirs**2).sum()) / shared if shared else 0.0, moved.radius / truth.radius
    return fitted if abs(fitted / rough - 1) < 0.1 else rough


def _about_size(ratio: float, align: str) -> Finding:
    message = f"The estimate's path is {_rounded(ratio)} times the size of the reference's."
    for unit, factor in (("centimetres", 100), ("millimetres", 1000)):
        for name, size in (("estimate", ratio), ("reference", 1 / ratio)):
            if abs(size / factor - 1) < 0.1:
                advice = f"The {name} seems to be in {unit}. Set its length unit."
                return Finding("length-unit", f"{message} {advice}", factor, name)
    remedy = "fit the scale too" if align == "hand-eye" else "use the sim3 alignment"
    return Finding("scale", f"{message} If its scale is free, {remedy}.", ratio)


def _about_angles(truth: Poses, moved: Poses, angle: float) -> Iterator[Finding]:
    offsets, degrees = moved.motion_to(truth).wxyz, float(np.degrees(angle))
    usual = best_rotation(batch.to_matrix(offsets).mean(axis=0))
    if np.median(batch.angle_between(offsets, usual)) < angle / 3:
        yield Finding(
            "body-offset",
            f"The orientations differ by a steady {degrees:.3g}°, as when a sensor is mounted "
            "at an angle. The hand-eye alignment fits that.",
            degrees,
        )
    elif degrees > 25:
        yield Finding(
            "misread",
            f"The orientations are typically {degrees:.3g}° apart. One file may be misread, with w in the "
            "other place or with world-to-body poses. Explain finds the cause.",
            degrees,
        )


def about_errors(align: str, truth: Poses, moved: Poses, *, scaled: bool) -> Iterator[Finding]:
    """Names an error that another alignment, or another reading of a file, would remove."""
    if len(truth) < 10:
        return
    some = slice(None, None, len(truth) // 2000 + 1)
    truth, moved = truth[some], moved[some]
    angle, distance = np.median(truth.apart(moved), axis=0)
    # A path that is no larger than its steps is only noise.
    travels = all(each.radius > 2 * np.median(each[1:].apart(each[:-1])[:, 1]) for each in (truth, moved))
    if travels and not scaled:
        ratio = _size_ratio(truth, moved)
        is_off = abs(ratio - 1) > 0.05 and abs(moved.radius - truth.radius) > distance / 2
        if is_off and ((finding := _about_size(ratio, align)).kind != "scale" or align != "none"):
            yield finding
    if align not in ("none", "hand-eye") and angle > np.radians(5):
        yield from _about_angles(truth, moved, angle)


def about_lag(truth: Poses, moved: Poses, times: Array) -> Iterator[Finding]:
    """An estimate whose clock is ahead trails the reference along its path, by more the faster it goes."""
    reach = len(times) // 1000 + 1
    rows = np.arange(reach, len(times) - reach, reach)
    rows = rows[times[rows + reach] > times[rows - reach]]
    if len(rows) < 30:
        return
    seconds = times[rows + reach] - times[rows - reach]
    velocities = (truth.positions[rows + reach] - truth.positions[rows - reach]) / seconds[:, None]
    trailing = truth.positions[rows] - moved.positions[rows]
    along, speed, error = (
        float(np.vdot(a, b)) for a, b in ((trailing, velocities), (velocities,) * 2, (trailing,) * 2)
    )
    if along**2 > _LAG_SHARE * speed * error and error > len(rows) * (1e-4 * truth.radius) ** 2:
        # The alignment has absorbed a part of the lag, so only its sign is sure.
        message = (
            "Most of the error lies along the path and grows with the speed, as if the estimate's clock were "
            f"{'ahead' if along > 0 else 'behind'}. Let the time offset be found."
        )
        yield Finding("time-offset", message)
