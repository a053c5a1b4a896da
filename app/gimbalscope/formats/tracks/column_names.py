"""What the names in a table's header mean, and which columns belong together."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import TypeAlias

from gimbalscope.formats.tracks.unit_names import without_unit

Words: TypeAlias = frozenset[str]
Groups: TypeAlias = dict[Words, dict[str, int]]


def _words(text: str) -> Words:
    return frozenset(text.split())


_ANGLES = {
    word: angle
    for angle, words in (
        ("roll", "roll phi bank"),
        ("pitch", "pitch theta"),
        ("yaw", "yaw heading hdg hding azimuth psi"),
    )
    for word in words.split()
}
_PLACES = {
    word: place
    for place, words in (
        ("east", "east easting pe"),
        ("north", "north northing pn"),
        ("up", "up altitude alt height"),
        ("down", "down pd"),
    )
    for word in words.split()
}
_IMAGINARY = {"real": "w", "r": "w", "i": "x", "j": "y", "k": "z"}
QUATERNION_WORDS = _words("q quat quaternion orientation orient ori rot rotation att attitude element")
POSITION_WORDS = _words("t p pos position translation trans loc location utm")
SURE_POSITION_WORDS = _words("pos position translation trans loc location")
# Words for things that rotate separately from the body that a log is about.
ACCESSORY_WORDS = _words("gimbal mount rc stick")
EULER_WORDS = _words("r rot rotation euler eul angle angles orientation")
VECTOR_WORDS = _words("rotvec rvec rodrigues")
OTHER_WORDS = _words(
    "b v vel velocity speed a acc accel acceleration g gyr gyro gyroscope mag magnetometer bias angular "
    "linear twist rate force torque delta reset cov covariance std sigma err error setpoint sp des desired "
    "dem demand cmd command goal target scale omega gravity "
    "flag flags valid status state mode button counter count var variance residual innovation offset min max "
    "motor pwm throttle speed dot wind"
)
TIME_WORDS = _words(
    "t time timestamp stamp ts sec secs seconds datetime date ticks millis micros nanos elapsed epoch "
    "utc clock minutes hours datenum hhmmss gpstime"
)
COUNTER_WORDS = _words("frame packet counter index idx seq id number sample step")
_STEMS = "|".join(QUATERNION_WORDS | POSITION_WORDS | EULER_WORDS | VECTOR_WORDS | OTHER_WORDS)
_JOINED = re.compile(rf"()({_STEMS})([xyzw])|([a-z]+?)(position|pos|rotation|rot|quat|q)([xyzw])")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[XYZW]\b)|(?<=[A-Z]{3})(?=[A-Z][a-z]{2})")
_INITIALS = {"n": "north", "e": "east", "d": "down", "u": "up"}
_RATE_OR_FIELD = re.compile(r"[\[(](?:[^\])]*/|\s*(?:g|[uµ]T|N|dps)\s*[\])])|/s(?:ec)?\b|(?:deg|rad|_m)_s$")


def tokens(name: str) -> list[str]:
    """Lower-case words, in English where they are known, and without any unit."""
    bare = without_unit(name)
    words = re.findall(r"[^\W\d_]+|\d+", _WORD_BREAK.sub(" ", bare).lower())
    split = (found.groups() if (found := _JOINED.fullmatch(word)) else (word,) for word in words)
    whole = [part for parts in split for part in parts if part]
    return [*whole, "rate"] if _RATE_OR_FIELD.search(name) else whole


def groups_of(header: list[str]) -> Groups:
    """Columns whose names differ only in a part, such as x or 0 or roll.

    One that repeats a part is dropped.
    """
    groups: dict[Words, list[tuple[str, int]]] = defaultdict(list)
    names = list(map(tokens, header))
    imaginary = set("ijk") <= {word for words in names for word in words}
    for column, words in enumerate(names):
        parts = [i for i, word in enumerate(words) if word in tuple("xyzw")]
        parts = parts or [i for i, word in enumerate(words) if word.isdigit()]
        if angle := next((_ANGLES[word] for word in words if word in _ANGLES), None):
            groups[frozenset(words) - {*_ANGLES, *"xyz"} | {"euler"}].append((angle, column))
        elif place := next((_PLACES[word] for word in words if word in _PLACES), None):
            groups[frozenset(words) - {*_PLACES} | {"utm"}].append((place, column))
        elif SURE_POSITION_WORDS & {*words} and words[-1] in _INITIALS and not parts:
            groups[frozenset(words[:-1]) | {"utm"}].append((_INITIALS[words[-1]], column))
        elif imaginary and words and words[-1] in _IMAGINARY:
            groups[frozenset(words[:-1])].append((_IMAGINARY[words[-1]], column))
        elif parts:
            rest = frozenset(word for i, word in enumerate(words) if i != parts[-1])
            groups[rest].append((words[parts[-1]], column))
    return {key: dict(members) for key, members in groups.items() if len(dict(members)) == len(members)}


def angle_in(name: str) -> str:
    """roll, pitch or yaw, if the column is that and no rate, goal or error of it."""
    found = tokens(name)
    return "" if OTHER_WORDS & {*found} else next((_ANGLES[word] for word in found if word in _ANGLES), "")


def is_turn_rate(name: str) -> bool:
    found = {*tokens(name)}
    is_rate = found & {"rate", "speed", "vel", "velocity", "dot"} and found & {
        *_ANGLES,
        *EULER_WORDS,
        "angular",
    }
    spelt = re.search(r"(?i)(?:deg|rad|°) ?[/_]s|\bdps\b|(?:roll|pitch|yaw)(?:speed|rate)", name)
    return bool(is_rate or spelt or found & {"gyr", "gyro", "gyroscope", "omega"})


def is_placeholder(name: str) -> bool:
    """Such as `col3`, `B` or nothing at all."""
    return bool(
        re.fullmatch(r"(?i)(?:(?:col(?:umn)?|field|var|value|data|unnamed|[cfv])[\W_]*\d*|[a-s]|\d*)", name)
    )


def _shared_start(names: list[str]) -> int:
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def open_to_guessing(header: list[str], width: int) -> list[bool]:
    """The columns that only their numbers can explain: unnamed ones, and runs such as `u1, u2, u3`."""
    names = [without_unit(name) for name in [*header, *[""] * width][:width]]
    is_open = list(map(is_placeholder, names))
    meaningful = OTHER_WORDS | TIME_WORDS | COUNTER_WORDS | {*_ANGLES, *"xyz"}
    for start in range(len(header[:width]) - 2):
        run = names[start : start + 3]
        shared = _shared_start(run) + _shared_start([name[::-1] for name in run])
        is_run = shared and all(0 < len(name) - shared <= 2 for name in run)
        if is_run and not any(meaningful & {*tokens(name)} for name in header[start : start + 3]):
            is_open[start : start + 3] = [True] * 3
    return is_open
