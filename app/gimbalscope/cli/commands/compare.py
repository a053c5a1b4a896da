import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from gimbalscope.cli.input_files import opened, read_log
from gimbalscope.cli.parsing import Parser, table
from gimbalscope.cli.reading_flags import add_side_flags, side_flags
from gimbalscope.core import Finding, Refused
from gimbalscope.core.progress import Progress, part_of, unwatched
from gimbalscope.core.tracks.comparison import ALIGNMENTS, Comparison
from gimbalscope.formats.display.numbers import counted, trimmed
from gimbalscope.formats.display.page import encoded, require_picture_name
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.saving import write_atomically
from gimbalscope.formats.scenes.report import printable
from gimbalscope.formats.tracks import comparison_report as report
from gimbalscope.formats.tracks.comparison_export import export_aligned, require_no_input
from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.formats.tracks.track_file import TrackFile

_FLAGS_TO_TRY = {
    "no-shared-time": "--time-offset auto",
    "time-offset": "--time-offset auto",
    "no-offset": "--time-offset S",
}


def _offset(text: str) -> float | str:
    try:
        return text if text == "auto" else float(text)
    except ValueError:
        raise ArgumentTypeError("give seconds, or auto") from None


def configure(parser: Parser) -> None:
    parser.add_argument(
        "reference", type=Path, metavar="REFERENCE", help="the ground truth; - is standard input"
    )
    parser.add_argument(
        "estimate", type=Path, metavar="ESTIMATE", help="the track that is measured against it"
    )
    parser.add_argument(
        "--align",
        choices=ALIGNMENTS,
        default="se3",
        help="default: se3; hand-eye also fits mounting, lever arm and time offset, without outliers",
    )
    parser.add_argument("--fit-scale", action="store_true", help="let hand-eye fit a scale too")
    parser.add_argument(
        "--max-diff", type=float, default=0.01, metavar="S", help="between paired poses; default: 0.01"
    )
    parser.add_argument(
        "--time-offset", type=_offset, metavar="S|auto", help="the estimate's clock minus the reference's"
    )
    relative = parser.add_argument_group("relative error")
    relative.add_argument(
        "--delta", type=float, default=1, metavar="N", help="the length of a stretch; default: 1"
    )
    relative.add_argument("--delta-unit", choices=("frames", "m"), default="frames")
    relative.add_argument("--all-pairs", action="store_true", help="start a stretch at every pose")
    relative.add_argument(
        "--pairs-from-reference", action="store_true", help="measure metres along the reference"
    )
    add_side_flags(parser, ("the reference", "the estimate"))
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write the aligned estimate, as by its suffix"
    )
    parser.add_argument("--plot", type=Path, metavar="OUT", help="write a figure, as .png or .svg")
    parser.add_argument("--plot-error", choices=("ape", "rpe"), default="ape", help="which its charts show")
    parser.add_argument("--json", action="store_true")


@contextmanager
def _progress_line() -> Iterator[Progress]:
    """Shows a percentage if stderr is a terminal, and erases it when the work is done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield unwatched
        return
    try:
        yield lambda share: print(f"\rComparing: {share:4.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{'':16}\r", end="", file=sys.stderr, flush=True)


def _read(path: Path, flags: Namespace, progress: Progress) -> TrackFile:
    with opened(path) as (source, found):
        return read_log(source, found, flags, progress)


def _with_flag(finding: Finding) -> str:
    """Its message, and the flag that does what it advises."""
    flag = _FLAGS_TO_TRY.get(finding.kind)
    if finding.kind == "few-pairs" and finding.size:
        flag = f"--max-diff {finding.size:.2g}, or --time-offset auto"
    elif finding.kind == "length-unit":
        side, unit = "a" if finding.where == "reference" else "b", "cm" if finding.size == 100 else "mm"
        flag = f'--read-{side}="--length-unit {unit}"'
    return f"{finding.message} ({flag})" if flag else finding.message


def _for_people(result: Comparison, options: CompareOptions, names: list[str]) -> str:
    pairs = result.pairs
    facts = [
        ("Reference", f"{names[0]}, {counted(len(result.reference), 'pose')}"),
        ("Estimate", f"{names[1]}, {counted(len(result.estimate), 'pose')}"),
        ("Compared", f"{report.pairs_text(result)}; {report.ALIGNMENT_TITLES[result.align]}"),
        *report.alignment_facts(result),
    ]
    rows = report.statistics_rows(result)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(max(widths[0], 11)), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
    when = f", {trimmed(pairs.times[result.worst] - pairs.times[0], 3)} s in" if pairs.by == "time" else ""
    notes = [
        (
            "Worst",
            f"row {result.estimate.row_of(pairs.estimate_indices[result.worst])} of the estimate{when}",
        )
    ]
    if result.rpe:
        notes.append(("RPE", f"per {report.delta_text(options)}, {len(result.rpe.pairs):,} times"))
    if result.alignment.margins:
        notes.append(("±", "a 95 % confidence interval"))
    notes += [("Finding", _with_flag(finding)) for finding in result.findings]
    text = table([*facts, ("", "{table}"), *notes]).splitlines()
    return "\n".join([*text[: len(facts)], "", *lines, "", *text[len(facts) + 1 :]]).replace("\u00a0", " ")


def run(arguments: Namespace) -> int:
    paths = arguments.reference, arguments.estimate
    if all(str(path) == "-" for path in paths):
        arguments.wrong_usage("only one of REFERENCE and ESTIMATE can be standard input")
    if str(arguments.out) == "-":
        arguments.wrong_usage("--out needs a file, since the report goes to standard output")
    if arguments.plot:
        require_picture_name(arguments.plot)
    for out in filter(None, (arguments.out, arguments.plot)):
        require_no_input(out, paths)
    flags, searches = side_flags(arguments), arguments.time_offset == "auto"
    given: dict[str, Any] = (
        vars(arguments) | {"find_offset": searches} | ({"time_offset": None} if searches else {})
    )
    options = CompareOptions(**{name: given[name] for name in CompareOptions.__struct_fields__})
    names = [printable(path.name) for path in paths]
    with _progress_line() as progress:
        reference = _read(paths[0], flags[0], part_of(progress, 0, 0.3))
        estimate = _read(paths[1], flags[1], part_of(progress, 0.3, 0.6))
        try:
            told = any(each.source for each in flags)
            result = report.compare_files(
                reference, estimate, options, part_of(progress, 0.6, 0.9), convert_axes=told
            )
        except Refused as refusal:
            raise Refused(refusal.kind, _with_flag(refusal.finding)) from None
        if arguments.plot:
            from gimbalscope.figures.comparison_page import comparison_page

            per = report.delta_text(options) if arguments.plot_error == "rpe" else ""
            page = comparison_page(result, (names[0], names[1]), per)
            write_atomically(arguments.plot, encoded(page, arguments.plot))
        if arguments.out:
            notes = export_aligned(result, estimate, paths, arguments.out, part_of(progress, 0.9, 1))
            result = replace(result, findings=(*result.findings, *notes))
    print(to_json(report.comparison_json(result)) if arguments.json else _for_people(result, options, names))
    return 0
