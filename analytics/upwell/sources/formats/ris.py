"""RIS, in the dialects of reference managers and bibliographic databases."""

import re
from collections.abc import Iterable, Iterator

from upwell.document import Date, Document
from upwell.sources.formats.tagged import TaggedRecord
from upwell.sources.reading import Reading
from upwell.sources.records import doi_in, name_list, page_range, pmid_in
from upwell.text.dates import DateOrder, parse_citation_date, parse_date, with_year, year_in

_TAG = re.compile(r" {0,2}([A-Z][A-Z0-9])(?: {2,3}-| -(?= |$))")
_EBSCO_NOTICE = re.compile(r"Copyright of .* is the property of ")


def read(reading: Reading) -> Iterator[Document]:
    for record in _records(reading.lines()):
        document = _document(record, reading.options.date_order)
        if not (document.title or document.text):
            reading.losses.skipped("record", "with no title or abstract", record.where)
            continue
        if not document.date and record.first("DA", "Y1", "PY"):
            reading.losses.count("left", "record", "undated because the date cannot be read", record.where)
        yield document


def _records(lines: Iterable[str]) -> Iterator[TaggedRecord]:
    """From each TY to its ER, or to the next TY if that is missing. Exports put notes between records."""
    record = None
    for number, line in enumerate(lines, 1):
        found = _TAG.match(line)
        tag = found[1] if found else ""
        if tag in ("TY", "ER"):
            if record:
                yield record
            record = TaggedRecord(number) if tag == "TY" else None
        elif record and found:
            record.add(tag, line[found.end() :])
        elif record:
            record.run_on(line)
    if record:
        yield record


def _document(record: TaggedRecord, order: DateOrder | None) -> Document:
    journal = record.first("JF", "T2", "JO", "JA", "J2", "J1")
    abstracts = record.all("AB", "N2", joined_by="\n")
    links = " ".join(record.all("UR", "L2", "LK")).split()
    is_news = record.first("TY") in ("NEWS", "BLOG", "ELEC")
    return Document(
        id=record.first("ID"),
        title=record.first("TI", "T1", "CT", "BT", "ST", "TT"),
        text="\n".join(part for part in abstracts if not _EBSCO_NOTICE.match(part)),
        date=_date(record, order),
        source=journal or record.first("PB"),
        url=links[0].rstrip(";") if links else "",
        authors=name_list(record.all("AU", "A1")),
        affiliations=name_list("\n".join(record.all("AD", joined_by="\n")).split("\n")),
        journal="" if is_news else journal,
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages=page_range(record.first("SP"), record.first("EP")),
        doi=doi_in(record.first("DO", "DI", "L3")),
        pmid=_pmid(record),
    )


def _date(record: TaggedRecord, order: DateOrder | None) -> Date | None:
    year = year_in(record.first("PY", "Y1"))
    for tag in ("DA", "Y1", "PY"):
        written = with_year(record.first(tag), year)
        if date := parse_date(written, order) or parse_citation_date(written):
            return date
    return None


def _pmid(record: TaggedRecord) -> str:
    """RIS has no tag for it, so each database chose its own."""
    database = " ".join(record.all("DB") + record.all("DP")).lower()
    if "embase" in database:
        return pmid_in(record.first("C5"))
    if "scopus" in database:
        return pmid_in(record.first("C2"))
    if any(name in database for name in ("pubmed", "medline", "nlm")):
        return pmid_in(record.first("AN"))
    return pmid_in(record.first("C3")) if record.first("C3").startswith("PUBMED") else pmid_in(record.first("PM"))
