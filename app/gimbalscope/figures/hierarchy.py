"""The scene as a tree: links from parent to child, the selected node's ghosts, and its gizmo."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Convention
from gimbalscope.core.cameras.projection import Ray
from gimbalscope.core.scenes.transforms import turning_part
from gimbalscope.core.vectors import Array, Vec3, affine, normalised, transform_points, vec3
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.figure import Figure, Label, Pixel
from gimbalscope.figures.gizmo import Tool, draw_gizmo, length_at
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.props import Props, draw_camera_body
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import shortened
from gimbalscope.model.document import Document
from gimbalscope.model.scene import world_change

HOME = Orbit(heading=-32, elevation=24, radius=4.2, target=(0.3, -0.3, 3.2))
_MOST_LINKS, _MOST_NAMES, _MOST_CAMERAS = 300, 12, 16


class Ghost(NamedTuple):
    world_from_node: Array
    tone: str  # a colour of the palette
    name: str


@dataclass(frozen=True)
class HierarchyScene:
    props: Props
    convention: Convention
    selected: int  # an index
    tool: Tool
    local_axes: bool
    ghosts: tuple[Ghost, ...] = ()
    stale: Props | None = None  # the nodes as last propagated, where they have moved since
    marked: tuple[Vec3, Vec3 | None] | None = None  # a world point, or an arrow's start and unit direction
    target: int | None = None  # the index of the node in whose frame the selected one is expressed
    shows_frames: bool = False  # each node that has no mesh is drawn as its axes
    trails: tuple[tuple[int, Array], ...] = ()  # a node's index, and its path in the world

    @property
    def origin(self) -> Vec3:
        return vec3(self.props.placed.world_from_node[self.selected, :3, 3])

    def gizmo_axes(self) -> Array:
        """Scale always acts along the node's own axes: along any others it would shear."""
        placed = self.props.placed
        if not self.local_axes and self.tool != "scale":
            return np.eye(3)
        parent = turning_part(placed.matrix(placed.nodes[self.selected].parent))
        return parent @ placed.poses[self.selected].rotation.to_matrix()


def landmarks(props: Props, *, cameras: bool = True) -> Array:
    nodes = enumerate(props.placed.nodes)
    own = [index for index, node in nodes if not node.is_added_camera and (cameras or not node.lens)] or [0]
    origins = props.on_stage(props.placed.world_from_node[own, :3, 3])
    return np.vstack([props.corners, origins]) if props.groups else origins


def trails_in_world(
    document: Document, props: Props, in_parents: Mapping[int, Array]
) -> tuple[tuple[int, Array], ...]:
    """From the paths of the asset's nodes in their parents, as those stand now."""
    placed, change = props.placed, world_change(document, document.scene.asset_convention)
    shown_from_file = affine(change.world.to_matrix() * change.length_ratio)
    return tuple(
        (index, transform_points(placed.matrix(node.parent) @ shown_from_file, path)[:, :3])
        for index, node in enumerate(placed.nodes if in_parents else ())
        if node.asset_node is not None and (path := in_parents.get(node.asset_node)) is not None
    )


def home_for(document: Document, props: Props, trails: Sequence[tuple[int, Array]] = ()) -> Orbit:
    """An imported model faces the viewer."""
    # A robot's or a rig's frames may have no meshes, and lie outside those that it has.
    is_model = document.scene.asset and document.scene.asset_convention != "ros"
    # A scene that was built by hand has a camera far from its few shapes, which would leave them tiny.
    shown = (
        props.corners
        if is_model
        else landmarks(props, cameras=bool(document.scene.asset) or not props.groups)
    )
    front = world_change(document, "gltf").world.apply((0, 0, 1))
    right, _, forward = document.shown.axes.apply(front)
    heading = math.degrees(math.atan2(-right, -forward)) if document.scene.asset else 0
    return (
        replace(HOME, heading=HOME.heading + heading)
        .framing(np.vstack([shown, *(props.on_stage(path) for _, path in trails)]))
        .zoomed(0.85 if len(props.placed.nodes) > 3 else 0.7)
    )


def _outline(world: Sketch, props: Props, index: int, matrix: Array, colour: str, *, ghost: bool) -> None:
    """The box round a node's meshes, which shows shear as the meshes themselves may not."""
    parts, half = props.parts_of(index), props.step / np.abs(props.stage_from_world[:3, :3]).max() / 2
    points = [meshes.box_corners(*mesh.bounds) @ seat.T for mesh, seat in parts]
    if not points and not ghost:
        return
    held = np.vstack(points)[:, :3] if points else np.array([(-half,) * 3, (half,) * 3])
    corners = (meshes.box_corners(held.min(axis=0), held.max(axis=0)) @ matrix.T)[:, :3]
    starts, ends = corners[meshes.BOX_EDGES].transpose(1, 0, 2)
    world.raised().segments(starts, ends, colour, 1.6, 0.9 if ghost else 0.8, on_top=ghost)
    if ghost:
        for mesh, seat in parts:
            world.within(matrix @ seat).solid(mesh, colour, 0.16, lit=False)


def _draw_tree(world: Sketch, scene: HierarchyScene) -> None:
    placed, palette = scene.props.placed, world.palette
    origins, parents = placed.world_from_node[:, :3, 3], placed.tree.parents
    lineage = placed.tree.lineage(scene.selected)[:_MOST_LINKS]
    crowded = len(parents) > _MOST_LINKS
    shown = np.flatnonzero(parents == scene.selected)[:_MOST_LINKS] if crowded else np.arange(len(parents))
    shown = shown[np.array([not placed.nodes[index].is_added_camera for index in shown], bool)]
    children = shown[parents[shown] >= 0]
    world.segments(origins[children], origins[parents[children]], palette.muted, 1.2, 0.55, on_top=True)
    world.segments(origins[lineage[:-1]], origins[lineage[1:]], palette.accent, 2.0, on_top=True)
    world.segments(origins[shown], origins[shown], palette.muted, 5, on_top=True)
    named = shown.tolist() if len(parents) <= _MOST_NAMES else lineage[:4]
    named = [scene.selected] if scene.shows_frames and scene.props.groups else [scene.selected, *named]
    for index in dict.fromkeys(named):
        at, chosen = world.pixel(origins[index]), index == scene.selected
        # Only the selected node's name waits at the edge while the node is out of view.
        if at and (chosen or (0 <= at[0] <= world.figure.width and 0 <= at[1] <= world.figure.height)):
            name = shortened(placed.nodes[index].title, 28)
            world.figure.labels.append(
                Label(name, at, palette.text, bold=chosen, away=(0, 1), gap=11, optional=not chosen)
            )


def _draw_frames(world: Sketch, scene: HierarchyScene) -> None:
    placed, palette = scene.props.placed, world.palette
    bare = np.ones(len(placed.nodes), bool)
    for group in scene.props.groups:
        bare[group.nodes] = False
    matrices = placed.world_from_node[bare & [not node.lens for node in placed.nodes]][:_MOST_LINKS]
    # Of frames that lie on one spot of the screen, one is enough.
    spots = world.figure.pixels(transform_points(world.clip_from_space, matrices[:, :3, 3]))[:, :2]
    matrices = matrices[np.unique(np.nan_to_num(spots).clip(-1e6, 1e6) // 16, axis=0, return_index=True)[1]]
    if len(matrices) and (length := length_at(world, scene.origin)):
        for axis, colour in enumerate(palette.axes):
            origins = matrices[:, :3, 3]
            world.segments(origins, origins + 0.24 * length * matrices[:, :3, axis], colour, 2.0, on_top=True)


def _draw_trails(world: Sketch, scene: HierarchyScene) -> None:
    palette = world.palette
    for line, ((index, path), colour) in enumerate(
        zip(scene.trails, (palette.probe, palette.accent, palette.ray, palette.warning), strict=False)
    ):
        # Two that agree lie on each other, so each is thinner than the one before.
        world.line(path, colour, max(4.4 - 1.3 * line, 1.2), 0.9)
        node = scene.props.placed.nodes[index]
        name = f"{shortened(node.title, 28)} in {shortened(scene.props.placed.name(node.parent), 20)}"
        world.caption(f"— {name}", colour, line + len(scene.ghosts), bold=True)


def _draw_target(world: Sketch, scene: HierarchyScene) -> None:
    """The axes in which the selected node is expressed, and the way to it along them."""
    matrix = scene.props.placed.world_from_node[scene.target]
    origin, axes = matrix[:3, 3], turning_part(matrix)
    if scene.target == scene.selected or (length := length_at(world, vec3(origin))) is None:
        return
    frame = world.within(affine(axes, origin)).in_front()
    scenery.thin_axes(frame, 0.7 * length)
    end = scene.marked[0] if scene.marked else scene.origin
    corners = np.vstack([np.zeros(3), np.tril(np.ones((3, 3))) * (axes.T @ (end - origin))])
    for start, stop, colour in zip(corners, corners[1:], world.palette.axes, strict=False):
        if math.dist(start, stop) > 1e-6 * length:
            frame.dashes(start, stop, colour, 1.4, 0.9)


def hierarchy_figure(canvas: Canvas, scene: HierarchyScene) -> Figure:
    stage, palette, props = canvas.sketch(), canvas.palette, scene.props
    world, placed = stage.within(props.stage_from_world), props.placed
    size = props.step / scene.convention.metres_per_unit
    props.draw_floor(world, 0.45)
    props.draw(world)
    props.draw_box_edges(world)
    for axis, colour in zip(np.eye(3) * size, palette.axes, strict=True):
        world.line([(0, 0, 0), axis], colour, 1.2, 0.6)
    body_from_eye = scene.convention.camera.body_axes.inverse().to_matrix()
    for index in [index for index, node in enumerate(placed.nodes) if node.lens][:_MOST_CAMERAS]:
        if placed.nodes[index].is_added_camera and index != scene.selected:
            continue
        matrix = placed.world_from_node[index]
        eye = world.within(affine(turning_part(matrix) @ body_from_eye * size, matrix[:3, 3]))
        draw_camera_body(eye, palette.accent if index == scene.selected else palette.metal)
    if scene.stale:
        scene.stale.draw(world, 0.25)
    matrix = placed.world_from_node[scene.selected]
    _outline(world, props, scene.selected, matrix, palette.accent, ghost=False)
    for line, ghost in enumerate(scene.ghosts):
        colour = getattr(palette, ghost.tone)
        _outline(world, props, scene.selected, ghost.world_from_node, colour, ghost=True)
        world.caption(f"▢ {ghost.name}", colour, line, bold=True)
    if scene.marked:
        start, end = scene.marked
        if end is None:
            world.dot(start, palette.canvas, 11)
            world.dot(start, palette.probe, 8)
        elif length := length_at(world, start):
            world.in_front().arrow(
                start, np.multiply(end, 1.3 * length) + start, palette.probe, 2.5, 0.2 * length
            )
    if scene.shows_frames:
        _draw_frames(world, scene)
    _draw_trails(world, scene)
    if scene.target is not None:
        _draw_target(world, scene)
    draw_gizmo(world, scene.tool, scene.origin, scene.gizmo_axes(), canvas.active)
    _draw_tree(world, scene)
    scenery.compass(stage, scene.convention.axes.to_matrix())
    return stage.figure


def node_at(canvas: Canvas, props: Props, pointer: Pixel) -> int | None:
    """The index of the node whose origin or mesh lies under the pointer."""
    world = canvas.sketch().within(props.stage_from_world)
    spots = world.figure.pixels(
        transform_points(world.clip_from_space, props.placed.world_from_node[:, :3, 3])
    )
    apart = np.nan_to_num(np.hypot(*(spots[:, :2] - pointer).T), nan=np.inf)
    x, y, *_ = world.figure.clip_from_pixel() @ (*pointer, 0, 1)
    ends = np.linalg.solve(world.clip_from_space, [[x, x], [y, y], [-1, 0], [1, 1]])
    near, far = (ends[:3] / ends[3]).T
    hit = props.hit(Ray(vec3(near), vec3(normalised(far - near, "ray"))))
    if hit is not None and hit.node is not None and (apart.min() > 5 or len(apart) > _MOST_LINKS):
        return hit.node
    return int(apart.argmin()) if apart.min() < 24 else None
