"""The viewer's own camera. It is view state: outside the document and outside undo."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core.vectors import Array, Vec3, affine, cross, vec3

# The viewer stands this many radii away, which gives a field of view of about 28°.
DISTANCE = 4.0


@dataclass(frozen=True, slots=True)
class Orbit:
    """With no heading or elevation, it looks along the stage's forward."""

    heading: float  # degrees, turning to the right
    elevation: float  # degrees, looking down
    radius: float  # half of what fits across the shorter side
    target: Vec3 = (0.0, 0.0, 0.0)
    orthographic: bool = False

    def eye_axes(self) -> Array:
        """Rows: the viewer's right, up and look, in stage axes."""
        heading, elevation = math.radians(self.heading), math.radians(self.elevation)
        level = math.cos(elevation)
        look = (math.sin(heading) * level, -math.sin(elevation), math.cos(heading) * level)
        right = (math.cos(heading), 0.0, -math.sin(heading))
        return np.array([right, cross(look, right), look])

    def clip_from_stage(self, width: float, height: float) -> Array:
        """OpenGL's clip space."""
        linear = self.eye_axes() / self.radius
        eye_from_stage = affine(linear, np.array([0, 0, DISTANCE]) - linear @ self.target)
        short = min(width, height)
        if self.orthographic:
            gain, depth, w = 1.0, (1 / 200, 0.0), (0, 1)
        else:
            gain, depth, w = DISTANCE, (1 - 1e-5, -0.2), (1, 0)
        rows = [[gain * short / width, 0, 0, 0], [0, gain * short / height, 0, 0], [0, 0, *depth], [0, 0, *w]]
        return np.asarray(np.array(rows) @ eye_from_stage)

    def turned(self, right: float, down: float) -> Orbit:
        """By a drag, in pixels."""
        elevation = min(max(self.elevation + 0.4 * down, -90), 90)
        return replace(self, heading=self.heading + 0.4 * right, elevation=elevation, orthographic=False)

    def panned(self, right: float, down: float, shorter_side: float) -> Orbit:
        shift = np.array([-right, down, 0]) @ self.eye_axes() * (2 * self.radius / shorter_side)
        return replace(self, target=vec3(shift + self.target))

    def zoomed(self, factor: float) -> Orbit:
        return replace(self, radius=min(max(self.radius / factor, 1e-3), 1e6))

    def seen_from(self, side: Vec3) -> Orbit:
        """An axis view, from one end of a stage axis."""
        right, up, forward = side
        heading = 0.0 if up else math.degrees(math.atan2(-right, -forward))
        return replace(self, heading=heading, elevation=90 * up, orthographic=True)

    def framing(self, points: Array) -> Orbit:
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = float(np.linalg.norm(points - centre, axis=1).max())
        return replace(self, target=vec3(centre), radius=1.0).zoomed(1 / max(radius, 1e-3))
