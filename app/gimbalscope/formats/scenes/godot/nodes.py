"""A node of Godot's scene tree, and what its inspector shows for it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gimbalscope.core import CONVENTIONS, EulerOrder, Pose, Refused, Rotation, batch
from gimbalscope.core.digits import significant
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, faults_of
from gimbalscope.core.vectors import Array, Vec3, vec3
from gimbalscope.formats.scenes.asset import AssetCamera, Stored
from gimbalscope.formats.scenes.engines.parts import Clip, Part, checked_camera
from gimbalscope.formats.scenes.engines.project import Project
from gimbalscope.formats.scenes.godot.text import Value

_GODOT = CONVENTIONS["godot"]
_ORDERS = dict(enumerate(map(EulerOrder.parse, ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"))))
_USUAL_ORDER = _ORDERS[2]
_ROUNDING = 3e-6  # of a length, from a basis with six digits
_SPATIAL = re.compile(
    r"(?!NavigationAgent)\w+3D|CSG\w+|ARVR\w+|Decal|FogVolume|GridMap|Lightmap(GI|Probe)|VoxelGI|RootMotionView"
    r"|ReflectionProbe|OpenXR\w+"
    # Godot 3's names
    r"|Spatial|Area|BakedLightmap|BoneAttachment|Collision(Shape|Polygon)|GIProbe|ImmediateGeometry|Listener"
    r"|Navigation|Path|PathFollow|PhysicalBone|ProximityGroup|RayCast|RemoteTransform|Skeleton|SpringArm"
    r"|VehicleWheel|Visibility(Enabler|Notifier)|\w*(Body|Camera|Joint|Light|MeshInstance|Particles)"
)
_NOT_SPATIAL = re.compile(
    r"Node|Control|CanvasLayer|Timer|WorldEnvironment|Window|Panel|Label|Animation\w+|NavigationAgent\w*"
    r"|\w*(2D|Container|Viewport|Rect|Button)|Multiplayer\w+|AudioStreamPlayer"
)


def loosely(name: str) -> str:
    """Godot's versions clean up a model's names in different ways."""
    return re.sub(r"[\W_]", "", name).casefold()


@dataclass(eq=False)
class GodotNode(Part):
    """A bone is one too. `parent` carries its transform; `above` and `named` are what paths follow."""

    kind: str = ""  # empty if unknown
    is_godot_3: bool = False
    properties: dict[str, Value] = field(default_factory=dict)  # in the order that they are set
    above: "GodotNode | None" = None
    named: dict[str, "GodotNode"] = field(default_factory=dict)
    imported: dict[str, "GodotNode"] = field(default_factory=dict)  # from a model, by their loose names
    bones: list["GodotNode"] = field(default_factory=list)
    bone_named: dict[str, "GodotNode"] = field(default_factory=dict)
    rest: Pose | None = None  # of a bone in Godot 3, whose keys are relative to it
    unique: dict[str, "GodotNode"] = field(default_factory=dict)  # its scene's %names
    clips: list[Clip] = field(default_factory=list)  # of a model's AnimationPlayer
    instance: str = ""

    def adopt(self, child: "GodotNode") -> "GodotNode":
        self.named.setdefault(child.name, child)
        child.above = self
        return child.hang_from(self)

    def child(self, name: str) -> "GodotNode | None":
        return self.named.get(name) or (self.imported.get(loosely(name)) if self.imported else None)

    def bone(self, name: str) -> "GodotNode | None":
        return self.bone_named.get(name) or self.bone_named.get(loosely(name))

    def find(self, path: str) -> "GodotNode | None":
        node: GodotNode | None = self
        for name in path.split("/"):
            if node and name not in ("", "."):
                node = node.above if name == ".." else node.unique.get(name) or node.child(name)
        return None if path.startswith("/") else node

    def assign(self, properties: dict[str, Value]) -> None:
        for name, value in properties.items():
            self.properties.pop(name, None)
            self.properties[name] = value

    def number(self, name: str, default: float) -> float:
        return value.number if (value := self.properties.get(name)) else default

    def text(self, name: str) -> str:
        return value.string if (value := self.properties.get(name)) else ""

    @property
    def is_player(self) -> bool:
        has_clips = not self.kind and any(
            name.startswith(("libraries", "anims/")) for name in self.properties
        )
        return has_clips or self.kind == "AnimationPlayer"

    @property
    def is_spatial(self) -> bool:
        """A class from an extension is known only by its transform."""
        if self.is_bone or not self.kind:
            return not self.is_player
        stored = self.properties.get("transform")
        return bool(_SPATIAL.fullmatch(self.kind) or (stored and not stored.text.startswith("Transform2D")))

    @property
    def is_known(self) -> bool:
        return self.is_spatial or bool(_NOT_SPATIAL.fullmatch(self.kind))

    @property
    def order(self) -> EulerOrder:
        if (number := self.number("rotation_order", 2)) not in _ORDERS:
            raise Refused("damaged", f"The rotation_order of {self.name} is none of 0 to 5.")
        return _ORDERS[int(number)]

    def euler_radians(self) -> Vec3:
        """About X, Y and Z, in its own order."""
        if self.order == _USUAL_ORDER:
            return _GODOT.euler.from_rotation(self.pose.rotation)
        turns = self.pose.rotation.to_euler(self.order)
        return vec3(turns[self.order.axes.index(axis)] for axis in "XYZ")


def matrices_of(rows: Array) -> Array:
    """From rows of twelve numbers: the basis row by row, and then the origin."""
    matrices = np.tile(np.eye(4), (len(rows), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = rows[:, :9].reshape(-1, 3, 3), rows[:, 9:]
    return matrices


def taken_apart(matrices: Array) -> tuple[Array, Array]:
    """Quaternions and scales. For a mirror Godot makes all three scales negative."""
    linear = matrices[:, :3, :3]
    scales = np.linalg.norm(linear, axis=1) * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None]
    left, _, right = np.linalg.svd(linear / np.where(scales == 0, 1, scales)[:, None])
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    return batch.from_matrix(left @ right), scales


def orthonormalised(linear: Array) -> Array:
    """As Godot does it: X keeps its direction, and Y its plane. A mirror stays one."""
    axes, upper = np.linalg.qr(linear)
    return np.asarray(axes * np.where(upper.diagonal() < 0, -1, 1))


def _even(scale: list[float]) -> Vec3:
    """Rounding alone must not show up as an uneven scale, and so as shear below it."""
    is_even = max(scale) - min(scale) <= _ROUNDING * abs(scale[0]) and len(set(scale)) > 1
    return vec3([significant(sum(scale) / 3, 6)] * 3 if is_even else scale)


def give_transforms(nodes: Sequence[Part], transforms: Sequence[Value]) -> None:
    if nodes:
        give_matrices(nodes, matrices_of(np.array([each.numbers(12) for each in transforms])))


def give_matrices(nodes: Sequence[Part], matrices: Array) -> None:
    turns, scales = taken_apart(matrices)
    sheared = faults_of(matrices).shear > 10 * SHEAR_TOLERANCE
    for node, matrix, turn, scale, is_sheared in zip(nodes, matrices, turns, scales, sheared, strict=True):
        position = vec3(matrix[:3, 3].tolist())
        node.pose = Pose(Rotation.from_wxyz(*turn.tolist()), position, _even(scale.tolist()))
        node.sheared = matrix if is_sheared else None


def set_part(node: GodotNode, name: str, value: Value) -> None:
    """The editor saves only `transform`, but Godot takes these too. Any other name is passed over."""
    if name in ("position", "translation"):
        node.pose = replace(node.pose, position=vec3(value.numbers(3)))
        if node.sheared is not None:
            node.sheared[:3, 3] = node.pose.position
        return
    if name == "scale":
        node.pose = replace(node.pose, scale=vec3(value.numbers(3)))
    elif name == "quaternion":
        node.pose, node.angles = (
            replace(node.pose, rotation=Rotation.from_xyzw(*value.numbers(4).tolist())),
            None,
        )
    elif name in ("rotation", "rotation_degrees"):
        radians = value.numbers(3) * (1 if name == "rotation" else math.pi / 180)
        turn = Rotation.from_euler(
            node.order, *(float(radians["XYZ".index(axis)]) for axis in node.order.axes)
        )
        node.pose = replace(node.pose, rotation=turn)
        node.angles = vec3(np.degrees(radians)) if node.order == _USUAL_ORDER else None
    elif name == "basis":
        give_matrices([node], matrices_of(np.r_[value.numbers(9), node.matrix[:3, 3]][None]))
        node.angles = None
        return
    else:
        return
    node.sheared = None


def place(nodes: Sequence[GodotNode]) -> None:
    """What a node's properties do not say stays as its model has it."""
    stored = [node for node in nodes if "transform" in node.properties]
    give_transforms(stored, [node.properties["transform"] for node in stored])
    for node in nodes:
        names = list(node.properties)
        for name in names[names.index("transform") if "transform" in node.properties else 0 :]:
            set_part(node, name, node.properties[name])


def describe(node: GodotNode) -> None:
    """Its angles, and what the file holds for it."""
    rows = [Stored(*row) for row in (("Type", node.kind), ("Instance of", node.instance)) if row[1]]
    if node.sheared is not None:
        squared = orthonormalised(node.sheared[:3, :3])
        node.pose = replace(node.pose, rotation=Rotation.from_matrix(squared * np.linalg.det(squared)))
        node.shown_scale = node.pose.scale
    if node.parent is node.above or node.is_bone:  # an attachment's pose is shown in its skeleton's frame
        node.angles = node.angles or vec3(map(math.degrees, _GODOT.euler.from_rotation(node.pose.rotation)))
    if node.angles and node.sheared is not None:
        rows += [Stored("Rotation", node.angles, "°"), Stored("Scale", node.pose.scale or ())]
    if node.order != _USUAL_ORDER:
        rows.append(
            Stored(f"Rotation, in {node.order.axes}", vec3(map(math.degrees, node.euler_radians())), "°")
        )
    if node.text("visible") == "false":
        rows.append(Stored("visible", "false, so it is not drawn"))
    node.stored = (*rows, *node.stored)


def camera_of(node: GodotNode, project: Project) -> AssetCamera | None:
    if not node.kind.endswith(("Camera3D", "Camera")):
        return None
    fov, far = (70, 100) if node.is_godot_3 else (75, 4000)
    projection, keeps_width = node.number("projection", 0), node.number("keep_aspect", 1) == 0
    shifted = node.number("h_offset", 0) or node.number("v_offset", 0) or projection == 2
    if shifted or "attributes" in node.properties:
        message = "Offsets, a frustum and attributes are not applied, so pixels may differ, for: {}."
        project.note("lens", message, node.name)
    if keeps_width:
        project.note("lens", "The width is kept, so a window of 16:9 was assumed for: {}.", node.name)
    shrink, angle = 9 / 16 if keeps_width else 1, math.radians(node.number("fov", fov))
    camera = AssetCamera(
        None if projection == 1 else 2 * math.atan(shrink * math.tan(angle / 2)) if keeps_width else angle,
        shrink * node.number("size", 1),
        None,
        node.number("near", 0.05),
        node.number("far", far),
        is_main=node.text("current") == "true",
    )
    return checked_camera(camera, node.name, project)
