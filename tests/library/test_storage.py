"""Marks, preferences and subscriptions."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from collecting_fixtures import stored, titles
from upwell.document import Date, Document, Precision
from upwell.library import Library, ReportedAlert, Rule

NOW = datetime(2024, 3, 20, 8, 30, 15, 250, tzinfo=UTC)


def fill(library, names, **where):
    library.intake(NOW, **where).store(Document(str(name), f"Story {name}") for name in names)


def test_every_field_comes_back(library):
    document = Document(
        *("id", "Títle '\"", "テキスト\nmore", Date(datetime(1781, 1, 1, tzinfo=UTC), Precision.YEAR), "Source", "url"),
        *(("A", "B"), ("Lab",), "Journal", "1", "2", "3-4", "10.1000/x", "5", ("Mumps",), Date(NOW, Precision.TIME)),
        *(NOW - timedelta(days=9), "Feed", True, True, True, "lay"),
    )
    library.intake(NOW).store([document])
    with Library.open(library.folder) as reopened:
        assert (stored(reopened), reopened.identity) == ([document], library.identity)


def test_marks_say_what_changed_and_are_no_change_of_content(library):
    fill(library, "abc")
    assert library.set_read([1, 2, 99]) == [1, 2]
    assert library.set_read([2, 3]) == [3]
    assert library.set_read([1], False) == library.unread_numbers() == [1]
    assert (library.unread_among([1, 2]), library.unread_among([2])) == ([1], [])
    assert library.set_starred([3]) == library.starred_numbers() == library.numbers_for_id("c")
    assert library.set_corrected_level([1, 2], "lay") == {1: "", 2: ""}
    assert library.set_corrected_level([2, 3], "") == {2: "lay"}
    assert (library.corrected_levels(), library.last_change()) == ({1: "lay"}, 3)


def test_any_count_of_numbers(library):
    fill(library, range(2500))
    assert len(library.documents(range(300_000))) == len(library.set_read(range(300_000))) == 2500
    assert [change.number for change in library.changes(10)] == list(range(11, 2501))


def test_marks_in_memory_for_documents_held_elsewhere():
    with Library.in_memory(range(3)) as library:
        library.set_read([0])
        assert library.unread_numbers() == [1, 2]


def test_outside_revision_follows_only_others(library):
    before = library.outside_revision()
    fill(library, "a")
    assert library.outside_revision() == before
    with Library.open(library.folder) as other:
        other.set_read([1])
    assert library.outside_revision() != before


def test_threads_share_one_library(library):
    def work(thread):
        for number in range(10):
            fill(library, [f"{thread}-{number}"])
            library.set_read(library.numbers_for_id(f"{thread}-{number}"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert (library.document_count(), library.unread_numbers()) == (40, [])


def test_rules_expire_and_ignore_letter_case(library):
    mute, watch = Rule("mute", "term", "Bird flu", NOW + timedelta(days=1)), Rule("watch", "mesh", "Cholera")
    for rule in (Rule("mute", "term", "bird  FLU"), mute, watch):
        library.add_rule(rule)
    assert library.rules(NOW) == [mute, watch]
    assert library.rules(NOW, "mute") == [mute]
    assert library.rules(NOW + timedelta(days=1)) == [watch]
    assert [library.remove_rule(Rule("watch", "mesh", "cholera")) for _ in range(2)] == [True, False]


def test_searches_state_and_reported_alerts(library):
    library.save_search("flu", "h5n1 OR h7n9")
    library.set_state("place", {"pane": 2})
    assert library.saved_searches() == {"flu": "h5n1 OR h7n9"}
    assert (library.state("place"), library.state("unset", 0)) == ({"pane": 2}, 0)
    assert (library.remove_search("flu"), library.saved_searches()) == (True, {})
    alert = ReportedAlert("cholera", 5, NOW, ("cholera", "port"), (1, 2))
    library.record_alerts([alert, ReportedAlert("old", 3, NOW - timedelta(days=99))])
    library.record_alerts([alert._replace(size=9)], forget_before=NOW - timedelta(days=30))
    assert library.reported_alerts() == [alert._replace(size=9)]


def test_unsubscribing_deletes_only_when_asked_and_never_what_is_starred_or_shared(library):
    first, second = (library.subscribe("feed", name, name, NOW)[0].number for name in "12")
    fill(library, "abcd", subscription=first)
    fill(library, "b", subscription=second)
    fill(library, "c", origin="c.csv")
    library.set_starred([1])
    assert (library.unsubscribe(first, delete_documents=True), library.unsubscribe(second)) == (1, 0)
    assert titles(library) == ["Story a", "Story b", "Story c"]
    fill(library, "d")
    assert [(change.number, bool(change.document)) for change in library.changes(4)] == [(4, False), (5, True)]


def test_a_fetch_that_outlives_its_subscription_stores_nothing(library):
    subscription, _ = library.subscribe("feed", "a", "a", NOW)
    library.unsubscribe(subscription.number)
    fill(library, "a", subscription=subscription.number)
    library.save_subscription(replace(subscription, name="b"))
    assert (library.document_count(), library.subscriptions()) == (0, [])


def test_the_witness_tells_a_restored_backup_that_has_grown_again(library, tmp_path):
    fill(library, "ab")
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection:
        connection.execute("VACUUM INTO ?", (str(tmp_path / "library.sqlite"),))
    fill(library, "cd")
    witnesses = [library.witness(change) for change in (0, 1, 3)]
    fill(library, "e")
    assert [library.witness(change) for change in (0, 1, 3)] == witnesses
    with Library.open(tmp_path) as restored:
        fill(restored, "xyz")
        assert (restored.witness(1) == witnesses[1], restored.witness(3) == witnesses[2]) == (True, False)
