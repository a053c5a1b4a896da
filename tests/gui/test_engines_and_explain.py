import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from driver import coloured, picture
from gimbalscope.model import file
from gimbalscope.ui.jobs import Jobs


def test_another_reading_is_one_click_away_and_the_same_step(user):
    user.choose("Convention", "Unity")
    before = user.store.document
    user.paste("0.84 0.08 0.24 0.48")
    assert user.text("Quaternion w") == "0.480000"
    user.click("quaternion (w, x, y, z)")
    assert user.text("Quaternion w") == "0.840000"
    user.undo()
    assert user.store.document == before


def test_another_engines_text_is_converted_even_from_inside_a_field(user):
    user.choose("Convention", "Unity")
    user.click("Euler x")
    user.paste("Translation: X=100 Y=200 Z=300 Rotation: P=10 Y=20 R=30")
    assert "Converted from Unreal to Unity" in user.words()
    assert [user.text(f"Euler {name}") for name in "xyz"] == ["350.000°", "20.000°", "330.000°"]
    assert [user.text(f"Position {name}") for name in "xyz"] == ["2", "3", "1"]
    assert user.text("In Unreal") == "P=10.00 Y=20.00 R=30.00"
    user.key(Qt.Key_Escape)
    user.key(Qt.Key_C, Qt.ControlModifier)
    assert "transform.position = new Vector3(2.0f, 3.0f, 1.0f);" in QGuiApplication.clipboard().text()


def test_unreadable_text_points_at_the_place_and_changes_nothing(user):
    before = user.store.document
    user.paste("(0.1, 0.2, <b>oops</b>, 0.9)")
    assert "Nothing was pasted" in user.words()
    assert "line 1, column" in user.words()
    assert user.store.document == before


def test_a_mirror_is_refused_with_its_repair_on_offer(user):
    user.paste("1 0 0\n0 1 0\n0 0 -1")
    assert "mirror" in user.words()
    user.click("3×3 matrix (rows), repaired")
    assert user.text("Scale x") == "-1"


def test_side_by_side_draws_one_pose_with_each_conventions_axes(user):
    user.choose("Convention", "ROS")
    user.click("Side by side")
    assert "point (−y, z, x)" in user.text("Axis map rules")
    hulls = [
        coloured(picture(view), "#ff8a2b", 45) for view in user.workspace.views["side-by-side"].viewports
    ]
    width = min(hull.shape[1] for hull in hulls)
    assert (hulls[0][:, :width] & hulls[1][:, :width]).sum() > 0.7 * hulls[0].sum() > 50


def test_a_convention_of_ones_own(user, tmp_path):
    user.choose("Convention", "Unity")
    user.paste("10 20 30")
    user.choose("Convention", "Define your own")
    user.choose("Up axis", "+Z")
    user.choose("Forward axis", "+X")
    user.choose("Own Euler order", "intrinsic Z-Y′-X″")
    user.click("Sign 1")
    user.click("Sign 2")
    user.click("w x y z")
    # These are Unreal's axes and signs, with the angles given as x, y, z.
    assert user.text("In Unreal") == "P=-10.00 Y=20.00 R=-30.00"
    assert [user.text(f"Euler {name}") for name in "xyz"] == ["-30.000°", "-10.000°", "20.000°"]
    user.paste("0.84 0.08 0.24 0.48")
    assert user.text("In Unreal") == "P=-19.05 Y=63.35 R=-22.70"
    user.window.files.save_to(tmp_path / "own.gimbal")
    assert file.load(tmp_path / "own.gimbal").document == user.store.document
    user.click("Remove")
    assert (user.store.document.conventions, user.text("In Unreal")) == ((), "P=-19.05 Y=63.35 R=-22.70")


def test_two_pastes_are_explained(user, qtbot):
    user.choose("Convention", "Godot")
    user.click("Explain")
    user.paste("0 0 -1 0 1 0 1 0 0")
    assert "Paste B" in user.words()
    user.paste("0 0 1 0 1 0 -1 0 0")
    qtbot.waitUntil(lambda: not user.workspace.busy)
    assert "cannot tell the causes apart" in user.words()
    assert "inverse of the other" in user.words()
    amber = user.store.palette.warning
    assert (
        coloured(picture(user.find("As given")), amber).sum()
        > 100
        > coloured(picture(user.find("With the fix")), amber).sum()
    )
    user.click("Cause 2")
    user.choose("Language of the fix", "Blender")
    user.click("Copy")
    assert QGuiApplication.clipboard().text() == "a = a @ Quaternion((0.0, 0.0, 1.0, 0.0))"


def test_typed_text_that_cannot_be_read_stays(user, qtbot):
    user.click("Explain")
    user.type("Text B", "1 2", finish=None)
    qtbot.waitUntil(lambda: not user.workspace.busy)
    assert "B: Found 2 numbers" in user.words()
    user.undo()
    assert user.find("Text B").toPlainText() == "(-34.72, -8.05, 47.93)"


@pytest.mark.parametrize("last", [lambda: "newest", None])
def test_jobs_do_not_block_and_stale_results_are_dropped(user, qtbot, last):
    jobs, results, release = Jobs(user.window), [], threading.Event()
    jobs.finished.connect(results.append)
    for job in (lambda: release.wait(20), lambda: "overtaken", last):
        jobs.submit(job)
    user.type("Euler yaw", "5")
    assert jobs.busy
    release.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    assert results == ["newest"] * (last is not None)


def test_an_own_convention_survives_json_and_new(user):
    user.choose("Convention", "Define your own")
    user.choose("Up axis", "+Y")
    user.paste("0.84 0.08 0.24 0.48")
    before = user.text("In Unreal")
    user.window.copy_as("json")
    user.key(Qt.Key_N, Qt.ControlModifier)
    assert user.store.document.shown.name == "My engine"
    user.choose("Convention", "Unity")
    user.key(Qt.Key_V, Qt.ControlModifier)
    assert user.text("In Unreal") == before


def test_selected_numbers_are_what_is_copied(user):
    label = user.find("In Unreal").label
    user.drag(label, (0, 6), (label.width() - 2, 6))
    user.key(Qt.Key_C, Qt.ControlModifier)
    assert QGuiApplication.clipboard().text() == "P=20.00 Y=-30.00 R=-25.00"
