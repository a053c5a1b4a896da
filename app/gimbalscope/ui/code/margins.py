"""What stands beside each line in the editor."""

from collections.abc import Sequence

from gimbalscope.core import Convention
from gimbalscope.formats.code.evaluate import LineFinding
from gimbalscope.formats.code.shown import Shown
from gimbalscope.formats.display.numbers import true_minus
from gimbalscope.model.code_texts import moved_lines
from gimbalscope.model.code_trace import Place, Trace
from gimbalscope.ui.code.editor import Mark, Value
from gimbalscope.ui.code.findings import tone_of


def _in_full(value: Shown, convention: Convention) -> str:
    order = f"\nR = {true_minus(convention.euler.product)}" if value.rotation else ""
    return f"{value.type} {value.text(convention, 5)}{order}"


def line_values(trace: Trace, text: str, frame: int, place: Place | None) -> dict[int, Value]:
    """By the lines of `text`, which may have been edited since the run."""
    lines, changes = moved_lines(trace.run.request.text, text), trace.changes(frame)
    if place and place.line in changes and (step := trace.change_at(frame, place)):
        changes[place.line] = step
    return {
        lines[line]: Value(
            f"{trace.brief(each)}{' assumed' if each.is_assumed else ''}",
            _in_full(each.after, trace.convention),
            each.unsure,
        )
        for line, each in changes.items()
        if line in lines
    }


def line_marks(findings: Sequence[LineFinding]) -> dict[int, Mark]:
    """The first finding of each line."""
    return {each.line: Mark(each.message, tone_of(each)) for each in reversed(findings)}
