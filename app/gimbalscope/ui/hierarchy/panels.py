"""The selected node's global transform, and its frame as seen from another."""

from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from gimbalscope.core import Finding, Pose, Refused
from gimbalscope.core.scenes.hierarchy import faults_of
from gimbalscope.core.scenes.transforms import nearest_pose
from gimbalscope.core.vectors import Array, vec3
from gimbalscope.formats.display.numbers import angles_text, bracketed, shortened
from gimbalscope.formats.text.values import to_degrees
from gimbalscope.model import hierarchy
from gimbalscope.model.document import Document
from gimbalscope.model.hierarchy import Loss
from gimbalscope.model.scene import place
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.basics import LiveText, Numbers, Prose, Text, column, frame, hint, row, section
from gimbalscope.ui.widgets.code_text import CodeText
from gimbalscope.ui.widgets.controls import Chooser, button
from gimbalscope.ui.widgets.fields import vector_fields
from gimbalscope.ui.widgets.maths import MatrixText
from gimbalscope.ui.widgets.node_editors import NodeChooser
from gimbalscope.ui.widgets.table import Table


def _matrix_text(store: Store, name: str) -> MatrixText:
    return MatrixText(store, name, ("X", "Y", "Z", ""))


def _show(widget: MatrixText, matrix: Array) -> None:
    widget.show_columns(matrix)


def _pose_rows(store: Store, pose: Pose) -> list[tuple[str, str]]:
    angles = to_degrees(store.document.shown.euler.from_rotation(pose.rotation))
    return [
        ("Position", bracketed(pose.position or (0, 0, 0), 4)),
        ("Euler", angles_text(angles, store.radians)),
        ("Scale", bracketed(pose.scale or (1, 1, 1), 4)),
    ]


class GlobalPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.matrix, self.stored = _matrix_text(store, "Global matrix"), _matrix_text(store, "Stored matrix")
        self._how, self._state = Text("", "muted", size=11), Text("", "muted", size=11)
        self.parts = Table("Taken apart", numbers=True)
        self.lost, self.by_parts = (LiveText(Prose(tone, size=11)) for tone in ("probe", "ray"))
        self._stored = section("Stored GlobalTransform", row(self.stored, None), beside=(self._state,))
        self._apart = section("Taken apart", self.parts, self.lost, self.by_parts)
        self.setLayout(
            column(
                self._stored,
                section("Global matrix", row(self.matrix, None), beside=(self._how,)),
                self._apart,
                spacing=12,
            )
        )

    def show_node(
        self, matrix: Array, stored: Array | None, lost: Loss | None, by_parts: Loss | None
    ) -> None:
        shown = self._store.document.shown
        _show(self.matrix, matrix)
        self._stored.setVisible(stored is not None)
        side = f"M·v; {shortened(shown.name, 10)} transposes" if shown.row_vectors else "for M·v"
        self._how.setText(side if stored is None else "on demand, not stored")
        if stored is not None:
            _show(self.stored, stored)
            stale = bool((stored != matrix).any())
            self._state.setText("stale" if stale else "up to date")
            self._state.set_tone("warning" if stale else "muted")
        # Otherwise it would only repeat the world pose.
        self._apart.setVisible(bool(lost or by_parts or faults_of(matrix).mirrored))
        self.parts.show_rows(_pose_rows(self._store, nearest_pose(matrix)))
        self.lost.show_text(
            f"These three cannot hold shear: a corner of a 1 m cube moves {lost.error:.3g} {shown.unit}."
            if lost
            else ""
        )
        self.by_parts.show_text(
            f"Multiplying scales axis by axis, as Bevy's Transform × Transform does, gives scale "
            f"{bracketed(by_parts.pose.scale or (), 4)}: {by_parts.error:.3g} {shown.unit} off."
            if by_parts
            else ""
        )


class ExpressPanel(QWidget):
    _KINDS = {"point": "A point", "direction": "A direction", "normal": "A normal", "node": "The node"}  # noqa: RUF012

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._node = store, 0
        self.kind = Chooser(store, "What to express", self._KINDS)
        self.kind.chosen.connect(lambda kind: self._ask(kind=kind))
        self.vector = vector_fields(store, "Expressed vector", lambda v: self._ask(vector=vec3(v)))
        self.target = NodeChooser(store, "Target frame", lambda target: self._ask(target=target), world=True)
        self._source, self._fields = Text("", "muted", size=11), frame(row(*self.vector.fields))
        self.result, self.matrix = (
            Numbers("Expressed", "probe", wrap=True),
            _matrix_text(store, "Relative matrix"),
        )
        self.parts, self.problem = (
            Table("Relative pose", numbers=True),
            Text("", "warning", wrap=True, size=11),
        )
        self.code = CodeText("")
        self.code.setAccessibleName("Code for the other frame")
        self._names = hint("")
        copy = button("Copy code", self._copy_code, "Copy the engine's code for this", "small")
        parts = (
            row(self.kind, self._source, None, spacing=6),
            self._fields,
            row(Text("seen from", "muted", size=11), self.target, None, spacing=6),
            self.result,
            self.parts,
            row(self.matrix, None),
            self.problem,
            frame(column(self._names, self.code, margins=(8, 6, 8, 6)), "card"),
        )
        self.setLayout(column(section("In another frame", *parts, beside=(copy,))))

    def _copy_code(self) -> None:
        QGuiApplication.clipboard().setText(self.code.code)
        self._store.notify(Notice(f"Copied the code. {self._names.text()}"))

    def _ask(self, **fields: Any) -> Finding | None:
        return self._store.edit(
            "Express", lambda document: hierarchy.set_question(document, self._node, **fields)
        )

    def show_node(self, document: Document, node_id: int) -> None:
        placed, question, self._node = place(document), document.hierarchy, node_id
        whole = question.kind == "node"
        self.kind.show_key(question.kind)
        self._source.setText("that is selected" if whole else "in this node's frame")
        self.target.show_node(placed.nodes, None if question.target is None else placed.node(question.target))
        self.vector.show_values(hierarchy.shown_vector(document, node_id))
        self._fields.setHidden(whole)
        target = question.target
        self.code.show_code(hierarchy.expressing_code(document, node_id))
        self._names.setText(
            f"In this code, “node” is {placed.name(node_id)}"
            + ("." if target is None else f" and “target” is {placed.name(target)}.")
        )
        problem = ""
        try:
            if whole:
                _show(self.matrix, matrix := hierarchy.target_from_node(document, node_id))
                sheared = [] if hierarchy.is_square(matrix) else [("Sheared", "this is the nearest pose")]
                self.parts.show_rows([*_pose_rows(self._store, nearest_pose(matrix)), *sheared])
            else:
                self.result.setText(bracketed(hierarchy.expressed(document, node_id), 5))
        except Refused as refusal:
            problem = str(refusal)
        self.problem.show_text(problem or hierarchy.doubt_about(placed, target, "that frame"))
        for widget, wanted in ((self.result, not whole), (self.matrix, whole), (self.parts, whole)):
            widget.setVisible(wanted and not problem)
