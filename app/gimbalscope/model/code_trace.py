"""A document's code, run; and what one line or expression of it did on one frame."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from gimbalscope.core import Convention, Refused, Rotation
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.progress import Progress, in_turn
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.code.comments import without_comments
from gimbalscope.formats.code.evaluate import LineFinding, Request, Run, evaluate, follow
from gimbalscope.formats.code.languages import marked_engine
from gimbalscope.formats.code.parents import NO_PARENT
from gimbalscope.formats.code.shown import Shown, apart
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.world import Snapshot, Step
from gimbalscope.formats.code.writers import native_code
from gimbalscope.formats.display.numbers import bracketed, trimmed
from gimbalscope.model import code, code_aims
from gimbalscope.model.code_aims import Aim
from gimbalscope.model.document import Document

USUAL_FRAMES = 120
_READS_A_CLOCK = re.compile(r"(?i)delta_?(?:time|sec)|\b(?:dt|delta)\b|\btime\.(?:time|elapsed)|getdelta")
_EXPRESSIONS = ("name", "member", "index", "call", "unary", "binary", "cast", "list", "record", "literal")
_TRAIL_POINTS, _MOST_OBJECTS = 240, 12


class Question(NamedTuple):
    request: Request
    is_length_given: bool


class Change(NamedTuple):
    """What a step or an expression gave, and what that was before."""

    source: str
    after: Shown
    before: Shown | None = None
    body: str | None = None  # the object that its statement changed
    unsure: bool = False
    is_assumed: bool = False  # the value is a stand-in for what only the running program knows
    repeats: bool = False  # the frame before gave the same, so `before` is that of its first frame


class Chosen(NamedTuple):
    """The value in view."""

    change: Change | None = None
    title: str = ""
    frame: int = 0
    is_step: bool = False  # and not the frame's result


class Input(NamedTuple):
    name: str
    value: Shown
    assumed: bool


class Parentage(NamedTuple):
    child: str
    parent: str
    others: list[str]  # that could be its parent


class Place(NamedTuple):
    """One step among those of a frame. A loop passes a line several times."""

    line: int
    visit: int = -1


@dataclass(frozen=True)
class Watched:
    node: Node
    values: dict[int, Snapshot]  # by frame, from 1
    operands: dict[Node, dict[int, Snapshot]]


def question(document: Document) -> Question:
    section = document.code
    name = section.convention
    if name is None and document.convention != DEFAULT_CONVENTION and not marked_engine(section.text):
        name = document.convention
    settings = {each.name: each.text for each in section.settings}
    convention = document.find(name) if name else None
    request = Request(
        section.text, convention, settings, section.frames or 1, section.delta, section.wanted_for
    )
    return Question(request, section.frames is not None)


def _is_called_on_each_frame(run: Run) -> bool:
    """A lone helper is an entry too, but no engine would call it on each frame."""
    engine = run.engine
    each_frame = {engine.folded(name) for name in engine.frames.split()}
    return bool(
        run.world.callbacks
        or (run.entries and run.interpreter.grammar == "rust")
        or each_frame & set(map(engine.folded, run.entries))
    )


def trace(asked: Question, progress: Progress, *, had_frames: bool = False) -> "Trace":
    """Only a run shows whether code has frames. `had_frames`, from before an edit, saves that trial."""
    request, over_time = asked.request, replace(asked.request, frames=USUAL_FRAMES)
    if asked.is_length_given:
        return Trace(evaluate(request, progress))
    if _READS_A_CLOCK.search(without_comments(request.text)):
        return Trace(evaluate(over_time, progress))
    if had_frames:
        with suppress(Refused):  # one frame may still be possible
            if _is_called_on_each_frame(run := evaluate(over_time, progress)):
                return Trace(run)
    run = evaluate(request, progress)
    return Trace(evaluate(over_time, progress) if _is_called_on_each_frame(run) else run)


def repaired(document: Document, before: Run, after: Run) -> Document:
    """Assumed points are handed out in the order of use, so an edit of that order has to pin them."""
    if list(before.world.inputs) != list(after.world.inputs):
        for name, each in after.world.inputs.items():
            if each.assumed and (point := point_of(after.show(each.value))):
                document = code.set_input(document, name, bracketed(point))
    return code.change(document, text=after.request.text)


def point_of(value: Shown | None) -> Vec3 | None:
    """Three numbers that are not angles."""
    is_point = value and value.vector and len(value.vector) == 3 and not value.rotation
    return vec3(value.vector) if value and value.vector and is_point else None


def value_text(value: Shown, convention: Convention) -> str:
    """Text that reads back as the value. A matrix is made anew from its pose."""
    if value.matrix and (pose := value.pose):
        matrix = pose.to_matrix()[: len(value.matrix), : len(value.matrix)]
        rows = matrix.T if convention.row_vectors else matrix
        return "[" + ", ".join(f"[{bracketed(row)[1:-1]}]" for row in rows) + "]"
    if value.rotation and value.position and (pose := value.pose):
        return native_code(pose, convention, one_line=True)
    if value.rotation:
        return code.angles_text(map(math.degrees, convention.euler.from_rotation(value.rotation)))
    return f"position {bracketed(value.position)}" if value.position else bracketed(value.vector or ())


def inverted(value: Shown) -> Shown:
    assert value.rotation
    back = value.rotation.inverse()
    position = value.position and back.apply(vec3(-each for each in value.position))
    return replace(value, rotation=back, position=position)


def _is_alike(a: Shown, b: Shown) -> bool:
    return bool((a.rotation and b.rotation) or (point_of(a) and point_of(b)))


def _with_small_parts(vector: tuple[float, ...]) -> str:
    """To two decimals, or to its first digit for a part that would look like 0 and is not rounding error."""
    noise = max(1e-4, 1e-5 * max(map(abs, vector)))
    parts = (
        trimmed(part, math.ceil(-math.log10(abs(part))) if noise < abs(part) < 0.005 else 2)
        for part in vector
    )
    return f"({', '.join(parts)})"


class Trace:
    def __init__(self, run: Run) -> None:
        self.run, self.convention, self.last = run, run.convention, len(run.frames) - 1
        self._lines: dict[Node, int] = {}
        self.inputs = [Input(name, run.show(i.value), i.assumed) for name, i in run.world.inputs.items()]
        self.movers = [body.name for body in run.world.moved][:_MOST_OBJECTS]
        stride = math.ceil(len(run.frames) / _TRAIL_POINTS)
        sampled = sorted({*range(0, self.last, stride), self.last})
        self.trails: dict[str, list[tuple[int, Vec3, Rotation]]] = {name: [] for name in self.movers}
        for frame in sampled:
            for name, pose in self.objects(frame).items():
                if pose.rotation and pose.position:
                    self.trails[name].append((frame, vec3(pose.position), pose.rotation))

    def line(self, node: Node) -> int:
        if node not in self._lines:
            self._lines[node] = self.run.line(node)
        return self._lines[node]

    @cached_property
    def findings(self) -> list[LineFinding]:
        """Without those that say that an input was assumed, which its field shows."""
        of_inputs = {self.line(each.node) for each in self.run.world.inputs.values() if each.assumed}
        noted = {message for message, _ in self.run.world.notes.values()}
        return [
            each
            for each in self.run.findings
            if each.kind != "assumed" or each.line not in of_inputs or each.message in noted
        ]

    @cached_property
    def cameras(self) -> set[str]:
        return code_aims.cameras(self.run)

    @cached_property
    def lights(self) -> set[str]:
        return code_aims.lights(self.run)

    @cached_property
    def aim(self) -> Aim:
        return code_aims.objects_aim(self.run, has_camera=bool(self.cameras))

    @cached_property
    def view_aim(self) -> Aim:
        """Of the camera whose view matrix the code makes."""
        return next(reversed(code_aims.aims_of_calls(self.run)), Aim())

    def is_view(self, value: Shown) -> bool:
        views = self.run.world.views
        return bool(value.matrix and value.rotation and sum(value.matrix, ()) in views)

    def as_seen(self, value: Shown) -> Shown:
        """A view matrix is drawn as the camera whose view it is."""
        return inverted(value) if self.is_view(value) else value

    @cached_property
    def parent_choices(self) -> dict[str, Parentage]:
        """By its setting, for each moved object that could be another's child."""
        run, found = self.run, {}
        named = [body for body in run.world.bodies if body.name in run.frames[-1].poses][:_MOST_OBJECTS]
        settings = {child: name for name, child in run.world.parents.applied.items()}
        for body in named:
            others = [
                run.name_of(each.name)
                for each in named
                if (not each.descends_from(body) and each in run.world.moved) or each is body.parent
            ]
            if body in settings or (body in run.world.moved and others and not body.parent):
                name = run.name_of(body.name)
                parent = run.name_of(body.parent.name) if body.parent else NO_PARENT
                found[settings.get(body, f"{name}.parent")] = Parentage(name, parent, others)
        return found

    @cached_property
    def is_unsure(self) -> bool:
        """Whether the result may rest on an unknown call or a skipped statement."""
        return bool(self.run.outcome_step and self.run.is_unsure(self.run.outcome_step))

    @cached_property
    def moves_on_a_level(self) -> bool:
        """Whether the object that gives the result travels, and neither rises nor falls."""
        step = self.run.outcome_step
        trail = self.trails.get(step.body.name, []) if step and step.body else []
        places = [self.convention.axes.apply(place) for _, place, _ in trail]
        if not places:
            return False
        right, up, forward = (max(each) - min(each) for each in zip(*places, strict=True))
        return bool(up < 1e-3 * math.hypot(right, forward))

    @property
    def telling_line(self) -> int:
        """Where to look first: at a warning, or else at the line that gives the result."""
        warned = (each.line for each in self.findings if each.kind != "assumed" and each.line)
        return next(warned, self.line(step.node) if (step := self.run.outcome_step) else 1)

    def objects(self, frame: int) -> dict[str, Shown]:
        """Those that the code moves, at the frame's end."""
        poses = self.run.frames[frame].poses
        return {name: self.run.show(poses[name]) for name in self.movers if name in poses}

    @property
    def start_settings(self) -> dict[str, str]:
        """What makes inputs of the moved object's start, unless that is set or the code made the object."""
        step, world = self.run.outcome_step, self.run.world
        if not (step and step.body) or not (step.body is world.this or step.body.name in world.supplied):
            return {}
        owner = "" if step.body is world.this else f"{self.run.name_of(step.body.name)}."
        owner = owner or ("transform." if self.run.engine.own_name == "transform" else "")
        zeros = {f"{owner}position": "(0, 0, 0)", f"{owner}rotation": code.angles_text((0, 0, 0))}
        return {name: text for name, text in zeros.items() if name not in self.run.request.settings}

    def places(self, frame: int) -> list[Place]:
        visits: dict[int, int] = {}
        found = []
        for step in self.run.steps(frame):
            line = self.line(step.node)
            visits[line] = visits.get(line, -1) + 1
            found.append(Place(line, visits[line]))
        return found

    def index_of(self, frame: int, place: Place) -> int | None:
        """Among the frame's steps. A statement answers for all of its lines."""
        steps, text = self.run.steps(frame), self.run.request.text
        found = [index for index, step in enumerate(steps) if self.line(step.node) == place.line] or [
            index
            for index, step in enumerate(steps)
            if 0 < place.line - self.line(step.node) <= text.count("\n", step.node.start, step.node.end)
        ]
        return found[min(place.visit, len(found) - 1)] if found else None

    def change(self, step: Step) -> Change:
        run = self.run
        before = run.show(step.before) if step.before else None
        body = step.body.name if step.body else None
        after = run.show(step.value)
        is_assumed = any(
            each.assumed
            and step.node.start <= each.node.start < step.node.end
            and run.show(each.value) == after
            for each in run.world.inputs.values()
        )
        return Change(run.world.source(step.node), after, before, body, step.unsure, is_assumed)

    def change_at(self, frame: int, place: Place) -> Change | None:
        index = self.index_of(frame, place)
        if index is None:
            return None
        change = self.change(step := self.run.steps(frame)[index])
        if frame and change.before and apart(change.before, change.after) < 1e-9:
            earlier = (each for past in self.run.frames[:frame] for each in past.steps)
            first = next(
                (each for each in earlier if each.node is step.node and each.body is step.body), step
            )
            if first.before and apart(start := self.run.show(first.before), change.after) > 1e-9:
                return change._replace(before=start, repeats=True)
        return change

    def subject_at(self, frame: int, place: Place | None) -> str:
        """What a wanted value is for while this line is chosen. Empty if the line does not say."""
        run, index = self.run, self.index_of(frame, place) if place else None
        if index is None:
            return ""
        step = run.steps(frame)[index]
        if step.body and step.body.name:
            return run.subject_of(step) if step.body in run.world.moved else ""
        if run.entries and index < len(run.setup):  # a field's first value
            return ""
        last = run.subjects.get(name := run.subject_of(step))
        return name if last and last.node is step.node else f"line {self.line(step.node)}"

    @cached_property
    def subjects(self) -> list[str]:
        """Those to offer: the objects that move, and then the rotations and vectors."""
        run = self.run
        values = (
            name
            for name, step in run.subjects.items()
            if not step.body and ((value := run.show(step.value)).rotation or value.vector)
        )
        objects = (name for name in map(run.name_of, self.movers) if name in run.subjects)
        return [*objects, *islice(values, _MOST_OBJECTS)]

    def about(self, subject: str) -> Run:
        """The same run, with a wanted value compared with something else."""
        return replace(self.run, request=replace(self.run.request, subject=subject))

    def changes(self, frame: int) -> dict[int, Change]:
        """The last of each line."""
        last = {self.line(step.node): step for step in self.run.steps(frame)}
        return {line: self.change(step) for line, step in last.items()}

    def result(self, frame: int) -> Change | None:
        """What a wanted value is compared with, as it stands at the end of this frame."""
        if (last := self.run.outcome_step) is None:
            return None
        is_at_a_line = self.run.subject.startswith("line ")
        if last.body and not is_at_a_line and (pose := self.objects(frame).get(name := last.body.name)):
            return Change(self.run.name_of(name), pose, None, name, self.is_unsure)
        same = (step for step in reversed(self.run.steps(frame)) if step.node is last.node)
        return self.change(next(same, last))._replace(unsure=self.is_unsure)

    def chosen(self, frame: int, place: Place | None, watched: Watched | None) -> Chosen:
        """An expression comes before a step, and that before the result."""
        if watched and (change := self.watched_change(watched, frame)):
            return Chosen(change, change.source, frame, True)
        if place and (change := self.change_at(frame, place)):
            return Chosen(change, f"Line {place.line}: {change.source}", frame, True)
        if (change := self.result(frame)) is None:
            return Chosen(None, "The code gives no value and moves nothing", frame)
        when = f", after frame {frame + 1}" if self.last else ", at the end" if change.body else ""
        step = self.run.outcome_step
        what = f"The result of line {self.line(step.node)}" if step and not change.body else change.source
        return Chosen(change, what + when, frame)

    def brief(self, change: Change) -> str:
        """For the margin, where a pose has room only for the part that changed."""
        after, before = change.after, change.before
        if after.rotation and after.position:
            if before and before.rotation and before.rotation.angle_to(after.rotation) < 1e-9:
                if before.position != after.position:
                    return f"at {bracketed(after.position, 1 if self.convention.unit == 'cm' else 2)}"
                if after.scale and before.scale != after.scale:
                    return f"scale {bracketed(after.scale, 2)}"
            after = replace(after, position=None)
        if after.vector and not (after.rotation or after.w):
            return _with_small_parts(after.vector)
        return after.text(self.convention, 2 if after.rotation or after.vector else 3, briefly=True)

    def expression_at(self, start: int, end: int) -> Node | None:
        """The smallest that holds these characters. A function's name stands for its call."""
        nodes = [node for node in self.run.tree.walk() if node.start <= start and end <= node.end]
        found: Node | None = None
        for node in nodes:  # outer ones come first
            if node.kind in _EXPRESSIONS and not (found and self._only_names(node, found)):
                found = node
        is_target = any(node.kind in ("assign", "declare") and node.parts[0] is found for node in nodes)
        return None if is_target else found

    def _only_names(self, node: Node, around: Node) -> bool:
        """Whether it is the name of a function, a type or a namespace, and so has no value."""
        engine = self.run.engine
        is_callee = around.kind == "call" and around.parts[0] is node
        return is_callee or bool(engine.role_named(node.path)) or node.path in engine.namespaces.split()

    def watch(self, node: Node, progress: Progress) -> Watched:
        """Runs the code again for the expression, and for each operand that it may have turned."""
        run, inner = self.run, node
        while inner.kind == "unary" and inner.word == "()":
            inner = inner.parts[0]
        operands = inner.parts if inner.kind == "binary" else ()
        if inner.kind == "call":
            callee, *arguments = inner.parts
            is_method = callee.kind == "member" and not run.engine.role_named(callee.parts[0].path)
            operands = (*(callee.parts if is_method else ()), *arguments[:1])
        parsed, found = (run.tree, run.interpreter.grammar), []
        for each, share in in_turn(progress, (node, *operands)):
            watched = follow(run.request, run.engine, parsed, share, each).interpreter.watched
            found.append(watched)
        return Watched(node, found[0], dict(zip(operands, found[1:], strict=True)))

    def watched_change(self, watched: Watched, frame: int) -> Change | None:
        run, node = self.run, watched.node
        around = [step for step in run.steps(frame) if step.node.start <= node.start < step.node.end]
        key = 1 if any(step.node is each.node for step in run.setup for each in around[:1]) else frame + 1
        if key not in watched.values:
            return None
        after = run.show(watched.values[key])
        # To find the value before the turn, prefer a variable to a call, and then the value nearest the
        # result.
        ranked = [
            (not operand.path, apart(value, after), value)
            for operand, values in watched.operands.items()
            if key in values and _is_alike(value := run.show(values[key]), after)
        ]
        before = min(ranked, key=lambda each: each[:2])[2] if ranked else None
        body = next((step.body.name for step in around if step.body), None)
        return Change(run.world.source(node), after, before, body, any(step.unsure for step in around))
