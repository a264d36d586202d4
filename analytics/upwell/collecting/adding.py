"""Whatever a user adds: a file, a folder, a feed, a page, a list of feeds or a PubMed search."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime

from upwell.collecting import wording
from upwell.collecting.fetching import fetch, turn
from upwell.collecting.health import name_of, url_of
from upwell.collecting.importing import import_path
from upwell.collecting.searches import first_day, new_bookmark
from upwell.errors import FetchError, InputError, UsageError
from upwell.library import Library, Subscription, Tally
from upwell.periods import resolve
from upwell.progress import Progress, silent
from upwell.settings import Settings
from upwell.sources.network.addresses import HIDDEN, feed_address, is_address, lacks_only_scheme, shown
from upwell.sources.network.lists import ListedFeed, read_feed_list, starter_feeds
from upwell.sources.options import ReadOptions
from upwell.text.cleaning import one_line
from upwell.text.plurals import counted

_DEFAULT_BACKFILL = "1y"
_FIRST_DAY_OF_PUBMED = date(1800, 1, 1)
_DEFAULT_READING = ReadOptions()


@dataclass(frozen=True)
class Added:
    summary: str  # a sentence for the user
    tally: Tally = field(default_factory=Tally)
    warnings: tuple[str, ...] = ()
    needs_fetch: bool = False  # lists of feeds are subscribed to without being fetched
    failed: bool = False  # subscribed, but the first fetch failed in a way that may pass


def add(
    library: Library,
    target: str,
    settings: Settings,
    options: ReadOptions = _DEFAULT_READING,
    *,
    name: str = "",
    progress: Progress = silent,
) -> Added:
    """`target` is a path, "-" or an address. Raises an UpwellError if nothing can come of it."""
    if is_address(target):
        subscription, is_new = _subscribe(library, target, one_line(name), _addresses_by_shown(library))
        return _first_fetch(library, subscription, is_new, name, settings, progress)
    if lacks_only_scheme(target) and not os.path.lexists(target):
        raise InputError(f"There is no such file; for a web address, write {shown('https://' + target)}.")
    if feeds := read_feed_list(target, options):
        return _add_list(library, feeds)
    warnings: list[str] = []
    tally = import_path(library, target, options, progress, warnings.append)
    return Added(f"{'standard input' if target == '-' else target}: {wording.changes(tally)}.", tally, tuple(warnings))


def add_starter_feeds(library: Library) -> Added:
    return _add_list(library, starter_feeds())


def add_search(
    library: Library,
    query: str,
    settings: Settings,
    since: str | None = None,
    *,
    name: str = "",
    progress: Progress = silent,
) -> Added:
    """Follow a PubMed search, from `since`: a date, or a span such as "6mo". An earlier one extends a search."""
    now = datetime.now(UTC)
    query = _checked_query(query)
    start = _day(since or _DEFAULT_BACKFILL, now)
    with turn(library, "pubmed", progress):
        subscription, is_new = library.subscribe(
            "pubmed", query, one_line(name) or f"PubMed: {query}", now, new_bookmark(start)
        )
        if since and start < first_day(subscription):
            subscription = replace(subscription, bookmark=new_bookmark(start), next_try=None)
            library.save_subscription(subscription)
    return _first_fetch(library, subscription, is_new, name, settings, progress)


def _addresses_by_shown(library: Library) -> dict[str, str]:
    return {url_of(s): s.address for s in library.subscriptions() if s.kind == "feed"}


def _subscribe(library: Library, typed: str, name: str, known: dict[str, str]) -> tuple[Subscription, bool]:
    """An address as Upwell shows or exports it stands for the subscription that has its credentials."""
    address = feed_address(typed)
    address = known.get(address, address)
    if HIDDEN in address:
        raise InputError(f"{shown(typed)} has {HIDDEN} in place of a secret; add the feed by its whole address.")
    return library.subscribe("feed", address, name, datetime.now(UTC))


def _first_fetch(
    library: Library, subscription: Subscription, is_new: bool, name: str, settings: Settings, progress: Progress
) -> Added:
    """Adding a subscription again renames it, and tries it again if it is unfinished or failing."""
    if name or subscription.stopped:
        subscription = replace(subscription, name=one_line(name) or subscription.name, stopped=False)
        library.save_subscription(subscription)
    outcomes = fetch(library, settings, force=bool(subscription.error), only=[subscription.number], progress=progress)
    if not outcomes:
        summary = f"{'Subscribed' if is_new else 'Already subscribed'} to {name_of(subscription)}."
        return Added(summary, warnings=(subscription.error,) if subscription.error else ())
    (outcome,) = outcomes
    if is_new and outcome.is_hopeless and not outcome.tally.added:
        library.unsubscribe(subscription.number)
        raise FetchError(f"Not subscribed to {outcome.name}. {outcome.error}")
    is_new = is_new and outcome.subscription.number == subscription.number
    opening = f"{'Subscribed' if is_new else 'Already subscribed'} to {outcome.name}"
    if outcome.error:
        return Added(f"{opening}, but fetching it failed. {outcome.error}", outcome.tally, failed=True)
    return Added(
        f"{opening}: {wording.changes(outcome.tally)}.", outcome.tally, (outcome.remark,) if outcome.remark else ()
    )


def _add_list(library: Library, feeds: Iterable[ListedFeed]) -> Added:
    known_addresses = _addresses_by_shown(library)
    were_new: list[bool] = []
    unusable: list[int] = []
    for position, (address, name) in enumerate(feeds, 1):
        try:
            were_new.append(_subscribe(library, address, name, known_addresses)[1])
        except InputError:
            unusable.append(position)
    # By position: a command in a newsboat line may hold a password.
    positions = ", ".join(map(str, unusable[:10]))
    skipped = f"Skipped what is not a whole http or https address: entry {positions} of the list"
    skipped += f", and {len(unusable) - 10:,} more." if len(unusable) > 10 else "."
    if not were_new:
        raise InputError("No entry of the list is a whole http or https address, and Upwell fetches nothing else.")
    known = were_new.count(False)
    summary = f"Subscribed to {counted(sum(were_new), 'feed')}" + (f"; {known:,} already there." if known else ".")
    return Added(summary, warnings=(skipped,) if unusable else (), needs_fetch=any(were_new))


def _checked_query(typed: str) -> str:
    """An open bracket or quote would swallow the dates that are joined to the query."""
    query = one_line(typed).translate(str.maketrans("“”", '""'))
    depth = 0
    for bracket in re.findall(r"[()]", re.sub(r'"[^"]*"', "", query)):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            break
    if not query:
        raise UsageError("The PubMed query is empty; give the words that you would type into PubMed.")
    if depth or query.count('"') % 2:
        raise UsageError("A bracket or quotation mark in the PubMed query has no partner; add or remove one.")
    return query


def _day(since: str, now: datetime) -> date:
    start = resolve(since, now, UTC)
    if start > now:
        raise UsageError(f'"{since}" is in the future; give a past date, or a span such as 6mo.')
    return max(start.date(), _FIRST_DAY_OF_PUBMED)
