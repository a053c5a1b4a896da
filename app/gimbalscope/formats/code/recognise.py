"""Tells code that computes from a printed value, without loading a parser."""

import re

from gimbalscope.formats.code.comments import without_comments
from gimbalscope.formats.code.languages import marked_engine
from gimbalscope.formats.text.calls import COMPUTING_CALL, SIGNATURES

NOT_UNDERSTOOD = ("unknown-call", "skipped")  # the kinds of finding that leave a result unsure
_ONE_CALL = re.compile(r"(?:new )?([\w.:]+)\([-+\d\s.,ef]*\);?")
_HOLDS = re.compile(r"(?i)(?:quat|quaternion|transform3d|basis)$")
_CALL = re.compile(r"(?<![\w.:])([A-Za-z_][\w.:]*)(?:<\w+>)?\(|\)\.(\w+)\(")
_DEFINES = re.compile(
    r"\b(?:class|void|func|fn|def|function) +[\w:]+ ?[({:]|\bclass \w+ (?:extends|:)|\b(?:if|for|"
    r"while) ?\(|[-+*@]= "
)
_OPERATES = re.compile(
    r"\) ?[+*@] ?[A-Za-z_(]|\) - [a-z]\w*[;)]|[A-Za-z_)] ?[*@] ?(?:new )?[A-Z][\w.:]*\(|"
    r"\)\.(?!normali[sz]e|to_?rad|set)\w+\("
)
_SETS = re.compile(r"(?:^|[;\n])[ \t]*(?:(?:[\w.:<>&]+ +){0,3}([\w.:>-]+) :?= |(?:[\w:]+ +){1,2}(\w+)\()")
_SETS_A_LENS = re.compile(
    r"(?i)(?:perspective|orthographic|::ortho|set_?fieldofview)\w{0,20} ?(?:[({]|::)|"
    r"(?:[.>]|\t)(?:fov|fieldofview|(?:near|far)(?:clipplane)?|minz|maxz|orthographicsize) ?= "
)


def computes(text: str) -> bool:
    """Whether something is done to a call's value, which a reader of numbers would pass over."""
    return bool(_OPERATES.search(without_comments(text[:60_000])))


def may_set_a_lens(text: str) -> bool:
    """A call or a field of a lens, as code spells it; not a label such as `fov: 60`."""
    return bool(_SETS_A_LENS.search(without_comments(text[:60_000])))


def has_statements(text: str) -> bool:
    return bool(re.search(r"(?m);[ \t]*\r?$|^\s*(?:(?:var|let|const) )?[\w.]+ [-+*@:]?= ", text[:60_000]))


def may_be_code(text: str) -> bool:
    """False for a printed value and for one well-known call of plain numbers, which need no parser."""
    code = without_comments(text[:60_000]).strip()
    if not re.search(r"\w\(|[-+*@]= |\.\w+ = ", code):
        return False
    if plain := _ONE_CALL.fullmatch(code):
        name = plain[1]
        if code == text.strip() and (
            _HOLDS.search(name) or any(re.search(each.name, name) for each in SIGNATURES)
        ):
            return False
    return bool(_CALL.search(code) and marked_engine(code)) or is_program(text)


def is_program(text: str) -> bool:
    """False for a plain value, for one constructor, and for statements that only set a pose's parts."""
    code = without_comments(text[:60_000])
    if not (
        marked_engine(code) or re.search(r"\btransform\.\w+|\.rotation\b|\bQuaternion\.[A-Z]|\bnp\.", code)
    ):
        return False
    names = [first or second for first, second in _CALL.findall(code)]
    if _DEFINES.search(code) or _OPERATES.search(code):
        return True
    if any(
        COMPUTING_CALL.search(name) or re.search(r"(?i)[.:]rotate|^Add\w+Rotation", name) for name in names
    ):
        return True
    # A name that one statement sets and a later one uses, or a part of an object that is read.
    return bool(re.search(r"= -?[a-z_]+\.[a-z_]+\.[xyz]\b", code)) or any(
        re.search(rf"[(,=] ?{re.escape(found[1] or found[2])}\b(?! ?[=:])", code[found.end() :])
        for found in list(_SETS.finditer(code))[:40]
    )
