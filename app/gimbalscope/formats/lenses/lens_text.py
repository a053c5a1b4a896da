"""Reads a projection matrix, an intrinsic matrix K or a labelled lens, and says all that it holds."""

import math
import re
from dataclasses import replace

import numpy as np

from gimbalscope.core import CONVENTIONS, AxisMap, Finding, Pinhole, Refused
from gimbalscope.core.cameras.camera import ImagePlane
from gimbalscope.core.cameras.lens_decoding import DecodedLens, decode_projection
from gimbalscope.core.vectors import Array
from gimbalscope.formats.display.numbers import bracketed, some_of
from gimbalscope.formats.lenses.calibration.rig import Calibration, Size
from gimbalscope.formats.lenses.focal_text import read_focal
from gimbalscope.formats.lenses.image_size import split_size
from gimbalscope.formats.lenses.intrinsics_checks import doubts_about, skew_finding
from gimbalscope.formats.lenses.labelled_lens import LabelledLens, find_lens, is_fisheye
from gimbalscope.formats.lenses.lens_reading import LensReading, direction_text
from gimbalscope.formats.lenses.tool_prints import restated
from gimbalscope.formats.text.reader import read_numbers

_ABOUT_LENSES = ("assumed-model", "no-distortion", "cropped", "several", "rectified", "unused")


def holds_intrinsics(text: str) -> bool:
    """Whether K stands in the text, or a tool's print of one, even if it is faulty."""
    try:
        return find_lens(restated(text).text) is not None
    except Refused:
        return True


def stated_size(text: str) -> Size | None:
    return split_size(restated(text).text)[0]


def names_intrinsics(text: str) -> bool:
    """Whether the text is meant as a lens, even if it cannot be read as one."""
    return bool(re.search(r"(?i)f_?[xy]|camera_matrix|\bK\b|focal|\b[hv]fov", text)) or holds_intrinsics(text)


def is_labelled(text: str) -> bool:
    """Whether its words say what lens it is."""
    return holds_intrinsics(text) or bool(read_focal(text, None)) or is_fisheye(text)


def reads_as_lens(text: str) -> bool:
    """Whether a text that might also be a pose is better taken for a lens."""
    if is_labelled(text):
        return True
    text = split_size(text)[1]
    numbers = read_numbers(text, (4, 9, 13, 14, 16), "matrix")
    if len(numbers) == 4:
        return min(numbers) > 10 and not re.search("[a-df-zA-DF-Z]", text)
    side = 4 if len(numbers) == 16 else 3
    grid = np.reshape(numbers[: side * side], (side, side))
    if side == 4 and not any(np.allclose(last, (0, 0, 0, 1), atol=1e-5) for last in (grid[3], grid[:, 3])):
        return True
    # What is left could be a scaled pose, but a camera is seldom scaled unevenly.
    sizes = np.linalg.svd(np.clip(grid[:3, :3], -1e30, 1e30), compute_uv=False)
    return bool(np.count_nonzero(grid[:3, :3]) <= 6 and sizes.max() > 1.05 * sizes.min())


def decode_lens(text: str, size: Size | None = None, *, fit_aspect: bool = False) -> list[LensReading]:
    """Every reading that fits, the likeliest first. `size` is the image's in pixels, by default the text's.

    With `fit_aspect`, a projection matrix is not held to that size's aspect ratio, and a size that the text
    states comes first.
    """
    text, notes = restated(text)
    return [
        replace(each, findings=(*notes, *each.findings))
        for each in _decode_at_size(text, size, fit_aspect=fit_aspect)
    ]


def _decode_at_size(text: str, size: Size | None, *, fit_aspect: bool) -> list[LensReading]:
    stated, text = split_size(text)
    if stated is None:
        return _decode(text, size, fit_aspect=fit_aspect)
    size = size if size and not fit_aspect else stated
    message = (
        f"The text gives the image as {stated[0]:g}×{stated[1]:g}, but {size[0]:g}×{size[1]:g} was used."
    )
    differs = [Finding("image-size", message)] if size != stated else []
    return [
        replace(each, findings=(*differs, *each.findings), size_is_stated=not differs)
        for each in _decode(text, size, fit_aspect=False)
    ]


def _decode(text: str, size: Size | None, *, fit_aspect: bool) -> list[LensReading]:
    labelled = find_lens(text)
    if not labelled and (focal := read_focal(text, size and size[0] / size[1])):
        form = "a focal length in millimetres" if focal.sensor_mm else "a field of view"
        reading = LensReading(
            "perspective", form, focal.image, findings=focal.findings, sensor_mm=focal.sensor_mm
        )
        return [reading if fit_aspect else _sized(reading, size)]
    numbers = (
        labelled.k
        if labelled
        else read_numbers(text, (4, 9, 13, 14, 16), "lens (fx, fy, cx, cy; K; or a projection matrix)")
    )
    if len(numbers) == 16:
        readings = [_whole(lens) for lens in decode_projection(np.reshape(numbers, (4, 4)))]
    elif len(numbers) == 4:
        return [_intrinsic(numbers, (), size, "fx, fy, cx, cy", fisheye=is_fisheye(text))]
    else:
        grid = np.reshape(numbers[:9], (3, 3))
        transposed = bool(grid[2, :2].any())
        grid = grid.T if transposed else grid
        if grid[1, 0] or grid[2, :2].any():
            raise Refused(
                "lens", "This is not an intrinsic matrix K: its rows must be (fx 0 cx), (0 fy cy), (0 0 1)."
            )
        (fx, skew, cx), (_, fy, cy), (*_, last) = grid.tolist()
        if last == 1 and (cx or cy or fx > 20):
            form = "intrinsic matrix K" + (", transposed" if transposed else "")
            lens = labelled or LabelledLens(numbers[:9], numbers[9:], [])
            return [
                replace(each, findings=(*each.findings, *skew_finding(skew), *lens.findings))
                for each in _by_model([fx, fy, cx, cy], lens, size, form, fisheye=is_fisheye(text))
            ]
        readings = _corner(grid)
    return [_sized(reading, size) for reading in readings] if size and not fit_aspect else readings


def _by_model(
    k: list[float], lens: LabelledLens, size: Size | None, form: str, *, fisheye: bool
) -> list[LensReading]:
    """Four coefficients fit both of OpenCV's models."""
    distortion = tuple(lens.distortion)
    if not lens.may_be_fisheye:
        return [_intrinsic(k, distortion, size, form, fisheye=fisheye)]
    models = {False: "a pinhole's k1, k2, p1, p2", True: "cv2.fisheye's k1 to k4"}
    # cv2.fisheye returns a column. So do some pinhole tools, but their p1 and p2 are tiny beside k1.
    likelier = lens.is_column and abs(distortion[0]) < 50 * max(map(abs, distortion[2:]))
    readings = []
    for choice in (likelier, not likelier):
        reading = _intrinsic(k, distortion, size, form if choice else f"{form}, of a pinhole", fisheye=choice)
        message = (
            f"The four coefficients name no model. They were read as {models[choice]}. If they are "
            f"{models[not choice]}, add the word “{'radtan' if choice else 'fisheye'}”."
        )
        readings.append(replace(reading, findings=(Finding("assumed-model", message), *reading.findings)))
    return readings


def _intrinsic(
    numbers: list[float], distortion: tuple[float, ...], size: Size | None, form: str, *, fisheye: bool
) -> LensReading:
    fx, fy, cx, cy = numbers
    lens = Pinhole(fx, fy, cx, cy, distortion, fisheye=fisheye)  # refuses what is not a lens
    form += ", of a fisheye" if fisheye else ""
    if 0 < min(cx, cy) <= max(cx, cy) <= 1 and max(fx, fy) < 20:
        image = ImagePlane(2 * fx, 2 * fy, 2 * cx - 1, 1 - 2 * cy)
        note = Finding(
            "normalised", "The principal point lies within 0 to 1, so K was read in fractions of the image."
        )
        return _sized(
            LensReading("pinhole", form, image, None, distortion, findings=(note,), fisheye=fisheye), size
        )
    return _of_pinhole(lens, size, form, doubts_about(lens, size))


def _of_pinhole(lens: Pinhole, size: Size | None, form: str, findings: list[Finding]) -> LensReading:
    if size and lens.bends and not lens.fisheye:
        findings.append(Finding("distortion", "The field of view is that of K alone, before distortion."))
    k = lens.fx, lens.fy, lens.cx, lens.cy
    plane = ImagePlane.from_intrinsics(*k, *size) if size else None
    return LensReading("pinhole", form, plane, k, lens.distortion, None, tuple(findings), lens.fisheye, size)


def calibrated_reading(calibration: Calibration, name: str | None, size: Size | None) -> LensReading:
    """One of its lenses, by default the first. A `size` other than its own does not scale K."""
    lens = calibration.lens_named(name)
    findings = [each for each in lens.findings if not (size and each.kind == "no-size")]
    findings += [each for each in calibration.findings if each.kind in _ABOUT_LENSES]
    if not (size or lens.size or any(each.kind == "no-size" for each in findings)):
        findings += [each for each in calibration.findings if each.kind == "no-size"]
    if size and lens.size and size != lens.size:
        message = (
            f"The lens was calibrated at {lens.size[0]:g}×{lens.size[1]:g}, not {size[0]:g}×{size[1]:g}. "
            "K was not scaled."
        )
        findings.append(Finding("image-size", message))
    others = [each.name for each in (*calibration.lenses, *calibration.rectified) if each is not lens]
    if others and name is None:
        findings.append(
            Finding("cameras", f"This is {lens.name}. --camera picks another: {some_of(others)}.")
        )
    form = f"{lens.name} of a calibration, {'a fisheye' if lens.pinhole.fisheye else 'a pinhole'} lens"
    return replace(_of_pinhole(lens.pinhole, size or lens.size, form, findings), calibrated=lens)


def _corner(grid: Array) -> list[LensReading]:
    (gain_x, skew, shift_x), (_, gain_y, shift_y), (*_, slope) = grid.tolist()
    if skew or not 1e-30 < min(gain_x, abs(gain_y)) <= max(gain_x, abs(gain_y)) < 1e30:
        raise Refused("lens", "This is neither an intrinsic matrix K nor the corner of a projection matrix.")
    toward = -1 if slope <= 0 else 1
    image = ImagePlane(
        gain_x, abs(gain_y), toward * shift_x + 0.0, toward * math.copysign(1, gain_y) * shift_y + 0.0
    )
    message = (
        "This is not K, which is in pixels and ends in 1. It is the top left 3×3 of a projection matrix, "
        "so near and far cannot be read from it."
    )
    kinds = ("orthographic", "perspective") if 0 < abs(slope) < 1 and gain_x < 0.3 else ("perspective",)
    return [
        LensReading(
            kind,
            f"the 3×3 corner of {_a(kind)} matrix",
            image,
            findings=(Finding("not-intrinsics", message),),
        )
        for kind in kinds
    ]


def _sized(reading: LensReading, size: Size | None) -> LensReading:
    if size is None or reading.image is None:
        return reading
    findings, aspect = reading.findings, reading.image.aspect
    if not math.isclose(aspect, size[0] / size[1], rel_tol=2e-3):
        message = (
            f"The lens has aspect {aspect:.4g} and the image {size[0] / size[1]:.4g}: the picture is "
            "stretched."
        )
        findings += (Finding("aspect", message, aspect),)
    intrinsics = None if reading.kind == "orthographic" else reading.image.intrinsics(*size)
    return replace(reading, intrinsics=intrinsics, findings=findings, size=size)


def _a(kind: str) -> str:
    return f"{'an' if kind == 'orthographic' else 'a'} {kind}"


def _whole(lens: DecodedLens) -> LensReading:
    kind, image, findings = "perspective" if lens.perspective else "orthographic", lens.image, []
    if lens.perspective and max(image.gain_x, image.gain_y) < 1e-5:
        message = (
            "The field of view is 180°. A full angle of 90° was probably used where the half angle belongs."
        )
        findings.append(Finding("half-angle", message, 180.0))
    elif lens.upside_down:
        message = (
            "Both focal terms, m00 and m11, are negative, which turns the picture half round. "
            "Were degrees passed as radians?"
        )
        findings.append(Finding("upside-down", message))
    if lens.y_flipped:
        findings.append(Finding("y-flip", "The y row is negated, as for Vulkan: NDC y points down."))
    if (shift := max(abs(image.shift_x), abs(image.shift_y))) > 1e-6:
        message = f"The lens is off centre: its axis meets the image at NDC {bracketed(lens.ndc_shift, 5)}."
        findings.append(Finding("off-centre", message, shift))
    right, up, look = map(direction_text, lens.axes)
    if lens.eye is not None:
        message = (
            f"A view matrix is multiplied in: the camera stands at {bracketed(lens.eye, 4)} and looks "
            f"along {look}."
        )
        findings.append(Finding("view-folded", message))
    elif (right, up) != ("+X", "+Y"):
        message = f"A change of axes is folded in: right is {right}, up is {up}, and it looks along {look}."
        if "(" not in right + up + look:
            axes = AxisMap.parse(",".join((right, up, look)))
            owners = [
                c.name
                for c in CONVENTIONS.values()
                if c.camera.body_axes == axes and not c.borrowed_projection
            ]
            message += f" Those are {owners[0]}'s camera axes." if owners else ""
        findings.append(Finding("axes-folded", message))
    low, high = lens.far_bounds
    if lens.far is not None and high - low > 1e-3 * abs(lens.far):
        reach = f"between {low:.5g} and {high:.5g}" if high < math.inf else f"anywhere beyond {low:.3g}"
        findings.append(Finding("far-precision", f"With these digits, far may lie {reach}."))
    return LensReading(kind, f"{_a(kind)} matrix", image, decoded=lens, findings=tuple(findings))
