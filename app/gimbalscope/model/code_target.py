"""The rotation at which the object that the code turns would face its target."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Refused, Rotation
from gimbalscope.core.vectors import Array, vec3
from gimbalscope.formats.code.evaluate import follow
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.model.code_trace import Trace, point_of

_TARGET = re.compile(r"(?i)target|player|enemy|goal|destination|waypoint|aim|look_?at")
_NOT_A_PLACE = re.compile(
    r"(?i)dir|to_?(?:target|player|enemy|goal)|offset|euler|angle|rot|veloc|forward|scale"
)


class Aiming(NamedTuple):
    body: str
    target: str  # its name, as an input or a variable
    to_target: Array  # from where the object ends


def _is_turned(trace: Trace, body: str) -> bool:
    steps = (each for each in trace.run.steps(0) if each.body and each.body.name == body)
    turns = (
        (trace.run.show(each.before).rotation, trace.run.show(each.value).rotation)
        for each in steps
        if each.before
    )
    return any(before and after and before.angle_to(after) > 1e-9 for before, after in turns)


def aiming_in(trace: Trace) -> Aiming | None:
    """None unless the code turns an object, and has another place with a name such as `target`."""
    run, step = trace.run, trace.run.outcome_step
    if not (step and step.body and (own := trace.objects(trace.last).get(step.body.name))):
        return None
    if not (own.position and _is_turned(trace, step.body.name)):
        return None
    moved = {run.name_of(name): pose for name, pose in trace.objects(trace.last).items()}
    for name, value in (
        *moved.items(),
        *((each.name, each.value) for each in trace.inputs),
        *run.values.items(),
    ):
        place = point_of(value) or value.position
        is_own = name.partition(".")[0] == run.name_of(step.body.name)
        if (
            place
            and not is_own
            and _TARGET.search(name)
            and not _NOT_A_PLACE.search(name)
            and math.dist(place, own.position) > 1e-6
        ):
            return Aiming(step.body.name, name, np.subtract(place, own.position))
    return None


def _heeds_height(trace: Trace, aiming: Aiming, up: Array) -> bool | None:
    """Whether a higher target turns the object otherwise. None if the target is not an input."""
    run = trace.run
    place = next((point_of(each.value) for each in trace.inputs if each.name == aiming.target), None)
    if place is None:
        return None
    turns = []
    for rise in (0.0, float(np.linalg.norm(aiming.to_target))):
        settings = {**run.request.settings, aiming.target: bracketed(place + rise * up, 9)}
        try:
            again = follow(
                replace(run.request, settings=settings, frames=1),
                run.engine,
                (run.tree, run.interpreter.grammar),
            )
        except Refused:
            return None
        turns.append(again.outcome.rotation if again.outcome else None)
    return turns[0].angle_to(turns[1]) > 1e-7 if turns[0] and turns[1] else None


def facing(trace: Trace, aiming: Aiming, own_axes: Array) -> Rotation:
    """`own_axes` has the object's right, top and nose as columns.

    Code that takes no heed of the target's height, as for a tank's hull, keeps its tilt and only turns.
    """
    now, up = trace.objects(trace.last)[aiming.body].rotation, trace.convention.axes.to_matrix()[1]
    assert now
    nose, ahead = (
        np.array(now.apply(vec3(own_axes[:, 2]))),
        aiming.to_target / np.linalg.norm(aiming.to_target),
    )
    heeds_height = _heeds_height(trace, aiming, up)
    if heeds_height is False or (heeds_height is None and abs(nose @ up) < 1e-6):
        angle = math.atan2(np.cross(nose, ahead) @ up, nose @ ahead - (nose @ up) * (ahead @ up))
        return Rotation.from_rotvec(vec3(angle * up)) * now
    top = up - (up @ ahead) * ahead
    if np.linalg.norm(top) < 1e-9:  # straight up or down, where any heading will do
        top = np.roll(up, 1)
    top = top / np.linalg.norm(top)
    wanted = np.column_stack([np.cross(top, ahead) * np.linalg.det(own_axes), top, ahead])
    return Rotation.from_matrix(wanted @ own_axes.T)
