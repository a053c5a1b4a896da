"""A track as a function of time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.tracks.track import Track, continuous_signs
from gimbalscope.core.vectors import Array, Flags, Indices

_GAP_STEPS = 5
# Each chord's ends, in rows before and after. There are several, since a neighbour may be a spike too.
_CHORDS = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (3, 3))


@dataclass(frozen=True, eq=False)
class Series:
    times: Array  # strictly rising
    poses: Poses
    indices: Indices  # of each pose in its track
    step: float  # the usual time between poses
    longest_span: float  # a longer one is a gap, in which nothing is known

    @staticmethod
    def of(track: Track, shift: float = 0.0, longest_span: float = 0.0) -> Series:
        """In order of time, with `shift` added. Of rows with one time, the first is kept."""
        assert track.times is not None
        times, indices = np.unique(track.times, return_index=True)
        step = float(np.median(np.diff(times)))
        poses = Poses.of(track)[indices]
        poses = Poses(continuous_signs(poses.wxyz), poses.positions)
        return Series(times + shift, poses, indices, step, max(_GAP_STEPS * step, longest_span))

    def __len__(self) -> int:
        return len(self.times)

    def without(self, dropped: Flags) -> Series:
        if not dropped.any():
            return self
        poses = self.poses[~dropped]
        poses = Poses(continuous_signs(poses.wxyz), poses.positions)
        return Series(self.times[~dropped], poses, self.indices[~dropped], self.step, self.longest_span)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """Its first and last time, apart from strays such as a 0 before Unix times."""
        low, high = self.times[[len(self) // 20, -1 - len(self) // 20]]
        near = self.times[(self.times >= 2 * low - high) & (self.times <= 2 * high - low)]
        return float(near[0]), float(near[-1])

    def nearest(self, times: Array) -> Indices:
        return np.searchsorted((self.times[:-1] + self.times[1:]) / 2, times)

    def at(self, times: Array) -> tuple[Poses, Flags]:
        """The poses at those times, and which of them are known: not in a gap, nor beyond an end.

        By a cubic, since straight chords cut every corner, which a fit would take for a smaller scale.
        """
        last = len(self) - 1
        start = np.clip(np.searchsorted(self.times, times, side="right") - 1, 0, last - 1)
        rows = np.clip(start + np.arange(-1, 3)[:, None], 0, last)
        spans = np.diff(self.times[rows], axis=0)[..., None]
        span, since = spans[1], (times - self.times[start])[:, None]
        on_a_row = np.minimum(abs(since), abs(span - since)) < 1e-3 * self.step
        known = on_a_row | ((since > 0) & (since < span) & (span <= self.longest_span))
        values = np.concatenate([self.poses.wxyz[rows], self.poses.positions[rows]], axis=2)
        slopes = np.diff(values, axis=0) / np.where(spans > 0, spans, 1)
        # How the slope at each end differs from the chord's. A very short neighbour would add only noise.
        early, late = (
            (slopes[side] - slopes[1]) * (spans[side] > span / 4) * span / (span + spans[side])
            for side in (0, 2)
        )
        t = np.clip(since / span, 0, 1)
        between = values[1] + t * span * (slopes[1] + (1 - t) * ((1 - t) * early - t * late))
        wxyz = between[:, :4] / np.linalg.norm(between[:, :4], axis=1, keepdims=True)
        return Poses(wxyz, between[:, 4:]), known[:, 0]

    def _off_chord(self, rows: Indices, back: int, on: int) -> tuple[Array, Array]:
        """How far each row is from the chord between two neighbours, and how long that chord is."""
        before, after = np.maximum(rows - back, 0), np.minimum(rows + on, len(self) - 1)
        start, end = self.poses[before], self.poses[after]
        t = (self.times[rows] - self.times[before]) / (self.times[after] - self.times[before])
        chord = Poses(
            batch.slerp(start.wxyz, end.wxyz, t),
            start.positions + t[:, None] * (end.positions - start.positions),
        )
        return chord.apart(self.poses[rows]), start.apart(end)

    @cached_property
    def spikes(self) -> Flags:
        """The rows that leap out and back, by far more than the track's noise and its motion."""
        found = np.zeros(len(self), bool)
        if len(self) < 20:
            return found
        rows = np.arange(1, len(self) - 1)
        off, _ = self._off_chord(rows, 1, 1)
        limit = np.maximum(6 * np.quantile(off, 0.4, axis=0), (1e-3, 1e-3 * self.poses.radius + 1e-12))
        rows = rows[(off > limit).any(axis=1)]
        offs, lengths = zip(*(self._off_chord(rows, *chord) for chord in _CHORDS), strict=True)
        motion_per_row = np.min(lengths / np.sum(_CHORDS, axis=1)[:, None, None], axis=0)
        found[rows] = (np.min(offs, axis=0) > np.maximum(limit, motion_per_row)).any(axis=1)
        return found

    @cached_property
    def smooth(self) -> Series:
        """Without its spikes."""
        return self.without(self.spikes)

    def motion(self, times: Array, window: float) -> tuple[Array, Flags]:
        """The angle turned and the distance gone in a window. No change of world or of axes alters them."""
        (before, early), (after, late) = self.at(times - window / 2), self.at(times + window / 2)
        known = early & late
        return before.apart(after) * known[:, None], known
