"""Code that sets up a camera, whether it is pasted here or sent from Code."""

import math
from contextlib import suppress

from msgspec.structs import replace

from gimbalscope.core import Finding, Pose, Refused, Rotation
from gimbalscope.figures.code_objects import Look
from gimbalscope.formats.code import languages
from gimbalscope.formats.code.evaluate import Request, evaluate
from gimbalscope.formats.code.lens import CodeLens, lens_in, names_a_projection, projected_point
from gimbalscope.model import camera
from gimbalscope.model.code_camera import far_enough_for, set_code_lens, taken_in_words
from gimbalscope.model.code_trace import Change, Trace
from gimbalscope.model.document import Document
from gimbalscope.model.sending import to_camera
from gimbalscope.ui.store import Notice, Store


def _camera_pose(trace: Trace, change: Change | None) -> Pose | None:
    """None for a camera that was only made. A view matrix gives the camera whose view it is."""
    if not (change and (pose := trace.as_seen(change.after).pose)):
        return None
    if trace.is_view(change.after):
        aimed, usual = (Look(trace.convention, True, *aim).own_axes for aim in ([trace.view_aim], []))
        return Pose(pose.rotation * Rotation.from_matrix(aimed @ usual.T), pose.position)
    is_placed = any(pose.position or ()) or pose.rotation.to_axis_angle()[1] > 0
    return pose if is_placed or change.before or not change.body else None


def _the_cameras(trace: Trace) -> Change | None:
    """The result may be the lens itself, or another object."""
    changes = [trace.change(step) for step in reversed(trace.run.steps())]
    views = (each for each in changes if trace.is_view(each.after))
    cameras = (each for each in changes if each.body in trace.cameras)
    return next(views, None) or next(cameras, None) or trace.result(trace.last)


def take_code(store: Store, label: str, trace: Trace, chosen: Change | None = None) -> bool:
    """Without a chosen value, the pose is that of the code's camera."""
    run, change = trace.run, chosen or _the_cameras(trace)
    pose = _camera_pose(trace, change)
    given = lens_in(run, run.name_of(change.body) if change and change.body else "")
    point, is_pasted = projected_point(run), label == "Paste"

    def take(document: Document) -> Document:
        document = replace(document, convention=trace.convention.id)  # so that the code's numbers are shown
        if pose:
            document = to_camera(document, pose)
        if point:
            document = camera.set_probe(document, point)
        if point and pose and (given is None or given.far is None):
            document = far_enough_for(document, math.dist(point, pose.position or (0, 0, 0)))
        return set_code_lens(document, given, trace.convention) if given else document

    shown = store.document.shown
    if not store.edit_or_tell(label, take):
        return False
    if not is_pasted:
        store.workspace_requested.emit("camera", "")
    if given or point or store.document.shown != shown:
        text = taken_in_words(store.document, given or CodeLens(), pose, point)
        if store.document.shown != shown:
            text += f"\nThe convention is now {store.document.shown.name}, as in the code."
        # The engine's own pixel is an input to the code, and it is what Camera goes on to work out.
        inputs = [each for each in trace.inputs if not (point and names_a_projection(each.name))]
        findings = tuple(
            Finding(each.kind, f"Line {each.line}: {each.message}")
            for each in run.findings
            if each.kind != "assumed" or any(one.assumed and one.value.number is None for one in inputs)
        )
        store.notify(Notice(text, findings=findings))
    return True


def paste_code(store: Store, text: str) -> bool | None:
    """None unless the text is code that sets a lens."""
    convention = None if languages.marked_engine(text) else store.document.shown
    with suppress(Refused):
        if lens_in(run := evaluate(Request(text, convention))):
            return take_code(store, "Paste", Trace(run))
    return None
