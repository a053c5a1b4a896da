from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from gimbalscope.core import Pose, Refused
from gimbalscope.core.vectors import Vec3
from gimbalscope.figures import camera as figures
from gimbalscope.figures.drags import dragged_point, rounded_for_drag
from gimbalscope.figures.figure import Grab
from gimbalscope.formats.camera_text import pasted_intrinsics
from gimbalscope.formats.text.reader import read_point
from gimbalscope.model import camera
from gimbalscope.model.document import Document
from gimbalscope.ui.camera.editors import LensEditor, PoseEditor, ProbeEditor
from gimbalscope.ui.camera.spaces import SpacesTable, Verdict
from gimbalscope.ui.pasting import paste_pose
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.widgets.basics import Text, bar, column, frame
from gimbalscope.ui.widgets.controls import Slider
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport
from gimbalscope.ui.workspace import Workspace

_MOVES: dict[str, Callable[[Document, Vec3], Document]] = {
    figures.PROBE: camera.set_probe,
    figures.CAMERA: camera.set_position,
}


def _splitter(orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(list(parts.values()))
    return splitter


class CameraWorkspace(Workspace):
    name = "camera"
    role = "camera"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.scene = figures.camera_scene(store.document, camera.follow_probe(store.document), store.palette)
        self._morph = 1.0
        viewer = Viewer(figures.WORLD_HOME, lambda orbit: orbit.framing(figures.landmarks(self.scene)))
        self.world_view = Viewport(
            store, "World", viewer, lambda c: figures.world_figure(c, self.scene), self._start_drag
        )
        self.ndc_view = Viewport(
            store,
            "NDC",
            Viewer(figures.NDC_HOME),
            lambda c: figures.ndc_figure(c, self.scene, self._morph),
            self._start_drag,
        )
        self.screen_view = Viewport(
            store, "Screen", None, lambda c: figures.screen_figure(c, self.scene), self._start_drag
        )
        self.morph = Slider(store, "Morph from frustum to NDC", 0, 1, 0.01)
        self.morph.show_value(1)
        self.morph.moved.connect(self._set_morph)
        morph_bar = bar(Text("Frustum", "muted", size=11), self.morph, Text("NDC", "muted", size=11))
        below = _splitter(
            Qt.Orientation.Horizontal,
            {frame(column(self.ndc_view, morph_bar, spacing=0)): 1000, self.screen_view: 1000},
        )
        self.probe, self.camera_pose, self.lens = ProbeEditor(store), PoseEditor(store), LensEditor(store)
        self.verdict, self.spaces = Verdict(), SpacesTable(store)
        self.assemble(
            (self.probe, self.camera_pose, self.lens),
            _splitter(Qt.Orientation.Vertical, {self.world_view: 1100, below: 1000}),
            (self.verdict, self.spaces),
            (284, 306),
        )

    def current_viewport(self) -> Viewport:
        return next((view for view in (self.ndc_view, self.screen_view) if view.hasFocus()), self.world_view)

    def _set_morph(self, morph: float) -> None:
        self._morph = morph
        self.ndc_view.redraw()

    def _start_drag(self, grab: Grab) -> Drag:
        move = _MOVES[grab.key]
        return lambda pointer, _: self.store.edit(
            f"Move the {grab.key}", lambda d: move(d, rounded_for_drag(grab, dragged_point(grab, pointer)))
        )

    def refresh(self) -> None:
        document = self.store.document
        journey = camera.follow_probe(document)
        self.scene = figures.camera_scene(document, journey, self.store.palette)
        self.probe.show_journey(journey)
        self.camera_pose.show_camera(journey.camera)
        self.lens.show_camera(journey.camera)
        self.verdict.show_journey(journey)
        self.spaces.show_journey(journey)

    def paste(self, text: str) -> bool:
        """An intrinsic matrix is the lens, three plain numbers are the probe, and the rest is the pose."""
        if lens := pasted_intrinsics(text):
            taken = self.store.edit_or_tell("Paste", lambda document: camera.paste_lens(document, lens))
            if taken:
                self.store.notify(
                    Notice("Read as an intrinsic matrix K. Set the viewport to its image size.")
                )
            return taken
        try:
            point = read_point(text)
        except Refused:
            return paste_pose(self.store, text, camera.paste_pose)
        gesture = object()
        with self.store.gesture(gesture):
            if not self.store.edit_or_tell("Paste", lambda document: camera.set_probe(document, point)):
                return False

        def as_position() -> None:
            self.store.cancel(gesture)
            self.store.edit_or_tell("Paste", lambda document: camera.set_position(document, point))

        def as_angles() -> None:
            self.store.cancel(gesture)
            paste_pose(self.store, text, camera.paste_pose)

        choices = (
            Choice("The camera's position", as_position),
            Choice("The camera's Euler angles", as_angles),
        )
        self.store.notify(
            Notice("Read as the probe's place in the world.", choices=choices, choices_title="Or read it as")
        )
        return True

    def pose(self) -> Pose:
        return camera.node_pose(self.store.document, camera.camera_node(self.store.document))


create = CameraWorkspace
