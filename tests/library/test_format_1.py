"""A library as format 1 wrote it opens whole, whatever has changed since."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from commandline import rows, run
from upwell.document import Document
from upwell.library import Library, Rule, Tally
from upwell.text.dates import parse_date

THEN = datetime(2024, 3, 6, 7, tzinfo=UTC)


@pytest.fixture
def folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    return tmp_path


def test_documents_and_marks(folder):
    documents = rows("docs", "--library", folder)
    assert {d["id"]: (d["title"], d["date"], d["read"], d["starred"], d["corrected_level"]) for d in documents} == {
        "item-1": ("Mumps at a rowing club", "2024-03-01T09:30:00Z", False, True, ""),
        "item-2": ("Café raffle raises funds", "2024-03-02T09:30:00Z", True, False, ""),
        "item-3": ("Clinic opens late", "2024-03-03T09:30:00Z", False, False, "lay"),
        "99000001": ("Waning mumps immunity", "2024-04", False, False, ""),
        "note": ("Undated note on measles", None, False, False, ""),
    }
    assert [d["id"] for d in rows("docs", "--library", folder, "--query", "coaches")] == ["item-1"]


def test_a_citation_keeps_every_field(folder):
    with Library.open(folder) as library:
        assert library.documents([4])[4] == Document(
            id="99000001",
            title="Waning mumps immunity",
            text="Titres fell (p < 0.05).",
            date=parse_date("2024-04"),
            source="J Invented Med",
            authors=("Mumps Study Group",),
            affiliations=("Example Institute",),
            journal="J Invented Med",
            volume="12",
            issue="3",
            pages="45-9",
            doi="10.5555/99000001",
            pmid="99000001",
            mesh=("Mumps",),
            created=parse_date("2024-03-04"),
            first_seen=THEN,
            subscription="PubMed: mumps",
            backlog=True,
        )


def test_subscriptions_rules_and_searches(folder):
    with Library.open(folder) as library:
        feed, search = library.subscriptions()
        assert (feed.address, feed.last_success) == ("https://bulletin.invalid/feed", THEN)
        assert (feed.bookmark["ETag"], search.address, search.bookmark["since"]) == ('"v1"', "mumps", "2024-01-01")
        assert library.delivered_counts() == {feed.number: 3, search.number: 1}
        assert library.rules(THEN) == [
            Rule("mute", "term", "raffle", datetime(2199, 1, 2, tzinfo=UTC)),
            Rule("watch", "mesh", "Mumps"),
        ]
        assert library.saved_searches() == {"Clinics": "clinic OR hospital"}
        assert [alert.numbers for alert in library.reported_alerts()] == [(1, 4)]


def test_an_old_wording_is_still_known_and_the_last_act_can_be_undone(folder):
    with Library.open(folder) as library:
        intake = library.intake(THEN, subscription=1)
        intake.store([replace(library.documents([1])[1], text="Nine rowers are ill.")])
        assert intake.tally == Tally(unchanged=1)
        assert run("mark", "undo", "--library", folder).code == 0
        assert library.starred_numbers() == []
