"""The selected node's curves in the clip that plays, with its pops shaded."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gimbalscope.core.scenes.pops.diagnosis import Diagnosis
from gimbalscope.core.scenes.pops.records import Pop
from gimbalscope.formats.display.numbers import shortened
from gimbalscope.formats.scenes.asset import Animation, Asset, Channel
from gimbalscope.formats.scenes.pops import node_names
from gimbalscope.formats.tracks.track_file import TrackOptions
from gimbalscope.model import tracks
from gimbalscope.model.node_curves import bone_axis, keyed_curves, swing_and_twist
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import translucent
from gimbalscope.ui.widgets.basics import bar, column, rule
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot, Span
from gimbalscope.ui.widgets.rotation_charts import quaternion_chart

_PAGES = {"rotation": "Rotation", "twist": "Swing, twist", "translation": "Position", "scale": "Scale"}
_AXES = {"bone": "Bone", "x": "X", "y": "Y", "z": "Z"}
_FRAMES_AROUND_A_POP, _MOST_SHADED = 45, 200


class Subject(NamedTuple):
    asset: Asset
    clip: Animation
    node: int
    diagnosis: Diagnosis


class _ShadedPlot(Plot):
    shaded: tuple[Span, ...] = ()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for span in self.shaded:
                left, right = (self._pixel_of(float(x)) or 0.0 for x in np.clip(span, *self._span))
                band = QRectF(left - 1, self._area.top(), right - left + 2, self._area.height())
                painter.fillRect(band, translucent(self._store.palette.error, 0.16))


class CurvesPane(QWidget):
    def __init__(self, store: Store, scrub: Callable[[float], object]) -> None:
        super().__init__()
        self._store, self._span = store, (0.0, 1.0)
        self._subject: Subject | None = None
        self._time = 0.0
        self._channels: dict[str, Channel] = {}
        self.pages, self.axis = Segments(_PAGES), Segments(_AXES)
        for key, each in self.pages.buttons.items():
            each.setAccessibleName(f"{_PAGES[key]} curves")
        for key, each in self.axis.buttons.items():
            each.setAccessibleName(f"Twist about {_AXES[key]}")
            each.setToolTip(
                f"Twist about {'the line to its children' if key == 'bone' else 'its axis, as in the file'}"
            )
        for segments in (self.pages, self.axis):
            segments.chosen.connect(store.view_changed)
        self.plot = _ShadedPlot(store, "Curves")
        self.plot.setFixedHeight(132)
        self.plot.setToolTip("Drag to scrub; the wheel zooms")
        self.plot.scrubbed.connect(lambda x: scrub(x / self._per_second))
        self.plot.zoomed.connect(self._zoom)
        self.send = button("Open in Tracks", self._send, "Its local pose, to compare or export", "small")
        self.setLayout(column(rule(), bar(self.pages, None, self.axis, self.send), self.plot, spacing=0))
        self.hide()

    @property
    def _per_second(self) -> float:
        """The plot counts frames where the clip has them."""
        return (self._subject and self._subject.diagnosis.frame_rate) or 1.0

    def _send(self) -> None:
        store, subject = self._store, self._subject
        if subject and (file := store.document.scene.asset):
            name = node_names(subject.asset)[subject.node]
            link = TrackLink(file, TrackOptions(channel=name, clip=subject.clip.name))
            if store.edit_or_tell("Open a track", lambda document: tracks.add(document, link)):
                store.workspace_requested.emit("tracks", "track")
                store.moment_requested.emit(link, self._time)

    def _set_span(self, start: float, length: float) -> None:
        assert self._subject is not None
        clip = self._subject.clip
        length = min(max(length, 1e-3), clip.duration)
        start = min(max(start, clip.start), clip.end - length)
        self._span = (start, start + length)

    def _zoom(self, about: float, factor: float) -> None:
        (low, high), about = self._span, about / self._per_second
        self._set_span(about - (about - low) / factor, (high - low) / factor)
        self._store.view_changed.emit()

    def show_pop(self, pop: Pop) -> None:
        """For a pop of the node that is shown."""
        if self._subject:
            self.pages.show_key(pop.part)
            around = max(_FRAMES_AROUND_A_POP / self._per_second, 2 * (pop.until - pop.since))
            self._set_span(pop.time - around, 2 * around)

    def _meet(self, subject: Subject) -> None:
        before, self._subject = self._subject, subject
        self._channels = {each.path: each for each in subject.clip.channels if each.node == subject.node}
        self._channels |= {"twist": self._channels["rotation"]} if "rotation" in self._channels else {}
        self._bone = bone_axis(subject.asset, subject.node)
        self._pops = [pop for pop in subject.diagnosis.pops if subject.node in (pop.node, *pop.followers)]
        if not before or before.clip is not subject.clip:
            self._set_span(subject.clip.start, subject.clip.duration)
        self.send.setEnabled(bool(self._channels))
        for key, each in self.pages.buttons.items():
            each.setEnabled(key in self._channels)
        if self._channels and self.pages.key not in self._channels:
            self.pages.show_key(next(key for key in _PAGES if key in self._channels))
        self.axis.buttons["bone"].setEnabled(self._bone is not None)
        if self._bone is None and self.axis.key == "bone":
            self.axis.show_key("y")

    def show_subject(self, subject: Subject | None, time: float) -> None:
        self._time = time
        if subject and subject != self._subject:
            self._meet(subject)
        # It stays for a bone without keys, so that the view does not jump from click to click.
        is_bone = subject is not None and subject.asset.nodes[subject.node].is_bone
        self.setVisible(bool(subject and (self._channels or is_bone) and subject.clip.duration))
        if not subject or self.isHidden():
            return
        (low, high), page, scale = self._span, self.pages.key, self._per_second
        if not low <= time <= high:
            self._set_span(time - (high - low) / 10, high - low)
        self.axis.setVisible(page == "twist" and page in self._channels)
        look = (page, self.axis.key, self._span, self._store.radians, self._store.document.shown)
        self.plot.show_chart((subject.clip, subject.node, look), self._chart)
        self.plot.show_cursor(time * scale)

    def _chart(self) -> Chart:
        assert self._subject is not None
        store, subject, page, scale = self._store, self._subject, self.pages.key, self._per_second
        channel, palette, (low, high) = self._channels.get(page), store.palette, self._span
        name = shortened(" ".join(node_names(subject.asset)[subject.node].split()), 28)
        span, x_unit = (low * scale, high * scale), "frame" if subject.diagnosis.frame_rate else "s"
        if channel is None:
            self.plot.shaded = ()
            return Chart(f"{name} has no keys in this clip", [], span, x_unit=x_unit)
        unit, per_radian = ("rad", 1.0) if store.radians else ("°", math.degrees(1))
        if page == "twist":
            axis = np.eye(3)["xyz".find(self.axis.key)]
            axis = self._bone if self.axis.key == "bone" and self._bone is not None else axis
            times, values = swing_and_twist(subject.asset, subject.clip, channel, axis, self._span)
            named = {"swing": palette.accent, "twist": palette.probe}
            title, values = f"from its rest pose, {unit}", values * per_radian
        else:
            times, values = keyed_curves(channel, self._span)
            named = dict(zip("xyz", palette.axes, strict=True))
            title = f"angles as keyed, {unit}" if channel.order else f"{_PAGES[page].lower()} as keyed"
            values = values * per_radian if channel.order else values
        if values.shape[1] == 4:
            title, curves = "quaternion as keyed", quaternion_chart(store, times * scale, values).curves
        else:
            curves = [Curve(times * scale, values[:, i], named[name], name) for i, name in enumerate(named)]
        seen = (pop for pop in self._pops if pop.part == channel.path and low <= pop.time <= high)
        self.plot.shaded = tuple((pop.since * scale, pop.until * scale) for pop in seen)[:_MOST_SHADED]
        return Chart(f"{name}: {title}", curves, span, x_unit=x_unit)
