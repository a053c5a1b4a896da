"""The exact integral of a formula that is a polynomial with short decimal coefficients."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from gimbalscope.core.formula import Formula, as_function
from gimbalscope.core.labs.pair import as_typed

_HIGHEST_DEGREE = 12


class Antiderivative(NamedTuple):
    coefficients: tuple[Fraction, ...]  # from the constant up
    at_a: Fraction
    at_b: Fraction


def _short(value: float) -> Fraction:
    (exact,) = as_typed([value])
    if exact.denominator > 10**6 or abs(exact) > 10**9:
        raise ValueError
    return exact


def _constant(terms: Any) -> Fraction:
    (only,) = terms
    return Fraction(only)


def _power(base: Any, exponent: Any) -> Any:
    count = _constant(exponent)
    too_large = (len(base) - 1) * count > _HIGHEST_DEGREE or any(len(str(part)) > 30 for part in base)
    if count.denominator != 1 or not 0 <= count <= _HIGHEST_DEGREE or too_large:
        raise ValueError
    return polynomial.polypow(base, int(count))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "number": lambda value: np.array([_short(value)]),
    "add": polynomial.polyadd,
    "subtract": polynomial.polysub,
    "multiply": polynomial.polymul,
    "divide": lambda terms, divisor: terms / _constant(divisor),
    "pow": _power,
    "negative": np.negative,
    "positive": np.positive,
}


def antiderivative(formula: Formula, a: float, b: float) -> Antiderivative | None:
    """None for any other formula."""
    try:
        terms = as_function(formula, _OPERATIONS)(np.array([Fraction(0), Fraction(1)]))
        ends = _short(a), _short(b)
    except (KeyError, ValueError, ZeroDivisionError):
        return None
    raised = (Fraction(0), *(Fraction(term) / (power + 1) for power, term in enumerate(terms)))
    at_a, at_b = (sum((term * x**power for power, term in enumerate(raised)), Fraction(0)) for x in ends)
    return Antiderivative(raised, at_a, at_b)
