"""What a literature is set against: the rest of its corpus, other documents, or counts."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from upwell.arrays import Flags, Ints, Keys, locate
from upwell.characteristic.builtin import matched_counts, records_in, shipped_eras
from upwell.characteristic.counted import Counted, is_counted, load_counted
from upwell.corpus.corpus import Corpus
from upwell.corpus.selection import Selection
from upwell.document import Document
from upwell.errors import TooLittleDataError
from upwell.index.core import Index
from upwell.progress import Progress, silent
from upwell.sources.options import ReadOptions
from upwell.text.fingerprints import identifiers
from upwell.text.plurals import counted

REST, BUILT_IN = "rest", "built-in"
_FEWEST_OTHERS = 10
_ROWS_A_FETCH = 2000
_STRAY_YEARS = 0.01  # of the documents, at either end
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_WORLDWIDE_ID = re.compile(r"\d{6,9}|\w+://.+")  # a PMID or a link, unlike a row number


class Opened(NamedTuple):
    """A file of documents or counts, read once for any number of literatures."""

    name: str
    content: Corpus | Counted


Choice = str | Path | Opened | None  # REST, BUILT_IN or a file; None is the default


class NoOthersError(TooLittleDataError):
    """The literature is the whole of its background."""


@dataclass(frozen=True, eq=False)
class Background:
    """The documents besides the literature. With it, they fill the paper's urn."""

    name: str
    size: int
    years: str
    counts: Callable[[Keys], Ints]
    unlisted: int = 0  # the count of a term that was pruned or never seen
    held: tuple[Index, Flags] | None = None  # the documents themselves, unless there are only counts
    is_built_in: bool = False

    def describe(self) -> str:
        return f"{self.name} ({counted(self.size, 'document')}{self.years and ', '}{self.years})"


def open_background(choice: Choice, progress: Progress = silent, reading: ReadOptions | None = None) -> Choice:
    """A file is read. Any other choice is returned as it is."""
    if not isinstance(choice, str | Path) or choice in (REST, BUILT_IN):
        return choice
    if is_counted(Path(choice)):
        return Opened(str(choice), load_counted(Path(choice)))
    return Opened(str(choice), Corpus.from_files([choice], reading, progress=progress))


def background_for(selection: Selection, choice: Choice = None, progress: Progress = silent) -> Background:
    """By default, the rest of a library if there is enough of it, and otherwise the built-in background."""
    if not len(selection):
        raise TooLittleDataError(selection.why_empty())
    if choice is None:
        choice = suited_choice(selection) if selection.corpus.is_library else BUILT_IN
    if choice == BUILT_IN:
        return built_in(float(selection.index.column("words")[selection.chosen].mean()))
    if choice == REST:
        name = "the rest of the library" if selection.corpus.is_library else "the rest of the files"
        return _of_documents(name, selection.index, rest_of(selection))
    opened = open_background(choice, progress)
    assert isinstance(opened, Opened)
    name, content = opened
    if isinstance(content, Counted):
        extent = content.extent
        return Background(name, extent.documents, span_of_years(extent.years), content.of, extent.min_count - 1)
    return _of_documents(name, content.index, _besides(selection, content, shared_rows(content.select(), selection)))


def suited_choice(selection: Selection) -> str:
    """REST if the selection leaves enough out to be compared with, else BUILT_IN."""
    return REST if rest_of(selection).sum() >= max(_FEWEST_OTHERS, len(selection) / 10) else BUILT_IN


def built_in(words_a_document: float) -> Background:
    eras = shipped_eras()
    years = " and ".join(span_of_years(era.titles.extent.years) for era in eras)

    def counts(keys: Keys) -> Ints:
        return matched_counts(eras, keys, words_a_document)

    unlisted = int(counts(np.zeros(1, np.uint64))[0])
    return Background("the built-in PubMed sample", records_in(eras), years, counts, unlisted, is_built_in=True)


def rest_of(selection: Selection) -> Flags:
    return _besides(selection, selection.corpus, np.flatnonzero(selection.chosen))


def _besides(selection: Selection, corpus: Corpus, rows: Ints) -> Flags:
    """The corpus without these rows. Unless the selection keeps duplicates, their copies go too."""
    others, keeps_copies = corpus.index.alive.copy(), selection.filters.keep_duplicates
    others[rows if keeps_copies else corpus.index.with_copies(rows)] = False
    return others if keeps_copies else corpus.index.without_copies(others)


def shared_rows(selection: Selection, other: Selection) -> Ints:
    """The rows of `selection`, copies included, whose documents `other` has too, by identifier or by content."""
    rows, theirs = (each.index.with_copies(np.flatnonzero(each.chosen)) for each in (selection, other))
    if selection.corpus is other.corpus:
        return np.intersect1d(rows, theirs)
    known = {mark for document in other.corpus.documents(theirs) for mark in _marks(document)}
    return np.array(
        [row for row, d in documents_by_row(selection.corpus, rows) if not known.isdisjoint(_marks(d))], int
    )


def documents_by_row(corpus: Corpus, rows: Ints) -> Iterator[tuple[int, Document]]:
    """A document removed from the library since it was opened is left out."""
    for start in range(0, len(rows), _ROWS_A_FETCH):
        some = rows[start : start + _ROWS_A_FETCH]
        numbers = corpus.numbers(some)
        found = corpus.fetch(numbers)
        yield from ((row, found[n]) for row, n in zip(some.tolist(), numbers, strict=True) if n in found)


def _marks(document: Document) -> Iterator[int]:
    title, text = (_NOT_ALPHANUMERIC.sub("", part.casefold()) for part in (document.title, document.text))
    yield hash(title + text)
    yield from (hash((document.id, part)) for part in (title, text) if part)
    yield from (hash(name) for name in identifiers(document) if name)
    if _WORLDWIDE_ID.fullmatch(document.id):
        yield hash(document.id)


def _of_documents(name: str, index: Index, others: Flags) -> Background:
    if not others.any():
        raise NoOthersError(
            f"The literature is the whole of its background ({name}), so nothing can set it apart; "
            "narrow it with a filter, or choose another background."
        )
    seconds = index.column("time")[others & index.dated].astype("datetime64[s]")
    years, sizes = np.unique(seconds.astype("datetime64[Y]"), return_counts=True)
    span = span_of_years(dict(zip(map(str, years), sizes.tolist(), strict=True)))
    return Background(name, int(others.sum()), span, lambda keys: _count(index, keys, others), held=(index, others))


def _count(index: Index, keys: Keys, chosen: Flags) -> Ints:
    """One segment at a time: the postings of common words in a whole library would not fit in memory."""
    wanted, positions = np.unique(keys, return_inverse=True)
    counts = np.zeros(len(wanted), np.int64)
    for segment, first in index.segments_with(chosen):
        held = segment.holding(wanted, first)
        counts[locate(wanted, held.keys)[0]] += held.where(chosen[held.rows]).sizes
        segment.release()
    return counts[positions]


def span_of_years(documents_by_year: Mapping[str, int]) -> str:
    """Such as "1977-1979", without the odd stray date."""
    years = sorted(documents_by_year, key=int)
    if not years:
        return ""
    shares = np.cumsum([documents_by_year[year] for year in years]) / sum(documents_by_year.values())
    first, last = (years[position] for position in np.searchsorted(shares, [_STRAY_YEARS, 1 - _STRAY_YEARS]))
    return first if first == last else f"{first}-{last}"
