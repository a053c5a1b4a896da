import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.core import CONVENTIONS
from support import as_scipy, degrees_apart, same_angles

X, Y, Z, W = 0.08, 0.24, 0.48, 0.84
POSE = f"position: (1, 2, 3) rotation: x={X} y={Y} z={Z} w={W}"


@pytest.fixture
def convert(command):
    def run(text, *flags):
        result = command("convert", text, "--json", *flags)
        assert result.status == 0, result.err
        return result.json

    return run


def xyzw(result):
    return [result["quaternion"][part] for part in "xyzw"]


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


def test_problem_1_one_quaternion_two_orders(convert):
    text = "-0.24479,-0.18215,0.36758,0.87851"
    assert convert(text, "--from", "unity")["euler_deg"] == pytest.approx([342.77, 328.43, 50.31], abs=5e-3)
    assert convert(text, "--from", "ros")["euler_deg"] == pytest.approx([-34.72, -8.05, 47.93], abs=5e-3)


def test_problem_2_unitys_default_light(convert):
    assert xyzw(convert("50, -30, 0", "--from", "unity")) == pytest.approx(
        [0.40821788, -0.23456968, 0.10938163, 0.8754261], abs=1e-7
    )


def test_problem_3_second_solution(convert):
    assert convert("100 0 -45", "--from", "unity")["euler_deg"] == pytest.approx([80, 180, 135])


def test_problem_4_stale_hint(convert):
    result = convert(
        "m_LocalRotation: {x: 0, y: -0.7071068, z: 0, w: 0.7071068}\n"
        "m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}"
    )
    assert (result["euler_deg"], kinds(result)) == (pytest.approx([0, 270, 0]), ["stale-hint"])


def test_problem_5_unreal_roll(convert):
    assert xyzw(convert("P=0 Y=0 R=30")) == pytest.approx([-0.258819, 0, 0, 0.965926], abs=1e-6)


@pytest.mark.parametrize(("sequence", "z"), [("xyz", -0.130774311), ("XYZ", 0.130774311)])
def test_problem_6_intrinsic_against_extrinsic(convert, sequence, z):
    result = convert("3.14, 0.2623, 0", "--from", "scipy", "--sequence", sequence, "--radians")
    assert result["quaternion"]["z"] == pytest.approx(z, abs=1e-9)
    assert result["euler_deg"] == pytest.approx(np.degrees([3.14, 0.2623, 0]), abs=1e-9)


def test_problem_7_mirror(command, convert):
    text = "(0.4822, 0.507, 0.7145), (-0.4086, 0.8516, -0.3285), (0.775, 0.1336, -0.6177)"
    refused = command("convert", text, "--from", "math")
    assert (refused.status, refused.out) == (1, "")
    assert "mirror" in refused.err
    repaired = convert(text, "--from", "math", "--repair")
    assert kinds(repaired) == ["mirror"]
    assert np.array(repaired["matrix"]) * repaired["scale"] == pytest.approx(
        np.array(rows_of(text)), abs=2e-4
    )


def rows_of(text):
    return [[float(entry) for entry in row.strip("(), ").split(",")] for row in text.split("), ")]


def test_problem_8_transpose(convert):
    assert convert("0 0 -1 0 1 0 1 0 0", "--from", "godot")["euler_deg"] == pytest.approx([0, -90, 0])
    assert convert("Basis(Vector3(0, 0, -1), Vector3(0, 1, 0), Vector3(1, 0, 0))")[
        "euler_deg"
    ] == pytest.approx([0, 90, 0])


@pytest.mark.parametrize(
    ("source", "target", "position", "quaternion"),
    [
        ("gltf", "unity", (-1, 2, 3), (X, -Y, -Z, W)),
        ("gltf", "babylon", (-1, 2, 3), (X, -Y, -Z, W)),
        ("gltf", "unreal", (100, 300, 200), (-X, -Z, -Y, W)),
        ("gltf", "blender", (1, -3, 2), (X, -Z, Y, W)),
        ("gltf", "godot", (1, 2, 3), (X, Y, Z, W)),
        ("gltf", "threejs", (1, 2, 3), (X, Y, Z, W)),
        ("gltf", "bevy", (1, 2, 3), (X, Y, Z, W)),
        ("ros", "unity", (-2, 3, 1), (-Y, Z, X, -W)),
        ("ros", "unreal", (100, -200, 300), (-X, Y, -Z, W)),
        ("ros", "ned", (1, -2, -3), (X, -Y, -Z, W)),
    ],
)
def test_published_routes(convert, source, target, position, quaternion):
    result = convert(POSE, "--from", source, "--to", target)
    assert result["position"] == pytest.approx(position)
    assert degrees_apart(result["quaternion"], R.from_quat(quaternion)) < 1e-12


@pytest.mark.parametrize(
    ("target", "plain"), [("unreal", [300, -100, 200]), ("blender", [-1, 3, 2]), ("godot", [-1, 2, -3])]
)
def test_object_role_is_the_plain_map(convert, target, plain):
    assert convert(POSE, "--from", "gltf", "--to", target, "--role", "object")["position"] == pytest.approx(
        plain
    )


def test_cameras(convert):
    imported = convert(POSE, "--from", "gltf", "--to", "blender", "--role", "camera")
    assert (
        degrees_apart(
            imported["quaternion"], R.from_quat((X, -Z, Y, W)) * R.from_euler("x", 90, degrees=True)
        )
        < 1e-12
    )
    opengl = convert(
        POSE, "--from", "opencv", "--to", "opengl", "--role", "camera", "--keep-world", "--inverse"
    )
    camera_to_world = R.from_quat((X, Y, Z, W)).inv()
    assert np.array(opengl["matrix"]) == pytest.approx(camera_to_world.as_matrix() * (1, -1, -1))
    assert opengl["position"] == pytest.approx(-camera_to_world.apply((1, 2, 3)))


def test_enu_to_ned_heading(convert):
    result = convert("0 0 30", "--from", "ros", "--to", "ned", "--world", "y,x,-z", "--body", "x,-y,-z")
    assert same_angles(result["euler_deg"], [0, 0, 60], 1e-12)


@pytest.mark.parametrize("role", ["object", "asset", "camera"])
@pytest.mark.parametrize("target", CONVENTIONS)
def test_there_and_back(command, convert, role, target):
    there = command("convert", POSE, "--from", "unreal", "--to", target, "--role", role, "--json").out
    back = convert(there, "--to", "unreal", "--role", role)
    assert back["position"] == pytest.approx([1, 2, 3])
    assert as_scipy(back["quaternion"]).approx_equal(R.from_quat((X, Y, Z, W)), 1e-14)


def test_near_lock_keeps_exact_angles_and_says_what_the_engine_does(convert):
    result = convert("10, 89.99, 20", "--from", "threejs")
    assert result["euler_deg"] == pytest.approx([10, 89.99, 20])
    assert result["lock_distance_deg"] == pytest.approx(0.01)
    assert "returns (30, 89.99, 0)" in result["findings"][0]["message"]


def test_lines(command):
    result = command(
        "convert", "-", "--from", "unity", "--lines", "--json", stdin="0 90 0\r\n\r\noops\r\n0 0 0 2\r\n"
    )
    assert result.status == 1
    assert [result.rows[0]["angle_deg"], result.rows[1]["line"], kinds(result.rows[2])] == [
        pytest.approx(90),
        3,
        ["non-unit"],
    ]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["0 0 0 1"], 1, "--from"),
        (["0 0 0 0", "--from", "unity"], 1, "zero"),
        (["1 2 3", "--from", "unity", "--sequence", "XXY"], 1, "Euler order"),
        (["1 2 3", "--from", "unity", "--to", "ros", "--role", "camera", "--keep-world"], 1, "mirror"),
        (["1 2 3", "--from", "ros", "--world", "-x,x,z"], 1, "axis map"),
        (["1 2 3", "--from", "nope"], 2, "invalid choice"),
        ([], 2, "required"),
    ],
)
def test_exit_status(command, words, status, cause):
    result = command("convert", *words)
    assert (result.status, result.out) == (status, "")
    assert cause in result.err


def test_commands_do_not_load_qt():
    script = "import sys; from gimbalscope.cli.main import main"
    script += "; main(['convert', 'P=0 Y=90 R=0']); main(['examples'])"
    script += "; assert not {'PySide6', 'OpenGL'} & set(sys.modules)"
    assert "Quaternion (x, y, z, w)" in subprocess.check_output([sys.executable, "-c", script], text=True)
