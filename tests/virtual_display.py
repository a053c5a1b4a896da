"""A private X server, so that tests and benchmarks have real OpenGL and leave the desktop alone."""

import os
import shutil
import subprocess
import sys


def start(screen="1600x1000x24", *options):
    """Returns the display's name. The server ends with this process."""
    if not shutil.which("Xvfb"):
        raise RuntimeError("The GUI tests need Xvfb. `python3 dev.py test` installs it.")
    reader, writer = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-screen",
        "0",
        screen,
        "-nolisten",
        "tcp",
        "-noreset",
        *options,
    ]
    # A watcher ends the server once this process is gone, which closes `_lifeline`. Any sooner,
    # and Qt would die of the lost connection.
    watched, _lifeline = os.pipe()
    watcher = f'("$@" & exec {writer}>&-; read -u {watched}; kill $!) >/dev/null 2>&1 &'
    subprocess.run(["bash", "-c", watcher, "-", *command], pass_fds=[writer, watched], check=True)
    os.close(watched)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        number = pipe.readline().strip()
    if not number:
        raise RuntimeError(f"Xvfb did not start: {' '.join(command)}")
    return f":{number}"


def use():
    """On Linux, points Qt at a private server. Elsewhere the desktop is used."""
    if sys.platform == "linux":
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.update(DISPLAY=start(), QT_QPA_PLATFORM="xcb")
