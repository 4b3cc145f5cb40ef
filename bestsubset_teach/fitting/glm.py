"""Logistic and Poisson models: deviance and held-out deviance for a block."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Models
from ..criteria import Statistics
from ..design import Rows
from ..families import Family
from ..kernels.linear import Vectors, column_lists, orthonormal_recipes
from ..kernels.newton import Maximum, Outcome, approach, combine, maximise
from .base import Fitter
from .fits import NOT_CONVERGED, OK, SEPARATED, Block, Fits

CELLS = 2**18  # numbers in one batch of models' columns: about what the processor's cache holds


class GLMFitter(Fitter):
    """Each model is fitted in an orthonormal basis of its own columns.

    So scaling and near dependence cost no accuracy, and an aliased column is simply zero.
    """

    def __init__(self, rows: Rows, owner: Ints, fold_of: Ints | None, family: Family) -> None:
        super().__init__(rows, owner, fold_of)
        self.family = family
        self.outcome = Outcome(family, rows.y, rows.w, rows.offset)
        self.Z = self._standardised(rows)

    def _standardised(self, rows: Rows) -> Floats:
        """The columns as rows, with zeros last for padding."""
        Z = np.ascontiguousarray(self.triangle.standardise(rows.X, rows.y).T)
        Z[-1] = 0
        return Z

    @cached_property
    def constants(self) -> Statistics:
        y, w = self.rows.y, self.rows.w
        perfect = float(w @ self.family.perfect(y)) + self.family.constant(y, w)
        return Statistics(len(y), np.zeros(0, int), np.zeros(0), False, perfect)

    def heads_per_block(self, columns: int, tail: int, extra: str | None) -> int:
        return max(1, min(1024, 8 * CELLS // (len(self.rows) * (columns + 1))))

    def fit(self, block: Block) -> Fits:
        found, _, k = self._solve(block.heads, 1e-11, self._guide)
        status = np.where(found.separated, SEPARATED, OK)
        status[np.isnan(found.deviance)] = NOT_CONVERGED
        return self._fits(block.heads, k, found.deviance, status)

    def linear_predictor(self, model: np.ndarray) -> tuple[Floats, Maximum]:
        """One model's fit on the scale of the link."""
        found, recipes, _ = self._solve(model[None], 1e-18, None)
        basis = self._basis(recipes, column_lists(model[None, self.owner]), self.Z)
        with np.errstate(invalid="ignore"):
            return combine(found.beta, basis)[0] + self.rows.offset, found

    @cached_property
    def _guide(self) -> Floats | None:
        """The full model's linear predictor, which its submodels start by imitating."""
        if len(self.owner) + 1 >= len(self.rows) or len(self.owner) > 60:
            return None
        eta, found = self.linear_predictor(np.ones(len(self.widths), bool))
        return None if found.separated[0] or np.isnan(found.deviance[0]) else eta - self.rows.offset

    def held_out(self, fold: int, block: Block) -> Floats:
        test = self.rows[self.fold_of == fold]
        train = GLMFitter(self.rows[self.fold_of != fold], self.owner, None, self.family)
        found, recipes, _ = train._solve(block.heads, 1e-15, train._guide)
        columns, Z = column_lists(block.heads[:, self.owner]), train._standardised(test)
        basis = train._basis(recipes, columns, Z)
        eta = combine(found.beta, basis) + test.offset

        def deviance(eta: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return 2 * (self.family.perfect(test.y) - self.family.kernel(test.y, eta)) @ test.w

        # A separated fit runs off to infinity. If a held-out row loses by that, it loses all.
        loss, further = deviance(eta), deviance(eta + combine(found.drift, basis))
        loss[found.separated & (further > loss + 1e-3)] = np.inf
        loss[np.isnan(found.deviance)] = np.nan
        if not train.triangle.full_rank:
            batch = Vectors.start(train.triangle.R, columns, Z.T)
            for _ in range(columns.shape[1]):
                batch = batch.take()
            loss[np.isnan(batch.slack).any(axis=1)] = np.nan
        return loss

    def _basis(self, recipes: Floats, columns: Ints, Z: Floats) -> Floats:
        """(model, column, row), with the intercept first."""
        basis = np.empty((len(columns), 1 + columns.shape[1], Z.shape[1]))
        basis[:, 0] = 1 / np.sqrt(self.rows.w.sum())
        np.matmul(recipes, Z[columns], out=basis[:, 1:])
        return basis

    def _solve(
        self, models: Models, tol: float, guide: Floats | None
    ) -> tuple[Maximum, Floats, Ints]:
        """The maxima, the recipes for the bases that they are in, and each model's k."""
        columns = column_lists(models[:, self.owner])
        recipes, independent = orthonormal_recipes(self.triangle.R, columns)
        y, w, offset = self.rows.y, self.rows.w, self.rows.offset
        null = np.zeros(1 + columns.shape[1])
        mean = np.array((w @ y + 0.05) / (w.sum() + 0.1))  # strictly between the extremes
        null[0] = (self.family.link(mean) - w @ offset / w.sum()) * np.sqrt(w.sum())
        step, found = max(1, CELLS // (len(y) * len(null))), []
        with np.errstate(all="ignore"):
            for i in range(0, len(models), step):
                basis = self._basis(recipes[i : i + step], columns[i : i + step], self.Z)
                beta = np.tile(null, (len(basis), 1)) if guide is None else basis @ (w * guide)
                beta = approach(basis, beta, self.outcome)
                found.append(maximise(basis, beta, null, self.outcome, tol))
        return Maximum(*map(np.concatenate, zip(*found))), recipes, 1 + independent.sum(axis=1)
