"""The checks that every installed copy must pass, however it got there."""

import json
import math
import struct
from collections.abc import Callable
from pathlib import Path
from runpy import run_path

from steps import BUILD, DEV, PACKAGE, ROOT, VERSION, WORKSPACES, Word, fresh, require, write

# Runs the installed program with these arguments, and returns what it printed.
Launch = Callable[..., str]

_QUARTER_TURN_LOG = "time (s),x,y,z,qx,qy,qz,qw\n0,0,0,0,0,0,0,1\n1,1,2,3,0,0,0.70710678,0.70710678\n"


def _is_quarter_turn(quaternion: dict[str, float], axis: str) -> bool:
    expected = {part: math.sqrt(0.5) if part in ("w", axis) else 0.0 for part in "wxyz"}
    return all(math.isclose(quaternion[part], expected[part], abs_tol=1e-7) for part in "wxyz")


def check_commands(launch: Launch, folder: Path) -> None:
    """`folder` is the program's working directory."""
    require(launch("--version").strip() == f"gimbalscope {VERSION}", f"the version is {VERSION}")
    commands = run_path(str(PACKAGE / "cli/commands/__init__.py"))["COMMANDS"]
    require(all(f"gimbalscope {name}" in launch(name, "--help") for name in commands), "each command loads")

    converted = json.loads(launch("convert", "P=0 Y=90 R=0", "--to", "unity", "--json"))
    require(_is_quarter_turn(converted["quaternion"], "y"), "convert: Unreal's yaw is a turn about Unity's Y")

    write(folder / "a log.csv", _QUARTER_TURN_LOG)
    log = json.loads(launch("inspect", "a log.csv", "--json"))
    ends_right = log["last"]["position"] == [1, 2, 3] and _is_quarter_turn(log["last"]["quaternion"], "z")
    require(log["count"] == 2 and ends_right, "inspect: a log's count and last pose")

    expected = len(list((ROOT / "resources/examples").glob("*.gimbal")))
    require(len(json.loads(launch("examples", "--json"))) == expected, f"all {expected} examples load")


def check_resources(package: Path) -> None:
    source, shipped = ROOT / "resources", package / "_resources"
    files = [file.relative_to(source) for file in source.rglob("*") if file.is_file()]
    wrong = [
        str(file)
        for file in files
        if not (shipped / file).is_file() or _text(shipped / file) != _text(source / file)
    ]
    require(not wrong, f"all {len(files)} resources are shipped {' '.join(wrong)}")


def _text(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")  # git may have changed the line ends


def check_picture(launch: Launch, picture: Path, *arguments: Word) -> None:
    """`picture` lies in the program's working directory."""
    picture.unlink(missing_ok=True)
    launch(*arguments, "--screenshot", picture.name)
    png = picture.read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    # A blank picture packs far smaller.
    require(width >= 800 and len(png) > 40_000, f"{picture.name} is drawn, {width}x{height}")


def check_window(launch: Launch, folder: Path, label: str) -> None:
    """Opens each workspace on its first example, and keeps the pictures in build/pictures/`label`."""
    examples = json.loads(launch("examples", "--json"))
    kept = fresh(BUILD / "pictures" / label)
    for workspace in WORKSPACES:
        names = [example["name"] for example in examples if example["workspace"] == workspace]
        picture = folder / f"{workspace}.png"
        check_picture(launch, picture, "--workspace", workspace, *(["--example", names[0]] if names else []))
        write(kept / picture.name, picture.read_bytes())


def use_virtual_display() -> None:
    """On Linux, a private X server that lasts as long as this process. Elsewhere, the desktop."""
    DEV["prepare_system"](window=True, virtual_display=True)
    run_path(str(ROOT / "tests/virtual_display.py"))["use"]()


def a_document() -> bytes:
    return min((ROOT / "resources/examples").glob("*.gimbal")).read_bytes()
