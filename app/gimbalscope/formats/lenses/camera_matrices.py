"""What a printed matrix is to a camera: its model, view, projection or view-projection matrix."""

import re
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from gimbalscope.core import Convention, Finding, Pinhole, Refused
from gimbalscope.core.cameras.camera_matrix import is_camera_matrix, split_camera_matrix
from gimbalscope.core.cameras.lens_decoding import DecodedLens, decode_projection
from gimbalscope.core.cameras.view_decoding import (
    Clue,
    Decision,
    Placement,
    affine_sides,
    as_affine,
    decide,
    decode_view,
    pose_clues,
    require_invertible,
    split_view_projection,
)
from gimbalscope.core.vectors import Array, Mat3, mat3
from gimbalscope.formats.display.numbers import shortened, true_minus
from gimbalscope.formats.lenses.matrix_text import PrintedMatrix

Slot: TypeAlias = Literal["model", "view", "projection", "view-projection"]
SLOTS: tuple[Slot, ...] = ("model", "view", "projection", "view-projection")

# Matched against a name in lower case, without its punctuation. The first that matches counts.
_NAMES = {
    "other": r"prev|inv(?:erse)?(?:view|camera)?proj|proj\w*inv|invvp|invp$|ivp$"
    r"|fromclip|clipto|worldtoobject|normal",
    "view-projection": r"viewproj|projview|proj\w*xview|vp(?:mat\w*)?$|worldtoclip|clipfromworld"
    r"|worldtoscreen|perspectivematrix$",
    "projection": r"proj|clipfromview|viewtoclip|matrixp$|ortho|persp",
    "pose": r"inv(?:erse)?view|view\w*inv|invv$|matrixiv$|(?:cam(?:era)?|view|eye)(?:to|2)world|c2w|twc$|pose"
    r"|worldfrom(?:view|cam|eye)|cam\w*(?:matrixworld|worldmatrix|localtoworld\w*|transform)$",
    "view": r"view|world(?:to|2)(?:cam|eye|local)|w2c|tcw$|(?:cam(?:era)?|eye)fromworld|matrixv$|worldinverse"
    r"|extrinsic|lookat|affineinverse",
    "model": r"model|objecttoworld|worldfrom(?:local|object)|matrixm$",
    "transform": r"localtoworld|matrixworld|world(?:matrix)?$|transform",
}
_ENGINE_NAMES = {
    "unity": r"unity_|UNITY_|glstate_|worldToCameraMatrix|UnityEngine",
    "threejs": "matrixWorldInverse",
}


@dataclass(frozen=True, slots=True)
class MatrixReading:
    slot: Slot
    transposed: Decision  # it is for row vectors, or was listed column by column
    is_pose: Decision | None = None  # in the view's slot: it is the camera's pose, the view's inverse
    placement: Placement | None = None
    lenses: tuple[DecodedLens, ...] = ()  # every depth range that fits, the likeliest first
    world_from_model: Array | None = None
    findings: tuple[Finding, ...] = ()
    pinhole: Pinhole | None = None  # in place of `lenses`, from a 3×4 camera matrix

    @property
    def read_as(self) -> str:
        what = "the camera's pose" if self.is_pose and self.is_pose.value else f"a {self.slot} matrix"
        layout = "row vectors, or listed by columns" if self.transposed.value else "column vectors"
        return f"{what}, for {layout}"

    @property
    def evidence(self) -> str:
        decisions = [each for each in (self.transposed, self.is_pose) if each]
        doubts = " ".join(doubt for each in decisions for doubt in each.doubts)
        return " ".join(reason for each in decisions for reason in each.reasons) + (
            doubts and f" Against it: {doubts}"
        )


def named_role(name: str) -> str:
    """What a matrix's name says that it is: a slot, `pose`, `transform`, `other`, or nothing."""
    name = re.sub(r"[^a-z0-9]", "", name.lower())
    return next((role for role, pattern in _NAMES.items() if re.search(pattern, name)), "")


def named_engine(printed: PrintedMatrix) -> str | None:
    return next(
        (engine for engine, pattern in _ENGINE_NAMES.items() if re.search(pattern, printed.text)), None
    )


def likeliest_slot(printed: PrintedMatrix) -> Slot:
    """By its numbers, and by its name where those leave a choice."""
    role, linear = named_role(printed.name), printed.grid[:3, :3]
    if role != "model" and is_camera_matrix(printed.grid):
        return "view-projection"
    if any(affine_sides(printed.grid)):
        if role in ("model", "view-projection", "projection"):
            return next(slot for slot in SLOTS if slot == role)
        sizes = np.linalg.svd(np.clip(linear, -1e30, 1e30), compute_uv=False)
        if role in ("view", "pose") or sizes.max() <= 1.05 * sizes.min() or not sizes.min():
            return "view"
        if role == "transform" or sizes.min() > 0.1:
            return "model" if np.count_nonzero(linear) > 3 or role else "projection"
    try:
        is_plain = any(
            lens.eye is None and np.count_nonzero(lens.axes) == 3 for lens in decode_projection(printed.grid)
        )
    except Refused:
        is_plain = bool(np.count_nonzero(printed.grid) <= 7)
    return "projection" if is_plain and role != "view-projection" else "view-projection"


def read_model_matrix(
    printed: PrintedMatrix, convention: Convention, transposed: bool | None
) -> MatrixReading:
    matrix, layout = as_affine(printed.grid, printed.habit(convention), transposed, "model matrix")
    return MatrixReading("model", layout, world_from_model=matrix)


def read_view(
    printed: PrintedMatrix,
    convention: Convention,
    given_as: Clue,
    transposed: bool | None = None,
    is_pose: bool | None = None,
    lens_axes: Mat3 | None = None,
) -> MatrixReading:
    """`given_as` says how far the place where it was put speaks for a pose, or against one."""
    matrix, layout = as_affine(printed.grid, printed.habit(convention), transposed, "view matrix")
    clues, role, name = (
        [given_as, *pose_clues(matrix, convention)],
        named_role(printed.name),
        shortened(printed.name, 40),
    )
    if role in ("pose", "view", "transform"):
        weight = {"pose": 8, "view": -8, "transform": 2.5}[role]
        clues.append(Clue(weight, f"“{name}” names a {'view' if role == 'view' else 'pose'}."))
    direction = decide(clues, is_pose)
    placement = decode_view(matrix, convention, direction.value, lens_axes)
    return MatrixReading("view", layout, direction, placement, findings=placement.findings)


def _own_first(lenses: list[DecodedLens], convention: Convention) -> tuple[DecodedLens, ...]:
    """Sorts the lenses with the engine's own depth range first, since one matrix can fit two ranges."""
    rules = convention.camera
    if lenses[0].y_flipped and not rules.ndc_y_down and lenses[0].depth_range == (1, 0):
        return tuple(lenses)  # a shader's, which need not have the script's range

    def is_own(lens: DecodedLens) -> bool:
        return lens.depth_range == rules.depth_range and (lens.far is None or lens.far > 0)

    return tuple(sorted(lenses, key=is_own, reverse=True))


def _lens_findings(lens: DecodedLens, convention: Convention) -> tuple[Finding, ...]:
    rules, found = convention.camera, []
    if rules.depth_range and lens.y_flipped != rules.ndc_y_down:
        message = (
            "Its y row is negated, as for drawing into a texture or with Vulkan. The pixel is that of the "
            "upright picture."
            if lens.y_flipped
            else f"Its y row is not negated, as {rules.owner}'s usually is. The pixel is that of the upright "
            "picture, which then needs a negative viewport height."
        )
        found.append(Finding("y-flip", message))
    if lens.upside_down:
        message = (
            "Both focal terms, m00 and m11, are negative: were degrees passed as radians? "
            "The pixel is that of the upright picture."
        )
        found.append(Finding("upside-down", message))
    if rules.depth_range and lens.depth_range != rules.depth_range:
        (near, far), (own_near, own_far) = lens.depth_range, rules.depth_range
        message = (
            f"Its depth runs from {near:g} to {far:g}, as a shader's may; {rules.owner}'s own runs from "
            f"{own_near:g} to {own_far:g}, and clip and NDC z are given in that."
        )
        found.append(Finding("depth-range", true_minus(message)))
    return tuple(found)


def _upright(lens: DecodedLens, convention: Convention) -> DecodedLens:
    """Looking along +Z, a negated y row reads as OpenCV's axes, unless the engine's view space has y up."""
    own = convention.camera.view_axes.to_matrix()
    if not np.allclose(lens.axes, own * [[1], [-1], [1]]) or own[1, 1] < 0:
        return lens
    return replace(
        lens, axes=mat3(own), y_flipped=True, image=lens.image._replace(shift_y=-lens.image.shift_y)
    )


def read_projection(
    printed: PrintedMatrix, convention: Convention, transposed: bool | None = None, choice: int = 0
) -> MatrixReading:
    """`choice` picks among the depth ranges that fit."""
    require_invertible(printed.grid, "projection matrix")
    if is_camera_matrix(printed.grid):
        message = (
            "This is a camera matrix, K·[R | t], which holds a pose too. Give it as the view-projection."
        )
        raise Refused("lens", message)
    lenses = [_upright(lens, convention) for lens in decode_projection(printed.grid)]
    habit = printed.habit(convention)
    clue = Clue(habit.weight, f"The numbers fit either way. {habit.reason}")
    if len({lens.row_vectors for lens in lenses}) == 1 and (printed.grid != printed.grid.T).any():
        side = "column" if lenses[0].row_vectors else "row"
        clue = Clue(1 if lenses[0].row_vectors else -1, f"The last {side}, as written, gives w.")
    layout = decide([clue], transposed)
    if (printed.grid != printed.grid.T).any():
        lenses = [lens for lens in lenses if lens.row_vectors == layout.value]
    if not lenses:
        raise Refused("lens", f"Read that way, it is not a projection. {clue.reason}")
    return _with_lenses(MatrixReading("projection", layout), lenses, convention, choice)


def read_view_projection(
    printed: PrintedMatrix, convention: Convention, transposed: bool | None = None, choice: int = 0
) -> MatrixReading:
    if is_camera_matrix(printed.grid):
        matrix, layout = as_affine(printed.grid, printed.habit(convention), transposed, "camera matrix")
        placement, pinhole = split_camera_matrix(matrix, convention)
        return MatrixReading(
            "view-projection", layout, None, placement, (), None, placement.findings, pinhole
        )
    split = split_view_projection(
        printed.grid, convention, printed.rounding, printed.habit(convention), transposed
    )
    reading = MatrixReading("view-projection", split.transposed, None, split.placement)
    return _with_lenses(replace(reading, findings=split.placement.findings), split.lenses, convention, choice)


def _with_lenses(
    reading: MatrixReading, lenses: list[DecodedLens], convention: Convention, choice: int
) -> MatrixReading:
    ranked = _own_first(lenses, convention)
    findings = _lens_findings(ranked[min(choice, len(ranked) - 1)], convention)
    return replace(reading, lenses=ranked, findings=reading.findings + findings)
