import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from driver import coloured, handle_pixels, picture
from gimbalscope.figures.drags import pick
from gimbalscope.model.examples import load_example
from gimbalscope.model.scene import place
from models import gltf, written

BOX, SPHERE, CHILD = 2, 3, 6


@pytest.fixture
def user(user):
    user.click("Hierarchy")
    return user


def matrix(user, node):
    return place(user.store.document).matrix(node)


def row_of(user, name):
    rows = user.workspace.outline.rows
    row = [rows.index(row).data() for row in range(rows.rowCount())].index(name)
    return 120, user.workspace.outline.visualRect(rows.index(row)).center().y() + 3


def open_model(user, qtbot, path):
    user.window.files.open(path)
    qtbot.waitUntil(lambda: not user.store.assets.tasks)


def test_stretching_a_parent_shears_its_turned_child(user):
    user.type("Euler roll", "45")
    user.click("Nodes", row_of(user, "Box"))
    user.type("Local scale y", "2")
    assert "Sheared" not in user.words()
    user.key(Qt.Key_Escape)
    user.click("Nodes", row_of(user, "Child"))
    assert "Sheared by Box's scale (1, 2, 1)" in user.words()
    assert "36.87° off" in user.words()
    assert coloured(picture(user.find("Scene")), user.store.palette.probe, 40).sum() > 150


def test_add_rename_delete_and_undo(user):
    before = user.store.document
    user.workspace._add("cone", False)
    user.click("Nodes", row_of(user, "Cone 2"))
    user.key(Qt.Key_F2)
    QTest.keyClicks(user.window.focusWidget(), "<b>Hat")
    user.key(Qt.Key_Return)
    assert (user.store.document.scene.nodes[-1].name, user.store.document.scene.nodes[-1].parent) == (
        "<b>Hat",
        CHILD,
    )
    user.click("Nodes", row_of(user, "Box"))
    user.key(Qt.Key_Delete)
    assert [node.name for node in user.store.document.scene.nodes] == ["Camera", "Sphere", "Cone", "Aircraft"]
    for _ in range(3):
        user.undo()
    assert user.store.document == before


def test_reparenting_by_drag(user):
    outline, world = user.find("Nodes"), matrix(user, CHILD)
    user.drag(outline, row_of(user, "Box"), row_of(user, "Child"))
    assert "would be a cycle" in user.words()
    user.drag(outline, row_of(user, "Child"), row_of(user, "Aircraft"))
    assert place(user.store.document).node(CHILD).parent == 5
    assert matrix(user, CHILD) == pytest.approx(world, abs=1e-9)
    user.undo()
    user.click("local")
    user.drag(outline, row_of(user, "Child"), row_of(user, "World"))
    assert matrix(user, CHILD)[:3, 3] == pytest.approx((0, 0, 0.82))


def test_clicking_in_the_view_selects(user):
    view = user.find("Scene")
    world = view.canvas().sketch().within(user.workspace.scene.props.stage_from_world)
    user.click(view, world.pixel((2.9, -2.5, -0.35)))
    assert user.workspace.node == SPHERE


@pytest.mark.parametrize("convention", ["Textbook", "Unity"])
@pytest.mark.parametrize("axes", ["World", "Local"])
def test_gizmos(user, convention, axes):
    user.choose("Convention", convention)
    user.click(axes)
    user.click("Snap")
    view, start, steps = user.find("Scene"), matrix(user, CHILD), user.store.history.count()
    axis = np.array([0, 1, 0]) if axes == "World" else start[:3, 1] / 0.45
    user.drag(view, *handle_pixels(view, "move:1", np.array([(0, y, 0) for y in (0.8, 1.2, 1.7)])))
    moved = matrix(user, CHILD)[:3, 3] - start[:3, 3]
    assert moved / np.linalg.norm(moved) == pytest.approx(axis, abs=1e-9)
    assert round(np.linalg.norm(moved), 9) % 0.25 == 0
    user.click("Turn")
    user.workspace.viewer.set_orbit(replace(user.workspace.viewer.orbit, heading=40, elevation=50))
    turns = np.radians(np.arange(15, 500, 30))
    ring = handle_pixels(view, "turn:1", np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)]))
    free = next(i for i, at in enumerate(ring) if pick(view.figure(), tuple(at.round())).key == "turn:1")
    user.drag(view, *ring[free : free + 4])
    expected = [np.cross(axis, column) + axis * (axis @ column) for column in start[:3, :3].T]
    assert pytest.approx(np.array(expected), abs=1e-9) == matrix(user, CHILD)[:3, :3].T
    user.click("Scale")
    user.drag(view, *handle_pixels(view, "scale:1", np.array([(0, 0.9, 0), (0, 2, 0)])))
    assert user.text("Local scale y") == "1"
    assert user.store.history.count() == steps + 3


def test_a_stored_transform_is_stale_until_propagated(user):
    user.window.files.adopt("Open", load_example("stale-transform"))
    user.type("Local position x", "7")
    assert [user.all(name)[3].text().split()[0] for name in ("Stored matrix", "Global matrix")] == [
        "-1.0000",
        "7.0000",
    ]
    assert "stale" in user.words()
    user.click("Propagate")
    assert user.all("Stored matrix")[3].text().split()[0] == "7.0000"


def test_expressing_a_point_in_another_frame(user):
    user.click("Nodes", row_of(user, "Sphere"))
    user.choose("Target frame", "Cone")
    assert user.text("Expressed") == "(-2.5, -1.9, 0.5)"
    user.choose("What to express", "A direction")
    assert user.text("Expressed") == "(0.5, 0.5, 0.5)"
    user.choose("What to express", "The node")
    assert "(-3, -2.4, 0)" in user.text("Relative pose")


def test_pasting_problem_12_keeps_its_shear(user):
    user.click("Nodes", row_of(user, "Sphere"))
    for _ in range(2):
        user.paste("[[4, 0, 0], [0, 2.828427, 2.828427], [0, -1.414214, 1.414214]]")
    assert matrix(user, SPHERE)[1:3, 1:3].ravel() == pytest.approx([2.828427, 2.828427, -1.414214, 1.414214])
    assert "(4, 3.1623, 3.1623)" in user.text("Taken apart")


def test_a_gltf_opens_plays_and_stays_out_of_the_history(user, qtbot, tmp_path):
    user.choose("Convention", "glTF")
    open_model(user, qtbot, written(tmp_path, gltf()))
    assert "<b>Parent</b>" in user.words()
    steps, slider = user.store.history.count(), user.find("Timeline")
    user.click(slider, (slider.width() - 2, 10))
    assert (user.text("Time"), user.text("Local position x")) == ("3.00 s", "4")
    user.click("Play the animation")
    qtbot.waitUntil(lambda: 0 < user.store.playhead.time < 3)
    user.click("Rotation")
    assert (user.store.playing, user.store.history.count()) == (False, steps)


def test_a_damaged_or_cancelled_file_leaves_the_document(user, qtbot, tmp_path):
    before, gate = user.store.document, threading.Event()
    open_model(user, qtbot, written(tmp_path, "{"))
    assert "model.gltf cannot be opened" in user.words()
    user.store.assets.start("Waiting", lambda _: gate.wait(5), lambda _: None)
    user.window.files.open(written(tmp_path, gltf()))
    qtbot.waitUntil(lambda: bool(user.all("Progress")))
    user.click("Cancel")
    gate.set()
    assert "was cancelled" in user.words()
    assert user.store.document == before


def test_a_model_replaces_the_aircraft(user, qtbot, tmp_path):
    user.click("Rotation")
    before = picture(user.find("Gimbal view"))
    user.window.files.use_model(written(tmp_path, gltf()))
    qtbot.waitUntil(lambda: user.store.document.model is not None)
    assert (picture(user.find("Gimbal view")) != before).any(axis=-1).sum() > 2000
    user.undo()
    assert (picture(user.find("Gimbal view")) == before).all()


def test_an_edit_at_the_playhead_acts_on_what_is_shown(user, qtbot, tmp_path):
    user.choose("Convention", "glTF")
    open_model(user, qtbot, written(tmp_path, gltf()))
    slider = user.find("Timeline")
    user.click(slider, (slider.width() - 2, 10))
    user.click("Nodes", row_of(user, "Added camera"))
    before = matrix(user, 2)
    user.choose("Parent", "Sail")
    assert user.workspace.scene.props.placed.matrix(2)[:3, 3] == pytest.approx(before[:3, 3])
    assert place(user.store.document).local(1).position == (0, 0, 1)
    user.click("Nodes", row_of(user, "Sail"))
    user.type("Local position y", "2")
    assert "now the rest pose" in user.words()
    assert place(user.store.document).local(1).position == (4, 2, 0)


def test_a_files_noise_reads_as_zero_and_a_small_number_that_was_meant_does_not(user):
    for typed, shown in (("7.450580597e-8", "0"), ("3e-7", "3e-07")):
        user.type("Local position x", typed)
        user.key(Qt.Key_Tab)
        assert user.text("Local position x") == shown


def test_a_card_never_breaks_a_line_inside_a_vector(user):
    user.window.files.open_example_named("shear")
    (label,) = (each for each in user.window.findChildren(QLabel) if "Sheared by" in each.text())
    assert "(2, 1, 1)" in label.text()
    assert "(2,\u00a01,\u00a01)" in QLabel.text(label)
