import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation as R

from gimbalscope.core import CONVENTIONS
from gimbalscope.explain.statements import LANGUAGES
from gimbalscope.explain.tracks import explain_tracks
from gimbalscope.formats import read_track
from logs import motion, tum
from planted_tracks import car, planted
from support import FAULTS, as_scipy, degrees_apart

TIMES = np.arange(160) / 20
TURNS, PLACES = motion(TIMES)
WORLD, MOUNTING = (
    R.from_euler("ZYX", [35, 10, -20], degrees=True),
    R.from_euler("ZYX", [88, -3, 12], degrees=True),
)


@pytest.fixture
def explain(tmp_path):
    def run(a, b, *more):
        for name, text in (("a.txt", a), ("b.txt", b)):
            (tmp_path / name).write_text(text)
        return explain_tracks(*(read_track(Path(tmp_path, name)) for name in ("a.txt", "b.txt")), *more)

    return run


def text_of(track):
    return tum(track.times + float(track.time_origin), as_scipy(track.wxyz), track.positions)


@pytest.mark.parametrize(
    ("name", "kinds", "words"),
    [
        (
            "outliers",
            ["body-offset", "world-offset", "time-offset"],
            ["yaw 88°, pitch −3°, roll 12°", "35° about Z"],
        ),
        ("lever", ["lever-arm"], ["lever arm of (0.2, 0, 0) m"]),
        ("drift", ["drift"], ["drifts by 0.02 m/s along X"]),
    ],
)
def test_recorded_faults(command, name, kinds, words):
    result = command("explain", FAULTS / "pair_a.txt", FAULTS / f"pair_b_{name}.txt", "--json").json
    (cause,) = result["causes"]
    assert (cause["kinds"], result["ambiguous"], result["scale"]) == (kinds, False, 1)
    assert [part for part in words if part not in cause["message"]] == []
    assert result["time_offset_s"] == pytest.approx(0.137 * (name == "outliers"), abs=0.001)
    assert len(result["outliers"]) / 1139 == pytest.approx(0.02 * (name == "outliers"), abs=0.002)
    assert "e-" not in cause["fix"]


def everything():
    turns = R.from_euler("z", 0.5 * TIMES[:, None], degrees=True) * WORLD * TURNS
    places = 2 * WORLD.apply(PLACES) + turns.apply([0.2, 0, -0.1]) + [1, 2, 3] + TIMES[:, None] * [0, 0.03, 0]
    return turns * MOUNTING, places


@pytest.mark.parametrize(("wanted", "inverted"), [("", False), ("a", True), ("b", True)])
def test_the_fix_runs_and_undoes_everything(explain, wanted, inverted):
    turns, places = everything()
    own = (TURNS.inv(), -TURNS.inv().apply(PLACES)) if inverted else (TURNS, PLACES)
    result = explain(tum(TIMES, *own), tum(TIMES + 100, turns, places), None, None, wanted)
    kinds = ("body-offset", "world-offset", "scale", "lever-arm", "drift", "time-offset")
    assert result.causes[0].kinds == ("inverse",) * inverted + kinds
    names = {"Rotation": R, "np": np, "a": own[0][99], "a_position": own[1][99], "a_time": TIMES[99]}
    names |= {"b": turns[99], "b_position": places[99], "b_time": TIMES[99] + 100}
    fix, right = result.fix_in(result.causes[0], "scipy"), names.get(wanted)
    names["elapsed"] = TIMES[99] - float(fix.split("clock read ")[1].split(".\n")[0])
    exec(fix, names)
    assert degrees_apart(names["a"], names["b"]) < 0.01
    assert [*names["a_position"], names["a_time"]] == pytest.approx(
        [*names["b_position"], names["b_time"]], abs=2e-3
    )
    assert names.get(wanted) is right
    assert result.after.errors.translation.max < 2e-3 < 1 < result.before.errors.translation.rmse
    for language in LANGUAGES:
        assert "mounting_yaw = 88.0" in result.fix_in(result.causes[0], language)


def test_the_fix_for_a_wanted_b_stays_in_the_axes_and_unit_of_a(explain):
    turns, places = WORLD * TURNS * MOUNTING, WORLD.apply(PLACES + TURNS.apply([0.2, 0, 0])) + 1
    x, y, z, w = turns.as_quat().T
    in_unreal = tum(TIMES, R.from_quat(np.column_stack([-x, y, -z, w])), places * (100, -100, 100))
    result = explain(tum(TIMES, TURNS, PLACES), in_unreal, CONVENTIONS["ros"], CONVENTIONS["unreal"], "b")
    names = {"Rotation": R, "np": np, "a": TURNS[50], "a_position": PLACES[50]}
    exec(result.fix_in(result.causes[0], "scipy"), names)
    assert degrees_apart(names["a"], turns[50]) < 0.01
    assert names["a_position"] == pytest.approx(places[50], abs=1e-3)


def test_a_mirrored_world_with_a_lever_arm(explain):
    x, y, z, w = TURNS.as_quat().T
    mirrored = R.from_quat(np.column_stack([-x, y, -z, w]))
    b = tum(TIMES, mirrored, PLACES * (1, -1, 1) + mirrored.apply([0, 0, 1.5]))
    (cause,) = explain(tum(TIMES, TURNS, PLACES), b).causes
    assert cause.kinds == ("axes", "lever-arm")
    assert "For a position, B = (A.x, −A.y, A.z)" in cause.message


def test_noise_alone_is_no_cause(explain):
    noise = np.random.default_rng(1).normal(size=(2, len(TIMES), 3))
    result = explain(
        tum(TIMES, TURNS, PLACES), tum(TIMES, TURNS * R.from_rotvec(noise[0] / 200), PLACES + noise[1] / 100)
    )
    assert (result.causes[0].kinds, result.ambiguous, result.time_offset) == (("same-rotation",), False, 0)


def test_a_poor_fit_is_called_poor(explain):
    result = explain(tum(TIMES, TURNS, PLACES), tum(TIMES, TURNS, motion(3 * TIMES)[1][::-1] ** 2 / 20))
    assert result.ambiguous
    assert "The fit is poor" in result.advice
    assert "poor-fit" in [finding.kind for finding in result.findings]


def test_a_car_is_explained_and_its_hidden_part_named(explain):
    pair = planted(3, car, seconds=15, rates=(20, 20))
    result = explain(text_of(pair.reference), text_of(pair.estimate))
    assert (result.causes[0].kinds, result.ambiguous) == (
        ("body-offset", "world-offset", "lever-arm", "time-offset"),
        False,
    )
    assert [finding.where for finding in result.findings if finding.kind == "unobservable"] == ["lever-arm"]
    assert "in A's body axes. It is unknown along Z." in result.causes[0].message


@pytest.mark.parametrize("scale", [0.1, 0.8])
def test_what_remains_is_measured_at_the_scale_of_the_track_that_is_right(explain, command, tmp_path, scale):
    noise = np.random.default_rng(3).normal(0, 0.02, PLACES.shape)
    a, b = tum(TIMES, TURNS, PLACES), tum(TIMES, WORLD * TURNS, scale * WORLD.apply(PLACES + noise) + 1)
    true = np.sqrt((noise**2).sum(axis=1).mean())
    for wanted, size, kept in (("a", true, "A"), ("b", scale * true, "B"), ("", true, "A")):
        result = explain(a, b, None, None, wanted)
        said = re.search(rf"and ([\d.]+) m at {kept}'s scale", result.causes[0].message)
        assert float(said[1]) == pytest.approx(size, rel=0.02)
        if wanted == "a":
            assert result.after.errors.translation.rmse == pytest.approx(true, rel=0.02)
            assert result.after.paths[0].mean(axis=0) == pytest.approx(PLACES.mean(axis=0), abs=0.05)
    ours, theirs = (each - each.mean(axis=0) for each in (PLACES, scale * (PLACES + noise)))
    ratio = (theirs**2).sum() / (R.align_vectors(ours, theirs)[0].apply(theirs) * ours).sum()
    said = command("compare", tmp_path / "a.txt", tmp_path / "b.txt", "--align", "se3", "--json").json
    (finding,) = (each for each in said["findings"] if each["kind"] == "scale")
    assert f"is {ratio:.3g} times" in finding["message"]


def test_a_right_a_stays_as_it_is_given_even_if_b_is_misread_and_mirrored(explain):
    x, y, z, w = (WORLD * TURNS).as_quat().T
    misread, places = R.from_quat(np.column_stack([w, x, y, z])), 2 * WORLD.apply(PLACES)
    x, y, z, w = TURNS.as_quat().T
    mirrored = R.from_quat(np.column_stack([-x, y, -z, w]))
    for turns, at in ((misread, places), (mirrored, 2 * PLACES * (1, -1, 1) + 1)):
        result = explain(tum(TIMES, TURNS, PLACES), tum(TIMES, turns, at), None, None, "a")
        for path in result.after.paths:
            assert path[9] == pytest.approx(result.before.paths[0][9], abs=2e-3)
        names = {"Rotation": R, "np": np, "b": turns[50], "b_position": at[50]}
        exec(result.fix_in(result.causes[0], "scipy"), names)
        assert degrees_apart(names["b"], TURNS[50]) < 0.01
        assert names["b_position"] == pytest.approx(PLACES[50], abs=2e-3)


def numbers_after(words, text):
    found = re.search(rf"{words}[^(\[]*[(\[]+([^)\]]+)", text)
    return [float(each) for each in found[1].split(",")]


@pytest.mark.parametrize(("seed", "wanted"), [(0, "a"), (1, "b"), (2, "")])
def test_every_length_names_its_scale(explain, seed, wanted):
    random = np.random.default_rng(seed)
    world, mounting = R.random(2, rng=random)
    arm, shift, scale = random.uniform(-0.4, 0.4, 3), random.uniform(-3, 3, 3), random.uniform(0.2, 0.6)
    places = scale * (world.apply(PLACES + TURNS.apply(arm)) + TIMES[:, None] * [0, 0.03, 0]) + shift
    b = tum(TIMES + 7, world * TURNS * mounting, places)
    result = explain(tum(TIMES, TURNS, PLACES), b, None, None, wanted)
    message, fix = result.causes[0].message, result.fix_in(result.causes[0], "scipy")
    factor, whose = (scale, "B") if wanted == "b" else (1, "A")
    assert numbers_after("lever arm of", message) == pytest.approx(factor * arm, abs=5e-4)
    assert re.search(rf"lever arm of \([^)]+\) m at {whose}'s scale", message)
    speed = re.search(rf"drifts by ([\d.]+) m/s at {whose}'s scale", message)
    assert float(speed[1]) == pytest.approx(factor * 0.03, rel=0.01)
    at_start = shift + scale * float(fix.split("clock read ")[1].split(".\n")[0]) * np.array([0, 0.03, 0])
    for said in (numbers_after("shifted by", message), numbers_after("world_shift =", fix)):
        assert said == pytest.approx(at_start, abs=1e-3)
    assert re.search(r"shifted by \([^)]+\) m at B's scale", message)
    assert numbers_after("lever_arm =", fix) == pytest.approx(arm, abs=5e-4)
    notes = {line.split()[0]: line.partition("# ")[2] for line in fix.splitlines() if "  # " in line}
    assert [notes[name] for name in ("lever_arm", "world_shift", "drift_rate")] == [
        "m at A's scale, in A's body axes",
        "m at B's scale",
        "m/s at B's scale",
    ]
    assert result.mounting.position == pytest.approx(factor * arm, abs=5e-4)
    assert degrees_apart(result.mounting.rotation, mounting) < 0.01


@pytest.mark.parametrize("target", ["unreal", None])
def test_the_mounting_is_in_the_axes_and_unit_of_a_whatever_those_of_b(explain, target):
    x, y, z, w = (TURNS * MOUNTING).as_quat().T
    places = (PLACES + TURNS.apply([0.2, 0.1, -0.3])) * (100, -100, 100)
    b = tum(TIMES, R.from_quat(np.column_stack([-x, y, -z, w])), places)
    result = explain(tum(TIMES, TURNS, PLACES), b, CONVENTIONS["ros"], CONVENTIONS.get(target), "a")
    assert "lever arm of (0.2, 0.1, -0.3) m" in result.causes[0].message
    assert "yaw 88°, pitch −3°, roll 12°" in result.causes[0].message
    assert result.mounting.position == pytest.approx((0.2, 0.1, -0.3), abs=1e-3)
    assert degrees_apart(result.mounting.rotation, MOUNTING) < 0.01


def test_ned_against_enu_is_named_and_its_lever_arm_stays_in_the_body_of_a(explain):
    ned, frd = R.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]]), R.from_euler("x", np.pi)
    b = tum(TIMES, ned * TURNS * frd, ned.apply(PLACES + TURNS.apply([0.2, 0.1, -0.3])))
    result = explain(tum(TIMES, TURNS, PLACES), b, None, None, "a")
    assert "One world is ENU" in result.causes[0].message
    assert "lever arm of (0.2, 0.1, -0.3) m" in result.causes[0].message
    assert degrees_apart(result.mounting.rotation, frd) < 0.01


def test_no_mounting_is_given_where_either_track_may_be_the_inverted_one(explain):
    turns, places = (TURNS * MOUNTING).inv(), PLACES + TURNS.apply([0.2, 0, 0])
    result = explain(tum(TIMES, TURNS, PLACES), tum(TIMES, turns, -turns.apply(places)), None, None, "a")
    assert result.mounting is None
    assert "takes A as the world-to-body one" in result.causes[0].message
