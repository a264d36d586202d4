"""A batch of documents as words and MeSH terms: what every method starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.document import Document
from upwell.medical.lexicon import load_lexicon
from upwell.medical.matching import Matches, match_terms
from upwell.medical.vocabulary import Vocabulary, load_vocabulary
from upwell.medical.words import Shape, Words, read_documents

STOP_WORD_ZIPF = 5.8
_UNKNOWN_ZIPF = 2.5


@dataclass(frozen=True)
class Reading:
    documents: Sequence[Document]
    vocabulary: Vocabulary
    words: Words
    matches: Matches

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def document(self) -> Ints:
        """Of each token."""
        return self.words.field >> 1

    @cached_property
    def in_title(self) -> Flags:
        is_title: Flags = self.words.field & 1 == 0
        return is_title

    @cached_property
    def starts(self) -> Ints:
        """The position of each document's first token."""
        return np.append(0, self.words.field_ends[1::2] + 1)[:-1]

    @cached_property
    def place(self) -> Ints:
        """Of each token in its document, title first."""
        return np.arange(len(self.document)) - self.starts[self.document]

    @cached_property
    def form_zipfs(self) -> Floats:
        return load_lexicon().zipf(self.words.form_keys)

    @cached_property
    def is_content_word(self) -> Flags:
        return self.words.is_word & (self.form_zipfs < STOP_WORD_ZIPF)[self.words.form]

    @cached_property
    def word_counts(self) -> Floats:
        return self.total(self.words.is_word)

    @cached_property
    def is_foreign(self) -> Flags:
        return load_lexicon().is_foreign(self.words)

    @cached_property
    def is_mostly_unknown(self) -> Flags:
        """Half its words are rare in English, and no names: it may be in a language that the lexicon lacks."""
        is_unknown = (self.form_zipfs < _UNKNOWN_ZIPF) & (self.words.form_shapes == Shape.LOWER)
        return 2 * self.total(is_unknown[self.words.form]) >= np.maximum(self.word_counts, 3)

    def total(self, values: Floats | Ints | Flags) -> Floats:
        """Sums of a value of each token, by document."""
        return np.add.reduceat(values, self.starts, dtype=float)


def read(documents: Sequence[Document]) -> Reading:
    words, vocabulary = read_documents(documents), load_vocabulary()
    return Reading(documents, vocabulary, words, match_terms(words, vocabulary))
