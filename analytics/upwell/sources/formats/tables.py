"""What CSV files and spreadsheets share: a header somewhere near the top, and rows that may not fit it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from upwell.sources.formats.columns import find_columns, holds_words
from upwell.sources.formats.rows import Row, check_named_columns, no_text_column
from upwell.sources.reading import Reading, Unreadable

Cells = Sequence[str]
ROWS_SEARCHED = 100
_LONGEST_NAME = 100
_SUM_LABEL = r"(?:grand |sub-?|overall )?totals?(?: général| general)?|totale|totaal|sum|summe|gesamt|count|average"
_NUMBERS = r"[\d\s.,:%$€£()]*+"
# Matched against a row's cells, joined by tabs.
_NO_RECORD = re.compile(
    rf"{_NUMBERS}(?:{_SUM_LABEL})(?: (?:rows|records|items|articles))?{_NUMBERS}(?:rows|records|items|articles)?\s*"
    r"|\s*page \d+(?: of \d+)?\s*"
    r"|\s*(?:exported|generated|downloaded|printed)(?::| on | at | by )[^\t]{0,80}\d\d[^\t]{0,40}\s*+"
    r"|[\s:]*+[-=_]{3}[-=_+:\s]*",
    re.IGNORECASE,
)


class Header(NamedTuple):
    known_columns: int
    number: int
    names: Cells


def find_header(rows: Iterable[tuple[int, Cells]], reading: Reading) -> Header | None:
    """The first of the rows with the most known column names, among those that name a title or text."""
    headers = []
    for number, cells in rows:
        columns = find_columns((cell for cell in cells if len(cell) <= _LONGEST_NAME), reading.options.named_columns)
        if holds_words(columns):
            headers.append(Header(len(columns), number, cells))
    return max(headers, key=lambda header: header.known_columns, default=None)


def no_header(rows: Iterable[tuple[int, Cells]], reading: Reading) -> Unreadable:
    names = max((cells for _, cells in rows), key=lambda cells: sum(map(bool, cells)), default=())
    check_named_columns(reading, find_columns(names, reading.options.named_columns), names)
    return no_text_column(names)


def rows_below(
    header: Header, rows: Iterable[tuple[int, Cells]], reading: Reading, unit: str
) -> Iterator[tuple[int, Row]]:
    check_named_columns(reading, find_columns(header.names, reading.options.named_columns), header.names)
    names = _distinct(header.names)
    spellings = _folded(header.names)
    for number, cells in rows:
        if number <= header.number or not any(map(str.strip, cells)):
            continue
        # Tables that were joined repeat their header, not always in one order.
        if cells[0].strip().casefold() in spellings and _folded(cells) == spellings:
            names = _distinct(cells)
        elif _NO_RECORD.fullmatch("\t".join(cells)):
            reading.losses.skipped("row", "of totals, rules or page footers", f"{unit} {number}")
        elif any(map(str.strip, cells[len(names) :])):
            reading.losses.skipped("row", "with more cells than the header", f"{unit} {number}")
        elif len(cells) == 1 < len(names):
            reading.losses.skipped("row", "with no separator", f"{unit} {number}")
        else:
            yield number, dict(zip(names, [*cells, *[""] * (len(names) - len(cells))], strict=False))


def _folded(cells: Cells) -> set[str]:
    return {cell.strip().casefold() for cell in cells}


def _distinct(cells: Cells) -> list[str]:
    names = list(map(str.strip, cells))
    first_place = {name: place for place, name in reversed(list(enumerate(names, 1)))}
    return [name if first_place[name] == place else f"{name} ({place})" for place, name in enumerate(names, 1)]
