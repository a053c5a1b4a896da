import json
from pathlib import Path

import pytest

from gimbalscope.core import Refused
from gimbalscope.model import file
from gimbalscope.model.document import Document
from gimbalscope.model.examples import load_examples


@pytest.mark.parametrize("name", load_examples())
def test_examples_survive_saving(tmp_path, name):
    example = load_examples()[name]
    file.save(tmp_path / "a.gimbal", example)
    assert file.load(tmp_path / "a.gimbal") == example


def test_examples_command(command):
    listed = command("examples", "--json").json
    assert {"name": "rotation-matrix", "workspace": "labs"}.items() <= listed[0].items()
    assert all(example["caption"] for example in listed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_section_is_optional(tmp_path, encoding):
    (tmp_path / "a").write_text('{"format": "gimbalscope", "version": 1, "document": {}}', encoding)
    assert file.load(tmp_path / "a").document == Document()


def rotation(**value):
    return {"rotation": {"rotation": {"convention": "unity", "value": value}}}


@pytest.mark.parametrize(
    ("document", "says"),
    [
        ({"convention": "cryengine"}, "cryengine"),
        ({"unheard_of": 1}, "unheard_of"),
        (rotation(form="quaternion", w=0, x=0, y=0, z=0), "zero"),
        (rotation(form="euler", degrees=[1, 2]), "degrees"),
        (rotation(form="euler", degrees=[1, 2, 3], sequence="XXX"), "XXX"),
        (rotation(form="matrix", rows=[[1, 0, 0], [0, 1, 0], [0, 0, -1]]), "mirror"),
        ({"scene": {"nodes": []}}, "not in the scene"),
        ({"camera": {"camera": 2}}, "no lens"),
        ({"camera": {"probe": {"convention": "math", "xyz": [1e300, 0, 0]}}}, "coordinate"),
    ],
)
def test_damage_is_named(tmp_path, document, says):
    (tmp_path / "a").write_text(json.dumps({"format": "gimbalscope", "version": 1, "document": document}))
    with pytest.raises(Refused, match=says) as refusal:
        file.load(tmp_path / "a")
    assert refusal.value.kind == "damaged"


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "a.gimbal"
    file.save(path, file.Contents(document=Document("unity")))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(Refused, match="No space left"):
        file.save(path, file.Contents(document=Document("bevy")))
    assert (file.load(path).document.convention, list(tmp_path.iterdir())) == ("unity", [path])
