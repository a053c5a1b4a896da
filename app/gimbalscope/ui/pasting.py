"""Takes pasted text into the document, says how it was read, and offers the other readings."""

from collections.abc import Callable
from functools import partial

from gimbalscope.core import Refused
from gimbalscope.formats import Reading, ReadOptions, read_pose
from gimbalscope.formats.reading import Unsettled
from gimbalscope.model.document import Document
from gimbalscope.ui import pictures
from gimbalscope.ui.store import Choice, Notice, Store

Receive = Callable[[Document, Reading], Document]


def paste_pose(store: Store, text: str, receive: Receive, sequence: str | None = None) -> bool:
    options = ReadOptions(
        radians=store.radians,
        sequence=sequence,
        tentative=True,
        own_conventions=tuple(store.document.known.values()),
    )
    try:
        reading = read_pose(text, store.document.shown, options)
    except Refused as refusal:
        readings = refusal.alternatives if isinstance(refusal, Unsettled) else ()
        choices = _choices(store, receive, readings, None, object())
        store.notify(Notice(f"Nothing was pasted. {refusal}", "error", (), choices, "It can be read as"))
        return False
    return _take(store, receive, (reading, *reading.alternatives), reading, object())


def _take(
    store: Store, receive: Receive, readings: tuple[Reading, ...], chosen: Reading, gesture: object
) -> bool:
    """Changing one's mind about a reading stays the same step in the history."""
    with store.gesture(gesture):
        if not store.edit_or_tell("Paste", lambda document: receive(document, chosen)):
            return False
    text, shown = f"Read as {chosen.read_as}.", store.document.shown
    if chosen.convention != shown:
        text += f" Converted from {chosen.convention.name} to {shown.name}."
    store.notify(
        Notice(
            text,
            "accent",
            chosen.findings,
            _choices(store, receive, readings, chosen, gesture),
            "Or read it as",
        )
    )
    return True


def _choices(
    store: Store, receive: Receive, readings: tuple[Reading, ...], chosen: Reading | None, gesture: object
) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            reading.form,
            partial(_take, store, receive, readings, reading, gesture),
            pictures.thumbnail(store, reading.rotation, reading.convention),
        )
        for reading in readings
        if reading is not chosen
    )
