"""From a dropped character to the bone and frame that pop; and swing and twist."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from characters import mannequin
from clips import bvh_text, glb_bytes, waves
from gimbalscope.resources import resource
from models import written

TWITCHING = resource("examples") / "twitching-mannequin.fbx"


def place(user):
    bone = user.workspace.scene.props.placed.name(user.workspace.node)
    return bone, user.find("Animation").currentText(), user.text("Time").partition("· ")[2]


def plotted(user):
    return {curve.name: (curve.x, curve.y) for curve in user.workspace.pops.curves._chart().curves}


def test_the_examples_are_made_by_the_tests_own_writer():
    assert TWITCHING.read_text() == mannequin(pops=True)
    assert (resource("examples") / "mannequin.fbx").read_text() == mannequin()


def test_a_drop_goes_to_the_worst_pop_and_a_click_to_the_next(user):
    user.drop(TWITCHING)
    assert place(user) == ("LeftArm", "Walk", "frame 19")
    assert "Its rotation jumps by 110°, and comes back." in user.words()
    frames, degrees = plotted(user)["y"]
    assert (frames[degrees.argmax()], degrees.max()) == pytest.approx((19, 90))

    rows = user.find("Pops, the worst first")
    user.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(1)).center().toTuple())
    assert place(user) == ("RightShin", "Walk", "frame 7")
    user.key(Qt.Key_Down)
    assert place(user) == ("Head", "Wave", "frame 24")

    user.click("Swing, twist curves")  # the head sways by 5°, and then is twisted by 25° about its bone
    (_, swing), (frames, twist) = plotted(user).values()
    assert (swing.max(), twist[frames <= 23].max(), twist[-1]) == pytest.approx((5, 0, 25), abs=1e-3)

    head, size = user.workspace.node, user.find("Scene").size()
    user.workspace.select(0)  # the hips do not wave
    assert (plotted(user), user.find("Scene").size()) == ({}, size)
    user.workspace.select(head)
    user.click("Open in Tracks")
    user.wait_for_files()
    assert "Head, frame 24 of “Wave”: step." in user.words()
    assert user.workspace.index == 24


def test_a_quiet_clip_stays_at_its_start_and_a_name_is_no_markup(user, tmp_path):
    angles = waves(4, 200)
    user.drop(written(tmp_path, glb_bytes({"Take": angles}), "quiet.glb"))
    assert ("none in 1 clip" in user.words(), user.text("Time")) == (True, "0.00 s · frame 0")

    angles[2, 150, 0] += 40
    user.drop(written(tmp_path, bvh_text(angles).replace("Bone2", "<b>Arm"), "Take.bvh"))
    assert place(user) == ("<b>Arm", "Take", "frame 150")
    assert "<b>Arm, frame 150" in user.words()
    frames, _ = plotted(user)["x"]
    assert np.ptp(frames) == pytest.approx(90)  # close enough to see one frame

    user.undo()
    user.undo()
    assert not user.all("Pops, the worst first") and not user.all("Curves")


def test_swing_and_twist_in_rotation(user):
    user.choose("Convention", "ROS")
    user.paste("w=0.5 x=0.5 y=0.5 z=0.5")  # a quarter turn about X, and then one about Z
    user.click("Swing and twist")
    user.click("Twist about X")
    parts = user.text("Swing and twist parts")
    assert parts.startswith("Twist 90") and "Swing 90" in parts and "about (0, 0, 1)" in parts
    user.type("Twist axis x", "0")
    assert user.text("Swing and twist parts") == parts


def test_a_long_clip_name_keeps_both_its_ends(user, tmp_path):
    name = "Armature|Armature|mixamo.com|Layer0|Walk forward, take 12"
    user.drop(written(tmp_path, glb_bytes({name: waves(4, 50)}), "long.glb"))
    user.choose("Animation", "Armature")
    start, end = user.find("Animation").shown_text.split("…")
    assert (start[:8], end[-7:]) == ("Armature", "take 12")
