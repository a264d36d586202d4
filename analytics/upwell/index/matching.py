"""Finding the rows that hold some words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from upwell.arrays import Flags, Ints, Keys
from upwell.index.building import SEARCHED_FIELDS
from upwell.index.core import Fetch, Index
from upwell.text.finding import occurrences
from upwell.text.query import Words
from upwell.text.terms import field_keys, find_terms, key_of, keys_of, lengths_of
from upwell.text.tokens import Section, Tokens, tokenise
from upwell.text.words import could_be_acronym, search_form

_LAST_CHARACTER = "\U0010ffff"
_ROWS_A_CHECK = 5000


def rows_with(index: Index, words: Words, fetch: Fetch) -> Flags | None:
    """None if the words are too common to be indexed, such as "the"."""
    if words.field in SEARCHED_FIELDS:
        return _in_field(index, words, fetch)
    sections = Section.TITLE if words.field == "title" else 0
    tokens = tokenise([(words.text, "")])
    is_one_word = np.count_nonzero(tokens.hashes) == 1
    if is_one_word:
        keys = word_variants(index, words)
        found = _holding_any(index, keys, sections)
        if words.text.isupper() and not found.any():  # DRUGS was no acronym after all
            found = _holding_any(index, word_variants(index, replace(words, text=words.text.lower())), sections)
        return found if len(keys) or words.is_prefix else None
    phrased = _with_phrase(index, words, tokens, sections, fetch)
    if phrased is None:
        return None
    # "covid 19" and "sars-cov" are each written as one word too.
    joined = replace(words, text="".join(words.text.split()).replace("-", ""))
    return phrased | _holding_any(index, word_variants(index, joined), sections) if joined.text.isalnum() else phrased


def _with_phrase(index: Index, words: Words, tokens: Tokens, sections: int, fetch: Fetch) -> Flags | None:
    if not words.is_prefix and (key := key_of(words.text)):
        variants = {key, key_of(words.text.upper()) or key} if words.text.islower() else {key}
        return _holding_any(index, np.array(list(variants), np.uint64), sections)
    keys, positions = find_terms(tokens)
    is_word = lengths_of(keys) <= 1
    if words.is_prefix and len(positions):
        is_word &= positions < np.flatnonzero(tokens.hashes)[-1]
    if not is_word.any():
        return None
    candidates = _holding_all(index, keys[is_word], sections)
    return _verified(index, candidates, words, fetch)


def word_variants(index: Index, words: Words) -> Keys:
    """Lower case also finds the acronym (aids, who), and a name finds its numbered forms (covid, covid-19)."""
    stem = search_form(words.text)
    if words.is_prefix:
        whole = [key for key in keys_of([words.text]) if key]
        return np.union1d(index.words_between(stem, stem + _LAST_CHARACTER), np.array(whole, np.uint64))
    spellings = [words.text]
    if not words.text.isupper() and could_be_acronym(words.text.upper()):
        spellings.append(words.text.upper())
    keys = np.array([key for key in keys_of(spellings) if key], np.uint64)
    is_name = len(keys) and stem.isalpha() and len(stem) > 3
    return np.union1d(keys, index.words_between(stem + "0", stem + ":")) if is_name else keys


def _flags(index: Index, rows: Ints) -> Flags:
    flags = np.zeros(len(index), bool)
    flags[rows] = True
    return flags


def _holding_any(index: Index, keys: Keys, sections: int) -> Flags:
    return _flags(index, index.lookup(keys, index.alive, sections).rows)


def _holding_all(index: Index, keys: Keys, sections: int) -> Ints:
    found = index.lookup(np.unique(keys), index.alive, sections)
    return np.flatnonzero(np.bincount(found.rows) == len(found.keys))


def _in_field(index: Index, words: Words, fetch: Fetch) -> Flags | None:
    """All the words within one author, affiliation or journal, in any order: "Smith, Jo" is "Jo Smith"."""
    hashes = tokenise([(words.text.lower(), "")]).hashes
    hashes = hashes[hashes > 0]
    if not len(hashes):
        return None
    candidates = _holding_all(index, field_keys(words.field, hashes), 0)
    if len(hashes) == 1 or words.field == "journal":
        return _flags(index, candidates)
    matching = np.zeros(len(index), bool)
    for rows, numbers in _in_batches(index, candidates):
        documents = fetch(numbers)
        values = [
            (row, value.lower())
            for row, number in zip(rows, numbers, strict=True)
            if number in documents
            for value in SEARCHED_FIELDS[words.field](documents[number])
        ]
        tokens = tokenise((value, "") for _, value in values)
        held = sum(np.bincount(tokens.documents[tokens.hashes == h], minlength=len(values)) > 0 for h in hashes)
        matching[np.array([row for row, _ in values], int)[held == len(hashes)]] = True
    return matching


def _in_batches(index: Index, rows: Ints) -> Iterator[tuple[Ints, Sequence[int]]]:
    for start in range(0, len(rows), _ROWS_A_CHECK):
        batch = rows[start : start + _ROWS_A_CHECK]
        yield batch, index.column("number")[batch].tolist()


def _verified(index: Index, candidates: Ints, words: Words, fetch: Fetch) -> Flags:
    """A phrase that the index does not hold whole is checked against the text."""
    matching = np.zeros(len(index), bool)
    for rows, numbers in _in_batches(index, candidates):
        documents = fetch(numbers)
        texts = ((documents[n].title, documents[n].text) if n in documents else ("", "") for n in numbers)
        tokens = tokenise((title, "" if words.field == "title" else text) for title, text in texts)
        matching[rows[tokens.documents[occurrences(tokens, words)[0]]]] = True
    return matching
