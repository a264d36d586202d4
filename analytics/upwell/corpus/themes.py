"""A literature's documents, grouped under its characteristic terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Ints
from upwell.corpus.characteristic import Characteristics
from upwell.corpus.selection import Selection, Term
from upwell.text.tokens import Section

_CANDIDATES = 400
_LARGEST_SHARE = 1 / 3  # a term in more of the documents names the literature, and no part of it
_OUTSIDE_TITLE = 0.15  # what a mention counts for, beside one in the title
_HIGHEST_ENRICHMENT = 100


@dataclass(frozen=True, eq=False)
class Theme:
    term: Term | None  # None for the documents that are left over
    rows: Ints  # those with the term in their title come first


def find_themes(found: Characteristics, most: int = 25) -> list[Theme]:
    """Largest first; each document is in one. With `most` at 0, for as long as a term gathers enough documents.

    Each round takes the term that best describes the documents still left: in their titles, and rare elsewhere.
    """
    selection, size = found.selection, len(found.selection)
    fewest = found.criteria.fewest(size)
    parts = found.take(np.flatnonzero(found.f <= max(_LARGEST_SHARE * size, 2 * fewest)))
    terms = parts.terms(_CANDIDATES)
    postings = selection.index.lookup(np.array([t.term.key for t in terms], np.uint64), selection.chosen)
    in_title = postings.sections & Section.TITLE.value > 0
    enrichment = np.array([t.f / size * found.background.size / (t.F - t.f + 1) for t in terms])
    worth = (
        np.where(in_title, 1, _OUTSIDE_TITLE)
        * np.log1p(np.minimum(enrichment, _HIGHEST_ENRICHMENT))[postings.terms] ** 2
    )

    theme_of, picked = np.full(len(selection.index), -1), list[int]()
    while not most or len(picked) < most:
        is_free = theme_of[postings.rows] < 0
        scores = np.bincount(postings.terms, worth * is_free, len(terms)) * (postings.where(is_free).sizes >= fewest)
        if not scores.any():
            break
        picked.append(int(scores.argmax()))
        theme_of[postings.rows[is_free & (postings.terms == picked[-1])]] = picked[-1]

    # A title outweighs a mention under an earlier theme.
    titled, titled_theme = postings.where(in_title), np.full(len(theme_of), -1)
    for term in reversed(picked):
        titled_theme[titled.rows_of(term)] = term
    theme_of = np.where(titled_theme >= 0, titled_theme, theme_of)
    themes = []
    for term in picked:
        rows = np.flatnonzero(theme_of == term)
        themes.append(Theme(terms[term].term, rows[np.argsort(titled_theme[rows] < 0, kind="stable")]))
    themes.sort(key=lambda theme: -len(theme.rows))
    themes.append(Theme(None, np.flatnonzero(selection.chosen & (theme_of < 0))))
    return [theme for theme in themes if len(theme.rows)]


def theme_rows(selection: Selection, themes: list[Theme]) -> list[dict[str, Any]]:
    rows = []
    for theme in themes:
        documents = list(selection.corpus.documents(theme.rows))
        rows.append(
            {
                "theme": theme.term.text if theme.term else None,
                "documents": len(documents),
                "example": next((document.title or document.text[:200] for document in documents), ""),
                "ids": [document.id for document in documents],
            }
        )
    return rows
