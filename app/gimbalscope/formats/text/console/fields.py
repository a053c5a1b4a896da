"""The values in one shape of message: their labels and kinds, and which numbers give time and frame."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from gimbalscope.formats.text.console.lines import IDENTITY, MARKS, NUMBER, USED, Clock, Counter, Shape
from gimbalscope.formats.text.console.runs import ANGLES, Run, depth_at, find_runs

# A vector is three numbers whose label does not say whether they are a place or angles.
Kind: TypeAlias = Literal["quaternion", "angles", "matrix", "pose", "position", "vector"]
UNIT_WITHIN = 0.2  # four numbers with no word for a rotation are one only if their length is this near 1
_IS = r"""["']?[ \t]*[:=#]?[ \t]*"""
_ALONE = f"(?![ \t,;|/]+{NUMBER}[ \t,;|/]+{NUMBER}[ \t,;|/]*(?:$|[^{NUMBER} \t,;|/]))"  # not a vector's first
_STAMP = re.compile(rf"\bsecs?{_IS}{NUMBER}[\s,\"']*(?:nanosec|nsecs?){_IS}{NUMBER}")
_TIME = re.compile(
    rf"(?im)(?<![\w.])(?P<name>t|ts|time(?:stamp)?(?:_?[mun]?s)?|t_[mun]?s|stamp|millis|micros|ms|elapsed\w*"
    rf"|Time\.time){_IS}{NUMBER}{_ALONE}(?: ?(?P<unit>[mun]?s)\b)?"
)
_LEADING_TIME = re.compile(rf"(?m)^[ \t]*{NUMBER}(?: ?(?P<unit>m?s)\b)?(?=[ \t,;:|]+(?:[(\[<]|[A-Za-z]))")
_FRAME = re.compile(
    rf"(?im)(?:(?<![\w.])(?:frame(?:_?(?:count|number|no))?|Time\.frameCount|f|tick|seq|step|n|i)"
    rf"{_IS}|^#){NUMBER}{_ALONE}"
)
# The number in `Cube (1)`, `bones[2]` or `player 3` tells one object from another.
_IDENTITY = re.compile(
    rf"(?i)(?<=\w)(?: \({NUMBER}\)|\[{NUMBER}\])|\b(?:id|bone|joint|player|object|body|marker|tracker"
    rf"|sensor|imu|index|link|device|robot|agent)[ #:=]+{NUMBER}(?![ \t,;|/]+{NUMBER})"
)
_TYPE = (
    r"_?[FD]?(?:Quaternion[df]?|Quat|Vector[234]?[df]?|Vec[34]A?|Euler|Rotator|Matrix(?:[34](?:x4)?)?|Mat[34]A?"
    r"|Basis|Transform3D|Affine3A)|array|tensor|Object|new"
)
# What may stand between a label and the first number.
_VALUES_OWN = re.compile(
    rf"""(?:\s|[(\[{{<]|(?<=[\[{{])(?:X|\s*x_axis|\s*matrix3):|\b(?:is[A-Z]\w+|_isDirty)["']?: \w+,"""
    rf"""\s*["']?|{USED}"""
    rf"""|(?<=[{{(\[])["']|\b(?:{_TYPE})|'[xyzXYZ]{{3}}',)\Z"""
)
_CALL = re.compile(r"\b(?:\w+(?:\.|::))+(?:[A-Z]|from_|quat|array)\w*\Z")
_FILLER = re.compile(r"\bin (?=Quaternion|RPY)| (?:is|are|was|of|in)$")
_ROTATION = re.compile(r"(?i)rot(?!ate_?speed)|euler|orient|attitude|angles?|ypr|rpy|quat|rvec|\bq\b|°|\bdeg")
_RATE = re.compile(r"(?i)veloc|speed|rate|angular|gyro|accel|axis|delta|scale|covar|colou?r|rgb|rect")
_POSITION = re.compile(r"(?i)pos(?!e)|loc(?!al)|transl|origin|xyz|\b[pt]\b")


class Source(NamedTuple):
    """Tells one printed value from all others."""

    context: str  # what else names its message, such as a tag or an object
    label: str
    kind: Kind


@dataclass(frozen=True, eq=False)
class Field:
    source: Source
    text: str  # with its label, and a mark for each number
    places: tuple[int, ...]  # of those among the message's numbers
    parts: tuple[str, ...]  # their own labels, if they have any
    opening: str  # the text from its label to its first number, by which a damaged line is known
    line: int  # counted from the message's first
    identities: tuple[int, ...] = ()  # numbers that fill the IDENTITY marks in its source's names
    clock: Clock | None = None
    counter: Counter | None = None

    @property
    def says_rotation(self) -> bool:
        return bool(self.parts or _ROTATION.search(self.text))


class _Message:
    """Its text keeps its length and its marks, while what has been understood is blanked out."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.text = "\n".join(USED * each.prefix_count + each.body for each in shapes)

    def place(self, at: int) -> int:
        return len(MARKS.findall(self.text, 0, at))

    def blank(self, start: int, end: int) -> None:
        blanked = "".join(
            USED if MARKS.match(each) else each if each == "\n" else " " for each in self.text[start:end]
        )
        self.text = self.text[:start] + blanked + self.text[end:]

    def take(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], tuple[int, ...]]]:
        for found in list(pattern.finditer(self.text)):
            marks = re.finditer(NUMBER, found[0])
            yield found, tuple(self.place(found.start() + mark.start()) for mark in marks)
            self.blank(*found.span())


def _words(text: str) -> str:
    return " ".join(re.findall(rf"{IDENTITY}|[^\W\d][\w./]*", text)).strip(".")


def _label(before: str) -> tuple[str, int]:
    """The words that stand before a value, and where the value's own text starts."""
    start = len(before)
    while found := _VALUES_OWN.search(before, max(start - 60, 0), start) or (
        before[start : start + 1] == "(" and _CALL.search(before, max(start - 60, 0), start)
    ):
        start = found.start()
    plain = re.sub(rf"[(\[]{IDENTITY}[)\]]", f" {IDENTITY} ", before[:start]).rstrip(" \t\n:=->\"'")
    plain = re.sub(r"[(\[]((?i:deg\w*|rad\w*|xyzw|wxyz))[)\]]", r" \1", plain)
    words = _words(re.split(r"[,;|(){}\[\]\n]", plain)[-1])
    return _FILLER.sub("", words).strip(), len(before) - len(before[start:].lstrip())


def _kind(run: Run, label: str, text: str, sample: Sequence[float]) -> Kind | None:
    is_rate = bool(_RATE.search(label or text)) and not re.search("(?i)axis_?angle", text)
    is_rotation = bool(_ROTATION.search(f"{label} {text}")) and not (is_rate and run.count < 4)
    if run.parts and {*run.parts} <= {*ANGLES} and run.parts != ["y"]:
        is_named = run.count == 3 or all(len(part) > 1 for part in run.parts) or "P=" in text
        if is_named and is_rate:
            return "vector" if run.count == 3 else None
        return "angles" if is_named else None
    if run.count == 1:
        is_part = bool({*run.parts} & {*"xyz"}) and re.search(r"(?i)euler|angles|rotation_deg", label)
        return "angles" if is_part and not is_rate else None
    if run.count == 3 and "w" not in run.parts:
        return (
            "angles" if is_rotation else "position" if _POSITION.search(label) and not is_rate else "vector"
        )
    if run.count == 4:
        # Zero or NaN may be a quaternion that was not set yet. Its later values decide.
        may_be_unit = not (any(sample) and abs(math.hypot(*sample) - 1) > UNIT_WITHIN)
        return "quaternion" if is_rotation or (may_be_unit and not is_rate) else None
    if "covar" in label:
        return None
    if run.count == 7 or (run.count == 9 and text.count("|") == 2):  # the second is Unreal's FTransform
        return "pose"
    return "matrix" if run.count in (9, 12, 16) else None


def _value_end(text: str, start: int, run: Run) -> int:
    """After the brackets that close it, or its unit."""
    opened, end = depth_at(text[start:], run.end - start), run.end
    while opened > 0 and (found := re.compile(rf"[^{NUMBER}()\[\]{{}}]*([()\[\]{{}}])").match(text, end)):
        opened, end = opened + (1 if found[1] in "([{" else -1), found.end()
    unit = re.compile(r" ?(?:°|deg\w*|rad\w*)").match(text, end)
    return unit.end() if unit else end


def _angle_text(run: Run, label: str, text: str) -> str:
    """Angles that were not printed are zero."""
    unit = "".join(re.findall(r"(?i)°|deg|rad(?!i[ou])", f"{label} {text}")[:1]).lower().replace("°", "deg")
    is_lettered = run.count == 1 and run.parts[0] in "xyz"
    named = run.parts if is_lettered else [ANGLES[part] for part in run.parts]
    missing = [each for each in ("xyz" if is_lettered else ("yaw", "pitch", "roll")) if each not in named]
    return " ".join(
        ["euler", *(f"{each}={NUMBER} {unit}" for each in named), *(f"{each}=0 {unit}" for each in missing)]
    )


def _before(candidates: Sequence[tuple[int, object]], at: int) -> int:
    """Which of several belongs to the value at a place: the last before it, or else the first."""
    return max((index for index, (start, _) in enumerate(candidates) if start < at), default=0)


def _frames_named(text: str) -> str:
    """`PARENT:CHILD`, for one of ROS's transforms."""
    found = re.findall(r"""(?s)(?<!_)frame_id: *["']?([\w/]*).*?child_frame_id: *["']?([\w/]+)""", text)
    return ":".join(found[-1]) if found else ""


def find_fields(shapes: Sequence[Shape], numbers: Sequence[float]) -> tuple[list[Field], str]:
    """The values, and what is left of the text. `numbers` are those of one such message."""
    message = _Message(shapes)
    clocks = [(found.start(), Clock("stamp", places)) for found, places in message.take(_STAMP)]
    for pattern in (_TIME, _LEADING_TIME):
        for found, places in message.take(pattern):
            name = " ".join(
                filter(None, (found.groupdict().get("name"), found["unit"] and f"({found['unit']})"))
            )
            clocks.append((found.start(), Clock(name, places)))
    counters = [(found.start(), Counter(places[0])) for found, places in message.take(_FRAME)]
    named = {
        message.place(found.start() + found[0].index(NUMBER)) for found in _IDENTITY.finditer(message.text)
    }
    text = _IDENTITY.sub(lambda found: found[0].replace(NUMBER, IDENTITY), message.text)
    marks = [found[0] for found in MARKS.finditer(text)]
    places = tuple(place for place, mark in enumerate(marks) if mark == NUMBER)
    fields, rest, done, heading = list[Field](), text, 0, ""
    tags = " ".join(map(_words, re.findall(r"\[([^\W\d][^\][\n]*)\]", text.partition(NUMBER)[0])))
    for run in find_runs(text, [numbers[place] for place in places]):
        label, offset = _label(text[done : run.label_start])
        label, start = " ".join(filter(None, (label if label != tags else "", run.stem))), done + offset
        start = start if depth_at(text[start:], run.label_start - start) or not run.parts else run.label_start
        end, own = _value_end(text, start, run), places[run.first : run.first + run.count]
        value, done = text[start:end], end if run.count > 1 else run.end
        if run.count > 2 and value.count(f"{NUMBER}/") == run.count - 1:  # as sketches print roll/pitch/yaw
            value = value.replace(f"{NUMBER}/", f"{NUMBER}, ")
        clock = clocks[_before(clocks, start)][1] if clocks else shapes[0].clock
        if run.count in (5, 8) and not run.parts and depth_at(value, value.index(NUMBER)) == 0:
            clock, own, value = Clock("", (own[0],)), own[1:], value.replace(NUMBER, "", 1).lstrip(" \t,;")
            run = replace(run, count=run.count - 1)
        is_cut = (
            depth_at(value, len(value)) != 0
            or depth_at(text, end) < 0
            or (text[end : end + 1] == ")" and not depth_at(text, end))
        )
        if is_cut or not (kind := _kind(run, label, value, [numbers[place] for place in own])):
            continue
        if run.count < 3:
            label = (
                label
                if len(run.parts[0]) > 1 and (run.count > 1 or label)
                else label + ("." if label else "") + run.parts[0]
            )
        heading = heading if fields else label.rpartition(" ")[0]
        context = " ".join(filter(None, (tags, heading if fields else "")))
        if frames := _frames_named(text[:start]):
            context, label = frames, "" if kind == "quaternion" else label
        opening = re.sub(r"\s+", "", f"{label.rpartition(' ')[2]}{text[start : run.start]}").lstrip(USED)
        fields.append(
            Field(
                Source(context, label, kind),
                f"{label} {_angle_text(run, label, value)}"
                if run.count < 3
                else f"{label}: {value}".lstrip(": "),
                own,
                tuple(run.parts),
                opening,
                text.count("\n", 0, run.start),
                tuple(sorted(named))[: (context + label).count(IDENTITY)],
                clock,
                counters[_before(counters, start)][1] if counters else shapes[0].counter,
            )
        )
        rest = rest[:start] + " " * (end - start) + rest[end:]
    return fields, rest
