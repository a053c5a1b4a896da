"""Functions that wait: Unity's coroutines, and GDScript's await."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from gimbalscope.formats.code.interpreter.expressions import Compute
from gimbalscope.formats.code.interpreter.own_types import Coroutine, Jump
from gimbalscope.formats.code.interpreter.statements import Statements
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.values import role_of
from gimbalscope.formats.code.world import World

Resumable = Callable[[], Iterator[Any]]


class Coroutines(Statements):
    def __init__(self, world: World, grammar: str, tree: Node, watch: Node | None) -> None:
        super().__init__(world, grammar, tree, watch)
        self._has_waits = any(node.kind == "wait" for node in self.nodes)

    def waits(self, node: Node) -> bool:
        return self._has_waits and (
            node.kind == "wait" or (node.kind != "function" and any(map(self.waits, node.parts)))
        )

    def _wait(self, node: Node) -> Compute:
        """A wait that is not a statement of a function cannot be followed, and is reported as skipped."""
        return lambda: self.world.give_up(
            "skipped", node, "This waits, which is followed only in a function."
        )

    def coroutine(self, body: Node, keys: Sequence[str]) -> Compute:
        """`keys` are its local variables, which each running copy keeps for itself."""
        run, variables = self._resumable(body), self.variables

        def rounds(kept: dict[str, Any]) -> Iterator[Any]:
            variables.update(kept)
            with suppress(Jump):
                for awaited in run():
                    kept = {key: variables[key] for key in keys if key in variables}
                    yield awaited
                    variables.update(kept)

        def create() -> Coroutine:
            made = Coroutine(body, rounds({key: variables[key] for key in keys if key in variables}))
            if self.grammar == "gdscript":  # Unity's waits for StartCoroutine
                made.start(self.world)
            return made

        return create

    def _pause(self, node: Node) -> Resumable:
        world, compute = self.world, self.compile(node.parts[0])
        is_a_frame = re.search(r"(?:process|physics|idle)_frame$", world.source(node))

        def pause() -> Iterator[Any]:
            awaited: Any = None if is_a_frame else compute()
            if awaited.__class__ is Coroutine:
                awaited.start(world)
                while awaited in world.coroutines:
                    yield 0.0
            elif role_of(awaited) == "WAIT":
                yield awaited.data
            else:
                if role_of(awaited) not in ("none", "n"):
                    world.give_up("skipped", node, "How long this waits is not known. One frame is taken.")
                yield 0.0

        return pause

    def _resumable(self, node: Node) -> Resumable:
        if node.kind == "wait":
            return self._pause(node)
        if node.kind == "do" and node.parts[0].kind == "wait":
            return self._pause(node.parts[0])
        if not self.waits(node) or node.kind not in ("block", "choice", "while", "for"):
            compute = self._part(node)

            def at_once() -> Iterator[Any]:
                self.world.doubt = False
                compute()
                return iter(())

            return at_once
        if node.kind == "choice":
            test, (chosen, otherwise) = self.compile(node.parts[0]), map(self._resumable, node.parts[1:])
            return lambda: chosen() if self.is_true(test()) else otherwise()
        with self._scope():
            if node.kind == "block":
                parts = [self._resumable(part) for part in node.parts]
                return lambda: (awaited for part in parts for awaited in part())
            is_while = node.kind == "while"
            rounds = self._while_rounds(node) if is_while else self._looped(node, *node.parts[:2])
            body = self._resumable(node.parts[1 if is_while else 2])

        def loop() -> Iterator[Any]:
            for _ in rounds():
                self.world.spend(node)
                try:
                    yield from body()
                except Jump as jump:
                    if jump.word == "return":
                        raise
                    if jump.word == "break":
                        return

        return loop
