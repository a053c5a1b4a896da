import pytest
from PySide6.QtGui import QGuiApplication

from gimbalscope.formats import read_pose
from gimbalscope.ui.widgets import pictures
from gimbalscope.ui.widgets.view import views_in

TOOL_POSES = (
    "(-0.426561, 0.12488, 0.319643), (-0.000501, 0.999989, 0.004191, 0.002129) against "
    "(-0.340699, 0.167691, 0.461088), (0.923876, -0.382692, -0.000108, 0.000039)"
)


@pytest.fixture
def answered(user, qtbot):
    return lambda: qtbot.waitUntil(lambda: not user.workspace.busy, timeout=30_000)


def test_the_difference_is_shown_and_copied_when_nothing_fits(user, answered):
    user.choose("Convention", "ROS")
    user.click("Explain")
    user.paste(TOOL_POSES)
    answered()
    assert all(words in user.words() for words in ("Nothing fits", "134.94°", "(-0.0865, 0.0439, -0.1407)"))
    user.click("Copy the difference in body axes")
    copied = read_pose(QGuiApplication.clipboard().text())
    assert copied.position == pytest.approx((-0.0865, 0.0439, -0.1407), abs=1e-4)


def test_directions_the_wanted_side_and_their_overruling(user, answered):
    user.choose("Convention", "Blender")
    user.click("Explain")
    user.paste("Wanted (0.57735, 0.57735, 0.57735), got (0.57735, 0.57735, -0.57735)")
    answered()
    assert "70.53° apart" in user.words()
    assert user.find("Fix").toPlainText() == "b = Vector((b.x, b.y, -b.z))"
    user.click("B is wanted")
    answered()
    assert user.find("Fix").toPlainText() == "a = Vector((a.x, a.y, -a.z))"
    user.click("Swap")
    assert user.store.document.explain.wanted == "a"
    user.choose("Compare as", "Rotations")
    answered()
    assert "Read as Blender Euler angles" in user.words()


def test_the_picture_of_a_missing_change_of_axes_shows_both_converted():
    from gimbalscope.core import CONVENTIONS
    from gimbalscope.explain.explanation import explain

    x, y, z, w = 0.18926, -0.10171, 0.43318, 0.87532
    answer = explain(*[f"{x} {y} {z} {w}"] * 2, CONVENTIONS["ros"], CONVENTIONS["unity"])
    for shown in answer.pair(0, answer.causes[0]):
        assert abs(sum(a * b for a, b in zip(shown.to_xyzw(), (y, -z, -x, w), strict=True))) > 0.9999


def test_a_saved_picture_holds_both_panes(user):
    user.window.switch_to("explain")
    left, right = (view.widget for view in views_in(user.workspace) if view.widget.isVisible())
    image = pictures.with_neighbours(user.store, user.workspace.current_viewport())
    assert image.width() == round((left.width() + right.width()) * left.devicePixelRatio())
