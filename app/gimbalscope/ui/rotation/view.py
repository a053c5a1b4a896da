from PySide6.QtWidgets import QWidget

from gimbalscope.formats.text.values import Given
from gimbalscope.model.forms import Forms
from gimbalscope.ui.store import Store


class RotationView(QWidget):
    """One of the tabs in the middle. Its viewports read `forms` when they draw."""

    is_wide = False  # it takes the right panel's room too, and has the signal `more_wanted`

    def __init__(self, store: Store, forms: Forms) -> None:
        super().__init__()
        self.store, self.forms = store, forms

    def rewind(self, rest: Forms) -> None:
        """Goes back to showing the document's own rotation, whose forms are `rest`."""

    def value_now(self, rest: Forms) -> Given | None:
        """The rotation at its clock's time, where that is not the document's."""
        return None

    def show_forms(self, forms: Forms) -> None:
        self.forms = forms
