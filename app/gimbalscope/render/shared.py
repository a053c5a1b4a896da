"""Programs and mesh buffers. All views share one group of contexts, so each is made once."""

from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary, finalize

import numpy as np

from gimbalscope.figures.meshes import Mesh
from gimbalscope.render import gl
from gimbalscope.render.gl import GL
from gimbalscope.resources import resource


class ShaderError(RuntimeError):
    pass


@dataclass(frozen=True, slots=True)
class Program:
    id: int
    uniforms: dict[str, int]


_SHARED_STAGES = {"crowd.frag": "solid.frag"}


def _source(name: str) -> str:
    """Some drivers refuse anything but ASCII, even in a comment."""
    return resource(f"shaders/{name}").read_bytes().decode("ascii", errors="ignore")


@cache
def program(name: str, *uniforms: str) -> Program:
    linked = GL.glCreateProgram()
    for stage, suffix in ((GL.GL_VERTEX_SHADER, "vert"), (GL.GL_FRAGMENT_SHADER, "frag")):
        shader = GL.glCreateShader(stage)
        file = _SHARED_STAGES.get(f"{name}.{suffix}", f"{name}.{suffix}")
        gl.set_source(shader, _source(file).replace("#include lighting", _source("lighting.glsl")).encode())
        GL.glCompileShader(shader)
        if (
            log := gl.failure(shader, GL.GL_COMPILE_STATUS, GL.glGetShaderiv, GL.glGetShaderInfoLog)
        ) is not None:
            raise ShaderError(f"{name}.{suffix}: {log}")
        GL.glAttachShader(linked, shader)
        GL.glDeleteShader(shader)
    GL.glLinkProgram(linked)
    if (log := gl.failure(linked, GL.GL_LINK_STATUS, GL.glGetProgramiv, GL.glGetProgramInfoLog)) is not None:
        raise ShaderError(f"{name}: {log}")
    return Program(
        linked, {uniform: GL.glGetUniformLocation(linked, uniform.encode()) for uniform in uniforms}
    )


def _static_buffer(data: np.ndarray) -> int:
    buffer = gl.new_name(GL.glGenBuffers)
    gl.fill_buffer(buffer, data, GL.GL_STATIC_DRAW)
    return buffer


_buffers: WeakKeyDictionary[Mesh, tuple[int, int]] = WeakKeyDictionary()
_orphans: list[int] = []


def mesh_buffers(mesh: Mesh) -> tuple[int, int]:
    """Vertices and indices. Those of meshes that are gone are freed here, where a context is current."""
    while _orphans:
        gl.delete_name(GL.glDeleteBuffers, _orphans.pop())
    if mesh not in _buffers:
        vertices, indices = mesh.vertices.astype(np.float32), mesh.triangles.astype(np.uint32, order="C")
        _buffers[mesh] = _static_buffer(vertices), _static_buffer(indices)
        finalize(mesh, _orphans.extend, _buffers[mesh])
    return _buffers[mesh]


QUADS_PER_DRAW = 8192


@cache
def quad_indices() -> int:
    return _static_buffer((4 * np.arange(QUADS_PER_DRAW)[:, None] + (0, 1, 2, 2, 1, 3)).astype(np.uint32))


_SAMPLES = 4
_STORAGE = {GL.GL_COLOR_ATTACHMENT0: GL.GL_RGBA8, GL.GL_DEPTH_STENCIL_ATTACHMENT: GL.GL_DEPTH24_STENCIL8}
_multisampled: dict[int, int] = {}
_multisampled_size = [0, 0]


def multisampled_buffers(width: int, height: int) -> dict[int, int]:
    """By attachment. One pair as large as the largest view serves them all, at 32 bytes a pixel."""
    size = [max(width, _multisampled_size[0]), max(height, _multisampled_size[1])]
    if size != _multisampled_size:
        _multisampled_size[:] = size
        for attachment, storage in _STORAGE.items():
            if attachment not in _multisampled:
                _multisampled[attachment] = gl.new_name(GL.glGenRenderbuffers)
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, _multisampled[attachment])
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, _SAMPLES, storage, *size)
    return _multisampled
