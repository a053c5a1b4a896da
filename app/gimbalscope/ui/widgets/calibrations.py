"""What the window does with a calibration, whether it was dropped, opened or pasted."""

from collections.abc import Callable
from functools import partial

from gimbalscope.core import Finding
from gimbalscope.formats.display.numbers import counted, some_of
from gimbalscope.formats.lenses.calibration.report import all_findings, summary
from gimbalscope.formats.lenses.calibration.rig import CalibratedLens, Calibration
from gimbalscope.model.calibration import put_rig, take_lens
from gimbalscope.model.document import Document
from gimbalscope.ui.store import Choice, Notice, Store

_MOST_DIRECTIONS = 2
_PLAIN_FACTS = ("unused", "rectified")


def _use_title(other: CalibratedLens, shown: CalibratedLens) -> str:
    """Long names differ at their ends, and a button has room for few letters."""
    if other.name == f"{shown.name} rectified":
        return "Use the rectified lens"
    if shown.name == f"{other.name} rectified":
        return "Use the raw lens"
    name = other.name if len(other.name) <= 24 else f"{other.name[:10]}…{other.name[-13:]}"
    return f"Use “{name.replace('&', '&&')}”"


class CalibrationImport:
    """`replace_scene` puts a rig in the place of the scene. Without it, that is an ordinary edit."""

    def __init__(
        self,
        store: Store,
        calibration: Calibration,
        name: str,
        replace_scene: Callable[[Calibration], object] | None = None,
    ) -> None:
        self._store, self._calibration, self._name = store, calibration, name
        self._replace_scene = replace_scene

    def start(self) -> bool:
        if self._calibration.frames and self._calibration.is_rig:
            return self._show_rig()
        return self._show_lens(self._calibration.lenses[0])

    def _edit(self, label: str, edit: Callable[[Document], Document]) -> bool:
        if refusal := self._store.edit(label, edit):
            self._store.notify(Notice(f"{self._name} was not applied. {refusal.message}", "error"))
        return refusal is None

    def _tell(self, lines: list[str], choices: list[Choice]) -> None:
        findings = [each for each in all_findings(self._calibration) if each.kind != "redundant"]
        lines += [each.message for each in findings if each.kind in _PLAIN_FACTS]
        doubts: tuple[Finding, ...] = tuple(each for each in findings if each.kind not in _PLAIN_FACTS)
        self._store.notify(Notice("\n".join(lines), findings=doubts, choices=tuple(choices)))

    def _show_lens(self, lens: CalibratedLens) -> bool:
        store, calibration, before = self._store, self._calibration, self._store.document
        if not self._edit("Take a lens", lambda document: take_lens(document, lens)):
            return False
        store.workspace_requested.emit("camera", "")
        lines = [f"{self._name} gave the camera its lens “{lens.name}”: {summary(lens)}."]
        if store.document.convention != before.convention:
            lines.append(f"The convention is now OpenCV, since {before.shown.name} cannot hold distortion.")
        others = [each for each in (*calibration.lenses, *calibration.rectified) if each is not lens]
        choices = [Choice(_use_title(each, lens), partial(self._show_lens, each)) for each in others[:8]]
        if calibration.frames:
            views = counted(len(calibration.frames) - 1, "view")
            choices.append(Choice(f"Show the board's {views}", self._show_rig))
        self._tell(lines, choices)
        return True

    def _show_rig(self) -> bool:
        store, calibration, first = self._store, self._calibration, self._calibration.lenses[0]
        if self._replace_scene:
            self._replace_scene(calibration)
        elif not self._edit("Take a rig", lambda document: put_rig(document, calibration)):
            return False
        store.workspace_requested.emit("camera" if calibration.is_rig else "hierarchy", "")
        cameras = {lens.name for lens in calibration.lenses}
        others = [frame.name for frame in calibration.frames if frame.name not in cameras]
        parts = counted(len(cameras), "camera") + (f", with {some_of(others, 4)}" if others else "")
        lines = [f"{self._name}: {parts}.", f"{first.name}: {summary(first)}."]
        if first.size is None:
            lines.append("An image of {:g}×{:g} stands in.".format(*first.shown_size))
        if calibration.metres_per_unit is None:
            lines.append("Its lengths are shown as metres, whatever their unit.")
        directions = [f"{frame.given_by.direction}." for frame in calibration.frames if frame.given_by]
        if len(directions) > _MOST_DIRECTIONS:
            directions = ["In Hierarchy, each node says which way its matrix goes."]
        lines += directions
        to_hierarchy = Choice(
            "Show the rig in Hierarchy", lambda: store.workspace_requested.emit("hierarchy", "")
        )
        self._tell(lines, [to_hierarchy] if calibration.is_rig else [])
        return True
