"""What an engine's import settings can cure, and what they cannot."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from gimbalscope.explain.facing.fix import Fix, Step
from gimbalscope.explain.facing.importers import Imported, is_turn, unity_baked
from gimbalscope.explain.facing.subject import Sides, Subject, direction, side_of
from gimbalscope.formats.display.numbers import bracketed, trimmed

_OTHER_WAYS = "Use the exporter's settings, or the code."
_NOTHING = Step("Keep the defaults: it arrives facing forward.")


def _states_axes(subject: Subject) -> bool:
    return subject.asset.stated_axes is not None


def _has_scale(imported: Imported) -> bool:
    return not np.allclose(imported.scale, 1, atol=1e-4)


def _unity_steps(subject: Subject, imported: Imported, sides: Sides) -> Iterator[Step]:
    is_wrong = is_turn(imported.correction(sides)) or imported.is_tipped
    if is_wrong and not _states_axes(subject):
        yield Step(f"No setting turns this format. {_OTHER_WAYS}")
    elif is_wrong:
        baked = unity_baked(subject)
        if is_turn(baked.correction(sides)) or baked.is_tipped:
            words = (
                f"Bake Axis Conversion alone is no cure: it would show {bracketed(baked.angles, 2)} "
                f"and face {baked.faces(sides).front}. In Blender, with the model facing -Y and its rotation "
                "applied, export with:"
            )
            settings = ("Apply Scalings", "FBX All"), ("Forward", "-Y Forward"), ("Up", "Z Up")
            yield Step(words, (*settings, ("Use Space Transform", "off"), ("Apply Transform", "off")))
        yield Step(
            "In Unity, select the file, and on its Model tab:",
            (("Convert Units", "on"), ("Bake Axis Conversion", "on")),
        )


def _unity(subject: Subject, imported: Imported, sides: Sides) -> Fix:
    note = (
        "No import setting takes a scale off an object: Scale Factor changes its size."
        if _has_scale(imported)
        else ""
    )
    return Fix(tuple(_unity_steps(subject, imported, sides)) or (_NOTHING,), "inferred", note)


def _unreal(subject: Subject, imported: Imported, sides: Sides) -> Fix:
    turn, layout = imported.correction(sides), imported.engine.convention.euler
    pitch, yaw, roll = (trimmed(math.degrees(angle), 2) for angle in layout.read_back(turn))
    settings = [("Offset Rotation", f"X {roll}, Y {pitch}, Z {yaw}")] if is_turn(turn) else []
    if _states_axes(subject):
        settings += [("Convert Scene", "on"), ("Force Front X Axis", "off"), ("Convert Scene Unit", "on")]
    note = (
        "The older FBX dialog calls the offset Import Rotation."
        if is_turn(turn) and _states_axes(subject)
        else ""
    )
    if not subject.metres_per_unit:
        note = "If the file counts in metres, also set Offset Uniform Scale to 100."
    return Fix((Step("In the import dialog:", tuple(settings)) if settings else _NOTHING,), "inferred", note)


def _godot(_: Subject, imported: Imported, sides: Sides) -> Fix:
    if imported.faces(sides) == ("+Z", "+Y"):
        words = (
            "No setting turns a model. Godot's manual wants it to face +Z, as this one does. Aim it "
            "with look_at(target, Vector3.UP, true), and move it along basis.z."
        )
        return Fix((Step(words),), "documented")
    is_wrong = is_turn(imported.correction(sides))
    note = "Root Scale changes its size, and leaves the scale on the object." if _has_scale(imported) else ""
    return Fix(
        (Step(f"No import setting turns a model. {_OTHER_WAYS}") if is_wrong else _NOTHING,),
        "documented",
        note,
    )


def _threejs(subject: Subject, imported: Imported, sides: Sides) -> Fix:
    is_wrong = is_turn(imported.correction(sides)) or imported.oversize(subject) != 1
    step = Step(f"Its loaders have no setting for axes or units. {_OTHER_WAYS}") if is_wrong else _NOTHING
    return Fix((step,), "documented")


def _blender(subject: Subject, imported: Imported, sides: Sides) -> Fix:
    if not is_turn(imported.correction(sides)):
        note = "Object > Apply > Rotation & Scale then clears the object's numbers."
        return Fix(
            (_NOTHING,), "documented", note * (is_turn(imported.pose.rotation) or _has_scale(imported))
        )
    if subject.asset.is_scene and not _states_axes(subject):
        return Fix(
            (Step(f"Its importer has no setting for this format's axes. {_OTHER_WAYS}"),), "documented"
        )
    # Blender's Forward is the way that someone looks who faces the model.
    forward, up = (side.lstrip("+") for side in (side_of(-direction(sides.front)), sides.top))
    manual = (("Manual Orientation", "on"),) if _states_axes(subject) else ()
    where = "In File > Import > FBX (Legacy, from Blender 5.0):" if manual else "In the import dialog:"
    return Fix((Step(where, (*manual, ("Forward", forward), ("Up", up))),), "documented")


_RULES: dict[str, Callable[[Subject, Imported, Sides], Fix]] = {
    "unity": _unity,
    "unreal": _unreal,
    "godot": _godot,
    "threejs": _threejs,
    "blender": _blender,
}


def importer_fix(subject: Subject, imported: Imported, sides: Sides) -> Fix:
    return _RULES[imported.engine.id](subject, imported, sides)
