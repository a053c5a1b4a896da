"""The Camera workspace's editors: the probe, the camera's pose, and its lens."""

import math
from typing import Any

from PySide6.QtWidgets import QWidget

from gimbalscope.core import Camera, Finding
from gimbalscope.core.vectors import vec3
from gimbalscope.formats.numbers import angle_text
from gimbalscope.formats.values import Given
from gimbalscope.model import camera
from gimbalscope.model.forms import Forms, forms_of
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, column, frame, row, section
from gimbalscope.ui.widgets.controls import Chooser, Segments, button
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField, vector_fields
from gimbalscope.ui.widgets.rotation_editors import EulerEditor, QuaternionEditor


def _set_step(group: FieldGroup, view: Camera) -> None:
    for field in group.fields:
        field.step = 0.02 / view.convention.metres_per_unit


class ProbeEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.world = vector_fields(
            store, "Probe", lambda v: store.edit("Move the probe", lambda d: camera.set_probe(d, vec3(v)))
        )
        self.local = vector_fields(
            store,
            "Local probe",
            lambda v: store.edit("Move the probe", lambda d: camera.set_local_probe(d, vec3(v))),
        )
        self.frame = Chooser(store, "Local frame")
        self.frame.setMinimumWidth(110)
        self.frame.chosen.connect(
            lambda key: store.edit("Change local frame", lambda d: camera.set_local_frame(d, int(key)))
        )
        self._unit = Text("", "muted", size=11)
        local_title = row(Text("The same point, local to", "muted", size=11), None, self.frame)
        parts = (
            row(*self.world.fields),
            self.world.problem,
            local_title,
            row(*self.local.fields),
            self.local.problem,
        )
        self.setLayout(column(section("Probe point", *parts, beside=(self._unit,))))

    def show_journey(self, journey: camera.Journey) -> None:
        document = self._store.document
        self._unit.setText(f"world, {document.shown.unit}")
        self.frame.set_options({str(node.id): node.name for node in document.scene.nodes})
        self.frame.show_key(str(document.camera.local_to))
        for group, values in ((self.world, journey.point), (self.local, journey.stages[0].values)):
            group.show_values(values or ())
            _set_step(group, journey.camera)


class PoseEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._forms: Forms | None = None
        self.position = vector_fields(
            store,
            "Camera position",
            lambda v: store.edit("Move the camera", lambda d: camera.set_position(d, vec3(v))),
        )
        self.euler = EulerEditor(store, self._set_rotation, title="Camera rotation")
        self.quaternion = QuaternionEditor(store, self._set_rotation)
        reset = button(
            "Reset pose",
            lambda: store.edit("Reset the camera", camera.reset_pose),
            "At the origin, looking forward",
            "small",
        )
        position = section(
            "Camera position", row(*self.position.fields), self.position.problem, beside=(reset,)
        )
        self.setLayout(column(position, self.euler, self.quaternion, spacing=10))

    def _set_rotation(self, value: Given) -> Finding | None:
        return self._store.edit("Turn the camera", lambda document: camera.set_rotation(document, value))

    def show_camera(self, view: Camera) -> None:
        document = self._store.document
        given = camera.camera_node(document).rotation
        self._forms = forms_of(
            document, given, role="camera", previous=self._forms, dragging=self._store.dragging
        )
        self.position.show_values(view.position)
        _set_step(self.position, view)
        self.euler.show_forms(self._forms)
        self.quaternion.show_forms(self._forms)


class LensEditor(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.kind = Chooser(
            store,
            "Projection",
            {kind: kind.capitalize() for kind in ("perspective", "orthographic", "pinhole")},
        )
        self.kind.setMinimumWidth(124)
        self.kind.chosen.connect(self._set_kind)
        self.fov_axis = Segments({"vertical": "Vertical", "horizontal": "Horizontal"})
        self.fov_axis.chosen.connect(
            lambda axis: store.edit_or_tell("Edit lens", lambda d: camera.set_fov_axis(d, axis))
        )
        fov = NumberField(store, "Field of view", "fov", decimals=3, step=0.25, angle=True, trim=True)
        self.fov = FieldGroup(store, [fov], lambda v: self._set(fov_deg=v[0]))
        self.extent = FieldGroup(
            store, self._fields("Orthographic", "height"), lambda v: self._set(height=v[0])
        )
        self.intrinsics = FieldGroup(
            store, self._fields("Pinhole", "fx fy cx cy", 1), lambda v: self._set(intrinsics=tuple(v))
        )
        self.depths = FieldGroup(
            store, self._fields("Plane", "near far"), lambda v: self._set(near=v[0], far=v[1])
        )
        self.viewport = FieldGroup(
            store,
            self._fields("Viewport", "left top width height scale", 1),
            lambda v: self._set(viewport=tuple(v[:4]), scale_factor=v[4]),
        )
        x, y, width, height, scale = self.viewport.fields
        scale.step = 0.01
        scale.setToolTip("The display's scale factor: physical pixels for each logical one")
        fx, fy, cx, cy = self.intrinsics.fields
        self._pages = {
            "perspective": frame(column(row(fov, self.fov_axis), self.fov.problem)),
            "orthographic": frame(column(*self.extent.fields, self.extent.problem)),
            "pinhole": frame(column(row(fx, fy), row(cx, cy), self.intrinsics.problem)),
        }
        self._angles = Text("", "muted", size=11)
        lens = section(
            "Lens",
            *self._pages.values(),
            row(*self.depths.fields),
            self.depths.problem,
            beside=(self._angles, self.kind),
        )
        note = Text("physical pixels", "muted", size=11)
        viewport = section(
            "Viewport", row(width, height), row(x, y, scale), self.viewport.problem, beside=(note,)
        )
        self.setLayout(column(lens, viewport, spacing=10))

    def _fields(self, owner: str, names: str, step: float = 0.02) -> list[NumberField]:
        letters = {"left": "x₀", "top": "y₀"}
        return [
            NumberField(
                self._store, f"{owner} {name}", letters.get(name, name), decimals=6, step=step, trim=True
            )
            for name in names.split()
        ]

    def _set(self, **fields: Any) -> Finding | None:
        return self._store.edit("Edit lens", lambda document: camera.set_lens(document, **fields))

    def _set_kind(self, kind: str) -> None:
        self._store.edit_or_tell("Change projection", lambda document: camera.set_lens_kind(document, kind))
        self.kind.show_key(camera.shown_lens(self._store.document).kind)

    def show_camera(self, view: Camera) -> None:
        lens = camera.shown_lens(self._store.document)
        self.kind.show_key(lens.kind)
        self.fov_axis.show_key(lens.fov_axis)
        for kind, page in self._pages.items():
            page.setVisible(kind == lens.kind)
        self.fov.show_values((lens.fov_deg,))
        self.extent.show_values((lens.height,))
        self.intrinsics.show_values(lens.intrinsics or (0, 0, 0, 0))
        self.depths.show_values((lens.near, lens.far))
        self.viewport.show_values((*lens.viewport, lens.scale_factor))
        _set_step(self.extent, view)
        _set_step(self.depths, view)
        angles = (angle_text(math.degrees(angle), False, 1) for angle in view.fields_of_view())
        self._angles.setText(" × ".join(angles) if view.divides else "")
