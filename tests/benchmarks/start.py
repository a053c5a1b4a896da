"""From starting the process to its first frame, and a whole `convert`, each beside the least that it could
cost.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gimbalscope
import virtual_display

BARE = """
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication
from OpenGL import GL

class Bare(QOpenGLWidget):
    def paintGL(self):
        GL.glClearColor(0.1, 0.1, 0.1, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

application, view = QApplication([]), Bare()
view.resize(1440, 860)
view.show()
"""
_UNTIL_A_FRAME = "import os\nview.frameSwapped.connect(lambda: os._exit(0))\napplication.exec()\n"
# The real start-up, with its event loop replaced by one that ends at the first frame.
_OURS = """
import os, sys
sys.argv[1:] = []
from gimbalscope.cli.main import main

def until_a_frame(application, loop):
    window = next(w for w in application.topLevelWidgets() if hasattr(w, "workspace"))
    from PySide6.QtCore import Qt

    def leave():
        application.primaryScreen().grabWindow(window.winId(), 0, 0, 1, 1)  # the server has the pixels
        os._exit(0)

    window.workspace.current_viewport().drawing.connect(leave, Qt.QueuedConnection)
    loop()

class Hook:
    def find_spec(self, name, *_):
        if name == "gimbalscope.ui.shell.window":  # by now the application has loaded Qt itself
            kind = sys.modules["PySide6.QtWidgets"].QApplication
            kind.exec = lambda application, loop=kind.exec: until_a_frame(application, loop)

sys.meta_path.insert(0, Hook())
main()
"""


def race(title, ours, peer, rounds):
    times = ([], [])
    for _ in range(rounds):
        for arguments, taken in zip((ours, peer), times, strict=True):
            with tempfile.TemporaryDirectory() as home:
                start = time.perf_counter()
                environment = os.environ | {"GIMBALSCOPE_HOME": home}
                subprocess.run(
                    [sys.executable, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL
                )
                taken.append(time.perf_counter() - start)
    mine, theirs = map(statistics.median, times)
    print(f"{title}: {1000 * mine:.0f} ms against {1000 * theirs:.0f} ms, {mine / theirs:.2f}×")


def run():
    virtual_display.use()
    compileall.compile_dir(Path(gimbalscope.__file__).parent, quiet=1)  # as pip does on installing
    race("First frame, and a bare window", ["-c", _OURS], ["-c", BARE + _UNTIL_A_FRAME], 9)
    convert = ["-m", "gimbalscope", "convert", "P=10 Y=20 R=30", "--to", "unity"]
    race("convert, and importing numpy", convert, ["-c", "import numpy"], 15)
