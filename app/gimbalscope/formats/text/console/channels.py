"""Gathers what a console printed into channels: one for each label."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from gimbalscope.formats.text.console.fields import UNIT_WITHIN, Source
from gimbalscope.formats.text.console.meaning import Meaning
from gimbalscope.formats.text.console.scanner import Batch, Samples

MOST_CHANNELS = 500
_SAYS_WHAT_IT_IS = re.compile(
    r"(?i)pos(?:ition)?|loc(?:ation)?|transl(?:ation)?|origin|rot(?:ation)?|orient(?:ation)?|quat(?:ernion)?"
    r"|euler|angles?|attitude|ypr|rpy|xyzw?|wxyz|deg(?:rees?)?|rad(?:ians?)?|[pqrt]"
)
_UNNAMED = {"quaternion": "rotation", "angles": "rotation", "matrix": "matrix", "pose": "pose"}


@dataclass(eq=False)
class Channel:
    source: Source
    name: str = ""
    samples: list[Samples] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)  # lines
    count: int = 0
    nan_count: int = 0  # of the values that were printed with a NaN
    first_line: int = 0
    is_doubtful: bool = True  # it is four numbers, of which nothing yet shows that they are a rotation
    forgotten: int = 0  # of a stream: the values and unread lines that come before those it still holds
    meanings: dict[Hashable, Meaning] = field(default_factory=dict)  # as they have been learned
    needs_engine: dict[str, bool] = field(default_factory=dict)  # for each field's text that was tried

    @property
    def holds_rotations(self) -> bool:
        return self.source.kind not in ("position", "vector")


def names_for(source: Source) -> tuple[str, str, str]:
    """From the shortest, which is used unless another source has it too."""
    unnamed = _UNNAMED.get(source.kind, "vector")
    is_tf = ":" in source.context
    full = f"{source.context} {source.label or ('' if is_tf else unnamed)}".strip()
    short = full if is_tf else source.label or unnamed
    return short, full, f"{full} ({source.kind})"


def _is_doubtful(samples: Samples) -> bool:
    if samples.field.source.kind != "quaternion" or samples.field.says_rotation:
        return False
    is_unit = np.abs(np.linalg.norm(samples.numbers, axis=1) - 1) <= UNIT_WITHIN
    return not (is_unit | (np.isnan(samples.numbers).all(axis=1) & ~samples.is_garbled)).any()


class Channels:
    def __init__(self) -> None:
        self._all: dict[Source, Channel] = {}
        self.left_out = 0  # values of labels beyond the limit

    def add(self, batch: Batch) -> None:
        for samples in batch.samples:
            source = samples.field.source
            if source not in self._all and len(self._all) >= MOST_CHANNELS:
                self.left_out += len(samples.lines)
                continue
            channel = self._all.setdefault(source, Channel(source))
            channel.samples.append(samples)
            channel.count += len(samples.lines)
            channel.nan_count += int((samples.is_missing & ~samples.is_garbled).sum())
            channel.is_doubtful = channel.is_doubtful and _is_doubtful(samples)
            channel.first_line = min(channel.first_line or samples.lines[0], samples.lines[0])
        for source, line in batch.unread:
            if source in self._all:
                self._all[source].unread.append(line)

    def __iter__(self) -> Iterator[Channel]:
        return iter(self._all.values())

    def settled(self) -> tuple[list[Channel], int]:
        """Those worth listing, named and in the order in which they first appear; and the values left out."""
        by_label: dict[tuple[str, str], list[Channel]] = defaultdict(list)
        for channel in self._all.values():
            by_label[channel.source[:2]].append(replace(channel, unread=[*channel.unread]))
        kept, strays = [], 0
        most = max((each.count for each in self._all.values() if not each.is_doubtful), default=0)
        for (_, label), namesakes in by_label.items():
            usual = max(namesakes, key=lambda each: (not each.is_doubtful, each.count))
            for each in namesakes:
                if label and each.count < usual.count / 5:  # it lost a number on the way
                    usual.unread += (line for samples in each.samples for line in samples.lines.tolist())
                elif each.is_doubtful:
                    strays += each.count
                elif each.source.kind == "vector" and each.count == 1 < most:  # any three numbers
                    strays += 1
                else:
                    kept.append(each)
        for level in (2, 1, 0):
            uses = Counter(names_for(each.source)[level] for each in kept)
            for each in kept:
                name = names_for(each.source)[level]
                each.name = name if uses[name] == 1 or level == 2 else each.name
        return sorted(kept, key=lambda each: each.first_line), strays


def likeliest(channels: Iterable[Channel]) -> Channel:
    """A rotation that is printed often; of two that are printed together, the more exact."""
    listed = list(channels)
    most = max(each.count for each in [each for each in listed if each.holds_rotations] or listed)
    return max(
        listed,
        key=lambda each: (each.holds_rotations, each.count >= 0.8 * most, each.source.kind != "angles"),
    )


def position_for(rotation: Source, others: Iterable[Source]) -> Source | None:
    """The one position that is plainly printed with a rotation. A target or a velocity is none."""

    def owner(source: Source) -> set[str]:
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", f"{source.context} {source.label}")
        return {word.lower() for word in words if not _SAYS_WHAT_IT_IS.fullmatch(word)}

    fitting = [
        each
        for each in others
        if owner(each) == owner(rotation)
        and (each.kind == "position" or (each.kind == "vector" and not each.label))
    ]
    return fitting[0] if len(fitting) == 1 and rotation.kind in ("quaternion", "angles") else None
