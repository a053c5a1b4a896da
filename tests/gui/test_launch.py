"""The real process, from its command line."""

import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

import virtual_display
from gimbalscope.cli import system
from gimbalscope.model import file
from support import ROOT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about X11 and Mesa")


@pytest.fixture
def launch(qapp, tmp_path):
    def run(*words, program=(sys.executable, "-m", "gimbalscope"), **environment):
        environment = os.environ | {"GIMBALSCOPE_HOME": str(tmp_path / "home")} | environment
        present = {name: value for name, value in environment.items() if value is not None}
        return subprocess.run(
            [*program, *words], env=present, cwd=tmp_path, capture_output=True, text=True, timeout=120
        )

    return run


def colours_in_the_middle(path):
    image = QImage(str(path))
    width, height = image.width(), image.height()
    return len(
        {
            image.pixel(x, y)
            for x in range(width * 4 // 10, width * 6 // 10, 3)
            for y in range(height // 5, height // 2, 3)
        }
    )


@pytest.mark.parametrize(
    "flags", [("--convention", "unity", "--paste", "-0.2,-0.1,0.3,0.9"), ("--example", "pinhole")]
)
def test_screenshot_shows_the_viewport_and_touches_nothing(launch, tmp_path, flags):
    result = launch(*flags, "--screenshot", "out.png")
    assert result.returncode == 0, result.stderr
    assert colours_in_the_middle(tmp_path / "out.png") > 200
    assert [path.name for path in tmp_path.iterdir()] == ["out.png"]


@pytest.mark.parametrize(
    ("words", "environment", "says"),
    [
        (["missing.gimbal"], {}, "Cannot read"),
        (["--paste", "1 2"], {}, "Found 2 numbers"),
        (["--example", "nope"], {}, "gimbal-lock"),
        (["--record", "out.mp4"], {}, ".gif or .webp"),
        pytest.param([], {"DISPLAY": None}, "xvfb-run", marks=linux_only),
        pytest.param([], {"DISPLAY": "not a display"}, "xvfb-run", marks=linux_only),
        pytest.param([], {"QT_XCB_GL_INTEGRATION": "none"}, "graphics driver", marks=linux_only),
        pytest.param([], {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "needs OpenGL 3.3", marks=linux_only),
        pytest.param(
            [], {"DISPLAY": None, "QT_QPA_PLATFORM": "offscreen"}, "needs OpenGL 3.3", marks=linux_only
        ),
    ],
)
def test_trouble_gives_a_message_not_an_abort(launch, tmp_path, words, environment, says):
    result = launch(*words, "--screenshot", "out.png", **environment)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert says in result.stderr
    assert not (tmp_path / "out.png").exists()


def test_record_saves_a_film_or_says_that_nothing_plays(launch, tmp_path):
    result = launch("--example", "order-matters", "--record", "out.gif", "--record-fps", "5")
    assert (result.returncode, result.stderr, "Saved the film as out.gif" in result.stdout) == (0, "", True)
    assert colours_in_the_middle(tmp_path / "out.gif") > 20
    result = launch("--workspace", "hierarchy", "--record", "none.gif")
    assert (result.returncode, "Nothing plays here" in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["out.gif"]


@linux_only
def test_a_display_without_glx_draws_through_egl(launch, tmp_path):
    result = launch(
        "--screenshot", "out.png", DISPLAY=virtual_display.start("1280x720x24", "-extension", "GLX")
    )
    assert result.returncode == 0, result.stderr
    assert colours_in_the_middle(tmp_path / "out.png") > 200


@linux_only
def test_a_missing_library_names_its_package(qapp, command, monkeypatch):
    monkeypatch.setattr(system, "_loads", lambda library: "icccm" not in library)
    result = command()
    assert (result.status, result.err.splitlines()[-1]) == (
        1,
        "On Debian or Ubuntu: sudo apt-get install libxcb-icccm4",
    )


def test_work_outlives_a_crash(qapp, qtbot, open_window, tmp_path):
    environment = os.environ | {"GIMBALSCOPE_HOME": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-m", "gimbalscope", "--paste", "11 22 33"], env=environment
    ) as process:
        try:
            qtbot.waitUntil((tmp_path / "work-1.gimbal").exists, timeout=60_000)
        finally:
            process.kill()
    assert file.load(tmp_path / "work-1.gimbal").origin.modified
    assert open_window(tmp_path).text("Euler pitch") == "22.000°"


def test_the_installed_package_has_its_command_and_resources(launch, tmp_path):
    target = tmp_path / "installed"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, ROOT], check=True
    )
    where = launch(
        program=(sys.executable, "-c", "from gimbalscope.resources import *; print(resource(''))"),
        PYTHONPATH=str(target),
    )
    assert where.stdout.startswith(str(target))
    (script,) = (path for path in target.glob("*/gimbalscope*") if path.stem == "gimbalscope")
    result = launch(
        "--example", "gimbal-lock", "--screenshot", "out.png", program=(script,), PYTHONPATH=str(target)
    )
    assert result.returncode == 0, result.stderr
    assert colours_in_the_middle(tmp_path / "out.png") > 200


@linux_only
def test_a_driver_without_multisampling_still_draws(launch, tmp_path):
    result = launch("--workspace", "camera", "--screenshot", "out.png", GALLIUM_DRIVER="softpipe")
    assert (result.returncode, result.stderr) == (0, "")
    assert colours_in_the_middle(tmp_path / "out.png") > 100


def patched(patch):
    return (
        sys.executable,
        "-c",
        f"import sys\n{patch}\nfrom gimbalscope.cli.main import main\nsys.exit(main())",
    )


@pytest.mark.parametrize("workspace", ["rotation", "camera"])
def test_a_failure_in_drawing_fails_the_screenshot(launch, tmp_path, workspace):
    patch = (
        "from gimbalscope.render.context import Offscreen as O; O.paint = O.picture = lambda *_, **__: 1 / 0"
    )
    result = launch("--workspace", workspace, "--screenshot", "out.png", program=patched(patch))
    assert (result.returncode, "ZeroDivisionError" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )
    assert not (tmp_path / "out.png").exists()


@linux_only
def test_pyopengl_on_another_library_than_qts_is_a_message(launch):
    """As on Windows, where Qt falls back to its own software OpenGL."""
    result = launch("--screenshot", "out.png", PYOPENGL_PLATFORM="osmesa")
    assert (result.returncode, "PyOpenGL cannot use it" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )
