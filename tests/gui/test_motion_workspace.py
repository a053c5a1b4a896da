import math

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from driver import handle_pixels, picture
from gimbalscope.model.examples import load_example
from gimbalscope.model.scene import place


@pytest.fixture
def user(user):
    user.click("Motion")
    return user


def example(user, name):
    user.window.files.adopt("Open", load_example(name))


def test_reordering_a_stack_is_like_switching_its_axes(user):
    example(user, "order-matters")
    assert (user.text("The whole stack"), user.text("A·B")) == (
        "0.5000 0.5000 0.5000 0.5000",
        "0.5000 0.5000 -0.5000 0.5000",
    )
    assert "120.00° apart" in [label.text for label in user.find("Both orders").figure().labels]
    user.drag(user.find("Stack"), (60, 34), (60, 12))
    assert user.text("The whole stack") == "0.5000 0.5000 -0.5000 0.5000"
    user.undo()
    user.click("Stack", (60, 34))
    user.click("local axes")
    assert user.text("The whole stack") == "0.5000 0.5000 -0.5000 0.5000"
    user.click("Copy Angle")
    assert QGuiApplication.clipboard().text().endswith("Quaternion.Angle(a, b);")
    user.click("Remove")
    assert "from 2 to 12" in user.words()


@pytest.mark.parametrize(
    ("page", "play", "view"),
    [
        ("Compose", "Play the stack", "Stack view"),
        ("Orbit", "Play the orbit", "Orbit view"),
        ("Interpolate", "Play the blend", "Paths"),
    ],
)
def test_playing_is_no_edit_and_stops_when_hidden(user, qtbot, page, play, view):
    user.click(page)
    before, clock = picture(user.find(view)), user.workspace.page.clock
    user.click(play)
    qtbot.waitUntil(lambda: bool((picture(user.find(view)) != before).any(axis=-1).sum() > 2000))
    user.click("Look")
    assert (clock.playing, user.store.playing, user.store.history.count()) == (False, False, 0)


def test_aiming(user):
    example(user, "find-between-normals")
    assert "misses by" in user.words()
    view = user.find("From-to view")
    tip = handle_pixels(view, "end")[0]
    user.drag(view, tip, tip + 40)
    assert math.hypot(*user.store.document.motion.end.xyz) == pytest.approx(5**0.5, abs=2e-3)
    user.click("Make them opposite")
    assert "This axis is Unreal's" in user.words()
    user.click("Look")
    user.click("Look along up")
    assert "MakeFromX then takes +X as up" in user.words()


def test_the_turret_settles_and_then_rests(user, qtbot):
    user.click("Turret")
    user.click("Slow motion")
    assert "speed·dt 7.00° 9.66° 11.15° 1 − exp 12.18° 12.18° 12.18°" in user.text(
        "Left after a sixth of a second"
    )
    user.type("Target x", "3")
    qtbot.waitUntil(lambda: not user.store.playing)
    assert user.workspace.pose().rotation.apply((14**0.5, 0, 0)) == pytest.approx((3, -2, 1), abs=0.01)


def test_problem_14_by_pasting(user):
    user.choose("Convention", "Unity")
    user.click("Interpolate")
    user.paste("(0.76, 0.39, 0.51, 0.19)")
    user.click("Keys", (60, 34))
    user.paste("(-0.72, -0.45, -0.49, -0.17)")
    assert "-0.997: 8.6° the short way, 351.4° the long way" in user.words()
    plot = user.find("Angular speed")
    user.click(plot, (plot.width() - 3, 60))
    assert user.text("Time") == "t 1.000"


def test_cost_and_drift_are_measured_in_the_background(user, qtbot):
    user.click("Cost")
    user.click("10,000")
    qtbot.waitUntil(lambda: not user.store.assets.tasks, timeout=30_000)
    assert "µs" in user.text("Timings")
    assert user.workspace.page.drift.steps[-1] == 10_000


def test_the_joystick_by_typing_mouse_keys_and_touch(user, qtbot):
    user.click("Steer")
    page, pad = user.workspace.page, user.find("Joystick")
    assert "67.08" in user.text("Joystick mathematics")
    user.type("Pointer x", "200")
    user.type("Pointer y", "100")
    assert "thumb (180, 100) force = min(distance / radius, 1) 1" in user.text("Joystick mathematics")
    user.drag(pad, (pad.width() / 2, 20), (pad.width() // 2, 10), release=False)
    qtbot.waitUntil(lambda: page.rotation.apply((1, 0, 0))[2] > 0.1)
    QTest.mouseRelease(user.window.windowHandle(), Qt.LeftButton)
    assert "output, −1 to 1 (0, 0)" in user.text("Joystick mathematics")
    QTest.keyPress(pad, Qt.Key_Right)
    assert page.pointer == (180, 100)
    QTest.keyRelease(pad, Qt.Key_Right)
    at, finger = (
        pad.mapTo(user.window, QPoint(pad.width() // 2 - 40, pad.height() // 2)),
        QTest.createTouchDevice(),
    )
    QTest.touchEvent(user.window.windowHandle(), finger).press(0, at).commit()
    assert page.pointer == (60, 100)
    QTest.touchEvent(user.window.windowHandle(), finger).release(0, at).commit()
    assert (page.pointer, user.store.playing, user.store.history.count()) == (None, False, 0)


def test_steering_the_camera(user, qtbot):
    user.click("Steer")
    user.click("Steer the scene's camera")
    QTest.keyPress(user.find("Joystick"), Qt.Key_Right)
    qtbot.waitUntil(lambda: user.workspace.page.angles[0] < -0.1)
    QTest.keyRelease(user.find("Joystick"), Qt.Key_Right)
    yaw = user.workspace.page.angles[0]
    user.click("Keep this camera pose")
    assert place(user.store.document).local(1).rotation.apply((0, 0, -1)) == pytest.approx(
        (math.cos(yaw), math.sin(yaw), 0)
    )


@pytest.mark.parametrize("between", [" and ", "\n"])
def test_an_angle_that_wraps_is_named_with_its_remedy(user, between):
    user.window.set_engine("unity")
    user.window.open_workspace("motion", "interpolate")
    user.paste(f"Quaternion.Euler(0, 350, 0){between}Quaternion.Euler(30, 20, 0)")
    assert "the long way round: y from 350° to 20°, where 30° would do." in user.words()
    assert "Blend towards y = 380°" in user.words()


@pytest.mark.parametrize(
    "text",
    [
        "private Quaternion closed = Quaternion.Euler(0f, 15f, 0f);\n"
        "private Quaternion open = Quaternion.Euler(0f, 85f, 0f);",
        "FRotator Start(0.f, 15.f, 0.f);\nFRotator End(0.f, 85.f, 0.f);",
        "(Pitch=0.000000,Yaw=15.000000,Roll=0.000000) -> (Pitch=0.000000,Yaw=85.000000,Roll=0.000000)",
    ],
)
def test_two_keys_as_they_stand_in_source_are_a_and_b(user, text):
    user.window.open_workspace("motion", "interpolate")
    user.paste(text)
    turns = [user.store.document.shown_rotation(key.rotation) for key in user.store.document.motion.keys]
    assert [math.degrees(2 * math.acos(abs(each.to_wxyz()[0]))) for each in turns] == pytest.approx([15, 85])
