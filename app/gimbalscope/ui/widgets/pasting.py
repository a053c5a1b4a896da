"""Takes pasted text into the document, says how it was read, and offers the other readings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gimbalscope.core import Refused
from gimbalscope.core.vectors import Vec3
from gimbalscope.formats import Reading, ReadOptions, read_pose
from gimbalscope.formats.text.near_misses import split_pair, with_other_angles_zero
from gimbalscope.formats.text.reader import read_point
from gimbalscope.formats.text.result import Unsettled
from gimbalscope.model.document import Document
from gimbalscope.ui.store import Choice, Edit, Notice, Store
from gimbalscope.ui.widgets import pictures

Receive = Callable[[Document, Reading], Document]
# Adds to the notice of a paste. It is given the reading, and a function that pastes that one again.
Amend = Callable[[Notice, Reading, Callable[[], object]], Notice]


def instead(store: Store, gesture: object, choice: Choice) -> None:
    store.cancel(gesture)
    choice.run()


def paste_point(
    store: Store,
    text: str,
    places: Mapping[str, Callable[[Document, Vec3], Document]],
    other: Choice | None = None,
) -> bool | None:
    """Three plain numbers go to the place that they name, or else the first. None for any other text."""
    try:
        point = read_point(text)
    except Refused:
        return None
    gesture = object()

    def put(title: str) -> bool:
        with store.gesture(gesture):
            store.cancel(gesture)
            if not store.edit_or_tell("Paste", lambda document: places[title](document, point)):
                return False
        choices = [Choice(name, partial(put, name)) for name in places if name != title]
        if other:
            choices.append(Choice(other.title, partial(instead, store, gesture, other)))
        store.notify(Notice(f"Read as t{title[1:]}.", choices=tuple(choices), choices_title="Or read it as"))
        return True

    def named_words(title: str) -> int:
        return sum(word in text.lower() for word in title.split()[1:] if word not in ("vector", "point"))

    return put(max(places, key=named_words))


def paste_pose(
    store: Store,
    text: str,
    receive: Receive,
    sequence: str | None = None,
    *,
    keeps_faults: bool = False,
    amend: Amend | None = None,
) -> bool:
    """With `keeps_faults`, the receiver can hold a mirror or a shear, so neither is refused."""
    options = ReadOptions(
        radians=store.radians,
        sequence=sequence,
        tentative=True,
        repair=keeps_faults,
        own_conventions=tuple(store.document.known.values()),
    )
    try:
        reading = read_pose(text, store.document.shown, options)
    except Refused as refusal:
        if slot := _camera_slot(text):
            to_camera = Choice(
                "Paste it into Camera", partial(store.paste_requested.emit, "camera", "", text)
            )
            message = f"Nothing was pasted. Its name says that this is a {slot} matrix, which Camera takes."
            store.notify(Notice(message, "error", choices=(to_camera,)))
            return False
        readings = refusal.alternatives if isinstance(refusal, Unsettled) else ()
        if whole := with_other_angles_zero(text, store.document.shown, options):
            readings = (replace(whole, form="Euler angles, with the others 0"),)
        choices = (
            *_elsewhere(store, text, refusal),
            *_choices(store, receive, readings, None, object(), amend),
        )
        store.notify(Notice(f"Nothing was pasted. {refusal}", "error", (), choices, "Instead"))
        return False
    readings = (reading, *reading.alternatives)
    if keeps_faults:
        readings = tuple(each.with_shear_kept() for each in readings)
    if taken := _take(store, receive, readings, readings[0], object(), amend):
        store.pasted = None if reading.tool else (text, store.document)
    return taken


def _camera_slot(text: str) -> str | None:
    """For a matrix whose name makes it a view, a projection or their product."""
    from gimbalscope.formats.lenses.camera_matrices import named_role  # too slow for start-up
    from gimbalscope.formats.lenses.matrix_text import read_matrix, split_matrices

    for part in split_matrices(text):
        with suppress(Refused):
            if (role := named_role(read_matrix(part).name)) in ("view", "projection", "view-projection"):
                return role
    return None


def _elsewhere(store: Store, text: str, refusal: Refused) -> list[Choice]:
    """The workspaces that can use what is not a rotation."""
    from gimbalscope.formats.lenses.lens_text import decode_lens, reads_as_lens  # too slow for start-up

    routes = []
    if pair := split_pair(text, store.document.shown):
        text = " and ".join(pair)
        routes += [("Compare the two", "explain", ""), ("Blend the two", "motion", "interpolate")]
    with suppress(Refused):
        if reads_as_lens(text) and decode_lens(text, (1920, 1080), fit_aspect=True):
            routes.append(("Decode it as a lens", "camera", ""))
    if refusal.kind in ("shear", "mirror"):
        routes.append((f"Keep its {refusal.kind}", "hierarchy", ""))
    return [
        Choice(
            f"{title}, in {workspace.capitalize()}",
            partial(store.paste_requested.emit, workspace, view, text),
        )
        for title, workspace, view in routes
    ]


def edit_or_read_again(
    store: Store, label: str, edit: Edit, how: str, paste: Callable[[str], object]
) -> None:
    """For a new convention or order, which keeps the pose. Just after a paste, the numbers may be meant."""
    text, document = store.pasted or ("", None)
    just_pasted = document is store.document
    if store.edit_or_tell(label, edit) and just_pasted:
        store.pasted = text, store.document
        again = Choice(f"Read the pasted text {how}".replace("&", "&&"), partial(paste, text))
        store.notify(Notice("The pose is the same as before, in other numbers.", choices=(again,)))


def _take(
    store: Store,
    receive: Receive,
    readings: tuple[Reading, ...],
    chosen: Reading,
    gesture: object,
    amend: Amend | None,
) -> bool:
    """Applies one reading of a paste and offers the others. Choosing another replaces the same undo step."""
    with store.gesture(gesture):
        store.cancel(gesture)
        if not store.edit_or_tell("Paste", lambda document: receive(document, chosen)):
            return False
    text, shown = f"Read as {chosen.read_as}.", store.document.shown
    if chosen.convention != shown:
        text += f" Converted from {chosen.convention.name} to {shown.name}."
    others = _choices(store, receive, readings, chosen, gesture, amend)
    notice = Notice(text, "accent", chosen.findings, others, "Or read it as")
    again = partial(_take, store, receive, readings, chosen, gesture, amend)
    store.notify(amend(notice, chosen, again) if amend else notice)
    return True


def _choices(
    store: Store,
    receive: Receive,
    readings: tuple[Reading, ...],
    chosen: Reading | None,
    gesture: object,
    amend: Amend | None,
) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            reading.form,
            partial(_take, store, receive, readings, reading, gesture, amend),
            pictures.thumbnail(store, reading.rotation, reading.convention),
        )
        for reading in readings
        if reading is not chosen
    )
