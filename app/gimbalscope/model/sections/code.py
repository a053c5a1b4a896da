"""What Code keeps."""

from gimbalscope.model.sections.given import (
    Record,
)


class Setting(Record, frozen=True):
    name: str  # as the code spells it
    text: str  # any value that can be pasted


class CodeSection(Record, frozen=True):
    text: str = ""
    convention: str | None = None  # for code that does not show its engine, and for a library's axes
    settings: tuple[Setting, ...] = ()
    frames: int | None = None  # None is one, or 120 for code that runs over time
    delta: float = 1 / 60
    wanted: str = ""
    wanted_for: str = ""  # an object, a variable or `line 9`; else the code's result
    faces: str = ""  # the position that it should face; this stands in for `wanted`, and follows the run
    faces_from: str = ""  # the position that it aims from
    nose: str = ""  # an object's own axis, such as -Z; else the one that the code aims
