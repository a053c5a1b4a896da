from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gimbalscope.core import Pose
from gimbalscope.figures import camera as figures
from gimbalscope.figures import screen
from gimbalscope.figures.drags import dragged_point, rounded_for_drag
from gimbalscope.figures.figure import Grab, Pixel
from gimbalscope.model import camera, got_pixel, spaces
from gimbalscope.model.clock import Clock
from gimbalscope.model.document import Document
from gimbalscope.model.sections.scene import Scene
from gimbalscope.ui.camera import pasting
from gimbalscope.ui.camera.conversions import Conversions
from gimbalscope.ui.camera.editors import LensEditor, ProbeEditor, WindowEditor
from gimbalscope.ui.camera.got_panel import GotPanel
from gimbalscope.ui.camera.slots import MatrixSlots
from gimbalscope.ui.camera.spaces import SpacesTable, Verdict
from gimbalscope.ui.linked_models import link_findings, shown_scene
from gimbalscope.ui.store import Source, Store
from gimbalscope.ui.widgets.basics import Text, bar, column, frame, panel, row, rule, splitter
from gimbalscope.ui.widgets.cards import FindingCards
from gimbalscope.ui.widgets.controls import Pages, button
from gimbalscope.ui.widgets.node_editors import LocalPoseEditor, NodeChooser
from gimbalscope.ui.widgets.table import Table
from gimbalscope.ui.widgets.timeline import Timeline
from gimbalscope.ui.widgets.transport import Transport
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport
from gimbalscope.ui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from gimbalscope.ui.camera.depth_view import DepthView

_MOVES = {figures.PROBE: camera.set_probe, figures.CAMERA: camera.move_to}
# The heights of the world and of the views below it, by what those show.
_SHARES = {
    "views": (1240, 810),
    "distorted": (950, 1100),
    "depth": (1000, 1050),
    "spaces": (1000, 1050),
    "got": (780, 1270),
}
# The widths of the NDC view and the screen. Lens distortion shows only on the screen.
_WIDTHS, _DISTORTED_WIDTHS = (900, 1000), (600, 1300)
_USUAL_NAMES = {node.name for node in Scene().nodes}


class CameraWorkspace(Workspace):
    name = "camera"
    role = "camera"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._awaited = False
        self._opened_with_distortion = False  # so that the views hold still while its numbers are typed
        self.morph = Clock(self._show_morph, end=1, time=1, pace=1 / 3, stride=0.1)  # from the frustum to NDC
        self._source: Source | None = None
        self._misses: list[screen.Miss] = []
        self._framed: object = ()
        self._eye: object = None
        self.viewer = Viewer(figures.WORLD_HOME, lambda orbit: orbit.framing(figures.landmarks(self.scene)))
        self.world_view = Viewport(
            store, "World", self.viewer, lambda c: figures.world_figure(c, self.scene), self._start_drag
        )
        self.ndc_view = Viewport(
            store,
            "NDC",
            Viewer(figures.NDC_HOME),
            lambda c: figures.ndc_figure(c, self.scene, self.morph.time),
            self._start_drag,
        )
        self.screen_view = Viewport(
            store,
            "Screen",
            None,
            lambda c: screen.screen_figure(c, self.scene, misses=self._misses),
            self._start_drag,
        )
        self.screen_view.clicked.connect(self._click)
        self._morph_bar = Transport(store, self.morph, "the morph from frustum to NDC", inset=False)
        self._show_morph()
        self.table = Table("Spaces compared", heading=True, wrapped=(1, 2, 4, 5))
        self.table.grid.setVerticalSpacing(5)
        self._views = splitter(
            Qt.Orientation.Horizontal, {self.ndc_view: _WIDTHS[0], self.screen_view: _WIDTHS[1]}
        )
        self.below = Pages(
            {
                "views": ("NDC and screen", self._views),
                "depth": ("Depth", lambda: self.depth_view),
                "spaces": ("Spaces", panel(self.table)),
            }
        )
        self.timeline = Timeline(store)
        above = frame(column(self.world_view, self.timeline, spacing=0))
        self._lower_bar = frame(column(bar(self.below.tabs, None, self._morph_bar), rule(), spacing=0))
        lower = self._lower = column(self._lower_bar, self.below, spacing=0)
        lower.setStretch(1, 1)
        self._shared_for = "views"
        heights: dict[QWidget, int] = dict(zip((above, frame(lower)), _SHARES["views"], strict=True))
        self._centre = splitter(Qt.Orientation.Vertical, heights)

        self.probe, self.lens = ProbeEditor(store), LensEditor(store)
        self.editors = Pages(
            {
                "lens": ("Lens", self.lens),
                "pose": ("Pose", lambda: self.camera_pose),
                "matrices": ("Matrices", lambda: self.slots),
                "window": ("Window", lambda: self.viewports),
            }
        )
        self.chooser = NodeChooser(store, "Chosen camera", self._choose)
        add = button("Add", self._add, "Add a camera with a viewport of its own")
        cameras = row(Text("Camera", bold=True), self.chooser, add, spacing=6)
        cameras.setStretch(1, 1)

        self.verdict, self.spaces, self.findings = Verdict(), SpacesTable(store), FindingCards()
        journey = frame(column(self.verdict, self.spaces, spacing=8))
        self.results = Pages(
            {
                "journey": ("Point to pixel", journey),
                "got": ("Pixel I got", lambda: self.got),
                "conversions": ("Rays", lambda: self.conversions),
            }
        )
        for pages in (self.below, self.editors, self.results):
            pages.tabs.chosen.connect(store.view_changed)
        self.assemble(
            (self.probe, rule(), column(cameras, row(self.editors.tabs, None), self.editors, spacing=6)),
            self._centre,
            (self.findings, column(row(self.results.tabs, None), self.results, spacing=6)),
            (284, 306),
        )

    @cached_property
    def depth_view(self) -> "DepthView":
        from gimbalscope.ui.camera.depth_view import DepthView  # pyqtgraph is slow to load

        return DepthView(self.store)

    @cached_property
    def camera_pose(self) -> LocalPoseEditor:
        reset = button(
            "Reset",
            lambda: self.store.edit("Reset the camera", camera.reset_pose),
            "At the origin, looking forward",
            "small",
        )
        return LocalPoseEditor(self.store, "Camera", (reset,))

    @cached_property
    def slots(self) -> MatrixSlots:
        return MatrixSlots(self.store)

    @cached_property
    def viewports(self) -> WindowEditor:
        return WindowEditor(self.store)

    @cached_property
    def got(self) -> GotPanel:
        got = GotPanel(self.store)
        self._lower.addWidget(got.sheet)
        return got

    @cached_property
    def conversions(self) -> Conversions:
        return Conversions(self.store)

    @property
    def view(self) -> str:
        keys = (self.below.key, self.editors.key, self.results.key)
        return " ".join(key for key in keys if key not in ("views", "lens", "journey"))

    def show_view(self, view: str) -> None:
        for pages in (self.below, self.editors, self.results):
            pages.show_key(next((word for word in view.split() if word in pages.tabs.buttons), ""))
        self.store.view_changed.emit()

    def current_viewport(self) -> Viewport:
        return next((view for view in (self.ndc_view, self.screen_view) if view.hasFocus()), self.world_view)

    def _show_morph(self) -> None:
        self._morph_bar.readout.setText(f"frustum → NDC {self.morph.time:4.0%}")
        self.ndc_view.redraw()

    def _choose(self, node_id: int) -> None:
        self.store.edit("Choose a camera", lambda document: camera.choose(document, node_id))

    def _add(self) -> None:
        self.store.edit_or_tell("Add a camera", camera.add)

    def _click(self, pointer: Pixel) -> None:
        canvas = self.screen_view.canvas()
        found, slack = screen.spot_at(canvas, self.scene, pointer), screen.click_slack(canvas, self.scene)
        if found and self.results.key == "got":
            self.store.edit(
                "Click a pixel", lambda d: got_pixel.set_clicked(camera.choose(d, found[0]), found[1], slack)
            )
        elif found:
            self.results.show_key("conversions")
            self.store.edit(
                "Cast a ray", lambda d: camera.set_image_spot(camera.choose(d, found[0]), found[1])
            )

    def _start_drag(self, grab: Grab) -> Drag | None:
        if grab.key.startswith(figures.CHOOSE):
            self._choose(int(grab.key.removeprefix(figures.CHOOSE)))
            return None
        move = _MOVES[grab.key]
        return lambda pointer, _: self.store.edit(
            f"Move the {grab.key}", lambda d: move(d, rounded_for_drag(grab, dragged_point(grab, pointer)))
        )

    def _is_eye_out_of_view(self) -> bool:
        view, scene = self.world_view, self.scene
        at = view.canvas().sketch().within(scene.stage_from_world).pixel(scene.camera.position)
        return at is None or not (0 < at[0] < view.width() and 0 < at[1] < view.height())

    def refresh(self) -> None:
        store = self.store
        self.timeline.refresh()
        document, props = shown_scene(store)
        converting, journey = self.results.key == "conversions", camera.follow_probe(document)
        spot = (document.camera.pixel or (0.5, 0.5)) if converting else None
        scene = self.scene = figures.camera_scene(camera.set_image_spot(document, spot), journey, props)
        eye = (
            props.on_stage(np.array([scene.camera.position])).round(6).tolist()
        )  # the same in every convention
        if self._source is not store.source or (self._awaited and not store.assets.tasks):
            self._source, self._awaited = store.source, bool(store.assets.tasks)
            self._opened_with_distortion = bool(scene.camera.bending_lens)
            usual = {node.name for node in document.scene.nodes} <= _USUAL_NAMES and not document.scene.asset
            usual = usual and not scene.camera.bending_lens  # the usual view is framed for a frustum
            self._framed = document.camera.matrices
            self.viewer.set_orbit(self.viewer.home if usual and not self._framed else figures.home_for(scene))
        elif self._framed != document.camera.matrices:
            self._framed = document.camera.matrices
            self.viewer.set_orbit(figures.home_for(scene))
        elif eye != self._eye and not (store.dragging or store.playhead) and self._is_eye_out_of_view():
            self.viewer.set_orbit(figures.home_for(scene))
        self._eye = eye
        self.probe.show_journey(document, journey)
        self.chooser.show_node(
            tuple(node for node in props.placed.nodes if node.lens), camera.camera_node(document)
        )
        self.findings.show_findings(
            [*link_findings(store, document.scene.asset), *camera.camera_findings(document, scene.camera)]
        )
        if self.editors.key == "pose":
            self.camera_pose.show_node(document, document.camera.camera)
        elif self.editors.key == "matrices":
            self.slots.show_document(document)
        else:
            (self.lens if self.editors.key == "lens" else self.viewports).show_camera(document, scene.camera)
        self._show_got(document, journey)
        if converting:
            self.conversions.show_scene(scene)
        elif self.results.key == "journey":
            self.verdict.show_journey(journey)
            self.spaces.show_journey(journey)
        self._morph_bar.setVisible(self.below.key == "views")
        if self.below.key == "depth":
            self.depth_view.show_journey(journey)
        elif self.below.key == "spaces":
            self.table.show_rows([spaces.COLUMNS, *spaces.spaces(scene.camera, scene.window)])

    def _show_got(self, document: Document, journey: camera.Journey) -> None:
        """While a pixel is being explained, the screen takes most of the room."""
        explaining, self._misses = self.results.key == "got", []
        shown = "got" if explaining else self.below.key
        if shown == "views" and self._opened_with_distortion:
            shown = "distorted"
        if shown != self._shared_for:
            self._shared_for = shown
            self._centre.setSizes(list(_SHARES[shown]))
            for widget in (self.ndc_view, self._lower_bar):
                widget.setHidden(explaining)
            self._views.setSizes(list(_DISTORTED_WIDTHS if shown == "distorted" else _WIDTHS))
        if not explaining:
            if "got" in self.results.pages:
                self.got.sheet.hide()
            return
        self.below.show_key("views")
        result = got_pixel.explain(document, journey.camera)
        self.got.show_journey(document, journey, result)
        for index, each in enumerate(got_pixel.sightings(document)):
            number = index + 1 if index < len(document.camera.kept) else None
            self._misses.append(screen.Miss(result.expected[index] if result else None, each.pixel, number))

    def paste(self, text: str) -> bool:
        before = self.store.document.camera.matrices
        if pasting.paste_pixel(self.store, text):
            self.results.show_key("got")
        elif not pasting.paste(self.store, text):
            return False
        if any(
            each.slot != "projection" and each not in before for each in self.store.document.camera.matrices
        ):
            self.editors.show_key("matrices")
        self.store.view_changed.emit()
        return True

    def pose(self) -> Pose:
        """In the world."""
        return Pose(self.scene.camera.rotation, self.scene.camera.position)


create = CameraWorkspace
