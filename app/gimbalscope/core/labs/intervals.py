"""Interval arithmetic: bounds on a formula over whole cells, where sampling it could miss a pole."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Interval(NamedTuple):
    """Of one cell or many. NaN in a bound means that none is known."""

    low: Any
    high: Any
    doubtful: Any = False  # an argument may have strayed outside a function's domain


def _hull(values: list[Any], doubtful: Any, unbounded: Any = False) -> Interval:
    stacked = np.array(np.broadcast_arrays(*values))
    low, high = (np.where(unbounded, np.nan, bound) for bound in (stacked.min(axis=0), stacked.max(axis=0)))
    return Interval(low, high, doubtful)


def _monotonic(
    function: Callable[[Any], Any], least: float = -math.inf, most: float = math.inf
) -> Callable[[Interval], Interval]:
    return lambda a: _hull(
        [function(np.clip(bound, least, most)) for bound in (a.low, a.high)],
        a.doubtful | (a.low < least) | (a.high > most),
    )


def _passes(a: Interval, place: float, period: float) -> Any:
    return np.floor((a.high - place) / period) >= np.ceil((a.low - place) / period)


def _wave(function: Callable[[Any], Any], crest: float) -> Callable[[Interval], Interval]:
    def bounds(a: Interval) -> Interval:
        ends = _monotonic(function)(a)
        low = np.where(_passes(a, crest + math.pi, math.tau), -1, ends.low)
        return Interval(low, np.where(_passes(a, crest, math.tau), 1, ends.high), a.doubtful)

    return bounds


def _holds_zero(a: Interval) -> Any:
    return (a.low <= 0) & (a.high >= 0)


def _absolute(a: Interval) -> Interval:
    return _hull([abs(a.low), abs(a.high), np.where(_holds_zero(a), 0, abs(a.low))], a.doubtful)


def _corners(
    function: Callable[[Any, Any], Any], a: Interval, b: Interval, unbounded: Any = False
) -> Interval:
    values = [function(p, q) for p in (a.low, a.high) for q in (b.low, b.high)]
    return _hull(values, a.doubtful | b.doubtful, unbounded)


def _power(base: Interval, exponent: Interval) -> Interval:
    whole = np.ndim(exponent.low) == 0 and exponent.low == exponent.high and exponent.low % 1 == 0
    if not whole:
        base = _monotonic(np.positive, 0)(base)
    elif exponent.low % 2 == 0:
        base = _absolute(base)
    return _corners(np.power, base, exponent, _holds_zero(base) & (exponent.high < 0))


OPERATIONS: dict[str, Callable[..., Interval]] = {
    "number": lambda value: Interval(np.float64(value), np.float64(value)),
    "add": lambda a, b: _corners(np.add, a, b),
    "subtract": lambda a, b: _corners(np.subtract, a, b),
    "multiply": lambda a, b: _corners(np.multiply, a, b),
    "divide": lambda a, b: _corners(np.divide, a, b, _holds_zero(b)),
    "pow": _power,
    "negative": _monotonic(np.negative),
    "positive": _monotonic(np.positive),
    "sqrt": _monotonic(np.sqrt, 0),
    "sin": _wave(np.sin, math.pi / 2),
    "cos": _wave(np.cos, 0),
    "tan": lambda a: _hull([np.tan(a.low), np.tan(a.high)], a.doubtful, _passes(a, math.pi / 2, math.pi)),
    "asin": _monotonic(np.asin, -1, 1),
    "acos": _monotonic(np.acos, -1, 1),
    "atan": _monotonic(np.atan),
    "exp": _monotonic(np.exp),
    "log": _monotonic(np.log, 0),
    "abs": _absolute,
    "radians": _monotonic(np.radians),
    "degrees": _monotonic(np.degrees),
}
