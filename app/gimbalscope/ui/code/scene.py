"""What an editor's scene would say, and the code does not: each object's parent, and which way it faces."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gimbalscope.figures.code_objects import look_of
from gimbalscope.formats.code.parents import NO_PARENT
from gimbalscope.model import code
from gimbalscope.model.code_trace import Trace
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Elided, column, row
from gimbalscope.ui.widgets.controls import Chooser


class _ChoiceRow(QWidget):
    """In line with the rows of the inputs."""

    def __init__(self, store: Store, name: str, tip: str) -> None:
        super().__init__()
        title, self.chooser = Elided(name, "", 11), Chooser(store, name)
        title.setFont(number_font(11))
        self.chooser.setToolTip(tip)
        self.chooser.setFixedHeight(24)
        line = row(title, self.chooser, spacing=6)
        line.setStretch(0, 3)
        line.setStretch(1, 5)
        line.addSpacing(58)
        self.setLayout(line)


class SceneRows(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._parents: dict[str, _ChoiceRow] = {}
        self._list = column(spacing=3)
        self._nose = _ChoiceRow(store, "Nose", "Which of its own axes your model faces along")
        self._nose.chooser.chosen.connect(
            lambda key: store.edit("Choose the nose", lambda document: code.change(document, nose=key))
        )
        self.setLayout(column(self._list, self._nose, spacing=3))

    def _set_parent(self, setting: str, parent: str) -> None:
        text = None if parent == NO_PARENT else parent
        self._store.edit("Set parent", lambda document: code.set_input(document, setting, text))

    def show_trace(self, trace: Trace | None) -> None:
        self._nose.setVisible(trace is not None)
        if trace:
            objects = [name for name in trace.movers if name not in trace.cameras]
            look = look_of(trace, next(iter(objects or trace.movers), None))
            self._nose.chooser.setEnabled(not look.is_camera)  # the engine fixes where a camera looks
            usual = {"": f"{look.nose} ({'a camera' if look.is_camera else 'automatic'})"}
            self._nose.chooser.set_options(usual | {axis: axis.replace("-", "−") for axis in code.NOSES})
            self._nose.chooser.show_key("" if look.is_camera else self._store.document.code.nose)
        choices = trace.parent_choices if trace else {}
        for setting in self._parents.keys() - choices.keys():
            old = self._parents.pop(setting)
            old.hide()
            old.deleteLater()
        for index, (setting, (child, parent, others)) in enumerate(choices.items()):
            if setting not in self._parents:
                self._parents[setting] = made = _ChoiceRow(
                    self._store, setting, f"The object that carries {child}"
                )
                made.chooser.chosen.connect(partial(self._set_parent, setting))
                self._list.insertWidget(index, made)
                made.show()
            self._parents[setting].chooser.set_options({name: name for name in (NO_PARENT, *others, parent)})
            self._parents[setting].chooser.show_key(parent)
