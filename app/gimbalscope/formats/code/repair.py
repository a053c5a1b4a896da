"""Searches for edits after which the code gives the value that was wanted."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.vectors import vec3
from gimbalscope.formats.code.edits import Change, Edit, Editor, edited, together
from gimbalscope.formats.code.emit import Angle
from gimbalscope.formats.code.evaluate import Request, Run, follow
from gimbalscope.formats.code.inputs import pose_in
from gimbalscope.formats.code.recognise import NOT_UNDERSTOOD
from gimbalscope.formats.code.shown import Shown, WantedAim, apart
from gimbalscope.formats.code.syntax import parse
from gimbalscope.formats.code.tree import Node, line_of
from gimbalscope.formats.text.expression import evaluate
from gimbalscope.formats.text.reader import read_numbers, read_point

MOST_REPAIRS, MOST_EDITS = 6, 600
_CLOSE = math.radians(0.15)  # what the digits of a print leave open
_NEAR = math.radians(15)  # what turning a ghost by hand leaves open
_SKETCH_FRAMES, _MOST_CONFIRMED = 6, 10
_PAIR_WORK = 25_000  # in steps, where parsing ten characters counts as one


class Repair(NamedTuple):
    message: str
    code: str
    residual_deg: float
    run: Run
    is_constant: bool = False


def wanted_from(text: str, run: Run) -> Shown:
    """Any text that can be pasted, as a value of the kind that the code gives."""
    got, step = run.outcome, run.outcome_step
    if run.lacks_subject:
        known = ", ".join([*run.subjects][-12:]) or "nothing"
        raise Refused("unknown", f"The code gives no value for {run.subject}. It does for {known}.")
    if got is None or step is None:
        raise Refused("empty", "The code gives no value to compare with.")
    if got.number is not None:
        return Shown(got.type, number=evaluate(text.strip()))
    if got.vector and len(got.vector) == 3 and not got.rotation and re.search(r"(?i)quat|rotator", text):
        raise Refused("unreadable", "This is a rotation, and the code gives a vector there.")
    if got.w is not None:
        x, y, z, *w = read_numbers(text, (3, 4), "wanted vector")
        return Shown(got.type, vector=(x, y, z), w=w[0] if w else None)
    if got.vector and not got.rotation:
        return Shown(got.type, vector=tuple(read_numbers(text, (len(got.vector),), "wanted vector")))
    before = step.before and run.show(step.before)
    only_moves = (
        before and before.rotation and got.rotation and before.rotation.angle_to(got.rotation) < 1e-12
    )
    is_place = re.search(r"(?i)posi|locat|transl|origin|X=\S+ Y=\S+ Z=\S+$", text.strip())
    if got.position and (is_place or (only_moves and before and before.position != got.position)):
        try:
            return Shown("position", position=read_point(text))
        except Refused:  # then it is more than a point
            pass
    pose = pose_in(text, run.convention)[0]
    return Shown(got.type, rotation=pose.rotation, position=pose.position if got.position else None)


def residual(got: Shown | None, wanted: Shown) -> float:
    """In radians. A distance counts as the angle that it spans, seen from the wanted value's length."""

    def spanned(a: Sequence[float] | None, b: Sequence[float]) -> float:
        return math.dist(a, b) / max(math.hypot(*b), 1.0) if a and len(a) == len(b) else math.inf

    if got is None or got.is_nan:
        return math.inf
    if wanted.number is not None:
        return spanned(None if got.number is None else [got.number], [wanted.number])
    if wanted.vector and wanted.w is not None:
        return spanned((*(got.vector or ()), got.w or 0.0), (*wanted.vector, wanted.w))
    if wanted.vector and not wanted.rotation:
        return spanned(got.vector, wanted.vector)
    turned = (wanted.turn_from(got) if got.rotation else math.inf) if wanted.rotation else 0.0
    return max(turned, spanned(got.position, wanted.position) if wanted.position else 0.0)


def _rerun(run: Run, request: Request) -> Run | None:
    """None if the edit broke the code. Inputs keep their values, which would else follow the order of use."""
    try:
        again = follow(request, run.engine, parse(request.text, (run.interpreter.grammar,)), earlier=run)
    except Refused:
        return None
    unknown = [sum(kind in NOT_UNDERSTOOD for kind, _ in each.world.notes) for each in (run, again)]
    # An edit may ask for another part of a known object, but invent no name.
    owners = {name.partition(".")[0] for name in (*run.world.inputs, *run.world.supplied)}
    owners |= run.world.names.held.keys()
    invents = any(name.partition(".")[0] not in owners for name in again.world.inputs)
    return None if invents or again.lacks_subject or unknown[1] > unknown[0] else again


def _first_frame_change(run: Run, again: Run) -> float:
    """Of two edits that end alike, the one that starts as the code did likelier moves rightly between."""
    old, new = run.frames[0].poses, again.frames[0].poses
    names = old.keys() & new.keys() if len(run.frames) > 1 else ()
    moved = sum(
        apart(run.show(old[name]), run.show(new[name]), run.convention.metres_per_unit) for name in names
    )
    return min(moved / 4, 0.4)


def _quoted(code: str) -> str:
    """A string in the code has quotes of its own."""
    is_string = len(code) > 1 and code[0] == code[-1] and code[0] in "'\"" and code.count(code[0]) == 2
    return f"“{code[1:-1] if is_string else code}”"


def _sentence(text: str, edit: Edit) -> str:
    start, end = edit.changes[0].start, edit.changes[-1].end
    old, new = text[start:end], edited(text, edit.changes)[start : end - len(text) or None]
    lines = sorted({line_of(text, each.start) for each in edit.changes})
    if len(lines) > 1 and edit.kind == "sequence":
        return f"Swap lines {lines[0]} and {lines[1]}: {edit.reason}."
    is_short = len(old + new) < 70 and "\n" not in old
    what = (
        f"add “{new.strip(', ')}”"
        if not old
        else f"{_quoted(old)} becomes {_quoted(new)}"
        if is_short
        else ""
    )
    reason = edit.sentence
    where = f"Lines {lines[0]} to {lines[-1]}" if len(lines) > 1 else f"Line {lines[0]}"
    return f"In line {lines[0]}, {what}. {reason}" if what else f"{where}: {reason}"


def _constant(run: Run, editor: Editor, wanted: Shown) -> Iterator[tuple[str, str]]:
    """Code with a fixed turn about the object's own axes after the last, and that turn in words."""
    got, step, style = run.outcome, run.outcome_step, run.engine.style
    if not (got and got.rotation and wanted.rotation and step):
        return
    axis, angle = (got.rotation.inverse() * wanted.rotation).to_axis_angle()
    words = (
        f"{math.degrees(angle):.4g}° about its own "
        f"({', '.join(f'{round(each, 3) + 0.0:g}' for each in axis)})"
    )
    parts = (
        editor.respelt(style.value(vec3(round(each, 6) for each in axis), 6)),
        style.value(Angle(round(angle, 9)), 7),
    )
    parts = parts[0], re.sub(r"(\.\d{5})\d+", r"\1", parts[1])
    last = step.node.parts[-1]
    for value in (last, *last.parts[:0:-1]):
        if editor.role(value) == "Q":
            turn = editor.respelt(style.templates["about"]).format(*parts)
            spelt = editor.source(value) if value.word == "*" else editor.tight(value)
            yield (
                edited(editor.text, [Change(value.start, value.end, style.call("multiply", spelt, turn))]),
                words,
            )
    if step.body and "turn" in style.templates:
        owner = run.name_of(step.body.name)
        start = editor.text.rfind("\n", 0, step.node.start) + 1
        indent = re.split(r"\S", editor.text[start:], maxsplit=1)[0]
        end = step.node.end + editor.text.startswith(";", step.node.end)
        closing = "" if editor.text[end - 1] == ";" else style.end
        turn = editor.respelt(style.templates["turn"]).format(owner, *parts)
        line = f"{closing}\n{indent}{turn}{style.end}"
        yield edited(editor.text, [Change(end, end, line)]), words


def _as_wanted(got: Shown, wanted: Shown) -> Shown:
    """Only the parts that are compared."""
    aim = wanted.aim and WantedAim(wanted.aim.nose)
    rotation, position = wanted.rotation and got.rotation, wanted.position and got.position
    return replace(got, rotation=rotation, position=position, aim=aim)


class _Search:
    """Tries edits: for a long run first in a sketch of a few long frames, where correct code ends alike."""

    def __init__(self, run: Run, wanted: Shown) -> None:
        self.run, self.wanted, self.gap = run, wanted, residual(run.outcome, wanted)
        self.fits: list[tuple[bool, float, Repair]] = []
        self.sketch = run
        request = run.request
        if request.frames > 2 * _SKETCH_FRAMES:
            delta = request.delta * request.frames / _SKETCH_FRAMES
            sketch = _rerun(run, replace(request, frames=_SKETCH_FRAMES, delta=delta))
            if (
                sketch
                and run.outcome
                and residual(sketch.outcome, _as_wanted(run.outcome, wanted)) < self.gap / 3
            ):
                self.sketch = sketch
        self._promising: list[tuple[float, float, str, tuple[Edit, ...]]] = []

    @property
    def is_settled(self) -> bool:
        return any(not is_rough for is_rough, _, _ in self.fits)

    def attempt(self, changes: Sequence[Change], *edits: Edit) -> bool:
        """Whether they change the outcome at all."""
        sketch, code = self.sketch, edited(self.run.request.text, changes)
        if (again := _rerun(self.run, replace(sketch.request, text=code))) is None:
            return False
        if sketch is self.run:
            self._judge(again, edits)
        changes_it = not (again.outcome and sketch.outcome) or residual(again.outcome, sketch.outcome) > 1e-9
        if sketch is not self.run and changes_it:
            left = residual(again.outcome, self.wanted)
            self._promising.append((round(left, 2), sum(each.cost for each in edits), code, edits))
        return changes_it

    def confirm(self, progress: Progress, most: int | None = _MOST_CONFIRMED) -> None:
        """Runs those that came closest in the sketch again, frame by frame."""
        self._promising.sort(key=lambda each: each[:2])
        chosen = self._promising[:most]
        del self._promising[:most]
        for done, (left, _, code, edits) in enumerate(chosen):
            progress(done / len(chosen))
            if self.is_settled and left > chosen[0][0] + self.gap / 2:
                return
            if again := _rerun(self.run, replace(self.run.request, text=code)):
                self._judge(again, edits)

    def _judge(self, again: Run, edits: Sequence[Edit]) -> None:
        if (left := residual(again.outcome, self.wanted)) > max(_CLOSE, min(_NEAR, self.gap / 2)):
            return
        in_order, text = sorted(edits, key=lambda each: each.changes), self.run.request.text
        message = " ".join(_sentence(text, edit) for edit in in_order)
        cost = sum(edit.cost for edit in edits) + sum(kind != "assumed" for kind, _ in again.world.notes)
        cost += (10 * left if left > _CLOSE else 0) + _first_frame_change(self.run, again)
        if self.wanted.aim:  # of two that aim alike, the more upright is likelier
            cost += residual(again.outcome, replace(self.wanted, aim=None)) / 4
        self.fits.append(
            (left > _CLOSE, cost, Repair(message, again.request.text, math.degrees(left), again))
        )


def _touches(edit: Edit, data: Sequence[Node]) -> bool:
    """Moving a statement, or an expression round it, leaves the data as it is."""
    return edit.kind != "sequence" and any(
        node.start <= change.start and change.end <= node.end for node in data for change in edit.changes
    )


def find_repairs(
    run: Run, wanted: Shown, progress: Progress = unwatched, data: Sequence[Node] = ()
) -> list[Repair]:
    """Best first: single edits, or else pairs; and a constant only where no edit of the logic fits.

    `data` is the code that the wanted value was worked out from, which is never edited.
    """
    if residual(run.outcome, wanted) <= _CLOSE:
        return []
    text, editor, search = run.request.text, Editor(run), _Search(run, wanted)
    singles, effective = [each for each in editor.edits() if not _touches(each, data)][:MOST_EDITS], []
    for done, edit in enumerate(singles):
        progress(0.4 * done / len(singles))
        # Some edits show only once another has been made, such as an order when one side is still unrotated.
        if search.attempt(edit.changes, edit) or edit.kind in ("product", "space"):
            effective.append(edit)
    search.confirm(lambda share: progress(0.4 + 0.1 * share))
    if not search.fits:  # the sketch may have misled
        search.confirm(lambda share: progress(0.5 + 0.1 * share), None)
    if not search.is_settled:
        work = len(text) / 10 + sum(len(frame.steps) for frame in search.sketch.frames)
        pairs = heapq.nsmallest(
            int(_PAIR_WORK / work), combinations(effective, 2), key=lambda pair: pair[0].cost + pair[1].cost
        )
        for done, pair in enumerate(pairs):
            progress(0.6 + 0.3 * done / len(pairs))
            if changes := together(text, *pair):
                search.attempt(changes, *pair)
            if len(search.fits) >= 3 and search.is_settled:
                break
        search.confirm(lambda share: progress(0.9 + 0.1 * share))
    best_first = sorted(search.fits, key=lambda each: each[:2])
    repairs = [repair for is_rough, _, repair in best_first if is_rough != search.is_settled]
    for code, words in () if search.is_settled else _constant(run, editor, wanted):
        again = _rerun(run, replace(run.request, text=code))
        if again and (left := residual(again.outcome, wanted)) <= _CLOSE:
            message = (
                f"Add a constant turn of {words}. That is right if the model itself was built facing "
                "another way; otherwise it fits these inputs only."
            )
            return [*repairs[: MOST_REPAIRS - 1], Repair(message, code, math.degrees(left), again, True)]
    return repairs[:MOST_REPAIRS]


def verdict(run: Run, wanted: Shown, repairs: Sequence[Repair]) -> str:
    edits = [each for each in repairs if not each.is_constant]
    if residual(run.outcome, wanted) <= _CLOSE:
        return (
            "The code already faces this way. Roll is not compared."
            if wanted.aim
            else "The code already gives this value."
        )
    if not edits:
        ending = ", but a constant does." if repairs else "."
        may_be_stale = run.request.settings and not wanted.aim  # facing a target follows the inputs
        stale = " If you changed the inputs, update the wanted value too." if may_be_stale else ""
        return f"No small edit of the logic gives this value{ending}{stale}"
    if edits[0].residual_deg > math.degrees(_CLOSE):
        return f"No edit gives exactly this value. The first comes within {edits[0].residual_deg:.2g}° of it."
    if len(edits) == 1:
        return "One edit gives this value."
    return "Several edits give this value; the likeliest is first. Other inputs may tell them apart."
