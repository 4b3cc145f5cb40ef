from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import bestsubset_teach as bt
from bestsubset_teach.exercises.key import fill_in


def test_answers_replace_blanks_follow_choices_and_respect_seeds():
    lesson = new_notebook(
        cells=[
            new_code_cell('q = bt.exercise("piq-claim")\nq'),
            new_code_cell('q = bt.exercise("count-models", seed="Ana")\nq'),
            new_markdown_cell("q.check(...)"),
            new_code_cell("q.check(...)"),
        ]
    )
    before = deepcopy(lesson)
    key = fill_in(lesson)
    nbformat.validate(key)
    assert lesson == before
    sources = [cell.source for cell in key.cells]
    assert sources[3] == "q.check(...)"
    assert eval(sources[1], {"q": bt.exercise("piq-claim")}).status == "correct"
    assert eval(sources[4], {"q": bt.exercise("count-models", seed="Ana")}).status == "correct"
    assert [cell.source for cell in fill_in(key).cells] == sources
