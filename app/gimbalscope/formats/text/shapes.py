"""What one block of numbers means, and what else it could mean."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core import Convention, Finding, Refused
from gimbalscope.core.rotations.rounding import decompose, non_unit_finding
from gimbalscope.core.vectors import BASIS, Array, Vec3, mat3, vec3
from gimbalscope.formats.code.languages.table import Dialect
from gimbalscope.formats.text.blocks import Block
from gimbalscope.formats.text.calls import MATRIX_CALLS, MatrixCall
from gimbalscope.formats.text.dialects import DIALECTS, ORDER_WORD
from gimbalscope.formats.text.lexer import Misplaced, Token
from gimbalscope.formats.text.result import Reading, ReadOptions
from gimbalscope.formats.text.values import (
    AxisAngle,
    EulerAngles,
    Given,
    MatrixRows,
    QuaternionParts,
    RotationVector,
    layout_for,
)

_COUNTS = {"euler": (3,), "quaternion": (4,), "matrix": (9, 12, 16), "axis-angle": (4,), "rotvec": (3,)}


@dataclass(frozen=True, slots=True)
class Setting:
    """Everything outside a block that bears on its meaning."""

    convention: Convention  # whose axes the numbers are in
    habits: Convention  # whose component order and storage they follow
    dialect: Dialect | None
    options: ReadOptions
    text: str
    order_words: tuple[str, ...] = ()
    # The choices that bare numbers leave open. Each alternative reading flips one of them.
    other_order: bool = False
    other_unit: bool = False
    transposed: bool = False


def context_has(block: Block, pattern: str) -> bool:
    return bool(re.search(pattern, block.nearest_words, re.IGNORECASE))


def kind_of(block: Block, forced: str | None = None) -> str | None:
    """euler, quaternion, matrix, axis-angle or rotvec; None if the block can be no rotation."""
    labels, count = sorted(block.labels), len(block)
    if "angle" in labels or any(label.startswith("about-") for label in labels):
        return "axis-angle"
    if labels:
        if labels == list("xyz") and block.context[-1:] not in (("q",), ("quat",)):
            return "rotvec" if forced == "rotvec" else "euler"
        angles = labels in (["pitch", "roll", "yaw"], list("pry"))
        return "quaternion" if labels == list("wxyz") else "euler" if angles else None
    if forced:
        return forced if count in _COUNTS[forced] else None
    if count == 3:
        return "rotvec" if context_has(block, r"rotvec|\brvec|scaled_axis|rotation[_ ]?vector\b") else "euler"
    if count == 4:
        return "axis-angle" if context_has(block, r"axis.?angle") else "quaternion"
    return "matrix" if count in _COUNTS["matrix"] else None


def interpret(block: Block, kind: str, setting: Setting) -> Reading:
    block.require_finite()
    if kind == "matrix":
        return _matrix(block, setting)
    return _quaternion(block, setting) if kind == "quaternion" else _angles(block, kind, setting)


def other_settings(block: Block, kind: str, setting: Setting) -> Iterator[tuple[str, Setting]]:
    """The readings that the text does not rule out."""
    if setting.dialect is not None and setting.dialect.binds == "engine" and kind != "euler":
        return
    if kind == "quaternion" and not block.labels and not _stated_order(block, setting):
        yield kind, replace(setting, other_order=True)
    elif kind == "matrix" and not block.columns and setting.dialect is None:
        yield kind, replace(setting, transposed=True)
    elif kind in ("euler", "rotvec", "axis-angle") and _stated_radians(block, setting) is None:
        yield kind, replace(setting, other_unit=True)
        if kind == "euler" and not block.labels and not context_has(block, "euler|rpy|ypr|angle"):
            yield "rotvec", replace(setting, options=replace(setting.options, radians=True))


def _reading(value: Given, block: Block, setting: Setting, form: str, *findings: Finding | None) -> Reading:
    return Reading(value, setting.convention, form, block.rounding, findings=tuple(filter(None, findings)))


def _stated_order(block: Block, setting: Setting) -> str | None:
    if context_has(block, "wxyz") or re.search(r"scalar_first ?= ?True", setting.text):
        return "wxyz"
    if context_has(block, r"xyzw|coeffs|Vector4[df]\b"):
        return "xyzw"
    return setting.habits.quaternion_order if setting.dialect else None


def _quaternion(block: Block, setting: Setting) -> Reading:
    order = "".join(block.labels) or _stated_order(block, setting) or setting.habits.quaternion_order
    if setting.other_order:
        order = "xyzw" if order == "wxyz" else "wxyz"
    parts = QuaternionParts(**{name: number.value for name, number in zip(order, block.numbers, strict=True)})
    finding = non_unit_finding(parts.wxyz, block.rounding)
    return _reading(parts, block, setting, f"quaternion ({', '.join(order)})", finding)


def _stated_radians(block: Block, setting: Setting) -> bool | None:
    """Whether the text itself says radians (True) or degrees (False)."""
    if block.radians is not None:
        return block.radians
    if units := {number.unit for number in block.numbers} & {"deg", "rad"}:
        return units == {"rad"}
    after = setting.text[block.numbers[-1].start :][:80].split("\n")[0]
    if re.search(r"degrees ?= ?[\"']?[Tt]rue|from_(?:euler|rotvec)\(.{1,200}, ?True ?\)", setting.text):
        return False
    for radians, word in ((False, r"deg(?:rees?)?"), (True, r"rad(?:ians?)?")):
        before = context_has(block, rf"(?:(?<![a-z])|(?=(?-i:[DR]))){word}(?![a-z])")
        if before or re.search(rf"\W{word}\W*$", after):
            return radians
    return setting.dialect.radians if setting.dialect else None


def _angles(block: Block, kind: str, setting: Setting) -> Reading:
    stated = _stated_radians(block, setting)
    radians = setting.options.radians != setting.other_unit if stated is None else stated

    def degrees(number: Token) -> float:
        own_unit = number.unit in ("deg", "rad") and block.radians is None
        return math.degrees(number.value) if (number.unit == "rad" if own_unit else radians) else number.value

    numbers = block.numbers
    named = dict(zip(block.labels or ["x", "y", "z", "angle"], numbers, strict=False))
    value: Given
    if kind == "euler":
        value, form = _euler(block, [degrees(number) for number in numbers], setting)
    elif kind == "rotvec":
        value, form = RotationVector(vec3(degrees(named[axis]) for axis in "xyz")), "rotation vector"
    elif "angle" in named:
        value, form = (
            AxisAngle(vec3(named[axis].value for axis in "xyz"), degrees(named["angle"])),
            "axis and angle",
        )
    else:
        value, form = (
            AxisAngle(BASIS["xyz".index(block.labels[0][-1])], degrees(numbers[0])),
            "axis and angle",
        )
    doubt = None
    angles = numbers[3:] or numbers
    small = all(abs(n.value) <= math.tau for n in angles) and any(n.value % 1 for n in angles)
    if (
        stated is None
        and not radians
        and small
        and (kind == "rotvec" or setting.habits.euler_in_radians or block.sequence)
    ):
        doubt = Finding("angle-unit", "The angles were read as degrees, but are small enough to be radians.")
    if any(abs(number.value) > 1e7 for number in angles):
        doubt = Finding(
            "implausible",
            "Numbers this large are hardly angles, though they were wrapped as such. Was a float "
            "printed with %d, or never set?",
        )
    reading = _reading(value, block, setting, f"{form} in {'radians' if radians else 'degrees'}", doubt)
    return (
        replace(reading, radians=True)
        if radians
        else replace(reading, rounding=math.radians(reading.rounding))
    )


def _stated_sequence(setting: Setting) -> tuple[str | None, bool]:
    """The order that the text or the user names, and whether the angles come as x, y, z."""
    if not setting.order_words:
        return setting.options.sequence, False
    match = ORDER_WORD.fullmatch(setting.order_words[0])
    assert match is not None
    # Tools disagree on what 'XYZ' means, so text that names no tool follows the convention's.
    dialect = setting.dialect or next((d for d in DIALECTS if d.convention == setting.habits.id), None)
    axes, meaning = match["axes"], dialect.order_word if dialect else "scipy"
    if match["frame"]:
        return (axes.lower() if match["frame"] == "s" else axes.upper()), False
    if meaning == "scipy":
        return (None if setting.dialect else setting.options.sequence) or axes, False
    extrinsic = meaning == "extrinsic" or match["extrinsic"]
    return (axes.lower() if extrinsic else axes.upper()), meaning != "sequence"


def _euler(block: Block, degrees: list[float], setting: Setting) -> tuple[EulerAngles, str]:
    sequence, by_axis = _stated_sequence(setting)
    if not setting.order_words:
        sequence = block.sequence or sequence
    labels = block.labels or (list("xyz") if by_axis else [])
    if not labels and sequence is None and context_has(block, r"(?<![a-z])(?:rpy|ypr)(?![a-z])"):
        labels = list("rpy" if context_has(block, "rpy") else "ypr")
    if sorted(labels) == list("pry"):
        labels = [{"p": "pitch", "r": "roll", "y": "yaw"}[letter] for letter in labels]
    convention = setting.convention
    layout = layout_for(convention, sequence)
    if labels:
        physical = dict(zip(("pitch", "yaw", "roll"), convention.axes.sources, strict=True))
        about = {
            physical.get(label, "xyz".find(label)): angle
            for label, angle in zip(labels, degrees, strict=True)
        }
        if layout.order.plan.repeats:
            raise Misplaced(
                block.start, f"Angles named by axis do not fit {layout.order.name}, which repeats an axis."
            )
        degrees = [about[layout.axis_of(field)] for field in range(3)]
    native = convention.euler
    if sequence is not None and layout.order == native.order and (setting.order_words or block.sequence):
        degrees, sequence = (
            [sign * degrees[turn] for sign, turn in zip(native.signs, native.turns, strict=True)],
            None,
        )
    shape = f"({', '.join(labels or native.fields)})" if sequence is None else f"({layout.order.name})"
    return EulerAngles(vec3(degrees), sequence), f"Euler angles {shape}"


def _grid(block: Block, setting: Setting) -> tuple[Array, str]:
    """The numbers as a matrix for column vectors, and how they were laid out."""
    habits, count = setting.habits, len(block)
    flat = np.array([number.value for number in block.numbers])
    widths = {len(row) for row in block.rows}
    words = block.nearest_words
    call = next((call for call in MATRIX_CALLS if re.search(call.name, words)), MatrixCall("", None, None))
    inner_lists = call.inner_lists or (setting.dialect.inner_lists if setting.dialect else "rows")
    if block.nested and len(widths) > 1:
        raise Misplaced(block.start, "The rows of this matrix differ in length.")
    if block.columns or (block.nested and inner_lists == "columns"):
        return flat.reshape(-1, 4 if count == 16 else 3).T, "columns"
    stays_flat = call.flat or (setting.dialect is not None and habits.origin_after_basis)
    if block.nested or (len(block.rows) in (3, 4) and widths in ({3}, {4}) and not stays_flat):
        written = flat.reshape(len(block.rows), -1)
        flipped = habits.row_vectors != setting.transposed
        return (written.T, "rows, for row vectors") if flipped else (written, "rows")
    by_columns = call.flat == "columns" if call.flat else habits.column_major or habits.row_vectors
    by_columns ^= setting.transposed
    if block.separator == "-" or (count == 12 and habits.origin_after_basis):
        basis = flat[:9].reshape(3, 3)
        layout = f"{'columns' if setting.transposed else 'rows'}, then the origin"
        return np.column_stack([basis.T if setting.transposed else basis, flat[9:12]]), layout
    if by_columns:
        return flat.reshape(-1, 4 if count == 16 else 3).T, "a flat list of columns"
    return flat.reshape(4 if count == 16 else 3, -1), "a flat list of rows"


def _matrix(block: Block, setting: Setting) -> Reading:
    last = block.numbers[-1]
    if (
        re.match(r"[\s\])]{1,9}\.?'", setting.text[last.start + len(last.text) :][:12])
        and setting.text.count("'") % 2
    ):
        raise Misplaced(
            last.start, "A ' transposes this matrix, and pasted text is never run. Paste its result."
        )
    grid, layout = _grid(block, setting)
    if len(grid) == 4 and (grid.shape[1] == 3 or not np.allclose(grid[3], (0, 0, 0, 1), rtol=0, atol=1e-5)):
        transposed = grid.shape[1] == 3 or np.allclose(grid[:, 3], (0, 0, 0, 1), rtol=0, atol=1e-5)
        cause = "It looks transposed" if transposed else "It may be a projection"
        raise Refused("not-affine", f"Read as {layout}, the matrix does not end in 0 0 0 1. {cause}.")
    linear = grid[:3, :3]
    parts = decompose(linear, block.rounding, repair=setting.options.repair)
    value = MatrixRows(
        mat3(linear if _stands_alone(linear) and not parts.scale else parts.rotation.to_matrix())
    )
    position: Vec3 | None = vec3(grid[:3, 3]) if grid.shape[1] == 4 else None
    reading = _reading(
        value, block, setting, f"{len(grid)}×{grid.shape[1]} matrix ({layout})", *parts.findings
    )
    return replace(reading, position=position, scale=parts.scale, linear=mat3(linear))


def _stands_alone(linear: Array) -> bool:
    """Whether the entries, stored without their printed digits, still pass as a rotation."""
    try:
        return MatrixRows(mat3(linear)).decomposed().scale is None
    except Refused:
        return False
