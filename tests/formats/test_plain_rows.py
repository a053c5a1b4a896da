"""The quick reader of number tables agrees with Python's own, or declines."""

import numpy as np
import pytest

from gimbalscope.formats.tracks.plain_rows import plain_rows

RECORD = np.dtype([(name, "f8") for name in "abc"])


@pytest.mark.parametrize("form", ["{:.6f}", "{:.18e}", "{!r}", "{:.0f}", "{:.30f}"])
@pytest.mark.parametrize("separator", [None, ",", ";", "\t"])
def test_every_digit_is_kept(form, separator):
    rng = np.random.default_rng(1)
    numbers = rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-9, 12, (200, 3))
    cells = [[form.format(each) for each in row] for row in numbers.tolist()]
    rows = plain_rows("\n".join((separator or " ").join(row) for row in cells), separator, RECORD)
    assert rows.tolist() == [tuple(map(float, row)) for row in cells]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n3 4 5 6\n",
        "1 2 3 7e22 4 5 6\n",
        "1,2 3\n",
        "1 2 3\n\n",
        "1 2 nan\n",
        "1 2 true\n",
        "1 2 1e999\n",
        "1 2 [3]\n",
        '1 2 "3"\n',
    ],
)
def test_anything_else_is_left_to_the_careful_reader(text):
    assert plain_rows(text, None, RECORD) is None
