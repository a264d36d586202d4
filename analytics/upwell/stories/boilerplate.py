"""Telling a source's new sign-off, credit or standing notice from news, by the words around a term."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from upwell.arrays import Keys
from upwell.document import Document
from upwell.text.terms import find_terms
from upwell.text.tokens import Section, tokenise
from upwell.text.words import Role

_VERBATIM_WORDS = 6
_FIXED_SHARE = 0.7


def fixed_wording(documents: Sequence[Document], keys: Keys) -> set[int]:
    """Those keys that, in most of these documents, stand only in wording that most of them repeat.

    That is the same end of the title or text, the same opening of the text, or the same six words in a row. A stream
    of bulletins with one title says nothing else, so wording that makes up most of a document is not boilerplate.
    """
    tokens = tokenise((document.title, document.text) for document in documents)
    found, positions = find_terms(tokens)
    wanted = np.isin(found, keys)
    is_word = (tokens.hashes > 0) & (tokens.roles & Role.FIGURE.value == 0)
    part_of = 2 * tokens.documents + (tokens.sections & Section.BODY.value > 0)
    words, word_parts = tokens.hashes[is_word].tolist(), part_of[is_word]
    word_at, bounds = np.cumsum(is_word) - 1, np.searchsorted(word_parts, np.arange(2 * len(documents) + 1)).tolist()

    contexts: defaultdict[int, defaultdict[int, list[set[tuple[int, ...]]]]] = defaultdict(lambda: defaultdict(list))
    for key, position in zip(found[wanted].tolist(), positions[wanted].tolist(), strict=True):
        part, document = int(part_of[position]), int(tokens.documents[position])
        longest = (bounds[2 * document + 2] - bounds[2 * document]) * 0.7
        own = _contexts(words[bounds[part] : bounds[part + 1]], int(word_at[position]) - bounds[part], part % 2 == 1)
        contexts[key][document].append({context for context in own if len(context) - 1 <= longest})

    fixed = set()
    for key, by_document in contexts.items():
        seen = Counter(c for occurrences in by_document.values() for c in set().union(*occurrences))
        usual = {context for context, count in seen.items() if count >= max(3, len(by_document) / 3)}
        repeating = sum(all(own & usual for own in occurrences) for occurrences in by_document.values())
        if repeating >= _FIXED_SHARE * len(by_document):
            fixed.add(key)
    return fixed


def _contexts(words: list[int], at: int, is_text: bool) -> Iterator[tuple[int, ...]]:
    yield (0, *words[at:])
    if is_text:
        yield (1, *words[: at + 1])
        for first in range(max(at - _VERBATIM_WORDS + 1, 0), min(at, len(words) - _VERBATIM_WORDS) + 1):
            yield (2, *words[first : first + _VERBATIM_WORDS])
