"""Finds the simplest faults that make two lists of rotations disagree. docs/explain.md gives the method."""
