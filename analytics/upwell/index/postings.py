"""A sparse term-by-document matrix, with its vocabulary beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints, Keys, expand_ranges, order_of_hashes, run_starts


@dataclass(frozen=True)
class Postings:
    """Term `i` has `keys[i]`, and is in the documents `rows[starts[i]:starts[i + 1]]`, which ascend."""

    keys: Keys
    starts: Ints
    rows: Ints
    sections: NDArray[np.uint8]  # beside `rows`

    @classmethod
    def of_sizes(cls, keys: Keys, sizes: Ints, rows: Ints, sections: NDArray[np.uint8]) -> "Postings":
        starts = np.zeros(len(keys) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        return cls(keys, starts, rows, sections)

    @cached_property
    def sizes(self) -> Ints:
        """Documents for each term."""
        return np.diff(self.starts)

    @cached_property
    def terms(self) -> Ints:
        """The term of each posting."""
        return np.repeat(np.arange(len(self.keys), dtype=np.int32), self.sizes)

    def rows_of(self, term: int) -> Ints:
        return self.rows[self.starts[term] : self.starts[term + 1]]

    def take(self, terms: Ints) -> "Postings":
        """These terms, in this order."""
        firsts = self.starts.take(terms).astype(np.int64, copy=False)
        sizes = self.starts[1:].take(terms) - firsts
        chosen = expand_ranges(firsts, sizes)
        return Postings.of_sizes(self.keys[terms], sizes, self.rows.take(chosen), self.sections.take(chosen))

    def where(self, kept: Flags, min_count: int = 0) -> "Postings":
        """Only these postings, and the terms left with `min_count` of them; by default all terms stay."""
        if 2 * np.count_nonzero(kept) <= len(kept):  # count by whichever are fewer, the kept or the dropped
            sizes = np.diff(np.searchsorted(np.flatnonzero(kept), self.starts))
        else:
            dropped = np.flatnonzero(~kept)
            sizes = self.sizes - np.bincount(
                np.searchsorted(self.starts, dropped, "right") - 1, minlength=len(self.keys)
            )
        if len(rare := np.flatnonzero(sizes < min_count)):
            kept = kept.copy()
            kept[expand_ranges(self.starts[rare], self.sizes[rare])] = False
            common = sizes >= min_count
            return Postings.of_sizes(self.keys[common], sizes[common], self.rows[kept], self.sections[kept])
        return Postings.of_sizes(self.keys, sizes, self.rows[kept], self.sections[kept])

    def at_least(self, documents: int) -> "Postings":
        common = self.sizes >= documents
        return self if common.all() else self.take(np.flatnonzero(common))


def _joined(arrays: Sequence[NDArray[Any]], dtype: type[np.generic]) -> NDArray[Any]:
    return np.concatenate(arrays, dtype=dtype) if arrays else np.zeros(0, dtype)


def concatenate(parts: Sequence[Postings]) -> Postings:
    """The terms of one part after another."""
    return Postings.of_sizes(
        _joined([part.keys for part in parts], np.uint64),
        _joined([part.sizes for part in parts], np.int64),
        _joined([part.rows for part in parts], np.int32),
        _joined([part.sections for part in parts], np.uint8),
    )


def unite(parts: Sequence[Postings], wanted_lengths: Sequence[int] = range(4), min_count: int = 1) -> Postings:
    """One term for each distinct key, sorted, from parts that hold ascending ranges of rows."""
    stacked = concatenate(parts)
    if not len(stacked.keys):
        return stacked
    order = order_of_hashes(stacked.keys)
    keys = stacked.keys.take(order)
    firsts = run_starts(keys)
    totals = np.diff(np.cumsum(stacked.sizes.take(order))[np.append(firsts[1:], len(keys)) - 1], prepend=0)
    common = np.flatnonzero(totals >= min_count)
    kept = common[np.isin(np.arange(4), wanted_lengths)[keys[firsts[common]].view(np.int64) & 3]]
    pieces = stacked.take(order[expand_ranges(firsts[kept], np.diff(firsts, append=len(keys))[kept])])
    return Postings.of_sizes(keys[firsts[kept]], totals[kept], pieces.rows, pieces.sections)
