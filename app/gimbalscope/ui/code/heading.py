"""The bar over the editor: the code's engine and convention, and the ways out."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gimbalscope.formats.code.recognise import may_set_a_lens
from gimbalscope.model import code
from gimbalscope.model.code_trace import Change, Trace, point_of
from gimbalscope.model.sections.given import GivenVector
from gimbalscope.model.sending import DESTINATIONS
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Text, bar
from gimbalscope.ui.widgets.controls import Chooser, MenuButton, button

_AUTOMATIC = ""


class Heading:
    def __init__(self, store: Store, send: Callable[[int], object], *progress: QWidget) -> None:
        """`send` takes the chosen pose to one of `DESTINATIONS`."""
        self._store, self._send_pose = store, send
        self._vector: GivenVector | None = None
        self._has_pose = self._has_lens = False
        self._engine, self._axes = Text(bold=True), Chooser(store, "Convention of the code")
        self._axes.setToolTip(
            "Choose the engine when the code does not reveal it, or when a library has no axes of its own"
        )
        self._axes.setMinimumWidth(110)
        self._axes.chosen.connect(
            lambda key: store.edit("Switch convention", lambda d: code.change(d, convention=key or None))
        )
        self._menu = QMenu(self._engine)
        self._menu.aboutToShow.connect(self._fill_destinations)
        self._send = MenuButton(store, "Send to", self._menu)
        self._send.setToolTip("Take the chosen value to another workspace")
        self._copy = button("Copy", self._copy_code, "Copy all of the code")
        self._copy.setAccessibleName("Copy the code")
        self._clear = button("Clear", partial(store.edit, "Clear code", lambda d: code.start(d, "")))
        self.widget = bar(self._engine, self._axes, None, *progress, self._send, self._copy, self._clear)

    def show_trace(self, trace: Trace | None) -> None:
        document = self._store.document
        self._has_lens = bool(trace and may_set_a_lens(trace.run.request.text))
        self._engine.setText(trace.run.engine.name if trace else "Code")
        self._axes.set_options({_AUTOMATIC: "Automatic"} | document.names)
        self._axes.show_key(document.code.convention or _AUTOMATIC)
        for each in (self._copy, self._clear):
            each.setEnabled(bool(document.code.text.strip()))

    def show_chosen(self, trace: Trace | None, change: Change | None) -> None:
        point = point_of(change.after) if change else None
        self._vector = GivenVector(trace.convention.id, point) if trace and point else None
        self._has_pose = bool(change and change.after.rotation)
        self._send.setEnabled(self._has_pose or self._has_lens or self._vector is not None)

    def _copy_code(self) -> None:
        QGuiApplication.clipboard().setText(self._store.document.code.text)
        self._store.notify(Notice("Copied the code."))

    def _fill_destinations(self) -> None:
        self._menu.clear()
        if self._vector:
            self._menu.addAction("Rotation, as the vector", partial(self._send_vector, self._vector))
        for index, destination in enumerate(DESTINATIONS):
            if self._has_pose or (self._has_lens and destination.workspace == "camera"):
                self._menu.addAction(destination.title, partial(self._send_pose, index))

    def _send_vector(self, vector: GivenVector) -> None:
        if self._store.edit_or_tell(
            "Send to Rotation", lambda d: replace(d, rotation=replace(d.rotation, vector=vector))
        ):
            self._store.workspace_requested.emit("rotation", "")
