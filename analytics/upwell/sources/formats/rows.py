"""Rows with named values, from a table or from JSON, as documents."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from upwell.document import Document
from upwell.sources import exchange
from upwell.sources.date_column import Undated, settle_dates
from upwell.sources.formats.columns import find_columns, holds_words
from upwell.sources.reading import Losses, NoDocuments, Reading, Unreadable, quoted
from upwell.sources.records import doi_in, name_list, page_range, pmid_in
from upwell.text.cleaning import field_text, one_line
from upwell.text.dates import with_year

Row = Mapping[str, Any]

_MOST_LAYOUTS = 1000
_NOTHING = frozenset({"[No abstract available]", "[No title available]", "NA", "N/A", "#N/A", "NULL", "null", "NaN"})
_INNER_KEYS = ("name", "display_name", "rendered", "title", "value", "text", "$date", "$oid", "original", "created")
_CITATION = re.compile(r"(.+?)\. +(\d{4}[^;:.]*)(?:;([^(:.]*)(?:\(([^)]*)\))?)?(?::([^. ]+))?")
_NAME_WITH_INITIALS = re.compile(r"[^,]+ (?:[A-Z][.-]*){1,4}(?: Jr| Sr| \d\w\w)?\.?")
_LIST_ITEM = re.compile(r"(?:\([^()]*\)|[^;\n|])+")  # Embase has semicolons inside brackets
_GUARDED_FORMULA = re.compile(r"^'(?=[\s']*[=+@-])")


def read_rows(rows: Iterable[tuple[int, Row]], reading: Reading, unit: str) -> Iterator[Document]:
    """Each row comes with its number, and `unit` says what that counts: "line", "row" or "record"."""
    return settle_dates(_entries(rows, reading, unit), reading.options.date_order, reading.losses)


def no_text_column(names: Iterable[str]) -> NoDocuments:
    return NoDocuments(
        f"it has no title or text column among {_listed(names)}; name one with --text-column, or add a header row"
    )


def check_named_columns(reading: Reading, found: Iterable[str], names: Iterable[str]) -> None:
    for field, name in reading.options.named_columns.items():
        if field not in found:
            raise Unreadable(f"it has no column {quoted(name)}; give --{field}-column one of {_listed(names)}")


def _listed(names: Iterable[str]) -> str:
    shown = [quoted(name) for name in names if name]
    return ", ".join(shown[:12]) + (", ..." if len(shown) > 12 else "")


def _entries(rows: Iterable[tuple[int, Row]], reading: Reading, unit: str) -> Iterator[Undated]:
    chosen = reading.options.named_columns
    layouts: dict[tuple[str, ...], _Layout] = {}
    fields: set[str] = set()
    first_names: tuple[str, ...] = ()
    for number, row in rows:
        names = tuple(row)
        if (layout := layouts.get(names)) is None:
            if len(layouts) > _MOST_LAYOUTS:
                layouts.clear()
            layout = layouts[names] = _Layout(names, chosen, reading.losses)
            fields.update(layout.columns)
            first_names = first_names or names
        entry = layout.entry(row)
        if entry[0].title or entry[0].text:
            yield entry
        else:
            reading.losses.skipped(unit, "with no title or text", f"{unit} {number}")
    if not first_names:
        return
    check_named_columns(reading, fields, first_names)
    if not holds_words(fields):
        raise no_text_column(first_names)
    if not fields & {"date", "year", "citation", "day", "month", "time"}:
        reading.losses.remark("found no date column, so its documents are undated (name one with --date-column)")


def as_text(value: Any) -> str:
    """A JSON value as one string: {"name": "BBC"} is "BBC", and a list is its items as paragraphs."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        if isinstance(parts := value.get("date-parts"), list) and parts and isinstance(parts[0], list):
            return "-".join(map(as_text, parts[0]))
        if "family" in value:
            return f"{as_text(value['family'])}, {as_text(value.get('given'))}".rstrip(", ")
        return next((as_text(value[key]) for key in _INNER_KEYS if key in value), "")
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(as_text, value)))
    if value is None or isinstance(value, bool) or value != value:  # the last is NaN
        return ""
    return str(value).removesuffix(".0")


def _names(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list):
        return name_list(_LIST_ITEM.findall(as_text(value)))
    return name_list([item if type(item) is str else as_text(item) for item in value])


def _authors(value: Any) -> tuple[str, ...]:
    """PubMed and Embase separate authors by commas, which elsewhere stand inside a name."""
    names = _names(value)
    parts = names[0].split(", ") if len(names) == 1 else []
    if sum(bool(_NAME_WITH_INITIALS.fullmatch(part)) for part in parts) * 2 > len(parts):
        return name_list(parts if "." in parts[0] else [*parts[:-1], parts[-1].rstrip(".")])
    return names


_LIST_READERS: dict[str, Callable[[Any], tuple[str, ...]]] = {
    "authors": _authors,
    "affiliations": _names,
    "mesh": _names,
}
_TEXT_READERS: dict[str, Callable[[str], str]] = {
    "title": lambda text: one_line(field_text(text) if "&" in text or "<" in text else text),
    "text": field_text,
    "id": lambda text: one_line(text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text),
    "date": lambda text: "" if text.lower() in ("true", "false") else one_line(text),  # "published" may be a flag
    "doi": doi_in,
    "pmid": pmid_in,
}


class _Layout:
    """How to read the rows that have one set of column names."""

    def __init__(self, names: tuple[str, ...], chosen: dict[str, str], losses: Losses) -> None:
        self.columns = find_columns(names, chosen)
        if guesses := self.columns.pop("guessed_date", None):
            self.columns["date"] = guesses[:1]
            if len(guesses) > 1:
                losses.remark(f"took dates from {quoted(guesses[0])}, not {quoted(guesses[1])} (see --date-column)")
        self._is_export = not chosen and set(exchange.KEYS) <= set(names)
        self._lists = [
            (field, _LIST_READERS[field], found) for field, found in self.columns.items() if field in _LIST_READERS
        ]
        self._texts = [
            (field, _TEXT_READERS.get(field, one_line), found)
            for field, found in self.columns.items()
            if field not in _LIST_READERS
        ]
        self._has_parts = not set(self.columns) <= set(exchange.KEYS)

    def entry(self, row: Row) -> Undated:
        if self._is_export:
            if isinstance(row["read"], str):  # from CSV
                row = {key: _GUARDED_FORMULA.sub("", as_text(value)) for key, value in row.items()}
            return exchange.from_row(row), as_text(row["date"])
        values: dict[str, Any] = {}
        for field, read, columns in self._texts:
            for column in columns:
                value = row[column]
                value = read(value if type(value) is str else as_text(value))
                if value and (len(value) > 30 or value not in _NOTHING):
                    values[field] = value
                    break
        for field, read_list, columns in self._lists:
            values[field] = read_list(row[columns[0]])
        written = _join_parts(values) if self._has_parts else values.pop("date", "")
        return Document(**values), written


def _join_parts(values: dict[str, Any]) -> str:
    """Fold the columns that are no field of a document into those that are, and return the date as written."""
    part = {name: values.pop(name, "") for name in ("date", "year", "month", "day", "time")}
    if citation := _CITATION.match(values.pop("citation", "")):
        part["date"] = citation[2]
        values.setdefault("journal", citation[1])
        values.update(volume=citation[3] or "", issue=citation[4] or "", pages=citation[5] or "")
    publisher, accession = values.pop("publisher", ""), values.pop("accession", "")
    values["source"] = values.get("source") or values.get("journal") or publisher
    values["id"] = values.get("id") or values.get("pmid") or accession
    values["pages"] = page_range(values.get("pages", ""), values.pop("last_page", ""))
    is_clock = re.match(r"\d\d?:\d\d", part["time"])
    written: str = with_year(part["date"], part["year"])
    if not written and part["year"]:
        written = " ".join((part["year"], part["month"], part["day"] if part["month"] else "")).strip()
    written = written or part["day"] or part["month"] or ("" if is_clock else part["time"])
    return f"{written} {part['time']}" if written and is_clock and ":" not in written else written
