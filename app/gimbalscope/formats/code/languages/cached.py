"""What engines keep for an object: its children, and matrices that are refreshed only on a draw or a call."""

import math
from collections.abc import Callable
from typing import Any, cast

from gimbalscope.core.engines import arithmetic as ar
from gimbalscope.formats.code.values import RUN, Body, Placement, note
from gimbalscope.formats.code.world import World


def refresh(body: Body, *names: str) -> None:
    for name in names:
        body.traits[name] = RUN.get().redraws, body.placement()


def _kept(body: Body, name: str) -> Placement:
    now = RUN.get().redraws
    kept = (body.traits.get(name), body.when_drawn)
    return next((each[1] for each in kept if each and each[0] == now), None) or body.placement()


def _local(body: Body, placement: Placement) -> ar.Numbers:
    """The local matrix for a recorded placement. An unknown position or rotation takes its start value."""
    position, rotation, scale, _ = placement
    if placement == body.placement():
        return body.matrix()
    start = body.run.start_value
    return ar.compose(position or start(body, "position"), rotation or start(body, "rotation"), scale)


def drawn_world(body: Body, depth: int = 0) -> ar.Numbers:
    placement = _kept(body, "world")
    local, parent = _local(body, placement), placement[3]
    return ar.product(drawn_world(parent, depth + 1), local) if parent and depth < 50 else local


def reported(kept: ar.Numbers, true: ar.Numbers, remedy: str) -> ar.Numbers:
    # In a loop it only lags by a frame, which most code accepts.
    if math.dist(kept, true) > 1e-9 and not RUN.get().is_looping:
        note("stale", f"This matrix is from before the object was last moved. Call {remedy} first.")
    return kept


def local_matrix(remedy: str, body: Body) -> ar.Numbers:
    written = body.traits.get("written matrix")
    if written and written[0] == RUN.get().redraws and written[1] is body.traits.get("local"):
        matrix: ar.Numbers = written[2]
        return matrix
    return reported(_local(body, _kept(body, "local")), body.matrix(), remedy)


def write_local_matrix(body: Body, matrix: ar.Numbers) -> None:
    """It moves nothing, and lasts until the engine works the matrix out again."""
    body.traits["written matrix"] = RUN.get().redraws, body.traits.get("local"), matrix


def world_matrix(remedy: str, body: Body) -> ar.Numbers:
    true = body.world_matrix()
    return reported(drawn_world(body), true, remedy)


def refresh_upwards(body: Body | None) -> None:
    while body:
        refresh(body, "local", "world")
        body = body.parent


def refresh_downwards(body: Body, *_: object) -> None:
    for each in (*descendants(body), *RUN.get().bodies):
        ancestor: Body | None = each
        while ancestor and ancestor is not body:
            ancestor = ancestor.parent
        if ancestor or body.name == "scene":
            refresh(each, "local", "world")


def refreshing(compute: Callable[..., Any]) -> Callable[..., Any]:
    """For a method that first brings the matrices of its object and that one's parents up to date."""

    def call(body: Body, *given: Any) -> Any:
        refresh_upwards(body)
        return compute(body, *given)

    return call


def count_as_effect() -> None:
    """For a call that returns a matrix but is made to refresh it, so that its result need not be kept."""
    cast("World", RUN.get()).stores += 1


def unmodelled(*_: object, **__: object) -> None:
    """For what would otherwise pass in silence or fit another entry: the interpreter then takes over."""
    raise TypeError


def children(body: Body) -> list[Body]:
    """Of those that were given to `adopt`, the ones that are still its own."""
    return [each for each in body.traits.get("children", ()) if each.parent is body]


def adopt(parent: Body | None, child: Body, keep_world: bool = False) -> None:
    if parent:
        parent.traits["children"] = [*(each for each in children(parent) if each is not child), child]
    child.set_parent(parent, keep_world)


def descendants(body: Body) -> list[Body]:
    """Itself first."""
    return [body, *(each for child in children(body) for each in descendants(child))]
