"""Gives the camera the lens and the pose that code sets up, and says what it took."""

from gimbalscope.core import AxisChange, Convention, Pose
from gimbalscope.core.digits import significant
from gimbalscope.core.vectors import Vec3
from gimbalscope.formats.code.lens import CodeLens
from gimbalscope.model import lens
from gimbalscope.model.document import Document


def set_code_lens(document: Document, given: CodeLens, convention: Convention) -> Document:
    """`convention` is the code's, which gives near and far their unit."""
    old, ratio = lens.shown_lens(document), AxisChange.between(convention, document.shown).length_ratio
    x, y, _, height = old.viewport
    if given.size:
        document = lens.set_viewport(document, (x, y, *given.size))
    elif given.aspect is not None:
        document = lens.set_viewport(document, (x, y, significant(height * given.aspect, 7), height))
    if given.fov_deg is not None:
        axis = "horizontal" if given.is_horizontal else "vertical"
        document = lens.set_lens(document, kind="perspective", fov_deg=given.fov_deg, fov_axis=axis)
    near = old.near if given.near is None else given.near * ratio
    far = max(old.far, 2 * near) if given.far is None else given.far * ratio
    return lens.set_lens(document, near=min(near, far / 2) if given.near is None else near, far=far)


def far_enough_for(document: Document, distance: float) -> Document:
    """Where the code gives no far plane, the one that was there must not hide the code's point."""
    return lens.set_lens(document, far=max(lens.shown_lens(document).far, significant(2 * distance, 1)))


def taken_in_words(document: Document, given: CodeLens, pose: Pose | None, point: Vec3 | None) -> str:
    """`document` has taken them."""
    now = lens.shown_lens(document)
    parts = (
        (pose, "the pose"),
        (given.fov_deg, f"{now.fov_axis} field of view {lens.shown_fov_deg(document):.5g}°"),
        (given.near, f"near {now.near:g}"),
        (given.far, f"far {now.far:g}"),
        (given.aspect, f"viewport {now.viewport[2]:g} × {now.viewport[3]:g}"),
        (point, "the probe point"),
    )
    taken = [words for value, words in parts if value is not None]
    kept = [words for value, words in parts if value is None]
    lines = (("Taken from the code", taken), ("Not used", given.unused), ("Not from the code", kept))
    return "\n".join(f"{title}: {', '.join(items)}." for title, items in lines if items)
