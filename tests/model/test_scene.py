import json

import numpy as np
import pytest
from msgspec.structs import replace

from gimbalscope.core import CONVENTIONS, Refused
from gimbalscope.core.progress import unwatched
from gimbalscope.model import camera, conventions, file, lens, nodes
from gimbalscope.model.document import Document
from gimbalscope.model.examples import load_example
from gimbalscope.model.importing import import_scene
from gimbalscope.model.links import load_model
from gimbalscope.model.scene import place
from models import gltf, written
from support import DATA


def on_stage(document, node_id):
    return document.shown.axes.apply(place(document).matrix(node_id)[:3, 3] * document.shown.metres_per_unit)


def imported(path, convention):
    link, asset = load_model(path, unwatched)
    return import_scene(Document(convention), asset, link)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_switching_convention_moves_nothing_even_under_a_camera(convention):
    document = nodes.reparent(nodes.set_scale(Document(), 2, (1, -2, 3)), 2, 1, keep_world=True)
    document = nodes.turn_about(document, 1, (0, 0, 1), np.pi / 2)
    assert on_stage(replace(document, convention=convention), 6) == pytest.approx((-3.4, 1.76, -1.3))


@pytest.mark.parametrize(
    ("convention", "place_of_sail"),
    [("bevy", (0, 0, 1)), ("unity", (0, 0, 1)), ("blender", (0, -1, 0)), ("unreal", (0, 100, 0))],
)
def test_gltf_nodes_have_the_importers_numbers(tmp_path, convention, place_of_sail):
    assert place(imported(written(tmp_path, gltf()), convention)).local(1).position == place_of_sail


def test_a_sheared_gltf_matrix_is_kept(tmp_path):
    matrix = np.array([[1, 1, 0, 3], [0, 1, 0, 4], [0, 0, -1, 5], [0, 0, 0, 1]])
    root = {"asset": {"version": "2.0"}, "nodes": [{"matrix": matrix.T.ravel().tolist()}]}
    assert place(imported(written(tmp_path, root), "gltf")).matrix(0) == pytest.approx(matrix)


def test_reparenting():
    document = nodes.set_scale(Document(), 6, (1, -1, 1))
    kept = nodes.reparent(document, 6, 5, keep_world=True)
    assert place(kept).matrix(6) == pytest.approx(place(document).matrix(6), abs=1e-9)
    assert place(kept).local(6).scale == pytest.approx((1, -1, 1))
    assert place(nodes.reparent(document, 6, 5, keep_world=False)).local(6) == place(document).local(6)
    with pytest.raises(Refused, match="cycle"):
        nodes.reparent(document, 2, 6, keep_world=True)
    with pytest.raises(Refused, match="only camera"):
        nodes.remove(document, 1)


def test_only_bevy_keeps_a_cameras_scale():
    document = nodes.set_scale(Document(), 1, (2, 2, 2))
    distances = {
        c: camera.follow_probe(replace(document, convention=c)).result.distance for c in ("bevy", "godot")
    }
    assert distances == pytest.approx({"bevy": 2.5, "godot": 5})


def test_linked_forms_of_one_lens():
    document = lens.set_focal_length(Document(), 50, 36)
    assert lens.shown_fov_deg(document) == pytest.approx(22.90, abs=0.005)  # Blender's default camera
    assert lens.shown_intrinsics(document) == pytest.approx((50 / 36 * 1920, 50 / 36 * 1920, 959.5, 539.5))
    shifted = lens.set_fov(lens.set_intrinsics(document, (900, 900, 959.5, 199.5)), 70)
    _, fy, _, cy = lens.shown_intrinsics(shifted)
    assert (np.degrees(np.arctan(200 / fy) + np.arctan(880 / fy)), cy) == pytest.approx((70, 199.5))


def test_a_viewport_keeps_its_corner_of_the_window():
    document = load_example("minimap").document
    assert lens.shown_lens(replace(document, convention="opengl")).viewport == (1380, 540, 500, 500)


def test_removing_a_convention_leaves_the_scene_in_place():
    document = conventions.set_direction(conventions.define(Document()), 1, "+Y")
    document = nodes.set_position(nodes.set_scale(document, 2, (1, 2, 3)), 6, (1, 1, 1))
    assert on_stage(conventions.remove(document), 6) == pytest.approx(on_stage(document, 6))


def test_links_move_with_the_document(tmp_path):
    (old := tmp_path / "old").mkdir()
    file.save(old / "a.gimbal", file.Contents(document=imported(written(old, gltf()), "bevy")))
    new = old.rename(tmp_path / "new")
    assert file.load(new / "a.gimbal").document.scene.asset.path == str(new / "model.gltf")


def test_version_1_shows_the_viewport_and_scale_factor_that_it_showed(tmp_path):
    data = json.loads((DATA / "version-1.gimbal").read_bytes())
    data["document"] |= {"convention": "bevy"}
    data["document"]["scene"]["nodes"][0]["lens"] |= {
        "convention": "opengl",
        "viewport": [200, 100, 1600, 900],
        "scale_factor": 2,
    }
    viewport = camera.shown_camera(file.load(written(tmp_path, data, "a.gimbal")).document).viewport
    assert (viewport.x, viewport.y, viewport.width, viewport.height, viewport.scale_factor) == (
        200,
        100,
        1600,
        900,
        2,
    )
