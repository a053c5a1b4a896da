"""Rounding to significant digits."""


def significant(value: float, digits: int) -> float:
    """The nearest number that has only so many significant digits: 1234.5 and 2 give 1200."""
    return float(f"{value:.{digits}g}")
