"""Lays out the parts of the Code workspace, and connects them."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QScrollArea

from gimbalscope.core import AxisChange, Pose, Refused
from gimbalscope.figures.code_moment import INPUT, WANTED
from gimbalscope.formats.code.recognise import is_program
from gimbalscope.model.code_trace import Chosen, Place
from gimbalscope.model.sending import DESTINATIONS
from gimbalscope.ui.code.code_side import CodeSide
from gimbalscope.ui.code.editor import CodeEditor
from gimbalscope.ui.code.findings import FindingList
from gimbalscope.ui.code.heading import Heading
from gimbalscope.ui.code.inputs import InputsPanel
from gimbalscope.ui.code.margins import line_marks, line_values
from gimbalscope.ui.code.pasting import paste_code, paste_wanted
from gimbalscope.ui.code.repairs import RepairPanel
from gimbalscope.ui.code.runner import Runner
from gimbalscope.ui.code.selection import Selection
from gimbalscope.ui.code.stepping import Stepper
from gimbalscope.ui.code.view import CodeView
from gimbalscope.ui.code.welcome import welcome
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import column, frame, never_squashed, panel, rule, settle_layouts
from gimbalscope.ui.widgets.camera_code import take_code
from gimbalscope.ui.widgets.caption import Caption
from gimbalscope.ui.widgets.workspace import Workspace

_TALLEST_INPUTS = 150


class CodeWorkspace(Workspace):
    name = "code"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._plays_on_arrival = False
        self.runner, self._selection = Runner(self), Selection(self)
        self.editor, self.stepper = CodeEditor(store), Stepper(store)
        self.findings, self.repair, self.inputs = FindingList(), RepairPanel(store), InputsPanel(store)
        self._heading = Heading(store, self.send, self.runner.worker, self._selection.worker)
        self._view = CodeView(store, self.runner, self.chosen, lambda: self.repair.wanted)
        self.viewport = self._view.viewport
        self._connect()
        self._lay_out()

    def _connect(self) -> None:
        self.runner.forgot.connect(self._forget)
        self.runner.finished.connect(self._take_run)
        self._selection.arrived.connect(self._show_moment)
        self.viewport.clicked.connect(self._choose_nothing)
        self.editor.pointed.connect(self._follow_cursor)
        self.editor.typed.connect(self.repair.worker.wait_for_typing)
        self.editor.replaced.connect(self._paste_code)
        self.stepper.moved.connect(self._show_moment)
        self.stepper.stepped.connect(self._show_step)
        self.findings.line_chosen.connect(self.editor.reveal)
        self.repair.line_chosen.connect(self.editor.reveal)
        self.repair.offered.connect(self._bring_into_view)
        self.repair.subject.picked.connect(self._show_result)
        self.repair.applied.connect(self._show_repaired)
        self.repair.ghost_toggled.connect(partial(self._toggle_rings, WANTED))
        self.inputs.turn_toggled.connect(lambda name: self._toggle_rings(INPUT + name))
        leave = QShortcut(QKeySequence("Esc"), self.editor, context=Qt.ShortcutContext.WidgetShortcut)
        leave.activated.connect(self._choose_nothing)

    def _lay_out(self) -> None:
        """Code needs width, so its findings go under it and the view keeps the other half."""
        store = self.store
        self._welcome = welcome(store)
        self.left = never_squashed(
            frame(column(self._heading.widget, rule(), self.editor, spacing=0)), QSize(1, 1)
        )
        self.right = panel(
            self._notice,
            self._model_findings,
            self._welcome,
            self.findings,
            self.repair,
            self._convention,
            spacing=8,
        )
        self._sheet = QScrollArea(widgetResizable=True)
        self._sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._sheet.setWidget(frame(column(self.inputs), "panel"))
        picture = column(
            Caption(store), self.viewport, rule(), self.stepper.transport, self._sheet, spacing=0
        )
        picture.setStretch(1, 1)
        self._code_side = CodeSide(self.left, self.editor, self.right)
        self.left.setMinimumWidth(440)
        self.addWidget(self._code_side)
        self.addWidget(centre := frame(picture, "centre"))
        centre.setMinimumWidth(400)
        self.setChildrenCollapsible(False)
        self.setSizes([5400, 4600])
        self.follow_store(centre)

    @property
    def busy(self) -> bool:
        return any(part.worker.busy for part in (self.runner, self._selection, self.repair))

    def chosen(self) -> Chosen:
        trace, stepper = self.runner.trace, self.stepper
        if trace is None:
            return Chosen()
        # Qt may paint between the arrival of a shorter run and the stepper's hearing of it.
        return trace.chosen(min(stepper.frame, trace.last), stepper.place, self._selection.watched)

    def refresh(self) -> None:
        self.editor.show_text(self.store.document.code.text)
        self.runner.follow(self.store.document)
        self._show_run()

    def _forget(self) -> None:
        self._view.turning = ""
        self._selection.choose(None, None)
        self.stepper.to_end()

    def _take_run(self, is_first: bool) -> None:
        if self.runner.refusal:
            self.stepper.clock.pause()
        else:
            self._watch_selection()
        if is_first and self.runner.trace:
            self._view.frame_anew()
        self._show_run()
        if is_first and (trace := self.runner.trace):
            self._code_side.fit_anew()
            if not self.editor.textCursor().position():  # a class starts with fields; the action is below
                self.editor.scroll_to(trace.telling_line)
        if self._plays_on_arrival and self.isVisible():
            self.stepper.clock.play()
        self._plays_on_arrival = False
        settle_layouts()

    def _show_run(self) -> None:
        trace, has_code = self.runner.trace, bool(self.store.document.code.text.strip())
        self._heading.show_trace(trace)
        self._welcome.setVisible(not has_code)
        for part in (self.repair, self.stepper.transport, self._sheet):
            part.setVisible(has_code)
        self.findings.show_findings(self.runner.findings)
        self.repair.ghost.setChecked(self._view.turning == WANTED)
        self.repair.show_trace(trace, is_current=self.runner.is_current)
        self.inputs.show_trace(trace, self._view.turned_input)
        settle_layouts()
        self._sheet.setFixedHeight(min(self.inputs.sizeHint().height() + 2, _TALLEST_INPUTS))
        self._view.keep_in_view()
        self._show_moment()

    def _show_moment(self) -> None:
        trace, place = self.runner.trace, self.stepper.place
        self.stepper.show_trace(trace)
        values = line_values(trace, self.store.document.code.text, self.stepper.frame, place) if trace else {}
        self.editor.repaired_lines = self.repair.repaired_lines
        self.editor.show_run(values, line_marks(self.runner.findings), stale=self.runner.refusal is not None)
        self.editor.show_choice(place.line if place else None, self._selection.span)
        self.repair.subject.show_trace(trace, trace.subject_at(self.stepper.frame, place) if trace else "")
        self._heading.show_chosen(trace, self.chosen().change)
        self.viewport.redraw()

    def _follow_cursor(self) -> None:
        line = self.editor.cursor_line
        if not self.stepper.place or self.stepper.place.line != line:
            self.stepper.place = Place(line)
        self._watch_selection()
        self._show_moment()

    def _watch_selection(self) -> None:
        trace = self.runner.trace
        is_same_text = trace and trace.run.request.text == self.store.document.code.text
        self._selection.choose(trace, self.editor.selected_span if is_same_text else None)

    def _show_step(self, line: int) -> None:
        self.editor.go_to(line, quietly=True)
        self._watch_selection()

    def _choose_nothing(self) -> None:
        if self.editor.selected_span:
            self.editor.go_to(self.editor.cursor_line, quietly=True)
        self.stepper.place = None
        self._watch_selection()
        self.viewport.setFocus()
        self._show_moment()

    def _show_result(self) -> None:
        self.stepper.to_end()
        self._choose_nothing()

    def _bring_into_view(self, line: int) -> None:
        """Never while the user is at another line."""
        if not (self.editor.hasFocus() or self.stepper.place):
            self.editor.scroll_to(line)

    def _show_repaired(self, line: int) -> None:
        self._view.turning = ""
        self._show_result()
        self.editor.scroll_to(line)

    def _toggle_rings(self, key: str) -> None:
        self._view.turning = "" if self._view.turning == key else key
        if self._view.turning == WANTED:
            self._show_result()
        self._show_run()

    def _paste_code(self, text: str) -> bool:
        self.runner.forget()
        self._plays_on_arrival = paste_code(self.store, text)
        self.refresh()
        return self._plays_on_arrival

    def paste(self, text: str) -> bool:
        """A program replaces the code. Beside code, a plain value is the one that was wanted."""
        if not text.strip():
            self.store.notify(Notice("Nothing was pasted: the clipboard holds no text.", "error"))
            return False
        if is_program(text) or not self.store.document.code.text.strip():
            return self._paste_code(text)
        if is_taken := paste_wanted(
            self.store, text, self.repair.subject.want, partial(self._paste_code, text)
        ):
            self._show_result()
        return is_taken

    def send(self, index: int) -> None:
        """Camera takes the code's lens too."""
        trace, chosen = self.runner.trace, self.chosen()
        if trace and DESTINATIONS[index].workspace == "camera":
            is_picked = chosen.is_step and chosen.change and chosen.change.after.rotation
            take_code(self.store, "Send to Camera", trace, chosen.change if is_picked else None)
        else:
            super().send(index)

    def pose(self) -> Pose:
        """The chosen value."""
        trace, change = self.runner.trace, self.chosen().change
        if not (trace and change and (pose := change.after.pose)):
            raise Refused("empty", "There is no rotation to copy: choose a line of the code that gives one.")
        return AxisChange.between(trace.convention, self.store.document.shown).pose(pose)


create = CodeWorkspace
