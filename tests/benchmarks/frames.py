"""A frame while dragging, from the mouse event to the swap, against an empty OpenGL window."""

import math
import random
import statistics
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication

import virtual_display
from benchmarks.tracks import write_log
from gimbalscope.core.vectors import transform_points
from gimbalscope.formats.values import EulerAngles
from gimbalscope.model.document import Document, GivenRotation, GivenVector, Node, Scene, TrackLink
from gimbalscope.model.links import link_to
from gimbalscope.render.context import offscreen, request_opengl
from gimbalscope.ui import theme
from gimbalscope.ui.widgets.controls import Slider

SIZES = ((1280, 720),)
ROUNDS, FRAMES = 3, 30


class Empty(QOpenGLWidget):
    def paintGL(self):
        functions = self.context().functions()
        functions.glClearColor(0.1, 0.1, 0.1, 1)
        functions.glClear(0x4100)


def frame_time(view, step):
    swaps, times = QSignalSpy(view.frameSwapped), []
    for frame in range(FRAMES):
        before, start = swaps.count(), time.perf_counter()
        step(frame)
        while swaps.count() == before:
            QApplication.processEvents()
            if time.perf_counter() - start > 5:
                raise RuntimeError("The drag drew no frame.")
        QApplication.processEvents()  # any second paint that the same event caused counts too
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def drag_time(view, key):
    if callable(key):
        seconds = frame_time(view, lambda frame: key(view.window().workspace, frame))
        view.window().store.end_drag()
        return seconds
    figure = view.figure()
    handle = next(handle for handle in figure.handles if handle.key == key)
    x, y, _ = figure.pixels(transform_points(handle.clip_from_space, handle.points[len(handle.points) // 4]))
    at = QPoint(round(x), round(y))
    QTest.mousePress(view, Qt.LeftButton, pos=at)

    def step(frame):
        QTest.mouseMove(view, at + QPoint(round(25 * math.cos(frame)), round(25 * math.sin(frame))))

    seconds = frame_time(view, step)
    QTest.mouseRelease(view, Qt.LeftButton, pos=at)
    view.window().store.history.undo()
    return seconds


def alone(widget, size):
    widget.resize(*size)
    widget.show()
    QTest.qWaitForWindowExposed(widget)
    QTest.qWait(100)


def crowded_scene():
    """A thousand small boxes, each a child of an earlier one; dragging the first moves them all."""
    rng, nodes = random.Random(1), [Document().scene.nodes[0]]
    for number in range(2, 1001):
        at = (5, 0, 0) if number == 2 else tuple(rng.uniform(-5, 5) for _ in range(3))
        turn = GivenRotation("math", EulerAngles((rng.uniform(0, 90), 0, 0)))
        node = Node(number, f"Box {number}", GivenVector("math", at), turn, "box")
        first = replace(node, scale=GivenVector("math", (0.15,) * 3))
        nodes.append(first if number == 2 else replace(node, parent=rng.randrange(2, number)))
    return Document(scene=Scene(tuple(nodes)))


def turn_key(workspace, frame):
    slider = workspace.page.list.findChildren(Slider)[0]
    slider.setSliderDown(True)
    slider.setValue(frame + 1)


def fly(workspace, frame):
    workspace.page.pad.moved.emit((130.0 + frame, 70.0))


def scrub(workspace, frame):
    workspace.store.dragging = True
    workspace.go_to(30_000 * frame)


def orbit(workspace, frame):
    viewer = workspace.path_view.viewer
    viewer.set_orbit(viewer.orbit.turned(5, 0), moving=True)


def run():
    virtual_display.use()
    request_opengl()
    application = QApplication([])
    theme.prepare_application()
    offscreen()
    from gimbalscope.model.file import Contents, Place
    from gimbalscope.ui.window import MainWindow

    plain, crowd = Document(), crowded_scene()
    folder = tempfile.TemporaryDirectory()
    write_log(log := Path(folder.name, "log.txt"), 1_000_000)
    million = Document(tracks=(TrackLink(link_to(log)),))
    drags = {
        "Rotation: a ring": (plain, Place("rotation", "gimbal"), "ring:0"),
        "Rotation: the model": (plain, Place("rotation", "gimbal"), "model"),
        "Rotation: the vector": (plain, Place("rotation", "two-ways"), "vector"),
        "Motion: a vector": (plain, Place("motion", "from-to"), "end"),
        "Motion: the timeline": (
            plain,
            Place("motion", "interpolate"),
            lambda w, frame: w.page.slider.setValue(3 * frame + 1),
        ),
        "Motion: a key, with plots": (plain, Place("motion", "interpolate"), turn_key),
        "Motion: the turret": (plain, Place("motion", "turret"), "target"),
        "Motion: the joystick": (plain, Place("motion", "steer"), fly),
        "Hierarchy: a gizmo": (plain, Place("hierarchy"), "move:2"),
        "Hierarchy: 1,000 nodes": (crowd, Place("hierarchy", node=2), "move:2"),
        "Tracks: scrubbing a million": (million, Place("tracks"), scrub),
        "Tracks: orbiting a million": (million, Place("tracks"), orbit),
        "Camera: the probe": (plain, Place("camera"), "probe"),
        "Camera: the camera": (plain, Place("camera"), "camera"),
        "Camera: 1,000 nodes": (crowd, Place("camera"), "camera"),
    }
    empty, window = Empty(), MainWindow()
    for size in SIZES:
        times = {name: [] for name in ("Empty window", *drags)}
        for _ in range(ROUNDS):
            alone(empty, size)
            times["Empty window"].append(frame_time(empty, lambda _: empty.update()))
            empty.hide()
            for name, (document, place, key) in drags.items():
                window.files.adopt("Open", Contents(place=place, document=document))
                alone(window, size)
                while window.store.assets.tasks:
                    QApplication.processEvents()
                    time.sleep(0.01)
                times[name].append(drag_time(window.workspace.current_viewport(), key))
            window.hide()
        print(f"{size[0]}×{size[1]}")
        for name, seconds in times.items():
            median = statistics.median(seconds)
            ratio = median / statistics.median(times["Empty window"])
            print(f"  {name:<30}{1000 * median:6.1f} ms {ratio:5.2f}×")

    alone(window, SIZES[0])
    swaps, start = QSignalSpy(window.workspace.current_viewport().frameSwapped), time.process_time()
    QTimer.singleShot(2000, lambda: application.exit())
    application.exec()
    busy = 1000 * (time.process_time() - start)
    print(f"Idle for 2 s: {swaps.count()} frames, {busy:.0f} ms of processor time")
