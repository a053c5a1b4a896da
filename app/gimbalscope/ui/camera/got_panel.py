"""The pixel that the user got: its field, the ranked causes, and the sheet with the chosen one's fix."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from gimbalscope.core import Refused
from gimbalscope.core.cameras.pixel_faults import STAGES
from gimbalscope.explain.pixel import PixelExplanation, WordedCause, residual_text
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.lenses.camera_text import read_pixel
from gimbalscope.model import got_pixel, lens
from gimbalscope.model.camera import Journey
from gimbalscope.model.document import Document
from gimbalscope.model.sections.camera import GotPixel
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Elided, Numbers, Text, column, frame, hint, row, section
from gimbalscope.ui.widgets.cards import Card, ChoiceButton
from gimbalscope.ui.widgets.code_text import CodeBox
from gimbalscope.ui.widgets.controls import IconButton, button
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField, leaves_to_history


class _PixelField(QLineEdit):
    """One text for both numbers, since their digits say how closely a cause must fit."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._gesture = store, object()
        self._shown: GotPixel | None = None
        self.note = hint("")
        self.note.hide()
        self.setAccessibleName("Pixel that I got")
        self.setPlaceholderText("x, y, or click the screen")
        self.setFont(number_font())
        self.setFixedHeight(26)
        self.setAcceptDrops(False)
        self.textEdited.connect(self._typed)
        self.editingFinished.connect(self._finish)

    def _typed(self, text: str) -> None:
        def edit(document: Document) -> Document:
            try:
                document = got_pixel.set_text(document, text)
            except Refused:  # half typed: no answer must stand for an older pixel
                document = got_pixel.set_text(document, "")
            self._shown = document.camera.got
            return document

        with self._store.gesture(self._gesture):
            refusal = self._store.edit("Type a pixel", edit)
        self._say(refusal.message if refusal else "", "error")

    def _finish(self) -> None:
        self._gesture = object()
        try:
            if self.text().strip():
                self._say(" ".join(note.message for note in read_pixel(self.text())[2]), "muted")
        except Refused as refusal:
            self._say(str(refusal), "error")

    def _say(self, message: str, tone: str) -> None:
        self.note.set_tone(tone)
        self.note.show_text(message)

    def show_pixel(self, got: GotPixel | None) -> None:
        if got != self._shown:
            self._shown = got
            self.setText(got_pixel.pixel_text(got) if got else "")
            self.note.hide()

    def event(self, event: QEvent, /) -> bool:
        """A pasted matrix is for the window, even while this has the focus."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Paste)
            and len(QGuiApplication.clipboard().text().replace(",", " ").split()) > 8
        ):
            event.ignore()
            return False
        return not leaves_to_history(event) and super().event(event)


class FixSheet(QFrame):
    """Where the chosen cause acts in the pipeline, and the code that mends it."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setObjectName("bar")
        self._stages = {stage: Text(stage.capitalize(), size=11) for stage in STAGES}
        path = [part for label in self._stages.values() for part in (Text("›", "muted", size=11), label)][1:]
        self.code = CodeBox("Fix for the pixel")
        self.code.setTabChangesFocus(True)
        copy = button("Copy", self._copy, "Copy the fix", "small")
        copy.setAccessibleName("Copy the fix")
        heading = row(Text("Fix", bold=True), None, *path, None, copy, spacing=5)
        self.setLayout(column(heading, self.code, spacing=5, margins=(12, 6, 12, 8)))
        self.hide()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.toPlainText())
        self._store.notify(Notice("The fix was copied."))

    def show_cause(self, cause: WordedCause | None) -> None:
        self.setVisible(cause is not None and bool(cause.fix))
        if cause is None:
            return
        for stage, label in self._stages.items():
            font = label.font()
            font.setBold(stage in cause.stages)
            label.setFont(font)
            label.set_tone("warning" if stage in cause.stages else "muted")
        self.code.show_code(cause.fix)
        # Never fewer than three lines, so that the picture keeps still while the user types.
        rows = sum(1 + len(line) // 80 for line in cause.fix.splitlines())
        self.code.setFixedHeight(16 + self.code.fontMetrics().lineSpacing() * min(max(rows, 3), 6))


class GotPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._result: PixelExplanation | None = None
        self._chosen = 0
        self._listed: object = None
        self.sheet, self.field = FixSheet(store), _PixelField(store)
        self._expected, self._origin = Numbers("Expected pixel", "probe"), Elided()
        self._origin.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        sizes = [
            NumberField(store, f"Image {n}", n, decimals=2, step=1, trim=True) for n in ("width", "height")
        ]
        self._size = FieldGroup(
            store,
            sizes,
            lambda v: store.edit("Resize the window", lambda d: lens.set_window_size(d, (v[0], v[1]))),
            takes_lists=True,
        )
        names = [Text(name, "muted") for name in ("Window", "Expected", "I got")]
        for name in names:
            name.setFixedWidth(58)
        expected = row(names[1], self._expected, None)
        self._cause, self._verdict = Card(), Text("", "warning", wrap=True)
        self._others, self._points = column(), column(spacing=0)
        self._other_causes = section("Causes that fit", frame(self._others, "choices"))
        self._add = button("Add a point", self._add_point, "Keep this point and its pixel, and give another")
        self._resize = button("Use that size", self._take_size, "Make this the window's size, and ask again")
        self._kept = section("Points kept", self._points)
        inputs = column(
            row(names[0], *sizes),
            expected,
            row(names[2], self.field),
            self.field.note,
            self._origin,
            spacing=5,
        )
        self.setLayout(
            column(
                inputs,
                self._cause,
                self._verdict,
                self._other_causes,
                self._kept,
                row(self._resize, self._add, None),
                spacing=8,
            )
        )

    def _add_point(self) -> None:
        next_point = self._result.next_point if self._result else None
        if self._store.edit_or_tell("Add a point", lambda d: got_pixel.keep_and_move_on(d, next_point)):
            self.field.setFocus()

    def _take_size(self) -> None:
        if self._result and (size := self._result.causes[self._chosen].image_size):
            self._store.edit_or_tell("Resize the window", lambda d: lens.set_window_size(d, size))

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._store.view_changed.emit()

    def show_journey(self, document: Document, journey: Journey, result: PixelExplanation | None) -> None:
        causes, rules = result.causes if result else (), journey.camera.rules
        if [cause.kinds for cause in causes] != [
            c.kinds for c in (self._result.causes if self._result else ())
        ]:
            self._chosen = 0
        self._result = result
        self.field.show_pixel(document.camera.got)
        self._size.show_values(document.scene.window.size)
        self._expected.setText(bracketed(journey.result.screen, 2) if journey.result.screen else "no pixel")
        self._origin.setText(
            f"{rules.owner} counts from the {'top' if rules.screen_y_down else 'bottom'} left"
        )
        cause = causes[self._chosen] if causes else None
        self._cause.setVisible(cause is not None or result is None)
        if cause is not None and result is not None:
            fit = (
                f"\nThis gives your pixel to within {residual_text(cause.residual_px)}." if cause.fix else ""
            )
            self._cause.show_message(
                cause.title, cause.message + fit, "warning" if result.ambiguous else "accent"
            )
        else:
            words = (
                "Paste your view and projection matrices and a point, then give the pixel that it landed on."
            )
            self._cause.show_message("Why did I get that pixel?", words, "")
        waits = bool(document.camera.kept) and document.camera.got is None
        asked = f"Type the pixel that your program gives for the probe point, {bracketed(journey.point)}."
        self._verdict.show_text(asked if waits else result.verdict if result else "")
        self._add.setVisible(document.camera.got is not None)
        fills = (journey.camera.viewport.width, journey.camera.viewport.height) == document.scene.window.size
        size = cause.image_size if cause and fills else None
        self._resize.setVisible(size is not None)
        if size:
            self._resize.setText("My image is {:g}×{:g}".format(*size))
        self.sheet.show_cause(cause)
        kept = got_pixel.sightings(document)[: len(document.camera.kept)]
        if self._listed != (listed := ([(c.title, c.stages) for c in causes], self._chosen, kept)):
            self._listed = listed
            self._list(causes, [f"{bracketed(each.point, 3)} → {bracketed(each.pixel, 2)}" for each in kept])

    def _list(self, causes: tuple[WordedCause, ...], kept: list[str]) -> None:
        for layout in (self._others, self._points):
            while (item := layout.takeAt(0)) and (widget := item.widget()):
                widget.hide()
                widget.deleteLater()
        for index, cause in enumerate(causes if len(causes) > 1 else ()):
            stages = f" ({', '.join(cause.stages)})" if cause.stages else ""
            choice = ChoiceButton(Choice(f"{index + 1}. {cause.title}{stages}", partial(self._choose, index)))
            choice.setCheckable(True)
            choice.setChecked(index == self._chosen)
            self._others.addWidget(choice)
        for index, text in enumerate(kept):
            forget = partial(self._store.edit, "Forget a point", partial(got_pixel.forget, index=index))
            line = row(
                Elided(f"{index + 1}  {text}", ""),
                IconButton(self._store, "close", f"Forget point {index + 1}", forget),
            )
            line.setStretch(0, 1)
            self._points.addWidget(frame(line))
        self._other_causes.setVisible(len(causes) > 1)
        self._kept.setVisible(bool(kept))
