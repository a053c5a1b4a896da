"""Edits after which code gives the wanted value."""

from itertools import islice

import pytest
from scipy.spatial.transform import Rotation as SciPyRotation

from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.formats.code.repair import find_repairs, verdict, wanted_from
from planted_code import planted, undoes

AIM = "Vector3 d = transform.position - target.position;\ntransform.rotation = Quaternion.LookRotation(d);"


def repaired(code, text, **settings):
    run = evaluate(Request(code, settings=settings))
    wanted = wanted_from(text, run)
    repairs = find_repairs(run, wanted)
    return repairs, verdict(run, wanted, repairs)


def printed(sequence, *degrees):
    return "x={} y={} z={} w={}".format(*SciPyRotation.from_euler(sequence, degrees, degrees=True).as_quat())


@pytest.mark.parametrize(
    ("code", "wanted", "right"),
    [
        (
            "var q = Quaternion.Euler(30,0,0) * Quaternion.Euler(0,50,0);",
            printed("YX", 50, 30),
            "Quaternion.Euler(0,50,0) * Quaternion.Euler(30,0,0);",
        ),
        (
            "transform.Rotate(30, 0, 0);\ntransform.Rotate(0, 50, 0);",
            printed("YX", 50, 30),
            "Rotate(0, 50, 0, Space.World);",
        ),
        ("const e = new THREE.Euler(0.5, 1, 0);", printed("YX", 57.2958, 28.6479), "Euler(0.5, 1, 0, 'Y"),
        (
            "const m = new THREE.Mesh();\nm.rotation.y = 50;",
            printed("YX", 50, 0),
            "= THREE.MathUtils.degToRad(50);",
        ),
        (
            "var b = Basis.FromEuler(new Vector3(0, 50, 0)); // using Godot",
            printed("YX", 50, 0),
            "Mathf.DegToRad(50)",
        ),
        ("r = Rotation.from_euler('YX', [50, 30])", printed("YX", 50, 30), "degrees=True"),
        ("glm::quat q(0.0f, 0.6f, 0.0f, 0.8f);", "x=0 y=0.6 z=0 w=0.8", "q(0.8f, 0.0f, 0.6f, 0.0f)"),
    ],
)
def test_the_usual_slips_are_mended_in_the_users_spelling(code, wanted, right):
    assert any(right in each.code for each in repaired(code, wanted)[0][:2])


def test_two_slips_at_once():
    code = "let q = Quat::from_rotation_x(30.0) * Quat::from_rotation_y(0.8);"
    first = repaired(code, printed("YX", 45.83662, 30))[0][0]
    assert first.code == "let q = Quat::from_rotation_y(0.8) * Quat::from_rotation_x(f32::to_radians(30.0));"


def test_the_logic_comes_first_and_several_fits_are_said():
    repairs, words = repaired(AIM, "(0, 45, 0)", **{"target.position": "(1, 0, 1)"})
    assert "target.position - transform.position" in repairs[0].code
    assert words.startswith("Several")


def test_a_constant_is_the_last_resort_and_says_so():
    (repair,), words = repaired(AIM, "(0, 242, 0)", **{"target.position": "(1, 0, 1)"})
    assert repair.is_constant and "AngleAxis(17.0f" in repair.code
    assert words.startswith("No small edit")


def test_an_angle_is_converted_wherever_it_is_used_and_not_where_it_grows():
    code = "float a = 0;\na += 50.f;\nFVector P(FMath::Cos(a), FMath::Sin(a), 0);"
    first = repaired(code, "X=0.642788 Y=0.766044 Z=0")[0][0]
    assert first.code == code.replace("(a)", "(FMath::DegreesToRadians(a))")


def test_a_ghost_that_was_turned_by_eye_finds_the_edit_and_says_what_is_left():
    code = "var q = Quaternion.Euler(40,0,0) * Quaternion.Euler(0,60,0);"
    repairs, words = repaired(code, printed("YX", 70, 40))
    assert "Euler(0,60,0) * Quaternion.Euler(40,0,0)" in repairs[0].code
    assert "within 10°" in words


def test_right_code_is_left_alone():
    assert repaired("Quaternion.Euler(0, 90, 0)", "(0, 90, 0)") == ([], "The code already gives this value.")


def test_planted_slips_are_undone():
    quick = (each for each in planted() if each[2].request.frames == 1)
    undone = [
        any(undoes(each, right, wrong) for each in find_repairs(wrong, right.outcome)[:3])
        for _, right, wrong in islice(quick, 0, 90, 3)
    ]
    assert sum(undone) >= 0.9 * len(undone) > 20


def test_facing_away_in_godot_is_put_down_to_its_forward_axis():
    code = (
        "extends Node3D\nfunc _process(delta):\n\tvar dir = target.global_position - global_position\n"
        "\trotation.y = atan2(dir.x, dir.z)"
    )
    repairs, _ = repaired(code, printed("YX", -36.8699, 0), **{"target.global_position": "(3, 1, -4)"})
    assert "atan2(-dir.x, -dir.z)" in repairs[0].code
    assert all("Forward is −Z in Godot" in each.message for each in repairs)


def test_angles_that_are_not_in_x_y_z_order_are_named():
    run = evaluate(Request("r = Rotation.from_euler('x', 135, degrees=True)"))
    assert run.result.text(run.convention) == "yaw 0°, pitch 0°, roll 135°"
    assert run.result.text(run.convention, briefly=True) == "roll 135°"
