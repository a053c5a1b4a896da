"""Editors of the labs' numbers. Each shows one field of the section, by name."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from gimbalscope.core import Finding, Refused
from gimbalscope.core.digits import significant
from gimbalscope.formats.text.expression import read_function
from gimbalscope.model import labs
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import number_font
from gimbalscope.ui.widgets.basics import Part, Text, column, frame, row, section, set_style_property
from gimbalscope.ui.widgets.callout import Callout
from gimbalscope.ui.widgets.controls import Chooser, Segments, Slider
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField, leaves_to_history


class Editor(QWidget):
    def __init__(self, store: Store, name: str, title: str) -> None:
        super().__init__()
        self.store, self.name, self.title = store, name, title

    @property
    def value(self) -> Any:
        return getattr(self.store.document.labs, self.name)

    def set_value(self, value: object) -> Finding | None:
        return self.store.edit(f"Edit {self.title}", lambda d: labs.change(d, **{self.name: value}))

    def refresh(self) -> None:
        raise NotImplementedError


class NumbersEditor(Editor):
    """Of one number, or of as many as there are letters."""

    def __init__(
        self,
        store: Store,
        name: str,
        title: str,
        letters: Sequence[str] = "xy",
        beside: tuple[Part, ...] = (),
    ) -> None:
        super().__init__(store, name, title)
        angle = name.endswith("_deg")
        fields = [
            NumberField(
                store, f"{title} {letter}".strip(), letter, step=1 if angle else 0.02, angle=angle, trim=True
            )
            for letter in letters
        ]
        self.group = FieldGroup(
            store,
            fields,
            lambda v: self.set_value(tuple(v) if len(v) > 1 else v[0]),
            takes_lists=len(fields) > 1,
        )
        if len(fields) == 1:
            fields[0].setFixedWidth(104)
            self.setLayout(column(row(Text(title), None, *fields)))
        else:
            lines = [row(*fields[:2]), row(*fields[2:])] if len(fields) == 4 else [row(*fields)]
            self.setLayout(column(section(title, *lines, beside=beside)))

    def refresh(self) -> None:
        self.group.show_values(np.ravel(self.value).tolist())


class ItemEditor(NumbersEditor):
    """Of the selected item of a list."""

    def __init__(self, store: Store, name: str, title: str, letters: Sequence[str], marks: str) -> None:
        self.index, self._marks, self.chooser = 0, marks, Chooser(store, title)
        super().__init__(store, name, title, letters, (self.chooser,))
        self.chooser.setFixedWidth(52)
        self.chooser.chosen.connect(self.select)

    def select(self, index: str) -> None:
        self.index = int(index)
        self.store.view_changed.emit()

    def insert(self, item: object) -> None:
        if self.store.edit_or_tell("Add", lambda d: labs.splice(d, self.name, self.index + 1, 0, item)):
            self.select(str(self.index + 1))

    def remove(self) -> None:
        self.store.edit_or_tell("Remove", lambda d: labs.splice(d, self.name, self.index, 1))

    def refresh(self) -> None:
        super().refresh()
        count = len(getattr(self.store.document.labs, self.name))
        self.chooser.set_options({str(index): self._marks[index] for index in range(count)})
        self.chooser.show_key(str(self.index))

    @property
    def value(self) -> Any:
        items = getattr(self.store.document.labs, self.name)
        self.index = min(self.index, len(items) - 1)
        return items[self.index]

    def set_value(self, value: object) -> Finding | None:
        return self.store.edit(
            f"Edit {self.title}", lambda d: labs.splice(d, self.name, self.index, 1, value)
        )


class CountEditor(Editor):
    """A whole number. Over a wide range, its slider moves by powers of ten."""

    def __init__(self, store: Store, name: str, title: str, *, slider: bool = True) -> None:
        super().__init__(store, name, title)
        least, most = labs.COUNTS[name]
        self._logarithmic, field = (
            slider and most > 100,
            NumberField(store, title, decimals=0, step=1, trim=True),
        )
        field.setFixedWidth(104)
        self.group = FieldGroup(store, [field], self._take)
        span = (math.log10(least), math.log10(most), 0.1) if self._logarithmic else (least, most, 1)
        self.slider = Slider(store, f"{title} slider", *span)
        self.slider.setPageStep(10 if self._logarithmic else 2)
        self.slider.moved.connect(self._slide)
        self.setLayout(column(row(Text(title), None, field), self.slider, spacing=1))
        self.slider.setVisible(slider)

    def _take(self, values: list[float]) -> Finding | None:
        if values[0] % 1 and not self.store.dragging:
            return Finding("range", "It must be a whole number.")
        return self.set_value(round(values[0]))

    def _slide(self, place: float) -> None:
        self.set_near(10**place if self._logarithmic else place)

    def set_near(self, count: float) -> None:
        least, most = labs.COUNTS[self.name]
        self.set_value(min(max(round(significant(count, 2)), least), most))

    def refresh(self) -> None:
        self.group.show_values((self.value,))
        self.group.set_step(10 ** max(len(str(self.value)) - 2, 0) if self.name != "seed" else 1)
        self.slider.show_value(math.log10(max(self.value, 1)) if self._logarithmic else self.value)


class ChoiceEditor(Editor):
    def __init__(
        self, store: Store, name: str, title: str, options: Mapping[Any, str], *, boxed: bool = True
    ) -> None:
        super().__init__(store, name, title)
        self.segments = Segments(options)
        self.segments.chosen.connect(self.set_value)
        self.setLayout(row(frame(row(self.segments, margins=(2, 2, 2, 2)), "well" if boxed else "")))

    def refresh(self) -> None:
        self.segments.show_key(self.value)


class _Line(QLineEdit):
    def event(self, event: QEvent, /) -> bool:
        return not leaves_to_history(event) and super().event(event)


class FunctionEditor(Editor):
    """Half-typed text waits. Finished text is kept even if it is wrong, and the page then says why."""

    def __init__(self, store: Store, name: str, title: str, placeholder: str = "") -> None:
        super().__init__(store, name, title)
        self.line = _Line()
        self.problem = Callout([self.line])
        self._gesture, self._shown = object(), object()
        self.line.setAccessibleName(title)
        self.line.setFont(number_font())
        self.line.setFixedHeight(26)
        self.line.setTextMargins(4, 0, 4, 0)
        self.line.setAcceptDrops(False)
        self.line.setPlaceholderText(placeholder)
        self.line.setToolTip(
            "x, pi, e, + - * / ^, sqrt, exp, log or ln (natural), abs, sin, cos, tan, asin, acos, atan"
        )
        self.line.textEdited.connect(self._typed)
        self.line.editingFinished.connect(self._finish)
        self.setLayout(column(section(title, self.line)))

    def _typed(self, text: str) -> None:
        try:
            read_function(text)
        except Refused:
            return
        self._apply()

    def _apply(self) -> None:
        with self.store.gesture(self._gesture):
            if refusal := self.set_value(self.line.text()):
                self.show_problem(refusal.message)

    def _finish(self) -> None:
        if self.line.isModified():
            self._apply()
        self._gesture = object()

    def show_problem(self, message: str) -> None:
        self.problem.show_text(message)
        set_style_property(self.line, "invalid", bool(message))

    def refresh(self) -> None:
        shown, self._shown = self._shown, self.value
        if shown != self.value != self.line.text():
            self.line.setText(self.value)
