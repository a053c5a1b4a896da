"""One printed tf message, as `topic echo /tf` gives it: a pose for each pair of frames."""

import re
from typing import NamedTuple

from gimbalscope.core import CONVENTIONS, Pose, Refused
from gimbalscope.formats.text.reader import read_pose

MOST_FRAMES = 200
_FRAMES = re.compile(r"""\bframe_id: *["']?/?([^\s"']*)["']?\s+child_frame_id: *["']?/?([^\s"']+)["']?""")
_NEXT = re.compile(r"(?m)^[ \t]*(?:-|header:|transforms:)")


class FrameLink(NamedTuple):
    parent: str
    child: str
    parent_from_child: Pose


def read_frame_links(text: str) -> list[FrameLink]:
    """Parents before their children. Empty for a text with fewer than two transforms."""
    _, *parts = _FRAMES.split(text)
    if len(parts) < 6:
        return []
    if unread := text.count("child_frame_id") - len(parts) // 3:
        message = f"In {unread} of its transforms, frame_id is not directly followed by child_frame_id."
        raise Refused("unreadable", message)
    if len(parts) > 3 * MOST_FRAMES:
        raise Refused("too-large", f"It has over {MOST_FRAMES} transforms. Record a bag, and open that.")
    waiting: dict[str, FrameLink] = {}
    for parent, child, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if child in waiting:
            raise Refused("several", f"It gives “{child}” more than one pose. Paste one message.")
        try:
            reading = read_pose(_NEXT.split(rest)[0], CONVENTIONS["ros"])
        except Refused as refusal:
            raise Refused(refusal.kind, f"In the transform of “{child}”: {refusal}") from None
        if reading.findings:
            raise Refused("unsure", f"In the transform of “{child}”: {reading.findings[0].message}")
        waiting[child] = FrameLink(parent, child, Pose(reading.rotation, reading.position))
    links: list[FrameLink] = []
    while waiting:
        if not (ready := [child for child, link in waiting.items() if link.parent not in waiting]):
            raise Refused("cycle", f"Its frames form a loop, so “{next(iter(waiting))}” has no root.")
        links += map(waiting.pop, ready)
    return links
