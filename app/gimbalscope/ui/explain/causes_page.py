"""What explaining texts and explaining tracks share: a verdict, the causes to choose from, and findings."""

import math
from functools import partial
from typing import Any

from gimbalscope.core import AxisChange, Pose, Refused
from gimbalscope.explain import words
from gimbalscope.explain.explanation import Answer, AnyCause, Explanation
from gimbalscope.explain.standard_frames import standard_frames
from gimbalscope.model import explain as edits
from gimbalscope.ui.store import Choice, Store
from gimbalscope.ui.widgets import pictures
from gimbalscope.ui.widgets.basics import Text, column, frame, row
from gimbalscope.ui.widgets.cards import Card, ChoiceButton, FindingCards
from gimbalscope.ui.widgets.controls import Segments
from gimbalscope.ui.widgets.paged import Page

# The refusals that are no fault, and their titles.
_WAITING = {"empty": "Nothing to compare yet", "busy": "Comparing…", "tracks": "These are two tracks"}


class CausesPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.result: Answer | None = None
        self.cause: Any = None  # one of the result's
        self.verdict, self.findings, self.message = Card(), FindingCards(), Text(wrap=True)
        self._cause_list = column()
        self._cause_buttons: list[ChoiceButton] = []
        self.causes = frame(self._cause_list, "choices")
        self.wanted = Segments({"": "Not sure", "a": "A", "b": "B"})
        self.wanted.setToolTip("The side that is right. The fix then changes only the other.")
        for name in edits.SIDES:
            self.wanted.buttons[name].setAccessibleName(f"{name.upper()} is wanted")
        self.wanted.chosen.connect(
            lambda key: store.edit("Choose the wanted side", partial(edits.choose, wanted=key))
        )
        self.wanted_row = row(Text("The right one is", "muted", size=11), None, self.wanted)

    @property
    def pair_index(self) -> int:
        """The pair that is shown."""
        return 0

    def show_cause(self) -> None:
        """Called whenever `cause` is another."""
        raise NotImplementedError

    def show_answer(self, outcome: Answer | Refused) -> None:
        if isinstance(outcome, Refused):
            self.result, is_error = None, outcome.kind not in _WAITING
            title = _WAITING.get(outcome.kind, "Not compared")
            self.verdict.show_message(title, str(outcome), "error" if is_error else "")
        else:
            self.result = outcome
            self._show_verdict(outcome)
        self.findings.show_findings(self.result.findings if self.result else ())
        self._list_causes()
        self._choose(0)

    def _show_verdict(self, result: Answer) -> None:
        apart = words.degrees(math.radians(result.angle_deg))
        over = f", root mean square over {result.count} pairs" if result.count > 1 else ""
        if isinstance(result, Explanation) and result.before:
            over = " (root mean square)"  # the pairs of tracks are counted beside their names
        if not result.causes:
            title = "Nothing fits"
        elif result.ambiguous:
            title = "Ambiguous"
        elif isinstance(result, Explanation):
            title = words.headline(result.causes[0].kinds, result.causes[0].verdict, *result.conventions)
        else:
            title = ": ".join(filter(None, (words.title(result.causes[0].kinds), result.causes[0].detail)))
        text = f"{apart} apart as given{over}. {result.advice}".strip()
        self.verdict.show_message(title, text, "warning" if result.advice else "accent")

    def _list_causes(self) -> None:
        for old in self._cause_buttons:
            old.hide()
            old.deleteLater()
        self._cause_buttons = []
        result = self.result
        causes: tuple[AnyCause, ...] = result.causes if result else ()
        for index, cause in enumerate(causes):
            picture, detail = None, cause.detail
            if isinstance(result, Explanation):
                a, b = result.pair(0, result.causes[index])
                picture = pictures.thumbnail(self.store, b, result.conventions[1], a)
                if standard := standard_frames(result.causes[index].verdict, *result.conventions):
                    detail = standard.name
            left = f"leaves {words.degrees(math.radians(cause.residual_deg))}"
            title = f"{index + 1}. " + "\n".join(filter(None, (words.title(cause.kinds), detail, left)))
            choice = ChoiceButton(Choice(title, partial(self._choose, index), picture))
            choice.setCheckable(True)
            choice.setAccessibleName(f"Cause {index + 1}")
            self._cause_list.addWidget(choice)
            choice.show()
            self._cause_buttons.append(choice)

    def _choose(self, index: int) -> None:
        causes = self.result.causes if self.result else ()
        self.cause = causes[index] if index < len(causes) else None
        for number, choice in enumerate(self._cause_buttons):
            choice.setChecked(number == index)
        self.message.setText(self.cause.message if self.cause else "")
        self.show_cause()

    @property
    def pose_name(self) -> str:
        name = "B with the fix" if self.cause else "B"
        return f"pair {self.pair_index + 1}'s {name}" if self.result and self.result.count > 1 else name

    def pose(self) -> Pose:
        """B, as the chosen cause's fix leaves it."""
        if self.result is None:
            raise Refused("empty", "There is no pose yet: Explain needs both A and B.")
        if not isinstance(self.result, Explanation):
            raise Refused("empty", "A direction is not a pose. The turn from A to B has its own Copy button.")
        given = self.result.pose_of_b(self.pair_index, self.cause)
        return AxisChange.between(self.result.b.samples.convention, self.store.document.shown).pose(given)
