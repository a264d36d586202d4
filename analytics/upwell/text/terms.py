"""Terms are words and phrases of up to three words, known by 64-bit keys whose two low bits give their length."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from upwell.arrays import Ints, Keys, chain
from upwell.text.tokens import Tokens, tokenise
from upwell.text.words import Role, stable_hash

LONGEST_PHRASE = 3
_LENGTH_BITS = np.uint64(3)
_GAP_NOT_WRITTEN = regex.compile(r"(?<=-) |(?<=\p{Han}) (?=\p{Han})")


def lengths_of(keys: Keys) -> Keys:
    """Words in each term; 0 for what can be searched for and is never ranked, such as numbers and authors."""
    return keys & _LENGTH_BITS


def length_of(key: int) -> int:
    return key & int(_LENGTH_BITS)


def word_keys(hashes: Keys, roles: Ints) -> Keys:
    return (hashes & ~_LENGTH_BITS) | (roles & Role.RANKED.value > 0)


def field_keys(field: str, hashes: Keys) -> Keys:
    """Keys for words in a field other than the title and text."""
    return chain(np.full(len(hashes), stable_hash(field), np.uint64), hashes) & ~_LENGTH_BITS


def find_terms(tokens: Tokens) -> tuple[Keys, Ints]:
    """Every occurrence of a term: its key, and the position of its first token. Ordered by position."""
    roles, hashes = tokens.roles, tokens.hashes
    first, middle, last, core = (roles & role.value > 0 for role in (Role.FIRST, Role.MIDDLE, Role.LAST, Role.CORE))
    begins = np.zeros((len(roles), 4), bool)
    begins[:, 0] = roles & Role.SEARCHED.value > 0
    begins[:-1, 1] = first[:-1] & last[1:] & (core[:-1] | core[1:])
    begins[:-2, 2] = first[:-2] & middle[1:-1] & last[2:] & (core[:-2] | core[1:-1] | core[2:])
    positions = np.flatnonzero(begins)
    further_words = (positions & 3).astype(np.uint8)
    positions >>= 2

    keys = hashes[positions]
    for offset in range(1, LONGEST_PHRASE):
        longer = np.flatnonzero(further_words >= offset)
        keys[longer] = chain(keys[longer], hashes[positions[longer] + offset])
    keys &= ~_LENGTH_BITS
    keys |= further_words + ((roles[positions] & Role.RANKED.value > 0) | (further_words > 0))
    return keys, positions


def key_of(term: str) -> int | None:
    """The key of a word or phrase as a user would type it, or None if the index holds no such term."""
    return keys_of([term])[0]


def keys_of(terms: Sequence[str]) -> list[int | None]:
    tokens = tokenise((term, "") for term in terms)
    keys, positions = find_terms(tokens)
    words = np.bincount(tokens.documents[tokens.hashes > 0], minlength=len(terms))
    owners = tokens.documents[positions]
    whole = np.maximum(lengths_of(keys), 1).astype(np.int64) == words[owners]
    found = dict(zip(owners[whole].tolist(), keys[whole].tolist(), strict=True))
    return [found.get(number) for number in range(len(terms))]


def spell(tokens: Tokens, keys: Keys, positions: Ints) -> Iterator[str]:
    """How each of these occurrences was written."""
    for position, length in zip(positions.tolist(), np.maximum(lengths_of(keys), 1).tolist(), strict=True):
        words = [tokens.written[form] for form in tokens.forms[position : position + length].tolist()]
        yield _GAP_NOT_WRITTEN.sub("", " ".join(words)).removesuffix("-")
