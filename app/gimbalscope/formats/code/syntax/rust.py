"""Rust."""

import re
from dataclasses import replace
from itertools import islice

from gimbalscope.formats.code.syntax.common import Lowering, Parsed, with_classes_joined
from gimbalscope.formats.code.tree import NOTHING, Node


def component_type(node: Node) -> str:
    while node.kind in ("call", "member"):
        node = node.parts[0]
    return node.type or node.word


class Syntax(Lowering):
    def block(self, parsed: Parsed) -> Node:
        return self._with_value(parsed, self.each(parsed))

    def _with_value(self, parsed: Parsed, parts: list[Node]) -> Node:
        if parts and (last := self.statement(parts[-1])) is not parts[-1]:  # no semicolon follows it
            last.word, parts[-1] = "value", last
        return self.make("block", parsed, *parts, word="scope")

    def program(self, root: Parsed) -> Node:
        return Node("block", 0, 0, with_classes_joined(super().program(root).parts))

    def on_impl_item(self, parsed: Parsed) -> Node:
        return replace(self.own_class(parsed, is_copied=True), word=self.word(parsed, "type"))

    def on_type_item(self, parsed: Parsed) -> Node:
        meaning = self.named(parsed, self.word(parsed, "type")).path
        return self.make("alias", parsed, word=self.word(parsed, "name"), value=meaning)

    def on_match_expression(self, parsed: Parsed) -> Node:
        body, arms = parsed.child_by_field_name("body"), []
        for arm in body.named_children if body else ():
            pattern = arm.child_by_field_name("pattern")
            if pattern is None or pattern.child_by_field_name("condition"):
                return self.unknown(parsed)
            is_either = pattern.named_children and pattern.named_children[0].type == "or_pattern"
            values = self.each(pattern.named_children[0] if is_either else pattern)
            arms.append((values, self._with_value(arm, [self.field(arm, "value")])))
        return self.arms(parsed, self.field(parsed, "value"), arms)

    def on_struct_pattern(self, parsed: Parsed) -> Node:
        fields = [each for each in parsed.named_children if each.type == "field_pattern"]
        if not all(self.text(each).isidentifier() for each in fields):
            return self.unknown(parsed)
        return self.make("record", parsed, *map(self.name, fields))

    def on_function_item(self, parsed: Parsed) -> Node:
        listed = parsed.child_by_field_name("parameters")
        given = self.each(
            child for child in (listed.named_children if listed else ()) if child.type != "self_parameter"
        )
        parameters = (
            each if each.kind == "declare" else self.declare(parsed, each, NOTHING) for each in given
        )
        body = self.field(parsed, "body")
        if body.kind == "block" and parsed.child_by_field_name("return_type"):
            body = self.make("block", parsed, self.make("jump", parsed, body, word="return"))
        return self.function(parsed, self.word(parsed, "name"), parameters, body)

    on_closure_expression = on_function_item

    def on_parameter(self, parsed: Parsed) -> Node:
        declared = self.word(parsed, "type")
        return self.declare(
            parsed,
            self.field(parsed, "pattern"),
            NOTHING,
            declared,
            "reference" if "&mut" in declared else "",
        )

    def on_let_declaration(self, parsed: Parsed) -> Node:
        traits = "reference" if self.word(parsed, "value").startswith("&") else ""
        traits += " static" if parsed.type == "const_item" else ""
        target, value = self.field(parsed, "pattern", "name"), self.field(parsed, "value")
        node = self.declare(parsed, target, value, self.word(parsed, "type"), traits)
        if not (otherwise := self.field(parsed, "alternative")):
            return node
        return self.make("choice", parsed, self._if_some(parsed, node), NOTHING, otherwise, word="if")

    on_const_item = on_static_item = on_let_declaration

    def _if_some(self, parsed: Parsed, declaration: Node) -> Node:
        """An `Option` is its value, or none. What is not known is followed as if there is one."""
        target = declaration.parts[0]
        if target.kind in ("member", "literal"):
            return self.make("binary", parsed, declaration.parts[1], target, word="==")
        is_some = self.make("binary", parsed, target, self.make("literal", parsed), word="!=")
        found = self.statement(is_some if target.kind == "name" else self.make("literal", parsed, value=True))
        found.word = "silent"
        return self.make("block", parsed, declaration, found)

    def on_let_condition(self, parsed: Parsed) -> Node:
        return self._if_some(parsed, self.on_let_declaration(parsed))

    def on_identifier(self, parsed: Parsed) -> Node:
        return self.make("literal", parsed) if self.text(parsed) == "None" else self.name(parsed)

    def call(self, parsed: Parsed) -> Node:
        node = super().call(parsed)
        if node.parts[0].word == "spawn":
            node.parts = node.parts[0], *map(self._component, node.parts[1:])
        is_wrapped = node.parts[0].path in ("Some", "Ok", "Box.new") and len(node.parts) == 2
        return self.make("unary", parsed, node.parts[1], word="()") if is_wrapped else node

    def _component(self, node: Node) -> Node:
        """Of what is spawned, only a transform, a lens and the code's own structs are followed."""
        name = component_type(node)
        if node.kind == "list":
            return replace(node, parts=tuple(map(self._component, node.parts)))
        if not re.match("(?!Transform)[A-Z]", name) or re.search(
            rf"struct {name} ?[({{]", self._fragment.text
        ):
            return node
        kept = tuple(each for each in node.parts if each.word == "transform")
        lenses = (
            Node("keyword", node.start, node.end, (self._lens(each),), word="projection")
            for each in node.walk()
            if re.match(
                "(?:Perspective|Orthographic)Projection", each.type if each.kind == "record" else each.path
            )
        )
        return Node("record", node.start, node.end, (*kept, *islice(lenses, 1)), type=name)

    def _lens(self, node: Node) -> Node:
        fields = tuple(each for each in node.parts if each.word in ("fov", "aspect_ratio", "near", "far"))
        return Node("record", node.start, node.end, fields, type=node.type or node.path.partition(".")[0])

    def on_struct_item(self, parsed: Parsed) -> Node:
        """`struct Speed(f32);` is also a function that makes one."""
        body = parsed.child_by_field_name("body")
        if not body or body.type != "ordered_field_declaration_list":
            return NOTHING
        parts = self.make("name", parsed, word="parts")
        parameter = self.declare(parsed, parts, NOTHING, traits="rest")
        return replace(self.function(parsed, self.word(parsed, "name"), [parameter], parts), value="maker")

    def on_tuple_struct_pattern(self, parsed: Parsed) -> Node:
        return self.inner(parsed) if self.word(parsed, "type") in ("Some", "Ok") else self.unknown(parsed)

    def on_tuple_pattern(self, parsed: Parsed) -> Node:
        parts = (
            self.lower(each) if each.is_named else self.name(each)
            for each in parsed.children
            if each.is_named or each.type == "_"
        )
        return self.make("list", parsed, *parts)

    def on_scoped_identifier(self, parsed: Parsed) -> Node:
        return self.named(parsed, self.text(parsed))

    def on_generic_function(self, parsed: Parsed) -> Node:
        return self.field(parsed, "function")

    def on_field_expression(self, parsed: Parsed) -> Node:
        return self.member(parsed, self.field(parsed, "value"), self.word(parsed, "field"))

    def on_index_expression(self, parsed: Parsed) -> Node:
        return self.make("index", parsed, *self.each(parsed))

    def on_type_cast_expression(self, parsed: Parsed) -> Node:
        return self.make("cast", parsed, self.field(parsed, "value"), type=self.word(parsed, "type"))

    def on_array_expression(self, parsed: Parsed) -> Node:
        is_repeated = parsed.child_by_field_name("length")
        return self.repeated(parsed, *self.each(parsed)[:2]) if is_repeated else self.listed(parsed)

    def on_range_expression(self, parsed: Parsed) -> Node:
        if len(ends := self.each(parsed)) != 2:
            return self.unknown(parsed)
        if "..=" in self.text(parsed):
            ends[1] = self.make("binary", parsed, ends[1], self.make("literal", parsed, value=1), word="+")
        return self.make("call", parsed, self.make("name", parsed, word="range"), *ends)

    def on_struct_expression(self, parsed: Parsed) -> Node:
        fields = self.each(parsed.child_by_field_name("body"))
        return self.make(
            "record",
            parsed,
            *sorted(fields, key=lambda each: each.kind != "spread"),
            type=self.word(parsed, "name"),
        )

    def on_field_initializer(self, parsed: Parsed) -> Node:
        return self.make(
            "keyword", parsed, self.lower(parsed.named_children[-1]), word=self.text(parsed.named_children[0])
        )

    on_shorthand_field_initializer = on_field_initializer

    def on_base_field_initializer(self, parsed: Parsed) -> Node:
        return (
            NOTHING
            if self.text(parsed).endswith("default()")
            else self.make("spread", parsed, self.inner(parsed))
        )

    def on_macro_invocation(self, parsed: Parsed) -> Node:
        return self.make("call", parsed, self.make("name", parsed, word=f"{self.word(parsed, 'macro')}!"))

    on_for_expression = Lowering.for_each
    on_reference_pattern = Lowering.inner
