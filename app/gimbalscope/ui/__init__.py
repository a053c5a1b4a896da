"""Qt: the window, the shared widgets, and one folder for each workspace."""
