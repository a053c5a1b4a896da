"""Decides which numbers of a text are the rotation, the position and the scale."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from gimbalscope.core import CONVENTIONS, Convention, EulerOrder, Finding, Refused
from gimbalscope.core.engines import DEFAULT_CONVENTION
from gimbalscope.core.vectors import Vec3, require_finite, vec3
from gimbalscope.formats.reading import INPUT_KINDS, Reading, ReadOptions, Unsettled
from gimbalscope.formats.text import lexer
from gimbalscope.formats.text.blocks import Block, find_blocks
from gimbalscope.formats.text.dialects import Dialect, identify, is_order_word
from gimbalscope.formats.text.lexer import Misplaced, Token
from gimbalscope.formats.text.shapes import Setting, interpret, kind_of, other_settings

_ROLE_WORDS = {
    "ignored": "velocity linear angular twist covariance acceleration stamp color colour gravity lock size",
    "position": "position translation location pos loc tvec xyz origin point t p offset",
    "scale": "scale scaling",
    "axis": "axis",
    "angle": "angle",
    "rotation": "rotation rotator orientation attitude quaternion quat euler rpy ypr "
    "rot q r rvec rotvec matrix basis",
}
_ROLE_OF = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
# Where a text gives one rotation in several forms, the first of these counts.
_TRUST = ("quaternion", "matrix", "axis-angle", "rotvec", "euler")
_AGREEMENT = math.radians(1)
_MOST_BLOCKS = 2000


@dataclass(slots=True)
class _Parts:
    rotations: list[tuple[Block, str]]  # with their kinds, most trusted first
    position: Vec3 | None
    scale: Vec3 | None


def read_pose(text: str, convention: Convention | None = None, options: ReadOptions | None = None) -> Reading:
    """Reads one rotation, with its position and scale if the text has them.

    `convention` is for text that does not identify its tool. Raises `Refused`, which names the
    cause and, where there is one, the place.
    """
    options = options or ReadOptions()
    if options.kind not in (None, *INPUT_KINDS):
        raise Refused("kind", f"{options.kind!r} is no kind of input. Known: {', '.join(INPUT_KINDS)}.")
    if options.sequence is not None:
        EulerOrder.parse(options.sequence)
    plain = lexer.plain_characters(text[: lexer.LONGEST_TEXT + 1])
    lexer.require_modest(plain)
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


def read_numbers(text: str, counts: tuple[int, ...], what: str) -> list[float]:
    """A plain list, such as a point, of one of the given lengths. Labelled x, y, z come in that order."""
    plain = lexer.plain_characters(text[: lexer.LONGEST_TEXT + 1])
    lexer.require_modest(plain)
    found: list[float] = []
    for decimal_comma in (True, False) if lexer.may_have_decimal_commas(plain) else (False,):
        try:
            blocks = find_blocks(lexer.tokenise(plain, decimal_comma=decimal_comma))
            if len(blocks) == 1 and blocks[0].labels:
                found = list(_triple(blocks[0]))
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
    parts = _sort(find_blocks(tokens), options.kind, text)
    (block, kind), *others = parts.rotations
    dialect = _declared(text) or identify(text)
    convention, habits, dialect = _conventions(dialect, assumed, options)
    order_words = tuple(
        token.text
        for token, after in pairwise([*tokens, Token("mark", "", 0)])
        if token.kind == "word" and after.text not in (":", "=") and is_order_word(token.text)
    )
    setting = Setting(convention, habits, dialect, options, text, order_words)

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
    findings = (*chosen.findings, *_disagreements(chosen, others, setting))
    return replace(chosen, findings=findings, alternatives=distinct)


def _differs(a: Reading, b: Reading) -> bool:
    return (
        a.convention.axes != b.convention.axes
        or a.position != b.position
        or a.rotation.angle_to(b.rotation) > 1e-9
    )


def _declared(text: str) -> Dialect | None:
    """Our own JSON names its convention."""
    match = re.search(r'"convention" ?: ?"(\w{1,40})"', text)
    if match and match[1] in CONVENTIONS:
        return Dialect(CONVENTIONS[match[1]].name, match[1], "")
    return None


def _conventions(
    dialect: Dialect | None, assumed: Convention | None, options: ReadOptions
) -> tuple[Convention, Convention, Dialect | None]:
    """Whose axes hold, whose habits hold, and the dialect if it still counts."""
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
            stale = "hint" in block.context[-1].lower() + "".join(block.context[-2:-1]).lower()
            what = "The Euler hint is stale: it is" if stale else f"The text also gives {other.form},"
            message = (
                f"{what} {math.degrees(apart):.4g}° away from the {chosen.form.split(' (')[0]}, which counts."
            )
            yield Finding("stale-hint" if stale else "conflict", message, math.degrees(apart))


def _role(block: Block) -> str | None:
    """By the nearest word that names one."""
    for word in reversed(block.context):
        pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", word[-80:])
        # In `transform.position` the last name decides; `SetPositionAndRotation` decides nothing.
        roles = [role for piece in pieces if (role := _ROLE_OF.get(piece.lower()))]
        if "And" in pieces or word == "x_axis" or {"axis", "angle"} <= set(roles):
            continue
        if roles:
            return "ignored" if "ignored" in roles else roles[-1]
    return None


def _split_transform(block: Block) -> Iterator[tuple[Block, str | None]]:
    """Unreal's `translation|rotation|scale`, and pairs of triples that only looked like matrix rows."""
    if block.separator == "|" and list(map(len, block.rows)) == [3, 3, 3]:
        for row, role in zip(block.rows, ("position", "rotation", "scale"), strict=True):
            yield Block([row], ()), role
    elif len(block.rows) == 2 and (block.nested or {len(row) for row in block.rows} == {3, 4}):
        for row in block.rows:
            yield Block([row], block.context), _role(block)
    else:
        yield block, _role(block)


def _triple(block: Block) -> Vec3:
    by_name = dict(zip(block.labels or "xyz", block.numbers, strict=False))
    if len(block) != 3 or sorted(by_name) != list("xyz"):
        raise Misplaced(block.start, f"A position or a scale has three numbers; this has {len(block)}.")
    if not all(math.isfinite(number.value) for number in block.numbers):
        raise Misplaced(block.start, "The value holds NaN or infinity.", "not-finite")
    return vec3(by_name[axis].value for axis in "xyz")


def _sort(blocks: list[Block], forced: str | None, text: str) -> _Parts:
    if not blocks:
        raise Misplaced(len(text) - len(text.lstrip()), "The text holds no numbers.")
    if len(blocks) > _MOST_BLOCKS:
        raise Misplaced(blocks[_MOST_BLOCKS].start, "The text holds far more values than one pose has.")
    by_role: dict[str | None, list[Block]] = {role: [] for role in (*_ROLE_WORDS, None)}
    for whole in blocks:
        for block, role in _split_transform(whole):
            kind = kind_of(block, forced)
            if len(block) == 1 and block.context[-1:] == ("Vec3::splat",):
                block = Block([block.numbers * 3], block.context)
            plainly_rotation = kind in ("quaternion", "matrix") or (kind and set(block.labels) - set("xyz"))
            if role != "ignored" and plainly_rotation and (role or block.labels or kind == "matrix"):
                role = "rotation"
            by_role[role].append(block)
    axes = [block for block in by_role["axis"] if len(block) == 3]
    angles = [block for block in by_role["angle"] if len(block) == 1]
    if axes and angles:
        numbers = [*axes[0].numbers, *angles[0].numbers]
        labels = [*(axes[0].labels or "xyz"), "angle"]
        by_role["rotation"].append(Block([numbers], angles[0].context, labels))
    unnamed = by_role[None] + [block for block in by_role["angle"] if len(block) > 1]
    named = [(block, kind) for block in by_role["rotation"] if (kind := kind_of(block, forced))]
    rotations = named or [(block, kind) for block in unnamed if (kind := kind_of(block, forced))]
    if not rotations:
        raise _no_rotation(max(blocks, key=len), by_role, forced)
    rotations.sort(key=lambda pair: _TRUST.index(pair[1]))
    best, best_kind = rotations[0]
    # Beside a rotation, bare triples are its position and then its scale.
    spare = [b for b in unnamed if len(b) == 3 and b is not best and (named or best_kind != "euler")]
    rotations = [pair for pair in rotations if not any(pair[0] is block for block in spare)]
    twins = [b for b, kind in rotations[1:] if kind == best_kind] or [
        b for b in unnamed if named and len(b) == 4 == len(best)
    ]
    if twins:
        raise Misplaced(
            twins[0].start, "The text holds more than one rotation. Give one at a time.", "several"
        )
    _require_no_strays(best, unnamed if not named else by_role["rotation"], text)
    vectors = {role: [b for b in by_role[role] if len(b) > 1] for role in ("position", "scale")}
    position, scale = (
        _triple(found[0]) if found else _triple(spare.pop(0)) if spare else None for found in vectors.values()
    )
    return _Parts(rotations, position, scale)


def _require_no_strays(rotation: Block, neighbours: list[Block], text: str) -> None:
    """A frame number before the value is harmless; a loose number that may be part of it is not."""
    if rotation.separator == "list" and len(rotation.rows) == 1:
        raise Misplaced(
            rotation.start, "A dash stands apart before this number; join it if it is a minus sign."
        )
    if rotation.labels:
        return
    for block in neighbours:
        if block is rotation or len(block) >= 3:
            continue
        last = block.numbers[-1]
        closed = text[last.start + len(last.text) :][:2].strip().startswith(("]", ":"))
        if not closed and block.context in ((), rotation.context):
            raise Misplaced(block.start, "It is not clear what this number belongs to.")


def _no_rotation(longest: Block, by_role: dict[str | None, list[Block]], forced: str | None) -> Misplaced:
    if any(block is longest for role in ("position", "scale", "axis", "ignored") for block in by_role[role]):
        return Misplaced(longest.start, "These numbers are labelled as something other than a rotation.")
    if longest.labels:
        return Misplaced(
            longest.start, f"Only {', '.join(longest.labels)} is given: that is no whole rotation."
        )
    count = f"{len(longest)} number{'s' * (len(longest) != 1)}"
    if forced:
        return Misplaced(longest.start, f"Found {count}, which is not the size of the input kind {forced}.")
    return Misplaced(
        longest.start, f"Found {count}. Euler angles have 3, a quaternion has 4, and a matrix 9, 12 or 16."
    )
