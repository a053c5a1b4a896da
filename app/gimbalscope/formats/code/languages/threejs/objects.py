"""Objects in the scene, and their hierarchy."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import cached
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages.threejs.rotations import (
    decomposed,
    of_euler,
    of_matrix,
    signed,
    to_euler,
)
from gimbalscope.formats.code.values import RUN, Body, Unknown, Value, note


def _angles(body: Body) -> Any:
    order = body.traits.get("order", "XYZ")
    return (*body.angles, order) if body.angles else to_euler(body.rotation, order)


def _set_angles(body: Body, e: Any) -> None:
    body.traits["order"] = e[3]
    body.turn_to(of_euler(e), e[:3])


def look_at(body: Body, point: ar.Given) -> None:
    """A camera or a light points its −Z at the target, and any other object its +Z."""
    forward = ar.sub(point, body.world_position())
    is_camera = body.traits.get("camera", any(word in body.name.lower() for word in ("cam", "light")))
    if "camera" not in body.traits and is_camera:
        note(
            "assumed", f"By its name, {body.name} is taken as a camera or a light, which looks along its −Z."
        )
    turn = c.look("threejs", forward if is_camera else ar.negate(forward), body.traits.get("up", ar.Y))
    body.set_world_rotation(signed(turn))


def _default_up() -> Any:
    """One vector for the whole run, which each new object copies."""
    return RUN.get().this.traits.setdefault("default up", Value("V", ar.Y))


def new_object(is_camera: bool, *_: object) -> Body:
    body = c.new_object()
    body.traits |= {"camera": is_camera, "up": _default_up().data}
    return body


def _direction(body: Body) -> ar.Numbers:
    is_camera = body.traits.get("camera", "cam" in body.name.lower()) and "light" not in body.traits
    return ar.unit(ar.direction(body.world_matrix(), ar.NEG_Z if is_camera else ar.Z))


def _remove(parent: Body, *children: Body) -> None:
    for child in children:
        if child.parent is parent:
            child.set_parent(None)


def _new_light(position: ar.Numbers, *_: object) -> Body:
    """It aims as a camera does, though its world direction is its +Z."""
    body = new_object(True)
    body.known_position, body.traits["light"] = position, True
    return body


def _apply_matrix(body: Body, m: ar.Given) -> None:
    body.set_parts(*decomposed(ar.product(m, body.matrix())))
    cached.refresh(body, "local")


def _write_world_matrix(body: Body, _: object) -> None:
    body.unsure = True
    note(
        "unknown-call", "A change to matrixWorld is not followed. three.js overwrites it when it next draws."
    )


def _is_made_here(body: Body) -> bool:
    return "camera" in body.traits


def _unless_world(parent: Body) -> Body | None:
    """A scene that the code does not make is the world itself, and no input."""
    return None if parent.name == "scene" and not _is_made_here(parent) else parent


def _add(parent: Body, *children: Body) -> None:
    for child in children:
        cached.adopt(_unless_world(parent), child)


def _attach(parent: Body, child: Body) -> None:
    new_parent, world = _unless_world(parent), child.world_matrix()
    cached.adopt(new_parent, child)
    child.set_parts(*decomposed(ar.product(ar.invert(parent.world_matrix()), world) if new_parent else world))
    _update_world(child, True, True)


def _update_world(body: Body, parents: bool = False, children: bool = False) -> None:
    cached.refresh_upwards(body.parent if parents else None)
    if children:
        cached.refresh_downwards(body)
    cached.refresh(body, "local", "world")


world_matrix = partial(cached.world_matrix, "updateWorldMatrix(true, false)")


def view_matrix(camera: Body) -> ar.Numbers:
    """It leaves out the camera's scale."""
    return ar.invert(ar.compose(*decomposed(world_matrix(camera))[:2]))


def _children(body: Body) -> Any:
    if not _is_made_here(body):
        return Unknown(f"{body.name}.children")
    return [Value("O", each) for each in cached.children(body)]


def _traverse_upwards(body: Body, visit: Any) -> None:
    if body.parent:
        visit.invoke([Value("O", body.parent)], {}, None)
        _traverse_upwards(body.parent, visit)


def _traverse(body: Body, visit: Any) -> None:
    if not _is_made_here(body):
        note("assumed", f"The children of {body.name} are not given, so it is taken to have none.")
    for each in cached.descendants(body):
        visit.invoke([Value("O", each)], {}, None)


def _named(body: Body, name: str) -> Body:
    """Finds a descendant by name. If the code gave none that name, the object becomes an input."""
    return {each.traits.get("name"): each for each in reversed(cached.descendants(body))}[name]


def _copy(body: Body, source: Body, with_children: bool = True) -> Body:
    body.set_parts(source.position, source.rotation, source.scale)
    body.angles = source.angles
    body.traits |= {name: source.traits[name] for name in _COPIED if name in source.traits}
    for child in cached.children(source) if with_children else ():
        cached.adopt(body, _clone(child))
    return body


def _clone(source: Body, with_children: bool = True) -> Body:
    if len(cached.descendants(source)) > _MOST_CLONED:
        raise TypeError
    body = c.new_object()
    body.traits |= {name: source.traits[name] for name in ("camera", "light") if name in source.traits}
    return _copy(body, source, with_children)


def _point_arrow(arrow: Body, direction: ar.Given) -> None:
    """An arrow lies along its +Y."""
    x, y, z = c.checked(direction, "direction")
    if abs(y) > 0.99999:
        arrow.turn_to(ar.NO_TURN if y > 0 else (0.0, *ar.X))
    else:
        arrow.turn_to(ar.about(c.normalised((z, 0.0, -x)), math.acos(y)))


def _new_arrow(direction: ar.Given = ar.Z, origin: ar.Given = ar.ZERO, *_: object) -> Body:
    arrow = new_object(False)
    arrow.move_to(origin)
    _point_arrow(arrow, direction)
    return arrow


def _in_world(part: int, body: Body) -> ar.Numbers:
    """Through the matrix, as a parent's uneven scale bends the answer."""
    return decomposed(body.world_matrix())[part]


_COPIED, _MOST_CLONED = ("order", "up", "name", "lens", "projection"), 200
_IN_THE_WORLD: dict[str, Callable[..., Any]] = {
    "O:lookAt(V)": look_at,
    "O:lookAt(n, n, n)": lambda body, *point: look_at(body, point),
    "O:localToWorld(ref V) -> ref": lambda body, v: (None, body.to_world(v)),
    "O:worldToLocal(ref V) -> ref": lambda body, v: (None, body.to_local(v)),
    "O:getWorldPosition(into V)": Body.world_position,
    "O:getWorldDirection(into V)": _direction,
    "O:getWorldQuaternion(into Q)": partial(_in_world, 1),
    "O:getWorldScale(into V)": partial(_in_world, 2),
}
OBJECTS: Vocabulary = {
    "O(*any)": partial(new_object, False),
    "O:position -> V": lambda body: body.position,
    "O:position = V": Body.move_to,
    "O:quaternion -> Q": lambda body: body.rotation,
    "O:quaternion = Q": Body.turn_to,
    "O:rotation -> E": _angles,
    "O:rotation = E": _set_angles,
    "O:scale -> V": lambda body: body.scale,
    "O:scale = V": Body.resize,
    "O:up -> V": lambda body: body.traits.get("up", ar.Y),
    "O:up = V": lambda body, up: body.traits.update(up=up),
    "O:matrix -> M": partial(cached.local_matrix, "updateMatrix()"),
    "O:matrixWorld -> M": world_matrix,
    "O:matrixWorldInverse -> M": view_matrix,
    "O:parent -> O": Body.parent_or_stand_in,
    "O:add(*O) -> self": _add,
    "O:remove(*O) -> self": _remove,
    "O:removeFromParent() -> self": lambda body: body.set_parent(None),
    "O:attach(O) -> self": _attach,
    "O:updateMatrix()": lambda body: cached.refresh(body, "local"),
    "O:updateMatrixWorld(b?)": cached.refresh_downwards,
    "O:updateWorldMatrix(b?, b?)": _update_world,
    **c.for_each_axis(
        {
            "O:rotate{X}(rad) -> self": lambda axis, body, angle: body.turn(ar.about(axis, angle)),
            "O:translate{X}(n) -> self": lambda axis, body, far: body.shift(
                ar.rotate(body.rotation, ar.scale(axis, far))
            ),
        }
    ),
    "O:rotateOnAxis(V, rad) -> self": lambda body, axis, angle: body.turn(c.about_unit(axis, angle)),
    "O:rotateOnWorldAxis(V, rad) -> self": lambda body, axis, angle: body.turn_in_parent(
        c.about_unit(axis, angle)
    ),
    "O:translateOnAxis(V, n) -> self": lambda body, axis, far: body.shift(
        ar.rotate(body.rotation, ar.scale(axis, far))
    ),
    "O:applyQuaternion(Q) -> self": Body.turn_in_parent,
    "O:setRotationFromQuaternion(Q)": Body.turn_to,
    "O:setRotationFromEuler(E)": lambda body, e: body.turn_to(of_euler(e)),
    "O:setRotationFromAxisAngle(V, rad)": lambda body, axis, angle: body.turn_to(c.about_unit(axis, angle)),
    "O:setRotationFromMatrix(M)": lambda body, m: body.turn_to(of_matrix(m)),
    **{name: cached.refreshing(each) for name, each in _IN_THE_WORLD.items()},
    "PointLight|RectAreaLight(*any) -> O": partial(_new_light, ar.ZERO),
    "DirectionalLight|SpotLight(*any) -> O": partial(_new_light, ar.Y),
    "ArrowHelper(V?, V?, *any) -> O": _new_arrow,
    "ArrowHelper() -> O": _new_arrow,
    "ArrowHelper(V) -> O": _new_arrow,
    "O:setDirection(V)": _point_arrow,
    "O.DEFAULT_UP|DefaultUp -> any": _default_up,
    "O:applyMatrix4|applyMatrix(M)": _apply_matrix,
    "O:matrix = M": cached.write_local_matrix,
    "O:matrixWorld|matrixWorldInverse = M": _write_world_matrix,
    "O:matrixAutoUpdate = b": lambda _, is_on: None if is_on else cached.unmodelled(),
    "O:pivot = any": cached.unmodelled,
    "O:name = s": lambda body, name: body.traits.update(name=name),
    "O:name -> any": lambda body: body.traits.get("name", Unknown(f"{body.name}.name")),
    "O:getObjectByName(s) -> O": _named,
    "O:children -> any": _children,
    "O:traverse(any)": _traverse,
    "O:traverseAncestors(any)": _traverse_upwards,
    "O:clear() -> self": lambda body: _remove(body, *cached.children(body)),
    "O:clone(b?) -> O": _clone,
    "O:copy(O, b?) -> self": _copy,
}
