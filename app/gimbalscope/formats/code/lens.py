"""The perspective lens that code sets up, and the lens settings in it that cannot be used."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gimbalscope.core import Refused
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.code.evaluate import Run, follow
from gimbalscope.formats.code.tree import Node

# By a field's name, in lower case and without underscores.
_FIELDS = {
    **dict.fromkeys(("fov", "fieldofview"), "fov"),
    **dict.fromkeys(("aspect", "aspectratio"), "aspect"),
    **dict.fromkeys(("near", "nearclipplane", "minz", "clipstart"), "near"),
    **dict.fromkeys(("far", "farclipplane", "maxz", "clipend"), "far"),
}
_ALL = ("fov", "aspect", "near", "far")
_CALLS = {
    r"perspectivecamera|(?:xmmatrix|create)?perspective(?:fov[lr]h|fieldofview)": _ALL,
    r"perspective(?:[lr]h)?(?:zo|no|gl)?": _ALL,
    "setperspective": ("fov", "near", "far"),
    "setfieldofview": ("fov",),
}
_OTHER_FIELDS = (
    r"ortho\w*|zoom|fovmode|keepaspect|focallength|lens(?:shift)?|sensor\w+|film\w+|[hv]offset|frustumoffset"
    r"|shift[xy]|projection(?:matrix)?"
)
_OTHER_CALLS = r"\w*(?:ortho(?!norm|gonal$)|frustum|perspective)\w*|set(?:orthogonal|viewoffset|focallength)"
_PROJECTS = (
    r"project|worldto(?:screen|viewport)(?:point)?|unprojectposition|projectworld(?:location)?toscreen"
)
_IN_DEGREES = ("three.js", "Unity", "Godot", "Unreal")
_DEFAULTS = {
    "three.js": {"fov": 50.0, "near": 0.1, "far": 2000.0},
    "Bevy": {"fov": math.pi / 4, "near": 0.1, "far": 1000.0},
}


@dataclass(frozen=True)
class CodeLens:
    """What the code does not give is None."""

    fov_deg: float | None = None
    is_horizontal: bool = False
    aspect: float | None = None
    near: float | None = None
    far: float | None = None
    size: tuple[float, float] | None = None  # in pixels, where the aspect is written as 1920 / 1080
    unused: list[str] = field(default_factory=list)  # each the code, and why


class _Setting(NamedTuple):
    owner: str
    part: str  # empty for one that Camera cannot take
    value: Node
    is_made: bool = False  # with the camera, so that the other parts have the engine's defaults


def _folded(name: str) -> str:
    return name.lower().replace("_", "")


def _of_call(run: Run, call: Node, owner: str) -> Iterator[_Setting]:
    name, given = _folded(call.parts[0].word), call.parts[1:]
    parts = next((parts for pattern, parts in _CALLS.items() if re.fullmatch(pattern, name)), ())
    # Babylon's PerspectiveLH takes a width and a height, and glm's takes an angle.
    if parts and not (run.engine.name == "Babylon.js" and "fov" not in name):
        is_made = name == "perspectivecamera"
        yield from (_Setting(owner, *each, is_made) for each in zip(parts, given, strict=False))
    elif re.fullmatch(_OTHER_CALLS, name) and not name.startswith(("orthonormal", "perspectiveproj")):
        yield _Setting(owner, "", call)


def _settings(run: Run, node: Node, owner: str = "") -> Iterator[_Setting]:
    source = run.world.source
    if node.kind in ("assign", "declare") and len(node.parts) == 2:
        target, value = node.parts
        name, holder = _folded(target.word), source(target.parts[0]) if target.kind == "member" else ""
        is_field = node.kind == "assign" and (holder or run.engine.name == "Godot")
        if is_field and name in _FIELDS:
            yield _Setting(holder, *((_FIELDS[name], value) if node.word == "=" else ("", node)))
        elif is_field and re.fullmatch(_OTHER_FIELDS, name) and "erspective" not in source(value):
            yield _Setting(holder, "", node)
        owner = source(target)
    elif node.kind == "call":
        callee = node.parts[0]
        is_method = callee.kind == "member" and _folded(callee.word).startswith("set")
        yield from _of_call(run, node, source(callee.parts[0]) if is_method else owner)
    elif node.kind == "record" and node.type.endswith("PerspectiveProjection"):
        for each in (part for part in node.parts if _folded(part.word) in _FIELDS):
            yield _Setting(owner, _FIELDS[_folded(each.word)], each.parts[0], True)
    elif node.kind == "record" and node.type.endswith("OrthographicProjection"):
        yield _Setting(owner, "", node)
    for part in node.parts:
        yield from _settings(run, part, owner)


def _number(run: Run, node: Node) -> float | None:
    """None if it was never worked out, or rests on a value that was only assumed."""
    request, found = run.request, []
    for _ in range(2):
        try:
            again = follow(request, run.engine, (run.tree, run.interpreter.grammar), watch=node)
        except Refused:
            return None
        values = [*again.interpreter.watched.values()]
        if not values or (number := again.show(values[-1]).number) is None:
            return None
        found.append(number)
        assumed = [
            name for name, each in again.world.inputs.items() if each.assumed and each.value.role == "n"
        ]
        if not assumed:
            break
        others = {name: str(7.3 + 11 * index) for index, name in enumerate(assumed)}
        request = replace(request, settings={**request.settings, **others})
    return found[0] if found[0] == found[-1] else None


def _size(run: Run, aspect: Node) -> tuple[float, float] | None:
    if aspect.kind != "binary" or aspect.word != "/":
        return None
    width, height = (_number(run, each) for each in aspect.parts)
    return (width, height) if width and height and min(width, height) >= 100 else None


def lens_in(run: Run, camera: str = "") -> CodeLens | None:
    """Of the camera with this name, or else the last. None if the code sets no lens."""
    if not (settings := [*_settings(run, run.tree)]):
        return None
    owners = [each.owner for each in settings if each.part] or [settings[-1].owner]
    owner = next((each for each in owners if camera and camera in (each, f"{each}.transform")), owners[-1])
    values: dict[str, float] = {}
    size, unused, text = None, [], run.request.text
    is_horizontal = run.engine.name == "Unreal"
    for each in settings:
        spelt = run.world.source(each.value)[:60]
        named = f"{each.part} = {spelt}" if each.part else spelt
        if each.owner != owner:
            unused.append(f"{named} (it is for {each.owner or 'another object'})")
        elif not each.part and re.search("KEEP_WIDTH|FOVMODE_HORIZONTAL_FIXED", run.world.source(each.value)):
            is_horizontal = True
        elif not each.part:
            unused.append(named)
        elif run.engine.name == "three.js" and not each.is_made and "updateProjectionMatrix" not in text:
            unused.append(f"{named} (three.js needs updateProjectionMatrix() after it)")
        elif (number := _number(run, each.value)) is None:
            unused.append(f"{named} (its value is not known)")
        else:
            values[each.part] = number
            size = _size(run, each.value) if each.part == "aspect" else size
    if any(each.is_made and each.owner == owner for each in settings):
        given = {each.part for each in settings if each.is_made and each.owner == owner}
        values = {k: v for k, v in _DEFAULTS.get(run.engine.name, {}).items() if k not in given} | values
    fov, aspect, near, far = map(values.get, _ALL)
    if fov is not None and run.engine.name not in _IN_DEGREES:
        if fov >= math.pi:
            unused.append(f"fov = {fov:g} ({run.engine.name} takes radians, and this looks like degrees)")
        fov = math.degrees(fov) if fov < math.pi else None
    if size and aspect and not math.isclose(aspect, size[0] / size[1], rel_tol=1e-5):  # whole numbers divided
        size = None
    return CodeLens(fov, is_horizontal, aspect, near, far, size, unused)


def names_a_projection(source: str) -> bool:
    return bool(re.search(rf"\b(?:{_PROJECTS})\(", _folded(source)))


def _projections(node: Node) -> Iterator[Node]:
    if node.kind == "call" and re.fullmatch(_PROJECTS, _folded(node.parts[0].word)):
        yield node
    for part in node.parts:
        yield from _projections(part)


def projected_point(run: Run) -> Vec3 | None:
    """The point whose pixel the code last asks its engine for, unless that point was only assumed."""
    if not (calls := [*_projections(run.tree)]):
        return None
    callee, *given = calls[-1].parts
    if run.engine.name == "three.js" and callee.kind == "member":  # point.project(camera)
        given = [callee.parts[0]]
    elif _folded(callee.word) == "project" and len(given) < 4:  # one vector onto another
        return None
    line = run.line(calls[-1])
    is_unsure = any(step.unsure for step in run.steps() if run.line(step.node) == line)
    for node in given[:2]:
        with suppress(Refused):
            again = follow(run.request, run.engine, (run.tree, run.interpreter.grammar), watch=node)
            assumed = [again.show(each.value).vector for each in again.world.inputs.values() if each.assumed]
            for value in [*again.interpreter.watched.values()][-1:]:
                if (vector := again.show(value).vector) and len(vector) == 3:
                    return None if vector in assumed or is_unsure else vec3(vector)
    return None
