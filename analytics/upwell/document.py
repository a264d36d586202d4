"""The one record that every reader produces and everything else consumes."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from operator import attrgetter
from typing import Any, NamedTuple


class Precision(IntEnum):
    """How much of a date is known, finest first. The numbers are stored."""

    TIME = 0
    DAY = 1
    MONTH = 2
    YEAR = 3


class Date(NamedTuple):
    """The first instant, in UTC, of a period as long as its precision."""

    moment: datetime
    precision: Precision

    def iso(self) -> str:
        """ISO 8601 at its own precision: 2024, 2024-03, 2024-03-05 or 2024-03-05T09:30:00Z."""
        return self.moment.isoformat()[: (19, 10, 7, 4)[self.precision]] + ("" if self.precision else "Z")


@dataclass(slots=True)
class Document:
    """Plain text without markup or control characters, and what is known about it."""

    id: str = ""
    title: str = ""
    text: str = ""
    date: Date | None = None
    source: str = ""  # the publisher; for PubMed, the journal
    url: str = ""

    authors: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    pmid: str = ""
    mesh: tuple[str, ...] = ()  # headings that the record came with, by name
    created: Date | None = None  # set by a PubMed subscription, whose issue dates are coarse and often in the future

    # Known only in a library, and in its exports.
    first_seen: datetime | None = None
    subscription: str = ""  # the name of the feed or search that first brought it
    backlog: bool = False  # came with a subscription's first fetch
    read: bool = False
    starred: bool = False
    corrected_level: str = ""

    @property
    def binned_date(self) -> Date | None:
        """The date that profiles use."""
        return self.created or self.date

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times quicker to send to a worker process than the default for slots."""
        return Document, _values(self)


_values = attrgetter(*Document.__slots__)
