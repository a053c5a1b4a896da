"""The commands. Only opening the window loads Qt."""
