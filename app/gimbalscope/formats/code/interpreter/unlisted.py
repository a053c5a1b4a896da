"""Calls that an engine's record does not list: those that print, listen or move nothing, and the unknown."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from gimbalscope.formats.code.interpreter import access, library
from gimbalscope.formats.code.interpreter.assignments import Assignments
from gimbalscope.formats.code.interpreter.entities import Entities
from gimbalscope.formats.code.interpreter.overloads import NO_FIT
from gimbalscope.formats.code.interpreter.own_types import Coroutine, Function
from gimbalscope.formats.code.names import plain_name
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.values import Unknown, role_of
from gimbalscope.formats.code.world import World

SINGLES = ("single", "single_mut", "get_single", "get_single_mut")  # the one result of Bevy's query
_PASSES_ON = ("unwrap", "expect", "iter", "iter_mut", "into_inner", *SINGLES)
_PRINTS = re.compile(r"(?:Debug\.Log\w*|console\.\w+|GD\.Print|print\w*)")
_LISTENS = re.compile(
    r"(?:addEventListener|create_subscription|create_(?:wall_)?timer|createTimer|subscribe|rospy\.Subscriber"
    r"|glfwSet(?:CursorPos|Scroll)Callback|setInterval|BindAxis|BindAction)$"
)
_STEERS = re.compile("move|wheel|orientation|keydown")


def _start(world: World, *coroutines: Coroutine) -> Coroutine | None:
    for each in coroutines:
        each.start(world)
    return next(iter(coroutines), None)


def _stop(world: World, *coroutines: Coroutine) -> None:
    world.coroutines[:] = [each for each in world.coroutines if coroutines and each not in coroutines]


_COROUTINE_CALLS = {"StartCoroutine": _start, "StopCoroutine": _stop, "StopAllCoroutines": _stop}


def _listen(world: World, call: Node, arguments: Sequence[Any]) -> None:
    """Records a callback that is passed to the call, such as a message or input handler."""
    event = arguments[0] if call.parts[0].word == "addEventListener" and arguments else "move"
    for each in arguments if event.__class__ is str and _STEERS.search(event) else ():
        if each.__class__ is Function and all(each.node is not old.node for old in world.handlers):
            world.handlers[each] = call


class UnlistedCalls(Assignments):
    def __init__(self, world: World, grammar: str, tree: Node, watch: Node | None) -> None:
        super().__init__(world, grammar, tree, watch)
        self.entities = Entities(world)
        self._harmless = re.compile(
            rf"(?:.*\.)?(?:{self.engine.harmless})|\w+!|(?i:super|base)(?:\..*)?|{library.MOVES_NOTHING}"
        )

    def is_input(self, spelling: str) -> bool:
        return bool(self.engine.inputs and re.search(self.engine.inputs, spelling))

    def unlisted(self, node: Node, spelling: str, *, is_static: bool) -> Callable[[Any, list[Any]], Any]:
        """It is given the call's owner, or none, and its arguments. A static one is listed for others."""
        world, engine, (callee, *given) = self.world, self.engine, node.parts
        name = callee.word
        variables = (each.parts[0] if each.kind in ("unary", "member") else each for each in given)
        keys = {self.key(each.word) for each in variables if each.kind == "name"}

        def give_up(owner: Any, arguments: list[Any]) -> Unknown:
            is_listed = is_static or f"{role_of(owner)}:{engine.folded(name)}()" in engine.entries
            cause = f"is not known for {access.described(arguments, world)}" if is_listed else "is not known"
            # C++ may take any argument by reference, and C# and Rust say where they do.
            may_write = self.grammar == "cpp" or re.search(r"\b(?:ref|out|mut) ", world.source(node))
            world.unsure |= keys if may_write else set()
            touched = [
                owner,
                *(each for each in arguments if self.shares or may_write or role_of(each) == "O"),
            ]
            return access.give_up_on(touched, node, f"{spelling[-60:]} {cause} in {engine.name}.", world)

        def call(owner: Any, arguments: list[Any]) -> Any:
            if _PRINTS.fullmatch(spelling):
                self.printed = True
                return next((each for each in reversed(arguments) if role_of(each) not in ("s", "?")), None)
            if self.grammar == "rust" and name == "spawn" and len(given) == 1:
                return self.entities.spawn(given[0], arguments[0])
            if _LISTENS.search(spelling):
                _listen(world, node, arguments)
                return Unknown("")
            if (made := library.text_made_by(spelling, [owner, *arguments])) is not NO_FIT:
                return made
            if self._harmless.fullmatch(spelling) or name in _PASSES_ON:
                world.redraws += bool(engine.redraws and re.search(engine.redraws, spelling))
                return Unknown("")
            if name in _COROUTINE_CALLS and all(each.__class__ is Coroutine for each in arguments):
                return _COROUTINE_CALLS[name](world, *arguments)
            text = world.source(node)[:200]
            if plain_name(text) in world.settings or self.is_input(spelling):
                return Unknown(text)
            return give_up(owner, arguments)

        return call
