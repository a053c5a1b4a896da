"""Every rotation recorded from an engine or its mathematics library."""

import math

import numpy as np
import pytest

from gimbalscope.core import CONVENTIONS, EulerLayout, EulerOrder, Rotation
from support import degrees_apart, recorded, same_angles, wxyz

FILES = ["babylon", "bevy", "blender", "godot", "godot4", "ros", "scipy", "threejs", "unity", "unreal"]
# These record a sibling of the engine that the convention means, or have no reliable answer at a pole.
OTHER_POLE_RULE = {"godot": 0.26, "unity": 0.115, "unreal": 0.081, "ros": 1e-6}


def cases():
    for name in FILES:
        data = recorded(f"rotations/{name}.json")
        for index, case in enumerate(data["cases"]):
            yield pytest.param(name, data["precision"] == "float32", case, id=f"{name}-{index}")


def layout_of(name, case):
    if "sequence" in case:
        return EulerLayout.plain(EulerOrder.parse(case["sequence"]))
    return CONVENTIONS[name.removesuffix("4")].euler


@pytest.mark.parametrize(("name", "single", "case"), list(cases()))
def test_recorded_case(name, single, case):
    layout = layout_of(name, case)
    rotation = layout.to_rotation(np.radians(case["euler_deg"]))
    tolerance = 1e-6 if single else 2e-15
    assert rotation.to_wxyz() == pytest.approx(wxyz(case["quaternion"]), abs=tolerance)
    assert rotation.to_matrix() == pytest.approx(np.array(case["matrix"]), abs=tolerance)
    assert degrees_apart(layout.to_rotation(layout.from_rotation(rotation)), rotation) < 1e-12

    distance = math.degrees(rotation.lock_distance(layout.order))
    if distance < OTHER_POLE_RULE.get(name, 0):
        return
    # Beside a pole, rounding in the engine is magnified by 1/distance.
    magnified = (3e-5 if single else 1e-12) / max(math.radians(distance), 2e-4)
    inside_band = math.radians(distance) <= layout.pole.band
    # An arcsine of 1 - ε, as engines take at a pole, is 1.2e-6° short.
    tolerance = (
        max(distance, 1e-4 if single else 2e-6) if inside_band else magnified + (1e-4 if single else 0)
    )
    assert same_angles(np.degrees(layout.read_back(rotation)), case["euler_back_deg"], tolerance)


@pytest.mark.parametrize("name", [name for name in FILES if name != "scipy"])
def test_field_names(name):
    assert list(layout_of(name, {}).fields) == recorded(f"rotations/{name}.json")["euler_fields"]


def reported(*calls):
    return [case for case in recorded("rotations/unity.json")["reported"] if case["call"] in calls]


UNITY = CONVENTIONS["unity"].euler


@pytest.mark.parametrize("case", reported("Euler"))
def test_unity_engine_quaternions(case):
    assert UNITY.to_rotation(np.radians(case["args"])).to_wxyz() == pytest.approx(
        wxyz(case["result"]), abs=2e-7
    )


@pytest.mark.parametrize(
    "case", reported("eulerAngles", "Euler then eulerAngles", "Euler then eulerAngles.y")
)
def test_unity_engine_angles(case):
    from_quaternion = case["call"] == "eulerAngles"
    given = case["args"]
    rotation = Rotation.from_wxyz(*wxyz(given)) if from_quaternion else UNITY.to_rotation(np.radians(given))
    angles = np.degrees(UNITY.read_back(rotation))
    actual = angles[1] if case["call"].endswith(".y") else angles
    assert actual == pytest.approx(case["result"], abs=5e-3 if from_quaternion else 1e-5)


@pytest.mark.parametrize("case", reported("ToAngleAxis"))
def test_unity_angle_axis_is_the_polar_form(case):
    axis, half = Rotation.from_wxyz(*wxyz(case["args"])).to_quaternion().polar()
    assert (list(axis), math.degrees(2 * half)) == (case["result"]["axis"], case["result"]["angle_deg"])


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("unity", (100, 0, -45), (80, 180, 135)),
        ("blender", (170, 10, 170), (-10, 170, -10)),
        ("godot", (120, 0, 0), (120, 0, 0)),
        ("ros", (20, 90, 50), (-30, 90, 0)),
    ],
)
def test_choice_of_solution(name, typed, expected):
    layout = CONVENTIONS[name].euler
    assert np.degrees(layout.from_rotation(layout.to_rotation(np.radians(typed)))) == pytest.approx(expected)


def test_near_lock_finding_says_what_the_engine_returns():
    layout = CONVENTIONS["godot"].euler
    finding = layout.lock_finding(layout.to_rotation(np.radians((89.99, 156.536, 45.995))), "Godot")
    assert "y − z = 110.541°" in finding.message
    assert "gives up z and returns (90, 110.541, 0)" in finding.message
    assert layout.lock_finding(layout.to_rotation(np.radians((89.95, 0, 0))), "Godot") is None


@pytest.mark.parametrize(("pitch", "combination"), [(90, "yaw − roll = -30°"), (-90, "yaw + roll = 70°")])
def test_unreal_promises_only_one_combination_at_its_poles(pitch, combination):
    layout = CONVENTIONS["unreal"].euler
    assert (
        combination in layout.lock_finding(layout.to_rotation(np.radians((pitch, 20, 50))), "Unreal").message
    )


def test_the_sixteen_conventions_and_their_hands():
    ids = "unity unreal bevy godot threejs babylon blender ros ned"
    ids += " gltf opengl vulkan direct3d opencv scipy math"
    assert list(CONVENTIONS) == ids.split()
    assert {c.id for c in CONVENTIONS.values() if c.left_handed} == {"unity", "unreal", "babylon", "direct3d"}
    assert {c.id for c in CONVENTIONS.values() if c.borrowed_projection} == {
        *("ros", "ned", "babylon", "gltf", "math", "scipy")
    }
