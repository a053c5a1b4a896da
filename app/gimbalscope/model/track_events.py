"""Where one event of a finding is, as the user would look for it."""

from typing import NamedTuple

from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.formats.display.numbers import fixed
from gimbalscope.model.tracks import Viewed

# A console is opened at the worst of these. The others are common in a sound program.
_FAULTS = ("nan", "jump", "jitter", "lock-passage")


class Event(NamedTuple):
    pose: int
    line: int | None  # in the text; it may be one that gave no pose
    place: str  # in words
    rank: int  # among the finding's events, the worst first
    total: int


def _time_around(viewed: Viewed, pose: int, row: int, line: int | None) -> str:
    """A row that gave no pose has no time of its own. `pose` is next to it."""
    lines, clock = viewed.loaded.file.lines, viewed.track.clock
    is_later = line > lines[pose] if line and lines is not None else row > viewed.track.row_of(pose)
    before, after = (pose, pose + 1) if is_later else (pose - 1, pose)
    if before < 0 or after == len(clock):
        return f"{'after' if is_later else 'before'} {fixed(clock[pose], 2)} s"
    return f"between {fixed(clock[before], 2)} and {fixed(clock[after], 2)} s"


def event_of(viewed: Viewed, symptom: Symptom, rank: int = 0) -> Event:
    """The rank goes round at either end."""
    file, track, order = viewed.loaded.file, viewed.track, symptom.events_worst_first()
    rank %= len(order)
    which = int(order[rank])
    pose = int(symptom.indices[symptom.events()[which]])
    row, line = int(track.row_of(pose)), None if file.lines is None else int(file.lines[pose])
    frame = None if track.frames is None else int(track.frames[pose])
    if symptom.kind == "bad-row":
        row, line, frame = file.bad_rows[which].row, file.bad_rows[which].line, None
    elif symptom.line is not None:
        line, frame = symptom.line, symptom.frame
    parts = [] if frame is None else [f"frame {frame}"]
    if frame is None and track.timed:
        has_no_pose = (
            file.lines is not None and line != file.lines[pose] if line else symptom.kind == "bad-row"
        )
        parts.append(
            _time_around(viewed, pose, row, line) if has_no_pose else f"{fixed(track.clock[pose], 2)} s"
        )
    parts.append(f"line {line}" if line else f"row {row}")
    if (sizes := symptom.event_sizes()) is not None and len(order) > 1 and sizes[which]:
        parts[0] = f"{sizes[which]:.3g}{' s' if symptom.unit == 's' else symptom.unit} at {parts[0]}"
        parts = parts[:1] if track.lines is None else parts
    return Event(pose, line, ", ".join(parts), rank, len(order))


def worst_fault(viewed: Viewed) -> Event | None:
    return next((event_of(viewed, each) for each in viewed.symptoms if each.kind in _FAULTS), None)
