"""Groups of words with like profiles, scored for surprise again as one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Floats, locate
from upwell.corpus.related import correlator
from upwell.corpus.selection import Selection, Term
from upwell.corpus.terms import rank_terms
from upwell.errors import UsageError
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import AGGREGATES, BURST, GROUPINGS, Scoring, require_choice
from upwell.surprise import grouping
from upwell.surprise.peaks import choose_window, dense_peaks

_WORDS_GROUPED = 2000  # clustering needs the distance of every pair
_MOST_CORRELATION_GROUPS = 500


@dataclass(frozen=True, eq=False)
class Group:
    terms: list[Term]  # the most surprising first
    score: float
    peak: int
    count: float
    expected: float
    profile: Floats

    def row(self, timeline: Timeline) -> dict[str, Any]:
        return {
            "terms": [term.text for term in self.terms],
            "score": self.score,
            "peak": timeline.label(self.peak),
            "count": self.count,
            "expected": self.expected,
        }


@dataclass(frozen=True, eq=False)
class Groups:
    timeline: Timeline
    window: int
    groups: list[Group]


def rank_groups(
    selection: Selection,
    scoring: Scoring,
    top: int = 25,
    progress: Progress = silent,
    *,
    method: str = GROUPINGS[0],
    aggregate: str = AGGREGATES[0],
    size: int = 5,
) -> Groups:
    """Groups form around the 2,000 most surprising words. `size` is for the correlation method.

    An aggregate profile has no sources for the burst statistic to weigh, so under it groups are scored by likelihood.
    """
    require_choice("grouping method", method, GROUPINGS)
    if size < 2:
        raise UsageError("A group needs a size of at least 2.")
    statistic = "likelihood" if scoring.statistic == BURST else scoring.statistic
    ranking = rank_terms(
        selection, Scoring(statistic, scoring.bin, scoring.window), _WORDS_GROUPED, progress, words_only=True
    )
    timeline, window = ranking.timeline, choose_window(ranking.timeline, scoring.window)
    correlate = correlator(selection, timeline, progress, words_only=True)
    seeds, known = locate(correlate.counts.keys, np.array([ranked.term.key for ranked in ranking.terms], np.uint64))
    seeds = seeds[known]
    if method == "cluster":
        members = [seeds[rows] for rows in grouping.cluster_groups(correlate.counts.take(seeds).dense())]
    else:
        most = max(4 * top, 100) if top else _MOST_CORRELATION_GROUPS
        members = list(map(np.array, grouping.correlation_groups(correlate, seeds.tolist(), size, most)))
    if not members:
        return Groups(timeline, window, [])

    table = np.array([grouping.aggregate(correlate.counts.take(own).dense(), aggregate) for own in members])
    table = np.minimum(table, timeline.volume)
    numbers = np.arange(len(members), dtype=np.uint64)
    peaks = dense_peaks(statistic, numbers, table, timeline.volume, window, selection.first_scored_bin(timeline))
    groups = [
        Group(selection.name(correlate.counts.keys[members[number]]), score, peak, count, expected, table[number])
        for number, score, peak, count, expected in zip(*(column.tolist() for column in peaks.best(top)), strict=True)
    ]
    return Groups(timeline, window, groups)
