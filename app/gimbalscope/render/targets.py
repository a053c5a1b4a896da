"""Where a frame is drawn: a view's own pixels, or buffers on the way there."""

import ctypes
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from gimbalscope.render import gl
from gimbalscope.render.gl import GL

_STORAGE = {GL.GL_COLOR_ATTACHMENT0: GL.GL_RGBA8, GL.GL_DEPTH_STENCIL_ATTACHMENT: GL.GL_DEPTH24_STENCIL8}


def _attached(attachment: int) -> int:
    name = np.zeros(1, np.int32)
    GL.glGetFramebufferAttachmentParameteriv(
        GL.GL_FRAMEBUFFER, attachment, GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, name
    )
    return int(name[0])


class Attachments(NamedTuple):
    """Contexts cannot share a framebuffer, but they can share what is attached to it."""

    texture: int
    depth: int

    @classmethod
    def bound(cls) -> "Attachments":
        return cls(_attached(GL.GL_COLOR_ATTACHMENT0), _attached(GL.GL_DEPTH_ATTACHMENT))

    def attach_to(self, framebuffer: int) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glFramebufferTexture2D(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0
        )
        GL.glFramebufferRenderbuffer(
            GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, self.depth
        )


class Buffers:
    """Colour and depth to draw into. They only grow, so one as large as the largest view serves them all."""

    def __init__(self, samples: int = 0) -> None:
        self.framebuffer = gl.new_name(GL.glGenFramebuffers)
        self._buffers = {attachment: gl.new_name(GL.glGenRenderbuffers) for attachment in _STORAGE}
        self._samples, self._size, self._is_complete = samples, (0, 0), False
        most = np.zeros(1, np.int32)
        GL.glGetIntegerv(GL.GL_MAX_SAMPLES, most)
        self._is_offered = most[0] >= samples

    def bind(self, width: int, height: int) -> bool:
        """False if the driver has none that large, or too few samples, as Mesa's softpipe has."""
        if not self._is_offered:
            return False
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        if (size := (max(width, self._size[0]), max(height, self._size[1]))) != self._size:
            self._size = size
            for attachment, buffer in self._buffers.items():
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorageMultisample(
                    GL.GL_RENDERBUFFER, self._samples, _STORAGE[attachment], *size
                )
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
            self._is_complete = GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) == GL.GL_FRAMEBUFFER_COMPLETE
        return self._is_complete

    def resolve_into(self, framebuffer: int, width: int, height: int) -> None:
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        GL.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)

    def image(self, width: int, height: int) -> QImage:
        """What has been drawn. It waits for the drawing to end."""
        rows = np.empty((height, width), np.uint32)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glReadPixels(
            0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, ctypes.c_void_p(rows.ctypes.data)
        )
        image = QImage(width, height, QImage.Format.Format_RGBX8888)
        np.frombuffer(image.bits(), np.uint32).reshape(rows.shape)[:] = rows[::-1]  # OpenGL's go upwards
        return image
