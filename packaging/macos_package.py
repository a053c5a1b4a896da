"""The .app, in a .dmg, for the processor of the Mac that builds it."""

import platform
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import frozen
import notices
import smoke
from steps import BUILD, DIST, VERSION, announce, fresh, run, write

DMG = DIST / f"gimbalscope-{VERSION}-macos-{platform.machine()}.dmg"
_APP = "Gimbalscope.app"


def build() -> None:
    frozen.build()
    volume = fresh(BUILD / "dmg")
    run("ditto", frozen.OUTPUT / _APP, volume / _APP)
    for folder in (volume, volume / _APP / "Contents/Resources"):
        write(folder / notices.FILE_NAME, frozen.notices_text())
    # The added file breaks PyInstaller's ad hoc seal, without which Apple silicon runs nothing.
    run("codesign", "--force", "--deep", "--sign", "-", volume / _APP)
    (volume / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "Gimbalscope", "-format", "ULMO", "-srcfolder", volume, DMG)
    announce(DMG)


def prove(*, window: bool) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        volume = fresh(folder / "volume")
        run("hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, DMG)
        try:
            run("ditto", volume / _APP, folder / _APP)
        finally:
            run("hdiutil", "detach", volume)
        run("codesign", "--verify", "--deep", folder / _APP)
        launch = partial(run, folder / _APP / "Contents/MacOS/gimbalscope", cwd=folder)
        smoke.check_resources(folder / _APP / "Contents/Resources/gimbalscope")
        smoke.check_commands(launch, folder)
        if window:
            smoke.check_window(launch, folder, "macos")
