"""What the default model sees of a document: its words, and a few measures of their kind."""

from typing import NamedTuple

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys, expand_ranges, locate
from upwell.medical.reading import Reading
from upwell.medical.vocabulary import BRANCHES
from upwell.medical.words import Shape, extend_keys

LEAD_TOKENS = 60
_ZIPF_BANDS = (2.0, 3.0, 3.5, 4.0, 4.5, 5.0)
_DISEASES = list(BRANCHES).index("C")
_MEASURED_BRANCHES = [list(BRANCHES).index(letter) for letter in "ABCDEFGN"]


class WordValues(NamedTuple):
    """A sparse matrix of documents by the model's words, whose rows have unit length."""

    document: Ints
    word: Ints
    value: Floats


def word_of_tokens(reading: Reading, keys: Keys, phrase_starts: Keys) -> Ints:
    """Each token's place among the model's sorted keys, or -1. Some acronyms have places of their own (WHO), and so do
    two-word phrases that their words would misrepresent (computer virus)."""
    words = reading.words
    at, known = locate(keys, words.form_keys)
    word = np.where(known, at, -1)[words.form]
    at, known = locate(keys, words.form_acronym_keys[words.form[words.acronyms]])
    word[words.acronyms[known]] = at[known]
    starts = np.flatnonzero(np.isin(words.form_keys, phrase_starts)[words.form])
    at, known = locate(keys, extend_keys(words.keys[starts], words.keys[starts + 1]))
    word[starts[known]], word[starts[known] + 1] = at[known], -1
    return word


def word_values(reading: Reading, word: Ints, rarity: Floats) -> WordValues:
    """A use counts once more in the title, and once more near the start."""
    known = np.flatnonzero(word >= 0)
    emphasis = reading.in_title[known].astype(np.intp) + (reading.place[known] < LEAD_TOKENS)
    # One plain sort groups the tokens, with their emphasis carried in the low bits.
    packed = np.sort((reading.document[known] * len(rarity) + word[known]) << 2 | emphasis)
    starts = np.flatnonzero(np.diff(packed >> 2, prepend=-1))
    document, word = np.divmod(packed[starts] >> 2, len(rarity))
    value = np.log1p(np.add.reduceat(1.0 + (packed & 3), starts)) * rarity[word]
    return WordValues(document, word, value / np.sqrt(np.bincount(document, value**2))[document])


def length_share(reading: Reading) -> Floats:
    """0 for a headline, rising to 1 for an article."""
    share: Floats = (np.log((reading.word_counts + 1) / 10) / np.log(20)).clip(0, 1)
    return share


def by_length(columns: Floats, length: Floats) -> Floats:
    """Each column and a constant twice over, so that headlines and articles can weigh them differently."""
    columns = np.column_stack([columns, np.ones(len(length))])
    return np.hstack([columns * (1 - length[:, None]), columns * length[:, None]])


def measures(reading: Reading) -> Floats:
    """Documents by measures: the shares of terms of each grade and branch, of rare and long words, and of figures;
    then the mean length and frequency of a word."""
    size, matches, words = len(reading), reading.matches, reading.words
    content = reading.total(reading.is_content_word)[:, None] + 2
    document = matches.field >> 1
    grades = np.bincount(document * 4 + matches.grade - 1, matches.length, size * 4).reshape(size, 4)
    in_branch = reading.vocabulary.branches[matches.row] & (matches.grade > 1)[:, None]
    branches = np.column_stack([np.bincount(document, in_branch[:, at], size) for at in _MEASURED_BRANCHES])
    named_diseases = np.bincount(document, in_branch[:, _DISEASES] & (matches.grade > 2), size)

    bands = len(_ZIPF_BANDS) + 1
    band = np.searchsorted(_ZIPF_BANDS, reading.form_zipfs)[words.form]
    is_plain_word = reading.is_content_word & ~_is_name(reading)
    rarities = np.bincount(reading.document * bands + band, is_plain_word, size * bands).reshape(size, bands)
    shapes = words.shape_counts[::2] + words.shape_counts[1::2]
    count = reading.word_counts[:, None] + 2
    letters = words.form_lengths[words.form] * words.is_word
    is_number = words.shape == Shape.NUMBER
    shares = np.hstack([
        grades / content,
        branches / content,
        rarities[:, :-1] / content,
        shapes[:, [Shape.NUMBER, Shape.SIGN, Shape.PAUSE]] / count,
        np.bincount(reading.document[words.acronyms], minlength=size)[:, None] / count,
        # One named disease can make a text medical, however much else it says.
        np.minimum(named_diseases, 4)[:, None] / 100,
        reading.total(is_plain_word & (letters >= 9))[:, None] / count,
        content / count,
        reading.total(letters >= 7)[:, None] / count,
        reading.total(letters >= 12)[:, None] / count,
        # Decimals and ranges, which are read as two numbers running, mark statistics; counts of cases do not.
        reading.total(is_number & np.roll(is_number, 1))[:, None] / count,
    ])  # fmt: skip
    totals = np.column_stack([reading.total(letters), reading.total(reading.form_zipfs[words.form] * words.is_word)])
    return by_length(np.hstack([np.sqrt(shares), totals / count]), length_share(reading))


def _is_name(reading: Reading) -> Flags:
    """Capitalised in running text, and in no medical term. The name of a village is rare, but not difficult."""
    words, matches = reading.words, reading.matches
    is_running_text = words.shape_counts[:, Shape.LOWER] > words.shape_counts[:, Shape.CAPITALISED]
    is_name: Flags = (words.shape == Shape.CAPITALISED) & is_running_text[words.field]
    is_name[expand_ranges(matches.start[matches.grade > 1], matches.length[matches.grade > 1])] = False
    return is_name
