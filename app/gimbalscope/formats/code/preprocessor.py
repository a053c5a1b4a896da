"""The # lines of C++ and C#: which branch of an `#if` is compiled, and what a macro stands for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIRECTIVE = re.compile(r"(?m)^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif|define)\b[ \t]*(.*)")
_NOT_FOLLOWED = "GLM_FORCE_QUAT_CTOR_XYZW"  # it is kept, and so reported; GLM's record knows the others
DEFINITION = r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([\w, ]*)\))?[ \t]*(.*)"


class Branch(NamedTuple):
    """The text from one directive to the next."""

    start: int
    end: int
    is_compiled: bool
    assumed: str = ""  # a condition that the text does not settle


def _holds(word: str, condition: str, defined: set[str]) -> tuple[bool, bool]:
    """Whether the condition is true, and whether that is certain.

    A macro that the text does not define counts as undefined.
    """
    found = re.fullmatch(r"(!?)\s*(?:defined\s*\(?\s*)?(\w+)\s*\)?", condition)
    if not found:
        return False, False
    name, is_negated = found[2], bool(found[1]) != (word == "ifndef")
    is_on = name in defined or name in ("1", "true")
    return is_on != is_negated, is_on or name in ("0", "false") or word == "ifndef"


def branches(text: str) -> Iterator[Branch]:
    defined: set[str] = set()
    opened: list[list[bool]] = []  # for each `#if`: whether this branch is taken, and whether any has been
    directives = list(_DIRECTIVE.finditer(text))
    for found, end in zip(directives, [*(each.start() for each in directives[1:]), len(text)], strict=False):
        word, condition, assumed = found[1], found[2].partition("//")[0].strip(), ""
        if word.startswith("if"):
            opened.append([False, False])
        if word == "endif":
            del opened[-1:]
        elif word != "define" and opened:
            holds, is_known = (True, True) if word == "else" else _holds(word, condition, defined)
            assumed = "" if is_known or opened[-1][1] else condition
            opened[-1] = [holds and not opened[-1][1], holds or opened[-1][1]]
        is_compiled = all(is_taken for is_taken, _ in opened)
        if word == "define" and is_compiled:
            if not re.fullmatch(r"\w+\s+0", condition):
                defined |= {*condition.split()[:1]}
            continue
        yield Branch(found.start(), found.end(), False)
        yield Branch(found.end(), end, is_compiled, assumed)


def as_declaration(found: re.Match[str]) -> str:
    """A macro as a constant or a function, where its brackets make it mean the same as one."""
    name, parameters, body = found.groups()
    if parameters is None and not body:
        return found[0] if name == _NOT_FOLLOWED else ""
    if parameters is None:
        return f"auto {name} = {body};"
    names = re.findall(r"\w+", parameters)
    if any(re.search(rf"[^(,\s]\s*\b{each}\b|\b{each}\s*[^),\s\w]", body) for each in names):
        return found[0]
    return f"auto {name} = [&]({', '.join(f'auto {each}' for each in names)}) {{ return {body}; }};"
