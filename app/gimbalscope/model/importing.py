"""Turns a model file into a document's scene, and plays its animation over that scene."""

import math
from collections import Counter
from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Convention, Pose, Rotation
from gimbalscope.core.digits import significant
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, faults_of
from gimbalscope.core.scenes.rigs import LocalPose, is_uneven
from gimbalscope.core.scenes.transforms import nearest_pose, split_shear
from gimbalscope.core.vectors import Vec3, vec3
from gimbalscope.formats.scenes.asset import Animation, Asset, AssetCamera
from gimbalscope.formats.scenes.posing import at_time, keyed_values, rigged_poses
from gimbalscope.formats.text.values import EulerAngles, QuaternionParts, rotation_of
from gimbalscope.model.document import Document
from gimbalscope.model.nodes import with_nodes
from gimbalscope.model.own_convention import FILE_AXES, OwnConvention
from gimbalscope.model.sections.camera import CameraSection
from gimbalscope.model.sections.given import GivenRotation, GivenVector, Link
from gimbalscope.model.sections.hierarchy import HierarchySection
from gimbalscope.model.sections.lens import LensSettings
from gimbalscope.model.sections.scene import ADDED_CAMERA, Node, Scene

_GLTF = "gltf"
_ENDLESS = 1e6  # times near, for a camera without a far plane


def _node(node_id: int, name: str, pose: Pose, convention: str, parent: int | None) -> Node:
    return Node(
        node_id,
        name,
        GivenVector(convention, pose.position or (0, 0, 0)),
        GivenRotation(convention, QuaternionParts(*pose.rotation.to_wxyz())),
        parent=parent,
        scale=GivenVector(convention, pose.scale) if pose.scale and pose.scale != (1, 1, 1) else None,
    )


def _lens(camera: AssetCamera, metres_per_unit: float, *, rendering: bool) -> LensSettings:
    width = min(max(1080 * abs(camera.aspect or 16 / 9), 1), 1e6)
    shrink = min(1920 / width, 1)
    size = (width * shrink, 1080 * shrink)
    lens = LensSettings(
        _GLTF,
        near=camera.near * metres_per_unit,
        far=(camera.far or _ENDLESS * camera.near) * metres_per_unit,
        viewport=((1920 - size[0]) / 2, (1080 - size[1]) / 2, *size),
        rendering=rendering,
    )
    if camera.fov is None:
        return replace(lens, kind="orthographic", height=camera.height * metres_per_unit)
    return replace(lens, fov_deg=math.degrees(camera.fov))


def _file_convention(asset: Asset) -> OwnConvention | None:
    """For a format in which each file has axes of its own. Its angles are the ones that the file keys."""
    if not (axes := asset.stated_axes or asset.assumed_axes):
        return None
    orders = Counter(each.order for clip in asset.animations for each in clip.channels if each.order)
    sequence = orders.most_common(1)[0][0].sequence if orders else "xyz"
    x, y, z = map(sequence.lower().index, "xyz")
    return OwnConvention(
        FILE_AXES,
        f"This {asset.format.upper()} file",
        str(axes.to_map()),
        sequence,
        (x, y, z),
        (1, 1, 1),
        ("x", "y", "z"),
        "xyzw",
        asset.metres_per_unit and significant(asset.metres_per_unit, 7),
        any(node.camera and node.camera.axes for node in asset.nodes),
    )


def _split_for_clips(asset: Asset) -> dict[int, tuple[Pose, Pose]]:
    """The rest poses of the nodes that undo an uneven scale at some time, which one pose cannot do."""
    if not (rigs := next((clip.rigs for clip in asset.animations if clip.rigs), None)):
        return {}
    uneven = set(np.flatnonzero(is_uneven(rigs.rest["scale"])).tolist())
    for channel in (each for clip in asset.animations for each in clip.channels if each.path == "scale"):
        times = channel.keys.times
        if rigs.undoing and is_uneven(channel.sample(np.r_[times, times[:-1] + np.diff(times) / 3])).any():
            uneven.add(channel.node)
    poses = rigs.poses({})
    return {node: poses.of_node(node).in_two() for node in rigs.may_shear(uneven)}


def _as_in_inspector(angles: Vec3, stored: GivenRotation, own: Convention) -> GivenRotation:
    """The angles keep what was typed there, such as 370°."""
    shown = EulerAngles(angles)
    is_same = rotation_of(shown, own).angle_to(rotation_of(stored.value, own)) < 1e-4
    return GivenRotation(own.id, shown) if is_same else stored


def _nodes(asset: Asset, own: Convention) -> Iterator[Node]:
    """A node's id is its index in the file; helpers come after."""
    spare, split, convention = len(asset.nodes), _split_for_clips(asset), own.id
    cameras = {index: node.camera for index, node in enumerate(asset.nodes) if node.camera}
    main = max(cameras, key=lambda index: cameras[index].is_main, default=None)
    for index, source in enumerate(asset.nodes):
        name, parent = source.name or f"Node {index}", source.parent if source.parent >= 0 else None
        pose = source.pose or nearest_pose(source.matrix)
        if index in split or (source.pose is None and faults_of(source.matrix).shear > 10 * SHEAR_TOLERANCE):
            scaled, pose = split.get(index) or split_shear(source.matrix)
            helper = _node(spare, f"{name} (scale)", scaled, convention, parent)
            note = (
                f"It keeps an uneven scale from reaching {name}, as the file asks." if index in split else ""
            )
            yield replace(helper, undoes_scale=index in split, note=note)
            parent, spare = spare, spare + 1
        lens = source.camera and _lens(source.camera, own.metres_per_unit, rendering=index == main)
        node = _node(index, name, pose, convention, parent)
        if source.angles and pose is source.pose:
            node = replace(node, rotation=_as_in_inspector(source.angles, node.rotation, own))
        yield replace(node, lens=lens, asset_node=index, unsure=source.unsure)


def _with_file_convention(base: Document, own: OwnConvention | None) -> Document:
    """Switches to the file's own convention, if it has one, and drops that of any earlier file."""
    kept = tuple(each for each in base.conventions if each.id != FILE_AXES)
    if own:
        return replace(base, convention=own.id, conventions=(*kept, own))
    shown = DEFAULT_CONVENTION if base.convention == FILE_AXES else base.convention
    return replace(base, convention=shown, conventions=kept)


def with_other_work(opened: Document, before: Document) -> Document:
    """A scene's new document, with what the other workspaces held. Work in an earlier file's axes goes."""
    sections = {
        name: getattr(before, name) for name in ("rotation", "code", "motion", "tracks", "explain", "labs")
    }
    mark = msgspec.json.encode({"convention": FILE_AXES})[1:-1]
    return replace(
        opened,
        **{
            name: part
            for name, part in sections.items()
            if mark not in msgspec.json.encode(part, enc_hook=float)
        },
    )


def is_motion_capture(asset: Asset) -> bool:
    """Bare bones with a clip. It opens on its first frame, since its rest pose stands elsewhere."""
    return bool(asset.animations) and asset.bounds is None and any(node.is_bone for node in asset.nodes)


def import_scene(base: Document, asset: Asset, link: Link) -> Document:
    """A new document. A glTF model goes through the engine's importer; any other keeps its numbers."""
    base = _with_file_convention(base, _file_convention(asset))
    convention = asset.axes or base.convention
    own = base.find(convention)
    nodes = list(_nodes(asset, own))
    origins = asset.world_from_node[:, :3, 3] if asset.nodes else np.zeros((1, 3))
    if is_motion_capture(asset):
        clip = asset.animations[0]
        origins = at_time(asset, clip, clip.start).world_from_node[:, :3, 3]
    bounds = np.array([origins.min(axis=0), origins.max(axis=0)]) if asset.bounds is None else asset.bounds
    bounds = bounds if np.ptp(bounds, axis=0).any() else bounds + np.array([[-1.0], [1.0]])
    centre, radius = bounds.mean(axis=0), max(math.dist(*bounds) / 2, 1e-6)
    if not any(node.lens for node in nodes):
        # In front of the model and a little above, looking back at it.
        turn = Rotation.about(1, math.radians(155)) * Rotation.about(0, math.radians(-15))
        on_stage = np.array(own.axes.apply(vec3(centre))) * (1, 1, -1) + np.array(
            turn.apply((0, 0, 2.4 * radius))
        )
        near, far = (significant(share * radius * own.metres_per_unit, 1) for share in (0.5, 5))
        viewer = _node(
            max((node.id for node in nodes), default=-1) + 1,
            ADDED_CAMERA,
            Pose(turn, vec3(on_stage * own.metres_per_unit)),
            "opengl",
            None,
        )
        nodes.append(replace(viewer, lens=LensSettings("opengl", near=near, far=far)))
    floor = min(own.axes.apply(vec3(corner))[1] for corner in bounds) * own.metres_per_unit
    scene = Scene(
        tuple(nodes),
        "asset" if convention in (_GLTF, FILE_AXES) else "object",
        asset=link,
        asset_convention=convention,
        ground=floor,
    )
    camera = CameraSection(
        next(n.id for n in nodes if n.lens and n.lens.rendering),
        GivenVector(convention, vec3(centre)),
        nodes[0].id,
    )
    shown = base.convention if convention == _GLTF else convention
    # Of a bone, people ask where it is as seen from another.
    question = HierarchySection("node" if any(node.is_bone for node in asset.nodes) else "point")
    return Document(
        shown, scene=scene, camera=camera, conventions=base.conventions, hierarchy=question, model=base.model
    )


def _with_pose(node: Node, pose: Pose, convention: str) -> Node:
    new = _node(node.id, node.name, pose, convention, node.parent)
    return replace(node, position=new.position, rotation=new.rotation, scale=new.scale)


def _rigged(nodes: list[Node], index: int, helper: int | None, local: LocalPose, convention: str) -> None:
    if helper is None:
        pose = local.in_one() or nearest_pose(local.to_matrix())
    else:
        undoing, pose = local.in_two()
        nodes[helper] = _with_pose(nodes[helper], undoing, convention)
    nodes[index] = _with_pose(nodes[index], pose, convention)


def animate(document: Document, animations: tuple[Animation, ...], time: float) -> Document:
    """The document with its animated nodes as they are at that time. It is shown, never stored."""
    nodes, convention = list(document.scene.nodes), document.scene.asset_convention
    index_of = {node.asset_node: index for index, node in enumerate(nodes)}
    keyed = keyed_values(animations, time)
    if rigs := next((clip.rigs for clip in animations if clip.rigs), None):
        helpers: dict[int | None, int] = {node.id: at for at, node in enumerate(nodes) if node.undoes_scale}
        for target, local in rigged_poses(rigs, keyed).items():
            if (index := index_of.get(target)) is not None:
                _rigged(nodes, index, helpers.get(nodes[index].parent), local, convention)
        return with_nodes(document, tuple(nodes))
    for (target, path), value in keyed.items():
        if (index := index_of.get(target)) is None:
            continue
        if path == "rotation":
            parts = QuaternionParts(*value.tolist())
            nodes[index] = replace(nodes[index], rotation=GivenRotation(convention, parts))
        else:
            field = "position" if path == "translation" else "scale"
            nodes[index] = replace(nodes[index], **{field: GivenVector(convention, vec3(value.tolist()))})
    return with_nodes(document, tuple(nodes))


def back_to_rest(rest: Document, shown: Document, edited: Document) -> tuple[Document, bool]:
    """Takes the animation out of an edit made at the playhead; or, if it moved an animated node, says so."""
    if shown is rest:
        return edited, False

    def pose(node: Node) -> dict[str, object]:
        return {"position": node.position, "rotation": node.rotation, "scale": node.scale}

    pairs = zip(rest.scene.nodes, shown.scene.nodes, strict=True)
    moved = {then.id: (then, now) for then, now in pairs if then is not now}
    if any(node.id in moved and pose(node) != pose(moved[node.id][1]) for node in edited.scene.nodes):
        return edited, True
    nodes = (
        replace(node, **pose(moved[node.id][0])) if node.id in moved else node for node in edited.scene.nodes
    )
    return with_nodes(edited, tuple(nodes)), False
