import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.spatial.transform import Rotation

from driver import coloured, picture
from gimbalscope.model import camera, file
from gimbalscope.model.examples import load_example
from logs import POSITIONS, TIMES, TURNS, tum
from models import written
from support import degrees_apart


@pytest.fixture
def user(user, qtbot):
    def wait():
        user.settle()
        qtbot.waitUntil(lambda: not user.store.assets.tasks and not user.workspace.busy)
        user.settle()

    def open_file(path):
        user.window.files.open(path) if not isinstance(path, str) else user.window.files.adopt(
            "Open", load_example(path)
        )
        wait()

    user.wait, user.open = wait, open_file
    return user


def test_one_click_goes_to_a_finding(user):
    user.open("flight-log")
    timeline = user.find("Timeline")
    user.click(timeline, (7 + 12.2 / 23.95 * (timeline.width() - 14) + 2, 12))
    assert "Row 221, at 12.200 s" in user.text("Pose now")
    user.click("Finding 1")
    assert "Row 121, at 6.050 s" in user.text("Pose now")  # the larger of a spike's two jumps
    user.click("The next event, in finding 1")
    assert "Row 120, at 6.000 s" in user.text("Pose now")
    timeline.setFocus()
    user.key(Qt.Key_PageDown)
    assert "Row 121" in user.text("Pose now")
    assert coloured(picture(user.find("Path")), user.store.palette.error).sum() > 20


def test_a_guess_is_corrected_in_one_click_and_saved(user, tmp_path):
    user.open(written(tmp_path, tum(), "log.txt"))
    user.click("How it was read")
    assert (user.workspace.name, "Assumed. The parts have no letters" in user.words()) == ("tracks", True)
    user.click("from world")
    user.wait()
    assert degrees_apart(user.workspace.pose().rotation, TURNS[0].inv()) < 1e-6
    user.window.files.save_to(tmp_path / "a.gimbal")
    assert file.load(tmp_path / "a.gimbal").document.tracks[0].options.direction == "world-to-body"
    user.undo()
    user.wait()
    assert degrees_apart(user.workspace.pose().rotation, TURNS[0]) < 1e-6


def test_columns_can_be_named_by_hand(user, tmp_path):
    user.open(written(tmp_path, "a;b;c\n30;0;0\n31;1;2\n", "log.csv"))
    assert user.store.document.tracks == ()
    user.click("Name its columns")
    user.wait()
    for place, role in enumerate(("yaw", "pitch", "roll")):
        user.workspace.rows.assign(place, role)
    user.wait()
    assert user.workspace.pose().rotation.to_rotvec() == pytest.approx((0, 0, np.pi / 6))


def test_utm_coordinates_draw_as_small_ones_do(user, tmp_path):
    pictures = []
    for shift in ((0, 0, 0), (500_000, 5_400_000, 300)):
        user.key(Qt.Key_N, Qt.ControlModifier)
        user.open(written(tmp_path, tum(positions=POSITIONS + shift), f"{shift[0]}.txt"))
        pictures.append(picture(user.find("Path")))
    assert (np.abs(pictures[0] - pictures[1]).max(axis=-1) > 8).sum() < 20


def test_playing_and_sending(user, qtbot, tmp_path):
    user.open(written(tmp_path, tum(), "log.txt"))
    steps = user.store.history.count()
    user.click("Play the track")
    qtbot.waitUntil(lambda: user.workspace.index > 3)
    user.click("Play the track")
    index = user.workspace.index
    assert user.store.history.count() == steps
    user.click("To Rotation")
    assert degrees_apart(user.workspace.pose().rotation, TURNS[index]) < 1e-6


def test_the_best_reading_sends_a_camera_that_sees_its_points(user):
    user.open("inverted-cameras")
    user.click("Reading 1")
    user.wait()
    track = user.workspace.viewed.track
    user.click("To Camera")
    document = camera.set_probe(user.store.document, tuple(track.cloud.points[track.cloud.seen_point[0]]))
    assert camera.follow_probe(document).result.screen == pytest.approx(track.cloud.seen_at[0] - 0.5, abs=2)


def test_export(user, tmp_path):
    user.open(written(tmp_path, tum(), "log.txt"))
    user.click("Export")
    user.choose("Export convention", "Unreal")
    user.workspace.export.write(tmp_path / "out.csv")
    user.wait()
    rows = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    assert rows[:, :4] == pytest.approx(np.column_stack([TIMES, POSITIONS * (100, -100, 100)]), abs=1e-6)
    user.choose("Body axes", "Unchanged")
    assert "would make a mirror" in user.words()


def test_two_tracks_go_to_explain(user):
    user.open("two-sensors")
    user.click("Close")
    user.click("Tracks")
    user.click("Why do two disagree?")
    user.wait()
    assert [
        part
        for part in ("90° about X", "30° about Z", "0.8 times", "clock is 0.3500 ±", "s ahead")
        if part not in user.words()
    ] == []


def test_a_missing_file_loses_nothing(user, tmp_path):
    user.open(path := written(tmp_path, tum(), "log.txt"))
    user.window.files.save_to(tmp_path / "a.gimbal")
    path.unlink()
    user.open(tmp_path / "a.gimbal")
    assert "Cannot read" in user.words()
    assert len(user.store.document.tracks) == 1


def test_an_angle_that_sways_about_zero_is_no_square_wave_in_unity(user, tmp_path):
    yaw = 10 * np.sin(3 * TIMES + 1)
    user.open(
        written(
            tmp_path, tum(TIMES, Rotation.from_euler("z", yaw[:, None], degrees=True), POSITIONS), "log.txt"
        )
    )
    user.choose("Convention", "Unity")
    chart = user.workspace.plots._chart("euler")
    about_up = chart.curves[1]
    assert about_up.y == pytest.approx(-np.interp(about_up.x, TIMES - TIMES[0], yaw), abs=1e-3)
    assert "350 is drawn as −10" in chart.title
