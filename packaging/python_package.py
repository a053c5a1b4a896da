"""The sdist and the wheel."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import smoke
from steps import DIST, ROOT, VERSION, announce, pip_install, program, run, say, tools

WHEEL = DIST / f"gimbalscope-{VERSION}-py3-none-any.whl"
SDIST = DIST / f"gimbalscope-{VERSION}.tar.gz"

_WITHOUT_STREAMS = (
    "import sys; from gimbalscope.cli.desktop import main;"
    "sys.stdin = sys.stdout = sys.stderr = None; sys.exit(main())"
)


def build() -> None:
    # `build` makes the wheel from the sdist, which proves that the sdist is whole.
    run(tools("build", "hatchling"), "-m", "build", "--no-isolation", "--outdir", DIST, ROOT)
    announce(SDIST)
    announce(WHEEL)


def prove(*, window: bool, from_git: bool) -> None:
    if window:
        smoke.use_virtual_display()
    _prove_install(str(WHEEL), "wheel", window=window)
    if from_git:
        _prove_install(f"git+{ROOT.as_uri()}", "git", window=window)


def _prove_install(requirement: str, label: str, *, window: bool) -> None:
    say(f"installing {requirement} into a new environment")
    with TemporaryDirectory() as name:
        folder = Path(name)
        venv = folder / "venv"
        run(sys.executable, "-m", "venv", venv)
        pip_install(venv, requirement)
        outside = partial(run, cwd=folder, env={"PYTHONPATH": ""})
        launch = partial(outside, program(venv, "gimbalscope"))
        smoke.check_resources(next(venv.glob("**/site-packages/gimbalscope")))
        smoke.check_commands(launch, folder)
        if window:
            smoke.check_window(launch, folder, label)
            smoke.check_picture(partial(outside, program(venv, "gimbalscope-window")), folder / "window.png")
            no_console = partial(outside, program(venv, "python"), "-c", _WITHOUT_STREAMS)
            smoke.check_picture(no_console, folder / "no-console.png")
