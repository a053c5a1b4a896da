import math

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QMoveEvent, QWheelEvent
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from scipy.spatial.transform import Rotation as R

from driver import centre_of, coloured, handle_pixels, picture
from gimbalscope.figures import gimbal
from gimbalscope.figures.drags import pick
from gimbalscope.model.examples import load_example
from gimbalscope.ui.widgets.basics import Numbers
from gimbalscope.ui.widgets.callout import Callout
from support import degrees_apart


def numbers(user, prefix, names):
    return [float(user.text(f"{prefix} {name}").rstrip("°")) for name in names]


def ring_path(user, field, degrees):
    """The pixels that a point of a ring passes as the ring turns by `degrees`."""
    view = user.find("Gimbal view")
    ring = next(ring for ring in gimbal.rings(user.workspace.forms) if ring.field == field)
    turns = R.from_rotvec(np.outer(np.radians(np.linspace(0, degrees, 13)), ring.frame[:, 0]))
    for tilt in (0, 0.3, -0.3, math.pi, 2.8, 3.4):
        start = ring.radius * (math.cos(tilt) * ring.frame[:, 1] + math.sin(tilt) * ring.frame[:, 0])
        path = handle_pixels(view, f"ring:{field}", turns.apply(start))
        if pick(view.figure(), tuple(path[0].round())).key == f"ring:{field}":
            return view, *path
    raise AssertionError("the ring is hidden")


def test_paste_a_unity_quaternion_then_drag_a_ring_into_lock(user):
    user.choose("Convention", "Unity")
    user.paste("(-0.24479, -0.18215, 0.36758, 0.87851)")
    assert numbers(user, "Euler", "xyz") == pytest.approx([342.77, 328.43, 50.31], abs=5e-3)
    assert "Read as Unity quaternion (x, y, z, w)" in user.words()
    assert coloured(picture(user.find("Gimbal view")), user.store.palette.warning).sum() == 0

    before, steps = user.store.document, user.store.history.count()
    view, *path = ring_path(user, 0, -72.77)
    # The path is a true circle in perspective; go on until the ring catches.
    beyond = [path[-1] + (path[-1] - path[-2]) * k / 4 for k in range(1, 12)]
    seen = []
    user.drag(view, *path, *beyond, each=lambda: seen.append(user.workspace.forms.euler_deg[0]))
    assert 270 in seen
    assert seen == sorted(seen, reverse=True)
    assert user.store.history.count() == steps + 1
    user.undo()
    assert user.store.document == before

    user.drag(view, path[0], *(path[1:] + beyond)[: seen.index(270) + 1])
    assert user.text("Distance to lock") == "locked"
    assert coloured(picture(view), user.store.palette.warning).sum() > 200
    assert "only y + z" in user.words()


@pytest.mark.parametrize("convention", ["Unity", "Unreal", "Blender", "OpenCV"])
@pytest.mark.parametrize("field", range(3))
def test_each_ring_follows_the_pointer_and_changes_only_its_angle(user, convention, field):
    user.choose("Convention", convention)
    start = user.workspace.forms
    user.drag(*ring_path(user, field, 25))
    change = np.subtract(user.workspace.forms.euler_deg, start.euler_deg) * start.layout.signs
    assert 10 < change[field] < 45
    assert np.count_nonzero(change) == 1


@pytest.mark.parametrize(
    ("convention", "yaw", "turn"), [("Unity", "y", 1), ("Unreal", "yaw", 1), ("ROS", "yaw", -1)]
)
def test_no_world_is_drawn_mirrored(user, convention, yaw, turn):
    """From above, with forward up the screen: +X is to the right in Unity, and positive yaw turns right."""
    user.choose("Convention", convention)
    user.click("Reset")
    view = user.find("Gimbal view")
    view.setFocus()
    user.key(Qt.Key_5)

    def left_wing_tip(along):
        """Where the orange lies that is far out along one screen axis."""
        red, green, blue = picture(view).transpose(2, 0, 1)
        mask = (red > 150) & (np.abs(green / np.maximum(red, 1) - 0.54) < 0.05) & (blue < 0.3 * red)
        places = np.argwhere(mask)[:, ::-1] - handle_pixels(view, "model")[0]
        places = places[:, along] / (view.width() / 2 / gimbal.HOME.radius)
        return places[np.abs(places) > 0.3]

    assert left_wing_tip(0).size > 100
    assert left_wing_tip(0).max() < 0
    user.type(f"Euler {yaw}", "90")
    # After a right turn the left wing points up the screen.
    assert set(np.sign(left_wing_tip(1))) == {-turn}


def test_the_trackball_keeps_derived_forms_continuous(user):
    user.choose("Convention", "Unity")
    user.click("Reset")
    view, trail = user.find("Gimbal view"), []
    centre = handle_pixels(view, "model")[0]
    start = next(
        p
        for k in range(60)
        if pick(view.figure(), tuple(p := centre.round() + np.array([k, -k]))).key == "model"
    )
    stops = [start - np.array([12 * k, 0]) for k in range(1, 50)]
    user.drag(view, start, *stops, each=lambda: trail.append(user.workspace.forms))
    assert np.abs(np.diff([forms.euler_deg for forms in trail], axis=0)).max() < 15
    assert np.abs(np.diff([tuple(forms.quaternion) for forms in trail], axis=0)).max() < 0.1
    assert trail[-1].euler_deg[1] > 200  # dragging the near side to the left turns the nose to the right
    assert user.workspace.forms.euler_deg == trail[-1].euler_deg


def test_escape_cancels_a_drag(user):
    before = user.store.document
    user.drag(*ring_path(user, 1, 30), release=False)
    assert user.store.document != before
    user.key(Qt.Key_Escape)
    assert (user.store.document, user.store.history.count()) == (before, 0)


def test_typed_angles_stay_and_the_read_back_is_shown(user):
    user.choose("Convention", "Unity")
    for name, text in zip("xyz", ("100", "0", "-90/2"), strict=True):
        user.type(f"Euler {name}", text, Qt.Key_Tab)
    assert numbers(user, "Euler", "xyz") == [100, 0, -45]
    assert user.text("Read back") == "(80.00, 180.00, 135.00)"
    expected = R.from_euler("YXZ", [0, 100, -45], degrees=True).as_quat()
    assert numbers(user, "Quaternion", "xyzw") == pytest.approx(expected, abs=1e-6)
    user.choose("Convention", "Blender")
    user.choose("Convention", "Unity")
    assert numbers(user, "Euler", "xyz") == [100, 0, -45]


def test_another_order_keeps_the_rotation(user):
    rotation = user.workspace.forms.rotation
    user.choose("Euler order", "extrinsic z-x-z")
    angles = numbers(user, "Euler", ["first", "second", "third"])
    assert degrees_apart(R.from_euler("zxz", angles, degrees=True), rotation) < 2e-3


def test_a_non_unit_quaternion_stays_as_typed(user):
    user.click("Reset")
    user.type("Quaternion x", "-", finish=None)
    assert user.text("Quaternion x") == "-"
    user.type("Quaternion x", "1,0", Qt.Key_Tab)
    assert numbers(user, "Quaternion", "wxyz") == [1, 1, 0, 0]
    assert (user.text("Quaternion norm"), user.text("Euler roll")) == ("|q| = 1.4142", "90.000°")
    user.click("Normalise")
    assert numbers(user, "Quaternion", "wx") == [0.707107, 0.707107]
    user.click("Negate")
    assert (numbers(user, "Quaternion", "wx"), user.text("Euler roll")) == ([-0.707107] * 2, "90.000°")
    user.click("Invert")
    assert user.text("Euler roll") == "-90.000°"


def test_a_zero_quaternion_is_named_and_changes_nothing(user):
    user.click("Reset")
    before = user.store.document
    user.type("Quaternion w", "0")
    assert (user.store.document, user.text("Quaternion norm")) == (before, "|q| = 0")
    assert "quaternion is zero" in user.words()
    user.type("Quaternion z", "1")
    assert user.text("Euler yaw") == "180.000°"


def test_a_matrix_can_be_typed_cell_by_cell_through_bad_states(user):
    user.click("Reset")
    user.type("Matrix row 1 column 1", "-1")
    assert "mirror" in user.words()
    for cell, text in (
        ("1 column 1", "0.866"),
        ("1 column 2", "-0.5"),
        ("2 column 1", "0.5"),
        ("2 column 2", "0.866"),
    ):
        user.type(f"Matrix row {cell}", text)
    assert numbers(user, "Euler", ["yaw"]) == pytest.approx([30], abs=2e-3)
    user.type("Matrix row 3 column 3", "2")
    assert "has scale" in user.words()
    user.click("Use nearest rotation")
    assert user.text("Matrix row 3 column 3") == "1.00000"


def test_bad_text_is_explained_and_taken_back(user):
    before = user.store.document
    user.type("Euler yaw", "12 monkeys")
    assert (user.store.document, user.text("Euler yaw")) == (before, "12 monkeys")
    assert "not a number" in user.words()
    user.key(Qt.Key_Escape)
    assert user.text("Euler yaw") == "30.000°"
    assert "not a number" not in user.words()


def test_radians_and_the_other_editors(user):
    user.click("Reset")
    user.click("rad")
    user.type("Rotation vector z", "pi/2")
    assert numbers(user, "Euler", ["yaw"]) == pytest.approx([math.pi / 2], abs=1e-5)
    user.type("Angle", "370°")
    user.click("deg")
    assert (user.text("Angle"), user.text("Euler yaw")) == ("370.000°", "10.000°")


def test_scrubbing_and_sliding_are_one_step_each_and_the_wheel_does_nothing(user):
    field, slider = user.find("Euler yaw"), user.find("Euler slider 2")
    user.drag(field, (20, 10), (40, 10), (60, 10))
    user.drag(slider, (10, 10), (30, 10), (slider.width() / 2, 10))
    assert (numbers(user, "Euler", ["yaw", "pitch"]), user.store.history.count()) == ([50, 0], 2)
    for widget in (field, slider, user.find("Euler order")):
        wheel = QWheelEvent(
            QPointF(5, 5),
            QPointF(),
            QPoint(),
            QPoint(0, -120),
            Qt.NoButton,
            Qt.NoModifier,
            Qt.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, wheel)
    assert user.store.history.count() == 2


def test_tab_follows_the_quaternions_order(user):
    for convention, order in (("Unity", "xyzw"), ("Blender", "wxyz"), ("Bevy", "xyzw")):
        user.choose("Convention", convention)
        user.click(f"Quaternion {order[0]}")
        for part in order[1:]:
            user.key(Qt.Key_Tab)
            assert QApplication.focusWidget().accessibleName() == f"Quaternion {part}"


def test_the_steps_arrive_at_one_pose(user, qtbot):
    user.click("Step by step")
    assert "apart" in user.text("Angle between the two")
    slider = user.find("Timeline")
    user.click(slider, (slider.width() - 20, 10))
    user.click("Play the three turns")
    qtbot.waitUntil(lambda: user.text("Angle between the two") == "the same pose")
    assert user.store.history.count() == 0


def test_both_panes_turn_the_dragged_vector_alike(user, qtbot):
    user.click("Matrix vs quaternion")
    user.click("3  Result")
    qtbot.waitUntil(lambda: not user.store.playing, timeout=20_000)
    pane = user.find("Matrix pane")
    start = handle_pixels(pane, "vector")[0]
    user.drag(pane, start, start + np.array([-30, 20]))
    assert handle_pixels(user.find("Quaternion pane"), "vector")[0] == pytest.approx(
        start + np.array([-30, 20]), abs=1
    )
    expected = R.from_euler("ZYX", (30, -20, -25), degrees=True).apply(numbers(user, "Vector", "xyz"))
    assert [float(part) for part in user.text("R·v").split()] == pytest.approx(expected, abs=2e-4)
    assert [float(part) for part in user.text("q·v·q*").split()] == pytest.approx([0, *expected], abs=2e-4)
    assert centre_of(coloured(picture(pane), user.store.palette.probe)).size == 2


def test_two_large_panes_show_one_step_and_the_rest_is_a_click_away(user):
    user.click("Matrix vs quaternion")
    size = user.find("Matrix pane").size()
    assert min(size.width(), size.height()) > 420
    assert not user.all("Factor 1")
    expected = R.from_euler("ZYX", (30, -20, -25), degrees=True)
    columns = [[float(part) for part in each.text().split()] for each in user.all("R")]
    assert columns == pytest.approx(expected.as_matrix().T, abs=5e-4)
    assert [float(part) for part in user.text("q").split()] == pytest.approx(
        expected.as_quat()[[3, 0, 1, 2]], abs=5e-4
    )
    assert (user.all("R·v"), user.find("Matrix pane").size()) == ([], size)
    user.click("All the working")
    assert float(user.text("Difference")) < 1e-14
    user.click("All the working")
    user.click("Gimbal")
    assert user.workspace.right.isVisible()


@pytest.mark.parametrize(("angle", "length"), [("0", "0"), ("360", "1e-9"), ("-1e9", "1e12")])
def test_every_step_draws_an_odd_angle_and_vector(user, angle, length):
    user.click("Matrix vs quaternion")
    user.type("Angle", angle)
    for part in "xyz":
        user.type(f"Vector {part}", length)
    for time in (0, 0.5, 1.5, 2.5, 3):
        user.workspace.views["two-ways"].clock.scrub(time)
        for name in ("Matrix pane", "Quaternion pane"):
            assert picture(user.find(name)).std() > 5
        assert "nan" not in user.words().split()


def test_a_whole_turn_negates_the_quaternion_and_keeps_the_matrix(user):
    user.click("q and −q")
    slider, seen = user.find("Timeline"), []
    for quarter in (1, 3):
        user.click(slider, (7 + (slider.width() - 14) * quarter / 4, 10))
        seen.append((numbers(user, "Quaternion", "wxyz"), numbers(user, "Matrix row 1 column", "123")))
    assert seen[1] == ([-part for part in seen[0][0]], seen[0][1])


def test_a_message_about_a_field_moves_no_field_and_leaves_with_its_workspace(user):
    def places():
        names = ("Axis x", "Matrix row 1 column 1", "Matrix row 3 column 3", "Negate")
        return [user.find(name).mapTo(user.window, QPoint()) for name in names]

    before = places()
    user.type("Matrix row 1 column 1", "3")
    assert "shear" in user.text("Message about the field")
    assert user.find("Message about the field").x() > user.workspace.left.width()
    assert places() == before
    user.window.open_workspace("motion")
    assert not user.all("Message about the field")
    user.window.open_workspace("rotation")
    user.click("Revert")
    user.type("Quaternion w", "one")
    assert (len(user.all("Message about the field")), places()) == (1, before)


def test_a_caption_says_when_its_numbers_are_another_conventions(user):
    user.window.files.adopt("Open", load_example("second-solution"))
    user.choose("Convention", "Unreal")
    assert "written for Unity. In Unreal, axes and numbers may differ" in user.words()
    user.click("Switch back")
    assert user.store.document.convention == "unity"
    assert "written for" not in user.words()


def test_orbiting_is_no_edit_and_nothing_redraws_when_idle(user, qtbot):
    view = user.find("Gimbal view")
    before = picture(view)
    user.drag(view, (20, 300), (80, 330))
    assert (picture(view) != before).any()
    assert user.store.history.count() == 0
    qtbot.wait(100)
    swaps = QSignalSpy(view.drawing)
    qtbot.wait(400)
    assert swaps.count() == 0


def test_a_sweep_that_is_left_gives_the_pose_back(user, qtbot):
    before = user.store.document
    user.click("q and −q")
    shown = numbers(user, "Quaternion", "wxyz")
    user.click("Play two whole turns about the axis")
    qtbot.waitUntil(lambda: numbers(user, "Quaternion", "wxyz") != shown)
    user.click("Gimbal")
    assert numbers(user, "Quaternion", "wxyz") == shown
    assert (user.store.document, user.store.history.count(), user.store.dragging) == (before, 0, False)


def test_a_step_of_a_drag_costs_one_frame(user):
    view, *path = ring_path(user, 0, 40)
    frames = []

    class Counter(QObject):
        def eventFilter(self, _, event):
            frames.extend([1] * (event.type() == QEvent.UpdateRequest))
            return False

    user.drag(view, *path[:3], release=False)
    user.window.installEventFilter(counter := Counter())
    for x, y in path[3:8]:
        QTest.mouseMove(view, QPoint(round(x), round(y)))
        for _ in range(4):
            QApplication.processEvents()
    user.window.removeEventFilter(counter)
    QTest.mouseRelease(view, Qt.LeftButton)
    assert len(frames) == 5


def test_live_numbers_can_be_selected_with_the_mouse(user, qtbot):
    numbers = next(w for w in user.window.findChildren(Numbers) if w.isVisible() and w.text())
    screen, at = user.window.windowHandle(), numbers.mapTo(user.window, QPoint(1, numbers.height() // 2))
    QTest.mouseMove(screen, at)
    QTest.mousePress(screen, Qt.LeftButton, pos=at)
    QTest.mouseMove(screen, at + QPoint(numbers.width() - 3, 0))
    QTest.mouseRelease(screen, Qt.LeftButton, pos=at + QPoint(numbers.width() - 3, 0))
    QTest.mouseMove(screen, QPoint(600, 400))
    assert numbers.label.selectedText() == numbers.text()


def test_a_side_panel_cannot_be_dragged_over_the_view(user):
    before = user.workspace.sizes()
    user.drag(user.workspace, (before[0], 200), (600, 200), (1100, 200))
    assert before[1] > user.workspace.sizes()[1] >= 240


def test_tab_goes_from_one_angle_to_the_next(user):
    user.type("Euler yaw", "41", Qt.Key_Tab)
    for text, finish in (("52", Qt.Key_Tab), ("63", Qt.Key_Return)):
        QTest.keyClicks(user.window.focusWidget(), text)
        user.key(finish)
    assert numbers(user, "Euler", ("yaw", "pitch", "roll")) == [41, 52, 63]


def test_a_message_survives_the_deletion_of_its_field(user):
    field = QLineEdit(user.window)
    field.show()
    callout = Callout([field])
    callout.show_text("Too large.")
    assert callout.isVisible()
    shiboken6.delete(field)
    QApplication.sendEvent(user.window, QMoveEvent(QPoint(1, 1), QPoint()))
    assert not callout.isVisible()
