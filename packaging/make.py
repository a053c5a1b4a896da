#!/usr/bin/env python3
"""Builds an artefact into dist/, then installs it somewhere clean and tries it. See docs/install.md."""

import argparse
import os
import time

import python_package
from steps import say


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=("wheel",))
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--build-only", action="store_true", help="skip the proof")
    only.add_argument("--prove-only", action="store_true", help="try what is in dist/")
    parser.add_argument("--no-git", action="store_true", help="wheel: skip the install from a git URL")
    parser.add_argument("--no-window", action="store_true", help="for a machine without OpenGL 3.3")
    arguments = parser.parse_args()
    os.umask(0o022)  # file modes end up in the packages
    started = time.monotonic()
    if not arguments.prove_only:
        python_package.build()
    if not arguments.build_only:
        python_package.prove(window=not arguments.no_window, from_git=not arguments.no_git)
    say(f"{arguments.target}: done in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
