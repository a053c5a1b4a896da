"""The longest time for which a paste, a load, a switch of workspace or an autosave holds the window."""

import gc
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

import calibrations
import clips
import robots
import virtual_display
from benchmarks.consoles import write_console
from benchmarks.frames import SIZES, Empty, alone, frame_time
from benchmarks.tracks import write_log
from code_programs import TWO_PART_TURRET
from gimbalscope.render.context import offscreen, request_opengl
from gimbalscope.ui import theme
from gimbalscope.ui.shell.catalogue import WORKSPACES
from gimbalscope.ui.shell.preloading import Preloader
from models import written

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def longest_pause(window, action):
    """Between two turns of the event loop, until the window has been at rest for a moment."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    moments, busy_at = [time.perf_counter()], [time.perf_counter()]

    def turn():
        moments.append(time.perf_counter())
        is_preparing = any(each.isActive() for each in window.findChildren(Preloader, options=_DIRECT))
        if window.store.assets.tasks or window.workspace.busy or is_preparing or len(moments) < 5:
            busy_at[0] = moments[-1]
        if moments[-1] - busy_at[0] > 0.3:
            loop.quit()

    timer.timeout.connect(turn)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    return max(later - earlier for earlier, later in pairwise(moments))


def actions(window, folder):
    yield "Preparing the other workspaces", lambda: Preloader(window)
    for visit in ("First", "Later"):
        for name in WORKSPACES:
            yield f"{visit} switch to {name}", lambda name=name: window.open_workspace(name)
    write_console(console := folder / "Player.log", 5_000)
    write_log(log := folder / "log.txt", 1_000_000)
    pastes = {
        "a value": "(-0.24479, -0.18215, 0.36758, 0.87851)",
        "a class": TWO_PART_TURRET,
        "5,000 messages": console.read_text(),
    }
    for title, text in pastes.items():
        yield "", lambda: window.open_workspace("rotation")
        yield f"Paste {title}", lambda text=text: window.paste(text)
    files = {
        "a million poses": log,
        "a bag": written(folder, robots.short_recording("mcap"), "run.mcap"),
        "a URDF": written(folder, robots.ARM, "arm.urdf"),
        "a clip": written(folder, clips.bvh_text(clips.waves(30, 1000)), "wave.bvh"),
        "a calibration": calibrations.RIG_FILE,
    }
    for title, path in files.items():
        yield f"Open {title}", lambda path=path: window.files.open(path)
    yield "Autosave", window.files.recovery.write


def run():
    virtual_display.use()
    request_opengl()
    _application = QApplication([])
    theme.prepare_application()
    offscreen()
    from gimbalscope.ui.shell.window import MainWindow

    with tempfile.TemporaryDirectory() as folder:
        empty, window = Empty(), MainWindow(Path(folder))
        alone(empty, SIZES[0])
        floor = frame_time(empty, lambda _: empty.update())
        empty.hide()
        alone(window, SIZES[0])
        print(f"An empty frame takes {1000 * floor:.1f} ms")
        offscreen().is_watched = True  # these two as the application does
        gc.freeze()
        for title, action in actions(window, Path(folder)):
            pause = longest_pause(window, action)
            if title:
                print(f"{title:32}{1000 * pause:6.0f} ms{pause / floor:6.1f}×", flush=True)
        window.close()
