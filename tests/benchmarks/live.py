"""1,000 Unity messages a second, sent by another process to a loopback port and followed in the window.

It runs for a minute. GIMBALSCOPE_LIVE_SECONDS=600 gives the ten minutes of the manual.
"""

import os
import resource
import statistics
import subprocess
import sys
import time

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

import virtual_display
from benchmarks.frames import SIZES, Empty, alone, frame_time
from gimbalscope.render.context import offscreen, request_opengl
from gimbalscope.ui import theme
from streams import free_port

RATE, PARTS = 1000, 10
# Each line holds the moment at which it was sent, on the clock that all processes share.
_SENDER = """
import math, socket, sys, time
port, count, rate = map(int, sys.argv[1:])
out, start = socket.socket(type=socket.SOCK_DGRAM), time.monotonic()
for frame in range(count):
    time.sleep(max(start + frame / rate - time.monotonic(), 0))
    a = frame / rate / 2
    line = (
        f"frame {frame} t={time.monotonic():.6f} "
        f"rot=(0.00000, {math.sin(a):.5f}, 0.00000, {math.cos(a):.5f}) "
        f"pos=({-3 * math.cos(2 * a):.3f}, {math.sin(3 * a):.3f}, {3 * math.sin(2 * a):.3f})\\n"
        "UnityEngine.Debug:Log (object)\\n"
    )
    out.sendto(line.encode(), ("127.0.0.1", port))
"""


def run():
    seconds = int(os.environ.get("GIMBALSCOPE_LIVE_SECONDS", "60"))
    virtual_display.use()
    request_opengl()
    application = QApplication([])
    theme.prepare_application()
    offscreen()
    from gimbalscope.ui.shell.window import MainWindow

    empty, window = Empty(), MainWindow()
    alone(empty, SIZES[0])
    floor = frame_time(empty, lambda _: empty.update())
    empty.hide()
    alone(window, SIZES[0])
    workspace, port, frames = window.tracks(), free_port(), []
    workspace.follow(f"udp:{port}")

    def note_frame():
        if workspace.viewed:
            frames.append((time.monotonic(), time.process_time(), workspace.index))

    workspace.path_view.drawing.connect(note_frame, Qt.QueuedConnection)  # once it is drawn
    sender = subprocess.Popen([sys.executable, "-c", _SENDER, *map(str, (port, seconds * RATE, RATE))])
    timer = QTimer(interval=500)
    timer.timeout.connect(lambda: sender.poll() is None or QTimer.singleShot(1500, application.exit))
    timer.start()
    application.exec()

    track = workspace.viewed.track
    shown_at, busy, newest = np.array(frames).T
    sent_at = track.times + float(track.time_origin)
    print(f"{len(track):,} of {seconds * RATE:,} poses; an empty frame takes {1000 * floor:.1f} ms")
    print("  part   frame   processor   × empty   from sending to the screen, in frames: median, 99 %")
    for part, poses in enumerate(np.array_split(np.arange(RATE, len(track)), PARTS)):
        first = np.searchsorted(newest, poses)  # the frame that first shows each pose
        span = slice(first[0], first[-1] + 1)
        frame = statistics.median(np.diff(shown_at[span]))
        waits = (shown_at[first] - sent_at[poses]) / frame
        print(
            f"  {part + 1:4}{1000 * frame:6.1f} ms{1000 * np.median(np.diff(busy[span])):8.1f} ms"
            f"{frame / floor:10.2f}   {np.median(waits):.1f}, {np.quantile(waits, 0.99):.1f}"
        )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
