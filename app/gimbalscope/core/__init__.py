"""All the mathematics: float64, radians, column vectors. The names in `__all__` are the public API."""

from gimbalscope.core import batch
from gimbalscope.core.axes import AxisMap
from gimbalscope.core.axis_change import AxisChange
from gimbalscope.core.camera import Camera, Orthographic, Perspective, Pinhole, Viewport
from gimbalscope.core.convention import Convention
from gimbalscope.core.engines import CONVENTIONS, get_convention
from gimbalscope.core.euler import EULER_ORDERS, EulerOrder
from gimbalscope.core.euler_layout import EulerLayout
from gimbalscope.core.findings import Finding, Refused
from gimbalscope.core.matrices import inspect_matrix
from gimbalscope.core.pose import Pose
from gimbalscope.core.projection import Projection, project
from gimbalscope.core.quaternion import Quaternion
from gimbalscope.core.rotation import Rotation

__all__ = [
    "CONVENTIONS",
    "EULER_ORDERS",
    "AxisChange",
    "AxisMap",
    "Camera",
    "Convention",
    "EulerLayout",
    "EulerOrder",
    "Finding",
    "Orthographic",
    "Perspective",
    "Pinhole",
    "Pose",
    "Projection",
    "Quaternion",
    "Refused",
    "Rotation",
    "Viewport",
    "batch",
    "get_convention",
    "inspect_matrix",
    "project",
]
