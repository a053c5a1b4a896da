"""The image size that a pasted lens states, and the numbers in it that nothing has used."""

import re

from gimbalscope.core import Finding
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.lenses.calibration.rig import Size

# Fewer than two digits would be a matrix's rows and columns, or a part of a quaternion.
_PIXELS = r"([1-9]\d{1,4})(?:\.0*)?(?![\d.]|\s?[cm]m\b)(?:\s?(?:px|pixels)\b)?"
_NOT_A_SENSOR = r"(?<![\w.])(?<!sensor )(?<!film )"
_OF_IMAGE = r"(?:(?:image|img|im|frame|cam(?:era)?|screen|pixel|viewport)[ _.]?)?"
_IS = r"(?:\s?\(px\))?[\"']?[ \t]*[:=]?[ \t]*"
_WIDTH, _HEIGHT = (
    re.compile(rf"(?i){_NOT_A_SENSOR}(?:\w+\.(?<!sensor\.))?{_OF_IMAGE}(?:{names}){_IS}{_PIXELS}")
    for names in ("width|w|cols|res(?:olution)?[ _.]?x", "height|h|rows|res(?:olution)?[ _.]?y")
)
_SIZE = rf"{_NOT_A_SENSOR}{_OF_IMAGE}(?:size|resolution|res|dim(?:ensions?|s)?|image|viewport){_IS}"
_BOTH = (
    re.compile(
        r"(?i)(?<![\w.])(?:[\w.]{0,40}shape(?:\[:2\])?\[(?:1?::-1)\]|w(?:idth)?, ?h(?:eight)?)"
        rf"{_IS}[(\[]?{_PIXELS}, ?{_PIXELS}[)\]]?"
    ),
    re.compile(rf"(?i){_SIZE}[(\[]?\s*{_PIXELS}\s*[,x×*\s]\s*{_PIXELS}(?:\s*[)\]])?"),
    re.compile(r"(?i)(?<![\w.])(\d{3,5}) ?[x×] ?(\d{3,5})(?![\w.]| mm)"),
)
# An array's shape has the height first, and may end in the channels.
_HEIGHT_FIRST = re.compile(
    r"(?i)(?<![\w.])(?:(?:[\w.]{1,40}[ _.]?)?shape(?:\[:2\])?|h(?:eight)?, ?w(?:idth)?)"
    rf"{_IS}[(\[]?{_PIXELS}, ?{_PIXELS}(?:, ?[134]\b)?[)\]]?"
)
_LABELLED_NUMBER = re.compile(
    r"(?:(?<![\w.])(?:[^\W\d][\w.-]{0,40}+ ){0,3}[^\W\d][\w.]{0,40}+(?: \(\w{1,9}\))?"
    r"[\"']?[ \t]*+(?:[:=]\s*+)?)?"
    r"(?:(?:\(?(?:np\.)?array\()?\[(?=[^\]\d]{0,60}+\d)(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
    r"|(?<![\w.])[-+]?\.?\d[\w.+-]*(?:[ \t]++(?:x )?[-+]?\.?\d[\w.+-]*)*+)"
)


def split_size(text: str) -> tuple[Size | None, str]:
    """The size, and the text without it."""
    head, tail = text[:20_000], text[20_000:]
    if found := _HEIGHT_FIRST.search(head):
        return (float(found[2]), float(found[1])), _HEIGHT_FIRST.sub(" ", head, 1) + tail
    if (width := _WIDTH.search(head)) and (height := _HEIGHT.search(head)):
        return (float(width[1]), float(height[1])), _HEIGHT.sub(" ", _WIDTH.sub(" ", head, 1), 1) + tail
    for pattern in _BOTH:
        if found := pattern.search(head):
            return (float(found[1]), float(found[2])), pattern.sub(" ", head, 1) + tail
    return None, text


def unused_numbers(rest: str) -> list[Finding]:
    """`rest` is the text without what was read."""
    left = [" ".join(re.sub("[\"']", "", found).split()) for found in _LABELLED_NUMBER.findall(rest)]
    return [Finding("unused", f"Not used: {some_of(left, 12, 48)}.")] if left else []
