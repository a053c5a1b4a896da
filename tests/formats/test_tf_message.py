import pytest

from gimbalscope.core import Refused
from gimbalscope.formats.text.tf_message import read_frame_links


def transform(parent, child):
    return (
        f"- header:\n    frame_id: {parent}\n  child_frame_id: {child}\n  transform:\n"
        "    translation: {x: 1.0, y: 0.0, z: 0.0}\n    rotation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}\n"
    )


def test_a_transform_whose_frames_cannot_be_read_is_not_dropped():
    text = transform("map", "odom") + transform("odom", "base") + transform("base", "camera")
    assert [link.child for link in read_frame_links(text)] == ["odom", "base", "camera"]
    with pytest.raises(Refused, match="In 1 of its transforms"):
        read_frame_links(text.replace(" frame_id: odom", " frame_id: odom  # wheels"))
