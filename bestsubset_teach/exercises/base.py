"""What all exercises share: checking, hints, the solution and the tally."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Any

import pandas as pd

from ..display import Sheet
from ..errors import InputError, counted
from .messages import CORRECT, INCORRECT, NOT_ATTEMPTED, Message, Outcome, Part
from .reading import is_blank

# By name and question, not by object, so that running a question's cell again forgets nothing.
_progress: dict[tuple[str, str], Outcome] = {}


class Exercise(ABC):
    """A question with its answer, the mistakes to expect, hints and a worked solution.

    `mistakes` maps each likely wrong answer to the feedback it earns. `working` explains the right
    answer. `exhibit` is a table to show under the question.
    """

    wanted = "your answer"

    def __init__(
        self,
        question: str,
        answer: Any,
        *,
        mistakes: Mapping[Any, str] | None = None,
        hints: Sequence[str] = (),
        working: str = "",
        exhibit: Part | None = None,
    ) -> None:
        self.name = shorten(question, 60, placeholder="…")
        self.heading = "Exercise"
        self.question = question
        self.answer = answer
        self.mistakes = dict(mistakes or {})
        self.hints = [hints] if isinstance(hints, str) else list(hints)
        self.working = working
        self.exhibit = exhibit
        self._hints_given = 0
        if not self._matches(self._read(answer), answer):
            raise InputError(f"The answer {answer!r} does not pass its own check.")
        for mistake in self.mistakes:
            if self._matches(self._read(mistake), answer):
                raise InputError(f"The mistake {mistake!r} would be marked as the right answer.")

    def check(self, answer: object = ..., *more: object) -> Outcome:
        """Say whether `answer` is right and, if it is not, what probably went wrong."""
        try:
            blank = is_blank(answer) and not more
            outcome = self._blank() if blank else self._judge((answer, *more) if more else answer)
        except InputError as error:
            outcome = Outcome(INCORRECT, str(error))
        if not _progress.get((self.name, self.question)):  # once solved, it stays solved
            _progress[self.name, self.question] = outcome
        return outcome

    def hint(self) -> Message:
        """One more hint than last time."""
        if not self.hints:
            return Message("No hints", ["This exercise has none. The solution shows the working."])
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        given = self.hints[: self._hints_given]
        return Message(f"Hint {len(given)} of {len(self.hints)}", given)

    def solution(self) -> Message:
        """The answer, and how to reach it."""
        return Message("Solution", [self._answer_in_words(), self.working])

    def answer_code(self, variable: str) -> str:
        """A notebook cell that solves the exercise held in `variable`."""
        return f"{variable}.check({self.answer!r})"

    def __repr__(self) -> str:
        return repr(self._statement())

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from .card import card

        _progress.setdefault((self.name, self.question), self._blank())
        # The HTML is what a reader sees where there is no kernel to run the buttons.
        still = {"text/plain": repr(self), "text/html": self._statement()._repr_html_()}
        return card(self)._repr_mimebundle_() | still

    def _statement(self) -> Message:
        return Message(self.heading, [self.question, self.exhibit])

    def _blank(self) -> Outcome:
        return Outcome(NOT_ATTEMPTED, f"Replace the `...` with {self.wanted}, then run the cell.")

    def _judge(self, answer: object) -> Outcome:
        given = self._read(answer)
        if self._matches(given, self.answer):
            return Outcome(CORRECT, self.working)
        for mistake, feedback in self.mistakes.items():
            if self._matches(given, mistake):
                return Outcome(INCORRECT, feedback)
        return Outcome(INCORRECT, self._diagnose(given))

    @abstractmethod
    def _read(self, answer: object) -> Any:
        """The answer in a standard form. An InputError says why it cannot be read."""

    def _matches(self, given: Any, known: Any) -> bool:
        """Whether an answer, already read, is the known answer or mistake."""
        return bool(given == self._read(known))

    def _diagnose(self, given: Any) -> str:
        """Feedback on a wrong answer that the author did not foresee."""
        return "That is not it. A hint may help."

    def _answer_in_words(self) -> str:
        return str(self.answer)


def tally() -> Sheet:
    """The exercises opened since the kernel started, and which of them are solved."""
    if not _progress:
        return Sheet("No exercises opened yet", notes=["Run the lesson's cells from the top."])
    solved = sum(outcome.status == CORRECT for outcome in _progress.values())
    rows = [(name, outcome.heading) for (name, _), outcome in _progress.items()]
    table = pd.DataFrame(rows, columns=["exercise", "so far"])
    return Sheet(f"Solved {solved} of {counted(len(rows), 'exercise')}", table)
