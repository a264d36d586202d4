"""From keys back to terms, in their commonest written form."""

from collections import Counter, defaultdict

import numpy as np

from upwell.arrays import Flags, Ints, Keys, distinct, expand_ranges, locate
from upwell.index.building import batches
from upwell.index.core import Fetch, Index
from upwell.index.postings import Postings
from upwell.text.terms import find_terms, lengths_of, spell
from upwell.text.tokens import tokenise

_DOCUMENTS_A_PHRASE = 5
_SEGMENTS_A_WORD = 8
_ROWS_A_FETCH = 20_000
# Headlines and sentence openings capitalise everything, so a word that is this often in lower case is no name.
_LOWER_CASE_SHARE = 0.2


def written_forms(index: Index, keys: Keys, chosen: Flags, fetch: Fetch, *, only_chosen: bool = False) -> list[str]:
    """Phrases come from a few of the chosen documents that hold them.

    Words come from the segments' spelling counts, which are instant but cover all rows, unless `only_chosen`.
    """
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    is_sampled = (lengths_of(keys) > 1) | only_chosen
    words = distinct(keys[~is_sampled])
    consulted = np.zeros(len(words), int)
    for segment, _ in reversed(index.segments_with(chosen)):
        open_words = np.flatnonzero(consulted < _SEGMENTS_A_WORD)
        consulted[open_words] += locate(segment.arrays["spelling_keys"], words[open_words])[1]
        for key, form, count in segment.spellings.of(words[open_words]):
            counts[key][form] += count
    phrases = distinct(keys[is_sampled])
    _count_phrases(sampled(index.lookup(phrases, chosen), _DOCUMENTS_A_PHRASE), index.column("number"), fetch, counts)
    return [_commonest(counts[key]) for key in keys.tolist()]


def sampled(postings: Postings, most: int) -> Postings:
    """At most this many rows for each term, evenly spread."""
    sizes = np.minimum(postings.sizes, most)
    terms = np.repeat(np.arange(len(sizes)), sizes)
    steps = expand_ranges(np.zeros_like(sizes), sizes)
    picked = postings.starts[terms] + (2 * steps + 1) * postings.sizes[terms] // (2 * sizes[terms])
    return Postings.of_sizes(postings.keys, sizes, postings.rows[picked], postings.sections[picked])


def _count_phrases(sample: Postings, numbers: Ints, fetch: Fetch, counts: defaultdict[int, Counter[str]]) -> None:
    wanted_pairs = np.sort((sample.terms.astype(np.int64) << 32) | numbers[sample.rows])
    wanted = distinct(numbers[sample.rows]).tolist()
    for start in range(0, len(wanted), _ROWS_A_FETCH):
        for batch in batches(fetch(wanted[start : start + _ROWS_A_FETCH]).items(), lambda item: item[1]):
            tokens = tokenise((document.title, document.text) for _, document in batch)
            keys, positions = find_terms(tokens)
            terms, found = locate(sample.keys, keys)
            terms, keys, positions = terms[found], keys[found], positions[found]
            owners = np.array([number for number, _ in batch])[tokens.documents[positions]]
            own = locate(wanted_pairs, (terms << 32) | owners)[1]
            forms, shouted = spell(tokens, keys[own], positions[own]), tokens.shouted[positions[own]]
            for key, form, is_shouted in zip(keys[own].tolist(), forms, shouted.tolist(), strict=True):
                counts[key][form] += not is_shouted


def _commonest(counts: Counter[str]) -> str:
    if len(counts) <= 1:
        return next(iter(counts), "")
    spellings: Counter[str] = Counter()
    for form, count in sorted(counts.items()):
        spellings[form.lower()] += count
    spelling, total = spellings.most_common(1)[0]
    cases = sorted(form for form in counts if form.lower() == spelling)
    often_used = [form for form in cases if counts[form] >= _LOWER_CASE_SHARE * total]
    best = max(cases, key=counts.__getitem__)
    if best.isupper():
        return best
    return min(often_used or [best], key=lambda form: (sum(map(str.isupper, form)), -counts[form]))
