"""One moment of a run as a picture needs it, and a view that holds the whole run."""

import math
from dataclasses import dataclass, replace

from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.explain.words import degrees
from gimbalscope.figures.code_objects import Look, look_of
from gimbalscope.formats.code.shown import Shown
from gimbalscope.formats.display.numbers import trimmed
from gimbalscope.model.code_trace import Change, Trace

INPUT, WANTED = "input:", "wanted"  # keys of handles
ORIGIN: Vec3 = (0.0, 0.0, 0.0)
_UNSEEN = math.radians(0.15)


@dataclass(frozen=True)
class Moment:
    trace: Trace
    frame: int
    change: Change | None
    title: str = ""
    size: float = 1.0  # of a model, in metres
    wanted: Shown | None = None
    turning: str = ""  # the handle key of what has rings round it
    problem: str = ""  # why this is the picture of earlier code
    nose: str = ""  # the user's choice of the objects' own axis

    @property
    def unit(self) -> float:
        """A model's size, in the code's own unit of length."""
        return self.size / self.trace.convention.metres_per_unit

    @property
    def result_body(self) -> str | None:
        """The object that a wanted value is about."""
        step = self.trace.run.outcome_step
        return step.body.name if step and step.body else None

    @property
    def subject(self) -> str | None:
        """The object in whose place the change is drawn."""
        return (self.change and self.change.body) or self.result_body

    @property
    def anchor(self) -> Vec3:
        """Where a rotation without a position is drawn: in the place of the object that the code moves."""
        result, objects = self.trace.result(self.frame), self.trace.objects(self.frame)
        pose = objects.get((self.change and self.change.body) or "") or (result.after if result else None)
        return vec3(pose.position) if pose and pose.position else ORIGIN

    @property
    def shows_a_view(self) -> bool:
        """Not while a ghost is posed, whose rings turn the matrix itself."""
        return bool(self.change and self.turning != WANTED and self.trace.is_view(self.change.after))

    def look(self, body: str | None) -> Look:
        if self.shows_a_view and body == self.subject:
            return Look(self.trace.convention, True, self.trace.view_aim)
        return look_of(self.trace, body, self.nose)

    def place_of(self, value: Shown) -> Vec3:
        return vec3(value.position) if value.position else self.anchor

    def wanted_place(self, wanted: Shown) -> Vec3:
        return replace(self, frame=self.trace.last, change=None).place_of(wanted)


def length_in_words(length: float, unit: str) -> str:
    return f"{trimmed(length, 1 if length >= 100 else 2 if length >= 1 else 3)} {unit}".rstrip()


def gap_in_words(trace: Trace, wanted: Shown | None) -> str:
    """How far the run ends from what was wanted; empty where no eye would see it."""
    got, parts = trace.run.outcome, []
    if not (got and wanted):
        return ""
    if got.rotation and wanted.rotation and (angle := wanted.turn_from(got)) > _UNSEEN:
        parts.append(degrees(angle))
    numbers = [None if each.number is None else (each.number,) for each in (got, wanted)]
    for a, b in ((got.position, wanted.position), (got.vector, wanted.vector), numbers):
        if a and b and len(a) == len(b) and math.dist(a, b) > _UNSEEN * max(math.hypot(*b), 1):
            parts.append(length_in_words(math.dist(a, b), trace.convention.unit if got.position else ""))
    return "far" if got.is_nan else " and ".join(parts)
