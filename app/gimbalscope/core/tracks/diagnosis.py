"""What is wrong with a track. docs/tracks.md gives each threshold."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.engines.convention import Convention
from gimbalscope.core.tracks.events import is_undone, with_events
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.tracks.wording import near_lock_sentence, worded
from gimbalscope.core.vectors import Array, Flags, Indices

_GAP = 5  # times the usual step
_NEIGHBOURS, _SUDDEN = 5, 8
_LEAST_JUMP, _FASTEST_IN_A_GAP = math.radians(5), math.radians(360)
_BRISK_TURN, _GENTLE_TURN = math.radians(360), math.radians(30)  # a second
NEAR_LOCK = math.radians(5)


def _sudden(steps: Array, spans: Array, large: Flags) -> Indices:
    """The large steps that are far faster than the median of their neighbours."""
    moving = np.flatnonzero(steps)
    # A log that is quicker than its sensor repeats each value, so a step is judged by the other changes.
    if max(10, len(steps) / 50) < len(moving) < 0.6 * len(steps):
        return moving[_sudden(steps[moving], np.diff(np.cumsum(spans)[moving], prepend=0), large[moving])]
    rates, candidates, found = steps / spans, np.flatnonzero(large), [np.zeros(0, np.intp)]
    around = np.array([k for k in range(-_NEIGHBOURS, _NEIGHBOURS + 1) if k])
    if len(steps) > 2:
        # Mirrored at the ends, so that a first step is judged by those after it.
        padded = np.pad(rates, _NEIGHBOURS, mode="reflect")
        for start in range(0, len(candidates), 100_000):
            some = candidates[start : start + 100_000]
            near = np.sort(padded[some[:, None] + around + _NEIGHBOURS], axis=1)
            found.append(some[rates[some] > _SUDDEN * near[:, _NEIGHBOURS]])
    return np.concatenate(found)


def _in_a_corner(track: Track, candidates: Indices, spans: Array) -> Flags:
    """Which sudden steps are parts of one smooth turn. A jump stands alone, or is taken back."""
    count, around = len(track.steps), np.array([0, -2, -1, 1, 2])
    places = candidates[:, None] + around
    steps = np.clip(places, 0, count - 1).ravel()
    turns = batch.to_rotvec(batch.multiply(batch.inverse(track.wxyz[steps]), track.wxyz[steps + 1]))
    rates = (turns / spans[steps, None]).reshape(*places.shape, 3)
    speeds = np.linalg.norm(rates[:, 0], axis=1)
    # How much of the step's own rate each neighbour has, about the same axis.
    shares = np.einsum("ik,ijk->ij", rates[:, 0], rates[:, 1:]) / speeds[:, None] ** 2
    shares[(places[:, 1:] < 0) | (places[:, 1:] >= count)] = 0
    beside, taken_back = (shares[:, 1:3] > 1 / 3).any(axis=1), (shares[:, 1:3] < -1 / 2).any(axis=1)
    is_sustained = beside & ((shares > 1 / 3).sum(axis=1) >= 2)
    if not track.timed:
        return np.asarray(is_sustained | (beside & ~taken_back))
    return np.asarray(is_sustained | (~taken_back & (speeds < np.where(beside, _BRISK_TURN, _GENTLE_TURN))))


def _in_sequence(track: Track) -> Iterator[Symptom]:
    if track.form == "quaternion" and len(
        flips := np.flatnonzero(np.einsum("ij,ij->i", track.wxyz[:-1], track.wxyz[1:]) < 0)
    ):
        yield Symptom("sign-flip", "", flips + 1)
    spans = np.maximum(np.diff(track.numbers), 1.0)
    in_gap: Flags = np.zeros(len(spans), bool)
    if track.times is not None:
        if len(track.strays):
            apart = np.abs(track.times - track.steady_times)[track.strays]
            yield Symptom("time-order", "", track.strays, apart, "s", event="stray")
        dt = np.diff(track.steady_times)
        if len(back := np.flatnonzero(dt <= 0)):
            yield Symptom("time-order", "", back + 1, 0.0 - dt[back], "s")
        if len(back) < len(dt):
            usual, dt = float(np.median(dt[dt > 0])), np.diff(track.clock)
            spans, in_gap = np.maximum(dt, usual), dt > _GAP * usual
            if len(gaps := np.flatnonzero(in_gap)):
                yield Symptom("gap", "", gaps + 1, dt[gaps], "s", usual=usual)
    large = (track.steps > _LEAST_JUMP + track.turn_rounding) & (
        ~in_gap | (track.steps > _FASTEST_IN_A_GAP * spans)
    )
    jumps = _sudden(track.steps, spans, large)
    if len(jumps) and len(jumps := jumps[~_in_a_corner(track, jumps, spans)]):
        yield Symptom("jump", "", jumps + 1, np.degrees(track.steps[jumps]), "°")
    if track.positions is not None:
        moves = np.diff(track.positions, axis=0)
        moves = np.sqrt(np.einsum("ij,ij->i", moves, moves))
        usual = float(np.mean(np.minimum(moves, np.quantile(moves, 0.95))))
        least = max(0.005 / track.convention.metres_per_unit, 4 * track.position_rounding)
        large = moves > max(20 * usual, least)
        # A step that is undone at once counts as a spike from half that size.
        outs = np.flatnonzero(moves[:-1] > max(10 * usual, least))
        left = np.linalg.norm(track.positions[outs + 2] - track.positions[outs], axis=1)
        outs = outs[is_undone(moves[outs], left)]
        large[outs] = large[outs + 1] = True
        if len(jumps := _sudden(moves, spans, large & ~in_gap)):
            yield Symptom("jump", "", jumps + 1, moves[jumps])


def diagnose(track: Track) -> list[Symptom]:
    """All that does not depend on an engine."""
    found = list(_in_sequence(track)) if track.ordered and len(track) > 1 else []
    found = found if track.lines is None else with_events(track, found)
    tolerance = max(1e-3, min(3 * track.rounding, 0.02), track.turn_rounding / 4)
    if track.lengths is not None and len(off := np.flatnonzero(track.lengths > tolerance)):
        found.append(Symptom("non-unit", "", off, track.lengths[off], stretches=True))
    return [worded(each, track) for each in found]


def near_lock(wxyz: Array, engine: Convention) -> list[Symptom]:
    """For rotations in that engine's axes."""
    distances = batch.lock_distance(engine.euler.order, wxyz)
    if not len(close := np.flatnonzero(distances < NEAR_LOCK)):
        return []
    found = Symptom("near-lock", "", close, np.degrees(distances[close]), "°", stretches=True)
    return [replace(found, message=near_lock_sentence(found, engine.name))]
