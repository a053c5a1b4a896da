"""The document's tracks, read from their files in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gimbalscope.core import Refused
from gimbalscope.core.progress import Progress, in_turn, unwatched
from gimbalscope.formats.display.numbers import counted, shortened
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.tracks.track_file import NoPoses, TrackOptions
from gimbalscope.model import tracks
from gimbalscope.model.document import Document
from gimbalscope.model.explain import compare_tracks
from gimbalscope.model.sections.given import Link
from gimbalscope.model.sections.tracks import TrackLink
from gimbalscope.model.tracks import Loaded, Viewed
from gimbalscope.model.validation import MOST_TRACKS
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.store import Choice, Notice, Store, not_opened

# Up to this many poses, a change of engine is worked out at once.
_QUICK = 30_000
_QUICK_TEXT = 100_000  # and up to this many characters, a paste is read at once


def _key(store: Store, link: TrackLink) -> object:
    return link, store.document.known.get(link.options.convention)


def loaded_track(store: Store, link: TrackLink) -> Loaded | Refused | None:
    work = partial(tracks.load, link, tuple(store.document.known.values()))
    return store.assets.get(_key(store, link), f"Reading {tracks.title(link)}", work)


def viewed_track(store: Store, link: TrackLink) -> Viewed | Refused | None:
    loaded, engine = loaded_track(store, link), store.document.shown
    if not isinstance(loaded, Loaded):
        return loaded
    if len(loaded.file.track) <= _QUICK:
        return store.assets.at_once((loaded, engine), partial(tracks.view, loaded, engine))
    return store.assets.get(
        (loaded, engine), f"Diagnosing {tracks.title(link)}", lambda _: tracks.view(loaded, engine)
    )


def _show(store: Store, link: TrackLink, view: str, loaded: Loaded | None = None) -> bool:
    def edit(document: Document) -> Document:
        return tracks.add(
            tracks.in_its_axes(document, loaded.file.track.convention) if loaded else document, link
        )

    if loaded:
        store.assets.keep(_key(store, link), loaded)
    if is_added := store.edit_or_tell("Paste a track" if link.pasted else "Open a track", edit):
        store.workspace_requested.emit("tracks", view)
    return is_added


def _remedies(store: Store, link: TrackLink, refusal: Refused) -> list[Choice]:
    if isinstance(refusal, NoPoses):
        return [Choice("Name its columns", partial(_show, store, link, "rows"))]
    shown = store.document.shown
    told = replace(link, options=replace(link.options, convention=shown.id))
    choice = Choice(f"Read it as {shown.name}", partial(_show, store, told, "track"))
    return [choice] if refusal.kind == "convention" else []


def open_track(store: Store, path: Path, options: TrackOptions | None = None) -> None:
    """Adds it to the open document."""
    link = TrackLink(Link(str(path.absolute()), ""), options or TrackOptions())

    def done(outcome: Loaded | Refused) -> None:
        if isinstance(outcome, Loaded):
            _show(store, replace(link, file=outcome.link), "track", outcome)
        else:
            again = partial(open_track, store, path, options)
            store.notify(not_opened(outcome, again, *_remedies(store, link, outcome)))

    work = partial(tracks.load, link, tuple(store.document.known.values()))
    store.assets.start(f"Reading {shown_name(path)}", work, done, Purpose.OPENING)


def paste_track(store: Store, text: str) -> bool:
    """The text is kept in the document. As in any paste, one that names no engine is of the one in view."""
    known, shown = tuple(store.document.known.values()), store.document.shown

    def read(progress: Progress) -> tuple[TrackLink, Loaded | Refused]:
        link = tracks.pasted_link(text)
        try:
            try:
                return link, tracks.load(link, known, progress)
            except Refused as refusal:
                if refusal.kind != "convention":
                    raise
            link = replace(link, options=TrackOptions(shown.id))
            return link, tracks.load(link, known, progress)
        except Refused as refusal:
            return link, refusal

    def done(outcome: tuple[TrackLink, Loaded | Refused] | Refused) -> bool:
        link, loaded = (None, outcome) if isinstance(outcome, Refused) else outcome
        if isinstance(loaded, Refused) or link is None:
            choices = _remedies(store, link, loaded) if link and isinstance(loaded, Refused) else ()
            store.notify(Notice(f"Nothing was pasted. {loaded}", "error", choices=tuple(choices)))
            return False
        if is_added := _show(store, link, "track", loaded):
            whose = (
                f" It names no engine, so it is read as {shown.name}'s." if link.options.convention else ""
            )
            poses = counted(len(loaded.file.track), "pose")
            store.notify(Notice(f"Read {poses}. The text is kept in the document.{whose}"))
        return is_added

    if len(text) <= _QUICK_TEXT:
        return done(read(unwatched))
    store.assets.start("Reading the pasted text", read, done, Purpose.OPENING)
    return True


def _left_out(
    document: Document, compared: Sequence[Loaded], show_tf_tree: Callable[[Path], object]
) -> Notice | None:
    """A notice of what comparing two files skipped: listing them in Tracks, or opening a bag's tf tree."""
    listed = {each.file.path for each in document.tracks}
    unlisted = [shown_name(tracks.as_opened(each.link)) for each in compared if each.link.path not in listed]
    bags = [
        tracks.as_opened(each.link)
        for each in compared
        if any(channel.kind in ("tf", "static tf") for channel in each.file.channels)
    ]
    sentences = []
    if unlisted:
        verb = "is" if len(unlisted) == 1 else "are"
        sentences.append(
            f"{' and '.join(unlisted)} {verb} compared here, but {verb} not listed in Tracks, "
            f"which holds at most {MOST_TRACKS}."
        )
    if bags:
        sentences.append("The two logs are compared here. A bag's tf tree opens in Hierarchy, one at a time.")
    choices = tuple(
        Choice(
            f"Show the tf tree of {shortened(shown_name(bag), 24).replace('&', '&&')}",
            partial(show_tf_tree, bag),
        )
        for bag in bags
    )
    return Notice(" ".join(sentences), choices=choices) if sentences else None


def open_to_compare(store: Store, paths: Sequence[Path], show_tf_tree: Callable[[Path], object]) -> None:
    """Compares two tracks, if both can be read. One that is open already is read as it was set up."""
    known, open_ones = (
        tuple(store.document.known.values()),
        {each.file.path: each for each in store.document.tracks},
    )
    links = [
        open_ones.get(name) or TrackLink(Link(name, "")) for name in (str(path.absolute()) for path in paths)
    ]

    def read(progress: Progress) -> list[Loaded]:
        return [tracks.load(link, known, part) for link, part in in_turn(progress, links)]

    def done(outcome: list[Loaded] | Refused) -> None:
        if isinstance(outcome, Refused):
            # Open the files one by one, so that each either opens or gets its own message and remedy.
            for path in paths if outcome.kind != "cancelled" else ():
                open_track(store, path)
            return
        one, other = (replace(link, file=loaded.link) for link, loaded in zip(links, outcome, strict=True))
        for link, loaded in zip((one, other), outcome, strict=True):
            store.assets.keep(_key(store, link), loaded)

        def edit(document: Document) -> Document:
            document = tracks.in_its_axes(document, outcome[0].file.track.convention)
            return compare_tracks(tracks.renew(tracks.renew(document, one), other), one, other)

        if store.edit_or_tell("Compare tracks", edit):
            store.workspace_requested.emit("explain", "errors")
            store.notify(_left_out(store.document, outcome, show_tf_tree))

    store.assets.start(f"Reading {' and '.join(map(shown_name, paths))}", read, done, Purpose.OPENING)
