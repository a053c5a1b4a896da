"""A view that holds a whole run, and sees its turns."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from gimbalscope.core.vectors import Array, Vec3, transform_points, vec3
from gimbalscope.figures.code_moment import ORIGIN
from gimbalscope.figures.code_objects import drawn_scale
from gimbalscope.figures.orbit import Orbit
from gimbalscope.formats.code.shown import Shown
from gimbalscope.model.code_trace import Trace, point_of

HOME = Orbit(heading=-35, elevation=28, radius=1.15, target=(0, -0.05, 0))
_HEADINGS = (-35, -50, -20, -65, 35, 50, 20, 65)
_FLATTEST = 0.3  # an arc's short axis over its long one
_MOST_TURNS = 30
_ROUND_A_MODEL = np.array(
    [np.divide(way, math.hypot(*way)) for way in product((-1, 0, 1), repeat=3) if any(way)]
)


def _on_stage(trace: Trace, points: list[Vec3]) -> Array:
    stage_from_world = trace.convention.axes.to_matrix() * trace.convention.metres_per_unit
    return np.asarray(np.clip(np.array(points) @ stage_from_world.T, -1e5, 1e5))


def _fitted(orbit: Orbit, points: Array, share: float) -> Orbit:
    """The points, as they are seen, are centred and fill this share of the view's shorter side."""
    orbit = orbit.framing(points)
    for _ in range(4):  # each move changes the perspective a little
        clip = transform_points(orbit.clip_from_stage(1, 1), points)
        seen = clip[:, :2] / clip[:, 3:]
        middle, reach = (seen.max(axis=0) + seen.min(axis=0)) / 2, np.ptp(seen, axis=0).max() / 2
        target = vec3(orbit.target + orbit.radius * middle @ orbit.eye_axes()[:2])
        orbit = replace(orbit, target=target).zoomed(min(share / max(reach, 1e-9), 1.15))
    return orbit


def home_for(trace: Trace) -> Orbit:
    """From the usual side, unless the arc of one of the run's turns would be seen edge-on from there."""
    axes = []
    for step in trace.run.steps(0)[-_MOST_TURNS:]:
        after, before = (
            (change := trace.change(step)).after.rotation,
            change.before and change.before.rotation,
        )
        axis, angle = (
            (after * before.inverse() if before else after).to_axis_angle() if after else (ORIGIN, 0)
        )
        if angle > 1e-3:
            axes.append(trace.convention.axes.apply(axis))

    def flattest(orbit: Orbit) -> float:
        return min([_FLATTEST, *(abs(orbit.eye_axes()[2] @ axis) for axis in axes)])

    return max((replace(HOME, heading=heading) for heading in _HEADINGS), key=flattest)


def orbit_centre(places: Array) -> Array | None:
    """Of a path that keeps to a circle for at least about 30° of it."""
    middle, size = places.mean(axis=0), float(np.ptp(places, axis=0).max())
    if len(places) < 8 or not 1e-6 < size < 1e12:
        return None
    offsets = (places - middle) / size
    plane = np.linalg.svd(offsets, full_matrices=False)[2][:2]
    flat = offsets @ plane.T
    solution = np.linalg.lstsq(np.column_stack([2 * flat, np.ones(len(flat))]), (flat**2).sum(axis=1))[0]
    radii = np.linalg.norm(offsets - (centre := solution[:2] @ plane), axis=1)
    is_flat = np.abs(offsets - flat @ plane).max() < 1e-3
    is_spread = len(np.unique(offsets.round(3), axis=0)) > 4  # any three places lie on a circle
    is_round = np.ptp(radii) < 2e-3 * radii.mean() and radii.mean() < 2
    return middle + size * centre if is_flat and is_spread and is_round else None


def _stretch(trace: Trace) -> float:
    """A model that is stretched is made smaller, so that it stays in its room."""
    result = trace.result(trace.last)
    poses = [*trace.objects(trace.last).values(), *([result.after] if result else [])]
    sizes = (np.abs(drawn_scale(vec3(each.scale))).max() for each in poses if each.scale)
    return math.pow(max([1.0, *sizes]), 0.7)


def _stands(trace: Trace, wanted: Shown | None) -> list[Vec3]:
    """Each place where a model is drawn."""
    places = [place for trail in trace.trails.values() for _, place, _ in trail]
    if (result := trace.result(trace.last)) and result.after.position and not result.body:
        places.append(vec3(trace.as_seen(result.after).position or ORIGIN))
    if wanted and wanted.position:
        places.append(vec3(wanted.position))
    return places or [ORIGIN]


def _with_room(stands: Array, reach: float) -> Array:
    return np.asarray((stands[:, None] + reach * _ROUND_A_MODEL).reshape(-1, 3))


def hides_an_input(trace: Trace, orbit: Orbit) -> bool:
    """Whether a point that can be dragged lies at the top left, where the heading is."""
    points = [vec3(point) for each in trace.inputs if (point := point_of(each.value) or each.value.position)]
    if not points:
        return False
    clip = transform_points(orbit.clip_from_stage(1, 1), _on_stage(trace, points))
    return bool(np.any((clip[:, 0] < 0.1 * clip[:, 3]) & (clip[:, 1] > 0.64 * clip[:, 3])))


def framing(trace: Trace, orbit: Orbit = HOME, wanted: Shown | None = None) -> tuple[Orbit, float]:
    """A view of everything that the run reaches, and the size of a model that suits it."""
    result, stands = trace.result(trace.last), _stands(trace, wanted)
    points = [ORIGIN, *stands]
    points += (point for each in trace.inputs if (point := point_of(each.value)))
    points += (vec3(each.value.position) for each in trace.inputs if each.value.position)
    points += (point for each in (wanted, result and result.after) if (point := point_of(each)))
    trails = (np.array([place for _, place, _ in trail]) for trail in trace.trails.values() if trail)
    points += (vec3(centre) for places in trails if (centre := orbit_centre(places)) is not None)
    on_stage = _on_stage(trace, points)
    if np.abs(on_stage).max() < 0.05:
        return replace(orbit, radius=HOME.radius, target=HOME.target), 1 / _stretch(trace)
    size = max(0.6 * orbit.framing(on_stage).radius, 0.6)
    everything = np.vstack([on_stage, _with_room(_on_stage(trace, stands), 0.9 * size)])
    fitted = _fitted(orbit, everything, 0.8)
    if hides_an_input(trace, fitted):
        fitted = _fitted(orbit, everything, 0.7)
        fitted = replace(fitted, target=vec3(fitted.target + 0.17 * fitted.radius * fitted.eye_axes()[1]))
    return fitted, size / _stretch(trace)


def thumbnail_framing(trace: Trace, orbit: Orbit, wanted: Shown | None) -> tuple[Orbit, float]:
    """Only the models and their paths; or for a vector, what the large view has."""
    result = trace.result(trace.last)
    if not (result and result.after.rotation):
        return framing(trace, orbit, wanted)
    stands = _on_stage(trace, _stands(trace, wanted))
    spread = orbit.framing(stands).radius
    orbit, size = (replace(orbit, elevation=55), 1.1 * spread) if spread > 0.01 else (orbit, 1.0)
    ends = [vec3(pose.position) for pose in trace.objects(trace.last).values() if pose.position]
    ends += [vec3(wanted.position)] if wanted and wanted.position else []
    room = _with_room(_on_stage(trace, ends) if ends else stands, 0.68 * size)
    return _fitted(orbit, np.vstack([stands, room]), 0.98), size / _stretch(trace)
