"""Lower bounds on the RSS of every model in a branch. The first axis is always the branch."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from .prune_branches import diagonal

T = dict(it=6, pw=2, step=1.5, wl=0.15, vif=0.5, single=1, chunk=150000, pos=0.5, cb=1)


def best_additions(cross: Floats) -> tuple[Floats, Floats]:
    """The least RSS of the fixed terms with one more column, and with two more."""
    xx, xy, rss = cross[:, :-1, :-1], cross[:, -1, :-1], cross[:, -1, -1:]
    lengths = diagonal(xx)
    after_one = rss - xy**2 / lengths
    slopes = xx / lengths[:, :, None]  # [first column, second column]
    left = lengths[:, None, :] - slopes * xx
    diagonal(left)[:] = np.inf
    gains = (xy[:, None, :] - slopes * xy[:, :, None]) ** 2 / left
    return after_one.min(axis=1), (after_one[:, :, None] - gains).min(axis=(1, 2))


def separate_costs(
    inverse: Floats, free: Bools, target: Ints, pooled: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """Costs and a base such that dropping any columns leaves RSS ≥ base + the sum of their costs."""
    H, b, rss = inverse[:, :-1, :-1], inverse[:, -1, :-1], -inverse[:, -1, -1]
    rows, never = np.arange(len(b)), np.where(free, 0, np.inf)

    def threshold(costs: Floats) -> Floats:
        ranked = np.sort(costs + never, axis=1)
        return (ranked[rows, target - 1] + ranked[rows, target])[:, None] / 2 + 1e-30

    scale = free / np.sqrt(np.where(free, diagonal(H), 1))
    if T["wl"]:
        costs = pooled((b * scale) ** 2)
        scale = scale * (costs / threshold(costs)).clip(0.1, 1) ** T["wl"]
    C = H * scale[:, :, None] * scale[:, None, :]
    power = C
    for _ in range(T["pw"]):
        power = power @ power
    shrink = (np.einsum("nij->ni", np.abs(power)) + never) ** (-0.5 / 2 ** T["pw"])
    M = C * -shrink[:, :, None] * shrink[:, None, :]
    diagonal(M)[:] += 1
    b = b * scale * shrink

    q, costs = b, pooled(b**2)
    dropped = (costs < threshold(costs)) * 1.0
    for step in range(T["it"] - 1):
        if step:
            dropped = np.clip(dropped + T["step"] * (1 - np.sqrt(costs / threshold(costs))), 0, 1)
        v = dropped * q
        pull = (M @ v[:, :, None])[:, :, 0]
        q = b + pull
        costs = pooled(q**2)
    return costs, rss - (v * pull).sum(axis=1)


def cheapest_drops(costs: Floats, free: Bools, base: Floats) -> Floats:
    """The least that base plus the costs of 0, 1, 2, ... free columns can come to."""
    ranked = np.sort(np.where(free, costs, np.inf), axis=1)
    return np.column_stack([base, ranked]).cumsum(axis=1)
