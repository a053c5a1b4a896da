"""The scene's nodes in the convention in view: local poses, and global matrices as arrays."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gimbalscope.core import AxisChange, Pose, Refused, Rotation, Tree
from gimbalscope.core.engines.axis_change import UNCHANGED
from gimbalscope.core.scenes.hierarchy import Faults, faults_of, nearest_marked
from gimbalscope.core.scenes.transforms import multiply_by_parts, nearest_pose
from gimbalscope.core.vectors import Array, Vec3
from gimbalscope.formats.text.values import rotation_of
from gimbalscope.model.document import Document
from gimbalscope.model.sections.given import GivenVector
from gimbalscope.model.sections.scene import Node, Scene

_REMEMBERED_NODES = 100_000


def world_change(document: Document, convention_id: str) -> AxisChange:
    return document.change_from(convention_id, document.scene.role)


def scene_point(document: Document, given: GivenVector) -> Vec3:
    return world_change(document, given.convention).point(given.xyz)


def local_change(document: Document, convention_id: str, is_camera: bool, under_camera: bool) -> AxisChange:
    """A camera's own axes follow the engine's cameras, and its children are placed in those."""
    if convention_id == document.convention:
        return UNCHANGED
    plain = world_change(document, convention_id)
    if not (is_camera or under_camera):
        return plain
    lens_axes = document.change_from(convention_id, "camera").body
    return AxisChange(
        lens_axes if under_camera else plain.world,
        lens_axes if is_camera else plain.world,
        plain.length_ratio,
    )


def _local_pose(document: Document, node: Node, under_camera: bool) -> Pose:
    def change(convention_id: str) -> AxisChange:
        return local_change(document, convention_id, node.lens is not None, under_camera)

    given = node.rotation
    rotation = rotation_of(given.value, document.find(given.convention))
    return Pose(
        change(given.convention).rotation(rotation),
        change(node.position.convention).point(node.position.xyz),
        change(node.scale.convention).scale(node.scale.xyz) if node.scale else None,
    )


@dataclass(frozen=True, eq=False)
class Placed:
    """Everything is by index into `nodes`, which is not a node's id."""

    nodes: tuple[Node, ...]
    index_of: dict[int, int]
    tree: Tree
    poses: tuple[Pose, ...]
    parent_from_node: Array
    world_from_node: Array

    @cached_property
    def faults(self) -> Faults:
        return faults_of(self.world_from_node)

    @cached_property
    def doubts(self) -> dict[int, int]:
        """For each node whose world pose is unsure, the node that makes it so."""
        return nearest_marked(self.tree, [bool(node.unsure) for node in self.nodes])

    def matrix(self, node_id: int | None) -> Array:
        """None is the world."""
        return np.eye(4) if node_id is None else np.asarray(self.world_from_node[self.index_of[node_id]])

    def local(self, node_id: int) -> Pose:
        return self.poses[self.index_of[node_id]]

    def node(self, node_id: int) -> Node:
        return self.nodes[self.index_of[node_id]]

    def name(self, node_id: int | None) -> str:
        return "World" if node_id is None else self.node(node_id).title

    def under_camera(self, node: Node) -> bool:
        return node.parent is not None and self.node(node.parent).lens is not None

    def by_parts(self, node_id: int) -> Pose:
        """The global pose that multiplying position, rotation and scale records gives."""
        pose = Pose(Rotation())
        for index in reversed(self.tree.lineage(self.index_of[node_id])):
            pose = multiply_by_parts(pose, self.poses[index])
        return pose

    def world_pose(self, node_id: int) -> Pose:
        """Exact for a root without a mirror; otherwise as glam and three.js take the matrix apart."""
        local = self.local(node_id)
        plain = self.node(node_id).parent is None and min(local.scale or (1,)) > 0
        return local if plain else nearest_pose(self.matrix(node_id))


@lru_cache(maxsize=4)
def _remembered(_: Document) -> dict[tuple[Node, bool], tuple[Pose, Array]]:
    """For one convention and role. An edit changes few nodes, so the rest are looked up."""
    return {}


@lru_cache(maxsize=4)
def _tree(links: tuple[tuple[int, int | None], ...]) -> tuple[dict[int, int], Tree]:
    index_of = {node_id: index for index, (node_id, _) in enumerate(links)}
    if len(index_of) != len(links):
        raise Refused("scene", "Two nodes of the scene have the same id.")
    return index_of, Tree([-1 if parent is None else index_of.get(parent, -2) for _, parent in links])


@lru_cache(maxsize=8)
def _place(setting: Document, nodes: tuple[Node, ...]) -> Placed:
    index_of, tree = _tree(tuple([(node.id, node.parent) for node in nodes]))
    cameras, known = {node.id for node in nodes if node.lens}, _remembered(setting)
    if len(known) > _REMEMBERED_NODES:
        known.clear()
    found = []
    for node in nodes:
        key = (node, node.parent in cameras)
        if (entry := known.get(key)) is None:
            pose = _local_pose(setting, *key)
            entry = known[key] = (pose, pose.to_matrix())
        found.append(entry)
    local = np.array([matrix for _, matrix in found]).reshape(-1, 4, 4)
    world = tree.propagate(local)
    if not (np.abs(world) < 1e30).all():
        raise Refused("range", "The transforms multiply up to more than 1e30.")
    for matrices in (local, world):
        matrices.setflags(write=False)
    return Placed(nodes, index_of, tree, tuple([pose for pose, _ in found]), local, world)


def place(document: Document) -> Placed:
    scene = document.scene
    setting = Document(document.convention, scene=Scene((), scene.role), conventions=document.conventions)
    return _place(setting, scene.nodes)
