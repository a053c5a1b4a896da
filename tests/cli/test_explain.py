import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.explain.explanation import explain as explain_texts
from planted import FAULTS, SCIPY, explain_planted, explain_unrelated, lines, plant, random_faults, undoes

SAMPLE = R.random(5, rng=7)


@pytest.fixture
def explain(command):
    def run(a, b, *flags):
        result = command("explain", a, b, "--json", *flags)
        assert result.status == 0, result.err
        return result.json

    return run


def first_kinds(result):
    return result["causes"][0]["kinds"]


@pytest.mark.parametrize(
    ("a", "b", "convention", "kind", "ambiguous"),
    [
        ("(-0.24479, -0.18215, 0.36758, 0.87851)", "(-34.72, -8.05, 47.93)", "unity", "euler-order", False),
        ("(342.77, 328.43, 50.31)", "(-34.72, -8.05, 47.93)", "unity", "euler-order", False),
        ("(50, -30, 0)", "(0.40821788, -0.23456968, 0.10938163, 0.8754261)", "unity", "same-rotation", False),
        ("(100, 0, -45)", "(80, 180, 135)", "unity", "same-rotation", False),
        ("P=0 Y=0 R=30", "(-0.258819, 0, 0, 0.965926)", "unreal", "same-rotation", False),
        (
            "R.from_euler('xyz', [3.14, 0.2623, 0])",
            "R.from_euler('XYZ', [3.14, 0.2623, 0])",
            "scipy",
            "euler-order",
            True,
        ),
        ("0 0 -1 0 1 0 1 0 0", "0 0 1 0 1 0 -1 0 0", "godot", "inverse", True),
        ("0.08 0.24 0.48 0.84", "-0.08 -0.24 -0.48 -0.84", "ros", "same-rotation", False),
        ("0.08 0.24 0.48 0.84", "0.84 0.08 0.24 0.48", "ros", "component-order", False),
        ("0.3962 0.3325 1.1056", "0.08 0.24 0.48 0.84", "ros", "angle-unit", False),
    ],
)
def test_single_pairs(explain, a, b, convention, kind, ambiguous):
    result = explain(a, b, "--from", convention)
    assert (first_kinds(result), result["ambiguous"]) == ([kind], ambiguous)
    assert result["causes"][0]["residual_deg"] < 0.02


def test_problem_9_is_listed_and_called_ambiguous(explain):
    a, b = (
        "x=0.8459557 y=-0.3844160 z=0.1541313 w=0.3358970",
        "x=-0.3009879 y=-0.3217314 z=0.1007439 w=0.8920459",
    )
    result = explain(a, b, "--from", "opencv", "--to", "unity")
    assert (result["ambiguous"], first_kinds(result)) == (True, ["body-offset"])
    assert [result["angle_deg"], result["causes"][0]["residual_deg"]] == pytest.approx(
        [97.03, 13.61], abs=0.005
    )
    assert "90° about X" in result["causes"][0]["message"]


def test_the_advised_sample_does_separate_the_causes(explain):
    a, b = ["0 90 0"], ["0 -90 0"]
    advice = explain(a[0], b[0], "--from", "unity")["advice"]
    x, y, z = json.loads("[" + advice.rpartition("(")[2].strip(").").replace("°", "") + "]")
    y_back, x_back, z_back = R.from_euler("YXZ", (y, x, z), degrees=True).inv().as_euler("YXZ", degrees=True)
    result = explain(
        "\n".join([*a, f"{x} {y} {z}"]), "\n".join([*b, f"{x_back} {y_back} {z_back}"]), "--from", "unity"
    )
    assert (first_kinds(result), result["ambiguous"]) == (["inverse"], False)


def test_an_axis_map_names_its_engines_and_positions_pick_its_sign(explain, tmp_path):
    positions = np.random.default_rng(1).normal(size=(5, 3))

    def log(name, rotations, places):
        rows = zip(places.tolist(), rotations.as_quat().tolist(), strict=True)
        (tmp_path / name).write_text("# pose\n" + "".join(f"position: {p} rotation: {q}\n" for p, q in rows))
        return tmp_path / name

    x, y, z, w = SAMPLE.as_quat().T
    in_unity = R.from_quat(np.column_stack([-y, z, x, -w]))
    a, b = log("a.txt", SAMPLE, positions), log("b.txt", in_unity, 100 * positions[:, [1, 2, 0]] * (-1, 1, 1))
    result = explain(a, b, "--from", "ros")
    assert (first_kinds(result), result["ambiguous"]) == (["axes", "scale"], False)
    assert "For a position, B = (−A.y, A.z, A.x), as the positions confirm" in result["causes"][0]["message"]
    assert "ROS to Unity" in result["causes"][0]["message"]
    assert first_kinds(
        explain(lines(SAMPLE.as_quat()), lines(in_unity.as_quat()), "--from", "ros", "--to", "unity")
    ) == ["same-rotation"]
    copied = explain(lines(SAMPLE.as_quat()), lines(SAMPLE.as_quat()), "--from", "ros", "--to", "unity")
    assert "no change of axes" in copied["causes"][0]["message"]


def test_a_repeated_pair_is_no_more_evidence_than_one(explain):
    a, b = (lines(np.repeat([q], 6, axis=0)) for q in SAMPLE.as_quat()[:2])
    result = explain(a, b, "--from", "ros")
    assert result["ambiguous"] or not result["causes"]


def test_turns_about_one_axis_cannot_place_an_offset(explain):
    a = R.from_euler("z", [[0], [40], [95], [170], [250]], degrees=True)
    assert explain(lines(a.as_quat()), lines((R.from_euler("z", 0.4) * a).as_quat()), "--from", "ros")[
        "ambiguous"
    ]


def test_three_lines_of_angles_are_a_list_and_a_matrix_is_not(explain):
    assert explain("90 0 0\n0 90 0\n0 0 90", "90 0 0\n0 90 0\n0 0 90")["count"] == 3
    assert explain("0 -1 0\n1 0 0\n0 0 1", "90 0 0")["count"] == 1
    assert explain("qw,qx,qy,qz\n1,0,0,0\n0,1,0,0", "0 0 0\n0 0 180")["angle_deg"] == pytest.approx(0)


def test_a_table_may_have_titles_and_other_columns(explain):
    table = "Run 7 of 2026\n\ntime;qx;qy;qz;qw;note\n0,5;0;0;0;1;ok\n1,5;0,6;0;0;0,8;checked\n"
    assert explain(table, f"0 0 0\n0 0 {np.degrees(2 * np.arcsin(0.6))}")["angle_deg"] == pytest.approx(0)


@pytest.mark.parametrize(
    ("a", "b", "says"),
    [
        ("0 0 0\n1 2 3", "0 0 0", "A has 2 and B has 1"),
        (
            "0 0 0\n1 2 3",
            "0 0 0\n\n1 2",
            "B: Found 2 numbers. Euler angles have 3, a quaternion has 4, "
            "and a matrix 9, 12 or 16. (At line 3",
        ),
        ("0.4822 0.507 0.7145\n-0.4086 0.8516 -0.3285\n0.775 0.1336 -0.6177", "0 0 0", "mirror"),
        ("qx,qy,qz\n0,0,0\n0.6,0,0", "0 0 0", "Only x, y, z is given"),
        (
            "qw,qx,qy,qz\n1,0,0,0\n1,n/a,0,0",
            "0 0 0",
            "Column qx holds “n/a”, which is not a number",
        ),
        ("missing.csv", "0 0 0", "Cannot read missing.csv"),
    ],
)
def test_refusals(command, a, b, says):
    result = command("explain", a, b)
    assert (result.status, result.out) == (1, "")
    assert says in result.err


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named(fault):
    rows = plant(np.random.default_rng(3), {fault})
    result = explain_planted(*rows)
    assert (result.causes[0].kinds, result.ambiguous) == ((fault,), False)


@pytest.mark.parametrize("seed", range(30))
def test_planted_faults_are_undone_and_the_fix_runs_in_scipy(seed):
    rng = np.random.default_rng(seed)
    rows = plant(rng, random_faults(rng))
    result = explain_planted(*rows)
    assert undoes(result, *rows)
    names = {"Rotation": R, "np": np}
    for name, (*_, row) in zip("ab", rows, strict=True):
        names[name] = R.from_quat(row) if len(row) == 4 else R.from_euler("ZYX", row, degrees=True)
        names |= {f"{name}_{field}": value for field, value in zip(SCIPY.euler.fields, row, strict=False)}
    exec(result.causes[0].fix, names)
    assert np.degrees((names["a"].inv() * names["b"]).magnitude()) < 2


@pytest.mark.parametrize("pairs", [1, 2, 5])
def test_unrelated_values_get_no_sure_answer(pairs):
    rng = np.random.default_rng(pairs)
    results = [explain_unrelated(rng, pairs) for _ in range(10)]
    assert all(result.advice and (result.ambiguous or not result.causes) for result in results)


def test_a_rotation_vector_in_the_wrong_unit():
    result = explain_texts("rotvec: 0.3 -0.5 0.8", lines([R.from_rotvec((0.3, -0.5, 0.8)).as_quat()]), SCIPY)
    assert result.causes[0].kinds == ("angle-unit",)


def test_a_change_of_axes_that_was_left_out_is_the_fix(explain):
    fix = explain("0.08 0.24 0.48 0.84", "0.08 0.24 0.48 0.84", "--from", "ros", "--to", "unity")["causes"][
        0
    ]["fix"]
    assert "b = new Quaternion(b.y, -b.z, -b.x, b.w);" in fix


def test_one_bad_pair_among_many_is_named(explain):
    a = R.random(200, rng=8)
    b = a * R.from_euler("x", 60 * np.eye(200)[:, [41]], degrees=True)
    result = explain(lines(a.as_quat()), lines(b.as_quat()), "--from", "scipy")
    assert result["ambiguous"]
    assert result["advice"].startswith("Pair 42 is 60° off")


@pytest.mark.parametrize(
    ("a", "b"), [("0 0 1", "0 0 -1"), ("10 20 30", "11 21 31"), ("10.000 20 30", "10.000 20 31.4")]
)
def test_a_real_difference_is_never_flatly_the_same_rotation(explain, a, b):
    result = explain(a, b, "--from", "ros")
    assert result["ambiguous"]
    assert "Nothing to fix" not in result["causes"][0]["fix"]


def test_one_angle_of_the_opposite_sign(explain):
    angles = SAMPLE.as_euler("ZYX", degrees=True)
    (cause,) = explain(lines(angles), lines(angles * (1, -1, 1)))["causes"]
    assert "pitch has the opposite sign" in cause["message"]


@pytest.mark.parametrize("kinds", [["inverse"], ["world-offset"], ["inverse", "world-offset", "scale"]])
def test_the_fix_carries_positions_too(explain, kinds):
    places = np.random.default_rng(2).normal(size=(5, 3))
    b, b_places = (SAMPLE.inv(), -SAMPLE.inv().apply(places)) if "inverse" in kinds else (SAMPLE, places)
    if "world-offset" in kinds:
        turn = R.from_rotvec((0.3, -0.2, 0.6))
        b, b_places = turn * b, turn.apply(b_places) * (100 if "scale" in kinds else 1) + (1, -2, 3)
    texts = (
        "\n".join(
            f"position: {p} rotation: {q}" for p, q in zip(at.tolist(), turns.as_quat().tolist(), strict=True)
        )
        for turns, at in ((SAMPLE, places), (b, b_places))
    )
    (cause,) = explain(*texts, "--from", "scipy")["causes"]
    names = {"Rotation": R, "np": np, "a": SAMPLE[0], "a_position": places[0]}
    exec(cause["fix"], names)
    assert (cause["kinds"], names["a_position"]) == (kinds, pytest.approx(b_places[0], abs=1e-5))
    assert names["a"].approx_equal(b[0], 1e-7)


def test_a_change_of_axes_reads_as_an_equation_and_names_the_users_engine_first(command):
    a, b = "(-0.05190, -0.60069, 0.35982, 0.71204)", "(-0.35982, -0.05190, 0.60069, 0.71204)"
    message = command("explain", a, b, "--from", "unity", "--json").json["causes"][0]["message"]
    assert message.startswith("B is in other axes, as in Unity to ROS")
    assert "B = (−A.z, A.x, −A.y, A.w). For a position, B = (A.z, −A.x, A.y)." in message
