"""Edits of the scene's nodes."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Pose, Refused, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, faults_of
from gimbalscope.core.scenes.transforms import inverse_affine, nearest_pose_like, split_shear, turning_part
from gimbalscope.core.vectors import Array, Vec3, vec3
from gimbalscope.formats import Reading
from gimbalscope.formats.text.tf_message import FrameLink
from gimbalscope.formats.text.values import EulerAngles, Given, QuaternionParts, to_degrees
from gimbalscope.model.document import Document
from gimbalscope.model.scene import place
from gimbalscope.model.sections.given import NO_TURN, GivenRotation, GivenVector
from gimbalscope.model.sections.lens import LensSettings
from gimbalscope.model.sections.scene import Node, Scene, Shape


def with_nodes(document: Document, nodes: tuple[Node, ...]) -> Document:
    return replace(document, scene=replace(document.scene, nodes=nodes))


def change(document: Document, node_id: int, **fields: Any) -> Document:
    index, nodes = place(document).index_of[node_id], document.scene.nodes
    return with_nodes(document, (*nodes[:index], replace(nodes[index], **fields), *nodes[index + 1 :]))


def set_position(document: Document, node_id: int, position: Vec3) -> Document:
    return change(document, node_id, position=GivenVector(document.convention, position))


def set_rotation(document: Document, node_id: int, value: Given) -> Document:
    return change(document, node_id, rotation=GivenRotation(document.convention, value))


def set_scale(document: Document, node_id: int, scale: Vec3 | None) -> Document:
    given = None if scale in (None, (1, 1, 1)) else GivenVector(document.convention, scale or (1, 1, 1))
    return change(document, node_id, scale=given)


def tidy(values: Vec3) -> Vec3:
    """Drops the last digits, which are the noise of a product of matrices."""
    largest = max(map(abs, values))
    return vec3(round(part, 13 - math.ceil(math.log10(largest or 1))) + 0.0 for part in values)


def turn_to(document: Document, node_id: int, rotation: Rotation) -> Document:
    """A rotation that was given as angles stays angles."""
    if isinstance(place(document).node(node_id).rotation.value, EulerAngles):
        degrees = to_degrees(document.shown.euler.from_rotation(rotation))
        return set_rotation(document, node_id, EulerAngles(vec3(round(angle, 11) + 0.0 for angle in degrees)))
    return set_rotation(document, node_id, QuaternionParts(*rotation.to_wxyz()))


def set_pose(document: Document, node_id: int, pose: Pose) -> Document:
    document = set_position(document, node_id, tidy(pose.position or (0, 0, 0)))
    scale = pose.scale and vec3(significant(part, 14) for part in pose.scale)
    return set_scale(turn_to(document, node_id, pose.rotation), node_id, scale)


def paste(document: Document, node_id: int, reading: Reading) -> Document:
    """A text with a position is a whole transform, so its scale holds even where it is 1."""
    convention = reading.convention.id
    fields: dict[str, Any] = {"rotation": GivenRotation(convention, reading.value)}
    if reading.position:
        fields["position"] = GivenVector(convention, reading.position)
    if reading.scale or (reading.position and reading.linear):
        fields["scale"] = reading.scale and GivenVector(convention, reading.scale)
    return change(document, node_id, **fields)


def paste_sheared(document: Document, node_id: int, reading: Reading) -> Document:
    """Keeps the shear, by a new parent that holds the scale."""
    as_read = replace(document, convention=reading.convention.id)
    return replace(set_sheared(as_read, node_id, matrix_of(reading)), convention=document.convention)


def matrix_of(reading: Reading) -> Array:
    """With any shear that it was given with."""
    matrix = reading.pose.to_matrix()
    if reading.linear is not None:
        matrix[:3, :3] = reading.linear
    return matrix


def scale_holder(document: Document, node_id: int) -> int | None:
    """The parent that `set_sheared` has made for this node, if it has one."""
    placed = place(document)
    node = placed.node(node_id)
    is_held = node.parent is not None and placed.node(node.parent).name == f"{node.title} (scale)"
    return node.parent if is_held else None


def set_sheared(document: Document, node_id: int, matrix: Array) -> Document:
    """The node and its scale holder together get the matrix."""
    node, holder = place(document).node(node_id), scale_holder(document, node_id)
    if holder is None:
        holder = next_id(document)
        document = change(add(document, None, node.parent), holder, name=f"{node.title} (scale)")
    for target, pose in zip((holder, node_id), split_shear(matrix), strict=True):
        document = set_pose(document, target, pose)
    return change(document, node_id, parent=holder)


def add_chain(document: Document, factors: list[tuple[str, Pose]]) -> Document:
    """Each is the child of the one before, and the last is a box."""
    parent = None
    for index, (name, pose) in enumerate(factors, 1):
        node_id = next_id(document)
        document = change(add(document, "box" if index == len(factors) else None, parent), node_id, name=name)
        document, parent = set_pose(document, node_id, pose), node_id
    return document


def add_frames(document: Document, links: list[FrameLink]) -> Document:
    """A tf tree beside what is there. The document turns to ROS, so that it shows the pasted numbers."""
    if document.scene == Scene():  # its sample shapes would only be in the way
        for node in [each for each in document.scene.nodes if each.parent is None and not each.lens]:
            document = remove(document, node.id)
    document, ids = replace(document, convention="ros"), dict[str, int]()
    for parent, child, pose in links:
        for name, above in ((parent, None), (child, parent)):
            if name not in ids:
                ids[name] = next_id(document)
                added = add(document, None, None if above is None else ids[above])
                document = change(added, ids[name], name=name)
        document = set_pose(document, ids[child], pose)
    return document


def move_to(document: Document, node_id: int, point: Vec3) -> Document:
    """To a point of the world."""
    placed = place(document)
    if (parent := placed.node(node_id).parent) is not None:
        point = tidy(vec3((inverse_affine(placed.matrix(parent), placed.name(parent)) @ (*point, 1))[:3]))
    return set_position(document, node_id, point)


def turn_about(document: Document, node_id: int, axis: Vec3, angle: float) -> Document:
    """About an axis of the world. Under uneven scale only the parent's turning part can be undone."""
    placed = place(document)
    parent = turning_part(placed.matrix(placed.node(node_id).parent))
    turn = Rotation.from_axis_angle(vec3(parent.T @ axis * np.sign(np.linalg.det(parent))), angle)
    return turn_to(document, node_id, turn * placed.local(node_id).rotation)


def next_id(document: Document) -> int:
    return max(node.id for node in document.scene.nodes) + 1


def add(document: Document, shape: Shape | None, parent: int | None, *, camera: bool = False) -> Document:
    """A child starts beside its parent, so that both can be seen."""
    kind, names = (
        "Camera" if camera else (shape or "empty").capitalize(),
        {n.name for n in document.scene.nodes},
    )
    name = next(
        name for n in range(1, len(names) + 2) if (name := f"{kind} {n}" if n > 1 else kind) not in names
    )
    beside = document.shown.axes.inverse().apply(
        (0 if parent is None else 1.5 / document.shown.metres_per_unit, 0, 0)
    )
    node = Node(
        next_id(document),
        name,
        GivenVector(document.convention, beside),
        GivenRotation(document.convention, EulerAngles((0, 0, 0))),
        shape,
        parent=parent,
    )
    if camera:
        width, height = document.scene.window.size
        corner = (
            round(0.72 * width),
            round(0.04 * height),
            round(0.26 * width) or 1,
            round(0.26 * height) or 1,
        )
        node = replace(
            node, rotation=GivenRotation("opengl", NO_TURN), lens=LensSettings("bevy", viewport=corner)
        )
    return with_nodes(document, (*document.scene.nodes, node))


def remove(document: Document, node_id: int) -> Document:
    """With all that hangs from it."""
    placed = place(document)
    gone = {node_id, *(placed.nodes[index].id for index in placed.tree.outline(placed.index_of[node_id]))}
    nodes = tuple(node for node in placed.nodes if node.id not in gone)
    cameras = [node.id for node in nodes if node.lens]
    if not cameras:
        raise Refused("last-camera", "That would remove the scene's only camera. Add another one first.")
    section, express = document.camera, document.hierarchy
    return replace(
        with_nodes(document, nodes),
        camera=replace(
            section,
            camera=cameras[0] if section.camera in gone else section.camera,
            local_to=nodes[-1].id if section.local_to in gone else section.local_to,
        ),
        hierarchy=replace(express, target=None if express.target in gone else express.target),
    )


def _local_under(document: Document, node_id: int, parent: int | None) -> Array:
    placed = place(document)
    return inverse_affine(placed.matrix(parent), placed.name(parent)) @ placed.matrix(node_id)


def shear_lost(document: Document, node_id: int, parent: int | None) -> float:
    """The degrees of shear that keeping the world pose would need, and that no local pose can hold."""
    shear = float(faults_of(_local_under(document, node_id, parent)).shear)
    return math.degrees(shear) if shear > SHEAR_TOLERANCE else 0.0


def reparent(document: Document, node_id: int, parent: int | None, *, keep_world: bool) -> Document:
    placed = place(document)
    node = placed.node(node_id)
    if parent is not None and placed.index_of[node_id] in placed.tree.lineage(placed.index_of[parent]):
        relation = "itself" if parent == node_id else f"{placed.name(parent)}, which hangs from it"
        raise Refused("cycle", f"{node.title} cannot hang from {relation}: that would be a cycle.")
    if parent == node.parent:
        return document
    moved, local = change(document, node_id, parent=parent), placed.local(node_id)
    if not keep_world:
        # The same given numbers would show differently in a camera's axes.
        return moved if place(moved).local(node_id) == local else set_pose(moved, node_id, local)
    return set_pose(moved, node_id, nearest_pose_like(_local_under(document, node_id, parent), local))
