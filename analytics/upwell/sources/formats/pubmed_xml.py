"""PubMed's XML, from E-utilities and the baseline and update files, one record in memory at a time."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from upwell.document import Date, Document
from upwell.errors import InputError
from upwell.sources import limits
from upwell.sources.reading import Losses, Reading, Unreadable, too_large
from upwell.sources.records import Deletion, complete, doi_in, name_list
from upwell.text.cleaning import one_line
from upwell.text.dates import parse_citation_date

Element = etree._Element

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation", "DeleteDocument")
_ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", *_RECORDS)


def parse_pubmed_xml(stream: BinaryIO, use_create_date: bool = False) -> Iterator[Document | Deletion]:
    """With `use_create_date`, each document's `created` is the day that its record entered PubMed ([crdt])."""
    try:
        yield from _records(stream, use_create_date, Losses(), None)
    except Unreadable as error:
        raise InputError(f"PubMed's answer cannot be read: {error}.") from None


def read(reading: Reading) -> Iterator[Document | Deletion]:
    # The blank lines that an editor leaves above the XML declaration are an error to the parser.
    reading.stream.seek(len(reading.head) - len(reading.head.lstrip()))
    return _records(reading.stream, False, reading.losses, reading.options.encoding)


class _Metered:
    """Counts the bytes since the last record ended, as the parser holds them all."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.held = 0

    def read(self, size: int, /) -> bytes:
        if self.held > limits.RECORD:
            raise too_large("a record", limits.RECORD)
        block = self._stream.read(size)
        self.held += len(block)
        return block


def _records(stream: BinaryIO, created: bool, losses: Losses, encoding: str | None) -> Iterator[Document | Deletion]:
    metered = _Metered(stream)
    events = etree.iterparse(
        metered, tag=_RECORDS, encoding=encoding, resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        for _, element in events:
            parent = element.getparent()
            if parent is not None and parent.tag == "PubmedArticle":
                continue
            if element.tag.startswith("Delete"):
                yield from (Deletion(pmid) for pmid in _texts(element, "PMID"))
            elif (document := _document(element, created)).title or document.text:
                yield complete(document, "PubMed")
            else:
                losses.skipped("record", "with no title or abstract", f"PMID {document.pmid}")
            element.clear()
            metered.held = 0
            while parent is not None and element.getprevious() is not None:
                del parent[0]
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"its XML is broken or cut off ({one_line(error.msg)}); download it again") from None
    if events.root.tag not in _ROOTS:
        raise Unreadable(f"it holds <{events.root.tag}>, not PubMed records; try again later")


def _document(record: Element, use_create_date: bool) -> Document:
    citation = _first(record, "MedlineCitation", "BookDocument", ".")
    article = _first(citation, "Article", ".")
    issue = _first(article, "Journal/JournalIssue", "Book", ".")
    doi = _text(record, "*/ArticleIdList/ArticleId[@IdType='doi']") or _text(article, "ELocationID[@EIdType='doi']")
    title = _text(article, "ArticleTitle")
    if title in ("", "[Not Available]."):
        title = _text(article, "VernacularTitle") or title or _text(article, "Book/BookTitle")
    sections = article.findall("Abstract/AbstractText") or citation.findall("OtherAbstract/AbstractText")
    authors = article.findall("AuthorList/Author") or article.findall("Book/AuthorList/Author")
    return Document(
        title=title,
        text="\n".join(filter(None, map(_section, sections))),
        date=_date(issue, "PubDate") or _date(article, "ArticleDate", "ContributionDate"),
        authors=name_list(map(_author, authors)),
        affiliations=tuple(dict.fromkeys(name_list(_texts(article, ".//Affiliation")))),
        journal=_text(article, "Journal/Title") or _text(article, "Book/BookTitle"),
        volume=_text(issue, "Volume"),
        issue=_text(issue, "Issue"),
        pages=_text(article, "Pagination/MedlinePgn") or _text(article, "Pagination/StartPage"),
        doi=doi_in(doi),
        pmid=_text(citation, "PMID"),
        mesh=name_list(_texts(citation, "MeshHeadingList/MeshHeading/DescriptorName")),
        created=_create_date(record) if use_create_date else None,
    )


def _create_date(record: Element) -> Date | None:
    return _date(record, *(f"*/History/PubMedPubDate[@PubStatus='{status}']" for status in ("entrez", "pubmed")))


def _first(element: Element, *paths: str) -> Element:
    return next(found for path in paths if (found := element.find(path)) is not None)


def _words(element: Element) -> str:
    """With inline markup such as CO<sub>2</sub> run together."""
    if not len(element):
        return one_line(element.text or "")
    etree.strip_elements(element, etree.Entity, with_tail=False)
    return one_line(str(element.xpath("string()")))


def _texts(element: Element, path: str) -> list[str]:
    return [_words(found) for found in element.iterfind(path)]


def _text(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else _words(found)


def _section(element: Element) -> str:
    label, words = one_line(element.get("Label", "")), _words(element)
    return f"{label}: {words}" if words and label and label != "UNLABELLED" else words


def _author(author: Element) -> str:
    parts = {child.tag: child for child in author}
    names = (parts.get("LastName", parts.get("CollectiveName")), parts.get("ForeName", parts.get("Initials")))
    return ", ".join(_words(name) for name in names if name is not None)


def _date(element: Element, *paths: str) -> Date | None:
    for path in paths:
        if (found := element.find(path)) is not None:
            parts = (found.findtext(part) for part in ("MedlineDate", "Year", "Season", "Month", "Day"))
            if date := parse_citation_date(" ".join(part.strip() for part in parts if part)):
                return date
    return None
