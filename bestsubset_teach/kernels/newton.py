"""Maximum likelihood for a batch of generalised linear models, by Newton's method.

The same steps decide separation. If a Newton step would move no row's linear predictor by as
much as 1, the residuals it predicts keep their signs and are orthogonal to every column, which
proves that no direction separates the data. So a separated model keeps taking long strides while
its deviance stops falling, and any other comes to rest.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..families import Family

MAX_STEPS = 100
STRIDE = 0.5


class Outcome(NamedTuple):
    family: Family
    y: Floats
    w: Floats
    offset: Floats


class Maximum(NamedTuple):
    beta: Floats
    deviance: Floats  # NaN if not converged
    separated: Bools
    drift: Floats  # the last step: for a separated model, the way to infinity


def combine(beta: Floats, basis: Floats) -> Floats:
    """Each model's columns (model, column, row), added up with its coefficients."""
    return (beta[:, None, :] @ basis)[:, 0]


def newton_step(basis: Floats, eta: Floats, outcome: Outcome) -> tuple[Floats, Floats]:
    """Each model's step, and the fall in deviance that it promises."""
    family, y, w, _ = outcome
    mu = family.mean(eta)
    gradient = basis @ (w * (y - mu))[:, :, None]
    hessian = (basis * (w * family.variance(mu))[:, None, :]) @ basis.transpose(0, 2, 1)
    # A trace of ridge keeps aliased (zero) columns and vanishing weights from making it singular.
    diagonal = np.einsum("mii->mi", hessian)
    diagonal += 8 * np.finfo(basis.dtype).eps * diagonal + 1e-30
    step = np.linalg.solve(hessian, gradient)
    return step[:, :, 0], (step * gradient).sum(axis=(1, 2))


def approach(basis: Floats, beta: Floats, outcome: Outcome) -> Floats:
    """Get close in single precision, which is about three times as quick."""
    basis, beta = basis.astype(np.float32), beta.astype(np.float32)
    outcome = Outcome(outcome.family, *(column.astype(np.float32) for column in outcome[1:]))
    eta = combine(beta, basis) + outcome.offset
    active = np.arange(len(beta))
    for _ in range(8):
        step, promise = newton_step(basis, eta, outcome)
        move = combine(step, basis)
        stride = np.abs(move).max(axis=1)
        caution = (3 / np.maximum(stride, 3))[:, None]
        beta[active] += caution * step
        eta += caution * move
        far = promise * stride > 0.01
        if not far.any():
            break
        if far.mean() < 0.7:
            active, basis, eta = active[far], basis[far], eta[far]
    return beta.astype(float)


def maximise(
    basis: Floats, beta: Floats, fallback: Floats, outcome: Outcome, tol: float
) -> Maximum:
    """Climb from `beta`, halving any step that goes downhill. `fallback` is a safe start."""
    family, y, w, offset = outcome
    perfect = family.perfect(y)
    noise = 1e-14 * (w @ (np.abs(perfect) + y + 1))  # the rounding error of a deviance

    def deviance(eta: Floats) -> Floats:
        return 2 * (perfect - family.kernel(y, eta)) @ w

    n_models = len(beta)
    found = Maximum(beta.copy(), np.full(n_models, np.nan), np.zeros(n_models, bool), 0 * beta)
    active = np.arange(n_models)
    eta = combine(beta, basis) + offset
    now = deviance(eta)
    safe_eta = combine(fallback[None], basis[:1]) + offset
    safe = deviance(safe_eta)
    astray = ~(now <= safe)
    beta, eta[astray], now[astray] = np.where(astray[:, None], fallback, beta), safe_eta, safe

    for _ in range(MAX_STEPS):
        step, promise = newton_step(basis, eta, outcome)
        move = combine(step, basis)
        stride = np.abs(move).max(axis=1)
        # The promise is right to about promise × stride, so the last step need not be evaluated.
        at_rest = (stride < STRIDE) & (promise * stride < tol * (now + 0.1))
        separated = (stride >= STRIDE) & (promise < 1e-11 * (now + 10))
        done = at_rest | separated
        rows = active[done]
        found.beta[rows], found.drift[rows] = (beta + step)[done], step[done]
        found.deviance[rows], found.separated[rows] = (now - promise)[done], separated[done]
        if done.all():
            break
        if done.any():
            active, basis, beta, eta, now, step, move = (
                array[~done] for array in (active, basis, beta, eta, now, step, move)
            )
        then = deviance(eta + move)
        for _ in range(60):
            worse = ~(then <= now * (1 + 1e-12) + noise)
            if not worse.any():
                break
            step[worse] /= 2
            move[worse] /= 2
            then[worse] = deviance(eta[worse] + move[worse])
        beta, eta, now = beta + step, eta + move, then
    found.deviance[found.deviance < 1e-9 + noise] = 0  # complete separation: the limit is zero
    return found
