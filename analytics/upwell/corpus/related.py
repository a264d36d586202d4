"""Terms that go with a term: in time, or in the same documents."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys
from upwell.corpus.selection import Selection, Term
from upwell.corpus.terms import MIN_COUNT, profiles
from upwell.errors import TooLittleDataError
from upwell.index.building import postings_of
from upwell.index.counts import Counts
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import RELATIONS, Scoring, require_choice
from upwell.surprise.correlation import Correlator, standardised
from upwell.surprise.statistics import likelihood
from upwell.text.terms import lengths_of
from upwell.text.tokens import tokenise
from upwell.text.words import folded_words

_FEWEST_BINS = 3
_DOCUMENTS_FOR_EACH_COUNT = 10_000  # in a large corpus, the very rare terms correlate with anything by chance
_MOST_DOCUMENTS_READ = 200
_MOST_COMPANIONS = 1500


@dataclass(frozen=True)
class Related:
    term: Term
    correlation: float
    together: int  # documents that hold both terms
    documents: int  # documents that hold this one

    @property
    def distance(self) -> float:
        return 1 - abs(self.correlation)

    def row(self) -> dict[str, Any]:
        return {
            "term": self.term.text,
            "distance": self.distance,
            "correlation": self.correlation,
            "together": self.together,
            "documents": self.documents,
        }


def correlator(
    selection: Selection, timeline: Timeline, progress: Progress = silent, *, words_only: bool = False
) -> Correlator:
    """Every term's profile. The first call for a timeline reads the whole index; later ones are instant."""

    def count() -> Correlator:
        fewest = max(MIN_COUNT, int(timeline.volume.sum()) // _DOCUMENTS_FOR_EACH_COUNT)
        lengths, counting = (1,) if words_only else (1, 2, 3), partial(Counts.of, timeline=timeline)
        blocks = selection.index.scan_with(counting, timeline.placed, fewest, lengths, progress=progress)
        return Correlator(Counts.stack(blocks, len(timeline)))

    if len(timeline) < _FEWEST_BINS:
        raise TooLittleDataError(
            f"Too little history: comparing profiles needs {_FEWEST_BINS} bins with documents, and there are only "
            f"{len(timeline)}; choose a narrower bin, or relate terms by the documents they share."
        )
    return selection.remembered(("correlator", timeline, words_only), count)


def related_terms(
    selection: Selection, term: Term, by: str, scoring: Scoring, top: int = 25, progress: Progress = silent
) -> list[Related]:
    """By "time" or by "documents", within the period selected. The second needs no dates."""
    require_choice("way to relate terms", by, RELATIONS)
    if not len(selection.rows_of([term], selection.chosen)):
        raise TooLittleDataError(f"No document of that period has {term.text!r}; look further back.")
    if by == "time":
        return related_in_time(selection, term, selection.timeline(scoring.width, history=False), top, progress)
    is_dated = (selection.chosen & selection.index.dated).any()
    return related_in_documents(
        selection, term, selection.timeline(scoring.width, history=False) if is_dated else None, top
    )


def related_in_time(
    selection: Selection, term: Term, timeline: Timeline, top: int = 25, progress: Progress = silent
) -> list[Related]:
    """Nearest first by 1 − |correlation|, so the distances in order are the paper's curve (its Figure 9)."""
    correlate = correlator(selection, timeline, progress)
    correlations, keys = correlate(profiles(selection, [term], timeline)[0]), correlate.counts.keys
    closeness = np.where(keys == term.key, 0, np.abs(correlations).round(9))
    floor = np.partition(closeness, -4 * top)[-4 * top] if 0 < 4 * top < len(keys) else 0
    near = np.flatnonzero((closeness >= floor) & (closeness > 0))
    near = near[np.lexsort((lengths_of(keys[near]), -correlate.counts.totals[near], -closeness[near]))]
    near = near[: 4 * top or None]
    return _described(selection, term, keys[near], correlations[near], timeline.placed, top)


def related_in_documents(
    selection: Selection, term: Term, timeline: Timeline | None, top: int = 25, rows: Ints | None = None
) -> list[Related]:
    """Terms found unusually often in the term's documents (or in `rows`), by G².

    Two unrelated words that spike on one day correlate perfectly, but share no documents.
    """
    counted = timeline.placed if timeline else selection.chosen
    rows = selection.rows_of([term], counted) if rows is None else rows
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_DOCUMENTS_READ)).astype(int)]
    own = postings_of(tokenise((d.title, d.text) for d in selection.corpus.documents(rows)))
    shared = np.flatnonzero((own.sizes >= min(2, len(rows))) & (lengths_of(own.keys) > 0) & (own.keys != term.key))
    shared = np.sort(shared[np.argsort(-own.sizes[shared], kind="stable")[:_MOST_COMPANIONS]])
    keys, together = own.keys[shared], own.sizes[shared]

    elsewhere = np.maximum(selection.index.frequencies(keys, counted) - together, 0)
    others = max(int(np.count_nonzero(counted)) - len(rows), 1)
    strength = likelihood(together, len(rows), elsewhere, others) * (together * others > elsewhere * len(rows))
    order = np.lexsort((lengths_of(keys), -strength.round(9)))
    keys = keys[order[strength[order] > 0]][: 4 * top or None]
    correlations = np.zeros(len(keys))
    if timeline:
        unit = standardised(profiles(selection, [term, *(Term(key, "") for key in keys.tolist())], timeline))
        correlations = np.clip(unit[1:] @ unit[0], -1, 1)
    return _described(selection, term, keys, correlations, counted, top)


def _described(
    selection: Selection, term: Term, keys: Keys, correlations: Floats, counted: Flags, top: int
) -> list[Related]:
    """Terms that repeat a word of the term itself, or of one listed above, are passed over unless all are wanted."""
    found = selection.index.lookup(keys, counted)
    together = found.where(np.isin(found.rows, selection.rows_of([term], counted))).sizes
    related: list[Related] = []
    listed = folded_words(term.text)
    step = 2 * top or len(keys) or 1
    for start in range(0, len(keys), step):
        for n, other in enumerate(selection.name(keys[start : start + step]), start):
            words = folded_words(other.text)
            if not top or not words & listed:
                related.append(Related(other, float(correlations[n]), int(together[n]), int(found.sizes[n])))
                listed |= words
        if len(related) >= top:
            break
    return related[: top or None]
