"""New, Open and Save. Only Save asks a question, and only where it could lose what is in the file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFileDialog, QWidget

from gimbalscope.core import Refused
from gimbalscope.figures.loaded import whole_mesh
from gimbalscope.formats.display.numbers import counted, shortened, some_of
from gimbalscope.formats.files import shown_name
from gimbalscope.formats.importers import Format, is_recording, read_calibration, what_it_yields
from gimbalscope.formats.lenses.calibration.rig import Calibration
from gimbalscope.formats.lenses.gltf_cameras import gltf_bytes
from gimbalscope.formats.saving import write_atomically, write_together
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.model import file
from gimbalscope.model.calibration import import_rig, scene_cameras
from gimbalscope.model.document import Document
from gimbalscope.model.examples import guided_path, load_example, place_on_path
from gimbalscope.model.importing import import_scene, with_other_work
from gimbalscope.model.links import load_model, missing_files, relink
from gimbalscope.model.own_convention import FILE_AXES
from gimbalscope.model.sections.given import Link
from gimbalscope.model.sections.scene import ModelLink, Scene
from gimbalscope.model.validation import MOST_TRACKS, validate
from gimbalscope.ui.assets import Purpose
from gimbalscope.ui.shell.recovery import Places, Recovery, change_on_disk, source_of
from gimbalscope.ui.shell.settings import Settings
from gimbalscope.ui.store import Choice, Notice, Source, Store, not_opened
from gimbalscope.ui.widgets.calibrations import CalibrationImport
from gimbalscope.ui.widgets.dialogs import ask_what_to_open, ask_where_to_save

_FILTER = f"Gimbalscope documents (*{file.SUFFIX});;All files (*)"
_MOST_AT_ONCE = MOST_TRACKS + 2
_AS_IMPORTED = "Its axes change as each engine's glTF importer changes them."


class Files:
    def __init__(self, store: Store, window: QWidget, places: Places, settings: Settings) -> None:
        self._store, self._window, self._places, self._settings = store, window, places, settings
        self.recovery: Recovery | None = None
        store.path_step_requested.connect(self.walk_path)

    def adopt(self, label: str, contents: file.Contents, source: Source | None = None) -> None:
        """Undo brings the earlier document back; its unsaved changes are also set aside on disk."""
        if self.recovery:
            self.recovery.set_aside()
        # Going to its place shows the document, so the workspace that is left need not.
        with QSignalBlocker(self._store):
            self._store.replace(label, contents.document, source or Source(None, contents.document))
        self._places.go_to(contents.place)
        self._store.notice_changed.emit()

    def in_own_engine(self) -> Document:
        """The document, unless its convention came with an example or a file: then in the user's engine."""
        document, engine = self._store.document, self._settings.engine
        is_borrowed = place_on_path(document) is not None or document.convention == FILE_AXES
        return replace(document, convention=engine) if is_borrowed and engine in document.known else document

    def new(self) -> None:
        old = self.in_own_engine()
        fresh = Document(old.convention, conventions=old.conventions)
        self.adopt("New", file.Contents(place=self._places.place, document=fresh))

    def open_example(self, index: int) -> None:
        self.open_example_named(guided_path()[index].name)

    def open_example_named(self, name: str) -> None:
        self.adopt("Open example", load_example(name))

    def walk_path(self, step: int) -> None:
        """From any document that is not on the path, to its start."""
        place = place_on_path(self._store.document)
        if 0 <= (index := 0 if place is None else place + step) < len(guided_path()):
            self.open_example(index)

    def open(self, path: Path) -> bool:
        """A model or a track is read in the background; a notice says how that ended."""
        return self.open_all([path])

    def open_all(self, paths: list[Path]) -> bool:
        """Tracks come last, so that they join the document or the model that came with them."""
        from gimbalscope.ui.linked_tracks import open_to_compare, open_track  # too slow for start-up
        from gimbalscope.ui.shell.recordings import open_recording, open_tf_tree

        kinds, refusals, recordings = {}, [], list[Path]()
        if skipped := paths[_MOST_AT_ONCE:]:
            refusals.append(
                f"Only {_MOST_AT_ONCE} files open at once. Not opened: "
                f"{some_of(list(map(shown_name, skipped)))}."
            )
        for path in paths[:_MOST_AT_ONCE]:
            try:
                kinds[path] = what_it_yields(path)
                recordings += [path] if kinds[path] == "track" and is_recording(path) else []
                self._settings.add_recent(path)
            except Refused as refusal:
                refusals.append(str(refusal))
        if list(kinds.values()) == ["track", "track"]:
            open_to_compare(self._store, list(kinds), partial(open_tf_tree, self._store))
            kinds = {}
        for path, kind in sorted(kinds.items(), key=lambda item: (item[1] == "track", item[1] != "document")):
            if path in recordings:
                open_recording(self._store, path)
            elif kind == "track":
                open_track(self._store, path)
            elif kind == "calibration":
                self._open_calibration(path)
            elif kind != "document":
                self._read_model(path, self._open_scene)
            elif failure := self._open_document(path):
                refusals.append(failure)
        if len(paths) > 1:
            self._report_together(refusals)
        elif refusals:
            self._store.notify(Notice(refusals[0], "error"))
        return not refusals

    def _report_together(self, refusals: list[str]) -> None:
        """Each file that opens clears the notice, so those that did not are named once all have ended."""
        store = self._store
        failures = [Notice(text, "error") for text in refusals]

        def note() -> None:
            if store.notice and store.notice.tone == "error":
                failures.append(store.notice)

        def report(_: object) -> None:
            store.notice_changed.disconnect(note)
            if failures:
                choices = tuple(choice for notice in failures for choice in notice.choices)
                store.notify(
                    Notice("\n\n".join(notice.text for notice in failures), "error", choices=choices)
                )

        store.notice_changed.connect(note)
        store.assets.start("Opening", lambda _: None, report)

    def _open_document(self, path: Path, *, as_copy: bool = False) -> str | None:
        """Returns the reason if it failed."""
        fingerprint = file.fingerprint(path)  # first, so that a change in between counts as a change
        try:
            contents = file.load(path)
        except Refused as refusal:
            return str(refusal)
        self._store.assets.forget()
        source = Source(path.absolute(), contents.document, fingerprint)
        self.adopt("Open", contents, source_of(contents) if as_copy else source)
        self.offer_to_find_links()
        return None

    def open_earlier(self, path: Path) -> None:
        """Unsaved work, which belongs again to the file that it came from."""
        if failure := self._open_document(path, as_copy=True):
            self._store.notify(Notice(failure, "error"))

    def offer_to_find_links(self) -> None:
        if missing := missing_files(self._store.document):
            names = " and ".join(path.name for path in missing)
            text = (
                f"{names} {'is' if len(missing) == 1 else 'are'} no longer where the document says: "
                f"{missing[0].parent}."
            )
            choices = tuple(
                Choice(f"Find {shortened(p.name, 30).replace('&', '&&')}…", partial(self._find_link, p))
                for p in missing
            )
            self._store.notify(Notice(f"{text} The rest has opened.", "error", choices=choices))

    def _find_link(self, missing: Path) -> None:
        if name := QFileDialog.getOpenFileName(self._window, f"Find {missing.name}")[0]:
            self._store.edit_or_tell("Find a file", lambda document: relink(document, missing, Path(name)))
            self.offer_to_find_links()

    def _read_model(self, path: Path, use: Callable[[Link, Asset], object]) -> None:
        def done(outcome: tuple[Link, Asset] | Refused) -> None:
            try:
                if isinstance(outcome, Refused):
                    raise outcome
                self._store.assets.keep(outcome[0], outcome)
                use(*outcome)
            except Refused as refusal:
                self._store.notify(not_opened(refusal, partial(self._read_model, path, use)))

        self._store.assets.start(
            f"Reading {shown_name(path)}", partial(load_model, path), done, Purpose.OPENING
        )

    def _titled(self, opened: Document, name: str) -> Document:
        """A scene replaces only the scene, unless the rest came with an example."""
        before = self._store.document
        return replace(
            opened if place_on_path(before) is not None else with_other_work(opened, before), title=name
        )

    def _open_scene(self, link: Link, asset: Asset) -> None:
        name, store = shown_name(Path(link.path)), self._store
        document = self._titled(import_scene(self.in_own_engine(), asset, link), name)
        validate(document)
        place, before = self._places.place, store.document
        is_built_by_hand = (
            before.scene != Scene() and not before.scene.asset and place_on_path(before) is None
        )
        self.adopt(
            "Open",
            file.Contents(
                place=place if place.workspace == "camera" else file.Place("hierarchy"), document=document
            ),
        )
        text = (
            f"Opened {shortened(name, 30)}: {counted(len(asset.nodes), 'node')}, "
            f"{counted(asset.triangle_count, 'triangle')}. "
        )
        text += (
            asset.axes_reason
            or f"It states no axes or unit, so its numbers are taken as {document.shown.name}'s."
        )
        if is_built_by_hand:
            text += " It replaces your scene and its camera; Ctrl+Z brings them back."
        use = Choice("Use it in place of the aircraft", partial(self._use_model, link, asset))
        store.notify(
            Notice(text, findings=asset.findings, choices=(use,) if asset.bounds is not None else ())
        )

    def _open_calibration(self, path: Path) -> None:
        store, name = self._store, shown_name(path)

        def open_rig(calibration: Calibration) -> None:
            document = self._titled(import_rig(store.document, calibration), name)
            validate(document)
            self.adopt("Open", file.Contents(place=self._places.place, document=document))

        def done(outcome: Calibration | Refused) -> None:
            try:
                if isinstance(outcome, Refused):
                    raise outcome
                CalibrationImport(store, outcome, name, open_rig).start()
            except Refused as refusal:
                store.notify(not_opened(refusal, partial(self._open_calibration, path)))

        store.assets.start(f"Reading {name}", lambda _: read_calibration(path), done, Purpose.OPENING)

    def offer_to_save_and_open(self, text: str, found: Format, read_one_value: Callable[[], object]) -> None:
        """For a scene that was pasted. A document only links to its scene, so it needs a place on disk."""

        def save_and_open() -> None:
            suffix = found.suffixes.split()[0]
            if path := ask_where_to_save(
                self._window, "Save the Text", Path(f"pasted{suffix}"), f"*{suffix}"
            ):
                try:
                    write_atomically(path, text.encode(errors="replace"))
                    self.open(path)
                except Refused as refusal:
                    self._store.notify(Notice(str(refusal), "error"))

        message = f"Nothing was pasted. This is {found.title}: drop its file on the window instead."
        self._store.notify(
            Notice(
                message,
                "error",
                choices=(
                    Choice("Save and open it…", save_and_open),
                    Choice("Read one value from it", read_one_value),
                ),
            )
        )

    def export_cameras_with_dialog(self) -> None:
        suggestion = (self._store.source.path or Path("cameras")).with_suffix(".gltf")
        if path := ask_where_to_save(self._window, "Export Cameras", suggestion, "glTF (*.gltf *.glb)"):
            self.export_cameras(path)

    def export_cameras(self, path: Path) -> None:
        try:
            cameras = scene_cameras(self._store.document)
            data, findings = gltf_bytes(cameras, binary=path.suffix.lower() == ".glb")
            kept = write_together({path: [data]})
        except Refused as refusal:
            self._store.notify(Notice(str(refusal), "error"))
            return
        text = f"Wrote {counted(len(cameras), 'camera')} to {shown_name(path)}, and no other node."
        text += "".join(f" What was there before is kept as {shown_name(each)}." for each in kept)
        self._store.notify(Notice(text, findings=tuple(findings)))

    def use_model(self, path: Path) -> None:
        self._read_model(path, self._use_model)

    def _use_model(self, link: Link, asset: Asset, imported: bool | None = None) -> None:
        whole_mesh(asset)  # refuses a file without one
        imported = bool(asset.axes) if imported is None else imported
        self._store.edit("Use a model", lambda document: replace(document, model=ModelLink(link, imported)))
        how = _AS_IMPORTED if imported else "Its numbers are taken as each engine's own."
        other = "Keep its numbers unchanged" if imported else "Import it as glTF: Y up, front +Z"
        choice = Choice(other, partial(self._use_model, link, asset, not imported))
        text = f"{shown_name(Path(link.path))} now stands in for the aircraft. {how}"
        self._store.notify(Notice(text, findings=asset.findings, choices=(choice,)))

    def use_model_with_dialog(self) -> None:
        if path := ask_what_to_open(self._window, "Use a Model", "Models", "scene", "mesh"):
            self.use_model(path)

    def use_aircraft(self) -> None:
        self._store.edit("Use the aircraft", lambda document: replace(document, model=None))

    def open_with_dialog(self) -> None:
        folder = self._store.source.path.parent if self._store.source.path else None
        kinds = "Documents, models, logs and calibrations"
        if path := ask_what_to_open(
            self._window, "Open", kinds, "document", "scene", "mesh", "track", "calibration", folder=folder
        ):
            self.open(path)

    def save(self) -> None:
        source = self._store.source
        if source.path is None:
            self.save_with_dialog()
        elif change := change_on_disk(source):
            self._ask(f"Not saved: {change}", Choice("Save over it", partial(self.save_to, source.path)))
        else:
            self.save_to(source.path)

    def _ask(self, text: str, *choices: Choice) -> None:
        self._store.notify(
            Notice(text, "error", choices=(*choices, Choice("Save As…", self.save_with_dialog)))
        )

    def save_with_dialog(self) -> None:
        suggestion = self._store.source.path or Path(f"untitled{file.SUFFIX}")
        if path := ask_where_to_save(self._window, "Save As", suggestion, _FILTER):
            self.save_to(path)

    def save_to(self, path: Path, *, over_read_only: bool = False) -> None:
        store = self._store
        contents = file.Contents(place=self._places.place, document=store.document)
        try:
            file.save(path, contents, over_read_only=over_read_only)
        except Refused as refusal:
            anyway = Choice("Replace it anyway", partial(self.save_to, path, over_read_only=True))
            self._ask(str(refusal), *([anyway] if refusal.kind == "read-only" else []))
            return
        source = store.source
        source.path, source.saved, source.fingerprint = (
            path.absolute(),
            store.document,
            file.fingerprint(path),
        )
        self._settings.add_recent(path)
        store.show(store.document, source)
