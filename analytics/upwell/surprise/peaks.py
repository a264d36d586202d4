"""A statistic over time, and each term's most surprising bin."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats, Ints, Keys, best_of_runs, run_starts
from upwell.errors import TooLittleDataError
from upwell.index.counts import Counts
from upwell.index.timeline import Timeline
from upwell.surprise.statistics import Cells, Surprise, surprise
from upwell.text.plurals import counted

_LONGEST_AUTOMATIC_WINDOW = 28
_CELLS_AT_ONCE = 1 << 15  # so that the temporaries stay in the processor's cache
# A bin without a term can only be its most surprising one if a few documents were expected there.
_DENSE_RATE = 0.25


class Peaks(NamedTuple):
    keys: Keys
    score: Floats
    bin: Ints
    observed: Floats
    expected: Floats

    @classmethod
    def stack(cls, parts: Sequence["Peaks"]) -> "Peaks":
        empty = cls(np.zeros(0, np.uint64), np.zeros(0), np.zeros(0, int), np.zeros(0), np.zeros(0))
        return cls(*map(np.concatenate, zip(empty, *parts, strict=True)))

    def take(self, positions: Ints) -> "Peaks":
        return Peaks(*(column[positions] for column in self))  # type: ignore[arg-type]

    def best(self, top: int) -> "Peaks":
        """The highest scores first; 0 keeps all. Ties go by key, so that the order never depends on storage."""
        floor = np.partition(self.score, -top)[-top] if 0 < top < len(self.score) else 0
        kept = np.flatnonzero((self.score >= floor) & (self.score > 0))
        return self.take(kept[np.lexsort((self.keys[kept], -self.score[kept].round(9)))][: top or None])


def choose_window(timeline: Timeline, window: int | None) -> int:
    """A quarter of the history, up to 28 bins; whole weeks when the bins are days."""
    bins = len(timeline)
    if window is None:
        window = min(max(bins // 4, 2), _LONGEST_AUTOMATIC_WINDOW)
        if timeline.width.unit == "d" and bins >= 14:
            window = max(window // 7, 1) * 7
    if bins <= window:
        raise TooLittleDataError(
            f"Too little history: the documents fill {counted(bins, 'bin')} of {timeline.width.in_words()}, and "
            f"a baseline of {window} needs {window + 1}; add earlier documents, or choose a narrower bin or window."
        )
    return window


def _window_sums(table: NDArray[Any], window: int) -> Floats:
    """For each bin from `window` on, the sum of the `window` bins before it."""
    running = np.cumsum(table, axis=-1, dtype=float)
    sums = running[..., window - 1 : -1].copy()
    sums[..., 1:] -= running[..., : -window - 1]
    return sums


def over_time(statistic: str, table: Floats, volume: Ints, window: int) -> Surprise:
    """Scores for counts of shape (..., bins). The first `window` bins have no full baseline, and are left out."""
    past_count, past_total, past_squares = (_window_sums(t, window) for t in (table, volume, table**2))
    return surprise(
        statistic, Cells(table[..., window:], volume[window:], past_count, past_total, past_squares, window)
    )


def dense_peaks(statistic: str, keys: Keys, table: Floats, volume: Ints, window: int, first_bin: int) -> Peaks:
    skipped = max(first_bin - window, 0)
    scores, expected = over_time(statistic, table[:, skipped:], volume[skipped:], window)
    terms, best = np.arange(len(table)), scores.argmax(axis=1)
    bins = best + window + skipped
    return Peaks(keys, scores[terms, best], bins, table[terms, bins], expected[terms, best])


def find_peaks(statistic: str, counts: Counts, volume: Ints, window: int, first_bin: int = 0) -> Peaks:
    """The maximum over bins from `first_bin` on. Rare terms are scored only in the bins where they occur."""
    is_frequent = counts.totals >= _DENSE_RATE * counts.width
    parts = [_sparse_peaks(statistic, counts.take(np.flatnonzero(~is_frequent)), volume, window, first_bin)]
    frequent, step = np.flatnonzero(is_frequent), _CELLS_AT_ONCE // counts.width + 1
    for start in range(0, len(frequent), step):
        some = counts.take(frequent[start : start + step])
        parts.append(dense_peaks(statistic, some.keys, some.dense(), volume, window, first_bin))
    return Peaks.stack(parts)


def _sparse_peaks(statistic: str, counts: Counts, volume: Ints, window: int, first_bin: int) -> Peaks:
    terms = counts.terms
    codes = terms * counts.width + counts.bins
    scored = np.flatnonzero(counts.bins >= max(window, first_bin))
    if not len(scored):
        return Peaks.stack([])
    values = counts.values.astype(float)
    sums, squares = (np.append(0, np.cumsum(column)) for column in (values, values**2))
    past_totals = _window_sums(volume, window)
    scores, expected = np.empty(len(scored)), np.empty(len(scored))
    for start in range(0, len(scored), _CELLS_AT_ONCE):
        part = slice(start, start + _CELLS_AT_ONCE)
        now = scored[part]
        bins, then = counts.bins[now].astype(np.intp), np.searchsorted(codes, codes[now] - window)
        past = (sums[now] - sums[then], past_totals[bins - window], squares[now] - squares[then])
        scores[part], expected[part] = surprise(statistic, Cells(values[now], volume[bins], *past, window))
    best = best_of_runs(scores, run_starts(terms[scored]))
    cells = scored[best]
    return Peaks(counts.keys[terms[cells]], scores[best], counts.bins[cells], values[cells], expected[best])
