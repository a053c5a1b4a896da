"""Pastes into a node and copies from it, and says each time whether the pose is local or in the world."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import msgspec
from PySide6.QtGui import QGuiApplication

from gimbalscope.core import Refused
from gimbalscope.core.engines.records import DEFAULT_CONVENTION
from gimbalscope.core.scenes.world_poses import Space
from gimbalscope.core.vectors import Vec3
from gimbalscope.formats import Reading
from gimbalscope.formats.code.placing import ONLY_SPACE
from gimbalscope.formats.code.writers import WRITERS
from gimbalscope.formats.text.pose_space import Clue, space_clues
from gimbalscope.formats.text.reader import read_point
from gimbalscope.formats.text.tf_message import read_frame_links
from gimbalscope.model import nodes, world_pose
from gimbalscope.model.document import Document
from gimbalscope.model.scene import place
from gimbalscope.model.world_pose import Spaces
from gimbalscope.ui.store import Choice, Notice, Store
from gimbalscope.ui.widgets.pasting import paste_point, paste_pose

_OTHER: dict[Space, Space] = {"local": "world", "world": "local"}


def paste_frames(store: Store, text: str) -> bool | None:
    """A printed tf message becomes new nodes. None for any other text."""
    try:
        if not (links := read_frame_links(text)):
            return None
    except Refused as refusal:
        store.notify(Notice(f"Nothing was pasted. {refusal}", "error"))
        return False
    if taken := store.edit_or_tell("Paste", lambda document: nodes.add_frames(document, links)):
        store.notify(
            Notice(f"Read as a tf tree of {len(links)} transforms, in ROS's axes. Their times are not used.")
        )
    return taken


def copy_node(store: Store, node_id: int, space: Space, writer_id: str) -> None:
    document, writer = store.posed(), WRITERS[writer_id]
    placed, space = place(document), ONLY_SPACE.get(writer_id, space)
    QGuiApplication.clipboard().setText(world_pose.code(document, node_id, space, writer_id))
    axes = document.find(writer.convention or document.convention)
    parent = placed.node(node_id).parent
    within = f", relative to {placed.name(parent)}," if space == "local" else ""
    text = f"Copied {placed.name(node_id)}'s {space} pose{within} as {writer.title}, in {axes.name}'s axes."
    other = Choice(
        f"Copy the {_OTHER[space]} pose instead", partial(copy_node, store, node_id, _OTHER[space], writer_id)
    )
    store.notify(Notice(text, choices=() if writer_id in ONLY_SPACE else (other,)))


def _taken_as(name: str, spaces: Spaces) -> str:
    if len(set(spaces.values())) == 1:
        return f"Taken as {name}'s {spaces['rotation']} {'pose' if len(spaces) > 1 else 'rotation'}"
    *first, last = (f"{space} {part}" for part, space in spaces.items())
    return f"Taken as {name}'s {', '.join(first)} and {last}"


class NodePaste:
    """One text, and the user's choice of local or world for it once they have made one."""

    def __init__(self, store: Store, node_id: int, text: str, usual: Space) -> None:
        self._store, self._node, self._text, self._usual = store, node_id, text, usual
        self._chosen: Space | None = None
        self._convention = store.document.convention
        self._has_parent = place(store.document).node(node_id).parent is not None

    def run(self) -> bool:
        taken = self._as_vector()
        return self._as_pose() if taken is None else taken

    def _as_pose(self) -> bool:
        return paste_pose(self._store, self._text, self._receive, keeps_faults=True, amend=self._amend)

    def _understood(self, reading: Reading) -> tuple[Reading, Spaces, list[Clue]]:
        clues = {} if self._chosen else space_clues(self._text, reading.convention)
        if reading.linear and any(clue.is_inverse for clue in clues.values()):
            reading = world_pose.inverted(reading)
        spaces = world_pose.spaces_from(clues, reading, self._chosen or self._usual)
        return reading, spaces, [clues[part] for part in spaces if part in clues]

    def _receive(self, document: Document, reading: Reading) -> Document:
        # Until an engine is chosen, the text's own is the one to copy back into.
        if document.convention == DEFAULT_CONVENTION and reading.convention.id in document.known:
            document = msgspec.structs.replace(document, convention=reading.convention.id)
        return world_pose.paste(document, self._node, *self._understood(reading)[:2])

    def _amend(self, notice: Notice, reading: Reading, again: Callable[[], object]) -> Notice:
        reading, spaces, clues = self._understood(reading)
        if (shown := self._store.document.shown).id != self._convention:
            notice = replace(notice, text=f"{notice.text} The convention is now {shown.name}.")
        if not (self._has_parent or any(clue.is_inverse for clue in clues)):
            return notice

        def take_as(space: Space) -> None:
            self._chosen = space
            again()

        document, other = self._store.document, _OTHER[spaces["rotation"]]
        reasons = {clue.space: clue.reason for clue in reversed(clues)}
        why = ", and ".join(reversed(reasons.values())) or "the text does not say which it is"
        taken = _taken_as(place(document).name(self._node), spaces)
        switch = Choice(f"Take it as the {other} pose", partial(take_as, other))
        return replace(
            notice,
            text=f"{taken}{', as you chose' if self._chosen else f': {why}'}. {notice.text}",
            findings=tuple(world_pose.paste_findings(document, self._node, reading, spaces)),
            choices=(switch, *notice.choices),
            choices_title="",
        )

    def _as_vector(self) -> bool | None:
        """Three plain numbers are a position or a scale. None for any other text."""
        store, node_id = self._store, self._node
        part = "scale" if "scal" in self._text.lower() else "position"
        clue = space_clues(self._text, store.document.shown).get(part)
        space = clue.space if clue else self._usual
        edits = {
            ("position", "local"): nodes.set_position,
            ("position", "world"): world_pose.set_position,
            ("scale", "local"): nodes.set_scale,
            ("scale", "world"): world_pose.set_scale,
        }

        def put(key: tuple[str, str], document: Document, vector: Vec3) -> Document:
            return edits[key](document, node_id, vector)

        order = sorted(edits, key=lambda key: (key[0] != part, key[1] != space))
        places = {
            f"The node's {f'{key[1]} ' if self._has_parent else ''}{key[0]}": partial(put, key)
            for key in order
        }
        taken = paste_point(store, self._text, places, Choice("The node's Euler angles", self._as_pose))
        if taken and self._has_parent and (notice := store.notice):
            why = clue.reason if clue else "the text does not say whether it is local or world"
            miss = world_pose.out_of_reach(store.document, node_id, part, read_point(self._text))
            findings = (miss,) if miss and space == "world" else ()
            store.notify(replace(notice, text=f"{notice.text[:-1]}: {why}.", findings=findings))
        return taken
