"""What is true of one copy of a text is true of them all."""

import numpy as np

from upwell.arrays import Flags, Ints, locate
from upwell.index.core import Index


def spread(index: Index, flags: Flags) -> Flags:
    """The living flagged rows, and their copies."""
    rows, widened = index.copied_rows, flags & index.alive
    clusters = index.cluster[rows]
    widened[rows] = np.isin(clusters, clusters[widened[rows]])
    return widened


def standing_for(index: Index, rows: Ints, shown: Flags) -> Ints:
    """The shown rows that are these rows or copies of them, in the order of `rows`."""
    if not len(rows):
        return rows
    related = index.with_copies(rows)
    related = related[shown[related]]
    clusters, firsts = np.unique(index.cluster[rows], return_index=True)
    places = firsts[locate(clusters, index.cluster[related])[0]]
    return related[np.argsort(places, kind="stable")]
