"""Subscribing to feeds and fetching them, through the commands."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from collecting_fixtures import stored, titles
from commandline import rows, run
from loopback import Reply, redirect, rss, serving
from upwell.collecting import feeds, schedule
from upwell.collecting.fetching import fetch
from upwell.errors import LibraryError
from upwell.library import Intake
from upwell.settings import Settings
from upwell.sources.formats.feeds import parse_feed
from upwell.sources.network.failures import RequestFailed

FEED = rss("Mumps at a club", "Rota changes")


def subscribe(library, *addresses):
    return [library.subscribe("feed", address, "", datetime.now(UTC))[0] for address in addresses]


def conditional(body, tag):
    return lambda request: (
        Reply(status=304) if request.headers["If-None-Match"] == tag else Reply(body, headers={"ETag": tag})
    )


def test_a_feeds_life(library, server):
    server.routes["/"] = conditional(FEED, '"1"')
    assert run("add", server.url("/")) == (0, "", "upwell: Subscribed to Bulletin: 2 new documents.\n")
    assert "Already subscribed" in run("add", server.url()).err
    assert "Nothing is due" in run("fetch").err
    assert len(server.requests) == 1
    assert "nothing new" in run("fetch", "--force").err
    server.routes["/"] = conditional(rss("Cholera in the port", "Mumps at a club spreads"), '"2"')
    assert "1 new document, 1 edited" in run("fetch", "--force").err
    assert [(d.title, d.backlog, d.read, d.subscription) for d in library.documents([1, 2, 3]).values()] == [
        ("Mumps at a club spreads", True, False, "Bulletin"),
        ("Rota changes", True, False, "Bulletin"),
        ("Cholera in the port", False, False, "Bulletin"),
    ]
    assert "kept its 3 documents" in run("remove", "bulletin").err
    assert (rows("sources"), library.document_count()) == ([], 3)


def test_bad_feeds_stop_nothing_and_say_why(library, server):
    server.routes |= {"/stall": server.stall, "/500": Reply(status=500), "/page": b"<html>Hello</html>", "/good": FEED}
    subscribe(library, *map(server.url, server.routes))
    fetch(library, Settings(timeout_seconds=0.3))
    assert [(row["status"], bool(row["error"]), bool(row["last_success"])) for row in rows("sources")] == [
        *[("failing", True, False)] * 3,
        ("ok", False, True),
    ]
    assert "fault of its own (500)" in run("sources").out
    server.routes["/stall"] = FEED
    assert run("fetch", "--force", "--quiet").err.count("\n") == 2
    assert rows("sources")[0]["error"] is None
    assert (run("fetch", "--force").code, run("fetch", "--force", "2").code) == (0, 1)


def test_a_parsers_crash_is_one_feeds_failure(library, server, monkeypatch):
    subscribe(library, server.url("/"))
    monkeypatch.setattr(feeds, "retrieve_feed", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in fetch(library, Settings())[0].error


def test_a_wrong_address_is_not_kept_but_an_outage_is(library, server):
    server.routes |= {"/down": Reply(status=503), "/good": FEED}
    assert run("add", *map(server.url, ("/typo", "/down", "/good"))).code == 1
    assert [row["url"] for row in rows("sources")] == [server.url("/down"), server.url("/good")]


@pytest.mark.parametrize("reply", [Reply(status=410), Reply(status=429, headers={"Retry-After": 7200})])
def test_force_does_not_override_the_server(library, server, reply):
    server.routes["/"] = reply
    subscribe(library, server.url("/"))
    for _ in range(2):
        fetch(library, Settings(), force=True)
    assert len(server.requests) == 1


def test_adding_a_gone_feed_tries_it_again(library, server):
    server.routes["/"] = Reply(status=410)
    subscribe(library, server.url("/"))
    run("fetch")
    server.routes["/"] = FEED
    assert (rows("sources")[0]["status"], run("add", server.url("/")).code, rows("sources")[0]["status"]) == (
        "gone",
        0,
        "ok",
    )


def test_failures_back_off_to_a_day(library):
    now, hour = datetime.now(UTC), timedelta(hours=1)
    (subscription,) = subscribe(library, "unused")
    waits = []
    for _ in range(7):
        subscription = schedule.after_failure(subscription, RequestFailed("No."), now, now, hour)
        waits.append((subscription.next_try - now) / hour)
    assert waits == [1, 2, 4, 8, 16, 24, 24]
    subscription = schedule.after_success(subscription, now, hour)
    assert [schedule.is_due(subscription, now + timedelta(minutes=m)) for m in (30, 59.9)] == [False, True]
    assert schedule.is_due(replace(subscription, last_attempt=now + 999 * hour), now)


def test_a_move_is_saved_only_once_its_target_is_a_feed(library, server):
    server.routes |= {"/old": FEED, "/new": b"<html>Domain for sale</html>"}
    run("add", server.url("/old"))
    server.routes["/old"] = redirect("/new")
    addresses = []
    for _ in range(2):
        run("fetch", "--force")
        addresses.append(rows("sources")[0]["url"])
        server.routes["/new"] = FEED
    assert (addresses, library.document_count()) == ([server.url("/old"), server.url("/new")], 2)


def test_a_page_and_its_feed_are_one_subscription(library, server):
    server.routes |= {"/": b'<html><link rel="alternate" type="application/rss+xml" href="/feed">', "/feed": FEED}
    run("add", server.url("/"), "--name", "Mine")
    assert "Already subscribed to Mine" in run("add", server.url("/")).err
    assert [(row["url"], row["documents"]) for row in rows("sources")] == [(server.url("/feed"), 2)]


def test_validators_are_not_saved_before_the_items(library, server, monkeypatch):
    def full(*_):
        raise LibraryError("Full.")

    server.routes["/"] = conditional(FEED, '"1"')
    with monkeypatch.context() as patch:
        patch.setattr(Intake, "store", full)
        assert run("add", server.url("/")).code == 1
    run("fetch")
    assert library.document_count() == 2


def test_hosts_in_parallel_and_one_request_at_a_time_to_each(library, server):
    both_hosts = threading.Barrier(2, timeout=5)
    answering = {}

    def answer(request):
        with answering.setdefault(request.headers["Host"], threading.Lock()):
            both_hosts.wait()
        return FEED

    def alone(request):
        lock = answering.get(request.headers["Host"])
        return Reply(status=429) if lock and lock.locked() else answer(request)

    with serving() as other:
        for each in (server, other):
            each.routes |= dict.fromkeys(("/a", "/b", "/c"), alone)
            subscribe(library, *map(each.url, each.routes))
        assert [outcome.error for outcome in fetch(library, Settings())] == [""] * 6


def test_overlapping_fetches_ask_once(library, server):
    server.routes["/"] = lambda _: time.sleep(0.2) or FEED
    subscribe(library, server.url("/"))

    def separate_fetch(_):
        with type(library).open(library.folder) as own:
            return len(fetch(own, Settings()))

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(separate_fetch, range(3))) == [0, 0, 1]
    assert (len(server.requests), library.document_count()) == (1, 2)


def test_a_stalled_fetch_can_be_cancelled(library, server):
    def cancel(*_):
        if server.requests:
            raise KeyboardInterrupt

    server.routes["/"] = server.stall
    subscribe(library, server.url("/"))
    with pytest.raises(KeyboardInterrupt):
        fetch(library, Settings(), progress=cancel)
    assert [row["status"] for row in rows("sources")] == ["new"]


def test_credentials_are_used_and_never_shown(library, server):
    server.routes["/"] = rss("Private item", name="", link="/{}")
    address = server.url("/?token=hush", "me:hush")
    said = [run("add", address), run("add", server.url("/missing", "me:hush"))]
    assert server.requests[0].parameters == {"token": "hush"}
    server.routes["/"] = Reply(status=401)
    said += [run("fetch", "--force"), *(run("sources", "--format", f) for f in ("table", "json", "csv", "opml"))]
    said.append(run("add", "me:hush@feeds.invalid/news"))
    assert "write https://feeds.invalid/news" in said[-1].err
    said += [run("remove", address + "x"), run("remove", address)]
    assert "hush" not in repr((said, stored(library)))
    assert said[-1].code == 0


def test_lists_subscribe_without_fetching_and_opml_reads_back(library, server, tmp_path):
    (tmp_path / "urls").write_text(f'{server.url("/a")} "~A & B"\nexec:script.sh\n{server.url("/b")} news\n')
    added = run("add", tmp_path / "urls")
    assert ("Subscribed to 2 feeds" in added.err, "entry 2 of the list" in added.err, server.requests) == (
        True,
        True,
        [],
    )
    (tmp_path / "export").write_text(run("sources", "--format", "opml").out)
    run("add", tmp_path / "export", "--library", tmp_path / "other")
    assert rows("sources", "--library", tmp_path / "other") == rows("sources")


def test_remove_takes_no_guess(library, server):
    server.routes |= {"/a": FEED, "/b": rss("Other item")}
    run("add", server.url("/a"), server.url("/b"))
    assert "Several subscriptions" in run("remove", "Bulletin").err
    assert "1 (Bulletin)" in run("remove", "2", "bull").err
    library.set_starred([1])
    assert "deleted 1 document, and kept 1 starred" in run("remove", "1", "--delete-documents").err
    assert titles(library) == ["Mumps at a club", "Other item"]


def test_a_token_in_the_path_is_exported_only_on_request(library, server, tmp_path):
    token = "9f86d081884c7d659a2f"
    server.routes[f"/{token}/feed"] = rss("Private item", name="")
    said = [
        run("add", server.url(f"/{token}/feed")),
        run("sources", "--format", "json"),
        run("docs", "--format", "csv"),
    ]
    exported = run("sources", "--format", "opml")
    assert token not in repr((said, exported))
    assert token in run("sources", "--format", "opml", "--whole-addresses").out

    (tmp_path / "feeds.opml").write_text(exported.out)
    assert "1 already there" in run("add", tmp_path / "feeds.opml").err
    assert run("add", tmp_path / "feeds.opml", "--library", tmp_path / "other").code == 1


def test_a_private_feed_loses_its_token_and_keeps_its_story_numbers(library, server):
    server.routes["/"] = rss("12 cases", "13 cases, says hushhushhush", link="https://example.org/?sid={}")
    run("add", server.url("/?token=hushhushhush"))
    assert [(document.title, document.url) for document in stored(library)] == [
        ("12 cases", "https://example.org/?sid=12"),
        ("13 cases, says ***", "https://example.org/?sid=13"),
    ]


def test_dates_that_stay_ambiguous_are_reported(library, server):
    server.routes["/"] = FEED.replace(b"Mon, 04 Mar 2024 09:00:00 GMT", b"03/04/2014")
    said = run("add", server.url("/")).err
    assert 'order of day and month in "03/04/2014"' in said
    assert "--date-order" not in said


@pytest.mark.parametrize(("fetched", "date"), [("2024-03-05", "2024-03-04"), ("2024-04-05", "2024-04-03")])
def test_the_time_of_a_fetch_settles_day_and_month(fetched, date):
    content = FEED.replace(b"Mon, 04 Mar 2024 09:00:00 GMT", b"03/04/2024")
    feed = parse_feed(content, now=datetime.fromisoformat(f"{fetched}T12:00Z"))
    assert [document.date.iso() for document in feed.documents] == [date, date]
