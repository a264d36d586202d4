"""What readers yield besides documents, and the rules that documents of every format share."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from upwell.document import Document
from upwell.text.cleaning import one_line

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_DATABASES = frozenset({"pubmed", "medline", "embase", "scopus", "web of science", "cinahl", "psycinfo"})


@dataclass(frozen=True, slots=True)
class Deletion:
    """PubMed has withdrawn this record."""

    pmid: str


def complete(document: Document, default_source: str) -> Document:
    """Give a document the id, source and link that its file left out."""
    if "@" in document.url or "@" in document.id:
        document.url, document.id = without_credentials(document.url), without_credentials(document.id)
    if not document.url and document.pmid:
        document.url = f"https://pubmed.ncbi.nlm.nih.gov/{document.pmid}/"
    elif not document.url and document.doi:
        document.url = f"https://doi.org/{document.doi}"
    if (
        document.journal and document.source.lower() in _DATABASES
    ):  # the source is the publisher, not where it was found
        document.source = ""
    document.source = document.source or document.journal or default_source
    document.id = document.id or document.pmid or document.doi.lower() or document.url or _content_id(document)
    return document


def _content_id(document: Document) -> str:
    content = "\0".join((document.title, document.text, document.date.iso() if document.date else ""))
    return blake2b(content.encode(), digest_size=10).hexdigest()


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub("", url)


def doi_in(text: str) -> str:
    found = _DOI.search(one_line(text))
    return found[0].rstrip(".") if found else ""


def pmid_in(text: str) -> str:
    """Also as a spreadsheet formats numbers, unless that has rounded digits away (3.09E+07)."""
    text = unicodedata.normalize("NFKC", text).strip()
    if (scientific := re.fullmatch(r"(\d)[.,](\d+)[eE]\+?0?(\d)", text)) and len(scientific[2]) == int(scientific[3]):
        text = scientific[1] + scientific[2]
    text = re.sub(r"(?<=\d)[., ](?=\d{3}\b)", "", text)
    found = re.fullmatch(r"(?:pubmed|pmid)?[: ]*([1-9][0-9]{0,8})(?:[.,]00?)?", text, re.IGNORECASE)
    return found[1] if found else ""


def name_list(names: Iterable[str]) -> tuple[str, ...]:
    """Authors, affiliations or headings. None holds a semicolon, which separates them in a CSV export."""
    return tuple(filter(None, map(_name, names)))


@lru_cache(maxsize=20_000)  # headings repeat, and then share their memory too
def _name(raw: str) -> str:
    return one_line(raw.replace(";", ","))


def page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last and last != first else first
