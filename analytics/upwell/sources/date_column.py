"""Reading a file's dates together, since one 25/03/2024 settles how every 03/04/2024 beside it is meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from upwell.document import Document
from upwell.sources.reading import Losses, Unreadable, quoted
from upwell.text.dates import DateOrder, parse_date, possible_orders

Undated = tuple[Document, str]  # a document, and its date as written

_DOTTED = re.compile(r"\d\. ?\d\d?\. ?\d\d")
_SHORT_YEAR_FIRST = re.compile(r"(1[3-9]|[2-4]\d)[/.](?:0\d|1[0-2])[/.]([0-3]\d)\b")
_NO_DATE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "n.d.", "unknown"})
_CHOICES = "--date-order dmy (day first) or mdy (month first)"
_FRESH = timedelta(days=10)  # the two readings of one date lie at least 27 days apart


def first_legible(dates: Sequence[str]) -> str:
    """Of a record's dates, best first. If none can be read, the first, which is then reported."""
    return next((each for each in dates if parse_date(each) or possible_orders(each)), dates[0] if dates else "")


def settle_dates(
    entries: Iterable[Undated],
    given: DateOrder | None,
    losses: Losses,
    *,
    strict: bool = True,
    fetched: datetime | None = None,
) -> Iterator[Document]:
    """Date each document, in order. They are held back only while the order of day and month is open.

    If `strict`, it is an error when the order stays open or no date can be read; if not, those documents are undated.
    In a feed that was just `fetched`, an order that makes an item fresh and none future is the right one.
    """
    column = _Column(given, losses, strict)
    held: list[Undated] = []
    for entry in entries:
        if column.is_open_after(entry[1]):
            held.append(entry)
            continue
        if held:
            yield from map(column.dated, held)
            held.clear()
        yield column.dated(entry)
    if fetched:
        column.settle_by_freshness([written for _, written in held], fetched)
    column.close(advises=not fetched)
    yield from map(column.dated, held)
    if strict and column.unread and not column.any_read:
        raise Unreadable(
            f"none of its dates, such as {quoted(column.unread)}, can be read; "
            "write them like 2024-03-05, or name another column with --date-column"
        )


class _Column:
    def __init__(self, order: DateOrder | None, losses: Losses, strict: bool) -> None:
        self._given = self._order = order
        self._losses, self._strict = losses, strict
        self._orders: frozenset[DateOrder] = frozenset(("dmy", "mdy", "ymd"))
        self._witness = ""  # the date that last ruled an order out
        self._ambiguous = ""  # the first date that waits for the order
        self._short: set[tuple[str, ...]] | None = set() if strict and not order else None  # while all are 24/03/05
        self.unread = ""
        self.any_read = False

    def is_open_after(self, written: str) -> bool:
        if not self._given and not written[:4].isdigit() and (orders := possible_orders(written)):
            self._narrow(orders, written)
        if self._short is not None and written:
            if found := _SHORT_YEAR_FIRST.match(written):
                self._short.add(found.groups())
            else:
                self._short = None
        return bool(self._short) or (bool(self._ambiguous) and not self._order)

    def settle_by_freshness(self, dates: list[str], now: datetime) -> None:
        doubtful = [written for written in dates if not parse_date(written)]
        fitting = []
        for order in self._orders:
            latest = max(filter(None, (parse_date(written, order) for written in doubtful)), default=None)
            if latest and now - _FRESH <= latest.moment <= now + timedelta(days=1):
                fitting.append(order)
        if len(fitting) == 1:
            self._order = fitting[0]

    def _narrow(self, orders: frozenset[DateOrder], written: str) -> None:
        left = self._orders & orders
        if not left and self._strict:
            raise Unreadable(
                f"its dates {quoted(self._witness)} and {quoted(written)} put day and month in different orders; "
                f"correct one, or choose with {_CHOICES}"
            )
        if left and left != self._orders:
            self._orders, self._witness = left, written
            self._order = min(left) if len(left) == 1 else None
        if not self._ambiguous and not parse_date(written):
            self._ambiguous = written

    def close(self, advises: bool) -> None:
        # Days vary more than years do, so 24/03/05, 24/03/06 and 24/03/28 are hardly of three years.
        firsts, lasts = ({date[at] for date in self._short or ()} for at in (0, 1))
        if len(lasts) > len(firsts) + 1:
            raise Unreadable(
                f"its dates, such as {quoted(self._witness)}, may begin with the year; give --date-order ymd or dmy"
            )
        if self._order or not self._ambiguous:
            return
        choices = "--date-order " + " or ".join(sorted(self._orders)) if "ymd" in self._orders else _CHOICES
        doubt = f"nothing in it settles the order of day and month in {quoted(self._ambiguous)}"
        doubt += f"; give {choices}" * advises
        if _DOTTED.search(self._ambiguous) and "dmy" in self._orders:
            self._order = "dmy"
            option = " (see --date-order)" * advises
            self._losses.remark(f"read dotted dates such as {quoted(self._ambiguous)} day first{option}")
        elif self._strict:
            raise Unreadable(doubt)
        else:
            self._losses.remark(doubt)

    def dated(self, entry: Undated) -> Document:
        document, written = entry
        if date := parse_date(written, self._order):
            document.date = date
            self.any_read = True
        elif not document.date and written.lower() not in _NO_DATE:
            self.unread = self.unread or written
            self._losses.count("left", "document", "undated because the date cannot be read", quoted(written))
        return document
