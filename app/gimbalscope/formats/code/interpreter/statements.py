"""Statements and the flow between them. Each that gives a value is recorded as a step."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from gimbalscope.formats.code.interpreter import access, lists
from gimbalscope.formats.code.interpreter.calls import Calls
from gimbalscope.formats.code.interpreter.expressions import Compute
from gimbalscope.formats.code.interpreter.own_types import Coroutine, Function, Jump
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.values import BLANK, Unknown, role_of
from gimbalscope.formats.code.world import World

_RUNS_UNTIL_CLOSED = re.compile(r"WindowShouldClose|(?:::|\.)ok\(\)|is_shutdown\(\)")
_ENDS_A_FRAME = re.compile(r"Swap(?:Buffers|Window)\(|display\.flip\(")


def is_main_loop(node: Node, world: World) -> bool:
    """A program's own loop over its frames."""
    if node.kind != "while" or node.parts[2]:
        return False
    test, body = map(world.source, node.parts[:2])
    return bool(_RUNS_UNTIL_CLOSED.search(test) or _ENDS_A_FRAME.search(body))


class Statements(Calls):
    def __init__(self, world: World, grammar: str, tree: Node, watch: Node | None) -> None:
        super().__init__(world, grammar, tree, watch)
        self._last = tree
        while self._last.kind == "block" and self._last.parts:
            self._last = self._last.parts[-1]

    def _do(self, node: Node) -> Compute:
        world, expression = self.world, node.parts[0]
        compute = self.compile(expression)
        is_shown = (
            node is self._last
            or node.word in ("value", "silent")
            or ">>>" in world.text
            or "In [" in world.text
        )
        may_be_lost = (
            not is_shown
            and expression.kind in ("call", "binary", "unary")
            and expression.word not in ("&&", "||")
        )
        settles = expression.kind in ("name", "member") and is_shown

        def do() -> Any:
            world.spend(node)
            effects, self.printed, self.before = len(world.steps) + world.stores, False, None
            value = world.settle(compute()) if settles else compute()
            if (
                may_be_lost
                and world.change is None
                and effects == len(world.steps) + world.stores
                and not self.printed
                and role_of(value) in (*BLANK, "A")
            ):
                world.node = node
                world.note(
                    "discarded",
                    "This gives a new value and changes nothing, and that value is not kept. Assign it.",
                )
            if value.__class__ is Coroutine and not value.has_started:
                world.node = node
                world.note("discarded", "A coroutine does nothing until it is given to StartCoroutine.")
            if node.word != "silent":
                world.record(node, value, self.before)
            return value

        return do

    def _block(self, node: Node) -> Compute:
        world = self.world
        scope = None
        if node.word == "scope":
            with self._scope() as scope:
                for part in (each for each in node.parts if each.kind == "function" and each.word):
                    self._declare_names(Node("name", part.start, part.end, word=part.word))
                parts = [self._part(part) for part in node.parts]
        else:
            parts = [self._part(part) for part in node.parts]
        # Functions may be called before the line that defines them.
        is_definition = [
            (part.kind == "function" and self.grammar != "python") or part.word in ("enum", "accessors")
            for part in node.parts
        ]
        parts = [
            part for _, part in sorted(zip(is_definition, parts, strict=True), key=lambda pair: not pair[0])
        ]
        gives_value = self.grammar == "rust"

        def block() -> Any:
            doubt, value = world.doubt, None
            if scope is not None and scope.visit:
                scope.begin()
            for part in parts:
                world.doubt = doubt
                value = part()
            world.doubt = world.doubt if gives_value else doubt
            return value if gives_value else None

        return block

    def _part(self, node: Node) -> Compute:
        if node.kind != "unknown":
            return self.compile(node)
        skipped, world = self._unknown(node), self.world
        names = [(name, self.key(name)) for name in set(re.findall(r"\w+", world.source(node)))]

        def skip() -> None:
            """Whatever it mentions may have been changed by it."""
            skipped()
            for name, key in names:
                if key in self.variables:
                    world.unsure.add(key)
                    access.mark_unsure([self.variables[key]])
                for body in world.bodies:
                    body.unsure |= body.name == name or (
                        body is world.this
                        and any(
                            f"O:{self.engine.folded(name)}{end}" in self.engine.entries for end in ("", "()")
                        )
                    )

        return skip

    def _rounds(self, node: Node, body: Compute, each_round: Iterator[object]) -> None:
        for _ in each_round:
            self.world.spend(node)
            try:
                body()
            except Jump as jump:
                if jump.word == "return":
                    raise
                if jump.word == "break":
                    return

    def _while(self, node: Node) -> Compute:
        if is_main_loop(node, self.world):
            return self._main_loop(node)
        rounds, body = self._while_rounds(node), self.compile(node.parts[1])
        return lambda: self._rounds(node, body, rounds())

    def _main_loop(self, node: Node) -> Compute:
        """Compiles a main loop: each iteration is one frame, and the code after the loop never runs."""
        world, body = self.world, self.compile(node.parts[1])
        is_open = _RUNS_UNTIL_CLOSED.search(world.source(node.parts[0])) or not node.parts[0]
        test = None if is_open else self.compile(node.parts[0])
        has_ended = False

        def one_round(*_: object) -> None:
            nonlocal has_ended
            has_ended = has_ended or (test is not None and not self.is_true(test()))
            try:
                if not has_ended:
                    body()
            except Jump as jump:
                has_ended = jump.word != "continue"

        def start() -> None:
            world.has_own_rate |= "sleep" in world.source(node).lower()
            function = Node("function", node.start, node.end, (node.parts[1],), "the main loop")
            world.on_each_frame(Function(function, one_round))
            raise Jump("return", None)

        return start

    def _while_rounds(self, node: Node) -> Callable[[], Iterator[None]]:
        test, step = self.compile(node.parts[0]), self.compile(node.parts[2])

        def rounds() -> Iterator[None]:
            is_first = node.word == "after"
            while is_first or not node.parts[0] or self.is_true(test()):
                is_first = False
                yield
                steps = len(self.world.steps)
                step()
                del self.world.steps[steps:]  # the counter's step is never what a loop is for

        return rounds

    def _looped(self, loop: Node, target: Node, source: Node) -> Callable[[], Iterator[None]]:
        compute = self.compile(source)
        self._declare_names(target)
        bind, world, key = self._binder(target), self.world, self.key(target.word)
        scope = self.scopes[-1] if self.scopes and self.grammar != "python" else None

        def rounds() -> Iterator[None]:
            value = compute()
            items = self.items(value)
            if role_of(value) == "n" and 0 <= value <= lists.LONGEST_LIST:  # GDScript's `for i in 3`
                items = list(range(int(value)))
            elif items is None:
                if self.grammar != "rust" or value.__class__ is not Unknown:
                    world.node = source
                    world.note(
                        "assumed",
                        f"{world.source(source)[:60]} is not known here, so the loop is run for one item.",
                    )
                items = [Unknown("")]
            for place, item in enumerate(items):
                if scope is not None and scope.visit:
                    scope.begin()
                bind(item if loop.word == "reference" else self.stored(item))
                try:
                    yield
                finally:  # a number is not changed in place, so it is written back
                    if loop.word == "reference" and role_of(item) == "n" and value.__class__ is list:
                        value[place : place + 1] = [self.variables[key]]

        return rounds

    def _for(self, node: Node) -> Compute:
        if self.grammar == "python":
            rounds, body = self._looped(node, *node.parts[:2]), self.compile(node.parts[2])
        else:
            with self._scope():
                rounds, body = self._looped(node, *node.parts[:2]), self.compile(node.parts[2])
        return lambda: self._rounds(node, body, rounds())

    def _each(self, node: Node) -> Compute:
        with self._scope():
            rounds, value, test = (
                self._looped(node, *node.parts[1:3]),
                self.compile(node.parts[0]),
                self.compile(node.parts[3]),
            )

        def gather() -> list[Any]:
            found: list[Any] = []
            self._rounds(
                node,
                lambda: found.append(value()) if not node.parts[3] or self.is_true(test()) else None,
                rounds(),
            )
            return found

        return gather

    def _jump(self, node: Node) -> Compute:
        compute = self.compile(node.parts[0]) if node.parts else lambda: None

        def jump() -> None:
            value = compute()
            if node.parts and node.parts[0].kind != "block":
                self.world.record(node, value)
            raise Jump(node.word, value)

        return jump

    def _alias(self, node: Node) -> Compute:
        return self._nothing(node)

    def _global(self, node: Node) -> Compute:
        if self.scopes:
            self.scopes[-1][node.word] = self.key(node.word)
        return self._nothing(node)
