"""Shows either the scene or why its model faces wrong, and points to the latter when there is a symptom."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from gimbalscope.explain.facing.importers import ENGINES
from gimbalscope.explain.facing.report import Facing
from gimbalscope.explain.facing.subject import Subject, top_objects
from gimbalscope.formats.scenes.asset import Asset
from gimbalscope.ui.hierarchy.facing.view import FacingView
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import Part, Text, bar, column, frame, rule
from gimbalscope.ui.widgets.controls import Segments, button, toggle
from gimbalscope.ui.widgets.view import views_in

FACING = "facing"
_QUESTION = "Why does it face wrong?"


class FacingSwitch:
    """The view is built when it is first shown."""

    def __init__(self, store: Store, adopt: Callable[[QWidget], object]) -> None:
        self._store, self._adopt, self._engine = store, adopt, "unity"
        self._asset: Asset | None = None
        self._facing: Facing | None = None
        self._tops: list[int] = []
        self._convention = ""
        self.view: FacingView | None = None
        self.tabs = Segments({"": "Poses", FACING: _QUESTION})
        self.tabs.chosen.connect(store.view_changed)
        tip = "What you see once your code sets the model's rotation, as Instantiate and LookAt do"
        self.zeroed = toggle("Set rotation to zero", store.view_changed.emit, tip)
        self._bar = frame(column(bar(self.tabs, None, self.zeroed), rule(), spacing=0))
        self._hint_text = Text(wrap=True)
        why = button("Why, and how to fix it", self._open)
        self._hint = frame(column(self._hint_text, why, spacing=5, margins=(10, 8, 10, 8)), "card")
        self._hint.setProperty("tone", "warning")

    def around(
        self, left: tuple[Part, ...], centre: QWidget, right: tuple[Part, ...]
    ) -> tuple[tuple[Part, ...], QFrame, tuple[Part, ...]]:
        """Takes the parts that show the scene, and gives those to assemble."""
        self._scene = frame(column(*left, spacing=13)), centre, frame(column(self._hint, *right, spacing=13))
        self._holders = [column(part, spacing=0) for part in self._scene]
        self._holders[1].insertWidget(0, self._bar)
        self._holders[1].setStretch(1, 1)
        left_side, middle, right_side = map(frame, self._holders)
        return (left_side,), middle, (right_side,)

    def show_view(self, view: str) -> None:
        self.tabs.show_key(FACING if view == FACING else "")

    def _open(self) -> None:
        self.tabs.buttons[FACING].click()

    def _choose_engine(self, engine: str) -> None:
        self._engine = engine
        self._store.view_changed.emit()

    def _choose_object(self, index: str) -> None:
        assert self._asset is not None
        self._facing = Facing(Subject(self._asset, int(index)))
        self._store.view_changed.emit()

    def _follow(self, asset: Asset | None) -> None:
        if (convention := self._store.document.convention) != self._convention:
            self._convention, self._engine = convention, convention if convention in ENGINES else self._engine
        if asset is not self._asset:
            self._asset, self._tops = asset, top_objects(asset) if asset else []
            self._facing = Facing(Subject(asset, self._tops[0])) if asset and self._tops else None

    def refresh(self, asset: Asset | None) -> None:
        self._follow(asset)
        facing = self._facing
        is_open = facing is not None and self.tabs.key == FACING
        if is_open and self.view is None:
            self.view = FacingView(self._store, self._choose_engine, self._choose_object)
            for holder, part in zip(
                self._holders, (self.view.left, self.view.centre, self.view.right), strict=True
            ):
                part.hide()
                holder.addWidget(part, 1)
            self._adopt(self.view.centre)
        if facing and self.view and is_open:
            self.view.show_model(facing, self._tops, self._engine, zeroed=self.zeroed.isChecked())
        titles = [each.title for each in facing.symptoms_in[self._engine]] if facing else []
        self._hint_text.setText(" ".join(f"{title}." for title in titles))
        self._hint.setVisible(bool(titles))
        self._bar.setVisible(facing is not None)
        self.zeroed.setVisible(is_open)
        own = (self.view.left, self.view.centre, self.view.right) if self.view else ()
        leaving, coming = (self._scene, own) if is_open else (own, self._scene)
        focus = self._bar.window().focusWidget()
        loses_focus = focus is not None and any(not p.isHidden() and p.isAncestorOf(focus) for p in leaving)
        if loses_focus:
            self._bar.setFocus()  # or else Qt would give the focus to some button
        for part in leaving:
            part.hide()
        for part in coming:
            part.show()
        if loses_focus:
            next(view for part in coming for view in views_in(part)).widget.setFocus()
