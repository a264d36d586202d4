"""A client for PubMed's E-utilities, within NCBI's limits."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from lxml import etree

from upwell.document import Document
from upwell.errors import InputError
from upwell.settings import Settings
from upwell.sources.formats.pubmed_xml import parse_pubmed_xml
from upwell.sources.network.failures import RequestFailed, cut_off
from upwell.sources.network.web import Web

RECORDS_PER_REQUEST = 200
MOST_IDS = 9999  # that one search can list
RETRY_SECONDS = (1, 3, 9)
_LONGEST_WAIT_SECONDS = 30
_LONGEST_GET = 1500
_ALL_PMIDS = (1, 2**27)
# A little under the 3 and 10 requests a second allowed, because they may arrive closer together than they left.
GAP_SECONDS, _GAP_SECONDS_WITH_KEY = 0.4, 0.125

Parsed = TypeVar("Parsed")


class Found(NamedTuple):
    total: int
    pmids: list[str]


class Listed(NamedTuple):
    """Part of a search's result. All records created before `last_day` are in this part or an earlier one."""

    last_day: date
    pmids: list[str]


@dataclass(frozen=True)
class Search:
    """The records that match a query and were created in a span of days."""

    query: str
    first_day: date
    last_day: date
    pmid_range: tuple[int, int] = _ALL_PMIDS

    def term(self) -> str:
        # Not the Entrez date, which is set back for records that arrive late.
        term = f'({self.query}) AND ("{self.first_day:%Y/%m/%d}"[crdt] : "{self.last_day:%Y/%m/%d}"[crdt])'
        return term if self.pmid_range == _ALL_PMIDS else f"{term} AND {self.pmid_range[0]}:{self.pmid_range[1]}[uid]"

    def halves(self) -> tuple["Search", "Search"]:
        if self.first_day < self.last_day:
            day = self.first_day + (self.last_day - self.first_day) // 2
            return replace(self, last_day=day), replace(self, first_day=day + timedelta(days=1))
        low, high = self.pmid_range
        if high - low < MOST_IDS:
            raise RequestFailed(f"PubMed cannot list all the matches of {self.first_day}; narrow the query.")
        middle = (low + high) // 2
        return replace(self, pmid_range=(low, middle)), replace(self, pmid_range=(middle + 1, high))


class PubMed:
    def __init__(self, web: Web, settings: Settings, pulse: Callable[[], None] = lambda: None) -> None:
        """`pulse` is called while waiting, and may raise to cancel."""
        self._web = web
        self._pulse = pulse
        self._base_url = settings.pubmed_base_url.rstrip("/")
        self._key = settings.pubmed_api_key
        given = {"db": "pubmed", "tool": "upwell", "email": settings.pubmed_email, "api_key": self._key}
        self._always = {name: value for name, value in given.items() if value}
        self._gap = _GAP_SECONDS_WITH_KEY if self._key else GAP_SECONDS
        self._next_request = time.monotonic() + self._gap  # another fetch may have only just finished

    def count(self, term: str) -> int:
        return self._search(term, most=0).total

    def list_pmids(self, search: Search) -> Iterator[Listed]:
        """Every match, oldest part first, however many there are."""
        total, pmids = self._search(search.term(), MOST_IDS)
        if total > MOST_IDS:
            for half in search.halves():
                yield from self.list_pmids(half)
            return
        while len(pmids) < total:
            total, more = self._search(search.term(), MOST_IDS - len(pmids), start=len(pmids))
            if len(pmids) < total and set(more) <= set(pmids):
                raise RequestFailed(
                    f"PubMed counted {total:,} matches but listed {len(pmids):,}; Upwell will try again.", passing=True
                )
            pmids = list(dict.fromkeys(pmids + more))
        yield Listed(search.last_day, pmids)

    def records(self, pmids: Sequence[str]) -> list[Document]:
        """Those left out of the answer are asked for once more. Any still missing have been withdrawn."""
        documents = self._fetch(pmids)
        if missing := set(pmids) - {document.pmid for document in documents}:
            documents += self._fetch(sorted(missing))
        return documents

    def _fetch(self, pmids: Sequence[str]) -> list[Document]:
        return self._ask("efetch", {"id": ",".join(pmids), "retmode": "xml"}, self._read_records)

    def _search(self, term: str, most: int, start: int = 0) -> Found:
        return self._ask("esearch", {"term": term, "retstart": str(start), "retmax": str(most)}, self._read_found)

    def _ask(self, utility: str, question: dict[str, str], read: Callable[[bytes], Parsed]) -> Parsed:
        pauses = iter(RETRY_SECONDS)
        while True:
            try:
                return read(self._request(f"{self._base_url}/{utility}.fcgi", self._always | question))
            except RequestFailed as failure:
                asked = failure.wait.total_seconds() if failure.wait else 0
                pause = next(pauses, None)
                if pause is None or not failure.passing or asked > _LONGEST_WAIT_SECONDS:
                    raise _in_terms_of_pubmed(failure) from None
                self._next_request = time.monotonic() + max(pause, asked, self._gap)

    def _request(self, address: str, parameters: dict[str, str]) -> bytes:
        self._pulse()
        while (left := self._next_request - time.monotonic()) > 0:
            time.sleep(min(left, 0.2))
            self._pulse()
        self._next_request = time.monotonic() + self._gap
        if len(query := urlencode(parameters, safe=",")) > _LONGEST_GET:
            return self._web.request(address, form=parameters).content or b""
        return self._web.request(f"{address}?{query}").content or b""

    def _read_found(self, content: bytes) -> Found:
        root = self._checked_root(content, "eSearchResult")
        if unknown := root.findtext("ErrorList/FieldNotFound"):
            raise RequestFailed(f"PubMed has no field [{self._quoted(unknown)}]; correct the query.")
        total = root.findtext("Count", "")
        if not total.isdecimal():
            raise cut_off()
        return Found(int(total), [element.text for element in root.iterfind("IdList/Id") if element.text])

    def _read_records(self, content: bytes) -> list[Document]:
        self._checked_root(content, "PubmedArticleSet")
        try:
            records = list(parse_pubmed_xml(io.BytesIO(content), use_create_date=True))
        except InputError:
            raise RequestFailed("PubMed's records could not be read; Upwell will try again.", passing=True) from None
        return [record for record in records if isinstance(record, Document)]

    def _checked_root(self, content: bytes, tag: str) -> etree._Element:
        """Errors also come with status 200: as XML, as JSON or as a web page."""
        try:
            root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            root = etree.Element("unreadable")
        if (error := root.findtext("ERROR")) is not None:
            raise RequestFailed(
                f"PubMed reported an error ({self._quoted(error)}); Upwell will try again.", passing=True
            )
        if root.tag != tag:
            raise RequestFailed("PubMed's answer was cut off or was not data; Upwell will try again.", passing=True)
        return root

    def _quoted(self, text: str) -> str:
        printable = "".join(filter(str.isprintable, " ".join(text.split())))
        return (printable.replace(self._key, "***") if self._key else printable)[:160]


def _in_terms_of_pubmed(failure: RequestFailed) -> RequestFailed:
    if failure.passing or not failure.status:
        return failure
    return RequestFailed(
        f"PubMed did not accept the request ({failure.status}); check the query, the API key and pubmed_base_url.",
        wait=failure.wait,
    )
