"""How numbers, models and small tables are shown, in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import fill

import numpy as np
import pandas as pd

MOST_ROWS = 128


def label(terms: Iterable[str]) -> str:
    """A model's name."""
    return " + ".join(terms) or "(intercept only)"


def number(x: float, decimals: int = 4) -> str:
    """A score to four decimals (two from 10,000 up), without trailing zeros."""
    if np.isnan(x):
        return "undefined"
    if x != 0 and not 1e-3 <= abs(x) < 1e15:
        return f"{x:.3g}"
    text = f"{x + 0.0:,.{decimals if abs(x) < 1e4 else min(decimals, 2)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _cells(column: pd.Series) -> list[str]:
    """A column as text. Decimal points line up where the sizes allow it."""
    if column.dtype.kind != "f":
        return [label(cell) if isinstance(cell, tuple) else _cell(cell) for cell in column]
    largest = column.abs().max()
    if (column.dropna() % 0.5 == 0).all() or not 1e-2 <= largest < 1e4:
        return ["–" if np.isnan(x) else number(x) for x in column]
    return ["–" if np.isnan(x) else f"{round(x, 4) + 0.0:,.4f}" for x in column]


def _cell(cell: object) -> str:
    if isinstance(cell, float):
        return number(cell)
    if cell is None:
        return "–"
    return f"{cell:,}" if type(cell) is int else str(cell)


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """A title, a table and some notes. `table` holds the unrounded numbers."""

    title: str
    table: pd.DataFrame | None = None
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return 0 if self.table is None else len(self.table)

    def _columns(self) -> list[tuple[list[str], bool]]:
        """Each column's heading and cells, and whether it holds numbers."""
        if self.table is None or self.table.empty:
            return []
        return [
            ([str(name), *_cells(column)], all(isinstance(x, int | float) for x in column))
            for name, column in self.table.head(MOST_ROWS).items()
        ]

    def _notes(self) -> list[str]:
        cut = f"The first {MOST_ROWS} of {len(self):,} rows are shown; .table has them all."
        return [cut] * (len(self) > MOST_ROWS) + list(self.notes)

    def __repr__(self) -> str:
        padded = []
        for cells, numeric in self._columns():
            width = max(map(len, cells))
            padded.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
        table = "\n".join("  ".join(row).rstrip() for row in zip(*padded))
        notes = "\n".join(fill(note, 100, break_on_hyphens=False) for note in self._notes())
        return "\n\n".join(filter(None, [fill(self.title, 100), table, notes]))

    def _repr_html_(self) -> str:
        columns = [
            [
                f'<{tag} style="text-align:{"right" if numeric else "left"}">{escape(cell)}</{tag}>'
                for tag, cell in zip(["th"] + ["td"] * len(cells), cells)
            ]
            for cells, numeric in self._columns()
        ]
        rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*columns)]
        table = rows and (
            f'<table style="margin-left:0"><thead>{rows[0]}</thead>'
            f"<tbody>{''.join(rows[1:])}</tbody></table>"
        )
        notes = "".join(f'<p style="margin:0.3em 0">{escape(note)}</p>' for note in self._notes())
        title = self.title and f"<p><b>{escape(self.title)}</b></p>"
        # The classes stop MathJax from reading dollar signs in a column's name as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">'
            f"{title}{table or ''}{notes}</div>"
        )


class Shown:
    """Gives a class the display of its `_sheet()`."""

    def _sheet(self) -> Sheet:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self._sheet())

    def _repr_html_(self) -> str:
        return self._sheet()._repr_html_()
