"""One robust fit of the world, the mounting, the lever arm and the clock offset between two tracks."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core.findings import Refused
from gimbalscope.core.progress import Progress, in_turn, part_of, unwatched
from gimbalscope.core.tracks import pairing
from gimbalscope.core.tracks.alignment import Alignment, Part, Unobservable
from gimbalscope.core.tracks.clock_offset import likely_offsets
from gimbalscope.core.tracks.hand_eye_model import COLUMNS, SHARED, Model, first_guess
from gimbalscope.core.tracks.hand_eye_solver import Linearised, outlier_limits, solve
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.series import Series
from gimbalscope.core.vectors import Array, Flags, Indices, vec3

LEAST_PAIRS = 5
_MOST_PAIRS, _TRIAL_PAIRS = 4000, 400
_STRETCH_SECONDS, _STRETCH_PAIRS = 3.0, 10
# The tracks drift apart if one world transform leaves this many times the residual of one per stretch.
_WANDERING = 1.3
# Interpolating between noisy rows smooths them, so equally good time offsets can differ in cost this much.
_AS_GOOD = 2.2
_POOR_ANGLE, _POOR_SHARE_OF_PATH, _POOR_SHARE_OF_PAIRS = np.radians(5), 0.1, 0.25


@dataclass(frozen=True, eq=False)
class HandEye:
    model: Model  # with one world
    alignment: Alignment
    pairs: Pairs
    inliers: Flags
    outliers: tuple[Indices, Indices]  # poses of the reference, and of the estimate
    wanders: bool  # so the body was fitted to short stretches, and the world is their average
    poor: bool
    typical: Array  # the angle and the distance that remain, within a stretch if it wanders
    significant: frozenset[Part]  # the parts that stand out from the noise
    rival_offset: float | None = None  # another time offset that fits as well


def _in_motion(series: Series, rows: Indices) -> Indices:
    """Drops most of the rows at which the body stands still.

    If those were the majority, the moving rows would look like outliers.
    """
    motion, known = series.motion(series.times[rows], max(1.0, 2 * series.step))
    activity = motion[:, 0] + motion[:, 1] / (
        float(np.ptp(series.poses.positions[rows], axis=0).max()) or 1.0
    )
    still = np.flatnonzero(known & (activity < 0.1 * np.quantile(activity, 0.97)))
    every = 4 * len(still) // max(len(rows) - len(still), 1) + 1
    return np.delete(rows, np.delete(still, np.s_[::every]))


def _sampler(a: Series, b: Series, offset: float, most: int) -> Callable[[float], Pairs]:
    """A function that pairs the tracks at a time offset near `offset`.

    It samples at the rows of the sparser track, with spikes removed.
    """
    a, b = a.smooth, b.smooth
    pair, own, other, shift = (
        (pairing.at_rows_of_a, a, b, offset) if a.step > b.step else (pairing.at_rows_of_b, b, a, -offset)
    )
    rows = np.flatnonzero((own.times + shift >= other.times[0]) & (own.times + shift <= other.times[-1]))
    if len(rows) > 10 * LEAST_PAIRS:
        rows = _in_motion(own, rows[:: len(rows) // (5 * most) + 1])
    rows = rows[:: len(rows) // most + 1]
    return lambda offset: pair(a, b, offset, rows)


def _stretch_count(pairs: Pairs) -> int:
    if pairs.by == "name":
        return 1
    seconds = float(np.median(np.diff(pairs.times))) * len(pairs) / (1 if pairs.by == "time" else 10)
    return int(max(min(max(seconds / _STRETCH_SECONDS, 8), len(pairs) / _STRETCH_PAIRS, 128), 1))


def _start(pairs: Pairs, offset: float, parts: Collection[Part]) -> Model:
    return first_guess(pairs, offset, mounted="mounting" in parts, scaled="scale" in parts)


def find_offset(a: Series, b: Series, progress: Progress = unwatched) -> tuple[float, float | None] | None:
    """The time offset at which a quick fit leaves least, and a rival if there is one. None if none is found.

    Of offsets that fit alike, as with a motion that repeats, it is the smallest.
    """
    parts: tuple[Part, ...] = ("mounting", "lever-arm", "time-offset", "scale")
    trials = []
    for offset, part in in_turn(progress, [0.0, *likely_offsets(a.smooth, b.smooth)]):
        part(0)
        pairs_at = _sampler(a, b, offset, _TRIAL_PAIRS)
        if len(pairs := pairs_at(offset)) < LEAST_PAIRS:
            continue
        model = _start(pairs, offset, parts).in_stretches(pairs, min(_stretch_count(pairs), 8))
        state = solve(model, pairs_at, parts, 6)
        # The residual is measured against the size of the motion, or a short standstill would fit best.
        reference = state.pairs.reference
        shuffled = np.argsort(np.arange(len(reference)) * 0.618034 % 1)
        motion = np.median(reference.apart(reference[shuffled]), axis=0)
        left = np.maximum(state.typical, 1e-4 * motion)
        trials.append((float(np.prod(left / (left + motion))), state.model.time_offset))
    if not trials:
        return None
    best, *others = sorted((offset for cost, offset in trials if cost <= _AS_GOOD * min(trials)[0]), key=abs)
    return best, next((other for other in others if abs(other - best) > 0.5 + 2 * max(a.step, b.step)), None)


def _is_poor(misses: Array, radius: float) -> bool:
    """Whether the median residual is too large.

    A position residual that jitter explains is not held against the fit.
    """
    typical, jitter = np.median(misses, axis=0), np.median(abs(np.diff(misses, axis=0)), axis=0)
    return bool(
        typical[0] > _POOR_ANGLE or typical[1] > max(_POOR_SHARE_OF_PATH * radius, 5 * jitter[1], 1e-9)
    )


def _unobservable(state: Linearised) -> Iterator[Unobservable]:
    for part, axes in state.hidden_axes.items():
        signed = (vec3(axis * np.sign(axis[abs(axis).argmax()]) + 0.0) for axis in axes)
        yield Unobservable(part, tuple(signed) if len(axes) < axes.shape[1] else ())


def _fit(
    pairs_at: Callable[[float], Pairs],
    offset: float,
    home: float,
    parts: Collection[Part],
    progress: Progress,
) -> tuple[Linearised, Model, Alignment]:
    """Returns the solution that marks outliers, its model with one world transform, and that alignment."""
    pairs = pairs_at(offset)
    if len(pairs) < LEAST_PAIRS:
        raise Refused("few-pairs", f"This fit needs {LEAST_PAIRS} pairs, and there are {len(pairs)}.")
    state = solve(_start(pairs, offset, parts), pairs_at, parts, 15)
    progress(0.3)
    count = _stretch_count(pairs)
    if count >= 8:
        local = solve(state.model.in_stretches(state.pairs, count), pairs_at, parts, 8)
        noticeable = state.typical > (2e-4, 2e-4 * pairs.reference.radius + 1e-9)
        # Corrected for the degrees of freedom that the extra world transforms use up.
        noise = local.typical / np.sqrt(1 - count / len(pairs))
        state = local if (noticeable & (state.typical > _WANDERING * noise)).any() else state
    progress(0.6)
    margins: dict[Part, float] = {}
    hidden: tuple[Unobservable, ...] = ()
    if is_sound := not _is_poor(state.model.misses(state.pairs), pairs.reference.radius):
        nothing = np.zeros(SHARED)
        nothing[COLUMNS["time-offset"]] = home
        state = solve(state.model, pairs_at, parts, 15, nothing)
        margins, hidden = state.margins(), tuple(_unobservable(state))
    progress(0.9)
    model = state.model
    if len(model.worlds) > 1:
        model = solve(model.in_stretches(state.pairs, 1), lambda _: state.pairs, (), 8).model
        # No single world transform is right. Its margin is how far those of the stretches lie from it.
        turn, shift = np.quantile(state.model.worlds.apart(model.worlds), 0.95, axis=0)
        if is_sound:
            margins["world-rotation"] = float(turn + margins.get("mounting", 0))
            margins["world-position"] = float(shift + margins.get("lever-arm", 0))
    world, body = model.worlds.pose(0), model.body.pose(0)
    return state, model, Alignment(world, body, model.scale, model.time_offset, margins, hidden)


def _stands_out(misses: Array, rows: Indices, reach: int, limits: Array) -> Flags:
    """Whether each of those rows is that far from the median of the rows around it."""
    around = np.clip(rows[:, None] + np.linspace(-reach, reach, 21).round().astype(int), 0, len(misses) - 1)
    leaps = (misses[rows] - np.median(misses[around], axis=1)).reshape(-1, 2, 3)
    return np.asarray((np.linalg.norm(leaps, axis=2) > limits).any(axis=1))


def _inliers(state: Linearised, model: Model, pairs: Pairs) -> Flags:
    misses = state.model.misses(pairs)
    limits = np.maximum(state.limits, outlier_limits(misses, pairs.reference.radius))
    inliers = np.asarray((misses <= limits).all(axis=1))
    if (stretches := len(state.model.worlds)) > 1:
        # Drift that is quicker than usual is an error to be measured, and no outlier.
        suspects, steps = np.flatnonzero(~inliers), model.moved(pairs).step_to(pairs.reference)
        inliers[suspects] = ~_stands_out(steps, suspects, len(pairs) // stretches, limits)
    return inliers


def _judged(
    state: Linearised,
    model: Model,
    alignment: Alignment,
    pairs: Pairs,
    inliers: Flags,
    blamed: tuple[Indices, Indices],
) -> HandEye:
    poor = (
        not alignment.margins
        or inliers.mean() < 1 - _POOR_SHARE_OF_PAIRS
        or _is_poor(model.misses(pairs[inliers]), pairs.reference.radius)
    )
    wanders, significant = (
        len(state.model.worlds) > 1,
        state.significant() if alignment.margins else frozenset(),
    )
    return HandEye(model, alignment, pairs, inliers, blamed, wanders, bool(poor), state.typical, significant)


def fit_pairs(pairs: Pairs, parts: Collection[Part], progress: Progress = unwatched) -> HandEye:
    """For poses that are paired by name or by row."""
    some = pairs.at_most(_MOST_PAIRS)
    state, model, alignment = _fit(lambda _: some, 0.0, 0.0, set(parts) - {"time-offset"}, progress)
    inliers = _inliers(state, model, pairs)
    return _judged(state, model, alignment, pairs, inliers, (np.arange(0), pairs.estimate_indices[~inliers]))


def fit_series(
    a: Series, b: Series, offset: float, parts: Collection[Part], progress: Progress = unwatched
) -> HandEye:
    """`offset` is where the search for the time offset starts or, if that is not among `parts`, its value."""
    home = 0.0 if a.times[0] < b.times[-1] and b.times[0] < a.times[-1] else offset
    pairs_at = _sampler(a, b, offset, _MOST_PAIRS)
    state, model, alignment = _fit(pairs_at, offset, home, parts, part_of(progress, 0, 0.8))
    offset = model.time_offset
    # A spike is a fault only if the other track does not show it too.
    of_a, of_b = pairing.at_rows_of_a(a, b, offset, a.spikes), pairing.at_rows_of_b(a, b, offset, b.spikes)
    wrong_a = of_a.reference_indices[(state.model.misses(of_a) > state.limits).any(axis=1)]
    wrong_b = of_b.estimate_indices[(state.model.misses(of_b) > state.limits).any(axis=1)]
    sound_a, sound_b = a.without(np.isin(a.indices, wrong_a)), b.without(np.isin(b.indices, wrong_b))
    pairs = (
        pairing.at_rows_of_a(a, sound_b, offset)
        if pairing.is_much_sparser(a, b)
        else pairing.at_rows_of_b(sound_a, b, offset)
    )
    progress(0.9)
    inliers = _inliers(state, model, pairs)
    blamed = pairs.estimate_indices[~inliers & ~np.isin(pairs.reference_indices, wrong_a)]
    return _judged(state, model, alignment, pairs, inliers, (wrong_a, np.union1d(wrong_b, blamed)))


def fit_with_unknown_offset(
    a: Series, b: Series, parts: Collection[Part], progress: Progress = unwatched
) -> HandEye | None:
    if (found := find_offset(a, b, part_of(progress, 0, 0.4))) is None:
        return None
    fit = fit_series(a, b, found[0], {*parts, "time-offset"}, part_of(progress, 0.4, 1))
    return replace(fit, rival_offset=found[1])
