"""The five kinds of exercise. Each knows how to read, compare and diagnose its own answers."""

import inspect
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from hashlib import sha256
from numbers import Real
from string import ascii_lowercase
from textwrap import dedent, wrap
from typing import Any

import numpy as np

from ..display import label
from ..errors import InputError, counted, listing
from .base import Exercise
from .messages import CORRECT, INCORRECT, NOT_ATTEMPTED, Message, Outcome, Part, Verbatim
from .reading import described, read_number, read_terms

CARET = "In Python `^` is not a power. Write `2**3` for 2 × 2 × 2."


class Number(Exercise):
    """The answer is a number: exact, or right to at least `decimals` places if that is given."""

    wanted = "a number, or a calculation"

    def __init__(
        self,
        question: str,
        answer: float,
        *,
        decimals: int | None = None,
        mistakes: Mapping[Any, str] | None = None,
        hints: Sequence[str] = (),
        working: str = "",
        exhibit: Part | None = None,
    ) -> None:
        self.decimals = decimals
        if decimals is not None:
            places = counted(decimals, "decimal place") if decimals else "the nearest whole number"
            question += f" You may round to {places}."
        super().__init__(
            question, answer, mistakes=mistakes, hints=hints, working=working, exhibit=exhibit
        )

    def answer_code(self, variable: str) -> str:
        return f"{variable}.check({self._answer_in_words().replace(',', '')})"

    def _read(self, answer: object) -> float:
        return read_number(answer)

    def _matches(self, given: float, known: Any) -> bool:
        # A little over half a unit, for answers worked out from a table's rounded figures.
        slack = 0 if self.decimals is None else 0.52 * 10.0**-self.decimals
        return math.isclose(given, read_number(known), rel_tol=1e-14, abs_tol=slack)

    def _diagnose(self, given: float) -> str:
        answer = read_number(self.answer)
        if not math.isfinite(given):
            return f"Your calculation gave {given}. Look for a division by zero or a missing value."
        if self._matches(-given, answer):
            return "The size is right, but the sign is not."
        if self.decimals and self._matches(given / 100, answer):
            return "That is 100 times too large. Give a proportion, not a percentage."
        if self.decimals is not None and abs(given - answer) < 5 * 10.0**-self.decimals:
            return "Close. Keep all the digits as you work, and round only at the end."
        return f"{given:,.10g} is too {'high' if given > answer else 'low'}. A hint may help."

    def _answer_in_words(self) -> str:
        digits = ".15g" if self.decimals is None else f".{self.decimals}f"
        return f"{read_number(self.answer):,{digits}}"


class Terms(Exercise):
    """The answer is a model: some of the `candidates`, in any order and letter case."""

    wanted = "the terms, joined by `+` and inside one pair of quotes"

    def __init__(
        self,
        question: str,
        answer: object,
        *,
        candidates: Sequence[str],
        mistakes: Mapping[Any, str] | None = None,
        hints: Sequence[str] = (),
        working: str = "",
        exhibit: Part | None = None,
    ) -> None:
        self.candidates = tuple(candidates)
        terms = self._read(answer)
        super().__init__(
            question, terms, mistakes=mistakes, hints=hints, working=working, exhibit=exhibit
        )

    def answer_code(self, variable: str) -> str:
        return f"{variable}.check({json.dumps(self.answer, ensure_ascii=False)})"

    def _read(self, answer: object) -> tuple[str, ...]:
        return read_terms(answer, self.candidates)

    def _diagnose(self, given: tuple[str, ...]) -> str:
        missing, extra = len({*self.answer} - {*given}), len({*given} - {*self.answer})
        faults = [f"lacks {counted(missing, 'term')}"] if missing else []
        faults += [f"has {counted(extra, 'term')} that should not be there"] if extra else []
        return f"You gave {label(given)}. That {listing(faults)}."

    def _answer_in_words(self) -> str:
        return label(self.answer)


class Choice(Exercise):
    """The options are the answer and the `mistakes`, in an order that gives nothing away."""

    @property
    def options(self) -> dict[str, str]:
        """The options by letter. The order is the same on every machine and in every run."""
        texts = [self.answer, *self.mistakes]
        texts.sort(key=lambda text: sha256(f"{self.question} {text}".encode()).digest())
        return dict(zip(ascii_lowercase, texts))

    def answer_code(self, variable: str) -> str:
        return f'{variable}.check("{self._read(self.answer)}")'

    def _statement(self) -> Message:
        options = [f"({letter}) {text}" for letter, text in self.options.items()]
        return Message(self.heading, [self.question, self.exhibit, *options])

    def _blank(self) -> Outcome:
        return Outcome(NOT_ATTEMPTED, 'Click an option, or give its letter: `.check("a")`.')

    def _judge(self, answer: object) -> Outcome:
        letter = self._letter(answer)
        return super()._judge(self.options[letter] if letter else answer)

    def _letter(self, answer: object) -> str:
        letter = answer.strip("(). ").lower() if isinstance(answer, str) else ""
        return letter if letter in self.options else ""

    def _read(self, answer: object) -> str:
        for letter, text in self.options.items():
            if isinstance(answer, Real) and answer == text:
                return letter
            if (
                isinstance(answer, str)
                and str(text).strip(".").lower() == answer.strip(". ").lower()
            ):
                return letter
        letters = ", ".join(f'"{letter}"' for letter in self.options)
        raise InputError(f"Give one letter, in quotes: {letters}. You gave {described(answer)}.")

    def _answer_in_words(self) -> str:
        return f"({self._read(self.answer)}) {self.answer}"


class Function(Exercise):
    """The answer is a function. `cases` holds pairs of (arguments, what it should return).

    Each mistake is a function too, and is recognised by returning what the learner's does.
    """

    wanted = "what the function should return"

    def __init__(
        self,
        question: str,
        answer: Callable[..., Any],
        *,
        cases: Sequence[tuple[tuple[Any, ...], Any]],
        mistakes: Mapping[Any, str] | None = None,
        hints: Sequence[str] = (),
        working: str = "",
    ) -> None:
        self.cases = list(cases)
        self.parameters = list(inspect.signature(answer).parameters)
        super().__init__(question, answer, mistakes=mistakes, hints=hints, working=working)

    def answer_code(self, variable: str) -> str:
        return f"{self._answer_in_words()}\n\n\n{variable}.check({self.answer.__name__})"

    def _judge(self, answer: object) -> Outcome:
        returned = self._read(answer)
        if all(value is ... for value in returned):
            return self._blank()
        if all(value is None for value in returned):
            return Outcome(NOT_ATTEMPTED, "The function returns nothing yet. End it with `return`.")
        return super()._judge(answer)

    def _read(self, answer: object) -> list[Any]:
        if not callable(answer):
            raise InputError("Pass the function itself: its name, with no quotes or brackets.")
        returned = []
        for arguments, _ in self.cases:
            try:
                returned.append(answer(*deepcopy(arguments)))
            except (Exception, SystemExit) as error:
                problem = f"{type(error).__name__}: {error}"
                if re.search(r"bitwise_xor|for \^:", problem):  # NumPy's words, and Python's
                    raise InputError(CARET) from error
                raise InputError(f"{self._given(arguments)}, it stopped: `{problem}`") from error
        return returned

    def _matches(self, given: list[Any], known: Any) -> bool:
        wanted = [value for _, value in self.cases] if known is self.answer else self._read(known)
        return all(map(agree, given, wanted))

    def _diagnose(self, given: list[Any]) -> str:
        arguments, wanted, value = next(
            (*case, value) for case, value in zip(self.cases, given) if not agree(value, case[1])
        )
        return f"{self._given(arguments)}, it returns {brief(value)} instead of {brief(wanted)}."

    def _given(self, arguments: tuple[Any, ...]) -> str:
        return "With " + listing(f"`{n}={brief(a)}`" for n, a in zip(self.parameters, arguments))

    def _answer_in_words(self) -> str:
        return Verbatim(dedent(inspect.getsource(self.answer)).strip())


def agree(value: Any, wanted: Any) -> bool:
    """Equal, allowing numbers their rounding error."""
    try:
        if np.asarray(wanted).dtype.kind not in "biuf":
            return bool(np.array_equal(value, wanted))
        if np.shape(value) != np.shape(wanted):
            return False
        return bool(np.allclose(value, wanted, rtol=1e-7, atol=1e-9))
    except (TypeError, ValueError, OverflowError):
        return False


def brief(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(brief, value[:6]))}{', …' if len(value) > 6 else ''}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    if value is None or (isinstance(value, int) and abs(value) < 10**20):
        return str(value)
    return described(value)


class Open(Exercise):
    """The answer is a few sentences, which the learner compares with a model answer.

    `points` maps each thing that a good answer says to words that suggest it was said ("tie" also
    finds "ties"). Finding words is not marking, and the feedback says so.
    """

    wanted = "two or three sentences"

    def __init__(
        self,
        question: str,
        answer: str,
        *,
        points: Mapping[str, Sequence[str]],
        hints: Sequence[str] = (),
        exhibit: Part | None = None,
    ) -> None:
        self.points = dict(points)
        super().__init__(question, answer, hints=hints, exhibit=exhibit)

    def answer_code(self, variable: str) -> str:
        lines = wrap(self.answer, 88, drop_whitespace=False)
        quoted = "".join(f"    {json.dumps(line, ensure_ascii=False)}\n" for line in lines)
        return f"{variable}.check(\n{quoted})"

    def _read(self, answer: object) -> str:
        if not isinstance(answer, str) or len(answer.split()) < 6:
            raise InputError(f"Write {self.wanted}, in quotes. Then you will see a model answer.")
        return answer

    def _matches(self, given: str, known: Any) -> bool:
        return not self._unsaid(given)

    def _unsaid(self, text: str) -> list[str]:
        return [
            point
            for point, words in self.points.items()
            if not any(re.search(rf"(?<!\w){re.escape(word)}", text, re.I) for word in words)
        ]

    def _judge(self, answer: object) -> Outcome:
        unsaid = self._unsaid(self._read(answer))
        return Outcome(
            INCORRECT if unsaid else CORRECT,
            f"A model answer: {self.answer}",
            *(
                f"{'? Did you say' if p in unsaid else '✓ You seem to say'} {p}"
                for p in self.points
            ),
            "This check only looks for key words. You are the judge of the reasoning.",
            heading="? Written: a point may be missing" if unsaid else "✓ Written: now compare",
        )
