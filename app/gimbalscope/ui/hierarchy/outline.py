"""The tree of nodes.

It is a flat list with indents, since Qt's tree view recurses and a chain may be deep.
"""

import html
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QListView, QStyledItemDelegate, QStyleOptionViewItem

from gimbalscope.figures.palette import mix
from gimbalscope.model.hierarchy import badges
from gimbalscope.model.scene import Placed, place
from gimbalscope.ui.store import Store
from gimbalscope.ui.theme import icon

Index = QModelIndex | QPersistentModelIndex
_ROW, _INDENT, _SMALL_INDENT = 22, 12, 5
# Past the first depth, indents are small to leave room for names. Past the second, a badge gives the depth.
_FULLY_INDENTED, _DEEPEST = 5, 14
_WORLD = -1


def _fitted(name: str, metrics: QFontMetrics, width: int) -> str:
    """A namespace such as `mixamorig:` goes first. Bones differ at their ends, so the middle goes next."""
    if metrics.horizontalAdvance(name) > width and ":" in name[:-1]:
        name = "…" + name[name.rindex(":", 0, -1) + 1 :]
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width)


class _Rows(QAbstractListModel):
    renamed = Signal(int, str)

    def __init__(self, placed: Placed) -> None:
        super().__init__()
        self.placed = placed
        self.order = [_WORLD]  # indices of the nodes that are listed

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.order)

    def id_at(self, row: int) -> int | None:
        return None if row <= 0 else self.placed.nodes[self.order[row]].id

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        node_id = self.id_at(index.row())
        if role == Qt.ItemDataRole.EditRole and node_id is not None:
            return self.placed.node(node_id).name
        if role == Qt.ItemDataRole.ToolTipRole:
            return f"<qt>{html.escape(self.placed.name(node_id))}</qt>"
        return self.placed.name(node_id) if role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        return (
            flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable
            if index.row() > 0
            else flag.NoItemFlags
        )

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.renamed.emit(self.id_at(index.row()), str(value))
        return True


class _Painter(QStyledItemDelegate):
    def __init__(self, outline: "Outline") -> None:
        super().__init__(outline)
        self._outline = outline

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._outline.paint_row(painter, index.row())


class Outline(QListView):
    selected = Signal(int)
    dropped = Signal(int, object)  # a node's id, and its new parent's or None
    deleted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self.rows = store, _Rows(place(store.document))
        self._collapsed: set[int] = set()
        self._parents: set[int] = set()
        self._listed: object = None
        self._selected: int | None = None
        self._press: QPoint | None = None
        self._target: int | None = None
        self._showing = self._only_the_files = False
        self.setObjectName("list")
        self.setAccessibleName("Nodes")
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setFixedHeight(8 * _ROW + 6)
        self.setEditTriggers(QListView.EditTrigger.DoubleClicked | QListView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_nodes(self, placed: Placed, selected: int, *, only_the_files: bool) -> None:
        """`only_the_files` leaves out the camera that was added to a file's nodes, unless it is in use."""
        self._showing, self._only_the_files = True, only_the_files
        if selected != self._selected:
            self._collapsed -= {
                placed.nodes[i].id for i in placed.tree.lineage(placed.index_of[selected])[1:]
            }
        hides_camera = only_the_files and not placed.node(selected).is_added_camera
        listed = (placed.tree, frozenset(self._collapsed), hides_camera)
        if relist := listed != self._listed:
            self.rows.beginResetModel()
            self._listed, self._parents = listed, set(np.unique(placed.tree.parents).tolist())
            self.rows.order = [_WORLD, *self._unfolded(placed)]
            if hides_camera:
                spare = {i for i, node in enumerate(placed.nodes) if node.is_added_camera} - self._parents
                self.rows.order = [index for index in self.rows.order if index not in spare]
        self.rows.placed = placed
        if relist:
            self.rows.endResetModel()
        if relist or selected != self._selected:
            self.setCurrentIndex(self.rows.index(self.rows.order.index(placed.index_of[selected])))
        self._selected, self._showing = selected, False
        self.viewport().update()

    def _unfolded(self, placed: Placed) -> list[int]:
        order, depths, hidden_below = [], placed.tree.depths.tolist(), len(placed.nodes)
        for index in placed.tree.outline():
            if depths[index] <= hidden_below:
                order.append(index)
                folded = placed.nodes[index].id in self._collapsed
                hidden_below = depths[index] if folded else len(depths)
        return order

    def currentChanged(self, current: Index, previous: Index, /) -> None:
        super().currentChanged(current, previous)
        if not self._showing and (node_id := self.rows.id_at(current.row())) is not None:
            self.selected.emit(node_id)

    def _left_of(self, row: int) -> int:
        depth = min(int(self.rows.placed.tree.depths[self.rows.order[row]]), _DEEPEST)
        return 2 + _INDENT * min(depth, _FULLY_INDENTED) + _SMALL_INDENT * max(depth - _FULLY_INDENTED, 0)

    def paint_row(self, painter: QPainter, row: int) -> None:
        palette, placed, index = self._store.palette, self.rows.placed, self.rows.order[row]
        box, node_id = self.visualRect(self.rows.index(row)).adjusted(1, 1, -1, -1), self.rows.id_at(row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(palette.accent), 1.5) if row == self._target else QPen(Qt.PenStyle.NoPen))
        chosen = node_id == self._selected
        painter.setBrush(QColor(mix(palette.field, palette.accent, 0.28) if chosen else palette.field))
        painter.drawRoundedRect(box, 4, 4)
        box.setLeft(8 if node_id is None else self._left_of(row) + 16)
        if node_id is not None:
            if index in self._parents:
                chevron = icon("right" if node_id in self._collapsed else "down", palette.muted)
                chevron.paint(painter, QRect(box.left() - 16, box.top() + 2, 16, 16))
            small, depth = self.font(), placed.tree.depths[index]
            small.setPixelSize(10)
            painter.setFont(small)
            marks = [(text, palette.warning) for text in badges(placed, index)]
            if placed.nodes[index].lens:
                marks.append(("camera", palette.muted))
            if depth > _DEEPEST:
                has_room = self.fontMetrics().horizontalAdvance(placed.name(node_id)) < box.width() - 60
                marks.append((f"depth {depth}" if has_room else str(depth), palette.muted))
            for text, colour in marks:
                width = painter.fontMetrics().horizontalAdvance(text) + 10
                pill = QRect(box.right() - width - 2, box.top() + 2, width, box.height() - 4)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mix(palette.panel, colour, 0.16)))
                painter.drawRoundedRect(pill, 7, 7)
                painter.setPen(QColor(colour))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
                box.setRight(pill.left() - 1)
        painter.setFont(self.font())
        painter.setPen(QColor(palette.muted if node_id is None else palette.text))
        name = _fitted(placed.name(node_id), painter.fontMetrics(), box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def _fold(self, folded: bool) -> None:
        if self._selected is not None:
            (self._collapsed.add if folded else self._collapsed.discard)(self._selected)
            self.show_nodes(self.rows.placed, self._selected, only_the_files=self._only_the_files)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        if (row := self.indexAt(at).row()) > 0 and event.button() == Qt.MouseButton.LeftButton:
            if 0 <= at.x() - self._left_of(row) < 16 and self.rows.order[row] in self._parents:
                self._fold(self._selected not in self._collapsed)
            else:
                self._press = at

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        at = event.position().toPoint()
        if self._press is None or (
            self._target is None and (at - self._press).manhattanLength() < QApplication.startDragDistance()
        ):
            return
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setValue(bar.value() + (at.y() > height - 6) - (at.y() < 6))
        # Empty space below the rows is the world; outside the list, the node stays where it is.
        self._target = (
            max(self.indexAt(at).row(), 0)
            if self.viewport().rect().contains(at)
            else self.currentIndex().row()
        )
        self.viewport().setCursor(Qt.CursorShape.DragMoveCursor)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        target = self._end_drag()
        if target is None:
            super().mouseReleaseEvent(event)
        elif (parent := self.rows.id_at(target)) != self._selected:
            self.dropped.emit(self._selected, parent)

    def _end_drag(self) -> int | None:
        target, self._target, self._press = self._target, None, None
        self.viewport().unsetCursor()
        self.viewport().update()
        return target

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.deleted.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold(event.key() == Qt.Key.Key_Left)
        elif event.key() == Qt.Key.Key_Escape:
            self._end_drag()
        else:
            super().keyPressEvent(event)
