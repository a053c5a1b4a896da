"""Which object or value the wanted value is for: that of the chosen line, or one from a list."""

from PySide6.QtCore import Signal

from gimbalscope.core import Refused
from gimbalscope.formats.code.repair import wanted_from
from gimbalscope.formats.code.shown import Shown
from gimbalscope.model import code
from gimbalscope.model.code_trace import Trace
from gimbalscope.model.document import Document
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.controls import Chooser


def can_be_posed(value: Shown | None) -> bool:
    return bool(value and (value.rotation or (value.vector and len(value.vector) == 3)))


class SubjectChooser(Chooser):
    picked = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Wanted for")
        self.setToolTip(
            "The object or value that is compared. It follows the chosen line until you give a value."
        )
        self.setMinimumWidth(104)
        self._trace: Trace | None = None
        self._of_line = ""
        self.chosen.connect(self._pick)

    def show_trace(self, trace: Trace | None, of_line: str) -> None:
        """`of_line` is what the chosen line changes, if there is one."""
        self._trace, self._of_line, section = trace, of_line, self._store.document.code
        shown = (
            (not (section.wanted or section.faces) and of_line)
            or section.wanted_for
            or (trace.run.subject if trace else "")
        )
        self.set_options({name: name for name in (*(trace.subjects if trace else ()), shown) if name})
        self.show_key(shown)
        self.setEnabled(trace is not None and self.count() > 0)

    def _set(self, document: Document, subject: str) -> Document:
        """The code's own result needs no name, and so stays right when it is renamed."""
        is_usual = self._trace and subject == self._trace.about("").subject
        return code.change(document, wanted_for="" if is_usual else subject)

    def _pick(self, subject: str) -> None:
        self._of_line = ""
        self.picked.emit()
        self._store.edit("Choose what is wanted", lambda document: self._set(document, subject))

    def _next_subject(self, document: Document) -> str:
        """Once there is a value, only a line of another object takes it over: cards choose lines too."""
        trace = self._trace
        is_object = trace and self._of_line in map(trace.run.name_of, trace.movers)
        return self._of_line if is_object or not (document.code.wanted or document.code.faces) else ""

    def _reads(self, text: str, subject: str) -> bool:
        assert self._trace
        try:
            wanted_from(text, self._trace.about(subject))
        except Refused:
            return False
        return True

    def want(self, text: str, document: Document) -> Document:
        """A rotation that is pasted beside a line of a vector or a number is still for the object."""
        subject, current = self._next_subject(document), document.code.wanted_for
        if subject and text and (self._reads(text, subject) or not self._reads(text, current)):
            document = self._set(document, subject)
        return code.want(document, text)

    def for_a_ghost(self, document: Document) -> Document:
        subject = self._next_subject(document)
        if not (self._trace and subject and can_be_posed(self._trace.about(subject).outcome)):
            return document
        changed = self._set(document, subject)
        return changed if changed.code.wanted_for == document.code.wanted_for else code.want(changed, "")
