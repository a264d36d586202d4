"""The paper's five statistics: one bin's count against the window of bins before it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats
from upwell.scoring import PAPER_STATISTICS, require_choice

Numbers = NDArray[Any] | float
_SMALL_CELL = 5


@dataclass(frozen=True)
class Cells:
    """Arrays that broadcast together. The first four make the paper's 2×2 table."""

    count: Numbers  # documents with the term in the bin
    total: Numbers  # all documents in the bin
    past_count: Numbers  # the same two, summed over the window
    past_total: Numbers
    past_squares: Numbers  # the sum of the window's squared counts
    window: int


class Surprise(NamedTuple):
    score: Floats
    expected: Floats  # a count below this is a drop


def pearson(count: Numbers, total: Numbers, past_count: Numbers, past_total: Numbers) -> Floats:
    """χ² = n (|n11 n22 − n12 n21| − Y n/2)² / (n1. n2. n.1 n.2), equation 2.1.

    Y, Yates' correction, is 1 when any observed cell is 5 or less. Unlike the paper's, it never takes the difference
    below zero. A table with an empty row or column scores 0.

    >>> round(float(pearson(60, 200, 70, 1400)), 2)
    146.52
    """
    a, b, c, d = _table(count, total, past_count, past_total)
    n = a + b + c + d
    is_small = np.minimum(np.minimum(a, b), np.minimum(c, d)) <= _SMALL_CELL
    difference = np.maximum(np.abs(a * d - b * c) - is_small * n / 2, 0)
    score: Floats = n * difference**2 / np.maximum((a + b) * (c + d) * (a + c) * (b + d), np.finfo(float).tiny)
    return score


def likelihood(count: Numbers, total: Numbers, past_count: Numbers, past_total: Numbers) -> Floats:
    """Dunning's G² = 2 Σ n log(n / m), with m = row total × column total / grand total.

    The paper's equation 2.2 halves the sum and leaves out the grand total; both are misprints.

    >>> round(float(likelihood(60, 200, 70, 1400)), 2)
    101.61
    """
    a, b, c, d = _table(count, total, past_count, past_total)
    n = a + b + c + d
    with_term, without = (a + c) / n, (b + d) / n
    cells = ((a, (a + b) * with_term), (b, (a + b) * without), (c, (c + d) * with_term), (d, (c + d) * without))
    tiny = np.finfo(float).tiny
    score: Floats = np.maximum(2 * sum(seen * np.log((seen + tiny) / (mean + tiny)) for seen, mean in cells), 0)
    return score


def gaussian(count: Numbers, past_count: Numbers, past_squares: Numbers, window: int) -> Floats:
    """G = (x − mean) / (s (1 + 1/n)), equation 2.3, with the sample standard deviation s floored at 1.

    It reads raw counts, so it is not valid where the volume of documents varies.

    >>> float(gaussian(7, 3, 3, 3))
    4.5
    """
    mean = np.asarray(past_count, float) / window
    variance = (past_squares - window * mean**2) / max(window - 1, 1)
    score: Floats = (count - mean) / (np.sqrt(np.maximum(variance, 1)) * (1 + 1 / window))
    return score


def surprise(statistic: str, cells: Cells) -> Surprise:
    """Two-sided. The combined statistics are √χ² + |G|, equation 2.4."""
    require_choice("statistic of the paper", statistic, PAPER_STATISTICS)
    past_count = np.asarray(cells.past_count, float)
    if statistic == "gaussian":
        score = np.abs(gaussian(cells.count, past_count, cells.past_squares, cells.window))
        return Surprise(score, past_count / cells.window)
    score = (pearson if statistic.endswith("pearson") else likelihood)(
        cells.count, cells.total, past_count, cells.past_total
    )
    if statistic.startswith("combined"):
        score = np.sqrt(score) + np.abs(gaussian(cells.count, past_count, cells.past_squares, cells.window))
    return Surprise(score, past_count * cells.total / cells.past_total)


def _table(count: Numbers, total: Numbers, past_count: Numbers, past_total: Numbers) -> tuple[Floats, ...]:
    now, past = np.asarray(count, float), np.asarray(past_count, float)
    return now, total - now, past, past_total - past
