"""Grouping copies of one text, in time proportional to the new documents."""

import numpy as np

from upwell.arrays import Ints, distinct, rows_holding
from upwell.index.core import Fetch, Index
from upwell.index.segment import COLUMN
from upwell.periods import DAY
from upwell.text.copies import LONG_TEXT_SECONDS, Wording, are_copies
from upwell.text.fingerprints import BANDS

_NEIGHBOURS = 2  # compared on each side, among the rows that share a fingerprint, in order of time
_PAIRS_A_FETCH = 2000
# How far a true date can lie from the stated one, for each precision; the last is for undated documents.
_VAGUENESS = np.array([0, 0, 31 * DAY, 366 * DAY, 1 << 40])


def cluster_new_rows(index: Index, first_new: int, fetch: Fetch) -> Ints:
    """Cluster labels for all rows, after joining those from `first_new` on to their copies."""
    earlier, later = _candidate_pairs(index, first_new)
    if not len(earlier):
        return index.cluster
    times, numbers, vagueness = index.column("time"), index.column("number"), _VAGUENESS[index.column("precision")]
    members = np.flatnonzero(np.isin(index.cluster, index.cluster[np.append(earlier, later)]) & index.alive)
    # Time is measured from a cluster's first document, or a daily headline would chain into one endless cluster.
    began: dict[int, int] = {}
    for label, time in zip(index.cluster[members].tolist(), times[members].tolist(), strict=True):
        began[label] = min(time, began.get(label, time))
    parents = {label: label for label in began}

    def root(label: int) -> int:
        while parents[label] != label:
            parents[label] = label = parents[parents[label]]
        return label

    for start in range(0, len(earlier), _PAIRS_A_FETCH):
        firsts, seconds = earlier[start : start + _PAIRS_A_FETCH], later[start : start + _PAIRS_A_FETCH]
        wordings = {n: Wording(d) for n, d in fetch(numbers[np.union1d(firsts, seconds)].tolist()).items()}
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            a, b = root(int(index.cluster[first])), root(int(index.cluster[second]))
            one, other = wordings.get(int(numbers[first])), wordings.get(int(numbers[second]))
            apart = abs(began[a] - began[b]) - max(vagueness[first], vagueness[second])
            if a != b and one and other and are_copies(one, other, apart):
                parents[b], began[a] = a, min(began[a], began[b])

    cluster = index.cluster.copy()
    cluster[members] = [root(label) for label in cluster[members].tolist()]
    return cluster


def _candidate_pairs(index: Index, first_new: int) -> tuple[Ints, Ints]:
    """Rows worth comparing, one of them new, ordered by the later one's time."""
    rows, prints = _rows_sharing_fingerprints(index, first_new)
    times, vagueness = index.column("time")[rows], _VAGUENESS[index.column("precision")[rows]]
    by_time = np.argsort(times, kind="stable")
    rows, prints, times, vagueness = rows[by_time], prints[by_time], times[by_time], vagueness[by_time]
    pairs = [np.zeros(0, np.int64)]
    for column, values in enumerate(prints.T):
        order = np.flatnonzero(values)
        order = order[np.argsort(values[order], kind="stable")]
        for step in range(1, _NEIGHBOURS + 1):
            same = np.flatnonzero(values[order[step:]] == values[order[:-step]])
            first, second = order[same], order[same + step]
            worthwhile = np.maximum(rows[first], rows[second]) >= first_new
            if column < BANDS:
                is_near = times[second] - times[first] <= LONG_TEXT_SECONDS + vagueness[first] + vagueness[second]
                worthwhile &= is_near | (prints[first, :BANDS] == prints[second, :BANDS]).all(axis=1)
            pairs.append(second[worthwhile] * len(rows) + first[worthwhile])
    second, first = np.divmod(distinct(np.concatenate(pairs)), max(len(rows), 1))
    return rows[first], rows[second]


def _rows_sharing_fingerprints(index: Index, first_new: int) -> tuple[Ints, Ints]:
    """The new rows (the last segment), and the living old ones that have one of their fingerprints."""
    *old, new = (segment.arrays[COLUMN + "fingerprints"] for segment in index.segments)
    wanted = distinct(new)
    rows, prints = [], []
    for first, own in zip(index.first_rows, old, strict=False):
        sharing = rows_holding(own, wanted)
        sharing = sharing[index.alive[first + sharing]]
        rows.append(first + sharing)
        prints.append(own[sharing])
    return np.concatenate([*rows, np.arange(first_new, len(index))]), np.concatenate([*prints, new])
