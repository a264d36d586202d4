"""Documents and times as the tables hold them."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, overload

from upwell.document import Date, Document, Precision

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_CITATION_FIELDS = ("authors", "affiliations", "journal", "volume", "issue", "pages", "doi", "pmid", "mesh")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

Content = tuple[str, int | None, int | None, str, str, str, str, str]
CONTENT_COLUMNS = "id, date, precision, source, url, title, citation, text"
DOCUMENT_COLUMNS = f"{CONTENT_COLUMNS}, first_seen, subscription, backlog, read, starred, level"
DOCUMENTS = "documents JOIN marks USING (number)"
# With `listed`, this passes any count of values as one parameter.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def listed(numbers: Iterable[int]) -> str:
    return json.dumps(list(map(int, numbers)))


def to_stamp(moment: datetime | None) -> int | None:
    return None if moment is None else (moment - _EPOCH) // _MICROSECOND


@overload
def from_stamp(stamp: int) -> datetime: ...
@overload
def from_stamp(stamp: None) -> None: ...
def from_stamp(stamp: int | None) -> datetime | None:
    return None if stamp is None else _EPOCH + stamp * _MICROSECOND


def to_content(document: Document) -> Content:
    """What the publisher said, in the order of CONTENT_COLUMNS."""
    citation = {name: value for name in _CITATION_FIELDS if (value := getattr(document, name))}
    if created := document.created:
        citation["created"] = (to_stamp(created.moment), int(created.precision))
    date = document.date
    return (
        document.id,
        to_stamp(date.moment) if date else None,
        int(date.precision) if date else None,
        document.source,
        document.url,
        document.title,
        _encode(citation) if citation else "",
        document.text,
    )


def to_document(row: Iterable[Any]) -> Document:
    """From DOCUMENT_COLUMNS."""
    identifier, stamp, precision, source, url, title, citation, text, seen, name, backlog, read, starred, level = row
    document = Document(
        identifier,
        title,
        text,
        None if stamp is None else _to_date(stamp, precision),
        source,
        url,
        first_seen=from_stamp(seen),
        subscription=name,
        backlog=bool(backlog),
        read=bool(read),
        starred=bool(starred),
        corrected_level=level,
    )
    if citation:
        for field, value in json.loads(citation).items():
            if field == "created":
                document.created = _to_date(*value)
            else:
                setattr(document, field, tuple(value) if isinstance(value, list) else value)
    return document


def _to_date(stamp: int, precision: int) -> Date:
    return Date(from_stamp(stamp), Precision(precision))
