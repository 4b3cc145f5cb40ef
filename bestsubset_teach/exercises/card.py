"""An exercise on screen: the question, options to click, and buttons for help."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from .base import Exercise
from .kinds import Choice
from .messages import Message

# A button's own style keeps its text to one centred line, and options are sentences.
STYLE = """<style>
.bt-card .widget-html-content {font-size: var(--jp-content-font-size1, 14px); min-width: 0}
.bt-card .bt-option {white-space: normal; text-align: left; line-height: 1.4; padding: 6px 10px;
  font-size: var(--jp-content-font-size1, 14px); max-width: 54em; box-sizing: border-box;
  background: none; border: 1px solid #8888; border-radius: 6px}
.bt-card table {border-collapse: collapse}
.bt-card th, .bt-card td {padding: 0.15em 0.7em; border-bottom: 1px solid #8884}
</style>"""


def card(exercise: Exercise) -> w.VBox:
    reply = w.HTML()
    options: list[w.Button] = []

    def button(text: str, respond: Callable[[], Message]) -> w.Button:
        def show(pressed: w.Button) -> None:
            reply.value = f'<div role="status">{respond()._repr_html_()}</div>'
            if pressed in options:
                for option in options:
                    option.style.font_weight = "bold" if option is pressed else "normal"

        made = w.Button(description=text)
        made.on_click(show)
        return made

    if isinstance(exercise, Choice):
        for letter, text in exercise.options.items():
            option = button(f"({letter}) {text}", partial(exercise.check, letter))
            option.layout = w.Layout(width="auto", height="auto")
            options.append(option.add_class("bt-option"))
    helps = [button("Hint", exercise.hint)] if exercise.hints else []
    helps.append(button("Solution", exercise.solution))
    question = Message(exercise.heading, [exercise.question, exercise.exhibit])
    box = w.VBox([w.HTML(STYLE + question._repr_html_()), *options, w.HBox(helps), reply])
    return box.add_class("bt-card")
