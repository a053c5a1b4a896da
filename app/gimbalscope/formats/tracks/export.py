"""Writes a track as CSV, TUM, KITTI, transforms.json, a COLMAP text model or glTF cameras."""

import csv
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from gimbalscope.core import AxisChange, AxisMap, Convention, Finding, Refused
from gimbalscope.core.progress import Progress, unwatched
from gimbalscope.core.tracks.track import (
    Track,
    changed_points,
    changed_rotations,
    continuous_signs,
    facing_axes,
)
from gimbalscope.formats.display.numbers import some_of
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.lenses.gltf_cameras import world_findings
from gimbalscope.formats.saving import write_together
from gimbalscope.formats.tracks.camera_set_export import colmap_texts, gltf_file, nerf_text
from gimbalscope.formats.tracks.colmap_files import STEMS
from gimbalscope.formats.tracks.track_file import TrackFile

FORMATS = {
    "csv": ".csv",
    "tum": ".txt",
    "kitti": ".txt",
    "nerf": ".json",
    "colmap": "",
    "gltf": ".gltf",
    "glb": ".glb",
}
GLTF_FORMATS = ("gltf", "glb")
_LOOKS = {"nerf": "-z", "colmap": "+z", "gltf": "-z", "glb": "-z"}
_CHUNK = 20_000
_HOLDS = {
    "csv": ("times", "names"),
    "tum": ("times",),
    "kitti": (),
    "nerf": ("names", "lenses"),
    "colmap": ("names", "lenses", "points"),
    **dict.fromkeys(GLTF_FORMATS, ("names", "lenses")),
}


@dataclass(frozen=True, slots=True)
class Export:
    format: str
    target: Convention
    change: AxisChange
    continuous: bool = False
    from_zero: bool = False
    over_read_only: bool = False


def format_for(path: Path, *, is_stream: bool = False) -> str:
    by_suffix = {
        ".csv": "csv",
        ".txt": "tum",
        ".tum": "tum",
        ".kitti": "kitti",
        ".json": "nerf",
        ".gltf": "gltf",
        ".glb": "glb",
        "": "csv" if is_stream else "colmap",
    }
    if (name := by_suffix.get(path.suffix.lower())) is None:
        raise Refused(
            "format", f"The format cannot be told from {path.name}. Name one of: {' '.join(FORMATS)}."
        )
    return name


def is_camera(track: Track, format_name: str) -> bool:
    """Whether it is written as a camera, unless the user says otherwise."""
    return bool(track.look) or format_name in _LOOKS


def camera_map(track: Track, target: Convention, format_name: str) -> AxisMap:
    """The body map that makes it a camera: the format's own where it has one, and else the engine's."""
    look = None if target.left_handed else _LOOKS.get(format_name)
    return (facing_axes(target, look) if look else target.camera.body_axes).inverse() @ track.body_axes


def _times(track: Track, span: slice) -> list[str]:
    if track.times is None:
        return list(map(str, track.numbers[span].tolist()))
    if not track.exact_times:
        return list(map(repr, (track.times[span] + float(track.time_origin)).tolist()))
    origin = round(track.time_origin * 10**9)
    stamps = (origin + round(since * 1e9) for since in track.times[span].tolist())
    return [f"{'-' if stamp < 0 else ''}{abs(stamp) // 10**9}.{abs(stamp) % 10**9:09d}" for stamp in stamps]


def _as_text(name: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, and runs no formula."""
    return (
        f"'{name}"
        if name.lstrip().startswith(("=", "+", "-", "@")) or name.startswith(("\t", "\r", "'"))
        else name
    )


def _table(track: Track, format_name: str, progress: Progress) -> Iterator[str]:
    order = track.convention.quaternion_order if format_name == "csv" else "xyzw"
    timed, placed = (
        format_name == "tum" or (format_name == "csv" and track.times is not None),
        format_name == "tum" or track.positions is not None,
    )
    if format_name == "csv":
        yield (
            ",".join(
                (["time (s)"] if timed else [])
                + list("xyz") * placed
                + [f"q{part}" for part in order]
                + (["name"] if track.names else [])
            )
            + "\n"
        )
    elif format_name == "tum":
        yield "# timestamp tx ty tz qx qy qz qw\n"
    for start in range(0, len(track), _CHUNK):
        progress(start / len(track))
        span = slice(start, start + _CHUNK)
        if format_name == "kitti":
            numbers = track.matrices(span).reshape(-1, 12)
        else:
            numbers = track.wxyz[span][:, ["wxyz".index(part) for part in order]]
            places = np.zeros((len(numbers), 3)) if track.positions is None else track.positions[span]
            numbers = np.hstack([places, numbers]) if placed else numbers
        columns: list[Any] = [_times(track, span), *numbers.T.tolist()] if timed else numbers.T.tolist()
        if format_name == "csv" and track.names:
            columns.append([_as_text(" ".join(name.splitlines())) for name in track.names[span]])
        text = io.StringIO()
        csv.writer(text, delimiter="," if format_name == "csv" else " ", lineterminator="\n").writerows(
            zip(*columns, strict=True)
        )
        yield text.getvalue()


def _changed(track: Track, export: Export) -> Track:
    wxyz, change, cloud = changed_rotations(track.wxyz, export.change), export.change, track.cloud
    return replace(
        track,
        convention=export.target,
        wxyz=continuous_signs(wxyz) + 0.0 if export.continuous else wxyz,
        positions=None if track.positions is None else changed_points(track.positions, change),
        time_origin=Fraction(0) if export.from_zero else track.time_origin,
        cloud=cloud and cloud._replace(points=changed_points(cloud.points, change)),
    )


def _stand_ins(track: Track, export: Export) -> Iterator[Finding]:
    name = export.format
    if name == "tum" and track.times is None:
        yield Finding("no-time", "It has no times, so row numbers were written instead.")
    if name != "csv" and track.positions is None:
        yield Finding("no-position", "It has no positions, so zeros were written instead.")
    if name in _LOOKS and not all(
        lens and (lens.size_known or name == "nerf") for lens in track.lenses or (None,)
    ):
        yield Finding(
            "no-lens",
            "It lacks a lens or an image size"
            + (", so one of 1000×1000 stands in." if name != "nerf" else "; add them before training."),
        )
    if name in _LOOKS and (
        export.target.left_handed or export.change.body != camera_map(track, export.target, name)
    ):
        yield Finding(
            "camera-axes",
            "Readers of this format expect a right-handed camera that looks along "
            f"{_LOOKS[name].upper()}, and these are not.",
        )
    if name == "colmap" and any(len(each.split()) > 1 for each in track.names or ()):
        yield Finding("names", "COLMAP's text cannot hold spaces in names, so they became underscores.")


def _left_out(file: TrackFile, format_name: str) -> Iterator[Finding]:
    track = file.track
    has = {
        "times": track.times is not None,
        "names": bool(track.names),
        "lenses": any(track.lenses or ()),
        "points": track.cloud is not None,
    }
    lost = [part for part, present in has.items() if present and part not in _HOLDS[format_name]]
    is_numbered = track.times is None and (np.diff(track.numbers, prepend=-1) != 1).any()
    if is_numbered and track.frames is not None and format_name != "tum":
        lost.append("frame numbers")
    if lost := [*lost, *track.extras]:
        yield Finding("left-out", f"The export does not hold the input's {', '.join(lost)}.")
    if file.unused_columns:
        yield Finding(
            "left-out", f"Not read from the input, and so not written: {some_of(file.unused_columns)}."
        )


def contents(
    file: TrackFile, export: Export, progress: Progress = unwatched
) -> tuple[dict[str, Iterator[bytes]], list[Finding]]:
    """Each file's bytes, made as they are asked for, by its name in a folder; a lone file has no name."""
    changed, findings = (
        _changed(file.track, export),
        [*_stand_ins(file.track, export), *_left_out(file, export.format)],
    )
    if export.format in GLTF_FORMATS:
        data, misses = gltf_file(changed, binary=export.format == "glb")
        return {"": iter([data])}, [*world_findings(export.target), *findings, *misses]
    if export.format == "colmap":
        files, misses = colmap_texts(changed)
        return {f"{stem}.txt": map(str.encode, lines) for stem, lines in files.items()}, findings + misses
    text = (
        nerf_text(changed, progress) if export.format == "nerf" else _table(changed, export.format, progress)
    )
    return {"": map(str.encode, text)}, findings


def export_track(
    file: TrackFile, source: Path, out: Path, export: Export, progress: Progress = unwatched
) -> list[Finding]:
    """All files are written or none, never over the input, and what they replace is kept beside them.

    `source` is the input's main file.
    """
    files, findings = contents(file, export, progress)
    folder = out.parent if out.name == "images.txt" else out
    targets = {folder / name if name else out: parts for name, parts in files.items()}
    model = [source.parent / f"{stem}{suffix}" for stem in STEMS for suffix in (".txt", ".bin")]
    inputs = [each for each in (source, *(model if file.format == "colmap" else ())) if os.path.isfile(each)]  # noqa: PTH113 (it never raises)
    for target in filter(os.path.isfile, targets):
        if any(map(target.samefile, inputs)):
            raise Refused(
                "overwrite", f"{target.name} is the input, which is never overwritten. Choose another name."
            )
    outdated = []
    if export.format == "colmap":
        if os.path.lexists(folder) and not folder.is_dir():
            raise Refused(
                "file", f"A COLMAP model is a folder, and {folder.name} is a file. Choose another name."
            )
        # COLMAP would read these in preference to the new files, or mix them in.
        outdated = [folder / f"{stem}.bin" for stem in STEMS] + [folder / "rigs.txt", folder / "frames.txt"]
        is_its_own = file.format == "colmap" and inputs and folder.is_dir() and folder.samefile(source.parent)
        if is_its_own or any(old.samefile(each) for old in filter(Path.is_file, outdated) for each in inputs):
            raise Refused(
                "overwrite",
                "That folder holds the input, which is never replaced. Choose another folder.",
            )
    if kept := write_together(targets, outdated, progress, over_read_only=export.over_read_only):
        names = ", ".join(map(shown_name, kept))
        findings.insert(0, Finding("replaced", f"What was there before is kept beside it, as {names}."))
    return findings
