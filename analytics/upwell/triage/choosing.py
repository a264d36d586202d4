"""Naming documents from a script."""

from collections.abc import Sequence

import numpy as np

from upwell.corpus import Selection
from upwell.corpus.searching import dated_from
from upwell.errors import UpwellError


def chosen_numbers(selection: Selection, ids: Sequence[str] | None = None) -> list[int]:
    """All that pass the filters, or those of them with these ids. An id must name one text."""
    corpus, index = selection.corpus, selection.index
    rows = np.flatnonzero(selection.matching & (dated_from(corpus, selection.since) if selection.since else True))
    if ids is None:
        return corpus.numbers(rows)
    holders = {name: corpus.library.numbers_for_id(name) for name in ids}
    rows = rows[corpus.flags(number for numbers in holders.values() for number in numbers)[rows]]
    clusters = dict(zip(corpus.numbers(rows), index.cluster[rows].tolist(), strict=True))
    for name, numbers in holders.items():
        texts = {clusters[number] for number in numbers if number in clusters}
        if not texts:
            where = "that passes the filters" if numbers else "in the library"
            raise UpwellError(f"No document {where} has the id {name!r}; `upwell docs --format csv` gives the ids.")
        if len(texts) > 1:
            raise UpwellError(f"{len(texts)} different documents have the id {name!r}; add --source or --query.")
    return list(clusters)
