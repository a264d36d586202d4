"""Subscriptions as they may be shown: without credentials, and with silence told from failure."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from urllib.parse import urlencode

from upwell.errors import UpwellError
from upwell.library import Library, Subscription
from upwell.sources.network.addresses import feed_address, is_address, shown

Status = Literal["ok", "new", "failing", "gone"]


@dataclass(frozen=True)
class Health:
    number: int
    name: str
    kind: str  # "feed" or "pubmed"
    url: str
    status: Status
    documents: int
    last_attempt: datetime | None
    last_success: datetime | None
    next_try: datetime | None  # None if it is due at once, or gone
    failures: int  # in a row
    error: str | None


def source_health(library: Library) -> list[Health]:
    counts = library.delivered_counts()
    return [
        Health(
            number=s.number,
            name=name_of(s),
            kind=s.kind,
            url=url_of(s),
            status="gone" if s.stopped else "failing" if s.error else "ok" if s.last_success else "new",
            documents=counts.get(s.number, 0),
            last_attempt=s.last_attempt,
            last_success=s.last_success,
            next_try=s.next_try,
            failures=s.failures,
            error=s.error or None,
        )
        for s in library.subscriptions()
    ]


def name_of(subscription: Subscription) -> str:
    return subscription.name or url_of(subscription)


def url_of(subscription: Subscription) -> str:
    if subscription.kind == "pubmed":
        return "https://pubmed.ncbi.nlm.nih.gov/?" + urlencode({"term": subscription.address})
    return shown(subscription.address)


def find_subscription(library: Library, wanted: str) -> Subscription:
    """By its number, address, query or whole name. A part of a name is only ever suggested."""
    subscriptions = library.subscriptions()
    address = feed_address(wanted) if is_address(wanted) else wanted
    folded = " ".join(wanted.casefold().split())
    found = (
        [s for s in subscriptions if str(s.number) == wanted or s.address == address]
        or [s for s in subscriptions if url_of(s) == address]
        or [s for s in subscriptions if folded in (name_of(s).casefold(), s.address.casefold())]
    )
    if len(found) == 1:
        return found[0]
    near = found or [s for s in subscriptions if folded in f"{name_of(s)} {url_of(s)}".casefold()]
    listed = ", ".join(f"{s.number} ({name_of(s)})" for s in near[:5])
    advice = f"give one of these numbers: {listed}" if near else "`upwell sources` lists them"
    raise UpwellError(
        f'{"Several subscriptions are" if found else "No subscription is"} called "{shown(wanted)}"; {advice}.'
    )
