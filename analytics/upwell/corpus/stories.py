"""Stories: one row for each event, with the terms, headline and counts that explain it."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.corpus.bursting import Search, search
from upwell.corpus.selection import Selection, Term
from upwell.corpus.wording import headlines, story_terms
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import SENSITIVITIES, Scoring, require_choice
from upwell.stories.alerts import SENSITIVITY, strength, thresholds, within_budget
from upwell.stories.courses import Course, courses
from upwell.stories.ranking import Event
from upwell.text.plurals import counted

_FEWEST_FADING_BINS = 6
_NEW_BINS = 2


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
    progress("Describing stories", 0, 0)
    followed = list(islice(courses(selection.index, done.exposure, done.found.bursts, events, alerts), top or None))
    events = [course.event for course in followed]
    named = story_terms(selection, done.found, events, [course.rows for course in followed], done.exposure.needed)
    titled = headlines(selection, [_headline_rows(course.rows, done) for course in followed], named)
    stories = []
    for event, course, terms, (row, headline, url) in zip(events, followed, named, titled, strict=True):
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
            alert=course.alert and not (selection.since and status == "fading"),
            threshold=float(limits[done.found.bursts.start[event.members[0]]]),
            reason=_reason(done, course, len(copies), len(sources), last, fading),
            evidence=_evidence(done, event, terms),
        )
        stories.append(story)
    return Stories(done.timeline, stories)


def _headline_rows(rows: Ints, done: Search) -> Ints:
    """What happened is said as a story breaks, and what is new in the period asked about; later items look back."""
    bins = done.timeline.bin_of[rows]
    if done.first_bin > bins.min() and (bins >= done.first_bin).any():
        return rows[bins >= done.first_bin]
    return rows[bins <= np.median(bins)]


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


def _status(selection: Selection, done: Search, counts: Ints, course: Course) -> str:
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


def _reason(done: Search, course: Course, copies: int, sources: int, last: int, fading: bool) -> str:
    with_copies = f" ({copies:,} with copies)" if sources > len(course.rows) else ""
    told = f"{len(course.rows):,} documents{with_copies} from {counted(sources, 'source')}"
    if fading:
        later = int(course.counts[: len(course.counts) - last - 1].sum())
        return f"{told}, then {later:,} since {done.timeline.label(last)}"
    expected = course.expected
    return f"{told}; {'under 0.1' if expected < 0.1 else f'{expected:,.{int(expected < 10)}f}'} expected"


def _evidence(done: Search, event: Event, terms: list[Term]) -> list[Evidence]:
    bursts, exposure = done.found.bursts, done.exposure
    burst_of = dict(zip(bursts.keys[event.members[::-1]].tolist(), event.members[::-1].tolist(), strict=True))
    return [
        Evidence(
            term,
            *done.forward_bins(burst),
            count=int(bursts.count[burst]),
            documents=int(exposure.before[bursts.end[burst]] - exposure.before[bursts.start[burst]]),
            expected=float(bursts.expected[burst]),
            baseline_count=int(bursts.baseline_count[burst]),
            baseline_documents=int(bursts.baseline_documents[burst]),
            score=float(bursts.evidence[burst]),
        )
        for term in terms
        if (burst := burst_of.get(term.key)) is not None
    ]
