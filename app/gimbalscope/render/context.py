"""The OpenGL that the views need, and the one context that draws them all."""

import os
from functools import cache

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication, QImage, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from gimbalscope.core import Refused
from gimbalscope.figures.figure import Figure

_REMEDY = (
    "Update the graphics driver. On Linux, Mesa's software renderer is enough: install libgl1-mesa-dri "
    "and set LIBGL_ALWAYS_SOFTWARE=1. In a virtual machine or a remote desktop, turn on 3D acceleration."
)


def request_opengl() -> None:
    """Must come before the application is created."""
    wanted = QSurfaceFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    QSurfaceFormat.setDefaultFormat(wanted)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def _require_same_driver() -> None:
    """On Windows without a driver, Qt falls back to its own opengl32sw.dll, and PyOpenGL does not follow."""
    try:
        from gimbalscope.render import gl

        cause = "" if gl.renderer_name() else "it does not see Qt's context"
    except Exception as error:  # without its library, PyOpenGL fails in many ways
        cause = f"{type(error).__name__}: {error}"
    if cause:
        raise Refused("opengl", f"Qt found OpenGL 3.3, but PyOpenGL cannot use it ({cause}).\n{_REMEDY}")


class Offscreen:
    """Making one proves that the views can draw. Raises `Refused` with the remedy if they cannot.

    It draws every view, so that each shader is compiled once.
    """

    def __init__(self) -> None:
        self._context, self._surface = QOpenGLContext(), QOffscreenSurface()
        self.is_watched = False  # whether someone waits for the frames, or they only go to a file
        if (group := QOpenGLContext.globalShareContext()) is not None:
            self._context.setShareContext(group)
        self._surface.create()
        needs = "Gimbalscope needs OpenGL 3.3"
        if not (self._context.create() and self._context.makeCurrent(self._surface)):
            raise Refused("opengl", f"{needs}, and this display offers none.\n{_REMEDY}")
        major, minor = self._context.format().majorVersion(), self._context.format().minorVersion()
        if (major, minor) < (3, 3) or self._context.isOpenGLES():
            raise Refused("opengl", f"{needs}, and this display offers only {major}.{minor}.\n{_REMEDY}")
        # PyOpenGL guesses from the desktop session, which may not be what Qt chose.
        if binding := {"xcb": "glx", "wayland": "egl"}.get(QGuiApplication.platformName()):
            os.environ.setdefault("PYOPENGL_PLATFORM", binding)
        _require_same_driver()
        from gimbalscope.render import gl
        from gimbalscope.render.programs import ShaderError
        from gimbalscope.render.renderer import Renderer
        from gimbalscope.render.targets import Buffers

        try:
            self._renderer = Renderer()
            self._framebuffer, self._buffers = gl.new_name(gl.GL.glGenFramebuffers), Buffers()
        except ShaderError as error:
            raise Refused("opengl", f"The graphics driver rejected a shader: {error}\n{_REMEDY}") from None
        finally:
            self._context.doneCurrent()
        self.is_software = self._renderer.is_software

    def paint(self, figure: Figure, width: int, height: int, *, moving: bool) -> None:
        """Fills the framebuffer that a view has bound in its own context."""
        from gimbalscope.render.gl import GL
        from gimbalscope.render.targets import Attachments

        view, attachments = QOpenGLContext.currentContext(), Attachments.bound()
        surface = view.surface()
        GL.glFinish()
        self._context.makeCurrent(self._surface)
        try:
            attachments.attach_to(self._framebuffer)
            self._renderer.draw(figure, self._framebuffer, width, height, moving=moving)
        finally:
            Attachments(0, 0).attach_to(self._framebuffer)
            GL.glFinish()
            view.makeCurrent(surface)

    def picture(self, figure: Figure, ratio: float, *, moving: bool = False) -> QImage:
        """`ratio` is device pixels to one of the figure's."""
        width, height = round(figure.width * ratio), round(figure.height * ratio)
        if QOpenGLContext.currentContext() is not self._context:
            self._context.makeCurrent(self._surface)
        self._buffers.bind(width, height)
        self._renderer.draw(figure, self._buffers.framebuffer, width, height, moving=moving)
        image = self._buffers.image(width, height)
        image.setDevicePixelRatio(ratio)
        return image


@cache
def offscreen() -> Offscreen:
    return Offscreen()
