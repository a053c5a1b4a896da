import csv
import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gimbalscope.resources import resource
from logs import POSITIONS, TIMES, TURNS, motion, tum
from models import written
from support import degrees_apart, sample, samples_in


@pytest.fixture
def log(tmp_path):
    return written(tmp_path, tum(TIMES + 1.6e9), "log.txt")


def test_ros_to_unity_and_unreal(command, log, tmp_path):
    (x, y, z, w), (px, py, pz) = TURNS.as_quat().T, POSITIONS.T
    routes = {"unity": [-py, pz, px, y, -z, -x, w], "unreal": [100 * px, -100 * py, 100 * pz, -x, y, -z, w]}
    for engine, columns in routes.items():
        command("export", log, tmp_path / "a.csv", "--from", "ros", "--to", engine, "--zero-time")
        assert np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1) == pytest.approx(
            np.column_stack([TIMES, *columns]), abs=1e-6
        )


def test_world_and_body_axes_are_separate(command, log, tmp_path):
    command("export", log, tmp_path / "a.txt", "--to", "ned", "--world", "y,x,-z", "--body", "x,-y,-z")
    yaw = Rotation.from_quat(np.loadtxt(tmp_path / "a.txt")[20, 4:]).as_euler("ZYX", degrees=True)[0]
    assert yaw == pytest.approx(90 - TURNS[20].as_euler("ZYX", degrees=True)[0])
    assert "mirror" in command("export", log, tmp_path / "b.txt", "--to", "unity", "--body", "x,y,z").err


@pytest.mark.parametrize(
    ("name", "out"),
    [("csv", "a.csv"), ("tum", "a.txt"), ("kitti", "a.txt"), ("nerf", "a.json"), ("colmap", "a")],
)
def test_each_format_reads_back(command, log, tmp_path, name, out):
    assert (
        command("export", log, tmp_path / out, "--to", "ros", "--format", name, "--body", "x,y,z").status == 0
    )
    result = command("inspect", tmp_path / out, "--json").json
    assert (result["format"], result["count"]) == (name.replace("csv", "table"), len(TIMES))
    assert result["last"]["position"] == pytest.approx(POSITIONS[-1])
    assert degrees_apart(result["last"]["quaternion"], TURNS[-1]) < 1e-6


def test_a_camera_set_still_meets_its_points_in_another_world(command, tmp_path):
    for out in ("model", "transforms.json"):
        command("export", resource("examples/statue"), tmp_path / out, "--no-inverse", "--to", "blender")
    result = command("inspect", tmp_path / "model", "--json").json
    assert (result["findings"], result["readings"][0]["reprojection_px"] < 1) == ([], True)
    nerf = json.loads((tmp_path / "transforms.json").read_text())
    matrix = np.array(nerf["frames"][0]["transform_matrix"])
    assert matrix[:3, 3] == pytest.approx((3, 0, 0.6))
    assert -matrix[:3, 2] == pytest.approx(-matrix[:3, 3] / np.linalg.norm(matrix[:3, 3]), abs=1e-6)
    assert (nerf["fl_x"], nerf["cx"], nerf["w"]) == (900, 640, 1280)


def test_continuous_signs(command, tmp_path):
    command("export", resource("examples/flight.csv"), tmp_path / "a.txt", "--to", "ros", "--continuous")
    parts = np.loadtxt(tmp_path / "a.txt")[:, 4:]
    assert (parts[:-1] * parts[1:]).sum(axis=1).min() > 0 > parts[:, 3].min()


def test_never_over_the_input(command, log, tmp_path):
    before = log.read_bytes()
    (tmp_path / "alias.txt").symlink_to(log)
    command("export", log, tmp_path / "model", "--to", "opencv")
    for source, out in (
        (log, log),
        (log, tmp_path / "alias.txt"),
        (tmp_path / "model", tmp_path / "model"),
        (tmp_path / "model", tmp_path / "model/cameras.txt"),
    ):
        assert "never overwritten" in command("export", source, out, "--to", "unity").err
    assert log.read_bytes() == before


def test_names_stay_text_in_a_spreadsheet(command, tmp_path):
    frames = [{"file_path": name, "transform_matrix": np.eye(4).tolist()} for name in ("=1+1", 'a,"b"')]
    command("export", written(tmp_path, {"frames": frames}, "t.json"), tmp_path / "a.csv", "--to", "blender")
    assert [row[-1] for row in csv.reader((tmp_path / "a.csv").read_text().splitlines())] == [
        "name",
        "'=1+1",
        'a,"b"',
    ]


@pytest.mark.parametrize("offset", [0, 0.137, -1.6e9])
def test_explain_finds_time_world_and_body_offsets_and_scale(command, tmp_path, offset):
    world, body = Rotation.from_rotvec((0.2, -0.5, 0.9)), Rotation.from_rotvec((0.4, 0.1, -0.3))
    dense, sparse = np.arange(0, 12, 0.005), np.arange(1.013, 11, 0.033)
    turns, places = motion(sparse)
    a = written(tmp_path, tum(dense + 1.6e9, *motion(dense)), "a.txt")
    b = written(
        tmp_path, tum(sparse + 1.6e9 + offset, world * turns * body, 2.5 * world.apply(places) + 7), "b.txt"
    )
    result = command("explain", a, b, "--json").json
    assert set(result["causes"][0]["kinds"]) == {
        "world-offset",
        "body-offset",
        "scale",
        *["time-offset"] * bool(offset),
    }
    assert (
        result["time_offset_s"] - offset,
        result["scale"],
        result["causes"][0]["residual_deg"],
    ) == pytest.approx((0, 2.5, 0), abs=5e-3)


@pytest.mark.parametrize("name", [name for name in samples_in("colmap_binary") if "orbit" in name])
def test_explain_on_the_samples(command, name):
    cause = command(
        "explain", sample(name)[0].parent, sample("nerf/transforms_train.json")[0], "--json"
    ).json["causes"][0]
    assert set(cause["kinds"]) == {"world-offset", "body-offset", "scale"}
    assert [part for part in ("125.7", "180° about X", "1.0643") if part not in cause["message"]] == []
    files = (sample(name)[0] for name in samples_in("ximu"))
    assert command("explain", *files, "--json").json["causes"][0]["kinds"] == ["inverse"]
