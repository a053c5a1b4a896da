"""Arithmetic in number fields. The text is parsed and walked against a whitelist, never run."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

from gimbalscope.core import Refused
from gimbalscope.formats.text.lexer import plain_characters

_LONGEST = 200
_CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{
        name: getattr(math, name)
        for name in ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log")
    },
    "abs": abs,
    "rad": math.radians,
    "deg": math.degrees,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_REWRITES = (
    (r"π", "pi"),
    (r"[×·]", "*"),
    (r"\^", "**"),
    (r"(?<=\d),|,(?=\d)", "."),
    (r"(?<=[\d.])f\b", ""),
    (r"(?<=\d)\s*(?=pi\b)", "*"),
    (r"(?<![\w.])0+(?=\d)", ""),
)


def evaluate(text: str) -> float:
    """A finite number from text such as `pi/2`, `1,5` or `sqrt(2)/2`."""
    if len(text) > _LONGEST:
        raise Refused("expression", f"An expression may have at most {_LONGEST} characters.")
    source = plain_characters(text).lower().strip()
    if not source:
        raise Refused("expression", "Type a number.")
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, MemoryError):
        raise Refused("expression", f"“{text.strip()}” is not a number or a complete expression.") from None
    try:
        value = _value(tree.body)
    except Refused:
        raise
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise Refused("expression", f"“{text.strip()}” has no finite value.")
    return value


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return float(number)
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return float(_OPERATORS[type(sign)](_value(operand)))
        case ast.BinOp(left=left, op=action, right=right) if type(action) in _OPERATORS:
            return float(_OPERATORS[type(action)](_value(left), _value(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument))
    known = ", ".join([*_CONSTANTS, *_FUNCTIONS])
    raise Refused("expression", f"“{ast.unparse(node)}” is not known here. Use numbers, + - * / ^, {known}.")
