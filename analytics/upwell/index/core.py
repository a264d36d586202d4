"""The index: segments laid end to end, so that each document has a row, and the facts that can change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints, Keys, distinct, locate, run_starts
from upwell.document import Document, Precision
from upwell.index.postings import Postings, unite
from upwell.index.segment import COLUMN, NAMED_COLUMNS, UNDATED, Segment, shared_codes
from upwell.progress import Progress, silent
from upwell.text.terms import keys_of
from upwell.text.wordlists import FOREIGN_STOP_AMBIGUOUS
from upwell.workers import map_in_threads

# Gives the documents with these numbers; one that has been removed since is left out.
Fetch = Callable[[Sequence[int]], dict[int, Document]]
Result = TypeVar("Result")
_POSTINGS_A_BLOCK = 400_000
_POSTINGS_A_SEGMENT_VISIT = 10_000  # fewer, and the cost of each visit would outweigh the work
_BLOCKS_BETWEEN_RELEASES = 4
_FOREIGN_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Index:
    segments: tuple[Segment, ...] = ()
    alive: Flags = field(default_factory=lambda: np.zeros(0, bool))  # False once edited or removed
    cluster: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))  # copies of one text share a value
    _columns: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)
    _names: dict[str, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.alive)

    @cached_property
    def first_rows(self) -> list[int]:
        """Where each segment begins, and the last one ends."""
        return [0, *np.cumsum([len(segment) for segment in self.segments], dtype=int).tolist()]

    def column(self, name: str) -> NDArray[Any]:
        """One value for each row. `build_segment` lists the columns."""
        if name not in self._columns:
            if name in NAMED_COLUMNS:
                values, self._names[name] = shared_codes(self.segments, name)
            elif self.segments:
                values = np.concatenate([segment.arrays[COLUMN + name] for segment in self.segments])
            else:
                values = np.zeros(0, bool if name in ("future", "backlog", "foreign") else np.int64)
            self._columns[name] = values
        return self._columns[name]

    def names(self, column: str) -> list[str]:
        """What the values of the `source` or `subscription` column stand for."""
        self.column(column)
        return self._names[column]

    @cached_property
    def dated(self) -> Flags:
        """Has a date that can be believed."""
        dated: Flags = (self.column("precision") < UNDATED) & ~self.column("future")
        return dated

    @cached_property
    def copied_rows(self) -> Ints:
        """Living rows that have copies, cluster by cluster. In each, the first is the earliest well-dated one."""
        rows = np.flatnonzero(
            self.alive & (np.bincount(self.cluster[self.alive], minlength=len(self)) > 1)[self.cluster]
        )
        vagueness = np.where(self.dated[rows], np.maximum(self.column("precision")[rows], Precision.DAY), UNDATED)
        return rows[np.lexsort((~self.column("words")[rows], self.column("time")[rows], vagueness, self.cluster[rows]))]

    def without_copies(self, chosen: Flags) -> Flags:
        """Of the chosen rows in each cluster, only the first."""
        rows = self.copied_rows[chosen[self.copied_rows]]
        once = chosen.copy()
        once[rows] = False
        once[rows[run_starts(self.cluster[rows])]] = True
        return once

    def with_copies(self, rows: Ints) -> Ints:
        """These rows and all their copies, ascending."""
        return np.union1d(rows, self.copied_rows[np.isin(self._copied_clusters, self.cluster[rows])])

    @cached_property
    def _copied_clusters(self) -> Ints:
        return self.cluster[self.copied_rows]

    def segments_with(self, chosen: Flags) -> list[tuple[Segment, int]]:
        """Those that hold a chosen row, each with its first row."""
        spans = zip(self.segments, self.first_rows, strict=False)
        return [(segment, first) for segment, first in spans if chosen[first : first + len(segment)].any()]

    def lookup(self, keys: Keys, chosen: Flags, sections: int = 0) -> Postings:
        """The chosen rows that hold each key, in any of `sections` if given. Terms come in the order asked."""
        wanted = distinct(keys)
        absent = Postings.of_sizes(wanted, np.zeros(len(wanted), int), np.zeros(0, np.int32), np.zeros(0, np.uint8))
        parts = [absent]
        for segment, first in self.segments_with(chosen):
            parts.append(_narrowed(segment.holding(wanted, first), chosen, sections))
            segment.release()
        found = unite(parts, min_count=0)
        return found if np.array_equal(wanted, keys) else found.take(np.searchsorted(wanted, keys))

    def frequencies(self, keys: Keys, chosen: Flags) -> Ints:
        """How many chosen rows hold each of these sorted, distinct keys. Unlike `lookup`, it keeps no postings."""
        total = np.zeros(len(keys), np.int64)
        for segment, first in self.segments_with(chosen):
            own = segment.holding(keys, first)
            total[np.searchsorted(keys, own.keys)] += _narrowed(own, chosen, 0).sizes
            segment.release()
        return total

    def scan(
        self,
        chosen: Flags,
        min_count: int = 1,
        lengths: Sequence[int] = (1, 2, 3),
        sections: int = 0,
        progress: Progress = silent,
    ) -> Iterator[Postings]:
        """Every term of these lengths that is in `min_count` chosen rows, in blocks of ascending keys.

        With `sections`, only its occurrences in any of those count.
        """
        return self.scan_with(lambda block: block, chosen, min_count, lengths, sections, progress)

    def scan_with(
        self,
        work: Callable[[Postings], Result],
        chosen: Flags,
        min_count: int = 1,
        lengths: Sequence[int] = (1, 2, 3),
        sections: int = 0,
        progress: Progress = silent,
    ) -> Iterator[Result]:
        """`work` done on each block of a `scan`, several at a time, in threads."""
        segments = self.segments_with(chosen)
        total = sum(len(segment.arrays["rows"]) for segment, _ in segments)
        blocks = total // max(_POSTINGS_A_BLOCK, _POSTINGS_A_SEGMENT_VISIT * len(segments)) + 1
        is_few = 4 * np.count_nonzero(chosen) < sum(len(segment) for segment, _ in segments)
        unranked = self._function_words(chosen)

        def read(block: int) -> list[Result]:
            low, last = (block << 64) // blocks, ((block + 1) << 64) // blocks - 1
            parts = [segment.in_range(low, last, first) for segment, first in segments]
            if is_few:
                found = unite([_narrowed(part, chosen, sections, 1) for part in parts], lengths, min_count)
            else:
                found = _narrowed(unite(parts, lengths, min_count), chosen, sections, min_count)
            if len(unranked):
                found = found.take(np.flatnonzero(~locate(unranked, found.keys)[1]))
            if block % _BLOCKS_BETWEEN_RELEASES == 0:
                for segment, _ in segments:
                    segment.release()
            return [work(found)] if len(found.keys) else []

        for done, results in enumerate(map_in_threads(read, range(blocks))):
            progress("Counting terms", done, blocks)
            yield from results

    def _function_words(self, chosen: Flags) -> Keys:
        """In a foreign stream, words like "die" also turn up in headlines too short to show their language."""
        if np.count_nonzero(self.column("foreign") & chosen) <= _FOREIGN_SHARE * np.count_nonzero(chosen):
            return np.zeros(0, np.uint64)
        return distinct(np.array([key for key in keys_of(sorted(FOREIGN_STOP_AMBIGUOUS)) if key], np.uint64))

    def words_between(self, low: str, high: str) -> Keys:
        found = [segment.spellings.keys_between(low, high) for segment in self.segments]
        return distinct(np.concatenate([np.zeros(0, np.uint64), *found]))


def _narrowed(postings: Postings, chosen: Flags, sections: int, min_count: int = 0) -> Postings:
    kept = chosen.take(postings.rows)
    return postings.where(kept & (postings.sections & int(sections) > 0) if sections else kept, min_count)
