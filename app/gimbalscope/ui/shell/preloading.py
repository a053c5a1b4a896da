"""Imports the other workspaces once the window is up, so that the first switch to one is quick."""

import gc
from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages

from PySide6.QtCore import QTimer

from gimbalscope.ui.store import Store

# Lowest layer first, so that each module finds its own imports loaded, and no step is long.
_PACKAGES = ("core", "formats.code", "explain", "model", "figures", "ui")
_AFTER_MS = 400


def _modules() -> Iterator[str]:
    yield "numpy.ma"  # which numpy.unique loads on first use
    for name in _PACKAGES:
        package = import_module(f"gimbalscope.{name}")
        yield from (each.name for each in walk_packages(package.__path__, f"{package.__name__}."))


class Preloader(QTimer):
    """One module for each turn of the event loop, and none while something moves."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._waiting = store, _modules()
        self.timeout.connect(self._load_one)
        self.start(_AFTER_MS)

    def _load_one(self) -> None:
        if self._store.dragging or self._store.playing:
            self.setInterval(_AFTER_MS)
        elif name := next(self._waiting, None):
            self.setInterval(0)
            import_module(name)
        else:
            self.stop()
            gc.freeze()  # or each full collection would go through all those modules
