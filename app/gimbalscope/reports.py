"""The main jobs, for Python programs. Each returns what its command prints with `--json`, as plain data.

A convention is given by its id, such as `"unity"`. Input that has no right answer raises `Refused`.
"""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from gimbalscope.core import Convention, Refused, get_convention
from gimbalscope.explain import explanation
from gimbalscope.explain.inspection import inspect
from gimbalscope.explain.report import answer_json
from gimbalscope.explain.sides import Wanted
from gimbalscope.explain.tracks import explain_tracks
from gimbalscope.formats import ReadOptions, importers
from gimbalscope.formats.code import evaluate as evaluator
from gimbalscope.formats.code.repair import find_repairs, wanted_from
from gimbalscope.formats.code.report import repairs_json, run_json
from gimbalscope.formats.display.report import to_json
from gimbalscope.formats.source import open_source
from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.formats.tracks.comparison_report import compare_files, comparison_json
from gimbalscope.formats.tracks.track_file import TrackFile, TrackOptions

__all__ = ["compare", "diagnose", "evaluate", "explain", "explain_logs"]

Report = dict[str, Any]
File = str | PathLike[str]
Reading = Mapping[str, str]  # overrules guesses about a log: the fields of `TrackOptions`


def _plain(report: Report) -> Report:
    plain: Report = json.loads(to_json(report))
    return plain


def _convention(convention_id: str | None) -> Convention | None:
    return get_convention(convention_id) if convention_id else None


def _checked(given: object, kind: Any) -> Any:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise Refused("options", f"An option was not understood: {error}.") from None


def _log(file: File, reading: Reading | None) -> TrackFile:
    return importers.read_track(Path(file), _checked(reading or {}, TrackOptions))


def evaluate(
    code: str,
    convention: str | None = None,
    *,
    inputs: Mapping[str, str] | None = None,
    frames: int = 1,
    dt: float = 1 / 60,
    want: str | None = None,
    want_for: str = "",
) -> Report:
    """Follows engine code without running it, as `gimbalscope eval` does.

    `convention` is needed only if the code does not show its engine. `inputs` gives unknown names any text
    that can be pasted. With `want`, the value that the code should give, it also searches for repairs.
    """
    run = evaluator.evaluate(
        evaluator.Request(code, _convention(convention), inputs or {}, frames, dt, want_for)
    )
    if want is None:
        return _plain(run_json(run))
    wanted = wanted_from(want, run)
    return _plain(run_json(run) | repairs_json(run, wanted, find_repairs(run, wanted)))


def explain(
    a: str,
    b: str,
    source: str | None = None,
    target: str | None = None,
    *,
    radians: bool = False,
    wanted: Wanted = "",
    values: explanation.Values = "auto",
) -> Report:
    """Ranks the causes for which two texts disagree, as `gimbalscope explain` does.

    Each text is one value, or one value a line. `source` and `target` say how you believe they are written.
    `wanted` is the side that is right, `"a"` or `"b"`: the fix then changes only the other.
    """
    choices = _checked(wanted, Wanted), _checked(values, explanation.Values)
    answer = explanation.explain(
        a, b, _convention(source), _convention(target), ReadOptions(radians=radians), *choices
    )
    return _plain(answer_json(answer))


def explain_logs(
    a: File,
    b: File,
    *,
    read_a: Reading | None = None,
    read_b: Reading | None = None,
    wanted: Wanted = "",
) -> Report:
    """As `explain`, for two logs. `read_a` and `read_b` are as `diagnose`'s `reading`."""
    logs = _log(a, read_a), _log(b, read_b)
    source, target = (_convention((each or {}).get("convention")) for each in (read_a, read_b))
    return _plain(answer_json(explain_tracks(*logs, source, target, _checked(wanted, Wanted))))


def diagnose(file: File, **reading: str) -> Report:
    """Reads a log, a model or a calibration and reports what is wrong in it, as `gimbalscope inspect` does.

    `reading` overrules a guess about a log, as in `order="wxyz"` or `channel="/odom"`. Given for a model,
    it reads one animated node as a log.
    """
    with open_source(importers.main_file(Path(file))) as source:
        options = _checked(reading, TrackOptions)
        return _plain(inspect(source, importers.identify(source), options, as_log=bool(reading)).to_json())


def compare(
    reference: File,
    estimate: File,
    align: str = "se3",
    *,
    read_a: Reading | None = None,
    read_b: Reading | None = None,
    **options: float | str,
) -> Report:
    """Measures the pose errors of one log against another, as `gimbalscope compare` does.

    `options` are those of `gimbalscope.core.compare`, such as `delta=10` or `time_offset="auto"`.
    `read_a` and `read_b` are as `diagnose`'s `reading`.
    """
    if options.get("time_offset") == "auto":
        options["find_offset"] = bool(options.pop("time_offset"))
    choices = _checked({"align": align, **options}, CompareOptions)
    axes_are_stated = any((each or {}).get("convention") for each in (read_a, read_b))
    logs = _log(reference, read_a), _log(estimate, read_b)
    return _plain(comparison_json(compare_files(*logs, choices, convert_axes=axes_are_stated)))
