"""Four plots on one clock, shown singly or all at once. They zoom together and share a cursor."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from gimbalscope.core.tracks.thinning import extremes
from gimbalscope.core.tracks.track import Track
from gimbalscope.core.vectors import Array
from gimbalscope.model.clock import Clock
from gimbalscope.model.tracks import Viewed
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.rotation_charts import euler_chart, quaternion_chart

_BUCKETS = 300
_LEAST_WRAP = math.radians(330)  # a smaller leap may be the body's own
_SCROLLED_SECONDS, _SCROLLED_ROWS, _MOST_SCROLLED = 10.0, 600.0, 60_000
PLOTS = {"euler": "Euler", "position": "Position", "quaternion": "Quaternion", "speed": "Speed"}


class TrackPlots(QWidget):
    scrubbed = Signal(float)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._unwrap, self._span = store, False, (0.0, 1.0)
        self._viewed: Viewed | None = None
        self._others: tuple[tuple[Viewed, str], ...] = ()
        self.plots = [Plot(store, f"{name} plot") for name in PLOTS.values()]
        self._is_scrolling, self._scrolled = False, _SCROLLED_SECONDS
        self._zero = 0.0  # while they scroll, times count back from now, so that the axes stand still
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, plot in enumerate(self.plots):
            grid.addWidget(plot, *divmod(index, 2))
            plot.setToolTip("Drag to scrub; the wheel zooms")
            plot.scrubbed.connect(lambda x: self.scrubbed.emit(x + self._zero))
            plot.zoomed.connect(self._zoom)

    def show_only(self, key: str) -> None:
        """One of `PLOTS`, or `all`."""
        for name, plot in zip(PLOTS, self.plots, strict=True):
            plot.setVisible(key in (name, "all"))
            plot.setMinimumHeight(105)

    def _zoom(self, about: float, factor: float) -> None:
        if self._viewed:
            (low, high), clock = self._span, self._viewed.track.clock
            whole = clock[-1] - clock[0]
            length = min(max((high - low) / factor, 4 * whole / len(clock)), whole) or 1.0
            self._scrolled = length if self._is_scrolling else self._scrolled
            about += self._zero
            self._show_span(about - (about - low) / (high - low) * length, length)

    def _show_span(self, start: float, length: float) -> None:
        assert self._viewed is not None
        clock = self._viewed.track.clock
        latest = float(clock[-1]) - length
        start = latest if self._is_scrolling else max(min(start, latest), float(clock[0]))
        self._span = (start, start + length)
        self._zero = float(clock[-1]) if self._is_scrolling else -(_first_frame(self._viewed.track) or 0.0)
        # A stream that grows beyond the right edge changes nothing that is seen.
        tracks = [
            (each.loaded.file.guesses, each.engine, min(each.track.clock[-1], self._span[1]), colour)
            if each.is_live
            else (each, colour)
            for each, colour in self._others
        ]
        chosen = [each for each, _ in self._others].index(self._viewed), self._viewed.loaded.file.channel
        key = (chosen, *tracks, self._span, self._zero, self._unwrap, self._store.radians)
        for name, plot in zip(PLOTS, self.plots, strict=True):
            plot.show_chart(key, partial(self._chart, name))

    def show_track(
        self,
        viewed: Viewed,
        others: tuple[tuple[Viewed, str], ...],
        *,
        unwrap: bool,
        clock: Clock,
        is_new: bool,
    ) -> None:
        """While the clock follows a stream, they show its newest stretch."""
        times, before = viewed.track.clock, self._viewed
        self._viewed, self._others, self._unwrap = viewed, others, unwrap
        self._is_scrolling, (low, high) = clock.following, self._span
        if is_new or not before or before.track.timed != viewed.track.timed:
            self._scrolled = _SCROLLED_SECONDS if viewed.track.timed else _SCROLLED_ROWS
        if clock.following:
            longest = times[-1] - times[-_MOST_SCROLLED] if len(times) > _MOST_SCROLLED else np.inf
            low, high = 0.0, min(self._scrolled, math.ceil(longest) if longest < np.inf else longest) or 1.0
        elif is_new or not before or (clock.ending != "follow" and before.track.clock[-1] != times[-1]):
            low, high = 0.0, float(times[-1] - times[0]) or 1.0
        self._show_span(low, high - low)

    def show_time(self, time: float) -> None:
        low, high = self._span
        if not (self._is_scrolling or low <= time <= high):
            self._show_span(time - (high - low) / 2, high - low)
        for plot in self.plots:
            plot.show_cursor(None if self._is_scrolling else time - self._zero)

    def _thinned(
        self, viewed: Viewed, values: Array, shift: float = 0.0, adjust: Callable[[Array], Array] = np.asarray
    ) -> tuple[Array, Array]:
        """NaN breaks the line at each gap that is wide enough to see. `adjust` gets the values in view."""
        clock, gaps = viewed.track.clock, viewed.gaps
        start, end = np.searchsorted(clock, np.subtract(self._span, shift))
        within = slice(max(start - 1, 0), end + 1)
        gaps = gaps[np.searchsorted(gaps, within.start, "right") : np.searchsorted(gaps, within.stop)]
        gaps = gaps[clock[gaps] - clock[gaps - 1] > (self._span[1] - self._span[0]) / _BUCKETS]
        seen = adjust(values[within])
        kept = np.union1d(extremes(seen, _BUCKETS) + within.start, [*gaps, *(gaps - 1)]).astype(int)
        breaks = np.searchsorted(kept, gaps)
        times = np.insert(clock[kept], breaks, clock[gaps]) + (shift - self._zero)
        return times, np.insert(seen[kept - within.start], breaks, np.nan, axis=0)

    def _chart(self, name: str) -> Chart:
        assert self._viewed is not None
        store, viewed, track = self._store, self._viewed, self._viewed.track
        if name == "position" and track.positions is None:
            chart = Chart("No positions", ())
        elif name == "position" and track.positions is not None:
            # Far from the origin, as in UTM, the motion would be a flat line.
            far = np.abs(track.positions[0]).max() > 1000 * max(
                np.ptp(track.positions[viewed.loaded.outline], axis=0).max() / 10, 1
            )
            times, places = self._thinned(viewed, track.positions)
            places = places - track.positions[0] * far
            chart = Chart(
                "Position − first" if far else "Position",
                [Curve(times, places[:, i], store.palette.axes[i], a) for i, a in enumerate("xyz")],
            )
        elif name == "euler" and viewed.engine.euler.wrap_below is not None and not self._unwrap:
            times, angles = self._thinned(viewed, viewed.euler, adjust=_signed_where_smoother)
            chart = euler_chart(store, times, angles)
            if (angles < viewed.engine.euler.wrap_below).any():
                example = "5.28 is drawn as −1" if store.radians else "350 is drawn as −10"
                chart = chart._replace(title=f"{chart.title} ({example})")
        elif name == "euler":
            chart = euler_chart(
                store, *self._thinned(viewed, viewed.unwrapped if self._unwrap else viewed.euler)
            )
        elif name == "quaternion":
            chart = quaternion_chart(store, *self._thinned(viewed, track.wxyz))
        else:
            curves, scale = [], 1 if store.radians else 180 / np.pi
            for each, colour in self._others:
                shift = (each.clock_origin - viewed.clock_origin) * (track.timed and each.track.timed)
                times, speeds = self._thinned(each, each.speeds[:, None], shift)
                if each.track.timed == track.timed:
                    curves.append(Curve(times, speeds[:, 0] * scale, colour))
            chart = Chart(
                f"Angular speed, {'rad' if store.radians else '°'}/{'s' if track.timed else 'row'}", curves
            )
        unit, (low, high) = "s" if track.timed else "row", self._span
        if not self._is_scrolling:
            unit = unit if _first_frame(track) is None else "frame"
            return chart._replace(x_range=(low - self._zero, high - self._zero), x_unit=unit)
        y_range = chart.y_range or _round_range(chart.curves)
        return chart._replace(x_range=(round(low - high, 6), 0), y_range=y_range, x_unit=f"{unit} from now")


def _signed_where_smoother(angles: Array) -> Array:
    """From 0 to 360°, an angle that sways about 0 is a square wave. So it is drawn from −180° to 180°."""
    signed = np.where(angles > math.pi, angles - math.tau, angles)
    wraps, signed_wraps = (
        (np.abs(np.diff(each, axis=0)) > _LEAST_WRAP).sum(axis=0) for each in (angles, signed)
    )
    return np.where(signed_wraps < wraps, signed, angles)


def _first_frame(track: Track) -> float | None:
    """The frame at which its clock reads 0, if it has no times and a pose in every frame."""
    if track.timed or track.frames is None or (np.diff(track.frames) != 1).any():
        return None
    return float(track.frames[0] - track.clock[0])


def _round_range(curves: Sequence[Curve]) -> tuple[float, float] | None:
    """Round limits that hold the curves, and so change only now and then."""
    values = np.concatenate([[], *(curve.y for curve in curves)])
    if not len(values := values[np.isfinite(values)]):
        return None
    low, high = float(values.min()), float(values.max())
    step = 10.0 ** math.floor(math.log10(max(high - low, 1e-3))) / 2
    return math.floor(low / step) * step, math.ceil(high / step) * step
