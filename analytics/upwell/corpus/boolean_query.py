"""A search that would find a literature again, made of its characteristic terms, for PubMed and for Upwell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Flags, Ints, Keys
from upwell.characteristic.covering import Candidates, best_query
from upwell.corpus.characteristic import Characteristics
from upwell.corpus.selection import Selection, Term
from upwell.errors import TooLittleDataError
from upwell.index.core import Index
from upwell.text.query import quoted
from upwell.text.terms import find_terms, spell
from upwell.text.tokens import tokenise

_CANDIDATES = 200
_MOST_DOCUMENTS_SEARCHED = 20_000  # on each side; the figures reported are from all of them
_DOCUMENTS_READ_FOR_SPELLINGS = 500
_PUBMED_RECORDS = 38_000_000


@dataclass(frozen=True)
class BooleanQuery:
    blocks: list[list[Term]]  # terms joined by OR, in blocks joined by AND
    pubmed: str
    covered: int
    documents: int
    strays: float  # documents of the background that it finds too
    is_estimate: bool  # the background has only counts

    @property
    def coverage(self) -> float:
        return self.covered / self.documents

    @property
    def precision(self) -> float:
        """Within the literature and its background. In all of PubMed it is lower."""
        return self.covered / (self.covered + self.strays)

    @property
    def upwell(self) -> str:
        return _joined(self.blocks, lambda term: [quoted(term.text)])

    def describe(self) -> str:
        about = "about " * self.is_estimate
        return (
            f"the query finds {self.covered:,} of the {self.documents:,} (coverage {self.coverage:.0%}) and "
            f"{about}{self.strays:,.0f} in the background (precision {about}{self.precision:.0%}, "
            "and lower in all of PubMed)"
        )

    def row(self) -> dict[str, Any]:
        return {
            "query": self.pubmed,
            "upwell_query": self.upwell,
            "terms": [term.text for block in self.blocks for term in block],
            "coverage": self.coverage,
            "precision": self.precision,
            "precision_estimated": self.is_estimate,
            "covered": self.covered,
            "documents": self.documents,
        }


def boolean_query(found: Characteristics) -> BooleanQuery:
    if not len(found):
        raise TooLittleDataError(f"There is nothing to make a query of: {found.describe()}.")
    selection, background = found.selection, found.background
    best = found.take(np.sort(np.argsort(found.log10_p, kind="stable")[:_CANDIDATES]))
    terms = selection.name(best.keys)
    inside, inside_step = _holding(selection.index, best.keys, selection.chosen)
    outside, outside_step = (
        _holding(background.held[0], best.keys, background.held[1]) if background.held else (None, 1)
    )
    weight = _PUBMED_RECORDS / background.size if background.is_built_in else outside_step
    counts = (best.F - best.f).astype(np.float64)
    candidates = Candidates(inside, outside, counts, background.size, _sharing_words(terms), weight / inside_step)
    chosen = best_query(candidates)

    blocks = [[terms[n] for n in sorted(block, key=lambda n: -best.f[n])] for block in chosen]
    strays = _matches(background.held[0], blocks, background.held[1]) if background.held else candidates.strays(chosen)
    pubmed = _joined(blocks, lambda term: [f'"{form}"[tiab]' for form in _spellings(selection, term)])
    covered = _matches(selection.index, blocks, selection.chosen)
    return BooleanQuery(blocks, pubmed, covered, len(selection), strays, background.held is None)


def _holding(index: Index, keys: Keys, chosen: Flags) -> tuple[Flags, int]:
    """Terms by documents, for every so many chosen documents; and that step."""
    rows = np.flatnonzero(chosen)
    step = len(rows) // _MOST_DOCUMENTS_SEARCHED + 1
    sampled = np.zeros(len(chosen), bool)
    sampled[rows[::step]] = True
    postings = index.lookup(keys, sampled)
    holds = np.zeros((len(keys), len(rows[::step])), bool)
    holds[postings.terms, np.searchsorted(rows[::step], postings.rows)] = True
    return holds, step


def _matches(index: Index, blocks: Sequence[Sequence[Term]], chosen: Flags) -> int:
    for block in blocks:
        rows: Ints = index.lookup(np.array([term.key for term in block], np.uint64), chosen).rows
        chosen = np.bincount(rows, minlength=len(chosen)) > 0
    return int(chosen.sum())


def _sharing_words(terms: Sequence[Term]) -> Flags:
    tokens = tokenise((term.text, "") for term in terms)
    words = [set(tokens.hashes[tokens.documents == n].tolist()) - {0} for n in range(len(terms))]
    return np.array([[not one.isdisjoint(other) for other in words] for one in words])


def _spellings(selection: Selection, term: Term) -> list[str]:
    """Upwell folds plurals and possessives, and a PubMed field search does not. PubMed reads a hyphen as a space."""
    rows = selection.rows_of([term], selection.chosen)
    sample = rows[:: len(rows) // _DOCUMENTS_READ_FOR_SPELLINGS + 1]
    tokens = tokenise((document.title, document.text) for document in selection.corpus.documents(sample))
    keys, positions = find_terms(tokens)
    own = keys == np.uint64(term.key)
    holders: dict[str, set[int]] = {}
    written: Counter[str] = Counter()
    for form, document in zip(spell(tokens, keys[own], positions[own]), tokens.documents[positions[own]], strict=True):
        holders.setdefault(_as_pubmed_reads(form), set()).add(document)
        written[form] += 1
    needed, reached = [], set[int]()
    for form in sorted(holders, key=lambda form: -len(holders[form])):
        if not holders[form] <= reached:
            needed.append(
                min((w for w in written if _as_pubmed_reads(w) == form), key=lambda w: (w.istitle(), -written[w]))
            )
            reached |= holders[form]
    return needed or [term.text]


def _as_pubmed_reads(form: str) -> str:
    return form.casefold().replace("-", " ")


def _joined(blocks: Sequence[Sequence[Term]], alternatives: Callable[[Term], list[str]]) -> str:
    groups = [[text for term in block for text in alternatives(term)] for block in blocks]
    return " AND ".join(f"({' OR '.join(group)})" if len(group) > 1 else group[0] for group in groups)
