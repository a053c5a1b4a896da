"""Answers for Explain's two texts, which must not be paired line by line if they are tracks with times."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gimbalscope.core import Convention, Refused
from gimbalscope.core.progress import unwatched
from gimbalscope.core.tracks.pairing import stamps
from gimbalscope.core.tracks.track import Track
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.tracks.track_file import TrackOptions
from gimbalscope.model import tracks
from gimbalscope.model.sections.given import GivenText, Link
from gimbalscope.model.sections.tracks import TrackLink

_LEAST_POSES = 3
_FEW_POSES = 10  # too few for a fit of tracks to add anything


class SideTrack(NamedTuple):
    link: TrackLink
    track: Track


def stand_in(path: Path) -> str:
    """The text of a side whose file is a track that its box cannot hold."""
    return f"# {shown_name(path)}"


def side_track(
    given: GivenText, file: Path | None, known: tuple[Convention, ...], *, is_stated: bool
) -> SideTrack | None:
    """`file` is where the text came from. Its convention holds if `is_stated`, or if the track has none."""
    is_file_only = file is not None and given.text == stand_in(file)
    if not is_file_only and given.text.count("\n") < _LEAST_POSES - 1:
        return None
    for convention in (given.convention,) if is_stated else ("", given.convention):
        try:
            link = TrackLink(Link(str(file.absolute()), "")) if file else tracks.pasted_link(given.text)
            link = replace(link, options=TrackOptions(convention))
            loaded = tracks.load(link, known, unwatched)
        except Refused as refusal:
            if refusal.kind != "convention":
                break
        else:
            track = loaded.file.track
            if is_file_only or (track.timed and len(track) >= _LEAST_POSES):
                return SideTrack(replace(link, file=loaded.link), track)
            break
    return None


def tracks_or(
    by_lines: Callable[[], object],
    sides: tuple[GivenText, GivenText],
    files: Mapping[str, Path],
    known: tuple[Convention, ...],
) -> object:
    """The two sides' links if both are tracks, and otherwise what `by_lines` returns.

    `files` says which file a text came from.
    """
    is_stated = sides[0].convention != sides[1].convention
    a, b = (side_track(each, files.get(each.text), known, is_stated=is_stated) for each in sides)
    if a and b:
        is_short_list = (
            len(a.track) < _FEW_POSES
            and a.track.timed
            and b.track.timed
            and np.array_equal(stamps(a.track), stamps(b.track))
        )
        return by_lines() if is_short_list else (a.link, b.link)
    for name, own, other, other_name in (("A", a, sides[1], "B"), ("B", b, sides[0], "A")):
        if own and other.text.count("\n") + 1 < len(own.track):
            message = (
                f"{name} is a track of {len(own.track):,} poses. Load or paste a track as {other_name} too."
            )
            raise Refused("empty", message)
    return by_lines()
