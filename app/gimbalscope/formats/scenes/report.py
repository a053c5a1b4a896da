"""What `inspect` says about a model."""

import math
from typing import Any

import numpy as np

from gimbalscope.core import CONVENTIONS
from gimbalscope.core.scenes.hierarchy import SHEAR_TOLERANCE, Tree, faults_of, nearest_marked
from gimbalscope.core.scenes.transforms import nearest_pose
from gimbalscope.formats.display.numbers import bracketed
from gimbalscope.formats.display.report import findings_json
from gimbalscope.formats.scenes.asset import Asset, AssetNode
from gimbalscope.formats.scenes.posing import limits_text
from gimbalscope.formats.scenes.stored import stored_json
from gimbalscope.formats.text.values import to_degrees, to_radians


def _doubts(asset: Asset) -> dict[int, str]:
    """The reason for each node whose world pose is unsure, by its index."""
    nodes = asset.nodes
    causes = nearest_marked(Tree([node.parent for node in nodes]), [bool(node.unsure) for node in nodes])
    return {
        index: doubt_text(nodes[cause].unsure, "" if cause == index else nodes[cause].name or "a node")
        for index, cause in causes.items()
    }


def doubt_text(reason: str, ancestor: str) -> str:
    return (
        f"Its world pose is unsure, as it hangs from {ancestor}: {reason}."
        if ancestor
        else f"Unsure: {reason}."
    )


def _inspector(node: AssetNode, convention: str) -> dict[str, Any]:
    """In motion, the angles are those nearest to the ones at rest."""
    if node.angles is None:
        return {}
    pose = node.pose or nearest_pose(node.matrix)
    euler, at_rest = CONVENTIONS[convention].euler, to_radians(node.angles)
    rests = node.pose is None or euler.to_rotation(at_rest).angle_to(pose.rotation) < 1e-4
    angles = node.angles if rests else to_degrees(euler.nearest(pose.rotation, at_rest))
    return {
        "inspector": {
            "position": pose.position,
            "rotation_deg": angles,
            "scale": node.shown_scale or pose.scale,
        }
    }


def model_json(asset: Asset) -> dict[str, Any]:
    common = {
        "format": asset.format,
        "count": len(asset.nodes) if asset.is_scene else asset.triangle_count,
        "triangles": asset.triangle_count,
        "bounds": None if asset.bounds is None else asset.bounds.tolist(),
        "findings": findings_json(asset.findings),
    }
    if not asset.is_scene:
        (surface,) = asset.nodes[0].surfaces
        a, b, c = surface.positions[surface.triangles].transpose(1, 0, 2)
        return common | {"area": float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)}
    faults, doubts = faults_of(asset.world_from_node), _doubts(asset)
    nodes = [
        {
            "name": node.name,
            "parent": node.parent if node.parent >= 0 else None,
            "global_matrix": (matrix + 0.0).tolist(),
            "mirrored": bool(mirrored),
            "shear_deg": math.degrees(shear),
            "zero_scale": bool(flat),
            "camera": node.camera is not None,
            "unsure": doubts.get(index),
            **_inspector(node, asset.axes),
            **({"stored": stored_json(node.stored)} if node.stored else {}),
        }
        for index, (node, matrix, mirrored, shear, flat) in enumerate(
            zip(asset.nodes, asset.world_from_node, *faults, strict=True)
        )
    ]
    animations = [
        {"name": a.name, "duration_s": a.duration, "channels": len(a.channels)} for a in asset.animations
    ]
    joints = [
        {
            "name": joint.name,
            "type": joint.kind,
            "node": joint.node,
            "axis": joint.axis,
            "limits": joint.limits,
            "mimic": joint.mimic and joint.mimic._asdict(),
        }
        for joint in asset.joints
    ]
    scene = {"nodes": nodes, "animations": animations, "metres_per_unit": asset.metres_per_unit}
    return common | scene | ({"joints": joints} if joints else {})


def printable(name: str) -> str:
    """A name from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "�" for letter in name[:80])


def model_facts(asset: Asset) -> list[tuple[str, str]]:
    rows = [("Format", asset.format), ("Triangles", f"{asset.triangle_count:,}")]
    if asset.bounds is not None:
        rows.append(("Bounds", " to ".join(bracketed(corner, 4) for corner in asset.bounds.tolist())))
    rows += [("Animation", f"{printable(a.name)}, {a.duration:.4g} s") for a in asset.animations]
    for joint in asset.joints:
        moves = f"mimics {joint.mimic.source}" if joint.mimic else limits_text(joint)
        rows.append(("Joint", printable(f"{joint.name}: {joint.kind}, ") + printable(moves)))
    if asset.is_scene:
        tree, faults = Tree([node.parent for node in asset.nodes]), faults_of(asset.world_from_node)
        doubts = _doubts(asset)
        for index in tree.outline():
            node, shear = asset.nodes[index], faults.shear[index]
            notes = {
                "camera": node.camera,
                "mirrored": faults.mirrored[index],
                f"sheared {math.degrees(shear):.3g}°": shear > SHEAR_TOLERANCE,
                "zero scale": faults.flat[index],
                "unsure": index in doubts,
            }
            place = (
                f"{printable(node.name or '(unnamed)')} at "
                f"{bracketed(asset.world_from_node[index, :3, 3].tolist(), 4)}"
            )
            line = ", ".join([place, *(note for note, applies in notes.items() if applies)])
            rows.append((f"Node {index}", "  " * min(tree.depths[index], 30) + line))
    return rows + [("Finding", "".join(map(printable, finding.message))) for finding in asset.findings]
