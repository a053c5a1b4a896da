"""Numbers as people read them: never -0.000, never 6e-17."""

from collections.abc import Iterable


def fixed(value: float, decimals: int) -> str:
    if abs(value) >= 1e9:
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
