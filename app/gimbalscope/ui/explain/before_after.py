"""Two tracks as they are given and with the fix, side by side, on one scale of colours."""

from gimbalscope.explain.explanation import Explanation
from gimbalscope.figures.overlay import OverlayScene
from gimbalscope.ui.explain.overlay_views import OverlayViews, Plotted
from gimbalscope.ui.store import Store


class BeforeAfter(OverlayViews):
    def __init__(self, store: Store) -> None:
        super().__init__(store, ("As given", "With the fix"))

    def show_explanation(self, result: Explanation | None, absent: str) -> None:
        overlays = {"as given": result.before, "with the fix": result.after} if result else {}
        shown = {name: overlay for name, overlay in overlays.items() if overlay}
        greatest = max((float(overlay.sizes.max()) for overlay in shown.values()), default=0.0)
        names = ("A", "B") if result and result.wanted == "a" else ("B", "A")
        scenes = [OverlayScene(each, names, greatest) if each else None for each in overlays.values()]
        self.show_scenes(scenes or [None, None], absent)
        self.show_errors([Plotted(name, overlay, overlay.errors) for name, overlay in shown.items()])
