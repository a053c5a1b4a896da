"""The rings and the centre of a ghost, and what a drag of each one means."""

import math

import numpy as np

from gimbalscope.core.rotations.euler import wrapped
from gimbalscope.core.vectors import Array, Vec3, cross, transform_points, vec3
from gimbalscope.figures.drags import TurnDrag
from gimbalscope.figures.figure import Grab, Pixel
from gimbalscope.figures.gizmo import draw_gizmo, length_at
from gimbalscope.figures.sketch import Sketch, frame_along

RING_REACH = 16
_FLATTEST = 0.25  # an ellipse's short axis over its long one


def draw_rings(world: Sketch, place: Vec3, radius: float, active: str) -> None:
    if (usual := length_at(world, place)) is None:
        return
    handles = world.figure.handles
    count = len(handles)
    draw_gizmo(world, "turn", place, np.eye(3) * radius / usual, active)
    handles += [each._replace(reach=RING_REACH) for each in handles[count:]]  # for a near miss


def dragged_in_plane(grab: Grab, pointer: Pixel, normal: Vec3) -> Vec3 | None:
    """The grabbed point, kept under the pointer. None where the plane is seen too nearly edge-on."""
    axes = frame_along(normal)[:, :2]
    seen = (grab.pixel_from_space @ np.vstack([np.column_stack([axes, grab.point]), (0, 0, 1)]))[[0, 1, 3]]
    if _is_edge_on(seen):
        return None
    start = transform_points(grab.pixel_from_space, grab.point)
    pixel = start[:2] / start[3] + np.subtract(pointer, grab.pointer)
    *along, w = np.linalg.solve(seen, (*pixel, 1))
    return vec3(grab.point + axes @ along / max(w, 0.2 / start[3]))  # it stops short of the horizon


def _is_edge_on(pixel_from_plane: Array) -> bool:
    linear, origin = pixel_from_plane[:, :2], pixel_from_plane[:, 2]
    long, short = np.linalg.svd(linear[:2] - np.outer(origin[:2], linear[2]) / origin[2])[1]
    return bool(short <= _FLATTEST * long)


class RingDrag:
    """Keeps the ring under the pointer. `TurnDrag` ignores perspective, which shows on a ring this large."""

    def __init__(self, grab: Grab, axis: Vec3) -> None:
        plane = np.array([(*grab.point, 0), (*cross(axis, grab.point), 0), (0, 0, 0, 1)]).T
        self._pixel_from_plane = seen = (grab.pixel_from_space @ plane)[[0, 1, 3]]
        self._edge_on = TurnDrag(grab, axis) if _is_edge_on(seen) else None
        self._bearing = 0.0 if self._edge_on else self._bearing_of(grab.pointer)
        self._start = self._bearing

    def _bearing_of(self, pointer: Pixel) -> float:
        """The pointer's angle in the plane.

        There is no divide by w, whose sign flips past the plane's horizon.
        """
        cosine, sine, _ = np.linalg.solve(self._pixel_from_plane, (*pointer, 1))
        return math.atan2(sine, cosine)

    def angle(self, pointer: Pixel) -> float:
        """Since the grab, whole turns included."""
        if self._edge_on:
            return self._edge_on.angle(pointer)
        self._bearing += wrapped(self._bearing_of(pointer) - self._bearing)
        return self._bearing - self._start
