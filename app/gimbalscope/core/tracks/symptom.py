"""One kind of trouble in a track."""

from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core.vectors import Array, Flags, Indices


@dataclass(frozen=True, eq=False)
class Symptom:
    """One kind of trouble, everywhere that it occurs. Of a pair of poses, the later one is named."""

    kind: str
    message: str
    indices: Indices  # of poses
    sizes: Array | None = None  # one for each index, in `unit`
    unit: str = ""
    stretches: bool = False  # neighbouring indices are one event
    event: str = ""  # spike, glitch, step, jitter, sign-flip, wrap, lock, nan or stray, where that was told
    line: int | None = None  # with `frame`, for an event that has no pose: `indices` has the one before
    frame: int | None = None
    usual: float = 0.0  # for gaps, the usual step

    @property
    def size(self) -> float | None:
        return (
            None
            if self.sizes is None
            else float(self.sizes.min() if self.kind == "near-lock" else self.sizes.max())
        )

    def only(self, places: slice | Flags | Indices) -> "Symptom":
        sizes = None if self.sizes is None else self.sizes[places]
        return replace(self, indices=self.indices[places], sizes=sizes)

    def events(self) -> Indices:
        """Places in `indices` where an event starts."""
        starts = np.diff(self.indices, prepend=-2) > 1 if self.stretches else np.ones(len(self.indices), bool)
        return np.flatnonzero(starts)

    def event_sizes(self) -> Array | None:
        """The worst size within each event."""
        worst = np.minimum if self.kind == "near-lock" else np.maximum
        return None if self.sizes is None else worst.reduceat(self.sizes, self.events())

    def events_worst_first(self) -> Indices:
        """Places in `events()`. Events that have no size stay in their order."""
        if (sizes := self.event_sizes()) is None:
            return np.arange(len(self.events()))
        return np.argsort(sizes if self.kind == "near-lock" else -sizes, kind="stable")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' if count != 1 else ''}"
