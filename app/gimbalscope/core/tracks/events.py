"""Tells what kind of event each sudden change in a printed rotation is."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array, Flags, Indices

_LEAST_JITTER, _SHORTEST_JITTER = np.radians(0.5), 6
_GLITCH_FRAMES = (2, 3, 4, 5)
Apart = Callable[[Indices, Indices], Array]  # how far each of some poses is from each of some others


def is_undone(steps: Array, left: Array) -> Flags:
    """For each step, whether the next one undoes it. `left` is what remains after the two."""
    return left < 0.35 * steps


def _taken_back(steps: Array, left: Array) -> Flags:
    """For every step of a track. The last has none after it."""
    return np.append(is_undone(steps[:-1], left), False)


def _jitter(track: Track, taken_back: Flags) -> Flags:
    """The steps of each long stretch that goes to and fro."""
    swings = taken_back & (track.steps > _LEAST_JITTER + track.turn_rounding)
    edges = np.flatnonzero(np.diff(swings, prepend=False, append=False)).reshape(-1, 2)
    found = np.zeros(len(swings), bool)
    for start, end in edges[edges[:, 1] - edges[:, 0] >= _SHORTEST_JITTER]:
        found[start : end + 1] = True
    return found


def _of_jumps(track: Track, jumps: Symptom | None) -> Iterator[Symptom]:
    taken_back = _taken_back(track.steps, batch.angle_between(track.wxyz[:-2], track.wxyz[2:]))
    degrees = np.degrees(track.steps)
    shaking = _jitter(track, taken_back)
    if len(steps := np.flatnonzero(shaking)):
        yield Symptom("jitter", "", steps + 1, degrees[steps], "°", stretches=True, event="jitter")
    if jumps:
        yield from _spikes_and_steps(
            jumps.only(~shaking[jumps.indices - 1]),
            taken_back,
            degrees,
            lambda a, b: np.degrees(batch.angle_between(track.wxyz[a], track.wxyz[b])),
        )


def _of_moves(positions: Array, jumps: Symptom) -> Iterator[Symptom]:
    moves = np.linalg.norm(np.diff(positions, axis=0), axis=1)
    left = np.linalg.norm(positions[2:] - positions[:-2], axis=1)
    return _spikes_and_steps(
        jumps,
        _taken_back(moves, left),
        moves,
        lambda a, b: np.linalg.norm(positions[a] - positions[b], axis=1),
    )


def _spikes_and_steps(jumps: Symptom, taken_back: Flags, sizes: Array, apart: Apart) -> Iterator[Symptom]:
    is_jump = np.zeros(len(sizes), bool)
    is_jump[jumps.indices - 1] = True
    starts = is_jump & taken_back
    starts[1:] &= ~starts[:-1]
    in_spike = starts | np.append(False, starts[:-1])
    if len(steps := np.flatnonzero(in_spike)):
        yield Symptom("jump", "", steps + 1, sizes[steps], jumps.unit, stretches=True, event="spike")
    lasts, glitches = is_jump & ~in_spike, np.zeros(len(sizes), bool)
    for frames in _GLITCH_FRAMES:
        outs = np.flatnonzero(lasts[:-frames] & lasts[frames:])
        for out in outs[is_undone(sizes[outs], apart(outs, outs + frames + 1))]:
            if lasts[out]:  # and is not the way back from an earlier one
                glitches[out], lasts[out], lasts[out + frames] = True, False, False
    if len(steps := np.flatnonzero(glitches)):
        yield Symptom("jump", "", steps + 1, sizes[steps], jumps.unit, event="glitch")
    if len(steps := np.flatnonzero(lasts)):
        yield Symptom("jump", "", steps + 1, sizes[steps], jumps.unit, event="step")


def _of_angles(track: Track) -> Iterator[Symptom]:
    """Where the printed angles leap, though the body does not."""
    if track.angles is None:
        return
    changes, is_smooth = np.abs(np.diff(track.angles, axis=0)), track.steps < np.radians(60)
    flips = is_smooth & ((np.abs(changes % 360 - 180) < 90).sum(axis=1) == 2)
    if len(steps := np.flatnonzero(flips)):
        yield Symptom("lock-passage", "", steps + 1, event="lock")
    # An angle at rest on zero may be printed as 0.00 and as 360.00 in turn.
    wraps = (changes > 270) & (np.abs(changes - 360) > np.degrees(track.turn_rounding))
    if len(steps := np.flatnonzero(is_smooth & ~flips & wraps.any(axis=1))):
        yield Symptom("wrap", "", steps + 1, event="wrap")


def with_events(track: Track, symptoms: list[Symptom]) -> list[Symptom]:
    """The same trouble, with the jumps told apart."""
    if len(track) < 3:
        return symptoms
    jumps = {each.unit: each for each in symptoms if each.kind == "jump"}
    moves = _of_moves(track.positions, jumps[""]) if track.positions is not None and "" in jumps else ()
    others = (replace(each, event="sign-flip") if each.kind == "sign-flip" else each for each in symptoms)
    return [
        *_of_jumps(track, jumps.get("°")),
        *moves,
        *(each for each in others if each.kind != "jump"),
        *_of_angles(track),
    ]
