"""The pose in view, in numbers."""

from datetime import datetime, timedelta

from gimbalscope.formats.display.numbers import angles_text, bracketed, fixed, shortened
from gimbalscope.formats.text.values import to_degrees
from gimbalscope.model.tracks import Viewed

_DAY = 86_400


def _is_dated(viewed: Viewed) -> bool:
    """Whether the log's times are dates or times of day, by which a user can find a line in it."""
    return any((each.name, each.used) == ("time_unit", "date") for each in viewed.loaded.file.guesses)


def pose_rows(viewed: Viewed, index: int, *, radians: bool) -> list[tuple[str, str]]:
    track, engine = viewed.track, viewed.engine
    pose, time, order = track.pose(index), track.stored_time(index), track.convention.quaternion_order
    when = f", at {fixed(track.clock[index], 3)} s" if track.timed else ""
    rows = [("Row" if track.frames is None else "Frame", f"{track.numbers[index]}{when}")]
    if track.names:
        rows.append(("Name", shortened(track.names[index][::-1], 30)[::-1]))
    if time is not None and track.lines is not None and _is_dated(viewed):
        rows.append(
            ("Time", (datetime.min + timedelta(seconds=float(time % _DAY))).strftime("%H:%M:%S.%f")[:-3])
        )
    elif time is not None and abs(float(time) - track.clock[index]) > 1e-6:
        rows.append(("Time", f"{float(time):.6f}"))
    if pose.position:
        rows.append(("x y z", bracketed(pose.position, 3 if max(map(abs, pose.position)) < 1e5 else 1)))
    parts = pose.rotation.to_wxyz() if order == "wxyz" else pose.rotation.to_xyzw()
    angles = to_degrees(engine.euler.from_rotation(viewed.pose(index).rotation))
    rows.append((order, " ".join(fixed(part, 4).rjust(7) for part in parts)))
    if track.convention.id != engine.id:
        rows.append(("", f"as logged, in {shortened(track.convention.name, 13)}"))
    return [
        *rows,
        ("Euler", angles_text(angles, radians)),
        ("", f"{' '.join(engine.euler.fields)}, in {shortened(engine.name, 13)}"),
    ]
