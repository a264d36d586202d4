"""The terms that two literatures share, which may point to a link between them (Arrowsmith's B-terms)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Floats, Ints, Keys
from upwell.characteristic.significance import log10_p
from upwell.corpus.backgrounds import (
    Background,
    Choice,
    background_for,
    documents_by_row,
    open_background,
    shared_rows,
)
from upwell.corpus.characteristic import heads_of, in_category, literature_counts
from upwell.corpus.selection import Selection, Term
from upwell.criteria import Criteria
from upwell.errors import TooLittleDataError
from upwell.filters import Filters
from upwell.progress import Progress, silent
from upwell.text.plurals import counted
from upwell.text.terms import lengths_of
from upwell.text.tokens import Section

MARKS = ("neither", "A", "C", "both")
_PLACE_OF_MARK = np.array([2, 0, 0, 1])
_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class Side:
    selection: Selection  # without the documents that the other side has too
    background: Background
    f: Ints
    log10_p: Floats


@dataclass(frozen=True, eq=False)
class Bridge:
    """The shared terms, best first: those characteristic of exactly one side, then of both, then of neither."""

    a: Side
    c: Side
    keys: Keys
    marks: Ints  # positions in MARKS
    overlap: int  # documents left out because both literatures have them

    def describe(self) -> str:
        a, c = (side.background.describe() for side in (self.a, self.c))
        sizes = f"A has {counted(len(self.a.selection), 'document')} and C has {len(self.c.selection):,}"
        overlap = f", besides {self.overlap:,} in both that are left out" if self.overlap else ""
        neither, only_a, only_c, both = np.bincount(self.marks, minlength=len(MARKS)).tolist()
        return (
            f"{sizes}{overlap}; against {a if a == c else f'{a} for A and {c} for C'}; of the terms that they share, "
            f"{only_a + only_c:,} are characteristic of one, {both:,} of both and {neither:,} of neither"
        )


def find_bridge(
    a: Selection,
    c: Selection,
    background: Choice = None,
    criteria: Criteria | None = None,
    progress: Progress = silent,
) -> Bridge:
    """A document in both literatures would put all its terms on the bridge, so it is left out."""
    criteria = criteria or Criteria()
    for name, selection in (("A", a), ("C", c)):
        if not len(selection):
            raise TooLittleDataError(f"Literature {name} is empty. {selection.why_empty()}")
    opened = open_background(background, progress)
    backgrounds = [background_for(selection, opened, progress) for selection in (a, c)]
    own = [_without(a, c, "A"), _without(c, a, "C")]
    (keys_a, f_a, _), (keys_c, f_c, _) = (literature_counts(selection, 1, progress) for selection in own)
    keys, in_a, in_c = np.intersect1d(keys_a, keys_c, assume_unique=True, return_indices=True)
    kept = np.flatnonzero(f_a[in_a] + f_c[in_c] >= criteria.fewest(min(map(len, own))))
    if criteria.category:
        kept = kept[in_category(own[0], keys[kept], criteria.category)]
    keys, counts = keys[kept], (f_a[in_a[kept]], f_c[in_c[kept]])

    marks, promise, scores = np.zeros(len(keys), int), np.ones(len(keys)), []
    for bit, selection, against, f in zip((1, 2), own, backgrounds, counts, strict=True):
        size, F = len(selection), f + against.counts(keys)
        scores.append(log10_p(f, F, size, size + against.size))
        marks += bit * ((scores[-1] < criteria.log10_cutoff) & (f >= criteria.fewest(size)))
        # A product, so that a term must be above expectation on both sides; by ratio, so that common words sink.
        promise *= np.log1p(f) * np.log(np.maximum(f * (size + against.size) / (F * size), 1))
    order = np.lexsort((keys, ~lengths_of(keys), scores[0] + scores[1], -promise, _PLACE_OF_MARK[marks]))
    side_a, side_c = (Side(own[n], backgrounds[n], counts[n][order], scores[n][order]) for n in range(2))
    return Bridge(side_a, side_c, keys[order], marks[order], len(a) - len(own[0]))


def _without(selection: Selection, other: Selection, name: str) -> Selection:
    own = selection.chosen.copy()
    own[selection.index.with_copies(shared_rows(selection, other))] = False
    if not own.any():
        raise TooLittleDataError(
            f"Every document of literature {name} is in the other too, so there is no gap to bridge; "
            "choose two different literatures."
        )
    return selection.corpus.select(Filters(keep_duplicates=True), within=own)


def bridge_rows(bridge: Bridge, top: int = 25, *, fold: bool = False) -> list[dict[str, Any]]:
    """With `fold`, fragments of a listed phrase are left out."""
    terms = bridge.a.selection.name(bridge.keys[: 4 * top or None])
    positions = list(range(len(terms)))
    if fold:
        heads = heads_of(terms, (bridge.a.f + bridge.c.f)[positions])
        positions = [n for n in positions if heads[n] == n or bridge.marks[heads[n]] != bridge.marks[n]]
    positions = positions[: top or None]
    rows: list[dict[str, Any]] = [
        {"term": terms[n].text, "characteristic_of": MARKS[bridge.marks[n]]} for n in positions
    ]
    for name, side in (("a", bridge.a), ("c", bridge.c)):
        for row, n, documents in zip(rows, positions, _examples(side, [terms[n] for n in positions]), strict=True):
            row |= {
                f"f_{name}": int(side.f[n]),
                f"log10_p_{name}": float(side.log10_p[n]),
                f"documents_{name}": documents,
            }
    return rows


def _examples(side: Side, terms: list[Term]) -> list[list[dict[str, str]]]:
    """A few documents for each term, preferring those that have it in the title."""
    selection = side.selection
    postings = selection.index.lookup(np.array([term.key for term in terms], np.uint64), selection.chosen)
    rows = postings.rows[np.lexsort((postings.sections & Section.TITLE.value == 0, postings.terms))]
    picked = [
        rows[start:end][:_EXAMPLES].tolist() for start, end in zip(postings.starts, postings.starts[1:], strict=False)
    ]
    wanted = np.unique(np.array([row for own in picked for row in own], int))
    cited = {
        row: {"id": document.id, "title": document.title or document.text[:200], "url": document.url}
        for row, document in documents_by_row(selection.corpus, wanted)
    }
    return [[cited[row] for row in own if row in cited] for own in picked]
