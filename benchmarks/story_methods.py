"""Upwell's default and its peers, made to answer the same questions with the same kind of story.

Peers get the default's terms, collapsed copies, days, merging, joint score and discounts for retold stories and crowded
periods. They don't get its tests by source, boilerplate filter, weights for names and phrases, themes or alert budget.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np
from peer_detectors import Detector, Sightings
from scipy.sparse import csr_array

from upwell.arrays import Ints, Keys, expand_ranges
from upwell.corpus import Corpus, Selection
from upwell.corpus.bursting import search
from upwell.corpus.stories import find_stories
from upwell.errors import TooLittleDataError
from upwell.filters import Filters
from upwell.index.postings import Postings, concatenate
from upwell.index.timeline import Timeline
from upwell.progress import silent
from upwell.scoring import Scoring
from upwell.stories.alerts import SENSITIVITY
from upwell.stories.bursts import Bursts
from upwell.stories.detection import Found
from upwell.stories.exposure import Exposure
from upwell.stories.screening import FEWEST_DOCUMENTS
from upwell.text.tokens import Section

DAYS_A_FALSE_ALERT = SENSITIVITY["normal"].days_between_false_alerts
# Only the strongest bursts are merged, and any others that pass the threshold: the rest lead no story that counts.
OF_A_STREAM, OF_A_SHUFFLE, OF_A_DAY = 5000, 1000, 200
BURSTS_NAMED = 16


class Told(NamedTuple):
    """A story. Its terms are spelt out only if asked for, since few stories are near a known event."""

    terms: Callable[[], list[str]]
    start: date
    peak: date
    alert: bool


@dataclass(frozen=True)
class Method:
    stories: list[Told]  # of the whole stream, best first
    false_alerts: int
    replay: Callable[[date], list[Told]]  # from nothing later than that day


def _spelt(selection: Selection, keys: Keys) -> Callable[[], list[str]]:
    return lambda: [term.text for term in selection.name(keys[:BURSTS_NAMED])]


def _dates(timeline: Timeline, *bins: int) -> list[date]:
    return [timeline.start(number).date() for number in bins]


def _default_stories(selection: Selection) -> tuple[list[Told], list[Told]]:
    """As Upwell shows them, and named by their strongest bursts."""
    found, done = find_stories(selection, top=0), search(selection, Scoring(), silent)
    events, shown, renamed = iter(done.found.events(done.exposure)), [], []
    for story in found.stories:
        # Stories come in the order of the events that they were made from, with some left out.
        event = next(e for e in events if e.score == story.score and np.isin(e.rows, story.rows).any())
        rest = (*_dates(found.timeline, story.start, story.peak), story.alert)
        shown.append(Told([term.text for term in story.terms].copy, *rest))
        renamed.append(Told(_spelt(selection, done.found.bursts.keys[event.members]), *rest))
    return shown, renamed


class Stream:
    """A corpus as the default counts it: copies once, terms of titles and leads, and days that have documents."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.selection = corpus, corpus.select()
        self.timeline = self.selection.timeline(Scoring(bin="1d").width)
        self.postings = concatenate(
            list(corpus.index.scan(self.timeline.placed, FEWEST_DOCUMENTS, sections=Section.LEAD))
        )
        terms, days = self.postings.terms.astype(np.int64), self.timeline.bin_of[self.postings.rows]
        self.table = csr_array((np.ones(len(days)), (days, terms)), (len(self.timeline), len(self.postings.keys)))
        codes = terms * len(self.timeline) + days
        self._order = np.argsort(codes, kind="stable")
        self._codes, self._exposure = codes[self._order], Exposure(corpus.index, self.timeline)

    def _extent(self, seen: Sightings) -> tuple[Ints, Ints]:
        """Where each burst's documents begin among the postings in time order, and how many they are."""
        base = seen.term.astype(np.int64) * len(self.timeline)
        first = np.searchsorted(self._codes, base + seen.start)
        return first, np.searchsorted(self._codes, base + seen.day, "right") - first

    def sightings(self, detector: Detector) -> Sightings:
        seen = detector(self.table, self.timeline.volume)
        return seen.take(self._extent(seen)[1] >= FEWEST_DOCUMENTS)

    def merged(self, seen: Sightings, most: int, threshold: float = np.inf) -> list[tuple[float, Told]]:
        """Stories by Upwell's own merging and ranking, each with the score of its strongest burst."""
        seen = seen.take(np.argsort(-seen.score, kind="stable")[: max(most, (seen.score > threshold).sum())])
        keys, (first, sizes) = self.postings.keys[seen.term], self._extent(seen)
        members = self._order[expand_ranges(first, sizes)]
        documents = Postings.of_sizes(keys, sizes, self.postings.rows[members], self.postings.sections[members])
        length = self.timeline.ordinals[seen.day] - self.timeline.ordinals[seen.start] + 1
        unused = {field.name: np.zeros(len(keys), int) for field in fields(Bursts)}
        bursts = Bursts(**unused | {"keys": keys, "start": seen.start, "end": seen.day + 1, "length": length})
        stories = []
        for event in Found(bursts, documents, seen.score, concatenate([])).events(self._exposure):
            counts, strength = self.timeline.counts(event.rows), seen.score[event.members].max()
            dates = _dates(self.timeline, counts.nonzero()[0][0], counts.argmax())
            stories.append((strength, Told(_spelt(self.selection, keys[event.members]), *dates, strength > threshold)))
        return stories

    def threshold(self, detector: Detector) -> float:
        """The lowest that this stream, if it has no events, passes no more often than the default allows."""
        stories = self.merged(self.sightings(detector).finished(), OF_A_SHUFFLE)
        strengths = sorted((strength for strength, _ in stories), reverse=True)
        allowed = int(len(self.timeline) / DAYS_A_FALSE_ALERT)
        return strengths[allowed] if allowed < len(strengths) else 0


def defaults(real: Stream, null: Stream) -> dict[str, Method]:
    @cache
    def morning(day: date) -> tuple[list[Told], list[Told]]:
        try:
            return _default_stories(real.corpus.select(Filters(since=str(day), until=str(day))))
        except TooLittleDataError:
            return [], []

    shown, renamed = _default_stories(real.selection)
    false_alerts = sum(story.alert for story in find_stories(null.selection, top=0).stories)
    return {
        "Upwell's default": Method(shown, false_alerts, lambda day: morning(day)[0]),
        "Upwell's default, named as the peers are": Method(renamed, false_alerts, lambda day: morning(day)[1]),
    }


def peer(whole: Detector, forward: Detector, real: Stream, calibration: Stream, null: Stream) -> Method:
    threshold, sightings = cache(calibration.threshold), cache(real.sightings)
    bin_of = {day: number for number, day in enumerate(_dates(real.timeline, *range(len(real.timeline))))}

    def stories(stream: Stream, seen: Sightings, most: int, detector: Detector) -> list[Told]:
        return [story for _, story in stream.merged(seen, most, threshold(detector))]

    def replay(day: date) -> list[Told]:
        seen = sightings(forward)
        today = seen.take(seen.day == bin_of.get(day, -1))
        return stories(real, today, OF_A_DAY, forward) if (today.score > threshold(forward)).any() else []

    false_alerts = sum(story.alert for story in stories(null, null.sightings(whole).finished(), OF_A_SHUFFLE, whole))
    return Method(stories(real, sightings(whole).finished(), OF_A_STREAM, whole), false_alerts, replay)
