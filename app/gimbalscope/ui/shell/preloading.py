"""Imports and builds the other workspaces once the window is up, so that the first switch to one is quick."""

import gc
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QRect, QTimer

from gimbalscope.model.links import linked_files
from gimbalscope.ui.late_loading import load
from gimbalscope.ui.shell.catalogue import WORKSPACES

if TYPE_CHECKING:
    from gimbalscope.ui.shell.window import MainWindow

# Lowest layer first, so that each module finds its own imports loaded, and no step is long.
_PACKAGES = ("core", "formats.code", "formats.text", "explain", "model", "figures", "ui")
_NEEDED_LATER = ("numpy.ma", "multiprocessing.connection")  # by numpy.unique, and by pyqtgraph
_CLASSES_A_STEP = 40
_AFTER_MS = 400
_BETWEEN_MS = 1  # unlike none, this lets the window paint and take input between two steps


def _imports() -> Iterator[object]:
    for name in _NEEDED_LATER:
        yield import_module(name)
    # PySide makes each class when it is first named, and pyqtgraph's import names them all.
    for qt in (QtCore, QtGui, QtWidgets):
        names = dir(qt)
        for start in range(0, len(names), _CLASSES_A_STEP):
            yield [getattr(qt, name) for name in names[start : start + _CLASSES_A_STEP]]
    for name in _PACKAGES:
        package = import_module(f"gimbalscope.{name}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            yield import_module(module.name)
            gc.freeze()  # or each full collection would go through all these modules


def _workspaces(window: "MainWindow") -> Iterator[object]:
    yield load("widgets.plot", "AxesDrawer").of(window)
    for name in WORKSPACES:
        for workspace in window.building(name):
            yield workspace
        if workspace.isHidden() and not linked_files(window.store.document):  # which it would start to read
            workspace.prepare()
            yield workspace
            workspace.resize(window.workspace.size())
            yield workspace.grab(QRect(0, 0, 1, 1))  # lays it out


class Preloader(QTimer):
    """One step for each turn of the event loop, and none while something moves."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._store, self._waiting = window.store, chain(_imports(), _workspaces(window))
        self.timeout.connect(self._take_a_step)
        self.start(_AFTER_MS)

    def _take_a_step(self) -> None:
        if self._store.dragging or self._store.playing:
            self.setInterval(_AFTER_MS)
            return
        try:
            next(self._waiting)
            self.setInterval(_BETWEEN_MS)
        except StopIteration:
            self.stop()
