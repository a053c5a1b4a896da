"""Finds the runs of numbers in a text, each with its labels and the words that led to it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gimbalscope.formats.text.calls import COMPUTING_CALL, CONSTANTS, PLAIN_CALL, SIGNATURES
from gimbalscope.formats.text.dialects import is_order_word
from gimbalscope.formats.text.lexer import Misplaced, Token

LOOSE_DASH = "A dash stands apart before this number; join it if it is a minus sign."
_CONTEXT_WORDS = 24
_COMPONENT = re.compile(
    r"(?i:(?P<owner>[\w.>-]{0,60}[._>]|q|quat|rot|pos|[tpr])?(?P<part>[xyzw]|roll|pitch|yaw|heading)"
    r"(?:_(?P<unit>deg|rad)|_val)?|(?P<short>[pr])|q(?P<index>[0-4]))"
)
_COLUMN_NAME = re.compile(r"[XYZOxyzo]|[xyzw]_axis|c[0-3]")
_HARMLESS_WORD = re.compile(
    r"(?i:true|false|new|deg\w*|rad\w*|(?:\w+::|euler_order_|[sr])?[xyz]{1,3}(?:ex)?)"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(slots=True)
class Block:
    rows: list[list[Token]]
    context: tuple[str, ...]  # outermost word first
    labels: list[str] = field(default_factory=list)  # one for each number, or none
    radians: bool | None = None  # the unit that its call fixes
    sequence: str | None = None  # the Euler order that its call fixes
    unknown_call: str = ""  # the call that it stands in, if nothing is known of it
    nested: bool = False  # each row had brackets of its own
    columns: bool = False  # the rows are labelled as the matrix's columns
    separator: str = ""  # `|` or `-`, where one stood between the rows

    @property
    def numbers(self) -> list[Token]:
        return [number for row in self.rows for number in row]

    @property
    def start(self) -> int:
        return self.rows[0][0].start

    @property
    def rounding(self) -> float:
        return min(number.rounding for number in self.numbers)

    @property
    def nearest_words(self) -> str:
        return " ".join(word[-60:] for word in self.context[-5:])

    def require_finite(self) -> None:
        for number in self.numbers:
            if not math.isfinite(number.value):
                raise Misplaced(number.start, "The value holds NaN or infinity.", "not-finite")

    def __len__(self) -> int:
        return sum(map(len, self.rows))


@dataclass(slots=True)
class _Group:
    opener: Token
    items: list[Token | _Group] = field(default_factory=list)
    kind = "group"
    text = ""


def find_blocks(tokens: list[Token]) -> list[Block]:
    return [_numbered_parts(block) for block in _Scanner(_nest(tokens), ()).blocks()]


def _numbered_parts(block: Block) -> Block:
    """q0 is w by custom. With q1 to q4, either end may be, so they count as bare numbers."""
    if sorted(block.labels) not in (list("0123"), list("1234")):
        return block
    ordered = [block.numbers[block.labels.index(label)] for label in sorted(block.labels)]
    return replace(block, rows=[ordered], labels=list("wxyz") if "0" in block.labels else [])


def _nest(tokens: list[Token]) -> _Group:
    stack = [_Group(Token("open", "", 0))]
    for token in tokens:
        if token.kind == "open":
            stack.append(_Group(token))
            stack[-2].items.append(stack[-1])
        elif token.kind != "close":
            stack[-1].items.append(token)
        elif _CLOSERS.get(stack.pop().opener.text) != token.text:
            raise Misplaced(token.start, f"This {token.text} closes no bracket; is the text cut short?")
    if len(stack) > 1:
        raise Misplaced(stack[-1].opener.start, "This bracket is never closed; is the text cut short?")
    return stack[0]


def _component(word: str) -> tuple[str, str, str] | None:
    """Splits a name into owner, component and unit: `orientation.x` gives orientation, x and no unit."""
    if not (match := _COMPONENT.fullmatch(word)):
        return None
    if match["index"]:
        return "q", match["index"], ""
    part = (match["part"] or match["short"]).lower().replace("heading", "yaw")
    return (match["owner"] or "").strip("._"), part, (match["unit"] or "").lower()


def is_component(word: str) -> bool:
    return _component(word) is not None


class _Scanner:
    """Walks the items of one bracket."""

    def __init__(self, group: _Group, context: tuple[str, ...]) -> None:
        self._items, self._outer = group.items, context
        self._found: list[Block] = []
        self._words: list[str] = []  # since the last block
        self._run: Block | None = None
        self._owner = ""
        self._break = ""  # what has ended the run's last row

    def blocks(self) -> list[Block]:
        index = 0
        while index < len(self._items):
            item = self._items[index]
            if isinstance(item, _Group):
                self._enter(item, index)
            elif item.kind == "number":
                self._add_number(item, index)
            elif item.kind == "mark":
                self._mark(item, index)
            else:
                index = self._word(item, index)
            index += 1
        self._end_run()
        return self._found

    def _at(self, index: int) -> Token | _Group:
        return self._items[index] if 0 <= index < len(self._items) else Token("edge", "", 0)

    def _context(self) -> tuple[str, ...]:
        return (*self._outer, *self._words[-_CONTEXT_WORDS:])[-_CONTEXT_WORDS:]

    def _end_run(self) -> None:
        if self._run is not None:
            self._found.extend(_under_header(self._run, self._words) or [self._run])
            self._run, self._words = None, []

    def _add_number(self, number: Token, index: int) -> None:
        if self._run is not None and self._run.labels:
            self._end_run()
        if self._break == "-" and self._run is not None and len(self._run) != 9:
            number, self._break = self._negated_term(number), ""
        elif self._run is None and self._at(index - 1).text == "-" and self._at(index - 1).kind == "mark":
            # "- 0.5" is an item of a YAML list, or a minus sign that has come loose.
            self._run = Block([[number]], self._context(), separator="list")
            self._break = ""
            return
        if self._run is None:
            self._run = Block([[]], self._context())
        elif self._break:
            self._run.rows.append([])
            self._run.separator = self._run.separator or self._break.strip("\n;")
        self._run.rows[-1].append(number)
        self._break = ""

    def _negated_term(self, number: Token) -> Token:
        assert self._run is not None
        if not any(term.unit in ("i", "j", "k") for term in (number, self._run.rows[-1][-1])):
            raise Misplaced(number.start, LOOSE_DASH)
        return number._replace(value=-number.value)

    def _add_labelled(self, word: Token, number: Token) -> None:
        owner, part, unit = _component(word.text) or ("", "", "")
        labels = self._run.labels if self._run is not None else []
        if not labels or owner != self._owner or (len(part) > 1) != (len(labels[0]) > 1):
            self._end_run()
        if self._run is not None and part in self._run.labels:
            words = self._words
            self._end_run()
            self._words = words
        if self._run is None:
            self._run, self._owner = Block([[]], (*self._context(), owner)), owner
        self._run.rows[0].append(number._replace(unit=number.unit or unit))
        self._run.labels.append(part)

    @staticmethod
    def _is_list(item: Token | _Group) -> bool:
        return isinstance(item, _Group) and item.opener.text == "["

    def _is_negated(self, minus: Token, index: int) -> bool:
        """As in `-[1, 2, 3]` and `-new Vector3(1, 2, 3)`. A list's bullet has a blank after it."""
        first = self._at(index + 1)
        if (first.opener if isinstance(first, _Group) else first).start != minus.start + 1:
            return False
        following = (self._at(index + ahead) for ahead in range(1, 9))
        bracket = next(
            (each for each in following if each.kind != "word" and each.text not in (".", ":", "::")), first
        )
        return bracket.kind == "group"

    def _mark(self, mark: Token, index: int) -> None:
        before, after = self._at(index - 1), self._at(index + 1)
        in_run = self._run is not None
        if (
            mark.text == "-"
            and before.kind not in ("word", "number", "group")
            and self._is_negated(mark, index)
        ):
            raise Misplaced(mark.start, "This minus sign applies to the whole value. Paste the result.")
        if mark.text == "-" and before.text in ("\n", "") and (in_run or self._is_list(after)):
            return  # the next item of a YAML list
        if mark.text in "\n;|" or (mark.text == "-" and in_run and after.kind == "number"):
            self._break = mark.text if in_run else ""
        elif mark.text in "*/@-+^" and _is_arithmetic(mark.text, before, after):
            raise Misplaced(mark.start, "This is arithmetic, and pasted text is never run. Paste its result.")
        elif mark.text == "," and after.text == "," and before.kind == "number":
            raise Misplaced(mark.start, "A number is missing between these commas.")
        elif mark.text not in ",+\\" or (mark.text == "+" and not in_run):
            self._end_run()

    def _word(self, word: Token, index: int) -> int:
        """Returns the index of the last item used."""
        assigned = self._at(index + 1).text in (":", "=")
        value = self._at(index + 1 + assigned)
        if isinstance(value, Token) and value.kind == "number" and _component(word.text):
            following = self._at(index + 2 + assigned + (self._at(index + 2 + assigned).text == ","))
            if following.kind != "number":
                self._add_labelled(word, value)
                return index + 1 + assigned
        if axis := CONSTANTS.get(word.text) or CONSTANTS.get(word.text.rpartition("::")[2]):
            if self._at(index - 1).text == "-":
                axis = tuple(-part for part in axis)
            self._end_run()
            self._found.append(
                Block([[word._replace(kind="number", value=part) for part in axis]], self._context())
            )
            return index
        if not assigned and value.kind != "group":
            self._require_apart_from_numbers(word, index)
        if word.text == "T" and self._at(index - 1).text == ".":
            raise Misplaced(word.start, "This transposes, and pasted text is never run. Paste its result.")
        self._end_run()
        if assigned or not is_order_word(word.text):
            self._words.append(word.text)
        return index

    def _require_apart_from_numbers(self, word: Token, index: int) -> None:
        """A word in a list of numbers is a number gone wrong: skipping it would shift the rest."""
        if _HARMLESS_WORD.fullmatch(word.text) or self._at(index - 1).text in (":", "="):
            return
        run = self._run
        follows = run is not None and not run.labels and not self._break and len(run) > 1
        leads = self._at(index + 1).text == "," and self._at(index + 2).kind == "number"
        garbled = word.kind == "garbled" and self._at(index + 1).kind == "number"
        if (follows and self._at(index + 1).kind != "word") or leads or garbled:
            raise Misplaced(word.start, f"“{word.text[:24]}” is not a number.")

    def _enter(self, group: _Group, index: int) -> None:
        self._end_run()
        name = self._at(index - 1)
        called = isinstance(name, Token) and name.start + len(name.text) == group.opener.start
        if called and COMPUTING_CALL.search(name.text[-80:]):
            message = f"{name.text[-40:]} computes a rotation, and pasted text is never run."
            raise Misplaced(group.opener.start - len(name.text), f"{message} Paste its result.")
        if called and name.kind == "word" and self._is_list(group) and len(group.items) == 1:
            return  # an index, as in bones[0]
        scanner = _Scanner(group, self._context())
        inner = scanner.blocks()
        if not inner:
            self._words.extend(scanner._words)  # a note such as (radians) or (x, y, z, w)
            return
        singles = all(len(block) == 1 and block.context == inner[0].context for block in inner)
        if singles and all(item.kind in ("group", "mark") for item in group.items):
            inner = [Block([[block.rows[0][0] for block in inner]], inner[0].context)]  # a column vector
        callee = " ".join(word[-60:] for word in self._words[-2:])
        letters = [item.text.lower() for item in group.items if item.text in tuple("xyzXYZ")]
        if known := _as_call(callee, inner, self._context(), "".join(letters[:1])):
            inner = known
        elif called and name.kind == "word" and not any(map(PLAIN_CALL.search, callee.split())):
            for block in inner:
                block.unknown_call = block.unknown_call or name.text[-40:]
        if len(inner) == 1:
            inner = _under_header(inner[0], self._words) or inner
        if not (len(inner) == 1 and self._join_row(inner[0])):
            self._found.extend(inner)
        self._words = []

    def _join_row(self, row: Block) -> bool:
        """Sibling lists of one length are the rows, or the named columns, of a matrix."""
        if not self._found or len(row) not in (3, 4) or row.nested or row.labels not in ([], list("xyz")):
            return False
        above = self._found[-1]
        if len(above.rows) >= 4 or len(above) != len(row) * (len(above.rows) if above.nested else 1):
            return False
        named = any(map(_COLUMN_NAME.fullmatch, self._words[-3:]))
        alike = all(word in above.context for word in self._words) and not (row.labels or above.labels)
        if not (named or alike):
            return False
        rows = [*(above.rows if above.nested else [above.numbers]), row.numbers]
        self._found[-1] = Block(rows, above.context, nested=True, columns=named)
        return True


def _is_arithmetic(sign: str, before: Token | _Group, after: Token | _Group) -> bool:
    if sign in "+-":
        terms = before.kind == after.kind == "number"
        return (terms and sign == "+" and not re.search("[ijk]$", before.text + "\n" + after.text, re.M)) or (
            sign == "-" and after.kind == "group" and before.kind != "number"
        )
    operands = {before.kind, after.kind}
    if sign == "/":
        return "number" in operands and operands <= {"number", "word", "group"}
    return bool(operands & {"number", "group"})


def _as_call(
    callee: str, arguments: list[Block], context: tuple[str, ...], letter: str
) -> list[Block] | None:
    """`letter` is an axis named among the arguments."""
    if not callee or len(arguments) > 2 or any(block.labels for block in arguments):
        return None
    if any("Vector4" in word for word in arguments[0].context[len(context) :]):
        return None  # it takes its own storage order, not its constructor's
    shape, names = tuple(map(len, arguments)), (callee, callee.split()[-1])
    for signature in SIGNATURES:
        if shape == signature.shape and any(re.search(signature.name, name) for name in names):
            if "?" in signature.parts and not letter:
                return None
            labels = signature.parts.replace("?", letter).split()
            numbers = [number for block in arguments for number in block.numbers][: len(labels) or None]
            form = "rotvec" if "AxisAngle" in signature.name and not labels else "rotation"
            return [Block([numbers], (*context, form), labels, signature.radians, signature.sequence)]
    return None


def _under_header(block: Block, words: list[str]) -> list[Block] | None:
    """Labels numbers by the names before them, as in a spreadsheet, or by their imaginary units."""
    if block.labels or len(block) > _CONTEXT_WORDS:
        return None
    numbers = block.numbers
    if any(number.unit in ("i", "j", "k") for number in numbers):
        labels = [{"i": "x", "j": "y", "k": "z"}.get(number.unit, "w") for number in numbers]
        return [replace(block, rows=[numbers], labels=labels, context=(*block.context, "quaternion"))]
    header = [_component(word) for word in words[-len(numbers) :]]
    if len(header) != len(numbers) or sum(map(bool, header)) < 3:
        return None
    return list(_by_owner(block, header, block.context[: -len(numbers)]))


def _by_owner(
    block: Block, header: list[tuple[str, str, str] | None], context: tuple[str, ...]
) -> Iterator[Block]:
    owned: dict[tuple[str, bool], Block] = {}
    for number, column in zip(block.numbers, header, strict=True):
        if column:
            owner, part, unit = column
            cells = owned.setdefault((owner, len(part) > 1), Block([[]], (*context, owner)))
            cells.rows[0].append(number._replace(unit=number.unit or unit))
            cells.labels.append(part)
    yield from owned.values()
