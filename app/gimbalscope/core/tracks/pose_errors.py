"""Absolute and relative pose errors, defined as evo defines them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.tracks.pairing import Pairs
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array, Indices

# With all pairs, a stretch may differ from the wanted length by this share.
_LENGTH_TOLERANCE = 0.1


@dataclass(frozen=True, slots=True)
class Statistics:
    """`std` divides by the count."""

    rmse: float
    mean: float
    median: float
    std: float
    min: float
    max: float


def statistics(values: Array) -> Statistics:
    measures = np.sqrt(np.mean(values**2)), values.mean(), np.median(values), values.std()
    return Statistics(*map(float, (*measures, values.min(), values.max())))


@dataclass(frozen=True, eq=False)
class Errors:
    """One error for each pair of poses, or for each stretch between two pairs."""

    pairs: Indices  # the pair that each belongs to; for a stretch, the one at its end
    angles: Array  # radians
    distances: Array | None  # None where a track has no positions

    @property
    def worst(self) -> int:
        """The pair with the greatest distance or, without positions, the greatest angle."""
        return int(self.pairs[(self.angles if self.distances is None else self.distances).argmax()])

    @cached_property
    def angle_deg(self) -> Statistics:
        return statistics(np.degrees(self.angles))

    @cached_property
    def translation(self) -> Statistics | None:
        return None if self.distances is None else statistics(self.distances)


def errors_between(reference: Poses, estimate: Poses, pairs: Indices, *, placed: bool) -> Errors:
    angles, distances = reference.apart(estimate).T
    return Errors(pairs, angles, distances if placed else None)


def _matrices(track: Track, indices: Indices) -> Array:
    """The rotation matrices with the file's own digits, wherever those still match the track's rotations."""
    exact = batch.to_matrix(track.wxyz[indices])
    if track.stored_matrices is None:
        return exact
    stored = track.stored_matrices[indices].reshape(-1, 3, 3)
    return np.where(abs(stored - exact).max(axis=(1, 2), keepdims=True) < 1e-5, stored, exact)


def relative_distances_as_stored(
    reference: Track, estimate: Track, starts: Pairs, ends: Pairs, scale: float
) -> Array:
    """evo inverts KITTI's rounded matrices by transposing them. Over 100 m, that shows in decimal six."""
    first, last = (_matrices(reference, each.reference_indices) for each in (starts, ends))
    own = _matrices(estimate, starts.estimate_indices)
    truth = (ends.reference.positions - starts.reference.positions)[:, None] @ first
    moved = scale * (ends.estimate.positions - starts.estimate.positions)[:, None] @ own
    return np.asarray(np.linalg.norm((moved - truth) @ first.transpose(0, 2, 1) @ last, axis=(1, 2)))


def stretches_of_frames(count: int, frames: int, *, overlapping: bool) -> tuple[Indices, Indices]:
    starts = np.arange(0, max(count - frames, 0), 1 if overlapping else frames)
    return starts, starts + min(frames, count)


def stretches_of_length(positions: Array, length: float, *, overlapping: bool) -> tuple[Indices, Indices]:
    """Each ends where the path has reached the length. Overlapping ones end where it is nearest to it."""
    steps = np.linalg.norm(np.diff(positions, axis=0), axis=1)
    if overlapping:
        along, starts = np.append(0, np.cumsum(steps)), np.arange(len(steps))
        beyond = np.minimum(np.searchsorted(along, along[:-1] + length), len(steps))
        # Where the body stands still for several poses, take the first of them.
        short = np.maximum(np.searchsorted(along, along[beyond - 1]), starts + 1)
        misses = abs(along[[short, beyond]] - along[:-1] - length)
        ends, kept = np.where(misses[0] <= misses[1], short, beyond), misses.min(axis=0)
        return starts[kept <= _LENGTH_TOLERANCE * length], ends[kept <= _LENGTH_TOLERANCE * length]
    marks, gone = [0], 0.0
    for index, step in enumerate(steps.tolist(), 1):
        if (gone := gone + step) >= length:
            marks.append(index)
            gone = 0.0
    return np.array(marks[:-1], np.intp), np.array(marks[1:], np.intp)
