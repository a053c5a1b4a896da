"""A COLMAP model: the files cameras, images and points3D, as text or binary."""

import re
import struct
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import numpy as np

from gimbalscope.core import CONVENTIONS, Finding, Refused
from gimbalscope.core.cameras.image_lens import COLMAP_MODELS, ImageLens
from gimbalscope.core.progress import Progress, part_of
from gimbalscope.core.tracks.track import Cloud, Track
from gimbalscope.core.vectors import Array
from gimbalscope.formats.source import Source, open_source
from gimbalscope.formats.tracks import rotations
from gimbalscope.formats.tracks.colmap_files import plain_or_packed
from gimbalscope.formats.tracks.track_file import BadRow, Guess, Preview, Request, TrackFile

_LARGEST = 2_000_000_000
_KEYPOINT = np.dtype([("xy", "<f8", 2), ("point", "<i8")])


class _Image(NamedTuple):
    id: int
    pose: tuple[float, ...]
    camera: int
    name: str
    pixels: Array
    points: Any
    line: int | None = None


class _Bytes:
    def __init__(self, source: Source) -> None:
        self.data, self.at, self._name = source.read_bytes(_LARGEST), 0, source.name

    def skip(self, size: int) -> int:
        start, self.at = self.at, self.at + size
        if self.at > len(self.data):
            raise Refused(
                "damaged",
                f"{self._name} is cut short, or counts more than it holds: it ends at byte "
                f"{len(self.data):,}.",
            )
        return start

    def take(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack_from(f"<{layout}", self.data, self.skip(struct.calcsize(f"<{layout}")))

    def records(self, progress: Progress) -> Iterator[int]:
        for index in range(self.take("Q")[0]):
            if index % 2000 == 0:
                progress(self.at / len(self.data))
            yield index


def _text_lines(source: Source, progress: Progress) -> Iterator[tuple[int, str]]:
    lines = source.read_text(_LARGEST).splitlines()
    for number, line in enumerate(lines, 1):
        if number % 2000 == 0:
            progress(number / len(lines))
        if not line.lstrip().startswith("#"):
            yield number, line.strip()


def _fields(line: str, most: int = 0) -> list[str]:
    return re.split(r"[\s,]+", line, maxsplit=most) if line else []


def _cameras(source: Source, progress: Progress) -> dict[int, ImageLens]:
    lenses = {}
    if source.suffix == ".bin":
        data = _Bytes(source)
        for _ in data.records(progress):
            camera, number, width, height = data.take("IiQQ")
            if not 0 <= number < len(COLMAP_MODELS):
                raise Refused("lens-model", f"{source.name} has the unknown lens model {number}.")
            model = list(COLMAP_MODELS)[number]
            lenses[camera] = ImageLens(
                model, width, height, data.take(f"{len(COLMAP_MODELS[model].split())}d")
            )
        return lenses
    for number, line in _text_lines(source, progress):
        try:
            if line:
                camera, model, width, height, *parameters = _fields(line)
                lenses[int(camera)] = ImageLens(
                    model, float(width), float(height), tuple(map(float, parameters))
                )
        except ValueError:
            raise Refused("damaged", f"Line {number} of {source.name} is not a camera.") from None
    return lenses


def _binary_images(source: Source, progress: Progress) -> Iterator[_Image | BadRow]:
    data = _Bytes(source)
    for _ in data.records(progress):
        image, *pose, camera = data.take("I7dI")
        end = data.data.find(b"\0", data.at)
        name = data.data[data.skip((end if end >= 0 else len(data.data)) + 1 - data.at) : end].decode(
            errors="replace"
        )
        (count,) = data.take("Q")
        keypoints = np.frombuffer(
            data.data, _KEYPOINT, offset=data.skip(count * _KEYPOINT.itemsize), count=count
        )
        yield _Image(image, tuple(pose), camera, name, keypoints["xy"], keypoints["point"])


def _text_images(source: Source, progress: Progress) -> Iterator[_Image | BadRow]:
    """An image's line is told from a line of keypoints by its form, so a lost blank line shifts nothing."""
    pending, row = None, 0
    for number, line in _text_lines(source, progress):
        fields = _fields(line)
        try:
            if pending and len(fields) % 3 == 0:
                keypoints = np.array(fields, dtype=float).reshape(-1, 3)
                ids = np.clip(np.nan_to_num(keypoints[:, 2], nan=-1), -1, 2**62).astype(np.int64)
                yield pending._replace(pixels=keypoints[:, :2], points=ids)
                pending = None
                continue
        except ValueError:
            pass
        if pending:
            yield pending
            pending = None
        if not line:
            continue
        try:
            image, *pose, camera, name = _fields(line, 9)
            if len(pose) != 7:
                raise ValueError
            pending = _Image(
                int(np.int64(image)),
                tuple(map(float, pose)),
                int(np.int64(camera)),
                name,
                np.zeros((0, 2)),
                np.zeros(0, np.int64),
                number,
            )
        except (ValueError, OverflowError):
            yield BadRow(row, number, "it is neither an image nor that image's keypoints")
        row += 1
    if pending:
        yield pending


def _points(source: Source, progress: Progress) -> Array:
    """Rows of id, x, y, z, red, green, blue and error."""
    rows = []
    if source.suffix == ".bin":
        data = _Bytes(source)
        for _ in data.records(progress):
            *point, count = data.take("Q3d3BdQ")
            data.skip(8 * count)
            rows.append(point)
    else:
        for number, line in _text_lines(source, progress):
            try:
                if line:
                    point_id, x, y, z, red, green, blue, error = map(float, [*_fields(line, 8), "-1"][:8])
                    rows.append([point_id, x, y, z, red, green, blue, error])
            except ValueError:
                raise Refused("damaged", f"Line {number} of {source.name} is not a point.") from None
    points = np.array(rows, dtype=float).reshape(-1, 8)
    return np.asarray(points[(np.abs(points[:, :7]) < 1e15).all(axis=1)])


def _cloud(points: Array, images: list[_Image]) -> Cloud | None:
    if not len(points):
        return None
    points = points[np.argsort(points[:, 0])]
    wanted, pixels = (
        np.concatenate([image.points for image in images]),
        np.concatenate([image.pixels for image in images]),
    )
    seen_in = np.repeat(np.arange(len(images)), [len(image.points) for image in images])
    place = np.minimum(np.searchsorted(points[:, 0], wanted), len(points) - 1)
    found = (points[place, 0] == wanted) & np.isfinite(pixels).all(axis=1)
    colours, ids = np.clip(points[:, 4:7] / 255, 0, 1), points[:, 0].astype(np.intp)
    return Cloud(points[:, 1:4], colours, seen_in, np.where(found, place, -1), pixels, ids, points[:, 7])


def _sensors_in_a_rig(source: Source, progress: Progress) -> int:
    """The number of sensors, above 1 if any rig has several.

    Recent COLMAP models give each single camera a rig of its own.
    """
    if source.suffix != ".bin":
        counts = (_fields(line, 2)[1:2] for _, line in _text_lines(source, progress))
        return max(
            (int(count[0]) for count in counts if count and re.fullmatch("[0-9]{1,9}", count[0])), default=0
        )
    data, sensors = _Bytes(source), 0
    for _ in data.records(progress):
        if (sensors := data.take("II")[1]) > 1:
            break
        data.skip(8 * sensors)
    return sensors


def _beside(images: Source, stem: str) -> AbstractContextManager[Source]:
    path = images.path.with_stem(stem)
    return open_source(plain_or_packed(path) or path)


def read(source: Source, request: Request) -> TrackFile:
    """`source` is the images file. The poses come as stored: world-to-camera."""
    progress = request.progress
    records = list(
        (_binary_images if source.suffix == ".bin" else _text_images)(source, part_of(progress, 0, 0.5))
    )
    bad = [record for record in records if isinstance(record, BadRow)]
    images = sorted((record for record in records if isinstance(record, _Image)), key=lambda image: image.id)
    poses = np.reshape([image.pose for image in images], (-1, 7))
    turned = rotations.from_quaternions(poses[:, :4].copy())
    kept = ~turned.bad & (np.abs(poses[:, 4:]) < 1e15).all(axis=1)
    bad += [
        BadRow(row, images[row].line, "its pose is zero, NaN or beyond 1e15")
        for row in np.flatnonzero(~kept).tolist()
    ]
    if not kept.any():
        raise Refused("no-poses", f"{source.name} holds no image with a pose.")
    images, findings, lenses, cloud = (
        [image for image, keep in zip(images, kept, strict=True) if keep],
        [],
        {},
        None,
    )
    try:
        with _beside(source, "cameras") as cameras:
            lenses = _cameras(cameras, part_of(progress, 0.5, 0.5))
    except Refused as refusal:
        findings.append(Finding("no-lenses", f"The lenses were left out. {refusal}"))
    try:
        with _beside(source, "points3D") as points:
            cloud = _cloud(_points(points, part_of(progress, 0.5, 1)), images)
    except Refused as refusal:
        findings.append(Finding("no-points", f"The points were left out. {refusal}"))
    extras = ["keypoints"] if cloud is None and any(len(image.pixels) for image in images) else []
    with suppress(Refused), _beside(source, "rigs") as rigs:  # older models have none
        if (sensors := _sensors_in_a_rig(rigs, part_of(progress, 1, 1))) > 1:
            extras.append(f"rig of {sensors} sensors")
            message = (
                f"It has a rig of {sensors} sensors. Each image is read with its own "
                f"pose, and the rig is not kept."
            )
            findings.append(Finding("rig", message))
    assert turned.lengths is not None
    track = Track(
        CONVENTIONS["opencv"],
        turned.wxyz[kept],
        poses[kept, 4:],
        rows=None if kept.all() else np.flatnonzero(kept),
        lengths=turned.lengths[kept],
        ordered=False,
        names=tuple(image.name for image in images),
        lenses=tuple(lenses.get(image.camera) for image in images),
        cloud=cloud,
        ids=np.array([(image.id, image.camera) for image in images], np.intp),
        extras=tuple(extras),
    )
    stated = (
        Guess("direction", "world-to-body", "COLMAP stores world-to-camera.", True),
        Guess("look", "+z", "COLMAP's cameras look along +Z, with Y down.", True),
    )
    header = ("image", "qw", "qx", "qy", "qz", "tx", "ty", "tz", "camera", "name")
    preview = Preview(
        header,
        rows=tuple(
            (str(i.id), *(f"{part:.6g}" for part in i.pose), str(i.camera), i.name) for i in images[:40]
        ),
    )
    return TrackFile(
        "colmap", track, (), preview, tuple(sorted(bad, key=lambda each: each.row)), tuple(findings), stated
    )
