"""A formula as a tree of named operations, which one walk turns into a function of floats, arrays or more."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Operations: TypeAlias = Mapping[str, Callable[..., Any]]


class Call(NamedTuple):
    operation: str  # by numpy's name for it
    arguments: tuple["Formula", ...]


Formula: TypeAlias = Call | float | None  # None is the variable

FLOATS: Operations = {
    "number": float,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negative": operator.neg,
    "positive": operator.pos,
    "abs": abs,
    **{name: getattr(math, name) for name in ("pow", "sqrt", "exp", "log", "radians", "degrees")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
}
ARRAYS: Operations = {name: np.float64 if name == "number" else getattr(np, name) for name in FLOATS}


def as_function(formula: Formula, operations: Operations) -> Callable[[Any], Any]:
    if formula is None:
        return lambda x: x
    if not isinstance(formula, Call):
        constant = operations["number"](formula)
        return lambda _: constant
    act = operations[formula.operation]
    first, *rest = (as_function(argument, operations) for argument in formula.arguments)
    if not rest:
        return lambda x: act(first(x))
    second = rest[0]
    return lambda x: act(first(x), second(x))
