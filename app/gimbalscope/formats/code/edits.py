"""The small edits of a user's own code that undo the usual slips, each in the user's spelling."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from gimbalscope.formats.code.evaluate import Run
from gimbalscope.formats.code.inputs import DELTA, SPELLINGS
from gimbalscope.formats.code.places import mix_ups
from gimbalscope.formats.code.tree import Node
from gimbalscope.formats.code.values import role_of

_TURNS = ("Q", "M", "M3", "T", "A", "AA", "O")
_ANGLE_NAME = re.compile(r"(?i)rot|euler|angle|yaw|pitch|roll|theta|heading|speed")
_INVERTS = re.compile(r"(?i)(?:\w*_|get|xm\w+)?(?:inverse|invert|inverted|inv|conjugated?|transposed?)|t")
_CONVERTS = re.compile(r"(?i)\w*(?:deg\w*?(?:2|to)_?rad|rad\w*?(?:2|to)_?deg|radians|degrees)\w*")
# For each kind of slip: how unusual it is, and why the edit helps.
_KINDS = {
    "discarded": (0.5, "the call gives a new value, which must be kept"),
    "units": (0.9, "this angle is in the other unit, degrees against radians, wherever it is used"),
    "forward": (0.95, "it faced directly away, because forward is the other way along Z"),
    "unit": (1.0, "the angle was in the other unit, degrees against radians"),
    "product": (
        1.0,
        "rotations do not commute: one side turns about the object's own axes, the other about the world's",
    ),
    "subtraction": (1.0, "the direction from A to B is B − A, and this subtracted the other way round"),
    "position": (1.05, "a position and a direction were mixed up"),
    "space": (1.1, "local and world axes differ once the object or its parent has turned"),
    "rate": (1.1, "a speed must be scaled by the time that the frame took"),
    "angles": (1.1, "the parts of a quaternion are not angles"),
    "parts": (1.2, "w is first in some libraries, and last in others"),
    "inverse": (1.3, "it turned the opposite way: from the frame that it should have led to"),
    "order": (1.4, "the same three angles give another rotation in another order"),
    "point": (1.4, "a point moves with the origin, and a direction only turns"),
    "local axis": (1.4, "an object's own axis leaves the world's once it has turned"),
    "arguments": (1.5, "these two were given in each other's place"),
    "length": (1.5, "this call expects vectors of length one"),
    "path": (1.5, "the two take different paths between the rotations"),
    "away": (1.55, "the direction did lead to the target; reversed, it turns the other end to the target"),
    "sign": (1.6, "it went in the opposite direction"),
    "sequence": (1.7, "the result depends on which of these comes first"),
    "axis": (1.9, "it used another axis than was meant"),
}


class Change(NamedTuple):
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    kind: str
    changes: tuple[Change, ...]  # in the text's order
    why: str = ""  # a sentence, where it can say more than its kind

    @property
    def cost(self) -> float:
        return _KINDS[self.kind][0]

    @property
    def reason(self) -> str:
        return _KINDS[self.kind][1]

    @property
    def sentence(self) -> str:
        return self.why or f"{self.reason[0].upper()}{self.reason[1:]}."


def edited(text: str, changes: Sequence[Change]) -> str:
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def together(text: str, a: Edit, b: Edit) -> tuple[Change, ...] | None:
    """Both at once, also where one lies inside what the other moves or wraps. None if they clash."""
    if not any(
        (x.start < y.end and y.start < x.end) or x.start == y.start for x in a.changes for y in b.changes
    ):
        return (*a.changes, *b.changes)
    for outer, inner in ((a, b), (b, a)):
        for start, end, _ in outer.changes:
            if all(start <= each.start and each.end <= end for each in inner.changes):
                old = text[start:end]
                new = edited(
                    old, [Change(each.start - start, each.end - start, each.text) for each in inner.changes]
                )
                if any(old in each.text for each in outer.changes):
                    return tuple(each._replace(text=each.text.replace(old, new, 1)) for each in outer.changes)
    return None


class Editor:
    """Knows from a run what type each expression had."""

    def __init__(self, run: Run) -> None:
        self.run, self.text, self.style = run, run.request.text, run.engine.style
        self.sites = {node: site for node, site in run.interpreter.sites.items() if site.signature}
        self.variables = {key.partition("#")[0]: role_of(value) for key, value in run.world.variables.items()}
        steps = (*run.setup, *(step for frame in run.frames for step in frame.steps))
        self.statements = dict.fromkeys(step.node for step in steps)
        # Those that gave no step may still have mattered, such as a call of the code's own helper.
        self.statements |= {
            node: None
            for node in run.tree.walk()
            if node.kind == "do" and any(each in self.sites for each in node.walk())
        }
        self.warned = {(each.kind, each.line) for each in run.findings}
        self.is_pascal_case = run.engine.ignores_case and run.interpreter.grammar == "c_sharp"

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def tight(self, node: Node) -> str:
        is_loose = node.kind in ("binary", "choice", "cast") or (node.kind == "unary" and node.word != "()")
        return f"({self.source(node)})" if is_loose else self.source(node)

    def role(self, node: Node) -> str:
        if node.kind == "unary" and node.word in ("()", "-"):
            return self.role(node.parts[0])
        if (site := self.sites.get(node)) and site.signature:
            return site.roles[0] if site.signature.result == "self" else site.signature.result
        if node.kind == "name":
            return self.variables.get(node.word, "")
        return "n" if node.kind == "binary" or role_of(node.value) == "n" else ""

    def respelt(self, code: str) -> str:
        """Godot's record is in GDScript, and Python's functions may be behind their module's name."""
        if self.is_pascal_case:
            code = re.sub(
                r"^(?=(?:deg|rad)_to_)", "Mathf.", re.sub(r"^(?=Quaternion\(|Vector3\()", "new ", code)
            )
            code = re.sub(
                r"[A-Z_]{3,}\b|\b[a-z_]+(?=\(|$)", lambda word: word[0].title().replace("_", ""), code
            )
        if self.run.interpreter.grammar == "python" and "from math" not in self.text:
            code = re.sub(r"^(?=radians\(|degrees\()", "math.", code)
        return code

    def call(self, operation: str, node: Node) -> str:
        template = self.respelt(self.style.templates[operation])
        is_product = node.kind == "binary" and node.word in "*/" and re.match(r"\{0\} \*|-", template)
        return template.format(self.source(node) if "({0})" in template or is_product else self.tight(node))

    def _replace(self, kind: str, node: Node, text: str) -> Edit:
        return Edit(kind, (Change(node.start, node.end, text),))

    def _swap(self, kind: str, a: Node, b: Node, *, tightly: bool = False) -> Edit:
        spelt = self.tight if tightly else self.source
        return Edit(kind, (Change(a.start, a.end, spelt(b)), Change(b.start, b.end, spelt(a))))

    def _sign_between(self, node: Node, old: str, new: str) -> Edit:
        start = self.text.find(old, node.parts[0].end, node.parts[1].start)
        return Edit("sign", (Change(start, start + 1, new),) if start >= 0 else ())

    def _converted(self, kind: str, angles: Sequence[Node], unit: str, call: Node | None = None) -> Edit:
        """To `unit`, radians or degrees."""
        names = [*dict.fromkeys(map(self.source, angles))]
        is_short = len(listed := " and ".join(names)) < 40
        what = f"{listed} {'are' if names[1:] else 'is'}" if is_short else "this is"
        other, site = "degrees" if unit == "radians" else "radians", self.sites.get(call) if call else None
        is_taken = site and {unit[:3], f"{unit[:3]}3"} & {*site.roles}
        need = (
            f"{call.parts[0].word} takes {unit}" if call and is_taken else f"{unit.title()} are needed here"
        )
        changes = tuple(Change(each.start, each.end, self.call(unit, each)) for each in angles)
        return Edit(kind, changes, f"{need}, and {what} in {other}.")

    def _left_as_it_is(self, conversions: Sequence[Node]) -> Edit:
        pairs = [(each, inner) for each in conversions if (inner := self._unconverted(each))]
        changes = tuple(Change(each.start, each.end, self.source(inner)) for each, inner in pairs)
        spelt = self.source(pairs[0][0]).replace(self.source(pairs[0][1]), "", 1) if pairs else ""
        unit = "radians" if spelt.lower().rfind("rad") > spelt.lower().rfind("deg") else "degrees"
        return Edit(
            "unit", changes, f"The angle is already in the unit that is needed, and was converted to {unit}."
        )

    def _units(self, angles: Sequence[Node], call: Node | None = None) -> Iterator[Edit]:
        """All the angles of one call together, and each alone."""
        angles = [each for each in angles if each.kind != "literal" or each.value]
        for unit in ("radians", "degrees"):
            for group in (angles, *([each] for each in angles)):
                yield self._converted("unit", group, unit, call)
        yield self._left_as_it_is(angles)

    def _unconverted(self, node: Node) -> Node | None:
        if node.kind == "call" and _CONVERTS.fullmatch(node.parts[0].word):
            return node.parts[1] if node.parts[1:] else next(iter(node.parts[0].parts), None)
        if node.kind == "binary" and node.word == "*":
            return next(
                (a for a, b in (node.parts, node.parts[::-1]) if b.path and _CONVERTS.fullmatch(b.word)), None
            )
        return None

    def _of_value(self, node: Node, role: str) -> Iterator[Edit]:
        if (
            role in _TURNS
            and role != "O"
            and not _INVERTS.fullmatch((node.parts[0] if node.kind == "call" else node).word)
        ):
            inverse = f"{self.tight(node)}.T" if role == "A" else self.call("inverse", node)
            yield self._replace("inverse", node, inverse)
        if role in ("V", "A", "n", "deg", "rad", "deg3", "rad3") and "-" not in (
            node.word,
            self.source(node)[:1],
        ):
            if role == "V":
                yield self._replace("sign", node, self.call("negate", node))
            elif node.kind not in ("list", "literal") or node.value:
                is_product = node.kind == "binary" and node.word in "*/"
                yield self._replace("sign", node, f"-{self.source(node) if is_product else self.tight(node)}")
        if role in ("V", "deg", "rad", "deg3", "n") and ("frame-rate", self.run.line(node)) in self.warned:
            named = (
                self.source(each) for each in self.run.tree.walk() if each.path and DELTA.fullmatch(each.word)
            )
            if (delta := next(named, self.style.templates.get("delta"))) and (
                node.kind != "literal" or node.value
            ):
                spelt = self.source(node) if node.word == "*" else self.tight(node)
                if role != "V" or self.run.interpreter.grammar != "javascript":
                    yield self._replace("rate", node, f"{spelt} * {delta}")

    def _w_moved(self, parts: Sequence[Node]) -> Iterator[Edit]:
        if len(parts) == 4:
            for order in ((*parts[1:], parts[0]), (parts[3], *parts[:3])):
                yield Edit(
                    "parts",
                    tuple(Change(a.start, a.end, self.source(b)) for a, b in zip(parts, order, strict=True)),
                )

    @property
    def _forward_is_minus_z(self) -> bool:
        return self.run.convention.axes.apply((0, 0, -1))[2] > 0

    def _heading_reversed(self, arguments: Sequence[Node]) -> Iterator[Edit]:
        """atan2(x, z) turns +Z to a direction, and atan2(−x, −z) turns −Z to it."""
        spelt = [self.source(each).strip("()") for each in arguments]
        found = re.fullmatch(r"(?i)(-?)([\w.]+)\.x \1\2\.z", " ".join(spelt))
        if not found or bool(found[1]) == self._forward_is_minus_z:
            return
        old, new = ("−Z", "+Z") if found[1] else ("+Z", "−Z")
        texts = [each[1:] if found[1] else f"-{each}" for each in spelt]
        if self.run.interpreter.grammar == "rust" and not found[1]:  # where the first is a method's owner
            texts[0] = f"({texts[0]})"
        yield Edit(
            "forward",
            tuple(Change(each.start, each.end, text) for each, text in zip(arguments, texts, strict=True)),
            f"Forward is {new} in {self.run.convention.name}, but this angle aims the object's {old} axis, "
            "so it faces backwards.",
        )

    def _subtraction_reversed(self, left: Node, right: Node) -> Edit:
        """A place minus the moved object's own already leads from the object, so the slip is elsewhere."""
        owners = [
            "self",
            "this",
            "transform",
            *(self.run.name_of(each.name) for each in self.run.world.moved),
        ]
        owner = rf"(?:{'|'.join(map(re.escape, owners))}|global_transform)(?:\.|->)"
        own = rf"(?:{owner})*{SPELLINGS['position']}"
        is_own = [
            re.fullmatch(own, self.source(each)) and "target" not in self.source(each).lower()
            for each in (left, right)
        ]
        if is_own[0] or not is_own[1]:
            return self._swap("subtraction", left, right, tightly=left.word in "+-")
        edit = self._swap("away", left, right, tightly=left.word in "+-")
        if not self._forward_is_minus_z:
            return edit
        return edit._replace(
            why=f"Forward is −Z in {self.run.convention.name}, so +Z must point away from the target."
        )

    def _of_call(self, node: Node) -> Iterator[Edit]:
        callee, *given = node.parts
        given = [each for each in given if each.kind != "keyword"]
        site = self.sites.get(node)
        roles = list(site.roles) if site else [self.role(each) for each in given]
        if len(roles) == len(given) + 1 and callee.kind == "member" and site and site.signature:
            changes_itself = site.signature.result == "self"
            if given and roles[0] == roles[1] != "O" and not changes_itself and len(given) <= 2:
                yield self._swap(
                    "product" if roles[0] in _TURNS else "arguments", callee.parts[0], given[0], tightly=True
                )
            if not changes_itself and roles[0] in _TURNS:
                yield from self._of_value(callee.parts[0], roles[0])
        typed = list(zip(given, roles[len(roles) - len(given) :], strict=False))
        if callee.word.lower().endswith(("atan2", "arctan2")):
            yield from self._heading_reversed(given if given[1:] else [*callee.parts, *given])
        if _INVERTS.fullmatch(callee.word) and (inner := next(iter((*given, *callee.parts)), None)):
            yield self._replace("inverse", node, self.tight(inner))
        for (a, first), (b, second) in combinations(typed[:6], 2):
            if first == second:
                is_product = first in _TURNS and "mul" in callee.word.lower()
                yield self._swap("product" if is_product else "arguments", a, b)
        for each, role in typed:
            yield from self._of_value(each, role)
            if role in ("deg3", "rad3", "A", "V") and each.kind in ("call", "list"):
                inner_parts = each.parts[each.kind == "call" :]
                if len(inner_parts) == 3 and (role != "V" or _ANGLE_NAME.search(callee.word)):
                    yield from self._units(inner_parts, node)
        is_angles = (
            site
            and site.signature
            and site.signature.result in ("E", "R", "self")
            and _ANGLE_NAME.search(self.source(callee))
        )
        yield from self._units(
            [each for each, role in typed if role in ("deg", "rad") or (is_angles and role == "n")], node
        )
        if [role for _, role in typed] == ["n"] * 4:
            yield from self._w_moved(given)

    def _factors(self, node: Node, word: str) -> list[Node]:
        is_chain = node.kind == "binary" and node.word == word and node in self.sites
        return [*self._factors(node.parts[0], word), node.parts[1]] if is_chain else [node]

    def _of_binary(self, node: Node) -> Iterator[Edit]:
        left, right = node.parts
        if node.word in ("*", "@") and (site := self.sites.get(node)):
            if set(site.roles) <= {*_TURNS, "V"} and site.roles[0] != "V" and site.roles[1] != "V":
                yield self._swap("product", left, right)
                yield from (
                    self._swap("product", each, right) for each in self._factors(left, node.word)[-3:]
                )
            for each, role in zip(node.parts, site.roles, strict=True):
                yield from self._of_value(each, role) if role in (*_TURNS, "V") else ()
        elif node.word == "-":
            yield self._subtraction_reversed(left, right)
        # The sum of two places fits only while one of them is the origin.
        are_places = all(re.search(f"{SPELLINGS['position']}$", self.source(each)) for each in node.parts)
        if node.word == "+" or (node.word == "-" and not are_places):
            yield self._sign_between(node, node.word, "+-".replace(node.word, ""))

    def _of_assignment(self, node: Node) -> Iterator[Edit]:
        target, value = node.parts
        role, name = self.role(value), self.source(target)
        if node.word in ("*=", "@=") and role in _TURNS:
            yield self._replace("product", node, f"{name} = {self.source(value)} {node.word[0]} {name}")
        elif node.word in ("+=", "-="):
            yield self._sign_between(node, node.word[0], "+-".replace(node.word[0], ""))
        yield from self._of_value(value, role)
        if _ANGLE_NAME.search(name) and role in ("n", "deg", "rad"):
            yield from self._units([value])
        elif (
            _ANGLE_NAME.search(name)
            and value.kind in ("call", "list")
            and len(value.parts) - (value.kind == "call") == 3
            and role in ("V", "")
        ):
            yield from self._units(value.parts[-3:])

    def _of_node(self, node: Node) -> Iterator[Edit]:
        if self._unconverted(node):
            yield self._left_as_it_is([node])
        if node.kind == "call":
            yield from self._of_call(node)
            yield from self._units([node] if self.role(node) in ("deg", "rad") else [])
        elif node.kind == "binary":
            yield from self._of_binary(node)
        elif node.word == "()" and self.role(node) == "V":
            yield from self._of_value(node.parts[0], "V")
        elif node.kind in ("assign", "declare") and len(node.parts) == 2 and node.parts[1]:
            yield from self._of_assignment(node)
        elif node.kind == "list" and len(node.parts) in (3, 4):
            yield from self._w_moved(node.parts)
            yield from (self._swap("arguments", a, b) for a, b in combinations(node.parts, 2))
            yield from (edit for each in node.parts for edit in self._of_value(each, "n"))
        elif node.kind == "unary" and node.word == "-":
            yield self._replace("sign", node, self.source(node.parts[0]))
        elif node.kind == "member" and _INVERTS.fullmatch(node.word) and self.role(node) in _TURNS:
            yield self._replace("inverse", node, self.source(node.parts[0]))
        elif node.kind == "member" and node.word.lower() in ("x", "y", "z"):
            for letter in "XYZ" if node.word.isupper() else "xyz":
                yield Edit("axis", (Change(node.end - 1, node.end, letter),))
        elif (
            node.kind == "do"
            and ("discarded", self.run.line(node)) in self.warned
            and (call := node.parts[0]).kind == "call"
        ):
            for kept in (*call.parts[0].parts, *call.parts[1:2]):
                yield self._replace("discarded", call, f"{self.source(kept)} = {self.source(call)}")

    def _confusions(self, statement: Node) -> Iterator[Edit]:
        source = self.source(statement).replace('"', "'")
        calls = [
            each for each in statement.walk() if each.kind == "call" and each.parts[1:] and each in self.sites
        ]
        quote = '"' if '"' in self.text and "'" not in self.text else "'"
        for kind, groups in self.run.engine.confusions.items():
            for group in groups:
                words = [self.respelt(word) if word[0] != "'" else word for word in group.split()]
                plain = [word for word in words if word[0] != "+"]
                for old in plain:
                    found = [
                        statement.start + each.start()
                        for each in re.finditer(rf"(?<!\w){re.escape(old)}(?!\w)", source)
                    ]
                    for new in (word.replace("'", quote) for word in plain if word != old):
                        changes = [Change(start, start + len(old), new) for start in found]
                        yield from (
                            Edit(kind, tuple(each)) for each in (changes, *([one] for one in changes))
                        )
                for call in calls:
                    signature = self.sites[call].signature
                    if (
                        signature
                        and self._takes_more(signature.name, call)
                        and not any(word in source for word in plain)
                    ):
                        end = call.parts[-1].end
                        added = (word[1:].replace("'", quote) for word in words if word[0] == "+")
                        yield from (Edit(kind, (Change(end, end, f", {word}"),)) for word in added)

    def _takes_more(self, name: str, call: Node) -> bool:
        return bool(re.search(r"(?i)rotat|translat|euler|quat|rotvec|^E$|^set$", name)) and self.source(
            call
        ).endswith(")")

    def _every_use(self) -> Iterator[Edit]:
        """One variable that several calls take as an angle, as a sine and a cosine do."""
        uses: dict[str, list[Node]] = defaultdict(list)
        for node, site in self.sites.items():
            for argument, role in zip(node.parts[:0:-1], site.roles[::-1], strict=False):
                if node.kind == "call" and role in ("deg", "rad") and argument.path:
                    uses[argument.path].append(argument)
        for angles in (sorted(each, key=lambda node: node.start) for each in uses.values() if len(each) > 1):
            for operation in ("radians", "degrees"):
                yield self._converted("units", angles, operation)

    def edits(self) -> list[Edit]:
        """The likeliest first."""
        found = list(self._every_use())
        plain = [each for each in self.statements if all(node.kind != "function" for node in each.walk())]
        for statement in plain:
            found += (edit for node in statement.walk() if node for edit in self._of_node(node))
            found += self._confusions(statement)
        for replacements, why in mix_ups(self.run, plain):
            changes = sorted(Change(node.start, node.end, text) for node, text in replacements)
            found.append(Edit("position", tuple(changes), why))
        for block in (each for each in self.run.tree.walk() if each.kind == "block"):
            for a, b in pairwise(block.parts):
                if a.kind == b.kind == "do" and {a, b} <= self.statements.keys() and a.end <= b.start:
                    found.append(self._swap("sequence", a.parts[0], b.parts[0]))
        distinct = {
            edited(self.text, edit.changes): edit for edit in sorted(found, key=lambda each: -each.cost)
        }
        distinct.pop(self.text, None)
        return sorted(distinct.values(), key=lambda each: (each.cost, -each.changes[0].start))
