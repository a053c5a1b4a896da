"""Reads a projection matrix, an intrinsic matrix K or a labelled lens, and says all that it holds."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, AxisMap, Finding, Pinhole, Refused
from gimbalscope.core.cameras.camera import ImagePlane
from gimbalscope.core.cameras.distortion import FISHEYE_NAMES, STANDARD_NAMES
from gimbalscope.core.cameras.lens_decoding import DecodedLens, decode_projection
from gimbalscope.core.vectors import Array
from gimbalscope.formats.display.numbers import bracketed, some_of
from gimbalscope.formats.lenses.calibration.lens_models import unknown_model
from gimbalscope.formats.lenses.calibration.rig import Calibration, Size
from gimbalscope.formats.lenses.focal_text import read_focal
from gimbalscope.formats.lenses.image_size import split_size, unused_numbers
from gimbalscope.formats.lenses.intrinsics_checks import doubts_about, skew_finding
from gimbalscope.formats.lenses.lens_reading import LensReading, direction_text
from gimbalscope.formats.text.reader import read_numbers

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\d.]|,\d+(?![\d.]*\s*[:=]))"
_ABOUT_LENSES = ("assumed-model", "no-distortion", "cropped", "several", "rectified", "unused")
_OTHER_MODELS = r"(?i)\b(?:omni|eucm|double.sphere|mei|scaramuzza|inverse.brown.conrady)\b"
_DISTORTION = "D|distortion_coefficients|dist_?coeffs|distortion|dist|coeffs"
_DISTORTION_COUNTS = (4, 5, 8, 12, 14)
_INTRINSICS = {"fx": "f_?x|fl_x", "fy": "f_?y|fl_y", "cx": "c_?x|ppx", "cy": "c_?y|ppy"}


def _is_fisheye(text: str) -> bool:
    """Whether the text names a fisheye model, other than to switch it off as in `fisheye_model: 0`."""
    return bool(re.search(r"(?i)(?:fisheye|equidistant|kannala)\w*+(?![\"']?\s*[:=>]\s*(?:0|false)\b)", text))


class _Labelled(NamedTuple):
    numbers: list[float]  # K, then any distortion
    findings: list[Finding]


def _labelled(text: str) -> _Labelled | None:
    """K and any distortion, from text that names them: fx=…, or ROS's and OpenCV's K and D."""
    text = text[:20_000]
    used: list[tuple[int, int]] = []

    def search(pattern: str) -> re.Match[str] | None:
        if found := re.search(pattern, text):
            used.append(found.span())
        return found

    def named(names: str) -> float | None:
        found = search(rf"(?i)(?<![a-z])(?:{names})(?:[\"']?\s*[:=]\s*|[ \t]+)({_NUMBER})")
        return float(found[1]) if found else None

    def listed(names: str, counts: tuple[int, ...]) -> list[float]:
        found = search(
            rf"(?i)(?<!\w)(?:{names})[\"']?\s*[:=](?:[^\[]{{0,99}}?data[\"']?:)?\s*(\[[^a-df-z]*\])"
        )
        return read_numbers(found[1], counts, names.partition("|")[0]) if found else []

    parts = {name: named(pattern) for name, pattern in _INTRINSICS.items()}
    if sum(part is not None for part in parts.values()) > 1:
        if missing := [name for name, part in parts.items() if part is None]:
            raise Refused(
                "lens", f"The text names some of fx, fy, cx and cy, but not {' or '.join(missing)}."
            )
        fx, fy, cx, cy = (part or 0.0 for part in parts.values())
        names = FISHEYE_NAMES if _is_fisheye(text) else STANDARD_NAMES[:12]
        distortion = [named(name) or 0.0 for name in names]
        if not any(distortion):
            distortion = listed(_DISTORTION, _DISTORTION_COUNTS) or distortion
        if _is_fisheye(text) and (named("p1") or named("p2")):
            raise Refused("lens", "A fisheye lens with p1 or p2 is not supported: cv::fisheye has k1 to k4.")
        distortion = distortion if any(distortion[8:]) else distortion[:8]
        k = [fx, named("skew") or 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
    elif k := listed("K|camera_matrix", (9,)):
        used[:-1] = []  # a lone fx beside K is not what was read
        distortion = listed(_DISTORTION, _DISTORTION_COUNTS)
    else:
        return None
    if found := re.search(_OTHER_MODELS, text):
        raise Refused("lens", str(unknown_model("this lens", found[0])))
    if _is_fisheye(text) and not any(distortion[4:]):
        distortion = distortion[:4]
    elif not any(distortion[5:]):
        distortion = distortion[:5] if any(distortion) else []
    rest = text
    for start, end in used:
        rest = rest[:start] + "," * (end - start) + rest[end:]
    return _Labelled(k + distortion, unused_numbers(rest))


def names_intrinsics(text: str) -> bool:
    """Whether the text is meant as a lens, even if it cannot be read as one."""
    return bool(re.search(r"(?i)f_?[xy]|camera_matrix|\bK\b|focal|\b[hv]fov", text))


def is_labelled(text: str) -> bool:
    """Whether its words say what lens it is."""
    return bool(_labelled(text) or read_focal(text, None)) or _is_fisheye(text)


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
    labelled = _labelled(text)
    if not labelled and (focal := read_focal(text, size and size[0] / size[1])):
        form = "a focal length in millimetres" if focal.sensor_mm else "a field of view"
        reading = LensReading(
            "perspective", form, focal.image, findings=focal.findings, sensor_mm=focal.sensor_mm
        )
        return [reading if fit_aspect else _sized(reading, size)]
    numbers, unused = labelled or (
        read_numbers(text, (4, 9, 13, 14, 16), "lens (fx, fy, cx, cy; K; or a projection matrix)"),
        [],
    )
    if len(numbers) == 16:
        readings = [_whole(lens) for lens in decode_projection(np.reshape(numbers, (4, 4)))]
    elif len(numbers) == 4:
        return [_intrinsic(numbers, (), size, "fx, fy, cx, cy", fisheye=_is_fisheye(text))]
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
            reading = _intrinsic([fx, fy, cx, cy], tuple(numbers[9:]), size, form, fisheye=_is_fisheye(text))
            return [replace(reading, findings=(*reading.findings, *skew_finding(skew), *unused))]
        readings = _corner(grid)
    return [_sized(reading, size) for reading in readings] if size and not fit_aspect else readings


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
