"""Choosing the words for a story: a few terms that don't repeat each other, and a headline."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import log

import numpy as np

from upwell.arrays import Flags, Ints, run_starts
from upwell.corpus.selection import Selection, Term
from upwell.index.building import postings_of
from upwell.stories.detection import Found
from upwell.stories.ranking import Event
from upwell.text.terms import length_of, lengths_of
from upwell.text.tokens import Section, tokenise
from upwell.text.words import folded_words

MOST_TERMS = 6
_BURSTS_NAMED = 20
_WHOLE_NAME_SHARE = 0.6  # a word this often inside one phrase is shown as that phrase
_LEAST_SHARE, _LEAST_LIFT = 0.05, 4
_HOUSE_WORD_SHARE = 0.2  # of a source's documents
_LEAD_CHARACTERS = 600
_DOCUMENTS_READ = 10
_STORIES_AT_ONCE = 500
_LATENESS = 0.2  # the first report says what happened
_LONGEST_HEADLINE = 240
_LINKS = re.compile(r"^RT @\w+:|[:\s]*(?:https?://|www\.|pic\.twitter\.com/)\S*")


def without_repeats(terms: Sequence[Term], counts: Sequence[float], share: float) -> list[int]:
    """Positions of the terms worth showing: "Sierra Leone" in place of "Sierra", and then not "Leone".

    A phrase stands for a term within it if it has this share of the term's count.
    """
    words = [folded_words(term.text) for term in terms]
    holding: defaultdict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(words):
        for word in own:
            holding[word].append(number)
    shown: list[int] = []
    covered: set[str] = set()
    for number, own in enumerate(words):
        if own and not own & covered:
            wholes = [n for n in holding[min(own)] if words[n] > own and counts[n] >= share * counts[number]]
            best = max(wholes, key=lambda n: (not words[n] & covered, counts[n], len(words[n])), default=number)
            if not words[best] & covered:  # or it is "Alan", and "Greenspan" is shown already
                shown.append(best)
                covered |= words[best]
    return shown


def story_terms(
    selection: Selection, found: Found, events: Sequence[Event], rows: Sequence[Ints], baseline: Flags
) -> list[list[Term]]:
    """The terms that are in most of a story's documents and few others, with a preference for those that burst."""
    chosen: list[list[Term]] = []
    source_shares = np.bincount(selection.index.column("source")[baseline]) / np.count_nonzero(baseline)
    for start in range(0, len(events), _STORIES_AT_ONCE):
        some = slice(start, start + _STORIES_AT_ONCE)
        shares, one_source = _shared_words(selection, rows[some])
        bursting = []
        for event, own, share in zip(events[some], rows[some], shares, strict=True):
            members, held = event.members[:_BURSTS_NAMED].tolist(), set(own.tolist())
            bursting.append(found.bursts.keys[members].tolist())
            for key, burst in zip(bursting[-1], members, strict=True):
                inside = len(held.intersection(found.documents.rows_of(burst).tolist())) / len(held)
                share[key] = max(inside, share.get(key, 0))

        keys = np.array(sorted(set().union(*shares)), np.uint64)
        sizes = np.maximum(selection.index.frequencies(keys, baseline), 1)
        frequency = dict(zip(keys.tolist(), (sizes / np.count_nonzero(baseline)).tolist(), strict=True))
        for story, key, source in one_source:
            if key not in bursting[story] and frequency[key] > _HOUSE_WORD_SHARE * source_shares[source]:
                del shares[story][key]
        ranked = [_by_merit(share, frequency, bursts) for share, bursts in zip(shares, bursting, strict=True)]
        names = iter(selection.name([key for own in ranked for key in own]))
        for own_keys, share in zip(ranked, shares, strict=True):
            terms = [next(names) for _ in own_keys]
            shown = without_repeats(terms, [share[key] for key in own_keys], _WHOLE_NAME_SHARE)
            chosen.append([terms[number] for number in shown[:MOST_TERMS]])
    return chosen


def _by_merit(shares: dict[int, float], frequency: dict[int, float], bursting: list[int]) -> list[int]:
    merits = {}
    for key, share in shares.items():
        lift, is_phrase = share / frequency[key], length_of(key) > 1
        if key == bursting[0] or (key in bursting and share >= _LEAST_SHARE):
            merits[key] = share * log(max(lift, 2)) * (1 if is_phrase else 1.3) * (1.3 if key == bursting[0] else 1)
        elif key not in bursting and lift >= _LEAST_LIFT:
            merits[key] = share * log(lift)
    return sorted(merits, key=lambda key: (-merits[key], key))[:_BURSTS_NAMED]


def _shared_words(
    selection: Selection, rows: Sequence[Ints]
) -> tuple[list[dict[int, float]], list[tuple[int, int, int]]]:
    """For each story, from a sample: the words that lead many of its documents, and in what share.

    Also the story, word and source wherever just one source used the word, which may then be its sign-off.
    """
    samples = [own[np.linspace(0, len(own) - 1, min(len(own), _DOCUMENTS_READ)).astype(int)] for own in rows]
    sampled_rows = np.concatenate(samples)
    numbers = selection.corpus.numbers(sampled_rows)
    documents = selection.corpus.fetch(numbers)
    texts = ((documents[n].title, documents[n].text) if n in documents else ("", "") for n in numbers)
    own = postings_of(tokenise((title, text[:_LEAD_CHARACTERS]) for title, text in texts))
    own = own.where((lengths_of(own.keys) == 1)[own.terms] & (own.sections & Section.LEAD.value > 0))
    sizes = np.array([len(sample) for sample in samples])
    stories = np.repeat(np.arange(len(rows)), sizes)[own.rows]
    firsts = run_starts(own.terms, stories)
    counts, sources = np.diff(firsts, append=len(stories)), selection.index.column("source")[sampled_rows[own.rows]]
    is_one_source = np.minimum.reduceat(sources, firsts) == np.maximum.reduceat(sources, firsts)
    common = (counts >= 2) & (2 * counts >= sizes[stories[firsts]])
    shared: list[dict[int, float]] = [{} for _ in rows]
    one_source = []
    columns = (stories[firsts], own.keys[own.terms[firsts]], counts, sources[firsts], is_one_source)
    for story, key, count, source, is_alone in zip(*(column[common].tolist() for column in columns), strict=True):
        shared[story][key] = count / len(samples[story])
        if is_alone:
            one_source.append((story, key, source))
    return shared, one_source


def headlines(selection: Selection, rows: Sequence[Ints], terms: Sequence[list[Term]]) -> list[tuple[int, str, str]]:
    """For each story, the row, headline and link of the most representative document that tells it best."""
    chosen = []
    for own, named in zip(rows, terms, strict=True):
        numbers = selection.corpus.numbers(own[:_DOCUMENTS_READ])
        documents = selection.corpus.fetch(numbers)
        wanted = [folded_words(term.text) for term in named]
        times = selection.index.column("time")[own[:_DOCUMENTS_READ]]
        lateness = np.searchsorted(np.sort(times), times) / len(times)
        options = [(0.0, int(own[0]), "", "")]
        for rank, (row, number) in enumerate(zip(own.tolist(), numbers, strict=False)):
            if document := documents.get(number):
                line = " ".join(_LINKS.sub("", document.title or document.text[: 2 * _LONGEST_HEADLINE]).split())
                words = folded_words(line)
                told = sum(bool(term & words) / (place + 1) for place, term in enumerate(wanted))
                merit = (
                    (0.1 + told)
                    / max(len(line), 70) ** 0.3
                    * 0.98**rank
                    * (1 - _LATENESS * lateness[rank])
                    * (0.7 if "@" in line else 1)
                )
                line = line if len(line) <= _LONGEST_HEADLINE else line[: _LONGEST_HEADLINE - 3].rstrip() + "..."
                options.append((merit, row, line, document.url))
        chosen.append(max(options)[1:])
    return chosen
