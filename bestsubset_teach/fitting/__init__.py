"""Fitting blocks of models to one set of rows."""

from ..arrays import Ints
from ..design.build import Rows
from ..families import GLMS
from .base import Fitter
from .glm import GLMFitter
from .linear import LinearFitter


def make_fitter(family: str, rows: Rows, owner: Ints, fold_of: Ints | None = None) -> Fitter:
    if family == "gaussian":
        return LinearFitter(rows, owner, fold_of)
    return GLMFitter(rows, owner, fold_of, GLMS[family])
