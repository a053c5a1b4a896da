"""How the file was read: each guess with its evidence, and the rows themselves."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QMenu, QTableWidget, QTableWidgetItem, QWidget

from gimbalscope.core import Refused
from gimbalscope.figures.palette import mix
from gimbalscope.formats.display.numbers import shortened, some_of, true_minus
from gimbalscope.formats.tracks.columns import (
    EULERS,
    MATRIX,
    POSITION,
    QUATERNION,
    ROTATION_VECTOR,
    parse_columns,
)
from gimbalscope.formats.tracks.report import TITLES
from gimbalscope.formats.tracks.track_file import Guess, Preview
from gimbalscope.model.tracks import with_role
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Text, column, frame, row
from gimbalscope.ui.widgets.controls import Chooser, Segments, button

SetOption = Callable[[str, str], object]
_WORDS = {
    "body-to-world": "to world",
    "world-to-body": "from world",
    "us": "µs",
    "um": "µm",
    "d": "days",
    "day-month": "day first",
    "month-day": "month first",
    "year-first": "year first",
    "body": "no camera",
    "+z": "+Z",
    "-z": "−Z",
}
STANDARD_LAYOUTS = ("tum", "kitti", "euroc")  # what is assumed of one is what that layout always means
# Few files state these, so assuming them is usual, and no cause for a warning.
_SELDOM_STATED = ("convention", "direction", "look", "length_unit")
_NAMED = ("rigid_body", "sheet", "position_channel", "clip")  # their choices are the user's own words


class Guesses(QWidget):
    def __init__(self, store: Store, set_option: SetOption, show_rows: Callable[[], object]) -> None:
        super().__init__()
        self._store, self._set, self._show_rows = store, set_option, show_rows
        self._shown: object = None
        self._is_console = False
        self._body, self._layout = QWidget(), column()
        self.setLayout(self._layout)

    def show_guesses(
        self, guesses: tuple[Guess, ...], unused: tuple[str, ...] = (), format_name: str = ""
    ) -> None:
        # The channel has a list of its own, and what it is paired with stands next to that.
        guesses = tuple(
            sorted((g for g in guesses if g.name != "channel"), key=lambda g: g.name != "position_channel")
        )
        if self._shown == (shown := (guesses, unused, self._store.document.names)):
            return
        self._shown, self._is_console = shown, format_name == "text"
        is_standard = format_name in STANDARD_LAYOUTS
        self._body.hide()
        self._body.deleteLater()
        entries = [self._entry(guess, is_standard=is_standard) for guess in guesses]
        if unused:
            names = Text(some_of(unused, 12), "muted", wrap=True, size=11)
            place = next(
                (index + 1 for index, guess in enumerate(guesses) if guess.name == "columns"), len(entries)
            )
            entries.insert(place, frame(column(Text("Not used", size=11, bold=True), names, spacing=1)))
        self._body = frame(column(*entries, spacing=7))
        self._layout.addWidget(self._body)
        self._body.show()

    def _control(self, guess: Guess) -> QWidget:
        choose, title = partial(self._set, guess.name), TITLES[guess.name]
        if guess.name == "columns" and self._is_console:
            return Text("")
        if guess.name == "columns":
            return button(
                "Change…", self._show_rows, "Click a column's heading to say what it holds", "small"
            )
        if guess.name != "convention" and not guess.choices:
            return Text(guess.used, size=11)
        options = (
            self._store.document.names
            if guess.name == "convention"
            else {c: c if guess.name in _NAMED else _WORDS.get(c, c) for c in guess.choices}
        )
        control = (
            Segments(options)
            if len(options) <= 3 and guess.name not in _NAMED
            else Chooser(self._store, title, options)
        )
        control.show_key(guess.used)
        # Queued, since choosing replaces this very control.
        control.chosen.connect(lambda key: choose(key), Qt.ConnectionType.QueuedConnection)
        if isinstance(control, Chooser):
            control.setMinimumWidth(120)
        return control

    def _entry(self, guess: Guess, *, is_standard: bool) -> QWidget:
        evidence = Text(
            true_minus(guess.evidence) if guess.name == "sequence" else guess.evidence,
            "muted",
            wrap=True,
            size=11,
        )
        title = TITLES[guess.name]
        if guess.name == "columns" and self._is_console:
            title = "Read as"
            evidence.setText(guess.used)
        elif guess.name == "columns":
            roles = guess.used.replace(",-", "").removeprefix("-,").replace(",", " ")
            evidence.setText(f"{roles}\n{guess.evidence}")
        if not guess.known:
            is_usual = guess.used and (is_standard or guess.name in _SELDOM_STATED)
            evidence.setText(f"{'Assumed' if is_usual else 'Unknown'}. {evidence.text()}")
            evidence.set_tone("muted" if is_usual else "warning")
        return frame(
            column(
                row(Text(title, size=11, bold=True), None, self._control(guess), spacing=0),
                evidence,
                spacing=1,
            )
        )


class RowsPreview(QWidget):
    """Roles are kept here until they make a whole pose, so that a half-made choice refuses nothing."""

    def __init__(self, store: Store, set_option: SetOption) -> None:
        super().__init__()
        self._store, self._set = store, set_option
        self._preview, self._palette = Preview(), store.palette
        self.roles: tuple[str, ...] = ()
        self.table = QTableWidget()
        self.table.setAccessibleName("First rows")
        self.table.setFont(number_font(11))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setShowGrid(False)
        self.table.verticalHeader().setDefaultSectionSize(20)
        self.table.horizontalHeader().sectionClicked.connect(self._ask)
        self._note = Text("", "muted", wrap=True, size=11)
        self.setLayout(
            column(frame(column(self._note, margins=(10, 6, 10, 6)), "bar"), self.table, spacing=0)
        )

    def show_preview(self, preview: Preview) -> None:
        if (preview, self._store.palette) != (self._preview, self._palette):
            self._preview, self._palette, self.roles = preview, self._store.palette, preview.roles
            self._fill()
            self._say(
                "Click a column's heading to say what it holds."
                if preview.roles
                else "This format fixes what each value is."
            )

    def _say(self, text: str, tone: str = "muted") -> None:
        self._note.setText(text)
        self._note.set_tone(tone)

    def _fill(self) -> None:
        preview, table, palette = self._preview, self.table, self._palette
        width = min(max([len(preview.header), *map(len, preview.rows)]), 300)
        names, roles = ([*parts, *[""] * width][:width] for parts in (preview.header, self.roles))
        table.setRowCount(len(preview.rows))
        table.setColumnCount(width)
        table.setVerticalHeaderLabels(list(map(str, range(len(preview.rows)))))
        titles = [
            (f"{role or 'not used'} ▾\n" if self.roles else "") + (name[-22:] or f"column {c}")
            for c, (name, role) in enumerate(zip(names, roles, strict=True))
        ]
        table.setHorizontalHeaderLabels(titles)
        for line, cells in enumerate(preview.rows):
            for place, (cell, role) in enumerate(zip([*cells, *[""] * width], roles, strict=False)):
                item = QTableWidgetItem(shortened(cell, 200 if width < 3 else 13))
                item.setToolTip(f"<p>{escape(cell[:200])}</p>")
                item.setForeground(QColor(palette.text if role or not self.roles else palette.muted))
                item.setBackground(QColor(mix(palette.canvas, palette.accent, 0.12 * bool(role))))
                table.setItem(line, place, item)
        table.resizeColumnsToContents()

    def _ask(self, place: int) -> None:
        if not self.roles:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, role in (
            ("Not used", ""),
            ("time", "time"),
            ("date", "date"),
            ("nanoseconds", "nanoseconds"),
            ("name", "name"),
        ):
            menu.addAction(title, partial(self.assign, place, role))
        for title, roles in {
            "Position": POSITION,
            "Quaternion": QUATERNION,
            "Euler angle": sum(EULERS, ()),
            "Rotation vector": ROTATION_VECTOR,
            "Matrix": MATRIX,
        }.items():
            group = menu.addMenu(title)
            for role in roles:
                group.addAction(role, partial(self.assign, place, role))
        menu.popup(QCursor.pos())

    def assign(self, place: int, role: str) -> None:
        self.roles = with_role(self.roles, place, role)
        self._fill()
        text = ",".join(each or "-" for each in self.roles)
        try:
            parse_columns(text, [], len(self.roles))
        except Refused as refusal:
            self._say(f"Not applied yet. {refusal}", "warning")
        else:
            self._say("Applied.")
            self._set("columns", text)
