"""Branch and bound against fitting every admissible model by least squares."""

from itertools import combinations, product

import numpy as np
import pytest

from bestsubset_teach.kernels.prune import branch_and_bound
from bestsubset_teach.kernels.shortlist import Shortlist
from bestsubset_teach.space import ModelSpace

ROWS = 60


def triangle_of(X, y):
    columns = np.column_stack([X, y])
    columns = columns - columns.mean(axis=0)
    return np.linalg.qr(columns / np.linalg.norm(columns, axis=0), mode="r")


def penalty_for(goal, n_columns, n=ROWS):
    k = np.arange(n_columns + 2.0)
    return {
        "each": None,
        "aic": (np.exp(2 * k / n), 0 * k),
        "bic": (np.exp(np.log(n) * k / n), 0 * k),
        "mse": (1 / (n - k), 0 * k),
        "cp": (n + 0 * k, k),
        "r2": (1 + 0 * k, 0 * k),
    }[goal]


def search(R, owner, space, goal="each", nbest=1, n=ROWS):
    shortlist = Shortlist(len(space.terms), len(owner) + 1, nbest, penalty_for(goal, len(owner), n))
    shares = []
    n_evaluated = branch_and_bound(R, owner, space, shortlist, shares.append)
    return shortlist, n_evaluated, shares


def rss_of(R, columns):
    return np.linalg.qr(R[:, np.append(columns, True)], mode="r")[-1, -1] ** 2


def check(R, owner, space, goal, nbest):
    """The shortlist has every winner and tie, only admissible models, and little else."""
    models = np.array(list(product([False, True], repeat=len(space.terms))))
    models = models[space.admits(models)]
    k = 1 + models[:, owner].sum(axis=1)
    score = rss = np.array([rss_of(R, model[owner]) for model in models])
    group = k
    if penalty := penalty_for(goal, len(owner)):
        score, group = penalty[0][k] * rss + penalty[1][k], 0 * k
    cutoffs = {g: np.sort(score[group == g])[:nbest][-1] for g in set(group)}
    excess = score / np.array([cutoffs[g] for g in group]) - 1

    shortlist, n_evaluated, shares = search(R, owner, space, goal, nbest)
    place = {model.tobytes(): i for i, model in enumerate(models)}
    found = [place[model.tobytes()] for model in shortlist.models]
    assert set(np.flatnonzero(excess <= 1e-9)) <= set(found)
    assert excess[found].max() < 1e-4
    assert shortlist.k.tolist() == k[found].tolist()
    np.testing.assert_allclose(shortlist.loss, rss[found], rtol=1e-5)
    assert len(found) <= n_evaluated <= len(models)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1
    return n_evaluated, len(models)


def random_space(rng, most=10):
    p = rng.integers(1, most + 1)
    mains = list("abcdefghijklmnop"[: rng.choice([p, min(p, rng.integers(2, 6))])])
    products = [":".join(parts) for r in (2, 3) for parts in combinations(mains, r)]
    terms = rng.permutation(mains + list(rng.permutation(products)[: p - len(mains)])).tolist()
    rules = {
        "hierarchy": str(rng.choice(["strong", "weak", "none"])),
        "required": rng.permutation(terms)[: rng.choice([0, 0, 1, 2])].tolist(),
    }
    sizes = [len(model) for model in ModelSpace(terms, **rules)]
    low, high = sorted(rng.choice(sizes, 2).tolist())
    limits = [{}, {}, {"min_size": low}, {"max_size": high}, {"min_size": low, "max_size": high}]
    return ModelSpace(terms, **rules, **limits[rng.integers(len(limits))])


def random_case(seed, most=10):
    rng = np.random.default_rng(seed)
    space = random_space(rng, most)
    p = len(space.terms)
    owner = np.repeat(np.arange(p), rng.choice([[1, 1, 1], [1, 2, 3], [2, 2, 3]][seed % 3], p))
    c = len(owner)
    X = rng.normal(size=(ROWS, c)) + rng.choice([0, 1, 5]) * rng.normal(size=(ROWS, 2)) @ (
        rng.normal(size=(2, c))
    )
    hidden = rng.normal(size=(ROWS, 3))  # what little sets nearly dependent columns apart
    for i, column in enumerate(rng.permutation(c)[: rng.choice([0, 0, 1, 3]) * (c > 4)]):
        others = rng.choice(np.delete(np.arange(c), column), rng.integers(1, 4), replace=False)
        X[:, column] = X[:, others].sum(axis=1) + 10 ** rng.uniform(-4.5, -2) * hidden[:, i]
    effects = rng.normal(size=c) * (rng.random(c) < 0.5) * rng.choice([0, 0.2, 1])
    noise = rng.choice([1, 1, 1e-3, 1e-6]) * rng.normal(size=ROWS)
    R = triangle_of(X, X @ effects + rng.choice([0, 1]) * hidden[:, 0] + noise)
    goal = rng.choice(["each", "each", "each", "aic", "bic", "mse", "cp", "r2"])
    return R, owner, space, goal, int(rng.choice([1, 1, 2, 5]))


@pytest.mark.parametrize("seed", range(300))
def test_random_designs_and_rules(seed):
    check(*random_case(seed))
