"""Whether a variable holds whole numbers. That decides what is kept of a fraction, and what `/` gives."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gimbalscope.formats.code.inputs import words_in
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.values import Unknown, role_of
from gimbalscope.formats.code.world import World

_COUNTS = {"i", "j", "idx", "index", "count", "counter", "num"}


class NumberTypes:
    def __init__(self, world: World, grammar: str, nodes: Sequence[Node]) -> None:
        self._world, self._grammar, self._nodes = world, grammar, nodes
        self.declared: dict[str, str] = {}  # n or i, by the variable's key; empty if it takes any type

    @cached_property
    def _used_as_whole(self) -> set[str]:
        """The names used as an index or with an integer operator. `++` does not count: floats take it too."""
        operators = {"<<", ">>", "&", "|", "^", *(() if self._grammar == "c_sharp" else ("%",))}
        return {
            part.word
            for node in self._nodes
            if node.kind == "index"
            or (node.kind in ("binary", "assign") and node.word.rstrip("=") in operators)
            for part in node.parts[node.kind == "index" :]
            if part.path
        }

    @cached_property
    def _divided(self) -> set[str]:
        """The names in a division with an integer or another name, where int and float differ."""
        return {
            part.word
            for node in self._nodes
            if node.kind in ("binary", "assign") and node.word in ("/", "/=")
            for part, other in (node.parts, node.parts[::-1])
            if part.path and (other.path or other.value.__class__ is int)
        }

    def _undeclared(self, target: Node, value: Any) -> str:
        name = target.word
        if value.__class__ is not int:
            return "n"
        is_whole = name in self._used_as_whole or not _COUNTS.isdisjoint(words_in(name))
        if name in self._divided and name not in self._used_as_whole:
            self._world.node = target
            kind = "a whole number" if is_whole else "a float"
            self._world.note("assumed", f"{name} is not declared here, so it is taken as {kind}.")
        return "i" if is_whole else "n"

    def declare(self, key: str, role: str, node: Node, value: Any) -> None:
        is_inferred = self._grammar != "gdscript" or re.match(r"[^=]*:\s*=", self._world.source(node))
        if not role and is_inferred and role_of(value) == "n":
            role = "i" if value.__class__ is int else "n"
        self.declared[key] = role if role in ("n", "i") else ""

    def role_kept(self, key: str, target: Node, old: Any, value: Any) -> str:
        """What an assigned number becomes, or empty if it stays. `old` is None the first time."""
        if self._grammar not in ("cpp", "c_sharp", "gdscript"):
            return ""
        if role := self.declared.get(key):
            return role
        if old is None and key not in self.declared:
            self.declared[key] = self._undeclared(target, value)
            return self.declared[key]
        if old.__class__ is Unknown:
            return old.wanted if old.wanted in ("n", "i") else ""
        if self._grammar != "gdscript" and role_of(old) == "n":
            return "i" if old.__class__ is int else "n"
        return ""
