"""The lens that code sets up."""

import math

import pytest

from gimbalscope.core import CONVENTIONS
from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.formats.code.lens import lens_in
from gimbalscope.formats.code.recognise import may_set_a_lens

THREE = "const camera = new THREE.PerspectiveCamera(50, 2, 0.2, 100);\n"
GODOT = "extends Camera3D\nfunc _ready():\n\tfov = 50\n\tnear = 0.2\n\tfar = 100.0\n"
BEVY = (
    "fn setup(mut commands: Commands) {{ commands.spawn((Camera3d::default(), Projection::from({}), "
    "Transform::from_xyz(2.0, 3.0, 8.0))); }}"
)


def lens_of(code):
    assert may_set_a_lens(code)
    return lens_in(evaluate(Request(code, CONVENTIONS["unity"] if "Camera.main" in code else None)))


@pytest.mark.parametrize(
    "code",
    [
        THREE,
        THREE.replace("50", "20") + "camera.fov = 50;\ncamera.updateProjectionMatrix();",
        'const c = new BABYLON.FreeCamera("c", new BABYLON.Vector3(2, 3, -8), scene);\n'
        f"c.fov = {math.radians(50)};\nc.minZ = 0.2;\nc.maxZ = 100;",
        "Camera.main.fieldOfView = 50f; Camera.main.nearClipPlane = 0.2f; Camera.main.farClipPlane = 100f;",
        GODOT,
        BEVY.format(
            "PerspectiveProjection { fov: 50.0_f32.to_radians(), near: 0.2, far: 100.0, ..default() }"
        ),
        "float fov = 50.0f;\nglm::mat4 p = glm::perspective(glm::radians(fov), 2.0f, 0.2f, 100.0f);",
        "XMMATRIX p = XMMatrixPerspectiveFovLH(XMConvertToRadians(50.0f), 2.0f, 0.2f, 100.0f);",
    ],
)
def test_each_engines_lens_is_read(code):
    lens = lens_of(code)
    assert (lens.fov_deg, lens.near, lens.far) == pytest.approx((50, 0.2, 100))
    assert (lens.is_horizontal, lens.unused) == (False, [])


def test_godot_can_keep_the_width():
    assert lens_of(GODOT + "\tkeep_aspect = Camera3D.KEEP_WIDTH").is_horizontal


@pytest.mark.parametrize(
    ("code", "named", "fov"),
    [
        ("const a = innerWidth / innerHeight;\n" + THREE.replace(", 2,", ", a,"), "aspect = a", 50),
        (THREE + "camera.fov = 30;", "updateProjectionMatrix", 50),
        (THREE + "camera.zoom = 2;", "camera.zoom = 2", 50),
        (THREE.replace("camera", "map").replace("50", "9") + THREE, "it is for map", 50),
        ("const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0.1, 9);", "OrthographicCamera", None),
        (BEVY.format("OrthographicProjection::default_3d()"), "OrthographicProjection", None),
        ("glm::mat4 p = glm::perspective(45.0f, 2.0f, 0.2f, 100.0f);", "takes radians", None),
    ],
)
def test_what_cannot_be_used_is_named(code, named, fov):
    lens = lens_of(code)
    assert named in " ".join(lens.unused)
    assert lens.fov_deg == fov
