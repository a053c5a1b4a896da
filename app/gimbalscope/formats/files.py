"""Reading and writing whole files safely."""

import codecs
import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

from gimbalscope.core import Refused


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark (as PowerShell writes), or failing those Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_bytes(path: Path, largest: int) -> bytes:
    """Of an ordinary file only: a pipe or a device named by a document would never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Refused("file", f"Cannot read {path}: it is not an ordinary file.")
        if status.st_size > largest:
            raise Refused("too-large", f"{path.name} is over {largest // 1_000_000} MB.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None


def unreadable(path: Path, error: Exception) -> Refused:
    return Refused("file", f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.")


def read_text(path: Path, largest: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > largest:
        raise Refused("too-large", f"{path.name} is over {largest // 1_000_000} MB.")
    return decode(data)


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Whatever happens, the file holds all of its old content or all of the new."""
    target = path.resolve()
    temporary = target.with_name(f".gimbalscope-{os.urandom(6).hex()}.tmp")
    try:
        try:
            with temporary.open("xb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise Refused("file", f"Cannot write {path}: {error.strerror or error}.") from None
