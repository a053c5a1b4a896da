"""URDFs and bags in the window."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gimbalscope.model import file
from gimbalscope.model.scene import place
from logs import POSITIONS
from models import written
from robots import ARM, driving, moving_joints


def world_position(user):
    return [float(user.text(f"World position {axis}")) for axis in "xyz"]


def test_a_joint_is_set_and_a_links_pose_is_read(user, tmp_path):
    user.drop(written(tmp_path, ARM, "arm.urdf"))
    assert (user.workspace.name, user.store.document.convention) == ("hierarchy", "ros")
    user.workspace.select(3)
    user.type("turn", "90")
    user.type("slide", "0.3")
    assert world_position(user) == pytest.approx([0.25, 2, 1])
    assert "beyond its limits of 0 to 0.2 m" in user.words()
    user.undo()
    user.undo()
    assert (user.text("turn"), world_position(user)) == ("0.000°", pytest.approx([2, 0.05, 1]))


def test_a_bag_gives_a_tree_that_plays_and_a_track_between_any_two_frames(user, tmp_path):
    user.drop(driving("mcap").write(tmp_path))
    hierarchy = user.workspace
    assert [placed.name for placed in user.store.document.scene.nodes][:4] == [
        "odom",
        "base_link",
        "camera",
        "/pose (topic)",
    ]
    assert (hierarchy.name, len(hierarchy.scene.trails), len(user.store.document.tracks)) == (
        "hierarchy",
        2,
        1,
    )
    hierarchy.timeline.clock.seek(2.0)
    user.settle()
    assert world_position(user) == pytest.approx(POSITIONS[40], abs=1e-4)
    user.choose("Seen from the frame", "camera")
    user.click("Open in Tracks")
    assert (user.workspace.name, user.store.document.tracks[1].options.channel) == (
        "tracks",
        "camera:base_link",
    )


def test_a_bag_leaves_a_scene_of_the_users_own(user, tmp_path):
    user.drop(written(tmp_path, ARM, "arm.urdf"))
    scene = user.store.document.scene
    user.drop(driving("bag").write(tmp_path))
    assert "It has no joint states" in user.words()
    user.click("Open its poses and tf")
    user.wait_for_files()
    assert (user.store.document.scene, len(user.store.document.tracks)) == (scene, 1)


def test_joint_states_drive_the_robot_that_came_with_them(user, tmp_path):
    user.drop(moving_joints().write(tmp_path), written(tmp_path, ARM, "arm.urdf"))
    user.workspace.timeline.clock.seek(2.0)
    user.settle()
    assert user.text("turn") == "90.000°"
    assert np.array(place(user.store.posed()).matrix(3))[:3, 3] == pytest.approx([0.15, 2, 1])
    file.save(tmp_path / "robot.gimbal", file.Contents(document=user.store.document))
    assert '"path": "run/metadata.yaml"' in (tmp_path / "robot.gimbal").read_text()


def test_a_moment_before_a_frames_first_transform_is_named(user, tmp_path):
    recorder = driving("mcap")
    for t in (2, 4):
        recorder.send_tf(t, "map", "odom", Rotation.identity(), (t, 0, 0))
    user.drop(recorder.write(tmp_path))
    user.workspace.timeline.clock.seek(1.0)
    assert "No data here for odom" in user.words()
    user.workspace.timeline.clock.seek(3.0)
    assert "No data here" not in user.words()


def test_two_bags_are_compared_and_offer_their_tf_trees(user, tmp_path):
    one, other = (driving(kind).write(tmp_path) for kind in ("mcap", "bag"))
    user.drop(one, other)
    assert user.workspace.view == "errors"
    user.click(f"Show the tf tree of {one.name}")
    user.wait_for_files()
    rows = user.find("Nodes").model()
    assert [rows.index(row).data() for row in range(rows.rowCount())] == [
        "World",
        "odom",
        "base_link",
        "camera",
        "/pose (topic)",
    ]
