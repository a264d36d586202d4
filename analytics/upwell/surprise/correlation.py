"""How alike two terms' profiles are. The paper's distance is 1 − |correlation| (section 2.1)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats
from upwell.index.counts import Counts


def standardised(table: NDArray[Any]) -> Floats:
    """Rows of mean 0 and length 1, whose dot products are correlations. A flat profile correlates with nothing."""
    centred = table - table.mean(axis=-1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=-1, keepdims=True)
    unit: Floats = centred / np.where(lengths > 1e-9, lengths, np.inf)
    return unit


class Correlator:
    """Pearson's correlation of any profile with every term's, without making the table dense."""

    def __init__(self, counts: Counts) -> None:
        from scipy.sparse import csr_array

        self.counts = counts
        values = counts.values.astype(float)
        self._table = csr_array((values, counts.bins, counts.starts), shape=(len(counts.keys), counts.width))
        squares = np.diff(np.append(0, np.cumsum(values**2))[counts.starts])
        lengths = np.sqrt(np.maximum(squares - counts.totals**2 / counts.width, 0))
        self._lengths = np.where(lengths > 1e-6, lengths, np.inf)

    def __call__(self, profile: NDArray[Any]) -> Floats:
        correlations: Floats = np.clip(self._table @ standardised(profile) / self._lengths, -1, 1)
        return correlations


def correlation_order(table: Floats) -> list[int]:
    """An order of the rows that puts like profiles side by side."""
    from scipy.cluster.hierarchy import leaves_list

    return leaves_list(complete_linkage(table)).tolist() if len(table) > 2 else list(range(len(table)))


def complete_linkage(table: Floats) -> Floats:
    """SciPy's linkage matrix for the rows, under the paper's distance."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    unit = standardised(table)
    return linkage(squareform(np.maximum(1 - np.abs(unit @ unit.T), 0), checks=False), "complete")
