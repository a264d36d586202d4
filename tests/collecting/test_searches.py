"""Following a PubMed search."""

from datetime import UTC, datetime, timedelta

import pytest

from collecting_fixtures import stored
from commandline import rows, run
from loopback import Reply
from upwell.collecting import searches
from upwell.collecting.adding import add_search
from upwell.collecting.fetching import fetch
from upwell.sources.network import pubmed


def ago(days):
    return datetime.now(UTC).date() - timedelta(days=days)


def test_a_backfill_and_then_polls_that_catch_late_records(library, eutils):
    eutils.create(1, ago(400))
    eutils.create(3, ago(100))
    eutils.create(2, ago(2), "Cholera")
    assert run("add", "--pubmed", "mpox").err == "upwell: Subscribed to PubMed: mpox: 3 new documents.\n"
    eutils.create(1, ago(5))
    eutils.create(1, ago(0))
    assert "2 new documents" in run("fetch", "--force").err
    assert "nothing new" in run("fetch", "--force").err
    assert [(d.backlog, d.created.moment.date()) for d in stored(library)][2:] == [
        (True, ago(100)),
        (False, ago(5)),
        (False, ago(0)),
    ]
    assert "1 new document" in run("add", "--pubmed", "mpox", "--since", "2y").err
    assert (len(eutils.fetched()), stored(library)[-1].backlog, len(rows("sources"))) == (6, True, 1)


def test_two_searches_share_a_record(library, eutils):
    eutils.create(2, ago(1))
    run("add", "--pubmed", "mpox", "--pubmed", "study")
    run("remove", "mpox", "--delete-documents")
    assert (library.document_count(), [row["documents"] for row in rows("sources")]) == (2, [2])


@pytest.mark.parametrize("interruption", ["cancelled", "outage"])
def test_a_backfill_resumes_without_asking_twice(library, eutils, monkeypatch, interruption):
    def interrupt(stage, done, total):
        if done >= 600 and interruption == "cancelled":
            raise KeyboardInterrupt
        eutils.upsets = [Reply(status=500)] * (done >= 600)

    monkeypatch.setattr(pubmed, "MOST_IDS", 500)
    for days in (300, 200, 1):
        eutils.create(400, ago(days))
    try:
        assert add_search(library, "mpox", eutils.settings(), progress=interrupt).failed
    except KeyboardInterrupt:
        assert interruption == "cancelled"
    assert library.document_count() == 600
    eutils.upsets.clear()
    eutils.server.requests.clear()
    fetch(library, eutils.settings(), force=interruption == "outage")
    assert (library.document_count(), len(eutils.fetched()), len(library.unread_numbers())) == (1200, 600, 400)
    assert all(document.backlog for document in stored(library))


def test_records_that_pubmed_withholds_are_reported(library, eutils):
    eutils.create(3, ago(1))
    eutils.withheld = {30_000_001}
    assert "listed 1 more" in run("add", "--pubmed", "mpox").err


def test_a_query_without_matches_is_kept_with_a_warning(library, eutils):
    assert "check the spelling" in run("add", "--pubmed", "mopx").err
    assert rows("sources")[0]["status"] == "ok"
    eutils.create(1, ago(200), "Mopx")
    assert "1 new document" in run("fetch", "--force").err


def test_hopeless_searches_are_refused_quickly(library, eutils, monkeypatch):
    monkeypatch.setattr(searches, "MOST_RECORDS", 2)
    eutils.create(3, ago(1))
    assert "narrow the query" in run("add", "--pubmed", "mpox").err
    eutils.upsets = [
        b"<eSearchResult><Count>3</Count><ErrorList><FieldNotFound>tx</FieldNotFound></ErrorList></eSearchResult>"
    ]
    assert "no field [tx]" in run("add", "--pubmed", "mpox[tx]").err
    assert (rows("sources"), eutils.fetched()) == ([], [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["mpox) OR (flu"],
        ['"bird flu'],
        [" "],
        ["bird", "flu"],
        ["mpox", "--since", "soon"],
        ["mpox", "--since", "2999"],
    ],
)
def test_wrong_usage_asks_nothing(library, eutils, arguments):
    assert (run("add", "--pubmed", *arguments).code, eutils.server.requests, rows("sources")) == (2, [], [])
