"""An editor for each form of a rotation. Each shows `Forms`, and hands back what was typed."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gimbalscope.core import EULER_ORDERS, Finding, Refused, Rotation
from gimbalscope.core.vectors import AXIS_LETTERS, mat3, vec3
from gimbalscope.formats.display.numbers import trimmed
from gimbalscope.formats.text.values import (
    AxisAngle,
    EulerAngles,
    Given,
    MatrixRows,
    QuaternionParts,
    RotationVector,
)
from gimbalscope.model.forms import Forms
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Numbers, Text, column, frame, row, section
from gimbalscope.ui.widgets.controls import Chooser, Slider, button
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField
from gimbalscope.ui.widgets.maths import AxisText

Apply = Callable[[Given], Finding | None]


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(4)
    return grid


class EulerEditor(QWidget):
    def __init__(
        self,
        store: Store,
        apply: Apply,
        set_order: Callable[[str | None], object] | None = None,
        title: str = "Euler angles",
    ) -> None:
        super().__init__()
        self._store, self._apply = store, apply
        self._forms: Forms | None = None
        fields = [NumberField(store, f"Euler angle {n}", decimals=3, step=0.5, angle=True) for n in (1, 2, 3)]
        self.group = FieldGroup(store, fields, self._apply_angles)
        self.sliders = [Slider(store, f"Euler slider {n}", -180, 180, 1) for n in (1, 2, 3)]
        self._names = [AxisText() for _ in range(3)]
        self._note = Text("", "muted", size=11)
        self.order = Chooser(store, "Euler order") if set_order else None
        grid = _grid()
        for index, (name, slider, field) in enumerate(zip(self._names, self.sliders, fields, strict=True)):
            field.setFixedWidth(84)
            slider.marks = (-180, -90, 0, 90, 180)
            slider.moved.connect(partial(self._slide, index))
            for place, widget in enumerate((name, slider, field)):
                grid.addWidget(widget, index, place)
        grid.setColumnStretch(1, 1)
        if self.order and set_order:
            self.order.chosen.connect(lambda sequence: set_order(sequence or None))
        parts = (self.order, grid) if self.order else (grid,)
        self.setLayout(column(section(title, *parts, beside=(self._note,))))

    def _apply_angles(self, degrees: list[float]) -> Finding | None:
        assert self._forms is not None
        return self._apply(EulerAngles(vec3(degrees), self._forms.sequence))

    def _slide(self, index: int, degrees: float) -> None:
        self._apply_angles([degrees if i == index else value for i, value in enumerate(self.group.values)])

    def show_forms(self, forms: Forms) -> None:
        previous, self._forms = self._forms, forms
        if previous is None or (previous.convention, previous.layout) != (forms.convention, forms.layout):
            self._show_layout(forms)
        self.group.show_values(forms.euler_deg)
        for slider, degrees in zip(self.sliders, forms.euler_deg, strict=True):
            slider.show_value(math.remainder(degrees, 360))

    def _show_layout(self, forms: Forms) -> None:
        layout, native = forms.layout, forms.convention.euler
        for index, (name, slider) in enumerate(zip(self._names, self.sliders, strict=True)):
            axis, field = layout.axis_of(index), layout.fields[index]
            name.show_axis(axis, "" if field.upper() == AXIS_LETTERS[axis] else field)
            self.group.fields[index].setAccessibleName(f"Euler {field}")
            slider.axis = axis
            slider.update()
        self._note.setText("" if forms.sequence or not self.order else f"as in {forms.convention.name[:16]}")
        if self.order:
            # The convention's own entry comes first: its fields and signs may differ from the plain order's.
            self.order.set_options(
                {"": native.order.both_names} | {o.sequence: o.both_names for o in EULER_ORDERS}
            )
            self.order.setItemData(
                0, f"{forms.convention.name}'s own fields: {native.product}", Qt.ItemDataRole.ToolTipRole
            )
            if self.order.count() == 1 + len(EULER_ORDERS):
                self.order.insertSeparator(1)
            self.order.show_key(forms.sequence or "")


class QuaternionEditor(QWidget):
    def __init__(self, store: Store, apply: Apply) -> None:
        super().__init__()
        self._apply, self._order = apply, ""
        fields = [NumberField(store, f"Quaternion {part}", part, decimals=6, step=0.005) for part in "wxyz"]
        self.group = FieldGroup(store, fields, lambda parts: apply(QuaternionParts(*parts)))
        self.group.refused.connect(self._show_norm)
        self.norm = Numbers("Quaternion norm", "muted", 11)
        self.normalise = button("Normalise", self._normalise, "Scale it to length 1", "small")
        self._grid = _grid()
        self.setLayout(column(section("Quaternion", self._grid, beside=(self.norm, self.normalise))))
        self._forms: Forms | None = None

    def _normalise(self) -> None:
        self._apply(QuaternionParts(*Rotation.from_wxyz(*self.group.values).to_wxyz()))

    def _show_norm(self) -> None:
        norm = math.hypot(*self.group.values)
        text = trimmed(norm, 4)
        self.norm.setText(f"|q| = {text}")
        self.norm.set_tone("warning" if not norm or (self._forms and self._forms.non_unit) else "muted")
        self.normalise.setVisible(norm > 0 and text != "1")

    def show_forms(self, forms: Forms) -> None:
        self._forms = forms
        if self._order != forms.convention.quaternion_order:
            self._order = forms.convention.quaternion_order
            ordered = [self.group.fields["wxyz".index(part)] for part in self._order]
            for place, field in enumerate(ordered):
                self._grid.removeWidget(field)
                self._grid.addWidget(field, *divmod(place, 2))
            chain_focus_in_place(ordered)
        self.group.show_values(tuple(forms.quaternion))
        self._show_norm()


def chain_focus_in_place(fields: list[NumberField]) -> None:
    """Puts fields that are neighbours in the tab order into the order of the list."""
    before: QWidget | None = fields[0]
    while before in fields:
        before = before.previousInFocusChain() if before else None
    for field in fields:
        if before is not None and before.window() is field.window():
            QWidget.setTabOrder(before, field)
        before = field


class AxisAngleEditor(QWidget):
    def __init__(self, store: Store, apply: Apply) -> None:
        super().__init__()
        axis = [NumberField(store, f"Axis {letter}", letter) for letter in "xyz"]
        angle = NumberField(store, "Angle", "θ", decimals=3, step=0.5, angle=True)
        angle.setFixedWidth(100)
        self.group = FieldGroup(store, [*axis, angle], lambda v: apply(AxisAngle(vec3(v[:3]), v[3])))
        self.setLayout(column(section("Axis and angle", row(*axis), beside=(angle,))))

    def show_forms(self, forms: Forms) -> None:
        self.group.show_values((*forms.axis, forms.angle_deg))


class RotationVectorEditor(QWidget):
    def __init__(self, store: Store, apply: Apply) -> None:
        super().__init__()
        fields = [
            NumberField(store, f"Rotation vector {a}", a, decimals=2, step=0.5, angle=True) for a in "xyz"
        ]
        self.group = FieldGroup(store, fields, lambda parts: apply(RotationVector(vec3(parts))))
        note = Text("axis × angle", "muted", size=11)
        self.setLayout(column(section("Rotation vector", row(*fields), beside=(note,))))

    def show_forms(self, forms: Forms) -> None:
        self.group.show_values(forms.rotvec_deg)


class MatrixEditor(QWidget):
    _DECIMALS = 5

    def __init__(self, store: Store, apply: Apply) -> None:
        super().__init__()
        self._apply = apply
        self._forms: Forms | None = None
        grid, fields = _grid(), []
        for index in range(9):
            i, j = divmod(index, 3)
            fields.append(NumberField(store, f"Matrix row {i + 1} column {j + 1}", decimals=self._DECIMALS))
            grid.addWidget(fields[-1], i + 1, j)
        for axis in range(3):
            heading = AxisText()
            heading.show_axis(axis, "column")
            grid.addWidget(heading, 0, axis, Qt.AlignmentFlag.AlignHCenter)
        self.group = FieldGroup(store, fields, self._apply_entries)
        self.repair = button("Use nearest rotation", self._repair, look="small")
        self._remedies = frame(row(self.repair, button("Revert", self.group.revert, look="small")))
        self._remedies.hide()
        self.group.refused.connect(self._offer_remedies)
        self._note = Text("", "muted", size=11)
        self.setLayout(column(section("Matrix", grid, beside=(self._note, self._remedies))))

    def _offer_remedies(self, finding: Finding | None) -> None:
        """In place of the note, so that no field moves."""
        self._note.setHidden(finding is not None)
        self._remedies.setVisible(finding is not None)

    def _apply_entries(self, entries: list[float]) -> Finding | None:
        # The cells that were not typed count with the digits that they show.
        assert self._forms is not None
        derived = [entry for line in self._forms.matrix for entry in line]
        shown = [
            round(e, self._DECIMALS) + 0.0 if e == d else e for e, d in zip(entries, derived, strict=True)
        ]
        return self._apply(MatrixRows(mat3((shown[:3], shown[3:6], shown[6:]))))

    def _repair(self) -> None:
        entries = self.group.values
        try:
            nearest = Rotation.nearest_to((entries[:3], entries[3:6], entries[6:]))
        except Refused as refusal:
            self.group.problem.show_text(str(refusal))
            return
        self._apply(MatrixRows(mat3(nearest.to_matrix())))
        self.group.revert()

    def show_forms(self, forms: Forms) -> None:
        self._forms = forms
        transposed = forms.convention.row_vectors
        self._note.setText("rows in the engine, columns here" if transposed else "for M·v")
        self._note.setToolTip(
            "Shown for M·v. This engine multiplies v·M, so each column here is a row of its matrix."
            if transposed
            else ""
        )
        self.group.show_values([entry for line in forms.matrix for entry in line])
