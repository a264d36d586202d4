"""The quick first test of every term in windows of every length, with all sources pooled."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats, Ints, run_starts
from upwell.index.counts import Counts
from upwell.stories.exposure import Exposure

FEWEST_DOCUMENTS = 3
FLOOR = 5.0  # evidence below this is not worth listing
LEAST_RATIO = 1.5
_STARTS_A_WINDOW = 4
_CLUMPING_POWER = 0.6  # one past event should not hide the next
_DRIFT = 0.1  # the variance of a common word's true rate, over its square, unless its past shows it steadier
_DRIFT_BLOCKS = 8
_MOST_WINDOW_TO_BASELINE = 2


class Windows(NamedTuple):
    """Candidates. `first`, `begin` and `stop` are positions among the postings, sorted by term and time."""

    term: Ints
    start: Ints
    end: Ints  # the bin after the window
    length: Ints  # in calendar bins
    first: Ints  # of the baseline
    begin: Ints  # of the window
    stop: Ints
    recency: Floats  # how many times the recent rate exceeds the long one; at least 1
    clumping: Floats  # the term's past variance over its mean; at least 1
    drift: Floats

    def take(self, chosen: NDArray[Any]) -> "Windows":
        return Windows._make(column[chosen] for column in self)


def log_likelihood_ratio(count: NDArray[Any], past: NDArray[Any], chance: Floats) -> Floats:
    """For `count` of `count + past` occurrences falling in a window that each had this chance of falling in.

    The first of them only places the window, so its part is left out.

    >>> round(float(log_likelihood_ratio(np.array(5), np.array(0), np.array(0.01))), 1)  # 4 ln 100
    18.4
    """
    total, tiny = count + past, np.finfo(float).tiny
    ratio = count * np.log(count / (total * chance)) + past * np.log(past / (total * (1 - chance)) + tiny)
    discounted: Floats = ratio * (1 - 1 / count)
    return discounted


def dispersion(clumping: Floats, drift: Floats, expected: Floats, slowness: Floats | float) -> Floats:
    """How many times wider than chance a term's counts run: its own past clumping, and the drift of its rate.

    Drift partly averages out over a window `slowness` times as long as a sudden event's.
    """
    return clumping**_CLUMPING_POWER + drift * expected / slowness**0.5


def screen(counts: Counts, exposure: Exposure) -> Windows:
    """The windows that start where a term occurs, reach into the period asked about, and pass the floor."""
    return Windows._make(map(np.concatenate, zip(*_by_length(counts, exposure), strict=True)))


def _drift(codes: Ints, running: Ints, base: Ints, start: Ints, past: Ints, exposure: Exposure) -> Floats:
    """From how far the term's counts in eight stretches of its baseline stray beyond chance, shrunk towards _DRIFT."""
    drift = np.full(len(start), _DRIFT)
    first = exposure.baseline_start[start]
    known = np.flatnonzero((past >= 5 * _DRIFT_BLOCKS) & (start - first >= 2 * _DRIFT_BLOCKS))
    edges = np.linspace(first[known], start[known], _DRIFT_BLOCKS + 1, axis=1).astype(np.int64)
    seen, sizes = np.diff(running[np.searchsorted(codes, base[known, None] + edges)]), np.diff(exposure.before[edges])
    due, mean = past[known, None] * sizes / sizes.sum(axis=1, keepdims=True), past[known] / _DRIFT_BLOCKS
    measured = np.maximum(((seen - due) ** 2 / due).sum(axis=1) / (_DRIFT_BLOCKS - 1) - 1, 0) / mean
    weight = (_DRIFT_BLOCKS - 1) * (mean * _DRIFT / (1 + mean * _DRIFT)) ** 2
    drift[known] = np.minimum((weight * measured + _DRIFT) / (weight + 1), _DRIFT)
    return drift


def _by_length(counts: Counts, exposure: Exposure) -> Iterator[Windows]:
    terms, bins, before = counts.terms, counts.bins.astype(np.int64), exposure.before
    base = terms * (counts.width + 1)
    codes = base + bins
    running = np.append(0, np.cumsum(counts.values, dtype=np.int64))
    pairs = np.append(0, np.cumsum(counts.values * (counts.values - 1.0)))

    remaining = running[counts.starts[1:]][terms] - running[:-1]
    cells = np.flatnonzero((remaining >= FEWEST_DOCUMENTS) & (bins >= max(exposure.earliest_start, 1)))
    for length in exposure.lengths:
        if length > _STARTS_A_WINDOW:  # long windows need not start everywhere
            blocks = exposure.timeline.ordinals // (length // _STARTS_A_WINDOW)
            cells = cells[run_starts(terms[cells], blocks[bins[cells]])]
        ends = exposure.window_ends(length)
        own = cells[(ends > exposure.first_bin)[bins[cells]]]
        after = np.searchsorted(codes, base[own] + ends[bins[own]])
        enough = (running[after] - running[own] >= FEWEST_DOCUMENTS) & (bins[after - 1] >= exposure.first_bin)
        own, after = own[enough], after[enough]

        starts = np.arange(counts.width)
        offered = (before[ends] - before[starts]) * exposure.quietness(starts, ends)
        past_total = before[starts] - before[exposure.baseline_start]
        oldest = np.searchsorted(codes, base[own] + exposure.baseline_start[bins[own]])
        count, past = running[after] - running[own], running[own] - running[oldest]
        chance = (offered / (offered + past_total))[bins[own]]
        has_baseline = (offered <= _MOST_WINDOW_TO_BASELINE * past_total)[bins[own]]
        kept = np.flatnonzero(has_baseline & (count * (1 - chance) > LEAST_RATIO * past * chance))
        kept = kept[log_likelihood_ratio(count[kept], past[kept], chance[kept]) >= FLOOR]
        own, after, oldest, count, past, chance = (column[kept] for column in (own, after, oldest, count, past, chance))

        start = bins[own]
        recent_start = exposure.recent_starts(length)[start]
        recent = running[own] - running[np.searchsorted(codes, base[own] + recent_start)]
        rate = np.maximum(past, 1) / past_total[start]
        # One recent mention is forgiven: it is often the first report of the very event.
        recency = np.maximum((recent - 1) / (before[start] - before[recent_start]) / rate, 1)
        by_chance = rate**2 * (exposure.squares_before[start] - exposure.squares_before[exposure.baseline_start[start]])
        clumping = 1 + np.maximum(pairs[own] - pairs[oldest] - by_chance, 0) / (past + 2)
        expected = past * recency * chance / (1 - chance)
        drift = _drift(codes, running, base[own], start, past, exposure)
        slowness = max(length / exposure.sudden_length, 1)
        evidence = log_likelihood_ratio(count, past * recency, chance) / dispersion(clumping, drift, expected, slowness)
        positions = running[oldest], running[own], running[after]
        windows = Windows(
            terms[own], start, ends[start], np.full(len(own), length), *positions, recency, clumping, drift
        )
        yield windows.take((count > LEAST_RATIO * expected) & (evidence >= FLOOR))
