import random
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget

from gimbalscope.core import Finding, Pose
from gimbalscope.formats.text.values import Given
from gimbalscope.model import rotation
from gimbalscope.model.document import Document
from gimbalscope.model.forms import Forms
from gimbalscope.ui.late_loading import load
from gimbalscope.ui.rotation.engines_panel import EnginesPanel
from gimbalscope.ui.rotation.lock_panel import LockPanel
from gimbalscope.ui.rotation.placement import PlacementEditor
from gimbalscope.ui.rotation.swing_twist_panel import SwingTwistPanel
from gimbalscope.ui.rotation.vector_editor import VectorEditor
from gimbalscope.ui.rotation.view import RotationView
from gimbalscope.ui.store import Edit, Store
from gimbalscope.ui.widgets.basics import bar, column, frame, row, rule
from gimbalscope.ui.widgets.cards import FindingCards
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.pasting import edit_or_read_again, paste_pose
from gimbalscope.ui.widgets.rotation_editors import (
    AxisAngleEditor,
    EulerEditor,
    MatrixEditor,
    QuaternionEditor,
    RotationVectorEditor,
)
from gimbalscope.ui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from gimbalscope.ui.rotation.full_working import FullWorking

# Each one's title, and the module and class that are loaded when it is first shown.
_VIEWS = {
    "gimbal": ("Gimbal", "gimbal_view", "GimbalView"),
    "steps": ("Step by step", "steps_view", "StepsView"),
    "two-ways": ("Matrix vs quaternion", "two_ways_view", "TwoWaysView"),
    "double-cover": ("q and −q", "double_cover_view", "DoubleCoverView"),
    "side-by-side": ("Side by side", "side_by_side_view", "SideBySideView"),
}


class RotationWorkspace(Workspace):
    name = "rotation"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._rest: Forms = rotation.shown_forms(store.document)  # the document's own
        self.forms = self._rest  # at the time of the view's clock
        self._rewound_for: object = None
        self.euler = EulerEditor(store, self._set_value, self._set_order)
        self.quaternion, self.axis_angle = (
            QuaternionEditor(store, self._set_value),
            AxisAngleEditor(store, self._set_value),
        )
        self.rotvec, self.matrix = (
            RotationVectorEditor(store, self._set_value),
            MatrixEditor(store, self._set_value),
        )
        self._editors = (self.euler, self.quaternion, self.axis_angle, self.rotvec, self.matrix)
        self.placement = PlacementEditor(store)
        commands: tuple[tuple[str, str, Edit], ...] = (
            ("Negate", "The other quaternion of the same rotation", rotation.negate),
            ("Invert", "The pose that undoes this one", rotation.invert),
            ("Reset", "No rotation", rotation.reset),
            ("Random", "Uniform over all rotations", lambda d: rotation.randomise(d, random.Random())),
        )
        buttons = row(
            *(button(title, partial(self._edit_as_shown, title, edit), tip) for title, tip, edit in commands)
        )

        self.tabs = Segments({key: title for key, (title, *_) in _VIEWS.items()})
        self.tabs.chosen.connect(self.show_view)
        self.views: dict[str, RotationView] = {}
        self._stack = QStackedWidget()
        self.findings, self.lock = FindingCards(), LockPanel(store, self._set_value)
        self.engines, self._vector = EnginesPanel(store), VectorEditor(store)
        self.swing_twist = SwingTwistPanel(store)
        self._working: FullWorking | None = None  # built on first use, for a quick start
        self._working_holder = column()
        self._is_wide = False
        self.assemble(
            (*self._editors, buttons, self._vector, self.placement),
            frame(column(bar(self.tabs, None), rule(), self._stack, spacing=0)),
            (self.lock, self.findings, self.engines, self.swing_twist, self._working_holder),
            (304, 276),
        )
        self.show_view("gimbal")

    def _set_value(self, value: Given) -> Finding | None:
        if self.forms is not self._rest:  # the value may be the document's own, which would be no edit
            self._rewound_for = None
            self.store.view_changed.emit()
        return self.store.edit("Edit rotation", lambda document: rotation.set_value(document, value))

    def _edit_as_shown(self, title: str, edit: Edit) -> None:
        shown = self._as_shown()
        self._rewound_for = None
        self.store.edit_or_tell(title, lambda _: edit(shown))
        self.store.view_changed.emit()

    def _as_shown(self) -> Document:
        """Playing is no edit: the rotation at the clock's time is shown, and the document keeps its own."""
        view, document = self.views.get(self.view), self.store.document
        if view is None:
            return document
        subject = (view, document.rotation.rotation, document.rotation.order, document.shown)
        if subject != self._rewound_for:
            self._rewound_for = subject
            view.rewind(rotation.shown_forms(document, self._rest))
        value = view.value_now(self._rest)
        return document if value is None else rotation.set_value(document, value)

    def _set_order(self, sequence: str | None) -> None:
        edit_or_read_again(
            self.store,
            "Change Euler order",
            lambda d: rotation.set_order(d, sequence),
            "in this order",
            self.paste,
        )

    @property
    def view(self) -> str:
        return self.tabs.key

    def show_view(self, view: str) -> None:
        view = view if view in _VIEWS else "gimbal"
        if view not in self.views:
            self._add_view(view)
        self.tabs.show_key(view)
        self._stack.setCurrentWidget(self.views[view])
        self._vector.setVisible(view == "two-ways")
        self._set_wide(self.views[view].is_wide)
        self.refresh()

    def _add_view(self, key: str) -> None:
        _, module, name = _VIEWS[key]
        view = self.views[key] = load(f"rotation.{module}", name)(self.store, self.forms)
        self._stack.addWidget(view)
        self.adopt_viewports(view)
        if view.is_wide:
            view.more_wanted.connect(lambda: self.right.setHidden(not self.right.isHidden()))
            if self._working is None:
                self._working = working = load("rotation.full_working", "FullWorking")(self.store, self.forms)
                self._working_holder.addWidget(working)

    def _set_wide(self, is_wide: bool) -> None:
        """Two panes take the right panel's room too, unless it has trouble to report."""
        if is_wide != self._is_wide:
            self._is_wide, notice = is_wide, self.store.notice
            has_trouble = notice is not None and (notice.tone == "error" or bool(notice.findings))
            self.right.setHidden(is_wide and not has_trouble)
        self.lock.setHidden(is_wide)
        self.engines.setHidden(is_wide)
        if self._working:
            self._working.setVisible(is_wide)

    def refresh(self) -> None:
        document = self.store.document
        self._rest = rotation.shown_forms(document, self._rest, dragging=self.store.dragging)
        shown = self._as_shown()
        forms = self.forms = self._rest if shown is document else rotation.shown_forms(shown)
        for editor in self._editors:
            editor.show_forms(forms)
        pose = rotation.shown_pose(shown)
        self.placement.show_pose(pose)
        self.findings.show_findings(rotation.findings(forms))
        self.swing_twist.show_forms(forms)
        if not self.lock.isHidden():
            self.lock.show_forms(forms)
            self.engines.show_pose(pose)
        if self._working and self._is_wide:
            self._working.show_forms(forms)
            self._vector.group.show_values(document.shown_direction(document.rotation.vector))
        if self.view in self.views:
            self.views[self.view].show_forms(forms)

    def paste(self, text: str) -> bool:
        return paste_pose(self.store, text, rotation.paste, self.forms.sequence)

    def pose(self) -> Pose:
        return rotation.shown_pose(self._as_shown())


create = RotationWorkspace
