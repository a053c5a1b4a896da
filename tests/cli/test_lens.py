import math

import numpy as np
import pytest

T = 1 / math.tan(math.radians(30))
OPENGL = np.array([[T / 2, 0, 0, 0], [0, T, 0, 0], [0, 0, -100.5 / 99.5, -100 / 99.5], [0, 0, -1, 0]])
DIRECT3D = np.array([[T / 2, 0, 0, 0], [0, T, 0, 0], [0, 0, 100 / 99.7, 1], [0, 0, -30 / 99.7, 0]])
VULKAN = np.array([[T / 2, 0, 0, 0], [0, -T, 0, 0], [0, 0, -100 / 99.7, -30 / 99.7], [0, 0, -1, 0]])


@pytest.fixture
def decode(command):
    def run(matrix, *flags):
        text = matrix if isinstance(matrix, str) else str(np.asarray(matrix).tolist())
        assert command("lens", text, *flags).status == 0
        result = command("lens", text, *flags, "--json").json
        return result | {"kinds": [finding["kind"] for finding in result["findings"]]}

    return run


def has(result, **expected):
    assert {key: result[key] for key in expected} == {
        key: pytest.approx(value, rel=1e-4) if type(value) in (int, float) else value
        for key, value in expected.items()
    }


def test_problem_10_the_corner_of_a_projection(decode, command):
    text = "(2.77777767, 0, 0), (0, 4.16666651, 0), (0, 0, -1.00002)"
    has(decode(text), kind="perspective", fov_x_deg=39.598, fov_y_deg=26.991, near=None, far=None)
    assert "50 mm on 36 × 24 mm" in command("lens", text).out


def test_problem_11_a_full_angle_for_a_half(decode):
    result = decode("(-4.371139e-08, 0, 0, 0), (0, -7.770913e-08, 0, 0), (0, 0, 0, 1), (0, 0, 10, 0)")
    has(result, row_vectors=True, reversed_depth=True, near=10, far=None, aspect=16 / 9, fov_x_deg=180)
    assert result["kinds"] == ["half-angle"]


def test_unitys_logged_matrix_fits_two_depth_ranges(decode):
    result = decode("[0.97528 0 0 0] [0 1.73205 0 0] [0 0 -1.00060 -0.60018] [0 0 -1 0]")
    has(result, fov_y_deg=60, aspect=325 / 183, near=0.3, handedness="right")
    assert result["far"] == pytest.approx(1000, abs=9)
    assert result["kinds"] == ["far-precision"]
    assert [other["depth_range"] for other in result["alternatives"]] == [[0, 1]]


def test_each_apis_matrix(decode):
    has(decode(OPENGL), near=0.5, far=100, aspect=2, row_vectors=False, handedness="right")
    has(decode(DIRECT3D), near=0.3, far=100, fov_y_deg=60, row_vectors=True, handedness="left")
    has(decode(VULKAN), near=0.3, far=100, y_flipped=True, handedness="right")
    box = [[0.25, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, -2 / 49, -51 / 49], [0, 0, 0, 1]]
    has(decode(box), kind="orthographic", near=1, far=50, width=8, height=4, fov_x_deg=None)


def test_an_off_centre_frustum(decode):
    """glFrustum(-1, 3, -1, 1, 0.5, 100)."""
    matrix = OPENGL.copy()
    matrix[0], matrix[1] = (0.25, 0, 0.5, 0), (0, 0.5, 0, 0)
    result = decode(matrix, "--size", "800x400")
    has(result, fov_x_deg=math.degrees(math.atan(2) + math.atan(6)), fx=100, fy=100, cx=199.5, cy=199.5)
    assert result["kinds"] == ["off-centre"]


def test_folded_axes_and_views(decode):
    unreal_axes = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
    result = decode(DIRECT3D.T @ unreal_axes)
    has(result, near=0.3, fov_y_deg=60)
    assert "Unreal's camera axes" in result["findings"][0]["message"]
    view = np.array([[0.6, 0, -0.8, 0], [0, 1, 0, -2], [0.8, 0, 0.6, -5], [0, 0, 0, 1]])
    result = decode(OPENGL @ view)
    has(result, near=0.5, far=100)
    assert "stands at (4, 2, 3)" in result["findings"][0]["message"]


def test_k(decode):
    k = [[1000, 0, 999.5], [0, 500, 499.5], [0, 0, 1]]
    for written in (k, np.transpose(k)):
        has(
            decode(written, "--size", "2000x1000"),
            kind="pinhole",
            fov_x_deg=90,
            fov_y_deg=90,
            fy=500,
            aspect=2,
            near=None,
        )
    has(decode(k), fov_x_deg=None, fx=1000)
    assert decode(k, "--size", "4000x2000")["kinds"] == ["off-centre"]


@pytest.mark.parametrize("text", ["1 2 3", "0 " * 16, "1 2 3 4 5 6 7 8 9", "-5 5 1 1", "1e308 " * 16])
def test_refusals(command, text):
    result = command("lens", text)
    assert (result.status, result.out, "Traceback" in result.err) == (1, "", False)


@pytest.mark.parametrize(
    "text",
    [
        "fx=1000 cx=960 fy=1001 cy=540",
        '{"cx":960,"cy":540,"fx":1000,"fy":1001}',
        "height: 1080\nD: [-0.1, 0, 0, 0, 0]\nK: [1000, 0, 960, 0, 1001, 540, 0, 0, 1]\nR: [1, 0, 0, "
        "0, 1, 0, 0, 0, 1]",
        "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [1.0e3, 0, 960, 0, 1001, 540, 0, 0, 1]",
    ],
)
def test_labels_count(decode, text):
    has(decode(text), fx=1000, fy=1001, cx=960, cy=540)


def test_the_rounder_near_distance_comes_first(decode):
    has(decode("0.974279 0 0 0; 0 1.732051 0 0; 0 0 1.0001 1; 0 0 -1.0001 0"), near=1, handedness="left")
    has(decode("0.974279 0 0 0; 0 1.732051 0 0; 0 0 -1.0001 -0.10001; 0 0 -1 0"), near=0.1)


def test_the_shift_is_in_the_matrixs_own_ndc(decode):
    assert decode("1 0 0.2 0; 0 -1.7 0.3 0; 0 0 -1.001 -0.1001; 0 0 -1 0")["shift"] == [-0.2, -0.3]


K = "fx=615.3 fy=612.8 cx=322.1 cy=238.7"


@pytest.mark.parametrize(
    "text",
    [
        f"{K} width=640 height=480",
        f"{K}\nwidth: 640\nheight: 480",
        f"w=640 h=480 {K}",
        f'{K} "image_width": 640, "image_height": 480',
        f"{K} size 640x480",
        f"resolution: [640, 480]\n{K}",
        f"{K} 640×480",
        "cx 322.1 cy 238.7 fx 615.3 fy 612.8 width 640 height 480",
        "615.3 612.8 322.1 238.7 640x480",
    ],
)
def test_an_image_size_in_the_text_is_used(decode, text):
    across = math.degrees(math.atan(322.6 / 615.3) + math.atan((640 - 322.6) / 615.3))
    has(decode(text), fov_x_deg=across, width=640, height=480, kinds=[])
    assert "image-size" in decode(text, "--size", "1280x960")["kinds"]


def test_each_labelled_number_is_used_or_named(decode):
    result = decode(f"{K} width=640 D=[0.1, 0.2, 0, 0, 0.3] baseline=0.05 fps: 30")
    assert result["distortion"] == [0.1, 0.2, 0, 0, 0.3]
    assert result["findings"][-1]["message"] == "Not used: width=640, baseline=0.05, fps: 30."


def test_project_takes_the_size_from_the_lens(command):
    flags = ("project", "0,0,1", "--convention", "opencv", "--json", "--lens")
    sized = command(*flags, K, "--viewport", "640x480").json
    assert command(*flags, f"{K} width=640 height=480").json == sized
