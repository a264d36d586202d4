"""From documents to a segment."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Ints, Keys, order_of_hashes, run_starts
from upwell.document import Document
from upwell.index.arrayfile import Arrays
from upwell.index.postings import Postings, unite
from upwell.index.segment import NAMED_COLUMNS, UNDATED, Segment
from upwell.index.spellings import pack_spellings
from upwell.periods import HOUR
from upwell.text.fingerprints import fingerprints
from upwell.text.terms import field_keys, find_terms, word_keys
from upwell.text.tokens import Tokens, tokenise
from upwell.text.words import Role

Item = TypeVar("Item")
SEARCHED_FIELDS: dict[str, Callable[[Document], Iterable[str]]] = {
    "author": lambda document: document.authors,
    "affiliation": lambda document: document.affiliations,
    "journal": lambda document: (document.journal,) if document.journal else (),
}
_BATCH_DOCUMENTS = 16_000
_BATCH_CHARACTERS = 8_000_000
_FURTHEST_ZONE_SECONDS = 14 * HOUR


def batches(
    items: Iterable[Item], document_of: Callable[[Item], Document | None], most_characters: int = _BATCH_CHARACTERS
) -> Iterator[list[Item]]:
    """Runs of items whose documents can be tokenised together in about 150 MB at most."""
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        if document := document_of(item):
            characters += len(document.title) + len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or characters >= most_characters:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def postings_of(tokens: Tokens) -> Postings:
    """The terms of a batch, sorted by key; rows are positions in the batch."""
    keys, positions = find_terms(tokens)
    return _invert(keys, tokens.documents[positions], tokens.sections[positions])


def _invert(keys: Keys, rows: Ints, sections: NDArray[np.uint8]) -> Postings:
    order = order_of_hashes(keys)
    keys, rows = keys[order], rows[order]
    distinct = run_starts(keys, rows)
    sections = np.bitwise_or.reduceat(sections[order], distinct)
    keys = keys[distinct]
    firsts = run_starts(keys)
    return Postings(keys[firsts], np.append(firsts, len(keys)), rows[distinct], sections)


def build_segment(documents: Sequence[Document], numbers: Sequence[int], now: float) -> Segment:
    """`numbers` say where each document is kept. One dated after `now`, or after it was first seen, is `future`."""
    tokens = tokenise((document.title, document.text) for document in documents)
    postings = postings_of(tokens)
    dates = [document.binned_date for document in documents]
    times = np.array([date.moment.timestamp() if date else 0 for date in dates], np.int64)
    seen = np.array([d.first_seen.timestamp() if d.first_seen else now for d in documents], np.int64)
    columns: Arrays = {
        "number": np.array(numbers, np.uint32),
        "time": times,
        "precision": np.array([date.precision if date else UNDATED for date in dates], np.uint8),
        "future": times > seen + _FURTHEST_ZONE_SECONDS,
        "first_seen": seen.astype(np.uint32),
        "backlog": np.array([document.backlog for document in documents], bool),
        "foreign": tokens.foreign,
        "fingerprints": fingerprints(documents, tokens),
        "words": _count_words(tokens, len(documents)),
    }
    names = {}
    for column in NAMED_COLUMNS:
        codes: dict[str, int] = {}
        columns[column] = np.array([codes.setdefault(getattr(d, column), len(codes)) for d in documents], np.uint16)
        names[column] = list(codes)
    spellings = _spellings(tokens)
    if fields := list(_field_postings(documents)):
        postings = unite([postings, *fields])
    return Segment.of(postings, spellings, columns, names)


def _count_words(tokens: Tokens, documents: int) -> NDArray[np.uint16]:
    counts = np.bincount(tokens.documents[tokens.roles & Role.CORE.value > 0], minlength=documents)
    return np.minimum(counts, np.iinfo(np.uint16).max).astype(np.uint16)


def _spellings(tokens: Tokens) -> Arrays:
    """Figures are left out. Words from all-capital text are listed with no count, since their case says nothing."""
    searched = np.flatnonzero(tokens.roles & (Role.SEARCHED | Role.FIGURE).value == Role.SEARCHED.value)
    example = np.full(len(tokens.written), -1)
    example[tokens.forms[searched]] = searched
    forms = np.flatnonzero(example >= 0)
    keys = word_keys(tokens.hashes[example[forms]], tokens.roles[example[forms]])
    counts = np.bincount(tokens.forms[~tokens.shouted], minlength=len(tokens.written))[forms]
    return pack_spellings(keys, [tokens.written[form].removesuffix("-") for form in forms.tolist()], counts)


def _field_postings(documents: Sequence[Document]) -> Iterator[Postings]:
    for field, values_of in SEARCHED_FIELDS.items():
        filled = {row: text for row, d in enumerate(documents) if (text := "; ".join(values_of(d)).lower())}
        if filled:
            tokens = tokenise((text, "") for text in filled.values())
            words = np.flatnonzero(tokens.hashes)
            rows = np.array(list(filled), np.int32)[tokens.documents[words]]
            yield _invert(field_keys(field, tokens.hashes[words]), rows, np.zeros(len(rows), np.uint8))
