"""FBX, binary and text, in the file's own axes and unit. ufbx parses it; the poses are worked out here."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gimbalscope.core import AxisMap, EulerOrder, Finding, Orthographic, Perspective, Refused, Tree, batch
from gimbalscope.core.digits import significant
from gimbalscope.core.progress import Progress, part_of
from gimbalscope.core.scenes.rigs import Inheritance, Pivots, Rigs
from gimbalscope.core.vectors import Array, Vec3
from gimbalscope.formats.display.numbers import shortened, some_of, trimmed
from gimbalscope.formats.scenes import fbx_data as data
from gimbalscope.formats.scenes.asset import (
    LARGEST_FILE,
    Asset,
    AssetCamera,
    AssetNode,
    StatedAxes,
    Stored,
    Surface,
    require_few_triangles,
    require_sound_tree,
)
from gimbalscope.formats.scenes.fbx_clips import PATHS, clip_of
from gimbalscope.formats.scenes.fbx_meshes import bound_clusters, skin_of, surfaces_of
from gimbalscope.formats.source import Source

CAMERA_AXES = AxisMap.parse("z,y,x")  # it looks along +X, with Y up
# By RotationOrder. Each turn is about the parent's axes, so XYZ is Rz·Ry·Rx.
_ORDERS = dict(enumerate(map(EulerOrder.parse, ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx"))))
_INHERITANCE = {
    "COMPONENTWISE_SCALE": (Inheritance.BY_AXIS, "0, RrSs: the parent's scale acts along its own axes"),
    "NORMAL": (Inheritance.MATRIX, ""),
    "IGNORE_PARENT_SCALE": (Inheritance.IGNORED, "2, Rrs: without the parent's scale"),
}
_ANGLES = ("Lcl Rotation", "PreRotation", "PostRotation", "GeometricRotation")
_USUAL_AXES = StatedAxes("+X", "+Y", "+Z")


def _require_whole(content: bytes) -> None:
    """ufbx takes a text file that ends early for a smaller scene."""
    if content.startswith(b"Kaydara FBX Binary"):
        return
    bare = re.sub(rb'"[^"\n]*"|;[^\n]*', b"", content)
    if bare.count(b"{") > bare.count(b"}") or not re.search(rb"Connections\s*:", bare):
        raise Refused("damaged", "It is cut short: it ends before its objects and their connections do.")


def _default(name: str) -> Vec3:
    return (1.0, 1.0, 1.0) if name.endswith("Scaling") else (0.0, 0.0, 0.0)


def _order(node: data.Node) -> EulerOrder:
    return _ORDERS.get(node.numbers["RotationOrder"], _ORDERS[0])


def _rigs(nodes: list[data.Node]) -> Rigs:
    for node in nodes:
        for name, vector in node.vectors.items():
            if not all(abs(part) < 1e15 for part in vector):
                raise Refused(
                    "not-finite", f"The {name} of {shortened(node.name, 60)} is NaN, or beyond 1e15."
                )

    def column(name: str) -> Array:
        return np.array([node.vectors.get(name, _default(name)) for node in nodes])

    angles, turns = np.radians(column("Lcl Rotation")), np.empty((len(nodes), 4))
    orders = np.array([_order(node).axes for node in nodes])
    for order in _ORDERS.values():
        chosen = orders == order.axes
        turns[chosen] = batch.from_euler(order, angles[chosen][:, ["XYZ".index(axis) for axis in order.axes]])
    pivots = Pivots(
        *(batch.from_euler(_ORDERS[0], np.radians(column(name))) for name in ("PreRotation", "PostRotation")),
        *map(column, ("RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot")),
    )
    return Rigs(
        Tree([(node.parent or 0) - 1 for node in nodes]),
        {"translation": column("Lcl Translation"), "rotation": turns, "scale": column("Lcl Scaling")},
        pivots,
        np.array([_INHERITANCE[node.inherit_mode][0] for node in nodes]),
    )


def _stored(node: data.Node) -> Iterator[Stored]:
    """The node's FBX properties to show.

    Translation, rotation, scaling and rotation order are always listed, and the others unless at their
    default.
    """
    for name, value in ({name: _default(name) for name in PATHS} | node.vectors).items():
        if name in PATHS or value != _default(name):
            yield Stored(name, value, "°" if name in _ANGLES else "")
    yield Stored("RotationOrder", _order(node).axes)
    if node.parent and (inheritance := _INHERITANCE[node.inherit_mode][1]):
        yield Stored("InheritType", inheritance)


def _camera(camera: data.Camera, metres_per_unit: float) -> AssetCamera:
    """Refuses one that has no picture."""
    near, far = camera.near, camera.far
    if camera.is_orthographic:
        width, height = camera.size
        Orthographic(height, near, far)
        Orthographic(width, near, far)
        return AssetCamera(None, height, width / height, near, far, CAMERA_AXES)
    across, down = map(math.radians, camera.fov_deg)
    Perspective(down, near * metres_per_unit, far * metres_per_unit)
    Perspective(across, near, far)
    return AssetCamera(down, 0, math.tan(across / 2) / math.tan(down / 2), near, far, CAMERA_AXES)


def _axes(scene: data.Scene) -> StatedAxes | None:
    names = [("+" if name.startswith("POSITIVE") else "-") + name[-1] for name in scene.axes]
    return StatedAxes(*names) if {name[1] for name in names} == set("XYZ") else None


def _settings(scene: data.Scene, axes: StatedAxes | None, unit: float | None) -> Iterator[Stored]:
    yield Stored("FBXVersion", f"{scene.version}, {'text' if scene.is_text else 'binary'}")
    yield from (
        Stored(*row) for row in (("Creator", scene.creator), ("Application", scene.application)) if row[1]
    )
    if axes:
        yield from map(Stored, ("CoordAxis", "UpAxis", "FrontAxis"), axes)
    if unit:
        yield Stored("UnitScaleFactor", (significant(unit * 100, 12),))


def _left_out(scene: data.Scene) -> Iterator[Finding]:
    names = set(scene.unsupported)
    names |= {"points and lines" for mesh in scene.meshes if (data.whole(mesh.faces)[1::2] < 3).any()}
    names |= {"a mesh's further skins" for mesh in scene.meshes if len(mesh.skin_methods) > 1}
    names |= {"weights of missing bones" for mesh in scene.meshes if bound_clusters(mesh) != mesh.clusters}
    if others := sorted({name for clip in scene.clips for name in clip.others}):
        names.add(f"animation of {some_of(others, 4)}")
    if names:
        yield Finding("unsupported", f"Not supported, and left out: {', '.join(sorted(names))}.")
    if any(method not in ("LINEAR", "RIGID") for mesh in scene.meshes for method in mesh.skin_methods[:1]):
        yield Finding(
            "skinning", "A skin asks for dual quaternions. It is blended linearly, which pinches more."
        )
    if scene.warnings:
        yield Finding("repaired", f"ufbx worked around faults in the file: {some_of(scene.warnings, 4, 80)}.")


def _doubts(scene: data.Scene, asset: Asset) -> Iterator[Finding]:
    nodes = scene.nodes[1:]
    theirs = np.array([data.matrix(node.world_from_node, "A transform") for node in nodes])
    differs = np.abs(asset.world_from_node - theirs).max(axis=(1, 2)) > 1e-4 * np.abs(theirs).max(axis=(1, 2))
    sampled = {track.node for clip in scene.clips for track in clip.tracks if track.is_sampled}

    def has_inactive_parts(node: data.Node) -> bool:
        turns = (*node.vectors.get("PreRotation", ()), *node.vectors.get("PostRotation", ()))
        return not node.numbers["RotationActive"] and (any(turns) or _order(node) != _ORDERS[0])

    for kind, flags, words in (
        ("unsure", differs, "ufbx places these elsewhere, so their poses are unsure"),
        (
            "rotation-inactive",
            map(has_inactive_parts, nodes),
            "RotationActive is off, so Blender ignores the order and pre-rotation that are used here",
        ),
        (
            "unsure",
            (node.numbers["RotationOrder"] not in _ORDERS for node in nodes),
            "The rotation order is spheric or unknown, and is taken as XYZ",
        ),
        (
            "interpolation",
            (node.numbers["QuaternionInterpolate"] for node in nodes),
            "It asks for quaternions between keys. Angles are interpolated here, so only keys are exact",
        ),
        (
            "interpolation",
            (index in sampled for index in range(1, len(scene.nodes))),
            "Layered or repeating curves were sampled once a frame, so only whole frames are exact",
        ),
    ):
        if names := [node.name for node, flag in zip(nodes, flags, strict=True) if flag]:
            yield Finding(kind, f"{words}: {some_of(names, 4)}.", len(names))


def _nodes(scene: data.Scene, rigs: Rigs, findings: list[Finding], progress: Progress) -> Iterator[AssetNode]:
    poses, triangles = rigs.poses({}), 0
    built: dict[tuple[object, ...], tuple[Surface, ...]] = {}
    bones = {cluster.node for mesh in scene.meshes for cluster in mesh.clusters}
    for index, source in enumerate(scene.nodes[1:]):
        progress(index / len(scene.nodes))
        local, is_bone = poses.of_node(index), source.is_bone or index + 1 in bones
        parent, stored = int(rigs.tree.parents[index]), tuple(_stored(source))
        node = AssetNode(
            source.name, parent, local.to_matrix(), local.in_one(), is_bone=is_bone, stored=stored
        )
        if source.mesh is not None:
            mesh, key = scene.meshes[source.mesh], (source.mesh, source.node_from_geometry, *source.colours)
            if key not in built:
                built[key] = tuple(surfaces_of(mesh, source, progress))
            require_few_triangles(triangles := triangles + sum(len(each.triangles) for each in built[key]))
            seat = data.matrix(source.node_from_geometry, "A geometric transform")
            node = replace(node, surfaces=built[key], skin=skin_of(mesh, index, seat))
        if source.camera is not None:
            try:
                node = replace(node, camera=_camera(scene.cameras[source.camera], _unit(scene) or 1.0))
            except Refused as refusal:
                findings.append(
                    Finding("lens", f"The lens of {shortened(source.name, 60)} was left out. {refusal}")
                )
        yield node


def _unit(scene: data.Scene) -> float | None:
    return scene.metres_per_unit if 1e-9 <= scene.metres_per_unit <= 1e9 else None


def _axes_reason(axes: StatedAxes | None, unit: float | None) -> str:
    said = (
        f"It states {axes.up} up, {axes.front} front" if axes else "It states no axes, so +Y is taken as up"
    )
    return (
        f"{said} and {f'a unit of {trimmed(unit, 9)} m' if unit else 'no unit'}. Numbers are shown in those."
    )


def read(source: Source, progress: Progress) -> Asset:
    content = source.read_bytes(LARGEST_FILE)
    if not re.search(rb"\AKaydara FBX Binary|FBXHeaderExtension|; FBX \d", content[:20_000]):
        raise Refused("damaged", "It does not start as an FBX file does.")
    _require_whole(content)
    scene = data.load(content, part_of(progress, 0, 0.7))
    if not (sources := scene.nodes[1:]):
        raise Refused("empty", "It holds no nodes.")
    rigs, orders, findings = _rigs(sources), [_order(node) for node in sources], list(_left_out(scene))
    nodes = tuple(_nodes(scene, rigs, findings, part_of(progress, 0.7, 1)))
    axes, unit = _axes(scene), _unit(scene)
    asset = Asset(
        "fbx",
        nodes,
        tuple(clip_of(clip, scene, orders, rigs) for clip in scene.clips),
        metres_per_unit=unit,
        axes_reason=_axes_reason(axes, unit),
        stated_axes=axes,
        assumed_axes=None if axes else _USUAL_AXES,
        stored=tuple(_settings(scene, axes, unit)),
    )
    require_sound_tree(asset)
    return replace(asset, findings=(*findings, *_doubts(scene, asset)))
