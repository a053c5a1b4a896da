"""What each engine's importer makes of a model, at its default settings. docs/facing.md has the evidence."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, Convention, Pose, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.rotations.euler import wrapped
from gimbalscope.core.scenes.transforms import nearest_pose, nearest_pose_like, turning_part
from gimbalscope.core.vectors import Array, Vec3, affine, vec3
from gimbalscope.explain.facing.subject import Sides, Subject, direction, side_of, turn_between

Evidence = Literal["documented", "inferred"]


class Engine(NamedTuple):
    id: str
    front: str  # where a model's front belongs
    why: str

    @property
    def convention(self) -> Convention:
        return CONVENTIONS[self.id]

    @property
    def name(self) -> str:
        return self.convention.name

    @property
    def top(self) -> str:
        return self.convention.axes.axis_name(1)


ENGINES = {
    engine.id: engine
    for engine in (
        Engine("unity", "+Z", "transform.forward and LookAt use +Z"),
        Engine("unreal", "+X", "an actor's forward is +X"),
        Engine("godot", "-Z", "look_at aims -Z"),
        Engine("threejs", "+Z", "a mesh's lookAt aims +Z"),
        Engine("blender", "-Y", "the front view shows the -Y side"),
    )
}
# arcsin(2·√½·√½) in 32 bits, where the product is one step short of 1.
UNITY_QUARTER_TURN = math.degrees(math.asin(1 - 2.0**-24))
_FLIP_X, _FLIP_Y, _FLIP_Z = (np.diag(1 - 2 * axis) for axis in np.eye(3))
_Z_UP_FROM_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_NO_POSE = Pose(Rotation(), (0.0, 0.0, 0.0), (1.0, 1.0, 1.0))
# Less than this is the rounding of a 32-bit file.
NO_ANGLE = math.radians(0.001)


@dataclass(frozen=True, eq=False)
class Imported:
    engine: Engine
    world_from_file: Array  # 3×3, into the engine's axes and unit
    pose: Pose  # in the top object's inspector
    evidence: Evidence
    how: str
    # The rotation of the root that is put in a scene, where that is not the top object itself.
    root: Rotation | None = None
    rounds_quarter_turn: bool = False
    keeps_pose: bool = True  # of a skin

    @property
    def placed_rotation(self) -> Rotation:
        return self.root or self.pose.rotation

    @property
    def scale(self) -> Vec3:
        return self.pose.scale or (1.0, 1.0, 1.0)

    @property
    def angles(self) -> Vec3:
        """In degrees about X, Y and Z, which is the order of all five inspectors."""
        layout = self.engine.convention.euler
        fields = layout.read_back(self.pose.rotation)
        about = {layout.axis_of(f): round(math.degrees(wrapped(fields[f])), 4) for f in range(3)}
        x, y, z = (180.0 if about[axis] == -180 else about[axis] + 0.0 for axis in range(3))
        return math.copysign(UNITY_QUARTER_TURN, x) if self.rounds_quarter_turn and abs(x) == 90 else x, y, z

    @property
    def is_tipped(self) -> bool:
        """It shows a quarter turn about X that swaps its own Y and Z, whichever way it then faces."""
        matrix = np.abs(self.pose.rotation.to_matrix())
        return (
            bool(max(matrix[1, 2], matrix[2, 1]) > math.cos(NO_ANGLE)) and abs(abs(self.angles[0]) - 90) < 1
        )

    def size(self, bounds: Array) -> Vec3 | None:
        """Of the file's box, unless the importer sets that askew or poses it otherwise."""
        spread = np.abs(self.world_from_file)
        is_square = np.allclose(spread.sum(axis=0), spread.max(axis=0), rtol=1e-5, atol=0)
        return vec3(spread @ np.ptp(bounds, axis=0)) if is_square and self.keeps_pose else None

    def carry(self, side: str) -> Array:
        """One of the file's directions in the engine's axes."""
        return np.asarray(turning_part(self.world_from_file) @ direction(side))

    def faces(self, sides: Sides) -> Sides:
        return Sides(*(side_of(self.carry(side)) for side in sides))

    def stance(self, sides: Sides) -> str:
        """How it stands there, in a few words."""
        engine, (front, top) = self.engine, self.faces(sides)
        if top != engine.top:
            if front[1] == engine.top[1]:
                return "Lies on its back" if front == engine.top else "Lies on its face"
            return "Stands on its head" if top[1] == engine.top[1] else "Lies on its side"
        if front == engine.front:
            return "Faces forward"
        return "Faces backward" if front[1] == engine.front[1] else "Faces sideways"

    def correction(self, sides: Sides) -> Rotation:
        """The turn in the engine's world that puts the front and top where they belong."""
        wanted = map(direction, (self.engine.front, self.engine.top))
        return turn_between(self.carry(sides.front), self.carry(sides.top), *wanted)

    def oversize(self, subject: Subject) -> float:
        """How many times larger it is than the file says."""
        metres = np.linalg.norm(self.world_from_file[:, 0]) * self.engine.convention.metres_per_unit
        return significant(metres / subject.metres_per_unit, 6) if subject.metres_per_unit else 1.0

    def zeroed(self) -> "Imported":
        """After code has set the rotation of what was put in the scene to none."""
        undone = self.placed_rotation.inverse().to_matrix() @ self.world_from_file
        if self.root:
            return replace(self, world_from_file=undone, root=Rotation())
        return replace(self, world_from_file=undone, pose=replace(self.pose, rotation=Rotation()))


def is_turn(rotation: Rotation) -> bool:
    return rotation.angle_to(Rotation()) > NO_ANGLE


def _as_stored(subject: Subject, world_from_file: Array, mesh_from_file: Array, matrix: Array) -> Pose:
    """The top object, once its vertices have gone through `mesh_from_file`. Its scale keeps its signs."""
    signs = vec3(np.abs(mesh_from_file) @ ((subject.node.pose or _NO_POSE).scale or (1, 1, 1)))
    local = affine(world_from_file) @ matrix @ affine(np.linalg.inv(mesh_from_file))
    return nearest_pose_like(local, Pose(Rotation(), None, signs))


def _mirror_in_all(matrix: Array) -> Pose:
    """Blender and Godot show a mirror as three negative scales."""
    sign = -1.0 if np.linalg.det(matrix) < 0 else 1.0
    return nearest_pose_like(matrix, Pose(Rotation(), None, (sign, sign, sign)))


def _at_pivot(subject: Subject) -> Array:
    """The top object's matrix, for an importer that moves an object's origin onto its pivot."""
    return affine(subject.node.matrix[:3, :3], subject.pivot)


def _unit(subject: Subject) -> float:
    """FBX counts in centimetres unless it says otherwise."""
    return subject.metres_per_unit or 0.01


def _wrapper(subject: Subject) -> Rotation | None:
    return None if subject.is_alone else Rotation()


def _unity_fbx(subject: Subject) -> Imported:
    world = _FLIP_X @ subject.y_up_from_file * _unit(subject)
    pose = _as_stored(subject, world, _FLIP_X * _unit(subject), _at_pivot(subject))
    how = (
        "Convert Units gives metres, and the change of axes goes on the top object (Unity's manual). "
        "That X is negated, and the rounding to 89.98, are inferred."
    )
    return Imported(
        ENGINES["unity"], world, pose, "inferred", how, _wrapper(subject), subject.written_by("Blender")
    )


def unity_baked(subject: Subject) -> Imported:
    """With Bake Axis Conversion. Users report that it turns a model round, so it negates Z and not X."""
    world = _FLIP_Z @ subject.y_up_from_file * _unit(subject)
    pose = _as_stored(subject, world, world, _at_pivot(subject))
    return replace(_unity_fbx(subject), world_from_file=world, pose=pose)


def _unity_gltf(subject: Subject) -> Imported:
    pose = _as_stored(subject, _FLIP_X, _FLIP_X, subject.node.matrix)
    how = "Unity needs a package for glTF. glTFast and UnityGLTF negate X (their source)."
    return Imported(ENGINES["unity"], _FLIP_X, pose, "documented", how, _wrapper(subject))


def _unity_obj(_: Subject) -> Imported:
    return Imported(ENGINES["unity"], _FLIP_X, _NO_POSE, "inferred", "X is negated, and a unit is a metre.")


def _unreal(subject: Subject, conversion: str) -> Imported:
    world = _FLIP_Y @ _Z_UP_FROM_Y_UP @ subject.y_up_from_file * (100 * _unit(subject))
    how = f"{conversion} Every transform goes into the vertices, so the actor shows none."
    if subject.has_bones:
        how = f"{conversion} The actor shows no transform; the root bone takes the top object's."
    return Imported(ENGINES["unreal"], world, _NO_POSE, "inferred", how, Rotation())


def _unreal_fbx(subject: Subject) -> Imported:
    return _unreal(
        subject,
        "Convert Scene turns the front to -Y, and Convert Scene Unit gives centimetres (Unreal's reference). "
        "That both are on, and that Y is then negated, is inferred.",
    )


def _unreal_gltf(subject: Subject) -> Imported:
    return _unreal(subject, "Y and Z are swapped, and metres become centimetres.")


def _unreal_obj(_: Subject) -> Imported:
    how = "The numbers are taken as centimetres with Z up, and Y is negated."
    return Imported(ENGINES["unreal"], _FLIP_Y, _NO_POSE, "inferred", how, Rotation())


def _godot_fbx(subject: Subject) -> Imported:
    unit, y_up = _unit(subject), subject.y_up_from_file
    has_one_pivot = np.allclose(subject.stored("RotationPivot"), subject.stored("ScalingPivot"))
    matrix = _at_pivot(subject) if has_one_pivot else subject.node.matrix
    pose = _mirror_in_all(affine(y_up * unit) @ matrix @ affine(np.eye(3) / unit))
    how = (
        "Godot 4.3 and later have ufbx turn the top objects to Y up, and convert the file's unit to metres. "
        "An object's own scale stays (its source; ufbx was run with those options)."
    )
    return Imported(ENGINES["godot"], y_up * unit, pose, "documented", how, Rotation())


def _godot_unchanged(subject: Subject) -> Imported:
    pose, how = _mirror_in_all(subject.node.matrix), "Godot keeps the numbers as they are (its manual)."
    return Imported(ENGINES["godot"], np.eye(3), pose, "documented", how, Rotation())


def _threejs_fbx(subject: Subject) -> Imported:
    node, turn = subject.node, Rotation.about(0, -math.pi / 2 if subject.axes.up[1] == "Z" else 0)
    how = "FBXLoader ignores the unit, and turns its root by -90° about X if Z is up (r188 was run)."
    imported = Imported(
        ENGINES["threejs"], turn.to_matrix(), nearest_pose(node.matrix), "documented", how, turn
    )
    if not subject.is_alone or node.surfaces or node.is_bone:
        return imported
    # A lone group is itself the loader's root, so that turn replaces its own.
    pose = replace(imported.pose, rotation=turn) if is_turn(turn) else imported.pose
    world = (pose.rotation * imported.pose.rotation.inverse()).to_matrix()
    return replace(imported, world_from_file=world, pose=pose, root=None)


def _threejs_unchanged(subject: Subject) -> Imported:
    pose = _as_stored(subject, np.eye(3), np.eye(3), subject.node.matrix)
    how = "Its loader keeps the numbers as they are (r188 was run)."
    return Imported(ENGINES["threejs"], np.eye(3), pose, "documented", how, Rotation())


def _blender(subject: Subject, world: Array, pose: Pose, how: str) -> Imported:
    how += " (5.0 was run). A model there faces -Y, toward the Front view, which looks along +Y."
    return Imported(ENGINES["blender"], world, pose, "documented", how, _wrapper(subject))


def _blender_fbx(subject: Subject) -> Imported:
    world = _Z_UP_FROM_Y_UP @ subject.y_up_from_file * _unit(subject)
    # A bone at the top gets a new armature, which holds only the conversion.
    matrix = np.eye(4) if subject.node.is_bone else _at_pivot(subject)
    pose = _mirror_in_all(affine(world) @ matrix)
    imported = _blender(subject, world, pose, "The change to Z up and to metres goes on the top objects")
    if not subject.has_bones:
        return imported
    how = f"{imported.how} It shows a skin in its bind pose; the picture has the pose that was saved."
    return replace(imported, how=how, keeps_pose=False)


def _blender_gltf(subject: Subject) -> Imported:
    matrix = np.eye(4) if subject.node.is_bone else subject.node.matrix
    pose = _as_stored(subject, _Z_UP_FROM_Y_UP, _Z_UP_FROM_Y_UP, matrix)
    return _blender(subject, _Z_UP_FROM_Y_UP, pose, "Vertices and transforms are both changed to Z up")


def _blender_obj(subject: Subject) -> Imported:
    pose = nearest_pose(affine(_Z_UP_FROM_Y_UP))
    return _blender(subject, _Z_UP_FROM_Y_UP, pose, "Y is taken as up, and the object is turned to suit")


def _blender_stl(subject: Subject) -> Imported:
    return _blender(subject, np.eye(3), _NO_POSE, "The numbers are kept, so Z is up")


_IMPORTERS: dict[str, tuple[Callable[[Subject], Imported], ...]] = {
    "fbx": (_unity_fbx, _unreal_fbx, _godot_fbx, _threejs_fbx, _blender_fbx),
    "gltf": (_unity_gltf, _unreal_gltf, _godot_unchanged, _threejs_unchanged, _blender_gltf),
    "obj": (_unity_obj, _unreal_obj, _godot_unchanged, _threejs_unchanged, _blender_obj),
    "stl": (_threejs_unchanged, _blender_stl),
}


def imports_of(subject: Subject) -> dict[str, Imported]:
    """By engine. One that has no importer for the format is left out."""
    return {each.engine.id: each for each in (rule(subject) for rule in _IMPORTERS[subject.asset.format])}
