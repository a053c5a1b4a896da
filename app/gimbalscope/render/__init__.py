"""OpenGL 3.3 core: draws a figure, and knows nothing about workspaces."""

import os

import OpenGL

# PyOpenGL's check after every call doubles its cost. The tests turn it on.
OpenGL.ERROR_CHECKING = bool(os.environ.get("GIMBALSCOPE_CHECK_GL"))
