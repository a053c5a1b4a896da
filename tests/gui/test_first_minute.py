"""The welcome, the search and the manual."""

import math
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from gimbalscope.model import manual, rotation
from gimbalscope.model.scene import place
from gimbalscope.ui.shell.catalogue import WORKSPACES
from gimbalscope.ui.widgets.workspace import Workspace
from support import DATA

QUESTION = "Which engine do you work in?"


def test_the_chosen_engine_picks_the_example_and_outlasts_others(open_window, tmp_path):
    user = open_window(tmp_path)
    assert not user.window.settings.was_welcomed
    user.window.show_welcome()
    user.click("Unreal")
    assert (user.store.document.convention, QUESTION in user.words()) == ("unreal", True)
    user.click("My object turns the wrong way")
    assert (user.store.document.title, QUESTION in user.words()) == ("My orbit is far too fast", False)
    user.window.files.open_example_named("shear")
    user.window.close()
    user = open_window(tmp_path)
    user.key(Qt.Key_N, Qt.ControlModifier)
    assert (user.window.settings.was_welcomed, user.store.document.convention) == (True, "unreal")


def test_a_paste_or_a_refusal_gives_the_panels_back(user, tmp_path):
    user.window.show_welcome()
    user.paste("10 20 30")
    assert (user.text("Euler pitch"), QUESTION in user.words()) == ("20.000°", False)
    user.window.show_welcome()
    user.drop(tmp_path / "absent.csv")
    assert (user.workspace.right.isVisible(), QUESTION in user.words()) == (True, False)
    assert "absent.csv" in user.words()


def search(user, query, *keys):
    user.key(Qt.Key_K, Qt.ControlModifier)
    box = QApplication.activePopupWidget()
    QTest.keyClicks(box.field, query)
    for key in keys:
        QTest.keyClick(box.field, key)
    user.settle()


def test_search_runs_commands_and_opens_examples_and_the_manual(user):
    search(user, "light mode", Qt.Key_Return)
    search(user, "godot", Qt.Key_Return)
    assert (user.window.theme_name, user.store.document.convention) == ("light", "godot")
    search(user, "xyzzyplugh", Qt.Key_Return, Qt.Key_Escape)
    assert QApplication.activePopupWidget() is None
    search(user, "jitter", Qt.Key_Down, Qt.Key_Return)
    assert user.store.document.title == "A console with one bad frame"
    user.wait_for_files()
    search(user, "health bar", Qt.Key_Return)
    pages = user.window.findChild(QDialog)
    assert (pages.page, pages.text.verticalScrollBar().value() > 0) == ("problems.md", True)
    pages.text.anchorClicked.emit(QUrl("camera.md#the-lens"))
    assert pages.text.toPlainText().startswith("Camera")
    pages.text.anchorClicked.emit(QUrl("../resources/examples/510-shear.gimbal"))
    assert (user.workspace.name, pages.isVisible()) == ("hierarchy", False)
    for page, title in manual.page_titles().items():
        pages.go_to(page)
        assert pages.text.toPlainText().startswith(title)


def test_search_takes_a_job_to_its_command(user):
    search(user, "convert to unreal", Qt.Key_Return)
    assert user.store.document.convention == "unreal"
    for words, name in (("compare trajectories", "explain"), ("weapon offset in hand is wrong", "hierarchy")):
        search(user, words, Qt.Key_Return)
        assert user.workspace.name == name


def test_every_workspace_is_built_while_the_window_is_idle(user, qtbot):
    from gimbalscope.ui.shell.preloading import Preloader

    before = user.store.document, user.words()
    preloader = Preloader(user.window)
    qtbot.waitUntil(lambda: not preloader.isActive(), timeout=60_000)
    assert "gimbalscope.ui.labs.matrix_product" in sys.modules
    assert sorted(each.name for each in user.window.findChildren(Workspace)) == sorted(WORKSPACES)
    assert (user.store.document, user.words()) == before


def test_the_chosen_engine_outlasts_a_files_own_axes(open_window, tmp_path):
    user = open_window(tmp_path)
    user.window.set_engine("unity")
    user.drop(DATA / "facing/default.fbx")
    user.drop(DATA / "facing/lying.glb")
    assert user.store.document.convention == "unity"
    user.drop(DATA / "facing/default.fbx")
    user.click("Rotation")
    assert user.store.notice is None
    user.paste("(10, 20, 30)")
    assert (user.store.document.convention, user.text("Euler x")) == ("unity", "10.000°")


def test_a_pasted_scene_is_named_and_can_be_saved_and_opened(user, tmp_path, monkeypatch):
    node = '[node name="{}" type="Node3D"{}]\ntransform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {}, 0, 0)\n'
    header = '[gd_scene format=3 uid="uid://c8x2k1"]\n'
    user.paste(header + node.format("Player", "", 3) + node.format("Arm", ' parent="."', 2))
    assert "This is a Godot scene" in user.words()
    monkeypatch.setattr("gimbalscope.ui.shell.files.ask_where_to_save", lambda *_: tmp_path / "a.tscn")
    user.click("Save and open it…")
    user.wait_for_files()
    assert {"Player", "Arm"} <= {each.name for each in user.store.document.scene.nodes}


def test_a_whole_urdf_is_not_taken_for_its_one_rotation(user):
    before = user.store.document
    user.paste(
        '<robot name="r"><link name="a"/><link name="b"/><joint name="j" type="fixed"><parent link="a"/>'
        '<child link="b"/><origin xyz="0 0 0.4" rpy="0 0.5 1.0"/></joint></robot>'
    )
    assert ("This is a robot description" in user.words(), user.store.document) == (True, before)


def test_a_caption_says_that_its_numbers_are_from_before_an_edit(user):
    user.window.files.open_example_named("second-solution")
    assert "before your edits" not in user.words()
    user.click("Reset")
    assert "before your edits" in user.words()


def test_opening_a_model_keeps_the_other_workspaces_work(user):
    user.paste("transform.Rotate(90, 0, 0);\ntransform.Rotate(0, 20, 0);")
    user.drop(DATA / "faults/turret.log")
    user.store.edit("Drag", lambda document: rotation.set_vector(document, tuple(np.ones(3))))
    before = user.store.document
    user.drop(DATA / "facing/lying.glb")
    after = user.store.document
    assert (after.code, after.tracks, after.scene.asset is None) == (before.code, before.tracks, False)
    assert after.code.text and after.tracks


@pytest.mark.parametrize("dash", ["- ", "-\n  "])
def test_a_printed_tf_message_becomes_a_tree(user, dash):
    def link(parent, child, x, degrees):
        half = math.radians(degrees) / 2
        return (
            f"{dash}header:\n    stamp:\n      sec: 17\n      nanosec: 4\n"
            f'    frame_id: "{parent}"\n'
            f'  child_frame_id: "{child}"\n  transform:\n'
            f"    translation:\n      x: {x}\n      y: 0.0\n      z: 0.0\n"
            f"    rotation:\n      x: 0.0\n      y: 0.0\n"
            f"      z: {math.sin(half)}\n      w: {math.cos(half)}\n"
        )

    user.window.open_workspace("hierarchy")
    user.paste("transforms:\n" + link("odom", "base", 2.0, 10) + link("map", "odom", 1.0, 90) + "---\n")
    document = user.store.document
    *_, root, _, base = document.scene.nodes
    assert (root.name, base.name, document.convention) == ("map", "base", "ros")
    assert place(document).matrix(base.id)[:3, 3] == pytest.approx([1, 2, 0])
