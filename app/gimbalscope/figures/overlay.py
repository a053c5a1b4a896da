"""An estimate over its reference in space, coloured by its error."""

import math
from collections.abc import Sequence

import numpy as np

from gimbalscope.core import batch
from gimbalscope.core.digits import significant
from gimbalscope.core.tracks.overlay import Overlay
from gimbalscope.core.vectors import Array
from gimbalscope.figures import scenery
from gimbalscope.figures.error_colours import SHADES, heat, levels
from gimbalscope.figures.figure import Figure, Label, Pixel
from gimbalscope.figures.orbit import Orbit
from gimbalscope.figures.sketch import Canvas, Sketch
from gimbalscope.formats.display.numbers import trimmed

HOME = Orbit(heading=30, elevation=38, radius=1.0)
_MOST_OUTLIERS, _BAR = 500, 96


def error_text(size: float, unit: str) -> str:
    return trimmed(significant(size, 3), 6) + (unit if unit == "°" else f" {unit}")


class OverlayScene:
    """What does not change as it plays: the paths on the stage, at the origin and of size 1."""

    def __init__(self, overlay: Overlay, names: Sequence[str], greatest: float | None = None) -> None:
        """`names` are the reference's and the estimate's. `greatest` is the error of the hottest colour."""
        self.overlay, self._names = overlay, names
        self._axes = overlay.track.convention.axes.to_matrix()
        kept, self._joined = overlay.outline
        self._drawn = overlay.errors.pairs[kept]
        points = np.vstack([path[self._drawn] for path in overlay.paths]) @ self._axes.T
        low, high = points.min(axis=0), points.max(axis=0)
        self._centre, self._size = (low + high) / 2, math.dist(low, high) / 2 or 1.0
        self._floor = float(low[1] - high[1]) / 2 / self._size - 0.04
        self._lines = [self._placed(path[self._drawn]) for path in overlay.paths]
        # Rounding alone must not look like an error.
        self._greatest = max(float(overlay.sizes.max()) if greatest is None else greatest, 1e-5 * self._size)
        self._shades = levels(
            np.maximum(overlay.sizes[kept[:-1]], overlay.sizes[kept[1:]]), 0, self._greatest
        )

    def _placed(self, points: Array) -> Array:
        return np.asarray((points @ self._axes.T - self._centre) / self._size)

    def _legend(self, stage: Sketch) -> None:
        flat, palette, y = stage.in_pixels(), stage.palette, stage.figure.height - 14
        for step in range(12):
            ends = [(12 + _BAR * (step + end) / 12, y, 0) for end in (0, 1)]
            flat.line(ends, heat(palette, step / 11), 4, on_top=True)
        flat.line([(12, y - 18, 0), (12 + _BAR, y - 18, 0)], palette.metal, 1.4, on_top=True)
        scale = f"{self._names[1]}, error scale 0 to {error_text(self._greatest, self.overlay.unit)}"
        for height, text in ((y - 18, self._names[0]), (y, scale)):
            stage.figure.labels.append(Label(text, (18 + _BAR, height), palette.muted, (0, 0.5), pinned=True))

    def _moment(self, stage: Sketch, index: int) -> None:
        """Both poses, each with its axes, and the way from one to the other."""
        overlay, palette = self.overlay, stage.palette
        places = [self._placed(path[index]) for path in overlay.paths]
        stage.segments(places[0], places[1], palette.text, 1.2, 0.8, on_top=True)
        poses = overlay.pairs.reference, overlay.moved
        for place, each, (size, width, alpha) in zip(
            places, poses, ((0.17, 1.3, 0.55), (0.12, 2.6, 1.0)), strict=True
        ):
            frame = self._axes @ batch.to_matrix(each.wxyz[index])
            for axis, colour in enumerate(palette.axes):
                stage.segments(place, place + size * frame[:, axis], colour, width, alpha, on_top=True)
        for axis, colour in enumerate(palette.axes):
            stage.label(place + size * frame[:, axis], "XYZ"[axis], colour, away_from=place, gap=3)
        stage.dot(places[0], palette.metal, 7)
        stage.dot(places[1], palette.text, 7)

    def figure(self, canvas: Canvas, title: str, index: int) -> Figure:
        stage, palette, overlay = canvas.sketch(), canvas.palette, self.overlay
        step = 10.0 ** round(math.log10(self._size / 4))
        scenery.floor(stage, (0, self._floor, 0), step / self._size, math.ceil(1.7 * self._size / step))
        (ours, theirs), joined = self._lines, self._joined
        stage.segments(ours[:-1][joined], ours[1:][joined], palette.metal, 1.4)
        for shade in np.unique(self._shades[joined]).tolist():
            some = joined & (self._shades == shade)
            stage.segments(
                theirs[:-1][some], theirs[1:][some], heat(palette, shade / (SHADES - 1)), 2.4, on_top=True
            )
        strays = self._placed(
            overlay.paths[1][overlay.outliers[:: len(overlay.outliers) // _MOST_OUTLIERS + 1]]
        )
        stage.segments(strays, strays, palette.probe, 4)
        self._moment(stage, index)
        angle, distance = overlay.pairs.reference[index : index + 1].apart(overlay.moved[index : index + 1])[
            0
        ]
        apart = ([error_text(distance, overlay.unit)] if overlay.placed else []) + [
            error_text(math.degrees(angle), "°")
        ]
        is_outlier = index in overlay.outliers
        stage.caption(
            title if overlay.placed else f"{title}: where the front points", palette.text, bold=True
        )
        now = f"{' and '.join(apart)} apart here" + (", an outlier" if is_outlier else "")
        stage.caption(now, palette.probe if is_outlier else palette.muted, 1)
        grid = f"; grid: {step:g} {overlay.unit}" if overlay.placed else ""
        stage.caption(f"in {overlay.track.convention.name}'s axes{grid}", palette.muted, 2)
        self._legend(stage)
        scenery.compass(stage, self._axes)
        return stage.figure

    def pair_at(self, canvas: Canvas, pointer: Pixel) -> int | None:
        """The pair whose estimate is under the pointer."""
        stage, line = canvas.sketch(), self._lines[1]
        pixels = stage.figure.pixels(np.c_[line, np.ones(len(line))] @ stage.clip_from_space.T)
        apart = np.nan_to_num(np.hypot(*(pixels[:, :2] - pointer).T), nan=np.inf)
        return int(self._drawn[apart.argmin()]) if apart.min() < 14 else None
