"""Counting more terms than fit in memory: each batch becomes a sorted file, and files are summed a range at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Ints, Keys, order_of_hashes, run_starts
from upwell.document import Document
from upwell.index.arrayfile import read_arrays, write_arrays
from upwell.index.building import postings_of
from upwell.text.terms import lengths_of
from upwell.text.tokens import tokenise
from upwell.text.words import Role

_ENTRIES_A_RANGE = 2_000_000


class Run(NamedTuple):
    """A file of ascending keys, each with a value."""

    path: str
    entries: int


class Tally(NamedTuple):
    """A batch of documents, counted."""

    run: Run
    documents: int
    words: int
    years: Counter[str]


def write_run(folder: Path, keys: Keys, values: Ints) -> Run:
    """Under a new name each time, so that a task which is run again disturbs nothing."""
    path = folder / uuid4().hex
    write_arrays(path, {}, {"keys": keys, "values": values})
    return Run(str(path), len(keys))


def tally(documents: Sequence[Document], folder: Path) -> Tally:
    tokens = tokenise((document.title, document.text) for document in documents)
    postings = postings_of(tokens)
    ranked = lengths_of(postings.keys) > 0
    run = write_run(folder, postings.keys[ranked], postings.sizes[ranked].astype(np.min_scalar_type(len(documents))))
    years = Counter(str(document.date.moment.year) for document in documents if document.date)
    return Tally(run, len(documents), int(np.count_nonzero(tokens.roles & Role.CORE.value)), years)


def key_ranges(runs: Sequence[Run]) -> Iterator[tuple[int, int]]:
    """The first and last keys of ranges that each hold a bounded part of the runs."""
    ranges = sum(run.entries for run in runs) // _ENTRIES_A_RANGE + 1
    return (((n << 64) // ranges, ((n + 1) << 64) // ranges - 1) for n in range(ranges))


def gather(runs: Sequence[Run], low: int, last: int) -> tuple[Keys, NDArray[np.int64], Ints]:
    """The entries of one range, by key and then in the order of the runs: keys, values, and which run each is from."""
    keys: list[NDArray[Any]] = []
    values: list[NDArray[Any]] = []
    for run in runs:
        arrays = read_arrays(Path(run.path), verify=False)[1]
        span = slice(arrays["keys"].searchsorted(np.uint64(low)), arrays["keys"].searchsorted(np.uint64(last), "right"))
        # Copies, so that each file is closed before the next is opened.
        keys.append(arrays["keys"][span].copy())
        values.append(arrays["values"][span].astype(np.int64))
    origins = np.repeat(np.arange(len(runs), dtype=np.int32), [len(part) for part in keys])
    joined = np.concatenate(keys)
    order = order_of_hashes(joined)
    return joined[order], np.concatenate(values)[order], origins[order]


def sum_range(runs: Sequence[Run], low: int, last: int, min_count: int) -> tuple[Keys, Ints]:
    """The terms of one range that are in `min_count` documents, and their counts."""
    keys, values, _ = gather(runs, low, last)
    firsts = run_starts(keys)
    totals = np.add.reduceat(values, firsts)
    common = totals >= min_count
    return keys[firsts[common]], totals[common]
