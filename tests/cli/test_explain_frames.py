import numpy as np
import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.core import CONVENTIONS
from gimbalscope.explain import words
from gimbalscope.explain.explanation import explain
from support import degrees_apart

TURN, PLACE = R.from_euler("xyz", [12, -25, 70], degrees=True), np.array([1.2, -0.4, 0.8])


def matrix(turn, place=(0, 0, 0)):
    return np.block([[turn.as_matrix(), np.reshape(place, (3, 1))], [np.zeros(3), 1]])


BODY = matrix(TURN, PLACE)
NED = matrix(R.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]]))
FRD = matrix(R.from_euler("x", np.pi))
OPTICAL = matrix(R.from_euler("xyz", [-90, 0, -90], degrees=True))  # as every ROS camera's URDF has it
EXTRINSICS = np.linalg.inv(BODY @ OPTICAL)
CASES = [
    (BODY, NED @ BODY @ FRD, "ENU/FLU against NED/FRD", "One world is ENU"),
    (NED @ BODY @ FRD, BODY, "ENU/FLU against NED/FRD", "FRD (forward, right, down)"),
    (BODY, NED @ BODY @ NED, "ENU against NED", "B = (A.y, A.x, −A.z)"),
    (BODY, BODY @ OPTICAL, "B is a camera's optical frame", "B is the pose of a camera's optical frame"),
    (BODY @ OPTICAL, BODY, "A is a camera's optical frame", "A is the pose of a camera's optical frame"),
    (BODY, EXTRINSICS, "B is OpenCV extrinsics", "B takes the world into a camera's optical frame"),
    (EXTRINSICS, BODY, "A is OpenCV extrinsics", "A takes the world into a camera's optical frame"),
]


def explained(a, b, wanted=""):
    texts = (np.array2string(each, precision=6, suppress_small=True) for each in (a, b))
    return explain(*texts, CONVENTIONS["ros"], wanted=wanted)


@pytest.mark.parametrize(("a", "b", "name", "sentence"), CASES)
def test_standard_frames_are_called_by_their_names(a, b, name, sentence):
    result = explained(a, b)
    cause = result.causes[0]
    assert words.headline(cause.kinds, cause.verdict, *result.conventions).endswith(f": {name}")
    assert sentence in cause.message


@pytest.mark.parametrize(
    "b", [NED @ BODY @ FRD, EXTRINSICS, matrix(TURN, 100 * PLACE), matrix(TURN, TURN.apply(PLACE))]
)
def test_b_with_the_fix_has_its_position_fixed_too(b):
    result = explained(BODY, b, "a")
    pose = result.pose_of_b(0, result.causes[0])
    assert degrees_apart(pose.rotation, TURN) < 0.01
    assert pose.position == pytest.approx(PLACE, abs=1e-4)
