"""Cuts a console's text into messages, as it comes, and reads all messages of one shape at once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gimbalscope.core.vectors import Array, Flags, Indices
from gimbalscope.formats.text.console import tokens as parsed
from gimbalscope.formats.text.console.fields import Field, Source, find_fields
from gimbalscope.formats.text.console.lines import (
    IDENTITY,
    LONGEST_LINE,
    MARKS,
    NOT_A_NUMBER,
    NUMBER,
    TOKEN,
    USED,
    Shape,
    shape_of,
)
from gimbalscope.formats.text.lexer import plain_characters

_MOST_SHAPES, _LONGEST_MESSAGE, _MOST_NUMBERS = 20_000, 2000, 4000
_DECIMAL_COMMAS = re.compile(r"\(-?\d+,\d+[,;] -?\d+,\d+[,;] -?\d+,\d+")
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]|</?(?:color|b|i)(?:=[#\w]+)?>")
Message = tuple[Shape, ...]


class Samples(NamedTuple):
    """Every printing of one field, in one stretch of text."""

    field: Field
    suffixes: tuple[str, ...]  # what follows each number's digits, such as `f` or `deg`
    numbers: Array  # a row for each
    is_garbled: Flags
    rounding: float  # half a unit in the last printed place
    lines: Indices  # from 1
    times: tuple[Indices, Array] | None  # as printed, in two parts that add up, so that no digit is lost
    frames: Indices | None

    @property
    def is_missing(self) -> Flags:
        """The rows with a number that is NaN, infinite or garbled."""
        return np.asarray(np.isnan(self.numbers).any(axis=1))


@dataclass
class Batch:
    samples: list[Samples] = field(default_factory=list)
    unread: list[tuple[Source, int]] = field(default_factory=list)  # lines that look like a source's


class _Plan(NamedTuple):
    fields: list[Field]
    rest: str  # the text that belongs to no value, without blanks


def _continues(message: Sequence[Shape], shape: Shape, opened: int) -> bool:
    first, last = message[0], message[-1]
    if len(message) >= _LONGEST_MESSAGE or shape.is_quiet:
        return False
    if opened > 0:  # a line that was cut off must not swallow the next
        return shape.body[0] in " \t)]}"
    if shape.is_row:
        rows = sum(each.last_row > 0 for each in message)
        return (
            rows < shape.last_row
            if last.last_row == shape.last_row
            else len(message) == 1 and last.body[-1] in ":="
        )
    if last.key_depth < 0 or shape.key_depth < 0:
        return len(message) == 1 and last.body[-1] in ":=" and shape.body.lstrip()[0] in "([{<"
    return shape.key_depth > first.key_depth or shape.body[0] == "-" or shape not in message


class Scanner:
    """Its memory is bounded: it keeps only shapes, and a message that has not ended."""

    def __init__(self) -> None:
        self.line_count = 0  # of those that have been taken
        self.passed_over = 0  # lines that hold no value, blank ones aside
        self._shapes: dict[str, Shape] = {}
        self._plans: dict[Message, _Plan] = {}
        self._beginnings: set[Message] = set()  # of messages whose values span lines
        self._openings: dict[Source, str] = {}
        self._held, self._has_decimal_commas = "", False

    def feed(self, text: str, *, eagerly: bool = False) -> Batch:
        """Holds back half a line, and a message that may go on, unless `eagerly` and it is familiar."""
        whole, newline, half = (self._held + text).rpartition("\n")
        batch = self._scan(whole + newline, "eagerly" if eagerly else "")
        self._held += half[: 8 * LONGEST_LINE]
        return batch

    def pause(self) -> Batch:
        """Nothing has come for a while, so a message of whole lines has ended, unless others went on."""
        whole, newline, half = self._held.rpartition("\n")
        batch = self._scan(whole + newline, "paused")
        self._held += half
        return batch

    def finish(self) -> Batch:
        return self._scan(self._held + "\n" if self._held[-1:] not in ("", "\n") else self._held, "all")

    def _cleaned(self, text: str) -> str:
        text = text if text.isascii() else plain_characters(text.replace("\r", ""))
        text = _COLOURS.sub("", text) if "\x1b" in text or "</" in text else text
        text = MARKS.sub("?", text) if any(mark in text for mark in "\0\1\2\3\4") else text
        if any(word in text for word in ("nan", "NaN", "NAN", "inf", "Inf", "#", "∞")):
            text = NOT_A_NUMBER.sub(parsed.NAN, text)
        self._has_decimal_commas |= bool(_DECIMAL_COMMAS.search(text, 0, 20_000))
        return re.sub(r"(?<=\d),(?=\d)", ".", text) if self._has_decimal_commas else text

    def _scan(self, text: str, closing: str) -> Batch:
        if len(self._shapes) + len(self._plans) > _MOST_SHAPES:
            self._shapes, self._plans, self._beginnings = {}, {}, set()
        pieces = TOKEN.split(self._cleaned(text))
        tokens, shapes = pieces[1::2], self._shapes
        skeletons = NUMBER.join(pieces[::2]).split("\n")[:-1]
        found: dict[Message, list[int]] = defaultdict(list)  # each one's line and first token, in turn
        message: list[Shape] = []
        start, opened, at, passed = (0, 0), 0, 0, 0
        for line, skeleton in enumerate(skeletons, self.line_count + 1):
            if (shape := shapes.get(skeleton)) is None:
                shape = shapes[skeleton] = shape_of(skeleton, tokens[at : at + skeleton.count(NUMBER)])
            if message and _continues(message, shape, opened):
                message.append(shape)
                opened += shape.opens
            else:
                if message:
                    found[tuple(message)] += start
                if shape.is_quiet:
                    message, passed = [], passed + (shape.is_stack or shape.count > 0)
                else:
                    message, start, opened = [shape], (line, at), shape.opens
            at += shape.count
        is_over = closing == "all" or (closing == "paused" and tuple(message) not in self._beginnings)
        if message and (is_over or self._has_ended(tuple(message), eagerly=bool(closing))):
            found[tuple(message)] += start
            message = []
        self._held = "".join(
            f"{each}\n" for each in text.rsplit("\n", len(message) + 1)[-1 - len(message) : -1]
        )
        self.line_count += len(skeletons) - len(message)
        self.passed_over += passed
        return self._read(found, np.array(tokens, object))

    def _has_ended(self, message: Message, *, eagerly: bool) -> bool:
        last = message[-1]
        if sum(each.opens for each in message) > 0 or last.body[-1] in ":=":
            return False
        is_known = eagerly and message in self._plans and message not in self._beginnings
        return is_known or not (last.last_row or last.key_depth >= 0)

    def _plan(self, message: Message, tokens: NDArray[np.object_]) -> _Plan:
        if (plan := self._plans.get(message)) is None:
            count = sum(each.count for each in message)
            has_room = 0 < count <= _MOST_NUMBERS
            numbers = parsed.floats(tokens[:count])[0].tolist() if has_room else []
            fields, rest = find_fields(message, numbers) if has_room else ([], message[0].body)
            plan = self._plans[message] = _Plan(fields, re.sub(rf"[\s:=\"'{USED}]+", "", rest))
            if len({each.source for each in fields}) == len(fields) > 0 or message[0].key_depth >= 0:
                self._beginnings |= {message[:length] for length in range(1, min(len(message), 200))}
            for each in fields if len(self._openings) < 1000 else ():
                self._openings.setdefault(each.source, re.sub(r"[:=\"']", "", each.opening))
        return plan

    def _read(self, found: dict[Message, list[int]], tokens: NDArray[np.object_]) -> Batch:
        batch = Batch()
        starts = {message: np.reshape(places, (-1, 2)).T for message, places in found.items()}
        plans = {message: self._plan(message, tokens[firsts[0] :]) for message, (_, firsts) in starts.items()}
        for message, (lines, firsts) in starts.items():
            fields, rest = plans[message]
            for each in fields:
                batch.samples += _samples(each, tokens, firsts, lines)
            damaged = self._damaged(rest, {each.source[:2] for each in fields})
            batch.unread += ((source, line) for source in damaged for line in lines.tolist())
            if not fields and not damaged and message[0].body != "---":
                self.passed_over += len(message) * len(lines)
        return batch

    def _damaged(self, rest: str, read: set[tuple[str, str]]) -> list[Source]:
        """The known sources whose opening text is in this message, but whose value could not be read."""
        return [
            source
            for source, opening in self._openings.items()
            if source[:2] not in read
            and all(word in rest for word in source.context.split())
            and (
                (opening if opening[-1] in "([{" else opening + NUMBER) in rest
                if source.label and opening
                else not read and rest.startswith(opening + NUMBER)
            )
        ]


def _samples(field: Field, tokens: NDArray[np.object_], firsts: Indices, lines: Indices) -> Iterator[Samples]:
    if field.identities:
        names, groups = np.unique(
            tokens[firsts[:, None] + field.identities].astype(str), axis=0, return_inverse=True
        )
        for group, numbers in enumerate(names[:200]):
            filled = "\n".join(field.source[:2])
            for number in numbers:
                filled = filled.replace(IDENTITY, number, 1)
            context, label = filled.replace(IDENTITY, "").split("\n")
            source, chosen = Source(context, label, field.source.kind), groups.ravel() == group
            yield from _samples(
                replace(field, source=source, identities=()), tokens, firsts[chosen], lines[chosen]
            )
        return
    cells = tokens[firsts[:, None] + field.places]
    numbers, garbled_cells = parsed.floats(cells)
    is_garbled, times, frames = np.asarray(garbled_cells.any(axis=1)), None, None
    if field.clock:
        whole, part = parsed.times(field.clock.name, tokens[firsts[:, None] + field.clock.places])
        times, is_garbled = (whole, part), is_garbled | np.isnan(part)
    if field.counter:
        counts = parsed.floats(tokens[firsts + field.counter.place])[0]
        frames = counts.astype(np.intp) if ((counts % 1 == 0) & (np.abs(counts) < 2**53)).all() else None
    sample = cells[np.argmin(is_garbled)]
    yield Samples(
        field,
        parsed.suffixes(sample),
        numbers,
        is_garbled,
        parsed.rounding(cells),
        lines + field.line,
        times,
        frames,
    )
