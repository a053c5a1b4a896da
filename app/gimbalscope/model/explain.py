"""Edits of the Explain workspace."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gimbalscope.core import Finding
from gimbalscope.core.digits import significant
from gimbalscope.formats.tracks.comparison_options import CompareOptions
from gimbalscope.model.document import Document
from gimbalscope.model.sections.given import GivenText
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.model.tracks import changed_options

SIDES = ("a", "b")
_NAMES_TRUTH = re.compile(
    r"truth|reference|mocap|vicon|optitrack|(?<![a-z])(?:gt|ref)(?![a-z])", re.IGNORECASE
)
_SAYS_WANTED = re.compile(r"\s*(?:wanted|want|expected|should be)\b", re.IGNORECASE)


def side(document: Document, name: str) -> GivenText:
    return document.explain.a if name == "a" else document.explain.b


def set_side(document: Document, name: str, **fields: Any) -> Document:
    changed = replace(side(document, name), **fields)
    return replace(document, explain=replace(document.explain, tracks=None, **{name: changed}))


def choose(document: Document, **fields: Any) -> Document:
    return replace(document, explain=replace(document.explain, **fields))


def swap(document: Document) -> Document:
    section = document.explain
    wanted = {"a": "b", "b": "a", "": ""}[section.wanted]
    if offset := section.comparison.time_offset:
        document = set_comparison(document, time_offset=-offset)
    return choose(
        document, a=section.b, b=section.a, tracks=section.tracks and section.tracks[::-1], wanted=wanted
    )


def back_to_texts(document: Document) -> Document:
    return choose(document, tracks=None)


def clear(document: Document) -> Document:
    """Both sides start again in the convention in view."""
    empty = GivenText(document.convention, "")
    return choose(document, a=empty, b=empty, tracks=None, wanted="", values="auto")


def next_side(document: Document) -> str | None:
    return next((name for name in SIDES if not side(document, name).text.strip()), None)


def paste(document: Document, text: str) -> Document:
    """Into the first empty side; with none, a new comparison begins."""
    name = next_side(document)
    document = set_side(document if name else clear(document), name or "a", text=text)
    return choose(document, wanted=name or "a") if _SAYS_WANTED.match(text) else document


def compare_tracks(document: Document, one: TrackLink, other: TrackLink) -> Document:
    """The one whose file is named like a ground truth becomes A; otherwise they keep their order."""
    ranked = sorted((one, other), key=lambda link: not _NAMES_TRUTH.search(Path(link.file.path).stem))
    return choose(document, tracks=tuple(ranked), wanted="", comparison=CompareOptions())


def set_track(document: Document, side: int, link: TrackLink) -> Document:
    assert document.explain.tracks is not None
    a, b = document.explain.tracks
    return choose(document, tracks=(a, link) if side else (link, b))


def set_channel(document: Document, side: int, name: str) -> Document:
    assert document.explain.tracks is not None
    link = document.explain.tracks[side]
    return set_track(document, side, replace(link, options=changed_options(link.options, channel=name)))


def set_comparison(document: Document, **fields: Any) -> Document:
    options = replace(document.explain.comparison, **fields)
    if "align" in fields:
        is_scaled = fields.get("fit_scale", options.fit_scale or document.explain.comparison.align == "sim3")
        options = replace(options, fit_scale=is_scaled and options.align == "hand-eye")
    if "delta_unit" in fields and options.delta_unit == "frames":
        options = replace(options, delta=float(max(round(options.delta), 1)))
    return choose(document, comparison=options)


def comparison_remedy(options: CompareOptions, findings: Iterable[Finding]) -> tuple[str, dict[str, Any]]:
    """A button's title for the first finding that has a remedy, and the options that it changes."""
    for finding in findings:
        if finding.kind in ("no-shared-time", "time-offset"):
            return "Find the time offset", {"find_offset": True, "time_offset": None}
        if finding.kind == "few-pairs" and finding.size:
            return f"Pair within {finding.size:.2g} s", {"max_diff": significant(finding.size, 2)}
        if finding.kind == "scale":
            is_hand_eye = options.align == "hand-eye"
            return "Fit the scale too", {"fit_scale": True} if is_hand_eye else {"align": "sim3"}
        if finding.kind == "body-offset":
            return "Find the mounting", {"align": "hand-eye"}
    return "", {}
