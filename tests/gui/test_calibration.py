import math

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from calibrations import ECHO, FISHEYE_FILE, KALIBR, PRINTED, RIG_FILE, printed
from driver import centre_of, picture
from gimbalscope.figures import screen
from gimbalscope.formats.importers import read_model
from gimbalscope.model import camera, lens
from gimbalscope.model.examples import load_example
from gimbalscope.model.scene import place
from models import written


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    user.window.dropEvent(QDropEvent(QPointF(600, 300), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    while user.window.store.assets.tasks:
        QTest.qWait(5)
    user.settle()


def test_a_dropped_rig_is_seen_through_its_fisheye_and_in_hierarchy(user, tmp_path):
    drop(user, RIG_FILE)
    document, view = user.window.store.document, user.workspace.screen_view
    assert document.scene == load_example("fisheye-rig").document.scene
    assert "cv::fisheye::projectPoints" in user.words() and "158.3° × 90.3°" in user.words()
    # The sphere is drawn where the fisheye puts it. A pinhole of the same K would put it 37 px further out.
    red, green, blue = np.moveaxis(picture(view).astype(int)[..., :3], -1, 0)
    drawn = centre_of((green > red + 30) & (abs(green - blue) < 12))
    _, (across, _) = screen.spot_at(view.canvas(), user.workspace.scene, np.array(drawn))
    angle = math.atan2(math.hypot(2.6, 0.9), 3.4)
    assert 848 * across == pytest.approx(423.1 + 305.2 * angle * 2.6 / math.hypot(2.6, 0.9), abs=7)
    user.click("Show the rig in Hierarchy")
    user.workspace.select(2)
    user.settle()
    assert "takes points from imu to cam1, so cam1's pose in imu is its inverse" in user.words()
    assert place(document).local(2).position == pytest.approx((0.12, -0.07, 0.03))
    user.window.files.export_cameras(tmp_path / "rig.glb")
    first, second = read_model(tmp_path / "rig.glb").nodes
    assert np.linalg.solve(first.matrix, second.matrix)[:3, 3] == pytest.approx((0.14, 0, 0))
    assert "cannot hold a fisheye" in user.words()


def test_one_lens_goes_to_the_camera_and_a_faulty_file_changes_nothing(user, tmp_path):
    store = user.window.store
    before = store.document
    drop(user, written(tmp_path, KALIBR.replace("equidistant", "fov"), "bad.yaml"))
    assert store.document is before and "“fov”" in user.words()
    drop(user, FISHEYE_FILE)
    view = camera.shown_camera(store.document)
    assert (view.is_fisheye, view.viewport.width, view.viewport.height) == (True, 640, 480)
    assert store.document.scene.nodes[1:] == before.scene.nodes[1:]
    user.window.open_workspace("rotation")
    user.paste(ECHO)
    user.click("Use the rectified lens")
    assert lens.shown_lens(store.document).intrinsics == (480, 480, 321, 239)
    user.paste("focal length: 50 mm\nsensor width: 24")
    assert lens.image_plane(store.document).focal_length(24) == pytest.approx(50)
    for _ in range(4):
        user.undo()
    assert store.document == before


def test_printed_calibrations_give_the_camera_their_lens(user):
    store = user.window.store
    store.workspace_requested.emit("camera", "")
    for name, (k, distortion, size, _) in PRINTED.items():
        user.paste(printed(name))
        taken = lens.shown_lens(store.document)
        assert taken.intrinsics == pytest.approx(k, abs=1e-3), name
        assert taken.distortion == pytest.approx(distortion, abs=1e-6), name
        assert size in (None, taken.viewport[2:]), name
    user.paste(printed("fisheye-column"))
    assert lens.shown_kind(store.document) == "fisheye"
    user.click("A pinhole lens")
    assert lens.shown_kind(store.document) == "pinhole"
