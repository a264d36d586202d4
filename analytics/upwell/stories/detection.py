"""From an index to bursts and events, as numbers. Naming and describing them is left to the caller."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys
from upwell.index.core import Fetch, Index
from upwell.index.naming import sampled
from upwell.index.postings import Postings, concatenate
from upwell.progress import Progress
from upwell.stories.boilerplate import fixed_wording
from upwell.stories.bursts import FEWEST_DOCUMENTS, Bursts, P, find_bursts
from upwell.stories.exposure import Exposure
from upwell.stories.merging import gather
from upwell.text.terms import lengths_of
from upwell.text.tokens import Section

FLOOR = 6.0  # evidence below this is not worth listing
_PERIOD_SHARE_FOR_LOOKUP = 0.05
_KEYS_A_LOOKUP = 20_000
_HOUSE_SHARE, _HOUSE_PREVALENCE, _HOUSE_SAMPLE = 0.8, 0.15, 12


@dataclass(frozen=True)
class Found:
    bursts: Bursts
    documents: Postings  # of each burst
    scores: Floats


@dataclass(frozen=True)
class Event:
    members: Ints  # bursts: the one that leads, then the others by score
    rows: Ints
    support: Floats  # how central each row is
    score: float


def detect(index: Index, exposure: Exposure, fetch: Fetch, progress: Progress) -> Found:
    parts = [find_bursts(block, exposure, FLOOR) for block in _candidate_terms(index, exposure, progress)]
    parts = parts or [find_bursts(concatenate([]), exposure, FLOOR)]
    bursts, documents = Bursts.stack([bursts for bursts, _ in parts]), concatenate([rows for _, rows in parts])
    news = np.flatnonzero(~_is_boilerplate(bursts, documents, index, exposure, fetch))
    bursts, documents = bursts.take(news), documents.take(news)
    return Found(bursts, documents, _scores(bursts, documents, exposure))


def _candidate_terms(index: Index, exposure: Exposure, progress: Progress) -> Iterator[Postings]:
    """For a short recent period, only its own terms need their history read."""
    period = exposure.timeline.bin_of >= exposure.first_bin
    if np.count_nonzero(period) > _PERIOD_SHARE_FOR_LOOKUP * np.count_nonzero(exposure.needed):
        yield from index.scan(exposure.needed, FEWEST_DOCUMENTS, sections=Section.LEAD, progress=progress)
        return
    keys = concatenate(list(index.scan(period, sections=Section.LEAD))).keys
    for start in range(0, len(keys), _KEYS_A_LOOKUP):
        progress("Counting terms", start, len(keys))
        yield index.lookup(keys[start : start + _KEYS_A_LOOKUP], exposure.needed, Section.LEAD).at_least(
            FEWEST_DOCUMENTS
        )


def _scores(bursts: Bursts, documents: Postings, exposure: Exposure) -> Floats:
    """Evidence, weighed for ranking: the sudden over the slow, and in a period, what happened within it."""
    slowness = np.maximum(bursts.length / exposure.sudden_length, 1)
    scores: Floats = bursts.evidence / slowness ** P("SP", 1) / bursts.length ** P("RL", 0)
    # Any two common words can make a pair that is new.
    scores *= np.where(lengths_of(bursts.keys) > 1, P("PH", 0.7), 1)
    scores *= (np.log(bursts.count / (bursts.expected + P("E0", 0.1))) / 4) ** P("RB", 0.5)
    in_period = documents.where(exposure.timeline.bin_of[documents.rows] >= exposure.first_bin).sizes
    return scores * in_period / bursts.count


def _is_boilerplate(bursts: Bursts, documents: Postings, index: Index, exposure: Exposure, fetch: Fetch) -> Flags:
    """Only a term in much of one source's output, and few others', is worth reading the documents for."""
    strata = exposure.stratum_of[bursts.main_source_row]
    output = exposure.stratum_before[strata, bursts.end] - exposure.stratum_before[strata, bursts.start]
    suspects = np.flatnonzero((bursts.main_source_share >= _HOUSE_SHARE) & (bursts.count >= _HOUSE_PREVALENCE * output))
    sample = sampled(documents.take(suspects), _HOUSE_SAMPLE)
    by_documents: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for number, burst in enumerate(suspects.tolist()):
        by_documents[tuple(index.column("number")[sample.rows_of(number)].tolist())].append(burst)
    is_fixed = np.zeros(len(bursts), bool)
    for numbers, own in by_documents.items():
        keys: Keys = bursts.keys[own]
        fixed = fixed_wording(list(fetch(numbers).values()), keys)
        is_fixed[own] = [key in fixed for key in keys.tolist()]
    return is_fixed


def events_of(found: Found, exposure: Exposure) -> list[Event]:
    """Best first, by joint evidence: each document counts once, for the most that any of its terms makes of it."""
    starts = exposure.timeline.ordinals[found.bursts.start]
    events = []
    for story in gather(found.scores, starts, found.bursts.length, found.documents):
        members = np.array(story.members)
        members[1:] = members[1:][np.argsort(-found.scores[members[1:]], kind="stable")]
        rows = sorted(story.weights)
        support = np.array([story.support[row] for row in rows], float)
        joint, lead = sum(story.weights.values()), found.scores[members[0]]
        events.append(Event(members, np.array(rows), support, lead * (joint / lead) ** P("JE", 0.5)))
    return sorted(events, key=lambda event: -round(event.score, 9))
