"""Splits pasted text into tokens, in linear time."""

import math
import re
from typing import NamedTuple

from gimbalscope.core import Refused

LONGEST_TEXT = 1_000_000
DEEPEST_NESTING = 32
_MOST_NUMBERS = 5000

# One character for one, so that places in messages hold for the user's own text.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐‑º˚、“”„‘’\u00a0\u202f\u2009\u3000\ufeff\u200b\u200e\u200f\r",
    '----°°,"""\'\'        \n',
)


def plain_characters(text: str) -> str:
    return text.translate(_PLAIN)


class Token(NamedTuple):
    kind: str  # number, word, garbled (such as 1.2.3), open, close or mark
    text: str
    start: int
    value: float = 0.0
    rounding: float = 0.0  # half a unit in the last printed place
    unit: str = ""  # deg, rad, or the imaginary unit i, j or k


class Misplaced(Exception):
    """A complaint about one place in the text."""

    def __init__(self, start: int, message: str, kind: str = "unreadable") -> None:
        super().__init__(message)
        self.start, self.kind = start, kind

    def refusal(self, text: str) -> Refused:
        line_start = text.rfind("\n", 0, self.start) + 1
        line = text.count("\n", 0, self.start) + 1
        where = f"line {line}, column {self.start - line_start + 1}"
        excerpt = "".join(filter(str.isprintable, text[self.start : self.start + 24].split("\n")[0]))
        return Refused(self.kind, f"{self} (At {where}: “{excerpt}”.)", where=where)


_PI = r"(?:(?:[A-Za-z_]\w{0,15}(?:\.|::)){0,3}(?:M_|UE_|XM_)?(?:PI|pi)\b|π)"
_DIGITS = r"(?:\d++(?:POINT\d*+)?|\.\d++)(?:[eE][-+]?\d{1,3})?"
_TYPE = r"(?:_?f32|_?f64|[fFdD])?"
_TO_RADIANS = r"(?:[\w.:]{0,24}?(?:radians|deg_to_rad|deg2rad|degToRad|DegreesToRadians|ToRadians))"
_TEMPLATE = rf"""
    (?P<skip></[\w:]{{1,40}}> | /> | --(?=[a-z]) | [ \t"'`>]++ | <
      | (?://|\#[ ])[^\n]*+ | /\*[^*]{{0,200}}+\*/
      | (?<=")(?:message|read_as|where)"[ ]?:[ ]?"[^"\n]*+"
      | \x1b\[[\d;]{{0,16}}m | 0x[0-9A-Fa-f]++ | \d[x×]\d\b
      | \d{{4}}[-./]\d\d[-./]\d\d(?:[-T ]\d\d[:.]\d\d[:.]\d\d(?:[:.,]\d++)?Z?)?
      | (?:\d\d-\d\d[ ])?\d\d?:\d\d:\d\d(?:[.,:]\d++)?)
  | (?P<pi>(?P<pi_sign>-)?(?:(?P<times>{_DIGITS}){_TYPE}(?:[ ]?\*[ ]?)?)?{_PI}
      (?:[ ]?\*[ ]?(?P<by>{_DIGITS}){_TYPE})?(?:[ ]?/[ ]?(?P<over>{_DIGITS}){_TYPE})?
      | (?P<frac_sign>-)?(?:[\w:]{{0,24}}::)?FRAC_PI_(?P<frac>[2-8]))
  | (?P<converted>(?P<call_sign>-)?{_TO_RADIANS}\([ ]?(?P<degrees>-?{_DIGITS}){_TYPE}[ ]?\)
      | (?P<wrapped>\()?(?P<method_degrees>-?{_DIGITS}){_TYPE}(?(wrapped)\))\.to_radians\(\))
  | (?P<cast>(?:np\.|numpy\.)?float(?:16|32|64)?\((?P<cast_digits>[-+]?{_DIGITS})\))
  | (?P<special>[-+]?(?i:(?:np\.)?nan(?:\(ind\))?|(?:np\.)?inf(?:inity)?|1\.\#(?:IND|INF|QNAN)\d*+|∞)(?!\w))
  | (?P<number>(?P<digits>[-+]?{_DIGITS}){_TYPE}
      (?:[ ]?(?P<unit>°|(?:deg(?:rees?)?|rad(?:ians?)?)\b)
        | [ ]?\*?(?P<imaginary>[ijk])\b(?![ ]?[:=]))?(?![\w.]|-\d))
  | (?P<word>[^\W\d]\w*+(?:(?:\.|::|->)[^\W\d]\w*+)*+)
  | (?P<garbled>[-+]?\.?\d[\w.-]*+)
  | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<line>\n\s*+) | (?P<mark>[\s\S])
"""
_PATTERNS = {
    decimal_comma: _TEMPLATE.replace("POINT", r"(?:\.|,(?=\d))" if decimal_comma else r"\.")
    for decimal_comma in (False, True)
}


def may_have_decimal_commas(text: str) -> bool:
    """Commas between digits, never two in one run, and no decimal point."""
    return bool(re.search(r"\d,\d", text)) and not re.search(r"\d\.\d|,\d++(?:[eE][-+]?\d++)?,-?\d", text)


def require_short(text: str) -> None:
    if len(text) > LONGEST_TEXT or (not text.isascii() and len(text.encode(errors="replace")) > LONGEST_TEXT):
        raise Refused("too-large", "The text is over 1 MB, far more than is needed.")


def _require_modest(text: str) -> None:
    require_short(text)
    depth = 0
    for bracket in re.finditer(r"[(\[{]|([)\]}])", text):
        depth = max(depth - 1, 0) if bracket[1] else depth + 1
        if depth > DEEPEST_NESTING:
            message = f"The brackets are nested more than {DEEPEST_NESTING} deep."
            raise Misplaced(bracket.start(), message, "too-deep").refusal(text)


def prepared(text: str) -> str:
    """In plain characters. Refuses text that is too long or nested too deep."""
    plain = plain_characters(text[: LONGEST_TEXT + 1])
    _require_modest(plain)
    return plain


def tokenise(text: str, *, decimal_comma: bool = False) -> list[Token]:
    tokens, numbers = [], 0
    text = re.sub(r"\$\{([^{}]{1,60})\}", r"  \1 ", text)  # xacro's ${pi/2}
    for match in re.finditer(_PATTERNS[decimal_comma], text, re.VERBOSE):
        kind = match.lastgroup
        if kind in ("word", "garbled", "open", "close", "mark"):
            tokens.append(Token(str(kind), match[0], match.start()))
        elif kind == "line":
            tokens.append(Token("mark", "\n", match.start()))
        elif kind != "skip":
            tokens.append(_number(match))
            if (numbers := numbers + 1) > _MOST_NUMBERS:
                raise Misplaced(match.start(), "The text holds far more numbers than one pose has.")
    return tokens


def _float(digits: str | None) -> float:
    return float(digits.replace(",", ".")) if digits else 1.0


def _number(match: re.Match[str]) -> Token:
    sign = -1 if match["pi_sign"] or match["frac_sign"] or match["call_sign"] else 1
    rounding, unit = 0.0, "rad"
    if match["special"]:
        value, unit = math.nan, ""
    elif match["pi"]:
        divisor = _float(match["over"] or match["frac"])
        value = (
            sign * _float(match["times"]) * math.pi * _float(match["by"]) / divisor if divisor else math.nan
        )
    elif match["converted"]:
        value = sign * math.radians(_float(match["degrees"] or match["method_degrees"]))
    else:
        digits = (match["digits"] or match["cast_digits"]).replace(",", ".")
        mantissa, _, exponent = digits.lower().partition("e")
        value = float(digits)
        rounding = 0.5 * 10.0 ** min(int(exponent or 0) - len(mantissa.partition(".")[2]), 0)
        unit = match["imaginary"] or (match["unit"] or "").replace("°", "deg")[:3]
    return Token("number", match[0], match.start(), value, rounding, unit)
