"""Decides which numbers of a text are the rotation, the position and the scale."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gimbalscope.core import Finding
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.text.blocks import LOOSE_DASH, Block
from gimbalscope.formats.text.calls import POSE_COMMANDS
from gimbalscope.formats.text.lexer import Misplaced
from gimbalscope.formats.text.shapes import kind_of

_ROLE_WORDS = {
    "ignored": "velocity linear angular twist covariance acceleration stamp color colour gravity lock size",
    "position": "position translation location pos loc tvec xyz origin point t p offset",
    "scale": "scale scaling",
    "axis": "axis",
    "angle": "angle",
    "rotation": "rotation rotator orientation attitude quaternion quat euler rpy ypr "
    "rot q r rvec rotvec matrix basis hint",
}
_ROLE_OF = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
# Where a text gives one rotation in several forms, the first of these counts.
_TRUST = ("quaternion", "matrix", "axis-angle", "rotvec", "euler")


@dataclass(slots=True)
class Parts:
    rotations: list[tuple[Block, str]]  # with their kinds, most trusted first
    position: Vec3 | None
    scale: Vec3 | None
    findings: tuple[Finding, ...] = ()


def _role(block: Block) -> str | None:
    """What the block's numbers are, such as a rotation, by the nearest earlier word that says so."""
    if block.context[-2:] == ("axis", "xyz"):
        return "ignored"  # a URDF joint's axis
    for word in reversed(block.context):
        if word.endswith((".TRS", ".compose", ".LocRotScale")):
            return None  # its arguments go by their order
        if "scaled_axis" in word:
            return "rotation"
        pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", word[-80:].replace("XYZ", ""))
        # In `transform.position` the last name decides; `SetPositionAndRotation` decides nothing.
        roles = [role for piece in pieces if (role := _ROLE_OF.get(piece.lower()))]
        if "And" in pieces or word == "x_axis" or {"axis", "angle"} <= set(roles):
            continue
        if roles:
            return "ignored" if "ignored" in roles else roles[-1]
    return None


def _split_transform(block: Block, text: str) -> Iterator[tuple[Block, str | None]]:
    """Splits the runs that hold more than one part of a pose."""
    command = next((word for word in block.context if (word, len(block)) in POSE_COMMANDS), "")
    if command and not block.labels and (command != "pose" or "<pose" in text):
        yield Block([block.numbers[:3]], ()), "position"
        yield Block([block.numbers[3:]], (), POSE_COMMANDS[command, len(block)].split()), "rotation"
    elif block.separator == "|" and list(map(len, block.rows)) == [3, 3, 3]:
        for row, role in zip(block.rows, ("position", "rotation", "scale"), strict=True):
            yield Block([row], ()), role
    elif len(block.rows) == 2 and (block.nested or {len(row) for row in block.rows} == {3, 4}):
        for row in block.rows:
            yield Block([row], block.context), _role(block)
    else:
        yield block, _role(block)


def triple(block: Block) -> Vec3:
    by_name = dict(zip(block.labels or "xyz", block.numbers, strict=False))
    if len(block) != 3 or sorted(by_name) != list("xyz"):
        raise Misplaced(block.start, f"A position or a scale has three numbers; this has {len(block)}.")
    block.require_finite()
    return vec3(by_name[axis].value for axis in "xyz")


def find_parts(blocks: list[Block], forced: str | None, text: str) -> Parts:
    if not blocks:
        raise Misplaced(len(text) - len(text.lstrip()), "The text holds no numbers.")
    by_role: dict[str | None, list[Block]] = {role: [] for role in (*_ROLE_WORDS, None)}
    for whole in blocks:
        for block, role in _split_transform(whole, text):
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
    # A bare quaternion beside a rotation in another form is checked against it, not passed over.
    rotations += [(b, "quaternion") for b in unnamed if named and kind_of(b) == "quaternion"]
    if (
        not named
        and best_kind == "euler"
        and not forced
        and best.context[-1:] == ("Vector",)
        and len(best.context) == 1
    ):
        raise Misplaced(best.start, "A Vector is a direction or a point, and no rotation.")
    _require_no_strays(best, unnamed if not named else by_role["rotation"], text)
    vectors = {role: [b for b in by_role[role] if len(b) > 1] for role in ("position", "scale")}
    guessed = [name for name, found in vectors.items() if not found][: len(spare)]
    # A constructor's arguments go by their order; in a print, a bare triple could be anything.
    is_known = all(block.labels for block in spare) or re.search(
        r"(?i)trs|compose|transform|pose|isometry|position|matrix", text[: best.start][-400:]
    )
    doubt = f"The three numbers without a label were taken as the {' and the '.join(guessed)}."
    findings = (
        ()
        if is_known
        else (Finding("assumed", doubt if guessed else "Three numbers without a label were not used."),)
    )
    position, scale = (
        triple(found[0]) if found else triple(spare.pop(0)) if spare else None for found in vectors.values()
    )
    return Parts(rotations, position, scale, findings)


def _require_no_strays(rotation: Block, neighbours: list[Block], text: str) -> None:
    """A frame number before the value is harmless; a loose number that may be part of it is not."""
    if rotation.separator == "list" and len(rotation.rows) == 1:
        raise Misplaced(rotation.start, LOOSE_DASH)
    if rotation.labels:
        return
    for block in neighbours:
        if block is rotation or len(block) >= 3:
            continue
        last = block.numbers[-1]
        closed = text[last.start + len(last.text) :][:2].strip().startswith(("]", ":"))
        # A console prints the length first: "(4) […]".
        is_length = last.text == str(len(rotation)) and text.endswith("(", 0, last.start)
        if not (closed or is_length) and block.context in ((), rotation.context):
            raise Misplaced(block.start, "It is not clear what this number belongs to.")


def _no_rotation(longest: Block, by_role: dict[str | None, list[Block]], forced: str | None) -> Misplaced:
    if any(block is longest for role in ("position", "scale", "axis", "ignored") for block in by_role[role]):
        return Misplaced(longest.start, "These numbers are labelled as something other than a rotation.")
    if longest.labels:
        return Misplaced(
            longest.start, f"Only {', '.join(longest.labels)} is given: that is not a whole rotation."
        )
    count = f"{len(longest)} number{'s' if len(longest) != 1 else ''}"
    if forced:
        return Misplaced(longest.start, f"Found {count}, which is not the size of the input kind {forced}.")
    return Misplaced(
        longest.start, f"Found {count}. Euler angles have 3, a quaternion has 4, and a matrix 9, 12 or 16."
    )
