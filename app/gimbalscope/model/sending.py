"""Where a pose can be sent, so that workspaces need not know one another. The numbers are kept."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gimbalscope.core import Pose
from gimbalscope.formats.code.writers import native_code
from gimbalscope.formats.text.values import QuaternionParts
from gimbalscope.model import camera, explain, motion, nodes, rotation
from gimbalscope.model.document import Document
from gimbalscope.model.sections.given import GivenRotation


class Destination(NamedTuple):
    title: str
    workspace: str
    receive: Callable[[Document, Pose], Document]
    view: str = ""


def _to_rotation(document: Document, pose: Pose) -> Document:
    turned = rotation.set_value(document, QuaternionParts(*pose.rotation.to_wxyz()))
    return rotation.set_placement(turned, pose.position, pose.scale)


def to_camera(document: Document, pose: Pose) -> Document:
    parts = QuaternionParts(*pose.rotation.to_wxyz())
    turned = camera.in_world(document, lambda free: camera.set_rotation(free, parts))
    return turned if pose.position is None else camera.move_to(turned, pose.position)


def _to_motion(name: motion.Listed, document: Document, pose: Pose) -> Document:
    return motion.add_item(
        document, name, GivenRotation(document.convention, QuaternionParts(*pose.rotation.to_wxyz()))
    )


def _to_hierarchy(document: Document, pose: Pose) -> Document:
    return nodes.set_pose(nodes.add(document, "aircraft", None), nodes.next_id(document), pose)


def _to_explain(side: str, document: Document, pose: Pose) -> Document:
    text = native_code(pose, document.shown)
    return explain.set_side(document, side, convention=document.convention, text=text)


DESTINATIONS = (
    Destination("Rotation", "rotation", _to_rotation),
    Destination("Motion, as a step", "motion", partial(_to_motion, "steps"), "compose"),
    Destination("Motion, as a key", "motion", partial(_to_motion, "keys"), "interpolate"),
    Destination("Hierarchy, as a new node", "hierarchy", _to_hierarchy),
    Destination("Camera", "camera", to_camera),
    *(
        Destination(f"Explain, as {side.upper()}", "explain", partial(_to_explain, side))
        for side in explain.SIDES
    ),
)
