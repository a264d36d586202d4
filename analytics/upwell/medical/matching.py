"""Finding the vocabulary's terms in text, longest first."""

from typing import NamedTuple

import numpy as np

from upwell.arrays import Ints, Keys, locate
from upwell.medical.compiling import LONGEST_TERM, prefix_marks
from upwell.medical.vocabulary import Vocabulary
from upwell.medical.words import Words, extend_keys


class Matches(NamedTuple):
    """In text order. None lies within another; two may share words, as in "breast cancer screening"."""

    start: Ints
    length: Ints
    field: Ints
    key: Keys
    row: Ints  # of the descriptor
    grade: Ints


def match_terms(words: Words, vocabulary: Vocabulary) -> Matches:
    at, found = locate(vocabulary.keys, words.form_keys)
    entry = np.where(found, at, -1)[words.form]
    at, found = locate(vocabulary.keys, words.form_acronym_keys[words.form[words.acronyms]])
    entry[words.acronyms[found]] = at[found]
    length = (entry >= 0).astype(np.intp)

    starts = np.flatnonzero(vocabulary.may_begin_term[prefix_marks(words.form_keys)][words.form])
    keys = words.keys[starts]
    for size in range(2, LONGEST_TERM + 1):
        keys = extend_keys(keys, words.keys.take(starts + size - 1, mode="clip"))
        is_hopeful = vocabulary.may_begin_term[prefix_marks(keys)]
        starts, keys = starts[is_hopeful], keys[is_hopeful]
        at, found = locate(vocabulary.keys, keys)
        entry[starts[found]], length[starts[found]] = at[found], size

    starts = np.flatnonzero(length)
    starts = starts[np.diff(np.maximum.accumulate(starts + length[starts]), prepend=0) > 0]
    terms = vocabulary.key_terms[entry[starts]]
    return Matches(
        starts,
        length[starts],
        words.field[starts],
        vocabulary.keys[entry[starts]],
        vocabulary.term_rows[terms],
        vocabulary.term_grades[terms],
    )
