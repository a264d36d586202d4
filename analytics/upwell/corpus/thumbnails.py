"""A few characteristic terms for each source, journal, author, topic or subscription."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from upwell.arrays import Ints
from upwell.characteristic.significance import log10_p
from upwell.corpus.backgrounds import Background, Choice, NoOthersError, background_for, documents_by_row
from upwell.corpus.characteristic import heads_of, in_category, ranked
from upwell.corpus.selection import Selection, Term
from upwell.criteria import FACETS, Criteria
from upwell.errors import TooLittleDataError
from upwell.progress import Progress, silent
from upwell.scoring import require_choice

_TERMS_A_THUMBNAIL = 8
_NAMED_A_THUMBNAIL = 30


@dataclass(frozen=True)
class Thumbnail:
    name: str
    documents: int
    characteristic: int  # terms in all
    terms: list[Term]


@dataclass(frozen=True)
class Thumbnails:
    facet: str
    background: Background | None  # what each group is set against besides the other selected documents
    documents: int
    groups: list[Thumbnail]

    def describe(self) -> str:
        besides = f" and {self.background.describe()}" if self.background else ""
        return f"each {self.facet} against the rest of the {self.documents:,} selected documents{besides}"


def find_thumbnails(
    selection: Selection,
    facet: str,
    background: Choice = None,
    criteria: Criteria | None = None,
    top: int = 25,
    progress: Progress = silent,
) -> Thumbnails:
    """For the `top` largest groups (0 is all). By default each is set against the other selected documents, so that
    what they all share drops out; a named background joins those."""
    require_choice("facet", facet, FACETS)
    criteria = criteria or Criteria()
    groups = _largest_groups(selection, facet, criteria, top)
    is_alone = len(groups[0][1]) == len(selection)
    try:
        against = background_for(selection, background, progress) if background is not None or is_alone else None
    except NoOthersError:
        if is_alone:
            raise
        against = None

    sizes = np.array([len(rows) for _, rows in groups])
    owners, keys, f, F, scores = _score(selection, [rows for _, rows in groups], against, criteria, progress)
    if criteria.category:
        distinct = np.unique(keys)
        kept = np.isin(keys, distinct[in_category(selection, distinct, criteria.category)])
        owners, keys, f, F, scores = (column[kept] for column in (owners, keys, f, F, scores))
    order = ranked(keys, f, F, scores, criteria.sort)
    totals = np.bincount(owners, minlength=len(groups))
    by_group = np.split(order[np.argsort(owners[order], kind="stable")], np.cumsum(totals)[:-1])
    best = [positions[:_NAMED_A_THUMBNAIL] for positions in by_group]
    named = iter(selection.name(keys[np.concatenate(best)]))
    thumbnails = []
    for (name, _), size, total, positions in zip(groups, sizes.tolist(), totals.tolist(), best, strict=True):
        terms = [next(named) for _ in positions]
        whole = [terms[head] for head in dict.fromkeys(heads_of(terms, f[positions]))]
        thumbnails.append(Thumbnail(name, size, total, whole[:_TERMS_A_THUMBNAIL]))
    return Thumbnails(facet, against, len(selection), thumbnails)


def thumbnail_rows(found: Thumbnails) -> list[dict[str, Any]]:
    return [
        {
            found.facet: group.name,
            "documents": group.documents,
            "characteristic": group.characteristic,
            "terms": [term.text for term in group.terms],
        }
        for group in found.groups
    ]


def _score(
    selection: Selection, groups: list[Ints], against: Background | None, criteria: Criteria, progress: Progress
) -> tuple[Any, ...]:
    """Every characteristic pair of a group and a term, in one pass over the index: group, key, f, F and log10 p."""
    sizes, rows = np.array([len(members) for members in groups]), len(selection.index)
    fewest = np.array([criteria.fewest(size) for size in sizes.tolist()])
    places = np.concatenate(groups), np.repeat(np.arange(len(groups)), sizes)
    membership = csr_array((np.ones(sizes.sum(), np.int32), places), shape=(rows, len(groups)))
    urn = len(selection) + (against.size if against else 0)
    none = np.zeros(0, np.int64)
    parts: list[tuple[Any, ...]] = [(none, none.view(np.uint64), none, none, np.zeros(0))]
    for block in selection.index.scan(selection.chosen, int(fewest.min()), progress=progress):
        holds = csr_array((np.ones(len(block.rows), np.int32), block.rows, block.starts), shape=(len(block.keys), rows))
        cells = (holds @ membership).tocoo()
        common = cells.data >= fewest[cells.col]
        terms, owners, f = cells.row[common], cells.col[common], cells.data[common]
        F = (block.sizes + (against.counts(block.keys) if against else 0))[terms]
        scores = log10_p(f, F, sizes[owners], urn)
        passes = scores < criteria.log10_cutoff
        parts.append(tuple(column[passes] for column in (owners, block.keys[terms], f, F, scores)))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _largest_groups(selection: Selection, facet: str, criteria: Criteria, top: int) -> list[tuple[str, Ints]]:
    if not len(selection):
        raise TooLittleDataError(selection.why_empty())
    members: defaultdict[str, set[int]] = defaultdict(set)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, name in _names(selection, facet):
        if alike := _author_key(name) if facet == "author" else _title_key(name):
            members[alike].add(row)
            spellings[alike][name] += 1
    groups = [
        (spellings[alike].most_common(1)[0][0], np.array(sorted(rows)))
        for alike, rows in members.items()
        if len(rows) >= criteria.fewest(len(rows))
    ]
    if not groups:
        raise TooLittleDataError(f"No {facet} has enough of the selected documents; group them in another way.")
    return sorted(groups, key=lambda group: (-len(group[1]), group[0]))[: top or None]


def _names(selection: Selection, facet: str) -> Iterator[tuple[int, str]]:
    rows, index = np.flatnonzero(selection.chosen), selection.index
    if facet in ("source", "subscription"):
        names = index.names(facet)
        yield from zip(rows.tolist(), (names[code] for code in index.column(facet)[rows].tolist()), strict=True)
    elif facet == "topic":
        from upwell.medical.headings import CHECK_TAGS
        from upwell.medical.vocabulary import load_vocabulary

        name_of = load_vocabulary().name
        for row, numbers in zip(rows.tolist(), selection.corpus.judged("headings")[rows].tolist(), strict=True):
            yield from ((row, name) for name in map(name_of, filter(None, numbers)) if name not in CHECK_TAGS)
    else:
        for row, document in documents_by_row(selection.corpus, rows):
            yield from ((row, name) for name in (document.authors if facet == "author" else [document.journal]))


def _title_key(name: str) -> str:
    """Databases differ in case, punctuation, a leading "The", and PubMed's subtitle after " : "."""
    name = name.partition(" : ")[0]
    words = "".join(c if c.isalnum() else " " for c in name.casefold().replace("&", " and ")).split()
    return " ".join(words).removeprefix("the ") or name


def _author_key(name: str) -> str:
    """Surname and first initial: "Rivera, Ana M.", "Rivera, A." and "Rivera AM" are one author."""
    surname, comma, given = name.partition(",")
    if not comma and name.rpartition(" ")[2].isupper() and " " in name:
        surname, _, given = name.rpartition(" ")
    return f"{_title_key(surname)} {given.strip()[:1].casefold()}".strip()
