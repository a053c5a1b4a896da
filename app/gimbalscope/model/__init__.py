"""The document: frozen state, edits as pure functions, and the .gimbal file."""
