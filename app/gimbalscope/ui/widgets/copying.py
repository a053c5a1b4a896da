"""Puts a pose on the clipboard, and says in whose axes."""

from PySide6.QtGui import QGuiApplication

from gimbalscope.core import CONVENTIONS, Pose
from gimbalscope.core.engines.axis_change import Role
from gimbalscope.formats.code.writers import WRITERS, write_pose
from gimbalscope.ui.store import Notice, Store


def copy_pose(store: Store, pose: Pose, writer_id: str, role: Role = "object", name: str = "") -> None:
    convention, writer = store.document.shown, WRITERS[writer_id]
    QGuiApplication.clipboard().setText(write_pose(pose, convention, writer_id, role))
    axes = CONVENTIONS[writer.convention] if writer.convention else convention
    copied = f"Copied {name}" if name else "Copied"
    store.notify(Notice(f"{copied} as {writer.title}, in {axes.name}'s axes."))
