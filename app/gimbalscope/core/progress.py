"""How long work reports itself, and learns that it is no longer wanted."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias, TypeVar

# Called with the share done, 0..1. It may raise `Cancelled`.
Progress: TypeAlias = Callable[[float], None]
_Item = TypeVar("_Item")


class Cancelled(Exception):
    pass


def unwatched(_: float) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def in_turn(progress: Progress, items: Collection[_Item]) -> Iterator[tuple[_Item, Progress]]:
    """Each item with an equal part of the progress."""
    for index, item in enumerate(items):
        yield item, part_of(progress, index / len(items), (index + 1) / len(items))
