"""The shipped examples: .gimbal files whose names begin with their place in the menu."""

from pathlib import Path

from gimbalscope.core import Refused
from gimbalscope.model import file
from gimbalscope.resources import resource


def _paths() -> dict[str, Path]:
    return {
        path.stem.partition("-")[2]: path for path in sorted(resource("examples").glob(f"*{file.SUFFIX}"))
    }


def load_examples() -> dict[str, file.Contents]:
    return {name: file.load(path) for name, path in _paths().items()}


def load_example(name: str) -> file.Contents:
    paths = _paths()
    if name not in paths:
        raise Refused("example", f"There is no example {name!r}. Known: {' '.join(paths)}.")
    return file.load(paths[name])
