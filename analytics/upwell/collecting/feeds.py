"""Updating feeds. Retrieval runs in parallel; one thread stores."""

from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from upwell.collecting.attempts import Outcome, Round
from upwell.library import Subscription, Tally
from upwell.sources.network.addresses import host_of
from upwell.sources.network.background import in_background
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.feeds import Retrieved, retrieve_feed

_AT_ONCE = 8
_PULSE_SECONDS = 0.2


def update_feeds(round_: Round, due: Sequence[Subscription]) -> Iterator[Outcome]:
    waiting = list(due)
    running: dict[Future[Retrieved], Subscription] = {}
    while waiting or running:
        while len(running) < _AT_ONCE and (feed := _take_from_idle_host(waiting, list(running.values()))):
            is_new = feed.last_success is None
            running[in_background(partial(retrieve_feed, round_.web, feed.address, feed.bookmark, is_new))] = feed
        round_.progress("Fetching feeds", len(due) - len(waiting) - len(running), len(due))
        for retrieval in wait(running, _PULSE_SECONDS, FIRST_COMPLETED).done:
            yield _settle(round_, running.pop(retrieval), retrieval)


def _take_from_idle_host(waiting: list[Subscription], running: list[Subscription]) -> Subscription | None:
    busy = {host_of(feed.address) for feed in running}
    return next((waiting.pop(i) for i, feed in enumerate(waiting) if host_of(feed.address) not in busy), None)


def _settle(round_: Round, subscription: Subscription, retrieval: Future[Retrieved]) -> Outcome:
    error = retrieval.exception()
    if error is None:
        return _store(round_, subscription, retrieval.result())
    if not isinstance(error, RequestFailed):
        # Whatever a stranger's bytes do to a parser, the other feeds go on.
        error = RequestFailed(f"Reading it broke Upwell ({type(error).__name__}); please report this feed.")
    return round_.failed(subscription, Tally(), error)


def _store(round_: Round, subscription: Subscription, retrieved: Retrieved) -> Outcome:
    if retrieved.address != subscription.address:
        subscription = round_.library.move_subscription(subscription, retrieved.address)
    intake = round_.library.intake(datetime.now(UTC), subscription=subscription.number)
    remark = ""
    if feed := retrieved.feed:
        subscription = replace(subscription, name=subscription.name or feed.title)
        round_.label(feed.documents, subscription, backlog=0 if subscription.last_success else len(feed.documents))
        intake.store(feed.documents)
        remark = f"{feed.remark[0].upper()}{feed.remark[1:]}." if feed.remark and intake.tally.added else ""
    # The validators only now: saved before a kill, they would hide these items behind a 304.
    return round_.succeeded(replace(subscription, bookmark=retrieved.validators), intake.tally, remark)
