"""The mathematics underneath, by dragging."""
