"""The choices of a comparison, each the same as a flag of the command."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.model import explain as edits
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Part, Text, column, hint, row, section
from gimbalscope.ui.widgets.controls import Chooser, Segments, toggle
from gimbalscope.ui.widgets.fields import NumberField

_ALIGNMENTS = {
    "se3": ("Turn and shift (SE3)", "As evo's -a."),
    "sim3": ("Turn, shift and scale (Sim3)", "As evo's -as. For monocular SLAM."),
    "yaw": ("Yaw and shift", "For visual-inertial odometry."),
    "origin": ("At the first pose", "As evo's --align_origin."),
    "none": ("None", "The poses as they stand."),
    "hand-eye": ("Find mounting and clock (hand-eye)", "Also finds the lever arm, and sets outliers aside."),
}


def _line(title: str, *parts: Part) -> Part:
    label = Text(title, "muted", size=11)
    label.setFixedWidth(68)
    return row(label, *parts)


class CompareSettings(QWidget):
    def __init__(self, store: Store, found: QWidget, copy: QWidget) -> None:
        """`found` shows what the alignment came to, and `copy` copies its mounting."""
        super().__init__()
        self._store = store
        self._align = Chooser(store, "Alignment", {key: title for key, (title, _) in _ALIGNMENTS.items()})
        self._align.chosen.connect(lambda key: self._set(align=key))
        self._hint = hint("")
        self._scale = toggle(
            "Scale too", lambda: self._set(fit_scale=self._scale.isChecked()), "Fit a scale as well"
        )
        self._find = toggle("Find", self._toggle_search, "Find the time offset from the motion")
        self._fields = {
            "time_offset": NumberField(store, "Time offset", "s", decimals=6, trim=True),
            "max_diff": NumberField(store, "Max diff", "s", step=0.001, trim=True),
            "delta": NumberField(store, "Delta", step=1, trim=True),
        }
        tips = (
            "B's clock minus A's",
            "The most time between two poses that are paired",
            "The length of a stretch",
        )
        for (name, field), tip in zip(self._fields.items(), tips, strict=True):
            field.setToolTip(tip)
            field.edited.connect(partial(self._typed, name))
            field.failed.connect(lambda message: store.notify(Notice(message, "error")))
        self._unit = Segments({"frames": "frames", "m": "m"})
        self._unit.chosen.connect(lambda key: self._set(delta_unit=key))
        self._all = toggle(
            "From every pose", lambda: self._set(all_pairs=self._all.isChecked()), "As evo's --all_pairs"
        )
        self._along = toggle(
            "Along A",
            lambda: self._set(pairs_from_reference=self._along.isChecked()),
            "Measure along the reference",
        )
        offset, max_diff, delta = self._fields.values()
        self.setLayout(
            column(
                section("Alignment", self._align, self._hint, row(self._scale, None, copy), found),
                section("Pairing", _line("Time offset", offset, self._find), _line("Max diff", max_diff)),
                section(
                    "Relative error", _line("Per", delta, self._unit), _line("", self._all, self._along, None)
                ),
                spacing=11,
            )
        )

    def _set(self, **fields: Any) -> None:
        self._store.edit_or_tell("Change the comparison", partial(edits.set_comparison, **fields))

    def _typed(self, name: str) -> None:
        self._set(**{name: self._fields[name].value})

    def _toggle_search(self) -> None:
        is_on = self._find.isChecked()
        self._set(find_offset=is_on, time_offset=None if is_on else self._fields["time_offset"].value)

    def show_options(self, options: CompareOptions, found_offset: float) -> None:
        self._align.show_key(options.align)
        self._hint.setText(_ALIGNMENTS[options.align][1])
        self._unit.show_key(options.delta_unit)
        self._scale.setVisible(options.align == "hand-eye")
        self._along.setVisible(options.delta_unit == "m")
        states = options.fit_scale, options.searches, options.all_pairs, options.pairs_from_reference
        for each, is_on in zip((self._scale, self._find, self._all, self._along), states, strict=True):
            each.setChecked(is_on)
        values = (
            found_offset if options.searches else options.time_offset or 0.0,
            options.max_diff,
            options.delta,
        )
        for field, value in zip(self._fields.values(), values, strict=True):
            if field.value != value or not field.hasFocus():
                field.show_value(value)
        self._fields["time_offset"].setEnabled(not options.searches)
