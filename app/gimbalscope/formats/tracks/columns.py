"""Works out what each column of a table is: from its name if it has one, and else from its numbers.

A role is time, name, x, y, z, qw, qx, qy, qz; roll, pitch, yaw; rx, ry, rz (Euler angles about those axes);
a1, a2, a3 (Euler angles in order); or m11 to m33.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from gimbalscope.core import Refused
from gimbalscope.core.vectors import Array

POSITION, QUATERNION = ("x", "y", "z"), ("qw", "qx", "qy", "qz")
MATRIX = tuple(f"m{row}{column}" for row in "123" for column in "123")
EULERS = (("roll", "pitch", "yaw"), ("rx", "ry", "rz"), ("a1", "a2", "a3"))
ROTATIONS = (QUATERNION, MATRIX, *EULERS)
ROLES = ("time", "name", *POSITION, *QUATERNION, *(role for group in EULERS for role in group), *MATRIX)

_ALIASES = {
    "t": "time",
    "timestamp": "time",
    **{p + a: a for p in "tp" for a in "xyz"},
    **{f"r{m[1:]}": m for m in MATRIX},
}
_ANGLES = {
    "roll": "roll",
    "phi": "roll",
    "pitch": "pitch",
    "theta": "pitch",
    "yaw": "yaw",
    "heading": "yaw",
    "psi": "yaw",
}
_PLACES = {
    "easting": "x",
    "east": "x",
    "northing": "y",
    "north": "y",
    "altitude": "z",
    "alt": "z",
    "height": "z",
    "up": "z",
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_QUATERNION_WORDS = _words("q quat quaternion orientation orient ori rot rotation att attitude element")
_POSITION_WORDS = _words("t p pos position translation trans loc location utm")
_EULER_WORDS = _words("r rot rotation euler eul angle angles orientation")
_OTHER_WORDS = _words(
    "b v vel velocity speed a acc accel acceleration g gyr gyro gyroscope mag magnetometer b bias "
    "angular linear twist rate "
    "force torque delta reset cov covariance std sigma err error setpoint sp desired target scale "
    "omega gravity"
)
_TIME_WORDS = _words(
    "t time timestamp stamp ts sec secs seconds datetime date ticks millis micros nanos elapsed zeit"
)
_COUNTER_WORDS = _words("frame packet counter index idx seq id number sample step")
_STEMS = re.compile(
    rf"({'|'.join(_QUATERNION_WORDS | _POSITION_WORDS | _EULER_WORDS | _OTHER_WORDS)})([xyzw])"
)


@dataclass
class Layout:
    roles: dict[str, int] = field(default_factory=dict)
    evidence: list[str] = field(default_factory=list)
    known: bool = True
    numbered: str = (
        ""  # where the quaternion's parts have no letters: the order that is usual for such a file
    )
    counter: int | None = None

    @property
    def rotation(self) -> tuple[str, ...]:
        return next((group for group in ROTATIONS if all(role in self.roles for role in group)), ())

    def put(self, roles: tuple[str, ...], columns: list[int] | range) -> None:
        self.roles |= dict(zip(roles, columns, strict=True))

    def listed(self, width: int) -> tuple[str, ...]:
        role_of = {column: role for role, column in self.roles.items()}
        return tuple(role_of.get(column, "") for column in range(width))


def tokens(name: str) -> list[str]:
    """Lower-case words, without any unit in brackets."""
    bare = re.sub(r"[\[(](?!\s*[\dxyzwXYZW]\s*[\])])[^\])]*[\])]", " ", name)
    words = re.findall(r"[a-zµ]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[XYZW]\b)", " ", bare).lower())
    stems = map(_STEMS.fullmatch, words)
    return [
        part for word, stem in zip(words, stems, strict=True) for part in (stem.groups() if stem else (word,))
    ]


def parse_columns(text: str, header: list[str], width: int) -> Layout:
    """Roles in order, with - to skip a column; or role=column pairs, by name or by number from 0."""
    layout, names = Layout(evidence=["You chose them."]), [name.casefold() for name in header]
    parts = [part.strip() for part in (text.split(",") if "," in text else text.split())]
    parts = [
        f"q{part}" if part in "xyzw" and part and "w" in parts and parts.count("x") == 1 else part
        for part in parts
    ]
    for place, part in enumerate(parts):
        role, paired, where = part.casefold().partition("=")
        role = _ALIASES.get(role, role)
        if role in ("", "-", "_", "skip"):
            continue
        if role not in ROLES or role in layout.roles:
            raise Refused(
                "columns",
                f"{part!r} is no role, or is given twice. The roles: {' '.join(ROLES)}; - skips a column.",
            )
        column = (
            place
            if not paired
            else names.index(where)
            if where in names
            else int(where)
            if re.fullmatch(r"\d{1,9}", where, re.A)
            else width
        )
        if column >= width or column in layout.roles.values():
            raise Refused(
                "columns", f"There is no free column for {part!r}: the file has {width}, counted from 0."
            )
        layout.roles[role] = column
    for group in (POSITION, *ROTATIONS):
        if (missing := [role for role in group if role not in layout.roles]) and len(missing) < len(group):
            raise Refused("columns", f"The columns still lack {', '.join(missing)}.")
    if sum(group[0] in layout.roles for group in ROTATIONS) != 1:
        raise Refused(
            "columns", "The columns must hold one rotation: a quaternion, Euler angles or a matrix."
        )
    return layout


def _typical(errors: Array) -> float:
    """What four rows in five stay within. A row with no numbers does not count."""
    finite = errors[np.isfinite(errors)]
    return float(np.quantile(finite, 0.8, method="lower")) if len(finite) else np.inf


def _off_unit(values: Array) -> float:
    return _typical(np.abs(np.linalg.norm(values, axis=1) - 1))


def _off_rotation(values: Array) -> float:
    matrices = values.reshape(-1, 3, 3)
    return _typical(np.abs(matrices @ matrices.transpose(0, 2, 1) - np.eye(3)).max(axis=(1, 2)))


def _groups(header: list[str]) -> dict[frozenset[str], dict[str, int]]:
    """Columns whose names differ only in a part, such as x or 0 or roll.

    A group that repeats a part is dropped.
    """
    groups: dict[frozenset[str], list[tuple[str, int]]] = defaultdict(list)
    for column, name in enumerate(header):
        words = tokens(name)
        if angle := next((_ANGLES[word] for word in words if word in _ANGLES), None):
            groups[frozenset(words) - {*_ANGLES, *"xyz"} | {"euler"}].append((angle, column))
        elif place := next((_PLACES[word] for word in words if word in _PLACES), None):
            groups[frozenset(words) - {*_PLACES, "m"} | {"utm"}].append((place, column))
        elif parts := [i for i, word in enumerate(words) if word in tuple("xyzw")] or [
            i for i, word in enumerate(words) if word.isdigit()
        ]:
            groups[frozenset(word for i, word in enumerate(words) if i != parts[-1])].append(
                (words[parts[-1]], column)
            )
    return {key: dict(members) for key, members in groups.items() if len(dict(members)) == len(members)}


def _named_rotation(
    layout: Layout, groups: dict[frozenset[str], dict[str, int]], values: Array
) -> frozenset[str]:
    """Returns the words of the group that was taken."""
    found: list[tuple[tuple[bool, int, bool], frozenset[str], tuple[str, ...], list[int], bool]] = []
    roles: tuple[str, ...]
    for key, parts in groups.items():
        wanted = not key & _OTHER_WORDS
        for letters in ("wxyz", "0123", "1234"):
            if set(parts) == set(letters):
                columns = [parts[letter] for letter in letters]
                unit = _off_unit(values[:, columns]) < 0.02
                if unit or (wanted and (letters == "wxyz" or key & _QUATERNION_WORDS)):
                    found.append(((not wanted, 0, not unit), key, QUATERNION, columns, letters != "wxyz"))
        for base in (0, 1):
            cells = [f"{row + base}{column + base}" for row in range(3) for column in range(3)]
            if wanted and set(cells) <= set(parts) and "00" not in set(parts) - set(cells):
                found.append(((False, 1, False), key, MATRIX, [parts[cell] for cell in cells], False))
        if wanted and key & _EULER_WORDS and not key & {"rotvec", "rvec", "vector", "axis"}:
            for names, roles in ((EULERS[0], EULERS[0]), (POSITION, EULERS[1])):
                if set(parts) == set(names):
                    found.append(((False, 2, False), key, roles, [parts[name] for name in names], False))
    if not found:
        return frozenset()
    _, key, roles, columns, numbered = min(found, key=lambda each: each[0])
    layout.put(roles, columns)
    layout.numbered = "wxyz" * numbered
    layout.evidence.append(
        "The header names the rotation."
        + " It has others; this is the likeliest." * (sum(not each[0][0] for each in found) > 1)
    )
    if roles == MATRIX:
        parts = groups[key]
        shifts = [[parts.get(cell) for cell in cells] for cells in (("03", "13", "23"), ("14", "24", "34"))]
        if last := next(
            (found for found in shifts if None not in found and ("00" in parts) == (found is shifts[0])), None
        ):
            layout.put(POSITION, [column or 0 for column in last])
    return key


def _named_rest(
    layout: Layout, header: list[str], groups: dict[frozenset[str], dict[str, int]], rotation: frozenset[str]
) -> None:
    taken, places = set(layout.roles.values()), []
    for key, parts in groups.items():
        named = bool(key & _POSITION_WORDS)
        if (
            set(parts) == set(POSITION)
            and not (key & _OTHER_WORDS or taken & {*parts.values()})
            and (named or key <= rotation | {"m"})
        ):
            places.append(((-len(key & rotation), not named), [parts[axis] for axis in POSITION]))
    if places and "x" not in layout.roles:
        layout.put(POSITION, min(places)[1])
    clocks = []
    for column, name in enumerate(header):
        words = set(tokens(name))
        if column in layout.roles.values():
            continue
        if (words & _TIME_WORDS or any(word.startswith("time") for word in words)) and not words & {
            "delta",
            "dt",
            "x",
            "y",
            "z",
        }:
            clocks.append((words == {"date"}, column))
        elif words & {"name", "image", "file", "filename"} and not words & _COUNTER_WORDS:
            layout.roles.setdefault("name", column)
        elif words & _COUNTER_WORDS and layout.counter is None:
            layout.counter = column
    if clocks:
        layout.roles["time"] = min(clocks)[1]


def _unnamed_rotation(layout: Layout, values: Array) -> None:
    width = values.shape[1]
    shapes = {
        "a 4×4 matrix by rows": (16, (0, 1, 2, 4, 5, 6, 8, 9, 10), (3, 7, 11)),
        "the rows of [R | t]": (12, (0, 1, 2, 4, 5, 6, 8, 9, 10), (3, 7, 11)),
        "a 3×3 matrix, taken by rows": (9, range(9), ()),
    }
    for name, (size, entries, position) in shapes.items():
        for start in range(width - size + 1):
            block = values[:, start : start + size]
            if _off_rotation(block[:, entries]) < 0.02 and (
                size < 16 or _typical(np.abs(block[:, 15] - 1)) < 1e-6
            ):
                if size == 16 and np.nan_to_num(block[:, 12:15]).any():
                    name, entries, position = (
                        "a 4×4 matrix by columns",
                        (0, 4, 8, 1, 5, 9, 2, 6, 10),
                        (12, 13, 14),
                    )
                layout.put(
                    MATRIX + POSITION[: len(position)], [start + place for place in (*entries, *position)]
                )
                layout.evidence.append(f"Columns {start} to {start + size - 1} fit {name}.")
                return
    errors = [max(_off_unit(values[:, start : start + 4]), 1e-9) for start in range(width - 3)]
    if errors and min(errors) < 0.02:
        # A quaternion that never turns fits in several places; the last is the usual one.
        fits = [start for start, error in enumerate(errors) if error <= 2 * min(errors)]
        layout.put(QUATERNION, range(fits[-1], fits[-1] + 4))
        layout.numbered, layout.known = "xyzw", len(fits) == 1
        only = "Only columns" if len(fits) == 1 else "Like others, columns"
        layout.evidence.append(f"{only} {fits[-1]} to {fits[-1] + 3} have unit length.")


def _unnamed_rest(layout: Layout, values: Array, dates: list[bool]) -> None:
    first, last = min(layout.roles.values()), max(layout.roles.values())
    with np.errstate(invalid="ignore"):
        steps, whole = np.diff(values, axis=0), ((values % 1 == 0) | np.isnan(values)).all(axis=0)
    rising = [
        date
        or (
            np.isfinite(values[:, c]).any()
            and (steps[:, c] < 0).sum() <= 0.1 * len(steps)
            and ((steps[:, c] > 0).any() or not len(steps) or values[0, c] > 1e15)
        )
        for c, date in enumerate(dates)
    ]
    numeric = np.atleast_1d(np.isfinite(values).any(axis=0))
    if "x" not in layout.roles:
        before, after = range(first - 3, first), range(last + 1, last + 4)
        fits = [
            span
            for span in (before, after)
            if span.start >= 0 and span.stop <= len(dates) and numeric[span].all()
        ]
        if len(fits) == 2 and (whole[before].all() or (first == 3 and rising[0])):
            fits.reverse()
        if fits:
            layout.put(POSITION, fits[0])
            layout.known &= len(fits) == 1 and len(dates) <= last - first + 5
            layout.evidence.append(
                f"The three {'before' if fits[0] is before else 'after'} are taken as the position."
            )
    free = [
        c
        for c in range(len(dates))
        if rising[c] and c not in layout.roles.values() and (c < first or len(dates) - len(layout.roles) == 1)
    ]
    counters = [
        c
        for c in free
        if not dates[c]
        and whole[c]
        and len(steps)
        and np.nanmedian(steps[:, c]) <= 2
        and np.nanmax(values[:, c]) < 1e9
    ]
    if clocks := [column for column in free if column not in counters]:
        layout.roles["time"] = clocks[0]
        layout.evidence.append(f"Column {clocks[0]} rises, as time does.")
    elif counters:
        layout.counter = counters[0]
        layout.evidence.append(f"Column {counters[0]} counts rows, so it is no time.")


def find_layout(header: list[str], values: Array, dates: list[bool]) -> Layout:
    """`values` are the first rows, and `dates` says which columns hold dates."""
    layout, groups = Layout(), _groups(header)
    key = _named_rotation(layout, groups, values)
    if not layout.rotation:
        _unnamed_rotation(layout, values)
    if layout.rotation and header:
        _named_rest(layout, header, groups, key)
    if (
        layout.rotation
        and not layout.evidence[0].startswith("The header")
        and not {"x", "time"} <= set(layout.roles)
    ):
        named_time = layout.roles.get("time")
        _unnamed_rest(layout, values, dates)
        layout.roles |= {} if named_time is None else {"time": named_time}
    elif layout.rotation and "time" not in layout.roles and any(dates):
        layout.roles["time"] = dates.index(True)
    return layout
