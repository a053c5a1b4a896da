"""Every animated node of a clip at once, ranked, with the blame on the node where a pop starts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.scenes.hierarchy import Tree
from gimbalscope.core.scenes.pops.detours import find_detours, find_overshoots, sign_changes, takes_short_way
from gimbalscope.core.scenes.pops.loops import looks_like_a_loop, seam_of
from gimbalscope.core.scenes.pops.playing import (
    ASSUMED_RATE,
    frame_times,
    holds,
    quaternions,
    rate_of_keys,
    values_at,
)
from gimbalscope.core.scenes.pops.records import LEAST, Clip, Keyed, Pop, PopKind
from gimbalscope.core.scenes.pops.sudden import find_sudden, is_smooth
from gimbalscope.core.vectors import Array

_MOST_PASSED_ON = 3  # a child that pops over this many times as much as its parent has a pop of its own
_ROOT_TURN = np.radians(30)  # a root that ends further round than this has turned on purpose


class Diagnosis(NamedTuple):
    pops: tuple[Pop, ...]  # the worst first
    frame_rate: float | None  # the file's, or else that of its keys
    loops: bool
    is_stepped: bool  # it holds each pose by design, so no step was looked for between sparse keys
    harmless_flips: tuple[tuple[int, float], ...]  # node and time of each sign change that a slerp hides
    cuts: tuple[float, ...]  # the ends at which it jumps to the pose of a neighbouring take

    def frame_at(self, time: float) -> int | None:
        return None if self.frame_rate is None else round(time * self.frame_rate)


def _least(channel: Keyed, rig_size: float) -> float:
    """The smallest change that counts, in the channel's own unit."""
    if channel.path == "rotation":
        return LEAST["rotation"]
    some = channel.keys.key_values[:: len(channel.keys.times) // 100 + 1]
    if channel.path == "scale":
        return LEAST["scale"] * (float(np.median(np.abs(some).max(axis=1))) or 1.0)
    size = rig_size or float(np.linalg.norm(np.ptp(channel.keys.key_values, axis=0)))
    # Never less than the rounding of a 32-bit file.
    return max(LEAST["translation"] * size, 1e-5 * float(np.abs(some).max()), 1e-9)


def _is_stepped(channels: Sequence[Keyed]) -> bool:
    """Whether most of the clip's changes are held, as in a blocked-out or stop-motion clip."""
    held = [holds(channel) for channel in channels]
    if not any(each.any() for each in held):
        return False
    changes = [np.diff(channel.keys.key_values, axis=0).any(axis=1) for channel in channels]
    return 2 * sum(int((a & b).sum()) for a, b in zip(held, changes, strict=True)) > sum(map(np.sum, changes))


def _steps(channel: Keyed, times: Array, values: Array, frame: float) -> Array:
    """The change in one frame, from each point to the next. For a rotation its length is about the angle."""
    if channel.path == "rotation":
        values = quaternions(channel, values)
        flips = np.cumsum(np.einsum("ij,ij->i", values[:-1], values[1:]) < 0)
        values = values * np.append(2.0, np.where(flips % 2, -2.0, 2.0))[:, None]
    return np.asarray(np.diff(values, axis=0) / np.maximum(np.diff(times) / frame, 1)[:, None])


def _sudden_pops(channel: Keyed, frame: float, least: float, *, is_stepped: bool) -> Iterator[Pop]:
    keys = channel.keys.times
    times = frame_times(keys, frame)
    if is_stepped and times is not keys and holds(channel).any():
        return
    values = values_at(channel, times)
    if is_smooth(values, least / 2 if values.shape[1] == 4 else least):
        return
    for found in find_sudden(_steps(channel, times, values, frame), least):
        first, count, size = found.first, found.length, found.offset
        if not count and first in (1, len(times) - 1):
            first, count = (0 if first == 1 else first), 1
        if channel.path == "rotation":
            size = 4 * float(np.arcsin(min(size / 4, 0.5**0.5)))  # from the chord to the angle
        kind: PopKind = "scale-jump" if channel.path == "scale" else "spike" if count else "step"
        since, time, until = times[np.clip([first - 1, first, first + count], 0, len(times) - 1)].tolist()
        yield Pop(kind, channel.node, channel.path, since, time, until, size, size / least, bool(count))


def _own_frame(channel: Keyed, frame: float) -> float:
    """The file's frame length, or the channel's usual time between keys if that is shorter."""
    times = channel.keys.times
    usual = float(np.median(np.diff(times[:101]))) if len(times) > 5 else frame
    return usual if 1e-4 < usual < frame else frame


def _of_channel(channel: Keyed, frame: float, least: float, *, is_stepped: bool) -> list[Pop]:
    """The pops of one channel.

    Where several overlap in time, the kind that says most about the cause is kept: a detour, then an
    overshoot, then a sudden change.
    """
    found, frame = find_detours(channel, frame), _own_frame(channel, frame)
    for others in (
        find_overshoots(channel, frame, least),
        list(_sudden_pops(channel, frame, least, is_stepped=is_stepped)),
    ):
        starts, ends = np.sort([pop.since for pop in found]), np.sort([pop.until for pop in found])
        found += [
            pop
            for pop in others
            if np.searchsorted(starts, pop.until) <= np.searchsorted(ends, pop.since, "right")
        ]
    return found


def _loop_gaps(
    clip: Clip, tree: Tree, leasts: Sequence[float], frame: float, known: Sequence[Pop]
) -> list[Pop] | None:
    """None if it is not a loop."""
    if clip.loops is False or clip.end - clip.start < 3 * frame:
        return None
    seams = [seam_of(channel, clip, frame) for channel in clip.channels]
    if not (clip.loops or looks_like_a_loop(seams, leasts)):
        return None
    is_closed = 2 * sum(seam.gap < seam.pace / 4 for seam in seams) > sum(seam.pace > 0 for seam in seams)
    moved = {
        c.node for c, seam, least in zip(clip.channels, seams, leasts, strict=True) if seam.reach > least
    }
    # A step, or a wrong key at either end, is the cause of its own gap.
    explained = {
        (pop.node, pop.part)
        for pop in known
        if not pop.returns or pop.time <= clip.start or pop.time >= clip.end
    }
    found = []
    for channel, seam, least in zip(clip.channels, seams, leasts, strict=True):
        if (
            seam.gap < max(least, 0 if is_closed else 2.5 * seam.pace)
            or (channel.node, channel.path) in explained
        ):
            continue
        is_root = moved.isdisjoint(tree.lineage(channel.node)[1:])
        travels = channel.path == "translation" or (channel.path == "rotation" and seam.gap > _ROOT_TURN)
        if not (is_root and travels):
            end = clip.end
            found.append(
                Pop("loop-gap", channel.node, channel.path, end, end, end, seam.gap, seam.gap / least)
            )
    return found


def _blamed(pops: Sequence[Pop], tree: Tree, frame: float) -> list[Pop]:
    """Merges each pop into an ancestor's pop on the same frame, unless it is far more severe.

    A child often moves only to make up for its parent.
    """
    causes: list[Pop] = []
    at: defaultdict[int, dict[int, int]] = defaultdict(dict)  # by frame and node: a place in `causes`
    for pop in sorted(pops, key=lambda pop: (tree.depths[pop.node], -pop.severity)):
        here = at[round(pop.time / frame)]
        above = (
            next((here[node] for node in tree.lineage(pop.node)[1:] if node in here), None) if here else None
        )
        # At an end of the curve the whole pose may be wrong, as where a capture starts with a T-pose.
        is_inside = pop.since < pop.time < pop.until or not pop.returns
        if above is None or (is_inside and pop.severity > _MOST_PASSED_ON * causes[above].severity):
            here.setdefault(pop.node, len(causes))
            causes.append(pop)
        else:
            cause = causes[above]
            followers = tuple(dict.fromkeys((*cause.followers, pop.node)))
            causes[above] = replace(cause, severity=max(cause.severity, pop.severity), followers=followers)
    return causes


def diagnose_clip(clip: Clip, tree: Tree, rig_sizes: Array, progress: Progress = unwatched) -> Diagnosis:
    """`rig_sizes` has the size of the whole rig in each node's parent's units, or 0 where it has none."""
    rate = clip.frame_rate or rate_of_keys(clip.channels)
    frame, is_stepped = 1 / (rate or ASSUMED_RATE), _is_stepped(clip.channels)
    leasts = [_least(channel, float(rig_sizes[channel.node])) for channel in clip.channels]
    pops: list[Pop] = []
    flips: list[tuple[int, float]] = []
    for place, (channel, least) in enumerate(zip(clip.channels, leasts, strict=True)):
        progress(place / len(leasts))
        pops += _of_channel(channel, frame, least, is_stepped=is_stepped)
        if takes_short_way(channel):
            flips += [(channel.node, time) for time in channel.keys.times[sign_changes(channel) + 1].tolist()]
    # A take may play only a part of its curves.
    pops = [pop for pop in pops if pop.until > clip.start and pop.since < clip.end]
    cuts = {pop: end for pop in pops for end in clip.joins if abs(pop.time - end) < frame / 4}
    pops = [pop for pop in pops if pop not in cuts]
    gaps = None if is_stepped else _loop_gaps(clip, tree, leasts, frame, pops)
    ranked = sorted(_blamed([*pops, *(gaps or ())], tree, frame), key=lambda pop: (-pop.severity, pop.time))
    return Diagnosis(tuple(ranked), rate, gaps is not None, is_stepped, tuple(flips), (*{*cuts.values()},))
