"""Which arrivals count as unread, so that an archive does not bury the morning's items."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from upwell.document import Document

MOST_TO_READ = 1000  # a file or a backlog with more records is an archive
_RECENT = timedelta(days=3)


def mark_old_as_read(documents: Iterable[Document], now: datetime) -> None:
    """For an archive: all but the last few days. What comes from a library's export keeps its own marks."""
    for document in documents:
        if document.first_seen is None:
            date = document.binned_date
            document.read = not (date and abs(now - date.moment) <= _RECENT)
