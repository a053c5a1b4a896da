"""What may be wrong with a K that is well formed."""

import math

from gimbalscope.core import Finding, Pinhole
from gimbalscope.core.cameras.field import corner_is_folded

# Larger than a full-frame sensor's width in millimetres, and smaller than cx of an 80×60 thermal image.
_WIDEST_SENSOR = 38


def skew_finding(skew: float) -> list[Finding]:
    message = f"K has a skew of {skew:g}, which is left out, as OpenCV leaves it out."
    return [Finding("skew", message, skew)] if skew else []


def _millimetres(lens: Pinhole, size: tuple[float, float] | None) -> Finding | None:
    """A focal length that would make a pinhole see over 160°, or a K that is all in a sensor's size."""
    width = size[0] if size else 2 * lens.cx + 1
    if lens.fx < min(width / 12, 400):
        degrees = math.degrees(2 * math.atan(width / 2 / lens.fx))
        view = "" if lens.fisheye else f" In pixels it gives a view of {degrees:.0f}°."
    elif (size is None or min(size) > 200) and 0 < max(lens.cx, lens.cy) < _WIDEST_SENSOR and lens.fx < 400:
        view, width = " So does the principal point.", size[0] if size else 1920
    else:
        return None
    message = (
        f"fx = {lens.fx:g} looks like millimetres, and K takes pixels.{view} Use fx = focal length × image "
        f"width / sensor width: {lens.fx * width / 36:.6g} for {width:.0f} px on a sensor 36 mm wide."
    )
    return Finding("millimetres", message, lens.fx)


def doubts_about(lens: Pinhole, size: tuple[float, float] | None) -> list[Finding]:
    found = [unit] if (unit := _millimetres(lens, size)) else []
    if size is None:
        message = "K does not hold the image size, so its field of view is not known."
        if min(lens.cx, lens.cy) > 0:
            message += (
                f" With the principal point at the centre it would be {2 * lens.cx + 1:.0f}×"
                f"{2 * lens.cy + 1:.0f} px"
            )
            x, y = (
                math.degrees(2 * math.atan((c + 0.5) / f))
                for c, f in ((lens.cx, lens.fx), (lens.cy, lens.fy))
            )
            message += "." if lens.fisheye else f", and {x:.1f}° × {y:.1f}°."
        return [*found, Finding("no-size", message)]
    if max(abs(lens.cx / size[0] - 0.5), abs(lens.cy / size[1] - 0.5)) > 0.12:
        message = (
            f"The principal point is far from the centre of {size[0]:g}×{size[1]:g}. Is that K's image size?"
        )
        found.append(Finding("off-centre", message))
    if lens.bends and not found and corner_is_folded(lens, *size):
        degrees = math.degrees(lens.fold_angle())
        message = (
            f"The distortion turns back at {degrees:.1f}° off the axis, before the image's corners. "
            "No ray lands on the pixels beyond."
        )
        found.append(Finding("fold", message, degrees))
    return found
