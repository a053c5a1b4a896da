"""The chosen camera's frustum in the world, and its NDC volume."""

from dataclasses import dataclass, replace

import numpy as np

from gimbalscope.core import Camera, Refused, viewport_to_world
from gimbalscope.core.cameras.projection import Pair, Ray
from gimbalscope.core.scenes.transforms import turning_part
from gimbalscope.core.vectors import Array, affine, transform_points
from gimbalscope.figures import scenery
from gimbalscope.figures.field import draw_field, draw_small_field, field_planes, field_rim
from gimbalscope.figures.figure import Figure, Label
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.props import Hit, Props, draw_camera_body
from gimbalscope.figures.remembering import remembered
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import bracketed, shortened, trimmed, true_minus
from gimbalscope.model.camera import Journey, shown_camera, shown_pixel
from gimbalscope.model.document import Document
from gimbalscope.model.sections.scene import Node, Window

WORLD_HOME = Orbit(heading=-68, elevation=21, radius=6.1, target=(0.9, -0.6, 4.3))
NDC_HOME = Orbit(heading=-38, elevation=18, radius=2.2, target=(0.1, 0, 0.1))
PROBE, CAMERA, CHOOSE = "probe", "camera", "choose:"
LOOP = [0, 1, 2, 3, 0]
_MOST_CAMERAS = 16
_FIELD_REACH = 2.6  # how long a distorting lens's rays are drawn, in cells of the floor


@dataclass(frozen=True, slots=True)
class Cast:
    """A ray from a pixel."""

    spot: Pair  # 0..1 across the viewport, from the engine's origin
    pixel: Pair
    ray: Ray | None
    hit: Hit | None = None
    failure: str = ""


@dataclass(frozen=True, slots=True)
class CameraScene:
    """What the three figures share."""

    journey: Journey
    props: Props
    world_from_local: Array
    window: Window
    chosen: int
    cameras: tuple[tuple[Node, Camera], ...]  # in the order in which they draw
    cast: Cast | None

    @property
    def camera(self) -> Camera:
        return self.journey.camera

    @property
    def stage_from_world(self) -> Array:
        return self.props.stage_from_world

    @property
    def helper_size(self) -> float:
        return self.props.step / self.camera.convention.metres_per_unit


def cast_ray(document: Document, camera: Camera, props: Props) -> Cast:
    spot, pixel = shown_pixel(document, camera)
    try:
        ray = viewport_to_world(pixel, camera)
    except Refused as refusal:
        return Cast(spot, pixel, None, failure=str(refusal))
    return Cast(spot, pixel, ray, props.hit(ray))


def camera_scene(document: Document, journey: Journey, props: Props) -> CameraScene:
    section = document.camera
    lenses = [node for node in props.placed.nodes if node.lens]
    cameras = tuple(
        (node, journey.camera if node.id == section.camera else shown_camera(document, node))
        for index, node in enumerate(lenses)
        if index < _MOST_CAMERAS or node.id == section.camera
    )
    cast = cast_ray(document, journey.camera, props) if section.pixel else None
    local = props.placed.matrix(section.local_to)
    return CameraScene(journey, props, local, document.scene.window, section.camera, cameras, cast)


def landmarks(scene: CameraScene) -> Array:
    """What frame-all must show, in stage space."""
    places = scene.props.on_stage(
        np.array([scene.journey.point, *(camera.position for _, camera in scene.cameras)])
    )
    margin = scene.props.step
    centres = np.vstack([places + margin, places - margin, scene.props.corners])
    stage_from_eye = scene.stage_from_world @ np.linalg.inv(scene.camera.eye_from_world())
    if scene.camera.bending_lens:
        ends = field_rim(scene.camera) * _FIELD_REACH * scene.helper_size
        return np.vstack([centres, transform_points(stage_from_eye, ends)[:, :3]])
    far = transform_points(stage_from_eye, scene.camera.cross_section(scene.camera.lens.far))[:, :3]
    # A far plane that would shrink everything else to a dot is left out.
    is_close = np.linalg.norm(far - centres[0], axis=1).max() < 4 * np.ptp(centres, axis=0).max()
    return np.vstack([centres, *([far] if is_close else [])])


def home_for(scene: CameraScene) -> Orbit:
    """A frustum leaves much of the sphere round it empty, and an orthographic camera's box does not."""
    return WORLD_HOME.framing(landmarks(scene)).zoomed(1.15 if scene.camera.divides else 0.98)


def _frustum_planes(camera: Camera, *, near: bool, far: bool) -> Array:
    """In eye space."""
    x, y, _, w = camera.clip_from_eye((-1, 1), infinite_far=False)
    planes = [w + x, w - x, w + y, w - y, (0, 0, 1, -camera.lens.near * near)]
    return np.array([*planes, *([(0, 0, -1, camera.lens.far)] if far else [])])


def visible_planes(camera: Camera) -> Array:
    return _frustum_planes(camera, near=camera.rules.depth_range is not None, far=camera.has_far_plane)


@remembered
def _draw_volume(space: Sketch, near: Array, far: Array, *, has_far: bool) -> None:
    accent = space.palette.accent
    space.segments(near, far, accent, 1.4, 0.75)
    space.fan(near, accent, 0.16 if np.ptp(near[:, 0]) < np.ptp(far[:, 0]) / 2 else 0.04)
    space.line(near[LOOP], accent, 2.2)
    if has_far:
        space.line(far[LOOP], accent, 1.4, 0.75)
        return
    for start, end in zip(far, far[LOOP[1:]], strict=True):
        space.dashes(start, end, accent, 1.3, 0.6)


def _lowest_in_view(space: Sketch, corners: Array) -> Array:
    """The corner that is lowest in the picture, where a label has the least behind it."""
    pixels = np.array([space.pixel(corner) or (-1, -1) for corner in corners])
    is_in_view = ((pixels >= 0) & (pixels <= (space.figure.width, space.figure.height))).all(axis=1)
    return np.asarray(corners[np.where(is_in_view, pixels[:, 1], -1).argmax()])


def _draw_frustum(eye: Sketch, camera: Camera) -> None:
    lens, unit, palette = camera.lens, camera.convention.unit, eye.palette
    near, far = camera.cross_section(lens.near), camera.cross_section(lens.far)
    _draw_volume(eye, near, far, has_far=camera.has_far_plane)
    eye.fan(far, palette.accent, 0.06)
    eye.segments(camera.cross_section(0), near, palette.muted, 1.0, 0.6)
    clips = camera.rules.depth_range is not None
    eye.label(
        near[1],
        f"near {trimmed(lens.near, 4)} {unit}" + ("" if clips else " (unused)"),
        palette.accent,
        away_from=near[2],
        gap=14,
    )
    far_text = f"far {trimmed(lens.far, 4)} {unit}" + ("" if camera.has_far_plane else " (unused)")
    eye.label(_lowest_in_view(eye, far), far_text, palette.accent, away_from=far.mean(axis=0), gap=6)


def world_figure(canvas: Canvas, scene: CameraScene) -> Figure:
    stage, palette, camera = canvas.sketch(), canvas.palette, scene.camera
    metre = scene.helper_size
    world = stage.within(scene.stage_from_world)
    world.caption("World", palette.text, bold=True)
    point = scene.journey.point
    title_value(world, bracketed(point, 4), 58)
    scene.props.draw_floor(world, 0.45)
    seen = field_planes(camera) if camera.bending_lens else visible_planes(camera)
    seen = seen @ camera.eye_from_world()
    scene.props.draw(world.cut_by(seen))
    scene.props.draw_ghosts_outside(world, seen)
    for node, other in scene.cameras:
        if node.id != scene.chosen:
            _draw_other_camera(world, node, other, metre, canvas.active)

    scenery.thin_axes(world.within(np.eye(3) * metre), 1.3)
    eye = world.within(np.linalg.inv(camera.eye_from_world()))
    if camera.bending_lens:
        draw_field(eye, camera, _FIELD_REACH * metre)
    else:
        _draw_frustum(eye, camera)
    draw_camera_body(
        _body_space(world, camera, metre), palette.accent if canvas.active == CAMERA else palette.metal
    )
    world.handle(CAMERA, camera.position, 20)

    local = world.within(affine(turning_part(scene.world_from_local), scene.world_from_local[:3, 3]))
    for axis, colour in zip(np.eye(3) * 0.95 * metre, palette.axes, strict=True):
        local.line([(0, 0, 0), axis], colour, 1.5)

    if (ray := scene.journey.result.ray) is not None:
        world.line([camera.position if camera.divides else ray.origin, point], palette.probe, 1.4, 0.7)
    on_stage = transform_points(scene.stage_from_world, point)[:3]
    if scene.props.ground is not None:
        stage.dashes(on_stage, (on_stage[0], scene.props.ground, on_stage[2]), palette.probe, 1.2, 0.5)
    _draw_cast(world, world, scene, named=True)
    draw_probe(world, canvas, scene)
    scenery.compass(stage, camera.convention.axes.to_matrix())
    return stage.figure


def title_value(sketch: Sketch, text: str, left: float, colour: str = "") -> None:
    """The probe's coordinates, beside the view's title, where they hide nothing."""
    sketch.figure.labels.append(
        Label(text, (left, 8), colour or sketch.palette.probe, (0, 0), bold=True, pinned=True)
    )


def _body_space(world: Sketch, camera: Camera, size: float) -> Sketch:
    axes = camera.rotation.to_matrix() @ camera.rules.body_axes.inverse().to_matrix()
    return world.within(affine(axes * size, camera.position))


def _draw_other_camera(world: Sketch, node: Node, camera: Camera, size: float, active: str) -> None:
    key, muted = f"{CHOOSE}{node.id}", world.palette.muted
    draw_camera_body(
        _body_space(world, camera, size), world.palette.accent if active == key else world.palette.metal
    )
    eye, corners = world.within(np.linalg.inv(camera.eye_from_world())), camera.cross_section(1.2 * size)
    if camera.bending_lens:
        draw_small_field(eye, camera, 1.2 * size)
    else:
        eye.segments([*camera.cross_section(0), *corners], [*corners, *corners[LOOP[1:]]], muted, 1.0, 0.6)
    eye.label((0, 0, -0.8 * size), shortened(node.title, 28), muted, away_from=(0, 0, 0))
    world.handle(key, camera.position, 20)


def _draw_cast(inside: Sketch, world: Sketch, scene: CameraScene, *, named: bool = False) -> None:
    """`inside` cuts the ray to what the view holds."""
    if scene.cast is None or (ray := scene.cast.ray) is None:
        return
    hit, colour = scene.cast.hit, world.palette.ray
    length = hit.distance if hit else 1e4 * scene.helper_size
    inside.segments(ray.origin, np.multiply(ray.direction, length) + ray.origin, colour, 2.2)
    inside.dot(ray.origin, colour, 6)
    if hit:
        inside.dot(hit.point, world.palette.canvas, 13)
        inside.dot(hit.point, colour, 9)
        if named:
            name = "ground" if hit.node is None else shortened(scene.props.placed.nodes[hit.node].title, 28)
            world.label(hit.point, name, colour, away_from=ray.origin, bold=True)


def draw_probe(world: Sketch, canvas: Canvas, scene: CameraScene) -> None:
    point = scene.journey.point
    world.marker(
        point, canvas.palette.probe, lit=canvas.active == PROBE, hollow=not scene.journey.result.visible
    )
    world.handle(PROBE, point, 14)


def _box_from_eye(camera: Camera, half_depth: float, morph: float, size: float) -> Array:
    """A projective map at every stage, so straight lines stay straight all the way."""
    near = camera.lens.near
    # Fitted to a far plane a kilometre off, the objects would be specks.
    reach = min(camera.lens.far, max(near, 0) * 3 + 10 * size)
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
    box_from_eye = _box_from_eye(camera, half_depth, morph, scene.helper_size)
    box_from_world = box_from_eye @ camera.eye_from_world()
    light = box.light_from_space @ camera.eye_from_world()[:3, :3]
    world = replace(box, clip_from_space=box.clip_from_space @ box_from_world, light_from_space=light)
    inside = world.cut_by(
        _frustum_planes(camera, near=True, far=camera.has_far_plane or not rules.depth_range)
        @ camera.eye_from_world()
    )
    scene.props.draw(inside)
    scene.props.draw_floor(inside, 0.8)
    _draw_cast(inside, world, scene)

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
        draw_probe(world, canvas, scene)
        if is_box and result.ndc:
            box.dashes((spot[0] / w, spot[1] / w, -half_depth), np.divide(spot, w), palette.probe, 1.4, 0.8)
            title_value(box, bracketed(result.ndc, 4), 48)
    else:
        box.caption(
            "The probe is far outside" if result.distance > 0 else "The probe is behind the eye",
            palette.probe,
            2 - bool(rules.depth_range),
        )
    if is_box and rules.depth_range:
        _label_ndc_axes(box, rules.depth_range, "∞" if endless else "far", y_down=rules.ndc_y_down)
    return box.figure


@remembered
def _label_ndc_axes(box: Sketch, depths: tuple[float, float], far_name: str, *, y_down: bool) -> None:
    """An arrow along one edge for each axis, pointing the way in which it grows."""
    (at_near, at_far), (x, y, z) = depths, box.palette.axes
    half_depth, top = abs(at_far - at_near) / 2, -1 if y_down else 1
    box.arrow((-1, -1, -half_depth), (1, -1, -half_depth), x, 2.5, 0.16)
    box.label((0, -1, -half_depth), "x −1 to 1", x, away_from=(0, 0, 0), bold=True, gap=5)
    box.arrow((-1, -top, -half_depth), (-1, 1.25 * top, -half_depth), y, 2.5, 0.16)
    box.label((-1, 0, -half_depth), "y −1 to 1", y, away_from=(0, 0, 0), bold=True, gap=5)
    ahead = 1 if at_far > at_near else -1
    box.arrow((1, -1, -half_depth * ahead), (1, -1, half_depth * ahead), z, 2.5, 0.16)
    for depth, value, name in ((-half_depth, at_near, "near"), (half_depth, at_far, far_name)):
        box.label(
            (1, -1, depth), true_minus(f"z {value:g} ({name})"), z, away_from=(0, 0, 0), bold=True, gap=5
        )
