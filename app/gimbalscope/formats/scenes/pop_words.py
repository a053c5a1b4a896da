"""The pops of a model's clips, in words and as JSON."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from gimbalscope.core import Finding
from gimbalscope.core.digits import significant
from gimbalscope.core.scenes.pops.diagnosis import Diagnosis
from gimbalscope.core.scenes.pops.records import Pop
from gimbalscope.formats.display.numbers import counted, shortened, some_of, trimmed
from gimbalscope.formats.display.report import findings_json
from gimbalscope.formats.scenes.asset import Animation, Asset
from gimbalscope.formats.scenes.pops import Diagnoses, node_names, worst_first

TITLES = {
    "spike": "Spike",
    "step": "Step",
    "scale-jump": "Scale jumps",
    "sign-flip": "Sign flip",
    "long-way": "Long way",
    "lock-passage": "Passes lock",
    "overshoot": "Overshoot",
    "loop-gap": "Loop gap",
}
_REMEDIES = {
    "spike": "Delete that key, or key it again.",
    "step": "Look for a held key, a constraint that switches, or two takes that were joined there.",
    "scale-jump": "Unless it hides a part on purpose, delete or correct that scale key.",
    "sign-flip": "Negate the key, so that it has a positive dot product with the one before.",
    "long-way": "Add or subtract 360°, as an Euler filter does.",
    "lock-passage": "Run an Euler filter, choose another rotation order, or key quaternions.",
    "overshoot": "Flatten or clamp the tangents there.",
    "loop-gap": "Copy the first key to the last frame.",
}


def shown_size(pop: Pop) -> float:
    """Degrees for a rotation."""
    return math.degrees(pop.size) if pop.part == "rotation" else pop.size


def size_text(pop: Pop) -> str:
    if pop.part == "rotation":
        return f"{shown_size(pop):.0f}°"
    return trimmed(significant(pop.size, 3), 9)


def place_text(diagnosis: Diagnosis, time: float) -> str:
    frame = diagnosis.frame_at(time)
    return f"{trimmed(time, 3)} s" if frame is None else f"frame {frame}"


def _what_happens(pop: Pop) -> str:
    size, part = size_text(pop), "position" if pop.part == "translation" else pop.part
    match pop.kind:
        case "sign-flip":
            return (
                "Its quaternion changes sign, and this curve blends each component alone, so between the "
                f"keys it turns {size} the long way."
            )
        case "long-way":
            return f"An Euler angle runs through {size} between two keys, though there is a shorter way."
        case "lock-passage":
            return f"Two Euler angles leap, as at gimbal lock, and between the keys it swings {size} away."
        case "overshoot":
            return f"Between two keys, a steep tangent throws its {part} {size} off its path."
        case "loop-gap":
            return f"The clip loops, but its {part} ends {size} from where it starts."
    is_at_an_end = pop.time in (pop.since, pop.until)
    if pop.returns and is_at_an_end:
        return f"At this end of the curve, its {part} is {size} out of line."
    return f"Its {part} jumps by {size}, and {'comes back' if pop.returns else 'stays there'}."


def explanation(pop: Pop, names: Sequence[str]) -> str:
    """What happens, and what to do. `names` are from `node_names`."""
    below = some_of([names[node] for node in pop.followers], 3)
    along = f" It shows in {counted(len(pop.followers), 'node')} below it too: {below}." if below else ""
    return f"{_what_happens(pop)}{along} {_REMEDIES[pop.kind]}"


def frame_note(clip: Animation, diagnosis: Diagnosis, time: float) -> str:
    """Exporters often move a clip to time 0, and the user's editor then numbers its frames otherwise."""
    frame = diagnosis.frame_at(time)
    if frame is None or diagnosis.frame_at(clip.start) != 0:
        return ""
    return f" Frames count from 0 here. If your editor starts at 1, as Blender does, look at {frame + 1}."


def notes(diagnosis: Diagnosis) -> Iterator[str]:
    """What was seen, or not looked for, and is no pop."""
    for time in diagnosis.cuts:
        yield (
            f"It jumps at {place_text(diagnosis, time)}, which it shares with another take. Leave that "
            "frame out when you import it."
        )
    if diagnosis.is_stepped:
        yield "It uses stepped keys on purpose, so its steps are not counted."
    if count := len(diagnosis.harmless_flips):
        yield (
            f"Its quaternions change sign {counted(count, 'time')}. This format turns the short way, so "
            "nothing shows; a player that blends each component would spin."
        )


def _finding(clip: Animation, pop: Pop, diagnosis: Diagnosis, names: Sequence[str]) -> Finding:
    place = f"{place_text(diagnosis, pop.time)} of “{shortened(clip.name, 40)}”"
    message = (
        f"{shortened(names[pop.node], 60)}, {place}: {TITLES[pop.kind].lower()}. {explanation(pop, names)}"
    )
    message += frame_note(clip, diagnosis, pop.time)
    return Finding(pop.kind, message, shown_size(pop), names[pop.node])


def pop_findings(asset: Asset, found: Diagnoses, most: int) -> list[Finding]:
    """The worst first, and then how many more there are."""
    pops, names = worst_first(found), node_names(asset)
    findings = [_finding(clip, pop, found[clip], names) for clip, pop in pops[:most]]
    if more := len(pops[most:]):
        findings.append(Finding("more-pops", f"Not listed: {counted(more, 'smaller pop')}.", more))
    return findings


def pops_json(asset: Asset, found: Diagnoses, most: int) -> list[dict[str, Any]]:
    findings = findings_json(pop_findings(asset, found, most))
    for finding, (clip, pop) in zip(findings[:most], worst_first(found), strict=False):
        finding |= {
            "clip": clip.name,
            "node": pop.node,
            "part": pop.part,
            "time_s": pop.time,
            "frame": found[clip].frame_at(pop.time),
            "severity": pop.severity,
            "followers": pop.followers,
        }
    return findings


def checks_json(found: Diagnoses) -> list[dict[str, Any]]:
    return [
        {
            "clip": clip.name,
            "frame_rate": each.frame_rate,
            "loops": each.loops,
            "pops": len(each.pops),
            "notes": list(notes(each)),
        }
        for clip, each in found.items()
    ]


def check_text(clip: Animation, diagnosis: Diagnosis) -> str:
    count = counted(len(diagnosis.pops), "pop") if diagnosis.pops else "no pop"
    looping = ", taken as a loop" if diagnosis.loops else ""
    return " ".join([f"{shortened(clip.name, 60)}{looping}: {count}.", *notes(diagnosis)])
