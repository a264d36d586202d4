"""Gathering the bursts that tell of one event, by the documents that they share."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from upwell.arrays import Floats, Ints
from upwell.index.postings import Postings

P = lambda n, d: float(os.environ.get(n, d))

_BURSTS_THAT_REACH = 8


@dataclass
class Gathering:
    """Bursts by their positions, strongest first, and each document's weight: its greatest share of a burst's score."""

    members: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)
    support: Counter[int] = field(default_factory=Counter)  # for each document, the score of the bursts that hold it


def gather(scores: Floats, starts: Ints, lengths: Ints, documents: Postings) -> list[Gathering]:
    """Each burst, strongest first, joins the story that already holds most of its documents, or begins one."""
    stories: list[Gathering] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    starts_, lengths_, scores_ = starts.tolist(), lengths.tolist(), scores.tolist()
    for burst in np.lexsort((documents.keys, -scores.round(9))).tolist():
        rows = documents.rows_of(burst).tolist()
        shared = Counter(story for row in rows if row in holders for story in holders[row])
        home, best = None, 0.0
        for number, overlap in shared.items():
            story = stories[number]
            lead = story.members[0]
            inside, covers = overlap / len(rows), overlap / len(story.weights)
            if not (inside >= P("IN", 0.5) or inside * covers >= P("COS", 0.15)):
                continue
            is_later = starts_[burst] - starts_[lead] > max(P("LT", 3), lengths_[burst] * P("LL", 1))
            if is_later and covers < P("CV", 0.3) and scores_[burst] > P("SUB", 0.2) * scores_[lead]:
                continue
            if inside * covers > best:
                home, best, grows = number, inside * covers, inside >= P("GR", 0.5)
        if home is None:
            home, grows = len(stories), True
            stories.append(Gathering())
        story, each = stories[home], scores_[burst] / len(rows)
        story.members.append(burst)
        for row in rows:
            if row in story.weights:
                story.weights[row] = max(story.weights[row], each)
                story.support[row] += scores_[burst]
            elif grows:
                story.weights[row] = each
                story.support[row] += scores_[burst]
                holders[row].append(home)
    return _join_tellings(stories, starts_, lengths_, documents)


def _join_tellings(
    stories: list[Gathering], starts: list[int], lengths: list[int], documents: Postings
) -> list[Gathering]:
    """Outlets word one event differently, so stories that begin together need share fewer documents to be one."""
    kept: list[Gathering] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for story in stories:
        lead = story.members[0]
        reach = set(documents.take(np.array(story.members[:_BURSTS_THAT_REACH])).rows.tolist())
        shared = Counter(number for row in reach if row in holders for number in holders[row])
        for number, overlap in shared.most_common():
            other = kept[number]
            slack = max(P("SL", 2), min(lengths[lead], lengths[other.members[0]]) * P("SF", 0.5))
            if overlap >= max(2, P("J", 0.25) * len(reach)) and abs(starts[lead] - starts[other.members[0]]) <= slack:
                other.members += story.members
                other.support.update(story.support)
                for row, weight in story.weights.items():
                    other.weights[row] = max(weight, other.weights.get(row, 0))
                break
        else:
            for row in reach:
                holders[row].append(len(kept))
            kept.append(story)
    return kept
