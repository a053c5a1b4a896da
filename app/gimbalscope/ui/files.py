"""New, Open and Save. None of them asks a question, since none can lose work."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gimbalscope.core import Refused
from gimbalscope.model import file
from gimbalscope.model.document import Document
from gimbalscope.ui.dialogs import ask_where_to_save
from gimbalscope.ui.recovery import Places, Recovery
from gimbalscope.ui.store import Choice, Notice, Source, Store

_FILTER = f"Gimbalscope documents (*{file.SUFFIX});;All files (*)"


class Files:
    def __init__(self, store: Store, window: QWidget, places: Places, recovery: Recovery | None) -> None:
        self._store, self._window, self._places, self.recovery = store, window, places, recovery

    def adopt(self, label: str, contents: file.Contents, path: Path | None = None) -> None:
        """Undo brings the earlier document back; its unsaved changes are also set aside on disk."""
        failure = self.recovery.set_aside() if self.recovery else None
        self._store.replace(label, contents.document, Source(path, contents.document))
        self._places.go_to(contents.place)
        if failure:
            self._store.notify(Notice(f"{failure} Undo brings the earlier work back.", "error"))

    def new(self) -> None:
        old = self._store.document
        fresh = Document(old.convention, conventions=old.conventions)
        self.adopt("New", file.Contents(place=self._places.place, document=fresh))

    def open(self, path: Path, *, as_copy: bool = False) -> bool:
        try:
            contents = file.load(path)
        except Refused as refusal:
            self._store.notify(Notice(str(refusal), "error"))
            return False
        self.adopt("Open", contents, None if as_copy else path.absolute())
        return True

    def open_with_dialog(self) -> None:
        folder = str(self._store.source.path.parent) if self._store.source.path else ""
        if name := QFileDialog.getOpenFileName(self._window, "Open", folder, _FILTER)[0]:
            self.open(Path(name))

    def save(self) -> None:
        if self._store.source.path is None:
            self.save_with_dialog()
        else:
            self.save_to(self._store.source.path)

    def save_with_dialog(self) -> None:
        suggestion = self._store.source.path or Path(f"untitled{file.SUFFIX}")
        if path := ask_where_to_save(self._window, "Save As", suggestion, _FILTER):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        store = self._store
        try:
            file.save(path, file.Contents(place=self._places.place, document=store.document))
        except Refused as refusal:
            store.notify(Notice(str(refusal), "error", choices=(Choice("Save As…", self.save_with_dialog),)))
            return
        store.source.path, store.source.saved = path.absolute(), store.document
        store.show(store.document, store.source)
