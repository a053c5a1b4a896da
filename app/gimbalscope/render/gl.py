"""The OpenGL 3.3 calls, from PyOpenGL's raw layer: its full one takes three times as long to import."""

import ctypes
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_1, GL_1_3, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_3

_VERSIONS = (GL_1_0, GL_1_1, GL_1_3, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_3)
GL: Any = SimpleNamespace(
    **{
        name: getattr(each, name)
        for each in _VERSIONS
        for name in dir(each)
        if name.startswith(("gl", "GL_"))
    }
)


def new_name(generate: Callable[..., None]) -> int:
    """One from a call such as `glGenBuffers`."""
    names = np.zeros(1, np.uint32)
    generate(1, names)
    return int(names[0])


def delete_name(delete: Callable[..., None], name: int) -> None:
    delete(1, np.array([name], np.uint32))


def fill_buffer(buffer: int, data: np.ndarray, usage: int) -> None:
    data = np.ascontiguousarray(data)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, data.nbytes, ctypes.c_void_p(data.ctypes.data), usage)


def static_buffer(data: np.ndarray) -> int:
    buffer = new_name(GL.glGenBuffers)
    fill_buffer(buffer, data, GL.GL_STATIC_DRAW)
    return buffer


def set_source(shader: int, source: bytes) -> None:
    text = ctypes.cast(ctypes.c_char_p(source), ctypes.POINTER(ctypes.c_char))
    GL.glShaderSource(shader, 1, ctypes.pointer(text), np.array([len(source)], np.int32))


def failure(name: int, status: int, get: Callable[..., None], get_log: Callable[..., None]) -> str | None:
    """The driver's words, if a shader did not compile or a program did not link."""
    answer, log = np.zeros(1, np.int32), ctypes.create_string_buffer(4096)
    get(name, status, answer)
    if answer[0]:
        return None
    get_log(name, len(log), answer, log)
    return log.value.decode(errors="replace")


def renderer_name() -> str:
    return (ctypes.cast(GL.glGetString(GL.GL_RENDERER), ctypes.c_char_p).value or b"").decode(
        errors="replace"
    )
