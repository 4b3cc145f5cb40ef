"""What an exercise says, as plain text and as HTML.

Text is shown as typed, except that a blank line starts a paragraph and `backticks` mark code.
"""

import re
from collections.abc import Iterable
from html import escape

from ..display import Sheet

CORRECT, INCORRECT, NOT_ATTEMPTED = "correct", "incorrect", "not attempted"
BLUE, GREEN, ORANGE, GREY = "#0072b2", "#009e73", "#d55e00", "#888888"
LOOKS = {
    CORRECT: ("✓ Correct", GREEN),
    INCORRECT: ("✗ Not yet", ORANGE),
    NOT_ATTEMPTED: ("○ Not attempted", GREY),
}


class Verbatim(str):
    """Text whose lines and spaces matter, such as source code."""


Part = str | Sheet


def as_html(part: Part) -> str:
    if isinstance(part, Sheet):
        return part._repr_html_()
    if isinstance(part, Verbatim):
        return f'<pre style="margin:0.5em 0">{escape(part)}</pre>'
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(part, quote=False))
    return "".join(f'<p style="margin:0.4em 0">{each}</p>' for each in text.split("\n\n"))


class Message:
    """A heading, then paragraphs and tables."""

    def __init__(self, heading: str, parts: Iterable[Part | None], colour: str = BLUE) -> None:
        self.heading = heading
        self.parts = [part for part in parts if part not in (None, "")]
        self.colour = colour

    def __repr__(self) -> str:
        return "\n".join([self.heading, *map(str, self.parts)])

    def _repr_html_(self) -> str:
        style = (
            f"border-left:4px solid {self.colour};background:{self.colour}14;"
            "padding:0.5em 0.9em;max-width:52em;line-height:1.5"
        )
        body = "".join(as_html(part) for part in self.parts if part is not None)
        heading = f"<b>{escape(self.heading)}</b>"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{heading}{body}</div>'


class Outcome(Message):
    """The verdict on one answer. `status` is "correct", "incorrect" or "not attempted"."""

    def __init__(self, status: str, *parts: Part, heading: str = "") -> None:
        usual_heading, colour = LOOKS[status]
        super().__init__(heading or usual_heading, parts, BLUE if heading else colour)
        self.status = status

    @property
    def feedback(self) -> str:
        return "\n".join(map(str, self.parts))

    def __bool__(self) -> bool:
        return self.status == CORRECT
