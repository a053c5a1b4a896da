"""A seeded walk through the real window. pytest-qt fails it on any exception or Qt warning."""

import os
import random
import re

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication

import calibrations
import clips
import robots
import unity_files
from code_programs import TWO_PART_TURRET
from driver import handle_pixels
from gimbalscope.core import Refused
from gimbalscope.formats.live.sources import open_live
from gimbalscope.model import file
from gimbalscope.model.examples import load_examples
from gimbalscope.render.context import offscreen
from gimbalscope.ui.labs.editors import FunctionEditor
from gimbalscope.ui.shell.catalogue import WORKSPACES
from gimbalscope.ui.shell.preloading import Preloader
from gimbalscope.ui.widgets.basics import LiveText
from gimbalscope.ui.widgets.controls import Chooser, Slider
from gimbalscope.ui.widgets.fields import NumberField
from gimbalscope.ui.widgets.view import views_in
from logs import tum
from models import gltf, written
from support import DATA, ROOT, recorded

STEPS = int(os.environ.get("GIMBALSCOPE_WALK_STEPS", "120"))
TYPED = ["0", "1", "-1", "90", "0.5", "370", "1e-9", "1e14", "1e300", "pi/2", "-", "oops", "179.9999", "2000"]
FUNCTIONS = ["1/x", "0", "1", "-x", "exp(x)", "x^99", "1e-200*x", "sin(1e5*x)", "log(x)", "(", "1e50*x^2"]
PASTES = [case["text"] for case in recorded("pastes.json")["cases"]] + [
    "1 2",
    "0 0 0 0",
    "1 0 0 0 1 0 0 0 -1",
    "0 90 0",
]


PROGRAMS = [case["code"] for case in recorded("code/code.json")["cases"]] + [TWO_PART_TURRET]
CONSOLE = DATA / "faults/turret.log"
SERIES = [CONSOLE.read_text(), tum(), *calibrations.ALL[:3]]


def every_kind_of_file(folder):
    angles = clips.waves(3, 40)
    return [
        folder / "walk.gimbal",
        CONSOLE,
        written(folder, gltf()),
        written(folder, tum(), "a.txt"),
        written(folder, "1,2\n", "b.csv"),
        written(folder, robots.ARM, "arm.urdf"),
        written(folder, robots.short_recording("mcap"), "run.mcap"),
        written(folder, robots.flight_log(), "flight.ulg"),
        written(folder, clips.bvh_text(angles), "wave.bvh"),
        written(folder, clips.glb_bytes({"wave": angles}), "wave.glb"),
        unity_files.project(folder / "unity"),
        calibrations.RIG_FILE,
        *sorted((ROOT / "packaging/samples").glob("*.[fx]*")),
    ]


@pytest.fixture
def nothing_outside(qapp, monkeypatch):
    """Dialogs and menus are closed as they open, and only the walk's own console can be followed."""

    def open_console_only(address):
        if address != str(CONSOLE):
            raise Refused("live", "The walk opens no port, device or log but its own.")
        return open_live(address)

    monkeypatch.setattr("gimbalscope.ui.tracks.live.open_live", open_console_only)
    timer = QTimer(interval=30)
    timer.timeout.connect(close_popups)
    timer.start()
    yield
    timer.stop()


def close_popups():
    if widget := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        widget.close()


def one_step(user, rng, files):
    from gimbalscope.ui.code.editor import CodeEditor
    from gimbalscope.ui.widgets.board import Board
    from gimbalscope.ui.widgets.plot import Plot
    from gimbalscope.ui.widgets.viewport import Viewport

    def any_of(*kinds):
        user.settle()
        shown = [w for kind in kinds for w in user.window.findChildren(kind) if w.isVisible()]
        return rng.choice(shown) if shown else None

    action = rng.choice(
        ["type"] * 4
        + ["click"] * 3
        + ["drag"] * 3
        + ["choose"] * 2
        + ["slide", "paste", "undo", "example", "new", "function", "open", "workspace"]
        + ["program", "series", "edit code", "key", "open", "follow", "help"]
    )
    if action == "type" and (field := any_of(NumberField)):
        user.type(field, rng.choice(TYPED), rng.choice([Qt.Key_Return, Qt.Key_Tab, Qt.Key_Escape]))
    elif action == "function" and (editor := any_of(FunctionEditor)):
        user.type(editor.title, rng.choice(FUNCTIONS))
    elif action == "click":
        user.click(any_of(QAbstractButton))
    elif action == "drag":
        view = any_of(Viewport, Board, Plot) or user.workspace.current_viewport()
        # Beside a widened panel, the view scrolls and reaches past the window.
        width = min(view.width(), user.window.width() - view.mapTo(user.window, QPoint()).x())
        start = (rng.uniform(0, width), rng.uniform(0, view.height()))
        if isinstance(view, Viewport) and (keys := [handle.key for handle in view.figure().handles]):
            start = rng.choice(list(handle_pixels(view, rng.choice(keys))))
        elif isinstance(view, Board) and (knobs := view.diagram().knobs):
            start = view.pixels(rng.choice(knobs).at)
        if 0 < start[0] < width - 1 and 0 < start[1] < view.height():
            user.drag(
                view,
                start,
                *[(rng.uniform(-50, width - 2), rng.uniform(-15, view.height() + 15)) for _ in range(2)],
            )
    elif action == "choose" and (chooser := any_of(Chooser)).isEnabled():
        assert chooser.count(), f"{chooser.accessibleName()} is shown with nothing to choose"
        chooser.activated.emit(rng.choice([i for i in range(chooser.count()) if chooser.itemText(i)]))
    elif action == "slide" and (slider := any_of(Slider)):
        user.click(slider, (rng.uniform(1, slider.width() - 2), 10))
    elif action == "paste":
        user.paste(rng.choice(PASTES))
    elif action in ("program", "series"):
        user.paste(rng.choice(PROGRAMS if action == "program" else SERIES))
    elif action == "edit code" and (editor := any_of(CodeEditor)):
        user.click(editor.viewport(), (rng.uniform(5, 200), rng.uniform(5, 120)))
        user.key(rng.choice([Qt.Key_Backspace, Qt.Key_Minus, Qt.Key_9, Qt.Key_ParenLeft, Qt.Key_Return]))
    elif action == "key":
        user.key(
            rng.choice([Qt.Key_F10, Qt.Key_F8, Qt.Key_F6]), rng.choice([Qt.NoModifier, Qt.ShiftModifier])
        )
    elif action == "follow":
        user.window.tracks().follow(str(CONSOLE))
    elif action == "help":
        rng.choice([user.window.show_welcome, user.window.search])()
    elif action == "new":
        user.key(Qt.Key_N, Qt.ControlModifier)
    elif action == "open":
        user.window.files.open_all(rng.sample(files, rng.choice([1, 1, 2])))
    elif action == "workspace":
        user.key(Qt.Key_1 + rng.randrange(len(WORKSPACES)), Qt.ControlModifier)
    elif action == "undo":
        user.undo()
    elif action == "example":
        user.window.files.adopt("Open", rng.choice(list(load_examples().values())))


def labels_in_views(user):
    for view in views_in(user.workspace):
        if view.isVisible() and (source := getattr(view, "figure", None) or getattr(view, "diagram", None)):
            yield from (label.text for label in source().labels)


@pytest.mark.parametrize("seed", os.environ.get("GIMBALSCOPE_WALK_SEEDS", "1 card-idle").split())
def test_nothing_breaks_and_nothing_is_lost(nothing_outside, open_window, qtbot, tmp_path, monkeypatch, seed):
    if seed.startswith("card"):  # the views reach the window as they do with a graphics card
        monkeypatch.setattr(offscreen(), "is_software", False)
    user = open_window()
    if seed.endswith("idle"):  # workspaces are built meanwhile, and frames come as they do for a user
        monkeypatch.setattr(offscreen(), "is_watched", True)
        Preloader(user.window)
    rng, first, path = random.Random(seed), user.store.document, tmp_path / "walk.gimbal"
    user.store.history.setUndoLimit(0)
    files = every_kind_of_file(tmp_path)
    blemishes = {}  # gathered, so that a long walk reports them all
    for step in range(STEPS):
        one_step(user, rng, files)
        close_popups()
        # A file that arrives changes the workspace, which would leave the next step to chance.
        qtbot.waitUntil(
            lambda: not any("Reading" in task.title for task in user.store.assets.tasks), timeout=300_000
        )
        words = "\n".join([user.words(), *labels_in_views(user)])
        shown = [w for w in user.window.findChildren(LiveText) if w.isVisible()]
        squashed = [w.text() for w in shown if w.height() < w.sizeHint().height()]
        for text in squashed[:1] + re.findall(r".*(?:\bnan\b|(?<!np\.)\binf\b|[-−]0\.0+\b).*", words):
            if blemishes.setdefault(text, step) == step:
                print(f"Step {step}, {user.workspace.name} {user.workspace.view}: {text!r}", flush=True)
        file.save(path, file.Contents(document=user.store.document))
        assert file.load(path).document == user.store.document
    user.store.assets.cancel()
    user.window.hide()
    qtbot.waitUntil(lambda: not user.workspace.busy, timeout=60_000)
    user.store.history.setIndex(0)
    assert user.store.document == first
    assert blemishes == {}
