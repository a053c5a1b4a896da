"""The menus. Each command is a record, and the menus are made from the list."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gimbalscope.formats.code.writers import WRITERS
from gimbalscope.formats.display.numbers import shortened
from gimbalscope.formats.files import shown_name
from gimbalscope.model import rotation
from gimbalscope.model.examples import CHAPTERS, guided_path, place_on_path
from gimbalscope.ui import theme
from gimbalscope.ui.shell import help_pages, playing
from gimbalscope.ui.shell.catalogue import WORKSPACES
from gimbalscope.ui.shell.files import Files
from gimbalscope.ui.shell.recovery import is_example
from gimbalscope.ui.shell.settings import Settings
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets import pictures
from gimbalscope.ui.widgets.workspace import Workspace

_Key = QKeySequence.StandardKey
# What people come to a workspace for, in the words that they search by.
_JOBS = {
    "code": "script debug",
    "motion": "slerp lerp blend interpolate",
    "hierarchy": "parent child attach weapon hand socket offset",
    "camera": "lens intrinsics project",
    "tracks": "log trajectory plot",
    "explain": "compare difference disagree trajectories tracks",
}


class Command(NamedTuple):
    title: str
    run: Callable[[], object]
    keys: _Key | str = ""
    other_words: str = ""  # for the search


class Shell(Protocol):
    """What the menus need of the window."""

    store: Store
    files: Files
    settings: Settings
    theme_name: str

    @property
    def workspace(self) -> Workspace: ...
    def open_workspace(self, name: str, view: str = "") -> None: ...
    def toggle_panel(self, side: str) -> None: ...
    def choose_convention(self) -> None: ...
    def set_angle_unit(self, unit: str) -> None: ...
    def set_theme(self, name: str) -> None: ...
    def copy(self) -> None: ...
    def copy_as(self, writer_id: str) -> None: ...
    def paste_clipboard(self) -> None: ...
    def set_engine(self, convention_id: str) -> None: ...
    def switch_to(self, name: str) -> None: ...
    def show_welcome(self) -> None: ...
    def leave_welcome(self) -> None: ...
    def search(self) -> None: ...
    def show_manual(self, address: str = "") -> None: ...
    def close(self) -> bool: ...


def _commands(window: Shell, parent: QWidget) -> dict[str, list[Command | QAction | QMenu | None]]:
    files, store = window.files, window.store
    filled_when_shown = partial(_filled_when_shown, window, parent)
    undo, redo = (
        store.history.createUndoAction(parent, "&Undo"),
        store.history.createRedoAction(parent, "&Redo"),
    )
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    return {
        "&File": [
            Command("&New", files.new, _Key.New),
            Command("&Open…", files.open_with_dialog, _Key.Open, "import load file"),
            filled_when_shown("Open &Recent", _fill_recent),
            filled_when_shown("&Earlier Unsaved Work", _fill_earlier),
            Command(
                "&Follow a Running Program…",
                lambda: store.workspace_requested.emit("tracks", "follow"),
                other_words="live stream UDP serial port tail log watch",
            ),
            None,
            Command("Use a &Model in Place of the Aircraft…", files.use_model_with_dialog),
            Command("Use the &Built-in Aircraft", files.use_aircraft),
            None,
            Command("&Save", files.save, _Key.Save),
            Command("Save &As…", files.save_with_dialog, "Ctrl+Shift+S"),
            Command(
                "Save &Picture of View…",
                lambda: pictures.save_with_dialog(store, window.workspace.current_viewport()),
                "Ctrl+Shift+P",
                "screenshot image PNG export",
            ),
            Command(
                "Save &Film of View…",
                partial(_save_film, window),
                "Ctrl+Shift+F",
                "record video movie GIF WebP export",
            ),
            Command("E&xport Cameras as glTF…", files.export_cameras_with_dialog),
            None,
            Command("&Quit", window.close, "Ctrl+Q", "exit close"),
        ],
        "&Edit": [
            undo,
            redo,
            None,
            Command("&Copy as Code", window.copy, _Key.Copy),
            copy_menu(window, parent),
            Command("&Paste", window.paste_clipboard, _Key.Paste),
            None,
            filled_when_shown("&Keep the Rotation's Numbers, Read Them As", _fill_reinterpret),
        ],
        "&View": [
            *(
                Command(
                    name.capitalize(), partial(window.switch_to, name), f"Ctrl+{number}", _JOBS.get(name, "")
                )
                for number, name in enumerate(WORKSPACES, 1)
            ),
            None,
            Command("Show or Hide &Editors", partial(window.toggle_panel, "left"), "Ctrl+["),
            Command("Show or Hide &Findings", partial(window.toggle_panel, "right"), "Ctrl+]"),
            Command(
                "Switch &Degrees and Radians",
                lambda: window.set_angle_unit("degrees" if store.radians else "radians"),
                "Ctrl+R",
            ),
            Command("Choose &Convention", window.choose_convention, "Ctrl+Shift+K", "change switch engine"),
            filled_when_shown("&Theme", _fill_themes),
        ],
        "&Play": [
            Command(each.title, partial(_play, window, each), each.shortcut) for each in playing.COMMANDS
        ],
        "E&xamples": [
            Command("&Start the Guided Path", partial(files.open_example, 0)),
            Command("&Next Example", partial(files.walk_path, 1), "Ctrl+PgDown"),
            Command("&Previous Example", partial(files.walk_path, -1), "Ctrl+PgUp"),
            None,
            *(
                filled_when_shown(f"&{number}  {chapter}", partial(_fill_chapter, chapter))
                for number, chapter in enumerate(CHAPTERS, 1)
            ),
        ],
        "&Help": [
            Command("&Search…", window.search, "Ctrl+K"),
            Command("Ma&nual", window.show_manual, "Shift+F1", "help documentation"),
            Command(
                "&Mouse and Keys",
                lambda: help_pages.show_controls(parent),
                "F1",
                "keyboard shortcuts hotkeys controls",
            ),
            Command("&Welcome", window.show_welcome, other_words="getting started"),
            Command("&About Gimbalscope", lambda: help_pages.show_about(parent)),
        ],
    }


def _play(window: Shell, command: playing.PlayCommand) -> None:
    playing.run(command, window.workspace)


def _save_film(window: Shell) -> None:
    from gimbalscope.ui.shell import filming  # Pillow would slow the start

    filming.save_with_dialog(window.workspace)


def fill(bar: QMenuBar, window: Shell, parent: QWidget) -> None:
    for title, entries in _commands(window, parent).items():
        menu = QMenu(title, parent)
        bar.addMenu(menu)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            elif isinstance(entry, QAction):
                menu.addAction(entry)
            else:
                action = _add(menu, entry.title, entry.run)
                action.setShortcut(QKeySequence(entry.keys))
                action.setData(entry.other_words)


def _add(menu: QMenu, title: str, run: Callable[[], object]) -> QAction:
    action = menu.addAction(title)
    action.triggered.connect(lambda: run())
    return action


def _filled_when_shown(
    window: Shell, parent: QWidget, title: str, fill_menu: Callable[[QMenu, Shell], None]
) -> QMenu:
    menu = QMenu(title, parent)

    def refill() -> None:
        menu.clear()
        fill_menu(menu, window)

    menu.addAction("…")  # macOS leaves out a menu that is empty
    menu.aboutToShow.connect(refill)
    return menu


def copy_menu(window: Shell, parent: QWidget) -> QMenu:
    menu = QMenu("Copy &As", parent)
    for is_code in (True, False):
        for writer_id, writer in WRITERS.items():
            if writer.is_code == is_code:
                _add(menu, writer.title, partial(window.copy_as, writer_id))
        menu.addSeparator()
    return menu


def _fill_chapter(chapter: str, menu: QMenu, window: Shell) -> None:
    for index, stop in enumerate(guided_path()):
        if stop.chapter == chapter:
            action = _add(menu, stop.title, partial(window.files.open_example, index))
            action.setCheckable(True)
            action.setChecked(index == place_on_path(window.store.document))


def _fill_recent(menu: QMenu, window: Shell) -> None:
    for path in window.settings.recent:
        title = f"{shortened(shown_name(path), 50)}  ({shortened(shown_name(path.parent), 30)})"
        _add(menu, title.replace("&", "&&"), partial(window.files.open, path))
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)


def _fill_earlier(menu: QMenu, window: Shell) -> None:
    paths = window.files.recovery.earlier() if window.files.recovery else []
    for path in paths:
        _add(
            menu,
            path.stem.rpartition(" ")[0].replace(".", ":") + (", an example" if is_example(path) else ""),
            partial(window.files.open_earlier, path),
        )
    if not paths:
        menu.addAction("None").setEnabled(False)


def _fill_reinterpret(menu: QMenu, window: Shell) -> None:
    def reinterpret(convention_id: str) -> None:
        window.store.edit_or_tell(
            "Keep the numbers", lambda document: rotation.reinterpret(document, convention_id)
        )
        window.open_workspace("rotation")

    for convention in window.store.document.known.values():
        if convention.id != window.store.document.convention:
            _add(menu, convention.name.replace("&", "&&"), partial(reinterpret, convention.id))


def _fill_themes(menu: QMenu, window: Shell) -> None:
    for name in theme.THEMES:
        action = _add(menu, name.capitalize(), partial(window.set_theme, name))
        action.setCheckable(True)
        action.setChecked(name == window.theme_name)
        action.setData("mode colours appearance")
