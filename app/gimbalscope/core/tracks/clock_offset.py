"""Where two tracks' clocks may meet, from how fast each turns and travels."""

import numpy as np

from gimbalscope.core.tracks.series import Series
from gimbalscope.core.vectors import Array

_MOST_STEPS = 2**15
_LEAST_OVERLAP = 0.25  # of the shorter track
_PEAKS = 5


def _sliding_sums(a: Array, b: Array) -> Array:
    """Σ a[i]·b[i + lag], for each lag from 1 − len(a) to len(b) − 1."""
    size = 1 << (len(a) + len(b)).bit_length()
    sums = np.fft.irfft(np.fft.rfft(b, size) * np.fft.rfft(a, size).conj(), size)
    return np.roll(sums, len(a) - 1)[: len(a) + len(b) - 1]


def _likeness(a: Array, known_a: Array, b: Array, known_b: Array) -> Array:
    """A score for each lag: the correlation where both signals are known, weighted by their overlap."""
    # Clip the largest values, so that remaining glitches do not dominate.
    a, b = (np.minimum(v, np.quantile(v[known > 0], 0.95)) for v, known in ((a, known_a), (b, known_b)))
    count = np.maximum(_sliding_sums(known_a, known_b), 1)
    mean_a, mean_b = _sliding_sums(a, known_b) / count, _sliding_sums(known_a, b) / count
    variance_a = _sliding_sums(a * a, known_b) / count - mean_a**2
    variance_b = _sliding_sums(known_a, b * b) / count - mean_b**2
    usable = (
        (count > max(_LEAST_OVERLAP * min(known_a.sum(), known_b.sum()), 8))
        & (variance_a > 1e-8 * a.max() ** 2 + 1e-18)
        & (variance_b > 1e-8 * b.max() ** 2 + 1e-18)
    )
    covariance = _sliding_sums(a, b) / count - mean_a * mean_b
    correlation = usable * covariance / np.sqrt(np.where(usable, variance_a * variance_b, 1))
    return np.asarray(np.arctanh(np.clip(correlation, 0, 0.999)) * np.sqrt(count))


def _peaks(likeness: Array) -> list[int]:
    """The highest few, of those that stand out."""
    padded = np.pad(likeness, 1)
    tops = np.flatnonzero(
        (likeness > padded[:-2]) & (likeness >= padded[2:]) & (likeness > likeness.max() / 2)
    )
    return [int(top) for top in tops[np.argsort(-likeness[tops])[:_PEAKS]]]


def likely_offsets(a: Series, b: Series) -> list[float]:
    """Candidates for B's clock minus A's, each good to a step or so. Those from turning come first."""
    extents = a.extent, b.extent
    lengths = [end - start for start, end in extents]
    step = max(min(a.step, b.step), max(a.step, b.step) / 4, max(lengths) / _MOST_STEPS)
    grids = [np.arange(start, end + step / 2, step) for start, end in extents]
    # A short window sees quick motion, and a long one sees slow motion through noise.
    windows = [min(max(2 * a.step, 2 * b.step, 2 * step, 0.25) * times, min(lengths) / 8) for times in (1, 5)]
    motions = [(a.motion(grids[0], window), b.motion(grids[1], window)) for window in windows]
    found: list[float] = []
    for column in (0, 1):
        for (of_a, known_a), (of_b, known_b) in motions:
            if not (known_a.any() and known_b.any()):
                continue
            for peak in _peaks(_likeness(of_a[:, column], known_a * 1.0, of_b[:, column], known_b * 1.0)):
                offset = float(grids[1][0] - grids[0][0] + step * (peak - len(grids[0]) + 1))
                if all(abs(offset - other) > windows[0] for other in found):
                    found.append(offset)
    return found
