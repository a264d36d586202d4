"""How common each word is in English, and whether a text is English at all."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys, locate
from upwell.medical.files import LEXICON, read_arrays
from upwell.medical.words import Shape, Words

_UNLISTED_ZIPF = 2.0
_MOST_EVIDENCE = 3.0  # of one word
_NAME_DISCOUNT = 0.6
_UNKNOWN_WORD_EVIDENCE = 1.0
_LEAST_EVIDENCE = 2.5


@dataclass(frozen=True)
class Lexicon:
    """Zipf frequencies, log10 of uses in a billion words, stored in tenths."""

    keys: Keys
    zipfs: Ints
    foreign_keys: Keys
    foreign_zipfs: Ints  # by other languages of the Latin script; 0 where a language's list lacks the word

    def zipf(self, keys: Keys) -> Floats:
        """In English; 0 for a word too rare to be listed."""
        at, known = locate(self.keys, keys)
        return np.where(known, self.zipfs[at] / 10, 0.0)

    def is_foreign(self, words: Words) -> Flags:
        """For each document: its words are far likelier in another language, or it has no words."""
        english, shapes = self.zipf(words.form_keys), words.form_shapes
        at, listed = locate(self.foreign_keys, words.form_keys)
        elsewhere = np.maximum(self.foreign_zipfs[at] * (listed[:, None] / np.float32(10)), _UNLISTED_ZIPF)
        evidence = (elsewhere - np.maximum(english, _UNLISTED_ZIPF, dtype=np.float32)[:, None]).clip(
            -_MOST_EVIDENCE, _MOST_EVIDENCE
        )
        evidence[~listed & (english == 0) & (shapes == Shape.LOWER)] = _UNKNOWN_WORD_EVIDENCE
        # Names come from every language, and initials and abbreviations from none.
        evidence[shapes == Shape.CAPITALISED] *= _NAME_DISCOUNT
        evidence[(shapes > Shape.OTHER_SCRIPT) | ((words.form_lengths == 1) & (shapes != Shape.LOWER))] = 0
        evidence[(shapes == Shape.CAPITALS) & (words.form_lengths < 5)] *= _NAME_DISCOUNT / 2
        # By length, since some scripts put no spaces between words.
        is_other_script = shapes == Shape.OTHER_SCRIPT
        evidence[is_other_script] = words.form_lengths[is_other_script, None] / 2

        bounds = np.append(0, words.field_ends[1::2] + 1)
        foreign: Flags = np.add.reduceat(words.shape < Shape.OTHER_SCRIPT, bounds[:-1]) == 0
        # Most documents are English even if every word counts for the language that suits it best.
        for document in np.flatnonzero(
            np.add.reduceat(evidence.max(axis=1)[words.form], bounds[:-1]) > _LEAST_EVIDENCE
        ):
            forms = words.form[bounds[document] : bounds[document + 1]]
            foreign[document] |= evidence[forms].sum(axis=0).max() > _LEAST_EVIDENCE
        return foreign


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(**read_arrays(LEXICON))
