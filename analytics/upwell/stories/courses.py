"""Following each event beyond its window, and dropping those that only go on with a better one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.index.core import Index
from upwell.stories.bursts import Bursts
from upwell.stories.exposure import Exposure
from upwell.stories.ranking import Event
from upwell.stories.shapes import follow
from upwell.text.tokens import Section

_EVENTS_AT_ONCE = 100
_FIRM_EVIDENCE = 10
_JUMP = 4  # times the recent rate: a new event even within a long rise
_FOLLOW_UP_SCORE, _FOLLOW_UP_BINS = 0.3, 7


@dataclass(frozen=True, eq=False)
class Course:
    event: Event
    alert: bool
    rows: Ints  # the event's documents, most central first; then its leading term's, for as long as that stays up
    shape: str
    expected: float
    counts: Ints  # of the leading term, in each bin
    wake: Ints  # the leading term's documents, from the start until a little after the end


def courses(index: Index, exposure: Exposure, bursts: Bursts, events: list[Event], alerts: Flags) -> Iterator[Course]:
    """In the events' order, worked out as they are asked for. An alert never gives way to a story that is none."""
    kept: list[Course] = []
    in_wake: defaultdict[int, list[int]] = defaultdict(list)
    for start in range(0, len(events), _EVENTS_AT_ONCE):
        some = events[start : start + _EVENTS_AT_ONCE]
        histories = index.lookup(bursts.keys[[event.members[0] for event in some]], exposure.needed, Section.LEAD)
        for number, event in enumerate(some):
            course = _followed(event, bool(alerts[start + number]), histories.rows_of(number), exposure, bursts)
            shared = Counter(n for row in course.rows.tolist() if row in in_wake for n in in_wake[row])
            parents = (kept[n] for n, overlap in shared.items() if 2 * overlap >= len(course.rows))
            if not any(parent.alert >= course.alert and _goes_on_with(course, parent, bursts) for parent in parents):
                for row in course.wake.tolist():
                    in_wake[row].append(len(kept))
                kept.append(course)
                yield course


def _goes_on_with(course: Course, parent: Course, bursts: Bursts) -> bool:
    """Each stage of a long rise bursts anew, and a large event trails small follow-ups."""
    lead = course.event.members[0]
    if bursts.keys[lead] != bursts.keys[parent.event.members[0]]:
        is_small = not course.alert and course.event.score < _FOLLOW_UP_SCORE * parent.event.score
        return is_small and parent.shape == "spike"
    is_sudden = course.shape == "spike" and bursts.count[lead] > _JUMP * bursts.expected[lead]
    return not (is_sudden and bursts.baseline_count[lead])


def _followed(event: Event, alert: bool, history: Ints, exposure: Exposure, bursts: Bursts) -> Course:
    timeline, lead, known = exposure.timeline, event.members[0], exposure.earliest_bin
    counts, volume, start, end = (
        timeline.counts(history),
        timeline.volume,
        int(bursts.start[lead]),
        int(bursts.end[lead]),
    )
    # A term never seen before is given half a document in its baseline.
    rate = bursts.expected[lead] / volume[start:end].sum() or 0.5 / bursts.baseline_documents[lead]
    # Weak evidence may be a lull in the baseline, and would be followed to the end of the stream.
    seen = slice(known, None if bursts.evidence[lead] >= _FIRM_EVIDENCE else 3 * end - 2 * start)
    extent = follow(counts[seen], volume[seen], start - known, end - known, rate, exposure.lasting_bins)
    first, after, bins = extent.start + known, extent.end + known, timeline.bin_of[history]
    extended = history[(bins >= first) & (bins < after)]
    wake = history[(bins >= first) & (bins < after + _FOLLOW_UP_BINS)]

    rows = event.rows[np.argsort(-event.support, kind="stable")]
    margin, days = max((after - first) // 4, 1), timeline.ordinals[timeline.bin_of[rows]]
    rows = rows[(days >= timeline.ordinals[first] - margin) & (days <= timeline.ordinals[after - 1] + 4 * margin)]
    rows = np.append(rows, np.setdiff1d(extended, rows))
    # The other terms' documents are taken to be as far above their baseline as the leading term's.
    expected = rate * volume[first:after].sum() * len(rows) / len(extended)
    return Course(event, alert, rows, extent.shape, float(expected), counts, wake)
