from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from gimbalscope.core import Pose, Refused
from gimbalscope.core.scenes.transforms import express
from gimbalscope.core.scenes.world_poses import Space
from gimbalscope.core.vectors import Vec3, normalised, vec3
from gimbalscope.figures import hierarchy as figures
from gimbalscope.figures.bones import Skeleton, bone_at, draw_bones, draw_joint_axes, skeleton_of
from gimbalscope.figures.figure import Figure, Grab, Pixel
from gimbalscope.figures.gizmo import Tool, length_at
from gimbalscope.figures.gizmo_drags import gizmo_drag
from gimbalscope.figures.sketch import Canvas
from gimbalscope.formats.code.writers import native_writer
from gimbalscope.formats.scenes.asset import Animation, Asset
from gimbalscope.formats.text.products import read_factors
from gimbalscope.model import hierarchy, nodes, robots
from gimbalscope.model.document import Document
from gimbalscope.model.scene import Placed
from gimbalscope.model.sections.given import Link
from gimbalscope.model.sections.scene import Node, Shape
from gimbalscope.ui.hierarchy.clipboard import NodePaste, copy_node, paste_frames
from gimbalscope.ui.hierarchy.facing.switch import FacingSwitch
from gimbalscope.ui.hierarchy.frame_track import FrameTrackPanel
from gimbalscope.ui.hierarchy.joints import JointsPanel
from gimbalscope.ui.hierarchy.outline import Outline
from gimbalscope.ui.hierarchy.panels import ExpressPanel, GlobalPanel
from gimbalscope.ui.hierarchy.pops import Pops
from gimbalscope.ui.hierarchy.skeleton import LayersButton, swept_by
from gimbalscope.ui.hierarchy.stored import StoredPanel
from gimbalscope.ui.hierarchy.world_editor import WorldPoseEditor
from gimbalscope.ui.linked_models import link_findings, linked_asset, shown_scene
from gimbalscope.ui.store import Choice, Notice, Source, Store
from gimbalscope.ui.widgets.basics import Text, bar, column, frame, row, rule, section
from gimbalscope.ui.widgets.cards import FindingCards
from gimbalscope.ui.widgets.controls import MenuButton, Segments, button, toggle
from gimbalscope.ui.widgets.node_editors import LocalPoseEditor, NodeChooser
from gimbalscope.ui.widgets.timeline import Timeline
from gimbalscope.ui.widgets.viewport import Drag, Viewer, Viewport
from gimbalscope.ui.widgets.workspace import Workspace

_TOOLS = {"move": "W", "turn": "E", "scale": "R"}
_SHAPES: tuple[Shape | None, ...] = ("box", "sphere", "cone", "aircraft", "sprite", None)
_FRAME_STEP = "frame-step"


def _first_choice(placed: Placed, document: Document, skeleton: Skeleton | None) -> Node:
    """A child, since it has a local and a world pose; of a robot, its base or else its far end."""
    if skeleton:  # the first joint from which three bones start: the hips, not a hand
        return placed.nodes[int(np.bincount(np.r_[skeleton.owners, skeleton.joints]).clip(max=4).argmax())]
    is_robot = document.scene.asset_convention == "ros"

    def rank(node: Node) -> tuple[bool, bool, bool, int]:
        is_child, depth = node.parent is not None, int(placed.tree.depths[placed.index_of[node.id]])
        return not node.lens, is_child, is_robot and node.name == "base_link", depth if is_robot else 0

    return max(placed.nodes, key=rank)


class HierarchyWorkspace(Workspace):
    name = "hierarchy"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._selected: int | None = None
        self._source: Source | None = None
        self._link: Link | None = None
        self._awaited = False
        self._framed_clip: Animation | None = None
        self.skeleton: Skeleton | None = None
        self._ids: dict[int, int] = {}
        self._propagated: Document | None = None
        self.viewer = Viewer(figures.HOME, lambda orbit: orbit.framing(figures.landmarks(self.scene.props)))
        self.scene_view = Viewport(
            store,
            "Scene",
            self.viewer,
            self._figure,
            self._start_drag,
        )
        self.scene_view.clicked.connect(self._click)
        self.timeline, self.editor = Timeline(store), LocalPoseEditor(store, "Local")
        local = section("Local pose", rule(), self.editor, beside=(self._copy_button("local"),))
        self.world_editor = WorldPoseEditor(store, (self._copy_button("world"),))
        for field in (*self.editor.position.fields, *self.world_editor.position.fields):
            field.editingFinished.connect(self._keep_node_in_view)
        self.findings, self.world, self.express = FindingCards(), GlobalPanel(store), ExpressPanel(store)
        self.note = Text("", "muted", wrap=True)
        self.joints, self.frame_track = JointsPanel(store), FrameTrackPanel(store)
        self.stored, self.pops = StoredPanel(store), Pops(store, self.timeline, self._reveal)
        centre = column(self._tools(), rule(), self.scene_view, self.pops.curves, self.timeline, spacing=0)
        centre.setStretch(2, 1)
        self.facing = FacingSwitch(store, self.adopt_viewports)
        parts = self.facing.around(
            (self._tree(), self.joints, local),
            frame(centre),
            (
                self.pops.list,
                self.findings,
                self.note,
                self.world_editor,
                self.stored,
                self.frame_track,
                self.world,
                self.express,
            ),
        )
        self.assemble(*parts, (284, 306))

    def _figure(self, canvas: Canvas) -> Figure:
        scene, figure = self.scene, figures.hierarchy_figure(canvas, self.scene)
        world = replace(canvas.sketch(), figure=figure).within(scene.props.stage_from_world)
        if self.skeleton and self.layers.shows("bones"):
            draw_bones(world, self.skeleton, scene.selected)
        if self.skeleton and self.layers.shows("axes"):
            units_per_pixel = 1 / (canvas.pixels_per_unit * scene.convention.metres_per_unit)
            draw_joint_axes(world, self.skeleton, scene.selected, units_per_pixel)
        return figure

    def _tools(self) -> QFrame:
        self.tool = Segments({tool: tool.capitalize() for tool in _TOOLS})
        self.axes = Segments({"world": "World", "local": "Local"})
        self.snap = toggle("Snap", lambda: None, "Steps of a quarter cell, 15° or 0.25. Ctrl does the same.")
        self.deferred = toggle(
            "Frame step", self._propagate, "Keep global transforms stale until propagated, as Bevy does"
        )
        self.layers = LayersButton(self.store)
        self.step = button(
            "Propagate", self._propagate, "Run the propagation step, as Bevy does in PostUpdate"
        )
        for tool, key in _TOOLS.items():
            self.tool.buttons[tool].setToolTip(f"{tool.capitalize()} ({key})")
            click = self.tool.buttons[tool].click
            QShortcut(QKeySequence(key), self.scene_view, click, context=Qt.ShortcutContext.WidgetShortcut)
        QShortcut(
            QKeySequence("Del"), self.scene_view, self._delete, context=Qt.ShortcutContext.WidgetShortcut
        )
        for segments in (self.tool, self.axes):
            segments.chosen.connect(self.store.view_changed)
        return bar(
            self.tool,
            rule(vertical=True),
            self.axes,
            rule(vertical=True),
            self.snap,
            None,
            self.layers,
            self.step,
            self.deferred,
        )

    def _tree(self) -> QFrame:
        store, menu = self.store, QMenu(self)
        for shape in _SHAPES:
            menu.addAction((shape or "empty").capitalize(), partial(self._add, shape, False))
        menu.addAction("Camera", partial(self._add, None, True))
        add = MenuButton(store, "Add child", menu)
        add.setObjectName("smallMenu")
        self.outline = Outline(store)
        self.outline.selected.connect(self.select)
        self.outline.dropped.connect(self._reparent)
        self.outline.deleted.connect(self._delete)
        self.outline.rows.renamed.connect(
            lambda node_id, name: store.edit_or_tell("Rename", lambda d: nodes.change(d, node_id, name=name))
        )
        self.parent_chooser = NodeChooser(
            store, "Parent", lambda parent: self._reparent(self.node, parent), world=True
        )
        self.keep = Segments({"world": "world", "local": "local"})
        self.keep.setToolTip("Which pose a node keeps when it gets a new parent")
        self.parent_chooser.setMinimumWidth(196)
        return section(
            "Nodes",
            self.outline,
            row(Text("Parent", "muted", size=11), self.parent_chooser, spacing=6),
            row(Text("On a new parent, keep", "muted", size=11), None, self.keep, spacing=0),
            beside=(add, button("Delete", self._delete, "With its children (Del)", "small")),
        )

    @property
    def node(self) -> int:
        assert self._selected is not None
        return self._selected

    def select(self, node_id: int | None) -> None:
        if node_id in self._ids:
            self._selected = node_id
            self.store.view_changed.emit()

    def _reveal(self, node_id: int) -> None:
        """Selects it, and brings it into the picture."""
        self.select(node_id)
        self._keep_node_in_view()

    def _keep_node_in_view(self) -> None:
        view, props = self.scene_view, self.scene.props
        at = view.canvas().sketch().within(props.stage_from_world).pixel(self.scene.origin)
        if at is None or not (0 < at[0] < view.width() and 0 < at[1] < view.height()):
            self.viewer.frame_all()

    @property
    def view(self) -> str:
        return self.facing.tabs.key or (_FRAME_STEP if self.deferred.isChecked() else "")

    def show_view(self, view: str) -> None:
        self.facing.show_view(view)
        self.deferred.setChecked(view == _FRAME_STEP)
        self._propagate()

    def _propagate(self) -> None:
        self._propagated = shown_scene(self.store)[0] if self.deferred.isChecked() else None
        self.store.view_changed.emit()

    def _add(self, shape: Shape | None, camera: bool) -> None:
        self.store.edit_or_tell("Add a node", lambda d: nodes.add(d, shape, self.node, camera=camera))

    def _delete(self) -> None:
        self.store.edit_or_tell("Delete", lambda document: nodes.remove(document, self.node))

    def _reparent(self, node_id: int, parent: int | None) -> None:
        store, before, keep_world = self.store, self.store.posed(), self.keep.key == "world"
        done = store.edit_or_tell(
            "Re-parent", lambda d: nodes.reparent(d, node_id, parent, keep_world=keep_world)
        )
        if done and keep_world and (lost := nodes.shear_lost(before, node_id, parent)):
            message = (
                f"Keeping the world pose needs {lost:.3g}° of shear, which no local pose can hold. The "
                "nearest pose was used."
            )
            store.notify(Notice(message, "warning", choices=(Choice("Undo", store.history.undo),)))
        self.refresh()

    def _click(self, pointer: Pixel) -> None:
        canvas, scene, index = self.scene_view.canvas(), self.scene, None
        if self.skeleton and self.layers.shows("bones"):
            index = bone_at(canvas.sketch().within(scene.props.stage_from_world), self.skeleton, pointer)
        if index is not None or (index := figures.node_at(canvas, scene.props, pointer)) is not None:
            self.select(self.scene.props.placed.nodes[index].id)

    def _start_drag(self, grab: Grab) -> Drag:
        store = self.store
        self.timeline.clock.pause()
        world = self.scene_view.canvas().sketch().within(self.scene.props.stage_from_world)
        step = gizmo_drag(store.posed(), self.scene, grab, length_at(world, self.scene.origin) or 1.0)
        label = f"{self.tool.key.capitalize()} {self.scene.props.placed.name(self.node)}"
        return lambda pointer, snap: store.edit_or_tell(
            label, lambda _: step(pointer, snap != self.snap.isChecked())
        )

    def _is_new_scene(self) -> bool:
        return self._source is not self.store.source or self._link != self.store.document.scene.asset

    def _follow(self, placed: Placed, skeleton: Skeleton | None) -> None:
        """A node that has just appeared is selected; if the selected one has gone, another is."""
        opened = self._is_new_scene()
        if placed.index_of is not self._ids or opened:
            new = placed.index_of.keys() - self._ids.keys()
            if opened or self._selected not in placed.index_of:
                self._selected = _first_choice(placed, self.store.document, skeleton).id
            elif len(new) == 1 and not placed.nodes[-1].name.endswith("(scale)"):
                self._selected = new.pop()
            self._ids = placed.index_of

    def _marked(self, document: Document, placed: Placed) -> tuple[Vec3, Vec3 | None] | None:
        kind, matrix = document.hierarchy.kind, placed.matrix(self.node)
        if kind == "node":
            return None
        try:
            vector = express(hierarchy.shown_vector(document, self.node), kind, matrix)
            return (
                (vector, None) if kind == "point" else (vec3(matrix[:3, 3]), vec3(normalised(vector, kind)))
            )
        except Refused:
            return None

    def _keep_clip_in_view(self, asset: Asset | None) -> None:
        """When a clip is chosen whose character would leave the picture."""
        head, props = self.store.playhead, self.scene.props
        clip = head.animations[0] if head and head.animations and self.skeleton else None
        is_new, self._framed_clip = clip is not self._framed_clip, clip
        if is_new and clip and asset:
            orbit, points = self.viewer.orbit, props.on_stage(swept_by(self.store.document, asset, clip))
            # Someone who has zoomed in on a joint is left there.
            is_close_up = orbit.radius < 0.6 * orbit.framing(props.corners).radius
            if (
                not is_close_up
                and np.linalg.norm(points - orbit.target, axis=1).max(initial=0) > 1.1 * orbit.radius
            ):
                self.viewer.set_orbit(orbit.framing(np.vstack([points, props.corners])))

    def refresh(self) -> None:
        store = self.store
        self.timeline.refresh()
        document, props = shown_scene(store)
        placed, before = props.placed, self._propagated
        asset = linked_asset(store, document.scene.asset)
        skeleton = self.skeleton = skeleton_of(document, placed, asset)
        self._follow(placed, skeleton)
        lost, by_parts = hierarchy.losses(placed, self.node, 1 / document.shown.metres_per_unit)
        ghosts = []
        if lost:
            ghosts.append(figures.Ghost(lost.pose.to_matrix(), "probe", "as position, rotation and scale"))
        elif by_parts and not placed.faults.mirrored[placed.index_of[self.node]]:
            ghosts.append(
                figures.Ghost(by_parts.pose.to_matrix(), "ray", "with scales multiplied axis by axis")
            )
        stored = stale = None
        if before is not None and (
            self._source is not store.source or before.conventions != document.conventions
        ):
            before = self._propagated = document
        if before is not None:
            held = hierarchy.stored_matrices(before, document)
            stored, moved = (
                held[placed.index_of[self.node]],
                (held != placed.world_from_node).any(axis=(1, 2)),
            )
            stale = props.only(moved, held)
            if moved[placed.index_of[self.node]]:
                ghosts.append(figures.Ghost(stored, "warning", "stored, stale"))
        trails = figures.trails_in_world(document, props, robots.trails(asset) if asset else {})
        self.scene = figures.HierarchyScene(
            replace(props, groups=()) if skeleton and not self.layers.shows("meshes") else props,
            document.shown,
            placed.index_of[self.node],
            cast(Tool, self.tool.key),
            self.axes.key == "local",
            tuple(ghosts),
            stale,
            self._marked(document, placed),
            None if (target := document.hierarchy.target) is None else placed.index_of[target],
            document.scene.asset_convention == "ros",
            trails,
        )
        if self._is_new_scene() or (self._awaited and not store.assets.tasks):
            self._source, self._link, self._awaited = (
                store.source,
                document.scene.asset,
                bool(store.assets.tasks),
            )
            self.viewer.set_orbit(figures.home_for(document, props, trails))
        self._keep_clip_in_view(asset)
        self.layers.setVisible(skeleton is not None and before is None)
        self.facing.refresh(asset)
        self.stored.show_node(asset, placed.node(self.node))
        self.joints.show_joints(document, asset.joints if asset else ())
        self.frame_track.show_node(asset, placed, self.node)
        node = placed.node(self.node)
        self.role = "camera" if node.lens else document.scene.role
        self.step.setVisible(before is not None)
        self.axes.setEnabled(self.tool.key != "scale")
        self.outline.show_nodes(placed, self.node, only_the_files=bool(asset and robots.is_tf_tree(asset)))
        self.parent_chooser.show_node(placed.nodes, None if node.parent is None else placed.node(node.parent))
        self.editor.show_node(document, self.node)
        self.world_editor.show_node(document, self.node)
        self.note.show_text(node.note)
        self.findings.show_findings(
            [*link_findings(store, document.scene.asset), *hierarchy.findings(placed, self.node)]
        )
        self.world.show_node(placed.matrix(self.node), stored, lost, by_parts)
        self.express.show_node(document, self.node)
        self.pops.refresh(asset, node.asset_node)

    def paste(self, text: str) -> bool:
        """Into the selected node, or as a chain of new ones."""
        store = self.store
        if (taken := paste_frames(store, text)) is not None:
            if taken:
                self.select(store.document.scene.nodes[-1].id)
                self.viewer.frame_all()
            return taken
        with suppress(Refused):  # reading it as a pose says why
            if len(factors := read_factors(text, store.radians)) > 1:
                if taken_whole := store.edit_or_tell(
                    "Paste", lambda document: nodes.add_chain(document, factors)
                ):
                    self.select(store.document.scene.nodes[-1].id)
                    store.notify(
                        Notice("Read as a chain of new nodes, one for each factor. The last is selected.")
                    )
                return taken_whole
        return NodePaste(store, self.node, text, self._space).run()

    @property
    def _space(self) -> Space:
        """The default space for copy and paste: world if the focus is in the world pose, else local."""
        focus = self.window().focusWidget()
        return "world" if focus and self.world_editor.isAncestorOf(focus) else "local"

    def copy(self, writer_id: str, space: Space | None = None) -> None:
        if self.scene.props.placed.node(self.node).parent is None:
            super().copy(writer_id)
        else:
            copy_node(self.store, self.node, space or self._space, writer_id)

    def _copy_button(self, space: Space) -> QWidget:
        widget = button(
            "Copy",
            lambda: self.copy(native_writer(self.store.document.shown), space),
            f"Copy the {space} pose as code",
            "small",
        )
        widget.setAccessibleName(f"Copy the {space} pose")
        return widget

    def pose(self) -> Pose:
        return self.scene.props.placed.local(self.node)


create = HierarchyWorkspace
