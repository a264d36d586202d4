"""RIS, in the dialects of reference managers and bibliographic databases."""

import re
from collections.abc import Iterable, Iterator

from upwell.document import Document
from upwell.sources.date_column import Undated, settle_dates
from upwell.sources.exchange import RIS_SOURCE_NOTE
from upwell.sources.formats.tagged import TaggedRecord, numbered
from upwell.sources.reading import Reading
from upwell.sources.records import doi_in, name_list, page_range, pmid_in
from upwell.text.cleaning import one_line
from upwell.text.dates import parse_citation_date, possible_orders, with_year, year_in

_TAG = re.compile(r" {0,2}([A-Z][A-Z0-9])(?: {2,3}[-–]| -(?= |$))")
_PMID_TAGS = {"embase": "C5", "scopus": "C2", "cochrane": "C3", "pubmed": "AN"}  # RIS has none, so each chose its own
_EBSCO_NOTICE = re.compile(r"Copyright of .* is the property of ")


def read(reading: Reading) -> Iterator[Document]:
    return settle_dates(_entries(reading), reading.options.date_order, reading.losses, strict=False)


def _entries(reading: Reading) -> Iterator[Undated]:
    """A record keeps its year where its full date cannot be read."""
    for record in _records(reading.lines()):
        document = _document(record)
        if not (document.title or document.text):
            reading.losses.skipped("record", "with no title or abstract", record.where)
            continue
        year = year_in(record.first("PY", "Y1"))
        dates = [with_year(written, year) for tag in ("DA", "Y1", "PY") if (written := record.first(tag))]
        document.date = next(filter(None, map(parse_citation_date, dates)), None)
        legible = [written for written in dates if possible_orders(written) or parse_citation_date(written)]
        yield document, next(iter(legible or dates), "")


def _records(lines: Iterable[str]) -> Iterator[TaggedRecord]:
    """From each TY to its ER, or to the next TY if that is missing. Exports put notes between records."""
    record = None
    for number, line in numbered(lines):
        found = _TAG.match(line)
        tag = found[1] if found else ""
        if tag in ("TY", "ER"):
            if record:
                yield record
            record = TaggedRecord(number) if tag == "TY" else None
        if record and found:
            record.add(tag, line[found.end() :])
        elif record:
            record.run_on(line)
    if record:
        yield record


def _document(record: TaggedRecord) -> Document:
    journal = record.first("JF", "T2", "JO", "JA", "J2", "J1")
    abstracts = record.all("AB", "N2", joined_by="\n")
    links = " ".join(record.all("UR", "L2", "LK")).split()
    is_news = record.first("TY") in ("NEWS", "BLOG", "ELEC")
    sources = (note.removeprefix(RIS_SOURCE_NOTE) for note in record.all("N1") if note.startswith(RIS_SOURCE_NOTE))
    database = _database(record)
    keywords = _lines(record, "KW") if database == "pubmed" else []
    return Document(
        id=record.first("ID"),
        title=record.first("TI", "T1", "CT", "BT", "ST", "TT"),
        text="\n".join(part for part in abstracts if not _EBSCO_NOTICE.match(part)),
        source=one_line(next(sources, "")) or journal or record.first("PB"),
        url=links[0].rstrip(";") if links else "",
        authors=name_list(record.all("AU", "A1")),
        affiliations=name_list(_lines(record, "AD")),
        journal="" if is_news else journal,
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages=page_range(record.first("SP"), record.first("EP")),
        doi=doi_in(record.first("DO", "DI", "L3")),
        pmid=pmid_in(record.first(_PMID_TAGS[database])) if database else "",
        mesh=name_list(keyword.partition("/")[0].lstrip("*") for keyword in keywords),
    )


def _lines(record: TaggedRecord, tag: str) -> list[str]:
    """EndNote writes a tag once, and its further values on lines of their own."""
    return "\n".join(record.all(tag, joined_by="\n")).split("\n")


def _database(record: TaggedRecord) -> str:
    if record.first("C3").startswith("PUBMED"):
        return "cochrane"
    named = re.sub("medline|nlm", "pubmed", " ".join(record.all("DB") + record.all("DP")).lower())
    return next((database for database in _PMID_TAGS if database in named), "")
