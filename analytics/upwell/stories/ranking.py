"""From evidence to an order worth reading. Nothing here decides an alert."""

from dataclasses import dataclass, replace

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.index.postings import Postings
from upwell.stories.bursts import Bursts
from upwell.stories.exposure import Exposure
from upwell.stories.merging import Burst, gather
from upwell.text.terms import lengths_of

_PHRASE_WEIGHT = 0.6  # any two common words can make a pair that is new
_NAME_WEIGHT = 1.4  # events are told by names; drifts of style are not
_PERSISTENCE = 0.15  # what holds attention for days matters more than one day's press release
_PROMINENCE = 0.35  # five documents are more of a quiet period than of a busy one
_SLOW_DISCOUNT = 0.45
_BY_CHANCE, _BY_CHANCE_SLOPE = 4, 1.5  # some term reaches 4 on any day, so evidence counts in full only from 12
_OTHER_TERMS = 0.6
_PERIODS, _PERIOD_FATIGUE = 40, 0.3
_THEME_FATIGUE = 2
_RETOLD_DISCOUNT, _RETOLD_IN_A_PERIOD = 0.7, 0.6


@dataclass(frozen=True)
class Event:
    members: Ints  # bursts: the one that leads, then the others by score
    rows: Ints
    support: Floats  # how central each row is
    score: float


def burst_scores(bursts: Bursts, documents: Postings, is_name: Flags, exposure: Exposure) -> Floats:
    """Evidence, weighed. A slow rise counts for less, and in a period only the part that falls within it counts."""
    sudden = np.minimum(bursts.length, exposure.sudden_length)
    scores: Floats = (
        np.minimum(bursts.evidence, _BY_CHANCE_SLOPE * (bursts.evidence - _BY_CHANCE))
        * sudden**_PERSISTENCE
        * (sudden / bursts.length) ** _SLOW_DISCOUNT
    )
    scores *= np.where(lengths_of(bursts.keys) > 1, _PHRASE_WEIGHT, np.where(is_name, _NAME_WEIGHT, 1))
    busyness = exposure.usual_volume + 2
    scores *= (np.median(busyness[exposure.earliest_bin :]) / busyness[bursts.start]).clip(None, 4) ** _PROMINENCE
    in_period = documents.where(exposure.timeline.bin_of[documents.rows] >= exposure.first_bin).sizes
    return scores * in_period / bursts.count


def ranked_events(
    bursts: Bursts, documents: Postings, scores: Floats, themes: Postings, exposure: Exposure
) -> list[Event]:
    """Best first, by joint evidence: each document counts once, for the most that any of its terms makes of it."""
    order = np.lexsort((bursts.start, bursts.keys, -scores.round(9)))
    columns = (order, scores[order], exposure.timeline.ordinals[bursts.start[order]], bursts.length[order])
    rows = [documents.rows_of(burst).tolist() for burst in order.tolist()]
    events = []
    for story in gather(list(map(Burst, *(column.tolist() for column in columns), rows))):
        lead, *others = story.bursts
        members = [burst.number for burst in (lead, *sorted(others, key=lambda burst: -burst.score))]
        own = sorted(story.weights)
        score = lead.score * (sum(story.weights.values()) / lead.score) ** _OTHER_TERMS
        events.append(Event(np.array(members), np.array(own), np.array([story.support[row] for row in own]), score))
    return _best_first(_varied(_best_first(events), themes, exposure))


def _best_first(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: -round(event.score, 9))


def _varied(events: list[Event], themes: Postings, exposure: Exposure) -> list[Event]:
    """Each further event of one theme or one stretch of time, and each retelling, is worth less to a reader.

    In a period, an event whose documents there are mostly told already is the same news under an older word.
    """
    bin_of = exposure.timeline.bin_of
    theme_of = np.full(len(bin_of), -1, np.int32)
    for theme in np.argsort(themes.sizes, kind="stable").tolist():
        theme_of[themes.rows_of(theme)] = theme
    told, told_of_theme = np.zeros(len(bin_of), bool), np.zeros(len(themes.keys) + 1)
    told_of_period, bins = np.zeros(_PERIODS), len(exposure.timeline)
    varied = []
    for event in events:
        rows = event.rows[bin_of[event.rows] >= exposure.first_bin]
        retold, own = np.count_nonzero(told[rows]) / len(rows), theme_of[rows]
        if exposure.first_bin and retold >= _RETOLD_IN_A_PERIOD:
            continue
        period = int(bin_of[rows].min()) * _PERIODS // bins
        fatigue = (1 + _THEME_FATIGUE * told_of_theme[own].mean() + _PERIOD_FATIGUE * told_of_period[period]) ** 0.5
        told_of_period[period] += 1
        varied.append(replace(event, score=float(event.score * (1 - _RETOLD_DISCOUNT * retold) / fatigue)))
        told[rows] = True
        np.add.at(told_of_theme, own[own >= 0], 1 / len(own))
    return varied
