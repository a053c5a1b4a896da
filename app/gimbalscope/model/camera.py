"""Edits and derived values of the Camera workspace."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import (
    Camera,
    Orthographic,
    Perspective,
    Pinhole,
    Pose,
    Projection,
    Refused,
    Viewport,
    project,
)
from gimbalscope.core.camera import Lens
from gimbalscope.core.vectors import Array, Vec3, transform_points, vec3
from gimbalscope.formats import Reading
from gimbalscope.formats.numbers import true_minus
from gimbalscope.formats.values import Given
from gimbalscope.model.document import NO_TURN, Document, GivenRotation, GivenVector, LensSettings, Node


def camera_node(document: Document) -> Node:
    return document.scene.node(document.camera.camera)


def shown_lens(document: Document) -> LensSettings:
    """With its lengths in the unit in view."""
    lens = camera_node(document).lens
    assert lens is not None  # checked when the document is validated
    ratio = document.change_from(lens.convention).length_ratio
    lengths = {name: getattr(lens, name) * ratio for name in ("height", "near", "far")}
    return replace(lens, convention=document.convention, **lengths)


def shown_camera(document: Document) -> Camera:
    node, settings = camera_node(document), shown_lens(document)
    lens: Lens
    if settings.kind == "perspective":
        lens = Perspective(math.radians(settings.fov_deg), settings.near, settings.far, settings.fov_axis)
    elif settings.kind == "orthographic":
        lens = Orthographic(settings.height, settings.near, settings.far)
    elif settings.intrinsics is None:
        raise Refused("lens", "A pinhole camera needs fx, fy, cx and cy.")
    else:
        lens = Pinhole(*settings.intrinsics, (), settings.near, settings.far)
    pose = node_pose(document, node)
    viewport = Viewport(*settings.viewport, settings.scale_factor)
    return Camera(document.shown, lens, pose.position or (0, 0, 0), pose.rotation, viewport)


def node_pose(document: Document, node: Node) -> Pose:
    rotation = document.shown_rotation(node.rotation, "camera" if node.lens else "object")
    return Pose(rotation, document.shown_point(node.position))


@dataclass(frozen=True, slots=True)
class Stage:
    """The probe in one space, and the matrix that took it there from the space before."""

    name: str
    values: tuple[float, ...] | None
    note: str
    step: str = ""
    matrix: Array | None = None


@dataclass(frozen=True, slots=True)
class Journey:
    """The probe's way from an object's own axes to a pixel."""

    camera: Camera
    point: Vec3
    result: Projection
    stages: tuple[Stage, ...]


def follow_probe(document: Document) -> Journey:
    camera, point = shown_camera(document), document.shown_point(document.camera.probe)
    result, rules, unit = project(point, camera), camera.rules, document.shown.unit
    node = document.scene.node(document.camera.local_to)
    pose = node_pose(document, node)
    local = vec3(transform_points(pose.inverse().to_matrix(), point)[:3])
    origin = "top left, y down" if rules.screen_y_down else "bottom left, y up"
    look = true_minus(rules.view_axes.axis_name(2))
    stages = [
        Stage("Local", local, f"{node.name}'s axes, {unit}"),
        Stage("World", point, unit, "world_from_local", pose.to_matrix()),
        Stage("View", result.view, f"looks along {look}", "view_from_world", camera.view_from_world()),
    ]
    if rules.depth_range is None:
        stages += _pinhole_stages(camera, result)
    else:
        near, far = rules.depth_range
        depth = f"y {'down' if rules.ndc_y_down else 'up'}, z {near:g} to {far:g}"
        stages += [
            Stage("Clip", result.clip, "x, y, z, w", "clip_from_view", camera.clip_from_view()),
            Stage("NDC", result.ndc, depth, "divide by w"),
            Stage("Viewport", result.viewport, "0 to 1", "viewport_from_ndc", camera.unit_from_ndc()),
        ]
    pixels = "logical px" if rules.logical_pixels and camera.viewport.scale_factor != 1 else "px"
    stages.append(
        Stage(
            "Screen", result.screen, f"{pixels}, {origin}", "screen_from_viewport", camera.screen_from_unit()
        )
    )
    return Journey(camera, point, result, tuple(stages))


def _pinhole_stages(camera: Camera, result: Projection) -> list[Stage]:
    """OpenCV has no clip space or NDC: it divides by z and applies K."""
    x, y, z = result.view
    z = z if camera.divides and z else 1.0
    gain_x, gain_y, shift_x, shift_y = camera.image_plane()
    unit_from_image = camera.unit_from_ndc() @ np.array(
        [[gain_x, 0, shift_x], [0, gain_y, -shift_y], [0, 0, 1]]
    )
    return [
        Stage("Clip", None, f"{camera.rules.owner} has none"),
        Stage("Image", (x / z, y / z), "in place of NDC", "divide by z" if camera.divides else "drop z"),
        Stage("Viewport", result.viewport, "0 to 1", "viewport_from_image", unit_from_image),
    ]


def _with_camera(document: Document, **fields: Any) -> Document:
    nodes = tuple(replace(n, **fields) if n.id == document.camera.camera else n for n in document.scene.nodes)
    return replace(document, scene=replace(document.scene, nodes=nodes))


def set_position(document: Document, position: Vec3) -> Document:
    return _with_camera(document, position=GivenVector(document.convention, position))


def set_rotation(document: Document, value: Given) -> Document:
    return _with_camera(document, rotation=GivenRotation(document.convention, value))


def reset_pose(document: Document) -> Document:
    """At the origin, looking along the world's forward."""
    return _with_camera(set_position(document, (0, 0, 0)), rotation=GivenRotation("opengl", NO_TURN))


def paste_pose(document: Document, reading: Reading) -> Document:
    document = _with_camera(document, rotation=GivenRotation(reading.convention.id, reading.value))
    if reading.position is None:
        return document
    return _with_camera(document, position=GivenVector(reading.convention.id, reading.position))


def set_lens(document: Document, **fields: Any) -> Document:
    return _with_camera(document, lens=replace(shown_lens(document), **fields))


def paste_lens(document: Document, lens: Pinhole) -> Document:
    if any(lens.distortion):
        raise Refused(
            "lens", "The window draws no distortion. Paste K alone, or use `gimbalscope project --lens`."
        )
    return set_lens(document, kind="pinhole", intrinsics=(lens.fx, lens.fy, lens.cx, lens.cy))


def _as_perspective(document: Document) -> Camera:
    lens = shown_lens(document)
    perspective = Perspective(math.radians(lens.fov_deg), 1, 2, lens.fov_axis)
    return Camera(document.shown, perspective, viewport=Viewport(*lens.viewport))


def set_fov_axis(document: Document, axis: str) -> Document:
    """Keeps the picture: the angle becomes the other side's."""
    horizontal, vertical = _as_perspective(document).fields_of_view()
    angle = math.degrees(vertical if axis == "vertical" else horizontal)
    return set_lens(document, fov_axis=axis, fov_deg=round(angle, 12))


def set_lens_kind(document: Document, kind: str) -> Document:
    """A pinhole starts as the K of the field of view."""
    lens = shown_lens(document)
    if kind != "pinhole" or lens.intrinsics is not None:
        return set_lens(document, kind=kind)
    *_, width, height = lens.viewport
    focal = _as_perspective(document).image_plane().gain_y * height / 2
    return set_lens(document, kind=kind, intrinsics=(focal, focal, (width - 1) / 2, (height - 1) / 2))


def set_probe(document: Document, point: Vec3) -> Document:
    return replace(document, camera=replace(document.camera, probe=GivenVector(document.convention, point)))


def set_local_probe(document: Document, local: Vec3) -> Document:
    world_from_local = node_pose(document, document.scene.node(document.camera.local_to)).to_matrix()
    return set_probe(document, vec3(transform_points(world_from_local, local)[:3]))


def set_local_frame(document: Document, node_id: int) -> Document:
    return replace(document, camera=replace(document.camera, local_to=node_id))
