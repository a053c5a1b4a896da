"""Tracks in space: their paths, their poses along them, their points and their findings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array, Indices, affine
from gimbalscope.figures import scenery
from gimbalscope.figures.figure import Figure, Pixel
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.palette import Palette, mix, rgb
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import shortened
from gimbalscope.model.tracks import Viewed

HOME = Orbit(heading=30, elevation=32, radius=0.95)
_GLYPHS, _MOST_CAMERAS, _MOST_POINTS, _NEARBY = 36, 250, 4000, 150
_EDGES = np.array([(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (2, 3), (3, 4), (4, 1), (3, 5), (4, 5)])


def track_colours(palette: Palette) -> tuple[str, ...]:
    return (
        palette.accent,
        palette.ray,
        palette.probe,
        mix(palette.warning, palette.axes[1], 0.6),
        palette.text,
        palette.metal,
    )


def symptom_colour(palette: Palette, kind: str) -> str:
    colours = {
        "sign-flip": palette.probe,
        "jump": palette.error,
        "bad-row": palette.error,
        "nan": palette.error,
        "jitter": palette.error,
        "gap": palette.muted,
        "near-lock": palette.axes[1],
    }
    return colours.get(kind, palette.warning)


def _in_metres(track: Track) -> Array:
    return track.convention.axes.to_matrix() * (
        track.convention.metres_per_unit if track.positions is not None else 1.0
    )


@dataclass(frozen=True)
class Framing:
    """Brings all tracks to the origin at size 1, in 64 bits, so that large coordinates do not jitter."""

    centre: Array
    size: float
    floor: float

    @staticmethod
    def of(tracks: Sequence[Viewed]) -> "Framing":
        parts = []
        for viewed in tracks:
            parts.append(viewed.loaded.path[viewed.loaded.outline] @ _in_metres(viewed.track).T)
            if viewed.track.positions is None:
                parts.append(np.array([(-0.6,) * 3, (0.6,) * 3]))
            if cloud := viewed.track.cloud:
                some = cloud.points[:: len(cloud.points) // _MOST_POINTS + 1] @ _in_metres(viewed.track).T
                parts.append(np.quantile(some, (0.02, 0.98), axis=0))
        points = np.vstack(parts)
        low, high = points.min(axis=0), points.max(axis=0)
        size = math.dist(low, high) / 2 or 1.0
        return Framing((low + high) / 2, size, float(low[1] - high[1]) / 2 / size - 0.04)

    def towards(self, other: "Framing", share: float = 0.15) -> "Framing":
        """A part of the way, so that the picture glides as a stream's path grows. A leap is taken whole."""
        is_leap = not 0.5 < other.size / self.size < 2 or math.dist(self.centre, other.centre) > self.size / 2
        if is_leap:
            return other
        return Framing(
            self.centre + share * (other.centre - self.centre),
            self.size + share * (other.size - self.size),
            self.floor + share * (other.floor - self.floor),
        )

    def place(self, track: Track, points: Array) -> Array:
        return np.asarray((points @ _in_metres(track).T - self.centre) / self.size)


def _frames(track: Track, indices: Indices) -> Array:
    """Each pose's own axes, on the stage."""
    return np.asarray(track.convention.axes.to_matrix() @ batch.to_matrix(track.wxyz[indices]))


def _frusta(
    stage: Sketch,
    track: Track,
    indices: Indices,
    places: Array,
    size: float,
    colour: str,
    width: float,
    alpha: float,
) -> None:
    x, y = 0.55, 0.38
    if track.lenses and (lens := track.lenses[indices[0]]) and lens.can_project:
        x, y = np.clip(np.divide((lens.width / 2, lens.height / 2), lens.numbers("fx fy")), 0.05, 1.5)
    # The eye, the image's corners, and a peak that marks its top.
    shape = (
        np.array([(0, 0, 0), (-x, -y, 1), (x, -y, 1), (x, y, 1), (-x, y, 1), (0, y + 0.3, 1)])
        @ track.body_axes.to_matrix()
    )
    points = places[:, None] + size * shape @ _frames(track, indices).transpose(0, 2, 1)
    stage.segments(points[:, _EDGES[:, 0]], points[:, _EDGES[:, 1]], colour, width, alpha)


def _axes(
    stage: Sketch, track: Track, indices: Indices, places: Array, size: float, width: float, alpha: float
) -> None:
    frames = _frames(track, indices)
    for axis, colour in enumerate(stage.palette.axes):
        stage.segments(places, places + size * frames[:, :, axis], colour, width, alpha)


def _draw_track(stage: Sketch, framing: Framing, viewed: Viewed, colour: str, now: int | None) -> None:
    track, path, chosen = viewed.track, viewed.loaded.path, now is not None
    if track.ordered:
        # Round the playhead every row is drawn; further off, only the extremes.
        near = (
            np.arange(0) if now is None else np.arange(max(now - _NEARBY, 0), min(now + _NEARBY, len(track)))
        )
        gaps = viewed.gaps[np.searchsorted(viewed.gaps, viewed.loaded.outline[0], "right") :]
        if len(gaps) > _NEARBY:  # only the widest; or in a stream, the newest
            widths = track.clock[gaps] - track.clock[gaps - 1]
            gaps = gaps[-_NEARBY:] if viewed.is_live else gaps[np.argpartition(widths, -_NEARBY)[-_NEARBY:]]
        drawn = np.unique(np.concatenate([viewed.loaded.outline, near, gaps, gaps - 1]))
        line, alpha = (
            framing.place(track, path[drawn]),
            np.where(np.isin(drawn[1:], gaps), 0.2, 0.95 if chosen else 0.7),
        )
        stage.segments(line[:-1], line[1:], colour, 1.8 if chosen else 1.4, alpha[:, None])
    if cloud := track.cloud:
        every = len(cloud.points) // _MOST_POINTS + 1
        # Mixed with the text colour, so that black and white points show in either theme.
        colours = 0.25 * np.array(rgb(stage.palette.text)) + 0.62 * cloud.colours[::every]
        stage.dots(framing.place(track, cloud.points[::every]), colours, 3.0)
    count = min(len(track), _GLYPHS if track.ordered else _MOST_CAMERAS)
    along = np.unique(np.linspace(0, len(track) - 1, count).round().astype(np.intp))
    if viewed.is_live:  # evenly spread ones would crawl along the path as it grows
        return
    if track.positions is not None and track.look:
        _frusta(
            stage,
            track,
            along,
            framing.place(track, path[along]),
            0.07 if count < 100 else 0.045,
            colour,
            1.1,
            0.75 if chosen else 0.5,
        )
    elif track.positions is not None and chosen:
        _axes(stage, track, along, framing.place(track, path[along]), 0.055, 1.4, 0.8)


def _draw_marks(stage: Sketch, framing: Framing, viewed: Viewed) -> None:
    for number, symptom in reversed([*enumerate(viewed.symptoms)]):  # the worst on top
        spots = framing.place(viewed.track, viewed.loaded.path[viewed.marks[viewed.marks[:, 1] == number, 0]])
        stage.segments(spots, spots, symptom_colour(stage.palette, symptom.kind), 7, on_top=True)


def _draw_companion(stage: Sketch, framing: Framing, viewed: Viewed, colour: str, index: int) -> None:
    """Another track at the same moment: a dot on its path, with its axes and its channel's name."""
    track, file = viewed.track, viewed.loaded.file
    at = framing.place(track, viewed.loaded.path[[index]])
    if track.positions is None:
        stage.dashes(framing.place(track, np.zeros((1, 3)))[0], at[0], colour, 1.2, 0.8)
    if not any(each.kind == "no-rotation" for each in file.findings):
        _axes(stage.in_front(), track, np.array([index]), at, 0.11, 1.8, 1.0)
    stage.dot(at[0], colour, 9)
    if file.channel:
        stage.label(at[0] + (0, 0.07, 0), shortened(file.channel, 20), colour)


def tracks_figure(
    canvas: Canvas, framing: Framing, tracks: Sequence[tuple[Viewed, str]], chosen: Viewed, now: int
) -> Figure:
    """Each track comes with its colour."""
    stage, palette, track = canvas.sketch(), canvas.palette, chosen.track
    step = 10.0 ** round(math.log10(framing.size / 4))
    scenery.floor(stage, (0, framing.floor, 0), step / framing.size, math.ceil(1.7 * framing.size / step))
    for viewed, colour in tracks:
        _draw_track(stage, framing, viewed, colour, now if viewed is chosen else None)
        if viewed is not chosen and (beside := viewed.index_beside(chosen, now)) is not None:
            _draw_companion(stage, framing, viewed, colour, beside)
    _draw_marks(stage, framing, chosen)
    at, index = framing.place(track, chosen.loaded.path[[now]]), np.array([now])
    if track.positions is None:
        centre = framing.place(track, np.zeros((1, 3)))
        stage.dashes(centre[0], at[0], palette.text, 1.2, 0.7)
        stage.dot(at[0], palette.text, 8)
        at = centre
    if track.look and track.positions is not None:
        _frusta(stage, track, index, at, 0.15, palette.text, 2.0, 1.0)
    else:
        body = stage.within(
            affine(
                _frames(track, index)[0] * (0.3 if track.positions is not None else 1 / framing.size), at[0]
            )
        )
        mesh, body_from_mesh = scenery.model_parts(body, track.convention)
        body.within(track.body_axes.to_matrix().T @ track.convention.axes.to_matrix() @ body_from_mesh).solid(
            mesh
        )
    _axes(stage.in_front(), track, index, at, 0.16, 2.2, 1.0)
    stage.caption(
        "Path" if track.positions is not None else "Where its front points", palette.text, bold=True
    )
    axes = f"in {track.convention.name}'s axes"
    if track.positions is not None:
        unit = track.convention.unit if track.ordered else "(no stated unit)"
        axes += f"; grid: {step / track.convention.metres_per_unit:g} {unit}"
    stage.caption(axes, palette.muted, 1)
    scenery.compass(stage, track.convention.axes.to_matrix())
    return stage.figure


def pose_at(canvas: Canvas, framing: Framing, viewed: Viewed, pointer: Pixel) -> int | None:
    """The pose under the pointer; one with a finding wins."""
    stage = canvas.sketch()
    for indices, reach in ((viewed.marks[:, 0], 7), (viewed.loaded.outline, 14)):
        clip = (
            np.c_[framing.place(viewed.track, viewed.loaded.path[indices]), np.ones(len(indices))]
            @ stage.clip_from_space.T
        )
        apart = np.nan_to_num(np.hypot(*(stage.figure.pixels(clip)[:, :2] - pointer).T), nan=np.inf)
        if apart.min(initial=np.inf) < reach:
            return int(indices[apart.argmin()])
    return None


def empty_figure(canvas: Canvas, message: str) -> Figure:
    stage = canvas.sketch()
    scenery.floor(stage, (0, -0.4, 0), 0.25, 7)
    stage.label((0, 0.1, 0), message, canvas.palette.muted)
    return stage.figure
