"""Works a lens back out of a projection matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gimbalscope.core.camera import ImagePlane, Lens, Orthographic, Pinhole, Viewport
from gimbalscope.core.findings import Refused
from gimbalscope.core.vectors import Array, cross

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

    def to_lens(self, viewport: Viewport, far_if_infinite: float) -> Lens:
        """The lens that gives this matrix's picture in the viewport."""
        gain_x, gain_y, shift_x, shift_y = self.image
        width, height = viewport.width, viewport.height
        far = max(far_if_infinite, 2 * self.near) if self.far is None else self.far
        if self.perspective:
            centre = ((1 + shift_x) * width - 1) / 2, ((1 - shift_y) * height - 1) / 2
            return Pinhole(gain_x * width / 2, gain_y * height / 2, *centre, (), self.near, far)
        if max(abs(shift_x), abs(shift_y)) > _TINY or not math.isclose(
            gain_y / gain_x, width / height, rel_tol=1e-3
        ):
            raise Refused(
                "lens", "An orthographic matrix must be centred, and have the viewport's aspect ratio."
            )
        return Orthographic(2 / gain_y, self.near, far)


def _digits_needed(value: float | None) -> int:
    """People type round near and far distances."""
    return next(
        (
            n
            for n in range(1, 4)
            if value is None or math.isclose(value, float(f"{value:.{n}g}"), rel_tol=2e-3, abs_tol=1e-9)
        ),
        4,
    )


def _readings(matrix: Array, row_vectors: bool) -> Iterator[tuple[tuple[int, int], DecodedLens]]:
    """Each with its rank: how unround its distances are, then how unusual its depth range is."""
    x, y, z, w = matrix
    perspective = bool(abs(w[3]) < _TINY)
    if perspective:
        look = w[:3]
        if (
            abs(math.hypot(*look) - 1) > _TINY
            or max(abs(x[3]), abs(y[3]), math.hypot(*cross(z[:3], look))) > _TINY
        ):
            return
        shift = float(x[:3] @ look), float(y[:3] @ look)
        right, up = x[:3] - shift[0] * look, y[:3] - shift[1] * look
    else:
        if np.abs(w - (0, 0, 0, 1)).max() > _TINY or np.count_nonzero(matrix[:3, :3]) != 3 or not z[2]:
            return
        right, up, shift = x[:3], y[:3], (float(x[3]), float(y[3]))
    gains = math.hypot(*right), math.hypot(*up)
    if not all(gains) or abs(right @ up) > _TINY * gains[0] * gains[1]:
        return
    # Vulkan negates the y row, whereas OpenCV's y simply points down.
    flipped = bool(up[1] < 0 and (not perspective or look[2] < 0))
    image = ImagePlane(*gains, shift[0], -shift[1] if flipped else shift[1])
    for toward in (1,) if perspective else (-1, 1):
        is_right_handed = look[2] < 0 if perspective else toward < 0
        usual = (_STANDARD, _ZERO_TO_ONE) if is_right_handed and not flipped else (_ZERO_TO_ONE, _STANDARD)
        for oddness, depth_range in enumerate((*usual, _REVERSED)):
            if perspective:
                gaps = [end - float(z[:3] @ look) for end in depth_range]
                near, far = (float(z[3]) / gap if abs(gap) > 3e-7 else math.inf for gap in gaps)
            else:
                near, far = (float((end - z[3]) / (toward * z[2])) for end in depth_range)
            if near < far and (near > 0 or not perspective):
                lens = DecodedLens(
                    perspective, image, depth_range, near + 0.0, far if far < math.inf else None
                )
                behind = 3 * (near < -1e-9) + 3 * (far <= 0)
                yield (_digits_needed(near) + behind, oddness + 3 * row_vectors), lens


def decode_projection(matrix: Array) -> list[DecodedLens]:
    """Every reading that fits a 4×4 matrix as written, the likeliest first."""
    ranked = sorted([*_readings(matrix, False), *_readings(matrix.T, True)], key=lambda pair: pair[0])
    if not ranked:
        raise Refused(
            "lens", "This is no perspective or orthographic projection, for column or for row vectors."
        )
    return [lens for _, lens in ranked]
