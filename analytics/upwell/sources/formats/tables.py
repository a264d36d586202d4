"""What CSV files and spreadsheets share: a header somewhere near the top, and rows that may not fit it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from upwell.sources.formats.columns import find_columns, holds_words
from upwell.sources.formats.rows import Row, check_named_columns, no_text_column
from upwell.sources.reading import Reading, Unreadable

Cells = Sequence[str]
ROWS_SEARCHED = 100
_LONGEST_NAME = 100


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
    names: list[str] = []
    for name in map(str.strip, header.names):
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    for number, cells in rows:
        if number <= header.number or cells == header.names or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[len(names) :])):
            reading.losses.skipped("row", "with more cells than the header", f"{unit} {number}")
        elif len(cells) == 1 < len(names):
            reading.losses.skipped("row", "with no separator", f"{unit} {number}")
        else:
            yield number, dict(zip(names, [*cells, *[""] * (len(names) - len(cells))], strict=False))
