"""The well-known symptoms of an imported model, each with its cause."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Finding, Rotation, Tree
from gimbalscope.core.digits import significant
from gimbalscope.core.scenes.hierarchy import causes_of, faults_of
from gimbalscope.core.vectors import Array
from gimbalscope.explain.facing.importers import Imported
from gimbalscope.explain.facing.subject import Sides, Subject
from gimbalscope.formats.display.numbers import bracketed, shortened, trimmed

_UNITS = {0.001: "millimetres", 0.01: "centimetres", 0.0254: "inches", 0.3048: "feet", 1.0: "metres"}
_UNIT_SCALES = (100, 0.01, 1000, 0.001, 2.54, 0.0254, 1 / 0.0254)
_LEAST_WITH_100 = 10  # a smaller scale is as likely to be all the object's own


class Symptom(NamedTuple):
    kind: str
    title: str
    cause: str
    size: float
    where: str
    engines: tuple[str, ...] = ()  # the ids of those that show it; empty if all do

    def shows_in(self, engine: str) -> bool:
        return not self.engines or engine in self.engines

    def to_finding(self) -> Finding:
        return Finding(self.kind, f"{self.title}. {self.cause}", self.size, self.where)


def _listed(imports: list[Imported], verb: str) -> str:
    *others, last = (each.engine.name for each in imports)
    return f"{', '.join(others)} and {last} {verb}" if others else f"{last} {verb}s"


def _ids(imports: list[Imported]) -> tuple[str, ...]:
    return tuple(each.engine.id for each in imports)


def _unit_name(subject: Subject) -> str:
    unit = significant(subject.metres_per_unit or 1, 6)
    return _UNITS.get(unit, f"units of {unit:g} m")


def quarter_turn(subject: Subject, imports: Mapping[str, Imported], engine: str = "") -> Iterator[Symptom]:
    """As one engine shows it, or else as the first that does."""
    tipped, name = [each for each in imports.values() if each.is_tipped], subject.name
    if subject.node.is_bone:  # a bone's turn says where it points; Blender adds an armature of its own
        tipped = [each for each in tipped if each.engine.id == "blender"]
    first = next((each for each in tipped if engine in ("", each.engine.id)), None)
    if not first or not subject.asset.is_scene:
        return
    if first.engine.id == "blender":
        cause = "The file has Y up and Blender has Z up. Its importer turns the object, but not its vertices."
    elif subject.axes.up[1] == "Z":
        cause = f"The file has Z up. The importer turns {name} to Y up, but not its vertices."
    elif subject.written_by("Blender"):
        cause = f"Blender has Z up and the file says Y up. The exporter turned {name}, but not its vertices."
    else:
        cause = (
            f"{name} has this turn in the file. Usually the vertices are still those of a program with Z up."
        )
    cause += " It stands upright until code sets its rotation, and then it tips over."
    if first.rounds_quarter_turn:
        cause += " The missing 0.02° is only 32-bit rounding at gimbal lock."
    angle = first.angles[0]
    alike = [each for each in tipped if each.angles[0] == angle]
    title = f"{_listed(alike, 'show')} {trimmed(angle, 2)}° about X"
    yield Symptom("axis-rotation", title, cause, angle, name, _ids(tipped))


def _unit_scale(imported: Imported) -> float | None:
    sizes = np.abs(imported.scale)
    return next((known for known in _UNIT_SCALES if np.allclose(sizes, known, rtol=1e-4, atol=0)), None)


def _scales(subject: Subject, imports: Mapping[str, Imported]) -> Iterator[Symptom]:
    name, unit = subject.name, _unit_name(subject)
    for scale in dict.fromkeys(filter(None, map(_unit_scale, imports.values()))):
        alike = [each for each in imports.values() if _unit_scale(each) == scale]
        if _ids(alike) == ("blender",):
            cause = f"The file counts in {unit}. Blender's importer scales the object, but not its vertices."
        elif scale == 100 and subject.written_by("Blender") and unit == "centimetres":
            cause = (
                f"Blender counts in metres and the file in centimetres. The exporter scaled {name} by 100, "
                "but not its vertices. Whatever you attach to it inherits the 100."
            )
        else:
            cause = (
                f"{name} has this scale in the file: a change of unit that never reached the vertices. "
                "Whatever you attach to it inherits the scale."
            )
        yield Symptom(
            "unit-scale", f"{_listed(alike, 'show')} a scale of {scale:.4g}", cause, scale, name, _ids(alike)
        )
    for each in imports.values():
        if (times := each.oversize(subject)) != 1:
            size = f"{times:.4g} times too large" if times > 1 else f"{1 / times:.4g} times too small"
            cause = f"The file counts in {unit}. The loader ignores that, and three.js counts in metres."
            yield Symptom(
                "unit-size", f"In {each.engine.name} it is {size}", cause, times, name, _ids([each])
            )


def _hundred_on_own_scale(subject: Subject, imports: Mapping[str, Imported]) -> Iterator[Symptom]:
    """Finds Blender's factor of 100 on an object that was also scaled, and so shows no round 100."""
    if not subject.written_by("Blender") or _unit_name(subject) != "centimetres":
        return
    if alike := [
        e for e in imports.values() if np.abs(e.scale).min() >= _LEAST_WITH_100 and not _unit_scale(e)
    ]:
        scale = np.abs(alike[0].scale)
        cause = (
            "Blender counts in metres and the file in centimetres, so by default the exporter multiplies "
            f"scales by 100. The rest, {bracketed(scale / 100, 4)}, was never applied to {subject.name}."
        )
        title = f"{_listed(alike, 'show')} a scale of {bracketed(scale, 2)}"
        yield Symptom("unit-scale", title, cause, 100, subject.name, _ids(alike))


def _mirrored_meshes(subject: Subject) -> list[int]:
    flags = faults_of(subject.asset.world_from_node).mirrored
    return [int(index) for index in np.flatnonzero(flags) if subject.asset.nodes[index].surfaces]


def _mirror(subject: Subject) -> Iterator[Symptom]:
    nodes = subject.asset.nodes
    if np.linalg.det(subject.y_up_from_file) < 0:
        cause = (
            "The file states left-handed axes. Importers mirror it back, or ignore that, as three.js does."
        )
        yield Symptom("mirror", "Its axes are mirrored", cause, 1, subject.name)
    if meshes := _mirrored_meshes(subject):
        local = np.array([node.matrix for node in nodes])
        culprit = next(
            iter(causes_of(Tree([node.parent for node in nodes]), local, meshes[0]).mirror), meshes[0]
        )
        name = shortened(nodes[culprit].name or f"Node {culprit}", 30)
        cause = (
            f"{name} has a negative scale that was never applied. Engines show it on different axes, turns "
            "below it go the other way, and a mesh that is merged or baked can end up inside out."
        )
        title = "A mesh is mirrored" if len(meshes) == 1 else f"{len(meshes):,} meshes are mirrored"
        yield Symptom("mirror", title, cause, len(meshes), name)


def _far_from(bounds: Array, point: Array) -> float:
    """The distance to the box if that exceeds its diagonal, or else 0."""
    distance = float(np.linalg.norm(point - point.clip(*bounds)))
    return distance if distance > math.dist(*bounds) else 0.0


def _pivot(subject: Subject) -> Iterator[Symptom]:
    name, unit = subject.name, subject.metres_per_unit
    pivot = np.array(subject.pivot)
    assert subject.asset.bounds is not None
    if distance := _far_from(subject.bounds, pivot):
        title, cause = "The pivot", f"The vertices of {name} were moved, or its position was applied to them."
        cause += " It swings round that point when it turns."
    elif distance := _far_from(subject.asset.bounds, np.zeros(3)):
        title, cause = "The file's origin", f"{name} was exported where it stood in a larger scene."
        cause += " Unreal makes that origin the pivot, and the roots that other engines add lie there."
    else:
        return
    length = f"{distance * unit:.3g} m" if unit else f"{distance:.3g} units"
    yield Symptom("far-pivot", f"{title} is {length} from the mesh", cause, distance * (unit or 1), name)


def wrong_way(subject: Subject, imported: Imported, sides: Sides) -> Iterator[Symptom]:
    """Only the user knows which side is the front, so this is no finding about the file."""
    engine, (front, top), usual = imported.engine, imported.faces(sides), subject.sides()
    if (front, top) == (engine.front, engine.top):
        return
    cause = f"Its front points along {front} and its top along {top}, but {engine.why}. "
    if sides == usual:
        cause += (
            "No importer turns a model to face forward. The front is assumed, at the pink arrow: "
            "if it is elsewhere, click it."
        )
    else:
        cause += (
            f"It was made with its front at {sides.front} and its top at {sides.top} in the file, "
            f"and importers take those to be {usual.front} and {usual.top}."
        )
    angle = math.degrees(imported.correction(sides).angle_to(Rotation()))
    title = f"In {engine.name} it {imported.stance(sides).lower()}"
    yield Symptom("facing", title, cause, angle, subject.name, (engine.id,))


def symptoms_of(subject: Subject, imports: Mapping[str, Imported]) -> list[Symptom]:
    found = [
        *quarter_turn(subject, imports),
        *_scales(subject, imports),
        *_hundred_on_own_scale(subject, imports),
        *_mirror(subject),
        *_pivot(subject),
    ]
    # Blender turns every clean file with Y up, which is no trouble to someone who has just exported it there.
    return [each for each in found if not (each.engines == ("blender",) and subject.written_by("Blender"))]
