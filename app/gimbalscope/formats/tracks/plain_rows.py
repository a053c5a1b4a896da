"""The quick way through a table of nothing but numbers: a JSON decoder reads them twice as fast as numpy."""

import struct
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_NUMBERS = msgspec.json.Decoder(list[float])


def plain_rows(text: str, separator: str | None, record: np.dtype[Any]) -> NDArray[Any] | None:
    """A float for each field of `record`. None unless every line is a whole row of JSON numbers."""
    names = record.names or ()
    if any(record[name].kind == "i" for name in names) or (separator != "," and "," in text):
        return None
    characters = np.frombuffer(bytearray("[" + text.removesuffix("\n") + "\n", "utf-8"), np.uint8)
    ends_line, width = characters == ord("\n"), len(names)
    cell_ends = np.flatnonzero(ends_line | (characters == ord(separator or " ")))
    last_cells = cell_ends[width - 1 :: width]
    if len(cell_ends) != width * np.count_nonzero(ends_line) or not ends_line[last_cells].all():
        return None
    characters[cell_ends], characters[-1] = ord(","), ord("]")
    try:
        numbers = _NUMBERS.decode(characters.data)
    except msgspec.DecodeError:
        return None
    if len(numbers) != len(cell_ends):  # one blank line decodes as an empty list
        return None
    return np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers), [(name, float) for name in names])
