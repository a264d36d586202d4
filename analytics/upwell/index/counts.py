"""Documents for each term in each bin, as a sparse table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from upwell.arrays import Floats, Ints, Keys, expand_ranges, run_starts
from upwell.index.postings import Postings
from upwell.index.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Counts:
    """Term `i` has `keys[i]`, and its non-zero cells are `starts[i]:starts[i + 1]`, in order of bin."""

    keys: Keys
    starts: Ints
    bins: Ints
    values: Ints
    width: int  # bins in the timeline

    @classmethod
    def of(cls, postings: Postings, timeline: Timeline) -> "Counts":
        """All the postings' rows must be placed in the timeline."""
        width = len(timeline)
        small = np.int32 if len(postings.keys) * width < 1 << 31 else np.int64
        term_codes = (np.arange(len(postings.keys) + 1) * width).astype(small)
        codes = np.repeat(term_codes[:-1], postings.sizes)
        codes += timeline.narrow_bin_of.take(postings.rows)
        codes.sort()
        firsts = run_starts(codes)
        cells, values = codes.take(firsts), np.diff(firsts, append=len(codes)).astype(np.int32)
        starts, bins = np.searchsorted(cells, term_codes), cells - cells // width * width
        return cls(postings.keys, starts, bins.astype(np.min_scalar_type(-width)), values, width)

    @classmethod
    def stack(cls, blocks: Iterable["Counts"], width: int) -> "Counts":
        nothing = np.zeros(0, np.int8)
        parts = [cls(np.zeros(0, np.uint64), np.zeros(1, np.int64), nothing, nothing, width), *blocks]
        starts = np.cumsum(np.concatenate([[0], *(part.sizes for part in parts)]))
        keys, bins, values = (np.concatenate([getattr(p, name) for p in parts]) for name in ("keys", "bins", "values"))
        return cls(keys, starts, bins, values, width)

    @cached_property
    def sizes(self) -> Ints:
        """Non-zero cells of each term."""
        return np.diff(self.starts)

    @property
    def terms(self) -> Ints:
        """The term of each cell."""
        return np.repeat(np.arange(len(self.keys)), self.sizes)

    @cached_property
    def totals(self) -> Ints:
        running = np.append(0, np.cumsum(self.values, dtype=np.int64))
        return np.diff(running[self.starts])

    def take(self, terms: Ints) -> "Counts":
        cells = expand_ranges(self.starts[terms], self.sizes[terms])
        starts = np.append(0, np.cumsum(self.sizes[terms]))
        return Counts(self.keys[terms], starts, self.bins[cells], self.values[cells], self.width)

    def dense(self) -> Floats:
        """Shape (terms, bins)."""
        table = np.zeros((len(self.keys), self.width))
        table[self.terms, self.bins] = self.values
        return table
