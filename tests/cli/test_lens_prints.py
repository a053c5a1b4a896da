"""Calibrations as tools print them."""

import math

import pytest

from calibrations import PRINTED, printed


@pytest.mark.parametrize("name", PRINTED)
def test_a_print_gives_its_lens_and_names_the_rest(command, name):
    k, distortion, size, words = PRINTED[name]
    lens = command("lens", printed(name), "--json").json
    assert [lens[part] for part in ("fx", "fy", "cx", "cy")] == pytest.approx(k, abs=1e-3)
    assert lens.get("distortion", []) == pytest.approx(distortion, abs=1e-6)
    assert (lens.get("width"), lens.get("height")) == (size or (None, None))
    assert lens["fisheye"] == (name in ("kalibr", "fisheye-column"))
    said = " ".join(finding["message"] for finding in lens["findings"])
    assert words in said if words else "Not used" not in said


def pixel(command, lens):
    result = command("project", "0.4,-0.3,1", "--convention", "opencv", "--lens", lens, "--json")
    assert result.status == 0, result.err
    return result.json["screen"][:2]


def realsense(model, last=0.09):
    return f"[ 640x480  p[321.37 238.91]  f[615.52 615.83]  {model} [0.12 -0.25 0.001 -0.002 {last}] ]"


# From rs2_project_point_to_pixel of pyrealsense2 2.59, and img_from_cam of pycolmap 4.2 less half a pixel.
@pytest.mark.parametrize(
    ("lens", "expected"),
    [
        (realsense("None"), (567.57800, 54.16100)),
        (realsense("Brown Conrady"), (570.61401, 51.80585)),
        (realsense("Kannala Brandt4", 0), (552.93066, 65.15202)),
        (printed("colmap"), (2554.176466, 387.492650)),
        ("7 RADIAL_FISHEYE 3072 2304 900 1536 1152 0.03 -0.01", (1871.324882, 899.631339)),
        (printed("pycolmap"), (1524.655992, 116.054142)),
    ],
)
def test_pixels_agree_with_the_tool(command, lens, expected):
    assert pixel(command, lens) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("model", ["Inverse Brown Conrady", "Modified Brown Conrady"])
def test_realsenses_own_models_say_how_far_off_they_are(command, model):
    finding = next(
        each
        for each in command("lens", realsense(model), "--json").json["findings"]
        if model in each["message"]
    )
    assert 0.02 < math.dist(pixel(command, realsense(model)), (570.59680, 51.81877)) < finding["size"] < 0.1


@pytest.mark.parametrize(
    "text",
    [
        "newcameramtx: [[400, 0, 300], [0, 401, 230], [0, 0, 1]]\nmtx: {K}\ndist: {D}",
        "0.41 {K} [{D}]",
        "K1 = {K}\nK2 = [[537, 0, 326], [0, 536, 250], [0, 0, 1]]\nD2 = [1, 2, 0, 0, 3]\nD1 = {D}",
        "K = {K}\nk1 = -0.29, k2 = 0.1, p1 = 0.001, p2 = 0.002, k3 = 0.04",
    ],
)
def test_k_is_paired_with_its_own_distortion(command, text):
    distortion = [-0.29, 0.1, 0.001, 0.002, 0.04]
    lens = command(
        "lens", text.format(K=[[700, 0, 320], [0, 710, 240], [0, 0, 1]], D=distortion), "--json"
    ).json
    assert (lens["fx"], lens["distortion"]) == (700, distortion)


def test_sixteen_numbers_with_a_k_among_them_are_not_a_matrix(command):
    assert pixel(command, printed("sixteen-numbers")) == pixel(command, printed("size-and-error"))


K = "K = [[700, 0, 320], [0, 710, 240], [0, 0, 1]]\n"


@pytest.mark.parametrize(
    ("rest", "fisheyes"),
    [
        ("D = [[-0.04], [0.03], [-0.04], [0.015]]", [True, False]),
        ("D = [[-0.28], [0.07], [0.0002], [0.00002]]", [False, True]),
        ("D = [-0.04, 0.03, -0.04, 0.015]", [False, True]),
        ("D = [[-0.04], [0.03], [-0.04], [0.015]] radtan", [False]),
        ("D = [-0.04, 0.03, -0.04, 0.015] fisheye", [True]),
    ],
)
def test_four_coefficients_are_read_both_ways_unless_a_model_is_named(command, rest, fisheyes):
    lens = command("lens", K + rest, "--json").json
    assert [each["fisheye"] for each in (lens, *lens["alternatives"])] == fisheyes
    assert any(each["kind"] == "assumed-model" for each in lens["findings"]) == (len(fisheyes) == 2)


@pytest.mark.parametrize(
    "size",
    ["img.shape = (480, 640, 3)", "h, w = 480, 640", "gray.shape[::-1] = (640, 480)", "w, h = (640, 480)"],
)
def test_the_order_of_a_size_follows_its_label(command, size):
    lens = command("lens", K + size, "--json").json
    assert (lens["width"], lens["height"]) == (640, 480)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("PinholeCameraIntrinsic with width = 640 and height = 480.", "No K was found"),
        (realsense("Ftheta"), "“Ftheta”"),
        ("1 FOV 640 480 500 500 320 240 0.9", "FOV is not supported"),
        ("1 OPENCV 640 480 500 500 320 240 0.1", "takes 8 finite numbers after the size; found 5"),
        (K + "dist = [0.1, 0.2, 0.3]", "distortion takes 4 or 5 or 8 or 12 or 14 numbers; found 3"),
        ("RMS: 0.3\nCamera matrix: [[700, 0, 320], [0, 710, 240]]", "K takes 9 numbers; found 6"),
        (printed("kalibr").replace("EquidistantDistortedPinhole", "DoubleSphere"), "“DoubleSphere”"),
        ("fisheyeIntrinsics with properties:\n MappingCoefficients: [875 -3e-4 0 0]", "“Scaramuzza”"),
    ],
)
def test_a_refusal_names_its_cause(command, text, cause):
    result = command("lens", text)
    assert result.status != 0 and cause in result.err
