"""Numbers as people read them: never -0.000, never 6e-17."""

import math
from collections.abc import Iterable, Sequence

from gimbalscope.core import AxisMap


def fixed(value: float, decimals: int) -> str:
    if abs(value) >= 1e10:  # beyond Unix times in seconds
        return f"{value:.{min(decimals, 3)}e}"
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def trimmed(value: float, decimals: int = 6) -> str:
    """As `fixed`, without trailing zeros."""
    text = fixed(value, decimals)
    return text.rstrip("0").removesuffix(".") if "." in text and "e" not in text else text


def bracketed(values: Iterable[float], decimals: int = 6) -> str:
    return f"({', '.join(trimmed(value, decimals) for value in values)})"


def aligned_rows(rows: Iterable[Iterable[float]], decimals: int) -> list[list[str]]:
    """Cells padded so that each column lines up, with room for a sign."""
    cells = [[fixed(value, decimals) for value in row] for row in rows]
    widths = [max(len(cell.lstrip("-")) + 1 for cell in column) for column in zip(*cells, strict=True)]
    return [[cell.rjust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]


def angle_text(degrees: float, in_radians: bool, decimals: int = 2) -> str:
    return (
        f"{fixed(math.radians(degrees), decimals + 2)} rad" if in_radians else f"{fixed(degrees, decimals)}°"
    )


def angles_text(degrees: Iterable[float], in_radians: bool) -> str:
    return f"({', '.join(fixed(math.radians(a), 4) if in_radians else fixed(a, 2) for a in degrees)})"


def true_minus(text: str) -> str:
    """For words and formulas. Numbers that may be copied keep the hyphen."""
    return text.replace("-", "−")


def axis_map_text(axes: AxisMap) -> str:
    """Such as `(−y, z, x)`."""
    return f"({true_minus(str(axes)).replace(',', ', ')})"


def shortened(name: str, longest: int) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' if count != 1 else ''}"


def some_of(names: Sequence[str], most: int = 8, longest: int = 40) -> str:
    """The first few, and how many more there are."""
    listed = ", ".join(shortened(name, longest) for name in names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed
