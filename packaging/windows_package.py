"""The Windows installer, built on Linux."""

import io
import shutil
import zipfile

import frozen
import notices
import python_package
import windows_runtime
from steps import (
    BUILD,
    DIST,
    HERE,
    PROJECT,
    VERSION,
    announce,
    fresh,
    megabytes,
    need_programs,
    run,
    say,
    tools,
    tools_site,
    write,
)

INSTALLER = DIST / f"gimbalscope-{VERSION}-windows-x64-setup.exe"
RUNTIME = "gimbalscope-runtime"


def _launcher(stub: str, interpreter: str, entry_point: str) -> bytes:
    """The kind of program that pip writes, except that it finds Python beside itself."""
    module, function = entry_point.split(":")
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", f"from {module} import {function}\nraise SystemExit({function}())\n")
    shebang = f"#!<launcher_dir>\\{RUNTIME}\\{interpreter}\n"
    return (tools_site() / "distlib" / stub).read_bytes() + shebang.encode() + script.getvalue()


def build() -> None:
    need_programs({"makensis": "nsis", "objdump": "binutils"})
    python_package.build()
    frozen.draw_icons()
    tools("distlib")
    say("assembling Python for Windows")
    payload = fresh(BUILD / "windows")
    others = windows_runtime.assemble(payload / RUNTIME)
    for table, stub, python in (
        ("scripts", "t64.exe", "python.exe"),
        ("gui-scripts", "w64.exe", "pythonw.exe"),
    ):
        for name, entry_point in PROJECT[table].items():
            write(payload / f"{name}.exe", _launcher(stub, python, entry_point))
    others.append(notices.of_package("distlib", tools_site()))
    write(payload / notices.FILE_NAME, notices.text(payload / RUNTIME / "Lib/site-packages", others))
    shutil.copy(BUILD / "icons/gimbalscope.ico", payload)
    say(f"packing {megabytes(payload):.0f} MB")
    kibibytes = round(megabytes(payload) * 1e6 / 1024)
    values = {"VERSION": VERSION, "PAYLOAD": payload, "KIBIBYTES": kibibytes, "OUTPUT": INSTALLER}
    run(
        "makensis",
        "-WX",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "windows/installer.nsi",
    )
    announce(INSTALLER)
