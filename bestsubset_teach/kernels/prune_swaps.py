"""Local search round the best models so far. The better they are, the more can be pruned."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..space import ModelSpace
from .prune_bounds import pair_gains
from .prune_branches import BATCH
from .shortlist import Shortlist


class Swaps:
    """Tries moving any one or two columns in or out. This only saves time: it proves nothing."""

    def __init__(self, R: Floats, owner: Ints, space: ModelSpace, shortlist: Shortlist) -> None:
        self.R, self.cross, self.owner, self.space = R, R.T @ R, owner, space
        self.shortlist = shortlist
        self.tried: set[bytes] = set()

    def improve(self) -> None:
        """Offer the best neighbours of some models that are new on the shortlist."""
        new = [model for model in self.shortlist.models if model.tobytes() not in self.tried]
        if not (new := new[: 1 + BATCH // self.cross.size]):
            return
        self.tried.update(model.tobytes() for model in new)
        columns = np.array(new)[:, self.owner]
        swept = _sweep(self.cross, columns)
        rss = swept[:, -1:, -1:] - pair_gains(swept)
        places, change = np.arange(len(self.owner)), np.where(columns, -1, 1)
        k = 1 + columns.sum(axis=1)[:, None, None] + change[:, :, None]
        k = k + change[:, None, :] * (places[:, None] != places)
        row, a, b = np.nonzero((rss < self.shortlist.limit[k]) & (places[:, None] <= places))

        columns = columns[row] ^ ((places == a[:, None]) | (places == b[:, None]))
        models = columns[:, np.unique(self.owner, return_index=True)[1]]
        whole = (models[:, self.owner] == columns).all(axis=1)
        rss, k = rss[row, a, b], k[row, a, b]
        ranked = np.flatnonzero(whole & self.space.admits(models))
        ranked = ranked[np.argsort(rss[ranked])]
        best = ranked[np.unique(k[ranked], return_index=True)[1]]
        # Refit by QR, as an RSS that rounding had made too small would push out a true winner.
        fits = (np.linalg.qr(self.R[:, np.append(kept, True)], mode="r") for kept in columns[best])
        self.shortlist.offer(models[best], k[best], np.array([R[-1][-1] ** 2 for R in fits]))


def _sweep(cross: Floats, columns: Bools) -> Floats:
    """For each model, [[-(X'X)⁻¹, slopes], [slopes, residual cross-products]] in column order.

    In this form, the formula for adding a column also serves for dropping one.
    """
    inside, identity = np.pad(columns, ((0, 0), (0, 1))), np.eye(len(cross))
    rows, cols = inside[:, :, None], inside[:, None, :]
    sides = rows * np.where(cols, -identity, cross)
    solved = np.linalg.solve(np.where(rows & cols, cross, identity), sides)
    return cross * ~(rows | cols) - sides.transpose(0, 2, 1) @ solved
