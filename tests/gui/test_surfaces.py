"""The tests run in software, so these take the graphics card's way to the window on purpose."""

import numpy as np
import pytest
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from gimbalscope.render.context import offscreen
from gimbalscope.ui.widgets.viewport import Viewport


def pixels_on_screen(user, qtbot):
    qtbot.wait(50)
    shot = user.window.screen().grabWindow(user.window.winId()).toImage()
    views = [view for view in user.workspace.findChildren(Viewport) if view.isVisible()]
    parts = [
        shot.copy(view.rect().translated(view.mapTo(user.window, view.rect().topLeft()))) for view in views
    ]
    return np.concatenate([np.frombuffer(part.constBits(), np.uint8).astype(int) for part in parts])


@pytest.mark.parametrize("workspace", ["rotation", "camera"])
def test_both_ways_put_the_same_pixels_on_the_screen(open_window, qtbot, monkeypatch, workspace):
    seen = []
    for is_software in (True, False):
        monkeypatch.setattr(offscreen(), "is_software", is_software)
        user = open_window()
        user.window.open_workspace(workspace)
        first = pixels_on_screen(user, qtbot)
        user.drag(user.workspace.current_viewport(), (20, 200), (80, 230))
        seen.append(pixels_on_screen(user, qtbot))
        assert (seen[-1] != first).mean() > 0.01
        assert bool(user.window.findChildren(QOpenGLWidget)) != is_software
        user.window.hide()
    assert (abs(seen[0] - seen[1]) > 2).mean() < 0.001
