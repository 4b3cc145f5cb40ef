"""The workbench: from a file to a report without code, and the code that would have done it."""

from contextlib import redirect_stderr
from pathlib import Path

import ipywidgets as ui
import pandas as pd

from ...cost import duration
from ...errors import counted
from ...result import Result
from ...variables import spelt
from ..base import Widget, row, styled
from ..cost import Progress
from ..explorer import Explorer
from ..markup import Html, join, note, table, tag
from ..toggles import one_of
from .form import Form
from .recipe import NBEST, Recipe
from .source import Source, Table

CSS = (Path(__file__).parent / "style.css").read_text(encoding="utf-8")
VIEWS = {"form": "Set up", "rows": "Rows", "explorer": "Explore", "report": "Report and code"}


class Workbench(Widget):
    """Upload a file or pick a dataset, define the search, see its cost, run it and report it.

    It opens on `data`: a bundled dataset's name, or a DataFrame. After a search, `.result` is the
    Result and `.code` the Python that repeats it. Changing a choice clears both.
    """

    summary = "The workbench"

    def __init__(self, data: str | pd.DataFrame = "credit") -> None:
        super().__init__()
        self.recipe: Recipe | None = None
        self.explorer: Explorer | None = None
        self.view = self.watch(one_of(VIEWS, "form"))
        self.source, self.form = Source(self, data), Form(self)
        self.search = styled(self.button("Search", self._search), "primary")
        self.plan, self.notes = styled(ui.HTML(), "plan"), styled(ui.HTML(), "notes")
        self.page = ui.HTML()
        self._top = row(self.view, self.reset_button)
        self._bottom = styled(row(self.search, self.plan), "launch")
        self.children = [styled(ui.HTML(f"<style>{CSS}</style>"), "style"), *self.children]
        styled(self, "workbench")
        self.act()

    @property
    def result(self) -> Result | None:
        return self.explorer and self.explorer.result

    @property
    def code(self) -> str | None:
        if self.recipe is None or self.explorer is None:
            return None
        return self.recipe.code(self.explorer.criterion)

    def forget(self) -> None:
        self.form.forget()
        self._follow(None)

    def refresh(self) -> None:
        shown: list[ui.Widget] = [self.source]  # all there is if the file cannot be read
        recipe, self.search.disabled, self.plan.value = None, True, ""
        try:
            chosen = self.source.table()
            self.notes.value = note(
                " ".join([f"{counted(len(chosen.data), 'row')}.", *chosen.notes])
            )
            if self.view.value == "rows":
                self.page.value = _preview(chosen)
                shown += [self.notes, self.page]
            try:
                recipe = self.form.recipe(chosen)
            finally:
                if self.view.value != "rows" and self.form.table is chosen:
                    shown += [self.notes, self.form, self._bottom]
        finally:
            self._follow(recipe)
            self.frame.children = [self._top, *(self._outcome() or shown), self.problem]
        assert self.recipe is not None
        self.plan.value = _plan(self.recipe)
        self.recipe.check()
        self.search.disabled = False

    def _follow(self, recipe: Recipe | None) -> None:
        """Drop the result as soon as the controls describe another search."""
        if not (
            recipe and self.recipe and recipe == self.recipe and recipe.data is self.recipe.data
        ):
            if self.explorer:
                _close(self.explorer)
            self.recipe, self.explorer = recipe, None

    def _outcome(self) -> list[ui.Widget]:
        if self.view.value in ("form", "rows"):
            return []
        if self.explorer is None:
            self.page.value = note("Nothing yet: set up a search, and press Search.")
        elif self.view.value == "explorer":
            return [self.explorer]
        else:
            self.page.value = ""
            with self.guarded():
                report = self.explorer.result.report(self.explorer.criterion)
                self.page.value = tag(
                    "div",
                    tag("div", tag("h3", "For your report"), tag("p", str(report))),
                    tag("div", tag("h3", "To repeat this search"), tag("pre", self.code)),
                    kind="report",
                )
        return [self.page]

    def _search(self) -> None:
        def show(progress: str) -> None:
            self.plan.value = join(progress)

        if self.recipe and not self.explorer:  # a double click searches once
            self.search.disabled = True
            show("Searching…")
            with redirect_stderr(Progress(show)):  # type: ignore[type-var]
                result, criterion = self.recipe.run(), self.recipe.criterion
                self.explorer = Explorer(result, criterion=criterion, terms=result.best(criterion))
        if self.explorer:
            self.view.value = "explorer"


def _plan(recipe: Recipe) -> Html:
    count = tag("b", counted(recipe.time.n_models, "model"))
    time = "under a second" if recipe.seconds < 1 else f"about {duration(recipe.seconds)}"
    if recipe.prunes:
        return join(count, f": {time} to fit them all, so the search will prune.")
    if recipe.keeps_all or recipe.too_slow:
        return join(count, f": {time}.")
    return join(count, f": {time}, keeping only the {NBEST} best.")


def _preview(chosen: Table) -> Html:
    first = chosen.data.head(10).astype(object)
    rows = first.where(first.notna(), "").map(spelt).to_numpy().tolist()
    return tag("div", table(list(first), rows), kind="preview")


def _close(widget: ui.Widget) -> None:
    """ipywidgets holds on to every widget until it is closed, and an explorer holds its result."""
    if widget.comm is not None:
        widget.close()
        for part in [*vars(widget).values(), *getattr(widget, "children", ())]:
            if isinstance(part, ui.Widget):
                _close(part)
