"""Telling a source's new sign-off, label, credit or standing notice from news, by the words around a term."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from upwell.arrays import Flags, Keys
from upwell.document import Document
from upwell.index.core import Fetch, Index
from upwell.index.naming import sampled
from upwell.index.postings import Postings
from upwell.stories.bursts import Bursts
from upwell.stories.exposure import Exposure
from upwell.text.terms import find_terms, lengths_of
from upwell.text.tokens import Section, tokenise
from upwell.text.words import Role, folded_words

Spell = Callable[[Keys], list[str]]
Context = tuple[int, ...]
_ONE_SOURCE, _SAMPLE = 0.8, 12
# Of the source's output: enough to be suspect at once; and to be a label when it opens titles, as subjects also do.
_PREVALENT, _EVERYWHERE = 0.5, 0.8
_LASTING_BINS, _LASTING_DOCUMENTS = 16, 10  # suspect too, however small a part of the output
_VERBATIM_WORDS, _OTHER_TITLE_WORDS = 6, 4
_FIXED_SHARE = 0.7


def is_boilerplate(
    bursts: Bursts, documents: Postings, index: Index, exposure: Exposure, fetch: Fetch, spell: Spell
) -> Flags:
    """Only a term that one source uses widely or for long, and few others do, is worth reading the documents for."""
    strata = exposure.stratum_of[bursts.main_source_row]
    output = exposure.stratum_before[strata, bursts.end] - exposure.stratum_before[strata, bursts.start]
    is_lasting = (bursts.length >= _LASTING_BINS) & (bursts.count >= _LASTING_DOCUMENTS)
    is_one_source = bursts.main_source_share >= _ONE_SOURCE
    suspects = np.flatnonzero(is_one_source & (is_lasting | (bursts.count >= _PREVALENT * output)))
    sample = sampled(documents.take(suspects), _SAMPLE)
    alike: defaultdict[tuple[tuple[int, ...], bool], list[int]] = defaultdict(list)
    for number, burst in enumerate(suspects.tolist()):
        numbers = tuple(index.column("number")[sample.rows_of(number)].tolist())
        alike[numbers, bool(bursts.count[burst] >= _EVERYWHERE * output[burst])].append(burst)
    is_fixed = np.zeros(len(bursts), bool)
    for (numbers, is_everywhere), own in alike.items():
        fixed = fixed_wording(list(fetch(numbers).values()), bursts.keys[own], is_everywhere)
        is_fixed[own] = [key in fixed for key in bursts.keys[own].tolist()]
    if is_fixed.any():  # a fixed word makes a new phrase with whatever stands beside it
        words = set().union(*map(folded_words, spell(bursts.keys[is_fixed])))
        holders = index.lookup(bursts.keys[is_fixed], exposure.needed).rows
        is_among = documents.where(np.isin(documents.rows, holders)).sizes == bursts.count
        phrases = np.flatnonzero(is_one_source & is_among & (lengths_of(bursts.keys) > 1))
        is_fixed[phrases] |= np.array([bool(folded_words(text) & words) for text in spell(bursts.keys[phrases])], bool)
    return is_fixed


def fixed_wording(documents: Sequence[Document], keys: Keys, title_openings: bool) -> set[int]:
    """Those keys that, in most of these documents, stand only in wording that many of them repeat.

    That is the same end or opening of the title or text, or the same six words of text in a row. Bulletins repeat their
    titles and their first sentences, so a term in both title and text is a subject, as is one in a repeated title.
    """
    tokens = tokenise((document.title, document.text) for document in documents)
    found, positions = find_terms(tokens)
    wanted = np.isin(found, keys)
    is_word = (tokens.hashes > 0) & (tokens.roles & Role.FIGURE.value == 0)
    part_of = 2 * tokens.documents + (tokens.sections & Section.BODY.value > 0)
    words, word_at = tokens.hashes[is_word].tolist(), np.cumsum(is_word) - 1
    bounds = np.searchsorted(part_of[is_word], np.arange(2 * len(documents) + 1)).tolist()

    titles = [tuple(words[bounds[part] : bounds[part + 1]]) for part in range(0, len(bounds) - 1, 2)]
    titles_vary = len(set(titles)) >= _FIXED_SHARE * len(titles)

    contexts: defaultdict[int, defaultdict[int, list[set[Context]]]] = defaultdict(lambda: defaultdict(list))
    parts: defaultdict[int, set[int]] = defaultdict(set)
    for key, position in zip(found[wanted].tolist(), positions[wanted].tolist(), strict=True):
        part = int(part_of[position])
        own, at = words[bounds[part] : bounds[part + 1]], int(word_at[position]) - bounds[part]
        around = _in_text(own, at) if part % 2 else _in_title(own, at, title_openings) if titles_vary else ()
        contexts[key][part // 2].append(set(around))
        parts[key].add(part)

    fixed = set()
    for key, by_document in contexts.items():
        seen = Counter(context for occurrences in by_document.values() for context in set().union(*occurrences))
        usual = {context for context, count in seen.items() if count >= max(3, len(by_document) / 3)}
        repeating = sum(
            all(own & usual for own in occurrences) and not {2 * document, 2 * document + 1} <= parts[key]
            for document, occurrences in by_document.items()
        )
        if repeating >= _FIXED_SHARE * len(by_document):
            fixed.add(key)
    return fixed


def _in_title(words: list[int], at: int, openings: bool) -> Iterator[Context]:
    """A repeated end or opening counts only if the rest of the title is long enough to be the news."""
    if at >= _OTHER_TITLE_WORDS:
        yield (1, *words[at:])
    if openings and len(words) - at > _OTHER_TITLE_WORDS:
        yield (2, *words[: at + 1])


def _in_text(words: list[int], at: int) -> Iterator[Context]:
    yield (3, *words[at:])
    yield (4, *words[: at + 1])
    for first in range(max(at - _VERBATIM_WORDS + 1, 0), min(at, len(words) - _VERBATIM_WORDS) + 1):
        yield (5, *words[first : first + _VERBATIM_WORDS])
