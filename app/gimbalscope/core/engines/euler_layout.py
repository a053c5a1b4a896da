"""Euler angles as an engine presents them: its fields, signs, ranges and habits at the poles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.findings import Finding
from gimbalscope.core.rotations.euler import EulerOrder, wrapped
from gimbalscope.core.rotations.rotation import Rotation
from gimbalscope.core.vectors import AXIS_LETTERS, Array, Vec3, vec3

# Nearer than this, the split between the outer angles is decided by rounding alone.
LOCKED = 1e-14


@dataclass(frozen=True, slots=True)
class Pole:
    """What an engine does within `band` radians of lock."""

    band: float = 1e-7
    zeroed_turn: int = 2  # the outer turn of the order, 0 or 2, that is given up
    snaps_middle: bool = False
    unreliable: str = ""  # if the engine's answer there cannot be predicted, why
    recorded: bool = True  # False where there is no engine to speak for


@dataclass(frozen=True, slots=True)
class EulerLayout:
    """Field f holds `signs[f]` times the angle of turn `turns[f]` of `order`."""

    order: EulerOrder
    fields: tuple[str, str, str]
    turns: tuple[int, int, int] = (0, 1, 2)
    signs: tuple[int, int, int] = (1, 1, 1)
    wrap_below: float | None = None  # an angle below this is given a full turn more
    solution: Literal["principal", "smallest-sum", "pure-middle"] = "principal"
    pole: Pole = Pole(recorded=False)

    @staticmethod
    def plain(order: EulerOrder) -> EulerLayout:
        """The angles in sequence order, with no sign flips."""
        return EulerLayout(order, ("first", "second", "third"))

    def axis_of(self, field: int) -> int:
        """The axis (0, 1 or 2 for x, y or z) that the engine's field at this index turns about."""
        return AXIS_LETTERS.index(self.order.axes[self.turns[field]])

    @property
    def nesting(self) -> tuple[int, ...]:
        """The fields from the outer ring to the inner one: the matrix product from left to right."""
        return tuple(self.turns.index(turn) for turn in ((0, 1, 2) if self.order.intrinsic else (2, 1, 0)))

    @property
    def product(self) -> str:
        """Such as `Rz(yaw)·Ry(-pitch)·Rx(-roll)`."""
        return "·".join(
            f"R{'xyz'[self.axis_of(f)]}({'-' if self.signs[f] < 0 else ''}{self.fields[f]})"
            for f in self.nesting
        )

    def factors(self, angles: Sequence[float]) -> list[Rotation]:
        """The three turns, in the order of `nesting`."""
        return [Rotation.about(self.axis_of(f), self.signs[f] * angles[f]) for f in self.nesting]

    def to_rotation(self, angles: Sequence[float]) -> Rotation:
        """From three angles in radians, in the order and with the signs of the engine's fields."""
        return Rotation.from_euler(self.order, *self._to_turns(angles))

    def from_rotation(self, rotation: Rotation) -> Vec3:
        """In the engine's ranges, with its choice of solution; always rebuilds the rotation."""
        turns = rotation.to_euler(self.order)
        if rotation.lock_distance(self.order) < LOCKED:
            turns = self._merged(turns, self.pole.zeroed_turn, 0.0)
        else:
            other = self.order.other_solution(turns)
            smaller = sum(map(abs, other)) < sum(map(abs, turns)) - 1e-12
            pure = abs(other[0]) + abs(other[2]) < LOCKED
            if (self.solution == "smallest-sum" and smaller) or (self.solution == "pure-middle" and pure):
                turns = other
        return self._in_range(turns)

    def to_quaternions(self, angles: Array) -> Array:
        """`to_rotation` for rows of fields."""
        return batch.from_euler(self.order, (angles * self.signs)[:, np.argsort(self.turns)])

    def from_quaternions(self, wxyz: Array) -> Array:
        """Rows of fields in the engine's ranges, always by the solution whose middle angle is the smaller."""
        angles = batch.to_euler(self.order, wxyz)[:, self.turns] * self.signs
        return (
            angles
            if self.wrap_below is None
            else np.where(angles < self.wrap_below, angles + math.tau, angles)
        )

    def other_solution(self, angles: Sequence[float]) -> Vec3:
        """The second set of angles that gives the same rotation, in the engine's ranges."""
        return self._in_range(self.order.other_solution(self._to_turns(angles)))

    def nearest(self, rotation: Rotation, previous: Sequence[float]) -> Vec3:
        """Of all triples for `rotation`, whole turns included, the one nearest to `previous`."""
        before = self._to_turns(previous)
        turns = rotation.to_euler(self.order)
        if rotation.lock_distance(self.order) < LOCKED:
            turns = self._merged(turns, 2, before[2])
        candidates = [
            vec3(old + wrapped(new - old) for old, new in zip(before, solution, strict=True))
            for solution in (turns, self.order.other_solution(turns))
        ]
        return self._to_fields(min(candidates, key=lambda candidate: math.dist(candidate, before)))

    def read_back(self, rotation: Rotation) -> Vec3:
        """What the engine returns: as `from_rotation`, but with an angle given up inside its band."""
        if rotation.lock_distance(self.order) > self.pole.band:
            return self.from_rotation(rotation)
        first, middle, third = self._merged(rotation.to_euler(self.order), self.pole.zeroed_turn, 0.0)
        return self._in_range(
            (first, self.order.nearest_lock(middle) if self.pole.snaps_middle else middle, third)
        )

    def coupled_fields(self, angles: Sequence[float]) -> tuple[str, float]:
        """The one combination that matters at the nearest lock, such as `y − z`, and its value."""
        turns = self._to_turns(angles)
        a, b = self.turns.index(0), self.turns.index(2)
        sign = self.order.coupling(turns[1]) * self.signs[a] * self.signs[b]
        name = f"{self.fields[a]} {'+' if sign > 0 else '−'} {self.fields[b]}"
        return name, wrapped(angles[a] + sign * angles[b])

    def lock_finding(self, rotation: Rotation, engine: str) -> Finding | None:
        """A `near-lock` finding inside the engine's band, saying what it would return."""
        distance = rotation.lock_distance(self.order)
        if distance > self.pole.band:
            return None
        returned = self.read_back(rotation)
        name, value = self.coupled_fields(returned)
        place = "At gimbal lock" if distance < LOCKED else f"{math.degrees(distance):.2g}° from gimbal lock"
        message = f"{place}: only {name} = {_degrees(value)}° can be relied on."
        if self.pole.unreliable:
            message += f" {self.pole.unreliable}"
        elif self.pole.recorded:
            given_up = self.fields[self.turns.index(self.pole.zeroed_turn)]
            message += f" {engine} gives up {given_up} and returns ({', '.join(map(_degrees, returned))})."
        return Finding("near-lock", message, math.degrees(distance))

    def _to_turns(self, angles: Sequence[float]) -> Vec3:
        return vec3(self.signs[f] * angles[f] for f in map(self.turns.index, range(3)))

    def _to_fields(self, turns: Sequence[float]) -> Vec3:
        return vec3(sign * turns[turn] + 0.0 for sign, turn in zip(self.signs, self.turns, strict=True))

    def _in_range(self, turns: Sequence[float]) -> Vec3:
        # Rounding must not turn 0 into -1e-16, nor 180° into -180°.
        angles = [
            0.0 if abs(a) < 1e-15 else math.pi if a < 1e-15 - math.pi else a for a in self._to_fields(turns)
        ]
        return vec3(
            a + math.tau if self.wrap_below is not None and a < self.wrap_below else a for a in angles
        )

    def _merged(self, turns: Sequence[float], fixed_turn: int, value: float) -> Vec3:
        """At lock: one outer turn is set to `value`, and the other makes up for it."""
        first, middle, third = turns
        sign = self.order.coupling(middle)
        if fixed_turn == 0:
            return value, middle, wrapped(third + sign * (first - value))
        return wrapped(first + sign * (third - value)), middle, value


def _degrees(angle: float) -> str:
    return f"{round(math.degrees(angle), 3) + 0.0:g}"
