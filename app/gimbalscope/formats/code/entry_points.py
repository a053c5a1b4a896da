"""Which of the code's functions its engine would call."""

import re
from collections.abc import Sequence

from gimbalscope.formats.code.inputs import DELTA
from gimbalscope.formats.code.interpreter import Interpreter
from gimbalscope.formats.code.interpreter.definitions import CONSTRUCTORS
from gimbalscope.formats.code.interpreter.own_types import Function
from gimbalscope.formats.code.interpreter.statements import is_main_loop
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.world import Step, World

_BUILDERS = (*CONSTRUCTORS, "new")
_IS_ABOUT_POSES = re.compile(r"(?i)rot|transform|position|quat|look|basis")
_ASKS_FOR_FRAMES = re.compile(r"setAnimationLoop|BeforeRender|runRenderLoop|useFrame\(")


def _sets_up(function: Function, world: World) -> bool:
    """Such as Babylon's `createScene`, which its playground calls."""
    is_named = re.fullmatch(r"create\w*Scene|init|setup", function.node.word, re.IGNORECASE)
    return "javascript" in world.engine.grammars and bool(
        is_named or _ASKS_FOR_FRAMES.search(world.source(function.node))
    )


def _sets_a_name(node: Node) -> bool:
    if node.kind == "do":
        return (
            node.parts[0].kind == "assign"
            and node.parts[0].word == "="
            and node.parts[0].parts[0].kind == "name"
        )
    return node.kind == "declare"


def _is_the_point(function: Function, outer_steps: Sequence[Step], world: World) -> bool:
    """Whether this function is what to run, because the top-level code only set globals for it."""
    steps = [step for step in outer_steps if "field" not in step.node.word]
    if all(step.node.kind != "do" and step.value.role == "n" for step in steps):
        return True
    if not all(_sets_a_name(step.node) and step.node.start < function.node.start for step in steps):
        return False
    names = {
        next(each.word for each in step.node.walk() if each.kind == "name" or not each.parts)
        for step in steps
    }
    names -= {parameter.parts[0].word for parameter in function.node.parts[:-1]}
    return any(node.kind == "name" and node.word in names for node in function.node.walk()) or bool(
        not function.node.parts[:-1] and _IS_ABOUT_POSES.search(world.source(function.node))
    )


def entry_points(
    interpreter: Interpreter, outer_steps: Sequence[Step]
) -> tuple[list[Function], list[Function]]:
    """The functions that the engine would call: once, and on each frame."""
    engine, functions = interpreter.engine, interpreter.functions
    mentioned = {node.word for node in interpreter.nodes if node.kind in ("name", "member")}
    unused = [
        each
        for each in functions
        if each.node.word and each.node.word not in mentioned and not each.node.value
    ]
    built = [each for each in functions if each.kind and each.kind.is_built]
    functions = [each for each in functions if each not in built or each.node.word not in _BUILDERS]
    # Once the code calls one method of what it builds, the others are a library that it has no use for.
    is_used = any(each.node.word in mentioned for each in built if each in functions)
    functions = [each for each in functions if not (is_used and each in built)]
    unused = [each for each in unused if each in functions]

    def called(names: str) -> list[Function]:
        return [
            each
            for name in names.split()
            for each in functions
            if engine.folded(each.node.word) == engine.folded(name)
            and (each in unused or engine.has_own_object or interpreter.grammar == "rust")
        ]

    world = interpreter.world
    starts = [each for each in functions if each.node.word in _BUILDERS] + called(engine.starts)
    frames = [*world.handlers, *called(engine.frames), *world.callbacks]
    starts += (each for each in unused if any(is_main_loop(node, world) for node in each.node.walk()))
    if not engine.has_own_object:
        starts += (each for each in unused if each not in (*starts, *frames) and _sets_up(each, world))
    others = [
        each
        for each in (functions if interpreter.grammar == "rust" else unused)
        if each not in (*starts, *frames)
    ]
    takes_time = [
        each
        for each in others
        if any(DELTA.fullmatch(p.parts[0].word) or "Res<Time" in p.type for p in each.node.parts[:-1])
    ]
    if interpreter.grammar == "rust":
        calls = {node.parts[0].word for node in interpreter.nodes if node.kind == "call"}
        others = [each for each in others if each.node.word not in (*calls, "main") and each.node.word]
        others = others or [each for each in functions if each.node.word == "main"]
        takes_time = [
            each
            for each in others
            if each in takes_time or any(re.search("Query|Single", p.type) for p in each.node.parts[:-1])
        ]
        return [*starts, *(each for each in others if each not in takes_time)], [*frames, *takes_time]
    # Code that is only helpers is followed from the last that nothing else calls.
    turning = [each for each in others if _IS_ABOUT_POSES.search(world.source(each.node))] or others
    lone = [each for each in turning[-1:] if not starts and _is_the_point(each, outer_steps, world)]
    frames = frames or takes_time[-1:] or lone
    waiting = [each for each in frames if interpreter.waits(each.node.parts[-1]) and each in others]
    starts, frames = starts + waiting, [each for each in frames if each not in waiting]
    for each, call in world.handlers.items():
        world.node = call
        world.note(
            "assumed", f"{each.node.word or 'This function'} is taken to be called once on each frame."
        )
    for each in others:
        if (
            each not in (*starts, *frames)
            and not each.has_run
            and not each.node.word.startswith("OnDrawGizmos")
            and each.node.word not in _BUILDERS
            and _IS_ABOUT_POSES.search(world.source(each.node))
        ):
            world.node = each.node
            world.note("skipped", f"Nothing here calls {each.node.word}, so it was not followed.")
    return starts, frames


def has_begun(callback: Function, interpreter: Interpreter) -> bool:
    """The usual animate() is called once by hand, and that is its first frame."""
    node = callback.node
    called = {each.parts[0].word for each in node.walk() if each.kind == "call"}
    return any(
        each.node is node or (each.node.word in called and each.node.start <= node.start < each.node.end)
        for each in interpreter.functions
        if each.has_run
    )
