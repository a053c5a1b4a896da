"""Consoles and streams in the window. Each source is a file, socket or terminal that the test makes."""

import os
import re
import socket
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from consoles import listed, printed
from gimbalscope.model import file
from gimbalscope.model.examples import load_example
from logs import POSITIONS, TIMES, TURNS, table, tum
from streams import free_port, pseudo_terminal, send_datagrams
from support import degrees_apart

TURRET = (Path(__file__).parents[1] / "data/faults/turret.log").read_text()


@pytest.fixture
def user(user, qtbot):
    def wait(poses=None):
        qtbot.waitUntil(lambda: not user.store.assets.tasks)
        if poses:
            qtbot.waitUntil(lambda: bool(user.workspace.viewed) and len(user.workspace.viewed.track) == poses)
        user.workspace.refresh()
        user.settle()

    def follow(address):
        user.click("Tracks")
        user.click("Follow a running program")
        user.type("Source", address)

    user.wait, user.follow = wait, follow
    yield user
    if feed := user.window.tracks().entries.feed:
        feed.close()


def click_channel(user, row, *, on_its_box=False):
    channels = user.find("Channels")
    area = channels.visualItemRect(channels.item(row))
    user.click(channels.viewport(), (11 if on_its_box else 90, area.center().y()))
    user.wait()


def test_a_pasted_console_opens_at_its_worst_frame_and_is_saved(user, tmp_path):
    user.paste(TURRET)
    assert (user.workspace.name, user.store.document.convention) == ("tracks", "unity")
    assert "Frame 1123" in user.text("Pose now")
    assert user.find("Source line").text() == TURRET.splitlines()[492]
    user.workspace.go_to(0)
    user.click("Go to finding 1")
    assert (user.find("Go to finding 1").text(), user.workspace.index) == ("frame 1123, line 493", 123)
    user.window.files.save_to(tmp_path / "a.gimbal")
    user.key(Qt.Key_N, Qt.ControlModifier)
    user.window.files.open(tmp_path / "a.gimbal")
    user.wait(200)
    assert user.find("Source line").text() == TURRET.splitlines()[492]


def test_channels_are_shown_together_and_paired(user):
    user.paste(TURRET)
    click_channel(user, 1, on_its_box=True)
    assert [each.channel for each in user.workspace.entries.all] == ["rot", "target"]
    assert "target" in [label.text for label in user.find("Path").figure().labels]
    click_channel(user, 1, on_its_box=True)
    user.choose("Position from", "target")
    user.wait()
    assert user.workspace.pose().position == pytest.approx((4.23, 1, 5))
    click_channel(user, 1)
    assert [each.channel for each in user.workspace.entries.all] == ["target"]


def test_a_finding_without_a_pose_shows_its_own_line(user):
    user.paste(TURRET.replace("rot=(0.08070, 0.24530, 0.02049, -0.96587)", "rot=(0.08070, 0.2"))
    user.click("Go to finding 2")
    assert user.find("Source line").text().startswith("[Turret] frame 1003")


def test_only_a_series_goes_to_tracks(user):
    for text in ("1 0 0\n0 0 -1\n0 1 0\n", "".join(TURRET.splitlines(True)[:4])):
        user.paste(text)
        assert user.workspace.name == "rotation"
    user.paste("".join(f"transform.Rotate(0f, {i}f, 0f);\n" for i in range(12)))
    assert user.workspace.name == "code"
    for text in (
        tum(),
        table("t,qx,qy,qz,qw", TIMES, TURNS.as_quat()),
        printed(lambda i, t, q, p: f"({listed(q.as_quat())})\n"),
    ):
        user.window.open_workspace("rotation")
        user.paste(text)
        assert degrees_apart(user.workspace.viewed.track.pose(0).rotation, TURNS[0]) < 0.01
    assert len(user.store.document.tracks) == 3


def test_the_example_shows_the_line_that_its_caption_names(user):
    user.window.files.adopt("Open", load_example("unity-console"))
    user.wait(270)
    assert user.find("Source line").text().endswith("pos=(0.50, 1.87, -2.80) target=(0.50, 1.87, -2.80)")
    assert [each.event for each in user.workspace.viewed.symptoms] == ["spike"]


def test_a_file_is_followed_paused_and_resumed(user, qtbot, tmp_path):
    lines = TURRET.splitlines(True)
    (path := tmp_path / "Editor.log").write_text("".join(lines[:400]))
    user.follow(str(path))
    user.wait(100)
    assert ("Frame 1099" in user.text("Pose now"), user.store.document.convention) == (True, "unity")
    user.click("Live")
    with path.open("a") as log:
        log.writelines(lines[400:])
    user.wait(200)
    assert "Frame 1099" in user.text("Pose now")
    qtbot.waitUntil(lambda: bool(user.all("Go to finding 1")))  # findings follow the poses
    user.click("Go to finding 1")
    assert user.find("Source line").text() == lines[492].strip()
    user.click("Live")
    assert "Frame 1199" in user.text("Pose now")
    user.choose("Position from", "target")
    qtbot.waitUntil(lambda: bool(user.workspace.viewed and user.workspace.pose().position))


def test_udp_is_saved_and_never_kept_in_the_document(user, tmp_path, monkeypatch):
    user.follow(f"udp:{(port := free_port())}")
    assert "Waiting for the first line" in user.words()
    send_datagrams(port, tum().encode().splitlines())
    user.wait(120)
    assert degrees_apart(user.workspace.pose().rotation, TURNS[-1]) < 1e-6
    assert user.workspace.pose().position == pytest.approx(POSITIONS[-1])
    assert b"udp" not in file.encode(file.Contents(document=user.store.document, place=user.window.place))
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.Cancel)
    user.click("Remove")
    user.workspace.sources.save_stream(tmp_path / "received.log")
    user.wait(120)
    assert (tmp_path / "received.log").read_text() == tum()
    user.click("Remove")
    assert user.workspace.entries.feed is None


def test_a_busy_port_is_named_in_place(user):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        user.follow(f"udp:{other.getsockname()[1]}")
    assert "another program is using it" in user.words()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_an_unplugged_device_keeps_what_it_sent(user, qtbot):
    device, name = pseudo_terminal()
    user.follow(f"serial:{name}")
    os.write(device, "".join(f"ms={20 * i} yaw={i}.00 pitch=0.00 roll=0.00\r\n" for i in range(31)).encode())
    user.wait(31)
    os.close(device)
    qtbot.waitUntil(lambda: "was unplugged" in user.words())
    assert user.workspace.pose().rotation.to_rotvec() == pytest.approx((0, 0, 0.5235988))
    user.click("Reconnect")
    assert ("Cannot open" in user.words(), len(user.workspace.viewed.track)) == (True, 31)


def test_a_stream_that_names_no_engine_turns_the_model_and_says_what_was_assumed(user):
    user.store.workspace_requested.emit("tracks", "follow")
    assert user.window.focusWidget() is user.find("Source")
    user.type("Source", f"udp:{(port := free_port())}")
    send_datagrams(port, [f"12:00:07.{i:03} q=(0.0, 0.0, 0.6, 0.8)".encode() for i in range(30)])
    user.wait(30)
    assert user.workspace.pose().rotation.to_xyzw() == pytest.approx((0, 0, 0.6, 0.8))
    assert "names no engine, so it is read as ROS quaternion (x, y, z, w)" in user.words()
    assert ("12:00:07.029" in user.text("Pose now"), user.workspace.entries.feed.options.convention) == (
        True,
        "ros",
    )
    user.click("wxyz")
    user.wait(30)
    assert user.workspace.pose().rotation.to_wxyz() == pytest.approx((0, 0, 0.6, 0.8))


def test_frames_stand_for_times_and_a_plain_log_gets_the_room(user):
    user.paste(tum())
    assert ("120 TUM poses, in ROS's axes (assumed)" in user.words(), user.all("Open tracks")) == (True, [])
    user.click("Export")
    assert (user.workspace.export.isVisible(), "TUM poses" in user.words()) == (True, False)
    user.click("Remove")
    user.paste(tum())
    user.paste(re.sub(r" t=\S+", "", TURRET))
    assert (user.find("Open tracks").count(), "frame 1123" in user.words().splitlines()) == (2, True)
    assert user.workspace.plots._chart("euler").x_range == (1000, 1199)


def test_a_nan_marks_its_channel_and_is_placed_between_its_neighbours(user):
    bad = ("hull", 25)
    user.window.switch_to("tracks")
    user.paste(
        "UnityEngine.Debug:Log\n"
        + "".join(
            f"[{name}] ms={20 * i} rot=({'NaN, NaN, NaN, NaN' if (name, i) == bad else '0, 0, 0, 1'})\n"
            for i in range(40)
            for name in ("turret", "hull")
        )
    )
    user.wait_for_files()
    channels = user.find("Channels")
    assert [channels.item(row).text().endswith("1 NaN") for row in range(2)] == [False, True]
    channels.chosen.emit(channels.item(1).text().partition(" · ")[0])
    user.wait_for_files()
    assert "between 0.48 and 0.52 s" in user.words()
