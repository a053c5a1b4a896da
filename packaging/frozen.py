"""Freezes the wheel with PyInstaller, for the system that this runs on."""

import platform
import sys
import sysconfig
from pathlib import Path

import notices
import python_package
from steps import BUILD, DEV, HERE, TOOLS, fresh, pip_install, run, say, tools, tools_site

OUTPUT = BUILD / "frozen"


def draw_icons() -> None:
    DEV["prepare_system"](window=True, virtual_display=False)
    run(tools("PySide6-Essentials"), HERE / "icons.py")


def build() -> None:
    python_package.build()
    draw_icons()
    python = tools("pyinstaller", python_package.WHEEL)
    pip_install(TOOLS, "--force-reinstall", "--no-deps", python_package.WHEEL)
    say("freezing")
    folders = ("--distpath", fresh(OUTPUT), "--workpath", fresh(BUILD / "pyinstaller"))
    run(python, "-m", "PyInstaller", *folders, HERE / "gimbalscope.spec")


def notices_text() -> str:
    python_licence = Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    others = [
        notices.from_files(f"Python {platform.python_version()}", [python_licence]),
        notices.of_package("pyinstaller", tools_site()),
    ]
    if sys.platform == "linux":
        debian_copies = sorted(Path("/usr/share/doc").glob("libicu[0-9]*/copyright"))
        others.append(notices.from_files("ICU, as part of Qt (the text is Debian's)", debian_copies[-1:]))
    return notices.text(tools_site(), others)
