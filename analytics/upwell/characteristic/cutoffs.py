"""What it takes for a term to be characteristic: the paper's Figure 3."""

from bisect import bisect_left
from math import log10
from typing import NamedTuple

from upwell.characteristic.significance import log10_p
from upwell.criteria import CUTOFF


class Cutoff(NamedTuple):
    documents: int  # the least f
    ratio: float  # that f over the expected count


def cutoff(F: int, literature_size: int, background_size: int, p: float = CUTOFF) -> Cutoff | None:
    """The least count and ratio at which a term in `F` of the background's documents scores below `p`.

    None if no possible count does. This is the test alone; a ranking also asks for a minimum count.

    >>> cutoff(10_000, 5000, 11_853_237).documents
    13
    """
    if not 0 < p <= 1:
        raise ValueError("p must be above 0 and at most 1")
    counts = range(min(F, literature_size) + 1)
    least = bisect_left(counts, True, key=lambda f: log10_p(f, F, literature_size, background_size) < log10(p))
    return Cutoff(least, least * background_size / (F * literature_size)) if least in counts else None
