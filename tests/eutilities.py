"""A stand-in for PubMed's E-utilities on a loopback server, with their documented limits."""

import re
from datetime import date

from loopback import Reply
from upwell.settings import Settings

MOST_IDS = 9999


class EUtilities:
    def __init__(self, server):
        self.server = server
        self.records = {}  # PMID: (create date, title)
        self.upsets = []  # replies that take the place of the next ones; None lets one through
        self.withheld = set()
        self.page = MOST_IDS
        server.routes["/esearch.fcgi"] = lambda request: self._upset() or self._search(request.parameters)
        server.routes["/efetch.fcgi"] = lambda request: self._upset() or self._fetch(request)

    def settings(self, **more):
        return Settings(pubmed_base_url=self.server.url(), **more)

    def create(self, count, day, title="Mpox"):
        first = 30_000_000 + len(self.records)
        self.records |= {pmid: (day, f"{title} study {pmid}") for pmid in range(first, first + count)}

    def fetched(self):
        asked = (request.parameters.get("id") for request in self.server.requests)
        return [pmid for pmids in asked if pmids for pmid in pmids.split(",")]

    def _upset(self):
        return self.upsets.pop(0) if self.upsets else None

    def _search(self, parameters):
        term, start = parameters["term"], int(parameters.get("retstart", 0))
        if start >= MOST_IDS:
            return b"<eSearchResult><ERROR>retstart is too large</ERROR></eSearchResult>"
        word = re.search(r"\w+", term)[0].lower()
        days = [date(*map(int, day)) for day in re.findall(r'"(\d+)/(\d+)/(\d+)"\[crdt]', term)]
        first, last = days or (date.min, date.max)
        low, high = map(int, found.groups()) if (found := re.search(r"(\d+):(\d+)\[uid]", term)) else (0, 10**9)
        matches = [
            pmid
            for pmid, (day, title) in reversed(self.records.items())
            if first <= day <= last and low <= pmid <= high and word in title.lower()
        ]
        end = min(start + min(int(parameters.get("retmax", 20)), self.page), MOST_IDS)
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in matches[start:end])
        return f"<eSearchResult><Count>{len(matches)}</Count><IdList>{ids}</IdList></eSearchResult>".encode()

    def _fetch(self, request):
        pmids = [int(pmid) for pmid in request.parameters["id"].split(",")]
        if len(pmids) > 200 and request.method != "POST":
            return Reply(status=414)
        articles = "".join(_article(pmid, *self.records[pmid]) for pmid in pmids if pmid not in self.withheld)
        return f'<?xml version="1.0"?>\n<PubmedArticleSet>{articles}</PubmedArticleSet>'.encode()


def _article(pmid, day, title):
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue>
        <PubDate><Year>{day.year + 1}</Year></PubDate></JournalIssue><Title>Example Journal</Title></Journal>
        <ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation><PubmedData><History>
        <PubMedPubDate PubStatus="entrez"><Year>{day.year}</Year><Month>{day.month}</Month><Day>{day.day}</Day>
        </PubMedPubDate></History></PubmedData></PubmedArticle>"""
