"""What every workspace has: editors at the left, views in the middle, findings at the right."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from gimbalscope.core import Pose, Refused
from gimbalscope.core.engines.axis_change import Role
from gimbalscope.ui.linked_models import link_findings
from gimbalscope.ui.store import Notice, Store
from gimbalscope.ui.widgets import pictures
from gimbalscope.ui.widgets.basics import Part, column, frame, never_squashed, panel, settle_layouts
from gimbalscope.ui.widgets.caption import Caption
from gimbalscope.ui.widgets.cards import FindingCards, NoticeCard
from gimbalscope.ui.widgets.convention_editor import ConventionSlot
from gimbalscope.ui.widgets.copying import copy_pose
from gimbalscope.ui.widgets.view import View, views_in
from gimbalscope.ui.widgets.viewport import AXIS_VIEWS, Viewport


class Workspace(QSplitter):
    name = ""
    role: Role = "object"  # how its pose is carried into another engine's axes

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._notice, self._model_findings = NoticeCard(store), FindingCards()
        self._convention = ConventionSlot(store)
        self._is_prepared = False
        self.setHandleWidth(1)

    def assemble(
        self, left: tuple[Part, ...], centre: QWidget, right: tuple[Part, ...], widths: tuple[int, int]
    ) -> None:
        self.left, self.right = (
            panel(self._convention, *left),
            panel(self._notice, self._model_findings, *right),
        )
        middle = column(Caption(self.store), centre, spacing=0)
        middle.setStretch(1, 1)
        for widget in (self.left, never_squashed(frame(middle, "centre"), QSize(560, 560)), self.right):
            self.addWidget(widget)
        self.left.setMinimumWidth(widths[0])
        self.right.setMinimumWidth(widths[1])
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([widths[0], 10_000, widths[1]])
        self.follow_store(centre)

    def follow_store(self, centre: QWidget) -> None:
        """The last step of `assemble`, for a workspace that lays out `left` and `right` itself."""
        self.adopt_viewports(centre)
        self.store.notice_changed.connect(self._show_notice)
        self.store.changed.connect(self._refresh_if_shown)
        self.store.view_changed.connect(self._refresh_if_shown)

    def adopt_viewports(self, view: QWidget) -> None:
        for each in views_in(view):
            each.widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            each.widget.customContextMenuRequested.connect(partial(self._show_menu, each))

    def refresh(self) -> None:
        """Recomputes everything that it shows from the store."""
        raise NotImplementedError

    def paste(self, text: str) -> bool:
        """Returns whether the text was taken; either way a notice says how."""
        raise NotImplementedError

    def pose(self) -> Pose:
        """What Copy copies, in the convention in view. Raises `Refused` if there is none."""
        raise NotImplementedError

    @property
    def pose_name(self) -> str:
        """What a notice calls the pose, where the view does not make that plain."""
        return ""

    def copy(self, writer_id: str) -> None:
        copy_pose(self.store, self.pose(), writer_id, self.role, self.pose_name)

    @property
    def has_pose(self) -> bool:
        try:
            self.pose()
        except Refused:
            return False
        return True

    @property
    def busy(self) -> bool:
        """Whether what it shows still waits for a job."""
        return False

    @property
    def node(self) -> int | None:
        """The selected node, in a workspace that has one."""
        return None

    def select(self, node_id: int | None) -> None:
        pass

    @property
    def view(self) -> str:
        return ""

    def show_view(self, view: str) -> None:
        """Workspaces with several views take a name here; an unknown one changes nothing."""

    def current_viewport(self) -> View:
        shown = [view for view in views_in(self) if view.widget.isVisibleTo(self)]
        return next((view for view in shown if view.widget.hasFocus()), shown[0])

    def take_focus(self) -> None:
        """When it is opened."""
        self.current_viewport().widget.setFocus()

    def prepare(self) -> None:
        """The first refresh, which must come before it is shown: a view may then draw at once."""
        if not self._is_prepared:
            self._is_prepared = True
            self.refresh()

    def _refresh_if_shown(self) -> None:
        if not self.isHidden():
            self.refresh()
            self._convention.refresh()
            model = self.store.document.model
            self._model_findings.show_findings(link_findings(self.store, model.file if model else None))
            self._show_notice()

    def _show_notice(self) -> None:
        if not self.isHidden():
            self._notice.refresh()
            settle_layouts()

    def _show_menu(self, view: View, at: QPoint) -> None:
        from gimbalscope.model.sending import DESTINATIONS  # too slow for start-up

        if self.store.dragging:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(view, Viewport) and (viewer := view.viewer):
            menu.addAction("Frame All\tF", viewer.frame_all)
            for title, (key, side) in AXIS_VIEWS.items():
                menu.addAction(
                    f"{title}\t{chr(key)}", partial(viewer.set_orbit, viewer.orbit.seen_from(side))
                )
            menu.addSeparator()
        for index, destination in enumerate(DESTINATIONS if self.has_pose else ()):
            if destination.workspace != self.name:
                menu.addAction(f"Send to {destination.title}", partial(self.send, index))
        menu.addSeparator()
        menu.addAction("Save Picture…", lambda: pictures.save_with_dialog(self.store, view))
        menu.addAction(
            "Copy Picture",
            lambda: QGuiApplication.clipboard().setImage(pictures.with_neighbours(self.store, view)),
        )
        menu.popup(view.widget.mapToGlobal(at))

    def send(self, index: int) -> None:
        from gimbalscope.model.sending import DESTINATIONS  # too slow for start-up

        destination, name = DESTINATIONS[index], self.pose_name
        if self.store.edit_or_tell(
            f"Send to {destination.title}", lambda d: destination.receive(d, self.pose())
        ):
            self.store.workspace_requested.emit(destination.workspace, destination.view)
            if name:
                self.store.notify(Notice(f"Sent {name} to {destination.title}."))
