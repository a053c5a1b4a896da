"""Carries a pose from one convention's axes to another's: R' = W·R·Lᵀ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from gimbalscope.core.engines.axes import AxisMap
from gimbalscope.core.engines.convention import Convention
from gimbalscope.core.engines.records import CONVENTIONS
from gimbalscope.core.findings import Refused
from gimbalscope.core.rotations.pose import Pose
from gimbalscope.core.rotations.rotation import Rotation
from gimbalscope.core.vectors import Vec3, vec3

Role: TypeAlias = Literal["object", "asset", "camera"]


@dataclass(frozen=True, slots=True)
class AxisChange:
    """Carries values from one convention to another: a rotation R becomes W·R·Lᵀ."""

    world: AxisMap  # W
    body: AxisMap  # L
    length_ratio: float = 1.0

    def __post_init__(self) -> None:
        if self.world.determinant != self.body.determinant:
            raise Refused(
                "mirror",
                f"World map {self.world} with body map {self.body} would make a mirror: "
                "one changes handedness and the other does not.",
            )

    @staticmethod
    def between(
        source: Convention,
        target: Convention,
        role: Role = "object",
        *,
        world: AxisMap | None = None,
        body: AxisMap | None = None,
    ) -> AxisChange:
        """`object` maps right, up and forward onto each other. `asset` goes through glTF as the
        importers do. `camera` also maps the cameras' own look and up axes. `world` and `body` overrule it.
        """
        if world is None and role == "asset":
            world = _from_gltf(target) @ _from_gltf(source).inverse()
        world = world or target.axes.inverse() @ source.axes
        if body is None:
            body = target.camera.body_axes.inverse() @ source.camera.body_axes if role == "camera" else world
        return AxisChange(world, body, source.metres_per_unit / target.metres_per_unit)

    def rotation(self, rotation: Rotation) -> Rotation:
        """Where W = L, the quaternion's w keeps its sign."""
        w, *axis = rotation.to_wxyz()
        turned = Rotation.from_wxyz(w, *self.world.for_axes().apply(axis))
        if self.world == self.body:
            return turned
        return turned * Rotation.from_matrix((self.world @ self.body.inverse()).to_matrix())

    def point(self, point: Sequence[float]) -> Vec3:
        """A world position, in the target's axes and unit."""
        return vec3(self.length_ratio * part for part in self.world.apply(point))

    def scale(self, scale: Sequence[float]) -> Vec3:
        """The same three scales, in the order of the target's body axes."""
        return vec3(scale[index] for index in self.body.sources)

    def pose(self, pose: Pose) -> Pose:
        """Each part by its own rule. A part that is None stays None."""
        position, scale = pose.position and self.point(pose.position), pose.scale and self.scale(pose.scale)
        return Pose(self.rotation(pose.rotation), position, scale)


class _Unchanged(AxisChange):
    """Skips the arithmetic, which a scene of a thousand nodes would notice."""

    def rotation(self, rotation: Rotation) -> Rotation:
        return rotation

    def point(self, point: Sequence[float]) -> Vec3:
        x, y, z = point
        return x, y, z

    def scale(self, scale: Sequence[float]) -> Vec3:
        return self.point(scale)


UNCHANGED: AxisChange = _Unchanged(AxisMap.parse("x,y,z"), AxisMap.parse("x,y,z"))


def default_role(source: Convention, target: Convention) -> Role:
    return "asset" if CONVENTIONS["gltf"].id in (source.id, target.id) else "object"


def _from_gltf(convention: Convention) -> AxisMap:
    """Without an importer, the asset's front goes onto the convention's forward."""
    return convention.from_gltf or convention.axes.inverse() @ CONVENTIONS["gltf"].axes
