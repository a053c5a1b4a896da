from argparse import ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from gimbalscope.cli.facing_flags import (
    add_facing_flags,
    asks_facing,
    facing_keys,
    facing_rows,
)
from gimbalscope.cli.input_files import advice_on_columns, opened
from gimbalscope.cli.parsing import Parser, table
from gimbalscope.cli.reading_flags import add_reading_flags, reading_options
from gimbalscope.core import CONVENTIONS, Refused
from gimbalscope.explain.inspection import inspect
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.importers import read_driven_robot
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.formats.scenes.posing import at_time, clip_named, with_joints
from gimbalscope.formats.tracks.track_file import TrackOptions


def _joint(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    try:
        return name, float(value)
    except ValueError:
        raise ArgumentTypeError(f"“{text}” is not NAME=VALUE, such as elbow=0.5") from None


def _posed(asset: Asset, arguments: Namespace) -> Asset:
    if arguments.joint_states:
        asset = read_driven_robot(asset, arguments.joint_states)
    if arguments.clip is not None or arguments.time is not None:
        clip = clip_named(asset, arguments.clip)
        asset = at_time(asset, clip, clip.start if arguments.time is None else arguments.time)
    return with_joints(asset, dict(arguments.joint)) if arguments.joint else asset


def configure(parser: Parser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a log, a workbook, a camera set or its folder, a model or a calibration; - is standard input",
    )
    parser.add_convention(
        "--to", "target", "the engine whose gimbal lock to look for; default: the log's own"
    )
    add_reading_flags(parser)
    scenes = parser.add_argument_group("posing a scene")
    scenes.add_argument(
        "--time", type=float, metavar="S", help="seconds on its time line; default: the rest pose"
    )
    scenes.add_argument("--joint-states", type=Path, metavar="BAG", help="its joint states move a URDF")
    scenes.add_argument(
        "--joint", action="append", default=[], type=_joint, metavar="NAME=VALUE", help="in radians or metres"
    )
    add_facing_flags(parser)
    parser.add_argument("--json", action="store_true")


def run(arguments: Namespace) -> int:
    is_posed = arguments.time is not None or arguments.clip is not None or arguments.joint
    with opened(arguments.file) as (source, found), advice_on_columns():
        is_model = found.yields in ("scene", "mesh")
        if asks_facing(arguments) and not is_model:
            raise Refused("flags", f"--facing needs a model with a mesh, and {source.name} is {found.title}.")
        if is_posed and found.yields == "track" and not found.scene_reader:
            raise Refused(
                "flags", f"--time, --clip and --joint pose a scene, and {source.name} is {found.title}."
            )
        report = inspect(
            source,
            found,
            TrackOptions(**reading_options(arguments)),
            as_log=is_model and bool(arguments.channel) and not asks_facing(arguments),
            engine=CONVENTIONS.get(arguments.target),
            pose=partial(_posed, arguments=arguments) if is_posed or is_model else None,
        )
        model = report.model
        if arguments.json:
            text = to_json(report.to_json() | (facing_keys(model, arguments) if model else {}))
        else:
            text = table(report.to_facts() + (facing_rows(model, arguments) if model else []))
    print(text)
    return 0
