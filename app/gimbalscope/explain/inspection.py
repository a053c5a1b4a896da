"""What a file of any kind holds and what is wrong in it, for `gimbalscope inspect` and `reports.diagnose`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from gimbalscope.core import CONVENTIONS, Convention
from gimbalscope.core.progress import unwatched
from gimbalscope.explain.model_report import diagnosed_model_json, facing_findings
from gimbalscope.formats.importers import Format, calibration_from, model_from, track_from
from gimbalscope.formats.lenses.calibration.report import calibration_facts, calibration_json
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.formats.scenes.node_track import track_of
from gimbalscope.formats.scenes.pop_words import check_text, pop_findings
from gimbalscope.formats.scenes.pops import diagnose_all
from gimbalscope.formats.scenes.posing import clip_named
from gimbalscope.formats.scenes.report import model_facts, model_json, printable
from gimbalscope.formats.source import Source
from gimbalscope.formats.tracks.report import track_facts, track_json
from gimbalscope.formats.tracks.track_file import Request, TrackFile, TrackOptions

_MOST_LISTED = 30
Facts = list[tuple[str, str]]


class Inspection(NamedTuple):
    """Each form of the report is worked out only if it is asked for."""

    to_json: Callable[[], dict[str, Any]]
    to_facts: Callable[[], Facts]
    model: Asset | None = None  # if the file was inspected as one


def _of_log(file: TrackFile, engine: Convention | None, scene: Asset | None, *, nodes: bool) -> Inspection:
    if scene:
        file = replace(file, findings=tuple(dict.fromkeys((*file.findings, *scene.findings))))

    def facts() -> Facts:
        placed = [row for row in model_facts(scene) if row[0].startswith("Node")] if scene and nodes else []
        return [*track_facts(file, engine), *placed]

    return Inspection(lambda: (model_json(scene) if scene else {}) | track_json(file, engine), facts)


def _of_model(asset: Asset, posed: Asset, clip_name: str) -> Inspection:
    """With the pops of every clip, or of the named one."""
    checked = diagnose_all(asset, (clip_named(asset, clip_name),) if clip_name else asset.animations)

    def facts() -> Facts:
        rows = [("Finding", each.message) for each in facing_findings(asset)]
        rows += [("Checked", check_text(clip, each)) for clip, each in checked.items()]
        rows += [("Finding", each.message) for each in pop_findings(asset, checked, _MOST_LISTED)]
        return model_facts(posed) + [(name, "".join(map(printable, text))) for name, text in rows]

    return Inspection(partial(diagnosed_model_json, asset, posed, checked), facts, asset)


def inspect(
    source: Source,
    found: Format,
    options: TrackOptions,
    *,
    as_log: bool,
    engine: Convention | None = None,
    pose: Callable[[Asset], Asset] | None = None,
) -> Inspection:
    """`as_log` reads one animated node of a model as a log. `pose` poses a model, or a bag's tree of frames.

    `engine` is the one whose gimbal lock is looked for in a log.
    """
    request = Request(options, CONVENTIONS, unwatched)
    if found.yields == "calibration" and not as_log:
        calibration = calibration_from(source, found)
        return Inspection(partial(calibration_json, calibration), partial(calibration_facts, calibration))
    if found.yields in ("scene", "mesh"):
        asset = model_from(source, found)
        posed = pose(asset) if pose else asset
        if as_log:
            return _of_log(track_of(asset, request), engine, posed, nodes=False)
        return _of_model(asset, posed, options.clip)
    file = track_from(source, found, request)
    return _of_log(file, engine, pose(model_from(source, found)) if pose else None, nodes=True)
