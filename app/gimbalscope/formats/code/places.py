"""Which of the code's vectors are positions, and the edits for a position mixed up with a direction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gimbalscope.formats.code.evaluate import Run
from gimbalscope.formats.code.inputs import SPELLINGS
from gimbalscope.formats.code.tree import Node

_NOT_A_PLACE = re.compile(
    r"(?i)dir|to_?(?:target|player|enemy|goal)|offset|euler|angle|rot|veloc|forward|fwd|scale|axis|normal"
    r"|delta|up$|right$"
)
_MAKES_A_DIRECTION = re.compile(r"(?i)sub(?:tract|vectors)?|\w*normal\w*|direction_to|cross\w*")
_TAKES_A_POINT = re.compile(r"(?i)(?:find)?look(?:ing)?_?at(?:rotation|_from_position|_?[lr]h)?|settarget")
_AIMS = re.compile(
    r"(?i)look|atan2|arctan2|fromto|rotation_(?:arc|difference)|unitvectors|twovectors|track_quat|forward\s*="
    r"|\.Rotation\(\)|ToOrientation|From[XYZ]\b|setDirection|setTarget|Quaternion\(Vector3"
)
# How each engine spells where an object is, after the object's name.
_POSITIONS = {
    "Unity": (".position",),
    "Unreal": ("->GetActorLocation()", "->GetComponentLocation()"),
    "Godot": (".global_position",),
    "Bevy": (".translation",),
    "three.js": (".position",),
    "Babylon.js": (".position",),
    "Blender": (".location",),
}
_MOST_PLACES = 4


class MixUp(NamedTuple):
    replacements: list[tuple[Node, str]]
    why: str


def aims(run: Run) -> bool:
    """Whether the code has a call that turns something to a point or along a direction."""
    return bool(_AIMS.search(run.request.text))


def _is_difference(node: Node) -> bool:
    return (node.kind == "binary" and node.word == "-") or (
        node.kind == "call" and bool(_MAKES_A_DIRECTION.fullmatch(node.parts[0].word))
    )


def named_places(run: Run) -> dict[str, tuple[float, ...]]:
    """The inputs and variables of three numbers that are not named or made as a direction."""
    directions = {run.subject_of(step) for step in run.steps(0) if any(map(_is_difference, step.node.walk()))}
    objects = {run.name_of(name) for name in run.frames[-1].poses}
    inputs = {name: run.show(each.value) for name, each in run.world.inputs.items()}
    return {
        name: value.vector
        for name, value in (inputs | run.values).items()
        if value.vector and len(value.vector) == 3 and not value.rotation
        if name not in directions | objects and not _NOT_A_PLACE.search(name)
    }


def _own_positions(run: Run) -> list[str]:
    """Of the object that the code turns, as its statements would spell it."""
    step, ends = run.outcome_step, _POSITIONS.get(run.engine.name, ())
    if not (step and step.body) or step.body is run.world.this:
        owner = "transform" if run.engine.name == "Unity" else ""
        is_in_an_object = run.engine.name in ("Unity", "Unreal", "Godot")
        return [(owner + end).lstrip(".->") for end in ends[:1] if is_in_an_object]
    held = (name for name, thing in run.world.names.held.items() if thing == step.body.name)
    owner = next(held, run.name_of(step.body.name))
    through = ".transform" if f"{owner}.transform." in run.request.text else ""
    return [owner + through + end for end in ends]


def _combined(run: Run, a: str, sign: str, b: str) -> str:
    if run.interpreter.grammar != "javascript":
        return f"{a} {sign} {b}"
    if run.engine.name == "three.js":
        return f"{a}.clone().{'sub' if sign == '-' else 'add'}({b})"
    return f"{a}.{'subtract' if sign == '-' else 'add'}({b})"


def _uses(node: Node, parent: Node, places: set[Node]) -> Iterator[tuple[Node, Node]]:
    """Each position that is read and has nothing subtracted, with what holds it."""
    if node in places:
        yield node, parent
    elif not (node.kind == "binary" and node.word == "-") and not node.word.startswith("sub"):
        for part in node.parts[node.kind in ("assign", "declare") :]:
            yield from _uses(part, node, places)


def _made_directions(run: Run, statement: Node, places: set[Node], starts: list[str]) -> Iterator[MixUp]:
    uses, source = [*_uses(statement, statement, places)], run.world.source
    for place in dict.fromkeys(source(node) for node, _ in uses):
        for start in (each for each in starts if each != place):
            replacements = []
            for node, parent in (each for each in uses if source(each[0]) == place):
                if parent.kind == "member" and parent.word.lower() in ("x", "y", "z"):
                    replacements.append((parent, f"({source(parent)} - {start}.{parent.word})"))
                    continue
                text = _combined(run, place, "-", start)
                is_operand = parent.kind in ("member", "binary", "unary") and " - " in text
                replacements.append((node, f"({text})" if is_operand else text))
            why = f"A direction is needed here, and {place} is a position. Subtract {start}, where it starts."
            yield MixUp(replacements, why)


def _made_points(run: Run, call: Node, places: set[Node], starts: list[str]) -> Iterator[MixUp]:
    source = run.world.source
    for argument in (each for each in call.parts[1:3] if each not in places and each.kind != "literal"):
        given = source(argument)
        why = f"{call.parts[0].word} takes the position to look at, and {given} is a direction."
        named = dict.fromkeys(source(each) for each in sorted(places, key=lambda each: each.start))
        ends = [each for each in named if each not in starts[:1]][:_MOST_PLACES]
        for text in ends:
            yield MixUp([(argument, text)], why)
        for start in starts[:1]:
            yield MixUp([(argument, _combined(run, start, "+", given))], f"{why} Add it to {start}.")


def mix_ups(run: Run, statements: list[Node]) -> Iterator[MixUp]:
    if not aims(run):
        return
    named = named_places(run)
    places = {
        node
        for statement in statements
        for node in statement.walk()
        if node.path in named
        or (node.path and re.fullmatch(SPELLINGS["position"], node.word) and not node.word.startswith("Get"))
        or (node.kind == "call" and re.fullmatch(r"Get\w*Location", node.parts[0].word))
    }
    starts = [*_own_positions(run), *[name for name in named if name not in run.world.inputs][:_MOST_PLACES]]
    for statement in statements:
        calls = [
            node
            for node in statement.walk()
            if node.kind == "call" and _TAKES_A_POINT.fullmatch(node.parts[0].word)
            if not node.parts[0].path.startswith("Basis.")  # Godot's takes a direction
        ]
        for call in calls:
            yield from _made_points(run, call, places, starts)
        if not calls:
            yield from _made_directions(run, statement, places, starts)
