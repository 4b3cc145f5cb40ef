"""Whole terms, hierarchy and size limits, in the form that a pruned search needs."""

from functools import reduce
from operator import or_

import numpy as np

from ..arrays import Bools, Floats, Ints, Models
from ..space import ModelSpace


class Rules:
    """`owner` gives the term of each column. The search sees columns, and the rules see terms."""

    def __init__(self, space: ModelSpace, owner: Ints) -> None:
        self.min_size, self.max_size, self.n_terms = (
            space.min_size,
            space.max_size,
            len(space.terms),
        )
        self.widths = np.bincount(owner, minlength=self.n_terms)
        self.has_factors, self.has_parents = len(owner) > self.n_terms, any(space.parents)
        self.is_parent = np.zeros((self.n_terms, self.n_terms))  # [parent, child]
        for term, parents in enumerate(space.parents):
            self.is_parent[parents, term] = 1
        self.needs = self.is_parent.sum(axis=0)
        if space.hierarchy == "weak":
            self.needs = np.minimum(self.needs, 1)
        self.possible_k = self._possible_k(space.forced)

    def _possible_k(self, forced: Bools) -> Bools:
        """With factors or size limits, some values of k have no model, and need no search."""
        totals = [0] * (self.n_terms + 1)  # bit k of totals[r] says that some r terms give k
        totals[forced.sum()] = 2 << int(self.widths[forced].sum())
        for width in self.widths[~forced].tolist():
            totals[1:] = [same | fewer << width for same, fewer in zip(totals[1:], totals)]
        allowed = reduce(or_, totals[self.min_size : self.max_size + 1])
        return np.array([allowed >> k & 1 for k in range(self.widths.sum() + 2)], bool)

    def orphans(self, models: Models) -> Models:
        """The terms of each model that lack the parents they need."""
        return models & (models @ self.is_parent < self.needs)

    def without_orphans(self, models: Models) -> Models:
        """The largest part of each model that obeys the hierarchy."""
        while self.has_parents and (orphans := self.orphans(models)).any():
            models = models & ~orphans
        return models

    def by_term(self, terms: Ints, values: Floats | Bools) -> Floats:
        """Add up each row's values, one for each column, into one for each term."""
        cells = terms + self.n_terms * np.arange(len(terms))[:, None]
        sums = np.bincount(cells.ravel(), values.ravel(), len(terms) * self.n_terms)
        return sums.reshape(-1, self.n_terms)

    def pooled(self, terms: Ints, values: Floats) -> Floats:
        """Give each column of a factor their mean value, as they come and go together."""
        if not self.has_factors:
            return values
        return pick(self.by_term(terms, values) / self.widths, terms)

    def priorities(self, terms: Ints, worth: Floats) -> Floats:
        """Each column's worth, made equal within a term, and greater in a parent than its child."""
        if not self.has_parents:
            return self.pooled(terms, worth)
        total = inherited = self.by_term(terms, worth) / self.widths + 1e-30
        while (inherited := 1.01 * inherited @ self.is_parent.T).any():
            total = total + inherited
        return pick(total, terms)


def pick(table: np.ndarray, places: Ints) -> np.ndarray:
    """From each row of the table, the entries at that row's places."""
    return table[np.arange(len(table))[:, None], places]
