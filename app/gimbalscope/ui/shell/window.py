"""The main window: the bar, the rail of workspaces and the status line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import (
    QLabel,
    QMainWindow,
    QMenuBar,
    QPlainTextEdit,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from gimbalscope.core import Refused
from gimbalscope.formats.code.writers import native_writer
from gimbalscope.formats.display.numbers import shortened, true_minus
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.importers import scene_format_of
from gimbalscope.formats.lenses.calibration.dialects import pasted_dialect
from gimbalscope.formats.text.values import layout_for
from gimbalscope.model import conventions
from gimbalscope.model.file import Place
from gimbalscope.model.manual import FIRST_PAGE
from gimbalscope.model.own_convention import FILE_AXES
from gimbalscope.model.rotation import shown_sequence
from gimbalscope.ui import theme
from gimbalscope.ui.late_loading import load
from gimbalscope.ui.shell import menus, playing
from gimbalscope.ui.shell.catalogue import WORKSPACES
from gimbalscope.ui.shell.files import Files
from gimbalscope.ui.shell.recovery import Recovery
from gimbalscope.ui.shell.safeguards import QuitGuard, standing_notices
from gimbalscope.ui.shell.settings import Settings
from gimbalscope.ui.shell.tab_order import move_focus
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets.banner import Banners
from gimbalscope.ui.widgets.basics import Elided, Text, column, frame, row
from gimbalscope.ui.widgets.controls import Chooser, IconButton, MenuButton, Segments, button
from gimbalscope.ui.widgets.dialogs import dropped_paths
from gimbalscope.ui.widgets.loading import Loading
from gimbalscope.ui.widgets.pasting import edit_or_read_again
from gimbalscope.ui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from gimbalscope.ui.shell.manual_window import ManualWindow
    from gimbalscope.ui.tracks.workspace import TracksWorkspace

_DEFINE = ""


class MainWindow(QMainWindow):
    def __init__(self, home: Path | None = None, theme_name: str | None = None) -> None:
        """`home` is the folder for settings and restored work. Without it, neither is read or written."""
        super().__init__()
        self.store = Store(self)
        self.settings = Settings(home)
        self.theme_name = self.settings.choice("theme", theme.THEMES)
        self.store.radians = self.settings.choice("angles", ("degrees", "radians")) == "radians"
        if damage := self.settings.mend():
            self.set_angle_unit("radians" if self.store.radians else "degrees")
            self.settings.remember("theme", self.theme_name)
        self.theme_name = theme_name or self.theme_name
        self._workspaces: dict[str, Workspace] = {}
        self._stack = QStackedWidget()
        self._rail = {name: self._rail_button(name) for name in WORKSPACES}
        self._apply_theme()
        self.files = Files(self.store, self, self, self.settings)
        self._quit_guard, self._banners = QuitGuard(self.store, self.files, self), Banners()
        self._closed = False
        self._welcome: QWidget | None = None
        self._manual: ManualWindow | None = None
        self._build()
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 560)
        self._size_up()
        self.store.changed.connect(self._refresh)
        self.store.notice_changed.connect(self._show_notice)
        self.store.paste_requested.connect(self._paste_into)
        self.store.workspace_requested.connect(self.open_workspace)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        if home:
            self.files.recovery = Recovery(self.store, self, home)
            self.files.recovery.changed.connect(self._show_banners)
            self._show_banners()
            self.files.offer_to_find_links()
        if not self._workspaces:
            self.open_workspace("rotation")
        if damage:
            earlier = f"\n{self.store.notice.text}" if self.store.notice else ""
            self.store.notify(Notice(damage + earlier, "error"))
        self._refresh()

    def _size_up(self) -> None:
        if not self.restoreGeometry(self.settings.geometry):
            self.resize(QSize(1440, 860).boundedTo(self.screen().availableSize()))

    def _rail_button(self, name: str) -> QToolButton:
        widget = QToolButton()
        widget.setObjectName("railButton")
        widget.setText(name.capitalize())
        widget.setAccessibleName(name.capitalize())
        widget.setToolTip(WORKSPACES[name])
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        widget.setIconSize(QSize(24, 24))
        widget.setFixedWidth(62)
        widget.setCheckable(True)
        widget.setAutoExclusive(True)
        widget.clicked.connect(lambda: self.switch_to(name))
        return widget

    def _build(self) -> None:
        store = self.store
        self._menu_bar = menu_bar = QMenuBar()
        menus.fill(menu_bar, self, parent=self)
        self.convention = Chooser(store, "Convention")
        self.convention.setToolTip("The engine whose numbers are shown. The pose itself stays as it is.")
        self.convention.setMinimumWidth(120)
        self.convention.chosen.connect(self.set_engine)
        self.units = Segments({"degrees": "deg", "radians": "rad"})
        self.units.chosen.connect(self.set_angle_unit)
        tools = row(
            IconButton(store, "search", "Search commands, examples and the manual (Ctrl+K)", self.search),
            Text("Convention", "muted"),
            self.convention,
            self.units,
            button("Paste", self.paste_clipboard, "Read what an engine printed (Ctrl+V)"),
            MenuButton(store, "Copy as", menus.copy_menu(self, parent=self)),
            IconButton(store, "panel-left", "Show or hide the editors", partial(self.toggle_panel, "left")),
            IconButton(
                store, "panel-right", "Show or hide the findings", partial(self.toggle_panel, "right")
            ),
            spacing=8,
        )
        bar = row(menu_bar, tools, margins=(6, 5, 8, 5))
        bar.setStretch(0, 1)
        bar.setAlignment(menu_bar, Qt.AlignmentFlag.AlignVCenter)
        rail = frame(column(*self._rail.values(), None, margins=(5, 8, 5, 8)), "rail")
        self._body = row(rail, self._stack, spacing=0)
        whole = column(frame(bar, "topBar"), self._banners, self._body, spacing=0)
        whole.setStretch(2, 1)
        self.setCentralWidget(frame(whole))
        self.summary, self.message = Elided(), Elided()
        self.message.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        status = row(self.summary, self.message, Loading(store.assets), spacing=12, margins=(8, 2, 8, 2))
        status.setStretch(0, 3)
        status.setStretch(1, 2)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(frame(status), 1)

    @property
    def workspace(self) -> Workspace:
        current = self._stack.currentWidget()
        assert isinstance(current, Workspace)
        return current

    def open_workspace(self, name: str, view: str = "") -> None:
        self.leave_welcome()
        *_, workspace = self.building(name)
        workspace.prepare()
        self._stack.setCurrentWidget(workspace)
        self._rail[name].setChecked(True)
        self.store.changed.emit()
        if view:
            self.workspace.show_view(view)
        self.workspace.take_focus()

    def building(self, name: str) -> Iterator[Workspace]:
        """Builds whatever is missing of a workspace, in two steps, without showing it."""
        if name not in self._workspaces:
            self._workspaces[name] = load(f"{name}.workspace", "create")(self.store)
        yield (workspace := self._workspaces[name])
        if self._stack.indexOf(workspace) < 0:
            self._stack.addWidget(workspace)
        yield workspace

    def switch_to(self, name: str) -> None:
        """At the user's wish. A notice was about the work that they leave, so only remedies stay."""
        notice = self.store.notice
        if notice and not (notice.tone == "error" and notice.choices) and name != self.workspace.name:
            self.store.notify(None)
        self.open_workspace(name)

    @property
    def place(self) -> Place:
        return Place(self.workspace.name, self.workspace.view, self.workspace.node)

    def go_to(self, place: Place) -> None:
        self.open_workspace(place.workspace if place.workspace in WORKSPACES else "rotation")
        self.workspace.show_view(place.view)
        self.workspace.select(place.node)

    def show_welcome(self) -> None:
        """It takes the place of Rotation's side panels, until the user takes any way in."""
        self.open_workspace("rotation")
        self.workspace.left.hide()
        self.workspace.right.hide()
        self._welcome = welcome = load("shell.welcome", "Welcome")(self)
        self._body.insertWidget(1, welcome)
        self.settings.remember("welcomed", True)

    def leave_welcome(self) -> None:
        if self._welcome:
            self._welcome.hide()
            self._welcome.deleteLater()
            self._welcome = None
            self.workspace.left.show()
            self.workspace.right.show()

    def search(self) -> None:
        load("shell.search_box", "SearchBox")(self, self._menu_bar, self)

    def show_manual(self, address: str = "") -> None:
        self._manual = self._manual or load("shell.manual_window", "ManualWindow")(
            self.store, self.files.open_example_named, self
        )
        self._manual.go_to(address or FIRST_PAGE)

    def set_engine(self, convention_id: str) -> None:
        """Switches the convention, and remembers it as the one that the user works in."""
        if convention_id != _DEFINE:
            self.settings.remember("engine", convention_id)
        self.set_convention(convention_id)

    def choose_convention(self) -> None:
        self.convention.showPopup()

    def set_convention(self, convention_id: str) -> None:
        if convention_id == _DEFINE:
            self.leave_welcome()
            self.store.edit_or_tell("Define a convention", conventions.define)
            self.workspace.left.show()
            return
        edit_or_read_again(
            self.store,
            "Switch convention",
            lambda document: replace(document, convention=convention_id),
            f"as {shortened(self.store.document.names.get(convention_id, ''), 14)}'s",
            lambda text: self.workspace.paste(text),
        )

    def _paste_into(self, workspace: str, view: str, text: str) -> None:
        self.open_workspace(workspace, view)
        self.workspace.paste(text)

    def set_angle_unit(self, unit: str) -> None:
        self.settings.remember("angles", unit)
        self.store.set_radians(unit == "radians")

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        self.settings.remember("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        palette = theme.palette_for(self.theme_name)
        theme.apply_palette(self, palette)
        for name, widget in self._rail.items():
            widget.setIcon(theme.icon(name, palette.text))
        self.store.set_palette(palette)

    def toggle_panel(self, side: str) -> None:
        if self._welcome:
            self.leave_welcome()
            return
        panel = self.workspace.left if side == "left" else self.workspace.right
        panel.setHidden(not panel.isHidden())

    def paste_clipboard(self) -> None:
        self.paste(QGuiApplication.clipboard().text())

    def paste(self, text: str) -> bool:
        """A calibration goes to Camera, a console to Tracks, a program to Code; the rest stays in view."""
        from gimbalscope.formats.code.recognise import is_program, may_set_a_lens  # too slow for start-up

        self.leave_welcome()
        if not pasted_dialect(text) and (scene := scene_format_of(text)):
            # One Transform, cut from a Unity scene, is a pose like any other.
            if scene.axes == "unity" and self.workspace.paste(text):
                return True
            self.files.offer_to_save_and_open(text, scene, lambda: self.workspace.paste(text))
            return False
        series = ""
        if text.count("\n") >= 2:
            from gimbalscope.formats.text.console.recognise import kind_of_series

            series = kind_of_series(text)
        if pasted_dialect(text):
            self.open_workspace("camera")
        elif series != "console" and is_program(text):
            is_for_camera = self.workspace.name == "camera" and may_set_a_lens(text)
            if self.workspace.name != "code" and not is_for_camera:
                self.open_workspace("code")
        elif series == "console" or (series and self.workspace.name != "explain"):  # Explain compares lists
            self.open_workspace("tracks")
        if self.store.document.convention == FILE_AXES and self.workspace.name not in ("hierarchy", "camera"):
            # Away from the model, a printed value comes from the user's engine, and not from that file.
            self.store.edit("Switch convention", lambda _: self.files.in_own_engine())
        return self.workspace.paste(text)

    def tracks(self) -> "TracksWorkspace":
        self.open_workspace("tracks")
        return cast("TracksWorkspace", self.workspace)

    def copy(self) -> None:
        """Selected text if there is any, which read-only widgets would let the shortcut take from them."""
        focus = self.focusWidget()
        if isinstance(focus, QLabel) and focus.hasSelectedText():
            QGuiApplication.clipboard().setText(focus.selectedText().replace("\u2029", "\n"))
        elif isinstance(focus, QPlainTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        else:
            self.copy_as(native_writer(self.store.document.shown))

    def copy_as(self, writer_id: str) -> None:
        try:
            self.workspace.copy(writer_id)
        except Refused as refusal:
            self.store.notify(Notice(str(refusal), "error"))

    def _show_notice(self) -> None:
        notice = self.store.notice
        self.message.setText(notice.text.partition("\n")[0] if notice else "")
        self.message.set_tone("error" if notice and notice.tone == "error" else "muted")
        if notice and self._workspaces:
            if notice.tone == "error" or notice.choices or notice.findings:
                self.leave_welcome()
                self.workspace.right.show()
            self.workspace.right.verticalScrollBar().setValue(0)

    def _show_banners(self) -> None:
        self._banners.show_notices(standing_notices(self.files))

    def _refresh(self) -> None:
        store, document = self.store, self.store.document
        if not self._workspaces:
            return
        self.convention.set_options(document.names | {_DEFINE: "Define your own…"})
        self.convention.show_key(document.convention)
        self.units.show_key("radians" if store.radians else "degrees")
        sequence = shown_sequence(document) if self.workspace.name == "rotation" else None
        self.summary.setText(
            document.shown.summary.replace(" -", " −")
            + true_minus(f" · R = {layout_for(document.shown, sequence).product}")
        )
        name = shown_name(store.source.path) if store.source.path else document.title[:60] or "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] — Gimbalscope")
        self.setWindowModified(store.modified)

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        return move_focus(
            self.centralWidget() or self, self.focusWidget(), forward=forward
        ) or super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if not playing.take_key(event, self.workspace):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent, /) -> None:
        data = event.mimeData()
        if paths := dropped_paths(data):
            self.files.open_all(paths)
        else:
            self.paste(data.text())
        # Never a move: the editor that the text came from would delete it.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent, /) -> None:
        if not self._closed:
            if not self._quit_guard.allows():
                event.ignore()
                return
            self._closed = True
            self.store.assets.shut_down()
            self.settings.remember("geometry", self.saveGeometry())
            if self.files.recovery:
                self.files.recovery.close()
        super().closeEvent(event)
