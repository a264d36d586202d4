"""Which terms of a ranking say nothing that a phrase in it does not."""

from collections.abc import Sequence

import numpy as np

from upwell.arrays import locate
from upwell.index.building import postings_of
from upwell.text.tokens import tokenise

_SAME_DOCUMENTS = 0.75


def phrases_over(keys: Sequence[int], texts: Sequence[str], counts: Sequence[int]) -> list[int]:
    """For each term, best first, the position of the phrase that it is a fragment of, or else its own.

    A term is a fragment of a phrase that holds it in three quarters of its documents. Two phrases that share a
    fragment are pieces of something longer, and the later goes under the earlier.
    """
    within = postings_of(tokenise((text, "") for text in texts))
    positions, found = locate(within.keys, np.array(keys, np.uint64))
    heads = list(range(len(keys)))

    def head(term: int) -> int:
        while heads[term] != term:
            term = heads[term]
        return term

    for term in np.flatnonzero(found).tolist():
        holders = within.rows_of(positions[term]).tolist()
        family = {head(other) for other in holders if counts[other] >= _SAME_DOCUMENTS * counts[term]} | {head(term)}
        longest = min(family, key=lambda member: (-(keys[member] & 3), member))
        for member in family:
            heads[member] = longest
    return [head(term) for term in range(len(keys))]
