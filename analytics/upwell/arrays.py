"""Array operations that numpy lacks, and that the index and the statistics lean on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FILTER_MASK = (1 << 21) - 1


def expand_ranges(starts: Ints, sizes: Ints) -> NDArray[np.int64]:
    """The ranges [start, start + size), one after another."""
    ends = np.cumsum(sizes, dtype=np.int64)
    positions = np.repeat(starts - (ends - sizes), sizes)
    positions += np.arange(len(positions))
    return positions


def run_starts(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """The positions where a run of equal rows begins."""
    begins = np.ones(len(columns[0]), bool)
    begins[1:] = columns[0][1:] != columns[0][:-1]
    for column in columns[1:]:
        begins[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(begins)


def best_of_runs(values: NDArray[Any], starts: Ints) -> NDArray[np.intp]:
    """For each run, the position of its first greatest value."""
    sizes = np.diff(starts, append=len(values))
    greatest = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    return greatest[np.searchsorted(greatest, starts)]


def chain(first: Keys, second: Keys) -> Keys:
    """A hash of two hashes in order."""
    mixed = first * _MULTIPLIER
    mixed ^= mixed >> np.uint64(32)
    mixed += second
    mixed *= _MULTIPLIER
    return mixed


def order_of_hashes(keys: Keys) -> NDArray[np.int64]:
    """A stable argsort, several times quicker than numpy's for evenly spread keys.

    A plain sort is vectorised, so sort each key's high bits with its position packed below them.
    """
    low_bits = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys & ~low_bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= low_bits
    order = packed.view(np.int64)
    nearly = keys[order]
    return order[np.argsort(nearly, kind="stable")] if (nearly[1:] < nearly[:-1]).any() else order


def locate(sorted_values: NDArray[Any], wanted: NDArray[Any]) -> tuple[NDArray[np.intp], Flags]:
    """Where each wanted value is, and whether it is there at all."""
    if not len(sorted_values):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    positions = np.minimum(np.searchsorted(sorted_values, wanted), len(sorted_values) - 1)
    return positions, sorted_values[positions] == wanted


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """np.unique, which for plain integers builds a hash table and is several times slower than sorting."""
    ordered = np.sort(values, axis=None)
    return ordered[run_starts(ordered)]


def tally(values: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct values, each value's position among them, and their counts. A narrow range needs no sorting."""
    if not len(values) or values.max() - (low := values.min()) > len(values):
        return np.unique(values, return_inverse=True, return_counts=True)
    offsets = values - low
    counts = np.bincount(offsets)
    present = np.flatnonzero(counts)
    return present + low, (np.cumsum(counts > 0, dtype=np.int32) - 1)[offsets], counts[present]


def rows_holding(table: NDArray[np.uint32], wanted: NDArray[Any]) -> NDArray[np.intp]:
    """The rows with any of these sorted values, other than 0. A bit filter spares nearly every cell the search."""
    maybe = np.zeros(_FILTER_MASK + 1, bool)
    maybe[wanted & _FILTER_MASK] = True
    cells = table.ravel()
    suspects = np.flatnonzero(maybe.take(cells & _FILTER_MASK) & (cells > 0))
    return distinct(suspects[locate(wanted, cells[suspects])[1]] // table.shape[-1])
