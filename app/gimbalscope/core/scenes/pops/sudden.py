"""Spikes and steps in a row of points, one for each frame.

A pop leaves a fixed pattern in the accelerations. The pattern is fitted and taken out, and counts if it is
far larger than what is left nearby. Fast motion leaves much, and so stays quiet.
"""

from typing import NamedTuple

import numpy as np

from gimbalscope.core.vectors import Array, Indices

# Second differences, starting one frame before the pop. Row 0 is a step; row n is a spike of n frames.
_PATTERNS = np.array([(1, -1, 0, 0, 0), (1, -2, 1, 0, 0), (1, -1, -1, 1, 0), (1, -1, 0, -1, 1)], dtype=float)
_AROUND = 5  # frames on each side, by which a pop is judged
_TEMPLATES = np.pad(_PATTERNS, ((0, 0), (_AROUND, _AROUND - 2)))
_WINDOW = np.arange(_TEMPLATES.shape[1]) - _AROUND - 1
_LEAST_CONTEXT = 4
# How far it must stand out. One frame out and back is the least like any motion.
_STANDS_OUT = np.array([7.0, 4.0, 6.0, 6.0])
_AT_AN_END = 10.0
# A knee moves about one axis, so a pop about another shows more. This much roughness is assumed in all.
_IN_ANY_DIRECTION = 0.1


class Sudden(NamedTuple):
    first: int  # the first point that is out of line
    length: int  # how many are; 0 for a step
    offset: float  # how far
    clarity: float  # 1 is just enough


def is_smooth(values: Array, least: float) -> bool:
    """A quick proof that no component has a pop of that size."""
    if len(values) < 3:
        return True
    steps = values[1:] - values[:-1]
    bends = steps[1:] - steps[:-1]
    return bool(max(bends.max(), -bends.min()) < least / 2)


def _candidates(bends: Array, least: float) -> Indices:
    """The indices at or just after a bend that is large, both in itself and against its neighbours."""
    squares = np.einsum("ij,ij->i", bends, bends)
    usual = np.convolve(squares, np.full(len(_WINDOW), 1 / len(_WINDOW)))[len(_WINDOW) // 2 :][: len(squares)]
    is_peak = (squares > (least / 2) ** 2) & (squares > 1.8 * usual)
    return np.flatnonzero(is_peak[1:] | is_peak[:-1]) + 1


def _clarities(bends: Array, firsts: Indices, least: float) -> tuple[Array, Array]:
    """For each candidate and pattern: the size of the fitted offset, and its signal-to-noise score."""
    places = firsts[:, None] + _WINDOW
    is_known = (places > 0) & (places < len(bends) - 1)
    near = bends[places.clip(0, len(bends) - 1)]
    templates = _TEMPLATES * is_known[:, None]
    offsets = templates @ near / np.maximum((templates**2).sum(axis=2), 1)[..., None]
    left = near[:, None] - templates[..., None] * offsets[:, :, None]
    context = is_known.sum(axis=1) - 1
    spread = left.swapaxes(2, 3) @ left / np.maximum(context, 1)[:, None, None, None]
    floor = _IN_ANY_DIRECTION * np.einsum("...ii", spread) + (least / 20) ** 2
    spread += floor[..., None, None] * np.eye(bends.shape[1])
    scores = np.sqrt((offsets * np.linalg.solve(spread, offsets[..., None])[..., 0]).sum(axis=2))
    is_at_an_end = (templates != 0).sum(axis=2) < 2
    clarities = scores / np.where(is_at_an_end, _AT_AN_END, _STANDS_OUT)
    fits = firsts[:, None] + np.arange(len(_PATTERNS)) < len(bends)
    return np.linalg.norm(offsets, axis=2), clarities * (fits & (context >= _LEAST_CONTEXT)[:, None])


def find_sudden(steps: Array, least: float) -> list[Sudden]:
    """`steps` lead from each point to the next, in one frame. Offsets under `least` do not count."""
    bends = np.zeros((len(steps) + 1, steps.shape[1]))
    bends[1:-1] = steps[1:] - steps[:-1]
    if not len(firsts := _candidates(bends, least)):
        return []
    offsets, clarities = _clarities(bends, firsts, least)
    # A frame that is held in the middle of a fast move has a step's pattern, but nothing jumps.
    into = firsts[:, None] - 1
    out_of = np.minimum(into + np.arange(len(_PATTERNS)), len(steps) - 1)
    jumps = np.maximum(np.linalg.norm(steps[into], axis=2), np.linalg.norm(steps[out_of], axis=2))
    rows, counts = np.nonzero((offsets >= least) & (clarities >= 1) & (jumps > 0.6 * offsets))
    found, is_taken = [], np.zeros(len(bends) + 1, bool)
    for place in np.argsort(-(clarities * _STANDS_OUT)[rows, counts]).tolist():
        row, count = rows[place], int(counts[place])
        first = int(firsts[row])
        if not is_taken[(covered := slice(first - 1, first + count + 1))].any():
            is_taken[covered] = True
            found.append(Sudden(first, count, float(offsets[row, count]), float(clarities[row, count])))
    return found
