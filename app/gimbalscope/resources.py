"""Finds the shipped icons, shaders and examples."""

from pathlib import Path


def resource(name: str) -> Path:
    """A wheel or a frozen application has them in the package; a checkout at its top level."""
    package = Path(__file__).resolve().parent
    in_checkout = package.parents[1] / "resources"
    return (in_checkout if package.parent.name == "app" else package / "_resources") / name
