"""Text and files, in and out. The names in `__all__` are the public API."""

from gimbalscope.formats.reading import Reading, ReadOptions
from gimbalscope.formats.text.reader import read_pose

__all__ = ["ReadOptions", "Reading", "read_pose"]
