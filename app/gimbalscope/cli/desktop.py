"""The `gimbalscope-window` program: on Windows it has no console, and so no standard streams."""

import ctypes
import io
import sys

from gimbalscope.cli import main as command

_ERROR_ICON = 0x10


def main() -> int:
    if sys.platform == "win32":
        # Or the task bar would show Python's icon, and group the window with other Python programs.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Gimbalscope")
    complaints = io.StringIO()
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or complaints
    try:
        status = command.main()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    # Qt may be the very thing that failed, so the system shows the message.
    if sys.platform == "win32" and status and complaints.getvalue():
        ctypes.windll.user32.MessageBoxW(None, complaints.getvalue()[-2000:], "Gimbalscope", _ERROR_ICON)
    return status
