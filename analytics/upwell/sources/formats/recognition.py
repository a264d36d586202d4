"""Telling a file's format from its content. Its name matters only where plain text leaves a doubt."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module

from upwell.document import Document
from upwell.sources.reading import NoDocuments, Reading, Unreadable
from upwell.sources.records import Deletion

Reader = Callable[[Reading], Iterator[Document | Deletion]]
PAGE_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml")

_SNIFFED_CHARACTERS = 64_000
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_ROOT = re.compile(r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<(?:\w+:)?(\w+)[\s/>]", re.S | re.I)
_FORMAT_BY_ROOT = {
    **dict.fromkeys(("rss", "rdf", "feed"), "feeds"),
    **dict.fromkeys(("pubmedarticleset", "pubmedbookarticleset", "pubmedarticle", "medlinecitationset"), "pubmed_xml"),
    **dict.fromkeys(("html", "head", "body"), "pages"),
}
_FORMAT_BY_START = {
    "json_records": r'\s*(?:(?:#|//|```).*\n\s*)*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$|\[\s*"))',
    "mbox": r"\s*From \S.* \d\d?:\d\d.*\r?\n[\w-]+:|(?=(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?i:Message-ID|MIME-Version):)",
    "medline": r"(?:[^\r\n]*[\r\n]){0,40}?[ \t]*PMID- ?\d",
    "ris": r"(?:[^\r\n]*[\r\n]){0,100}?[ \t]*TY {1,3}- ",
}
_SUBSCRIPTIONS = "it lists feeds rather than documents; subscribe to them with `upwell add`"


def reader_for(reading: Reading) -> Reader:
    """Imports only the module that it needs, as some of them load large parsers."""
    reader: Reader = import_module(f"{__package__}.{_format_of(reading)}").read
    return reader


def _format_of(reading: Reading) -> str:
    if reading.head.startswith(_WORKBOOK):
        return "workbook"
    text = reading.head_text.lstrip()[:_SNIFFED_CHARACTERS]
    if not text:
        raise NoDocuments("it is empty; check the export or command that made it")
    if text.startswith("%PDF") or len(_BINARY.findall(text)) > 4 + len(text) // 50:
        raise NoDocuments("it is binary, not text; unpack it, or export it as CSV, RIS, JSON or plain text")
    is_page = reading.path.suffix.lower() in PAGE_SUFFIXES
    if root := _ROOT.match(text):
        if root[1].lower() == "opml":
            raise NoDocuments(_SUBSCRIPTIONS)
        if root[1].lower() in _FORMAT_BY_ROOT:
            return _FORMAT_BY_ROOT[root[1].lower()]
        if not is_page and not text.lower().startswith("<!doctype html"):
            raise NoDocuments(f"it is XML of an unknown kind, <{root[1]}>; export a feed, PubMed XML, RIS or CSV")
        return "pages"
    for name, start in _FORMAT_BY_START.items():
        if re.match(start, text):
            return name
    _refuse_lookalikes(text)
    from upwell.sources.formats.delimited import is_table

    if is_table(reading):
        return "delimited"
    if is_page:
        return "pages"
    raise NoDocuments(
        "its format is not recognised; use CSV with a header row, JSON, RIS, PubMed, a feed, mbox, "
        "or name it .txt if it is one document"
    )


def _refuse_lookalikes(text: str) -> None:
    """Text that would otherwise be taken for one long document."""
    lines = [line for line in map(str.strip, text.splitlines()[:50]) if line and not line.startswith("#")]
    if lines and all(re.match(r'"?(?:https?://|query:|exec:|filter:)', line) for line in lines):
        raise NoDocuments(_SUBSCRIPTIONS)
    if re.match(r"\d+[.:] ", text) and re.search(r"\bPMID:\s+\d", text):
        raise Unreadable('it is PubMed\'s Summary or Abstract text; in PubMed, save with the format "PubMed" instead')
    if re.match(r"(?:%.*\n\s*)*@\w+\s*\{|%0 \w|FN .*\s+VR ", text):
        raise Unreadable("it is a BibTeX, EndNote or Web of Science tagged file; export RIS instead")
