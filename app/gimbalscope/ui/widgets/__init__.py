"""Widgets that any workspace may use. They hold no truth and do no mathematics."""
