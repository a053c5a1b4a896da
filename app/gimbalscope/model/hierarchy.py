"""Derived values of the Hierarchy workspace: what is wrong with a node, and one frame seen from another."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Finding, Pose, inspect_matrix
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, causes_of, faults_of
from gimbalscope.core.scenes.transforms import express, inverse_affine, nearest_pose
from gimbalscope.core.vectors import AXIS_LETTERS, Array, Vec3
from gimbalscope.formats.code.placing import frame_code
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.scenes.report import doubt_text
from gimbalscope.model.document import Document
from gimbalscope.model.scene import Placed, local_change, place
from gimbalscope.model.sections.given import GivenVector

_NAMED = 4


def badges(placed: Placed, index: int) -> list[str]:
    mirrored, shear, flat = (each[index] for each in placed.faults)
    named = {
        "unsure": index in placed.doubts,
        "zero scale": flat,
        "mirror": mirrored,
        f"shear {math.degrees(shear):.3g}°": shear > SHEAR_TOLERANCE,
    }
    return [name for name, applies in named.items() if applies]


def doubt_about(placed: Placed, node_id: int | None, role: str) -> str:
    """For a node that a result rests on. Empty if its world pose is sure."""
    if node_id is None or placed.index_of[node_id] not in placed.doubts:
        return ""
    cause = placed.nodes[placed.doubts[placed.index_of[node_id]]]
    return f"The pose of {role} is unsure, because of {cause.title}: {cause.unsure}."


def findings(placed: Placed, node_id: int) -> list[Finding]:
    """Each names the node to blame, which is also its `where`."""
    index = placed.index_of[node_id]
    mirrored, shear, flat = (each[index] for each in placed.faults)
    causes, found = causes_of(placed.tree, placed.parent_from_node, index), []

    def scales(culprits: list[int]) -> str:
        owners = ("its own" if i == index else f"{placed.nodes[i].title}'s" for i in culprits[:_NAMED])
        parts = (
            f"{owner} scale {bracketed(placed.poses[i].scale or (1, 1, 1), 4)}"
            for owner, i in zip(owners, culprits, strict=False)
        )
        return " and ".join(parts) + (f" and {len(culprits) - _NAMED} more" if len(culprits) > _NAMED else "")

    def report(kind: str, message: str, culprit: int, size: float | None = None) -> None:
        found.append(Finding(kind, message, size, placed.nodes[culprit].title))

    if (doubted := placed.doubts.get(index)) is not None:
        above = placed.nodes[doubted]
        report("unsure", doubt_text(above.unsure, "" if doubted == index else above.title), doubted)
    if flat:
        cause = scales(causes.flat) if causes.flat else "very uneven scales above it"
        report("zero-scale", f"Flattened by {cause}. Its matrix has no inverse.", (causes.flat or [index])[0])
    elif mirrored and causes.mirror:
        message = (
            f"Mirrored by {scales(causes.mirror)}. Its triangles wind the other way, and no rotation can "
            "undo it."
        )
        report("mirror", message, causes.mirror[0])
    elif causes.mirror:
        report("mirrors-cancel", f"Not mirrored: {scales(causes.mirror)} cancel out.", causes.mirror[0])
    if shear > SHEAR_TOLERANCE and causes.shear is not None:
        degrees, linear = math.degrees(shear), placed.matrix(node_id)[:3, :3]
        a, b = inspect_matrix(linear).sheared_columns
        apart = 90 - math.copysign(degrees, linear[:, a] @ linear[:, b])
        message = (
            f"Sheared by {scales([causes.shear])}, which is uneven and acts on something turned below it. "
            f"Its {AXIS_LETTERS[a]} and {AXIS_LETTERS[b]} stand {apart:.4g}° apart, {degrees:.4g}° "
            "off a right angle."
        )
        report("shear", message, causes.shear, degrees)
    return found


@dataclass(frozen=True, slots=True)
class Loss:
    """A stand-in for a global matrix, and how far it moves the corners of the node's unit cube."""

    pose: Pose
    error: float


def losses(placed: Placed, node_id: int, unit_length: float) -> tuple[Loss | None, Loss | None]:
    """By decomposing the matrix, and by multiplying records. None where nothing is lost."""
    matrix = placed.matrix(node_id)
    corners = (
        np.array([(x, y, z, 2 / unit_length) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
        * unit_length
        / 2
    )
    least = 1e-5 * np.abs(matrix[:3, :3]).max() * unit_length + 1e-12 * np.abs(matrix[:3, 3]).max()

    def loss(pose: Pose) -> Loss | None:
        error = float(np.linalg.norm(corners @ (pose.to_matrix() - matrix).T, axis=1).max())
        return Loss(pose, error) if error > least else None

    return loss(nearest_pose(matrix)), loss(placed.by_parts(node_id))


def stored_matrices(propagated: Document, document: Document) -> Array:
    """What a deferred engine still holds for each node. One that was never propagated has the identity."""
    then, now = place(replace(document, scene=propagated.scene)), place(document)
    indices = [then.index_of.get(node.id, -1) for node in now.nodes]
    return np.concatenate([then.world_from_node, np.eye(4)[None]])[indices]


def is_square(matrix: Array) -> bool:
    return bool(faults_of(matrix).shear <= SHEAR_TOLERANCE)


def shown_vector(document: Document, node_id: int) -> Vec3:
    section = document.hierarchy
    change = local_change(
        document, section.vector.convention, False, place(document).node(node_id).lens is not None
    )
    return (
        change.point(section.vector.xyz)
        if section.kind == "point"
        else change.world.apply(section.vector.xyz)
    )


def target_from_node(document: Document, node_id: int) -> Array:
    placed, target = place(document), document.hierarchy.target
    return inverse_affine(placed.matrix(target), placed.name(target)) @ placed.matrix(node_id)


def expressed(document: Document, node_id: int) -> Vec3:
    kind = document.hierarchy.kind
    assert kind != "node"
    return express(shown_vector(document, node_id), kind, target_from_node(document, node_id))


def expressing_code(document: Document, node_id: int) -> str:
    """The engine's code for what `expressed` or `target_from_node` gives."""
    placed, question = place(document), document.hierarchy
    axes = [placed.matrix(each)[:3, :3] for each in (node_id, question.target)]
    return frame_code(
        document.shown,
        question.kind,
        shown_vector(document, node_id),
        to_world=question.target is None,
        is_scaled=not all(np.allclose(each.T @ each, np.eye(3)) for each in axes),
    )


def set_question(document: Document, node_id: int, vector: Vec3 | None = None, **fields: Any) -> Document:
    given = GivenVector(document.convention, vector or shown_vector(document, node_id))
    return replace(document, hierarchy=replace(document.hierarchy, vector=given, **fields))
