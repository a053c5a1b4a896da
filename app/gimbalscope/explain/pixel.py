"""Why a point landed on another pixel: each cause in words, with its fix in the engine's code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gimbalscope.core import Camera
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.core.cameras.pixel_causes import PixelCause, Sighting, explain_pixels
from gimbalscope.core.cameras.pixel_faults import Fault
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.core.digits import significant
from gimbalscope.core.vectors import Array, Vec3
from gimbalscope.explain.pixel_code import PipelineCode, pipeline_code
from gimbalscope.formats.display.numbers import bracketed, trimmed

_TITLES = {
    "same-pixel": "the same pixel",
    "y-flip": "y is flipped",
    "scale-factor": "a scale factor",
    "viewport-offset": "the viewport's offset",
    "normalised": "not in pixels",
    "no-divide": "no perspective divide",
    "transpose": "a transposed matrix",
    "product-order": "the wrong order",
    "inverse-view": "the pose for the view",
    "behind": "behind the camera",
    "fov-axis": "the field of view's axis",
    "angle-unit": "the field of view's unit",
    "half-pixel": "half a pixel",
}
_SENTENCES = {
    ("inverse-view", "inverse"): "The camera's pose was used where its inverse, the view matrix, belongs.",
    ("inverse-view", "transform"): "The camera's transform was used as the view matrix, which is its inverse "
    "in the view's own axes.",
    ("inverse-view", "uninverted"): "The camera's transform got the view's axes, but was never inverted.",
    ("transpose", "model"): "The model matrix is transposed.",
    ("transpose", "view"): "The view matrix is transposed.",
    ("transpose", "rotation"): "The view's rotation is transposed, and its translation is not.",
    ("transpose", "projection"): "The projection matrix is transposed.",
    ("transpose", "each"): "Each matrix is transposed, as when rows are stored and columns are read.",
    ("transpose", "product"): "The product is transposed: the point is multiplied on the wrong side of it.",
    ("product-order", "reversed"): "The matrices are multiplied in reverse, so the projection acts first.",
    ("product-order", "move-first"): "The view's translation is added before its rotation, not after.",
    ("product-order", "model-last"): "The model matrix acts after the view, not before.",
    ("product-order", "view-last"): "The view acts after the projection, not before.",
    ("no-divide", ""): "The perspective divide is missing, so the point does not shrink with distance.",
    ("behind", "point"): "The point is behind the camera, and dividing by its negative depth mirrors it "
    "through the centre.",
    ("behind", "sign"): "The depth has the wrong sign, as if the point were behind the camera, which mirrors "
    "it through the centre. The view and the projection may look along opposite axes.",
    ("normalised", "ndc"): "This is NDC, −1 to 1, and not yet a pixel.",
    ("normalised", "unit"): "This is a fraction of the viewport, 0 to 1, and not yet a pixel.",
    ("normalised", "image"): "This is x/z and y/z: K has not been applied.",
}


@dataclass(frozen=True, slots=True)
class WordedCause:
    kinds: tuple[str, ...]
    stages: tuple[str, ...]  # where in the pipeline it goes wrong
    title: str
    message: str
    residual_px: float
    fix: str  # empty if there is nothing to mend
    image_size: Pair | None = None  # that of an image in which the pixel's scale would be right


@dataclass(frozen=True, slots=True)
class PixelExplanation:
    expected: tuple[Pair | None, ...]
    causes: tuple[WordedCause, ...]
    ambiguous: bool
    next_point: Vec3 | None
    verdict: str  # what to make of the list


def residual_text(pixels: float) -> str:
    """Rounded up, so that it never claims an exact fit."""
    return f"{trimmed(max(math.ceil(100 * pixels), 1) / 100, 2)} px"


def _lens_sentence(fault: Fault, camera: Camera) -> str:
    axis, _, unit = fault.form.partition(" ")
    other = "horizontal" if axis == "vertical" else "vertical"
    if not camera.divides:
        return f"The lens's {axis} extent was used as its {other} one."
    angle = 2 * math.atan(1 / camera.image_plane()[axis == "vertical"])
    degrees = trimmed(math.degrees(angle), 2)
    if not unit:
        return f"The {axis} field of view, {degrees}°, was used as the {other} one."
    if unit == "degrees":
        return f"The field of view was given in degrees, {degrees}, where radians belong."
    return f"The field of view was given in radians, {trimmed(angle, 3)}, where degrees belong."


def _image_size(fault: Fault, camera: Camera) -> Pair | None:
    """The image size that a scale-factor fault implies, or None unless that is a whole number of pixels."""
    width, height = (fault.gain[0] * side for side in (camera.viewport.width, camera.viewport.height))
    is_whole = abs(height - round(height)) < 1e-6 and abs(width - round(width)) < 0.1
    return (float(round(width)), float(round(height))) if fault.kind == "scale-factor" and is_whole else None


def _sentence(fault: Fault, camera: Camera) -> str:
    rules, name = camera.rules, camera.convention.name
    if fault.kind in ("fov-axis", "angle-unit"):
        return _lens_sentence(fault, camera)
    if fault.kind == "y-flip":
        got, own = ("bottom", "top") if rules.screen_y_down else ("top", "bottom")
        height = trimmed(fault.offset[1], 2)
        return f"Your y counts from the {got}, and {name}'s from the {own}: it is {height} − y."
    if fault.kind == "scale-factor":
        scale, sides = fault.gain[0], _image_size(fault, camera)
        image = "an image of {:g}×{:g}".format(*sides) if sides else "an image of another size"
        if scale > 1:
            return f"The pixel is {scale:.4g} times too large: physical for logical pixels, or {image}."
        return f"The pixel is {1 / scale:.4g} times too small: logical for physical pixels, or {image}."
    if fault.kind == "viewport-offset":
        if fault.form == "fitted":
            return f"Every pixel is off by {bracketed(fault.offset, 1)}, as if counted from another corner."
        offset = bracketed(map(abs, fault.offset), 2)
        mistake = "left out" if fault.form == "missing" else "added once too often"
        return f"The viewport's offset, {offset}, was {mistake}."
    if fault.kind == "half-pixel":
        centres = "whole numbers" if rules.integer_pixel_centres else "halves"
        size = "large" if fault.offset[0] > 0 else "small"
        return f"Both x and y are half a pixel too {size}: {name} has pixel centres at {centres}."
    return _SENTENCES[fault.kind, fault.form]


def _literal(value: float, code: PipelineCode) -> str:
    text = f"{value:.7g}"
    return (text if "." in text or "e" in text else f"{text}.0") + code.float_suffix


def _undo(fault: Fault, camera: Camera, code: PipelineCode, is_divided_anew: bool) -> list[str]:
    """Lines that take gain·pixel + offset back to the pixel."""
    lines, parts = [], (code.x, code.y)
    givens = code.ndc if is_divided_anew and fault.form == "ndc" and code.ndc else parts
    for part, given, gain, offset in zip(parts, givens, fault.gain, fault.offset, strict=True):
        shift, scale = _literal(abs(offset / gain), code), _literal(abs(1 / gain), code)
        if gain == 1:
            lines += [f"{part} {'-' if offset > 0 else '+'}= {shift}{code.end}"] if offset else []
        elif not offset and gain > 0:
            step = f"/= {_literal(gain, code)}" if gain > 1 else f"*= {scale}"
            lines.append(f"{part} {step}{code.end}")
        else:
            term = given if gain == -1 else f"{scale} * {given}"
            start = ("-" if offset / gain > 0 else "") + shift
            lines.append(f"{part} = {start} {'+' if gain > 0 else '-'} {term}{code.end}")
    is_height = fault.kind == "y-flip" and fault.offset[1] == camera.screen_from_unit()[1, 1]
    source = code.screen_height if is_height else code.scale_factor if fault.kind == "scale-factor" else ""
    return [f"{lines[0]}  {code.comment} see {source}", *lines[1:]] if source else lines


def _redo(fault: Fault, camera: Camera, code: PipelineCode, has_model: bool) -> list[str]:
    """The correct code for the step of the pipeline that has the fault."""
    lens = "projection" if camera.rules.depth_range else "K"
    if fault.kind in ("fov-axis", "angle-unit"):
        gain_x, gain_y, _, _ = camera.image_plane()
        sizes = {"width": 2 / gain_x, "height": 2 / gain_y, "half": 1 / gain_y}
        sizes |= {
            name: math.degrees(2 * math.atan(1 / g)) for name, g in (("fov_x", gain_x), ("fov_y", gain_y))
        }
        template = code.perspective if camera.divides else code.orthographic
        return [
            template.format(**{name: _literal(significant(size, 5), code) for name, size in sizes.items()})
        ]
    if fault.kind == "no-divide":
        return [code.divide]
    if fault.form == "point":
        return [code.skip_behind]
    if fault.kind == "inverse-view" or fault.form in ("rotation", "move-first"):
        return [code.view]
    if fault.kind == "transpose" and fault.form != "product":
        names = {"projection": [lens], "each": [*(["model"] if has_model else []), "view", lens]}.get(
            fault.form, [fault.form]
        )
        return [code.transposed.format(name=name) for name in names]
    clip = code.clip.format(model=code.model if has_model else "", close=")" if has_model else "")
    return [clip, code.divide] if fault.kind == "behind" else [clip]


def _fix(cause: PixelCause, camera: Camera, has_model: bool) -> str:
    """First the steps up to the divide, in their order; then what came later is undone, last first."""
    code, faults = pipeline_code(camera.convention), cause.faults
    late = [fault for fault in reversed(faults) if fault.stage in ("viewport", "screen")]
    early = [
        fault for stage in cause.stages for fault in faults if fault.stage == stage and fault not in late
    ]
    lines = dict.fromkeys(line for fault in early for line in _redo(fault, camera, code, has_model))
    undone = (line for fault in late for line in _undo(fault, camera, code, code.divide in lines))
    return "\n".join([*lines, *undone])


def _worded(cause: PixelCause, camera: Camera, has_model: bool, is_lens_flipped: bool) -> WordedCause:
    title = ", and ".join(_TITLES[kind] for kind in cause.kinds)
    message = " ".join(_sentence(fault, camera) for fault in cause.faults)
    if is_lens_flipped and "y-flip" in cause.kinds:
        message += (
            " Computing pixels with your projection matrix does this, since its y row has the other sign."
        )
    if not cause.faults:
        message = f"This is {camera.convention.name}'s own pixel, to within {residual_text(cause.residual)}."
    return WordedCause(
        cause.kinds,
        cause.stages,
        title if title.startswith("y ") else title[0].upper() + title[1:],
        message,
        cause.residual,
        _fix(cause, camera, has_model),
        next(filter(None, (_image_size(fault, camera) for fault in cause.faults)), None),
    )


def explain_got(
    camera: Camera,
    sightings: Sequence[Sighting],
    world_from_model: Array | None = None,
    window_height: float | None = None,
    given_lens: DecodedLens | None = None,
) -> PixelExplanation:
    """`given_lens` is the user's own projection matrix, if the camera's lens was read from one."""
    found = explain_pixels(camera, sightings, world_from_model, window_height, given_lens)
    trial = f" Add the pixel that you get for {bracketed(found.next_point)}." if found.next_point else ""
    if not found.causes:
        verdict = "No known cause, and no pair of them, gives " + (
            f"this pixel. A second point would show a constant offset.{trial}"
            if len(sightings) == 1
            else "all of these pixels. Check the viewport's size, and that all are from one frame."
        )
    elif not found.ambiguous:
        is_coarse = not found.causes[0].faults and min(each.rounding for each in sightings) >= 0.5
        verdict = "Whole numbers cannot show an error of half a pixel. Give decimals." if is_coarse else ""
    elif len(found.causes) == 1:
        verdict = f"It could fit by chance.{trial}"
    else:
        verdict = f"More than one cause fits.{trial or ' With this camera no point tells them apart.'}"
    rules, has_model = camera.rules, world_from_model is not None
    is_flipped = bool(rules.depth_range and given_lens and given_lens.y_flipped != rules.ndc_y_down)
    causes = tuple(_worded(cause, camera, has_model, is_flipped) for cause in found.causes)
    return PixelExplanation(found.expected, causes, found.ambiguous, found.next_point, verdict)
