import gzip
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from loopback import Reply, redirect, rss, serving
from upwell.errors import FetchError
from upwell.settings import Settings
from upwell.sources import limits
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.feeds import retrieve_feed
from upwell.sources.network.web import Web

FEED = rss("Mumps at a club", "Rota changes")


def retrieve(address, validators={}, discover=False, **settings):  # noqa: B006
    with Web(Settings(**settings)) as web:
        return retrieve_feed(web, address, validators, discover)


def failure(address, **settings):
    with pytest.raises(RequestFailed) as raised:
        retrieve(address, **settings)
    return raised.value


def test_validators_go_back_verbatim(server):
    validators = {"ETag": 'W/"caf\xe9"', "Last-Modified": "Monday, 04-Mar-24 09:00:00 GMT"}
    server.routes["/"] = Reply(gzip.compress(FEED), headers={**validators, "Content-Encoding": "gzip"})
    first = retrieve(server.url("/"))
    server.routes["/"] = Reply(status=304)
    second = retrieve(server.url("/"), first.validators)
    sent = server.requests[1].headers
    assert (len(first.feed.documents), second.feed, second.validators) == (2, None, validators)
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == tuple(validators.values())
    assert sent["User-Agent"].startswith("Upwell/")


@pytest.mark.parametrize(("first", "second", "kept"), [(301, 308, "/c"), (301, 302, "/b"), (307, 301, "/a")])
def test_only_permanent_redirects_change_the_address(server, first, second, kept):
    server.routes |= {"/a": redirect("/b", first), "/b": redirect(server.url("/c"), second), "/c": FEED}
    assert retrieve(server.url("/a", "me:pw")).address == server.url(kept, "me:pw")
    assert server.requests[-1].headers["Authorization"] == "Basic " + b64encode(b"me:pw").decode()


def test_a_login_does_not_follow_a_redirect_to_another_server(server):
    with serving() as other:
        server.routes["/"], other.routes["/"] = redirect(other.url("/")), FEED
        assert retrieve(server.url("/", "me:pw")).address == other.url("/")
        assert "Authorization" not in other.requests[0].headers


def test_a_redirect_to_a_file_is_not_followed(server, tmp_path):
    (tmp_path / "feed.xml").write_bytes(FEED)
    server.routes["/"] = redirect((tmp_path / "feed.xml").as_uri())
    assert "other than http or https" in str(failure(server.url("/")))


@pytest.mark.parametrize(
    ("reply", "message", "passing"),
    [
        (Reply(status=401), "login", False),
        (Reply(status=403), "403", False),
        (Reply(status=404), "404", False),
        (Reply(status=410), "withdrawn", False),
        (Reply(status=429), "fewer requests", True),
        (Reply(b"secret", status=500), "500", True),
        (Reply(status=304), "304", False),
        (Reply(), "empty", True),
        (Reply(b"<html><body>Database error</body></html>"), "not an RSS", False),
        (Reply(FEED[:150], headers={"Content-Length": len(FEED)}), "cut off", True),
        (Reply(FEED[:-40], headers={"Content-Length": None}), "cut off", False),
        (Reply(gzip.compress(FEED)[:-30], headers={"Content-Encoding": "gzip"}), "damaged", True),
        (redirect("/"), "without end", False),
    ],
)
def test_each_failure_has_its_sentence(server, reply, message, passing):
    server.routes["/"] = reply
    error = failure(server.url("/?token=secret", "me:secret"))
    assert (message in str(error), "secret" in str(error), error.passing) == (True, False, passing)


def test_a_closed_port_and_a_server_without_tls(server):
    with serving() as gone:
        pass
    assert "Cannot connect" in str(failure(gone.url("/")))
    assert "TLS" in str(failure(server.url("/").replace("http:", "https:"), timeout_seconds=2))


@pytest.mark.parametrize(("value", "minutes"), [("7200", 120), ("date", 180), ("9" * 400, 7 * 24 * 60), ("soon", None)])
def test_retry_after(server, value, minutes):
    if value == "date":
        value = format_datetime(datetime.now(UTC) + timedelta(hours=3), usegmt=True)
    server.routes["/"] = Reply(status=429, headers={"Retry-After": value})
    wait = failure(server.url("/")).wait
    assert (wait and round(wait / timedelta(minutes=1))) == minutes


def test_a_stall_and_a_drip_time_out(server):
    def drip(stream):
        while not server.closing.is_set():
            stream.write(b" ")
            time.sleep(0.02)

    server.routes |= {"/stall": server.stall, "/drip": Reply(headers={"Content-Length": None}, then=drip)}
    assert "timeout_seconds" in str(failure(server.url("/stall"), timeout_seconds=0.1))
    assert "download_seconds" in str(failure(server.url("/drip"), download_seconds=0.2))


def test_the_size_cap_counts_after_decompression(server, monkeypatch):
    monkeypatch.setattr(limits, "FEED", limits.MEGABYTE)
    server.routes["/"] = Reply(gzip.compress(FEED + b" " * 3_000_000), headers={"Content-Encoding": "gzip"})
    assert "too large (over 1 MB)" in str(failure(server.url("/")))


def test_a_page_stands_for_the_first_working_feed_that_it_advertises(server):
    server.routes["/news/feed"] = server.routes["/comments"] = FEED
    server.routes["/news/"] = b"""<!doctype html><html><head>
        <link rel="alternate" type="application/rss+xml" title="Comments" href="/comments">
        <link rel="alternate" type="application/atom+xml" href="/dead">
        <LINK REL="alternate" TYPE="application/RSS+xml; charset=utf-8" HREF="feed">"""
    assert retrieve(server.url("/news/", "me:pw"), discover=True).address == server.url("/news/feed", "me:pw")
    assert "not an RSS" in str(failure(server.url("/news/")))


def test_a_private_feeds_links_lose_its_secrets(server):
    server.routes["/"] = rss("Relative link", link="{}?token=secret")
    (document,) = retrieve(server.url("/?token=secret", "me:secret")).feed.documents
    assert document.url == server.url("/Relative?token=***")
    assert "secret" not in repr(document)


def test_proxy_settings_are_honoured(server, monkeypatch):
    server.routes["/feed"] = FEED
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name)
    with serving() as origin:
        monkeypatch.setenv("http_proxy", server.url())
        assert retrieve(origin.url("/feed")).feed.title == "Bulletin"
        assert (server.requests[0].target, origin.requests) == (origin.url("/feed"), [])
        monkeypatch.setenv("http_proxy", server.url(login="me:secret").replace("http:", "gopher:"))
        with pytest.raises(FetchError, match=r"^HTTPS_PROXY.*host:port\.$"):
            retrieve(origin.url("/feed"))
