"""What dragging a gizmo's handle does to the document.

Each step starts again from the document at the press.
"""

import math
from collections.abc import Callable

import numpy as np

from gimbalscope.core.digits import significant
from gimbalscope.core.vectors import BASIS, vec3
from gimbalscope.figures.drags import TurnDrag, dragged_point
from gimbalscope.figures.figure import Grab, Pixel
from gimbalscope.figures.gizmo import ALL_AXES, slid
from gimbalscope.figures.hierarchy import HierarchyScene
from gimbalscope.model import nodes
from gimbalscope.model.document import Document

_TURN_SNAP, _SCALE_SNAP, _MOVE_SNAP = 15, 0.25, 0.25


def _stepped(value: float, step: float) -> float:
    return round(round(value / step) * step, 12) + 0.0


def gizmo_drag(
    start: Document, scene: HierarchyScene, grab: Grab, length: float
) -> Callable[[Pixel, bool], Document]:
    """`length` is the gizmo's, in the world."""
    tool, handle = grab.key.split(":")
    placed, axes = scene.props.placed, scene.gizmo_axes()
    node_id, axis = placed.nodes[scene.selected].id, None if handle == ALL_AXES else int(handle)

    def move(pointer: Pixel, snap: bool) -> Document:
        shift = (
            np.array(dragged_point(grab, pointer))
            if axis is None
            else np.eye(3)[axis] * slid(grab, axis, pointer)
        )
        fine = 10.0 ** math.floor(math.log10(length / 100))
        step = _MOVE_SNAP * scene.props.step / scene.convention.metres_per_unit if snap else fine
        moved = axes @ [_stepped(part * length, step) for part in shift] + scene.origin
        return nodes.move_to(start, node_id, vec3(np.round(moved, 12) + 0.0))

    def scale(pointer: Pixel, snap: bool) -> Document:
        sizes = placed.poses[scene.selected].scale or (1.0, 1.0, 1.0)
        if axis is None:
            factor = 1.01 ** (pointer[0] - grab.pointer[0] - pointer[1] + grab.pointer[1])
            factor = max(_stepped(factor, _SCALE_SNAP), _SCALE_SNAP) if snap else significant(factor, 3)
            return nodes.set_scale(start, node_id, vec3(significant(size * factor, 12) for size in sizes))
        size = sizes[axis] + (sizes[axis] or 1.0) * slid(grab, axis, pointer) / grab.point[axis]
        size = _stepped(size, _SCALE_SNAP) if snap else significant(size, 3)
        return nodes.set_scale(
            start, node_id, vec3(size if i == axis else old for i, old in enumerate(sizes))
        )

    if tool != "turn":
        return move if tool == "move" else scale
    assert axis is not None
    turning, about = TurnDrag(grab, BASIS[axis]), vec3(axes[:, axis] * np.linalg.det(axes))

    def turn(pointer: Pixel, snap: bool) -> Document:
        degrees = _stepped(math.degrees(turning.angle(pointer)), _TURN_SNAP if snap else 0.1)
        return nodes.turn_about(start, node_id, about, math.radians(degrees))

    return turn
