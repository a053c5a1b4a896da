"""Finds a text table's separator, header and first row, and reads chosen columns of it in chunks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress
from gimbalscope.core.vectors import Array
from gimbalscope.formats.source import Source
from gimbalscope.formats.tracks import clocks
from gimbalscope.formats.tracks.cells import (
    NumberStyle,
    filled,
    is_blank,
    is_comment,
    number_styles,
    split,
    values_in,
)
from gimbalscope.formats.tracks.plain_rows import plain_rows
from gimbalscope.formats.tracks.track_file import MOST_ROWS, Guess, TrackOptions

_SAMPLE_LINES, _LONGEST_LINE = 600, 1_000_000
_CHUNK = 250_000  # characters; its numbers then fit the processor's cache
_MOST_COLUMNS = 20_000
_SUMMARY = re.compile(
    r'(?im)^"?(mean|average|avg|median|sum|total|min(?:imum)?|max(?:imum)?|std\w*):?"?[\t ,;|]'
)
_WORDY = re.compile(r"\W*+[^\W\d][^,;|\s]*+[,;|\s]++\W*+[^\W\d]")


class Wanted(NamedTuple):
    """The columns to read."""

    numbers: list[int]
    time: int | None = None
    date: int | None = None  # where it stands apart from the time of day
    name: int | None = None


class Columns(NamedTuple):
    """What could be read, with each row's line in the file; and the lines that could not, with the cause."""

    values: Array
    clock: NDArray[Any] | None  # numbers; or for dates and times, the results of `clocks.nanoseconds`
    names: list[str] | None
    lines: NDArray[np.int64]
    bad: list[tuple[int, str]]
    last_cell: str | None  # the file's very last cell, if no line break follows it
    wordy: list[tuple[int, str]]  # the lines that gave no row and may be headers


def _require_few_rows(source: Source, lines_above: int) -> None:
    """Judged from 32 places in the file. Only near the limit are all its lines counted."""
    if source.size < 2 * MOST_ROWS:
        return
    line_end = ord("\n" if b"\n" in source.head else "\r")

    def lines_at(offset: int, size: int) -> int:
        return int(np.count_nonzero(np.frombuffer(source.bytes_at(offset, size), np.uint8) == line_end))

    count = (
        sum(lines_at(source.size * part // 32, 50_000) for part in range(32)) * source.size / (32 * 50_000)
    )
    if count > 1.05 * MOST_ROWS:
        raise Refused(
            "too-large", f"It has about {float(f'{count:.2g}'):,.0f} rows; the limit is {MOST_ROWS:,}."
        )
    if count > 0.9 * MOST_ROWS:
        count = sum(lines_at(at, 250_000) for at in range(0, source.size, 250_000)) - lines_above
        count += line_end not in source.bytes_at(source.size - 2, 2)
        if count > MOST_ROWS:
            raise Refused("too-large", f"It has {count:,} rows; the limit is {MOST_ROWS:,}.")


def _separator(lines: list[str]) -> tuple[str | None, int]:
    """The one that gives the most values, and how many it gives in a usual line."""

    def usual(measure: Callable[[list[str]], int], separator: str | None) -> int:
        return sorted(measure(split(line, separator)) for line in lines)[len(lines) * 2 // 3]

    counts = {separator: usual(values_in, separator) for separator in ("\t", ";", ",", "|", None)}
    for separator in "\t;":  # spaces may group the digits between these, and dates hold them
        if counts[separator] >= max(2, usual(lambda cells: sum(map(bool, cells)), separator)):
            return separator, counts[separator]
    return max(counts.items(), key=lambda item: item[1])


@dataclass
class Table:
    source: Source
    separator: str | None
    before: list[str]  # the lines above the data
    sample: list[list[str]]
    width: int  # cells in a row, those that trailing separators leave included
    needed: int  # a row with fewer cells is cut short
    styles: list[NumberStyle]
    decimal_mark: Guess

    @staticmethod
    def sniff(source: Source, options: TrackOptions) -> "Table":
        every = re.split(r"\r\n|\r|\n", source.head_text)
        whole = every[:-1] if len(source.head) < source.size else every
        if not whole:
            raise Refused("format", f"Its first line is over {len(source.head):,} bytes long.")
        lines = [(n, line) for n, line in enumerate(whole) if not is_blank(line) and not is_comment(line)]
        if not (lines := lines[:_SAMPLE_LINES]):
            raise Refused("no-poses", "It holds no data.")
        separator, usual = _separator([line for _, line in lines[-60:]])
        rows = [(n, split(line, separator)) for n, line in lines]

        def is_data(cells: list[str]) -> bool:
            count = values_in(cells)
            words = sum(map(bool, cells)) - count
            return (count >= max(0.7 * usual, 1) and count >= words / 2) or (count >= 2 and not words)

        first = next((n for n, cells in rows if is_data(cells)), rows[-1][0])
        data = [cells for n, cells in rows if n >= first]
        width = Counter(map(len, data)).most_common(1)[0][0]
        if width > _MOST_COLUMNS:
            raise Refused("too-large", f"It has {width:,} columns; the limit is {_MOST_COLUMNS:,}.")
        above = [(n, cells) for n, cells in rows if n < first]
        # Rows from before the tracker started have a time and little else. They are data, though bad.
        while above and len(above[-1][1]) == width and values_in(above[-1][1][:1]):
            first = above.pop()[0]
        _require_few_rows(source, first)
        sample = [cells for cells in data if len(cells) == width]
        needed = max(len(filled(cells)) for cells in sample)
        # A last column that most rows leave out, such as a note.
        if above and separator and not values_in(above[-1][1]) and len(filled(above[-1][1])) == width + 1:
            width, sample = width + 1, [[*cells, ""] for cells in sample]
        return Table(
            source,
            separator,
            whole[:first],
            sample,
            width,
            needed,
            *number_styles(sample, separator, options),
        )

    def sample_values(self) -> Array:
        """NaN where a cell is not a number."""

        def value(cell: str, style: NumberStyle) -> float:
            try:
                return style.read(cell)
            except ValueError:
                return np.nan

        values = np.array([list(map(value, cells, self.styles)) for cells in self.sample])
        return np.where(np.abs(values) < 1e100, values, np.nan)

    def sample_seconds(self, column: int) -> Array:
        """Of a column of dates or times; NaN where a cell is none."""
        seconds = np.full(len(self.sample), np.nan)
        for place, row in enumerate(self.sample):
            with suppress(ValueError):
                readings = clocks.nanoseconds(row[column])
                seconds[place] = next(each for each in readings if each != clocks.NO_SUCH_DATE) / 10**9
        return seconds

    @cached_property
    def moments(self) -> list[clocks.Kind | None]:
        """For each column, which kind of date or time it mostly holds, if any."""
        some = self.sample[:: len(self.sample) // 15 + 1]
        return [Counter(map(clocks.kind_of, cells)).most_common(1)[0][0] for cells in zip(*some, strict=True)]

    def _holds_long_integers(self, column: int) -> bool:
        """Below 2⁵³ a float holds them exactly, and a later row may have decimals."""
        numbers = []
        for row in self.sample:
            with suppress(ValueError):
                numbers.append(self.styles[column].plain(row[column]))
        return all(re.fullmatch(r"-?\d{1,19}", cell) for cell in numbers) and any(
            len(c) > 14 for c in numbers
        )

    def _chunks(self, progress: Progress) -> Iterator[str]:
        size = self.source.size or 1
        with self.source.text_stream() as file:
            for _ in self.before:
                file.readline()
            while text := file.read(_CHUNK):
                progress(min(self.source.stream.tell() / size, 1))
                yield text + file.readline(_LONGEST_LINE)

    def read(self, wanted: Wanted, progress: Progress) -> Columns:
        time = wanted.time
        kinds = dict.fromkeys(range(self.width), "S1") | dict.fromkeys(wanted.numbers, "f8")
        if time is not None:
            kinds[time] = (
                "(3,)i8" if self.moments[time] else "i8" if self._holds_long_integers(time) else "f8"
            )
        record = np.dtype([(f"c{column}", kind) for column, kind in kinds.items()])
        values, times, numbers, names, bad = [], [], [], [], []
        wordy: list[tuple[int, str]] = []
        line_number, text, count = len(self.before) + 1, "\n", 0
        for text in self._chunks(progress):
            rows, at = self._in_bulk(text, record, wanted)
            if rows is None:
                rows, at, failures, found = self._line_by_line(text, record, wanted)
                bad += [(line_number + place, cause) for place, cause in failures]
                names += found
            values.append(np.column_stack([rows[f"c{column}"] for column in wanted.numbers]))
            if time is not None:
                times.append(rows[f"c{time}"].copy())
            numbers.append(at + line_number)
            if (length := text.count("\n", 0, -1) + 1) > len(rows):
                lines, others = text.split("\n"), np.setdiff1d(np.arange(length), at, assume_unique=True)
                wordy += [(line_number + n, lines[n]) for n in others.tolist() if _WORDY.match(lines[n])]
            line_number, count = line_number + length, count + len(rows)
            if count + len(bad) > MOST_ROWS:
                raise Refused("too-large", f"It has over {MOST_ROWS:,} rows.")
        is_unended = count and not text.endswith("\n") and numbers[-1][-1:].tolist() == [line_number - 1]
        return Columns(
            np.concatenate(values),
            np.concatenate(times) if times else None,
            None if wanted.name is None else names,
            np.concatenate(numbers),
            bad,
            split(text.rpartition("\n")[2], self.separator)[-1] if is_unended else None,
            wordy,
        )

    def _in_bulk(
        self, text: str, record: np.dtype[Any], wanted: Wanted
    ) -> tuple[NDArray[Any] | None, NDArray[Any]]:
        """The rows, each with its line's place in the text. None unless all are plain numbers."""
        used = [*wanted.numbers, *([] if wanted.time is None else [wanted.time])]
        marks, nothing = {self.styles[column].decimal for column in used}, (None, np.zeros(0, np.int64))
        if wanted.name is not None or any(self.moments[column] for column in used):
            return nothing
        if _SUMMARY.search(text[-2000:]):
            return nothing
        if marks != {"."}:
            if marks != {","} or self.separator == "," or re.search(r"\.\d{3}(?![\d.])", text):
                return nothing
            text = text.replace(",", ".")
        if (rows := plain_rows(text, self.separator, record)) is not None:
            return rows, np.arange(len(rows))
        lines = text.removesuffix("\n").split("\n")
        if (rows := self._whole_rows(lines, record)) is not None:
            return rows, np.arange(len(lines))
        at = np.flatnonzero([not (is_blank(line) or is_comment(line)) for line in lines])
        if not 0 < len(at) < len(lines):
            return nothing
        return self._whole_rows([lines[place] for place in at], record), at

    def _whole_rows(self, lines: list[str], record: np.dtype[Any]) -> NDArray[Any] | None:
        """None unless every line is a whole row."""
        if not lines[0].strip():
            return None
        try:
            rows: NDArray[Any] = np.loadtxt(lines, record, None, self.separator, ndmin=1, quotechar='"')
        except ValueError:
            return None
        return rows if len(rows) == len(lines) else None

    def _time_in(self, cell: str, column: int, record: np.dtype[Any]) -> object:
        if self.moments[column]:
            return clocks.nanoseconds(cell)
        plain = self.styles[column].plain(cell)
        return int(np.int64(plain)) if record[column].kind == "i" else float(plain)

    def _line_by_line(
        self, text: str, record: np.dtype[Any], wanted: Wanted
    ) -> tuple[NDArray[Any], NDArray[Any], list[tuple[int, str]], list[str]]:
        places, bad, names, values, times = [], [], [], [], []
        for place, line in enumerate(text.removesuffix("\n").split("\n")):
            if is_blank(line) or is_comment(line):
                continue
            if wanted.name is None and (summary := _SUMMARY.match(line)):
                bad.append((place, f"it is the columns' {summary[1].lower()}"))
                continue
            cells, cell, what, at = split(line, self.separator), "", "number", 0
            if len(cells) < self.needed or len(filled(cells)) > self.width:
                bad.append((place, f"it has {len(filled(cells))} cells, not {self.needed}"))
                continue
            cells += [""] * (self.width - len(cells))
            try:
                row = [self.styles[column].read(cell := cells[at := column]) for column in wanted.numbers]
                if wanted.time is not None:
                    cell = " ".join(
                        cells[column] for column in (wanted.date, wanted.time) if column is not None
                    )
                    what, at = "time", wanted.time
                    times.append(self._time_in(cell, wanted.time, record))
            except (ValueError, OverflowError):
                bad.append((place, f"{cell[:30]!r} is not a {what}" if cell else f"column {at} is empty"))
                continue
            values.append(row)
            places.append(place)
            if wanted.name is not None:
                names.append(cells[wanted.name].removeprefix("'"))
        rows = np.zeros(len(places), record)
        for column, entries in zip(
            wanted.numbers, np.reshape(values, (-1, len(wanted.numbers))).T, strict=True
        ):
            rows[f"c{column}"] = entries
        if times:
            rows[f"c{wanted.time}"] = times
        return rows, np.array(places, dtype=np.int64), bad, names
