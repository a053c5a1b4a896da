import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from scipy.spatial.transform import Rotation as R

from driver import coloured, picture
from gimbalscope.formats import read_track
from gimbalscope.formats.tracks import comparison_report
from gimbalscope.model import file
from gimbalscope.ui.explain import side_editor
from logs import motion, tum
from models import written
from support import degrees_apart

TIMES = np.arange(200) / 20
TURNS, PLACES = motion(TIMES)


def click(user, name):
    user.click(name)
    user.wait_for_files()


def drop_pair(user, folder, estimate):
    """The estimate comes first, so only its name tells which is the truth."""
    user.drop(
        written(folder, estimate, "slam.txt"), written(folder, tum(TIMES, TURNS, PLACES), "slam_gt.txt")
    )
    user.wait_for_files()


def test_two_dropped_tracks_give_numbers_the_worst_moment_and_a_figure(user, tmp_path):
    places = PLACES.copy()
    places[150, 0] += 0.5
    drop_pair(user, tmp_path, tum(TIMES, TURNS, places))
    assert user.find("A, the reference").currentText() == "slam_gt.txt"
    user.choose("Alignment", "None")
    user.wait_for_files()
    assert f"{0.5 / 200**0.5:.6f}" in user.words()
    user.click("Worst moment")
    page = user.workspace.page
    assert page.views.clock.time == pytest.approx(7.5)
    assert coloured(picture(user.find("B aligned to A")), user.store.palette.error, 30).sum() > 20
    user.click("Copy")
    assert "\t0.500000" in QGuiApplication.clipboard().text()

    page.save_figure(tmp_path / "a.svg")
    page.export(tmp_path / "aligned.txt")
    page.export(tmp_path / "slam.txt")
    user.wait_for_files()
    assert "is an input" in user.words()
    assert "RMSE 0.0354 m" in {
        each.text for each in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    }
    assert read_track(tmp_path / "aligned.txt").track.positions == pytest.approx(places, abs=1e-6)
    user.window.files.save_to(tmp_path / "a.gimbal")
    assert file.load(tmp_path / "a.gimbal").document.explain.comparison.align == "none"


def test_the_remedies_lead_to_an_unknown_clock_and_mounting(user, tmp_path, monkeypatch):
    mounting = R.from_euler("z", 90, degrees=True)
    drop_pair(user, tmp_path, tum(TIMES + 100, TURNS * mounting, PLACES + TURNS.apply([0.2, 0, 0])))
    assert "The tracks share no time. The reference runs from 0.000 to 9.950 s" in user.words()

    with monkeypatch.context() as patch:
        release = threading.Event()
        patch.setattr(comparison_report, "compare_files", lambda *_, **__: release.wait(10))
        user.click("Find the time offset")
        user.store.assets.cancel()
        release.set()
    assert "Comparing the tracks was cancelled." in user.words()
    click(user, "Try again")
    click(user, "Find the mounting")
    assert user.workspace.page.result.alignment.time_offset == pytest.approx(100, abs=1e-4)
    assert degrees_apart(user.workspace.pose().rotation, mounting) < 0.01
    user.choose("Convention", "Unity")
    assert "ROS's, as in the reference" in user.words()

    click(user, "Why, and the fix")
    assert "lever arm of (0.2, 0, 0) m" in user.words()
    assert "clock_offset = 100.0" in user.find("Fix").toPlainText()
    before, after = (picture(user.find(name)) for name in ("As given", "With the fix"))
    hot = [coloured(each[60:-40, :-80], user.store.palette.error, 25).sum() for each in (before, after)]
    assert hot[0] > 3 * hot[1]


def test_one_estimate_after_another_reuses_the_truth_and_never_runs_out_of_room(user, tmp_path):
    truth = written(tmp_path, tum(TIMES, TURNS, PLACES), "gt.txt")
    for run in range(7):
        user.drop(truth, written(tmp_path, tum(TIMES, TURNS, PLACES + np.array([run, 0, 0])), f"{run}.txt"))
    user.wait_for_files()
    assert user.workspace.page.result.alignment.world.position == pytest.approx((-6, 0, 0), abs=1e-5)
    assert [Path(each.file.path).stem for each in user.store.document.tracks] == ["gt", *"01234"]
    assert "6.txt is compared here, but is not listed in Tracks" in user.words()


def test_the_scale_stays_and_both_tabs_copy_the_same_mounting(user, tmp_path):
    world, mounting = R.from_euler("ZYX", [[63, 4, -11], [-88, 2, -92]], degrees=True)
    arm = (0.12, -0.03, 0.07)
    drop_pair(
        user, tmp_path, tum(TIMES, world * TURNS * mounting, 0.37 * world.apply(PLACES + TURNS.apply(arm)))
    )
    click(user, "Fit the scale too")
    user.window.copy_as("urdf")
    assert "the world's turn and shift (from B to A, without the scale)" in user.store.notice.text
    click(user, "Find the mounting")
    assert "The fit is poor" not in user.words()
    for tab in ("How far apart", "Why, and the fix"):
        click(user, tab)
        user.click("Copy the mounting")
        assert "Copied the mounting" in user.store.notice.text
        user.window.copy_as("urdf")
        origin = ElementTree.fromstring(QGuiApplication.clipboard().text())
        xyz, rpy = (np.array(origin.get(name).split(), float) for name in ("xyz", "rpy"))
        assert xyz == pytest.approx(arm, abs=1e-3)
        assert degrees_apart(R.from_euler("xyz", rpy), mounting) < 0.01
    user.workspace.send(0)
    assert "Sent the mounting" in user.store.notice.text


def wait_for_answer(user):
    user.wait_for_files()
    while user.workspace.busy:
        time.sleep(0.005)
        user.wait_for_files()


def test_tracks_that_are_loaded_or_pasted_as_texts_are_paired_by_time(user, tmp_path, monkeypatch):
    a, b = (tum(TIMES[rows], TURNS[rows], PLACES[rows]) for rows in (slice(0, 100), slice(2, 102)))
    user.window.open_workspace("explain")
    user.choose("Convention", "ROS")
    user.find("Text A").load(written(tmp_path, a, "a.txt"))
    wait_for_answer(user)
    assert user.find("Convention of A").currentText() == "ROS"
    assert "A is a track of 100 poses" in user.words()
    QGuiApplication.clipboard().setText(b)
    user.find("Text B").selectAll()
    user.find("Text B").paste()
    assert "Comparing…" in user.words()
    wait_for_answer(user)
    assert user.find("A, the reference").currentText() == "a.txt"
    assert user.workspace.page.result.angle_deg == pytest.approx(0, abs=1e-3)
    user.window.copy_as("urdf")
    assert "no mounting of B on A was found" in user.store.notice.text

    user.click("Close")
    wait_for_answer(user)
    monkeypatch.setattr(side_editor, "LONGEST_TEXT", 100)
    assert "These are two tracks" in user.words()
    user.find("Text B").load(written(tmp_path, b, "long.txt"))
    wait_for_answer(user)
    assert user.find("B, the estimate").currentText() == "long.txt"
