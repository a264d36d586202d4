"""A new index from an old one: appending, removing and merging."""

from collections.abc import Sequence

import numpy as np

from upwell.index.clustering import cluster_new_rows
from upwell.index.core import Fetch, Index
from upwell.index.segment import MOST_DOCUMENTS, Segment, merge

_MOST_MERGED_POSTINGS = 4_000_000
_MOST_DEAD_SHARE = 0.3


def appended(index: Index, segment: Segment, fetch: Fetch) -> Index:
    """A cluster is labelled with the row of one of its members, so labels stay below the index's length."""
    rows = np.arange(len(index), len(index) + len(segment), dtype=np.uint32)
    grown = Index((*index.segments, segment), np.append(index.alive, rows >= 0), np.append(index.cluster, rows))
    return Index(grown.segments, grown.alive, cluster_new_rows(grown, len(index), fetch))


def without(index: Index, numbers: Sequence[int]) -> Index:
    return Index(index.segments, index.alive & ~np.isin(index.column("number"), numbers), index.cluster)


def compacted(index: Index) -> Index:
    """Merge neighbours of like size, as a binary counter carries, so that a document is seldom rewritten."""
    runs: list[list[int]] = []
    alive = np.split(index.alive, index.first_rows[1:-1])
    living = [int(own.sum()) for own in alive]
    postings = [len(segment.arrays["rows"]) for segment in index.segments]
    for number in range(len(index.segments)):
        runs.append([number])
        while len(runs) > 1:
            before, last = (sum(living[n] for n in run) for run in runs[-2:])
            too_large = sum(postings[n] for n in runs[-2] + runs[-1]) > _MOST_MERGED_POSTINGS
            if before > 2 * last or before + last > MOST_DOCUMENTS or too_large:
                break
            runs[-2:] = [runs[-2] + runs[-1]]

    segments, kept = [], np.ones(len(index), bool)
    for run in runs:
        if len(run) == 1 and living[run[0]] >= (1 - _MOST_DEAD_SHARE) * len(alive[run[0]]):
            segments.append(index.segments[run[0]])
            continue
        rows = slice(index.first_rows[run[0]], index.first_rows[run[-1] + 1])
        kept[rows] = index.alive[rows]
        if kept[rows].any():
            segments.append(merge([index.segments[n] for n in run], [alive[n] for n in run]))
    if kept.all():
        return Index(tuple(segments), index.alive, index.cluster)
    member = np.zeros(len(index), np.uint32)
    member[index.cluster[kept]] = np.arange(kept.sum())
    return Index(tuple(segments), index.alive[kept], member[index.cluster[kept]])
