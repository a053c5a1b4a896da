"""Works out what a table's columns are from their names, and from their numbers where names fail."""

import re
from collections import defaultdict
from typing import NamedTuple, TypeAlias

import numpy as np

from gimbalscope.core.vectors import Array
from gimbalscope.formats.tracks import bare_columns
from gimbalscope.formats.tracks.columns import EULERS, MATRIX, POSITION, QUATERNION, ROTATION_VECTOR, Layout

Words: TypeAlias = frozenset[str]
Groups: TypeAlias = dict[Words, dict[str, int]]


def _words(text: str) -> Words:
    return frozenset(text.split())


_ANGLES = {
    word: angle
    for angle, words in (("roll", "roll phi"), ("pitch", "pitch theta"), ("yaw", "yaw heading azimuth psi"))
    for word in words.split()
}
_PLACES = {
    word: place
    for place, words in (
        ("east", "east easting"),
        ("north", "north northing"),
        ("up", "up altitude alt height"),
        ("down", "down"),
    )
    for word in words.split()
}
_IMAGINARY = {"real": "w", "r": "w", "i": "x", "j": "y", "k": "z"}
_QUATERNION_WORDS = _words("q quat quaternion orientation orient ori rot rotation att attitude element")
_POSITION_WORDS = _words("t p pos position translation trans loc location utm")
_EULER_WORDS = _words("r rot rotation euler eul angle angles orientation")
_VECTOR_WORDS = _words("rotvec rvec rodrigues")
_OTHER_WORDS = _words(
    "b v vel velocity speed a acc accel acceleration g gyr gyro gyroscope mag magnetometer bias angular "
    "linear twist rate force torque delta reset cov covariance std sigma err error setpoint sp des desired "
    "dem demand cmd command goal target scale omega gravity"
)
_LENGTH_WORDS = _words("m cm mm")
_TIME_WORDS = _words(
    "t time timestamp stamp ts sec secs seconds datetime date ticks millis micros nanos elapsed epoch zeit"
)
_COUNTER_WORDS = _words("frame packet counter index idx seq id number sample step")
_STEMS = "|".join(_QUATERNION_WORDS | _POSITION_WORDS | _EULER_WORDS | _VECTOR_WORDS | _OTHER_WORDS)
_JOINED = re.compile(rf"()({_STEMS})([xyzw])|([a-z]+?)(position|pos|rotation|rot|quat|q)([xyzw])")
_RATE_OR_FIELD = re.compile(r"[\[(](?:[^\])]*/|\s*(?:g|[uµ]T|N|dps)\s*[\])])")


def _tokens(name: str) -> list[str]:
    """Lower-case words, without any unit in brackets."""
    bare = re.sub(r"[\[(](?!\s*[\dxyzwXYZW]\s*[\])])[^\])]*[\])]", " ", name)
    words = re.findall(r"[a-zµ]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[XYZW]\b)", " ", bare).lower())
    split = (found.groups() if (found := _JOINED.fullmatch(word)) else (word,) for word in words)
    return [part for parts in split for part in parts if part] + ["rate"] * bool(_RATE_OR_FIELD.search(name))


def _groups(header: list[str]) -> Groups:
    """Columns whose names differ only in a part, such as x or 0 or roll.

    One that repeats a part is dropped.
    """
    groups: dict[Words, list[tuple[str, int]]] = defaultdict(list)
    names = list(map(_tokens, header))
    imaginary = set("ijk") <= {word for words in names for word in words}
    for column, words in enumerate(names):
        parts = [i for i, word in enumerate(words) if word in tuple("xyzw")]
        parts = parts or [i for i, word in enumerate(words) if word.isdigit()]
        if angle := next((_ANGLES[word] for word in words if word in _ANGLES), None):
            groups[frozenset(words) - {*_ANGLES, *"xyz"} | {"euler"}].append((angle, column))
        elif place := next((_PLACES[word] for word in words if word in _PLACES), None):
            groups[frozenset(words) - {*_PLACES, *_LENGTH_WORDS} | {"utm"}].append((place, column))
        elif imaginary and words and words[-1] in _IMAGINARY:
            groups[frozenset(words[:-1])].append((_IMAGINARY[words[-1]], column))
        elif parts:
            rest = frozenset(word for i, word in enumerate(words) if i != parts[-1])
            groups[rest].append((words[parts[-1]], column))
    return {key: dict(members) for key, members in groups.items() if len(dict(members)) == len(members)}


class _Candidate(NamedTuple):
    rank: tuple[bool, int, bool, int]  # unwanted, its form, not of unit length, words in its name
    key: Words
    roles: tuple[str, ...]
    columns: list[int]
    numbered: bool = False


def _candidates(key: Words, parts: dict[str, int], values: Array) -> list[_Candidate]:
    found, wanted = [], not key & _OTHER_WORDS
    for letters in ("wxyz", "0123", "1234"):
        if set(parts) == set(letters):
            columns = [parts[letter] for letter in letters]
            unit = bare_columns.off_unit(values[:, columns]) < 0.02
            if unit or (wanted and (letters == "wxyz" or key & _QUATERNION_WORDS)):
                rank = (not wanted, 0, not unit, len(key))
                found.append(_Candidate(rank, key, QUATERNION, columns, letters != "wxyz"))
    for base in (0, 1):
        cells = [f"{row + base}{column + base}" for row in range(3) for column in range(3)]
        if wanted and set(cells) <= set(parts) and "00" not in set(parts) - set(cells):
            found.append(
                _Candidate((False, 1, False, len(key)), key, MATRIX, [parts[cell] for cell in cells])
            )
    is_vector = bool(key & _VECTOR_WORDS) or {"rotation", "vector"} <= key or {"axis", "angle"} <= key
    if wanted and (is_vector or (key & _EULER_WORDS and not key & {"vector", "axis"})):
        for names, roles in ((EULERS[0], EULERS[0]), (POSITION, ROTATION_VECTOR if is_vector else EULERS[1])):
            if set(parts) == set(names):
                found.append(_Candidate((False, 2, False, len(key)), key, roles, [parts[n] for n in names]))
    return found


def _place_matrix(layout: Layout, parts: dict[str, int], values: Array) -> None:
    """A translation in the last row shows that the matrix is for row vectors, and so transposed."""
    places, last = ("012", "3") if "00" in parts else ("123", "4")
    right, below = (
        [parts[c] for p in places if (c := f.format(p, last)) in parts] for f in ("{0}{1}", "{1}{0}")
    )
    if len(below) == 3 and (len(right) < 3 or np.nan_to_num(values[:, below]).any()):
        layout.put(MATRIX + POSITION, [*(parts[column + row] for row in places for column in places), *below])
        layout.evidence.append("Its last row holds the translation, so it is for row vectors.")
    elif len(right) == 3:
        layout.put(POSITION, right)
    if not np.nan_to_num(values[:, right + below]).any():
        layout.doubt("No translation shows whether it is for column vectors, as taken, or for rows.")


def _find_rotation(layout: Layout, header: list[str], groups: Groups, values: Array) -> Words:
    """Returns the words of the group that was taken."""
    found = [each for key, parts in groups.items() for each in _candidates(key, parts, values)]
    if not found:
        return frozenset()
    best = min(found, key=lambda each: each.rank)
    layout.put(best.roles, best.columns)
    layout.numbered = "wxyz" * best.numbered
    layout.evidence.append("The header names the rotation.")
    if rivals := [each for each in found if each is not best and each.rank[:3] == best.rank[:3]]:
        layout.doubt(f"It also has {header[rivals[0].columns[0]][:40]}, which may be the one that you want.")
    if best.roles == MATRIX:
        _place_matrix(layout, groups[best.key], values)
    elif best.roles == EULERS[1] and best.key == {"r"}:
        layout.doubt(
            "Universal Robots and Vicon mean a rotation vector by rx, ry, rz; if so, name them vx, vy, vz."
        )
    elif "vector" in best.key:
        layout.doubt(
            "Android's rotation vector is part of a quaternion instead, and cannot be read without its w."
        )
    elif best.roles == EULERS[0] and re.search("(?i)heading|azimuth", header[best.columns[2]]):
        layout.evidence.append("A compass heading turns clockwise, as NED's yaw does and ROS's does not.")
    return best.key


def _find_position(layout: Layout, header: list[str], groups: Groups, rotation: Words) -> None:
    taken, places = set(layout.roles.values()), []
    for key, parts in groups.items():
        for names in (POSITION, ("east", "north", "up"), ("north", "east", "down")):
            if set(parts) == set(names) and not (key & _OTHER_WORDS or taken & {*parts.values()}):
                named = bool(key & _POSITION_WORDS)
                unrelated = not (named or key <= rotation | _LENGTH_WORDS)
                places.append(
                    ((unrelated, -len(key & rotation), not named), [parts[n] for n in names], names)
                )
    if places:
        (unrelated, *_), columns, names = min(places)
        layout.put(POSITION, columns)
        if names != POSITION:
            layout.compass = f"{names[0]}, {names[1]} and {names[2]}"
            layout.evidence.append(f"x, y and z are {layout.compass}.")
        elif unrelated:
            layout.doubt(f"{header[columns[0]][:40]} and its like are taken as the position.")


def _find_time(layout: Layout, header: list[str], values: Array, dates: list[bool]) -> None:
    clocks: list[tuple[bool, bool, int]] = []  # unreadable, not rising, and the column
    fraction = None
    for column, name in enumerate(header[: len(dates)]):
        words = set(_tokens(name))
        if column in layout.roles.values():
            continue
        if words & {"nanosec", "nsec", "nsecs", "nanosecs"} and clocks and clocks[-1][-1] == column - 1:
            fraction = column
        elif (words & _TIME_WORDS or any(w.startswith("time") for w in words)) and not words & {
            "delta",
            "dt",
            *"xyz",
        }:
            readable = dates[column] or np.isfinite(values[:, column]).any()
            clocks.append(
                (not readable, not (dates[column] or bare_columns.rises(values[:, column])), column)
            )
        elif words & {"name", "image", "file", "filename"} and not words & _COUNTER_WORDS:
            layout.roles.setdefault("name", column)
        elif words & _COUNTER_WORDS and layout.counter is None:
            layout.counter = column
    if fraction is not None and values[:, fraction].max() < 1e9:
        layout.put(("time", "nanoseconds"), [fraction - 1, fraction])
    elif clocks and min(clocks)[0]:
        layout.doubt(
            f"The times in {header[min(clocks)[2]][:40]} are left out: they are no numbers or ISO dates."
        )
    elif clocks:
        layout.roles["time"] = min(clocks)[2]


def find_layout(header: list[str], values: Array, dates: list[bool]) -> Layout:
    """`values` are the first rows, and `dates` says which columns hold dates."""
    layout, groups = Layout(), _groups(header)
    key = _find_rotation(layout, header, groups, values)
    named = bool(layout.rotation)
    if not named:
        bare_columns.find_rotation(layout, values)
    if not layout.rotation:
        return layout
    if "x" not in layout.roles:
        _find_position(layout, header, groups, key)
    _find_time(layout, header, values, dates)
    if not named and not {"x", "time"} <= set(layout.roles):
        named_time = layout.roles.get("time")
        bare_columns.find_rest(layout, values, dates)
        layout.roles |= {} if named_time is None else {"time": named_time}
    elif "time" not in layout.roles and any(dates):
        layout.roles["time"] = dates.index(True)
    return layout
