"""Reads both sides as directions, and decides whether that is what they are."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, Convention, Finding, Refused
from gimbalscope.core.vectors import Array, Vec3, normalised, vec3
from gimbalscope.explain.sides import LONGEST_VALUE, by_lines, numbered_lines, read_side
from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.formats.text import lexer
from gimbalscope.formats.text.dialects import identify
from gimbalscope.formats.text.reader import read_point
from gimbalscope.formats.text.result import ReadOptions
from gimbalscope.formats.text.table import has_number

# Members and operators: what a printed triple does not have.
_CODE = re.compile(r"[A-Za-z)]\.[A-Za-z]|[*/@]|-\s*[A-Za-z(]")
_DIRECTION_WORD = re.compile(
    r"(?i)(?<![a-z])(?:direction|dir|normal(?:i[sz]ed)?|forward|tail|velocity)s?(?![a-z])"
)
_STATEMENT = re.compile(r"(?m)^[\w .]+ = [A-Za-z]")
_LABEL = re.compile(r"(?m)^[^:(\n]*:(?!:)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ANGLE_WORD = re.compile(r"(?i)°|deg|rad\b|radian|euler|rpy|angle|rvec|rotvec|pitch|yaw|roll")


@dataclass(frozen=True, eq=False)
class DirectionSide:
    convention: Convention
    units: Array
    lengths: Array
    rounding: float  # of one printed number
    findings: tuple[Finding, ...] = ()

    @property
    def read_as(self) -> str:
        count = len(self.units)
        return (
            f"{self.convention.name} direction"
            if count == 1
            else f"{count} × {self.convention.name} direction"
        )

    @property
    def tolerance(self) -> float:
        """Whole numbers, such as (0, 0, 1), are exact."""
        return 0.0 if self.rounding >= 0.5 else math.sqrt(3) * self.rounding / float(self.lengths.min())

    @property
    def is_of_unit_length(self) -> bool:
        return bool(np.abs(self.lengths - 1).max() <= min(max(math.sqrt(3) * self.rounding, 1e-6), 0.02))


class _Vector(NamedTuple):
    xyz: Vec3
    convention: Convention
    rounding: float
    findings: list[Finding]


def _vector(text: str, convention: Convention) -> _Vector:
    if _CODE.search(_LABEL.sub("", text)):
        run = evaluate(Request(text, convention))
        if run.outcome is None or run.outcome.rotation or len(run.outcome.vector or ()) != 3:
            raise Refused("unreadable", "The code gives no direction.")
        findings = [Finding(each.kind, f"Line {each.line}: {each.message}") for each in run.findings]
        return _Vector(vec3(run.outcome.vector or ()), run.convention, 0.0, findings)
    point, dialect = read_point(text), identify(text[:10_000])
    digits = [token.rounding for token in lexer.tokenise(lexer.prepared(text)) if token.kind == "number"]
    named = CONVENTIONS[dialect.convention] if dialect else convention
    return _Vector(point, named, min(digits, default=0.0), [])


def _vectors(text: str, convention: Convention) -> list[_Vector]:
    lines, read = numbered_lines(text), partial(_vector, convention=convention)
    if len(lines) <= 1:
        return [read(text)]
    try:
        return by_lines(lines, read, lambda line: has_number(line) or line.lstrip("-").startswith("Vector"))
    except Refused:
        # A list with a cell such as n/a would pass for code, whose result is its last line.
        if len(lines) < LONGEST_VALUE and (not _CODE.search(text) or _STATEMENT.search(text)):
            with suppress(Refused):
                return [read(text)]
        raise


def read_directions(text: str, convention: Convention) -> DirectionSide:
    """One vector, or one a line."""
    values = _vectors(text, convention)
    vectors, conventions, roundings, findings = zip(*values, strict=True)
    if any(each != conventions[0] for each in conventions):
        raise Refused("mixed", "The directions are from more than one engine.")
    if not all(map(any, vectors)):
        raise Refused("zero", "The direction has zero length, so it points nowhere.")
    return DirectionSide(
        conventions[0],
        np.array([normalised(vector, "direction") for vector in vectors]),
        np.array([math.hypot(*vector) for vector in vectors]),
        min(roundings),
        tuple(finding for each in findings for finding in each),
    )


def _is_no_rotation(text: str, convention: Convention) -> bool:
    """Whether the text cannot be read as a rotation, as for Blender's Vector or code that gives a vector."""
    try:
        read_side(text, convention, ReadOptions(tentative=True, repair=True))
    except Refused:
        return True
    return False


def _is_a_matrix(side: DirectionSide) -> bool:
    return len(side.units) == 3 and np.allclose(side.units @ side.units.T, np.eye(3), atol=0.02)


def sign_of_directions(
    texts: tuple[str, str], conventions: tuple[Convention, Convention], in_radians: bool
) -> str | None:
    """What in their first lines says that both are directions. Without a sign, three numbers are angles."""
    starts = ["\n".join(text.splitlines()[:40]) for text in texts]
    if any(_ANGLE_WORD.search(start) and not _CODE.search(start) for start in starts):
        return None
    try:
        samples = [read_directions(*each) for each in zip(starts, conventions, strict=True)]
    except Refused as refusal:
        # A vector of zero length is then refused as a direction, and not as a rotation.
        is_vector = refusal.kind == "zero" and all(map(_is_no_rotation, starts, conventions))
        return "the text gives a vector" if is_vector else None
    if any(map(_is_a_matrix, samples)):
        return None
    is_plain = not any(_ANGLE_WORD.search(start) for start in starts)
    # One radian about one axis is an everyday angle.
    may_be_radians = in_radians and all(np.abs(side.units).max(axis=1).min() == 1 for side in samples)
    if any(map(_is_no_rotation, starts, conventions)):
        return "the text gives a vector"
    if is_plain and (word := _DIRECTION_WORD.search(_CAMEL_HUMP.sub(" ", " ".join(starts)))):
        return f"the text says “{word[0]}”"
    if is_plain and not may_be_radians and all(side.is_of_unit_length for side in samples):
        return "they are of unit length"
    return None
