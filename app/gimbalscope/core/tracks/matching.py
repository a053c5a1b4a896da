"""Pairs two tracks before anything is known of how they differ: one may be inverted, or its parts swapped."""

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.findings import Refused
from gimbalscope.core.tracks import pairing
from gimbalscope.core.tracks.clock_offset import likely_offsets
from gimbalscope.core.tracks.comparison_findings import no_offset_found
from gimbalscope.core.tracks.hand_eye import find_offset
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.series import Series
from gimbalscope.core.tracks.track import Track

MOST_PAIRS = 2000


def _offset_by_turning(a: Series, b: Series) -> float | None:
    """From the angle turned in a window, which none of those faults alters.

    It is 0 unless another is clearly better, and None if the tracks then share no time.
    """
    (start, end), step = a.extent, max(a.step, b.step)
    window = min(max(4 * step, 0.2), (end - start) / 8, float(np.ptp(b.extent)) / 8)

    def mismatch(offset: float, span: tuple[float, float]) -> float:
        times = np.linspace(*span, 400)
        (ours, known_a), (theirs, known_b) = a.motion(times, window), b.motion(times + offset, window)
        if (both := known_a & known_b).sum() <= 5:
            return np.inf
        misses = (ours - theirs)[both, 0] ** 2
        # A glitch in one track must not decide it.
        return float(np.minimum(misses, np.quantile(misses, 0.8)).mean() / (ours[both, 0].var() + 1e-14))

    def shared(offset: float) -> tuple[float, float]:
        return max(start, b.extent[0] - offset), min(end, b.extent[1] - offset)

    as_stated = mismatch(0.0, shared(0.0))
    if as_stated > 1e-8 and (candidates := likely_offsets(a, b)):
        offset, reach = min(candidates, key=lambda each: mismatch(each, shared(each))), step
        span = shared(offset)
        for _ in range(8):
            offset = min((offset, offset - reach, offset + reach), key=lambda each: mismatch(each, span))
            reach /= 2
        if mismatch(offset, span) < min(as_stated / 3, 0.3):
            return offset
    return 0.0 if a.times[0] < b.times[-1] and b.times[0] < a.times[-1] else None


def _at(a: Series, b: Series, offset: float) -> Pairs:
    """Pairs the tracks at a time offset, by interpolating the denser one."""
    return (pairing.at_rows_of_a if a.step >= b.step else pairing.at_rows_of_b)(a, b, offset)


def _is_edited_copy(pairs: Pairs) -> bool:
    """Whether most rotations are identical in both tracks, wherever the reference is turning.

    In a cyclic motion, another time offset might otherwise fit by chance.
    """
    ours, theirs = pairs.reference.wxyz, pairs.estimate.wxyz
    turns = batch.angle_between(ours[1:], ours[:-1]) > 1e-3
    return bool(turns.sum() > 5 and (batch.angle_between(ours, theirs)[1:][turns] < 1e-6).mean() > 0.75)


def match(a: Track, b: Track) -> tuple[Pairs, float]:
    """By image name, by time, or else by row; with B's clock minus A's, roughly. Spikes are left out."""
    if named := pairing.by_name(a, b):
        return named, 0.0
    if not (a.timed and b.timed):
        return pairing.by_row(a, b), 0.0
    first, second = (each.smooth for each in pairing.series_of(a, b))
    if (as_stated := _at(first, second, 0.0)) and _is_edited_copy(as_stated):
        return as_stated, 0.0
    if (offset := _offset_by_turning(first, second)) is not None and (pairs := _at(first, second, offset)):
        return pairs, offset
    try:
        return pairing.by_row(a, b), 0.0
    except Refused:
        if found := find_offset(first, second):
            return _at(first, second, found[0]), found[0]
        raise no_offset_found(a, b) from None
