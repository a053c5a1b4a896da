"""`project`, and through it every recorded camera case."""

import json
import math

import numpy as np
import pytest

from gimbalscope.core import CONVENTIONS, Camera, Perspective, Viewport
from support import DATA, recorded


@pytest.mark.parametrize("name", sorted(path.stem for path in (DATA / "cameras").iterdir()))
def test_recorded_cameras(command, name):
    data = recorded(f"cameras/{name}.json")
    lines = "\n".join(
        json.dumps({"camera": case["camera"], "point": case["point"]}) for case in data["cases"]
    )
    result = command("project", "--cases", "-", "--convention", name, "--json", stdin=lines)
    assert result.status == 0
    single = data["precision"] == "float32"
    for case, row in zip(data["cases"], result.rows, strict=True):
        assert (row["tag"], row["error"]) == (case["tag"], case.get("error"))
        for key in {"view", "clip", "ndc"} & set(case):
            size = max(1, *map(abs, case[key]))
            assert row[key] == pytest.approx(case[key], abs=size * (4e-5 if single else 1e-12))
        pixels = (2e-3 if case["tag"] == "inside" else 3e-2) if single else 1e-11
        assert row["screen"] == (pytest.approx(case["screen"], abs=pixels) if "screen" in case else None)
        if "ray" not in case:
            assert row["ray"] is None
            continue
        assert row["ray"]["origin"] == pytest.approx(case["ray"]["origin"], abs=2e-4 if single else 1e-12)
        assert row["ray"]["direction"] == pytest.approx(
            case["ray"]["direction"], abs=2e-5 if single else 1e-12
        )


def project(command, point, convention, *flags):
    return command("project", point, "--convention", convention, "--json", *flags).json


def test_the_bevy_point(command):
    result = project(command, "1,0.5,-5", "bevy", "--fov-y", 60, "--near", 0.1, "--viewport", "1920x1080")
    assert result["ndc"] == pytest.approx([0.1949, 0.1732, 0.02], abs=5e-5)
    assert result["screen"] == pytest.approx([1147.06, 446.47], abs=5e-3)


def test_bevy_has_no_far_plane_and_calls_behind_past_it(command):
    distant = project(command, "0,0,-5000", "bevy", "--viewport", "200,100,1600,900", "--scale-factor", 2)
    assert (distant["tag"], distant["visible"], distant["screen"]) == ("beyond-far", True, [500, 275])
    assert project(command, "-1,0,5", "bevy")["error"] == "PastFarPlane"
    assert project(command, "0,0,0", "bevy")["error"] == "InvalidData"


def test_the_plane_of_the_eye(command):
    assert project(command, "1,1,0", "opengl")["ndc"] is None
    assert project(command, "1,1,0", "blender")["screen"] == [960, 540]
    assert project(command, "1,1,0", "opencv", "--lens", "100,100,50,40")["screen"] == pytest.approx(
        [150, 140]
    )


def test_unity_matrices_as_logged():
    camera = Camera(
        CONVENTIONS["unity"],
        Perspective(math.radians(60), 0.3, 1000),
        (0, 1, -10),
        viewport=Viewport(0, 0, 325, 183),
    )
    logged = [[0.97528, 0, 0, 0], [0, 1.73205, 0, 0], [0, 0, -1.00060, -0.60018], [0, 0, -1, 0]]
    assert camera.clip_from_view() == pytest.approx(np.array(logged), abs=5e-6)
    assert camera.view_from_world().tolist() == [[1, 0, 0, 0], [0, 1, 0, -1], [0, 0, -1, -10], [0, 0, 0, 1]]


def test_unreal_matrices_as_logged(command):
    unreal = CONVENTIONS["unreal"]
    rotation = unreal.euler.to_rotation(np.radians((-10, 10.4318, 0)))
    camera = Camera(unreal, Perspective(math.pi / 2, 10, 1000, "horizontal"), rotation=rotation)
    logged = [[1, 0, 0, 0], [0, 1.77778, 0, 0], [0, 0, 0, 1], [0, 0, 10, 0]]
    assert pytest.approx(np.array(logged), abs=5e-6) == camera.clip_from_view().T
    view = [[-0.181067, 0.170778, 0.968529], [0.983471, 0.031442, 0.178317], [0, 0.984808, -0.173648]]
    assert pytest.approx(np.array(view), abs=5e-6) == camera.view_from_world()[:3, :3].T
    behind = project(command, "-500,0,0", "unreal")
    assert (behind["error"], behind["screen"]) == ("false", None)


def test_flags_place_the_camera_and_people_get_words(command):
    flags = ("--position", "-5,0,0", "--rotation", "0,90,0")
    assert project(command, "(0, 0, 0)", "unity", *flags)["screen"] == pytest.approx([960, 540])
    words = command("project", "-9,0,1", "--convention", "unity", *flags).out
    assert "4 m behind the camera" in words
    assert "mirrored" in words


@pytest.mark.parametrize(
    "flags",
    [
        ("--fov-y", 180),
        ("--near", 0),
        ("--near", 5, "--far", 1),
        ("--viewport", "0x0"),
        ("--far", "nan"),
        ("--lens", "1 2 3"),
    ],
)
def test_impossible_cameras_are_refused(command, flags):
    result = command("project", "1,2,3", "--convention", "opengl", *flags)
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith("gimbalscope: ")


def test_a_bad_case_keeps_its_place(command):
    good = json.dumps(recorded("cameras/bevy.json")["cases"][0])
    result = command(
        "project", "--cases", "-", "--convention", "bevy", "--json", stdin=f"{{}}\n\n{good}".encode("utf-16")
    )
    assert (result.status, result.rows[0]["line"], result.rows[1]["tag"]) == (1, 1, "inside")
    assert "line 1" in result.err


@pytest.mark.parametrize(
    ("convention", "point", "matrix", "ndc", "says"),
    [
        # Unity's and Unreal's as logged; the rest by the formulas for 90°, near 1 and far 11.
        (
            "unity",
            "1,1,2",
            "0.97528 0 0 0  0 1.73205 0 0  0 0 -1.00060 -0.60018  0 0 -1 0",
            (0.48764, 0.866025, 0.70051),
            "near 0.3,",
        ),
        (
            "unreal",
            "100,10,10",
            "1 0 0 0  0 1.77778 0 0  0 0 0 1  0 0 10 0",
            (0.1, 0.177778, 0.1),
            "near 10, far infinite",
        ),
        (
            "opengl",
            "1,1,-2",
            "1 0 0.5 0  0 1 0.2 0  0 0 -1.2 -2.2  0 0 -1 0",
            (0, 0.3, 0.1),
            "near 1, far 11",
        ),
        (
            "vulkan",
            "1,1,-2",
            "1 0 0 0  0 -1 -0.2 0  0 0 -1.1 -1.1  0 0 -1 0",
            (0.5, -0.3, 0.55),
            "near 1, far 11",
        ),
        (
            "direct3d",
            "1,1,6",
            "0.28125 0 0 0  0 0.5 0 0  0 0 0.1 0  0 0 -0.1 1",
            (0.28125, 0.5, 0.5),
            "near 1, far 11",
        ),
    ],
)
def test_a_projection_matrix_as_the_lens(command, convention, point, matrix, ndc, says):
    result = project(command, point, convention, "--lens", matrix)
    assert result["ndc"] == pytest.approx(ndc, abs=1e-5)
    assert says in result["findings"][0]["message"]
