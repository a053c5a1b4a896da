"""Drops what PyInstaller collects and Gimbalscope must not, or need not, ship."""

import sys
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports

import qt_parts

# PyInstaller's record of a file: its place in the bundle, its source, and its kind.
Entry = tuple[str, str, str]


def _is_system_library(entry: Entry) -> bool:
    # A bundled libstdc++, libGL or libxcb would be loaded in place of the one that a newer driver needs.
    place, source, kind = entry
    from_system = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib"))
    return kind == "BINARY" and from_system and not place.startswith("libpython")


def _is_unwanted(entry: Entry) -> bool:
    place = PurePath(entry[0])
    if place.parts[0] == "PySide6" and "plugins" in place.parts:
        return not qt_parts.is_wanted_plugin(place)
    return (place.parts[0] == "PySide6" and "translations" in place.parts) or _is_system_library(entry)


def _qt_library(place: str) -> str | None:
    """The name of the Qt library at `place`, or of the macOS framework that holds it."""
    parts = PurePath(place).parts
    return parts[3].removesuffix(".framework") if parts[:3] == ("PySide6", "Qt", "lib") else None


def _needs(binary: Path) -> list[str]:
    return [PurePath(name).name for name, _ in get_imports(str(binary))]


def trimmed(entries: list[Entry]) -> list[Entry]:
    entries = [entry for entry in entries if not _is_unwanted(entry)]
    binaries = [(place, Path(source)) for place, source, kind in entries if kind in ("BINARY", "EXTENSION")]
    libraries = {name: source for place, source in binaries if (name := _qt_library(place))}
    roots = [source for place, source in binaries if place.startswith("PySide6") and not _qt_library(place)]
    unused = libraries.keys() - qt_parts.linked(roots, libraries, _needs)
    return [
        (place, source, kind)
        for place, source, kind in entries
        if _qt_library(place) not in unused and not (kind == "SYMLINK" and _qt_library(source) in unused)
    ]
