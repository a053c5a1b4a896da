from collections.abc import Callable
from importlib import import_module

from gimbalscope.ui.paged import Page, PagedWorkspace
from gimbalscope.ui.store import Store


def _loaded_late(module: str, name: str) -> Callable[[Store], Page]:
    """Some pages need pyqtgraph, which is slow to load."""
    return lambda store: getattr(import_module(f"gimbalscope.ui.motion.{module}"), name)(store)


_PAGES = {
    "compose": ("Compose", _loaded_late("compose", "ComposePage")),
    "from-to": ("From-to", _loaded_late("aim", "FromToPage")),
    "look": ("Look", _loaded_late("aim", "LookPage")),
    "turret": ("Turret", _loaded_late("turret", "TurretPage")),
    "orbit": ("Orbit", _loaded_late("aim", "OrbitPage")),
    "interpolate": ("Interpolate", _loaded_late("interpolate", "InterpolatePage")),
    "cost": ("Cost", _loaded_late("cost", "CostPage")),
    "steer": ("Steer", _loaded_late("steer", "SteerPage")),
}


class MotionWorkspace(PagedWorkspace):
    name = "motion"

    def __init__(self, store: Store) -> None:
        super().__init__(store, _PAGES, (284, 306))


create = MotionWorkspace
