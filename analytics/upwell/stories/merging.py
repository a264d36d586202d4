"""Gathering the bursts that tell of one event, by the documents that they share."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

_MOSTLY_INSIDE = 0.5  # of a burst's documents
_LEAST_OVERLAP = 0.15  # or else: the squared cosine of the two sets
_LATER_BINS = 3
_PART_OF_A_STORY, _STRONG_ENOUGH_ALONE = 0.3, 0.2
_BURSTS_THAT_REACH, _SHARED_BY_TELLINGS = 8, 0.25


class Burst(NamedTuple):
    number: int
    score: float
    start: int  # in calendar bins
    length: int
    rows: list[int]


@dataclass
class Gathering:
    """The first burst leads. A document's weight is the most that any burst makes of it; its support, their sum."""

    bursts: list[Burst] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)
    support: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))


def gather(strongest_first: list[Burst]) -> list[Gathering]:
    """Each burst joins the story that already holds most of its documents, or begins one."""
    stories: list[Gathering] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for burst in strongest_first:
        shared = Counter(story for row in burst.rows if row in holders for story in holders[row])
        fit, home = max(((_fit(burst, stories[n], overlap), n) for n, overlap in shared.items()), default=(0, 0))
        if not fit:
            home = len(stories)
            stories.append(Gathering())
        story = stories[home]
        story.bursts.append(burst)
        # A loose or much slower burst adds its word to the story, but not its other documents.
        is_close = shared[home] >= _MOSTLY_INSIDE * len(burst.rows) and burst.length <= 4 * max(
            story.bursts[0].length, 2
        )
        for row in burst.rows:
            if row not in story.weights and (is_close or not fit):
                story.weights[row] = 0
                holders[row].append(home)
            if row in story.weights:
                story.weights[row] = max(story.weights[row], burst.score / len(burst.rows))
                story.support[row] += burst.score
    return _join_tellings(stories)


def _fit(burst: Burst, story: Gathering, overlap: int) -> float:
    inside, covers, lead = overlap / len(burst.rows), overlap / len(story.weights), story.bursts[0]
    is_later = burst.start - lead.start > max(_LATER_BINS, burst.length)
    is_new_turn = is_later and covers < _PART_OF_A_STORY and burst.score > _STRONG_ENOUGH_ALONE * lead.score
    belongs = inside >= _MOSTLY_INSIDE or inside * covers >= _LEAST_OVERLAP
    return inside * covers if belongs and not is_new_turn else 0


def _join_tellings(stories: list[Gathering]) -> list[Gathering]:
    """Outlets word one event differently, so stories that begin together need share fewer documents to be one."""
    kept: list[Gathering] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for story in stories:
        reach = {row for burst in story.bursts[:_BURSTS_THAT_REACH] for row in burst.rows}
        shared = Counter(number for row in reach if row in holders for number in holders[row])
        enough = max(2, _SHARED_BY_TELLINGS * len(reach))
        same = (kept[n] for n, overlap in shared.most_common() if overlap >= enough and _begin_together(story, kept[n]))
        if other := next(same, None):
            other.bursts += story.bursts
            for row, weight in story.weights.items():
                other.weights[row] = max(weight, other.weights.get(row, 0))
                other.support[row] += story.support[row]
        else:
            for row in reach:
                holders[row].append(len(kept))
            kept.append(story)
    return kept


def _begin_together(one: Gathering, other: Gathering) -> bool:
    a, b = one.bursts[0], other.bursts[0]
    return abs(a.start - b.start) <= max(2, min(a.length, b.length) / 2)
