"""Formulas with their numbers put in, as one would write them by hand."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from gimbalscope.core.labs.estimates import Estimate
from gimbalscope.formats.display.numbers import fixed, true_minus

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def short(value: float, digits: int = 5, noise: float = 1e-13) -> str:
    """What is no larger than the `noise` of arithmetic reads as 0."""
    if abs(value) <= noise:
        return "0"
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}"
    return true_minus(re.sub(r"e\+?(-?)0*", r"e\1", text))


def factor(value: float, digits: int = 5, noise: float = 1e-13) -> str:
    text = short(value, digits, noise)
    return f"({text})" if text.startswith("−") else text


def tupled(values: Iterable[float], digits: int = 5) -> str:
    return f"({', '.join(short(value, digits) for value in values)})"


def _signed_sum(terms: Iterable[tuple[float, str]]) -> str:
    """A sign is bound to its term, so a line breaks only between terms."""
    text = " ".join(f"{'−' if sign < 0 else '+'}\u00a0{term}" for sign, term in terms)
    return text[2:] if text.startswith("+") else text.replace("\u00a0", "", 1)


def products(terms: Iterable[Sequence[float]], digits: int = 5) -> str:
    """Each term is two factors, or a sign and two factors: `2·3 − (−1)·4`."""
    return _signed_sum((math.prod(sign), f"{factor(a, digits)}·{factor(b, digits)}") for *sign, a, b in terms)


def with_units(parts: Iterable[float], digits: int = 5) -> str:
    """A complex number or a quaternion: `1 − 2i + 0j + 4k`."""
    return _signed_sum(
        (part if abs(part) >= 1e-13 else 0, short(abs(part), digits) + unit)
        for part, unit in zip(parts, ("", "i", "j", "k"), strict=False)
    )


def polynomial(coefficients: Sequence[Fraction]) -> str:
    """Such as `x³/3 − 2x`, from the coefficients of 1, x, x²…"""

    def term(size: Fraction, power: int) -> str:
        raised = ("x" if power > 0 else "") + (str(power).translate(_RAISED) if power > 1 else "")
        above = "" if size.numerator == 1 and power else size.numerator
        return f"{above}{raised}" + (f"/{size.denominator}" if size.denominator > 1 else "")

    terms = [(1 if c > 0 else -1, term(abs(c), power)) for power, c in enumerate(coefficients) if c]
    return _signed_sum(terms[::-1]) or "0"


def with_margin(estimate: Estimate) -> str:
    """To the margin's second digit, since the rest are chance."""
    value, margin = estimate.value, estimate.margin
    if not 1e-16 * abs(value) < margin < math.inf:
        return short(value, 4, 0) if math.isinf(margin) else f"{short(value, 12, 0)} ± 0"
    place = math.floor(math.log10(margin)) - 1
    if -12 <= place <= 6 and abs(value) < 1e10:
        return true_minus(" ± ".join(fixed(round(part, -place), max(-place, 0)) for part in (value, margin)))
    digits = max(math.floor(math.log10(abs(value) or margin)) - place + 1, 1)
    return f"{short(value, digits, 0)} ± {short(margin, 2, 0)}"
