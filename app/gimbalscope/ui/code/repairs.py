"""The value that was wanted, and the edits of the code that give it."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QPixmap
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from gimbalscope.core import Refused
from gimbalscope.figures.code import outcome_figure
from gimbalscope.figures.code_framing import HOME
from gimbalscope.figures.code_moment import Moment, gap_in_words
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.code.repair import Repair, find_repairs, verdict, wanted_from
from gimbalscope.formats.code.shown import Shown
from gimbalscope.model.code_remedies import find_remedies, may_have_remedies
from gimbalscope.model.code_target import data_of
from gimbalscope.model.code_trace import Trace, repaired, value_text
from gimbalscope.model.sections.code import CodeSection
from gimbalscope.ui.code.diff import DiffLabel, changed_lines
from gimbalscope.ui.code.inputs import ValueField
from gimbalscope.ui.code.line_card import LineCard
from gimbalscope.ui.code.subject import SubjectChooser, can_be_posed
from gimbalscope.ui.code.target import TargetRow
from gimbalscope.ui.code.worker import Worker
from gimbalscope.ui.linked_models import shown_model
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets import pictures
from gimbalscope.ui.widgets.basics import Text, column, row, settle_layouts
from gimbalscope.ui.widgets.controls import button, toggle

_UNSURE = " The result is unsure, because some of the code could not be evaluated."


class _Applied(NamedTuple):
    repair: Repair
    old_text: str
    lines: set[int]
    section: CodeSection  # as the repair left it


class RepairPanel(QWidget):
    ghost_toggled = Signal()
    offered = Signal(int)  # each with the line of the edit
    applied = Signal(int)
    line_chosen = Signal(int)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._trace: Trace | None = None
        self._asked: object = None
        self._drawn_with: object = None
        self._cards: list[QWidget] = []
        self._applied: _Applied | None = None
        self._confirmed: _Applied | None = None
        self.wanted: Shown | None = None
        self.repairs: list[Repair] = []
        self.worker = Worker("search")
        self.worker.finished.connect(self._show_outcome)
        self._field = ValueField(store, "Wanted value", self._want)
        self._field.setPlaceholderText("Paste the value that you wanted")
        self.ghost = toggle("Pose a ghost", self._toggle_ghost, "Show what you wanted, in the view")
        self._target = TargetRow(store)
        self._verdict, self._list = Text("", "muted", wrap=True), column(spacing=6)
        self._verdict.setAccessibleName("Verdict")
        self.subject = SubjectChooser(store)
        heading = row(Text("Wanted for", "probe", bold=True), self.subject, None, self.ghost, spacing=8)
        status = row(self._verdict, self.worker, spacing=8)
        status.setStretch(0, 1)
        self.setLayout(column(heading, self._field, self._target, status, self._list, spacing=6))

    @property
    def repaired_lines(self) -> set[int]:
        """Those of the repair that has just been applied."""
        return self._confirmed.lines if self._confirmed else set()

    def _want(self, text: str) -> None:
        self.worker.wait_for_typing()
        self._store.edit("Set wanted value", partial(self.subject.want, text))

    def _toggle_ghost(self) -> None:
        if self.ghost.isChecked():
            self._store.edit("Pose a ghost", self.subject.for_a_ghost)
        self.ghost_toggled.emit()

    def show_trace(self, trace: Trace | None, *, is_current: bool) -> None:
        """Repairs are only offered for the code as it stands, since Apply replaces all of it."""
        text, is_held = self._store.document.code.wanted, self._store.dragging or not is_current
        self._target.show_trace(trace)
        if trace and isinstance(facing := self._target.facing, Shown):
            text = value_text(facing, trace.convention)
        self._field.show_text(text)
        self.ghost.setEnabled(bool(trace and can_be_posed(trace.run.outcome)))
        asked = trace, text, self._target.facing, is_held, not text and self.ghost.isChecked()
        if self._asked != asked:
            self._asked, self._trace = asked, trace
            self._search(text, is_held=is_held)
        elif self._drawn_with != self._looks():
            self._list_repairs(self.repairs)

    def _looks(self) -> object:
        return self._store.palette, shown_model(self._store), self._store.document.code.nose

    def _search(self, text: str, *, is_held: bool) -> None:
        self.wanted, self._confirmed, trace = None, None, self._trace
        self.worker.ask(None)
        self._list_repairs([])
        is_applied = self._applied and self._applied.section == self._store.document.code
        facing, aiming = self._target.facing, self._target.aiming
        if isinstance(facing, Refused):
            self._say(str(facing), "warning")
            return
        if trace is None or not text.strip():
            self._invite()
            if trace and not is_held and not self.ghost.isChecked():
                if may_have_remedies(trace.run):
                    self.worker.ask(partial(find_remedies, trace.run))
                if self._applied and is_applied:
                    self._confirm(trace, self._applied)
            return
        if trace.run.request.subject != self._store.document.code.wanted_for:  # its run is on the way
            return
        try:
            self.wanted = facing or wanted_from(text, trace.run)
        except Refused as refusal:
            self._say(f"The value wanted for {trace.run.subject} cannot be read. {refusal}", "error")
            return
        if self._store.dragging:
            self._say("Release the mouse to look for repairs.")
        elif is_held:
            self._say("Repairs are looked for once the code has run.")
        elif self._applied and is_applied:
            self._confirm(trace, self._applied)
        else:
            self._say("Trying small edits…")
            data = data_of(trace, aiming) if facing and aiming else ()
            self.worker.ask(partial(find_repairs, trace.run, self.wanted, data=data))

    def _invite(self) -> None:
        when = f" on frame {self._trace.last + 1}" if self._trace and self._trace.last else ""
        if self.ghost.isChecked():
            self._say(f"Drag the pink ghost to where the code should end{when}. By eye is close enough.")
        else:
            self._say(f"Show what the code should give{when}, and get the edits that make it so.")
            self._verdict.setVisible(self._target.aiming is None)  # that row invites, and the code needs room

    def _confirm(self, trace: Trace, applied: _Applied) -> None:
        """No new search: it would offer a constant for the last degrees of a ghost that was posed by hand."""
        gap = gap_in_words(trace, self.wanted)
        ending = f"ends {gap} from what was wanted" if gap else "gives the value that was wanted"
        words = f"the code now {ending}" if self.wanted else "the warning is gone"
        self._say(f"Repaired: {words}.{_UNSURE if trace.is_unsure else ''}", "accent")
        self._confirmed = applied
        self._list_repairs([])

    def _say(self, text: str, tone: str = "muted") -> None:
        self._verdict.show()
        self._verdict.setText(text)
        self._verdict.set_tone(tone)

    def _show_outcome(self, outcome: list[Repair] | Refused) -> None:
        if isinstance(outcome, Refused):
            self._say(str(outcome), "muted" if outcome.kind == "cancelled" else "error")
        elif self._trace and self.wanted:
            doubt = _UNSURE if self._trace.is_unsure else ""
            self._say(_verdict(self._trace, self.wanted, outcome) + doubt, "warning" if doubt else "")
            self._list_repairs(outcome)
        elif outcome:
            edits = "This edit clears its warning" if len(outcome) == 1 else "Each edit clears a warning"
            self._say(f"{edits}. Give the result that you wanted, to search for other mistakes too.", "")
            self._list_repairs(outcome)
        settle_layouts()
        if self._trace and self.repairs:
            self.offered.emit(_first_line(self._trace.run.request.text, self.repairs[0]))

    def _list_repairs(self, repairs: list[Repair]) -> None:
        for card in self._cards:
            card.hide()
            card.deleteLater()
        self.repairs, self._drawn_with = repairs, self._looks()
        self._cards = [self._offer(number, repair) for number, repair in enumerate(repairs, 1)]
        if done := self._confirmed:
            copy = button("Copy the repaired code", partial(self._copy, done.repair), look="small")
            self._cards.append(self._card(done.repair, done.old_text, copy, tone="accent"))
        for card in self._cards:
            self._list.addWidget(card)
            card.show()

    def _offer(self, number: int, repair: Repair) -> QWidget:
        assert self._trace
        apply = button("Apply", partial(self._apply, repair), "Make this edit; undo takes it back", "small")
        copy = button("Copy", partial(self._copy, repair), "Copy all of the code, with this edit", "small")
        for each in (apply, copy):
            each.setAccessibleName(f"{each.text()} repair {number}")
        return self._card(repair, self._trace.run.request.text, apply, copy)

    def _thumbnail(self, trace: Trace) -> QLabel | None:
        """None if there is nothing to draw, as for code that ends in a number."""
        store, result = self._store, trace.result(trace.last)
        moment = Moment(trace, trace.last, result, wanted=self.wanted, nose=store.document.code.nose)
        figure = outcome_figure(Canvas(84, 66, store.palette, HOME, model=shown_model(store)), moment)
        if not (figure.solids or figure.crowds or figure.fills or figure.strokes or figure.overlay):
            return None
        picture = QLabel()
        picture.setPixmap(QPixmap.fromImage(pictures.render(figure)))
        return picture

    def _card(self, repair: Repair, old_text: str, *buttons: QWidget, tone: str = "") -> QWidget:
        heading = row(Text(repair.message, "warning" if repair.is_constant else "", wrap=True), spacing=4)
        heading.setStretch(0, 1)
        for each in buttons:
            heading.addWidget(each, alignment=Qt.AlignmentFlag.AlignTop)
        words = column(heading, DiffLabel(old_text, repair.code, self._store.palette), None)
        layout = row(words, spacing=8, margins=(6, 6, 6, 6))
        layout.setStretch(0, 1)
        if picture := self._thumbnail(Trace(repair.run)):
            layout.insertWidget(0, picture, alignment=Qt.AlignmentFlag.AlignTop)
        return LineCard(layout, partial(self.line_chosen.emit, _first_line(old_text, repair)), tone)

    def _apply(self, repair: Repair) -> None:
        assert self._trace
        run = self._trace.run
        if self._store.edit_or_tell("Apply repair", lambda document: repaired(document, run, repair.run)):
            old_text = run.request.text
            lines = {line for sign, line, _, _ in changed_lines(old_text, repair.code) if sign == "+"}
            self._applied = _Applied(repair, old_text, lines, self._store.document.code)
            self.applied.emit(_first_line(old_text, repair))

    def _copy(self, repair: Repair) -> None:
        """A notice would push the cards down, under the pointer."""
        QGuiApplication.clipboard().setText(repair.code)
        QToolTip.showText(QCursor.pos(), "Copied the repaired code.")


def _first_line(old_text: str, repair: Repair) -> int:
    return next((line for _, line, _, _ in changed_lines(old_text, repair.code)), 1)


def _verdict(trace: Trace, wanted: Shown, repairs: list[Repair]) -> str:
    words = verdict(trace.run, wanted, repairs)
    if all(each.is_constant for each in repairs):
        return words + (_assumed_in_words(trace) if gap_in_words(trace, wanted) else "")
    if gap := gap_in_words(Trace(repairs[0].run), wanted):
        return f"The first edit ends {gap} from this value. None gives it exactly."
    return words


def _assumed_in_words(trace: Trace) -> str:
    """A value from the user's own run cannot be reached from other inputs."""
    if not (names := [each.name for each in trace.inputs if each.assumed]):
        return ""
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    return f" Check what was assumed, under the view: {listed}."
