"""Wanting an object to face a target: which position it aims at, and from which."""

from PySide6.QtWidgets import QWidget

from gimbalscope.core import Refused
from gimbalscope.figures.code_objects import look_of
from gimbalscope.formats.code.shown import Shown
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.model import code
from gimbalscope.model.code_target import Aiming, aiming_in, facing
from gimbalscope.model.code_trace import Trace
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, row
from gimbalscope.ui.widgets.controls import Chooser, button


class TargetRow(QWidget):
    """Shows the two positions before the button is pressed, and after."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._asked: object = None
        self.aiming: Aiming | None = None
        self.facing: Shown | Refused | None = None  # while the wanted value comes from here
        self._face = button("Face the target", self._aim, "Want the object's nose to point this way", "small")
        self._title = Text("Facing")
        self._note = Text(
            "The target's height is left out, as the code only turns sideways.", "muted", wrap=True
        )
        self._start, self._target = Chooser(store, "Aim from"), Chooser(store, "Aim at")
        line = row(self._face, self._title, Text("from"), self._start, Text("to"), self._target, spacing=6)
        for chooser in (self._start, self._target):
            chooser.chosen.connect(self._aim)
            chooser.setFixedHeight(24)
            line.setStretchFactor(chooser, 1)
        self.setLayout(column(line, self._note, spacing=4))
        self.hide()

    def _aim(self) -> None:
        start, target = self._start.currentData(), self._target.currentData()
        self._store.edit(
            "Face the target",
            lambda document: code.change(document, wanted="", faces=target, faces_from=start),
        )

    def show_trace(self, trace: Trace | None) -> None:
        section = self._store.document.code
        asked = trace, section.faces, section.faces_from, section.nose, bool(section.wanted.strip())
        if asked == self._asked:
            return
        self._asked, self.aiming, self.facing = asked, None, None
        if trace and not section.wanted.strip():
            self.aiming = aiming_in(trace, section.faces, section.faces_from) if section.faces else None
            if section.faces:
                self.facing = self._facing(trace)
            self.aiming = self.aiming or aiming_in(trace)
        self.setVisible(self.aiming is not None)
        if self.aiming:
            self._show_places(self.aiming)

    def _facing(self, trace: Trace) -> Shown | Refused:
        section = self._store.document.code
        if self.aiming is None:
            return Refused(
                "unknown",
                f"{trace.run.subject or 'The result'} cannot be aimed from {section.faces_from} to "
                f"{section.faces}: it is not an object, or the code no longer has both positions.",
            )
        try:
            return facing(trace, self.aiming, look_of(trace, self.aiming.body, section.nose).own_axes)
        except Refused as refusal:
            return refusal

    def _show_places(self, aiming: Aiming) -> None:
        options = {name: f"{name} {bracketed(place, 2)}" for name, place in aiming.places.items()}
        for chooser, name in ((self._start, aiming.start), (self._target, aiming.target)):
            chooser.set_options(options)
            chooser.show_key(name)
        is_facing = isinstance(self.facing, Shown)
        self._face.setVisible(not is_facing)
        self._title.setVisible(is_facing)
        self._note.setVisible(bool(isinstance(self.facing, Shown) and self.facing.aim and self.facing.aim.up))
