"""A workbench for 3D rotations, transforms and cameras."""

__version__ = "0.1.0"
