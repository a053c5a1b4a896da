"""The portable archive and the .deb, from one frozen folder."""

import gzip
import hashlib
import platform
import re
import shutil
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path
from string import Template

import frozen
import notices
from steps import BUILD, DEV, DIST, HERE, ROOT, VERSION, announce, fresh, need_programs, run, write

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
ARCHIVE = DIST / f"gimbalscope-{VERSION}-linux-{platform.machine()}.tar.xz"
DEB = DIST / f"gimbalscope_{VERSION}_{ARCHITECTURE}.deb"
DESKTOP_ENTRY = "usr/share/applications/gimbalscope.desktop"
METAINFO = "usr/share/metainfo/invalid.example.gimbalscope.metainfo.xml"

_BUNDLE = frozen.OUTPUT / "gimbalscope"
_TEMPLATES = HERE / "linux"
_MAINTAINER = "Gimbalscope <gimbalscope@example.invalid>"  # a placeholder: Debian demands an address
_ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)
_WAYLAND_PACKAGES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
}


def build() -> None:
    need_programs(
        {"dpkg-shlibdeps": "dpkg-dev", "strip": "binutils", "patchelf": "patchelf", "xz": "xz-utils"}
    )
    # dpkg-shlibdeps can name the package only of a library that is installed.
    loads = DEV["SYSTEM"]["_loads"]
    DEV["install_system_packages"]({lib: name for lib, name in _WAYLAND_PACKAGES.items() if not loads(lib)})
    frozen.build()
    _tidy_bundle()
    write(_BUNDLE / notices.FILE_NAME, frozen.notices_text())
    owner = ("--owner=0", "--group=0", "--sort=name")
    run("tar", "-cJf", ARCHIVE, *owner, "-C", _BUNDLE.parent, _BUNDLE.name, env={"XZ_OPT": "-T0"})
    announce(ARCHIVE)
    _build_deb()
    announce(DEB)


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())


def _is_binary(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _tidy_bundle() -> None:
    internal = _BUNDLE / "_internal"
    for file in _files(internal):
        file.chmod(0o644)
    # Only Python's own: stripping breaks libraries that a wheel's build has patched.
    python = [*internal.glob("libpython*"), *internal.glob("**/lib-dynload/*.so")]
    run("strip", "--strip-unneeded", *python)
    # They would look for libraries in the folder where the builder's Python lies.
    run("patchelf", "--remove-rpath", *python)


def _filled(template: str, **values: object) -> str:
    return Template((_TEMPLATES / template).read_text(encoding="utf-8")).substitute(version=VERSION, **values)


def _depends(root: Path) -> str:
    """What the binaries link to, and what Qt and the application load by name."""
    binaries = [file for file in _files(root / "usr/lib") if _is_binary(file)]
    private = [f"-l{folder}" for folder in {file.parent for file in binaries}]
    write(root.parent / "debian/control", "Source: gimbalscope\n\nPackage: gimbalscope\nArchitecture: any\n")
    answer = run("dpkg-shlibdeps", "-O", "--ignore-missing-info", *private, *binaries, cwd=root.parent)
    linked = answer.strip().removeprefix("shlibs:Depends=").split(", ")
    tables = ("_QT_LIBRARIES", "_X11_LIBRARIES", "_DEBIAN_EXTRAS")
    by_name = {package for table in tables for package in DEV["SYSTEM"][table].values()}
    return ", ".join(sorted([*linked, *(by_name - {re.split(r"[ :]", entry)[0] for entry in linked})]))


def _add_desktop_files(root: Path, released: datetime) -> None:
    write(root / DESKTOP_ENTRY, _filled("gimbalscope.desktop"))
    write(root / METAINFO, _filled("metainfo.xml", date=released.date()))
    write(root / "usr/share/mime/packages/gimbalscope.xml", _filled("mime.xml"))
    theme = root / "usr/share/icons/hicolor"
    write(theme / "scalable/apps/gimbalscope.svg", (ROOT / "resources/icons/gimbalscope.svg").read_bytes())
    for size in _ICON_SIZES:
        write(theme / f"{size}x{size}/apps/gimbalscope.png", (BUILD / f"icons/{size}.png").read_bytes())


def _add_documents(root: Path, released: datetime) -> None:
    documents = root / "usr/share/doc/gimbalscope"
    pointer = (
        "\nThe bundled Qt is under the LGPL, version 3: see /usr/share/common-licenses/LGPL-3.\n"
        f"Every bundled component is listed in /usr/lib/gimbalscope/{notices.FILE_NAME}.\n"
    )
    write(documents / "copyright", (ROOT / "LICENSE").read_text(encoding="utf-8") + pointer)
    changelog = (
        f"gimbalscope ({VERSION}) unstable; urgency=medium\n\n  * Gimbalscope {VERSION}.\n\n"
        f" -- {_MAINTAINER}  {format_datetime(released)}\n"
    )
    write(documents / "changelog.gz", gzip.compress(changelog.encode(), mtime=0))
    write(root / "usr/share/lintian/overrides/gimbalscope", _filled("lintian-overrides"))


def _build_deb() -> None:
    root = fresh(BUILD / "deb") / "root"
    shutil.copytree(_BUNDLE, root / "usr/lib/gimbalscope", symlinks=True)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/gimbalscope").symlink_to("../lib/gimbalscope/gimbalscope")
    released = datetime.now(UTC)
    _add_desktop_files(root, released)
    _add_documents(root, released)
    files = _files(root)
    sums = (f"{hashlib.md5(file.read_bytes()).hexdigest()}  {file.relative_to(root)}\n" for file in files)
    write(root / "DEBIAN/md5sums", "".join(sums))
    control = _filled(
        "control",
        architecture=ARCHITECTURE,
        maintainer=_MAINTAINER,
        kibibytes=sum(file.stat().st_size // 1024 + 1 for file in files),
        depends=_depends(root),
    )
    # No maintainer scripts: the desktop's own dpkg triggers refresh its caches.
    write(root / "DEBIAN/control", control)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, DEB)
