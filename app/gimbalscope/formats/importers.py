"""The one table of file formats. Opening, drops, `inspect` and refusals all come from it."""

import io
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from gimbalscope.core import CONVENTIONS, Convention, Refused
from gimbalscope.core.progress import Progress, part_of, unwatched
from gimbalscope.formats import signatures
from gimbalscope.formats.lenses.calibration.dialects import DIALECTS, LARGEST_FILE, read_with
from gimbalscope.formats.lenses.calibration.rig import Calibration
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.formats.signatures import has, starts
from gimbalscope.formats.source import Source, open_source
from gimbalscope.formats.tracks.colmap_files import images_file
from gimbalscope.formats.tracks.track_file import Guess, NoPoses, Request, TrackFile, TrackOptions

Yields: TypeAlias = Literal["document", "track", "scene", "mesh", "calibration", "nothing"]


@dataclass(frozen=True, slots=True)
class Format:
    title: str  # completes "It is …"
    recognises: Callable[[Source], bool]
    suffixes: str  # for the open dialog, and for a file whose content says nothing
    yields: Yields = "nothing"
    # The module whose `read` takes the Source: with a Request for a track, with a Progress for a model.
    # For a calibration, the function that takes its text.
    reader: str = ""
    axes: str = ""  # a convention's id, where the format fixes its axes
    axes_reason: str = ""
    remedy: str = ""  # what to do instead, where it is not read
    scene_reader: str = ""  # for a track's file that may hold a scene too


def _unread(title: str, recognises: Callable[[Source], bool], suffixes: str, remedy: str) -> Format:
    return Format(title, recognises, suffixes, remedy=remedy)


def _bag(title: str, recognises: Callable[[Source], bool], suffixes: str) -> Format:
    reason = "A bag has ROS's axes, in metres."
    return Format(
        title, recognises, suffixes, "track", "bags.track", "ros", reason, scene_reader="bags.scene"
    )


def _unity(title: str, recognises: Callable[[Source], bool], suffixes: str, reader: str) -> Format:
    reason = "Poses are as Unity saved them: no script is run."
    return Format(title, recognises, suffixes, "scene", f"scenes.unity.{reader}", "unity", reason)


_AS_GLTF = "Export it as glTF (.glb), from Blender or the tool that made it, and open that."
_AS_CSV = "Save the poses as CSV, and open that."
_UNPACK = "Unpack it, and open the file inside."
_SEE_LENS = "Open it in the window, or see it with the commands inspect and lens."

DOCUMENT = Format(
    "a Gimbalscope document",
    has(r'\A\s*\{\s*"format"\s*:\s*"gimbalscope"'),
    ".gimbal",
    "document",
    remedy="Open it in the window.",
)
TABLE = Format(
    "a table or a text log", signatures.is_text, ".csv .tsv .txt .log .tum .kitti", "track", "tracks.logs"
)

_WORKBOOK = Format(
    "a workbook", signatures.is_workbook, ".xlsx .xlsm .xlsb .xls .ods", "track", "tracks.workbook"
)

# The first row that recognises the content wins, so the particular stands before the general.
FORMATS = (
    _WORKBOOK,
    _unread("a zip archive", starts(rb"PK[\x03\x05]"), "", _UNPACK),
    _unread(
        "a Blender file",
        signatures.is_blend,
        ".blend",
        "In Blender, use File > Export > glTF 2.0, and open that.",
    ),
    _unread("a packed archive", starts(signatures.ARCHIVE), "", _UNPACK),
    _unread(
        "an image", starts(signatures.IMAGE), "", "No numbers are read from pictures: paste them as text."
    ),
    _unread(
        "a video", starts(rb".{4}ftyp|\x1aE\xdf\xa3|RIFF.{4}AVI"), "", "Open a log of its poses instead."
    ),
    _unread("a PDF", starts(rb"%PDF-"), "", "Copy the numbers from it, and paste them."),
    _bag("a ROS 1 bag", starts(rb"#ROSBAG V"), ".bag"),
    _bag("an MCAP recording", starts(rb"\x89MCAP"), ".mcap"),
    _bag("a ROS 2 bag", signatures.is_ros2_bag, ".db3"),
    _unread(
        "an SQLite database",
        starts(rb"SQLite format 3"),
        "",
        "If it is COLMAP's, open the folder sparse/0 instead. Otherwise save the poses as CSV.",
    ),
    Format(
        "a PX4 flight log (ULog)",
        starts(rb"ULog\x01"),
        ".ulg",
        "track",
        "tracks.ulog",
        "ned",
        "PX4's body is forward, right, down, and its world north, east, down.",
    ),
    Format("an FBX model", starts(rb"Kaydara FBX|\W*; FBX \d"), ".fbx", "scene", "scenes.fbx"),
    _unread("a USD scene", starts(rb"PXR-USDC|#usda "), ".usd .usda .usdc", _AS_GLTF),
    _unread("an Unreal asset", starts(rb"\xc1\x83\x2a\x9e"), ".uasset .umap", _AS_GLTF),
    _unread("a file of arrays (NumPy, MATLAB, HDF5 or Parquet)", starts(signatures.ARRAYS), "", _AS_CSV),
    DOCUMENT,
    Format(
        "a glTF model",
        signatures.is_gltf,
        ".gltf .glb",
        "scene",
        "scenes.gltf",
        "gltf",
        "Its axes change as each engine's glTF importer changes them.",
    ),
    Format(
        "a transforms.json",
        has(r'(?s)\A\s*\{.*"(?:frames|transform_matrix|camera_angle_x)"\s*:'),
        ".json",
        "track",
        "tracks.nerf",
        "blender",
        "A transforms.json has Z up.",
    ),
    Format(
        "a COLMAP model",
        signatures.is_colmap,
        "",
        "track",
        "tracks.colmap",
        "opencv",
        "COLMAP's world has no set up or scale; its cameras have OpenCV's axes.",
    ),
    Format(
        "a g2o pose graph", has(r"^[ \t]*(?:VERTEX|EDGE)_[A-Z]\S*[ \t]+\d"), ".g2o", "track", "tracks.g2o"
    ),
    Format("an STL model", signatures.is_stl, ".stl", "mesh", "scenes.stl"),
    Format("an OBJ model", signatures.is_obj, ".obj", "mesh", "scenes.obj"),
    _unity("a Unity animation clip", signatures.is_unity_clip, ".anim", "anim"),
    _unity("a Unity scene or prefab", signatures.is_unity, ".unity .prefab", "scene"),
    Format(
        "a Godot scene or resource",
        signatures.is_godot,
        ".tscn .tres .escn",
        "scene",
        "scenes.godot.scene",
        "godot",
        "Poses are as Godot saved them: no script is run.",
    ),
    Format("a BVH motion capture", has(r"\A\s*HIERARCHY\s+ROOT\b"), ".bvh", "scene", "scenes.bvh"),
    _unread("a point cloud or mesh (PLY, PCD, OFF or VTK)", starts(signatures.CLOUD), ".ply .pcd", _AS_GLTF),
    Format(
        "a robot description (URDF)",
        has(r"(?s)\A\s*<.*?(?<=<)robot[\s>]"),
        ".urdf .xacro",
        "scene",
        "scenes.urdf",
        "ros",
        "URDF has ROS's axes, in metres.",
    ),
    _unread("a COLLADA model", has(r"<COLLADA[\s>]"), ".dae", _AS_GLTF),
    *(
        Format(
            each.title,
            signatures.text_that(each.recognises),
            "",
            "calibration",
            each.reader,
            remedy=_SEE_LENS,
        )
        for each in DIALECTS
    ),
)
# Any structure of another kind, which the table reader would find stray numbers in.
_OTHERS = (
    _unread(
        "a table in HTML or XML",
        has(r"(?is)\A\s*<.*?(?<=<)(?:table|Workbook)[\s>]"),
        "",
        "Open it in a spreadsheet program, save it as .xlsx or CSV, and open that.",
    ),
    _unread(
        "XML or HTML", has(r"\A\s*<(?:\?xml|!--|!(?i:doctype)|[\w:]+(?:>|\s+[\w:]+=[\"']))"), "", _AS_CSV
    ),
    Format("a console's text", signatures.is_console, "", "track", "tracks.text_log"),
    _unread(
        "JSON, but no transforms.json or glTF", signatures.is_json, "", f"{_AS_CSV} One value can be pasted."
    ),
    _unread("YAML or a settings file", signatures.is_settings, "", f"{_AS_CSV} One value can be pasted."),
)
_UNKNOWN = _unread(
    "a binary file of an unknown kind",
    lambda _: True,
    "",
    "It holds no text. Gimbalscope opens tables, workbooks, consoles, bags, ULog, g2o, COLMAP, "
    "transforms.json, calibrations, URDF, glTF, FBX, BVH, OBJ, STL, and Unity's and Godot's scenes.",
)


def identify(source: Source) -> Format:
    """By content. The suffix counts only where the content says nothing, as in a damaged file."""
    by_content = (each for each in FORMATS if each.recognises(source))
    by_suffix = (
        each
        for each in FORMATS
        # Many programs call HTML or tab-separated text .xls, so that Excel opens it.
        if source.suffix in each.suffixes.split() and not (each is _WORKBOOK and signatures.is_text(source))
    )
    others = (each for each in (*_OTHERS, TABLE) if each.recognises(source))
    return next(chain(by_content, by_suffix, others), _UNKNOWN)


def patterns(*yields: Yields) -> str:
    """For a file dialog, such as `*.obj *.stl`."""
    suffixes = [
        suffix for each in (*FORMATS, TABLE) if each.yields in yields for suffix in each.suffixes.split()
    ]
    more = [".bin", ".gz"] if "track" in yields else []
    more += [".yaml", ".yml", ".xml"] if "calibration" in yields else []  # which say nothing of the content
    return " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*suffixes, *more))


def main_file(path: Path) -> Path:
    """The file that stands for a path: for a COLMAP model, that of its images."""
    if found := images_file(path):
        return found
    if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
        return path
    inside = [
        path / "transforms.json",
        path / "metadata.yaml",
        *sorted(path.glob("*.db3")),
        *sorted(path.glob("*.mcap")),
    ]
    if found := next((each for each in inside if each.is_file()), None):
        return found
    raise Refused(
        "format",
        f"The folder {path.name} holds no ROS 2 bag, no COLMAP model (images.txt or images.bin) and no "
        "transforms.json.",
    )


@contextmanager
def _named(source: Source) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        message = f"{source.name} cannot be opened. {refusal}"
        if isinstance(refusal, NoPoses):
            raise NoPoses(message, refusal.preview, refusal.guesses) from None
        raise Refused(refusal.kind, message, where=refusal.finding.where) from None


def refusal_of(source: Source, found: Format, wanted: str = "") -> Refused:
    """For a file that is not read at all, or is not what is `wanted`."""
    what = f"{found.title}, not {wanted}" if found.reader else found.title
    what += ", which Gimbalscope does not read" if found.yields == "nothing" else ""
    return Refused("format", f"{source.name} is {what}. {found.remedy}".strip())


def track_from(source: Source, found: Format, request: Request) -> TrackFile:
    from gimbalscope.formats.tracks import settling

    if found.yields == "scene":
        from gimbalscope.formats.scenes.node_track import track_of

        asset = model_from(source, found, part_of(request.progress, 0, 0.85))
        with _named(source):
            return track_of(asset, request)
    if found.yields != "track":
        raise refusal_of(source, found, "a log or a camera set")
    settling.require_valid(request)
    reader = import_module(f"gimbalscope.formats.{found.reader}")
    with _named(source):
        file: TrackFile = reader.read(source, request._replace(progress=part_of(request.progress, 0, 0.85)))
    axes = (Guess("convention", found.axes, found.axes_reason, True),) if found.axes else ()
    file = replace(file, stated=(*file.stated, *axes), findings=(*source.findings, *file.findings))
    return settling.settle(file, request)


def model_from(source: Source, found: Format, progress: Progress = unwatched) -> Asset:
    if found.yields not in ("scene", "mesh") and not found.scene_reader:
        raise refusal_of(source, found, "a model")
    with _named(source):
        asset: Asset = import_module(f"gimbalscope.formats.{found.scene_reader or found.reader}").read(
            source, progress
        )
    return replace(
        asset,
        findings=(*source.findings, *asset.findings),
        is_scene=found.yields != "mesh",
        axes=found.axes,
        axes_reason=asset.axes_reason or found.axes_reason,
        metres_per_unit=asset.metres_per_unit
        or (CONVENTIONS[found.axes].metres_per_unit if found.axes else None),
    )


def calibration_from(source: Source, found: Format) -> Calibration:
    if found.yields != "calibration":
        raise refusal_of(source, found, "a calibration")
    with _named(source):
        if source.findings:  # half a calibration may look like a whole one
            raise Refused(source.findings[0].kind, "The gzip file is cut short.")
        return read_with(found.reader, source.read_text(LARGEST_FILE), source.path)


def read_calibration(path: Path) -> Calibration:
    with open_source(path) as source:
        return calibration_from(source, identify(source))


def read_track(
    path: Path,
    options: TrackOptions | None = None,
    progress: Progress = unwatched,
    known: Mapping[str, Convention] = CONVENTIONS,
) -> TrackFile:
    """`known` holds the conventions that `options` may name."""
    with open_source(main_file(path), part_of(progress, 0, 0)) as source:
        return track_from(source, identify(source), Request(options or TrackOptions(), known, progress))


def read_model(path: Path, progress: Progress = unwatched, kinds: Sequence[Yields] = ()) -> Asset:
    """`kinds` confines what the file may be, so that one which another names cannot lead back to it."""
    with open_source(main_file(path), part_of(progress, 0, 0)) as source:
        if kinds and identify(source).yields not in kinds:
            raise refusal_of(source, identify(source), f"a {kinds[0]}")
        return model_from(source, identify(source), progress)


def read_driven_robot(robot: Asset, bag: Path, progress: Progress = unwatched) -> Asset:
    """The robot, with the bag's joint states as its animation."""
    from gimbalscope.formats.bags.scene import with_joint_states

    with open_source(main_file(bag), part_of(progress, 0, 0)) as source:
        if not (found := identify(source)).scene_reader:
            raise refusal_of(source, found, "a ROS bag")
        with _named(source):
            return with_joint_states(robot, source, progress)


def what_it_yields(path: Path) -> Yields:
    """From the file's start alone, so that the window need not wait. Refuses a file that is not read."""
    with open_source(main_file(path), start_only=True) as source:
        if (found := identify(source)).yields == "nothing":
            raise refusal_of(source, found)
        return found.yields


def scene_format_of(text: str) -> Format | None:
    """For pasted text that is the whole of a scene's or a model's file."""
    source = Source(io.BytesIO(text[:100_000].encode(errors="replace")), Path("pasted"))
    return next(
        (each for each in FORMATS if each.yields in ("scene", "mesh") and each.recognises(source)), None
    )


def is_recording(path: Path) -> bool:
    """Whether it may hold a tree of frames or joint states, besides its tracks."""
    with open_source(main_file(path), start_only=True) as source:
        return bool(identify(source).scene_reader)


def read_plain_text(path: Path, largest: int, *, pipes: bool = False) -> str:
    """For a file of values, as if they had been pasted."""
    with open_source(path, pipes=pipes) as source:
        if not signatures.is_text(source):
            raise refusal_of(source, identify(source), "text")
        return source.read_text(largest)
