"""Edits of the Code workspace. The interpreter is not imported here, since every start loads this."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from gimbalscope.core import Refused
from gimbalscope.formats.display.numbers import trimmed
from gimbalscope.model.document import Document
from gimbalscope.model.sections.code import CodeSection, Setting

LONGEST_CODE, MOST_FRAMES = 50_000, 10_000
NOSES = ("+X", "-X", "+Y", "-Y", "+Z", "-Z")


def change(document: Document, **fields: Any) -> Document:
    return replace(document, code=replace(document.code, **fields))


def want(document: Document, text: str) -> Document:
    """A value of the user's own ends the facing of a target."""
    return change(document, wanted=text, faces="", faces_from="")


def start(document: Document, text: str) -> Document:
    """Other code: the inputs and the wanted value of the old say nothing about it."""
    return replace(document, code=CodeSection(text.replace("\r\n", "\n").replace("\r", "\n")))


def setting(document: Document, name: str) -> str | None:
    return next((each.text for each in document.code.settings if each.name == name), None)


def set_input(document: Document, name: str, text: str | None) -> Document:
    """Without a text, its value is assumed again."""
    others = tuple(each for each in document.code.settings if each.name != name)
    settings = others if text is None else (*others, Setting(name, text))
    return change(document, settings=tuple(sorted(settings, key=lambda each: each.name)))


def angles_text(degrees: Iterable[float]) -> str:
    """An engine's Euler angles, marked so that they are never taken for radians or for a point."""
    return f"({', '.join(f'{trimmed(each, 4)}°' for each in degrees)})"


def validate(document: Document) -> None:
    section = document.code
    if section.convention is not None:
        document.find(section.convention)
    names = section.wanted_for, section.faces, section.faces_from
    for text in (section.text, section.wanted, *names, *(each.text for each in section.settings)):
        if len(text) > LONGEST_CODE:
            raise Refused(
                "too-large", f"The text has {len(text):,} characters; Code's limit is {LONGEST_CODE:,}."
            )
    if len({each.name for each in section.settings}) < len(section.settings):
        raise Refused("input", "An input of the code is set twice.")
    if section.nose and section.nose not in NOSES:
        raise Refused("range", f"The nose of the code's objects must be one of {', '.join(NOSES)}.")
    if section.frames is not None and not 1 <= section.frames <= MOST_FRAMES:
        raise Refused("range", f"The code can run for 1 to {MOST_FRAMES:,} frames.")
    if not 1e-9 <= section.delta <= 1e6:
        raise Refused("range", "A frame must last between 1e-9 and 1e6 seconds.")
