"""The sentence for each kind of trouble in a track, and which kinds matter most.

A sentence follows from the symptom's places and sizes, so that a stream can restate it as they grow.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gimbalscope.core.tracks.symptom import Symptom, counted
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Flags

_LONG_GAP = 100  # times the usual step
_LONG_UNITS = {"years": 365.25 * 86_400, "days": 86_400, "hours": 3600}
_WORST_FIRST = (
    "nan",
    "jump",
    "jitter",
    "stray",
    "long-gap",
    "lock-passage",
    "bad-row",
    "time-order",
    "non-unit",
    "wrap",
    "near-lock",
    "sign-flip",
    "gap",
)


def long_gaps(gaps: Symptom) -> Flags:
    """Which are far longer than a few lost rows."""
    assert gaps.sizes is not None
    return gaps.sizes > _LONG_GAP * gaps.usual


def worst_first(symptoms: Iterable[Symptom]) -> list[Symptom]:
    def rank(symptom: Symptom) -> tuple[int, bool, float]:
        kind = "long-gap" if symptom.kind == "gap" and long_gaps(symptom).any() else symptom.kind
        kind = "stray" if symptom.event == "stray" else kind
        place = _WORST_FIRST.index(kind) if kind in _WORST_FIRST else len(_WORST_FIRST)
        return place, symptom.unit != "°", -(symptom.size or 0)

    return sorted(symptoms, key=rank)


def _gaps(gaps: Symptom) -> str:
    count, long = len(gaps.indices), int(long_gaps(gaps).sum())
    usual = f"where the usual step is {gaps.usual:.3g} s"
    if count == 1:
        return f"1 gap, of {gaps.size:.4g} s, {usual}."
    if not 0 < long < count:
        return f"{counted(count, 'gap')}, of up to {gaps.size:.4g} s, {usual}."
    assert gaps.sizes is not None
    return (
        f"{counted(long, 'long gap')}, of {'up to ' if long > 1 else ''}{gaps.size:.4g} s, {usual}. "
        f"Also {counted(count - long, 'short one')}, of up to {gaps.sizes[~long_gaps(gaps)].max():.2g} s."
    )


def _time_order(symptom: Symptom, track: Track) -> str:
    after = symptom.indices[symptom.sizes == 0]
    is_copy = (track.wxyz[after] == track.wxyz[after - 1]).all(axis=1)
    if track.positions is not None:
        is_copy &= (track.positions[after] == track.positions[after - 1]).all(axis=1)
    copies, total = int(is_copy.sum()), len(symptom.indices)
    if copies == total:
        return f"{counted(copies, 'exact duplicate')} of the row before. Dropping such a row loses nothing."
    counts = (
        (copies, "exact duplicate row"),
        (len(after) - copies, "repeated time"),
        (total - len(after), "backward time"),
    )
    listed = " and ".join(counted(*count) for count in counts if count[0])
    return f"{listed}: a rate over that step divides by zero, or has the wrong sign."


def _wraps(symptom: Symptom, track: Track) -> str:
    assert track.angles is not None
    ends = track.angles[symptom.indices[0] - 1 : symptom.indices[0] + 1]
    reach = np.abs(ends[:, np.abs(ends[-1] - ends[0]).argmax()]).max()
    return (
        f"{counted(len(symptom.indices), 'wrap')} at {'±180°' if reach <= 180.5 else '360°'}: the angle "
        "leaps, while the body turns smoothly. Code that subtracts or blends it goes the long way here."
    )


def _jumps(count: int, noun: str, size: float, unit: str) -> str:
    events = f"A {noun} of" if count == 1 else f"{counted(count, noun)} of up to"
    return f"{events} {size:.3g}°" if unit else f"{events} {size:.4g} in position"


def _long_time(seconds: float) -> str:
    unit, length = next((each for each in _LONG_UNITS.items() if seconds >= 2 * each[1]), ("s", 1))
    return f"{seconds / length:.4g} {unit}"


def _sentence(symptom: Symptom, track: Track) -> str:
    count, size = len(symptom.indices), symptom.size
    what = "rotation" if symptom.unit else "position"
    match symptom.kind, symptom.event:
        case "sign-flip", _:
            return (
                f"{counted(count, 'sign flip')}: q becomes −q, the same rotation. Averaging or blending "
                "the parts across one goes wrong."
            )
        case "time-order", "stray":
            apart = f"{'up to ' if count > 1 else ''}{_long_time(size or 0)}"
            return (
                f"{counted(count, 'stray timestamp')}, {apart} "
                "from the others, as from a clock that was not set yet. The timeline puts such a row beside "
                "its neighbours; its stored time is kept."
            )
        case "time-order", _:
            return _time_order(symptom, track)
        case "gap", _:
            return _gaps(symptom)
        case "jump", "spike":
            assert symptom.sizes is not None
            # Each is a step out and a step back.
            spikes = _jumps((count + 1) // 2, "one-frame spike", symptom.sizes[::2].max(), symptom.unit)
            return (
                f"{spikes}: the next frame is back. Something else set the {what} for a frame, or an input "
                "was briefly wrong."
            )
        case "jump", "glitch":
            return (
                f"{_jumps(count, 'short jump', size or 0, symptom.unit)}: a few frames later it is back. "
                f"Something else set the {what} for a moment, or tracking was briefly lost."
            )
        case "jump", "step":
            return (
                f"{_jumps(count, 'lasting step', size or 0, symptom.unit)}. The {what} was "
                "set and not blended: look for a new target, a new parent or a reset."
            )
        case "jump", _:
            return f"{_jumps(count, 'jump', size or 0, symptom.unit)}, far faster than the rows around."
        case "jitter", _:
            return (
                f"It jitters between two rotations, up to {size:.3g}° apart. Two scripts may be "
                "setting it in turn, a correction may overshoot, or two objects may print under one label."
            )
        case "lock-passage", _:
            return (
                f"{counted(count, 'passage')} through gimbal lock: two angles leap by about 180°, while the "
                "body turns smoothly. Code that blends or limits these angles snaps here; use the quaternion."
            )
        case "wrap", _:
            return _wraps(symptom, track)
        case "non-unit", _:
            return (
                f"{counted(count, 'rotation')} not of unit size, by up to {size:.3g}. The "
                "nearest true rotation is used."
            )
    return symptom.message


def worded(symptom: Symptom, track: Track) -> Symptom:
    return replace(symptom, message=_sentence(symptom, track))


def near_lock_sentence(symptom: Symptom, engine_name: str) -> str:
    count = len(symptom.events())
    return (
        f"{count:,} stretch{'es' if count != 1 else ''} within 5° of gimbal lock in {engine_name}'s Euler "
        f"order, down to {round(symptom.size or 0, 3):.3g}°. Its angles swing there, though the body may not."
    )
