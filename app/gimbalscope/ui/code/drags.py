"""What dragging a handle in the view does: it sets an input, or the wanted value."""

import math
from dataclasses import replace

from gimbalscope.core import Rotation
from gimbalscope.core.vectors import BASIS, vec3
from gimbalscope.figures.code_handles import RingDrag, dragged_in_plane
from gimbalscope.figures.code_moment import INPUT, WANTED, Moment
from gimbalscope.figures.drags import dragged_point, rounded_for_drag
from gimbalscope.figures.figure import Grab, Pixel
from gimbalscope.formats.code.shown import Shown
from gimbalscope.model import code
from gimbalscope.model.code_trace import point_of, value_text
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.viewport import Drag

_TURN_SNAP = 15


def start_drag(store: Store, moment: Moment, grab: Grab, wanted: Shown | None) -> Drag | None:
    """`wanted` is what the user has asked for so far: a ghost that is only turned asks for no position."""
    is_ring, convention = grab.key.startswith("turn:"), moment.trace.convention
    key = moment.turning if is_ring else grab.key
    name = key.removeprefix(INPUT)
    inputs = (each.value for each in moment.trace.inputs if each.name == name)
    start = moment.wanted if key == WANTED else next(inputs, None)
    if start is None:
        return None

    up = vec3(convention.axes.to_matrix()[1])
    keeps_level = key == WANTED and start.position is not None and moment.trace.moves_on_a_level

    def put(**parts: object) -> None:
        if key == WANTED:
            text = value_text(replace(wanted or Shown(""), **parts), convention)  # type: ignore[arg-type]
            store.edit("Pose the ghost", lambda document: code.want(document, text))
        else:
            text = value_text(replace(start, **parts), convention)  # type: ignore[arg-type]
            store.edit("Drag input", lambda document: code.set_input(document, name, text))

    def move(pointer: Pixel, snap: bool) -> None:
        level = dragged_in_plane(grab, pointer, up) if keeps_level else None
        point = rounded_for_drag(grab, level or dragged_point(grab, pointer))
        step, was = 0.25 / convention.metres_per_unit, point_of(start)
        if was and abs(math.hypot(*was) - 1) < 0.02 and any(point):  # a direction stays one
            point = vec3(round(part / math.hypot(*point), 4) for part in point)
        elif snap:
            point = vec3(round(part / step) * step for part in point)
        put(**{"vector" if was else "position": point})

    if not (is_ring and (before := start.rotation)):
        return move
    axis = BASIS[int(grab.key[-1])]
    turning = RingDrag(grab, axis)

    def turn(pointer: Pixel, snap: bool) -> None:
        step = math.radians(_TURN_SNAP if snap else 0.1)
        put(rotation=Rotation.from_axis_angle(axis, round(turning.angle(pointer) / step) * step) * before)

    return turn
