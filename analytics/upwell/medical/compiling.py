"""MeSH descriptors as the arrays that a Vocabulary reads."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints, Keys
from upwell.medical.files import Arrays, pack_lines
from upwell.medical.grading import grade
from upwell.medical.lexicon import load_lexicon
from upwell.medical.words import Shape, Words, extend_keys, read_fields

LONGEST_TERM = 10  # tokens
_FUNCTION_WORD_ZIPF = 5.9


class Descriptor(NamedTuple):
    id: str
    name: str
    trees: Sequence[str]
    terms: Sequence[str]  # earlier ones win where two descriptors claim a term


def descriptor_number(descriptor_id: str) -> int:
    """The leading 1 keeps ids of six and of nine digits apart."""
    return int("1" + descriptor_id[1:])


def natural_order(term: str) -> str:
    """
    >>> natural_order("Leukemia, Myeloid, Acute")
    'Acute Myeloid Leukemia'
    """
    return " ".join(reversed(term.split(", ")))


def term_keys(terms: Sequence[str]) -> Keys:
    """The key under which each term is matched; 0 if it is empty or too long."""
    return _keys_and_prefixes(read_fields(terms))[0]


def compile_vocabulary(descriptors: Iterable[Descriptor], release: str) -> Arrays:
    ordered = sorted(descriptors, key=lambda descriptor: descriptor_number(descriptor.id))
    claims = sorted(claim for row, descriptor in enumerate(ordered) for claim in _claims(descriptor, row))
    words = read_fields(term for _, _, term in claims)
    keys, prefixes = _keys_and_prefixes(words)
    rarest = _rarest_zipfs(words)
    is_plain_word = (np.diff(words.field_ends, prepend=-1) == 2) & (keys == words.keys[words.field_ends - 1])
    is_too_short = np.array([len(term) < 3 for _, _, term in claims])
    keys[(is_plain_word & (is_too_short | (rarest >= _FUNCTION_WORD_ZIPF))) | np.isinf(rarest)] = 0

    _, winners = np.unique(keys, return_index=True)
    kept = sorted(winners[keys[winners] != 0].tolist(), key=lambda claim: (claims[claim][1], claim))
    order = np.argsort(keys[kept])
    return {
        "release": pack_lines([release]),
        "numbers": np.array([descriptor_number(descriptor.id) for descriptor in ordered], np.uint32),
        "names": pack_lines(descriptor.name for descriptor in ordered),
        "trees": pack_lines(" ".join(descriptor.trees) for descriptor in ordered),
        "terms": pack_lines(claims[claim][2] for claim in kept),
        "term_rows": np.array([claims[claim][1] for claim in kept], np.int32),
        "term_grades": np.array([grade(ordered[claims[claim][1]].trees, rarest[claim]) for claim in kept], np.uint8),
        "keys": keys[kept][order],
        "key_terms": order.astype(np.int32),
        "prefixes": np.unique(prefix_marks(prefixes)),
    }


def prefix_marks(keys: Keys) -> Ints:
    """Short hashes of the beginnings of terms. A chance hit costs only one more step of matching."""
    return (keys >> np.uint64(41)).astype(np.int32)


def _claims(descriptor: Descriptor, row: int) -> Iterator[tuple[int, int, str]]:
    """(rank, row, term). The comma in a name may be no inversion: Hand, Foot and Mouth Disease."""
    yield 0, row, descriptor.name
    if ", " in descriptor.name:
        yield 1, row, natural_order(descriptor.name)
    for place, term in enumerate(descriptor.terms):
        yield 2 + place, row, natural_order(term)


def _keys_and_prefixes(words: Words) -> tuple[Keys, Keys]:
    lengths = np.diff(words.field_ends, prepend=-1) - 1
    starts = words.field_ends - lengths
    keys = words.keys[starts]
    prefixes = []
    for length in range(1, LONGEST_TERM):
        longer = (lengths > length) & (lengths <= LONGEST_TERM)
        prefixes.append(keys[longer])
        keys[longer] = extend_keys(keys[longer], words.keys[starts[longer] + length])
    is_acronym = (lengths == 1) & (words.shape[starts] == Shape.CAPITALS)
    keys[is_acronym] = words.form_acronym_keys[words.form[starts[is_acronym]]]
    keys[(lengths == 0) | (lengths > LONGEST_TERM)] = 0
    return keys, np.concatenate(prefixes)


def _rarest_zipfs(words: Words) -> Floats:
    zipfs = np.where(words.is_word, load_lexicon().zipf(words.form_keys)[words.form], np.inf)
    rarest = np.full(len(words.field_ends), np.inf)
    np.minimum.at(rarest, words.field, zipfs)
    return rarest
