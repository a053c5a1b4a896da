"""Fits two tracks as compare's hand-eye does, once their misreadings are undone."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core import Convention, batch
from gimbalscope.core.mismatch.hypothesis import Hypothesis, in_axes
from gimbalscope.core.mismatch.samples import Samples
from gimbalscope.core.progress import Progress, part_of
from gimbalscope.core.tracks import hand_eye, pairing
from gimbalscope.core.tracks.alignment import Part
from gimbalscope.core.tracks.hand_eye import HandEye
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array
from gimbalscope.formats.text.values import layout_for
from gimbalscope.formats.tracks.track_file import TrackFile

_DRIFTS: set[Part] = {"drift", "turn-drift"}
_LEAST_FOR_DRIFT = 80


def samples_of(file: TrackFile, convention: Convention, poses: Poses) -> Samples:
    track, used = file.track, {guess.name: guess.used for guess in file.guesses}
    own = used.get("sequence") in (None, convention.euler.order.sequence)
    layout = layout_for(convention, None if own else used["sequence"])
    # Once inverted, the numbers are no longer the file's, so misreadings of them mean nothing.
    form = track.form if used["direction"] == "body-to-world" else "matrix"
    positions = None if track.positions is None else poses.positions
    angles = layout.from_quaternions(poses.wxyz)
    return Samples(convention, form, layout, poses.wxyz, angles, 4 * track.rounding, positions)


@dataclass(frozen=True, eq=False)
class Reading:
    """Both tracks as a hypothesis means them, in B's axes and unit, before any offset."""

    hypothesis: Hypothesis  # without offsets
    sign: int  # of A's positions, which the rotations leave open
    a: Track
    b: Track

    @staticmethod
    def of(
        hypothesis: Hypothesis, sign: int, tracks: tuple[Track, Track], a: Samples, b: Samples
    ) -> "Reading":
        """The samples hold every pose of the tracks."""
        ours, theirs = (
            (None, None) if a.positions is None or b.positions is None else (a.positions, b.positions)
        )
        if ours is not None:
            ours = -batch.apply(batch.inverse(hypothesis.a.meant(a)), ours) if hypothesis.inverse else ours
            unit = a.convention.metres_per_unit / b.convention.metres_per_unit
            ours = sign * unit * ours @ hypothesis.total_axes.to_matrix().T
        return Reading(
            hypothesis,
            sign,
            replace(tracks[0], convention=b.convention, wxyz=hypothesis.before_offsets(a), positions=ours),
            replace(tracks[1], convention=b.convention, wxyz=hypothesis.b.meant(b), positions=theirs),
        )

    def as_a_is_given(self, poses: Poses) -> Poses:
        """Undoes what the hypothesis did to A's axes and direction."""
        axes = self.hypothesis.belief @ self.hypothesis.total_axes.inverse()
        wxyz = in_axes(poses.wxyz, axes)
        positions: Array = self.sign * poses.positions @ axes.to_matrix().T
        if self.hypothesis.inverse:
            wxyz = batch.inverse(wxyz)
            positions = -batch.apply(wxyz, positions)
        return Poses(wxyz, positions)


def fit_tracks(reading: Reading, by: str, progress: Progress) -> HandEye | None:
    """With every part first, and then again with those that stand out from the noise."""
    a, b = reading.a, reading.b
    parts: set[Part] = {"mounting"} if a.positions is None else {"mounting", "lever-arm", "scale"}
    rival = None
    if by == "time":
        series = pairing.series_of(a, b)
        if (found := hand_eye.find_offset(*series, part_of(progress, 0, 0.4))) is None:
            return None
        offset, rival = found
        parts.add("time-offset")
    else:
        pairs = pairing.by_name(a, b) or pairing.by_row(a, b)
    if by != "name" and min(len(a), len(b)) >= _LEAST_FOR_DRIFT:
        parts |= {"turn-drift"} if a.positions is None else _DRIFTS

    def fitted(parts: Collection[Part], start: float) -> HandEye:
        watch = part_of(progress, start, start + 0.2)
        if by != "time":
            return hand_eye.fit_pairs(pairs, parts, watch)
        return hand_eye.fit_series(*series, offset if "time-offset" in parts else 0.0, parts, watch)

    fit = fitted(parts, 0.4)
    # A drift that is not steady has no rate, and one that the motion cannot tell only borrows from the rest.
    unfounded = (
        _DRIFTS & parts if fit.wanders else _DRIFTS & {each.part for each in fit.alignment.unobservable}
    )
    if unfounded:
        fit = fitted(parts := parts - unfounded, 0.6)
    if not fit.alignment.margins:
        return fit
    hidden, needed = fit.alignment.unobservable, set(fit.significant)
    if abs(fit.model.time_offset) > 1:
        needed.add("time-offset")  # even if it is unsure, nothing is paired without it
    if needed != parts:
        fewer = fitted(needed, 0.8)
        negligible = np.array([2e-4, 2e-4 * fit.pairs.reference.radius])
        # Two parts can each hide behind the other's margin.
        fit = (
            fewer
            if fewer.alignment.margins and (fewer.typical <= 1.3 * fit.typical + negligible).all()
            else fit
        )
    return replace(fit, alignment=replace(fit.alignment, unobservable=hidden), rival_offset=rival)
