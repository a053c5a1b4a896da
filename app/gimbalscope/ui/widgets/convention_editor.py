"""Edits the convention in view, if it is the user's own. Takes no room otherwise."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from gimbalscope.core import EULER_ORDERS
from gimbalscope.formats.display.numbers import true_minus
from gimbalscope.model import conventions
from gimbalscope.model.own_convention import FILE_AXES, LONGEST_NAME
from gimbalscope.ui.store import Edit, Store
from gimbalscope.ui.widgets.basics import Text, column, frame, row
from gimbalscope.ui.widgets.controls import Chooser, IconButton, Segments, button

_AXIS_NAMES = {sign + letter: true_minus(sign + letter) for letter in "XYZ" for sign in "+-"}


class ConventionEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._is_of_file = store, False
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Convention name")
        self.name.editingFinished.connect(
            lambda: self._edit(partial(conventions.change, name=self.name.text().strip()))
        )
        self._directions = [
            Chooser(store, f"{word} axis", _AXIS_NAMES) for word in ("Right", "Up", "Forward")
        ]
        axes = QGridLayout()
        axes.setSpacing(3)
        for index, chooser in enumerate(self._directions):
            chooser.setMinimumContentsLength(2)
            chooser.chosen.connect(partial(self._set_direction, index))
            axes.addWidget(Text(chooser.accessibleName().split()[0], "muted", size=11), 0, index)
            axes.addWidget(chooser, 1, index)
        self._hand = Segments({"left": "Left-handed", "right": "Right-handed"})
        self._hand.chosen.connect(
            lambda hand: self._edit(partial(conventions.set_handedness, left=hand == "left"))
        )
        self._order = Chooser(
            store, "Own Euler order", {order.sequence: order.both_names for order in EULER_ORDERS}
        )
        self._fields = Segments({"axis": "x, y, z", "order": "in turn order"})
        for control in (self._order, self._fields):
            control.chosen.connect(self._set_euler)
        self._signs = [
            button(
                "",
                partial(self._edit, partial(conventions.flip_sign, field=f)),
                "Reverse this angle",
                "small",
            )
            for f in range(3)
        ]
        self._components = Segments({"xyzw": "x y z w", "wxyz": "w x y z"})
        self._components.chosen.connect(
            lambda order: self._edit(partial(conventions.change, quaternion_order=order))
        )
        self._body = frame(
            column(
                row(self.name, button("Remove", partial(self._edit, conventions.remove), look="small")),
                axes,
                row(self._hand, None),
                self._order,
                row(Text("Angles", "muted", size=11), None, self._fields),
                row(Text("Signs", "muted", size=11), None, *self._signs),
                row(Text("Quaternion", "muted", size=11), None, self._components),
                spacing=5,
            )
        )
        self._fold = IconButton(store, "down", "Show or hide the definition", self._toggle, "Your convention")
        self.setLayout(
            column(frame(column(row(self._fold, None), self._body, margins=(6, 4, 6, 6)), "outline"))
        )

    def _toggle(self) -> None:
        self._set_folded(not self._body.isHidden())

    def _set_folded(self, is_folded: bool) -> None:
        self._body.setHidden(is_folded)
        self._fold.set_icon_name("right" if is_folded else "down")

    def _edit(self, edit: Edit) -> None:
        self._store.edit_or_tell("Edit convention", edit)
        self.refresh()

    def _set_direction(self, component: int, axis_name: str) -> None:
        self._edit(lambda document: conventions.set_direction(document, component, axis_name))

    def _set_euler(self) -> None:
        self._edit(
            partial(
                conventions.set_euler, sequence=self._order.currentData(), by_axis=self._fields.key == "axis"
            )
        )

    def refresh(self) -> None:
        if (own := conventions.shown_own(self._store.document)) is None:
            return
        shown = self._store.document.shown
        if (own.id == FILE_AXES) != self._is_of_file:  # a file's axes seldom need correcting
            self._is_of_file = own.id == FILE_AXES
            self._set_folded(self._is_of_file)
            self._fold.setText("The file's axes" if self._is_of_file else "Your convention")
        self.name.setText(own.name)
        for index, chooser in enumerate(self._directions):
            chooser.show_key(shown.axes.axis_name(index))
        self._hand.show_key("left" if shown.left_handed else "right")
        self._order.show_key(own.sequence)
        by_axis = [shown.euler.axis_of(field) for field in range(3)] == [0, 1, 2]
        self._fields.show_key("axis" if by_axis and own.fields[0] != "first" else "order")
        self._fields.buttons["axis"].setEnabled(not shown.euler.order.plan.repeats)
        for index, (control, sign, field) in enumerate(zip(self._signs, own.signs, own.fields, strict=True)):
            control.setText(f"{'+' if sign > 0 else '−'}{field}")
            control.setAccessibleName(f"Sign {index + 1}")
        self._components.show_key(own.quaternion_order)


class ConventionSlot(QWidget):
    """The editor's place. Few people define a convention, so it is built only for them."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._layout = store, column()
        self._editor: ConventionEditor | None = None
        self.setLayout(self._layout)
        self.hide()

    def refresh(self) -> None:
        if is_own := conventions.shown_own(self._store.document) is not None:
            if self._editor is None:
                self._editor = ConventionEditor(self._store)
                self._layout.addWidget(self._editor)
                self._editor.show()
            self._editor.refresh()
        self.setVisible(is_own)
