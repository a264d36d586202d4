"""MEDLINE text, which PubMed saves as "PubMed" format and as .nbib."""

import re
from collections.abc import Iterable, Iterator

from upwell.document import Document
from upwell.sources.formats.tagged import TaggedRecord, numbered
from upwell.sources.reading import Reading
from upwell.sources.records import doi_in, name_list
from upwell.text.dates import parse_citation_date

_TAG = re.compile(r" {0,3}([A-Z][A-Z0-9 ]{3})[-–](?: |$)")


def read(reading: Reading) -> Iterator[Document]:
    for record in _records(reading.lines()):
        document = _document(record)
        if document.title or document.text:
            yield document
        else:
            reading.losses.skipped("record", "with no title or abstract", record.where)


def _records(lines: Iterable[str]) -> Iterator[TaggedRecord]:
    record = None
    in_value = False
    for number, line in numbered(lines):
        if line.lstrip().startswith("PMID-") and not (in_value and line.startswith(" " * 6)):
            if record:
                yield record
            record = TaggedRecord(number)
            record.add("PMID", line.partition("-")[2])
            in_value = True
        elif record and (tag := _TAG.match(line)):
            record.add(tag[1].rstrip(), line[tag.end() :])
            in_value = True
        elif not line.strip():
            in_value = False
        elif record and (in_value or line[0].isspace()):
            record.run_on(line)
    if record:
        yield record


def _document(record: TaggedRecord) -> Document:
    title = record.first("TI")
    if title in ("", "[Not Available]."):
        title = record.first("TT", "TI", "BTI")
    identifiers = record.all("AID") + record.all("LID")
    return Document(
        title=title,
        text="\n".join(record.all("AB", "OAB")),
        date=parse_citation_date(record.first("DP")) or parse_citation_date(record.first("DEP")),
        authors=name_list(record.all("FAU", "AU") + record.all("CN")),
        affiliations=tuple(dict.fromkeys(name_list(record.all("AD")))),
        journal=record.first("JT", "TA", "BTI"),
        volume=record.first("VI"),
        issue=record.first("IP"),
        pages=record.first("PG"),
        doi=next((doi_in(value) for value in identifiers if value.endswith("[doi]")), ""),
        pmid=record.first("PMID"),
        mesh=name_list(heading.partition("/")[0].lstrip("*") for heading in record.all("MH")),
    )
