"""A batch of branches, and the linear algebra that carries them from parent to child."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Models


@dataclass
class Branches:
    """A branch is every model made of its fixed terms and at least one of its free ones."""

    fixed: Models
    k: Ints
    terms: Ints
    free: Bools
    floor: Floats
    inverse: Floats
    cross: Floats


def diagonal(matrices: Floats) -> Floats:
    """The diagonal of each matrix, as a view that can be written to."""
    return np.einsum("nii->ni", matrices)


def reordered(rows: Ints, order: Ints, *stacks: Floats) -> list[Floats]:
    """From each stack, some matrices with their columns in a new order and the response last."""
    size = stacks[0].shape[1]
    order = np.column_stack([order, np.full(len(rows), size - 1)])
    cells = ((rows[:, None] * size + order) * size)[:, :, None] + order[:, None, :]
    return [stack.take(cells) for stack in stacks]


def drop_columns(inverse: Floats, leaving: Bools) -> None:
    """Take columns out of each largest model, in place, by a step of Gaussian elimination each."""
    leaving = leaving.copy()
    while len(rows := np.flatnonzero(leaving.any(axis=1))):
        place = leaving[rows].argmax(axis=1)
        leaving[rows, place] = False
        column = inverse[rows, place] / np.sqrt(inverse[rows, place, place])[:, None]
        inverse[rows if len(rows) < len(inverse) else slice(None)] -= np.einsum(
            "ni,nj->nij", column, column
        )


def cross_products(factor: Floats, free: Bools) -> Floats:
    factor[:, :-1][~free] = 0
    cross = factor @ np.ascontiguousarray(factor.transpose(0, 2, 1))
    diagonal(cross)[:, :-1] += ~free
    return cross
