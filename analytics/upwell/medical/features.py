"""What the default model sees of a document: its words, and a few measures of their kind."""

from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints, Keys, locate
from upwell.medical.reading import Reading
from upwell.medical.vocabulary import BRANCHES
from upwell.medical.words import Shape

TITLE_EMPHASIS = 1.0
LEAD_EMPHASIS = 1.0
LEAD_TOKENS = 60
_ZIPF_BANDS = (2.0, 3.0, 3.5, 4.0, 4.5, 5.0)
_MEASURED_BRANCHES = [list(BRANCHES).index(letter) for letter in "ABCDEFGN"]


class WordValues(NamedTuple):
    """A sparse matrix of documents by the model's words, whose rows have unit length."""

    document: Ints
    word: Ints
    value: Floats


def word_of_tokens(reading: Reading, keys: Keys) -> Ints:
    """Each token's place among the model's sorted keys, or -1. An acronym may have a place of its own: WHO."""
    words = reading.words
    at, known = locate(keys, words.form_keys)
    word = np.where(known, at, -1)[words.form]
    at, known = locate(keys, words.form_acronym_keys[words.form[words.acronyms]])
    word[words.acronyms[known]] = at[known]
    return word


def word_values(reading: Reading, keys: Keys, rarity: Floats) -> WordValues:
    word = word_of_tokens(reading, keys)
    known = np.flatnonzero(word >= 0)
    emphasis = reading.in_title[known].astype(np.intp) + (reading.place[known] < LEAD_TOKENS)
    # One plain sort groups the tokens, with their emphasis carried in the low bits.
    packed = np.sort((reading.document[known] * len(keys) + word[known]) << 2 | emphasis)
    starts = np.flatnonzero(np.diff(packed >> 2, prepend=-1))
    document, word = np.divmod(packed[starts] >> 2, len(keys))
    value = np.log1p(np.add.reduceat(1.0 + (packed & 3), starts)) * rarity[word]
    return WordValues(document, word, value / np.sqrt(np.bincount(document, value**2))[document])


def word_counts(reading: Reading) -> Floats:
    return reading.total(reading.words.is_word)


def measures(reading: Reading) -> Floats:
    """Documents by measures: the shares of terms of each grade and branch, of words of each rarity, and of figures."""
    size, matches, words = len(reading), reading.matches, reading.words
    content = reading.total(reading.is_content_word)[:, None] + 2
    document = matches.field >> 1
    grades = np.bincount(document * 4 + matches.grade - 1, matches.length, size * 4).reshape(size, 4)
    in_branch = reading.vocabulary.branches[matches.row] & (matches.grade > 1)[:, None]
    branches = np.column_stack([np.bincount(document, in_branch[:, at], size) for at in _MEASURED_BRANCHES])

    bands = len(_ZIPF_BANDS) + 1
    band = np.searchsorted(_ZIPF_BANDS, reading.form_zipfs)[words.form]
    rarities = np.bincount(reading.document * bands + band, reading.is_content_word, size * bands).reshape(size, bands)
    shapes = words.shape_counts[::2] + words.shape_counts[1::2]
    count = word_counts(reading)[:, None] + 2
    letters = np.array([len(written) for written in words.written])[words.form]
    shares = np.hstack([
        grades / content,
        branches / content,
        rarities[:, :-1] / content,
        shapes[:, [Shape.NUMBER, Shape.SIGN, Shape.PAUSE]] / count,
        reading.total(words.is_word & (letters >= 9))[:, None] / count,
        content / count,
    ])  # fmt: skip
    return np.sqrt(shares)
