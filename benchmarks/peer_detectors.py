"""Other ways to find bursts. Each reads a table of documents by day and term, one day at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from upwell.arrays import Floats, Ints
from upwell.surprise.statistics import Cells, surprise

WINDOW, WARM_UP = 28, 2  # days
HALF_LIFE, BIAS = 14, 1  # days; documents
Z = 1.96  # a day is part of a burst from p < 0.05; alerts have their own threshold
FLOORS = {"pearson": Z**2, "likelihood": Z**2, "gaussian": Z, "combined-pearson": 2 * Z, "combined-likelihood": 2 * Z}


class Sightings(NamedTuple):
    """One element for each day on which a burst is under way, with its start and score as they stood that day."""

    term: Ints
    start: Ints
    day: Ints
    score: Floats

    def take(self, chosen: np.ndarray) -> "Sightings":
        return Sightings._make(column[chosen] for column in self)

    def finished(self) -> "Sightings":
        """Each burst as it stood on its last day."""
        codes = (self.term.astype(np.int64) << 32) | self.start
        return self.take(len(codes) - 1 - np.unique(codes[::-1], return_index=True)[1])


Detector = Callable[[csr_array, Ints], Sightings]


def _days(table: csr_array) -> list[tuple[Ints, Floats]]:
    """For each day, the terms that occur and their counts."""
    return list(zip(np.split(table.indices, table.indptr[1:-1]), np.split(table.data, table.indptr[1:-1]), strict=True))


def _stacked(days: Iterable[tuple[Ints, Ints, int, Floats]]) -> Sightings:
    parts = [(terms, start, np.full(len(terms), day), score) for terms, start, day, score in days]
    return Sightings._make(map(np.concatenate, zip(*parts, strict=True)))


def _runs(scored: Iterable[tuple[int, Ints, Floats]], size: int, floor: float) -> Iterator[tuple]:
    """Consecutive days above the floor make one burst, scored by its peak. A term can have any number of them."""
    start, last, peak = np.zeros(size, int), np.full(size, -2), np.zeros(size)
    for day, present, scores in scored:
        terms, high = present[scores >= floor], scores[scores >= floor]
        new = terms[last[terms] < day - 1]
        start[new], peak[new] = day, 0
        last[terms], peak[terms] = day, np.maximum(peak[terms], high)
        yield terms, start[terms], day, peak[terms]


def paper(statistic: str, table: csr_array, volume: Ints) -> Sightings:
    """Two things help it here: drops are left out, and the first weeks are scored against what past there is."""

    def scored() -> Iterator[tuple[int, Ints, Floats]]:
        days, (past, squares) = _days(table), np.zeros((2, table.shape[1]))
        for day, (terms, counts) in enumerate(days):
            if day >= WARM_UP:
                window = volume[max(day - WINDOW, 0) : day]
                cells = Cells(counts, volume[day], past[terms], window.sum(), squares[terms], len(window))
                scores, expected = surprise(statistic, cells)
                yield day, terms, scores * (counts > expected)
            past[terms] += counts
            squares[terms] += counts**2
            if day >= WINDOW:
                old_terms, old_counts = days[day - WINDOW]
                past[old_terms] -= old_counts
                squares[old_terms] -= old_counts**2

    return _stacked(_runs(scored(), table.shape[1], FLOORS[statistic]))


def moving_z(table: csr_array, volume: Ints) -> Sightings:
    """z = (x − max(EWMA, β)) / (√EWMVar + β) for a term's share x of the day (Schubert, Weiler and Kriegel, 2014).

    β is a number of that day's documents, so that one setting suits sparse and dense streams, and weekends.
    """

    def scored() -> Iterator[tuple[int, Ints, Floats]]:
        mean, variance = np.zeros((2, table.shape[1]))
        for day, (terms, counts) in enumerate(_days(table)):
            shares, bias = counts / volume[day], BIAS / volume[day]
            if day >= WARM_UP:
                yield day, terms, (shares - np.maximum(mean[terms], bias)) / (np.sqrt(variance[terms]) + bias)
            rate, change = max(1 - 0.5 ** (1 / HALF_LIFE), 1 / (day + 1)), -mean
            change[terms] += shares
            mean += rate * change
            variance = (1 - rate) * (variance + rate * change**2)

    return _stacked(_runs(scored(), table.shape[1], Z))


def kleinberg(scale: float, table: csr_array, volume: Ints, *, forward: bool = False) -> Sightings:
    """The two-state automaton for batches (Kleinberg, 2002) with γ = 1. A burst's score is its weight.

    With two states Viterbi's recursion needs only the high state's lead, and the finished sightings are the cheapest
    path. The base rate and the cost of rising come from the whole stream or, if `forward`, from the days so far.
    """

    def gains(rate: Floats) -> tuple[Floats, Floats]:
        """What the high state saves for each document with the term, and for each without."""
        low = rate.clip(1e-12, 0.999)
        high = np.minimum(scale * low, 0.9999)
        return np.log(high / low), np.log((1 - high) / (1 - low))

    def sighted() -> Iterator[tuple]:
        (lead, weight, seen), start = np.zeros((3, table.shape[1])), np.zeros(table.shape[1], int)
        overall = table.sum(axis=0) / volume.sum()
        for day, (terms, counts) in enumerate(_days(table)):
            seen[terms] += counts
            is_live = lead > 0
            is_live[terms] = True
            live = np.flatnonzero(is_live)
            hit, miss = gains(seen[live] / volume[: day + 1].sum() if forward else overall[live])
            cost, today = np.log(day + 2 if forward else len(volume)), np.searchsorted(live, terms)
            gain = volume[day] * miss
            gain[today] += counts * (hit - miss)[today]
            new = live[lead[live] <= 0]
            start[new], weight[new] = day, 0
            weight[live] += gain
            lead[live] = lead[live].clip(0, cost) + gain
            high = live[lead[live] > cost]
            yield high, start[high], day, weight[high]

    return _stacked(sighted())


# For each peer, how it reads a whole stream, and how it reads one day by day.
PEERS: dict[str, tuple[Detector, Detector]] = {
    **{f"Paper: {name}": (partial(paper, name),) * 2 for name in FLOORS},
    **{f"Kleinberg, s = {s}": (partial(kleinberg, s), partial(kleinberg, s, forward=True)) for s in (2, 8)},
    "SigniTrend-style z-score": (moving_z, moving_z),
}
