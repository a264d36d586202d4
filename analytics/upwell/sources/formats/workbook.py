"""Spreadsheets: .xlsx, and also .xls and .ods. Every visible sheet that has a header is read."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, PasswordError, SheetVisibleEnum

from upwell.document import Document
from upwell.sources import limits
from upwell.sources.formats.rows import Row, as_text, read_rows
from upwell.sources.formats.tables import ROWS_SEARCHED, Cells, find_header, no_header, rows_below
from upwell.sources.reading import NoDocuments, Reading, Unreadable, quoted, too_large

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,4})(\d{1,10})"[^<>]*(?<!/)>')


def read(reading: Reading) -> Iterator[Document]:
    content = io.BytesIO(reading.content("the workbook", limits.WHOLE_FILE))
    try:
        if reading.head.startswith(b"PK"):
            _check_size(content)
        content.seek(0)
        yield from read_rows(_rows(CalamineWorkbook.from_filelike(content), reading), reading, "row")
    except PasswordError:
        raise Unreadable("it is protected by a password; save a copy without one") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError):
        raise NoDocuments(
            "it is an archive, an office document or a damaged workbook; unpack it, or save it as .xlsx, CSV or text"
        ) from None


def _check_size(content: io.BytesIO) -> None:
    """The parser holds each sheet as a full rectangle, so one stray cell far away can ask for gigabytes."""
    with zipfile.ZipFile(content) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WHOLE_FILE:
            raise too_large("the unpacked workbook", limits.WHOLE_FILE)
        for member in archive.infolist():
            if "worksheets/" not in member.filename or member.flag_bits & 1:
                continue
            rows, letters = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(member)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            if rows * max(map(_column_number, letters), default=0) > limits.SHEET_CELLS:
                raise Unreadable(
                    f"a sheet spans over {limits.SHEET_CELLS:,} cells; delete far-off cells, or save as CSV"
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _rows(workbook: CalamineWorkbook, reading: Reading) -> Iterator[tuple[int, Row]]:
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if wanted := reading.options.sheet:
        names = [name for name in workbook.sheet_names if name.casefold() == wanted.casefold()]
        if not names:
            sheets = ", ".join(map(quoted, workbook.sheet_names))
            raise Unreadable(f"it has no sheet {quoted(wanted)}; give --sheet one of {sheets}")
    headless: list[tuple[int, Cells]] = []
    any_read = False
    for name in names:
        cells = _cells(workbook, name)
        top = list(islice(_numbered(cells), ROWS_SEARCHED))
        header = find_header(top, reading)
        # A cover sheet may well have a lone cell that says "Summary".
        if header and (header.known_columns > 1 or len(names) == 1 or header.number == 1):
            any_read = True
            yield from rows_below(header, _numbered(cells), reading, "row")
        elif top:
            headless += top
            reading.losses.skipped("sheet", "with no title or text column", quoted(name))
    if headless and not any_read:
        raise no_header(headless, reading)


def _cells(workbook: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A date or source merged down several rows belongs to each of them."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # .ods
        return workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    cells = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def _numbered(rows: list[list[Any]]) -> Iterator[tuple[int, Cells]]:
    return ((number, [as_text(cell) for cell in row]) for number, row in enumerate(rows, 1))
