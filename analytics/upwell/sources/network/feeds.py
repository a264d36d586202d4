"""Retrieving a feed, from its own address or from a page that advertises it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urljoin

from lxml import etree

from upwell.errors import InputError
from upwell.sources.formats.feeds import Feed, parse_feed
from upwell.sources.network.addresses import feed_address, secret_remover, with_login_of
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.web import Answer, Web

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_MOST_CANDIDATES = 3


@dataclass(frozen=True)
class Retrieved:
    feed: Feed | None  # None if not modified
    address: str  # to use from now on
    validators: dict[str, str]  # to send next time


def retrieve_feed(web: Web, address: str, validators: Mapping[str, str], discover: bool = False) -> Retrieved:
    """With `discover`, a web page stands for the first working feed that it advertises."""
    answer = web.request(address, {_VALIDATORS[name]: value for name, value in validators.items()})
    latest = {name: answer.headers[name] for name in _VALIDATORS if answer.headers.get(name)}
    if answer.content is None:
        return Retrieved(None, address, {**validators, **latest})
    if not answer.content.strip():
        raise RequestFailed("The server sent an empty answer; Upwell will try again.", passing=True)
    try:
        feed = parse_feed(answer.content, answer.url, answer.charset, datetime.now(UTC))
    except InputError as error:
        if discover and (candidates := _advertised(answer)):
            return _first_working(web, candidates)
        raise RequestFailed(str(error)) from None
    if hide := secret_remover(address, answer.url):
        feed = _without_secrets(feed, hide)
    return Retrieved(feed, answer.address, latest)


def _without_secrets(feed: Feed, hide: Callable[[str], str]) -> Feed:
    """A private feed tends to repeat the user's token, in its links and in lines such as "unsubscribe here"."""
    for document in feed.documents:
        for name in ("id", "url", "title", "text", "source"):
            setattr(document, name, hide(getattr(document, name)))
    return replace(feed, title=hide(feed.title))


def _first_working(web: Web, candidates: list[str]) -> Retrieved:
    failure = None
    for candidate in candidates[:_MOST_CANDIDATES]:
        try:
            return retrieve_feed(web, candidate, {})
        except RequestFailed as error:
            failure = failure or RequestFailed(
                f"The page's feed failed. {error}", passing=error.passing, wait=error.wait
            )
    assert failure
    raise failure


def _advertised(page: Answer) -> list[str]:
    """In the page's order, with feeds of comments last."""
    root = etree.fromstring(page.content or b"", etree.HTMLParser())
    if root is None:
        return []
    base = next((element.get("href", "") for element in root.iter("base")), "")
    links = [
        link
        for link in root.iter("link", "a")
        if link.get("href") and link.get("type", "").partition(";")[0].strip().lower() in _FEED_TYPES
    ]
    links.sort(key=lambda link: "comment" in f"{link.get('title')} {link.get('href')}".lower())
    found = []
    for link in links:
        with suppress(InputError, ValueError):
            address = feed_address(urljoin(urljoin(page.url, base), link.get("href", "").strip()))
            found.append(with_login_of(page.address, address))
    return list(dict.fromkeys(found))
