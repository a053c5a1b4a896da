"""The .gimbal file: versioned JSON. docs/files.md describes it."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gimbalscope.core import Refused
from gimbalscope.formats.files import read_text, write_atomically
from gimbalscope.model.document import Document, Record
from gimbalscope.model.links import map_links
from gimbalscope.model.migrations import MIGRATIONS
from gimbalscope.model.validation import validate

FORMAT = "gimbalscope"
VERSION = 2
SUFFIX = ".gimbal"
_LARGEST = 50_000_000


class Place(Record, frozen=True):
    """Where the window opens. It is no part of the document, so undo ignores it."""

    workspace: str = "rotation"
    view: str = ""
    node: int | None = None  # the selected one


class Origin(Record, frozen=True):
    """In restored work only: the file that it belongs to, and whether it has unsaved changes."""

    path: str | None = None
    modified: bool = False


class Contents(Record, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    place: Place = Place()
    origin: Origin | msgspec.UnsetType = msgspec.UNSET
    document: Document


class _Header(msgspec.Struct):
    format: str
    version: int


def _migrated(text: str, version: int) -> Contents:
    if version == VERSION:
        return msgspec.json.decode(text, type=Contents)
    data = msgspec.json.decode(text)
    try:
        for step in range(version, VERSION):
            MIGRATIONS[step](data)
    except (KeyError, TypeError, AttributeError):
        raise Refused("damaged", f"it lacks the layout of version {version}") from None
    return msgspec.convert(data | {"version": VERSION}, Contents)


def _relinked(contents: Contents, move: Callable[[str], str]) -> Contents:
    return replace(
        contents, document=map_links(contents.document, lambda link: replace(link, path=move(link.path)))
    )


def _relative(link: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(link, folder)).as_posix()
    except ValueError:  # on another drive
        return link


def load(path: Path) -> Contents:
    """Raises `Refused`, of kind `newer` or `damaged` where the file could be read."""
    text = read_text(path, _LARGEST)
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT or header.version < 1:
            raise Refused("damaged", f"it calls itself {header.format[:40]!r}, version {header.version}")
        if header.version <= VERSION:
            contents = _migrated(text, header.version)
            validate(contents.document)
            return _relinked(contents, lambda link: os.path.normpath(path.absolute().parent / link))
    except (msgspec.DecodeError, RecursionError, Refused) as error:
        cause = str(error).rstrip(".")[:300]
        raise Refused("damaged", f"{path.name} is damaged or is no Gimbalscope document: {cause}.") from None
    raise Refused(
        "newer",
        f"{path.name} was saved by a newer Gimbalscope (format {header.version}; this one reads up to "
        f"{VERSION}). Update Gimbalscope to open it.",
    )


def encode(contents: Contents) -> bytes:
    # The hook takes numpy's scalars, which any edit may have computed.
    indented = msgspec.json.format(msgspec.json.encode(contents, enc_hook=float), indent=2)
    # A vector reads better on one line. Strings hold no raw line break, so none can match.
    return (
        re.sub(rb"\[\n[-+\d.e,\s]*\]", lambda m: b"[" + b" ".join(m[0][1:-1].split()) + b"]", indented)
        + b"\n"
    )


def save(path: Path, contents: Contents) -> None:
    """Refuses to replace a file that this version cannot open, since its content would be lost."""
    if path.is_file() and path.stat().st_size:
        try:
            load(path)
        except Refused as refusal:
            raise Refused(
                refusal.kind, f"{refusal} It was not overwritten: save under another name."
            ) from None
    write_atomically(path, encode(_relinked(contents, lambda link: _relative(link, path.absolute().parent))))
