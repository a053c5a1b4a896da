"""Names the standard changes of frame in robotics, such as ENU to NED and a camera's optical frame."""

import math
from typing import NamedTuple

from gimbalscope.core import Convention, Rotation
from gimbalscope.core.mismatch.judge import Verdict

_NEAR = math.radians(0.5)
_NO_TURN = Rotation()
_ENU_NED = Rotation.from_matrix(((0, 1, 0), (1, 0, 0), (0, 0, -1)))
_FLU_FRD = Rotation.from_matrix(((1, 0, 0), (0, -1, 0), (0, 0, -1)))
_OPTICAL = Rotation.from_matrix(((0, 0, 1), (-1, 0, 0), (0, -1, 0)))  # its columns are the optical axes

_ENU = "One world is ENU (east, north, up), as in ROS, and the other is NED (north, east, down), as in PX4."
_OPTICAL_AXES = "optical frame (x right, y down, z forward)"
_BODY_AXES = "body frame (x forward, y left, z up)"


class Standard(NamedTuple):
    name: str
    sentence: str


def _optical(camera: str, body: str) -> Standard:
    return Standard(
        f"{camera} is a camera's optical frame",
        f"{camera} is the pose of a camera's {_OPTICAL_AXES}, and {body} is that of its {_BODY_AXES}.",
    )


def _extrinsics(camera: str, body: str) -> Standard:
    return Standard(
        f"{camera} is OpenCV extrinsics",
        f"{camera} takes the world into a camera's {_OPTICAL_AXES}, as OpenCV's extrinsics do. "
        f"{body} is the pose of the camera's {_BODY_AXES} in the world, so it goes the other way.",
    )


# B = left · A · right, by whether A is inverted first, left and right.
_STANDARDS = (
    (
        (False, _ENU_NED, _FLU_FRD),
        Standard(
            "ENU/FLU against NED/FRD",
            f"{_ENU} The body's axes change with it, between FLU (forward, left, up) and FRD (forward, "
            "right, down). The change is the same in both directions.",
        ),
    ),
    (
        (False, _ENU_NED, _NO_TURN),
        Standard("ENU against NED", f"{_ENU} The body's axes are the same in both."),
    ),
    (
        (False, _ENU_NED, _ENU_NED),
        Standard("ENU against NED", f"{_ENU} The body's x and y are exchanged too, and its z is reversed."),
    ),
    ((False, _NO_TURN, _OPTICAL), _optical("B", "A")),
    ((False, _NO_TURN, _OPTICAL.inverse()), _optical("A", "B")),
    ((True, _OPTICAL.inverse(), _NO_TURN), _extrinsics("B", "A")),
    ((True, _NO_TURN, _OPTICAL.inverse()), _extrinsics("A", "B")),
)


def standard_frames(verdict: Verdict, source: Convention, target: Convention) -> Standard | None:
    """The standard change that the inverse, the axes and both offsets make together, if there is one."""
    hypothesis = verdict.hypothesis
    is_mirrored = verdict.is_confirmed and verdict.axes.determinant < 0
    # Where the two conventions differ, the change of axes between them is no fault to be named.
    if source.left_handed or source.axes != target.axes or hypothesis.swapped or is_mirrored:
        return None
    axes = Rotation.from_matrix(verdict.axes.for_axes().to_matrix())
    left, right = (hypothesis.world or _NO_TURN) * axes, axes.inverse() * (hypothesis.body or _NO_TURN)
    for (inverse, its_left, its_right), standard in _STANDARDS:
        if inverse == hypothesis.inverse and max(left.angle_to(its_left), right.angle_to(its_right)) < _NEAR:
            # Blender's world happens to be ENU, and its users know the change by that name.
            is_blenders = its_right is _ENU_NED and source.id == "blender"
            return None if is_blenders else standard
    return None
