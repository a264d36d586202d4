"""A topic is one row of the first pane, whatever the view: a story, a term, a group or a pile of documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from upwell.arrays import Floats, Ints
from upwell.corpus import Selection, Term
from upwell.index.timeline import Timeline
from upwell_tui.model.question import Question

if TYPE_CHECKING:
    from upwell.corpus.stories import Story

EVERYTHING = "all"


@dataclass(eq=False)
class Topic:
    key: str  # the same after a refresh
    kind: str  # alert, story, watch, term or pile
    label: str
    rows: Ints  # its documents
    timeline: Timeline | None = None
    charted: Ints | None = None  # the rows that its profile counts, over all time; None for every row
    terms: Sequence[Term] = ()
    headline: str = ""
    peak: int | None = None
    observed: float | None = None
    expected: float = 0
    score: str = ""
    reason: str = ""
    facts: Sequence[tuple[str, str]] = ()  # for the explanation
    story: "Story | None" = None
    aggregate: Floats | None = None  # a group's profile
    recent: Sequence[float | None] = ()  # a closer sparkline than that of all time
    is_in_order: bool = True

    @cached_property
    def counts(self) -> Floats:
        if self.aggregate is not None:
            return self.aggregate
        if self.timeline is None:
            return np.zeros(0)
        return (self.timeline.volume if self.charted is None else self.timeline.counts(self.charted)).astype(float)

    @property
    def peak_bin(self) -> int:
        return int(self.counts.argmax()) if self.peak is None else self.peak

    def documents(self, selection: Selection, period: tuple[int, int] | None = None) -> Ints:
        """In reading order. For a term that is its peak and then the rest, newest first."""
        if period and self.timeline:
            rows = np.flatnonzero(selection.history) if self.charted is None else self.charted
            bins = self.timeline.bin_of[rows]
            return selection.newest_first(rows[(bins >= period[0]) & (bins <= period[1])])
        if not self.is_in_order:
            rows = selection.newest_first(self.rows)
            if self.timeline and self.peak is not None:
                rows = rows[np.argsort(self.timeline.bin_of[rows] != self.peak, kind="stable")]
            self.rows, self.is_in_order = rows, True
        return self.rows


@dataclass(frozen=True, eq=False)
class Listing:
    question: Question
    selection: Selection
    timeline: Timeline | None
    topics: list[Topic] = field(default_factory=list)
    notice: str = ""
    window: int | None = None


def term_topics(selection: Selection, timeline: Timeline | None, terms: Sequence[Term]) -> list[Topic]:
    found = selection.index.lookup(np.array([term.key for term in terms], np.uint64), selection.history)
    return [
        Topic(
            f"term {term.key}",
            "term",
            term.text,
            rows[selection.chosen[rows]],
            timeline,
            rows,
            [term],
            is_in_order=False,
        )
        for term, rows in zip(terms, map(found.rows_of, range(len(terms))), strict=True)
    ]


def story_topic(selection: Selection, timeline: Timeline, story: "Story", rows: Ints, headline: str) -> Topic:
    """Its profile counts its own documents and all others with its first term, to show what is usual."""
    charted = np.union1d(selection.rows_of(story.terms[:1]), story.rows)
    return Topic(
        f"story {story.terms[0].key} {timeline.label(story.start)}",
        "alert" if story.alert else "story",
        ", ".join(term.text for term in story.terms),
        rows,
        timeline,
        charted[selection.matching[charted]],
        story.terms,
        headline,
        story.peak,
        story.documents,
        story.expected,
        f"{story.score:.1f}",
        story.reason,
        story=story,
    )


def everything(selection: Selection, timeline: Timeline | None, question: Question) -> Topic:
    label = "All matching documents" if question.filters_in_words() else "All documents"
    rows = np.flatnonzero(selection.chosen)
    return Topic(EVERYTHING, "pile", label, rows, timeline, reason="Newest first; copies are folded", is_in_order=False)
