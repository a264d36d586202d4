from datetime import date
from itertools import pairwise

import pytest

from eutilities import EUtilities
from loopback import Reply, redirect
from upwell.sources.network.failures import RequestFailed
from upwell.sources.network.pubmed import PubMed, Search
from upwell.sources.network.web import Web

DAY = date(2024, 3, 4)
MARCH = Search("mpox", date(2024, 3, 1), date(2024, 3, 31))


@pytest.fixture
def client(eutils):
    with Web(eutils.settings(timeout_seconds=2)) as web:
        yield PubMed(web, eutils.settings())


def listed(client):
    return sorted(int(pmid) for part in client.list_pmids(MARCH) for pmid in part.pmids)


def test_past_the_cap_even_within_one_day(eutils, client):
    eutils.create(300, date(2024, 3, 1))
    eutils.create(10_050, DAY)
    eutils.create(300, date(2024, 3, 31))
    assert listed(client) == sorted(eutils.records)


def test_a_list_shorter_than_the_count_is_continued_or_refused(eutils, client):
    eutils.create(25, DAY)
    eutils.page = 10
    assert listed(client) == sorted(eutils.records)
    eutils.page = 0
    with pytest.raises(RequestFailed, match="counted 25 matches but listed 0"):
        listed(client)


def test_records_carry_their_create_date_and_long_lists_are_posted(eutils, client):
    eutils.create(250, DAY)
    documents = client.records([str(pmid) for pmid in eutils.records])
    assert (len(documents), documents[0].date.iso(), documents[0].created.iso()) == (250, "2025", "2024-03-04")
    assert [request.method for request in eutils.server.requests] == ["POST"]


UPSETS = [
    Reply(b'{"error":"API rate limit exceeded"}', 429),
    Reply(b'{"error":"API rate limit exceeded"}'),
    Reply(b"<html><h1>Server Error</h1>api_key=hush</html>", 500),
    Reply(b"<html><h1>Down for maintenance</h1></html>"),
    Reply(b"<eFetchResult><ERROR>Backend failed for key hush</ERROR></eFetchResult>"),
    Reply(b"<PubmedArticleSet><PubmedArticle>", headers={"Content-Length": 999}),
    Reply(b"<PubmedArticleSet><PubmedArticle>", headers={"Content-Length": None}),
    Reply(),
]


@pytest.mark.parametrize("upset", UPSETS)
def test_a_passing_failure_is_retried(eutils, client, upset):
    eutils.create(1, DAY)
    eutils.upsets = [upset, None, upset, upset]
    assert client.count("mpox") == len(client.records(["30000000"])) == 1


@pytest.mark.parametrize("upset", [UPSETS[2], UPSETS[4], Reply(b'{"error":"API key invalid","api-key":"hush"}', 400)])
def test_a_lasting_failure_never_shows_the_key(eutils, upset):
    eutils.upsets = [upset] * 4
    settings = eutils.settings(pubmed_api_key="hush")
    with Web(settings) as web, pytest.raises(RequestFailed) as raised:
        PubMed(web, settings).count("mpox")
    assert "hush" not in str(raised.value)
    assert len(eutils.server.requests) == (1 if upset.status == 400 else 4)


def test_a_stall_is_retried(eutils):
    eutils.create(2, DAY)
    eutils.upsets = [Reply(headers={"Content-Length": 9}, then=eutils.server.stall)]
    with Web(eutils.settings(timeout_seconds=0.3)) as web:
        assert PubMed(web, eutils.settings()).count("mpox") == 2


def test_a_moved_service_still_gets_what_was_posted(eutils, client):
    eutils.create(250, DAY)
    routes = eutils.server.routes
    routes |= {"/new": routes["/efetch.fcgi"], "/efetch.fcgi": redirect("/new")}
    assert len(client.records([str(pmid) for pmid in eutils.records])) == 250


def test_a_short_retry_after_is_waited_for_and_a_long_one_handed_back(eutils, client):
    eutils.upsets = [Reply(status=429, headers={"Retry-After": seconds}) for seconds in (1, 3600)]
    with pytest.raises(RequestFailed) as raised:
        client.count("mpox")
    first, second = eutils.server.requests
    assert (second.time - first.time >= 1, raised.value.wait.total_seconds()) == (True, 3600)


@pytest.mark.parametrize(("given", "per_second"), [({}, 3), ({"api_key": "hush", "email": "me@example.org"}, 10)])
def test_it_names_itself_and_keeps_to_the_rate_limit(server, given, per_second):
    settings = EUtilities(server).settings(**{f"pubmed_{name}": value for name, value in given.items()})
    with Web(settings) as web:
        client = PubMed(web, settings)
        for _ in range(3):
            client.count("mpox")
    assert min(later.time - earlier.time for earlier, later in pairwise(server.requests)) >= 1 / per_second
    sent = server.requests[0].parameters
    assert {name: sent[name] for name in sent.keys() & {"tool", "email", "api_key"}} == {"tool": "upwell", **given}
