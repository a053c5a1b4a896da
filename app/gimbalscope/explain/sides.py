"""Reads one side: a single value, or one value a line."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from gimbalscope.core import Convention, EulerLayout, Finding, Refused
from gimbalscope.core.mismatch.samples import Form, Samples
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.text.reader import read_pose
from gimbalscope.formats.text.result import Reading, ReadOptions, Unsettled
from gimbalscope.formats.text.table import has_number, is_header, labelled_row
from gimbalscope.formats.text.values import (
    AxisAngle,
    EulerAngles,
    MatrixRows,
    QuaternionParts,
    RotationVector,
    layout_for,
    to_degrees,
)

Wanted: TypeAlias = Literal["", "a", "b"]  # the side that is right, if the user has said so

MOST_VALUES = 20_000
LONGEST_VALUE = 200  # lines
_Value = TypeVar("_Value")
_FORMS: dict[type, Form] = {EulerAngles: "euler", QuaternionParts: "quaternion", MatrixRows: "matrix"}


@dataclass(frozen=True)
class Side:
    samples: Samples
    read_as: str
    radians: bool  # its angles were printed in radians
    findings: tuple[Finding, ...] = ()
    scales: tuple[Vec3, ...] = ()


def numbered_lines(text: str) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")]


def by_lines(
    lines: list[tuple[int, str]], read: Callable[[str], _Value], is_value: Callable[[str], bool] = has_number
) -> list[_Value]:
    """Titles and comments may come first. One that names the columns is the header."""
    headers = [n for n, (_, line) in enumerate(lines[:20]) if is_header(line)]
    header = lines[headers[0]][1] if headers else ""
    rest = dropwhile(lambda each: not is_value(each[1]), lines[headers[0] + 1 :] if headers else lines)
    lines = [(number, line) for number, line in rest if not line.startswith(("# ", "```"))]
    if not lines:
        raise Refused("unreadable", "The text holds no values.")
    if len(lines) > MOST_VALUES:
        raise Refused(
            "too-large", f"There are more than {MOST_VALUES:,} values; a few distinct ones are enough."
        )
    readings = []
    for number, line in lines:
        text = labelled_row(line, header, number) if header else line
        try:
            readings.append(read(text))
        except Refused as refusal:
            place = f"line {number}"
            message, placed = re.subn(
                r"At line \d+" + (r", column \d+" if header else ""), f"At {place}", str(refusal)
            )
            raise Refused(
                refusal.kind, message if placed else f"{message} (At {place}.)", where=place
            ) from None
    return readings


def _read_values(text: str, convention: Convention, options: ReadOptions) -> list[Reading]:
    lines = numbered_lines(text)
    if len(lines) <= 1:
        return [read_pose(text, convention, options)]
    whole = None
    try:
        whole = read_pose(text, convention, options) if len(lines) < LONGEST_VALUE else None
    except Unsettled as refusal:
        if any(_is_one_matrix(reading) for reading in refusal.alternatives):
            raise  # a mirror or a transposed matrix, whose rows must not pass for a list
    except Refused:
        pass
    if whole and _is_one_matrix(whole):
        return [whole]
    try:
        listed = by_lines(lines, lambda line: read_pose(line, convention, options))
    except Refused:
        if whole is None:
            raise
        return [whole]
    if whole and len({(type(reading.value), reading.radians) for reading in listed}) > 1:
        return [whole]  # one rotation in several forms, as tf2_echo prints it
    return listed


def _is_one_matrix(reading: Reading) -> bool:
    """Three lines of Euler angles can pass for a matrix too, but only for a scaled or sheared one."""
    unscaled = all(abs(abs(part) - 1) < 0.02 for part in reading.scale or ())
    sheared = any(finding.kind == "shear" for finding in reading.findings)
    return (
        isinstance(reading.value, MatrixRows) and not sheared and (unscaled or reading.position is not None)
    )


def _tolerance(readings: list[Reading]) -> float:
    """A tool prints all its values to the same digits, though it may drop trailing zeros."""
    rounding, value = min(reading.rounding for reading in readings), readings[0].value
    if isinstance(value, QuaternionParts):
        exact = all(
            isinstance(r.value, QuaternionParts) and abs(math.hypot(*r.value.wxyz) - 1) < 1e-12
            for r in readings
        )
        return 0.0 if exact else 4 * rounding
    return 0.0 if isinstance(value, MatrixRows) and rounding >= 0.5 else math.sqrt(3) * rounding


def read_side(text: str, convention: Convention, options: ReadOptions) -> Side:
    readings = _read_values(text, convention, options)
    first = readings[0]
    for number, reading in enumerate(readings, 1):
        if reading.convention != first.convention:
            raise Refused(
                "mixed",
                f"Value {number} is {reading.convention.name}'s, but the first is {first.convention.name}'s.",
            )
    wxyz = np.array([reading.rotation.to_wxyz() for reading in readings])
    kinds = {(type(r.value), getattr(r.value, "sequence", None)) for r in readings}
    kind, sequence = kinds.pop() if len(kinds) == 1 else (MatrixRows, None)
    layout = layout_for(first.convention, sequence)
    form = _FORMS.get(kind, "rotvec")
    angles = np.radians([_angles(reading, form, layout) for reading in readings])
    positions = np.array([r.position for r in readings], float) if all(r.position for r in readings) else None
    return Side(
        Samples(first.convention, form, layout, wxyz, angles, _tolerance(readings), positions),
        first.read_as if len(readings) == 1 else f"{len(readings)} × {first.read_as}",
        first.radians,
        tuple(finding for reading in readings for finding in reading.findings),
        tuple(reading.scale or (1.0, 1.0, 1.0) for reading in readings),
    )


def _angles(reading: Reading, form: str, layout: EulerLayout) -> Vec3:
    value = reading.value
    if form in ("euler", "rotvec") and isinstance(value, EulerAngles | RotationVector):
        return value.degrees
    if form == "rotvec" and isinstance(value, AxisAngle):
        return vec3(value.degrees * part / (math.hypot(*value.axis) or 1.0) for part in value.axis)
    return to_degrees(layout.from_rotation(reading.rotation))
