import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gimbalscope.formats import read_pose
from gimbalscope.model.examples import load_example
from gimbalscope.model.scene import place

BOX, CHILD = 2, 6
INSPECTOR = (
    'UnityEditor.TransformWorldPlacementJSON:{"position":{"x":1.3,"y":1.45,"z":0.35},'
    '"rotation":{"x":0.0,"y":0.7071068,"z":0.0,"w":0.7071068},"scale":{"x":1.0,"y":1.0,"z":1.0}}'
)


@pytest.fixture
def user(user):
    user.choose("Convention", "Unity")
    user.click("Hierarchy")
    user.workspace.select(BOX)
    user.paste("position: (1.2, 1.4, 0.3) rotation: (-0.24874, 0.8777, -0.27965, 0.29927)")
    user.workspace.select(CHILD)
    return user


def copied(user):
    user.key(Qt.Key_C, Qt.ControlModifier)
    return QGuiApplication.clipboard().text()


def numbers(user, name, parts="xyz"):
    return [float(user.text(f"{name} {part}").rstrip("°")) for part in parts]


def test_the_inspectors_world_transform_is_copied_back_as_the_local_one(user):
    user.paste(INSPECTOR)
    assert "Taken as Child's world pose: Unity's TransformWorldPlacementJSON" in user.words()
    assert numbers(user, "Local position") == pytest.approx((-0.1192, -0.0229, 0.0161), abs=1e-4)
    assert np.mod(numbers(user, "Euler"), 360) == pytest.approx((15.62, 313.63, 41.63), abs=0.006)
    assert numbers(user, "World quaternion", "xyzw") == [0, 0.707107, 0, 0.707107]
    code = copied(user)
    assert "transform.localPosition" in code and "transform.localRotation" in code
    assert read_pose(code).position == pytest.approx((-0.1192, -0.0229, 0.0161), abs=1e-4)
    assert "Copied Child's local pose, relative to Box" in user.words()
    user.click("Copy the world pose instead")
    assert "transform.position = new Vector3(1.3f, 1.45f, 0.35f);" in QGuiApplication.clipboard().text()
    user.window.copy_as("unity-transform")
    assert '"position":{"x":1.3,"y":1.45,"z":0.35}' in QGuiApplication.clipboard().text()


def test_the_other_reading_is_one_click_away_and_one_step_of_undo(user):
    before = user.store.document
    user.paste(INSPECTOR)
    user.click("Take it as the local pose")
    assert numbers(user, "Local position") == [1.3, 1.45, 0.35]
    user.click("Take it as the world pose")
    assert numbers(user, "World position") == [1.3, 1.45, 0.35]
    user.undo()
    assert user.store.document == before


def test_three_numbers_go_where_their_name_says(user):
    user.paste("transform.position = new Vector3(4, 5, 6);")
    assert numbers(user, "World position") == [4, 5, 6]
    user.paste("(4, 5, 6)")
    assert "does not say" in user.words()
    assert numbers(user, "Local position") == [4, 5, 6]


def test_a_matrix_into_the_node_is_inverted(user):
    user.paste("worldToLocalMatrix\n0 0 -1 3\n0 1 0 -2\n1 0 0 -1\n0 0 0 1")
    assert (numbers(user, "World position"), numbers(user, "World Euler")) == ([1, 2, 3], [0, 90, 0])


def test_typed_world_angles_stay_as_typed(user):
    for axis, degrees in zip("xyz", ("100", "0", "-45"), strict=True):
        user.type(f"World Euler {axis}", degrees)
    assert numbers(user, "World Euler") == [100, 0, -45]
    user.type("World position y", "7")
    assert place(user.store.document).matrix(CHILD)[1, 3] == pytest.approx(7)


def test_a_world_position_out_of_reach_is_named(user):
    user.workspace.select(BOX)
    user.type("Local scale y", "0")
    user.workspace.select(CHILD)
    user.type("World position y", "7")
    assert "Box is flattened by a zero scale, so no local position gives" in user.words()


def test_the_example_puts_the_controller_in_the_hand(user):
    user.window.files.adopt("Open", load_example("world-pose"))
    user.workspace.select(4)
    copied(user)
    user.workspace.select(3)
    user.key(Qt.Key_V, Qt.ControlModifier)
    placed = place(user.store.document)
    assert placed.matrix(3) == pytest.approx(placed.matrix(4), abs=1e-7)


def test_without_a_chosen_engine_the_pasted_one_is_copied_back(open_window):
    user = open_window()
    user.click("Hierarchy")
    user.paste(INSPECTOR)
    assert "The convention is now Unity" in user.words()
    assert numbers(user, "World position") == [1.3, 1.45, 0.35]
    assert "transform.localPosition" in copied(user)


def test_a_typed_position_moves_the_view_only_if_the_node_left_it(user):
    user.window.files.open_example_named("world-pose")
    workspace = user.workspace
    view, field, before = (
        workspace.scene_view,
        workspace.world_editor.position.fields[1],
        workspace.viewer.orbit,
    )
    user.type(field, "1.5")
    assert workspace.viewer.orbit == before
    user.type(field, "40")
    x, y = view.canvas().sketch().within(workspace.scene.props.stage_from_world).pixel(workspace.scene.origin)
    assert 0 < x < view.width()
    assert 0 < y < view.height()
