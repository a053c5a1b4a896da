"""The rotation at which the object that the code turns would face its target."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Refused, Rotation
from gimbalscope.core.vectors import Array, Vec3, vec3
from gimbalscope.formats.code.edits import Change, edited
from gimbalscope.formats.code.evaluate import Request, follow
from gimbalscope.formats.code.places import aims, named_places
from gimbalscope.formats.code.shown import Shown, WantedAim
from gimbalscope.formats.code.syntax import parse
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.model.code_trace import Trace, point_of

# The likeliest name of a target first.
_TARGETS = (
    "target|goal|destination|waypoint|look_?at",
    "player",
    "enemy|aim",
    r"pos|loc|point|translation|origin",
)
_OWN_POSITION = (
    r"(?:\w*transform\.)?(?:(?:global_|local)?[pP]osition|translation|location|GetActorLocation\(\))"
)


class Aiming(NamedTuple):
    body: str
    start: str  # the names of two of the places
    target: str
    places: dict[str, Vec3]  # at the end of the run: the object's own first, then inputs and variables

    @property
    def to_target(self) -> Array:
        return np.subtract(self.places[self.target], self.places[self.start])


def _is_turned(trace: Trace, body: str) -> bool:
    steps = (each for each in trace.run.steps(0) if each.body and each.body.name == body)
    turns = (
        (trace.run.show(each.before).rotation, trace.run.show(each.value).rotation)
        for each in steps
        if each.before
    )
    return any(before and after and before.angle_to(after) > 1e-9 for before, after in turns)


def _places(trace: Trace, body: str) -> dict[str, Vec3]:
    run, objects = trace.run, trace.objects(trace.last)
    own = run.name_of(body)
    places = {own: objects[body].position} | {run.name_of(name): at.position for name, at in objects.items()}
    places |= {
        name: place
        for name, place in named_places(run).items()
        if not re.fullmatch(rf"(?:{re.escape(own)}\.)?{_OWN_POSITION}", name)
    }
    return {name: vec3(place) for name, place in places.items() if place}


def _likely_start(trace: Trace, places: dict[str, Vec3], target: str) -> str:
    """The place that the code pairs with the target. Else the object's own, unless that was never given."""
    own, *others = (name for name in places if name != target)
    source = trace.run.world.source
    for node in trace.run.tree.walk():
        if node.kind == "call" or (node.kind == "binary" and node.word == "-"):
            operands = (*node.parts[0].parts[:1], *node.parts[1:]) if node.kind == "call" else node.parts
            names = [source(each).removesuffix(".clone()") for each in operands]
            if target in names and (paired := [each for each in names if each in others]):
                return paired[0]
    if any(places[own]):
        return own
    stands_for_it = rf"(?i)(?:{re.escape(own)}|my|self|own|eye|start|from|turret|cam\w*?)_?(?:pos|loc|$)"
    return next((name for name in others if re.match(stands_for_it, name)), own)


def aiming_in(trace: Trace, target: str = "", start: str = "") -> Aiming | None:
    """None unless the code turns an object and has another place. Places that are not named are guessed."""
    step = trace.run.outcome_step
    if not (step and step.body and (own := trace.objects(trace.last).get(step.body.name))):
        return None
    if not (own.position and (target or aims(trace.run) or _is_turned(trace, step.body.name))):
        return None
    places = _places(trace, step.body.name)
    if target:
        return Aiming(step.body.name, start, target, places) if {start, target} <= places.keys() else None
    for pattern in _TARGETS if aims(trace.run) else _TARGETS[:-1]:
        for name in (each for each in [*places][1:] if re.search(pattern, each, re.IGNORECASE)):
            if math.dist(places[name], places[start := _likely_start(trace, places, name)]) > 1e-6:
                return Aiming(step.body.name, start, name, places)
    return None


def _written_point(node: Node) -> list[float]:
    """The numbers of a list or a call such as `Vector3(1, -2, 3)`."""
    numbers = []
    for part in node.parts[node.kind == "call" :] if node.kind in ("call", "list") else ():
        sign, value = (
            (-1, part.parts[0].value) if part.kind == "unary" and part.word == "-" else (1, part.value)
        )
        if not isinstance(value, int | float):
            return []
        numbers.append(sign * value)
    return numbers


def _is_written(place: Vec3, node: Node) -> bool:
    return len(point := _written_point(node)) == 3 and math.dist(point, place) < 1e-4


def data_of(trace: Trace, aiming: Aiming) -> list[Node]:
    """The code that says where the places are. An edit of it would move the target, and mend nothing."""
    run = trace.run
    found = [
        node
        for node in run.tree.walk()
        if any(any(place) and _is_written(place, node) for place in aiming.places.values())
    ]
    for step in run.steps(0):
        change = trace.change(step)
        before, after = change.before, change.after
        is_turn = after.rotation and not (
            before
            and before.rotation
            and before.position != after.position
            and before.rotation.angle_to(after.rotation) < 1e-9
        )
        if run.subject_of(step) in (aiming.start, aiming.target) and not is_turn:
            found.append(step.node)
    return found


def _with_target_at(trace: Trace, aiming: Aiming, shift: Array) -> Request | None:
    """The target moved by this much. None unless it is an input, or written out as three numbers."""
    request = replace(trace.run.request, frames=1)
    given = next((point_of(each.value) for each in trace.inputs if each.name == aiming.target), None)
    if given:
        return replace(request, settings={**request.settings, aiming.target: bracketed(given + shift, 9)})
    place = aiming.places[aiming.target]
    if not (node := next((each for each in trace.run.tree.walk() if _is_written(place, each)), None)):
        return None
    suffix = "f" if trace.run.interpreter.grammar == "c_sharp" else ""
    changes = [
        Change(part.start, part.end, f"{value:.6f}{suffix}")
        for part, value in zip(node.parts[-3:], place + shift, strict=True)
    ]
    return replace(request, text=edited(request.text, changes))


def _heeds_height(trace: Trace, aiming: Aiming, up: Array) -> bool | None:
    """Whether a higher target turns the object otherwise. None if it is unused, or cannot be moved."""
    run, turns = trace.run, []
    for shift in (0 * up, np.linalg.norm(aiming.to_target) * up, np.cross(up, aiming.to_target)):
        if (request := _with_target_at(trace, aiming, shift)) is None:
            return None
        try:
            again = follow(request, run.engine, parse(request.text, (run.interpreter.grammar,)))
        except Refused:
            return None
        if not (again.outcome and again.outcome.rotation):
            return None
        turns.append(again.outcome.rotation)
    for_height, for_side = (turns[0].angle_to(each) > 1e-7 for each in turns[1:])
    return for_height if for_height or for_side else None


def facing(trace: Trace, aiming: Aiming, own_axes: Array) -> Shown:
    """`own_axes` has the object's right, top and nose as columns.

    Code that takes no heed of the target's height, as for a tank's hull, keeps its tilt and only turns.
    """
    now, up = trace.objects(trace.last)[aiming.body].rotation, trace.convention.axes.to_matrix()[1]
    assert now
    if np.linalg.norm(aiming.to_target) < 1e-6:
        message = f"{aiming.start} and {aiming.target} are at the same place, so there is no way to face."
        raise Refused("degenerate", message)
    own_nose = vec3(own_axes[:, 2])
    nose, ahead = (
        np.array(now.apply(own_nose)),
        aiming.to_target / np.linalg.norm(aiming.to_target),
    )
    target = aiming.places[aiming.target] if aiming.start == trace.run.name_of(aiming.body) else None
    heeds_height = _heeds_height(trace, aiming, up)
    if heeds_height is False or (heeds_height is None and abs(nose @ up) < 1e-6):
        angle = math.atan2(np.cross(nose, ahead) @ up, nose @ ahead - (nose @ up) * (ahead @ up))
        return Shown(
            "",
            rotation=Rotation.from_rotvec(vec3(angle * up)) * now,
            aim=WantedAim(own_nose, target, vec3(up)),
        )
    top = up - (up @ ahead) * ahead
    if np.linalg.norm(top) < 1e-9:  # straight up or down, where any heading will do
        top = np.roll(up, 1)
    top = top / np.linalg.norm(top)
    wanted = np.column_stack([np.cross(top, ahead) * np.linalg.det(own_axes), top, ahead])
    return Shown("", rotation=Rotation.from_matrix(wanted @ own_axes.T), aim=WantedAim(own_nose, target))
