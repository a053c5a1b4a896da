"""Actors, scene components and the controller."""

import math
import re
from functools import partial, reduce

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.engine import Vocabulary
from gimbalscope.formats.code.languages import common as c
from gimbalscope.formats.code.languages import game_engines as g
from gimbalscope.formats.code.languages.unreal.rotators import quat_of, rotator_of
from gimbalscope.formats.code.languages.unreal.transforms import compose
from gimbalscope.formats.code.languages.unreal.vectors import DIRECTIONS, safe_normal
from gimbalscope.formats.code.values import RUN, Body, Value, note


def _place(body: Body, location: ar.Given, q: ar.Given, *_: object) -> None:
    body.set_world_position(location)
    body.set_world_rotation(q)


def _world_scale(body: Body) -> ar.Numbers:
    """Unreal multiplies scales axis by axis, however the objects are turned."""
    return reduce(ar.times, (each.scale for each in g.ancestors(body)))


def _world_parts(body: Body) -> g.Parts:
    return body.world_position(), body.world_rotation(), _world_scale(body)


def _set_world_scale(body: Body, sizes: ar.Given) -> None:
    body.resize(ar.over(sizes, _world_scale(body.parent)) if body.parent else sizes)


def _set_world_parts(body: Body, t: g.Parts, *_: object) -> None:
    _place(body, t[0], t[1])
    _set_world_scale(body, t[2])


def _arm_end(arm: Body) -> Body:
    """What is attached to a spring arm hangs from its far end."""
    if "arm end" not in arm.traits:
        note("assumed", "The spring arm is taken as stiff: it has no lag, and nothing is in its way.")
        end = arm.traits["arm end"] = c.new_object()
        for each in RUN.get().bodies:
            each.parent = end if each.parent is arm else each.parent
        end.parent = arm
        _set_arm(arm)
    found: Body = arm.traits["arm end"]
    return found


def _arm_length(arm: Body) -> float:
    return float(arm.traits.get("length", 300))


def _set_arm(arm: Body, **settings: object) -> None:
    arm.traits.update(settings)
    _arm_end(arm).known_position = ar.sub(arm.traits.get("offset", ar.ZERO), (_arm_length(arm), 0, 0))


def _only(followed: bool, _: Body, is_on: bool) -> None:
    """A setter for a flag of which only the value `followed` is supported."""
    if is_on != followed:
        raise TypeError


def _attach(body: Body, parent: Body, rule: str = "KeepRelative", socket: object = None) -> None:
    if socket == "SpringEndpoint" or "arm end" in parent.traits:
        parent = _arm_end(parent)
    elif socket:
        note("assumed", "The socket is not known here, so it is taken to be at its component's origin.")
    before = _world_parts(body)
    body.set_parent(parent)
    if rule == "KeepWorld":
        _set_world_parts(body, before)
    elif rule.startswith("Snap"):
        body.set_parts(ar.ZERO, ar.NO_TURN, ar.ONE)
        if "Not" in rule:
            _set_world_scale(body, before[2])


def _make_root(actor: Body, component: object) -> None:
    """An actor has no pose but its root's, so the two become one object."""
    if not isinstance(component, Value) or component.role != "O":
        raise TypeError
    if (root := component.data) is actor:
        return
    bodies = RUN.get().bodies
    for each in bodies:
        each.parent = actor if each.parent is root and each is not actor else each.parent
    if end := root.traits.get("arm end"):
        end.parent = actor
        actor.traits.update(root.traits)
    if root in bodies:
        bodies.remove(root)
    actor.resize(root.scale)
    component.data = actor


def _controller(*_: object) -> Body:
    """It is an object, and its rotation is the control rotation."""
    controller: Body = g.given("Controller", "O")
    if controller.known_rotation is None:
        spellings = (name for name in g.world().settings if name.endswith("GetControlRotation()"))
        controller.known_rotation = g.given(next(spellings, "GetControlRotation()"), "Q")
        controller.known_position = ar.ZERO
    return controller


def _is_own_controller(body: Body) -> bool:
    return body is RUN.get().this or bool(re.search(r"Controller|^PC$", body.name))


def _control_rotation(body: Body) -> ar.Numbers:
    if not _is_own_controller(body):
        return rotator_of(g.given(f"{body.name}.GetControlRotation()", "Q"))
    return _controller().angles or rotator_of(_controller().rotation)


def _set_control_rotation(body: Body, rotator: ar.Numbers) -> None:
    if not _is_own_controller(body):
        raise TypeError
    note("assumed", "Only the controller turns here, as if each bUseControllerRotation switch were off.")
    _controller().turn_to(quat_of(rotator), rotator)


def _add_local(body: Body, t: g.Parts, *_: object) -> None:
    body.set_parts(*compose(t, (body.position, body.rotation, body.scale)))


# The arguments after the first say whether to sweep for collisions, and there is nothing to hit here.
OBJECTS: Vocabulary = {
    "CreateDefaultSubobject(*any) -> O": c.new_object,
    "O:RootComponent -> O": c.same,
    "O:GetActorLocation|GetComponentLocation() -> V": Body.world_position,
    "O:GetActorRotation|GetComponentRotation() -> R": lambda body: rotator_of(body.world_rotation()),
    "O:GetActorQuat|GetComponentQuat() -> Q": Body.world_rotation,
    "O:GetRelativeLocation() -> V": lambda body: body.position,
    "O:GetRelativeRotation() -> R": lambda body: rotator_of(body.rotation),
    **{
        f"O:GetActor{name}Vector|Get{name}Vector() -> V": partial(Body.axis, own=axis)
        for name, axis in DIRECTIONS.items()
    },
    "O:GetDistanceTo(O) -> n": lambda body, other: math.dist(body.world_position(), other.world_position()),
    "O:SetActorLocation|SetWorldLocation(V, *any)": lambda body, v, *_: body.set_world_position(v),
    "O:SetActorRotation|SetWorldRotation(Q, *any)": lambda body, q, *_: body.set_world_rotation(q),
    "O:SetActorLocationAndRotation|SetWorldLocationAndRotation(V, Q, *any)": _place,
    "O:SetActorTransform|SetWorldTransform(T, *any)": _set_world_parts,
    "O:SetActorRelativeLocation|SetRelativeLocation(V, *any)": lambda body, v, *_: body.move_to(v),
    "O:SetActorRelativeRotation|SetRelativeRotation(Q, *any)": lambda body, q, *_: body.turn_to(q),
    "O:AddActorWorldOffset|AddWorldOffset(V, *any)": lambda body, v, *_: body.shift_in_world(v),
    "O:AddActorLocalOffset|AddLocalOffset(V, *any)": lambda body, v, *_: body.shift(
        ar.rotate(body.rotation, v)
    ),
    "O:AddRelativeLocation(V, *any)": lambda body, v, *_: body.shift(v),
    "O:AddActorWorldRotation|AddWorldRotation(Q, *any)": lambda body, q, *_: body.turn_in_world(q),
    "O:AddActorLocalRotation|AddLocalRotation(Q, *any)": lambda body, q, *_: body.turn(q),
    "O:RootComponent = any": _make_root,
    "O:SetRootComponent(any)": _make_root,
    "O:GetRootComponent|GetOwner|GetCapsuleComponent|TryGetPawnOwner() -> O": c.same,
    "O:GetAttachParent|GetAttachParentActor() -> O": Body.parent_or_stand_in,
    **{
        f"FAttachmentTransformRules/FDetachmentTransformRules.{rule}Transform -> s": rule
        for rule in ("KeepRelative", "KeepWorld")
    },
    **{
        f"FAttachmentTransformRules.{rule} -> s": rule
        for rule in ("SnapToTargetIncludingScale", "SnapToTargetNotIncludingScale")
    },
    "O:TargetArmLength -> n": _arm_length,
    "O:TargetArmLength = n": lambda arm, length: _set_arm(arm, length=length),
    "O:SocketOffset -> V": lambda arm: arm.traits.get("offset", ar.ZERO),
    "O:SocketOffset = V": lambda arm, offset: _set_arm(arm, offset=offset),
    "O:bInheritPitch|bInheritYaw|bInheritRoll = b": partial(_only, True),
    "O:bUsePawnControlRotation = b": partial(_only, False),
    "O.SocketName -> s": "SpringEndpoint",
    "O:AttachToComponent|AttachToActor(O, s, s?)": _attach,
    "O:SetupAttachment(O, s?)": lambda body, parent, *socket: _attach(body, parent, "KeepRelative", *socket),
    "O:DetachFromComponent|DetachFromActor(s)": lambda body, rule: body.set_parent(None, rule == "KeepWorld"),
    "O:GetActorScale3D|GetActorScale|GetComponentScale() -> V": _world_scale,
    "O:GetActorTransform|GetTransform|ActorToWorld() -> T": _world_parts,
    "O:GetComponentTransform|GetComponentToWorld() -> T": _world_parts,
    "O:GetRelativeScale3D|GetActorRelativeScale3D() -> V": lambda body: body.scale,
    "O:GetRelativeTransform() -> T": lambda body: (body.position, body.rotation, body.scale),
    "O:K2_GetActorLocation|K2_GetComponentLocation|GetCameraLocation() -> V": Body.world_position,
    "O:K2_GetActorRotation|K2_GetComponentRotation|GetCameraRotation() -> R": lambda body: rotator_of(
        body.world_rotation()
    ),
    "O:RelativeLocation -> V": lambda body: body.position,
    "O:RelativeLocation = V": Body.move_to,
    "O:RelativeRotation -> R": lambda body: rotator_of(body.rotation),
    "O:RelativeRotation = R": lambda body, r: body.turn_to(quat_of(r)),
    "O:SetActorScale3D|SetWorldScale3D(V)": _set_world_scale,
    "O:SetActorRelativeScale3D|SetRelativeScale3D(V)": Body.resize,
    "O:SetActorRelativeTransform|SetRelativeTransform(T, *any)": lambda body, t, *_: body.set_parts(*t),
    "O:SetRelativeLocationAndRotation(V, Q, *any)": lambda body, v, q, *_: body.set_parts(v, q, body.scale),
    "O:ResetRelativeTransform()": lambda body: body.set_parts(ar.ZERO, ar.NO_TURN, ar.ONE),
    "O:TeleportTo(V, R, *any)": lambda body, v, r, *_: _place(body, v, quat_of(r)),
    "O:MoveComponent(V, Q, *any)": lambda body, v, q, *_: _place(body, ar.add(body.world_position(), v), q),
    "O:AddActorLocalTransform|AddLocalTransform(T, *any)": _add_local,
    # A rotator is added field by field, and a quaternion is multiplied.
    "O:AddRelativeRotation(R, *any)": lambda body, r, *_: body.turn_to(
        quat_of(ar.add(rotator_of(body.rotation), r))
    ),
    "O:AddRelativeRotation(Q, *any)": lambda body, q, *_: body.turn_in_parent(q),
    "O:GetSquaredDistanceTo(O) -> n": lambda body, other: g.squared_distance(
        body.world_position(), other.world_position()
    ),
    "O:GetHorizontalDistanceTo(O) -> n": lambda body, other: math.dist(
        body.world_position()[:2], other.world_position()[:2]
    ),
    "O:GetVerticalDistanceTo(O) -> n": lambda body, other: abs(
        body.world_position()[2] - other.world_position()[2]
    ),
    "O:GetDotProductTo(O) -> n": lambda body, other: ar.dot(
        body.axis(ar.X), safe_normal(ar.sub(other.world_position(), body.world_position()))
    ),
    "O:GetController() -> O": _controller,
    "O:GetControlRotation|GetViewRotation() -> R": _control_rotation,
    "O:SetControlRotation(R)": _set_control_rotation,
}
