"""A lens as an inspector labels it: a focal length and a sensor in millimetres, or angles of view."""

import math
import re
from typing import NamedTuple

from gimbalscope.core import Finding, Refused
from gimbalscope.core.cameras.camera import ImagePlane
from gimbalscope.core.digits import significant
from gimbalscope.formats.display.numbers import some_of

_FULL_FRAME_MM, _USUAL_ASPECT = 36.0, 16 / 9
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+(?!,\d))?|\.\d+)(?:e[-+]?\d+)?"
_UNIT = r"(?:mm|cm|px|pixels?|deg(?:rees)?|rad(?:ians)?|in(?:ch(?:es)?)?|m)(?![a-z])|°"
_FOV = "(?:fov|field_?of_?view)"
# In these, _ stands for a space, an underscore or a dot.
_LABELS = {
    "focal": r"(?:m_|current_?)?focal_?len(?:gth)?|focal|lens",
    "width": r"sensor_?(?:width|size_?x|w)|film_?gauge|horizontal_?aperture",
    "height": r"sensor_?(?:height|size_?y|h)|vertical_?aperture",
    "hfov": rf"h_?fov|fov_?[xh]|(?:current_?)?horizontal_?{_FOV}",
    "vfov": rf"v_?fov|fov_?[yv]|vertical_?{_FOV}",
    "fov": rf"(?:m_)?{_FOV}",
}
_LABELLED = {
    name: re.compile(
        rf"(?<![a-z])(?:{label.replace('_', '[ _.]')})(?:[ _]?\(?({_UNIT})\)?)?[\"']?[ \t]*[:=]?[ \t]*"
        rf"({_NUMBER})(?:f\b)?[ \t]*({_UNIT})?",
        re.IGNORECASE,
    )
    for name, label in _LABELS.items()
}
_SENSOR = re.compile(
    rf"(?<![a-z])(?:m_)?sensor(?:[ _]?size)?[\"']?\s{{0,9}}[:=]?\s{{0,9}}[({{\[]?(?:x[ :=]*)?({_NUMBER})"
    rf"(?: ?mm)?[\s,x×]{{1,9}}(?:y[ :=]*)?({_NUMBER})(?: ?mm)?",
    re.IGNORECASE,
)
_MILLIMETRES = {"": 1.0, "mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "inch": 25.4, "inches": 25.4}


class FocalLens(NamedTuple):
    image: ImagePlane
    sensor_mm: float | None  # its width, where the lens was given in millimetres
    findings: tuple[Finding, ...]


def _value(name: str, digits: str, unit: str) -> float:
    """In millimetres or degrees."""
    value = float(digits.replace(",", "."))
    if name.endswith("fov"):
        value = math.degrees(value) if unit.startswith("rad") else value
        if not 1e-6 < value < 180:
            raise Refused("lens", f"A field of view must lie between 0° and 180°; {name} is {value:g}°.")
        return value
    if unit not in _MILLIMETRES:
        raise Refused(
            "lens", f"A length in {unit} is not in millimetres. For pixels, give fx, fy, cx and cy."
        )
    if not 1e-6 < value < 1e6:
        raise Refused("lens", f"A focal length or a sensor must measure 1e-6 to 1e6 mm, not {value:g}.")
    return value * _MILLIMETRES[unit]


def _labelled(text: str) -> tuple[dict[str, float], str]:
    """The values, and the text that is left."""
    values = {}
    if found := _SENSOR.search(text):
        values = {"width": _value("width", found[1], ""), "height": _value("height", found[2], "")}
        text = text.replace(found[0], "\n", 1)
    for name, pattern in _LABELLED.items():
        if name not in values and (found := pattern.search(text)):
            values[name] = _value(name, found[2], (found[3] or found[1] or "").lower())
            text = text.replace(found[0], "\n", 1)
    return values, text


def _gain(degrees: float) -> float:
    return 1 / math.tan(math.radians(degrees) / 2)


def _disagreements(values: dict[str, float], image: ImagePlane) -> list[Finding]:
    across, up = map(math.degrees, image.fields_of_view())
    fitting = {"hfov": (across,), "vfov": (up,), "fov": (across, up)}
    return [
        Finding(
            "inconsistent",
            f"The text says {name} {values[name]:g}°, but its other numbers give {across:.2f}° × {up:.2f}°, "
            "which is used.",
        )
        for name, angles in fitting.items()
        if name in values and min(abs(values[name] - angle) for angle in angles) > 0.1
    ]


def read_focal(text: str, aspect: float | None) -> FocalLens | None:
    """None unless a focal length, hfov or vfov is labelled. `aspect` is the image's, if it is known."""
    if not any(_LABELLED[name].search(text[:20_000]) for name in ("focal", "hfov", "vfov")):
        return None
    (values, rest), findings = _labelled(text[:20_000]), []
    if "focal" in values and values.keys() <= {"focal", "fov"}:
        values["width"] = _FULL_FRAME_MM
        findings.append(Finding("assumed", "No sensor is given, so it was taken to be 36 mm wide."))

    def gain_along(side: str, angle: str) -> float | None:
        if "focal" in values and side in values:
            return 2 * values["focal"] / values[side]
        return _gain(values[angle]) if angle in values else None

    gain_x, gain_y = gain_along("width", "hfov"), gain_along("height", "vfov")
    if "width" in values and "height" in values:
        aspect = values["width"] / values["height"]
    if not ((gain_x and gain_y) or aspect):
        findings.append(Finding("assumed", "Only one side is given, so the image was taken to be 16:9."))
    aspect = aspect or _USUAL_ASPECT
    gain_x = gain_x or (gain_y or 1) / aspect
    image = ImagePlane(gain_x, gain_y or gain_x * aspect)
    findings += _disagreements(values, image)
    if unused := [" ".join(line.split())[:40] for line in re.split(r"[\n;]", rest) if re.search(r"\d", line)]:
        findings.append(Finding("unused", f"Not used: {some_of([line.strip(', ') for line in unused])}."))
    sensor = 2 * values["focal"] / gain_x if "focal" in values else values.get("width")
    return FocalLens(image, sensor and significant(sensor, 12), tuple(findings))
