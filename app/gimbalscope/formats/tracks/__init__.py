"""Pose logs and camera sets. docs/tracks.md says what is read, and how each guess is made."""
