"""Text that is not a pose, but nearly: two of them, or one with angles left out."""

import re
from contextlib import suppress
from itertools import islice

from gimbalscope.core import Convention, Refused
from gimbalscope.formats.code.recognise import is_program
from gimbalscope.formats.text.reader import read_pose
from gimbalscope.formats.text.result import Reading, ReadOptions

_LEAVES_ONE_OUT = ("unused", "conflict")
_BETWEEN = re.compile(
    r"\s(?:and|vs\.?|against|to|[-=]>|→)\s|,?\s(?=(?:but )?got\b)|;\s|\n|(?<=[)\]])[ ,]*(?=[(\[])"
)
_ANGLE = r"(?i)\b(roll|pitch|yaw) ?[=:]? ?([-+−]?[\d.]+ ?(?:°|deg|rad)?)"


def split_pair(text: str, convention: Convention) -> tuple[str, str] | None:
    """The two, if its halves are poses, and the whole is none or would leave one of them out."""
    if len(text) > 4000:
        return None
    options, whole = ReadOptions(tentative=True), None
    with suppress(Refused):
        whole = read_pose(text, convention, ReadOptions(tentative=True, repair=True))
    if (
        whole
        and not any(each.kind in _LEAVES_ONE_OUT for each in whole.findings)
        and not _is_one_call_twice(text)
    ):
        return None
    for cut in islice(_BETWEEN.finditer(text), 12):
        halves = text[: cut.start()].strip(), text[cut.end() :].strip()
        with suppress(Refused):
            for half in halves:
                read_pose(half, convention, options)
            return halves
    return None


def _is_one_call_twice(text: str) -> bool:
    """As code, two lines of the same constructor would give only the second value."""
    lines = text.strip().splitlines()
    calls = {line.partition("(")[0].strip() for line in lines}
    return len(lines) == 2 and len(calls) == 1 and calls != {""} and not any(map(is_program, lines))


def with_other_angles_zero(text: str, convention: Convention, options: ReadOptions) -> Reading | None:
    given = {name.lower(): value for name, value in re.findall(_ANGLE, text[:200])}
    if not given or re.sub(_ANGLE, "", text).strip(" \t\r\n,()"):
        return None
    whole = " ".join(f"{name}: {given.get(name, 0)}" for name in ("roll", "pitch", "yaw"))
    try:
        return read_pose(whole, convention, options)
    except Refused:
        return None
