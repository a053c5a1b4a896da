"""How far one track is from another: the paths, the errors and their statistics."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication

from gimbalscope.core import AxisChange, Finding, Pose, Refused
from gimbalscope.core.progress import Progress
from gimbalscope.core.tracks.comparison import Comparison
from gimbalscope.figures.comparison_page import comparison_page
from gimbalscope.figures.overlay import OverlayScene
from gimbalscope.formats.display.page import encoded
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.saving import write_atomically
from gimbalscope.formats.tracks import comparison_report as report
from gimbalscope.formats.tracks.comparison_export import export_aligned, require_no_input
from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.formats.tracks.track_file import TrackFile
from gimbalscope.model import explain as edits
from gimbalscope.model import tracks
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.explain.compare_settings import CompareSettings
from gimbalscope.ui.explain.mounting_button import MOUNTING, copy_mounting_button
from gimbalscope.ui.explain.overlay_views import OverlayViews, Plotted
from gimbalscope.ui.explain.track_question import TrackQuestion
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import Text, column, frame, hint, row, section, settle_layouts
from gimbalscope.ui.widgets.cards import Card, FindingCards
from gimbalscope.ui.widgets.controls import Segments, button
from gimbalscope.ui.widgets.dialogs import ask_where_to_save
from gimbalscope.ui.widgets.paged import Page
from gimbalscope.ui.widgets.table import Table

# Findings that are the ordinary course of a comparison, and so no cause for a warning.
_ROUTINE = ("unpaired", "repeated-time", "outlier", "channel", "converted", "unknown")
_Outcome = tuple[Comparison, TrackFile, OverlayScene]


class ErrorsPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.result: Comparison | None = None
        self._estimate: TrackFile | None = None
        self.question = TrackQuestion(store, "Comparing the tracks", self._show)
        self._kind = Segments({"ape": "APE", "rpe": "RPE"})
        self._kind.setToolTip("Plot the absolute or the relative error")
        self._kind.chosen.connect(self._show_errors)
        self.views = OverlayViews(store, ["B aligned to A"], self._kind)
        self._found = Table("Alignment found", wrapped=(1,))
        self._copy_mounting = copy_mounting_button(store, self.pose)
        self._settings = CompareSettings(store, self._found, self._copy_mounting)
        self._tables = [Table(name, heading=True, numbers=True) for name in ("APE", "RPE")]
        self._per, self._notes = Text("", "muted", size=11), hint("")
        self._trouble, self._findings = Card(), FindingCards()
        self._remedy = button("", lambda: None)
        self._remedy.clicked.connect(self._apply_remedy)
        self._changes: dict[str, Any] = {}
        copy = button("Copy", self._copy, "Copy the alignment and the statistics", "small")
        self._relative = section("Relative error", self._tables[1], beside=(self._per,))
        self._answer = frame(
            column(
                section("Absolute error", self._tables[0], beside=(copy,)),
                self._relative,
                row(
                    button("Save figure…", self._ask_for_figure, "As PNG or SVG, for print"),
                    button("Export aligned…", self._ask_for_export, "Write B as it lies on A"),
                ),
                self._notes,
                spacing=11,
            )
        )
        self.assemble(
            (self._settings,),
            (self.views,),
            (self._trouble, self._findings, self._remedy, self.question.again, self._answer),
        )

    @property
    def busy(self) -> bool:
        return self.question.busy

    @property
    def _options(self) -> CompareOptions:
        return self.store.document.explain.comparison

    @property
    def _links(self) -> tuple[TrackLink, TrackLink]:
        links = self.store.document.explain.tracks
        assert links is not None
        return links

    def leave(self) -> None:
        self.question.leave()

    def refresh(self) -> None:
        options, told = self._options, any(link.options.convention for link in self._links)

        def work(a: TrackFile, b: TrackFile, progress: Progress) -> _Outcome:
            result = report.compare_files(a, b, options, progress, convert_axes=told)
            return result, b, OverlayScene(result.overlay, ("A", "B"))

        self.question.ask((options, told), work)
        self._show_settings()

    def _show_settings(self) -> None:
        self._settings.show_options(self._options, self.result.alignment.time_offset if self.result else 0.0)

    def _show(self, outcome: _Outcome | Refused) -> None:
        is_refused = isinstance(outcome, Refused) and outcome.kind != "empty"
        self._trouble.setVisible(is_refused)
        if isinstance(outcome, Refused):
            self.result, findings = None, [outcome.finding]
            self._trouble.show_message("Not compared", str(outcome), "error")
            self._findings.show_findings(())
            self.views.show_scenes([None], "Not compared" if is_refused else str(outcome))
        else:
            self.result, self._estimate, scene = outcome
            findings = list(self.result.findings)
            self._show_numbers(self.result)
            self.views.show_scenes([scene], "")
        self._answer.setVisible(self.result is not None)
        self._found.setVisible(self.result is not None)
        self._copy_mounting.setVisible(self._has_mounting)
        title, self._changes = edits.comparison_remedy(self._options, findings)
        self._remedy.setText(title)
        self._remedy.setAccessibleName(title)
        self._remedy.setVisible(bool(title))
        self._show_errors()
        self._show_settings()
        settle_layouts()

    def _show_numbers(self, result: Comparison) -> None:
        heading, *rows = report.statistics_rows(result)
        for table, name in zip(self._tables, ("APE", "RPE"), strict=True):
            table.show_rows(
                list(zip(heading, *(each for each in rows if each[0].startswith(name)), strict=True))
            )
        self._relative.setVisible(result.rpe is not None)
        self._per.setText(f"per {report.delta_text(self._options)}")
        self._found.show_rows(report.alignment_facts(result))
        self._findings.show_findings([each for each in result.findings if each.kind not in _ROUTINE])
        notes = [
            f"{report.pairs_text(result)}.",
            *(each.message for each in result.findings if each.kind in _ROUTINE),
        ]
        if result.alignment.margins:
            notes.append("Each ± is a 95 % confidence interval.")
        self._notes.setText(" ".join(notes))

    def _show_errors(self) -> None:
        result = self.result
        errors = result and (result.rpe if self._kind.key == "rpe" else result.ape)
        plotted = [Plotted(self._kind.key.upper(), result.overlay, errors)] if result and errors else []
        self.views.show_errors(plotted)

    def _apply_remedy(self) -> None:
        self.store.edit("Change the comparison", partial(edits.set_comparison, **self._changes))

    def _copy(self) -> None:
        if result := self.result:
            rows = [*report.statistics_rows(result), (), *report.alignment_facts(result)]
            QGuiApplication.clipboard().setText("\n".join(map("\t".join, rows)).replace("\u00a0", " "))
            self.store.notify(Notice("Copied the statistics and the alignment, with tabs between the cells."))

    @property
    def _paths(self) -> tuple[Path, Path]:
        a, b = (Path(link.file.path or "track") for link in self._links)
        return a, b

    def _ask_for_figure(self) -> None:
        suggestion = self._paths[1].with_name(f"{self._paths[1].stem}-{self._kind.key}.png")
        if path := ask_where_to_save(self.views, "Save the figure", suggestion, "PNG (*.png);;SVG (*.svg)"):
            self.save_figure(path)

    def _ask_for_export(self) -> None:
        suggestion = self._paths[1].with_name(f"{self._paths[1].stem}-aligned.txt")
        kinds = "TUM (*.txt);;CSV (*.csv);;KITTI (*.kitti)"
        if path := ask_where_to_save(self.views, "Export the aligned estimate", suggestion, kinds):
            self.export(path)

    def save_figure(self, path: Path) -> None:
        result, paths, (a, b) = self.result, self._paths, map(tracks.title, self._links)
        per = report.delta_text(self._options) if self._kind.key == "rpe" else ""

        def work(_: Progress) -> list[Finding]:
            assert result is not None
            require_no_input(path, paths)
            write_atomically(path, encoded(comparison_page(result, (a, b), per), path))
            return []

        self._write(path, work)

    def export(self, path: Path) -> None:
        assert self.result is not None and self._estimate is not None
        self._write(path, partial(export_aligned, self.result, self._estimate, self._paths, path))

    def _write(self, path: Path, work: Callable[[Progress], list[Finding]]) -> None:
        def done(outcome: list[Finding] | Refused) -> None:
            if isinstance(outcome, Refused):
                self.store.notify(Notice(str(outcome), "error"))
            else:
                self.store.notify(Notice(f"Wrote {shown_name(path)}.", findings=tuple(outcome)))

        self.store.assets.start(f"Writing {shown_name(path)}", work, done, Purpose.WRITING)

    @property
    def _has_mounting(self) -> bool:
        return self.result is not None and self.result.align == "hand-eye"

    @property
    def pose_name(self) -> str:
        if self._has_mounting:
            return MOUNTING
        unscaled = ", without the scale" if self.result and self.result.alignment.scale != 1 else ""
        return f"the world's turn and shift (from B to A{unscaled})"

    def pose(self) -> Pose:
        """The mounting as its row gives it, where one was fitted, and otherwise the world's alignment."""
        if (result := self.result) is None:
            raise Refused("empty", "There is no pose yet: the tracks have not been compared.")
        if result.align == "none":
            raise Refused("no-pose", "There is no pose here: choose an alignment first.")
        pose = result.alignment.body.inverse() if self._has_mounting else result.alignment.world
        return AxisChange.between(result.reference.convention, self.store.document.shown).pose(pose)
