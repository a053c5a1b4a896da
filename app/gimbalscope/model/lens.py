"""A camera's lens and viewport, in their linked forms."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from gimbalscope.core import Camera, Orthographic, Perspective, Pinhole, Refused, Viewport
from gimbalscope.core.cameras.camera import ImagePlane, Lens
from gimbalscope.core.cameras.distortion import padded
from gimbalscope.core.cameras.lens_decoding import DecodedLens
from gimbalscope.core.digits import significant
from gimbalscope.formats.lenses.lens_reading import LensReading
from gimbalscope.model import nodes
from gimbalscope.model.document import Document
from gimbalscope.model.scene import place
from gimbalscope.model.sections.lens import LensSettings
from gimbalscope.model.sections.scene import Node


def shown_lens(document: Document, node: Node | None = None) -> LensSettings:
    """With lengths in the unit in view, and the viewport from that engine's origin.

    Default: the chosen camera.
    """
    lens = (node or place(document).node(document.camera.camera)).lens
    assert lens is not None  # checked when the document is validated
    if lens.convention == document.convention:
        return lens
    ratio = document.change_from(lens.convention).length_ratio
    lengths = {name: getattr(lens, name) * ratio for name in ("height", "near", "far")}
    lens = replace(
        lens, width=lens.width and lens.width * ratio, centre=(lens.centre[0] * ratio, lens.centre[1] * ratio)
    )
    x, y, width, height = lens.viewport
    if document.find(lens.convention).camera.screen_y_down != document.shown.camera.screen_y_down:
        y = document.scene.window.size[1] - y - height
    return replace(lens, convention=document.convention, viewport=(x, y, width, height), **lengths)


def build_lens(settings: LensSettings, *, distorts: bool) -> Lens:
    if settings.kind == "perspective":
        return Perspective(math.radians(settings.fov_deg), settings.near, settings.far, settings.fov_axis)
    if settings.kind == "orthographic":
        return Orthographic(settings.height, settings.near, settings.far, settings.width, settings.centre)
    if settings.intrinsics is None:
        raise Refused("lens", "A pinhole camera needs fx, fy, cx and cy.")
    whole = Pinhole(*settings.intrinsics, settings.distortion, settings.near, settings.far, settings.fisheye)
    return whole if distorts else Pinhole(*settings.intrinsics, (), settings.near, settings.far)


def set_lens(document: Document, **fields: Any) -> Document:
    return nodes.change(document, document.camera.camera, lens=replace(shown_lens(document), **fields))


def image_plane(document: Document) -> ImagePlane:
    """An orthographic camera gives that of the field of view that it had."""
    lens = shown_lens(document)
    lens = replace(lens, kind="pinhole" if lens.kind == "pinhole" else "perspective", near=1, far=2)
    return Camera(
        document.shown, build_lens(lens, distorts=False), viewport=Viewport(*lens.viewport)
    ).image_plane()


def shown_fov_deg(document: Document) -> float:
    lens = shown_lens(document)
    if lens.kind != "pinhole":
        return lens.fov_deg
    return math.degrees(image_plane(document).fields_of_view()[lens.fov_axis == "vertical"])


def shown_intrinsics(document: Document) -> tuple[float, ...]:
    lens = shown_lens(document)
    if lens.kind == "pinhole" and lens.intrinsics:
        return lens.intrinsics
    return image_plane(document).intrinsics(*lens.viewport[2:])


def _zoomed(document: Document, factor: float) -> Document:
    fx, fy, cx, cy = shown_intrinsics(document)
    return set_lens(document, intrinsics=(fx * factor, fy * factor, cx, cy))


def set_fov(document: Document, degrees: float) -> Document:
    """A pinhole keeps its principal point and the shape of its pixels."""
    lens = shown_lens(document)
    if lens.kind != "pinhole":
        return set_lens(document, fov_deg=degrees)
    angle, vertical, image = math.radians(degrees), lens.fov_axis == "vertical", image_plane(document)
    Perspective(angle, 1, 2)  # refuses what is no field of view
    # tan(fov) = 2g / (g² − 1 + s²), for gain g and shift s.
    cotangent, shift = 1 / math.tan(angle), image[2 + vertical]
    if (square := cotangent**2 + 1 - shift**2) < 0:
        raise Refused("lens", "With the principal point outside the image, no focal length gives that angle.")
    return _zoomed(document, (cotangent + math.sqrt(square)) / image[vertical])


def set_focal_length(document: Document, focal_mm: float, sensor_mm: float) -> Document:
    if not 1e-9 < min(focal_mm, sensor_mm) <= max(focal_mm, sensor_mm) < 1e9:
        raise Refused("lens", "The focal length and the sensor's width must lie between 1e-9 and 1e9 mm.")
    document, image = set_lens(document, sensor_mm=sensor_mm), image_plane(document)
    factor, lens = focal_mm / image.focal_length(sensor_mm), shown_lens(document)
    if lens.kind == "pinhole":
        return _zoomed(document, factor)
    return set_lens(
        document, fov_deg=math.degrees(2 * math.atan(1 / factor / image[lens.fov_axis == "vertical"]))
    )


def set_image(document: Document, image: ImagePlane, *, perspective: bool) -> Document:
    """Gives the lens exactly this image, and leaves the viewport as it is.

    The plainest form that holds it is chosen: a field of view or a height, and else K or four edges.
    """
    lens = shown_lens(document)
    width, height = lens.viewport[2:]
    # A float32 matrix holds seven digits.
    fills = math.isclose(image.aspect, width / height, rel_tol=3e-7)
    if not perspective:
        box = image.to_lens(Viewport(*lens.viewport), 0, 1, perspective=False)
        assert isinstance(box, Orthographic)
        own_width = None if fills else box.width
        return set_lens(document, kind="orthographic", height=box.height, width=own_width, centre=box.centre)
    if fills and max(abs(image.shift_x), abs(image.shift_y)) < 1e-9:
        angle = image.fields_of_view()[lens.fov_axis == "vertical"]
        return set_lens(document, kind="perspective", fov_deg=math.degrees(angle))
    return set_pinhole(document, Pinhole(*image.intrinsics(width, height)))


def _far_of(document: Document, decoded: DecodedLens) -> float:
    """The far distance to store.

    For an infinite one it is very large if the engine clips at it, and otherwise only large enough to draw.
    """
    if decoded.far is not None:
        return decoded.far
    return max(shown_lens(document).far, (10 if document.shown.camera.infinite_far else 1e5) * decoded.near)


def set_decoded(document: Document, decoded: DecodedLens) -> Document:
    """Gives the lens exactly a projection matrix's image, near and far; the viewport stays as it is."""
    document = set_lens(document, near=decoded.near, far=_far_of(document, decoded))
    return set_image(document, decoded.image, perspective=decoded.perspective)


def set_edges(document: Document, edges: tuple[float, ...]) -> Document:
    """An orthographic lens's left, right, bottom and top."""
    return set_image(document, ImagePlane.from_edges(*edges), perspective=False)


def set_height(document: Document, height: float) -> Document:
    """An orthographic lens keeps its centre and its shape."""
    lens = shown_lens(document)
    return set_lens(document, height=height, width=lens.width and lens.width * height / lens.height)


def set_pinhole(document: Document, pinhole: Pinhole) -> Document:
    """K and the distortion. Near and far stay as they are."""
    intrinsics = pinhole.fx, pinhole.fy, pinhole.cx, pinhole.cy
    return set_lens(
        _in_front(document),
        kind="pinhole",
        intrinsics=intrinsics,
        distortion=pinhole.distortion,
        fisheye=pinhole.fisheye,
    )


def showing(document: Document, pinhole: Pinhole) -> Document:
    """In OpenCV's convention, if the one in view projects by a matrix and so could not show the lens."""
    is_hidden = pinhole.bends and document.shown.camera.depth_range
    return replace(document, convention="opencv") if is_hidden else document


def _in_front(document: Document) -> Document:
    """Only an orthographic lens can start behind the eye."""
    lens = shown_lens(document)
    return set_lens(document, near=lens.far / 100) if lens.near <= 0 < lens.far else document


def shown_kind(document: Document) -> str:
    """`perspective`, `orthographic`, `pinhole` or `fisheye`."""
    lens = shown_lens(document)
    return "fisheye" if lens.kind == "pinhole" and lens.fisheye else lens.kind


def shown_distortion(document: Document) -> tuple[float, ...]:
    lens = shown_lens(document)
    return lens.distortion if lens.kind == "pinhole" else ()


def set_intrinsics(document: Document, intrinsics: tuple[float, ...]) -> Document:
    if (lens := shown_lens(document)).kind != "pinhole" and lens.fisheye:
        document = set_lens(document, fisheye=False, distortion=())
    return set_lens(document, kind="pinhole", intrinsics=intrinsics)


def set_distortion(document: Document, coefficients: tuple[float, ...], first: int = 0) -> Document:
    """Replaces the coefficients from the index `first` on, and keeps the others."""
    old = shown_distortion(document)
    whole = (*padded(old, first), *coefficients, *old[first + len(coefficients) :])
    return set_lens(set_intrinsics(document, shown_intrinsics(document)), distortion=whole)


def set_fov_axis(document: Document, axis: str) -> Document:
    """Keeps the picture: the angle becomes the other side's."""
    angle = math.degrees(image_plane(document).fields_of_view()[axis == "vertical"])
    return set_lens(document, fov_axis=axis, fov_deg=round(angle, 12))


def set_lens_kind(document: Document, kind: str) -> Document:
    """The field of view carries over. A K that still has it comes back whole.

    Between pinhole and fisheye, K stays, and the first four coefficients are read as the other model's.
    """
    if kind == "fisheye":
        document = set_lens_kind(document, "pinhole") if shown_kind(document) != kind else document
        return set_lens(document, fisheye=True, distortion=shown_distortion(document)[:4])
    if kind == "pinhole":
        document = set_lens(document, fisheye=False)
    if kind != "orthographic":
        document = _in_front(document)
    fov, stored = round(shown_fov_deg(document), 12), shown_lens(document).intrinsics
    changed = set_lens(document, kind=kind, fov_deg=fov)
    if kind != "pinhole" or (stored and math.isclose(shown_fov_deg(changed), fov)):
        return changed
    return set_intrinsics(document, shown_intrinsics(document))


def set_viewport(document: Document, viewport: tuple[float, ...]) -> Document:
    """With one camera the window follows: exactly if the viewport filled it, and otherwise by growing."""
    Viewport(*viewport)  # refuses what is not a viewport
    (x, y, width, height), old = viewport, document.scene.window.size
    size = max(x + width, width), max(y + height, height)
    if not _alone(document):
        size = old
    elif x or y or shown_lens(document).viewport != (0, 0, *old):
        size = max(size[0], old[0]), max(size[1], old[1])
    return set_lens(_with_size(document, size, stretch=False), viewport=viewport)


def _alone(document: Document) -> bool:
    return sum(bool(node.lens) for node in document.scene.nodes) == 1


def set_window_size(document: Document, size: tuple[float, float]) -> Document:
    """Each viewport keeps its share of the window, and each K its picture."""
    Viewport(0, 0, *size)
    return _with_size(document, size, stretch=True)


def _with_size(document: Document, size: tuple[float, float], *, stretch: bool) -> Document:
    def fitted(node: Node) -> Node:
        lens, old = shown_lens(document, node), document.scene.window.size
        parts = (part / old[i % 2] * size[i % 2] for i, part in enumerate(lens.viewport))
        viewport = tuple(significant(part, 13) for part in parts) if stretch else lens.viewport
        if stretch and lens.intrinsics:
            image = ImagePlane.from_intrinsics(*lens.intrinsics, *lens.viewport[2:])
            lens = replace(lens, intrinsics=image.intrinsics(*viewport[2:]))
        return replace(node, lens=replace(lens, viewport=viewport))

    if size == document.scene.window.size:
        return document
    resized = nodes.with_nodes(document, tuple(fitted(n) if n.lens else n for n in document.scene.nodes))
    return set_window(resized, size=size)


def set_window(document: Document, **fields: Any) -> Document:
    return replace(document, scene=replace(document.scene, window=replace(document.scene.window, **fields)))


def paste_lens(document: Document, reading: LensReading) -> Document:
    """A matrix brings its aspect ratio, which the viewport's width follows if it has the window to itself."""
    if reading.size_is_stated and reading.size:
        document = set_viewport(document, (0, 0, *reading.size))
    lens, image = shown_lens(document), reading.image
    x, y, width, height = lens.viewport
    if pinhole := reading.pinhole if reading.kind == "pinhole" else None:
        return set_pinhole(showing(document, pinhole) if pinhole.fisheye else document, pinhole)
    assert image is not None
    if reading.sensor_mm:
        document = set_lens(document, sensor_mm=reading.sensor_mm)
    if not _alone(document):
        image = image._replace(gain_x=image.gain_y * height / width)
    elif not math.isclose(image.aspect, width / height, rel_tol=1e-4):
        width = significant(height * image.aspect, 6)
        document = set_viewport(document, (x, y, width, height))
    if decoded := reading.decoded:
        far = _far_of(document, decoded)
        document = set_lens(document, near=significant(decoded.near, 7), far=significant(far, 7))
    if math.isclose(image.aspect, width / height, rel_tol=1e-4):  # equal, but for the printed digits
        gain_x = image.gain_y * height / width
        image = image if image.shift_x or image.shift_y else image._replace(gain_x=gain_x)
    return set_image(document, image, perspective=reading.kind != "orthographic")


def likeliest_first(document: Document, readings: list[LensReading]) -> list[LensReading]:
    """One matrix can fit two depth ranges, and the engine's own settles it."""

    def fits(reading: LensReading) -> bool:
        lens = reading.decoded
        in_range = lens is not None and lens.depth_range == document.shown.camera.depth_range
        return in_range and lens is not None and (lens.far is None or lens.far > 0)

    return sorted(readings, key=fits, reverse=True)


def pasting_notes(before: Document, after: Document, reading: LensReading) -> Iterator[str]:
    """What `paste_lens` had to change to take the lens."""
    lens, image = shown_lens(after), reading.image
    width, height = lens.viewport[2:]
    if reading.fisheye and after.convention != before.convention:
        yield f"The convention is now OpenCV, since {before.shown.name} cannot hold a fisheye."
    elif lens.viewport != shown_lens(before).viewport:
        is_as_stated = reading.size_is_stated and reading.size == (width, height)
        why = "as the text says" if is_as_stated else "to have its aspect"
        yield f"The viewport is now {width:g} × {height:g}, {why}."
    elif reading.kind != "pinhole" and image and not math.isclose(image.aspect, width / height, rel_tol=1e-3):
        yield f"This viewport's aspect is {width / height:.4g}, so only the vertical extent was kept."
    if reading.decoded and reading.decoded.far is None and not after.shown.camera.infinite_far:
        yield f"This convention needs a far plane, so it is at {lens.far:g}, and depths differ from yours."
