"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress

from upwell.document import Document
from upwell.sources import limits
from upwell.sources.formats.recognition import PAGE_SUFFIXES
from upwell.sources.formats.rows import read_rows
from upwell.sources.formats.tables import ROWS_SEARCHED, Cells, Header, find_header, no_header, rows_below
from upwell.sources.reading import Reading, Unreadable

_SEPARATORS = "\t,;|"  # the first wins a tie, so a single column keeps its commas


def read(reading: Reading) -> Iterator[Document]:
    found = _best_header(reading)
    if not found:
        raise no_header((row for separator in _SEPARATORS for row in _top_rows(reading, separator)[:5]), reading)
    header, separator = found
    rows = _split(reading.lines(), separator, header)
    return read_rows(rows_below(header, rows, reading, "line"), reading, "line")


def is_table(reading: Reading) -> bool:
    """Prose can have a line that says "Abstract", so a file named as a page must show more than that."""
    suffix = reading.path.suffix.lower()
    if suffix in PAGE_SUFFIXES and suffix not in (".txt", ".text"):
        return False
    is_page = suffix in PAGE_SUFFIXES
    if (found := _best_header(reading)) and (found[0].known_columns > 1 or not is_page):
        return True
    for separator in "\t" if is_page else _SEPARATORS:
        rows = [cells for _, cells in _top_rows(reading, separator) if cells]
        if len(rows) > 1 and all(len(cells) == len(rows[0]) > 1 and cells[0] for cells in rows):
            return True
    return suffix in (".csv", ".tsv", ".tab")


def _best_header(reading: Reading) -> tuple[Header, str] | None:
    found = [(header, each) for each in _SEPARATORS if (header := find_header(_top_rows(reading, each), reading))]
    return max(found, key=lambda pair: (pair[0].known_columns, -pair[0].number, len(pair[0].names)), default=None)


def _top_rows(reading: Reading, separator: str) -> list[tuple[int, Cells]]:
    """Line by line, so that a stray quote in a title above the header cannot swallow it."""
    rows: list[tuple[int, Cells]] = []
    for number, line in zip(range(1, ROWS_SEARCHED + 1), io.StringIO(reading.head_text, newline=None), strict=False):
        with suppress(csv.Error):
            rows.append((number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
    return rows


def _split(lines: Iterable[str], separator: str, header: Header) -> Iterator[tuple[int, Cells]]:
    """Each row, with the number of the line on which it starts."""
    csv.field_size_limit(limits.RECORD)
    taken: list[str] = []

    def take() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if number >= header.number:
                taken.append(line)
                yield line

    reader = csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True)
    start = header.number
    while True:
        try:
            cells = next(reader)
            if len(taken) > 1 and separator == "\t" and _are_whole_rows(taken, header):
                raise csv.Error
            yield start, cells
        except StopIteration:
            return
        except csv.Error:
            yield from enumerate(_with_stray_quotes(taken, separator, start), start)
        start += len(taken)
        taken.clear()


def _are_whole_rows(lines: list[str], header: Header) -> bool:
    """Then the quotes that seem to join them into one cell are only text."""
    return all(line.count("\t") == len(header.names) - 1 > 0 for line in lines)


def _with_stray_quotes(lines: list[str], separator: str, start: int) -> list[Cells]:
    if separator == "\t":  # many programs write TSV without quoting, so its quotes are text
        return [line.rstrip("\n").split(separator) for line in lines]
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise Unreadable(f"a quote on line {start} is not closed where its cell ends; close it, or double it")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
