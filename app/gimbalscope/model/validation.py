"""What every document must satisfy, whether edited or opened."""

from gimbalscope.core import CONVENTIONS, EulerOrder, Refused
from gimbalscope.formats.text.lexer import require_short
from gimbalscope.formats.values import MatrixRows, rotation_of
from gimbalscope.model import camera
from gimbalscope.model.document import Document, GivenRotation, GivenVector

LARGEST_COORDINATE = 1e15


def validate(document: Document) -> None:
    """Raises `Refused` with the cause."""
    if len(document.known) != len(CONVENTIONS) + len(document.conventions):
        raise Refused("convention", "Two conventions have the same id.")
    document.find(document.convention)
    for side in (document.explain.a, document.explain.b):
        document.find(side.convention)
        require_short(side.text)
    section, nodes = document.rotation, document.scene.nodes
    if section.order:
        EulerOrder.parse(section.order.sequence)
    for rotation in (section.rotation, *(node.rotation for node in nodes)):
        _validate_rotation(document, rotation)
    for vector in (
        section.vector,
        section.position,
        section.scale,
        document.camera.probe,
        *(n.position for n in nodes),
    ):
        _validate_vector(document, vector)
    by_id = {node.id: node for node in nodes}
    if len(by_id) != len(nodes):
        raise Refused("scene", "Two nodes of the scene have the same id.")
    if document.camera.local_to not in by_id or document.camera.camera not in by_id:
        raise Refused("scene", "The camera section names a node that is not in the scene.")
    if by_id[document.camera.camera].lens is None:
        raise Refused("scene", "The node named as the camera has no lens.")
    camera.shown_camera(document)


def _validate_rotation(document: Document, given: GivenRotation) -> None:
    rotation_of(given.value, document.find(given.convention))
    if isinstance(given.value, MatrixRows) and (scale := given.value.decomposed().scale):
        lengths = ", ".join(f"{length:.4g}" for length in scale)
        raise Refused("scale", f"The matrix has scale: its columns are {lengths} long, not 1.")


def _validate_vector(document: Document, given: GivenVector | None) -> None:
    if given is not None:
        document.find(given.convention)
        if not all(abs(part) <= LARGEST_COORDINATE for part in given.xyz):
            raise Refused("range", f"A coordinate must lie within ±{LARGEST_COORDINATE:g}.")
