"""Small model files, built for the tests."""

import base64
import json
import struct

import numpy as np

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "<f4")


def gltf(interpolation="LINEAR", path="translation", keys=((0, 0, 0), (4, 0, 0))):
    """A triangle under a stretched parent, with an animation from 1 s to 3 s."""
    arrays = [TRIANGLE, np.array([[1], [3]], "<f4"), np.array(keys, "<f4")]
    data, starts = b"".join(a.tobytes() for a in arrays), np.cumsum([0, *(a.nbytes for a in arrays)]).tolist()
    kinds = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}
    return {
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "<b>Parent</b>", "children": [1], "scale": [2, 1, 1]},
            {"name": "Sail", "mesh": 0, "translation": [0, 0, 1], "rotation": [0, 0, 0.3826834, 0.9238795]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [
            {
                "channels": [{"sampler": 0, "target": {"node": 1, "path": path}}],
                "samplers": [{"input": 1, "output": 2, "interpolation": interpolation}],
            }
        ],
        "buffers": [
            {
                "byteLength": len(data),
                "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
            }
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": s, "byteLength": a.nbytes}
            for s, a in zip(starts, arrays, strict=False)
        ],
        "accessors": [
            {"bufferView": i, "componentType": 5126, "count": len(a), "type": kinds[a.shape[1]]}
            for i, a in enumerate(arrays)
        ],
    }


def take_buffer(root):
    return base64.b64decode(root["buffers"][0].pop("uri").partition(",")[2])


def glb(root):
    data = take_buffer(root)
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def written(folder, content, name="model.gltf"):
    path = folder / name
    path.write_bytes(
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return path
