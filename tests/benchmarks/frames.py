"""A frame while dragging, from the mouse event to the swap, against an empty OpenGL window."""

import math
import os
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
from benchmarks import pyqtgraph_rings
from benchmarks.tracks import write_log
from driver import handle_pixels
from gimbalscope.formats.text.values import EulerAngles
from gimbalscope.model import rotation
from gimbalscope.model.document import Document
from gimbalscope.model.file import Contents, Place
from gimbalscope.model.links import link_to
from gimbalscope.model.sections.given import GivenRotation, GivenVector
from gimbalscope.model.sections.scene import Node, Scene
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.render.context import offscreen, request_opengl
from gimbalscope.ui import theme
from gimbalscope.ui.widgets.controls import Slider
from gimbalscope.ui.widgets.viewport import Viewport

SIZES = ((1280, 720),)
ROUNDS, FRAMES = 5, 25
_PEER = "The rings in pyqtgraph.opengl"


class Empty(QOpenGLWidget):
    def paintGL(self):
        functions = self.context().functions()
        functions.glClearColor(0.1, 0.1, 0.1, 1)
        functions.glClear(0x4100)


def frame_time(view, step):
    return frame_times(view, step)[0]


def frame_times(view, step):
    """A frame ends when the events are done, and the display server has taken its pixels.

    Returns the seconds on the clock, and those of the processor, which a busy machine disturbs less.
    """
    signal = getattr(view, "frameSwapped", None) or getattr(view, "drawing", None)  # a flat canvas has none
    frames, times = signal and QSignalSpy(signal), []
    processor = time.process_time()
    for frame in range(FRAMES):
        before, start = frames and frames.count(), time.perf_counter()
        step(frame)
        while frames and frames.count() == before:
            QApplication.processEvents()
            if time.perf_counter() - start > 5:
                raise RuntimeError("The drag drew no frame.")
        QApplication.sync()  # any second paint that the same event caused counts too
        times.append(time.perf_counter() - start)
    return statistics.median(times), (time.process_time() - processor) / FRAMES


def drag_time(view, key):
    if callable(key):
        seconds = frame_times(view, lambda frame: key(view.window().workspace, frame))
        view.window().store.end_drag()
        return seconds
    if isinstance(view, Viewport):
        points = handle_pixels(view, key)
        (x, y), target = points[len(points) // 4], view
    else:
        (x, y), target = (
            view.pixels(next(k.at for k in view.diagram().knobs if k.key == key)),
            view.viewport(),
        )
    at = QPoint(round(x), round(y))
    QTest.mousePress(target, Qt.LeftButton, pos=at)

    def step(frame):
        QTest.mouseMove(target, at + QPoint(round(25 * math.cos(frame)), round(25 * math.sin(frame))))

    seconds = frame_times(view, step)
    QTest.mouseRelease(target, Qt.LeftButton, pos=at)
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


def peer_time(window, size):
    """The same window and editors, with pyqtgraph.opengl drawing the view."""

    window.files.adopt("Open", Contents(place=Place("rotation", "gimbal"), document=Document()))
    ours = window.workspace.current_viewport()
    peer = pyqtgraph_rings.view_of(ours)
    ours.parentWidget().layout().addWidget(peer)
    alone(window, size)
    ours.hide()
    QTest.qWait(100)

    def turn(frame):
        with window.store.gesture(peer, dragging=True):
            window.store.edit("Turn", lambda d: rotation.set_value(d, EulerAngles((frame + 1.5, -20, -25))))
        peer.follow()

    seconds = frame_times(peer, turn)
    window.store.end_drag()
    peer.hide()
    ours.show()
    window.hide()
    return seconds


def own_time(window, size, document, place, key):
    window.files.adopt("Open", Contents(place=place, document=document))
    if place.view == "two-ways":
        window.workspace.views["two-ways"].clock.scrub(3)  # the step that draws the most
    alone(window, size)
    while window.store.assets.tasks or window.workspace.busy:
        QApplication.processEvents()
        time.sleep(0.01)
    return drag_time(window.workspace.current_viewport(), key)


def spread(ratios):
    return f"{statistics.median(ratios):.2f}×  ({min(ratios):.2f} to {max(ratios):.2f})"


def run():
    virtual_display.use()
    request_opengl()
    application = QApplication([])
    theme.prepare_application()
    offscreen()
    from gimbalscope.ui.shell.window import MainWindow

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
            lambda w, frame: w.page.clock.scrub((3 * frame + 1) / 200),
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
        "Labs: a step of the stack": (plain, Place("labs", "stack"), "step"),
        "Labs: a polygon's corner": (plain, Place("labs", "polygon"), "3"),
        "Labs: an integral's end": (plain, Place("labs", "integral"), "b"),
        "Labs: a point among spheres": (plain, Place("labs", "occlusion"), "spot"),
    }
    drags = {name: drag for name, drag in drags.items() if os.environ.get("GIMBALSCOPE_DRAGS", "") in name}
    # The peer has a window of its own, since Qt composes any that has held a QOpenGLWidget with OpenGL.
    empty, window, peers_window = Empty(), MainWindow(), MainWindow()
    for size in SIZES:
        times = {name: [] for name in (_PEER, *drags)}
        for name in list(times) * ROUNDS:
            # The machine's speed wanders, so each drag has an empty window of its own just before it.
            window.hide()
            alone(empty, size)
            floor = frame_times(empty, lambda _: empty.update())
            empty.hide()
            times[name].append(
                (
                    peer_time(peers_window, size) if name == _PEER else own_time(window, size, *drags[name]),
                    floor,
                )
            )
        print(
            f"{size[0]}×{size[1]}; an empty frame takes "
            f"{1000 * statistics.median(f[0] for t in times.values() for _, f in t):.1f} ms"
        )
        print(f"  {'':<30}{'on the clock':<26}processor time")
        for name, pairs in times.items():
            clock, processor = ([own[kind] / floor[kind] for own, floor in pairs] for kind in (0, 1))
            print(f"  {name:<30}{spread(clock):<26}{spread(processor)}")

    window.open_workspace("rotation")
    alone(window, SIZES[0])
    QTest.qWait(1000)
    swaps, start = QSignalSpy(window.workspace.current_viewport().drawing), time.process_time()
    QTimer.singleShot(2000, lambda: application.exit())
    application.exec()
    busy = 1000 * (time.process_time() - start)
    print(f"Idle for 2 s: {swaps.count()} frames, {busy:.0f} ms of processor time")
