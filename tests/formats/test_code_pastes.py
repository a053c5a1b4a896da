"""Code and calls where a value is expected: all of the text counts, or a finding says what did not."""

import pytest
from scipy.spatial.transform import Rotation as SciPyRotation

from gimbalscope.core import CONVENTIONS, Refused
from gimbalscope.formats import read_pose
from gimbalscope.formats.code.recognise import is_program, may_be_code
from support import degrees_apart, recorded

TURN = SciPyRotation.from_euler("zxy", (3, 1, 2), degrees=True)


def read(text, convention="unity"):
    return read_pose(text, CONVENTIONS[convention])


def kinds(reading):
    return [each.kind for each in reading.findings]


@pytest.mark.parametrize("case", recorded("code/calls.json")["cases"], ids=lambda case: case["text"][:40])
def test_single_calls(case):
    assert degrees_apart(read(case["text"], case["convention"]).rotation, case["quaternion"]) < 1e-4


@pytest.mark.parametrize("case", recorded("code/texts.json")["cases"], ids=lambda case: case["text"][:40])
def test_texts_are_right_or_offer_the_right_reading_with_a_doubt(case):
    reading = read(case["text"], case["convention"])
    offered = (reading, *(reading.alternatives if reading.findings else ()))
    assert min(degrees_apart(each.rotation, case["quaternion"]) for each in offered) < 0.01
    if "position" in case:
        assert reading.position == pytest.approx(case["position"])


@pytest.mark.parametrize(
    "text", ["transform.rotation = q * Quaternion.Euler(1, 2, 3);", "Quaternion.Euler(1, 2, 3) * q"]
)
def test_an_unknown_factor_is_named(text):
    reading = read(text)
    assert degrees_apart(reading.rotation, TURN) < 1e-9
    assert kinds(reading) == ["assumed"] and "q is not given" in reading.findings[0].message


def test_calls_that_compute_are_worked_out():
    assert degrees_apart(read("Quaternion.Inverse(Quaternion.Euler(1, 2, 3))").rotation, TURN.inv()) < 1e-9
    aimed = read("Quaternion.LookRotation(new Vector3(1, 2, 2))").rotation
    assert aimed.apply((0, 0, 3)) == pytest.approx((1, 2, 2))


@pytest.mark.parametrize(
    "text", ["q * Quat(0, 0, 0, 1)", "Quat(0, 0, 0, 1).negate()", "Euler(1, 2, 3) + offset"]
)
def test_code_of_no_known_engine_drops_nothing_in_silence(text):
    try:
        assert "skipped" in kinds(read(text, "math"))
    except Refused as refusal:
        assert "arithmetic" in str(refusal)


def test_a_vector_is_no_rotation():
    with pytest.raises(Refused, match="direction or a point"):
        read("Vector((0.577, 0.577, 0.577))", "blender")


def test_a_triple_without_a_label_is_named():
    text = "(-6.283185, -1.5677276, 0.0) . Quat(-0.7114118, 0.008691366, 0.7026667, -0.008799534)"
    assert "assumed" in kinds(read(text, "bevy"))


@pytest.mark.parametrize(
    "text",
    [
        "<Quaternionr> {'w_val': 0.7071, 'x_val': 0, 'y_val': 0, 'z_val': 0.7071}",
        "T_cam_imu:\n- [0.0, -1.0, 0.0, 0.02]\n- [1.0, 0.0, 0.0, -0.06]\n- [0.0, "
        "0.0, 1.0, 0.01]\n- [0, 0, 0, 1]",
        "bones[0] = (0, 0, 0.7071, 0.7071)",
        "bones[12].rotation: (0, 0, 0.7071, 0.7071)",
    ],
)
def test_prints_of_a_quarter_turn_about_z(text):
    assert degrees_apart(read(text, "ros").rotation, SciPyRotation.from_euler("z", 90, degrees=True)) < 1e-6


def test_floats_printed_as_integers_are_not_wrapped_in_silence():
    assert "implausible" in kinds(read("Pitch=1610612736 Yaw=-1073741824 Roll=0", "unreal"))


@pytest.mark.parametrize(
    "text", ["(0, 0, 0, 1)", "P=1 Y=2 R=3", "Quaternion.Euler(0, 90f, 0)", "FRotator(1, 2, 3)"]
)
def test_a_plain_value_needs_no_parser(text):
    assert not may_be_code(text)


def test_names_that_are_set_and_then_used_make_a_program():
    assert is_program("FRotator A(1, 2, 3);\nFQuat B = A.Quaternion();")
    assert is_program("rotation_degrees = Vector3(1, 2, 3)\nvar ahead = -global_transform.basis.z")


def test_printed_values_are_not_taken_for_programs():
    assert not [case["text"] for case in recorded("pastes.json")["cases"] if is_program(case["text"])]


def test_a_rotation_that_pasted_code_leaves_out_is_named():
    text = (
        "Quaternion closed = Quaternion.Euler(0f, 15f, 0f);\nQuaternion open = Quaternion.Euler(0f, 85f, 0f);"
    )
    assert [each.message for each in read_pose(text).findings] == [
        "Only the last value was taken. Not used: closed."
    ]
    assert read_pose(f"{text}\nQuaternion both = closed * open;").findings == ()
