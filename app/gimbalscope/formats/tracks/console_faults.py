"""The worst fault of each of a console's rotations, so that none hides behind the channel in view."""

from collections.abc import Mapping
from typing import NamedTuple

from gimbalscope.core import Finding
from gimbalscope.core.tracks.diagnosis import diagnose
from gimbalscope.formats.display.numbers import shortened, some_of
from gimbalscope.formats.tracks.track_file import TrackFile

_WORST_FIRST = {
    "nan": "turns to NaN",
    "spike": "spikes",
    "glitch": "jumps briefly",
    "jitter": "jitters",
    "step": "steps",
}


class Fault(NamedTuple):
    """The least is the worst."""

    rank: int
    line: int
    verb: str


def worst_fault(file: TrackFile) -> Fault | None:
    assert file.lines is not None
    faults = []
    for symptom in (*file.symptoms, *diagnose(file.track)):
        if symptom.event == "nan" or (symptom.event in _WORST_FIRST and symptom.unit == "°"):
            pose = symptom.indices[symptom.events()[symptom.events_worst_first()[0]]]
            rank, line = [*_WORST_FIRST].index(symptom.event), symptom.line or int(file.lines[pose])
            faults.append(Fault(rank, line, _WORST_FIRST[symptom.event]))
    return min(faults, default=None)


def faults_elsewhere(faults: Mapping[str, Fault]) -> list[Finding]:
    """`faults` are by their channels' names."""
    listed = [
        f"{shortened(name, 40)} {fault.verb} at line {fault.line}"
        for name, fault in sorted(faults.items(), key=lambda each: each[1])
    ]
    message = f"In other channels: {some_of(listed, 5, 100)}."
    return [Finding("other-channels", message, len(listed))] if listed else []
