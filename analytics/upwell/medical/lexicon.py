"""How common each word is in English, and whether a text is English at all."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys, locate
from upwell.medical.files import LEXICON, read_arrays
from upwell.medical.words import Shape, Words

_UNKNOWN_WORD_EVIDENCE = -0.6
_LEAST_ENGLISH_EVIDENCE = -3.0
_NAME_DISCOUNT = 0.4


@dataclass(frozen=True)
class Lexicon:
    """Both values are stored in tenths."""

    keys: Keys
    zipfs: Ints  # log10 of uses in a billion words
    english: Ints  # log10 of how much likelier the word is in English than in the language that uses it most

    def zipf(self, keys: Keys) -> Floats:
        """0 for a word too rare to be listed."""
        at, known = locate(self.keys, keys)
        return np.where(known, self.zipfs[at] / 10, 0.0)

    def is_foreign(self, words: Words) -> Flags:
        """For each document: its words speak against English, or it has no words."""
        at, known = locate(self.keys, words.form_keys)
        evidence = np.where(known, self.english[at] / 10, _UNKNOWN_WORD_EVIDENCE)
        shapes = words.form_shapes
        # Names and abbreviations come from every language.
        evidence[(evidence < 0) & (shapes == Shape.CAPITALISED)] *= _NAME_DISCOUNT
        evidence[(shapes > Shape.OTHER_SCRIPT) | (~known & (shapes == Shape.CAPITALS))] = 0
        # By length, since some scripts put no spaces between words.
        for form in np.flatnonzero(shapes == Shape.OTHER_SCRIPT):
            evidence[form] = -len(words.written[form]) / 2
        counts = words.shape_counts[::2] + words.shape_counts[1::2]
        totals = np.bincount(words.field >> 1, evidence[words.form], len(counts))
        no_latin_words: Flags = counts[:, : Shape.OTHER_SCRIPT].sum(axis=1) == 0
        return (totals < _LEAST_ENGLISH_EVIDENCE) | no_latin_words


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(**read_arrays(LEXICON))
