"""Reads a pose: settles whose text it is, and gathers the other readings and the findings."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from gimbalscope.core import CONVENTIONS, Convention, EulerOrder, Finding, Pose, Refused
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.vectors import Vec3, require_finite, vec3
from gimbalscope.formats.code import recognise
from gimbalscope.formats.code.languages.table import Dialect
from gimbalscope.formats.text import lexer, table
from gimbalscope.formats.text.blocks import Block, find_blocks
from gimbalscope.formats.text.dialects import identify, is_order_word, numbered_order
from gimbalscope.formats.text.lexer import Misplaced, Token
from gimbalscope.formats.text.parts import find_parts, triple
from gimbalscope.formats.text.products import read_factors
from gimbalscope.formats.text.result import INPUT_KINDS, Reading, ReadOptions, Unsettled
from gimbalscope.formats.text.scene_values import scene_value
from gimbalscope.formats.text.shapes import Setting, interpret, other_settings

_NEARBY = 20_000  # characters either side of the rotation that may name its tool
_AGREEMENT = math.radians(1)


def read_pose(text: str, convention: Convention | None = None, options: ReadOptions | None = None) -> Reading:
    """Reads one rotation, with its position and scale if the text has them.

    `convention` is for text that does not identify its tool. Raises `Refused`, which names the
    cause and, where there is one, the place.
    """
    options = options or ReadOptions()
    if options.kind not in (None, *INPUT_KINDS):
        raise Refused("kind", f"{options.kind!r} is not a kind of input. Known: {', '.join(INPUT_KINDS)}.")
    if options.sequence is not None:
        EulerOrder.parse(options.sequence)
    if options.kind or not recognise.may_be_code(text):
        return _read_printed(text, convention, options)
    read = _read_program if recognise.is_program(text) else _read_printed_or_code
    return read(text, convention, options)


def _read_code(text: str, convention: Convention | None) -> Reading:
    from gimbalscope.formats.code.reading import read_code  # late, since a plain value needs no parser

    return read_code(text, convention)


def _read_program(text: str, convention: Convention | None, options: ReadOptions) -> Reading:
    """What does not parse may be a print that only looks like code."""
    try:
        return _read_code(text, convention)
    except Refused as refusal:
        if refusal.kind == "syntax":
            with suppress(Refused):
                printed = _read_printed(text, convention, options)
                doubt = Finding("skipped", f"Only the numbers were read, and not the code. {refusal}")
                is_whole = not recognise.has_statements(text)
                return printed if is_whole else replace(printed, findings=(*printed.findings, doubt))
        raise


def _read_printed_or_code(text: str, convention: Convention | None, options: ReadOptions) -> Reading:
    """Code that is understood whole counts. Where the two agree, the print keeps its form and digits."""
    try:
        code = _read_code(text, convention)
    except Refused:
        return _read_printed(text, convention, options)
    is_sure = not any(each.kind in recognise.NOT_UNDERSTOOD for each in code.findings)
    is_given = is_sure and not any(each.kind in ("assumed", "degenerate") for each in code.findings)
    try:
        printed = _read_printed(text, convention, options)
    except Refused as refusal:
        if is_given and refusal.kind in ("unreadable", "several", "ambiguous"):
            return code
        raise
    rounding = 5 * min(printed.rounding, 1e-3) if printed.linear else 0
    agrees = printed.rotation.angle_to(code.rotation) < 1e-6 + rounding
    if agrees and printed.convention.axes == code.convention.axes:
        known = tuple(each for each in printed.findings if not (is_sure and each.kind == "unknown-call"))
        return replace(printed, findings=known)
    return code if is_given else printed


def _read_printed(text: str, convention: Convention | None, options: ReadOptions) -> Reading:
    plain = lexer.prepared(text)
    if factors := read_factors(text, options.radians):
        return _read_product(factors, convention or CONVENTIONS[DEFAULT_CONVENTION], options)
    lines = [(number, line) for number, line in enumerate(text.split("\n", 20), 1) if line.strip()]
    if len(lines) == 2 and table.is_header(lines[0][1]):
        text = plain = table.labelled_row(lines[1][1], lines[0][1], lines[1][0])
    outcomes: list[Reading | Refused] = []
    for decimal_comma in (True, False) if lexer.may_have_decimal_commas(plain) else (False,):
        try:
            reading = _read(plain, lexer.tokenise(plain, decimal_comma=decimal_comma), convention, options)
            outcomes.append(
                replace(reading, form=f"{reading.form}, decimal commas") if decimal_comma else reading
            )
        except Misplaced as complaint:
            outcomes.append(complaint.refusal(text))
        except Refused as refusal:
            # The numbers had a proper shape, so splitting them at the commas would be a misreading.
            if not outcomes:
                raise
            outcomes.append(refusal)
    readings = [outcome for outcome in outcomes if isinstance(outcome, Reading)]
    if not readings:
        raise max(
            (o for o in outcomes if isinstance(o, Refused)), key=lambda refusal: refusal.kind != "unreadable"
        )
    if len(readings) == 1:
        return readings[0]
    doubt = Finding("ambiguous", f"If the commas separate numbers, this is a {readings[1].form} instead.")
    first = readings[0]
    return replace(first, findings=(*first.findings, doubt), alternatives=(readings[1], *first.alternatives))


def _read_product(factors: list[tuple[str, Pose]], convention: Convention, options: ReadOptions) -> Reading:
    """By way of its matrix, so that a mirror or a shear gets the usual answer."""
    with np.errstate(all="ignore"):
        matrix = reduce(np.matmul, (pose.to_matrix() for _, pose in factors))
    size = 4 if any(pose.position for _, pose in factors) else 3
    rows = "\n".join(" ".join(f"{entry:.16e}" for entry in row) for row in matrix[:size, :size])
    form = f"product {'·'.join(words for words, _ in factors)}, whose right end acts first"
    try:
        reading = read_pose(rows, CONVENTIONS[DEFAULT_CONVENTION], ReadOptions(repair=options.repair))
    except Unsettled as refusal:
        raise Unsettled(refusal.finding, ()) from None
    return replace(reading, convention=convention, form=form, alternatives=())


def read_numbers(text: str, counts: tuple[int, ...], what: str) -> list[float]:
    """A plain list, such as a point, of one of the given lengths. Labelled x, y, z come in that order."""
    plain = lexer.prepared(text)
    found: list[float] = []
    for decimal_comma in (True, False) if lexer.may_have_decimal_commas(plain) else (False,):
        try:
            blocks = find_blocks(lexer.tokenise(plain, decimal_comma=decimal_comma))
            if len(blocks) == 1 and blocks[0].labels:
                found = list(triple(blocks[0]))
            else:
                found = [number.value for block in blocks for number in block.numbers]
        except Misplaced as complaint:
            raise complaint.refusal(text) from None
        if len(found) in counts:
            require_finite(found, what)
            return found
    wanted = " or ".join(map(str, counts))
    raise Refused("unreadable", f"The {what} takes {wanted} numbers; found {len(found)}.")


def read_point(text: str) -> Vec3:
    """Three numbers that nothing in the text marks as angles."""
    point = vec3(read_numbers(text, (3,), "point"))
    if re.search(r"(?i)°|deg|rad|rot|euler|rpy|angle|rvec|\b[xyz]{3}[\"']", lexer.plain_characters(text)):
        raise Refused("unreadable", "These are angles, not a point.")
    return point


def _read(text: str, tokens: list[Token], assumed: Convention | None, options: ReadOptions) -> Reading:
    parts = find_parts([scene_value(block, text) for block in find_blocks(tokens)], options.kind, text)
    (block, kind), *others = parts.rotations
    known = {c.id: c for c in (*CONVENTIONS.values(), *options.own_conventions, *filter(None, [assumed]))}
    if declared := known.get(_declared(text) or ""):
        convention = habits = declared
        dialect: Dialect | None = Dialect(declared.name, declared.id, ())
    else:
        nearby = text[max(block.start - _NEARBY, 0) : block.start + _NEARBY]
        convention, habits, dialect = _conventions(identify(nearby) or _named(text), assumed, options)
    order_words = tuple(
        token.text
        for token, after in pairwise([*tokens, Token("mark", "", 0)])
        if token.kind == "word" and after.text not in (":", "=") and is_order_word(token.text)
    )
    setting = Setting(convention, habits, dialect, options, text, (*order_words, *numbered_order(text)))

    def read(kind: str, setting: Setting) -> Reading:
        reading = interpret(block, kind, setting)
        _ = reading.rotation  # refuses a zero quaternion or axis
        position, scale = parts.position or reading.position, parts.scale or reading.scale
        tool = setting.dialect.tool if setting.dialect else None
        return replace(reading, position=position, scale=scale, tool=tool)

    def alternatives() -> Iterator[Reading]:
        settings = list(other_settings(block, kind, setting))
        if assumed is not None and assumed != convention and kind != "euler":
            settings.append((kind, replace(setting, convention=assumed, dialect=dialect)))
        for other_kind, other in settings:
            try:
                reading = read(other_kind, other)
            except Refused:
                continue
            moved = other.convention != convention
            yield (
                replace(reading, form=f"{reading.form}, in {other.convention.name} axes")
                if moved
                else reading
            )

    try:
        chosen = read(kind, setting)
    except Refused as refusal:
        repairs = []
        if refusal.kind in ("mirror", "shear"):
            repaired = read(kind, replace(setting, options=replace(options, repair=True)))
            repairs.append(replace(repaired, form=f"{repaired.form}, repaired"))
        raise Unsettled(refusal.finding, (*alternatives(), *repairs)) from None
    labelled_quaternion = kind == "quaternion" and not any(other_settings(block, kind, setting))
    if (
        assumed is None
        and dialect is None
        and not labelled_quaternion
        and not (kind == "euler" and options.sequence)
    ):
        raise _needs_convention(kind, (chosen, *alternatives()))
    distinct = tuple(other for other in alternatives() if _differs(other, chosen))
    findings = (
        *chosen.findings,
        *_disagreements(chosen, others, setting),
        *_doubts(block, kind, setting),
        *parts.findings,
    )
    return replace(chosen, findings=findings, alternatives=distinct)


def _doubts(block: Block, kind: str, setting: Setting) -> Iterator[Finding]:
    if block.unknown_call and not block.labels:
        doubt = f"{block.unknown_call} is not known here, so its arguments were read as bare numbers."
        yield Finding("unknown-call", f"{doubt} Check their order and unit.")
    if recognise.computes(setting.text):
        doubt = "The text does something more with this value, in code that is not known here."
        yield Finding("skipped", f"{doubt} Only its numbers were read.")
    if (declared := _declared(setting.text)) not in (None, setting.convention.id):
        doubt = f"The text names the convention {declared}, which is not known here."
        yield Finding("convention", f"{doubt} It was read as {setting.convention.name}'s.")
    if kind != "euler" or setting.dialect or setting.options.sequence:
        return
    in_a_name = re.search(
        r"(?i)(?<![a-z])(?!xyz)([xyz])(?!\1)([xyz])(?!\2)[xyz](?![a-z])", " ".join(block.context)
    )
    if word := next(iter(setting.order_words), in_a_name and in_a_name[0]):
        doubt = f"The text mentions the order {word}, whose meaning differs from tool to tool."
        yield Finding("euler-order", f"{doubt} Check how it was read, or choose the order yourself.")


def _differs(a: Reading, b: Reading) -> bool:
    return (
        a.convention.axes != b.convention.axes
        or a.position != b.position
        or a.rotation.angle_to(b.rotation) > 1e-9
    )


def _declared(text: str) -> str | None:
    """Our own JSON names its convention."""
    match = re.search(r'"convention" ?: ?"([\w-]{1,40})"', text)
    return match[1] if match else None


def _named(text: str) -> Dialect | None:
    """As in `Unity: (0, 0, 0, 1)`."""
    first = re.match(r"\s*([\w.]{2,12}):?\s", text)
    named = (c for c in CONVENTIONS.values() if first and c.name.casefold() == first[1].casefold())
    return next((Dialect(c.name, c.id, ()) for c in named), None)


def _conventions(
    dialect: Dialect | None, assumed: Convention | None, options: ReadOptions
) -> tuple[Convention, Convention, Dialect | None]:
    """Returns the convention that gives the axes, the one that gives component order and units, and the
    dialect, or None if it was overruled.
    """
    if dialect is not None:
        own = CONVENTIONS[dialect.convention]
        if assumed is None or dialect.binds == "engine" or (dialect.binds == "likely" and options.tentative):
            return own, own, dialect
        if dialect.binds == "library" or own == assumed:
            return assumed, own, dialect
    assumed = assumed or CONVENTIONS[DEFAULT_CONVENTION]
    return assumed, assumed, None


def _needs_convention(kind: str, readings: tuple[Reading, ...]) -> Unsettled:
    if kind == "quaternion":
        options = [
            f"quaternion ({', '.join(order)}): "
            + " ".join(c.id for c in CONVENTIONS.values() if c.quaternion_order == order)
            for order in ("xyzw", "wxyz")
        ]
    elif kind == "euler":
        by_product: dict[str, list[str]] = {}
        for convention in CONVENTIONS.values():
            layout = convention.euler
            by_product.setdefault(f"({', '.join(layout.fields)}) as {layout.product}", []).append(
                convention.id
            )
        options = [f"Euler angles {product}: {' '.join(ids)}" for product, ids in by_product.items()]
    else:
        options = [reading.form for reading in readings]
    listing = "".join(f"\n  {option}" for option in options)
    message = f"The text does not say which tool printed it, so name its convention. It could be:{listing}"
    return Unsettled(Finding("ambiguous", message), readings)


def _disagreements(chosen: Reading, others: list[tuple[Block, str]], setting: Setting) -> Iterator[Finding]:
    for block, kind in others:
        try:
            other = interpret(block, kind, setting)
            apart = other.rotation.angle_to(chosen.rotation)
        except (Refused, Misplaced):
            continue
        # Our own JSON may hold angles in an order that the text does not name.
        if apart > _AGREEMENT and _declared(setting.text) is None:
            stale = "hint" in " ".join(block.context[-2:]).lower()
            what = "The Euler hint is stale: it is" if stale else f"The text also gives {other.form},"
            message = (
                f"{what} {math.degrees(apart):.4g}° away from the {chosen.form}. Only the latter is used."
            )
            yield Finding("stale-hint" if stale else "conflict", message, math.degrees(apart))
