"""The roles that a table's columns can have, and the text that names them.

A role is time, nanoseconds (to add to it), name, x, y, z, qw, qx, qy, qz; roll, pitch, yaw; rx, ry, rz (Euler
angles about those axes); a1, a2, a3 (Euler angles in order); vx, vy, vz (a rotation vector); or m11 to m33.
"""

import re
from dataclasses import dataclass, field

from gimbalscope.core import Refused

POSITION, QUATERNION = ("x", "y", "z"), ("qw", "qx", "qy", "qz")
MATRIX = tuple(f"m{row}{column}" for row in "123" for column in "123")
EULERS = (("roll", "pitch", "yaw"), ("rx", "ry", "rz"), ("a1", "a2", "a3"))
ROTATION_VECTOR = ("vx", "vy", "vz")
ROTATIONS = (QUATERNION, MATRIX, *EULERS, ROTATION_VECTOR)
ROLES = ("time", "nanoseconds", "name", *POSITION, *(role for group in ROTATIONS for role in group))

_ALIASES = {
    "t": "time",
    "timestamp": "time",
    **{p + a: a for p in "tp" for a in "xyz"},
    **{f"r{m[1:]}": m for m in MATRIX},
}


@dataclass
class Layout:
    roles: dict[str, int] = field(default_factory=dict)
    evidence: list[str] = field(default_factory=list)
    known: bool = True
    numbered: str = ""  # for a quaternion whose parts have no letters: the order that is usual there
    counter: int | None = None
    compass: str = ""  # the position's directions, where the header names them

    def doubt(self, why: str) -> None:
        self.known = False
        self.evidence.append(why)

    @property
    def rotation(self) -> tuple[str, ...]:
        return next((group for group in ROTATIONS if all(role in self.roles for role in group)), ())

    def put(self, roles: tuple[str, ...], columns: list[int] | range) -> None:
        self.roles |= dict(zip(roles, columns, strict=True))

    def listed(self, width: int) -> tuple[str, ...]:
        role_of = {column: role for role, column in self.roles.items()}
        return tuple(role_of.get(column, "") for column in range(width))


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
        raise Refused("columns", "The columns must hold one rotation, in any of its forms.")
    if "nanoseconds" in layout.roles and "time" not in layout.roles:
        raise Refused("columns", "The columns still lack time, which the nanoseconds add to.")
    return layout
