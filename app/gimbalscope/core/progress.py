"""How long work reports itself, and learns that it is no longer wanted."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the share done, 0..1. It may raise `Cancelled`.
Progress: TypeAlias = Callable[[float], None]


class Cancelled(Exception):
    pass


def unwatched(_: float) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
