"""Cameras from the command line's text and from JSON cases."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import msgspec

from gimbalscope.core import (
    Camera,
    Convention,
    Finding,
    Orthographic,
    Perspective,
    Pinhole,
    Refused,
    Rotation,
    Viewport,
)
from gimbalscope.core.cameras.camera import Lens
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.core.vectors import Vec3, require_finite
from gimbalscope.formats.lenses.camera_matrices import MatrixReading, read_projection
from gimbalscope.formats.lenses.image_size import split_size
from gimbalscope.formats.lenses.intrinsics_checks import doubts_about
from gimbalscope.formats.lenses.lens_reading import LensReading
from gimbalscope.formats.lenses.lens_text import decode_lens, holds_intrinsics, is_labelled
from gimbalscope.formats.lenses.matrix_text import read_matrix
from gimbalscope.formats.text import lexer
from gimbalscope.formats.text.blocks import find_blocks
from gimbalscope.formats.text.lexer import Misplaced
from gimbalscope.formats.text.reader import read_numbers

DEFAULT_NEAR, DEFAULT_FAR = 0.1, 1000.0


def read_viewport(text: str, scale_factor: float) -> Viewport:
    """`WxH` or `X,Y,W,H`."""
    numbers = read_numbers(re.sub("[xX×,]", " ", text), (2, 4), "viewport (WxH or X,Y,W,H)")
    x, y, width, height = [0.0, 0.0, *numbers][-4:]
    return Viewport(x, y, width, height, scale_factor)


def _pinhole(numbers: list[float], near: float, far: float) -> Pinhole:
    """`fx, fy, cx, cy` or the 3×3 K, which four or five distortion coefficients may follow."""
    if len(numbers) == 4:
        fx, fy, cx, cy = numbers
        return Pinhole(fx, fy, cx, cy, (), near, far)
    fx, skew, cx, below, fy, cy, *last_row = numbers[:9]
    if skew or below or last_row != [0, 0, 1]:
        raise Refused(
            "lens", "This is not an intrinsic matrix K: its rows must be (fx 0 cx), (0 fy cy), (0 0 1)."
        )
    return Pinhole(fx, fy, cx, cy, tuple(numbers[9:]), near, far)


class GivenLens(NamedTuple):
    lens: Lens
    findings: list[Finding]
    decoded: DecodedLens | None = None  # if it was given as a 4×4 matrix


def lens_of(reading: MatrixReading, viewport: Viewport, far: float) -> GivenLens:
    """`far` stands in for a far plane at infinity."""
    if reading.pinhole:
        return GivenLens(replace(reading.pinhole, far=far), list(reading.findings))
    chosen = reading.lenses[0]
    at_near, at_far = chosen.depth_range
    reach = "infinite" if chosen.far is None else f"{float(f'{chosen.far:.3g}'):g}"
    if chosen.far is not None and reach != f"{chosen.far:.6g}":
        reach = f"about {reach}"  # a matrix holds few of its digits
    message = (
        f"The matrix was read with NDC depth {at_near:g} to {at_far:g}: near {chosen.near:.6g}, far {reach}."
    )
    findings = [Finding("lens", message), *reading.findings]
    aspect, own = chosen.image.aspect, viewport.width / viewport.height
    if not math.isclose(aspect, own, rel_tol=2e-3):
        message = f"The matrix has aspect {aspect:.4g} and the viewport {own:.4g}: the picture is stretched."
        findings.append(Finding("aspect", message, aspect))
    return GivenLens(chosen.to_lens(viewport, far), findings, chosen)


def pinhole_of(reading: LensReading, near: float, far: float) -> GivenLens:
    """Of a reading that was given an image size."""
    if reading.pinhole is None:
        raise Refused(
            "lens", "Give an orthographic matrix without an image size, and the size as the viewport."
        )
    findings = [each for each in reading.findings if each.kind != "distortion"]  # no angle is reported here
    return GivenLens(replace(reading.pinhole, near=near, far=far), findings)


def read_lens(text: str, convention: Convention, viewport: Viewport, near: float, far: float) -> GivenLens:
    """A pinhole, a labelled lens, or a 4×4 projection matrix, which brings its own near and far."""
    size = viewport.width, viewport.height
    if holds_intrinsics(text):  # whose numbers may happen to be 12 or 16
        return pinhole_of(decode_lens(text, size)[0], near, far)
    try:
        printed = read_matrix(text)
    except Refused as refusal:
        if refusal.kind != "unreadable":
            raise
        if is_labelled(text) or split_size(text)[0]:
            return pinhole_of(decode_lens(text, size)[0], near, far)
        numbers = read_numbers(text, (4, 9, 13, 14, 16), "lens (fx, fy, cx, cy; K; or a projection matrix)")
        if len(numbers) == 16:
            raise
        lens = _pinhole(numbers, near, far)
        return GivenLens(lens, [each for each in doubts_about(lens, size) if each.kind == "millimetres"])
    return lens_of(read_projection(printed, convention), viewport, far)


def read_pixel(text: str) -> tuple[Pair, float, list[Finding]]:
    """x and y, and half a unit in their last place. A third number is the depth that many calls return."""
    plain, numbers = lexer.prepared(text), []
    for decimal_comma in (True, False) if lexer.may_have_decimal_commas(plain) else (False,):
        try:
            blocks = find_blocks(lexer.tokenise(plain, decimal_comma=decimal_comma))
        except Misplaced as complaint:
            raise complaint.refusal(text) from None
        numbers = [number for block in blocks for number in block.numbers]
        if len(blocks) == 1 and sorted(blocks[0].labels) in (list("xy"), list("xyz")):
            numbers = [numbers[blocks[0].labels.index(label)] for label in sorted(blocks[0].labels)]
        if len(numbers) in (2, 3):
            x, y, *depth = numbers
            require_finite((x.value, y.value), "pixel")
            unused = [
                Finding("unused", f"The third number, {z.text}, is taken for a depth, and not used.")
                for z in depth
            ]
            return (x.value, y.value), min(x.rounding, y.rounding), unused
    raise Refused("unreadable", f"A pixel takes 2 numbers, x and y; found {len(numbers)}.")


class _Lens(msgspec.Struct, tag_field="kind", kw_only=True):
    near: float = DEFAULT_NEAR
    far: float | None = None


class _Perspective(_Lens, tag="perspective"):
    fov_y_deg: float | None = None
    fov_x_deg: float | None = None


class _Orthographic(_Lens, tag="orthographic"):
    height: float


class _Pinhole(_Lens, tag="pinhole"):
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False


class _Quaternion(msgspec.Struct, frozen=True):
    w: float
    x: float
    y: float
    z: float


class _Camera(msgspec.Struct):
    projection: _Perspective | _Orthographic | _Pinhole
    viewport: tuple[float, float, float, float]
    position: Vec3 = (0.0, 0.0, 0.0)
    quaternion: _Quaternion = _Quaternion(1, 0, 0, 0)
    scale_factor: float = 1.0


class _Case(msgspec.Struct):
    camera: _Camera
    point: Vec3


def _lens(given: _Perspective | _Orthographic | _Pinhole) -> Lens:
    near, far = given.near, DEFAULT_FAR if given.far is None else given.far
    if isinstance(given, _Orthographic):
        return Orthographic(given.height, near, far)
    if isinstance(given, _Pinhole):
        return Pinhole(given.fx, given.fy, given.cx, given.cy, given.distortion, near, far, given.fisheye)
    if given.fov_y_deg is not None:
        return Perspective(math.radians(given.fov_y_deg), near, far)
    if given.fov_x_deg is not None:
        return Perspective(math.radians(given.fov_x_deg), near, far, "horizontal")
    raise Refused("lens", "A perspective projection needs fov_y_deg or fov_x_deg.")


def read_case(line: str, convention: Convention) -> tuple[Vec3, Camera]:
    """One JSON line of {"camera", "point"}."""
    try:
        case = msgspec.json.decode(line, type=_Case)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused("unreadable", f"{error}.") from None
    given = case.camera
    rotation = Rotation.from_wxyz(*msgspec.structs.astuple(given.quaternion))
    viewport = Viewport(*given.viewport, given.scale_factor)
    return case.point, Camera(convention, _lens(given.projection), given.position, rotation, viewport)
