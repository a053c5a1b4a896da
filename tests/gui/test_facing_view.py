"""The view that says why a model faces wrong. tests/formats/test_facing.py holds its rules to the engines."""

import hashlib

from PySide6.QtGui import QGuiApplication

from driver import handle_pixels, picture
from gimbalscope.model import file
from support import DATA, recorded

HERE, QUESTION = DATA / "facing", "Why does it face wrong?"


def numbers(user, engine, row):
    return [user.text(f"{engine}: {row} {axis}") for axis in "XYZ"]


def stance(user, engine):
    return user.text(f"How it stands in {engine}")


def copies_the_script_that_blender_ran(user, name, engine):
    user.click("Copy as a script")
    [case] = [
        c for c in recorded("facing/recorded.json")["cures"] if (c["file"], c["engine"]) == (name, engine)
    ]
    return hashlib.sha256(QGuiApplication.clipboard().text().encode()).hexdigest().startswith(case["sha256"])


def test_a_default_blender_export_is_explained_and_cured(user):
    user.drop(HERE / "default.fbx")
    assert "Unity shows -89.98° about X" in user.words()
    user.click("Why, and how to fix it")
    assert numbers(user, "Unity", "rotation") == ["-89.98", "0", "0"]
    assert numbers(user, "Unity", "scale") == ["100"] * 3
    assert all(words in user.words() for words in ("Blender has Z up", "centimetres", "FBX All"))
    assert copies_the_script_that_blender_ran(user, "default.fbx", "unity")
    user.click("Godot")
    assert ("Godot and three.js show -90° about X" in user.words(), "Unity shows" in user.words()) == (
        True,
        False,
    )
    user.click("Fix it in code")
    assert "model_fix" in user.text("Corrective code")
    standing = picture(user.find("In Unity"))
    user.click("Set rotation to zero")
    assert (stance(user, "Unity"), stance(user, "Blender")) == ("Lies on its face", "Faces forward")
    assert (picture(user.find("In Unity")) != standing).any()
    user.click("Poses")
    assert (bool(user.all("Nodes")), bool(user.all("In Unity"))) == (True, False)


def test_the_front_and_top_are_clicked_saved_and_undone(user, tmp_path):
    user.drop(HERE / "lying.glb")
    user.click(QUESTION)
    view = user.find("The file")
    user.click(view, handle_pixels(view, "side:+Y")[0])
    user.click(view, handle_pixels(view, "side:+X")[0] + (0, 14))  # on the side, but off its dot
    assert (stance(user, "Unity"), stance(user, "Blender")) == ("Lies on its back",) * 2
    user.click("Unreal")
    assert "In Unreal it lies on its back" in user.words()
    assert copies_the_script_that_blender_ran(user, "lying.glb", "unreal")
    user.window.files.save_to(tmp_path / "a.gimbal")
    saved = file.load(tmp_path / "a.gimbal")
    assert (saved.place.view, saved.document.hierarchy.front, saved.document.hierarchy.top) == (
        "facing",
        "+Y",
        "+X",
    )
    user.undo(), user.undo()
    assert stance(user, "Unity") == "Faces forward"


def test_a_format_that_an_engine_lacks_and_then_a_scene_without_a_model(user):
    user.drop(HERE / "lying.stl")
    user.click(QUESTION)
    assert "Unity has no importer of its own for STL" in user.words()
    user.drop(DATA / "godot3/level.tscn")
    assert (bool(user.all("Nodes")), bool(user.all(QUESTION))) == (True, False)


def test_the_focus_passes_from_the_scene_to_a_model_and_back(user):
    user.window.files.open_example_named("model-on-its-side")
    user.wait_for_files()
    workspace = user.workspace
    assert workspace.facing.view.centre.isAncestorOf(user.window.focusWidget())
    workspace.show_view("")
    assert user.window.focusWidget() is workspace.scene_view
