"""The five conversions between world, NDC and pixels. Where the engine gives nothing, they raise `Refused`.

Pixels are the engine's own: from its origin, and logical where its are.
"""

import math
from collections.abc import Sequence

import numpy as np

from gimbalscope.core.cameras.camera import Camera
from gimbalscope.core.cameras.projection import Pair, Ray, engine_outcome, project, ray_through
from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Vec3, normalised, require_finite, vec3


def world_to_viewport(point: Sequence[float], camera: Camera) -> Pair:
    """A world point's pixel. Raises `Refused`, of the engine's own kind of error, where it has none."""
    result = project(point, camera)
    if result.screen is None:
        raise Refused(result.error or "no-pixel", engine_outcome(camera, result))
    return result.screen


def viewport_to_world(pixel: Sequence[float], camera: Camera) -> Ray:
    """It starts where the engine's own ray does: at the eye, or on the near plane."""
    if (lens := camera.bending_lens) and lens.fisheye:  # whose rays may point sideways or backward
        right, up = _on_image_plane(pixel, camera)
        right, down, ahead = lens.direction(right, -up)
        return Ray(camera.position, vec3(normalised(camera.offset_from_eye((right, -down, ahead)), "ray")))
    ray = ray_through(camera, (*_sight(pixel, camera), 1.0))
    assert ray is not None
    return ray


def viewport_to_world_2d(pixel: Sequence[float], camera: Camera) -> Pair:
    """World x and y of the pixel's point on the near plane."""
    return on_near_plane(pixel, camera)[:2]


def on_near_plane(pixel: Sequence[float], camera: Camera) -> Vec3:
    near = camera.lens.near
    right, up = (part * (near if camera.divides else 1.0) for part in _sight(pixel, camera))
    return vec3(np.add(camera.position, camera.offset_from_eye((right, up, near))))


def world_to_ndc(point: Sequence[float], camera: Camera) -> Vec3:
    """Checks no range: a point behind the camera comes back mirrored, as in the engines."""
    _require_ndc(camera)
    result = project(point, camera)
    if result.ndc is None:
        raise _divided_by_zero(camera, result.clip or (), "The point lies in the plane of the eye")
    return result.ndc


def ndc_to_world(ndc: Sequence[float], camera: Camera) -> Vec3:
    """The world point with these normalised device coordinates, in the engine's depth range."""
    require_finite(ndc, "NDC point")
    if max(map(abs, ndc)) > 1e100:
        raise Refused("range", "The NDC point lies beyond 1e100.")
    depth_range, (x, y, z) = _require_ndc(camera), ndc
    gain_x, gain_y, shift_x, shift_y = camera.image_plane()
    slope, offset = camera.clip_from_eye(depth_range, infinite_far=camera.rules.infinite_far)[2, 2:].tolist()
    u, v = (x - shift_x) / gain_x, ((-y if camera.rules.ndc_y_down else y) - shift_y) / gain_y
    if not camera.divides:
        eye = (u, v, (z - offset) / slope)
    elif abs(z - slope) < 1e-100:
        raise _divided_by_zero(camera, camera.offset_from_eye((u, v, 1)), "This depth lies at infinity")
    else:
        eye = vec3(offset / (z - slope) * part for part in (u, v, 1))
    return vec3(np.add(camera.position, camera.offset_from_eye(eye)))


def _require_ndc(camera: Camera) -> tuple[float, float]:
    if camera.rules.depth_range is None:
        raise Refused("no-ndc", f"{camera.rules.owner} has no NDC.")
    return camera.rules.depth_range


def _divided_by_zero(camera: Camera, numerators: Sequence[float], cause: str) -> Refused:
    if camera.rules.failure == "depth-error" and 0 in numerators[:3]:
        return Refused("None", f"{cause}: 0/0 is NaN, so the call returns None.")
    return Refused("not-finite", f"{cause}: the call divides by zero and gives no finite point.")


def _sight(pixel: Sequence[float], camera: Camera) -> Pair:
    """The undistorted ray through a pixel, as its offsets right and up at a depth of 1."""
    right, up = _on_image_plane(pixel, camera)
    if lens := camera.bending_lens:
        right, down = lens.undistort(right, -up)
        return right, -down
    return right, up


def _on_image_plane(pixel: Sequence[float], camera: Camera) -> Pair:
    """Right and up of the principal point, in focal lengths."""
    require_finite(pixel, "pixel")
    if max(map(abs, pixel)) > 1e15:
        raise Refused("range", "The pixel lies beyond 1e15.")
    if camera.rules.whole_pixel_rays:
        pixel = [math.trunc(part) for part in pixel]
    across, along, _ = np.linalg.solve(camera.screen_from_unit(), (*pixel, 1)).tolist()
    gain_x, gain_y, shift_x, shift_y = camera.image_plane()
    y = 1 - 2 * along if camera.rules.screen_y_down else 2 * along - 1
    return (2 * across - 1 - shift_x) / gain_x, (y - shift_y) / gain_y
