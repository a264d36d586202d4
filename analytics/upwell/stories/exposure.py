"""How many documents each bin and each source offered: the denominators of every test."""

from functools import cached_property

import numpy as np

from upwell.arrays import Floats, Ints, run_starts, tally
from upwell.index.core import Index
from upwell.index.timeline import Timeline

# The long baseline is this many documents, so that the morning's question costs the same in a library of any age.
BASELINE_DOCUMENTS = 50_000
_FEWEST_BASELINE_BINS, _MOST_BASELINE_BINS = 28, 1000
_RECENT_BINS = 14
_LONGEST_WINDOW = 256
_FEWEST_FOR_OWN_STRATUM, _MOST_STRATA = 5, 300
_USUAL_BINS = 28
_SUDDEN_BINS, _SUDDEN_DOCUMENTS = 16, 50


class Exposure:
    """Bins are those of the timeline, so gaps are skipped; window lengths are in calendar bins, so gaps count."""

    def __init__(
        self,
        index: Index,
        timeline: Timeline,
        first_bin: int = 0,
        baseline_bins: int | None = None,
        *,
        hindsight: bool = True,
    ) -> None:
        self.timeline, self.first_bin = timeline, first_bin
        self._hindsight = hindsight and not first_bin and not baseline_bins
        self.before = np.append(0, np.cumsum(timeline.volume))  # documents before each bin
        self.squares_before = np.append(0, np.cumsum(timeline.volume.astype(float) ** 2))
        bins = np.arange(len(timeline))
        if baseline_bins:
            self.baseline_start = np.maximum(bins - baseline_bins, 0)
        else:
            enough = np.searchsorted(self.before, self.before[:-1] - BASELINE_DOCUMENTS)
            self.baseline_start = np.maximum(
                np.clip(enough, bins - _MOST_BASELINE_BINS, bins - _FEWEST_BASELINE_BINS), 0
            )

        self.earliest_start = int(self.baseline_start[first_bin] + first_bin) // 2 if first_bin else 0
        self.earliest_bin = int(self.baseline_start[self.earliest_start])
        self.needed = timeline.bin_of >= self.earliest_bin
        self._rows = np.flatnonzero(self.needed)
        self.source_of: Ints = index.column("source")
        self._subscription_of: Ints = index.column("subscription")

    @cached_property
    def lengths(self) -> list[int]:
        """Window lengths, doubling up to half of the stream."""
        span = int(self.timeline.ordinals[-1] - self.timeline.ordinals[0]) + 1
        return [1 << power for power in range(max(min(span // 2, _LONGEST_WINDOW), 1).bit_length())]

    @cached_property
    def sudden_length(self) -> float:
        """Windows up to this long catch a sudden event. A sparse stream needs longer ones."""
        ordinals = self.timeline.ordinals[self.earliest_bin :]
        steps = np.minimum(np.diff(ordinals), _LONGEST_WINDOW)
        usual_step = max(float(np.median(steps)), 1) if len(steps) else 1
        a_bin = (self.before[-1] - self.before[self.earliest_bin]) / (steps.sum() + 1)
        return float(max(_SUDDEN_BINS, _SUDDEN_DOCUMENTS / a_bin, 4 * usual_step))

    @property
    def lasting_bins(self) -> int:
        """A rise that holds this long is no spike: ten days, or fewer of wider bins or in a short stream."""
        return int(np.clip(len(self.timeline) // 5, 3, 10 if self.timeline.width.unit in "hd" else 5))

    @cached_property
    def usual_volume(self) -> Floats:
        """The size of the bin that a typical recent document was in."""
        bins = np.arange(len(self.timeline))
        since = np.maximum(bins - _USUAL_BINS, 0)
        squares, documents = (sums[bins] - sums[since] for sums in (self.squares_before, self.before))
        usual: Floats = squares / np.maximum(documents, 1) - 1
        return usual

    @cached_property
    def _filled_before(self) -> Floats:
        volume = self.timeline.volume
        return np.append(0, np.cumsum(np.sqrt(volume * np.maximum(volume, self.usual_volume))))

    def quietness(self, start: Ints, end: Ints) -> Floats:
        """1, or more for a window with unusually few documents, such as a weekend or a day just begun.

        Its exposure is multiplied by this, since what little is published then differs in kind as well as amount.
        """
        filled, actual = (sums[end] - sums[start] for sums in (self._filled_before, self.before))
        ratio: Floats = filled / actual
        return ratio

    def window_ends(self, length: int) -> Ints:
        """For a window starting at each bin, the bin just after it."""
        return np.searchsorted(self.timeline.ordinals, self.timeline.ordinals + length)

    def hindsight_ends(self, length: int) -> Ints:
        """For a window starting at each bin, how far after it documents may be added to its baseline.

        Early in a stream there is little past, and what a term did afterwards shows as well how rare it is. A question
        about a period is about what was known then, and has no hindsight.
        """
        ends, starts = self.window_ends(length), np.arange(len(self.timeline))
        if not self._hindsight or length > self.sudden_length:
            return ends
        past = self.before[starts] - self.before[self.baseline_start]
        enough = np.searchsorted(self.before, self.before[ends] + BASELINE_DOCUMENTS - past)
        horizons = np.minimum(
            np.minimum(enough, len(starts)), ends + _MOST_BASELINE_BINS - (starts - self.baseline_start)
        )
        return np.where(self.before[np.maximum(horizons, 0)] - self.before[ends] >= past, horizons, ends)

    def recent_starts(self, length: int) -> Ints:
        """For a window starting at each bin, where its short baseline starts."""
        return np.maximum(np.arange(len(self.timeline)) - max(_RECENT_BINS, 2 * length), self.baseline_start)

    @cached_property
    def stratum_of(self) -> Ints:
        """For each row. What one subscription brings from a large source is compared with its own past.

        Small sources are pooled by subscription.
        """
        subscriptions = self._subscription_of[self._rows].astype(np.int64)
        pairs = self.source_of[self._rows] * (subscriptions.max() + 1) + subscriptions
        _, pair_of, sizes = tally(pairs)
        floor = max(_FEWEST_FOR_OWN_STRATUM, np.sort(sizes)[-_MOST_STRATA] + 1 if len(sizes) > _MOST_STRATA else 0)
        strata = np.zeros(len(self.needed), np.int32)
        pooled = np.where(sizes[pair_of] >= floor, pair_of, len(sizes) + subscriptions)
        strata[self._rows] = tally(pooled)[1]
        return strata

    @cached_property
    def stratum_before(self) -> Ints:
        """Shape (strata, bins + 1): a stratum's documents before each bin."""
        strata, width = self.stratum_of[self._rows].astype(np.int64), len(self.timeline) + 1
        cells = strata * width + self.timeline.bin_of[self._rows] + 1
        return np.bincount(cells, minlength=(strata.max() + 1) * width).reshape(-1, width).cumsum(axis=1)

    @cached_property
    def _source_cells(self) -> tuple[Ints, Ints, Ints]:
        """Each source's bins, coded and sorted; the cell of each needed row; and the documents in each cell."""
        codes = self.source_of[self._rows].astype(np.int64) * len(self.timeline) + self.timeline.bin_of[self._rows]
        return tally(codes)

    def recent_share(self, sources: Ints, starts: Ints) -> Floats:
        """How much of the stream each source was, just before each start."""
        cells, _, counts = self._source_cells
        since, running = self.recent_starts(1)[starts], np.append(0, np.cumsum(counts))
        last, first = (
            np.searchsorted(cells, sources.astype(np.int64) * len(self.timeline) + b) for b in (starts, since)
        )
        share: Floats = (running[last] - running[first]) / (self.before[starts] - self.before[since])
        return share

    @cached_property
    def flood_weight(self) -> Floats:
        """For each row: 1, or less when its source published far more in that bin than in its busy bins before."""
        cells, cell_of, counts = self._source_cells
        firsts = run_starts(cells // len(self.timeline))
        positions = np.arange(len(cells))
        since = np.maximum(positions - _USUAL_BINS, np.repeat(firsts, np.diff(firsts, append=len(cells))))
        # Weighting each bin by its size gives the bin that a typical document is in, which quiet weekends don't lower.
        sums, squares = (np.append(0, np.cumsum(values)) for values in (counts, counts**2))
        usual = (squares[positions] - squares[since]) / np.maximum(sums[positions] - sums[since], 1)
        weights = np.ones(len(self.needed))
        weights[self._rows] = np.where(since < positions, np.minimum((1.5 * usual + 5) / counts, 1) ** 3, 1)[cell_of]
        return weights
