"""The paper's two groupings of words, and its four ways to make one profile of a group (section 2.2)."""

import numpy as np

from upwell.arrays import Floats
from upwell.scoring import AGGREGATES, require_choice
from upwell.surprise.correlation import Correlator, complete_linkage

_LOOSEST_CLUSTER = 0.5  # no two members correlate less than 1 − this


def cluster_groups(table: Floats) -> list[list[int]]:
    """Groups of rows from complete-linkage clustering, each at the size where it is most distinct.

    The paper does not say how it chose sizes. Here a cluster's worth is its size times the stretch of distance over
    which it stays unchanged, and it is kept whole if it is worth more than its parts together.
    """
    if len(table) < 2:
        return []
    merges = complete_linkage(table)
    heights = np.minimum(np.append(np.zeros(len(table)), merges[:, 2]), _LOOSEST_CLUSTER)
    ends = np.full(len(heights), _LOOSEST_CLUSTER)
    ends[merges[:, :2].astype(int)] = heights[len(table) :, None]

    members = [[row] for row in range(len(table))]
    best: list[tuple[float, list[list[int]]]] = [(0.0, [])] * len(table)
    for node, (left, right) in enumerate(merges[:, :2].astype(int).tolist(), len(table)):
        is_tight = heights[node] < _LOOSEST_CLUSTER
        members.append(sorted(members[left] + members[right]) if is_tight else [])
        whole, parts = len(members[node]) * (ends[node] - heights[node]), best[left][0] + best[right][0]
        best.append(
            (whole, [members[node]]) if is_tight and whole >= parts else (parts, best[left][1] + best[right][1])
        )
    return best[-1][1]


def correlation_groups(correlate: Correlator, seeds: list[int], size: int, most: int) -> list[list[int]]:
    """Each seed with its nearest terms, skipping a seed that an earlier group has taken."""
    groups: list[list[int]] = []
    taken: set[int] = set()
    size = min(size, len(correlate.counts.keys))
    for seed in seeds:
        if seed not in taken and len(groups) < most:
            closeness = np.abs(correlate(correlate.counts.take(np.array([seed])).dense()[0]))
            closeness[seed] = 2
            nearest = np.argpartition(-closeness, size - 1)[:size]
            groups.append(nearest[np.lexsort((nearest, -closeness[nearest]))].tolist())
            taken.update(groups[-1])
    return groups


def aggregate(table: Floats, method: str) -> Floats:
    """One profile from a group's, of shape (members, bins).

    The scaled forms divide each member by its own maximum (the paper's shared maximum would change no shape), then
    multiply by the mean maximum, so that the result is still a count of documents and can be scored.

    >>> aggregate(np.array([[1.0, 2.0], [10.0, 10.0]]), "scaled-mean").tolist()
    [4.5, 6.0]
    """
    require_choice("kind of aggregate", method, AGGREGATES)
    if method.startswith("scaled"):
        maxima = np.maximum(table.max(axis=1, keepdims=True), 1)
        table = table / maxima * maxima.mean()
    profile: Floats = np.median(table, axis=0) if method.endswith("median") else table.mean(axis=0)
    return profile
