"""How unlikely a term's count in a literature is, in log space: real values reach 1e-847."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from upwell.arrays import Floats, Ints, run_starts

POISSON_FROM = 100  # times as many documents in the background as in the literature
_NEGLIGIBLE = 1e-17
# P(X = x + 1) / P(X = x), for the distributions at some positions.
_Step = Callable[[Floats, Ints], Floats]


def log10_p(f: ArrayLike, F: ArrayLike, literature_size: ArrayLike, background_size: ArrayLike) -> Any:
    """log10 P(X ≥ f), where X counts the documents with a term in a literature drawn at random from the background.

    The background includes the literature, and `F` of its documents hold the term. X is Poisson with mean
    F × literature_size / background_size, as in the paper, if the background is at least 100 times the literature.
    Otherwise it is hypergeometric. Arguments broadcast; scalars give a float.

    >>> round(log10_p(718, 102_805, 2077, 11_853_237), 2)
    -846.98
    """
    given = np.broadcast_arrays(*(np.asarray(a, np.float64) for a in (f, F, literature_size, background_size)))
    cases = np.array([column.ravel() for column in given])
    _check(*cases)
    if not cases.size:
        return np.zeros(given[0].shape)
    # Most terms share their counts with thousands of others.
    order = np.lexsort(cases)
    firsts = run_starts(*cases[:, order])
    distinct = cases[:, order[firsts]]
    is_poisson = distinct[3] >= POISSON_FROM * distinct[2]
    tails = np.empty(len(firsts))
    tails[is_poisson] = _poisson(*distinct[:, is_poisson])
    tails[~is_poisson] = _hypergeometric(*distinct[:, ~is_poisson])
    result = np.empty(len(order))
    result[order] = np.repeat(tails / np.log(10), np.diff(firsts, append=len(order)))
    return result.reshape(given[0].shape) if given[0].ndim else float(result[0])


def corrected_log10_p(raw: ArrayLike, f: ArrayLike, literature_size: int) -> Any:
    """The paper's corrected score: p divided by the share of the literature that holds the term."""
    return np.asarray(raw) - np.log10(np.asarray(f) / literature_size)


def log10_false_discovery(raw: Floats, tests: int) -> Floats:
    """Benjamini and Hochberg's q for each log10 p, out of `tests` in all; those not given count as p = 1."""
    order = np.argsort(raw)
    scaled = raw[order] + np.log10(max(tests, 1) / np.arange(1, len(raw) + 1))
    result = np.empty(len(raw))
    result[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 0)
    return result


def written_p(log10: float) -> str:
    """A probability for people, however small.

    >>> [written_p(value) for value in (-846.983, -3.0001, -1.5, 0)]
    ['1.0e-847', '1.0e-3', '0.032', '1.000']
    """
    if log10 >= -2:
        return f"{10**log10:.3f}"
    mantissa, carry = f"{10 ** (log10 % 1):.1e}".split("e")
    return f"{mantissa}e{int(log10 // 1) + int(carry)}"


def _check(f: Floats, F: Floats, n: Floats, N: Floats) -> None:
    for name, is_valid, rule in (
        ("literature_size", (n > 0) & (n <= N) & np.isfinite(N), "between 1 and background_size"),
        ("F", (F >= 0) & (F <= N), "between 0 and background_size"),
        ("f", (f >= 0) & (f <= n) & (f <= F) & (f == np.floor(f)), "a whole number from 0 to F and to literature_size"),
    ):
        if not is_valid.all():
            raise ValueError(f"{name} must be {rule}: the background includes the literature")


def _poisson(f: Floats, F: Floats, n: Floats, N: Floats) -> Floats:
    mean = F * n / N

    def log_mass(x: Floats, at: Ints) -> Floats:
        return np.asarray(xlogy(x, mean[at]) - mean[at] - gammaln(x + 1))

    return _log_tail(f, mean, np.zeros(len(f)), log_mass, lambda x, at: mean[at] / (x + 1))


def _hypergeometric(f: Floats, F: Floats, n: Floats, N: Floats) -> Floats:
    def log_mass(x: Floats, at: Ints) -> Floats:
        return _log_choose(F[at], x) + _log_choose(N[at] - F[at], n[at] - x) - _log_choose(N[at], n[at])

    def step(x: Floats, at: Ints) -> Floats:
        return (F[at] - x) * (n[at] - x) / ((x + 1) * (N[at] - F[at] - n[at] + x + 1))

    return _log_tail(f, F * n / N, np.maximum(n + F - N, 0), log_mass, step)


def _log_choose(total: Floats, chosen: Floats) -> Floats:
    return np.asarray(gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1))


def _log_tail(f: Floats, mean: Floats, least: Floats, log_mass: _Step, step: _Step) -> Floats:
    """ln P(X ≥ f). The sum always runs away from the mean, so that its first term is its largest."""
    result = np.zeros(len(f))
    above = np.flatnonzero(f > mean)
    result[above] = log_mass(f[above], above) + np.log(_series(f[above], above, 1, step))

    def step_down(x: Floats, at: Ints) -> Floats:
        with np.errstate(divide="ignore"):
            return np.where(x > least[at], 1 / step(x - 1, at), 0)

    below = np.flatnonzero((f <= mean) & (f > least))
    start = f[below] - 1
    result[below] = np.log1p(-np.exp(log_mass(start, below)) * _series(start, below, -1, step_down))
    return np.minimum(result, 0)


def _series(start: Floats, at: Ints, direction: int, step: _Step) -> Floats:
    """The mass from `start` outwards, as a multiple of the mass at `start`."""
    total, term, x, running = np.ones(len(at)), np.ones(len(at)), start, np.arange(len(at))
    while len(running):
        term = term * step(x, at[running])
        total[running] += term
        matters = term > _NEGLIGIBLE
        term, x, running = term[matters], x[matters] + direction, running[matters]
    return total
