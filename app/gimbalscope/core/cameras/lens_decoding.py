"""Works a lens back out of a projection matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core.cameras.camera import ImagePlane, Lens, Viewport
from gimbalscope.core.digits import significant
from gimbalscope.core.findings import Refused
from gimbalscope.core.rotations.rounding import rounding_of
from gimbalscope.core.vectors import Array, Mat3, Vec3, cross, mat3, vec3

_TINY = 1e-4
_STANDARD, _ZERO_TO_ONE, _REVERSED = (-1.0, 1.0), (0.0, 1.0), (1.0, 0.0)


@dataclass(frozen=True, slots=True)
class DecodedLens:
    """One reading of a matrix. The same numbers often fit two depth ranges."""

    perspective: bool
    image: ImagePlane
    depth_range: tuple[float, float]
    near: float
    far: float | None  # None at infinity
    far_bounds: tuple[float, float]  # what the printed digits allow
    axes: Mat3  # rows: right, up and look, in the space that the matrix takes
    y_flipped: bool = False
    upside_down: bool = False  # both gains were negative
    eye: Vec3 | None = None  # if a view matrix has been multiplied in
    row_vectors: bool = False

    @property
    def left_handed(self) -> bool:
        return bool(np.linalg.det(self.axes) > 0)

    @property
    def ndc_shift(self) -> tuple[float, float]:
        _, _, x, y = self.image
        return (-x if self.upside_down else x) + 0.0, (-y if self.upside_down or self.y_flipped else y) + 0.0

    def to_lens(self, viewport: Viewport, far_if_infinite: float) -> Lens:
        """The lens that gives this matrix's picture in the viewport."""
        far = max(far_if_infinite, 2 * self.near) if self.far is None else self.far
        return self.image.to_lens(viewport, self.near, far, perspective=self.perspective)


def _digits_needed(value: float, tolerance: float) -> int:
    """How many significant digits the value needs, from 1 to 4. People type round near distances."""
    fits = (math.isclose(value, significant(value, n), rel_tol=tolerance, abs_tol=1e-9) for n in (1, 2, 3))
    return 4 - sum(fits)


def _depth_ranges(left_handed: bool, y_flipped: bool) -> tuple[tuple[float, float], ...]:
    """The most usual first."""
    usual = (_ZERO_TO_ONE, _STANDARD) if left_handed or y_flipped else (_STANDARD, _ZERO_TO_ONE)
    return (*usual, _REVERSED)


def _image(right: Array, up: Array, look: Array, shift: tuple[float, float]) -> DecodedLens | None:
    """Decodes the axes and the image plane, but not the depth. None if the axes are degenerate or skewed."""
    gains = math.hypot(*right), math.hypot(*up)
    if min(gains) < 1e-30 or abs(right @ up) > 10 * _TINY * gains[0] * gains[1]:
        return None
    right, up = right / gains[0], up / gains[1]
    upside_down = bool(right[0] < _TINY - 1 and up[1] < _TINY - 1)
    # Vulkan negates the y row, whereas OpenCV's y simply points down.
    flipped = bool(up[1] < _TINY - 1 and look[2] < 0 and not upside_down)
    across, along = -1 if upside_down else 1, -1 if upside_down or flipped else 1
    image = ImagePlane(*gains, across * shift[0] + 0.0, along * shift[1] + 0.0)
    axes = mat3((across * right + 0.0, along * up + 0.0, look + 0.0))
    return DecodedLens(True, image, _STANDARD, 0, None, (0, 0), axes, flipped, upside_down)


def _perspective_readings(matrix: Array, rounding: float) -> Iterator[DecodedLens]:
    x, y, z, w = matrix
    length = math.hypot(*w[:3])
    # The w row has rounded digits only if a rotation was multiplied into the projection.
    if (
        abs(length - 1) > (5 * _TINY if np.count_nonzero(w[:3]) > 1 else 1e-6)
        or math.hypot(*cross(z[:3], w[:3])) > 5 * _TINY
    ):
        return
    look = w[:3] / length
    shift = float(x[:3] @ look), float(y[:3] @ look)
    if (base := _image(x[:3] - shift[0] * look, y[:3] - shift[1] * look, look, shift)) is None:
        return
    slope = float(z[:3] @ look) / length
    offset = float(z[3] - slope * w[3])
    if max(abs(x[3]), abs(y[3]), abs(w[3])) > _TINY:
        base = replace(base, eye=vec3(np.linalg.lstsq(matrix[[0, 1, 3], :3], -matrix[[0, 1, 3], 3])[0] + 0.0))
    doubt = max(rounding, 6e-8 * abs(slope))

    def distance(gap: float) -> float:
        """Past the matrix's own limit lies infinity."""
        return offset / gap if gap * offset > 0 and abs(gap) > 1e-14 else math.inf

    for depth_range in _depth_ranges(base.left_handed, base.y_flipped):
        near_gap, far_gap = (end - slope for end in depth_range)
        near, far = distance(near_gap), distance(far_gap)
        if near < far and (far < math.inf or abs(far_gap) < 5e-7):
            low, high = sorted(distance(far_gap + error) for error in (-doubt, doubt))
            finite = far if far < math.inf else None
            yield replace(base, depth_range=depth_range, near=near, far=finite, far_bounds=(low, high))


def _orthographic_readings(matrix: Array) -> Iterator[DecodedLens]:
    x, y, z, w = matrix
    used = matrix[:3, :3] != 0
    if np.abs(w - (0, 0, 0, 1)).max() > _TINY or used.sum() != 3 or not (used.any(0) & used.any(1)).all():
        return
    for toward in (-1, 1):
        look = used[2] * float(toward)
        if base := _image(x[:3], y[:3], look, (float(x[3]), float(y[3]))):
            for depth_range in _depth_ranges(base.left_handed, base.y_flipped):
                near, far = (float((end - z[3]) / (z[:3] @ look)) + 0.0 for end in depth_range)
                if near < far:
                    yield replace(
                        base,
                        perspective=False,
                        depth_range=depth_range,
                        near=near,
                        far=far,
                        far_bounds=(far, far),
                    )


def _rank(lens: DecodedLens, rounding: float) -> tuple[int, int, int]:
    """A sort key, likeliest lens first.

    It prefers planes in front of the eye and a round near distance, and then a common depth range.
    """
    behind = 3 * (lens.near < -1e-9 and lens.near != -(lens.far or 0)) + 6 * ((lens.far or 1) <= 0)
    oddness = _depth_ranges(lens.left_handed, lens.y_flipped).index(lens.depth_range)
    strict = 2e-7 + rounding * (1 + 1.5 / (abs(lens.near) or 1))
    return (
        _digits_needed(lens.near, 5e-5) + behind,
        _digits_needed(lens.near, strict),
        oddness + 3 * lens.row_vectors,
    )


def decode_projection(matrix: Array) -> list[DecodedLens]:
    """Every reading that fits a 4×4 matrix as written, the likeliest first."""
    sizes = np.abs(matrix[matrix != 0])
    if len(sizes) and not 1e-30 < sizes.min() <= sizes.max() < 1e30:
        raise Refused("lens", "The matrix has entries outside 1e-30 to 1e30, which no lens gives.")
    rounding = min(rounding_of(matrix.ravel().tolist()), 5e-5)
    readings = [
        replace(lens, row_vectors=transposed)
        for transposed, rows in ((False, matrix), (True, matrix.T))
        for lens in (*_perspective_readings(rows, rounding), *_orthographic_readings(rows))
    ]
    if not readings:
        raise Refused(
            "lens", "This is not a perspective or orthographic projection, for column or for row vectors."
        )
    # A matrix with no translation reads the same on either side; say so once.
    plain = [
        lens
        for lens in readings
        if lens.eye is None and not (lens.row_vectors and (matrix == matrix.T).all())
    ]
    return sorted(plain or readings, key=lambda lens: _rank(lens, rounding))
