"""The vector that "Matrix vs quaternion" turns."""

from PySide6.QtWidgets import QWidget

from gimbalscope.core.vectors import vec3
from gimbalscope.model import rotation
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, row, section
from gimbalscope.ui.widgets.fields import vector_fields


class VectorEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.group = vector_fields(
            store, "Vector", lambda v: store.edit("Edit vector", lambda d: rotation.set_vector(d, vec3(v)))
        )
        note = Text("drawn from step 2 on", "muted", size=11)
        self.setLayout(column(section("Vector v", row(*self.group.fields), beside=(note,))))
