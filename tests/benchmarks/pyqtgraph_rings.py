"""The gimbal view's own meshes, lines and labels, drawn by pyqtgraph.opengl."""

import numpy as np
from PySide6.QtGui import QMatrix4x4


def view_of(viewport):
    # It imports PyOpenGL, which must wait until Qt has chosen a binding.
    from pyqtgraph import opengl

    class View(opengl.GLViewWidget):
        """The figure is already in clip space, so the view and the projection are the identity."""

        def __init__(self):
            super().__init__()
            self.meshes, self.texts, self.lines = {}, [], opengl.GLLinePlotItem(mode="lines", width=1.5)
            self.addItem(self.lines)

        def projectionMatrix(self, *_):
            return QMatrix4x4()

        def viewMatrix(self):
            return QMatrix4x4()

        def follow(self):
            figure = viewport.figure()
            for place, solid in enumerate(figure.solids):
                if (key := (place, solid.mesh)) not in self.meshes:
                    vertices = solid.mesh.vertices
                    colours = np.column_stack([vertices[:, 6:], np.ones(len(vertices))]) * solid.tint
                    self.meshes[key] = opengl.GLMeshItem(
                        vertexes=vertices[:, :3],
                        faces=solid.mesh.triangles,
                        vertexColors=colours,
                        shader="shaded",
                    )
                    self.addItem(self.meshes[key])
                self.meshes[key].setTransform(QMatrix4x4(*solid.clip_from_model.ravel().tolist()))
            rows = np.vstack(figure.strokes + figure.overlay)
            ends = rows[:, :8].reshape(-1, 4)
            self.lines.setData(pos=ends[:, :3] / ends[:, 3:], color=rows[:, 8:16].reshape(-1, 4))
            while len(self.texts) < len(figure.labels):
                self.texts.append(opengl.GLTextItem())
                self.addItem(self.texts[-1])
            for item, label in zip(self.texts, figure.labels, strict=False):
                item.setData(pos=(figure.clip_from_pixel() @ (*label.at, 0, 1))[:3], text=label.text)
            self.update()

    return View()
