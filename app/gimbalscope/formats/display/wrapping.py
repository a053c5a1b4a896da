"""Breaks a line of code as a formatter would: between terms first, and inside a call only if it must."""

import re
from functools import lru_cache

_INDENT = "  "
# Where a line may break, from the best place to the worst. Each matches just before the next line's start.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"(?<=[;:]) ", r"(?<=,) ", r" (?=[-+] )", r" (?=[*/@] )", r"(?<![-+*/@]) ")
)


def _depths(code: str) -> list[int]:
    """How many brackets are open after each character."""
    depths, depth = [], 0
    for character in code:
        depth += (character in "([{") - (character in ")]}")
        depths.append(depth)
    return depths


def _split(code: str) -> list[str]:
    """At the best kind of break that lies outside every bracket."""
    depths = _depths(code)
    for pattern in _BREAKS:
        if spaces := [found.start() for found in pattern.finditer(code) if depths[found.start()] <= 0]:
            return [code[start + 1 : end] for start, end in zip([-1, *spaces], [*spaces, None], strict=True)]
    return [code]


def _lines(code: str, width: int) -> list[str]:
    if len(code) <= width:
        return [code]
    if len(parts := _split(code)) > 1:
        lines: list[str] = []
        has_room = False  # nothing follows a part that had to be broken itself
        for part in parts:
            if has_room and len(lines[-1]) + 1 + len(part) <= width:
                lines[-1] += " " + part
            else:
                lines += _lines(part, width)
                has_room = len(part) <= width
        return lines
    depths = _depths(code)
    opens = [at for at, depth in enumerate(depths) if depth == 1 and code[at] in "([{" and 0 in depths[at:]]
    if not opens:
        return [code]
    start = max(opens, key=lambda at: depths.index(0, at) - at) + 1  # of the longest bracket
    end = depths.index(0, start - 1)
    if start == end:
        return [code]
    *inner, last = _lines(code[start:end], width - len(_INDENT) - 1)
    inner = [_INDENT + line for line in (*inner, last)]
    closing = [inner[-1] + code[end:]] if len(inner[-1] + code[end:]) <= width else [inner[-1], code[end:]]
    return [*_lines(code[:start], width), *inner[:-1], *closing]


@lru_cache(maxsize=64)
def wrapped_code(code: str, width: int) -> str:
    """Only spaces and line breaks change. A name that is longer than `width` stays whole."""
    return "\n".join(each for line in code.split("\n") for each in _lines(line, width))


def with_calls_joined(code: str, width: int) -> str:
    """For text that wraps by itself: the spaces in each call that fits on a line become non-breaking ones."""
    joined = list(code)
    starts: list[int] = []
    for at, character in enumerate(code):
        if character == "\n":
            starts.clear()
        elif character in "([{":
            starts.append(at)
        elif character in ")]}" and starts:
            start, end = starts.pop(), at
            while start and (joined[start - 1] not in " \n" or code.endswith("new ", 0, start)):
                start -= 1
            while end < len(code) and code[end] not in " \n":
                end += 1
            if end - start <= width:
                joined[start:end] = code[start:end].replace(" ", "\u00a0")
    return "".join(joined)
