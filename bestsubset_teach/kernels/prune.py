"""Branch and bound: the exact winners among linear models, without fitting most of them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..space import ModelSpace
from .prune_bounds import T, best_additions, cheapest_drops, separate_costs
from .prune_branches import Branches, cross_products, diagonal, drop_columns, reordered
from .prune_rules import Rules, pick
from .shortlist import Shortlist

ROUNDING = 16 * np.finfo(float).eps
WORST_ERROR = 1e-5
ST = dict(steps=0, b=0, x=0, roots=0)


def branch_and_bound(
    triangle: Floats,
    owner: Ints,
    space: ModelSpace,
    shortlist: Shortlist,
    settled: Callable[[float], None],
) -> int:
    """Put the winners on the shortlist, and return how many models were evaluated."""
    search = Search(triangle, owner, space, shortlist, settled)
    search.start(space.forced, np.ones_like(space.forced), 1.0)
    settled(1.0)
    return search.n_evaluated


class Search:
    def __init__(
        self,
        triangle: Floats,
        owner: Ints,
        space: ModelSpace,
        shortlist: Shortlist,
        settled: Callable[[float], None],
    ) -> None:
        self.owner, self.space, self.shortlist, self.settled = owner, space, shortlist, settled
        self.rules = Rules(space, owner)
        self.R = triangle.copy()
        if self.rules.has_factors:
            inv = np.linalg.inv(triangle[:-1, :-1])
            for term in np.flatnonzero(self.rules.widths > 1):
                own = np.flatnonzero(owner == term)
                self.R[:, own] = triangle[:, own] @ np.linalg.svd(inv[own], full_matrices=False)[0]
        self.n_evaluated, self.done = 0, 0.0
        self.n_free = (~space.forced).sum()
        error = ROUNDING * (np.linalg.inv(self.R / np.linalg.norm(self.R, axis=0)) ** 2).sum()
        shortlist.margin = 1 + 1e-8 + 2 * min(error, WORST_ERROR)

    def start(self, fixed: Bools, largest: Bools, share: float) -> None:
        rules = self.rules
        largest = rules.without_orphans(largest)
        if (
            (fixed & ~largest).any()
            or fixed.sum() > rules.max_size
            or largest.sum() < rules.min_size
        ):
            return self.settle(share)
        first, rest = (
            np.flatnonzero(fixed[self.owner]),
            np.flatnonzero((largest & ~fixed)[self.owner]),
        )
        R = np.linalg.qr(self.R[:, np.r_[first, rest, -1]], mode="r")[len(first) :, len(first) :]
        inv = np.linalg.inv(R)
        inflation = (inv**2).sum(axis=1) * (R**2).sum(axis=0)
        wanted = (rules.is_parent @ rules.orphans(fixed))[self.owner[rest]]
        if wanted.any() or ROUNDING * inflation.sum() > WORST_ERROR:
            term = (
                np.arange(len(fixed))
                == self.owner[rest[(wanted if wanted.any() else inflation[:-1]).argmax()]]
            )
            self.start(fixed | term, largest, share / 2)
            self.start(fixed, largest & ~term, share / 2)
            return
        ST["roots"] += 1
        cross = R.T @ R
        if fixed.sum() >= rules.min_size:
            self.n_evaluated += 1
            self.shortlist.offer(fixed[None], np.array([len(first) + 1]), cross[-1, -1:])
        if not len(rest):
            return self.settle(share)
        inverse = inv[:, :-1] @ inv[:, :-1].T
        inverse[-1] = inverse[:, -1] = np.append(inv[:-1, :-1] @ R[:-1, -1], -(R[-1, -1] ** 2))
        floor = np.append(np.full(len(rest), R[-1, -1] ** 2), np.inf)
        fields = (
            fixed,
            len(first) + len(rest) + 1,
            self.owner[rest],
            rest >= 0,
            floor,
            inverse,
            cross,
        )
        stack = [partial(Branches, *(np.array([field]) for field in fields))]
        shares = [share]
        while stack:
            children = list(self.visit(stack.pop()()))[::-1]
            stack += [c for c, _ in children]
            self.settle(shares.pop() - sum(s for _, s in children))
            shares += [s for _, s in children]

    def settle(self, share: float) -> None:
        self.done = min(1.0, self.done + max(share, 0))
        self.settled(self.done)

    def limits(self, k: Ints, width: int) -> Floats:
        limit = np.where(self.rules.possible_k, self.shortlist.limit, -np.inf)
        return limit.take(k[:, None] - np.arange(width + 1), mode="clip")

    def visit(self, these: Branches) -> Iterator:
        rules, floor, free = self.rules, these.floor, these.free
        n, width = free.shape
        ST["steps"] += 1
        ST["b"] += n
        limits, m, t = self.limits(these.k, width), free.sum(axis=1), np.arange(width + 1)
        rss = -these.inverse[:, -1, -1]
        variance = np.where(free, diagonal(these.inverse)[:, :-1], np.inf)
        b2 = these.inverse[:, -1, :-1] ** 2
        drops = b2 / variance
        np.maximum(floor, rss[:, None], out=floor)
        if T["single"]:
            np.maximum(
                floor[:, 1:],
                rss[:, None] + np.sort(np.where(free, drops, np.inf)),
                out=floor[:, 1:],
            )

        costs, base = np.zeros((n, width)), rss.copy()
        far = (floor < limits) & (t > 0) & (t < m[:, None] - 2)
        if len(rows := np.flatnonzero(far.any(axis=1))):
            far = far[rows]
            lo = far.argmax(1)
            hi = width - far[:, ::-1].argmax(1)
            target = (lo + (hi - lo) * T["pos"]).astype(int)
            pooled = partial(rules.pooled, these.terms[rows])
            costs[rows], base[rows] = separate_costs(
                these.inverse[rows], free[rows], target, pooled
            )
            np.maximum(floor, cheapest_drops(costs, free, base), out=floor)
        if len(rows := np.flatnonzero(((floor < limits) & (t >= m[:, None] - 2)).any(axis=1))):
            for added, least in enumerate(best_additions(these.cross[rows]), 1):
                floor[rows, m[rows] - added] = np.maximum(floor[rows, m[rows] - added], least)
        if not len(rows := np.flatnonzero((floor < limits).any(axis=1))):
            return
        ST["x"] += len(rows)

        worth = drops * (np.where(free, variance, 1) * diagonal(these.cross)[:, :-1]) ** T["vif"]
        key = np.where(free[rows], -rules.priorities(these.terms[rows], worth[rows]), -np.inf)
        width = m[rows].max()
        order = np.argsort(key, axis=1, kind="stable")[:, -width:]
        terms, free, drops, costs = (
            x[rows[:, None], order] for x in (these.terms, free, drops, costs)
        )
        inverse, cross = reordered(rows, order, these.inverse, these.cross)
        fixed, k, floor, rss, base = (
            these.fixed[rows],
            these.k[rows],
            floor[rows, : width + 1],
            rss[rows],
            base[rows],
        )
        factor = np.linalg.cholesky(cross)
        places = np.arange(width)

        # nested models
        begins = free.copy()
        begins[:, 1:] &= (terms[:, 1:] != terms[:, :-1]) | ~free[:, :-1]
        ends = free.copy()
        ends[:, :-1] &= begins[:, 1:]
        size = fixed.sum(axis=1)[:, None] + begins.cumsum(axis=1)
        nested = (factor[:, -1, :0:-1] ** 2).cumsum(axis=1)[:, ::-1]
        admissible = ends & (rules.min_size <= size) & (size <= rules.max_size)
        self.n_evaluated += int(admissible.sum())
        row, last = np.nonzero(admissible & (nested <= self.limits(k, width - 1)[:, ::-1]))
        if len(row):
            models = fixed[row] | (
                rules.by_term(terms[row], free[row] & (places <= last[:, None])) > 0
            )
            self.shortlist.offer(models, k[row] - (width - 1 - last), nested[row, last])

        # children
        limits = self.limits(k, width)
        loosest = np.maximum.accumulate(np.where(floor < limits, limits, -np.inf)[:, 1:-1], axis=1)[
            :, ::-1
        ]
        hopeful = (begins & (size <= rules.max_size))[:, :-1] & (
            rss[:, None] + drops[:, :-1] < loosest
        )
        place, row = np.nonzero(hopeful.T)
        terms, staying = terms[row], free[row] & (places < place[:, None])
        fixed = fixed[row] | (rules.by_term(terms, staying) > 0)
        left = (places >= place[:, None]) & (terms != pick(terms, place[:, None]))
        largest = rules.without_orphans(fixed | (rules.by_term(terms, left) > 0))
        left &= pick(largest, terms)
        leaving = (places >= place[:, None]) & ~left
        gone = leaving.sum(axis=1)
        t = np.arange(width + 1)
        floor = floor[row[:, None], np.minimum(t + gone[:, None], width)]
        floor[t >= left.sum(axis=1)[:, None]] = np.inf
        floor = np.maximum(floor, (rss[row] + drops[row, place])[:, None])
        if T["cb"]:
            floor = np.maximum(
                floor,
                cheapest_drops(costs[row], left, base[row] + (costs[row] * leaving).sum(axis=1)),
            )
        k = k[row] - gone
        alive = (floor < self.limits(k, width)).any(axis=1) & (
            largest.sum(axis=1) >= rules.min_size
        )
        shares = 2.0 ** ((largest & ~fixed).sum(axis=1) - self.n_free)

        def build(some: Ints) -> Branches:
            cut = place[some].min()
            inv = inverse[row[some], cut:, cut:]
            drop_columns(inv, leaving[some, cut:])
            part = factor[row[some], cut:, cut:] * (t[cut:] >= place[some, None])[:, None, :]
            return Branches(
                fixed[some],
                k[some],
                terms[some, cut:],
                left[some, cut:],
                floor[some, : width + 1 - cut],
                inv,
                cross_products(part, left[some, cut:]),
            )

        waiting = np.flatnonzero(alive)[::-1]
        while len(waiting):
            numbers = np.arange(1, len(waiting) + 1) * (width + 1 - place[waiting]) ** 2
            some, waiting = np.split(waiting, [max(1, np.searchsorted(numbers, T["chunk"]))])
            yield partial(build, some), shares[some].sum()
