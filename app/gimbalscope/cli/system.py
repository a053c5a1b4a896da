"""What the window needs from a Linux system. Standard library only: dev.py runs this file too."""

import ctypes
import os
import shutil
import subprocess

# Library -> its Debian package. Qt aborts the process when one is absent.
_QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-glx.so.0": "libxcb-glx0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_DEBIAN_EXTRAS = {"Mesa's OpenGL drivers": "libgl1-mesa-dri", "a font": "fonts-dejavu-core"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries(*, x11: bool = True) -> dict[str, str]:
    """Each absent library with its Debian package."""
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if x11 else {})
    return {library: package for library, package in needed.items() if not _loads(library)}


def missing_drivers_and_fonts() -> dict[str, str]:
    """What a bare Debian lacks and no library check reveals. Empty on other systems."""
    if not shutil.which("dpkg-query"):
        return {}
    query = ["dpkg-query", "--show", "--showformat=${Package} ${Status}\n", *_DEBIAN_EXTRAS.values()]
    listing = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    return {
        what: package
        for what, package in _DEBIAN_EXTRAS.items()
        if f"{package} install ok installed" not in listing
    }


def window_obstacle() -> str | None:
    """Why Qt could not start here, with the remedy; None if nothing is known to be wrong."""
    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    x11 = platform == "xcb" and not os.environ.get("WAYLAND_DISPLAY")
    if x11 and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open the window on: DISPLAY and WAYLAND_DISPLAY are not set.\n"
            "Start Gimbalscope from a desktop, connect with `ssh -X`, or put `xvfb-run -a` before the "
            "command. Commands such as `convert` and `project` need no display."
        )
    if missing := missing_libraries(x11=x11):
        return (
            f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
        )
    return None
