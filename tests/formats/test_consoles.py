"""Whatever a program prints becomes a track."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from consoles import (
    STACK,
    clock,
    godot,
    listed,
    logcat,
    matrix,
    named,
    printed,
    ros_pose,
    ros_transform,
    rotator,
    unity_angles,
    unreal,
)
from gimbalscope.core import Refused
from gimbalscope.formats.importers import read_track
from gimbalscope.formats.text.console.scanner import Scanner
from gimbalscope.formats.tracks.report import track_json
from gimbalscope.formats.tracks.track_file import TrackOptions
from logs import POSITIONS, TIMES, TURNS, turns_of

TURRET = Path(__file__).parents[1] / "data/faults/turret.log"
NL = "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "console.log").write_text(text, encoding="utf-8", newline="")
        return read_track(tmp_path / "console.log", TrackOptions(**options))

    return read


def findings(file):
    return track_json(file, None)["findings"]


def events(file):
    return {each["event"]: each for each in findings(file) if "event" in each}


def rows(turn, position):
    return NL.join(listed(row, between="\t") for row in matrix(turn, position)) + NL


# Its engine, with ? where the text does not show it; what it holds besides rotations; and one message.
CONSOLES = {
    "Unity, bare": ("unity", "", lambda i, t, q, p: f"({listed(q.as_quat())})\n{STACK}"),
    "Unity, angles": ("unity", "", lambda i, t, q, p: f"euler: ({listed(unity_angles(q), 2)})\n{STACK}"),
    "Unity, two values": (
        "unity",
        "time position",
        lambda i, t, q, p: f"t={t:.3f} pos=({listed(p, 2)}) rot=({listed(q.as_quat())})\n{STACK}",
    ),
    "Unity, two messages": (
        "unity",
        "position",
        lambda i, t, q, p: f"position ({listed(p, 2)})\n{STACK}rotation ({listed(q.as_quat())})\n{STACK}",
    ),
    "Unity, matrix": ("unity", "position", lambda i, t, q, p: f"m: {rows(q, p)}\n{STACK}"),
    "Unity, German": (
        "unity",
        "",
        lambda i, t, q, p: f"rot ({listed(q.as_quat()).replace('.', ',')})\n{STACK}",
    ),
    "Unity, Windows": (
        "unity",
        "",
        lambda i, t, q, p: f"q ({listed(q.as_quat())})\n{STACK}".replace(NL, "\r\n"),
    ),
    "Unity, the editor's window": (
        "unity",
        "time",
        lambda i, t, q, p: f"[{clock(t)}] <color=red>rot</color> ({listed(q.as_quat())})\n{STACK}",
    ),
    "logcat": ("unity", "time", lambda i, t, q, p: logcat(t, f"head ({listed(q.as_quat())})\n{STACK}")),
    "logcat, matrix": ("unity", "time position", lambda i, t, q, p: logcat(t, f"m {rows(q, p)}{STACK}")),
    "Unreal": (
        "unreal",
        "time position frame",
        lambda i, t, q, p: unreal(i, t, f"Loc: {named('XYZ', p)} Rot: {named('PYR', rotator(q))}"),
    ),
    "Unreal, Blueprint": (
        "unreal",
        "",
        lambda i, t, q, p: f"LogBlueprintUserMessages: [BP_Door_C_0] {named('PYR', rotator(q))}\n",
    ),
    "Unreal, FQuat": ("unreal", "time frame", lambda i, t, q, p: unreal(i, t, named("XYZW", q.as_quat()))),
    "Godot": ("godot", "position", lambda i, t, q, p: godot(q, p)),
    "Godot, radians": (
        "godot",
        "",
        lambda i, t, q, p: (
            "Godot Engine v4.3.stable\n" * (i == 0) + f"rotation: ({listed(q.as_euler('YXZ')[[1, 0, 2]])})\n"
        ),
    ),
    "a browser": (
        "threejs",
        "",
        lambda i, t, q, p: (
            "main.js:42 _Quaternion {isQuaternion: true, "
            + named("xyzw", q.as_quat(), "_{}: {}", ", ")
            + ", …}\n"
        ),
    ),
    "a browser, JSON": (
        "threejs?",
        "time",
        lambda i, t, q, p: (
            f"{clock(t)} app.js:7 quat {json.dumps(dict(zip('xyzw', q.as_quat(), strict=True)))}\n"
        ),
    ),
    "ros2 topic echo": ("ros", "time position", lambda i, t, q, p: ros_pose(t, q, p)),
    "rostopic echo": ("ros", "time position", lambda i, t, q, p: ros_pose(t, q, p, ("secs", "nsecs"))),
    "a ROS node": (
        "ros",
        "time",
        lambda i, t, q, p: (
            f"[INFO] [{1700000000 + t:.9f}] [imu]: {named('wxyz', q.as_quat(scalar_first=True))}\n"
        ),
    ),
    "serial, named": (
        "ros",
        "time",
        lambda i, t, q, p: (
            f"{clock(t)} -> "
            + named(("Yaw", "Pitch", "Roll"), q.as_euler("ZYX", degrees=True), "{}: {:.2f}", "\t")
            + NL
        ),
    ),
    "serial, ypr": (
        "ros",
        "",
        lambda i, t, q, p: f"ypr\t{listed(q.as_euler('ZYX', degrees=True), 2, chr(9))}\r\n",
    ),
    "serial, millis": (
        "ros",
        "time",
        lambda i, t, q, p: (
            f"millis:{round(t * 1000)},"
            + named(("qW", "qX", "qY", "qZ"), q.as_quat(scalar_first=True), "{}:{:.4f}", ",")
            + NL
        ),
    ),
    "Bevy": (
        "bevy",
        "time position",
        lambda i, t, q, p: (
            f"2026-01-02T{clock(t)}Z  INFO game::player: Transform {{ translation: "
            f"Vec3({listed(p)}), rotation: Quat({listed(q.as_quat())}), scale: Vec3(1.0, 1.0, 1.0) }}\n"
        ),
    ),
    "Python's logging": (
        "ros?",
        "time",
        lambda i, t, q, p: f"2026-01-02 {clock(t).replace('.', ',')} - node - INFO - q = {q.as_quat()}\n",
    ),
    "ESP-IDF": (
        "ros",
        "time",
        lambda i, t, q, p: f"I ({1000 + round(t * 1000)}) imu: {named('xyzw', q.as_quat())}\n",
    ),
    "Unreal, FTransform": (
        "unreal",
        "time position frame",
        lambda i, t, q, p: unreal(i, t, "|".join(listed(v, 6, ",") for v in (p, rotator(q), (1, 1, 1)))),
    ),
    "tf2_echo": (
        "ros",
        "time position",
        lambda i, t, q, p: (
            f"At time {1700000000 + t:.9f}\n- Translation: [{listed(p, 3)}]\n"
            f"- Rotation: in Quaternion (xyzw) [{listed(q.as_quat())}]\n"
            f"- Rotation: in RPY (degree) [{listed(q.as_euler('xyz', degrees=True), 3)}]\n"
        ),
    ),
    "a browser, a matrix's elements": (
        "threejs?",
        "position",
        lambda i, t, q, p: f"main.js:9 (16) [{listed(matrix(q, p).T.ravel())}]\n",
    ),
    "Unity, counted": ("unity", "frame", lambda i, t, q, p: f"{950 + i}: ({listed(q.as_quat())})\n{STACK}"),
    "numpy": (
        "opencv?",
        "position",
        lambda i, t, q, p: f"T =\n{np.array2string(matrix(q, p), suppress_small=True)}\n",
    ),
}


@pytest.mark.parametrize("name", CONSOLES)
def test_each_console_gives_the_motion_that_was_printed(read, name):
    engine, holds, message = CONSOLES[name]
    file = read(printed(message), convention=engine[:-1] if "?" in engine else "")
    track = file.track
    assert (track.convention.id, len(track)) == (engine.strip("?"), len(TIMES))
    assert (turns_of(track) * TURNS.inv()).magnitude().max() < 3e-4
    assert (track.positions is not None, track.times is not None) == ("position" in holds, "time" in holds)
    if "position" in holds:
        assert track.positions == pytest.approx(POSITIONS, abs=0.006)
    if "time" in holds:
        assert track.times == pytest.approx(TIMES, abs=1e-6)
    if "frame" in holds:
        assert track.frames.tolist() == list(range(950, 950 + len(TIMES)))
    assert not {each["kind"] for each in findings(file)} & {"bad-row", "jump", "non-unit", "jitter", "gap"}


@pytest.mark.parametrize("name", ["Unity, matrix", "ros2 topic echo", "Unreal", "numpy"])
def test_text_reads_alike_however_it_is_cut_into_pieces(name):
    text, scanner = printed(CONSOLES[name][2])[:6000], Scanner()

    def values(batches):
        every = [each for batch in batches for each in batch.samples]
        return sorted(
            (line, each.field.source, *row)
            for each in every
            for line, row in zip(each.lines, each.numbers, strict=True)
        )

    pieces = [scanner.feed(text[at : at + 37]) for at in range(0, len(text), 37)]
    whole = Scanner()
    assert values([*pieces, scanner.finish()]) == values([whole.feed(text), whole.finish()]) != []


def test_the_turrets_spike_is_named_by_frame_and_line():
    file = read_track(TURRET, TrackOptions())
    assert [each.name for each in file.channels] == ["rot", "target"]
    assert (file.track.positions, file.bad_rows) == (None, ())
    spike = events(file)["spike"]
    assert (spike["frames"], spike["size"]) == ([1123], pytest.approx(40, abs=1))
    assert "1123" in TURRET.read_text().splitlines()[spike["lines"][0] - 1]
    assert all(guess.known for guess in file.guesses)


def test_each_transform_of_tf_is_a_channel(read):
    text = printed(
        lambda i, t, q, p: (
            "transforms:\n"
            + ros_transform(t, q, p, "odom", "base_link")
            + ros_transform(t, q.inv(), -p, "map", "odom")
            + "---\n"
        )
    )
    track = read(text, channel="map:odom").track
    assert (turns_of(track) * TURNS).magnitude().max() < 1e-9
    assert track.positions == pytest.approx(-POSITIONS)
    with pytest.raises(Refused, match=r"no channel “base”. Its channels are: .*odom:base_link"):
        read(text, channel="base")


def test_numbered_objects_are_channels_of_their_own(read):
    text = printed(
        lambda i, t, q, p: (
            f"Cube (1) rot ({listed(q.as_quat())})\n{STACK}"
            f"Cube (2) rot ({listed(q.inv().as_quat())})\n{STACK}"
        )
    )
    assert [each.name for each in read(text).channels] == ["Cube 1 rot", "Cube 2 rot"]
    assert (turns_of(read(text, channel="Cube 2 rot").track) * TURNS).magnitude().max() < 1e-4


def test_any_vector_can_be_paired_with_a_rotation(read):
    text = printed(lambda i, t, q, p: f"rot ({listed(q.as_quat())}) muzzle ({listed(p)})\n{STACK}")
    assert read(text).track.positions is None
    assert read(text, position_channel="muzzle").track.positions == pytest.approx(POSITIONS, abs=1e-5)


def test_another_objects_position_is_not_paired(read):
    text = printed(lambda i, t, q, p: f"rot ({listed(q.as_quat())}) targetPos ({listed(p)})\n{STACK}")
    assert read(text).track.positions is None


def test_the_order_of_four_bare_numbers_can_be_given(read):
    text = printed(lambda i, t, q, p: f"Quaternion: {listed(q.as_quat(scalar_first=True))}\nCalibration: 3\n")
    with pytest.raises(Refused, match="does not say which tool"):
        read(text)
    assert (turns_of(read(text, order="wxyz").track) * TURNS.inv()).magnitude().max() < 1e-4


@pytest.mark.parametrize(
    "damage", [r"(0.1, 0.2", r"(0.1, 0.2, 0.3x9, 0.9)", r"(0.1, 0.2, 0.9)", "(0, 0, 0, 0)"]
)
def test_a_damaged_line_is_reported_and_other_messages_are_only_counted(read, damage):
    lines = printed(lambda i, t, q, p: f"rot ({listed(q.as_quat())})\n{STACK}").splitlines()
    lines[40], lines[43] = f"rot {damage}", "Loaded 3 scenes in 0.52 s"
    file = read(NL.join(lines))
    assert ([each.line for each in file.bad_rows], len(file.track)) == ([41], len(TIMES) - 1)
    assert [each.size for each in file.findings if each.kind == "passed-over"] == [2 * len(TIMES) + 1]


def yawing(degrees, form=lambda q: f"rot ({listed(q.as_quat())})"):
    turns = Rotation.from_euler("y", np.reshape(degrees, (-1, 1)), degrees=True)
    return "".join(f"frame {500 + i} {form(turn)}\n{STACK}" for i, turn in enumerate(turns))


FRAMES = np.arange(100)


@pytest.mark.parametrize(
    ("event", "added"),
    [
        ("spike", 30 * (FRAMES == 60)),
        ("glitch", 30 * ((FRAMES >= 60) & (FRAMES < 63))),
        ("step", 30 * (FRAMES >= 60)),
        ("sign-flip", 360 * (FRAMES >= 60)),
        ("jitter", 25 * ((FRAMES >= 60) & (FRAMES < 80) & (FRAMES % 2 == 0))),
    ],
)
def test_events_are_told_apart(read, event, added):
    found = events(read(yawing(FRAMES / 2 + added)))
    assert {name: (each["frames"], each["lines"]) for name, each in found.items()} == {event: ([560], [241])}


def test_a_wrap_and_a_passage_through_lock_are_no_jumps(read):
    def angles(turn):
        return f"euler ({listed(unity_angles(turn), 2)})"

    [wrap] = events(read(yawing(300.5 + FRAMES, angles))).values()
    assert (wrap["event"], wrap["frames"], "360°" in wrap["message"]) == ("wrap", [560], True)
    looping = Rotation.from_euler("YX", [[20, 30.5 + i] for i in FRAMES], degrees=True)
    text = "".join(f"f={i} {angles(turn)}\n{STACK}" for i, turn in enumerate(looping))
    assert {name: each["frames"] for name, each in events(read(text)).items()} == {"lock": [60]}


@pytest.mark.parametrize("nan", ["NaN", "-nan(ind)", "nan", "Infinity"])
def test_nan_from_here_on(read, nan):
    text = yawing(FRAMES / 2)
    start = text.index("frame 570")
    file = read(text[:start] + re.sub(r"-?\d\.\d{5}", nan, text[start:]))
    assert (events(file)["nan"]["frames"], events(file)["nan"]["lines"]) == ([570], [281])
    assert (len(file.track), file.bad_rows) == (70, ())


@pytest.mark.parametrize("places", [1, 2])
def test_rounding_is_never_a_fault(read, places):
    file = read(yawing(FRAMES * 0.7, lambda q: f"rot ({listed(q.as_quat(), places)})"))
    assert [each["kind"] for each in findings(file)] == ["passed-over"]


def test_a_fault_in_any_rotation_is_found(read):
    def console(**added):
        every = [yawing(FRAMES / 2 + each).replace(" rot ", f" {name} ") for name, each in added.items()]
        return "".join(
            f"{message}\n\n"
            for row in zip(*(each.split("\n\n")[:-1] for each in every), strict=True)
            for message in row
        )

    text = console(body=0, gun=30 * (FRAMES >= 20), head=30 * (FRAMES == 60))
    file = read(text)
    assert (file.channel, events(file)["spike"]["frames"]) == ("head", [560])
    assert file.findings[0].message == f"In other channels: gun steps at line {20 * 12 + 5}."
    assert (read(text, channel="body").symptoms, read(console(body=0, gun=0)).channel) == ((), "body")


@pytest.mark.parametrize(("event", "added"), [("spike", FRAMES == 60), ("step", FRAMES >= 60)])
def test_a_positions_events_are_told_apart(read, event, added):
    text = "".join(f"frame {i} pos ({i / 10 + 30 * a:.2f}, 0.00, 0.00)\n{STACK}" for i, a in enumerate(added))
    [found] = events(read(text)).values()
    assert (found["event"], found["frames"], "of 30.1 in position" in found["message"]) == (event, [60], True)


def test_four_numbers_are_a_quaternion_by_all_of_their_values(read):
    noise = "FPS=72/72,Prd=38ms,CPU4/GPU=2/2,1171/305MHz\nmargins (0, 0, 0, 0)\n"
    text = f"aim ({listed([0] * 4)})\n{STACK}" + printed(
        lambda i, t, q, p: f"{noise}aim ({listed(q.as_quat())})\n{STACK}"
    )
    file = read(text)
    assert ([each.name for each in file.channels], [each.line for each in file.bad_rows]) == (["aim"], [1])


@pytest.mark.parametrize(
    "form", [">yaw:{:.3f}\n>pitch:{:.3f}\n>roll:{:.3f}\n", "ypr: {:.3f}/{:.3f}/{:.3f}\n"]
)
def test_a_sketchs_angles_are_read(read, form):
    track = read(printed(lambda i, t, q, p: form.format(*q.as_euler("ZYX", degrees=True)))).track
    assert (turns_of(track) * TURNS.inv()).magnitude().max() < 1e-4
