"""Restates what calibration tools print as `fx=… D=[…]`, in OpenCV's order and pixel coordinates.

What a tool's function does not understand stays in the text, where it is later named as not used.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gimbalscope.core import Finding, Refused
from gimbalscope.core.cameras.distortion import distort, padded
from gimbalscope.core.cameras.image_lens import COLMAP_MODELS, ImageLens
from gimbalscope.core.digits import significant
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.lenses.calibration.lens_models import unknown_model

NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+"
LONGEST = 20_000
_LIST = rf"(?:{NUMBER}[ \t,]*+)++"
_SPACE_OR_LIST = rf"(?:{NUMBER}|[\s,;])*+"


class Restated(NamedTuple):
    text: str
    findings: tuple[Finding, ...] = ()


def numbers_in(text: str) -> list[float]:
    return [float(each) for each in re.findall(NUMBER, text)]


def _stated(k: Iterable[float], distortion: Sequence[float], model: str, size: Sequence[float] = ()) -> str:
    names = ("fx", "fy", "cx", "cy", "width", "height")
    lines = [f"{name}={significant(part, 15)!r}" for name, part in zip(names, (*k, *size), strict=False)]
    if distortion:
        lines.append(f"D={list(padded(tuple(distortion), max(len(distortion), 4)))}")
    return "\n".join((*lines, model, ""))


def _take(text: str, label: str, *counts: int) -> tuple[list[float], str]:
    """The numbers after a label, if it is there, and the text without them."""
    found = re.search(rf"(?<!\w){label}[ \t]*[:=][ \t]*(\[{_SPACE_OR_LIST}\]|{NUMBER})", text)
    if not found:
        return [], text
    if len(numbers := numbers_in(found[1])) not in counts:
        wanted = " or ".join(map(str, counts))
        raise Refused("lens", f"{label} has {len(numbers)} numbers, not {wanted}.")
    return numbers, text.replace(found[0], "", 1)


def _without_uncertainties(text: str) -> Restated | None:
    rest, count = re.subn(rf"(?:±|\+/?-)[ \t]*(?:\[{_SPACE_OR_LIST}\]|{NUMBER})", "", text)
    return (
        Restated(rest, (Finding("uncertainty", "The uncertainties after ± were not used."),))
        if count
        else None
    )


def _colmap(text: str) -> Restated | None:
    """A line of cameras.txt, or pycolmap's print of a camera."""
    model = rf"({'|'.join(COLMAP_MODELS)})"
    cameras = list(
        re.finditer(rf"(?m)^[ \t]*(?:(\d++)[ \t]++)?{model}[ \t]++(\d++)[ \t]++(\d++)[ \t]++({_LIST})", text)
    ) or list(
        re.finditer(
            rf"Camera\(camera_id=(\w++), model={model}, width=(\d++), height=(\d++), params=\[({_LIST})\]",
            text,
        )
    )
    if not cameras:
        return None
    _, name, width, height, parameters = cameras[0].groups()
    lens = ImageLens(name, float(width), float(height), tuple(numbers_in(parameters)))
    if not lens.named:
        count = len(COLMAP_MODELS[name].split())
        message = (
            f"COLMAP's {name} takes {count} finite numbers after the size; found {len(lens.parameters)}."
        )
        raise Refused("lens", message)
    pinhole = lens.pinhole()
    message = "COLMAP's first pixel is centred at 0.5 and OpenCV's at 0, so cx and cy are 0.5 less here."
    findings = [Finding("pixel-origin", message)]
    if others := [f"camera {each[1] or each[2]}" for each in cameras[1:]]:
        findings.append(Finding("several", f"Only the first camera was read, and not {some_of(others)}."))
    rest = re.sub(r"(?m)^#.*|\((?:f|fx, fy), cx, cy[\w, ]*\)", "", cameras[0].re.sub("", text))
    k, kind = (pinhole.fx, pinhole.fy, pinhole.cx, pinhole.cy), "fisheye" if pinhole.fisheye else "radtan"
    return Restated(_stated(k, pinhole.distortion, kind, (lens.width, lens.height)) + rest, tuple(findings))


def _realsense_line(text: str) -> Restated | None:
    """As pyrealsense2 prints an `intrinsics`."""
    found = re.search(
        rf"\[ (\d++)x(\d++) ++p\[({NUMBER}) ({NUMBER})\] ++f\[({NUMBER}) ({NUMBER})\] ++"
        rf"([A-Za-z][\w ]{{0,30}}) \[({_LIST})\] ?\]",
        re.sub(r"\[ ?(?=\d++x\d)", "[ ", text),
    )
    if not found:
        return None
    width, height, cx, cy, fx, fy = map(float, found.groups()[:6])
    rest = found.string.replace(found[0], "", 1)
    if found[7] == "None":  # the SDK then ignores the coefficients
        ignored = f"ignored coefficients: [{found[8]}]\n" if any(numbers_in(found[8])) else ""
        return Restated(_stated((fx, fy, cx, cy), (), "", (width, height)) + ignored + rest)
    return Restated(_stated((fx, fy, cx, cy), numbers_in(found[8]), found[7], (width, height)) + rest)


def realsense_doubt(model: str, k: Sequence[float], distortion: Sequence[float]) -> Finding:
    """Its modified and inverse models add the tangential terms after the radial ones, not beside them."""
    (fx, fy, cx, cy), (k1, k2, p1, p2, k3) = k, padded(tuple(distortion), 5)
    miss = 0.0
    for u, v in ((a * cx / fx, b * cy / fy) for a in (-1, 1) for b in (-1, 1)):
        (x, y), square = distort((k1, k2, 0, 0, k3), u, v), u * u + v * v
        x, y = (
            x + 2 * p1 * x * y + p2 * (square + 2 * x * x),
            y + 2 * p2 * x * y + p1 * (square + 2 * y * y),
        )
        ours = distort((k1, k2, p1, p2, k3), u, v)
        miss = max(miss, math.hypot(fx * (x - ours[0]), fy * (y - ours[1])))
    message = (
        f"RealSense's {model} cannot be applied exactly, so OpenCV's model stands in. Near the corners it is "
        f"{miss:.2g} px from rs2_project_point_to_pixel."
    )
    if "inverse" in model.lower():
        message += " Old versions of the SDK use these coefficients the other way, to undistort."
    return Finding("assumed-model", message, miss)


_FROM_ONE = Finding(
    "pixel-origin", "MATLAB counts pixels from 1 and OpenCV from 0, so cx and cy are 1 less here."
)


def _matlab_factor(text: str) -> Restated | None:
    """MATLAB prints a common factor above a matrix."""
    found = re.search(rf"(?m)^[ \t]*(1\.0e[-+]\d\d\d?) \*\s*\n((?:{NUMBER}|\s)++)", text)
    if not found or len(numbers := numbers_in(found[2])) != 9:
        return None
    scaled = [significant(part * float(found[1]), 12) for part in numbers]
    return Restated(text.replace(found[0], f"{scaled}\n", 1))


def _matlab_matrix(text: str) -> Restated | None:
    """K, asked for at MATLAB's prompt."""
    found = re.search(rf"(?m)^>> ?[\w.]*\.(?:IntrinsicMatrix|K)'?\s++ans =\s*+\[?({_SPACE_OR_LIST})\]?", text)
    if not found or len(k := numbers_in(found[1])) != 9:
        return None
    for index in (6, 7) if k[6] else (2, 5):
        k[index] = significant(k[index] - 1, 15)
    return Restated(text.replace(found[0], f"K={k}\n", 1), (_FROM_ONE,))


def _matlab_properties(text: str) -> Restated | None:
    if re.search(r"\bMappingCoefficients:", text):
        raise Refused("lens", str(unknown_model("MATLAB's fisheye", "Scaramuzza")))
    if not re.search(r"\bPrincipalPoint: \[", text):
        return None
    focal, text = _take(text, "FocalLength", 2)
    centre, text = _take(text, "PrincipalPoint", 2)
    size, text = _take(text, "ImageSize", 2)  # rows, then columns
    radial, text = _take(text, "RadialDistortion", 2, 3, 6)
    tangential, text = _take(text, "TangentialDistortion", 2)
    if not (focal and centre):
        raise Refused("lens", "MATLAB's FocalLength and PrincipalPoint must each hold 2 numbers.")
    distortion = [*(radial[:2] or (0, 0)), *(tangential or (0, 0)), *radial[2:]]
    k, rest = (*focal, centre[0] - 1, centre[1] - 1), re.sub(r"\[\d++(?:[x×]\d++)++ \w++\]", "", text)
    return Restated(_stated(k, distortion, "radtan", size[::-1]) + rest, (_FROM_ONE,))


def _bouguet(text: str) -> Restated | None:
    """The Camera Calibration Toolbox for MATLAB, which counts pixels as OpenCV does."""
    if not (re.search(r"\bfc = \[", text) and re.search(r"\bcc = \[", text)):
        return None
    focal, text = _take(text, "fc", 2)
    centre, text = _take(text, "cc", 2)
    distortion, text = _take(text, "kc", 5)
    slant, text = _take(text, "alpha_c", 1)
    if not (focal and centre):
        raise Refused("lens", "fc and cc must each hold 2 numbers.")
    skew = f"skew={slant[0] * focal[0]!r}\n" if slant else ""
    return Restated(_stated((*focal, *centre), distortion, "radtan") + skew + text)


def _kalibr_report(text: str) -> Restated | None:
    """results-cam.txt. Its camchain.yaml is read as a calibration."""
    if not (found := re.search(r"aslam_cv[\w.]*\.(\w+)CameraGeometry", text)):
        return None
    models = {"DistortedPinhole": "radtan", "EquidistantDistortedPinhole": "equidistant", "Pinhole": ""}
    if found[1] not in models:
        raise Refused("lens", str(unknown_model("this report", found[1])))
    first, *others = re.split(r"(?m)^\s*(?=cam[1-9]\d* \()", text)
    k, first = _take(first, "projection", 4)
    distortion, first = _take(first, "distortion", 0, 4)
    if not k:
        raise Refused("lens", "This Kalibr report has no line “projection:”. Is it cut short?")
    message = "Only the first camera was read. Open Kalibr's camchain.yaml for the whole rig."
    findings = (Finding("several", message),) if others else ()
    return Restated(_stated(k, distortion, models[found[1]]) + first, findings)


_LONG_NAMES = {
    r"principal point ([xy])(?=:)": r"c\1",  # Azure Kinect
    r"focal length ([xy])(?=:)": r"f\1",
    r"tangential distortion coefficient x(?=:)": "p1",
    r"tangential distortion coefficient y(?=:)": "p2",
    r"center of distortion in Z=1 plane, ([xy])(?=:)": r"cod\1",
    r"(?m)^(width|height)\n(?=\d+$)": r"\1: ",  # ost.txt of ROS's calibrator
}


def restated(text: str) -> Restated:
    head, findings = text[:LONGEST].replace("\r\n", "\n").replace("\N{MINUS SIGN}", "-"), list[Finding]()
    plain = head
    for pattern, name in _LONG_NAMES.items():
        head = re.sub(pattern, name, head)
    for tool in (
        _without_uncertainties,
        _colmap,
        _realsense_line,
        _matlab_factor,
        _matlab_matrix,
        _matlab_properties,
        _bouguet,
        _kalibr_report,
    ):
        if result := tool(head):
            head = result.text
            findings += result.findings
    return Restated(text if head == plain else head + text[LONGEST:], tuple(findings))
