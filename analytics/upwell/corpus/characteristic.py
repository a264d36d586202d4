"""What sets the selected documents apart: their characteristic terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from upwell.arrays import Floats, Ints, Keys, locate
from upwell.characteristic.fragments import phrases_over
from upwell.characteristic.sections import is_regularised
from upwell.characteristic.significance import corrected_log10_p, log10_false_discovery, log10_p, written_p
from upwell.corpus.backgrounds import Background, Choice, background_for
from upwell.corpus.selection import Selection, Term
from upwell.criteria import ANY_MESH, Criteria
from upwell.errors import TooLittleDataError
from upwell.progress import Progress, silent
from upwell.text.plurals import counted
from upwell.text.terms import lengths_of

_NAMED_FOR_EACH_SHOWN, _NAMED_BESIDES = 4, 40  # a fragment's phrase may rank somewhat below it


@dataclass(frozen=True, eq=False)
class CharacteristicTerm:
    term: Term
    f: int  # documents of the literature that hold it
    F: int  # of the literature and the background together
    expected: float
    log10_p: float
    log10_p_corrected: float
    log10_q: float  # the false-discovery rate of a list that ended here
    regularised: bool  # in the title and the abstract of one document
    fragment_of: Term | None = None
    fragments: tuple[Term, ...] = ()

    @property
    def ratio(self) -> float:
        return self.f / self.expected

    @property
    def p(self) -> str:
        return written_p(self.log10_p)

    def row(self) -> dict[str, Any]:
        return {
            "term": self.term.text,
            "f": self.f,
            "F": self.F,
            "expected": self.expected,
            "ratio": self.ratio,
            "log10_p": self.log10_p,
            "log10_p_corrected": self.log10_p_corrected,
            "log10_q": self.log10_q,
            "regularised": self.regularised,
            "fragment_of": self.fragment_of.text if self.fragment_of else None,
            "fragments": [fragment.text for fragment in self.fragments],
        }


@dataclass(frozen=True, eq=False)
class Characteristics:
    """Every characteristic term of a selection, best first, as arrays. `terms` names them."""

    selection: Selection
    background: Background
    criteria: Criteria
    keys: Keys
    f: Ints
    F: Ints
    log10_p: Floats
    log10_q: Floats

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def expected(self) -> Floats:
        return self.F.astype(np.float64) * (len(self.selection) / (len(self.selection) + self.background.size))

    def take(self, positions: Ints) -> "Characteristics":
        columns = {name: getattr(self, name)[positions] for name in ("keys", "f", "F", "log10_p", "log10_q")}
        return replace(self, **columns)

    def describe(self) -> str:
        """What was compared with what, and what came of it; for an empty list, why."""
        size = len(self.selection)
        compared = f"{counted(size, 'document')} against {self.background.describe()}"
        among = f" in {self.criteria.category}" if self.criteria.category else ""
        if len(self):
            return f"{compared}: {counted(len(self), 'characteristic term')}{among}"
        return (
            f"{compared}: no term{among} is in {self.criteria.fewest(size)} or more of them and commoner than chance "
            f"(p < {self.criteria.cutoff:g}); they are too few, or too like the background"
        )

    def terms(self, top: int = 25, *, fold: bool = True) -> list[CharacteristicTerm]:
        """The best `top` (0 is all). With `fold`, a fragment is listed only under its phrase."""
        named = top * _NAMED_FOR_EACH_SHOWN + _NAMED_BESIDES if top else len(self)
        while True:
            terms = [term for term in self._described(named) if not (fold and term.fragment_of)]
            if len(terms) >= top or named >= len(self):
                return terms[: top or None]
            named *= 2

    def _described(self, count: int) -> list[CharacteristicTerm]:
        best, selection = self.take(np.arange(min(count, len(self)))), self.selection
        if not len(best):
            return []
        terms = selection.name(best.keys)
        heads = heads_of(terms, best.f)
        fragments: dict[int, list[Term]] = {}
        for position, head in enumerate(heads):
            if head != position:
                fragments.setdefault(head, []).append(terms[position])
        corrected = corrected_log10_p(best.log10_p, best.f, len(selection))
        regularised = is_regularised(selection.index.lookup(best.keys, selection.chosen))
        columns = (best.f, best.F, best.expected, best.log10_p, corrected, best.log10_q, regularised)
        phrases = [None if head == position else terms[head] for position, head in enumerate(heads)]
        folded = [tuple(fragments.get(position, ())) for position in range(len(terms))]
        return list(map(CharacteristicTerm, terms, *(column.tolist() for column in columns), phrases, folded))


def heads_of(terms: Sequence[Term], counts: Ints) -> list[int]:
    """For each term, the position of the phrase that it folds under, or its own."""
    return phrases_over([term.key for term in terms], [term.text for term in terms], counts.tolist())


def characterise(
    selection: Selection,
    background: Choice | Background = None,
    criteria: Criteria | None = None,
    progress: Progress = silent,
) -> Characteristics:
    """Raises TooLittleDataError if the selection is empty, too small, or the whole of its background."""
    criteria, size = criteria or Criteria(), len(selection)
    if 0 < size < criteria.fewest(size):
        raise TooLittleDataError(
            f"A characteristic term must be in {criteria.fewest(size)} documents, and the literature has only {size}; "
            "select more."
        )
    against = background if isinstance(background, Background) else background_for(selection, background, progress)
    keys, f, distinct = literature_counts(selection, criteria.fewest(size), progress)
    F = f + against.counts(keys)
    scores = log10_p(f, F, size, size + against.size)
    found = Characteristics(selection, against, criteria, keys, f, F, scores, log10_false_discovery(scores, distinct))
    found = found.take(np.flatnonzero(scores < criteria.log10_cutoff))
    if criteria.category:
        found = found.take(in_category(selection, found.keys, criteria.category))
    return found.take(ranked(found.keys, found.f, found.F, found.log10_p, criteria.sort))


def literature_counts(selection: Selection, fewest: int, progress: Progress) -> tuple[Keys, Ints, int]:
    """The terms in `fewest` chosen documents or more, their counts, and how many terms there are in all."""
    keys, counts, distinct = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)], 0
    for block in selection.index.scan(selection.chosen, progress=progress):
        common = block.sizes >= fewest
        keys.append(block.keys[common])
        counts.append(block.sizes[common].astype(np.int64))
        distinct += len(block.keys)
    return np.concatenate(keys), np.concatenate(counts), distinct


def ranked(keys: Keys, f: Ints, F: Ints, scores: Floats, sort: str) -> Ints:
    """Best first. Of equals, the longer phrase leads."""
    first = {"p": scores, "corrected": corrected_log10_p(scores, f, 1), "ratio": -f / F, "count": -f}[sort]
    return np.lexsort((keys, ~lengths_of(keys), scores, first))


def in_category(selection: Selection, keys: Keys, category: str) -> Ints:
    """The positions of the terms that name a MeSH descriptor in the category."""
    from upwell.medical.compiling import term_keys
    from upwell.medical.vocabulary import load_vocabulary

    vocabulary = load_vocabulary()
    wanted = vocabulary.numbers if category.casefold() == ANY_MESH else vocabulary.subtree(category)
    at, found = locate(vocabulary.keys, term_keys([term.text for term in selection.name(keys)]))
    return np.flatnonzero(found & np.isin(vocabulary.numbers[vocabulary.term_rows[vocabulary.key_terms[at]]], wanted))


def characteristic_rows(found: Characteristics, top: int = 25, *, fold: bool = False) -> list[dict[str, Any]]:
    return [term.row() for term in found.terms(top, fold=fold)]
