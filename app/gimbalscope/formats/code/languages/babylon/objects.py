"""Nodes, meshes and cameras.

A world matrix is worked out once for each drawing. Until the next, it misses any change made in place.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, cast

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import cached
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages.babylon.held import (
    assign,
    held,
    release,
    set_angles,
    set_quaternion,
    sharing,
    stored_angles,
)
from gimbalscope.formats.code.languages.babylon.rotations import decomposed, of_angles, signed, to_angles
from gimbalscope.formats.code.languages.babylon.vectors import DIRECTIONS, with_to_ref
from gimbalscope.formats.code.values import RUN, Body, Unknown, Value, View, note, role_of
from gimbalscope.formats.code.world import World

_REMEDY = "computeWorldMatrix(true)"
_MESHES = (
    "Box Sphere Cylinder Plane Ground Torus TorusKnot Capsule Disc IcoSphere Polyhedron Lines DashedLines "
    "LineSystem Tube Ribbon Lathe TiledGround"
)


def _is_right_handed() -> bool:
    return bool(cast("World", RUN.get()).variables.get("scene.useRightHandedSystem"))


def _new(kind: str, *_: object) -> Body:
    body = c.new_object()
    body.traits |= {"kind": kind, "made": RUN.get().redraws}
    return body


def _is_camera(body: Body) -> bool:
    return "camera" in body.traits.get("kind", "") or (
        "kind" not in body.traits and "cam" in body.name.lower()
    )


def _is_drawn(body: Body) -> bool:
    """Only a mesh, and so its parents, is brought up to date by drawing."""
    return any(each.traits.get("kind", "mesh") == "mesh" for each in cached.descendants(body))


def _kept(body: Body) -> ar.Numbers | None:
    now, (when, matrix) = RUN.get().redraws, body.traits.get("world matrix", (None, None))
    if _is_camera(body) or when == now:
        return None if _is_camera(body) else cast("ar.Numbers", matrix)
    # The count of drawings also rises as the first frame begins, when nothing has been drawn yet.
    was_drawn = max(body.traits.get("made", 0), 1) < now and _is_drawn(body)
    return cached.drawn_world(body) if was_drawn else None


def _computed(body: Body, is_forced: bool = False) -> ar.Numbers:
    if not (is_forced or body.traits.get("dirty")) and (kept := _kept(body)):
        return kept
    above = body.parent and (
        _computed(body.parent, True) if is_forced else _kept(body.parent) or _computed(body.parent)
    )
    local = body.matrix()
    matrix = ar.product(above, local) if above else local
    body.traits |= {
        "world matrix": (RUN.get().redraws, matrix),
        "local matrix": (RUN.get().redraws, local),
        "dirty": False,
    }
    return matrix


def _new_shape(*_: object) -> Body:
    """A new mesh.

    Babylon.js caches its world matrix at once, so a later change in place is missing from that matrix.
    """
    body = _new("mesh")
    _computed(body)
    return body


def _fresh(body: Body, is_forced: bool = False) -> ar.Numbers:
    return cached.reported(_computed(body, is_forced), body.world_matrix(), _REMEDY)


def _compute_now(body: Body, is_forced: bool = False) -> ar.Numbers:
    cached.count_as_effect()
    return _fresh(body, is_forced)


def _view_matrix(camera: Body, *_: object) -> ar.Numbers:
    cached.count_as_effect()
    camera.traits["viewed"] = RUN.get().redraws, camera.world_position()
    return ar.invert(camera.world_matrix())


def _global_position(camera: Body) -> ar.Numbers:
    """It is worked out with the view matrix."""
    when, position = camera.traits.get("viewed", (None, None))
    if when != RUN.get().redraws:
        is_new = camera.traits.get("kind") == "camera" and camera.traits["made"] == RUN.get().redraws
        position = ar.ZERO if is_new else ar.column(cached.drawn_world(camera), 3)
    return cached.reported(position, camera.world_position(), "getViewMatrix()")


def _world(body: Body) -> ar.Numbers:
    return cached.reported(_kept(body) or _computed(body), body.world_matrix(), _REMEDY)


def _last_world(body: Body) -> ar.Numbers:
    """The cached world matrix, for properties that never compute it. It may still be the identity."""
    is_missing = "world matrix" not in body.traits and "kind" in body.traits and RUN.get().frame <= 1
    kept = _kept(body) or (ar.IDENTITY if is_missing and not _is_camera(body) else _computed(body))
    return cached.reported(kept, body.world_matrix(), _REMEDY)


def _to_parent(body: Body, point: ar.Given) -> ar.Numbers:
    return ar.point(ar.invert(_world(body.parent)), point) if body.parent else tuple(point)


def _axis(own: ar.Given, body: Body) -> ar.Numbers:
    is_reversed = own != ar.Y and _is_right_handed()
    return c.normalised(ar.direction(_world(body), ar.negate(own) if is_reversed else own))


def _quaternion(body: Body) -> Any:
    if "kind" in body.traits and not body.traits.get("has quaternion"):
        return None
    if not body.traits.get("has quaternion") and any(stored_angles(body)):
        note(
            "assumed",
            "An object's rotationQuaternion is null until it is assigned. It is taken from its rotation.",
        )
    return held("rotationQuaternion", body)


def _drop_quaternion(body: Body, _: object = None) -> None:
    release(body, "rotationQuaternion")
    body.traits |= {"has quaternion": False, "dirty": True}
    set_angles(body, stored_angles(body))


def _assign_angles(body: Body, angles: Any) -> None:
    if not _is_camera(body):
        _drop_quaternion(body)
    if role_of(angles) == "V":
        c.checked_angles(angles.data, "rad", "rotation")
    assign("rotation", body, angles)


def _replace_position(body: Body, position: ar.Given) -> None:
    assign("position", body, Value("V", position))


def _use_quaternion(body: Body, q: ar.Given) -> None:
    body.traits["dirty"] = body.traits.get("dirty") or not body.traits.get("has quaternion")
    set_quaternion(body, q)


def _rotate(body: Body, axis: ar.Given, angle: float, space: float = 0) -> tuple[None, ar.Numbers]:
    """The axis itself is normalised."""
    if space and body.parent:
        above = _world(body.parent)
        turn = c.about_any(ar.direction(ar.invert(above), axis), angle * c.sign(ar.determinant(above)))
    else:
        turn = c.about_any(axis, angle)
    _use_quaternion(body, ar.multiply(turn, body.rotation) if space else ar.multiply(body.rotation, turn))
    return None, c.normalised(axis)


def turn_to(body: Body, q: ar.Given) -> None:
    """Into whichever of the two rotations is in use."""
    body.traits["angles"] = ar.ZERO if body.traits.get("has quaternion") else to_angles(q)
    body.turn_to(q)


def _aim(body: Body, direction: ar.Given, yaw: float = 0, pitch: float = 0, roll: float = 0) -> None:
    x, y, z = direction
    if not (x or y or z):
        note("degenerate", "The direction is zero, so there is nothing to aim at.")
    angles = pitch - math.atan2(y, math.hypot(x, z)), yaw + math.pi / 2 - math.atan2(z, x), roll
    if body.traits.get("has quaternion"):
        body.turn_to(of_angles(angles))
    else:
        set_angles(body, angles)


def _look_at(body: Body, point: ar.Given, *rest: float) -> None:
    """After the corrections of yaw, pitch and roll comes the point's space, by default the parent's."""
    in_world = any(rest[3:])
    _aim(body, ar.sub(point, ar.column(_fresh(body), 3) if in_world else body.position), *rest[:3])
    if in_world and body.parent:
        turn_to(body, signed(ar.multiply(ar.inverse(decomposed(_world(body.parent))[1]), body.rotation)))


def _orbit(body: Body, pivot: ar.Given, axis: ar.Given, angle: float) -> tuple[None, ar.Numbers]:
    """The pivot and the axis are in the parent's space."""
    turn = signed(c.about_any(axis, angle))
    body.move_to(ar.add(pivot, ar.rotate(turn, ar.sub(body.position, pivot))))
    _use_quaternion(body, ar.multiply(turn, body.rotation))
    return None, c.normalised(axis)


def _local(body: Body) -> ar.Numbers:
    """The matrix within the parent, as old as the world matrix."""
    _fresh(body)
    when, matrix = body.traits.get("local matrix", (None, None))
    return matrix if when == RUN.get().redraws else cached.local_matrix(_REMEDY, body)


def _translate(body: Body, axis: ar.Given, far: float, space: float = 0) -> None:
    offset = ar.scale(axis, far)
    if space:
        body.move_to(_to_parent(body, ar.add(ar.column(_fresh(body), 3), offset)))
    else:
        _replace_position(body, ar.add(body.position, ar.direction(_local(body), offset)))


def _translate_locally(body: Body, offset: ar.Given) -> None:
    _computed(body, True)
    _replace_position(body, ar.point(body.matrix(), offset))


def _assign_parent(body: Body, parent: Body | None) -> None:
    cached.adopt(parent, body)
    body.traits["dirty"] = True


def _set_parent(body: Body, parent: Body | None) -> None:
    if not (parent or body.parent):
        return
    world = _computed(body, True)
    sizes, q, position = decomposed(
        ar.product(ar.invert(_computed(parent, True)), world) if parent else world
    )
    _assign_parent(body, parent)
    body.move_to(position)
    body.resize(sizes)
    turn_to(body, q)


def _parent(body: Body) -> Body | None:
    return body.parent if "kind" in body.traits else body.parent_or_stand_in()


def _take_matrix(m: ar.Given, body: Body) -> bool:
    sizes, q, position = decomposed(m)
    body.set_parts(position, q, sizes)
    _use_quaternion(body, q)
    return True


def _instance(source: Body, *_: object) -> Body:
    if cached.children(source) or _is_camera(source):
        raise TypeError
    body = _new(source.traits.get("kind", "mesh"))
    body.set_parts(source.position, source.rotation, source.scale)
    body.traits |= {
        name: source.traits[name] for name in ("angles", "has quaternion") if name in source.traits
    }
    cached.adopt(source.parent, body)
    return body


def _clone(source: Body, *_: object) -> Body:
    body = _instance(source)
    if body.traits["kind"] == "mesh":
        _computed(body, True)
    return body


def _from_own_view(body: Body, right: float, up: float, forward: float) -> ar.Numbers:
    """A mesh is taken to face along its −Z."""
    return ar.rotate(body.rotation, (-right, up, -forward))


def _new_camera(_: object, position: Any, *__: object) -> Body:
    camera = _new("camera")
    if _is_right_handed():
        raise TypeError
    assign("position", camera, position)
    return camera


def _set_target(camera: Body, target: ar.Given) -> None:
    if "arc" in camera.traits:
        _set_arc(camera, target=target, **_arc_of(camera, camera.position, target))
        return
    if _is_right_handed():
        raise TypeError
    if camera.position[2] == target[2] and camera.position != target:  # Babylon.js steps aside
        camera.move_to(ar.add(camera.position, (0, 0, 0.001)))
    turn = c.look("babylon", ar.sub(target, camera.position), ar.Y)
    camera.traits["angles"] = angles = (*to_angles(turn)[:2], 0.0)
    camera.turn_to(turn if camera.traits.get("has quaternion") else of_angles(angles))


def _arc_of(camera: Body, position: ar.Given, target: ar.Given) -> dict[str, Any]:
    x, y, z = offset = ar.sub(position, target)
    alpha = camera.traits["arc"]["alpha"]
    turn = math.remainder((math.atan2(z, x) if x or z else math.pi / 2) - alpha, math.tau)
    return {"alpha": alpha + turn, "beta": math.atan2(math.hypot(x, z), y), "radius": ar.length(offset)}


def _set_arc(camera: Body, **changes: Any) -> None:
    """An ArcRotateCamera is put where it will next be drawn, and so within its limits."""
    arc = camera.traits["arc"] = camera.traits["arc"] | changes
    for name in _ARC_PARTS:
        low, high = (arc.get(f"{end}{name.title()}Limit") for end in ("lower", "upper"))
        arc[name] = ar.clamp(arc[name], -math.inf if low is None else low, math.inf if high is None else high)
    across = math.sin(arc["beta"])
    away = (math.cos(arc["alpha"]) * across, math.cos(arc["beta"]), math.sin(arc["alpha"]) * across)
    camera.move_to(ar.add(arc["target"], ar.scale(away, arc["radius"])))
    camera.turn_to(
        c.look("babylon", ar.scale(away, 1 if arc["radius"] < 0 else -1), ar.NEG_Y if across < 0 else ar.Y)
    )


def _new_arc_camera(
    _: object, alpha: float, beta: float, radius: float, target: ar.Given, *__: object
) -> Body:
    camera = _new("arc camera")
    if _is_right_handed():
        raise TypeError
    camera.traits["arc"] = {"lowerBetaLimit": 0.01, "upperBetaLimit": math.pi - 0.01}
    _set_arc(camera, alpha=alpha, beta=beta, radius=radius, target=target)
    return camera


def _arc_part(name: str, camera: Body) -> Any:
    return camera.traits["arc"][name] if "arc" in camera.traits else Unknown(f"{camera.name}.{name}")


def _set_arc_part(name: str, camera: Body, value: Any) -> None:
    if "arc" in camera.traits:
        _set_arc(camera, **{name: value})
    elif _is_camera(camera):
        raise TypeError
    else:
        cast("World", RUN.get()).variables[f"{camera.name}.{name}"] = value


def _own_part(name: str, camera: Body) -> Any:
    """A property of an ArcRotateCamera. On any other object, it is a field that the user's code added."""
    value = _arc_part(name, camera)
    return cast("World", RUN.get()).variables.get(value.name, value) if isinstance(value, Unknown) else value


def _place_arc(camera: Body, position: ar.Given) -> None:
    _set_arc(camera, **_arc_of(camera, position, camera.traits["arc"]["target"]))


def _position(body: Body) -> Any:
    """That of an ArcRotateCamera follows from its angles, and a change in place is lost."""
    return Value("V", body.position) if "arc" in body.traits else held("position", body)


def _assign_position(body: Body, position: Any) -> None:
    if "arc" in body.traits:
        _place_arc(body, position.data)
    else:
        assign("position", body, position)


def _target(camera: Body) -> Any:
    if "arc" not in camera.traits:
        return Unknown(f"{camera.name}.target")
    return View(
        "V", Value("O", camera), lambda body: body.traits["arc"]["target"], partial(_set_arc_part, "target")
    )


def _set_camera_target(camera: Body, target: ar.Given) -> None:
    _set_target(camera, target) if _is_camera(camera) else cached.unmodelled()


_ARC_PARTS = ("alpha", "beta", "radius")
_IN_PLACE: dict[str, Callable[..., Any]] = {
    "O:setParent(O) -> self": _set_parent,
    "O:addChild(O) -> self": lambda body, child: _set_parent(child, body),
    "O:removeChild(O) -> self": lambda body, child: _set_parent(
        child, None if child.parent is body else child.parent
    ),
    "O:setAbsolutePosition(V) -> self": lambda body, point: body.move_to(_to_parent(body, point)),
    "O:rotate(ref V, rad, n?) -> self": _rotate,
    "O:rotateAround(V, ref V, rad) -> self": _orbit,
    "O:addRotation(rad, rad, rad) -> self": lambda body, *angles: turn_to(
        body, ar.multiply(body.rotation, of_angles(angles))
    ),
    "O:translate(V, n, n?) -> self": _translate,
    "O:lookAt(V, rad?, rad?, rad?, n?) -> self": _look_at,
    "O:setDirection(V, rad?, rad?, rad?) -> self": _aim,
    "O:movePOV(n, n, n) -> self": lambda body, *far: body.shift(_from_own_view(body, *far)),
    "O:rotatePOV(rad, rad, rad) -> self": lambda body, x, y, z: set_angles(
        body, ar.add(stored_angles(body), (x, y, z))
    ),
}
OBJECTS: Vocabulary = {
    **{name: sharing(each) for name, each in _IN_PLACE.items()},
    "O(*any)": partial(_new, "node"),
    "Mesh|AbstractMesh(*any) -> O": partial(_new, "mesh"),
    **{
        f"{owner}Create{name}(*any) -> O": _new_shape
        for name in _MESHES.split()
        for owner in ("", "MeshBuilder.", "Mesh.")
    },
    "O:clone(s?) -> O": _clone,
    "O:createInstance(s?) -> O": _instance,
    "O:position -> any": _position,
    "O:position = any": _assign_position,
    "O:rotation -> any": partial(held, "rotation"),
    "O:rotation = any": _assign_angles,
    "O:rotationQuaternion -> any": _quaternion,
    "O:rotationQuaternion = any": partial(assign, "rotationQuaternion"),
    "O:rotationQuaternion = none": _drop_quaternion,
    "O:scaling -> any": partial(held, "scaling"),
    "O:scaling = any": partial(assign, "scaling"),
    "O:parent -> O": _parent,
    "O:parent = O": _assign_parent,
    "O:getChildren() -> any": lambda body: (
        [Value("O", each) for each in cached.children(body)] if "kind" in body.traits else cached.unmodelled()
    ),
    "O:computeWorldMatrix(b?) -> M": _compute_now,
    "O:getWorldMatrix() -> M": _world,
    "O:absolutePosition -> V": lambda body: ar.column(_fresh(body), 3),
    "O:getAbsolutePosition() -> V": lambda body: ar.column(_fresh(body), 3),
    "O:absoluteRotationQuaternion -> Q": lambda body: decomposed(_last_world(body))[1],
    "O:absoluteScaling -> V": lambda body: decomposed(_last_world(body))[0],
    **{f"O:{name.lower()} -> V": partial(_axis, DIRECTIONS[name]) for name in ("Right", "Up", "Forward")},
    **with_to_ref({"O:getDirection(V) -> V": lambda body, v: ar.direction(_world(body), v)}),
    "O:locallyTranslate(V) -> self": _translate_locally,
    "O:setPositionWithLocalVector(V) -> self": lambda body, v: _replace_position(
        body, ar.direction(_local(body), v)
    ),
    "O:getPositionExpressedInLocalSpace() -> V": lambda body: ar.direction(
        ar.invert(_local(body)), body.position
    ),
    "O:getDistanceToCamera(O) -> n": lambda body, camera: math.dist(
        ar.column(_fresh(body), 3), _global_position(camera)
    ),
    "O:markAsDirty(s?) -> self": lambda body, *_: body.traits.update(dirty=True),
    "O:calcMovePOV(n, n, n) -> V": _from_own_view,
    "M:decomposeToTransformNode(O) -> b": _take_matrix,
    "O:billboardMode|infiniteDistance|definedFacingForward|upVector = any": cached.unmodelled,
    "FreeCamera|UniversalCamera|TargetCamera(any, any, *any) -> O": _new_camera,
    "ArcRotateCamera(any, rad, rad, n, V, *any) -> O": _new_arc_camera,
    "O:setTarget(V)": _set_camera_target,
    "O:target = V": _set_camera_target,
    "O:setPosition(V)": _place_arc,
    "O:getTarget() -> V": lambda camera: camera.traits["arc"]["target"],
    "O:target -> any": _target,
    **{f"O:{name} -> any": partial(_own_part, name) for name in _ARC_PARTS},
    **{f"O:{name} = n": partial(_set_arc_part, name) for name in _ARC_PARTS},
    **{
        f"O:{end}{name.title()}Limit = {role}": partial(_set_arc_part, f"{end}{name.title()}Limit")
        for end, name, role in product(("lower", "upper"), _ARC_PARTS, ("n", "none"))
    },
    "O:globalPosition -> V": _global_position,
    "O:absoluteRotation -> Q": lambda camera: signed(camera.world_rotation()),
    "O:getViewMatrix(b?) -> M": _view_matrix,
    "O:getFrontPosition(n) -> V": lambda camera, far: camera.to_world((0.0, 0.0, far)),
    "O:getForwardRay(n?) -> Ray": lambda camera, *_: (camera.world_position(), camera.axis(ar.Z)),
    "Ray(V, V, n?) -> Ray": lambda origin, direction, *_: (origin, direction),
    "Ray:origin -> V": lambda ray: ray[0],
    "Ray:origin = V": lambda ray, origin: (origin, ray[1]),
    "Ray:direction -> V": lambda ray: ray[1],
    "Ray:direction = V": lambda ray, direction: (ray[0], direction),
}
