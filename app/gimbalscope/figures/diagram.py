"""A flat picture, as a list of shapes in its own x and y. Widths and sizes are in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gimbalscope.core.vectors import Array
from gimbalscope.figures.palette import Palette

Points: TypeAlias = ArrayLike | Sequence[Any]


class Shape(NamedTuple):
    kind: Literal["line", "dashes", "segments", "area", "arrow", "dots"]
    points: Array
    colour: str
    width: float
    alpha: float


class Words(NamedTuple):
    text: str
    at: Array
    colour: str
    away_from: Array | None
    bold: bool
    gap: float


class Knob(NamedTuple):
    key: str
    at: Array
    colour: str


def _points(points: Points) -> Array:
    return np.asarray(points, dtype=float).reshape(-1, 2)


def circle_arc(radius: float, start: float, sweep: float) -> Array:
    turn = start + np.linspace(0, min(max(sweep, -math.tau), math.tau), 65)
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])


@dataclass
class Diagram:
    palette: Palette
    shapes: list[Shape] = field(default_factory=list)
    labels: list[Words] = field(default_factory=list)
    knobs: list[Knob] = field(default_factory=list)
    captions: list[tuple[str, str]] = field(default_factory=list)  # text and colour, from the top left
    subject: list[Array] = field(default_factory=list)  # what must be in view

    def line(self, points: Points, colour: str, width: float = 1.5, alpha: float = 1.0) -> None:
        self.shapes.append(Shape("line", _points(points), colour, width, alpha))

    def dashes(self, points: Points, colour: str, width: float = 1.2, alpha: float = 1.0) -> None:
        self.shapes.append(Shape("dashes", _points(points), colour, width, alpha))

    def segments(self, starts: Points, ends: Points, colour: str, alpha: float = 1.0) -> None:
        self.shapes.append(
            Shape("segments", _points(np.hstack([_points(starts), _points(ends)])), colour, 1, alpha)
        )

    def area(self, points: Points, colour: str, alpha: float) -> None:
        """Fills where the winding number is not zero."""
        self.shapes.append(Shape("area", _points(points), colour, 0, alpha))

    def arrow(self, points: Points, colour: str, width: float = 2.5, alpha: float = 1.0) -> None:
        self.shapes.append(Shape("arrow", _points(points), colour, width, alpha))

    def dots(self, points: Points, colour: str, size: float, alpha: float = 1.0) -> None:
        self.shapes.append(Shape("dots", _points(points), colour, size, alpha))

    def label(
        self,
        at: Points,
        text: str,
        colour: str,
        away_from: Points | None = (0, 0),
        *,
        bold: bool = False,
        gap: float = 11,
    ) -> None:
        """Beside the point, on the far side from `away_from`; without one, centred on it."""
        origin = None if away_from is None else _points(away_from)[0]
        self.labels.append(Words(text, _points(at)[0], colour, origin, bold, gap))

    def knob(self, key: str, at: Points, colour: str) -> None:
        self.knobs.append(Knob(key, _points(at)[0], colour))
        self.keep_in_view(at)

    def vector(self, tip: Points, name: str, colour: str, key: str = "") -> None:
        """From the origin. With a key, its tip can be dragged."""
        self.arrow([(0, 0), _points(tip)[0]], colour)
        self.label(tip, name, colour, bold=True)
        self.keep_in_view([(0, 0), _points(tip)[0]])
        if key:
            self.knob(key, tip, colour)

    def sector(self, radius: float, start: float, sweep: float, colour: str, name: str = "") -> None:
        path = circle_arc(radius, start, sweep)
        self.area([(0, 0), *path], colour, 0.16)
        self.line(path, colour)
        if name:
            self.label(path[len(path) // 2], name, colour, gap=4)

    def caption(self, text: str, colour: str) -> None:
        self.captions.append((text, colour))

    def keep_in_view(self, points: Points) -> None:
        self.subject.append(_points(points))
