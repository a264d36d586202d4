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
    """Candidates. `first`, `begin`, `stop` and `last` are positions among the postings, sorted by term and time."""

    term: Ints
    start: Ints
    end: Ints  # the bin after the window
    horizon: Ints  # the bin after any later documents that are part of the baseline
    length: Ints  # in calendar bins
    first: Ints  # of the baseline
    begin: Ints  # of the window
    stop: Ints
    last: Ints  # after the baseline's later part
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


class _Cells:
    """The non-zero cells of the counts, with running sums, so that any term's count in any span is two look-ups."""

    def __init__(self, counts: Counts) -> None:
        self.terms, self.bins = counts.terms, counts.bins.astype(np.int64)
        self._base = self.terms * (counts.width + 1)
        self._codes = self._base + self.bins
        self.running = np.append(0, np.cumsum(counts.values, dtype=np.int64))
        self.pairs = np.append(0, np.cumsum(counts.values * (counts.values - 1.0)))

    def seek(self, cells: Ints, bins: Ints) -> Ints:
        """For the term of each cell, its first cell from that bin on."""
        return np.searchsorted(self._codes, self._base[cells] + bins)


def _by_length(counts: Counts, exposure: Exposure) -> Iterator[Windows]:
    cells = _Cells(counts)
    terms, bins, running = cells.terms, cells.bins, cells.running
    remaining = running[counts.starts[1:]][terms] - running[:-1]
    firsts = np.flatnonzero((remaining >= FEWEST_DOCUMENTS) & (bins >= max(exposure.earliest_start, 1)))
    for length in exposure.lengths:
        if length > _STARTS_A_WINDOW:  # long windows need not start everywhere
            blocks = exposure.timeline.ordinals // (length // _STARTS_A_WINDOW)
            firsts = firsts[run_starts(terms[firsts], blocks[bins[firsts]])]
        ends, horizons = exposure.window_ends(length), exposure.hindsight_ends(length)
        own = firsts[(ends > exposure.first_bin)[bins[firsts]]]
        after = cells.seek(own, ends[bins[own]])
        enough = (running[after] - running[own] >= FEWEST_DOCUMENTS) & (bins[after - 1] >= exposure.first_bin)
        own, after = own[enough], after[enough]
        yield _tested(cells, own, after, length, ends, exposure)
        early = (horizons > ends)[bins[own]]
        yield _tested(cells, own[early], after[early], length, horizons, exposure)


def _tested(cells: _Cells, own: Ints, after: Ints, length: int, horizons: Ints, exposure: Exposure) -> Windows:
    """Windows from cell `own` up to cell `after`, against their past and any bins after them up to the horizon."""
    running, before, starts, ends = (
        cells.running,
        exposure.before,
        np.arange(len(horizons)),
        exposure.window_ends(length),
    )
    offered = (before[ends] - before[starts]) * exposure.quietness(starts, ends)
    earlier = before[starts] - before[exposure.baseline_start]
    baseline = earlier + before[horizons] - before[ends]

    start = cells.bins[own]
    oldest = cells.seek(own, exposure.baseline_start[start])
    latest = cells.seek(own, horizons[start]) if (horizons > ends).any() else after
    count, chance = running[after] - running[own], (offered / (offered + baseline))[start]
    usual = running[latest] - running[oldest] - count
    has_baseline = (offered <= _MOST_WINDOW_TO_BASELINE * baseline)[start]
    kept = np.flatnonzero(has_baseline & (count * (1 - chance) > LEAST_RATIO * usual * chance))
    kept = kept[log_likelihood_ratio(count[kept], usual[kept], chance[kept]) >= FLOOR]
    own, after, oldest, latest, start = own[kept], after[kept], oldest[kept], latest[kept], start[kept]
    count, usual, chance = count[kept], usual[kept], chance[kept]

    recent_start, rate = exposure.recent_starts(length)[start], np.maximum(usual, 1) / baseline[start]
    recent = running[own] - running[cells.seek(own, recent_start)]
    # One recent mention is forgiven: it is often the first report of the very event.
    recency = np.maximum((recent - 1) / (before[start] - before[recent_start]) / rate, 1)
    squares = exposure.squares_before
    by_chance = squares[horizons] - squares[ends] + squares[starts] - squares[exposure.baseline_start]
    pairs = cells.pairs[latest] - cells.pairs[after] + cells.pairs[own] - cells.pairs[oldest]
    clumping = 1 + np.maximum(pairs - rate**2 * by_chance[start], 0) / (usual + 2)
    drift, expected = _drift(cells, own, oldest, exposure), usual * recency * chance / (1 - chance)
    width = dispersion(clumping, drift, expected, max(length / exposure.sudden_length, 1))
    is_strong = log_likelihood_ratio(count, usual * recency, chance) / width >= FLOOR

    span = start, ends[start], horizons[start], np.full(len(own), length)
    positions = running[oldest], running[own], running[after], running[latest]
    windows = Windows(cells.terms[own], *span, *positions, recency, clumping, drift)
    # Whatever came after, it is a rise only if the past would have shown this rate, and did not.
    is_rise = count / offered[start] * earlier[start] >= FEWEST_DOCUMENTS + LEAST_RATIO * (
        running[own] - running[oldest]
    )
    return windows.take(is_strong & is_rise & (count > LEAST_RATIO * expected))


def _drift(cells: _Cells, own: Ints, oldest: Ints, exposure: Exposure) -> Floats:
    """From how far the term's counts in eight stretches of its past stray beyond chance, shrunk towards _DRIFT."""
    drift, start, past = np.full(len(own), _DRIFT), cells.bins[own], cells.running[own] - cells.running[oldest]
    first = exposure.baseline_start[start]
    known = np.flatnonzero((past >= 5 * _DRIFT_BLOCKS) & (start - first >= 2 * _DRIFT_BLOCKS))
    edges = np.linspace(first[known], start[known], _DRIFT_BLOCKS + 1, axis=1).astype(np.int64)
    seen, sizes = np.diff(cells.running[cells.seek(own[known, None], edges)]), np.diff(exposure.before[edges])
    due, mean = past[known, None] * sizes / sizes.sum(axis=1, keepdims=True), past[known] / _DRIFT_BLOCKS
    measured = np.maximum(((seen - due) ** 2 / due).sum(axis=1) / (_DRIFT_BLOCKS - 1) - 1, 0) / mean
    weight = (_DRIFT_BLOCKS - 1) * (mean * _DRIFT / (1 + mean * _DRIFT)) ** 2
    drift[known] = np.minimum((weight * measured + _DRIFT) / (weight + 1), _DRIFT)
    return drift
