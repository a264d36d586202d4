"""Documents as Upwell exports them, in forms that it reads back."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from upwell.document import Date, Document, Precision
from upwell.sources.records import name_list
from upwell.text.cleaning import clean, one_line
from upwell.text.dates import parse_date

KEYS = tuple(field.name for field in fields(Document))
RIS_SOURCE_NOTE = "Upwell source: "
_LISTS = ("authors", "affiliations", "mesh")
_FLAGS = ("backlog", "read", "starred")


def to_row(document: Document) -> dict[str, Any]:
    """Every field, as JSON values. The keys are always the same."""
    row = {key: getattr(document, key) for key in KEYS}
    first_seen = document.first_seen and Date(document.first_seen, Precision.TIME)
    for key, date in (("date", document.date), ("created", document.created), ("first_seen", first_seen)):
        row[key] = date.iso() if date else None
    for key in _LISTS:
        row[key] = list(row[key])
    return row


def from_row(row: Mapping[str, Any]) -> Document:
    """Undo `to_row`, except for the date: a spreadsheet may have respelled those, so they are read as a column."""
    document = Document()
    for key in KEYS:
        value = row.get(key)
        if value is None or key == "date":
            continue
        if key in _LISTS:
            value = name_list(map(str, value) if isinstance(value, list) else str(value).split(";"))
        elif key in _FLAGS:
            value = str(value).lower() in ("true", "1", "yes")
        elif key in ("created", "first_seen"):
            date = parse_date(str(value))
            value = date.moment if date and key == "first_seen" else date
        else:
            value = clean(str(value)) if key == "text" else one_line(str(value))
        setattr(document, key, value)
    return document


def to_ris(document: Document) -> str:
    """One record for a reference manager, with the blank line that follows it."""
    first_page, _, last_page = document.pages.partition("-")
    year, day = "", ""
    if document.date:
        parts = document.date.iso().replace("T", "-").split("-")
        year, day = parts[0], "/".join([*parts, "", "", ""][:4])
    tags = [
        ("TY", "JOUR" if document.journal else "NEWS"),
        ("ID", document.id),
        ("TI", document.title),
        *(("AU", author) for author in document.authors),
        *(("AD", affiliation) for affiliation in document.affiliations),
        ("T2", document.journal or document.source),
        ("N1", RIS_SOURCE_NOTE + document.source if document.journal not in ("", document.source) else ""),
        ("PY", year),
        ("DA", day),
        ("VL", document.volume),
        ("IS", document.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("DO", document.doi),
        ("AN", document.pmid),
        ("DB", "PubMed" if document.pmid else ""),
        ("UR", document.url),
        *(("KW", heading) for heading in document.mesh),
        ("AB", document.text.replace("\n", "\n      ")),  # indented, so that no line of it is taken for a tag
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in tags if value) + "ER  - \n\n"
