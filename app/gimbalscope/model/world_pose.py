"""A node's world pose: reading it, editing it, pasting it and copying it. The local pose follows."""

import math
from collections.abc import Mapping
from dataclasses import replace as with_fields

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Finding, Pose, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, faults_of
from gimbalscope.core.scenes.transforms import inverse_affine, nearest_pose, nearest_pose_like
from gimbalscope.core.scenes.world_poses import Parent, Rule, Space
from gimbalscope.core.vectors import Array, Vec3, mat3, vec3
from gimbalscope.formats import Reading
from gimbalscope.formats.code.placing import placement_code
from gimbalscope.formats.code.writers import WRITERS
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.text.pose_space import PARTS, Clue
from gimbalscope.formats.text.values import Given, QuaternionParts, rotation_of
from gimbalscope.model import nodes
from gimbalscope.model.document import Document
from gimbalscope.model.scene import place

Spaces = Mapping[str, Space]  # by the part of the pose
_RULES: dict[str, Rule] = {"unity": "lossy", "unreal": "by-axis"}


def parent_of(document: Document, node_id: int) -> Parent:
    placed = place(document)
    above = placed.tree.lineage(placed.index_of[node_id])[:0:-1]
    return Parent.of((placed.poses[index] for index in above), _RULES.get(document.convention, "matrix"))


def _is_root(document: Document, node_id: int) -> bool:
    return place(document).node(node_id).parent is None


def world_pose(document: Document, node_id: int) -> Pose:
    """As the engine in view reports it."""
    local = place(document).local(node_id)
    if _is_root(document, node_id):
        return local
    pose = parent_of(document, node_id).world_pose(local)
    return Pose(pose.rotation, nodes.tidy(pose.position or (0, 0, 0)), nodes.tidy(pose.scale or (1, 1, 1)))


def set_position(document: Document, node_id: int, position: Vec3) -> Document:
    now = place(document).local(node_id).position or (0.0, 0.0, 0.0)
    local = parent_of(document, node_id).local_position(position, now)
    return nodes.set_position(document, node_id, nodes.tidy(local))


def set_scale(document: Document, node_id: int, scale: Vec3) -> Document:
    local = parent_of(document, node_id).local_scale(scale, place(document).local(node_id))
    return nodes.set_scale(document, node_id, vec3(significant(part, 13) for part in local))


def _turn_to(document: Document, node_id: int, rotation: Rotation, given: Given) -> Document:
    local = parent_of(document, node_id).local_rotation(rotation)
    if isinstance(given, QuaternionParts):  # kept as angles, it might read back with the other sign
        return nodes.set_rotation(document, node_id, QuaternionParts(*local.to_wxyz()))
    return nodes.turn_to(document, node_id, local)


def set_rotation(document: Document, node_id: int, value: Given) -> Document:
    """The local scale stays, as in the engines, so under an uneven scale the world one changes."""
    if _is_root(document, node_id):
        return nodes.set_rotation(document, node_id, value)
    return _turn_to(document, node_id, rotation_of(value, document.shown), value)


def out_of_reach(document: Document, node_id: int, part: str, wanted: Vec3 | None) -> Finding | None:
    """Says so if a zero scale has kept the world position or scale from being what was asked for."""
    reached = getattr(world_pose(document, node_id), part)
    if wanted is None or not parent_of(document, node_id).is_flat:
        return None
    if (miss := math.dist(reached, wanted)) <= 1e-9 * max(map(abs, (*reached, *wanted))):
        return None
    parent = place(document).name(place(document).node(node_id).parent)
    message = (
        f"{parent} is flattened by a zero scale, so no local {part} gives this world {part}. "
        f"The nearest is {bracketed(reached, 4)}."
    )
    return Finding("zero-scale", message, miss)


def parts_given(reading: Reading) -> list[str]:
    """A matrix with a position is a whole transform, so its scale holds even where it is 1."""
    has_scale = reading.scale or (reading.position and reading.linear)
    return [part for part, has in zip(PARTS, (True, reading.position, has_scale), strict=True) if has]


def spaces_from(clues: Mapping[str, Clue], reading: Reading, otherwise: Space) -> dict[str, Space]:
    """A part without a clue of its own goes with the first part that has one."""
    parts = parts_given(reading)
    usual = next((clues[part].space for part in parts if part in clues), otherwise)
    return {part: clues[part].space if part in clues else usual for part in parts}


def inverted(reading: Reading) -> Reading:
    """For a matrix that goes from the world into the node."""
    matrix = inverse_affine(nodes.matrix_of(reading), "The pasted matrix")
    pose = nearest_pose(matrix)
    return with_fields(
        reading,
        value=QuaternionParts(*pose.rotation.to_wxyz()),
        position=reading.position and pose.position,
        scale=pose.scale,
        linear=mat3(matrix[:3, :3].tolist()),
    )


def _is_square(matrix: Array, reading: Reading) -> bool:
    """As far as the printed digits of the reading's matrix can tell."""
    shortest = np.linalg.norm(nodes.matrix_of(reading)[:3, :3], axis=0).min() or 1.0
    return bool(faults_of(matrix).shear <= SHEAR_TOLERANCE + min(10 * reading.rounding / shortest, 5e-3))


def _paste_world_matrix(document: Document, node_id: int, reading: Reading) -> Document | None:
    """Exactly, with any shear. None if the parent has no inverse, or would shear a square matrix."""
    placed, wanted = place(document), nodes.matrix_of(reading)
    if parent_of(document, node_id).is_flat:
        return None
    if reading.position is None:
        wanted[:3, 3] = placed.matrix(node_id)[:3, 3]
    local = inverse_affine(placed.matrix(placed.node(node_id).parent)) @ wanted
    if _is_square(local, reading):
        return nodes.set_pose(document, node_id, nearest_pose_like(local, placed.local(node_id)))
    if _is_square(wanted, reading):
        return None
    holder = nodes.scale_holder(document, node_id)
    above = placed.node(node_id if holder is None else holder).parent
    return nodes.set_sheared(document, node_id, inverse_affine(placed.matrix(above)) @ wanted)


def _paste_parts(document: Document, node_id: int, reading: Reading, spaces: Spaces) -> Document:
    if spaces["rotation"] == "world":
        document = _turn_to(document, node_id, reading.rotation, reading.value)
    else:
        document = nodes.set_rotation(document, node_id, reading.value)
    if reading.position:
        move = set_position if spaces["position"] == "world" else nodes.set_position
        document = move(document, node_id, reading.position)
    if "scale" in spaces:
        resize = set_scale if spaces["scale"] == "world" else nodes.set_scale
        document = resize(document, node_id, reading.scale or (1.0, 1.0, 1.0))
    return document


def paste(document: Document, node_id: int, reading: Reading, spaces: Spaces) -> Document:
    """`spaces` has an entry for each part that is given. The work is done in the text's own convention."""
    if "world" not in spaces.values() or _is_root(document, node_id):
        is_sheared = any(finding.kind == "shear" for finding in reading.findings)
        return (nodes.paste_sheared if is_sheared else nodes.paste)(document, node_id, reading)
    as_read = replace(document, convention=reading.convention.id)
    is_matrix = reading.linear and "scale" in spaces and "local" not in spaces.values()
    exact = _paste_world_matrix(as_read, node_id, reading) if is_matrix else None
    return replace(exact or _paste_parts(as_read, node_id, reading, spaces), convention=document.convention)


def paste_findings(document: Document, node_id: int, reading: Reading, spaces: Spaces) -> list[Finding]:
    """After `paste`: what the node could not be given, and what became of a matrix's shear."""
    if "world" not in spaces.values() or _is_root(document, node_id):
        return list(reading.findings)
    document = replace(document, convention=reading.convention.id)
    placed = place(document)
    is_held = nodes.scale_holder(document, node_id) is not None
    found = [each for each in reading.findings if each.kind != "shear" or is_held]
    for part, wanted in (("position", reading.position), ("scale", reading.scale)):
        if spaces.get(part) == "world" and (miss := out_of_reach(document, node_id, part, wanted)):
            found.append(miss)
    shear = math.degrees(placed.faults.shear[placed.index_of[node_id]])
    is_meant = reading.linear is not None and not _is_square(nodes.matrix_of(reading), reading)
    if shear > math.degrees(SHEAR_TOLERANCE) and not is_meant and document.convention != "unreal":
        message = (
            f"No local transform gives exactly this world pose: an uneven scale above shears it by "
            f"{shear:.3g}°. The nearest is shown, which reports the same world numbers."
        )
        found.append(Finding("shear", message, shear))
    return found


def code(document: Document, node_id: int, space: Space, writer_id: str) -> str:
    """In the writer's own engine, which may report another world pose than the one in view."""
    document = replace(document, convention=WRITERS[writer_id].convention or document.convention)
    local = place(document).local(node_id)
    return placement_code(local, world_pose(document, node_id), space, document.shown, writer_id)
