"""The shipped biomedical background: samples of PubMed from two eras, each counted as titles and as whole records.

Pooled, they would make ordinary modern words characteristic of any modern literature, since half the records are
from the 1970s or have no abstract. So a term is given its rate in documents as long as the literature's, in the era
that used it more.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints, Keys
from upwell.characteristic.counted import Counted, load_counted

ERAS = ("1970s", "2021")
FOLDER = Path(__file__).parent / "data"


class Era(NamedTuple):
    titles: Counted  # of every record
    abstracts: Counted  # title and abstract, of the records that have both

    def rates(self, keys: Keys, words: float) -> Floats:
        """The share of documents with each term, if documents had this many words on average."""
        short, long = (part.extent.words / part.extent.documents for part in self)
        in_titles, in_abstracts = (part.of(keys) / part.extent.documents for part in self)
        if words > long:
            return np.asarray(1 - (1 - in_abstracts) ** (words / long))
        return np.asarray(in_titles + (in_abstracts - in_titles) * max(words - short, 0) / (long - short))


def era_path(era: str, part: str) -> Path:
    return FOLDER / f"pubmed-{era}-{part}.background"


@cache
def shipped_eras() -> tuple[Era, ...]:
    return tuple(Era(*(load_counted(era_path(era, part)) for part in Era._fields)) for era in ERAS)


def records_in(eras: Sequence[Era]) -> int:
    return sum(era.titles.extent.documents for era in eras)


def matched_counts(eras: Sequence[Era], keys: Keys, words: float) -> Ints:
    """Each term's documents out of `records_in(eras)`, for a literature of this many words a document."""
    rates = np.max([era.rates(keys, words) for era in eras], axis=0)
    counts: Ints = np.rint(rates * records_in(eras)).astype(np.int64)
    return counts
