"""Ctrl+K: one field that finds commands, examples and the manual."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from gimbalscope.model import manual
from gimbalscope.model.search import Entry, Index, help_entries
from gimbalscope.ui.shell.menus import Shell
from gimbalscope.ui.widgets.basics import column, hint

_WIDTH, _MOST_RESULTS, _COMMAND_WEIGHT = 660, 9, 1.3
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def _actions(menu: QMenu | QMenuBar, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], QAction]]:
    """Every command that can be chosen now, with the titles that lead to it."""
    for action in menu.actions():
        inner = (*path, action.iconText())
        if isinstance(submenu := action.menu(), QMenu):
            if path != ("Examples",):  # the examples have entries of their own
                submenu.aboutToShow.emit()
                yield from _actions(submenu, inner)
        elif action.isEnabled() and not action.isSeparator():
            yield inner, action


class SearchBox(QFrame):
    def __init__(self, shell: Shell, menu_bar: QMenuBar, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._shell, self._found = shell, list[Entry]()
        self._commands, entries = dict[str, Callable[[], object]](), help_entries()
        for key, name in shell.store.document.names.items():
            self._commands[key] = partial(shell.set_engine, key)
            entries.append(
                Entry(
                    "command",
                    key,
                    f"Switch to {name}",
                    "Convention",
                    "convert port change engine axes",
                    weight=_COMMAND_WEIGHT,
                )
            )
        for path, action in _actions(menu_bar):
            key, keys = " > ".join(path), action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self._commands[key] = action.trigger
            title = ": ".join(path[1:])
            entries.append(
                Entry("command", key, title, keys or path[0], action.data() or "", weight=_COMMAND_WEIGHT)
            )
        self._index = Index(entries)
        problems = {each.address for each in manual.problems()}
        self._suggestions = [entry for entry in entries if entry.key in problems][:_MOST_RESULTS]
        self._build()
        self.move(parent.mapToGlobal(QPoint((parent.width() - _WIDTH) // 2, 64)))
        self._search("")
        self.show()
        self.field.setFocus()

    def _build(self) -> None:
        self.field = QLineEdit(placeholderText="What goes wrong, or what do you want to do?", maxLength=200)
        self.field.setAccessibleName("Search")
        self.field.textChanged.connect(self._search)
        self.results = QTreeWidget(columnCount=3)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setObjectName("results")
        self.results.setAccessibleName("Results")
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setMouseTracking(True)
        self.results.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.results.header()
        header.setStretchLastSection(False)
        header.resizeSection(0, 84)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.results.itemEntered.connect(lambda item: self.results.setCurrentItem(item))
        self.results.itemClicked.connect(self._open_chosen)
        self._footer = hint("")
        self._footer.setContentsMargins(8, 0, 8, 0)
        self.setObjectName("search")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setLayout(column(self.field, self.results, self._footer, spacing=8, margins=(10, 10, 10, 10)))
        self.setFixedWidth(_WIDTH)

    def _search(self, query: str) -> None:
        self._found = self._index.find(query, _MOST_RESULTS) if query.strip() else self._suggestions
        self.results.clear()
        for entry in self._found:
            item = QTreeWidgetItem(self.results, [entry.kind.capitalize(), entry.title, entry.place])
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for side in (0, 2):
                item.setForeground(side, QColor(self._shell.store.palette.muted))
        self.results.setCurrentIndex(self.results.model().index(0, 0))
        self.results.setFixedHeight(max(self.results.sizeHintForRow(0), 0) * len(self._found))
        self._footer.setText(
            "↑ ↓ choose     Enter opens     Esc closes"
            if self._found
            else "Nothing has those words. Try a symptom, such as “upside down”, “jitter” or “wrong pixel”."
        )
        self.adjustSize()

    def _open_chosen(self) -> None:
        if not self._found:
            return
        entry = self._found[self.results.currentIndex().row()]
        self.close()
        if entry.kind == "command":
            self._commands[entry.key]()
        elif entry.kind == "example":
            self._shell.files.open_example_named(entry.key)
        else:
            self._shell.show_manual(entry.key)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in _LIST_KEYS:
            self.results.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_chosen()
        else:
            super().keyPressEvent(event)
