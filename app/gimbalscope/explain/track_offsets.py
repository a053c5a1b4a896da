"""What lies between two tracks of one motion, in numbers that a person would write down."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import NamedTuple

import numpy as np

from gimbalscope.core import AxisMap, EulerLayout, Rotation, batch
from gimbalscope.core.digits import significant
from gimbalscope.core.engines.axes import SAME_AXES
from gimbalscope.core.mismatch.samples import Samples
from gimbalscope.core.tracks.hand_eye import HandEye
from gimbalscope.core.tracks.poses import Poses
from gimbalscope.core.vectors import BASIS, Array, Vec3, vec3

NO_VECTOR: Vec3 = (0.0, 0.0, 0.0)


class AxisTurn(NamedTuple):
    name: str  # such as yaw
    axis: Vec3
    degrees: float


Turns = tuple[AxisTurn, ...]  # their product, from left to right


def rotation_of(turns: Turns) -> Rotation | None:
    factors = [
        Rotation.from_rotvec(vec3(np.multiply(turn.axis, math.radians(turn.degrees)))) for turn in turns
    ]
    return reduce(mul, factors) if factors else None


def tidy(value: float, slack: float) -> float:
    """Zero within the slack, and otherwise the shortest decimal within a third of it."""
    candidates = (round(value, decimals) for decimals in range(16))
    return (
        0.0
        if abs(value) <= slack
        else next((each for each in candidates if abs(each - value) <= slack / 3), value)
    )


def _tidy_vector(values: Array, slack: float) -> Vec3:
    return vec3(tidy(part, slack) for part in values.tolist())


def _turns(rotation: Rotation, layout: EulerLayout, slack: float) -> Turns:
    """One turn about an axis of the frame if that is near enough, and otherwise the layout's Euler angles."""
    degrees, (w, *parts) = math.degrees(slack), rotation.signed_like(Rotation()).to_wxyz()
    main = int(np.abs(parts).argmax())
    if 2 * math.hypot(*np.delete(parts, main)) <= slack:
        angle = math.degrees(2 * math.atan2(parts[main], w))
        angles = [("angle", main, 180.0 if abs(angle) >= 180 - degrees else angle, 1)]
    else:
        fields = [math.degrees(math.remainder(each, math.tau)) for each in layout.from_rotation(rotation)]
        angles = [(layout.fields[f], layout.axis_of(f), fields[f], layout.signs[f]) for f in layout.nesting]
    turns = []
    for name, axis, angle, sign in angles:
        # A whole number of degrees that is as near as the fit can tell is the likelier truth.
        if angle := round(angle) if abs(angle - round(angle)) <= min(degrees, 0.05) else tidy(angle, degrees):
            turns.append(AxisTurn(name, vec3(np.multiply(BASIS[axis], sign) + 0.0), float(angle)))
    return tuple(turns)


@dataclass(frozen=True)
class Offsets:
    """B = drift · world · A · mounting, with A's positions scaled and the lever arm in A's body axes.

    All in B's axes and unit. The lever arm is at A's scale; the shift and the drift are at B's.
    Drift is per second, or per row, since `start` on A's clock.
    """

    world: Turns = ()
    mounting: Turns = ()
    scale: float = 1.0
    shift: Vec3 = NO_VECTOR
    lever_arm: Vec3 = NO_VECTOR
    drift: Vec3 = NO_VECTOR
    turn_drift: AxisTurn | None = None
    start: float = 0.0
    time_offset: float = 0.0  # B's clock minus A's

    def moved(self, a: Poses, times: Array) -> Poses:
        world, mounting = (
            (rotation_of(turns) or Rotation()).to_wxyz() for turns in (self.world, self.mounting)
        )
        wxyz, elapsed = batch.multiply(world, a.wxyz), (times - self.start)[:, None]
        if turn := self.turn_drift:
            wxyz = batch.multiply(batch.from_rotvec(elapsed * turn.axis * math.radians(turn.degrees)), wxyz)
        positions = self.scale * (batch.apply(world, a.positions) + batch.apply(wxyz, self.lever_arm))
        return Poses(batch.multiply(wxyz, mounting), positions + self.shift + elapsed * self.drift)

    def undone(self, b: Poses, times: Array) -> Poses:
        """The inverse of `moved`."""
        world, mounting = (
            (rotation_of(turns) or Rotation()).inverse().to_wxyz() for turns in (self.world, self.mounting)
        )
        wxyz, elapsed = batch.multiply(b.wxyz, mounting), (times - self.start)[:, None]
        positions = (
            b.positions - self.scale * batch.apply(wxyz, self.lever_arm) - self.shift - elapsed * self.drift
        )
        if turn := self.turn_drift:
            wxyz = batch.multiply(batch.from_rotvec(-elapsed * turn.axis * math.radians(turn.degrees)), wxyz)
        return Poses(batch.multiply(world, wxyz), batch.apply(world, positions) / self.scale)

    def in_axes(self, axes: AxisMap, unit: float) -> Offsets:
        """The same offsets in other axes, with each length multiplied by `unit`."""

        def turn(each: AxisTurn) -> AxisTurn:
            return each._replace(axis=vec3(part + 0.0 for part in axes.for_axes().apply(each.axis)))

        def vector(parts: Vec3) -> Vec3:
            return vec3(unit * part + 0.0 for part in axes.apply(parts))

        return replace(
            self,
            world=tuple(map(turn, self.world)),
            mounting=tuple(map(turn, self.mounting)),
            shift=vector(self.shift),
            lever_arm=vector(self.lever_arm),
            drift=vector(self.drift),
            turn_drift=self.turn_drift and turn(self.turn_drift),
        )

    def as_mounted_on(self, a: Samples, b: Samples, axes: AxisMap) -> Offsets:
        """In A's own axes, unit and Euler angles. `axes` is the change from A's numbers to B's."""
        own = self.in_axes(axes.inverse(), b.convention.metres_per_unit / a.convention.metres_per_unit)
        mounting = rotation_of(own.mounting)
        if mounting and (axes != SAME_AXES or a.layout != b.layout):
            return replace(own, mounting=_turns(mounting, a.layout, 2e-5))
        return own

    @staticmethod
    def of(fit: HandEye, layout: EulerLayout) -> Offsets:
        """The fit carries B to A, so this is its inverse.

        A number is tidied only by what neither the fit's margin nor the noise that remains would show.
        """
        model, margins, pairs = fit.model, fit.alignment.margins, fit.pairs[fit.inliers]
        radius, scale = pairs.reference.radius, 1 / model.scale
        angle, distance = fit.typical
        finest = 1e-5 * radius + 1e-9

        def length_slack(margin: float) -> float:
            return scale * max(min(1.5 * margin, distance / 2), finest)

        lever, duration = float(np.linalg.norm(model.body.positions)), float(np.ptp(pairs.times)) or 1.0
        world_slack = max(
            min(1.5 * margins["world-rotation"], angle, distance / (radius + lever + 1e-12) or angle), 2e-5
        )
        mounting_slack = max(min(1.5 * margins.get("mounting", 0), angle / 2), 2e-5)
        world, body = model.worlds.pose(0).inverse(), model.body.pose(0).inverse()
        turn_rate, drift = -batch.apply(world.rotation.to_wxyz(), model.rates.reshape(2, 3))
        turn_rate = np.array(
            _tidy_vector(np.degrees(turn_rate), math.degrees(max(angle / 2, 2e-5)) / duration)
        )
        rate = float(np.linalg.norm(turn_rate))
        offsets = Offsets(
            _turns(world.rotation, layout, world_slack),
            _turns(body.rotation, layout, mounting_slack),
            1.0
            if model.scale == 1
            else tidy(scale, scale * min(max(margins.get("scale", 0) * scale, 3e-5), 1e-2)),
            NO_VECTOR,
            _tidy_vector(np.array(body.position), length_slack(margins.get("lever-arm", 0)) / scale),
            _tidy_vector(scale * drift, length_slack(margins.get("drift", 0) * duration) / duration),
            AxisTurn("rate", vec3((turn_rate / rate).round(6) + 0.0), significant(rate, 4)) if rate else None,
            model.start,
            model.time_offset
            and tidy(model.time_offset, min(max(margins.get("time-offset", 0), 1e-5), 1e-3)),
        )
        # Last, so that it makes up for the tidying of the rest.
        shift = (pairs.estimate.positions - offsets.moved(pairs.reference, pairs.times).positions).mean(
            axis=0
        )
        return replace(offsets, shift=_tidy_vector(shift, length_slack(2 * margins["world-position"])))
