"""An immutable piece of the index: the terms of some thousands of documents, and a few facts about each document."""

import mmap
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from upwell.arrays import Flags, Ints, Keys, locate
from upwell.index.arrayfile import Arrays
from upwell.index.postings import Postings, unite
from upwell.index.spellings import Spellings, merge_spellings

MOST_DOCUMENTS = 1 << 15
UNDATED = 4  # in the `precision` column, after the values of Precision
COLUMN = "column_"
NAMED_COLUMNS = ("source", "subscription")  # their values are positions in `Segment.names`


@dataclass(eq=False)
class Segment:
    arrays: Arrays
    names: dict[str, list[str]]
    file: tuple[str, int, int] | None = None  # once stored: its name, size and modification time
    mapping: mmap.mmap | None = None

    @classmethod
    def of(cls, postings: Postings, spellings: Arrays, columns: Arrays, names: dict[str, list[str]]) -> "Segment":
        arrays: Arrays = {
            "keys": postings.keys,
            "starts": postings.starts.astype(np.uint32),
            "rows": postings.rows.astype(np.uint16),
            "sections": postings.sections,
        }
        return cls(arrays | spellings | {COLUMN + name: values for name, values in columns.items()}, names)

    def __len__(self) -> int:
        return len(self.arrays[COLUMN + "number"])

    @property
    def postings(self) -> Postings:
        return Postings(*(self.arrays[name] for name in ("keys", "starts", "rows", "sections")))

    @property
    def spellings(self) -> Spellings:
        return Spellings(self.arrays)

    def in_range(self, low: int, last: int, first_row: int) -> Postings:
        """The terms with keys from `low` to `last`, their rows counted from `first_row`."""
        own = self.postings
        begin, end = own.keys.searchsorted(np.uint64(low)), own.keys.searchsorted(np.uint64(last), "right")
        starts = own.starts[begin : end + 1].astype(np.int64)
        span = slice(starts[0], starts[-1])
        return Postings(
            own.keys[begin:end], starts - starts[0], own.rows[span] + np.int32(first_row), own.sections[span]
        )

    def holding(self, keys: Keys, first_row: int) -> Postings:
        positions, found = locate(self.arrays["keys"], keys)
        own = self.postings.take(positions[found])
        return Postings(own.keys, own.starts, own.rows + np.int32(first_row), own.sections)

    def release(self) -> None:
        """Hand the pages read so far back to the system's cache, so that a scan's footprint stays small."""
        if self.mapping is not None and sys.platform != "win32":
            self.mapping.madvise(mmap.MADV_DONTNEED)


def merge(segments: Sequence[Segment], alive: Sequence[Flags]) -> Segment:
    """One segment with the living documents of several, in order."""
    parts, first_row = [], 0
    for segment, living in zip(segments, alive, strict=True):
        kept = segment.postings.where(living[segment.postings.rows])
        renumbered = (np.cumsum(living) - 1 + first_row).astype(np.int32)
        parts.append(Postings(kept.keys, kept.starts, renumbered[kept.rows], kept.sections))
        first_row += int(living.sum())
    postings = unite(parts)

    spellings = merge_spellings([segment.arrays for segment in segments], postings.keys)

    columns, names, living = {}, {}, np.concatenate(alive)
    for name in (name.removeprefix(COLUMN) for name in segments[0].arrays if name.startswith(COLUMN)):
        if name in NAMED_COLUMNS:
            codes, known = shared_codes(segments, name)
            in_names, columns[name] = np.unique(codes[living], return_inverse=True)
            columns[name], names[name] = columns[name].astype(np.uint16), [known[code] for code in in_names]
        else:
            columns[name] = np.concatenate([segment.arrays[COLUMN + name] for segment in segments])[living]
    return Segment.of(postings, spellings, columns, names)


def shared_codes(segments: Sequence[Segment], column: str) -> tuple[Ints, list[str]]:
    """A named column across segments, coded into one list of names."""
    codes: dict[str, int] = {}
    parts = [np.zeros(0, np.int32)]
    for segment in segments:
        own = np.array([codes.setdefault(name, len(codes)) for name in segment.names[column]], np.int32)
        parts.append(own[segment.arrays[COLUMN + column]])
    return np.concatenate(parts), list(codes)
