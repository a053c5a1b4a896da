"""The engine's window: each camera's picture in its viewport, with the chosen one's pixel axes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gimbalscope.core import Camera
from gimbalscope.core.cameras.projection import Pair
from gimbalscope.core.vectors import Array, affine
from gimbalscope.figures import meshes
from gimbalscope.figures.camera import LOOP, PROBE, CameraScene, title_value, visible_planes
from gimbalscope.figures.figure import Figure, Label, Pixel
from gimbalscope.figures.palette import mix
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import bracketed, fixed
from gimbalscope.model.sections.scene import Node

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class Miss(NamedTuple):
    """Where a point belongs and where it landed, in the engine's pixels."""

    expected: Pair | None
    got: Pair
    number: int | None  # of a kept point; None for the probe


def _drawing(scene: CameraScene) -> list[tuple[Node, Camera]]:
    """The chosen camera is shown even if it is switched off, and then on top."""
    on = [(node, camera) for node, camera in scene.cameras if node.lens and node.lens.rendering]
    return on + [pair for pair in scene.cameras if pair[0].id == scene.chosen and pair not in on]


def _area(canvas: Canvas, scene: CameraScene, camera: Camera | None) -> tuple[Array, Array]:
    """The top left corner and the size of a viewport, or of the whole window, in the canvas's pixels."""
    whole = np.array(scene.window.size)
    room = np.maximum([canvas.width - 44, canvas.height - 68], 10)
    zoom = (room / whole).min()
    corner = np.array([22, 44]) + (room - zoom * whole) / 2
    if camera is None:
        return corner, zoom * whole
    viewport = camera.viewport
    top = viewport.y if camera.rules.screen_y_down else whole[1] - viewport.y - viewport.height
    return corner + zoom * np.array([viewport.x, top]), zoom * np.array([viewport.width, viewport.height])


def spot_at(canvas: Canvas, scene: CameraScene, pointer: Pixel) -> tuple[int, Pair] | None:
    """The id of the camera whose picture is on top there, and the place in it: a pixel's corner, as 0..1."""
    for node, camera in reversed(_drawing(scene)):
        corner, size = _area(canvas, scene, camera)
        share, pixels = (pointer - corner) / size, np.array([camera.viewport.width, camera.viewport.height])
        if ((share >= 0) & (share <= 1)).all():
            x, y = ((np.round(share * pixels) + 0.5 * camera.rules.integer_pixel_centres) / pixels).tolist()
            return node.id, (x, y)
    return None


def _outline(corner: Array, size: Array) -> Array:
    return np.column_stack([corner + size * _SQUARE, np.zeros(4)])


def _draw_picture(flat: Sketch, canvas: Canvas, scene: CameraScene, camera: Camera, depths: Pair) -> Sketch:
    """Within its own slice of the depth range, so that it covers the pictures before it.

    Returns its eye space.
    """
    (corner, size), (front, back) = _area(canvas, scene, camera), depths
    flat.within(affine(np.diag([*size, 1e-9]), (*(corner + size / 2), back))).solid(
        meshes.box(), mix(flat.palette.canvas, flat.palette.accent, 0.08), lit=False
    )
    pixel_from_image = affine(
        np.diag([size[0] / 2, -size[1] / 2, 0.495 * (back - front)]),
        (*(corner + size / 2), (front + back) / 2),
    )
    # The true near and far planes cut; depth is drawn with planes that keep its precision.
    nearest = max(0.01 * scene.helper_size, 0.9 * camera.lens.near * bool(camera.rules.depth_range))
    drawn = (
        replace(camera, lens=replace(camera.lens, near=nearest, far=2 * nearest))
        if camera.divides
        else camera
    )
    clip_from_eye = flat.clip_from_space @ pixel_from_image @ drawn.clip_from_eye((-1, 1), infinite_far=True)
    planes = visible_planes(camera)
    if camera.rules.depth_range is None:
        planes[4, 3] = -nearest
    eye = Sketch(flat.figure, flat.palette, clip_from_eye, np.eye(3), planes, lens=camera.bending_lens)
    scene.props.draw(eye, 1.0, camera.eye_from_world())
    scene.props.draw_floor(eye, 0.7, camera.eye_from_world())
    return eye


def click_slack(canvas: Canvas, scene: CameraScene) -> float:
    """How far a careful click may be off, as a share of the picture's width."""
    return float(1.5 / _area(canvas, scene, scene.camera)[1][0])


def _viewport_name(name: str, colour: str, corner: Array, size: Array, window: tuple[Array, Array]) -> Label:
    """Above a viewport that is a column of the window, and otherwise inside its lower right corner."""
    text = name[: int(size[0] / 7)]
    if size[1] > window[1][1] - 1 and size[0] < window[1][0] - 1:
        return Label(text, (corner[0] + size[0] - 3, corner[1] - 3), colour, (1, 1), pinned=True)
    return Label(text, (corner[0] + size[0] - 3, corner[1] + size[1] - 1), colour, (1, 1), pinned=True)


def screen_figure(
    canvas: Canvas, scene: CameraScene, title: str = "Screen", misses: Sequence[Miss] = ()
) -> Figure:
    flat, palette, camera = canvas.sketch().in_pixels(), canvas.palette, scene.camera
    flat.caption(title, palette.text, bold=True)
    window = _area(canvas, scene, None)
    flat.line(_outline(*window)[LOOP], palette.border, 1.2, on_top=True)
    drawing = _drawing(scene)
    slices = np.linspace(0.999, -0.999, len(drawing) + 1)
    for (node, each), back, front in zip(drawing, slices, slices[1:], strict=False):
        eye = _draw_picture(flat, canvas, scene, each, (front, back))
        corner, size = _area(canvas, scene, each)
        if node.id == scene.chosen:
            world = eye.within(camera.eye_from_world())
        else:
            flat.line(_outline(corner, size)[LOOP], palette.muted, 1.2, on_top=True)
        if len(drawing) > 1 and size[0] > 50:
            colour = palette.accent if node.id == scene.chosen else palette.muted
            flat.figure.labels.append(_viewport_name(node.title, colour, corner, size, window))
    corner, size = _area(canvas, scene, camera)
    flat.line(_outline(corner, size)[LOOP], palette.accent, 1.6, on_top=True)

    y_down = camera.rules.screen_y_down
    pixel_from_unit = np.array(
        [
            [size[0], 0, corner[0]],
            [0, size[1] if y_down else -size[1], corner[1] + size[1] * (not y_down)],
            [0, 0, 1],
        ]
    )
    if scene.props.ground is None:
        _draw_world_axes(flat, world)
    if scene.cast:
        spot = pixel_from_unit @ (*scene.cast.spot, 1) * (1, 1, 0)
        arms = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
        for colour, width in ((palette.canvas, 4.0), (palette.ray, 2.0)):
            flat.segments(spot + 3 * arms, spot + 9 * arms, colour, width, on_top=True)
    for miss in misses:
        _draw_miss(flat, canvas, pixel_from_unit @ np.linalg.inv(camera.screen_from_unit()), miss)
    _draw_screen_probe(flat, world, canvas, scene, pixel_from_unit)
    _draw_screen_axes(flat, camera, pixel_from_unit, scene.window.size[1])
    return flat.figure


def _flat_arrow(flat: Sketch, origin: Array, along: Array, colour: str) -> Array:
    tip, across = origin + 56 * along, np.array([-along[1], along[0], 0])
    flat.line([origin, tip], colour, 3, on_top=True)
    flat.line([tip - 7 * along + 5 * across, tip, tip - 7 * along - 5 * across], colour, 2.5, on_top=True)
    return tip


def _draw_world_axes(flat: Sketch, world: Sketch) -> None:
    """A scene without a ground is flat, and its own origin is the thing to compare."""
    if (at := world.pixel((0, 0, 0))) is None:
        return
    origin = np.array([*at, 0])
    for axis, letter, colour in zip(np.eye(3), "XYZ", flat.palette.axes, strict=True):
        along = np.array([*(world.pixel(axis) or at), 0]) - origin
        if (length := np.linalg.norm(along)) > 1e-9:
            flat.label(
                _flat_arrow(flat, origin, along / length, colour),
                f"world {letter}",
                colour,
                away_from=origin,
                bold=True,
                gap=4,
            )
    flat.dot(origin, flat.palette.text, 7)


def _draw_screen_axes(flat: Sketch, camera: Camera, pixel_from_unit: Array, window_height: float) -> None:
    palette, y_down = flat.palette, camera.rules.screen_y_down
    origin = pixel_from_unit @ np.linalg.solve(camera.screen_from_unit(), (0, 0, 1)) * (1, 1, 0)
    for step, colour, letter in (
        ((1, 0, 0), palette.axes[0], "x"),
        ((0, 1 if y_down else -1, 0), palette.axes[1], "y"),
    ):
        tip = _flat_arrow(flat, origin, np.array(step), colour)
        outside = (0, -12 if y_down else 12, 0) if letter == "x" else (-13, 0, 0)
        flat.label(tip + outside, letter, colour, bold=True)
    flat.dot(origin, palette.text, 7)
    far_corner = pixel_from_unit @ (1, 1, 1)
    extent = bracketed((camera.screen_from_unit() @ (1, 1, 1))[:2], 2)
    outward = -4 if y_down else 4
    flat.figure.labels.append(
        Label("(0, 0)", (origin[0] - 6, origin[1] + outward), palette.muted, (0, float(y_down)))
    )
    if camera.viewport.height >= window_height:
        flat.figure.labels.append(
            Label(extent, (far_corner[0] + 6, far_corner[1] - outward), palette.muted, (1, float(not y_down)))
        )


def _held(spot: Array, canvas: Canvas) -> Array:
    return np.clip(spot, (10, 34, 0), (canvas.width - 10, canvas.height - 10, 0))


def _draw_miss(flat: Sketch, canvas: Canvas, canvas_from_screen: Array, miss: Miss) -> None:
    """A cross where it landed, and a dashed line from where it belongs."""
    palette, is_probe = flat.palette, miss.number is None
    spot = canvas_from_screen @ (*miss.got, 1) * (1, 1, 0)
    got = start = _held(spot, canvas)
    if miss.expected:
        start = _held(canvas_from_screen @ (*miss.expected, 1) * (1, 1, 0), canvas)
        flat.dashes(start, got, palette.warning, 1.6, 0.9 if is_probe else 0.5, on_top=True)
        if not is_probe:
            flat.dot(start, palette.canvas, 12)
            flat.dot(start, palette.probe, 8)
    arms = np.array([(1, 1, 0), (1, -1, 0)]) * (6 if is_probe else 4)
    for colour, width in ((palette.canvas, 6.0), (palette.warning, 2.6)):
        flat.segments(got - arms, got + arms, colour, width, on_top=True)
    text = f"got {bracketed(miss.got, 2)}" if is_probe else str(miss.number)
    text += "" if (got == spot).all() else ", off screen"
    # To one side, since the dashes usually come from above or below.
    flat.label(got, text, palette.warning, away_from=np.add(got, (1, 0, 0)), bold=True, gap=12)
    if is_probe and miss.expected:
        flat.label(start, "expected", palette.probe, away_from=got, bold=True, gap=12)


def _draw_screen_probe(
    flat: Sketch, world: Sketch, canvas: Canvas, scene: CameraScene, pixel_from_unit: Array
) -> None:
    result, palette = scene.journey.result, canvas.palette
    if result.viewport is None:
        title_value(flat, "no pixel", 64, palette.warning)
        return
    spot = pixel_from_unit @ (*result.viewport, 1) * (1, 1, 0)
    held = _held(spot, canvas)
    mirrored, in_view = result.distance <= 0 and scene.camera.divides, bool((held == spot).all())
    text = f"({fixed(result.screen[0], 2)}, {fixed(result.screen[1], 2)})" if result.screen else "no pixel"
    if in_view and not mirrored:
        flat.marker(spot, palette.probe, lit=canvas.active == PROBE, hollow=not result.visible)
        # Under distortion, the handle's space is shifted to meet the probe's pixel.
        x, y = np.subtract(spot[:2], world.pixel(scene.journey.point) or spot[:2])
        shift = affine(np.eye(3), (2 * x / canvas.width, -2 * y / canvas.height, 0))
        replace(world, clip_from_space=shift @ world.clip_from_space).handle(PROBE, scene.journey.point, 14)
    else:
        flat.marker(held, palette.warning, hollow=True)
        reason = "off screen" if not mirrored else "mirrored" if result.screen else "behind"
        text = f"{reason}: {text}"
    colour = palette.probe if in_view and not mirrored else palette.warning
    title_value(flat, text, 64, colour)
