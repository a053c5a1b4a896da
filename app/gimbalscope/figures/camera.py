"""One camera three ways: its frustum in the world, the NDC volume, and the screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core import Camera
from gimbalscope.core.vectors import Array, affine, transform_points
from gimbalscope.figures import meshes, scenery
from gimbalscope.figures.aircraft import aircraft
from gimbalscope.figures.figure import Figure, Label
from gimbalscope.figures.meshes import Mesh
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import Palette, mix
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.numbers import bracketed, fixed, trimmed, true_minus
from gimbalscope.model.camera import Journey, node_pose
from gimbalscope.model.document import Document

WORLD_HOME = Orbit(heading=-68, elevation=21, radius=6.1, target=(0.9, -0.6, 4.3))
NDC_HOME = Orbit(heading=-38, elevation=18, radius=2.0, target=(0.1, 0, 0.1))
PROBE, CAMERA = "probe", "camera"
_FLOOR = -1.2
_LOOP = [0, 1, 2, 3, 0]
# Each shape's mesh, its colour, and how it sits in its node's (right, up, forward) metres.
_SHAPES: dict[str, tuple[Callable[[Palette], Mesh], str, Array]] = {
    "box": (lambda _: meshes.box(), "#e9b872", np.eye(4)),
    "sphere": (lambda _: meshes.sphere(sides=20), "#6cc5c0", affine(np.eye(3) / 2)),
    "cone": (
        lambda _: meshes.cone(28),
        "#b59af0",
        affine(np.array(meshes.Y_FROM_Z) * (0.7, 0.7, 1.7), (0, -0.5, 0)),
    ),
    "aircraft": (lambda palette: aircraft(palette.hull), meshes.WHITE, affine(np.eye(3) * 1.9)),
}


@dataclass(frozen=True, slots=True)
class CameraScene:
    """What the three figures share."""

    journey: Journey
    stage_from_world: Array
    props: tuple[tuple[Mesh, str, Array], ...]  # with colour and world_from_mesh
    world_from_local: Array

    @property
    def camera(self) -> Camera:
        return self.journey.camera


def camera_scene(document: Document, journey: Journey, palette: Palette) -> CameraScene:
    stage_from_world = affine(document.shown.axes.to_matrix() * document.shown.metres_per_unit)
    props = []
    for node in document.scene.nodes:
        if node.shape:
            build, colour, seat = _SHAPES[node.shape]
            props.append(
                (
                    build(palette),
                    colour,
                    node_pose(document, node).to_matrix() @ np.linalg.inv(stage_from_world) @ seat,
                )
            )
    local = node_pose(document, document.scene.node(document.camera.local_to)).to_matrix()
    return CameraScene(journey, stage_from_world, tuple(props), local)


def landmarks(scene: CameraScene) -> Array:
    """What frame-all must show, in stage space."""
    points = [scene.camera.position, scene.journey.point, *(matrix[:3, 3] for *_, matrix in scene.props)]
    centres = transform_points(scene.stage_from_world, np.array(points))[:, :3]
    stage_from_eye = scene.stage_from_world @ np.linalg.inv(scene.camera.eye_from_world())
    far = transform_points(stage_from_eye, scene.camera.cross_section(scene.camera.lens.far))[:, :3]
    # A far plane that would shrink everything else to a dot is left out.
    is_close = np.linalg.norm(far - centres[0], axis=1).max() < 4 * np.ptp(centres, axis=0).max()
    return np.vstack([centres + 1, centres - 1, *([far] if is_close else [])])


def _frustum_planes(camera: Camera, *, near: bool, far: bool) -> Array:
    """In world space."""
    x, y, _, w = camera.clip_from_eye((-1, 1), infinite_far=False)
    planes = [w + x, w - x, w + y, w - y, (0, 0, 1, -camera.lens.near * near)]
    return np.asarray([*planes, *([(0, 0, -1, camera.lens.far)] if far else [])] @ camera.eye_from_world())


def _visible_planes(camera: Camera) -> Array:
    return _frustum_planes(camera, near=camera.rules.depth_range is not None, far=camera.has_far_plane)


def _draw_props(world: Sketch, scene: CameraScene, alpha: float = 1.0) -> None:
    for mesh, colour, world_from_mesh in scene.props:
        world.within(world_from_mesh).solid(mesh, colour, alpha)


def _draw_floor(world: Sketch, scene: CameraScene, strength: float) -> None:
    scenery.floor(world.within(np.linalg.inv(scene.stage_from_world)), (0, _FLOOR, 4), 1, 8, strength)


def _draw_volume(space: Sketch, near: Array, far: Array, *, has_far: bool) -> None:
    accent = space.palette.accent
    space.segments(near, far, accent, 1.4, 0.75)
    space.fan(near, accent, 0.16 if np.ptp(near[:, 0]) < np.ptp(far[:, 0]) / 2 else 0.04)
    space.line(near[_LOOP], accent, 2.2)
    if has_far:
        space.line(far[_LOOP], accent, 1.4, 0.75)
        return
    for start, end in zip(far, far[_LOOP[1:]], strict=True):
        space.dashes(start, end, accent, 1.3, 0.6)


def world_figure(canvas: Canvas, scene: CameraScene) -> Figure:
    stage, palette, camera = canvas.sketch(), canvas.palette, scene.camera
    lens, unit, metre = camera.lens, camera.convention.unit, 1 / camera.convention.metres_per_unit
    world = stage.within(scene.stage_from_world)
    world.caption("World", palette.text, bold=True)
    point = scene.journey.point
    _title_value(world, bracketed(point, 4), 58)
    _draw_floor(world, scene, 0.45)
    _draw_props(world.cut_by(_visible_planes(camera)), scene)
    _draw_props(world, scene, 0.22)  # what the camera does not see stays as a ghost

    scenery.thin_axes(world.within(np.eye(3) * metre), 1.3)
    eye = world.within(np.linalg.inv(camera.eye_from_world()))
    near, far = camera.cross_section(lens.near), camera.cross_section(lens.far)
    _draw_volume(eye, near, far, has_far=camera.has_far_plane)
    eye.fan(far, palette.accent, 0.06)
    eye.segments(camera.cross_section(0), near, palette.muted, 1.0, 0.6)
    clips = camera.rules.depth_range is not None
    eye.label(
        near[1],
        f"near {trimmed(lens.near, 4)} {unit}" + " (unused)" * (not clips),
        palette.accent,
        away_from=near[2],
        gap=14,
    )
    far_text = f"far {trimmed(lens.far, 4)} {unit}" + " (unused)" * (not camera.has_far_plane)
    eye.label(far[1:3].mean(axis=0), far_text, palette.accent, away_from=(0, 0, 0), gap=6)
    _draw_camera_body(eye.within(np.eye(3) * metre), canvas.active == CAMERA)
    world.handle(CAMERA, camera.position, 20)

    local = world.within(scene.world_from_local)
    for axis, colour in zip(np.eye(3) * 0.95 * metre, palette.axes, strict=True):
        local.line([(0, 0, 0), axis], colour, 1.5)

    if (ray := scene.journey.result.ray) is not None:
        world.line([camera.position if camera.divides else ray.origin, point], palette.probe, 1.4, 0.7)
    on_stage = transform_points(scene.stage_from_world, point)[:3]
    stage.dashes(on_stage, (on_stage[0], _FLOOR, on_stage[2]), palette.probe, 1.2, 0.5)
    _draw_probe(world, canvas, scene)
    scenery.compass(stage, camera.convention.axes.to_matrix())
    return stage.figure


def _title_value(sketch: Sketch, text: str, left: float, colour: str = "") -> None:
    """The probe's coordinates, beside the view's title, where they hide nothing."""
    sketch.figure.labels.append(
        Label(text, (left, 8), colour or sketch.palette.probe, (0, 0), bold=True, pinned=True)
    )


def _draw_camera_body(eye: Sketch, lit: bool) -> None:
    colour = eye.palette.accent if lit else eye.palette.metal
    eye.within(affine(np.diag([0.42, 0.34, 0.55]), (0, 0, -0.5))).solid(meshes.box(), colour)
    eye.within(affine(np.diag([0.12, 0.1, 0.3]), (0, 0.22, -0.5))).solid(meshes.box(), colour)
    eye.within(affine(np.diag([0.17, 0.17, -0.5]))).solid(meshes.cone(), colour)


def _draw_probe(world: Sketch, canvas: Canvas, scene: CameraScene) -> None:
    point = scene.journey.point
    world.marker(
        point, canvas.palette.probe, lit=canvas.active == PROBE, hollow=not scene.journey.result.visible
    )
    world.handle(PROBE, point, 14)


def _box_from_eye(camera: Camera, half_depth: float, morph: float) -> Array:
    """A projective map at every stage, so straight lines stay straight all the way."""
    near = camera.lens.near
    # Fitted to a far plane a kilometre off, the objects would be specks.
    reach = min(camera.lens.far, max(near, 0) * 3 + 10 / camera.convention.metres_per_unit)
    middle = (near + reach) / 2
    fit = 1.6 / max(np.abs(camera.cross_section(reach)[:, :2]).max(), reach - middle)
    unwarped = affine(np.eye(3) * fit, (0, 0, -middle * fit)) * (middle if camera.divides else 1)
    infinite = camera.rules.infinite_far
    warped = camera.clip_from_eye((-half_depth, half_depth), infinite_far=infinite)
    return np.asarray((1 - morph) * unwarped + morph * warped)


def ndc_figure(canvas: Canvas, scene: CameraScene, morph: float) -> Figure:
    """The box has x to the right, the image's top on top, and the near face in front, at true proportions."""
    box, palette, camera = canvas.sketch(), canvas.palette, scene.camera
    rules, result = camera.rules, scene.journey.result
    at_near, at_far = rules.depth_range or (0, 1)
    half_depth = abs(at_far - at_near) / 2
    box_from_eye = _box_from_eye(camera, half_depth, morph)
    box_from_world = box_from_eye @ camera.eye_from_world()
    light = box.light_from_space @ camera.eye_from_world()[:3, :3]
    world = replace(box, clip_from_space=box.clip_from_space @ box_from_world, light_from_space=light)
    inside = world.cut_by(
        _frustum_planes(camera, near=True, far=camera.has_far_plane or not rules.depth_range)
    )
    _draw_props(inside, scene)
    _draw_floor(inside, scene, 0.8)

    def section(distance: float) -> Array:
        corners = transform_points(box_from_eye, camera.cross_section(distance))
        return np.asarray(corners[:, :3] / corners[:, 3:])

    near, far, is_box = section(camera.lens.near), section(camera.lens.far), morph == 1
    endless = rules.infinite_far and camera.divides
    if is_box and endless:
        far[:, 2] = half_depth
    _draw_volume(box, near, far, has_far=is_box or not endless)
    box.caption(
        "NDC" if is_box else "View space" if morph == 0 else "On the way to NDC", palette.text, bold=True
    )
    if rules.depth_range is None:
        box.caption(f"{rules.owner} has none: a stand-in", palette.muted, 1)

    *spot, w = transform_points(box_from_world, scene.journey.point)
    if w > 0 and max(map(abs, spot)) < 2.5 * w:
        _draw_probe(world, canvas, scene)
        if is_box and result.ndc:
            box.dashes((spot[0] / w, spot[1] / w, -half_depth), np.divide(spot, w), palette.probe, 1.4, 0.8)
            _title_value(box, bracketed(result.ndc, 4), 48)
    else:
        box.caption(
            "The probe is far outside" if result.distance > 0 else "The probe is behind the eye",
            palette.probe,
            2 - bool(rules.depth_range),
        )
    if is_box and rules.depth_range:
        _label_ndc_axes(box, camera, half_depth)
    return box.figure


def _label_ndc_axes(box: Sketch, camera: Camera, half_depth: float) -> None:
    """An arrow along one edge for each axis, pointing the way in which it grows."""
    assert camera.rules.depth_range is not None
    (at_near, at_far), (x, y, z) = camera.rules.depth_range, box.palette.axes
    top = -1 if camera.rules.ndc_y_down else 1
    box.arrow((-1, -1, -half_depth), (1, -1, -half_depth), x, 2.5, 0.16)
    box.label((0.3, -1, -half_depth), "x −1 to 1", x, away_from=(1, 0.2, -half_depth), bold=True, gap=8)
    box.arrow((-1, -top, -half_depth), (-1, 1.25 * top, -half_depth), y, 2.5, 0.16)
    box.label((-1, 0.7 * top, -half_depth), "y −1 to 1", y, away_from=(0, 0.7 * top, 0), bold=True, gap=3)
    ahead = 1 if at_far > at_near else -1
    box.arrow((1, -1, -half_depth * ahead), (1, -1, half_depth * ahead), z, 2.5, 0.16)
    far_name = "∞" if camera.rules.infinite_far and camera.divides else "far"
    for depth, value, name in ((-half_depth, at_near, "near"), (half_depth, at_far, far_name)):
        beside = (1, 0, depth) if name == "near" else (0, -0.3, depth - 1)
        box.label((1, -1, depth), true_minus(f"z {value:g} ({name})"), z, away_from=beside, bold=True)


def screen_area(canvas: Canvas, camera: Camera) -> tuple[Array, Array]:
    """The top left corner and the size of the viewport's picture, in the canvas's pixels."""
    viewport, rules = camera.viewport, camera.rules
    offset = np.array([viewport.x, viewport.y]) * rules.adds_viewport_offset
    size = np.array([viewport.width, viewport.height])
    low, high = np.minimum(offset, 0), np.maximum(offset + size, 0)
    room = np.maximum([canvas.width - 44, canvas.height - 68], 10)
    zoom = (room / (high - low)).min()
    corner = (
        offset - low if rules.screen_y_down else np.array([offset[0] - low[0], high[1] - offset[1] - size[1]])
    )
    return np.array([22, 44]) + (room - zoom * (high - low)) / 2 + zoom * corner, zoom * size


def screen_figure(canvas: Canvas, scene: CameraScene) -> Figure:
    flat, palette, camera = canvas.sketch().in_pixels(), canvas.palette, scene.camera
    corner, size = screen_area(canvas, camera)
    outline = np.array([(*(corner + size * step), 0) for step in ((0, 0), (1, 0), (1, 1), (0, 1))])
    flat.fan(outline, mix(palette.canvas, palette.accent, 0.08), 1.0, backdrop=True)
    pixel_from_image = affine(np.diag([size[0] / 2, -size[1] / 2, 1]), (*(corner + size / 2), 0))
    # The true near and far planes cut; depth is drawn with planes that keep its precision.
    nearest = 0.01 / camera.convention.metres_per_unit
    drawn = (
        replace(camera, lens=replace(camera.lens, near=nearest, far=2 * nearest))
        if camera.divides
        else camera
    )
    image_from_world = drawn.clip_from_eye((-1, 0.999), infinite_far=True) @ camera.eye_from_world()
    light = camera.eye_from_world()[:3, :3]
    world = Sketch(flat.figure, palette, flat.clip_from_space @ pixel_from_image @ image_from_world, light)
    inside = world.cut_by(_visible_planes(camera))
    _draw_props(inside, scene)
    _draw_floor(inside, scene, 0.7)
    flat.line(outline[_LOOP], palette.accent, 1.6, on_top=True)
    flat.caption("Screen", palette.text, bold=True)

    # From the engine's own pixels to the canvas's.
    y_down = camera.rules.screen_y_down
    pixel_from_unit = np.array(
        [
            [size[0], 0, corner[0]],
            [0, size[1] if y_down else -size[1], corner[1] + size[1] * (not y_down)],
            [0, 0, 1],
        ]
    )
    _draw_screen_probe(flat, world, canvas, scene, pixel_from_unit)
    _draw_screen_axes(flat, camera, pixel_from_unit)
    return flat.figure


def _draw_screen_axes(flat: Sketch, camera: Camera, pixel_from_unit: Array) -> None:
    palette, y_down = flat.palette, camera.rules.screen_y_down
    origin = pixel_from_unit @ np.linalg.solve(camera.screen_from_unit(), (0, 0, 1)) * (1, 1, 0)
    for step, colour, letter in (
        ((1, 0, 0), palette.axes[0], "x"),
        ((0, 1 if y_down else -1, 0), palette.axes[1], "y"),
    ):
        along, across = np.array(step), np.array([step[1], step[0], 0])
        tip = origin + 56 * along
        flat.line([origin, tip], colour, 3, on_top=True)
        flat.line([tip - 7 * along + 5 * across, tip, tip - 7 * along - 5 * across], colour, 2.5, on_top=True)
        outside = (0, -12 if y_down else 12, 0) if letter == "x" else (-13, 0, 0)
        flat.label(tip + outside, letter, colour, bold=True)
    flat.dot(origin, palette.text, 7)
    far_corner = pixel_from_unit @ (1, 1, 1)
    extent = bracketed((camera.screen_from_unit() @ (1, 1, 1))[:2], 2)
    outward = -4 if y_down else 4
    flat.figure.labels.append(
        Label("(0, 0)", (origin[0] - 6, origin[1] + outward), palette.muted, (0, float(y_down)))
    )
    flat.figure.labels.append(
        Label(extent, (far_corner[0] + 6, far_corner[1] - outward), palette.muted, (1, float(not y_down)))
    )


def _draw_screen_probe(
    flat: Sketch, world: Sketch, canvas: Canvas, scene: CameraScene, pixel_from_unit: Array
) -> None:
    result, palette = scene.journey.result, canvas.palette
    if result.viewport is None:
        _title_value(flat, "no pixel", 64, palette.warning)
        return
    spot = pixel_from_unit @ (*result.viewport, 1) * (1, 1, 0)
    held = np.clip(spot, (10, 34, 0), (canvas.width - 10, canvas.height - 10, 0))
    mirrored, in_view = result.distance <= 0 and scene.camera.divides, bool((held == spot).all())
    text = f"({fixed(result.screen[0], 2)}, {fixed(result.screen[1], 2)})" if result.screen else "no pixel"
    if in_view and not mirrored:
        _draw_probe(world, canvas, scene)
    else:
        flat.marker(held, palette.warning, hollow=True)
        reason = "off screen" if not mirrored else "mirrored" if result.screen else "behind"
        text = f"{reason}: {text}"
    colour = palette.probe if in_view and not mirrored else palette.warning
    _title_value(flat, text, 64, colour)
