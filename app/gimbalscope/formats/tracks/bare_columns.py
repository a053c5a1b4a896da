"""Works out what a table's columns are from their numbers alone."""

import numpy as np

from gimbalscope.core.vectors import Array
from gimbalscope.formats.tracks.columns import MATRIX, POSITION, QUATERNION, Layout


def _typical(errors: Array) -> float:
    """The 80th percentile of the finite errors, or infinity if there are none."""
    finite = errors[np.isfinite(errors)]
    return float(np.quantile(finite, 0.8, method="lower")) if len(finite) else np.inf


def off_unit(values: Array) -> float:
    """Rows of zeros, as a tracker writes before it has started, do not count."""
    lengths = np.linalg.norm(values, axis=1)
    return _typical(np.abs(lengths[lengths != 0] - 1))


def has_one_length(values: Array) -> bool:
    """As a quaternion has that is stored in whole numbers."""
    lengths = np.linalg.norm(values, axis=1)
    usual = lengths[lengths > 0]
    return len(usual) > 0 and off_unit(values / np.median(usual)) < 0.002


def _off_rotation(values: Array) -> float:
    matrices = values.reshape(-1, 3, 3)
    return _typical(np.abs(matrices @ matrices.transpose(0, 2, 1) - np.eye(3)).max(axis=(1, 2)))


def rises(values: Array) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    moves = (steps > 0).any() or not len(steps) or values[0] > 1e15
    return bool(np.isfinite(values).any() and (steps < 0).sum() <= 0.1 * len(steps) and moves)


def find_rotation(layout: Layout, values: Array) -> None:
    width = values.shape[1]
    shapes = {
        "a 4×4 matrix by rows": (16, (0, 1, 2, 4, 5, 6, 8, 9, 10), (3, 7, 11)),
        "the rows of [R | t]": (12, (0, 1, 2, 4, 5, 6, 8, 9, 10), (3, 7, 11)),
        "a 3×3 matrix, taken by rows": (9, range(9), ()),
    }
    for name, (size, entries, position) in shapes.items():
        for start in range(width - size + 1):
            block = values[:, start : start + size]
            if _off_rotation(block[:, entries]) < 0.02 and (
                size < 16 or _typical(np.abs(block[:, 15] - 1)) < 1e-6
            ):
                if size == 16 and np.nan_to_num(block[:, 12:15]).any():
                    name, entries, position = (
                        "a 4×4 matrix by columns",
                        (0, 4, 8, 1, 5, 9, 2, 6, 10),
                        (12, 13, 14),
                    )
                layout.put(
                    MATRIX + POSITION[: len(position)], [start + place for place in (*entries, *position)]
                )
                layout.evidence.append(f"Columns {start} to {start + size - 1} fit {name}.")
                return
    errors = [max(off_unit(values[:, start : start + 4]), 1e-9) for start in range(width - 3)]
    if errors and min(errors) < 0.02:
        # A quaternion that never turns fits in several places; the last is the usual one.
        fits = [start for start, error in enumerate(errors) if error <= 2 * min(errors)]
        layout.put(QUATERNION, range(fits[-1], fits[-1] + 4))
        layout.numbered, layout.known = "xyzw", len(fits) == 1
        only = "Only columns" if len(fits) == 1 else "Like others, columns"
        layout.evidence.append(f"{only} {fits[-1]} to {fits[-1] + 3} have unit length.")


def _is_stamp(pair: Array) -> bool:
    """Whole seconds that repeat, beside whole nanoseconds that make them rise."""
    if not ((pair % 1 == 0).all() and (pair[:, 1] >= 0).all() and 1e6 < pair[:, 1].max() < 1e9):
        return False
    return rises(pair[:, 0] - pair[0, 0] + pair[:, 1] / 1e9) and bool((np.diff(pair[:, 0]) == 0).any())


def find_rest(layout: Layout, values: Array, dates: list[bool]) -> None:
    first, last = min(layout.roles.values()), max(layout.roles.values())
    with np.errstate(invalid="ignore"):
        steps, whole = np.diff(values, axis=0), ((values % 1 == 0) | np.isnan(values)).all(axis=0)
    rising = [date or rises(values[:, column]) for column, date in enumerate(dates)]
    rising[0] |= len(dates) > 1 and _is_stamp(values[:, :2])
    numeric = np.atleast_1d(np.isfinite(values).any(axis=0))
    if not layout.present(POSITION):
        before, after = range(first - 3, first), range(last + 1, last + 4)
        fits = [
            span
            for span in (before, after)
            if span.start >= 0
            and span.stop <= len(dates)
            and numeric[span].all()
            and not {*span} & {*layout.roles.values()}
        ]
        if len(fits) == 2 and (whole[before].all() or (first == 3 and rising[0])):
            fits.reverse()
        if fits:
            layout.put(POSITION, fits[0])
            layout.known &= len(fits) == 1 and len(dates) <= last - first + 5
            layout.evidence.append(
                f"The three {'before' if fits[0] is before else 'after'} are taken as the position."
            )
    free = [
        c
        for c in range(len(dates))
        if rising[c] and c not in layout.roles.values() and (c < first or len(dates) - len(layout.roles) == 1)
    ]
    counters = [
        c
        for c in free
        if not dates[c]
        and whole[c]
        and np.isfinite(steps[:, c]).any()
        and 0 < np.nanmedian(steps[:, c]) <= 2
        and np.nanmax(values[:, c]) < 1e9
    ]
    if clocks := [column for column in free if column not in counters]:
        layout.roles["time"] = clocks[0]
        layout.evidence.append(f"Column {clocks[0]} rises, as time does.")
        pair = values[:, clocks[0] : clocks[0] + 2]
        if clocks[0] + 1 < first and clocks[0] + 1 not in layout.roles.values() and _is_stamp(pair):
            layout.roles["nanoseconds"] = clocks[0] + 1
            layout.evidence.append("The next holds its nanoseconds, as in ROS 2.")
    elif counters == [0] and len(dates) == 8 and "x" in layout.roles:
        layout.roles["time"] = 0
        layout.evidence.append("Column 0 stands where TUM's files have the time, though it may count frames.")
    elif counters:
        layout.counter = counters[0]
        layout.evidence.append(f"Column {counters[0]} counts rows, so it is not a time.")
