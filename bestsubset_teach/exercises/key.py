"""The lecturer's key: a lesson with every exercise solved."""

import ast
import re
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from .bank import exercise

OPENS = re.compile(r"""^(\w+) = bt\.exercise\(["']([\w-]+)["'](?:, seed=(.+?))?\)""", re.MULTILINE)


def fill_in(notebook: NotebookNode) -> NotebookNode:
    """A copy of `notebook`, not yet run, in which each exercise is followed by its solution.

    A cell with `q = bt.exercise("name")` opens an exercise. The next cell that calls `q.check` is
    replaced by the right answer. Where there is none (a choice is clicked), one is added.
    """
    key = deepcopy(notebook)
    for opening in [cell for cell in key.cells if cell.cell_type == "code"]:
        opening.outputs, opening.execution_count = [], None
        for variable, name, seed in OPENS.findall(opening.source):
            solved = exercise(name, seed=ast.literal_eval(seed) if seed else None)
            answer_cell(key.cells, opening, variable).source = solved.answer_code(variable)
    return key


def answer_cell(cells: list[NotebookNode], opening: NotebookNode, variable: str) -> NotebookNode:
    after = cells.index(opening) + 1
    for cell in (cell for cell in cells[after:] if cell.cell_type == "code"):
        if any(opened == variable for opened, _, _ in OPENS.findall(cell.source)):
            break
        if re.search(rf"^{variable}\.check\(", cell.source, re.MULTILINE):
            return cell
    cells.insert(after, new_code_cell())
    return cells[after]
