#!/usr/bin/env python3
"""Builds an artefact into dist/, then installs it somewhere clean and tries it. See docs/install.md."""

import argparse
import os
import sys
import time
from functools import partial

import linux_package
import linux_proof
import macos_package
import python_package
import windows_package
import windows_proof
from steps import say


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=("wheel", "linux", "windows", "macos"))
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--build-only", action="store_true", help="skip the proof")
    only.add_argument("--prove-only", action="store_true", help="try what is in dist/")
    parser.add_argument("--no-git", action="store_true", help="wheel: skip the install from a git URL")
    parser.add_argument("--no-window", action="store_true", help="for a machine without OpenGL 3.3")
    parser.add_argument("--suite", default="bookworm", help="linux: the Debian release to try it in")
    arguments = parser.parse_args()
    builder = {"linux": "linux", "windows": "linux", "macos": "darwin"}.get(arguments.target, sys.platform)
    if sys.platform != builder and not arguments.prove_only:
        parser.error(f"the {arguments.target} artefact is built on {builder}")
    os.umask(0o022)  # file modes end up in the packages
    started = time.monotonic()
    window = not arguments.no_window
    build, prove = {
        "wheel": (
            python_package.build,
            partial(python_package.prove, window=window, from_git=not arguments.no_git),
        ),
        "linux": (linux_package.build, partial(linux_proof.prove, arguments.suite)),
        "windows": (windows_package.build, partial(windows_proof.prove, window=window)),
        "macos": (macos_package.build, partial(macos_package.prove, window=window)),
    }[arguments.target]
    if not arguments.prove_only:
        build()
    if not arguments.build_only:
        prove()
    say(f"{arguments.target}: done in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
