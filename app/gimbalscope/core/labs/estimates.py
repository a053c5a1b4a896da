"""Means of many samples, taken in chunks, with their 95 % confidence bands."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.vectors import Array

MOST_SAMPLES = 10_000_000
CHUNK = 1 << 15
_NORMAL_95 = 1.959963984540054


class Estimate(NamedTuple):
    samples: int
    value: float
    margin: float  # half the width of the band

    def covers(self, truth: float, slack: float = 0.0) -> bool:
        return abs(self.value - truth) <= self.margin + slack


def student_95(freedom: float) -> float:
    """Student's t for a two-sided 95 % band, within 0.2 % (Abramowitz and Stegun 26.7.5)."""
    n, z = math.floor(freedom), _NORMAL_95
    if n <= 2:
        return math.tan(0.475 * math.pi) if n < 2 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    series = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term * (1 / n) ** power for power, term in enumerate(series, 1))


def share_estimate(hits: int, samples: int) -> Estimate:
    """The margin reaches the farther end of Wilson's interval, so it is not zero when every sample agrees."""
    share, pad = hits / samples, _NORMAL_95**2 / samples
    centre = (share + pad / 2) / (1 + pad)
    reach = math.sqrt(pad * share * (1 - share) + pad**2 / 4) / (1 + pad)
    return Estimate(samples, share, abs(centre - share) + reach)


def ladder(samples: int, per_decade: int = 10) -> list[int]:
    """Counts that are evenly spread on a log axis, up to and including `samples`."""
    rungs = (2 * round(10 ** (step / per_decade) / 2) for step in range(8 * per_decade))
    return sorted({count for count in rungs if 4 <= count < samples} | {samples})


def chunks(start: int, end: int, size: int = CHUNK) -> Iterator[tuple[int, int]]:
    return ((first, min(first + size, end)) for first in range(start, end, size))


def running_mean(
    draw: Callable[[int], Array], samples: int, progress: Progress = unwatched
) -> list[Estimate]:
    """The estimate at each rung of the ladder. `draw(n)` gives the next n values."""
    estimates, done, mean, squares = [], 0, 0.0, 0.0
    for rung in ladder(samples):
        for start, done in chunks(done, rung):  # noqa: B020 (each rung goes on from the last)
            values = draw(done - start)
            # Chan's update: sums of squares about each chunk's own mean lose no digits to an offset.
            centre = float(values.mean())
            squares += (
                float(np.square(values - centre).sum()) + (centre - mean) ** 2 * start * len(values) / done
            )
            mean += (centre - mean) * len(values) / done
            progress(done / samples)
        estimates.append(Estimate(rung, mean, student_95(rung - 1) * math.sqrt(squares / (rung - 1) / rung)))
    return estimates
