"""Keys that are right, with a wrong way between them."""

import math
from collections.abc import Iterator

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.scenes.keyframes import Curves, Keyframes, Segment
from gimbalscope.core.scenes.pops.playing import holds, is_cubic, quaternions
from gimbalscope.core.scenes.pops.records import LEAST, Keyed, Pop, PopKind
from gimbalscope.core.vectors import Array, Flags, Indices

_SHARES = np.arange(1, 10) / 10 - 0.01  # never the very middle, where q to -q is zero
_LEAST_DETOUR = math.radians(10)
_NEAR_LOCK = math.radians(20)


def sign_changes(channel: Keyed) -> Indices:
    """The pairs of neighbouring quaternion keys that have opposite signs."""
    keys = channel.keys.key_values
    if channel.path != "rotation" or channel.order:
        return np.zeros(0, np.intp)
    return np.flatnonzero(np.einsum("ij,ij->i", keys[:-1], keys[1:]) < 0)


def takes_short_way(channel: Keyed) -> bool:
    """Whether its format slerps or holds, so that the sign of a key does not matter."""
    return channel.slerps or (
        isinstance(channel.keys, Keyframes) and not (is_cubic(channel) or channel.order)
    )


def _between(channel: Keyed, pairs: Indices) -> Array:
    """The values on the way from each of these keys to the next: (pair, share, component)."""
    times = channel.keys.times
    moments = times[pairs, None] + (times[pairs + 1] - times[pairs])[:, None] * _SHARES
    return channel.keys.sample(moments.ravel()).reshape(*moments.shape, -1)


def _turns(channel: Keyed, pairs: Indices) -> tuple[Array, Array]:
    """For each pair: the angle between its keys, and how far the played path strays from the short way."""
    start, end = (quaternions(channel, channel.keys.key_values[pairs + by]) for by in (0, 1))
    values = _between(channel, pairs)
    played = quaternions(channel, values.reshape(-1, values.shape[2])).reshape(len(pairs), -1, 4)
    direct = batch.slerp(start[:, None], end[:, None], _SHARES)
    return batch.angle_between(start, end), batch.angle_between(played, direct).max(axis=1)


def _pops(
    kind: PopKind, channel: Keyed, pairs: Indices, sizes: Array, least: float = LEAST["rotation"]
) -> Iterator[Pop]:
    """One pop for each bad pair of keys.

    Two adjacent pairs count as one, since a single wrong key spoils both.
    """
    times, size_of = channel.keys.times, dict(zip(pairs.tolist(), sizes.tolist(), strict=True))
    for pair in [*size_of]:
        if pair in size_of:
            returns = pair + 1 in size_of
            size = max(size_of[pair], size_of.pop(pair + 1, 0.0))
            since, time, until = times[[pair, pair + 1, pair + 1 + returns]].tolist()
            yield Pop(kind, channel.node, channel.path, since, time, until, size, size / least, returns)


def _is_played(channel: Keyed, pairs: Indices) -> Flags:
    times = channel.keys.times
    return np.asarray(~holds(channel)[pairs] & (times[pairs + 1] > times[pairs]))


def _sign_flips(channel: Keyed, frame: float) -> Iterator[Pop]:
    if not len(pairs := sign_changes(channel)):
        return
    short, _ = _turns(channel, pairs)
    # A slow turn of more than half a circle has keys of opposite sign by design.
    is_quick = np.diff(channel.keys.times)[pairs] < 1.5 * frame
    is_flip = _is_played(channel, pairs) & (is_quick | (short < math.pi / 2))
    yield from _pops("sign-flip", channel, pairs[is_flip], 2 * math.pi - short[is_flip])


def _wraps(channel: Keyed, pairs: Indices, changes: Array, frame: float) -> Flags:
    """Which pairs of keys have an angle that goes the long way round, and is not an intended spin."""
    spans = np.maximum(np.diff(channel.keys.times), frame)
    own, span = changes[pairs], spans[pairs, None]
    short = np.abs((own + math.pi) % (2 * math.pi) - math.pi)
    rates = np.pad(changes / spans[:, None], ((1, 1), (0, 0)))
    goes_on = np.maximum(rates[pairs] * own, rates[pairs + 2] * own) > own**2 / span / 3
    # An animator's spin is a round number of degrees, or leaves from 0.
    is_round = np.abs((own + math.pi / 4) % (math.pi / 2) - math.pi / 4) < 1e-4
    is_spin = is_round | (channel.keys.key_values[pairs] == 0)
    is_unmeant = (span < 1.5 * frame) | ((short < math.pi / 2) & ~is_spin)
    return np.asarray(((np.abs(own) > math.pi + 1e-4) & is_unmeant & ~goes_on).any(axis=1))


def _euler_detours(channel: Keyed, frame: float) -> Iterator[Pop]:
    assert channel.order is not None
    angles = channel.keys.key_values
    changes = np.diff(angles, axis=0)
    # Smaller changes cannot bend the path by the least that counts.
    if max(changes.max(), -changes.min()) < math.radians(40):
        return
    pairs = np.flatnonzero((np.abs(changes) >= math.radians(40)).any(axis=1))
    if not len(pairs := pairs[_is_played(channel, pairs)]):
        return
    short, detour = _turns(channel, pairs)
    first, middle, last = ("XYZ".index(axis) for axis in channel.order.axes)
    outer = np.abs((changes[pairs][:, [first, last]] + math.pi) % (2 * math.pi) - math.pi).min(axis=1)
    ends = np.cos(np.stack([angles[pairs, middle], angles[pairs + 1, middle]]))
    meets_lock = (ends.prod(axis=0) < 0) | (np.abs(ends).min(axis=0) < math.sin(_NEAR_LOCK))
    # At lock the outer angles cancel: both leap, and the keys are still close together.
    cancels = (outer > math.radians(40)) & (outer > 1.5 * short)
    is_lock = cancels & (meets_lock | (outer > math.radians(135))) & (detour > _LEAST_DETOUR)
    yield from _pops("lock-passage", channel, pairs[is_lock], detour[is_lock])
    is_long = _wraps(channel, pairs, changes, frame) & ~is_lock & (detour > _LEAST_DETOUR)
    for axis in range(3):
        own = pairs[is_long & (np.abs(changes[pairs]).argmax(axis=1) == axis)]
        yield from _pops("long-way", channel, own, np.abs(changes[own, axis]))


def find_detours(channel: Keyed, frame: float) -> list[Pop]:
    """`frame` is one frame's seconds."""
    if channel.path != "rotation" or len(channel.keys.times) < 2 or takes_short_way(channel):
        return []
    return list((_euler_detours if channel.order else _sign_flips)(channel, frame))


def _steepest(keys: Keyframes | Curves) -> float:
    if isinstance(keys, Keyframes):
        return float(max(np.abs(keys.values[0::3]).max(), np.abs(keys.values[2::3]).max()))
    return max(float(np.abs(c.slopes).max()) for c in keys.components if (c.segments == Segment.CUBIC).any())


def find_overshoots(channel: Keyed, frame: float, least: float) -> list[Pop]:
    """A wild tangent between keys that are a few frames apart, too close for the frames to show it."""
    if not is_cubic(channel) or _steepest(channel.keys) * 4 * frame < least:
        return []
    gaps, keys = np.diff(channel.keys.times), channel.keys.key_values
    if not len(pairs := np.flatnonzero((gaps > 0) & (gaps < 3.5 * frame))):
        return []
    # In a quaternion's parts, a turn counts half.
    factor = 2 if keys.shape[1] == 4 else 1
    moves = np.pad(factor * np.linalg.norm(np.diff(keys, axis=0), axis=1), 1)
    straight = keys[pairs, None] + _SHARES[:, None] * (keys[pairs + 1] - keys[pairs])[:, None]
    strays = factor * np.linalg.norm(_between(channel, pairs) - straight, axis=2).max(axis=1)
    is_wild = strays > np.maximum(least, np.max([moves[pairs], moves[pairs + 1], moves[pairs + 2]], axis=0))
    pairs, strays = pairs[is_wild], strays[is_wild]
    if channel.path == "rotation" and len(pairs):
        strays = _turns(channel, pairs)[1]
    return list(_pops("overshoot", channel, pairs[strays > least], strays[strays > least], least))
