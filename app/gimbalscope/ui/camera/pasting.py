"""What pasted text means here: a matrix, a lens, a pixel, the probe, or the camera's pose."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from msgspec.structs import replace

from gimbalscope.core import Refused
from gimbalscope.core.vectors import Vec3
from gimbalscope.formats.code.recognise import may_set_a_lens
from gimbalscope.formats.display.numbers import bracketed, some_of
from gimbalscope.formats.lenses.calibration.dialects import calibration_in
from gimbalscope.formats.lenses.camera_matrices import MatrixReading, Slot
from gimbalscope.formats.lenses.lens_reading import LensReading
from gimbalscope.formats.lenses.lens_text import (
    decode_lens,
    holds_intrinsics,
    is_labelled,
    names_intrinsics,
    reads_as_lens,
)
from gimbalscope.formats.lenses.matrix_text import split_matrices
from gimbalscope.formats.text.reader import read_numbers
from gimbalscope.model import camera, camera_slots, got_pixel, lens
from gimbalscope.model.document import Document
from gimbalscope.model.sections.camera import PastedMatrix
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.widgets.calibrations import CalibrationImport
from gimbalscope.ui.widgets.pasting import instead, paste_point, paste_pose

_FACTS = ("Field of view", "Extent", "Near, far", "NDC depth")


def _refuse(store: Store, refusal: Refused) -> bool:
    store.notify(Notice(f"Nothing was pasted. {refusal}", "error"))
    return False


def _title(reading: LensReading) -> str:
    if reading.kind == "pinhole":
        return "A fisheye lens" if reading.fisheye else "A pinhole lens"
    return reading.depths.capitalize() or reading.form


def _take_lens(
    store: Store, readings: list[LensReading], chosen: LensReading, as_pose: Choice | None, gesture: object
) -> bool:
    with store.gesture(gesture):
        store.cancel(gesture)
        before = store.document
        taken = store.edit_or_tell("Paste", lambda document: lens.paste_lens(document, chosen))
    facts = "".join(f"\n{name}: {value}" for name, value in chosen.facts())
    choices = [
        Choice(
            _title(other),
            partial(_take_lens, store, readings, other, as_pose, gesture),
        )
        for other in readings
        if other is not chosen
    ]
    if as_pose:
        choices.append(Choice(as_pose.title, partial(instead, store, gesture, as_pose)))
    text = f"Read as {chosen.form}.{facts}"
    if taken:
        text += "".join(f"\n{note}" for note in lens.pasting_notes(before, store.document, chosen))
    if taken and chosen.kind == "pinhole" and chosen.size and not chosen.size_is_stated:
        text += "\nThe text gives no image size, so the angles are for {:g} × {:g}.".format(*chosen.size)
    if not taken and store.notice:
        text = f"The lens was not applied. {store.notice.text}\n{text}"
    store.notify(
        Notice(text, "accent" if taken else "error", chosen.findings, tuple(choices), "Or read it as")
    )
    return taken


def _other_readings(pasted: PastedMatrix, reading: MatrixReading) -> dict[str, PastedMatrix]:
    others = {
        each.depths.capitalize(): replace(pasted, depth_choice=index)
        for index, each in enumerate(camera_slots.lens_readings(reading, pasted))
        if index != pasted.depth_choice
    }
    if reading.is_pose:
        title = "A view matrix" if reading.is_pose.value else "The camera's pose"
        others[title] = replace(pasted, is_pose=not reading.is_pose.value)
    elif reading.lenses and not reading.lenses[0].perspective and not pasted.aimed:
        others["A model matrix"] = PastedMatrix("model", pasted.text, pasted.convention)
    if reading.placement and reading.placement.mirrored and pasted.convention != "unity":
        others["Unity's matrix"] = replace(pasted, convention="unity")
    return others


def _outcome(before: Document, after: Document, pasted: PastedMatrix, reading: MatrixReading) -> str:
    lines = [f"Read as {reading.read_as}."]
    if after.convention != before.convention:
        lines.append(f"The convention is now {after.shown.name}, whose matrix it is.")
    if reading.placement:
        lines.append(f"The camera is at {bracketed(reading.placement.position, 3)}.")
    if reading.world_from_model is not None:
        lines.append("A box stands for the model. Give the point in its axes, under “local to”.")
    if readings := camera_slots.lens_readings(reading, pasted):
        chosen = readings[min(pasted.depth_choice, len(readings) - 1)]
        lines += [f"{name}: {value}" for name, value in chosen.facts() if name in _FACTS]
        lines += lens.pasting_notes(before, after, chosen)
    return "\n".join(lines)


def take_matrix(store: Store, pasted: PastedMatrix, gesture: object = None) -> bool:
    """Changing one's mind about a reading stays the same step in the history."""
    gesture = gesture or object()
    with store.gesture(gesture):
        store.cancel(gesture)
        before = store.document
        refusal = store.edit("Paste", lambda document: camera_slots.take(document, pasted))
    if refusal:
        store.notify(Notice(f"Nothing was pasted. {refusal.message}", "error"))
        return False
    reading = camera_slots.with_warnings(camera_slots.reading_of(store.document, pasted), pasted)
    choices = tuple(
        Choice(title, partial(take_matrix, store, other, gesture))
        for title, other in _other_readings(pasted, reading).items()
    )
    text = _outcome(before, store.document, pasted, reading)
    findings = tuple(each for each in reading.findings if each.kind != "depth-range")  # the slot says that
    store.notify(Notice(text, "accent", findings, choices, "Or read it as"))
    return True


def paste_into(store: Store, slot: Slot, text: str) -> bool:
    if slot == "projection" and holds_intrinsics(text):  # whose numbers may happen to be 12 or 16
        return paste(store, text)
    try:
        return take_matrix(store, camera_slots.for_slot(store.document, text, slot))
    except Refused as refusal:
        if slot == "projection" and refusal.kind == "unreadable" and _is_lens(text):
            return paste(store, text)
        return _refuse(store, refusal)


def _is_lens(text: str) -> bool:
    with suppress(Refused):
        return reads_as_lens(text)
    return False


def _paste_several(store: Store, whole: str, texts: list[str]) -> bool:
    """A whole constant buffer, or several lines of a log."""
    try:
        taken, left = camera_slots.pick(store.document, texts)
    except Refused as refusal:
        return _refuse(store, refusal)
    if not store.edit_or_tell("Paste", lambda document: reduce(camera_slots.take, taken, document)):
        return False
    readings = [camera_slots.reading_of(store.document, pasted) for pasted in taken]
    slots = " and the ".join(pasted.slot for pasted in taken)
    text = f"Took the {slots} matrix, as {store.document.shown.name}'s."
    if len(whole.strip().splitlines()) > sum(len(each.splitlines()) + 1 for each in texts):
        left.append("the lines that are not part of a matrix")
    text += f" Not used: {some_of(left)}." if left else ""
    store.notify(Notice(text, findings=tuple(finding for each in readings for finding in each.findings)))
    return True


def _paste_transform(store: Store, pasted: PastedMatrix) -> bool:
    """As the camera's pose, the way that every workspace reads one, with the matrix's other roles offered."""
    before = store.document
    taken = paste_pose(store, pasted.text, camera.paste_pose)

    def instead_as(slot: Slot) -> None:
        if store.document is after and after is not before:
            store.history.undo()
        is_pose = False if slot == "view" else None
        take_matrix(store, PastedMatrix(slot, pasted.text, pasted.convention, is_pose=is_pose))

    after = store.document
    if notice := store.notice:
        text = notice.text
        with suppress(Refused):
            if taken and (decision := camera_slots.reading_of(after, pasted).is_pose):
                text += f"\nIt is taken as the camera's pose. {' '.join(decision.reasons)}"
        slots: tuple[Slot, ...] = ("view", "model")
        choices = (
            *(Choice(f"A {slot} matrix", partial(instead_as, slot)) for slot in slots),
            *notice.choices,
        )
        store.notify(Notice(text, notice.tone, notice.findings, choices, notice.choices_title))
    return taken


def _paste_matrix(store: Store, text: str) -> bool | None:
    """None if the text is no 4×4 matrix."""
    if len(texts := split_matrices(text)) > 1:
        return _paste_several(store, text, texts)
    try:
        pasted = camera_slots.for_slot(store.document, text, None)
    except Refused as refusal:
        if refusal.kind != "not-finite":
            return None
        return _refuse(store, refusal)
    if camera_slots.is_plain_pose(store.document, pasted):
        return _paste_transform(store, pasted)
    return take_matrix(store, pasted)


def paste_pixel(store: Store, text: str) -> bool:
    """Two numbers are the pixel that the user got. False, in silence, for any other text."""
    try:
        read_numbers(text, (2,), "pixel")
        if is_labelled(text):  # a focal length and a sensor's width are two numbers too
            return False
    except Refused:
        return False
    return store.edit("Paste", lambda document: got_pixel.set_text(document, text)) is None


def paste(store: Store, text: str) -> bool:
    def as_pose() -> bool:
        return paste_pose(store, text, camera.paste_pose)

    if may_set_a_lens(text):
        from gimbalscope.ui.widgets.camera_code import paste_code  # late, since it loads the interpreter

        if (taken := paste_code(store, text)) is not None:
            return taken
    try:
        if calibration := calibration_in(text):
            return CalibrationImport(store, calibration, "The pasted calibration").start()
    except Refused as refusal:
        return _refuse(store, refusal)
    if not names_intrinsics(text) and (taken := _paste_matrix(store, text)) is not None:
        return taken
    document = store.document
    width, height = lens.shown_lens(document).viewport[2:]
    try:
        readings = decode_lens(text, (width, height), fit_aspect=True) if reads_as_lens(text) else []
    except Refused as refusal:
        if refusal.kind == "lens" and names_intrinsics(text):
            return _refuse(store, refusal)
        readings = []
    if readings:
        readings = lens.likeliest_first(document, readings)
        other = Choice("The camera's pose", as_pose) if readings[0].kind == "orthographic" else None
        return _take_lens(store, readings, readings[0], other, object())
    places: dict[str, Callable[[Document, Vec3], Document]] = {
        "The probe's place in the world": camera.set_probe,
        "The camera's position": camera.move_to,
    }
    if camera.has_model(document):
        places = {"The probe's place in the model": camera.set_local_probe, **places}
    taken = paste_point(store, text, places, Choice("The camera's Euler angles", as_pose))
    return as_pose() if taken is None else taken
