"""What the fetching of feeds and of searches share."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from upwell.collecting import schedule
from upwell.collecting.health import name_of
from upwell.collecting.unread import MOST_TO_READ, mark_old_as_read
from upwell.document import Document
from upwell.library import Library, Subscription, Tally
from upwell.progress import Progress
from upwell.settings import Settings
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.web import Web


@dataclass(frozen=True)
class Outcome:
    """What became of one subscription in a fetch: updated, unchanged, or failed."""

    subscription: Subscription  # as saved afterwards, with its error if it failed
    tally: Tally = field(default_factory=Tally)
    is_hopeless: bool = False  # it failed in a way that trying again is unlikely to mend
    remark: str = ""

    @property
    def name(self) -> str:
        return name_of(self.subscription)

    @property
    def error(self) -> str:
        return self.subscription.error


@dataclass(frozen=True)
class Round:
    """One pass over the subscriptions that are due."""

    library: Library
    web: Web
    settings: Settings
    progress: Progress
    began: datetime

    @property
    def _interval(self) -> timedelta:
        return timedelta(minutes=self.settings.poll_minutes)

    def label(self, documents: list[Document], subscription: Subscription, backlog: int) -> None:
        """`backlog` is the size of the subscription's first fetch, if these are part of it, or else 0."""
        for document in documents:
            document.subscription, document.backlog = name_of(subscription), backlog > 0
        if backlog > MOST_TO_READ:
            mark_old_as_read(documents, self.began)

    def succeeded(self, subscription: Subscription, tally: Tally, remark: str = "") -> Outcome:
        subscription = schedule.after_success(subscription, self.began, self._interval)
        self.library.save_subscription(subscription)
        return Outcome(subscription, tally, remark=remark)

    def failed(self, subscription: Subscription, tally: Tally, failure: RequestFailed) -> Outcome:
        subscription = schedule.after_failure(subscription, failure, self.began, datetime.now(UTC), self._interval)
        self.library.save_subscription(subscription)
        return Outcome(subscription, tally, is_hopeless=not failure.passing)
