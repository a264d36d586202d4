"""Stories: one row for each event, with the terms, headline and counts that explain it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.corpus.bursting import Search, search
from upwell.corpus.selection import Selection, Term
from upwell.corpus.wording import headlines, story_terms
from upwell.index.postings import Postings
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import SENSITIVITIES, Scoring, require_choice
from upwell.stories.alerts import SENSITIVITY, strength, thresholds, within_budget
from upwell.stories.ranking import Event
from upwell.stories.shapes import follow
from upwell.text.tokens import Section

_FEWEST_FADING_BINS = 6
_NEW_BINS = 2
_EVENTS_AT_ONCE = 100
_JUMP = 4


@dataclass(frozen=True)
class Evidence:
    """One term's burst: the test that a person can check."""

    term: Term
    start: int  # the window's first and last bins
    end: int
    count: int  # documents with the term in their title or lead
    documents: int  # all documents in the window
    expected: float
    baseline_count: int
    baseline_documents: int
    score: float  # a log-likelihood ratio, to compare with the story's threshold


@dataclass(frozen=True, eq=False)
class Story:
    terms: list[Term]
    headline: str
    rows: Ints  # its documents, copies counted once, the headline's first and then the most representative
    start: int  # bins of the timeline
    peak: int
    end: int
    score: float
    sources: list[str]  # those of copies too; the most prolific first
    expected: float
    shape: str  # spike, step or ramp
    status: str  # new, continuing, fading or over
    alert: bool
    threshold: float
    reason: str
    evidence: list[Evidence]
    url: str

    @property
    def documents(self) -> int:
        return len(self.rows)

    def row(self, timeline: Timeline) -> dict[str, Any]:
        return {
            "terms": [term.text for term in self.terms],
            "headline": self.headline,
            "start": timeline.label(self.start),
            "peak": timeline.label(self.peak),
            "end": timeline.label(self.end),
            "score": self.score,
            "documents": self.documents,
            "sources": len(self.sources),
            "expected": self.expected,
            "shape": self.shape,
            "status": self.status,
            "alert": self.alert,
            "reason": self.reason,
            "url": self.url,
            "source_names": self.sources,
        }


@dataclass(frozen=True, eq=False)
class Stories:
    timeline: Timeline
    stories: list[Story]


@dataclass(frozen=True)
class _Course:
    rows: Ints
    shape: str
    expected: float
    counts: Ints  # of the leading term, in each bin


def find_stories(
    selection: Selection,
    scoring: Scoring | None = None,
    top: int = 25,
    progress: Progress = silent,
    *,
    sensitivity: str = "normal",
    fading: bool = False,
) -> Stories:
    """The best `top` (0 is all). With `since`, those that have documents in that period, ranked by what it holds.

    With `fading`, topics that were steady and then fell away; these never alert.
    """
    require_choice("sensitivity", sensitivity, SENSITIVITIES)
    done = search(selection, scoring or Scoring(), progress, backwards=fading)
    events = selection.remembered(("events", done), lambda: done.found.events(done.exposure))
    if fading:
        events = [event for event in events if _was_steady(event, done)]
    limits = thresholds(done.timeline, SENSITIVITY[sensitivity])
    alerts = _alerts(selection, done, events, limits, sensitivity) if not fading else np.zeros(len(events), bool)
    events, courses, raised = _distinct(selection, done, events, alerts, top, progress)
    named = story_terms(selection, done.found, events, [course.rows for course in courses], done.exposure.needed)
    titled = headlines(selection, [_headline_rows(course.rows, done) for course in courses], named)
    stories = []
    for event, course, terms, (row, headline, url), alert in zip(events, courses, named, titled, raised, strict=True):
        rows = np.append(row, course.rows[course.rows != row])
        counts = done.timeline.counts(rows)
        first, last = np.flatnonzero(counts)[[0, -1]].tolist()
        copies = selection.index.with_copies(rows)
        copies = copies[selection.matching[copies]]
        sources = _source_names(selection, copies)
        status = "fading" if fading else _status(selection, done, counts, course)
        story = Story(
            terms=terms,
            headline=headline,
            url=url,
            rows=rows,
            start=first,
            peak=int(counts.argmax()),
            end=last,
            score=event.score,
            sources=sources,
            expected=course.expected,
            shape=course.shape,
            status=status,
            alert=alert and not (selection.since and status == "fading"),
            threshold=float(limits[done.found.bursts.start[event.members[0]]]),
            reason=_reason(done, course, len(copies), len(sources), last, fading),
            evidence=_evidence(done, event, terms),
        )
        stories.append(story)
    return Stories(done.timeline, stories)


def _distinct(
    selection: Selection, done: Search, events: list[Event], alerts: Flags, top: int, progress: Progress
) -> tuple[list[Event], list[_Course], list[bool]]:
    """The best events with their courses. Each stage of a long rise bursts anew, and is the same story."""
    kept: list[Event] = []
    courses: list[_Course] = []
    raised: list[bool] = []
    rises: defaultdict[int, list[int]] = defaultdict(list)
    for start in range(0, len(events), _EVENTS_AT_ONCE):
        progress("Describing stories", start, top or len(events))
        some = events[start : start + _EVENTS_AT_ONCE]
        leads = done.found.bursts.keys[[event.members[0] for event in some]]
        histories = selection.index.lookup(leads, done.exposure.needed, Section.LEAD)
        for number, (event, lead) in enumerate(zip(some, leads.tolist(), strict=True)):
            if len(kept) == top > 0:
                return kept, courses, raised
            course = _course(event, histories, number, done)
            same = [n for n in rises[lead] if _is_stage_of(course, courses[n], event, done)]
            if same:
                raised[same[0]] |= bool(alerts[start + number])
                continue
            if course.shape != "spike":
                rises[lead].append(len(kept))
            kept.append(event)
            courses.append(course)
            raised.append(bool(alerts[start + number]))
    return kept, courses, raised


def _is_stage_of(course: _Course, rise: _Course, event: Event, done: Search) -> bool:
    bursts, lead = done.found.bursts, event.members[0]
    is_jump = (
        course.shape == "spike" and bursts.baseline_count[lead] and bursts.count[lead] > _JUMP * bursts.expected[lead]
    )
    return not is_jump and np.isin(course.rows, rise.rows).mean() >= 0.5


def _headline_rows(rows: Ints, done: Search) -> Ints:
    """What happened is said as a story breaks, and what is new in the period asked about; later items look back."""
    bins = done.timeline.bin_of[rows]
    if done.first_bin > bins.min() and (bins >= done.first_bin).any():
        return rows[bins >= done.first_bin]
    return rows[bins <= np.median(bins)]


def _course(event: Event, histories: Postings, number: int, done: Search) -> _Course:
    """The event's documents, with those of its leading term for as long as that stays up, and how many were due."""
    timeline, bursts, lead = done.exposure.timeline, done.found.bursts, event.members[0]
    own, volume = histories.rows_of(number), timeline.volume
    counts, start, end = timeline.counts(own), int(bursts.start[lead]), int(bursts.end[lead])
    rate = (bursts.expected[lead] or 0.5 * volume[start:end].sum() / done.baseline_documents(lead)) / volume[
        start:end
    ].sum()
    known = done.exposure.earliest_bin
    course = follow(counts[known:], volume[known:], start - known, end - known, rate, done.exposure.lasting_bins)
    first, after = course.start + known, course.end + known
    extended = own[(timeline.bin_of[own] >= first) & (timeline.bin_of[own] < after)]
    rows = event.rows[np.argsort(-event.support, kind="stable")]
    margin, bins = max((after - first) // 4, 1), timeline.ordinals[timeline.bin_of[rows]]
    rows = rows[(bins >= timeline.ordinals[first] - margin) & (bins <= timeline.ordinals[after - 1] + 4 * margin)]
    rows = np.append(rows, np.setdiff1d(extended, rows))
    # The other terms' documents are taken to be as far above their baseline as the leading term's.
    expected = rate * volume[first:after].sum() * len(rows) / len(extended)
    return _Course(rows, course.shape, float(expected), counts)


def _was_steady(event: Event, done: Search) -> bool:
    timeline = done.exposure.timeline
    counts = timeline.counts(done.found.documents.rows_of(event.members[0]))
    fell = len(timeline) - done.found.bursts.start[event.members[0]]
    is_spread = np.count_nonzero(counts) >= _FEWEST_FADING_BINS and 3 * counts.max() <= counts.sum()
    return bool(is_spread and fell >= done.first_bin)


def _source_names(selection: Selection, rows: Ints) -> list[str]:
    codes, counts = np.unique(selection.index.column("source")[rows], return_counts=True)
    names = selection.index.names("source")
    return [name for _, name in sorted(zip((-counts).tolist(), (names[code] for code in codes), strict=True))]


def _status(selection: Selection, done: Search, counts: Ints, course: _Course) -> str:
    """As of the last bin. New means that it began in the period asked about, or else in the last two bins."""
    timeline = done.timeline
    first, last = np.flatnonzero(counts)[[0, -1]]
    if first >= (done.first_bin if selection.since else len(timeline) - _NEW_BINS):
        return "new"
    # Judge by the latest stretch long enough to have held a few documents at the story's own rate.
    rate = counts.sum() / timeline.volume[first : last + 1].sum()
    offered, seen = np.cumsum(timeline.volume[::-1]), np.cumsum(np.maximum(counts, course.counts)[::-1])
    stretch = min(max(int(np.searchsorted(offered, 4 / rate)), (last - first) // 5), len(timeline) - first - 1)
    if seen[stretch] >= 0.5 * rate * offered[stretch]:
        return "continuing" if last >= len(timeline) - 2 * stretch - 2 else "over"
    is_recent = len(timeline) - last <= max(last - first, 3 * _NEW_BINS) // 2 + stretch
    return "fading" if is_recent or selection.since else "over"


def _alerts(selection: Selection, done: Search, events: list[Event], limits: Floats, sensitivity: str) -> Flags:
    bursts, backlog = done.found.bursts, selection.index.column("backlog")
    starts = bursts.start[[event.members[0] for event in events]]
    alerts: Flags = np.array([strength(event, bursts, backlog) for event in events]) >= limits[starts]
    alerts[alerts] = within_budget(done.timeline, starts[alerts], done.first_bin, SENSITIVITY[sensitivity])
    return alerts


def _reason(done: Search, course: _Course, copies: int, sources: int, last: int, fading: bool) -> str:
    with_copies = f" ({copies:,} with copies)" if sources > len(course.rows) else ""
    told = f"{len(course.rows):,} documents{with_copies} from {sources:,} source{'s' * (sources != 1)}"
    if fading:
        later = int(course.counts[: len(course.counts) - last - 1].sum())
        return f"{told}, then {later:,} since {done.timeline.label(last)}"
    expected = course.expected
    return f"{told}; {'under 0.1' if expected < 0.1 else f'{expected:,.{int(expected < 10)}f}'} expected"


def _evidence(done: Search, event: Event, terms: list[Term]) -> list[Evidence]:
    bursts, before = done.found.bursts, done.exposure.before
    burst_of = dict(zip(bursts.keys[event.members[::-1]].tolist(), event.members[::-1].tolist(), strict=True))
    evidence = []
    for term in terms:
        if (burst := burst_of.get(term.key)) is not None:
            first, last = done.forward_bins(burst)
            evidence.append(
                Evidence(
                    term, first, last, int(bursts.count[burst]), int(before[bursts.end[burst]] - before[bursts.start[burst]]),
                    float(bursts.expected[burst]), int(bursts.baseline_count[burst]), done.baseline_documents(burst),
                    float(bursts.evidence[burst]),
                )
            )  # fmt: skip
    return evidence
