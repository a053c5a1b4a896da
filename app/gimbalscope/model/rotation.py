"""Edits and derived values of the Rotation workspace."""

import math
import random
from typing import Any

from msgspec.structs import replace

from gimbalscope.core import Finding, Pose, Rotation
from gimbalscope.core.rotations.two_ways import TwoWays, turn_two_ways
from gimbalscope.core.vectors import Vec3, mat3, vec3
from gimbalscope.formats import Reading
from gimbalscope.formats.text.values import (
    AxisAngle,
    EulerAngles,
    Given,
    MatrixRows,
    QuaternionParts,
    RotationVector,
    to_degrees,
)
from gimbalscope.model.document import Document
from gimbalscope.model.forms import Forms, forms_of
from gimbalscope.model.sections.given import GivenRotation, GivenVector
from gimbalscope.model.sections.rotation import ChosenOrder

# From here on, a small turn about the lost direction needs over five times as much from the outer rings.
NEAR_LOCK = math.radians(10)


def _with(document: Document, **fields: Any) -> Document:
    return replace(document, rotation=replace(document.rotation, **fields))


def shown_sequence(document: Document) -> str | None:
    order = document.rotation.order
    return order.sequence if order and order.convention == document.convention else None


def shown_forms(document: Document, previous: Forms | None = None, *, dragging: bool = False) -> Forms:
    given, sequence = document.rotation.rotation, shown_sequence(document)
    return forms_of(document, given, sequence=sequence, previous=previous, dragging=dragging)


def shown_pose(document: Document) -> Pose:
    section = document.rotation
    position = document.shown_point(section.position) if section.position else None
    scale = document.change_from(section.scale.convention).scale(section.scale.xyz) if section.scale else None
    return Pose(document.shown_rotation(section.rotation), position, scale)


def findings(forms: Forms) -> list[Finding]:
    lock = forms.layout.lock_finding(forms.rotation, forms.convention.name)
    if lock is None and forms.lock_distance < NEAR_LOCK:
        outer, _, inner = (forms.layout.fields[field] for field in forms.layout.nesting)
        degrees = math.degrees(forms.lock_distance)
        message = (
            f"{degrees:.3g}° from gimbal lock: {outer} and {inner} turn about nearly the same axis. "
            f"A small turn about the lost direction moves them up to "
            f"{1 / math.sin(forms.lock_distance):.0f} times as far."
        )
        lock = Finding("near-lock", message, degrees)
    return [finding for finding in (forms.non_unit, lock) if finding]


def set_value(document: Document, value: Given) -> Document:
    return _with(document, rotation=GivenRotation(document.convention, value))


def set_order(document: Document, sequence: str | None) -> Document:
    """Keeps the rotation, and shows it in another order's angles."""
    return _with(document, order=ChosenOrder(document.convention, sequence) if sequence else None)


def set_vector(document: Document, vector: Vec3) -> Document:
    return _with(document, vector=GivenVector(document.convention, vector))


def two_ways(document: Document, forms: Forms) -> TwoWays:
    layout = forms.layout
    turns = [(layout.axis_of(field), layout.signs[field] * forms.euler[field]) for field in layout.nesting]
    return turn_two_ways(turns, forms.rotation, document.shown_direction(document.rotation.vector))


def set_placement(
    document: Document, position: Vec3 | None, scale: Vec3 | None, convention: str = ""
) -> Document:
    given = [part and GivenVector(convention or document.convention, part) for part in (position, scale)]
    return _with(document, position=given[0], scale=given[1])


def paste(document: Document, reading: Reading) -> Document:
    convention, value = reading.convention.id, reading.value
    document = set_placement(document, reading.position, reading.scale, convention)
    if isinstance(value, EulerAngles) and convention == document.convention:
        document = set_order(document, value.sequence)
    return _with(document, rotation=GivenRotation(convention, value))


def reset(document: Document) -> Document:
    return set_placement(set_value(document, EulerAngles((0, 0, 0), shown_sequence(document))), None, None)


def randomise(document: Document, generator: random.Random) -> Document:
    return set_value(document, QuaternionParts(*Rotation.random(generator).to_wxyz()))


def negate(document: Document) -> Document:
    return set_value(document, QuaternionParts(*-shown_forms(document).quaternion))


def invert(document: Document) -> Document:
    """Inverts the whole pose, and stays in the form that it was given in."""
    forms, inverse = shown_forms(document), shown_pose(document).inverse()
    value: Given
    match forms.given.value:
        case EulerAngles():
            value = EulerAngles(to_degrees(forms.layout.from_rotation(inverse.rotation)), forms.sequence)
        case AxisAngle():
            value = AxisAngle(forms.axis, -forms.angle_deg)
        case RotationVector():
            value = RotationVector(vec3(-part for part in forms.rotvec_deg))
        case MatrixRows():
            value = MatrixRows(mat3(zip(*forms.matrix, strict=True)))
        case _:
            value = QuaternionParts(*forms.quaternion.conjugate())
    return set_placement(set_value(document, value), inverse.position, inverse.scale)


def reinterpret(document: Document, convention_id: str) -> Document:
    """Keeps the numbers in view, and shows what they mean in another convention."""
    forms, pose = shown_forms(document), shown_pose(document)
    as_shown: dict[type, Given] = {
        EulerAngles: EulerAngles(forms.euler_deg, forms.sequence),
        QuaternionParts: QuaternionParts(*forms.quaternion),
        AxisAngle: AxisAngle(forms.axis, forms.angle_deg),
        RotationVector: RotationVector(forms.rotvec_deg),
        MatrixRows: MatrixRows(forms.matrix),
    }
    moved = set_order(replace(document, convention=convention_id), forms.sequence)
    return set_placement(set_value(moved, as_shown[type(forms.given.value)]), pose.position, pose.scale)


def ring_turned(start: Forms, field: int, angle: float, *, snap: bool) -> EulerAngles:
    """The angles after a ring has been dragged by `angle` about its pivot."""
    degrees = start.euler_deg[field] + start.layout.signs[field] * math.degrees(angle)
    # Snap to quarter turns when near one, or a drag could never stop exactly at gimbal lock.
    step = 15 if snap else 90 if abs(math.remainder(degrees, 90)) < 2 else 0.1
    turned = round(round(degrees / step) * step, 1) + 0.0
    return EulerAngles(
        vec3(turned if i == field else old for i, old in enumerate(start.euler_deg)), start.sequence
    )


def signed_axis_angle(forms: Forms) -> tuple[Vec3, float]:
    """The axis and the degrees whose half-angle formula gives this very quaternion, not its negative."""
    if (
        isinstance(forms.given.value, AxisAngle)
        and forms.given.convention == forms.convention.id
        and any(forms.axis)
    ):
        return forms.axis, forms.angle_deg
    axis, half = forms.rotation.to_quaternion().polar()
    return axis, math.degrees(2 * half)
