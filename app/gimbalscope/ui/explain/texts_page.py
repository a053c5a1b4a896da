"""Why two pasted values, or two lists of them, disagree."""

from functools import partial

from PySide6.QtCore import QObject

from gimbalscope.core import Refused
from gimbalscope.explain.explanation import Answer, Explanation, explain
from gimbalscope.figures import pair
from gimbalscope.figures.figure import Figure
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats import ReadOptions
from gimbalscope.formats.text.near_misses import split_pair
from gimbalscope.model import explain as edits
from gimbalscope.model.explain_texts import tracks_or
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.ui.explain.causes_page import CausesPage
from gimbalscope.ui.explain.difference_panel import DifferencePanel
from gimbalscope.ui.explain.fix_sheet import FixSheet
from gimbalscope.ui.explain.side_editor import SideEditor
from gimbalscope.ui.jobs import Jobs
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.widgets.basics import Text, column, frame, row, rule, settle_layouts
from gimbalscope.ui.widgets.controls import Chooser, Slider, button
from gimbalscope.ui.widgets.viewport import Viewer, Viewport

_VALUES = {"auto": "Automatic", "rotations": "Rotations", "directions": "Directions"}
_QUICK_TEXT = 5000  # up to this many characters, the old answer stays until the new one comes


class TextsPage(CausesPage):
    def __init__(self, store: Store, owner: QObject) -> None:
        super().__init__(store)
        self._asked: object = None
        self._absent = ""  # what the views say while they have no poses
        self._jobs = Jobs(owner)
        self._jobs.finished.connect(self._show_outcome)
        self._sides = {name: SideEditor(store, name) for name in edits.SIDES}
        self._links: tuple[TrackLink, TrackLink] | None = None  # if both texts are tracks
        self._is_new = False  # whether a text has just been loaded or pasted
        for editor in self._sides.values():
            editor.box.arrived.connect(self._text_arrived)
        self._as_tracks = button("Compare as tracks", self._compare_tracks)
        self._as_tracks.hide()
        self._values = Chooser(store, "Compare as", _VALUES)
        self._values.chosen.connect(
            lambda key: store.edit("Choose what is compared", partial(edits.choose, values=key))
        )
        commands = (("Swap", edits.swap), ("Clear", edits.clear))
        buttons = row(*(button(title, partial(store.edit, title, edit)) for title, edit in commands), None)
        self._slider, self._pair_title = Slider(store, "Pair shown", 0, 1, 1), Text("", "muted", size=11)
        self._slider.moved.connect(self._show_pair)
        self._pair_row = frame(row(self._pair_title, self._slider))
        self._viewer = Viewer(pair.HOME)
        given, fixed = (
            Viewport(store, title, self._viewer, partial(self._figure, title, is_fixed))
            for title, is_fixed in (("As given", False), ("With the fix", True))
        )
        self._sheet, self._difference = FixSheet(store, self.message), DifferencePanel(store)
        choices = column(self.wanted_row, row(Text("Compare as", "muted", size=11), None, self._values))
        self.assemble(
            (*self._sides.values(), choices, buttons, self._pair_row),
            (frame(row(given, rule(vertical=True), fixed, spacing=0)), rule(), self._sheet),
            (
                column(
                    self.verdict, self._as_tracks, self._difference, self.causes, self.findings, spacing=13
                ),
            ),
        )

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    def leave(self) -> None:
        self._jobs.submit(None)
        self._asked = None

    def refresh(self) -> None:
        store, document = self.store, self.store.document
        for editor in self._sides.values():
            editor.refresh()
        self.wanted.show_key(document.explain.wanted)
        self._values.show_key(document.explain.values)
        a, b = document.explain.a, document.explain.b
        question = (
            a.text,
            b.text,
            document.find(a.convention),
            document.find(b.convention),
            ReadOptions(radians=store.radians),
            document.explain.wanted,
            document.explain.values,
        )
        if self._asked == (question, store.palette):
            return
        self._asked = (question, store.palette)
        if missing := edits.next_side(document):
            self._jobs.submit(None)
            prompt = f"Paste {missing.upper()}: a value, or a list, that should agree with the other."
            self._show_outcome(Refused("empty", prompt))
        else:
            if len(a.text) + len(b.text) > _QUICK_TEXT:
                self._show_answer(Refused("busy", "Reading A and B."))
            files = {text: path for each in self._sides.values() for text, path in each.box.file.items()}
            by_lines, known = partial(explain, *question), tuple(document.known.values())
            is_directions = document.explain.values == "directions"
            self._jobs.submit(
                by_lines if is_directions else partial(tracks_or, by_lines, (a, b), files, known)
            )

    def _text_arrived(self) -> None:
        self._is_new = True

    def _compare_tracks(self) -> None:
        self.store.edit_or_tell("Compare tracks", partial(edits.choose, tracks=self._links))

    def _show_outcome(self, outcome: Answer | Refused | tuple[TrackLink, TrackLink]) -> None:
        is_new, self._is_new = self._is_new, False
        if not isinstance(outcome, tuple):
            self._show_answer(outcome)
            return
        self._show_answer(Refused("tracks", "Their poses are paired by time, and not line by line."))
        self._links = outcome
        self._as_tracks.show()
        # After Close or Undo, the texts stay in view.
        if is_new:
            self._compare_tracks()

    def _show_answer(self, outcome: Answer | Refused) -> None:
        self._as_tracks.hide()
        has_both = isinstance(outcome, Refused) and outcome.kind in ("busy", "tracks")
        self._absent = "" if has_both else "Needs A and B"
        if isinstance(outcome, Refused):
            for name, editor in self._sides.items():
                editor.show_status("Cannot be read" if outcome.finding.where == name.upper() else "", "error")
        else:
            sides = zip(self._sides.values(), (outcome.a, outcome.b), outcome.conventions, strict=True)
            for editor, side, convention in sides:
                editor.show_status(f"Read as {side.read_as}.", read_in=convention.id)
        count = 0 if isinstance(outcome, Refused) else outcome.count
        self._pair_row.setVisible(count > 1)
        self._slider.set_span(0, max(count - 1, 1))
        if (
            isinstance(outcome, Explanation)
            and outcome.causes
            and (outlier := outcome.causes[0].verdict.outlier)
        ):
            self._slider.show_value(outlier[0])
        self.show_answer(outcome)
        settle_layouts()

    def show_cause(self) -> None:
        self._sheet.show_fix(self.result, self.cause, is_exact=not (self.result and self.result.ambiguous))
        self._show_pair()

    @property
    def pair_index(self) -> int:
        return min(self._slider.value(), self.result.count - 1) if self.result else 0

    def _show_pair(self) -> None:
        self._pair_title.setText(f"Showing pair {self.pair_index + 1}")
        self._difference.show_pair(self.result, self.pair_index)
        self._viewer.changed.emit()

    def _figure(self, title: str, fixed: bool, canvas: Canvas) -> Figure:
        result = self.result
        convention = result.conventions[1] if result else self.store.document.shown
        poses = (
            result.pair(self.pair_index, self.cause if fixed else None)
            if result and (self.cause or not fixed)
            else None
        )
        return pair.pair_figure(
            canvas, convention, poses, title, "No fix was found" if result else self._absent
        )

    def paste(self, text: str) -> bool:
        store, gesture, side = self.store, object(), edits.next_side(self.store.document)
        self._text_arrived()
        pair = split_pair(text, store.document.shown)
        # Two lines are a list of two for one side.
        if pair and list(pair) != [line.strip() for line in text.strip().splitlines()]:
            return store.edit_or_tell(
                "Paste", lambda d: edits.paste(edits.paste(edits.clear(d), pair[0]), pair[1])
            )
        with store.gesture(gesture):
            if not store.edit_or_tell("Paste", lambda document: edits.paste(document, text)):
                return False

        def as_b() -> None:
            store.cancel(gesture)
            store.edit("Paste", lambda document: edits.set_side(document, "b", text=text))

        if side is None:
            choices = (Choice("Keep the old A; this is B", as_b),)
            store.notify(Notice("Pasted as A of a new comparison. The next paste is B.", choices=choices))
        return True
