from PySide6.QtWidgets import QWidget

from gimbalscope.model.forms import Forms
from gimbalscope.ui.store import Store


class RotationView(QWidget):
    """One of the tabs in the middle. Its viewports read `forms` when they draw."""

    def __init__(self, store: Store, forms: Forms) -> None:
        super().__init__()
        self.store, self.forms = store, forms

    def show_forms(self, forms: Forms) -> None:
        self.forms = forms
