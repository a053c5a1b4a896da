"""What the workspace offers while it holds no code."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QWidget

from gimbalscope.model.examples import guided_path, load_example
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, frame, hint
from gimbalscope.ui.widgets.controls import button

EXAMPLES = ("turret-faces-away", "racing-orbit", "swapped-product", "degrees-for-radians")


def _try(store: Store, name: str) -> None:
    """Opens only the code of an example, so that the other workspaces keep their contents."""
    example = load_example(name).document
    parts = {part: getattr(example, part) for part in ("code", "convention", "title", "caption")}
    store.edit("Open example", lambda document: replace(document, **parts))


def welcome(store: Store) -> QWidget:
    grid = QGridLayout()
    grid.setSpacing(6)
    for index, stop in enumerate(stop for stop in guided_path() if stop.name in EXAMPLES):
        grid.addWidget(button(stop.title, partial(_try, store, stop.name)), *divmod(index, 2))
    words = (
        "See what each line does, show what you wanted, and copy the repair back. "
        "The code is read and followed here; it is never executed."
    )
    engines = (
        "Unity, Unreal, Godot, Bevy and glam, three.js, Babylon.js, Blender, SciPy, GLM, Eigen, tf2 and "
        "DirectXMath"
    )
    return frame(
        column(
            Text("Paste the lines that turn the wrong way", bold=True, size=14),
            Text(words, wrap=True),
            hint(engines),
            Text("Or try one of these", "muted", size=11),
            grid,
            spacing=7,
        )
    )
