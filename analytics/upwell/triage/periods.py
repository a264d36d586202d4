"""Which documents are new, and over which days their stories are sought."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from upwell.arrays import Flags
from upwell.corpus import Corpus, Selection
from upwell.corpus.searching import dated_from
from upwell.index.timeline import moment
from upwell.triage.copies import spread

A_DAY = timedelta(days=1)
_LONGEST_ABSENCE = timedelta(days=31)
_LATEST_DELIVERY = timedelta(days=7)
_STRAGGLERS = 0.1  # feeds reissue old items; this share of the arrivals cannot stretch the period
_RECENT_DAYS, _ENOUGH_TO_READ = (3, 7, 31, 92, 366), 20


@dataclass(frozen=True)
class Line:
    """The line between seen and new.

    Numbers rise in the order in which documents are first seen. Unlike a time, a number cannot be overtaken by a
    fetch that began before the line was drawn and was saved after it.
    """

    number: int
    drawn: datetime

    @classmethod
    def under(cls, corpus: Corpus, now: datetime) -> "Line":
        """Everything in the corpus has been seen."""
        return cls(int(corpus.index.column("number").max(initial=0)), now)

    @classmethod
    def first(cls, now: datetime) -> "Line":
        """Nothing has been seen; the last few days are news."""
        return cls(0, now - _RECENT_DAYS[0] * A_DAY)

    @classmethod
    def loaded(cls, saved: list[Any]) -> "Line":
        return cls(saved[0], datetime.fromtimestamp(saved[1], UTC))

    def saved(self) -> list[Any]:
        return [self.number, self.drawn.timestamp()]

    def new(self, corpus: Corpus) -> Flags:
        """A late copy of an earlier document is not new."""
        return corpus.index.alive & ~spread(corpus.index, corpus.index.column("number") <= self.number)

    def stories_from(self, corpus: Corpus, now: datetime) -> datetime:
        """A day back at least; further after an absence, and for items delivered late, as after an outage."""
        index, start = corpus.index, min(self.drawn, now - A_DAY)
        arrived = (index.column("number") > self.number) & index.dated & ~index.column("backlog")
        times = index.column("time")[arrived]
        times = times[times >= (start - _LATEST_DELIVERY).timestamp()]
        if self.number and len(times):
            start = min(start, moment(int(np.quantile(times, _STRAGGLERS, method="lower"))))
        return max(start, now - _LONGEST_ABSENCE)


def recent_end(selection: Selection) -> datetime:
    """Where the last few days of a stream begin; weeks or months if it is sparse."""
    for days in _RECENT_DAYS:
        start = (selection.end - days * A_DAY).astimezone(selection.zone)
        if np.count_nonzero(selection.history & dated_from(selection.corpus, start)) >= _ENOUGH_TO_READ:
            break
    return start
