"""How to export a model from Blender so that it arrives facing forward, with no rotation and a scale of 1."""

import math
from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from gimbalscope.core import Rotation
from gimbalscope.explain.facing.fix import Fix, Step
from gimbalscope.explain.facing.importers import Imported, is_turn
from gimbalscope.explain.facing.subject import Sides, Subject, direction, turn_between
from gimbalscope.explain.facing.symptoms import Symptom

# The side in Blender that each importer, at its defaults, brings to where a front belongs.
_FRONT_IN_BLENDER = {"unity": "-Y", "unreal": "+X", "godot": "+Y", "threejs": "-Y", "blender": "-Y"}
_OPENING = """\
import bpy
from math import radians
from mathutils import Matrix

bpy.ops.object.select_all(action='DESELECT')
for obj in bpy.context.view_layer.objects:
    obj.select_set(obj.type in {'MESH', 'ARMATURE', 'EMPTY'})
tops = [obj for obj in bpy.context.selected_objects if not obj.parent]"""
_UPDATE = "bpy.context.view_layer.update()"
_APPLY = "bpy.ops.object.transform_apply(location=False, rotation=True, scale=True, isolate_users=True)"
_IN_OTHER_PROGRAMS = {
    "Maya": "In Maya itself: turn it to face {front} with +Y up, then Modify > Freeze Transformations.",
    "3ds Max": "In 3ds Max itself: Reset XForm, then turn only the pivot by 90° about X (Affect Pivot Only).",
}
_FRONT_IN_MAYA = {"-Y": "+Z", "+Y": "-Z", "+X": "+X"}


def quarter_turns(rotation: Rotation) -> list[tuple[int, int]]:
    """At most two turns about the world's axes, as axis and degrees, that make one of the cube's 24."""
    single = list(product((0, 1, 2), (90, -90, 180)))
    for turns in ((), *product(single), *product(single, single)):
        total = Rotation()
        for axis, degrees in turns:
            total = Rotation.about(axis, math.radians(degrees)) * total
        if not is_turn(total.inverse() * rotation):
            return list(turns)
    raise ValueError("It is not made of quarter turns.")


def _turn(turns: list[tuple[int, int]]) -> tuple[str, str]:
    """As keys to press, and as a script."""
    keys = ", then ".join(f"R {'XYZ'[axis]} {degrees}" for axis, degrees in turns)
    matrix = " @ ".join(
        f"Matrix.Rotation(radians({degrees}), 4, '{'XYZ'[axis]}')" for axis, degrees in turns[::-1]
    )
    return (
        keys,
        f"for obj in tops:\n    obj.matrix_world = {matrix} @ obj.matrix_world\n{_UPDATE}",
    )


def _fbx(engine: str, *, bakes: bool) -> Step:
    # Unreal counts in centimetres, which is what All Local writes.
    scalings, option = ("All Local", "NONE") if engine == "unreal" else ("FBX All", "ALL")
    settings = (
        ("Apply Scalings", scalings),
        ("Forward", "-Z Forward"),
        ("Up", "Y Up"),
        ("Apply Unit", "on"),
        ("Use Space Transform", "on"),
        ("Apply Transform", "on" if bakes else "off"),
    )
    script = (
        "bpy.ops.export_scene.fbx(\n"
        f"    filepath=bpy.path.abspath('//fixed.fbx'), apply_scale_options='FBX_SCALE_{option}',\n"
        "    axis_forward='-Z', axis_up='Y', apply_unit_scale=True,\n"
        f"    use_space_transform=True, bake_space_transform={bakes})"
    )
    return Step("File > Export > FBX, and under Transform:", settings, script)


_GLTF = Step(
    "File > Export > glTF 2.0, and under Transform:",
    (("+Y Up", "on"),),
    "bpy.ops.export_scene.gltf(filepath=bpy.path.abspath('//fixed.glb'), export_yup=True)",
)


def _writes_fbx(subject: Subject, engine: str) -> bool:
    """Whether to export FBX rather than glTF.

    A scene keeps its own format, and a bare mesh takes the one that the engine reads best.
    """
    return bool(subject.asset.stated_axes or subject.asset.assumed_axes) or (
        not subject.asset.is_scene and engine in ("unity", "unreal")
    )


def _is_flat(subject: Subject) -> bool:
    """Apply Transform spoils armatures, animation, and objects below an object's children."""
    nodes = subject.asset.nodes
    is_deep = any(node.parent >= 0 and nodes[node.parent].parent >= 0 for node in nodes)
    return not (subject.has_bones or subject.asset.animations or is_deep)


def _recentre(subject: Subject) -> Step:
    if subject.node.surfaces and subject.is_alone:
        return Step(
            "Object > Set Origin > Origin to Geometry, then Object > Clear > Location.",
            script="bpy.ops.object.origin_set(type='ORIGIN_GEOMETRY', center='BOUNDS')\n"
            "for obj in tops:\n    obj.location = (0, 0, 0)\nbpy.context.view_layer.update()",
        )
    return Step(
        "Move it onto the world's origin, then Object > Apply > Location.",
        script="meshes = [obj for obj in bpy.context.selected_objects if obj.type == 'MESH']\n"
        "points = [obj.matrix_world @ vertex.co for obj in meshes for vertex in obj.data.vertices]\n"
        "centre = sum(points[1:], points[0]) / len(points)\n"
        "for obj in tops:\n    obj.location -= centre\nbpy.context.view_layer.update()\n"
        "bpy.ops.object.transform_apply(location=True, rotation=False, scale=False, isolate_users=True)",
    )


def _steps(subject: Subject, blender: Imported, engine: str, sides: Sides, kinds: set[str]) -> Iterator[Step]:
    wanted, now = _FRONT_IN_BLENDER[engine], blender.faces(sides)
    as_fbx = _writes_fbx(subject, engine)
    # The exporter adds -90° about X. It is either baked, or cancelled by +90° left on the objects.
    is_turned_back = as_fbx and engine in ("unity", "godot", "threejs")
    bakes = is_turned_back and _is_flat(subject)
    if subject.is_keyed:  # its keys would undo any turn, and leave the turned vertices lying flat
        yield _fbx(engine, bakes=False) if as_fbx else _GLTF
        return
    if "far-pivot" in kinds:
        yield _recentre(subject)
    turn = turn_between(*map(direction, (*now, wanted, "+Z")))
    if is_turn(turn):
        keys, script = _turn(quarter_turns(turn))
        yield Step(f"Select all of it, and turn it to face {wanted} with +Z up: type {keys}.", script=script)
    if is_turned_back and not bakes:
        (down, tip), (up, raise_again) = _turn([(0, -90)]), _turn([(0, 90)])
        words = (
            f"Select all of it, and type {down} to turn it. Choose Object > Apply > Rotation & Scale. "
            f"Then type {up}, and do not apply that."
        )
        yield Step(words, script="\n".join([tip, _APPLY, raise_again]))
    elif (
        is_turn(turn)
        or is_turn(blender.pose.rotation)
        or "mirror" in kinds
        or not np.allclose(blender.scale, 1, atol=1e-5)
    ):
        yield Step("With all of it selected: Object > Apply > Rotation & Scale.", script=_APPLY)
    yield _fbx(engine, bakes=bakes) if as_fbx else _GLTF


def _notes(subject: Subject, blender: Imported, engine: str, sides: Sides) -> Iterator[str]:
    now = blender.faces(sides)
    if subject.is_keyed:
        yield (
            f"This cures only a scale from the export, and no rotation: {subject.name} itself has keys, "
            "which would undo Apply Rotation. Use the Importer or Code fix for that, or first move those "
            "keys to a root bone or a child."
        )
        return
    if subject.written_by("Blender"):
        yield f"These are for a Blender scene in which it faces {now.front}, with {now.top} up."
    else:
        yield "First import the file into an empty Blender scene."
    if subject.asset.animations:
        yield (
            "Play it afterwards: applying a scale does not scale position keys, and any keys on the top "
            "object undo the turn."
        )
    for program, words in _IN_OTHER_PROGRAMS.items():
        if subject.written_by(program):
            yield words.format(front=_FRONT_IN_MAYA[_FRONT_IN_BLENDER[engine]]) + " That is inferred."


def exporter_fix(
    subject: Subject, imports: Mapping[str, Imported], engine: str, sides: Sides, symptoms: list[Symptom]
) -> Fix:
    blender = imports["blender"]
    steps = tuple(_steps(subject, blender, engine, sides, {symptom.kind for symptom in symptoms}))
    script = "\n".join([_OPENING, *(step.script for step in steps)])
    return Fix(steps, "documented", " ".join(_notes(subject, blender, engine, sides)), script)
