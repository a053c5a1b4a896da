"""What is wrong with a model: the bones that pop, and the symptoms of facing wrong."""

from typing import Any

from gimbalscope.core import Finding
from gimbalscope.explain.facing.report import Facing
from gimbalscope.explain.facing.subject import Subject, top_objects
from gimbalscope.formats.display.report import findings_json
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.formats.scenes.node_track import channels_of, likeliest_node
from gimbalscope.formats.scenes.pop_words import checks_json, pops_json
from gimbalscope.formats.scenes.pops import Diagnoses, node_names
from gimbalscope.formats.scenes.report import model_json
from gimbalscope.formats.tracks.report import channel_json

_MOST_POPS = 1000


def facing_findings(asset: Asset) -> tuple[Finding, ...]:
    tops = top_objects(asset)
    return tuple(each.to_finding() for each in Facing(Subject(asset, tops[0])).symptoms) if tops else ()


def diagnosed_model_json(asset: Asset, posed: Asset, checked: Diagnoses) -> dict[str, Any]:
    """`posed` gives the nodes, and `checked` the pops of each clip."""
    report = model_json(posed)
    report["findings"] += findings_json(facing_findings(asset))
    if clip := next((each for each in checked if each.channels), None):
        report["findings"] = pops_json(asset, checked, _MOST_POPS) + report["findings"]
        report["checked"] = checks_json(checked)
        report["channels"] = list(map(channel_json, channels_of(asset, clip)))
        report["channel"] = node_names(asset)[likeliest_node(clip, checked[clip])]
    return report
