"""Edits and derived values of the Tracks workspace."""

import gzip
import io
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import AxisChange, Convention, Finding, Pose, Refused, batch
from gimbalscope.core.cameras.image_lens import ImageLens
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.progress import Progress
from gimbalscope.core.tracks.diagnosis import near_lock
from gimbalscope.core.tracks.symptom import Symptom
from gimbalscope.core.tracks.thinning import extremes, one_for_each_cell
from gimbalscope.core.tracks.track import Track, changed_rotations
from gimbalscope.core.tracks.wording import long_gaps, worst_first
from gimbalscope.core.vectors import Array, Indices
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.importers import identify, main_file, track_from
from gimbalscope.formats.live.transcript import Transcript
from gimbalscope.formats.source import Source, from_stream, open_source
from gimbalscope.formats.text.values import QuaternionParts
from gimbalscope.formats.tracks.report import bad_row_symptoms
from gimbalscope.formats.tracks.track_file import Request, TrackFile, TrackOptions
from gimbalscope.model import camera, lens
from gimbalscope.model.document import Document
from gimbalscope.model.links import link_to
from gimbalscope.model.sections.given import Link
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.model.validation import MOST_TRACKS

_BUCKETS, _MOST_MARKS = 400, 1500
MOST_PASTED = 3_000_000  # bytes once packed, which is some 30 MB of a console
_MOST_SHOWN_TEXT = 250_000_000
_PASTED = "Pasted text"


def _with(document: Document, tracks: list[TrackLink]) -> Document:
    return replace(document, tracks=tuple(tracks))


def add(document: Document, link: TrackLink) -> Document:
    return _with(document, [*document.tracks, link])


def renew(document: Document, link: TrackLink) -> Document:
    """Replaces the track of the same file, or adds it if there is room."""
    if any(each.file.path == link.file.path for each in document.tracks):
        same = (link.file.path, link.options)
        return _with(
            document, [link if (each.file.path, each.options) == same else each for each in document.tracks]
        )
    return add(document, link) if len(document.tracks) < MOST_TRACKS else document


def remove(document: Document, index: int) -> Document:
    return _with(document, [link for place, link in enumerate(document.tracks) if place != index])


def in_its_axes(document: Document, convention: Convention) -> Document:
    """Shows a first track's numbers in its own convention, unless the user has chosen one."""
    is_free = document.convention == DEFAULT_CONVENTION and not document.tracks
    return (
        replace(document, convention=convention.id)
        if is_free and convention.id in document.known
        else document
    )


def changed_options(options: TrackOptions, **fields: Any) -> TrackOptions:
    # Another sheet has other columns, and new columns bring their own order.
    fields = ({"columns": ""} if "sheet" in fields else {}) | fields
    fields = ({"order": ""} if "columns" in fields else {}) | fields
    of_a_channel = dict.fromkeys(("position_channel", "holds", "angle_unit", "sequence"), "")
    return replace(options, **(of_a_channel if "channel" in fields else {}) | fields)


def set_options(document: Document, index: int, **fields: Any) -> Document:
    tracks = list(document.tracks)
    tracks[index] = replace(tracks[index], options=changed_options(tracks[index].options, **fields))
    return _with(document, tracks)


def pasted_link(text: str) -> TrackLink:
    packed = gzip.compress(text.encode(errors="replace"), 3, mtime=0)
    if len(packed) > MOST_PASTED:
        raise Refused("too-large", "It is too long to keep in a document. Save it as a file, and open that.")
    return TrackLink(Link("", ""), pasted=packed)


def with_role(roles: tuple[str, ...], column: int, role: str) -> tuple[str, ...]:
    """The column that had the role takes this one's, so that a swap is one step."""
    return tuple(
        role if place == column else roles[column] if role and old == role else old
        for place, old in enumerate(roles)
    )


def compare(document: Document, a: int, b: int) -> Document:
    return replace(
        document, explain=replace(document.explain, tracks=(document.tracks[a], document.tracks[b]))
    )


def as_opened(file: Link) -> Path:
    """A COLMAP model or a ROS 2 bag is known by its folder, since its main file has the same name in all."""
    path = Path(file.path)
    return path.parent if path.stem == "images" or path.name == "metadata.yaml" else path


def title(link: TrackLink) -> str:
    return _PASTED if link.pasted else shown_name(as_opened(link.file))


@dataclass(frozen=True, eq=False)
class Loaded:
    link: Link  # to the file as it is now
    file: TrackFile
    path: Array  # its positions or, without any, where its front points
    outline: Indices  # few enough to draw, and with every extreme
    text: Transcript | None = None  # a console's
    is_live: bool = False


def path_of(track: Track, span: slice = slice(None)) -> Array:
    if track.positions is None:
        return batch.apply(track.wxyz[span], track.body_axes.to_matrix()[2])
    return track.positions[span]


def _text_of(source: Source) -> Transcript:
    transcript = Transcript(_MOST_SHOWN_TEXT)
    with source.text_stream() as stream:
        while text := stream.read(32_000):
            transcript.add(text + stream.readline())
    return transcript


def _read(source: Source, request: Request) -> tuple[TrackFile, Transcript | None]:
    file = track_from(source, identify(source), request)
    return file, None if file.track.lines is None else _text_of(source)


def load(link: TrackLink, known: tuple[Convention, ...], progress: Progress) -> Loaded:
    request = Request(link.options, {convention.id: convention for convention in known}, progress)
    if link.pasted:
        now, (file, text) = link.file, _read(from_stream(io.BytesIO(link.pasted), Path(_PASTED)), request)
    else:
        with open_source(path := main_file(Path(link.file.path)), lambda _: progress(0)) as source:
            file, text = _read(source, request)
        now = link_to(path)
    points = path_of(file.track)
    _ = file.track.clock, file.track.steps  # slow for a long log, so worked out off the window's thread
    return Loaded(now, file, points, extremes(points, _BUCKETS), text)


@dataclass(frozen=True, eq=False)
class Viewed:
    """A track under one engine's Euler angles, with all that is wrong with it."""

    loaded: Loaded
    engine: Convention
    euler: Array
    symptoms: tuple[Symptom, ...]  # the worst first
    eventful: Indices  # the poses at which an event starts, in order
    marks: Indices  # rows of pose and symptom: one in each small cell of space, for each kind

    @property
    def track(self) -> Track:
        return self.loaded.file.track

    @property
    def is_live(self) -> bool:
        return self.loaded.is_live

    def pose(self, index: int) -> Pose:
        """In the engine's axes."""
        return self.track.change_to(self.engine).pose(self.track.pose(index))

    @cached_property
    def gaps(self) -> Indices:
        """The pose after each."""
        return next(
            (symptom.indices for symptom in self.symptoms if symptom.kind == "gap"), np.zeros(0, np.intp)
        )

    @cached_property
    def unwrapped(self) -> Array:
        return np.unwrap(self.euler, axis=0)

    @cached_property
    def speeds(self) -> Array:
        return speeds_of(self.track.clock, self.track.steps)

    def index_beside(self, other: "Viewed", index: int) -> int | None:
        """Its pose at the moment of that one of the other's: by line in one console, or else by time."""
        ours, theirs = self.track, other.track
        places: Array | Indices
        if ours.lines is not None and theirs.lines is not None and self.loaded.link == other.loaded.link:
            places, wanted = ours.lines, float(theirs.lines[index])
        elif ours.timed and theirs.timed:
            places, wanted = ours.clock, float(theirs.clock[index]) + other.clock_origin - self.clock_origin
            if not places[0] <= wanted <= places[-1]:
                return None
        else:
            return None
        after = min(int(np.searchsorted(places, places.dtype.type(wanted))), len(places) - 1)
        return after - 1 if after and wanted - places[after - 1] < places[after] - wanted else after

    @cached_property
    def clock_origin(self) -> float:
        """The stored time at which its clock reads 0. The first time may be a stray one."""
        track = self.track
        if track.times is None:
            return 0.0
        return float(track.time_origin) + float(np.median(track.times[:9] - track.clock[:9]))


def speeds_of(clock: Array, steps: Array) -> Array:
    """Radians a second, or a row. Where time does not advance, the speed before it holds."""
    spans = np.diff(clock, prepend=clock[0])
    last_good = np.maximum.accumulate(np.where(spans > 0, np.arange(len(spans)), 0))
    speeds = (np.concatenate([[0], steps]) / np.where(spans > 0, spans, 1))[last_good]
    speeds[0] = speeds[min(1, len(speeds) - 1)]
    return np.asarray(speeds)


def marked_poses(symptom: Symptom) -> Indices:
    """Short gaps get no mark beside a long one, which they would hide."""
    is_long = long_gaps(symptom) if symptom.kind == "gap" else None
    return symptom.indices[is_long] if is_long is not None and is_long.any() else symptom.indices


def drawn_events(symptom: Symptom) -> Indices:
    return symptom.indices[symptom.events()] if symptom.stretches else marked_poses(symptom)


def view(loaded: Loaded, engine: Convention) -> Viewed:
    track = loaded.file.track
    wxyz = changed_rotations(track.wxyz, track.change_to(engine))
    symptoms = worst_first((*bad_row_symptoms(loaded.file), *loaded.file.symptoms, *near_lock(wxyz, engine)))
    eventful, marks = [np.zeros(0, np.intp)], [np.zeros((0, 2), np.intp)]
    for number, symptom in enumerate(symptoms):
        eventful.append(poses := drawn_events(symptom))
        shown = poses[one_for_each_cell(loaded.path[poses], _MOST_MARKS // len(symptoms))]
        marks.append(np.column_stack([shown, np.full(len(shown), number)]))
    euler = engine.euler.from_quaternions(wxyz)
    return Viewed(loaded, engine, euler, tuple(symptoms), np.sort(np.concatenate(eventful)), np.vstack(marks))


def send_camera(document: Document, viewed: Viewed, index: int) -> tuple[Document, list[Finding]]:
    """The pose as the scene's camera, with its lens where it has one that is supported."""
    track, shown = viewed.track, document.shown
    change = AxisChange.between(
        track.convention, shown, document.scene.role, body=shown.camera.body_axes.inverse() @ track.body_axes
    )
    pose = change.pose(track.pose(index))
    document = camera.in_world(
        document, lambda free: camera.set_rotation(free, QuaternionParts(*pose.rotation.to_wxyz()))
    )
    document = camera.move_to(document, pose.position) if pose.position else document
    image: ImageLens | None = track.lenses[index] if track.lenses else None
    if image is None:
        return document, [Finding("no-lens", "The track has no lens, so the camera keeps its own.")]
    try:
        k = image.pinhole()
    except Refused as refusal:
        return document, [Finding(refusal.kind, f"{refusal} Only the pose was sent.")]
    if not image.size_known:
        degrees = math.degrees(2 * math.atan2(image.width / 2, k.fx))
        note = Finding(
            "no-size", "The file gives no image size, so only the horizontal field of view was sent."
        )
        return lens.set_lens(document, kind="perspective", fov_axis="horizontal", fov_deg=degrees), [note]
    document = lens.set_viewport(document, (0, 0, image.width, image.height))
    return lens.set_pinhole(document, k), []
