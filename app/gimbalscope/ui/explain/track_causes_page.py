"""Why two tracks disagree: their paths as given and with the fix."""

from gimbalscope.core import AxisChange, Pose, Refused
from gimbalscope.explain.explanation import Explanation
from gimbalscope.explain.tracks import explain_tracks
from gimbalscope.ui.explain.before_after import BeforeAfter
from gimbalscope.ui.explain.causes_page import CausesPage
from gimbalscope.ui.explain.fix_sheet import FixSheet
from gimbalscope.ui.explain.mounting_button import MOUNTING, copy_mounting_button
from gimbalscope.ui.explain.track_question import TrackQuestion
from gimbalscope.ui.store import Store
from gimbalscope.ui.widgets.basics import hint, rule, settle_layouts

_DIRECTION = (
    "The offsets here lead from A to B. “How far apart” moves B onto A, so its scale and world are the "
    "inverses of these. It makes a fit of its own, so its pairs and outliers can differ."
)


class TrackCausesPage(CausesPage):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._question = TrackQuestion(store, "Explaining the tracks", self._show_outcome)
        self._views, self._sheet, self._read_as = BeforeAfter(store), FixSheet(store), hint("")
        self.wanted.buttons[""].hide()  # the reference is right, unless the user says otherwise
        self._copy, self._direction = copy_mounting_button(store, self.pose), hint(_DIRECTION)
        self.assemble(
            (self.wanted_row, self._read_as, self._direction),
            (self._views, rule(), self._sheet),
            (self.verdict, self._question.again, self.message, self._copy, self.causes, self.findings),
        )

    @property
    def busy(self) -> bool:
        return self._question.busy

    def leave(self) -> None:
        self._question.leave()

    def refresh(self) -> None:
        document = self.store.document
        source, target = (
            document.known.get(link.options.convention) for link in document.explain.tracks or ()
        )
        self.wanted.show_key(wanted := document.explain.wanted or "a")
        self._question.ask(
            (source, target, wanted),
            lambda a, b, progress: explain_tracks(a, b, source, target, wanted, progress),
        )

    def _show_outcome(self, outcome: Explanation | Refused) -> None:
        self.show_answer(outcome)
        # One fitted cause needs no list, and tracks that are still on their way need no verdict.
        self.causes.setVisible(not isinstance(outcome, Refused) and len(outcome.causes) > 1)
        self.verdict.setHidden(is_waiting := isinstance(outcome, Refused) and outcome.kind == "empty")
        self._copy.setVisible(not isinstance(outcome, Refused) and outcome.mounting is not None)
        self._direction.setVisible(not isinstance(outcome, Refused))
        if isinstance(outcome, Refused):
            self._read_as.setText("")
            self._views.show_explanation(None, str(outcome) if is_waiting else "Not compared")
        else:
            self._read_as.setText(f"A: {outcome.a.read_as}.\nB: {outcome.b.read_as}.")
            self._views.show_explanation(outcome, "No fix was found")
        settle_layouts()

    def show_cause(self) -> None:
        self._sheet.show_fix(self.result, self.cause, is_exact=False)

    @property
    def pose_name(self) -> str:
        return MOUNTING

    def pose(self) -> Pose:
        if not isinstance(result := self.result, Explanation):
            raise Refused("empty", "There is no pose yet: the tracks have not been compared.")
        if result.mounting is None:
            raise Refused("no-pose", "There is no pose here: no mounting of B on A was found.")
        return AxisChange.between(result.conventions[0], self.store.document.shown).pose(result.mounting)
