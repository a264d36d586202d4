"""Choosing the words for a story: a few terms that don't repeat each other, and a headline."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from upwell.arrays import Flags, Ints, locate
from upwell.corpus.selection import Selection, Term
from upwell.index.building import postings_of
from upwell.stories.detection import Event, Found
from upwell.text.terms import lengths_of
from upwell.text.tokens import Section, tokenise
from upwell.text.words import folded_words

MOST_TERMS = 6
_BURSTS_NAMED = 20
_WHOLE_NAME_SHARE = 0.6  # a word this often inside one phrase is shown as that phrase
_FRAGMENT_SHARE = 0.85
_DOCUMENTS_READ = 8
_STORIES_AT_ONCE = 500
_LONGEST_HEADLINE = 240
_LINKS = re.compile(r"^RT @\w+:|[:\s]*(?:https?://|www\.|pic\.twitter\.com/)\S*")


def without_repeats(terms: Sequence[Term], counts: Sequence[float]) -> list[int]:
    """Positions of the terms worth showing: "Sierra Leone" in place of "Sierra", and then not "Leone"."""
    words = [folded_words(term.text) for term in terms]
    shown: list[int] = []
    covered: set[str] = set()
    for number in range(len(terms)):
        if not words[number] & covered:
            wholes = [
                other
                for other in range(len(terms))
                if words[other] > words[number]
                and counts[other] >= _WHOLE_NAME_SHARE * counts[number]
                and not words[other] & covered
            ]
            shown.append(max(wholes, key=lambda other: (counts[other], len(words[other])), default=number))
            covered |= words[shown[-1]]
    return shown


def whole_terms(terms: Sequence[Term], counts: Sequence[float]) -> list[int]:
    """For a ranking of many events: drops a fragment of a phrase, and a phrase whose every word is listed above."""
    words = [frozenset(folded_words(term.text)) for term in terms]
    holding: defaultdict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(words):
        for word in own:
            holding[word].append(number)
    shown: list[int] = []
    covered: set[str] = set()
    for number, own in enumerate(words):
        if own and not (own <= covered or (len(own) > 1 and own & covered)):
            wholes = [n for n in holding[min(own)] if words[n] > own and counts[n] >= _FRAGMENT_SHARE * counts[number]]
            shown.append(max(wholes, key=lambda n: (counts[n], len(words[n])), default=number))
            covered |= words[shown[-1]]
    return shown


def story_terms(selection: Selection, found: Found, events: Sequence[Event], baseline: Flags) -> list[list[Term]]:
    """The terms that burst; then, if they are few, the rarest words that most of the story's documents share."""
    members = [event.members[:_BURSTS_NAMED] for event in events]
    names = iter(selection.name(found.bursts.keys[np.concatenate([np.zeros(0, int), *members])]))
    chosen = []
    for own in members:
        terms = [next(names) for _ in own]
        chosen.append([terms[n] for n in without_repeats(terms, found.bursts.count[own].tolist())][:MOST_TERMS])
    wanting = [number for number, terms in enumerate(chosen) if len(terms) < MOST_TERMS]
    for start in range(0, len(wanting), _STORIES_AT_ONCE):
        some = wanting[start : start + _STORIES_AT_ONCE]
        for number, shared in zip(some, _shared_words(selection, [events[n] for n in some], baseline), strict=True):
            covered = set().union(*(folded_words(term.text) for term in chosen[number]))
            chosen[number] += [term for term in shared if not folded_words(term.text) & covered]
    return [terms[:MOST_TERMS] for terms in chosen]


def _shared_words(selection: Selection, events: Sequence[Event], baseline: Flags) -> list[list[Term]]:
    samples = [event.rows[np.argsort(-event.support, kind="stable")[:_DOCUMENTS_READ]] for event in events]
    numbers = selection.corpus.numbers(np.concatenate(samples))
    documents = selection.corpus.fetch(numbers)
    own = postings_of(
        tokenise((documents[n].title, documents[n].text) if n in documents else ("", "") for n in numbers)
    )
    own = own.where((lengths_of(own.keys) == 1)[own.terms] & (own.sections & Section.LEAD.value > 0))
    sizes = np.array([len(sample) for sample in samples])
    pairs, counts = np.unique(np.repeat(np.arange(len(events)), sizes)[own.rows] << 32 | own.terms, return_counts=True)
    common = (counts >= 2) & (2 * counts >= sizes[pairs >> 32])
    stories, keys, counts = pairs[common] >> 32, own.keys[pairs[common] & 0xFFFFFFFF], counts[common]

    distinct = np.unique(keys)
    frequency = selection.index.lookup(distinct, baseline).sizes[locate(distinct, keys)[0]] / np.count_nonzero(baseline)
    lift = counts / sizes[stories] / np.maximum(frequency, 1e-9)
    order = np.lexsort((-counts * np.log(lift), stories))
    order = order[lift[order] >= 4]
    shared: list[list[Term]] = [[] for _ in events]
    for story, term in zip(stories[order].tolist(), selection.name(keys[order]), strict=True):
        shared[story].append(term)
    return shared


def headlines(selection: Selection, rows: Sequence[Ints], terms: Sequence[list[Term]]) -> list[tuple[int, str, str]]:
    """For each story, of its most representative documents, the row, headline and link of the one that tells it best."""
    chosen = []
    for own, named in zip(rows, terms, strict=True):
        numbers = selection.corpus.numbers(own[:_DOCUMENTS_READ])
        documents = selection.corpus.fetch(numbers)
        wanted = [folded_words(term.text) for term in named]
        options = [(0.0, int(own[0]), "", "")]
        for rank, (row, number) in enumerate(zip(own.tolist(), numbers, strict=False)):
            if document := documents.get(number):
                line = " ".join(_LINKS.sub("", document.title or document.text[: 2 * _LONGEST_HEADLINE]).split())
                words = folded_words(line)
                told = sum(bool(term & words) / (place + 1) ** 0.5 for place, term in enumerate(wanted))
                merit = (0.1 + told) / max(len(line), 70) ** 0.3 * 0.98**rank * (0.7 if "@" in line else 1)
                line = line if len(line) <= _LONGEST_HEADLINE else line[: _LONGEST_HEADLINE - 3].rstrip() + "..."
                options.append((merit, row, line, document.url))
        chosen.append(max(options)[1:])
    return chosen
