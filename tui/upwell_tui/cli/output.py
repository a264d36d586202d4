"""Rows to stdout, in the format that the user chose."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from upwell_tui.cli.diagnostics import clear_progress

Row = Mapping[str, Any]
FORMATS = ("table", "json", "jsonl", "csv", "markdown")
_NARROWEST_TEXT_COLUMN = 12
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")


def print_rows(rows: Iterable[Row], output_format: str, columns: Sequence[str]) -> None:
    clear_progress()
    write_rows(rows, output_format, columns, sys.stdout)


def write_rows(rows: Iterable[Row], output_format: str, columns: Sequence[str], out: TextIO) -> None:
    """Tables and Markdown show `columns`; the formats for programs hold every key of the rows."""
    if output_format == "json":
        out.write("[")
        for number, row in enumerate(rows):
            out.write(("," if number else "") + "\n" + _json(row, out))
        out.write("\n]\n")
    elif output_format == "jsonl":
        out.writelines(_json(row, out) + "\n" for row in rows)
    elif output_format == "csv":
        _write_csv(rows, columns, out)
    elif output_format == "markdown":
        out.write(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}\n")
        for row in rows:
            out.write(f"| {' | '.join(escape_markdown(_for_people(row[name])) for name in columns)} |\n")
    else:
        _write_table(list(rows), columns, out)


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)


def _json(row: Row, out: TextIO) -> str:
    return json.dumps(row, ensure_ascii=(out.encoding or "utf-8").lower() != "utf-8")


def _for_people(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.{1 if abs(value) >= 10 else 2}f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_for_people, value))
    return " ".join(str(value).split())


def _for_spreadsheets(value: Any) -> Any:
    """A leading apostrophe keeps text that looks like a formula from being run."""
    if isinstance(value, list | tuple):
        value = "; ".join(json.dumps(item) if isinstance(item, dict) else str(item) for item in value)
    is_formula = isinstance(value, str) and value.lstrip(" \t\r\n'").startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _write_csv(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    header: list[str] = []
    for row in rows:
        if not header:
            header = list(row)
            writer.writerow(header)
        writer.writerow(_for_spreadsheets(row.get(name)) for name in header)
    if not header:
        writer.writerow(columns)


def _write_table(rows: Sequence[Row], columns: Sequence[str], out: TextIO) -> None:
    """One line a row. On a terminal the widest text columns are cut to fit; in a pipe nothing is."""
    import shutil

    from rich.cells import cell_len, set_cell_size

    if not rows:
        return
    lines = [list(columns), *([_for_people(row[name]) for name in columns] for row in rows)]
    numeric = [any(type(row[name]) in (int, float) for row in rows) for name in columns]
    widths = [max(cell_len(line[i]) for line in lines) for i in range(len(columns))]
    if out.isatty():
        room = shutil.get_terminal_size().columns - 2 * (len(columns) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST_TEXT_COLUMN:
            widths[widths.index(max(widths))] -= 1
    for line in lines:
        cells = []
        for cell, width, is_number in zip(line, widths, numeric, strict=True):
            if cell_len(cell) > width:
                cell = set_cell_size(cell, width - 2) + ".."
            cells.append(cell.rjust(width) if is_number else set_cell_size(cell, width))
        out.write("  ".join(cells).rstrip() + "\n")
