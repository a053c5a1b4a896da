"""Depth value and depth resolution against distance, for four kinds of buffer."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtWidgets import QWidget

from gimbalscope.core import DepthBuffer, Finding
from gimbalscope.model.camera import Journey
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Text, bar, column, row
from gimbalscope.ui.widgets.fields import FieldGroup, NumberField
from gimbalscope.ui.widgets.plot import Chart, Curve, Plot
from gimbalscope.ui.widgets.table import Table

_fights_from = lru_cache(maxsize=8)(DepthBuffer.fights_from)


def length_text(metres: float) -> str:
    unit, size = next(
        (pair for pair in (("km", 1e3), ("m", 1), ("mm", 1e-3), ("µm", 1e-6)) if abs(metres) >= pair[1]),
        ("nm", 1e-9),
    )
    return f"{metres / size:.3g} {unit}" if metres else "0 m"


class DepthView(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._gap_mm = store, 1.0
        self._plots = {
            perspective: (
                Plot(store, "Depth value", log_x=perspective, narrow=True),
                Plot(store, "Depth resolution", log_x=perspective, log_y=True, narrow=True),
            )
            for perspective in (True, False)
        }
        self.table = Table("Depth buffers", heading=True, numbers=True)
        field = NumberField(store, "Gap between surfaces", "mm", step=0.1, trim=True)
        field.setFixedWidth(100)
        self.gap = FieldGroup(store, [field], self._set_gap)
        self.gap.show_values((self._gap_mm,))
        asked = column(Text("Surfaces apart by", "muted", size=11), field, None)
        plots = row(*self._plots[True], *self._plots[False], spacing=0)
        for values, steps in self._plots.values():
            plots.setStretchFactor(values, 5)
            plots.setStretchFactor(steps, 6)
        self.setLayout(column(plots, bar(self.table, asked), spacing=0))

    def _set_gap(self, values: list[float]) -> Finding | None:
        if not 1e-9 <= values[0] <= 1e9:
            return Finding("range", "The gap must lie between 1e-9 and 1e9 mm.")
        self._gap_mm = values[0]
        self._store.view_changed.emit()
        return None

    def show_journey(self, journey: Journey) -> None:
        camera, palette, distance = journey.camera, self._store.palette, journey.result.distance
        near, end, metres, unit = (
            camera.lens.near,
            camera.lens.far,
            camera.convention.metres_per_unit,
            camera.convention.unit,
        )
        far = math.inf if camera.rules.infinite_far and camera.divides else end
        buffers = [
            DepthBuffer(near, far, reverse, floating, camera.divides)
            for reverse in (False, True)
            for floating in (False, True)
        ]
        gap, colours = self._gap_mm / 1000 / metres, (palette.warning, palette.ray)
        distances = (np.geomspace if camera.divides else np.linspace)(near, end, 400)

        def values() -> Chart:
            names = ("standard", "reversed")
            curves = [
                Curve(distances, b.value(distances), colours[b.reverse], names[b.reverse])
                for b in buffers[::2]
            ]
            return Chart("Stored depth, by distance", curves, y_range=(0, 1), x_unit=unit)

        def resolutions() -> Chart:
            # An integer buffer's steps are the same either way round, so one curve stands for both.
            inside = distances[1:-1]
            names = ("float", "reversed float")
            curves = [
                Curve(inside, b.resolution(inside), colours[b.reverse], names[b.reverse])
                for b in buffers[1::2]
            ]
            curves.append(Curve(inside, buffers[0].resolution(inside), palette.accent, "24-bit", dashed=True))
            return Chart(
                f"Smallest gap it can resolve, {unit}",
                [*curves, Curve((near, end), (gap, gap), palette.muted, dashed=True)],
                x_unit=unit,
            )

        for perspective, plots in self._plots.items():
            for plot, build in zip(plots, (values, resolutions), strict=True):
                plot.setVisible(perspective == camera.divides)
                plot.show_chart((buffers[0], end, gap, unit), build)
                plot.show_cursor(distance)
        rows = [
            (
                "Buffer" + (", far ∞" if far != end else ""),
                "Probe's value",
                f"Step at {distance:.4g} {unit}",
                "Z-fighting from",
            )
        ]
        for buffer in buffers:
            start, inside = _fights_from(buffer, gap), near <= distance <= far
            rows.append(
                (
                    buffer.name,
                    f"{float(buffer.value(distance)):.8f}" if inside else "clipped",
                    length_text(float(buffer.resolution(distance)) * metres) if inside else "–",
                    "never" if start is None else length_text(start * metres),
                )
            )
        self.table.show_rows(rows)
