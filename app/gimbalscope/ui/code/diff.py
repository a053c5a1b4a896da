"""The lines that a repair changes, with the changed words marked."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

from gimbalscope.figures.palette import Palette, mix
from gimbalscope.formats.display.wrapping import wrapped_code
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.code_text import columns_in

_MOST_LINES, _LONGEST_LINE = 8, 400
_CELL_PADDING = 18  # pixels, over both cells of a row


def _words(line: str) -> list[str]:
    return re.findall(r"\w+|\s+|.", line)


def changed_lines(old: str, new: str) -> Iterator[tuple[str, int, str, str]]:
    """The sign, the line's number, the line, and the line that stands opposite it."""
    before, after = old.split("\n"), new.split("\n")
    for tag, i, i_end, j, j_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            gone, come = before[i:i_end], after[j:j_end]
            for sign, first, lines, others in (("−", i, gone, come), ("+", j, come, gone)):
                for index, line in enumerate(lines):
                    yield sign, first + index + 1, line, others[index] if index < len(others) else ""


def _marked(line: str, opposite: str, columns: int, background: str) -> str:
    """As rich text, wrapped. The words are compared before that, since a break is no change."""
    line = line.strip()[:_LONGEST_LINE]
    words, others = _words(line), _words(opposite.strip()[:_LONGEST_LINE])
    blocks = SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks()
    kept = {block.a + offset for block in blocks for offset in range(block.size)}
    changes = (index not in kept for index, word in enumerate(words) if not word.isspace())
    marked, is_changed, parts = f'<span style="background: {background}">{{}}</span>', False, []
    for word in _words(wrapped_code(line, columns)):
        is_changed = is_changed and word == " " if word.isspace() else next(changes)
        parts.append((marked if is_changed else "{}").format(html.escape(word)))
    return "".join(parts)


class DiffLabel(QLabel):
    def __init__(self, old: str, new: str, palette: Palette) -> None:
        super().__init__()
        self._lines, self._palette = list(changed_lines(old, new))[:_MOST_LINES], palette
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAccessibleName("Changed lines")
        self.setFont(number_font(11))
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._wrap()

    def _wrap(self) -> None:
        palette, rows = self._palette, []
        digits = max((len(str(number)) for _, number, _, _ in self._lines), default=0)
        columns = columns_in(self, self.width() - _CELL_PADDING) - digits - 2
        for sign, number, line, opposite in self._lines:
            colour = palette.axes[1] if sign == "+" else palette.error
            text = _marked(line, opposite, columns, mix(palette.field, colour, 0.38))
            rows.append(
                f'<tr bgcolor="{mix(palette.field, colour, 0.11)}">'
                f'<td align="right" style="color: {colour}; padding: 1px 5px">{number}&nbsp;{sign}</td>'
                f'<td width="100%" style="padding: 1px 2px; white-space: pre-wrap">{text}</td></tr>'
            )
        self.setText(f'<table width="100%" cellspacing="0">{"".join(rows)}</table>')

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._wrap()
