"""Draws a figure into the current framebuffer."""

import ctypes
from weakref import WeakKeyDictionary, finalize

import numpy as np

from gimbalscope.core.vectors import Array
from gimbalscope.figures.figure import Crowd, Figure, Solid
from gimbalscope.figures.meshes import Mesh
from gimbalscope.figures.palette import rgb
from gimbalscope.render import gl, programs
from gimbalscope.render.gl import GL
from gimbalscope.render.labels import draw_labels, lay_out, leader_strokes
from gimbalscope.render.targets import Buffers

_UNLIT = np.zeros((3, 3), np.float32)
_QUADS_PER_DRAW = 8192
_CROWD_UNIFORMS = ("clip_from_space", "light_from_space", "planes")
_NO_PLANES = np.tile(np.array([0, 0, 0, 1], np.float32), (6, 1))


def _vertex_array(buffer: int, sizes: tuple[int, ...], indices: int = 0) -> int:
    array = gl.new_name(GL.glGenVertexArrays)
    GL.glBindVertexArray(array)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, indices)
    for location, size in enumerate(sizes):
        GL.glEnableVertexAttribArray(location)
        offset = ctypes.c_void_p(4 * sum(sizes[:location]))
        GL.glVertexAttribPointer(location, size, GL.GL_FLOAT, False, 4 * sum(sizes), offset)
    return array


def _single(values: Array) -> np.ndarray:
    return np.minimum(np.maximum(values, -1e30), 1e30).astype(np.float32, order="C")


def _switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


class Renderer:
    """The context that it was made in must be current."""

    def __init__(self) -> None:
        self._solid = programs.program("solid", "clip_from_model", "light_from_normal", "tint", "planes")
        self._stroke, self._fill = programs.program("stroke", "target"), programs.program("fill")
        self._stream = gl.new_name(GL.glGenBuffers)
        quads = (4 * np.arange(_QUADS_PER_DRAW)[:, None] + (0, 1, 2, 2, 1, 3)).astype(np.uint32)
        self._stroke_array = _vertex_array(self._stream, (4, 4, 4, 4, 2), gl.static_buffer(quads))
        self._fill_array = _vertex_array(self._stream, (4, 4))
        self._empty_array = gl.new_name(GL.glGenVertexArrays)
        self._mesh_arrays: WeakKeyDictionary[Mesh, int] = WeakKeyDictionary()
        self._has_no_planes: dict[int, bool] = {}  # by program, as its uniform stands
        self._orphans: list[tuple[int, int, int]] = []
        self._instances = gl.new_name(GL.glGenBuffers)
        gl.fill_buffer(self._instances, np.zeros(16, np.float32), GL.GL_STREAM_DRAW)
        self._multisampled = Buffers(samples=4)
        GL.glBindVertexArray(0)
        name = gl.renderer_name().lower()
        self.is_software = any(
            word in name for word in ("llvmpipe", "softpipe", "software", "swiftshader", "basic render")
        )

    def draw(self, figure: Figure, framebuffer: int, width: int, height: int, *, moving: bool) -> None:
        # Multisampling triples a software renderer's work, so there it waits for the motion to end.
        multisample = not (moving and self.is_software) and self._multisampled.bind(width, height)
        if not multisample:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(0, 0, width, height)
        GL.glScissor(0, 0, width, height)
        GL.glEnable(GL.GL_SCISSOR_TEST)  # the buffers may be larger
        GL.glDisable(GL.GL_STENCIL_TEST)
        GL.glEnable(GL.GL_MULTISAMPLE)
        GL.glDepthMask(True)
        GL.glDepthFunc(GL.GL_LESS)
        GL.glClearColor(*rgb(figure.background), 1.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        target = (width, height, width / figure.width)

        self._draw_fills(figure.backdrop)
        GL.glEnable(GL.GL_DEPTH_TEST)
        self._draw_solids([solid for solid in figure.solids if solid.tint[3] == 1])
        self._draw_crowds([crowd for crowd in figure.crowds if (crowd.tints[:1, 3] == 1).any()])
        GL.glDepthMask(False)
        GL.glEnable(GL.GL_BLEND)
        self._draw_strokes(figure.strokes, target)
        self._draw_solids([solid for solid in figure.solids if solid.tint[3] < 1])
        self._draw_crowds([crowd for crowd in figure.crowds if (crowd.tints[:1, 3] < 1).any()])
        self._draw_fills(figure.fills)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glFlush()  # the driver draws all that while the labels are laid out
        ratio = round(width / figure.width, 2)
        labels = lay_out(figure, ratio, moving=moving)
        self._draw_strokes(figure.overlay + leader_strokes(figure, labels), target)

        if multisample:
            self._multisampled.resolve_into(framebuffer, width, height)
        GL.glBindVertexArray(self._empty_array)
        draw_labels(figure, labels, ratio, width, height)

        GL.glDisable(GL.GL_SCISSOR_TEST)
        GL.glDisable(GL.GL_BLEND)
        GL.glDepthMask(True)
        GL.glBindVertexArray(0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, 0)
        GL.glUseProgram(0)

    def _draw_solids(self, solids: list[Solid]) -> None:
        if not solids:
            return
        uniforms, cutting = self._solid.uniforms, False
        GL.glUseProgram(self._solid.id)
        self._use_planes(self._solid, None)
        self._switch_clipping(True)
        for solid in solids:
            self._bind_mesh(solid.mesh)
            if cutting or solid.planes is not None:
                self._use_planes(self._solid, solid.planes)
                cutting = solid.planes is not None
            _switch(GL.GL_CULL_FACE, not (cutting or solid.mesh.two_sided))
            # A change of handedness anywhere on the way to clip space reverses the winding.
            GL.glFrontFace(GL.GL_CW if np.linalg.det(solid.clip_from_model) > 0 else GL.GL_CCW)
            light = _UNLIT if solid.light_from_normal is None else _single(solid.light_from_normal)
            GL.glUniformMatrix4fv(uniforms["clip_from_model"], 1, True, _single(solid.clip_from_model))
            GL.glUniformMatrix3fv(uniforms["light_from_normal"], 1, True, light)
            GL.glUniform4f(uniforms["tint"], *solid.tint)
            GL.glDrawElements(GL.GL_TRIANGLES, solid.mesh.triangles.size, GL.GL_UNSIGNED_INT, None)
        self._end_meshes()

    def _draw_crowds(self, crowds: list[Crowd]) -> None:
        if not crowds:
            return
        self._switch_clipping(True)
        for crowd in crowds:
            # A software renderer would work through the lens's arithmetic even where there is no lens.
            program = (
                programs.program("crowd", *_CROWD_UNIFORMS, "distortion", flag="LENS")
                if crowd.distortion
                else programs.program("crowd", *_CROWD_UNIFORMS)
            )
            uniforms = program.uniforms
            GL.glUseProgram(program.id)
            self._bind_mesh(crowd.mesh)
            self._use_planes(program, crowd.planes)
            opaque = crowd.tints[0, 3] == 1
            _switch(GL.GL_CULL_FACE, crowd.planes is None and not (crowd.mesh.two_sided and opaque))
            GL.glUniformMatrix4fv(uniforms["clip_from_space"], 1, True, _single(crowd.clip_from_space))
            GL.glUniformMatrix3fv(uniforms["light_from_space"], 1, True, _single(crowd.light_from_space))
            if crowd.distortion:
                GL.glUniform3fv(uniforms["distortion"], 8, _single(np.array(crowd.distortion)))
            rows = _single(np.hstack([crowd.space_from_mesh[:, :3].reshape(-1, 12), crowd.tints]))
            keeps_hand = np.linalg.det(crowd.space_from_mesh[:, :3, :3]) >= 0
            clockwise = keeps_hand == (np.linalg.det(crowd.clip_from_space) > 0)
            for winding, batch in ((GL.GL_CW, rows[clockwise]), (GL.GL_CCW, rows[~clockwise])):
                if len(batch):
                    GL.glFrontFace(winding)
                    gl.fill_buffer(self._instances, batch, GL.GL_STREAM_DRAW)
                    GL.glDrawElementsInstanced(
                        GL.GL_TRIANGLES, crowd.mesh.triangles.size, GL.GL_UNSIGNED_INT, None, len(batch)
                    )
        self._end_meshes()

    def _bind_mesh(self, mesh: Mesh) -> None:
        while self._orphans:  # of meshes that are gone; only here is the context sure to be current
            array, *buffers = self._orphans.pop()
            gl.delete_name(GL.glDeleteVertexArrays, array)
            for buffer in buffers:
                gl.delete_name(GL.glDeleteBuffers, buffer)
        if mesh not in self._mesh_arrays:
            vertices = gl.static_buffer(mesh.vertices.astype(np.float32))
            indices = gl.static_buffer(mesh.triangles.astype(np.uint32))
            self._mesh_arrays[mesh] = _vertex_array(vertices, (3, 3, 3), indices)
            finalize(mesh, self._orphans.append, (self._mesh_arrays[mesh], vertices, indices))
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._instances)
            for part in range(4):
                GL.glEnableVertexAttribArray(3 + part)
                GL.glVertexAttribPointer(3 + part, 4, GL.GL_FLOAT, False, 64, ctypes.c_void_p(16 * part))
                GL.glVertexAttribDivisor(3 + part, 1)
        GL.glBindVertexArray(self._mesh_arrays[mesh])

    def _end_meshes(self) -> None:
        self._switch_clipping(False)
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glFrontFace(GL.GL_CCW)

    def _switch_clipping(self, on: bool) -> None:
        for index in range(len(_NO_PLANES)):
            _switch(GL.GL_CLIP_DISTANCE0 + index, on)

    def _use_planes(self, program: programs.Program, planes: Array | None) -> None:
        """Unused planes pass everything: Mesa applies what the shader writes even when told not to."""
        padded = _NO_PLANES
        if planes is not None:
            padded = padded.copy()
            padded[: len(planes)] = _single(planes)
        elif self._has_no_planes.get(program.id):
            return
        self._has_no_planes[program.id] = planes is None
        GL.glUniform4fv(program.uniforms["planes"], len(padded), padded)

    def _draw_fills(self, fills: list[Array]) -> None:
        if fills:
            corners = _single(np.vstack(fills))
            GL.glUseProgram(self._fill.id)
            GL.glBindVertexArray(self._fill_array)
            gl.fill_buffer(self._stream, corners, GL.GL_STREAM_DRAW)
            GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(corners))

    def _draw_strokes(self, strokes: list[Array], target: tuple[float, float, float]) -> None:
        if not strokes:
            return
        segments = _single(np.vstack(strokes))
        GL.glUseProgram(self._stroke.id)
        GL.glUniform3f(self._stroke.uniforms["target"], *target)
        GL.glBindVertexArray(self._stroke_array)
        for start in range(0, len(segments), _QUADS_PER_DRAW):
            chunk = segments[start : start + _QUADS_PER_DRAW]
            gl.fill_buffer(self._stream, np.repeat(chunk, 4, axis=0), GL.GL_STREAM_DRAW)
            GL.glDrawElements(GL.GL_TRIANGLES, 6 * len(chunk), GL.GL_UNSIGNED_INT, None)
