"""The button that copies the mounting between two tracks."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gimbalscope.core import Pose
from gimbalscope.formats.code.writers import native_writer
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.controls import button
from gimbalscope.ui.widgets.copying import copy_pose

MOUNTING = "the mounting (B's pose in A's body axes)"


def copy_mounting_button(store: Store, mounting: Callable[[], Pose]) -> QWidget:
    """Hidden until its page has a mounting."""
    copy = button(
        "Copy the mounting",
        lambda: copy_pose(store, mounting(), native_writer(store.document.shown), name=MOUNTING),
        "With the lever arm, as code. “Copy as” has other forms, such as URDF",
    )
    copy.hide()
    return copy
