"""Updating PubMed searches: a backfill that resumes where it stopped, then polls that overlap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from upwell.collecting.attempts import Outcome, Round
from upwell.library import Subscription
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.pubmed import RECORDS_PER_REQUEST, Listed, PubMed, Search

MOST_RECORDS = 1_000_000
# Records become searchable days after their creation, and match a query on MeSH headings only once indexed.
_OVERLAP = timedelta(days=30)


def update_searches(round_: Round, due: Sequence[Subscription]) -> Iterator[Outcome]:
    for subscription in due:
        yield _Update(round_, subscription).run()


def new_bookmark(since: date) -> dict[str, str]:
    """A search starts at `since`, has `reached` some day, and is `backfilling` until it first gets to today."""
    return {"since": since.isoformat(), "reached": since.isoformat(), "backfilling": "yes"}


def first_day(subscription: Subscription) -> date:
    return date.fromisoformat(subscription.bookmark["since"])


class _Update:
    def __init__(self, round_: Round, subscription: Subscription) -> None:
        self._round = round_
        self._library = round_.library
        self._subscription = subscription
        self._pubmed = PubMed(round_.web, round_.settings, self._pulse)
        self._intake = self._library.intake(datetime.now(UTC), subscription=subscription.number)
        self._done = self._total = self._withheld = 0

    def run(self) -> Outcome:
        try:
            remark = self._catch_up()
        except RequestFailed as failure:
            return self._round.failed(self._subscription, self._intake.tally, failure)
        self._bookmark(backfilling="")
        return self._round.succeeded(self._subscription, self._intake.tally, remark)

    def _catch_up(self) -> str:
        query = self._subscription.address
        # PubMed may drop words that it does not know, and the dates alone would then match everything.
        if not self._pubmed.count(query):
            return "Nothing in PubMed matches yet; check the spelling."
        reached = date.fromisoformat(self._subscription.bookmark["reached"])
        search = Search(query, max(first_day(self._subscription), reached - _OVERLAP), self._round.began.date())
        self._total = self._pubmed.count(search.term())
        if self._total > MOST_RECORDS:
            raise RequestFailed(
                f"{self._total:,} records match, past the limit of {MOST_RECORDS:,}; narrow the query or --since."
            )
        for last_day, pmids in self._pubmed.list_pmids(search) if self._total else [Listed(search.last_day, [])]:
            self._collect(pmids)
            if not self._is_still_wanted():
                break
            self._bookmark(reached=max(reached, last_day).isoformat())
            self._library.save_subscription(self._subscription)
        return f"PubMed listed {self._withheld:,} more, but sent no record for them." if self._withheld else ""

    def _collect(self, pmids: list[str]) -> None:
        wanted = sorted(self._library.undelivered(self._subscription.number, pmids), key=lambda pmid: pmid.zfill(10))
        self._done += len(pmids) - len(wanted)
        backlog = self._total if self._subscription.bookmark["backfilling"] else 0
        for start in range(0, len(wanted), RECORDS_PER_REQUEST):
            if not self._is_still_wanted():
                return
            batch = wanted[start : start + RECORDS_PER_REQUEST]
            documents = self._pubmed.records(batch)
            self._round.label(documents, self._subscription, backlog)
            self._intake.store(documents)
            self._withheld += len(set(batch) - {document.pmid for document in documents})
            self._done += len(batch)

    def _is_still_wanted(self) -> bool:
        """A long backfill can be ended by `remove` from elsewhere."""
        return any(other.number == self._subscription.number for other in self._library.subscriptions())

    def _bookmark(self, **changes: str) -> None:
        self._subscription = replace(self._subscription, bookmark={**self._subscription.bookmark, **changes})

    def _pulse(self) -> None:
        self._round.progress("Fetching from PubMed", self._done, self._total)
