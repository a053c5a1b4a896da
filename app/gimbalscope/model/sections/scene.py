"""The scene that Hierarchy and Camera share."""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from gimbalscope.core.vectors import Vec3
from gimbalscope.formats.text.values import EulerAngles
from gimbalscope.model.sections.given import (
    NO_TURN,
    GivenRotation,
    GivenVector,
    Link,
    Record,
)
from gimbalscope.model.sections.lens import LensSettings


class ModelLink(Record, frozen=True):
    """What stands in for the aircraft."""

    file: Link
    imported: bool  # through the engine's glTF importer, or else with its numbers unchanged


class Window(Record, frozen=True):
    size: tuple[float, float] = (1920.0, 1080.0)  # in physical pixels
    scale_factor: float = 1.0
    ui_scale: float = 1.0


Shape = Literal["box", "sphere", "cone", "aircraft", "sprite"]


ADDED_CAMERA = "Added camera"


class Node(Record, frozen=True, cache_hash=True, omit_defaults=True):
    """Position, rotation and scale are local to the parent."""

    id: int
    name: str
    position: GivenVector
    rotation: GivenRotation
    shape: Shape | None = None
    lens: LensSettings | None = None  # makes the node a camera
    parent: int | None = None
    scale: GivenVector | None = None
    colour: Annotated[str, msgspec.Meta(pattern=r"^#[0-9a-f]{6}\Z")] | None = None
    asset_node: Annotated[int, msgspec.Meta(ge=0)] | None = None  # whose meshes and animation it takes
    undoes_scale: bool = False  # it keeps its parent's scale from its child, as a file's joint asks
    note: str = ""  # where its pose came from
    unsure: str = ""  # why its local pose may not be the engine's

    @property
    def is_added_camera(self) -> bool:
        """It is there for the Camera workspace, and is not part of the file that was opened."""
        return self.lens is not None and self.name == ADDED_CAMERA

    @property
    def title(self) -> str:
        """The name on one short line."""
        return " ".join(self.name[:60].split()) or f"Node {self.id}"


def _prop(node_id: int, shape: Shape, at: Vec3, turn: Vec3) -> Node:
    return Node(
        node_id, shape.capitalize(), GivenVector("math", at), GivenRotation("math", EulerAngles(turn)), shape
    )


class Scene(Record, frozen=True):
    nodes: tuple[Node, ...] = (
        Node(
            1,
            "Camera",
            GivenVector("opengl", (0, 0, 0)),
            GivenRotation("opengl", NO_TURN),
            lens=LensSettings(),
        ),
        _prop(2, "box", (3.4, 1.3, -0.7), (30, 0, 0)),
        _prop(3, "sphere", (2.9, -2.5, -0.7), (0, 0, 0)),
        _prop(4, "cone", (5.9, -0.1, -0.7), (0, 0, 0)),
        _prop(5, "aircraft", (5.0, 1.7, 1.2), (-125, -12, -25)),
        replace(
            _prop(6, "box", (0, 0, 0.82), (0, 0, 30)),
            name="Child",
            parent=2,
            scale=GivenVector("math", (0.45, 0.45, 0.45)),
            colour="#7fb2f0",
        ),
    )
    role: Literal["object", "asset"] = "object"  # how it is carried into another convention
    window: Window = Window()
    ground: float | None = -1.2  # its height, in metres
    asset: Link | None = None
    asset_convention: str = "gltf"  # the axes and unit of the asset's vertices
    joint_states: Link | None = None  # a bag that moves the asset's joints
