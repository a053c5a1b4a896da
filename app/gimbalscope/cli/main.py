"""The `gimbalscope` command."""

import gc
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 when done and 1 for refused input; wrong usage exits with 2."""
    if argv is None and sys.argv[1:2] == ["--fbx-child"]:  # a frozen program has no Python to run it with
        from gimbalscope.formats.scenes.fbx_child import serve

        serve(sys.argv[2:])
    # Imports create many objects and no garbage. Pausing the collector saves a quarter of a short command's
    # time.
    gc.disable()
    try:
        from gimbalscope.cli import dispatch

        command, arguments = dispatch.parse(list(sys.argv[1:] if argv is None else argv))
        if argv is None:
            gc.freeze()
    finally:
        gc.enable()
    return dispatch.run(command, arguments)
