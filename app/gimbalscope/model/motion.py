"""Edits and derived values of the Motion workspace."""

import math
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Finding, Joystick, KeyPath, Refused, Rotation
from gimbalscope.core.engines.engine_motion import motion_rules
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.display.numbers import true_minus
from gimbalscope.formats.text.values import EulerAngles
from gimbalscope.model.document import Document
from gimbalscope.model.forms import forms_of
from gimbalscope.model.sections.given import GivenRotation, GivenVector
from gimbalscope.model.sections.motion import Step

Listed: TypeAlias = Literal["steps", "keys"]
MOST_ITEMS = 12


def change(document: Document, **fields: Any) -> Document:
    return replace(document, motion=replace(document.motion, **fields))


def set_vector(document: Document, name: str, xyz: Vec3) -> Document:
    return change(document, **{name: GivenVector(document.convention, xyz)})


def letter(index: int) -> str:
    return ascii_uppercase[index]


def items(document: Document, name: Listed) -> tuple[Step, ...]:
    return document.motion.steps if name == "steps" else document.motion.keys


def _with_items(document: Document, name: Listed, steps: list[Step]) -> Document:
    return change(document, **{name: tuple(steps)})


def set_item(document: Document, name: Listed, index: int, **fields: Any) -> Document:
    steps = list(items(document, name))
    steps[index] = replace(steps[index], **fields)
    return _with_items(document, name, steps)


def add_item(document: Document, name: Listed, rotation: GivenRotation | None = None) -> Document:
    new = Step(rotation or GivenRotation(document.convention, EulerAngles((0, 0, 0))))
    return _with_items(document, name, [*items(document, name), new])


def remove_item(document: Document, name: Listed, index: int) -> Document:
    return _with_items(document, name, [step for i, step in enumerate(items(document, name)) if i != index])


def move_item(document: Document, name: Listed, index: int, to: int) -> Document:
    steps = list(items(document, name))
    steps.insert(max(to, 0), steps.pop(index))
    return _with_items(document, name, steps)


def shown_steps(document: Document) -> list[tuple[Rotation, bool]]:
    return [(document.shown_rotation(step.rotation), step.local) for step in document.motion.steps]


def key_path(document: Document) -> KeyPath:
    forms = [forms_of(document, key.rotation) for key in document.motion.keys]
    return KeyPath(
        [f.rotation for f in forms], document.shown.euler, [vec3(np.radians(f.euler_deg)) for f in forms]
    )


def _wraps(path: KeyPath, index: int) -> Iterator[Finding]:
    """Angles that Euler lerp takes the long way round, from this key to the next."""
    wraps, remedies, farthest = [], [], 0.0
    for name, *ends in zip(path.layout.fields, *path.fields[index : index + 2], strict=True):
        start, end = (round(math.degrees(each), 3) + 0.0 for each in ends)
        if abs(end - start) > 180.001:
            short = round(math.remainder(end - start, 360), 3)
            wraps.append(f"{name} from {start:g}° to {end:g}°, where {abs(short):g}° would do")
            remedies.append(f"{name} = {start + short:g}°")
            farthest = max(farthest, abs(end - start))
    if wraps:
        message = (
            f"From {letter(index)} to {letter(index + 1)}, Euler lerp goes the long way round: "
            f"{'; '.join(wraps)}. Blend towards {', '.join(remedies)} instead, or use slerp."
        )
        yield Finding("angle-wrap", true_minus(message), farthest)


def key_findings(document: Document, path: KeyPath) -> list[Finding]:
    found, methods = list[Finding](), document.motion.methods
    for index, (a, b) in enumerate(zip(path.keys, path.keys[1:], strict=False)):
        dot, degrees = a.to_quaternion().dot(b.to_quaternion()), math.degrees(a.angle_to(b))
        pair = f"{letter(index)} and {letter(index + 1)}"
        if "euler" in methods:
            found += _wraps(path, index)
        if degrees > 179.99:
            found.append(
                Finding(
                    "half-turn",
                    f"{pair} are half a turn apart: both ways are as short, and rounding picks one.",
                )
            )
        elif dot < 0:
            message = (
                f"The dot product of {pair} is {dot:.3f}: {degrees:.1f}° the short way, "
                f"{360 - degrees:.1f}° the long way. "
                "A quaternion blend that does not negate one of them goes the long way."
            )
            found.append(Finding("negative-dot", message, dot))
    if "unclamped" in methods:
        found.append(
            Finding(
                "beyond-ends",
                f"Outside 0 to 1, {document.shown.name}'s slerp {motion_rules(document.shown).beyond_ends}.",
            )
        )
    return found


def joystick(document: Document) -> Joystick:
    stick = document.motion.stick
    return Joystick(stick.centre, stick.radius, stick.dead_zone, stick.square)


def validate(document: Document) -> None:
    section = document.motion
    if not all(2 <= len(steps) <= MOST_ITEMS for steps in (section.steps, section.keys)):
        raise Refused("count", f"The list holds from 2 to {MOST_ITEMS} rotations.")
    if not section.methods or len(set(section.methods)) < len(section.methods):
        raise Refused("count", "At least one method must be shown, and each once.")
    if not all(
        0 < rate <= 1e6 for rate in (section.turret_deg_per_s, section.turret_speed, section.steer_deg_per_s)
    ):
        raise Refused("range", "A rate must be greater than 0, and at most 1e6.")
    if not (abs(section.orbit_deg_per_s) <= 1e6 and 0 < section.drift_step_deg <= 180):
        raise Refused(
            "range", "The orbit's rate must lie within ±1e6, and the drift's step between 0° and 180°."
        )
    joystick(document)
