"""What counts as the same document, an edit of it, or another story."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collecting_fixtures import stored, titles
from upwell.document import Date, Document, Precision
from upwell.library import Library, Tally

NOW = datetime(2024, 3, 20, tzinfo=UTC)


def at(hours, precision=Precision.TIME):
    return Date(datetime(2024, 3, 4, tzinfo=UTC) + timedelta(hours=hours), precision)


STORY = Document(
    "urn:bulletin:mumps-club",
    "Mumps cluster at a rowing club",
    "Six members of the club have swollen glands after a training camp.",
    at(9),
    "Bulletin",
    "https://example.org/mumps",
)
OTHER = replace(
    STORY, title="Pharmacy rota changes", text="Two branches will open on Sundays from April until the autumn."
)
ROW = Document("1", "Measles cases rise in Texas", "", at(0, Precision.DAY), "Wire")


def bring(library, *documents, feed=None, origin="", **more):
    subscription = library.subscribe("feed", feed, feed, NOW)[0].number if feed else None
    intake = library.intake(NOW, origin=origin, subscription=subscription, **more)
    intake.store(documents)
    return intake.tally


@pytest.mark.parametrize(
    "edit",
    [
        {"title": "Mumps cluster at a rowing club grows", "date": at(60)},
        {"title": "Rowers fall ill", "date": at(12)},
        {"title": "Rowers fall ill", "text": "Rewritten."},
        {"text": "Nine members of the club have swollen glands.", "date": at(30)},
        {"url": "https://example.org/health/mumps"},
        {"source": "Bulletin, renamed", "title": "Mumps cluster at rowing club"},
    ],
)
def test_an_edit_keeps_number_marks_and_first_dates(library, edit):
    bring(library, STORY, feed="a")
    library.set_starred([1])
    library.set_read([1])
    assert bring(library, replace(STORY, **edit), feed="a") == Tally(edited=1)
    kept = {"date": STORY.date, "source": STORY.source, "first_seen": NOW, "read": True, "starred": True}
    assert library.documents([1, 2]) == {1: replace(STORY, **edit | kept)}


def test_an_old_wording_does_not_undo_an_edit(library):
    for document in (STORY, replace(STORY, text="Nine members have swollen glands."), STORY):
        bring(library, document, feed="a")
    assert [document.text for document in stored(library)] == ["Nine members have swollen glands."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (STORY, replace(OTHER, date=at(11))),
        (STORY, replace(OTHER, url="https://example.org/rota")),
        (STORY, replace(OTHER, title=STORY.title, date=at(33))),
        (replace(STORY, title="Situation report 12"), replace(STORY, title="Situation report 13", date=at(33))),
        (STORY, replace(STORY, text=STORY.text.replace("Six", "No"), date=at(9 + 7 * 24))),
    ],
)
def test_a_reused_id_in_a_later_fetch_is_another_story(library, first, second):
    bring(library, first, feed="a")
    assert bring(library, second, feed="a") == Tally(added=1)


def test_an_id_that_is_shared_or_a_home_page_is_no_evidence(library):
    home = replace(ROW, id="https://example.org/", url="https://example.org/")
    bring(library, home, feed="a")
    assert bring(library, replace(home, title="Measles cases rise in Ohio"), feed="a") == Tally(added=1)
    bring(library, STORY, OTHER, feed="a")
    third = replace(STORY, title="Mumps cluster at a school", text="Two pupils are at home.")
    assert bring(library, third, feed="a") == Tally(added=1)
    assert bring(library, replace(third, text="Two pupils are still at home."), feed="a") == Tally(edited=1)


def test_side_by_side_even_similar_items_are_two_stories(library):
    sibling = replace(STORY, title="Mumps cluster at a sailing club")
    bring(library, STORY, feed="a")
    bring(library, sibling, STORY, feed="a")
    assert titles(library) == [STORY.title, sibling.title]


def test_a_story_taken_for_an_edit_comes_back_when_listed_beside_it(library):
    for documents in ([STORY], [OTHER], [OTHER, STORY], [STORY, OTHER]):
        bring(library, *documents, feed="a")
    assert titles(library) == [STORY.title, OTHER.title]


@pytest.mark.parametrize("second_file", ["a.csv", "b.csv"])
def test_row_numbers_do_not_overwrite(library, second_file):
    bring(library, ROW, origin="a.csv")
    assert bring(library, replace(ROW, title="Measles cases rise in Ohio"), origin=second_file) == Tally(added=1)


def test_a_corrected_row_is_an_edit(library):
    bring(library, replace(STORY, id="7", url=""), origin="a.csv")
    assert bring(library, replace(STORY, id="7", url="", title="Rowers fall ill"), origin="a.csv") == Tally(edited=1)


def test_each_publisher_keeps_its_copy_but_a_file_name_is_no_publisher(library):
    bring(library, STORY, feed="a")
    assert bring(library, replace(STORY, source="Courier"), feed="b") == Tally(added=1)
    copy = replace(STORY, source="export (1)")
    assert bring(library, copy, origin="export (1).csv", stand_ins={"export (1)"}) == Tally(unchanged=1)


def test_one_pmid_is_one_document_and_a_poorer_record_takes_nothing_away(library):
    full = replace(STORY, id="38000001", pmid="38000001", mesh=("Mumps",))
    bring(library, full, feed="a")
    bring(library, replace(full, text="", mesh=(), source="Bull", volume="4"), feed="b")
    assert stored(library) == [replace(full, volume="4", first_seen=NOW)]
    assert library.delivered_counts() == {1: 1, 2: 1}


def test_changed_ids_and_tracking_parameters_bring_nothing_new(library):
    bring(library, STORY, feed="a")
    assert bring(library, replace(STORY, url=STORY.url + "?fetched=2"), feed="a") == Tally(unchanged=1)
    assert bring(library, replace(STORY, id="moved", url="https://example.com/1"), feed="a") == Tally(unchanged=1)
    assert library.last_change() == 1


def test_a_withdrawal_spares_starred_records_and_row_numbers(library):
    bring(library, replace(STORY, id="1", pmid="1"), replace(OTHER, id="2", pmid="2"), ROW)
    library.set_starred([2])
    library.intake(NOW).withdraw(["1", "2"])
    assert titles(library) == [ROW.title, OTHER.title]


# Few values for each field, so that records collide in every way.
records = st.builds(
    Document,
    id=st.sampled_from(["1", "2", STORY.id]),
    title=st.sampled_from([STORY.title, STORY.title + " grows", OTHER.title]),
    text=st.sampled_from(["", STORY.text, OTHER.text]),
    date=st.sampled_from([None, at(9), at(12), at(400)]),
    source=st.sampled_from(["Bulletin", "Courier"]),
    url=st.sampled_from(["", STORY.url]),
    volume=st.sampled_from(["", "4"]),
)
deliveries = st.tuples(
    st.sampled_from([{"feed": "a"}, {"feed": "b"}, {"origin": "a.csv"}, {"origin": "b.csv"}]),
    st.lists(records, max_size=12),
)


def essence(document):
    return document.id, document.date, document.title, document.text, document.source


@settings(max_examples=150)
@given(st.lists(deliveries, max_size=3), deliveries, st.randoms())
def test_bringing_the_same_again_changes_nothing_in_any_order(history, last, random):
    with Library.in_memory() as library:
        for where, documents in (*history, last):
            bring(library, *documents, **where)
        before = list(library.changes(0))
        where, documents = last
        assert bring(library, *random.sample(documents, len(documents)), **where) == Tally(unchanged=len(documents))
        assert list(library.changes(0)) == before


@given(st.lists(records, max_size=20), st.integers(1, 5), st.integers(0, 20))
def test_an_interrupted_import_run_again_holds_each_distinct_record_once(documents, batch, interrupted_at):
    with Library.in_memory() as library:
        for part in (documents[:interrupted_at], documents):
            intake = library.intake(NOW, origin="a.csv")
            for start in range(0, len(part), batch):
                intake.store(part[start : start + batch])
        assert list(map(essence, stored(library))) == list(dict.fromkeys(map(essence, documents)))


@given(st.lists(deliveries, max_size=4))
def test_following_the_changes_keeps_a_copy_exact(history):
    copy, seen = {}, 0
    with Library.in_memory() as library:
        for turn, (where, documents) in enumerate(history):
            bring(library, *documents, **where)
            if turn == 2 and library.subscriptions():
                library.unsubscribe(library.subscriptions()[0].number, delete_documents=True)
            for change in library.changes(seen):
                assert change.change > seen
                seen, copy[change.number] = change.change, change.document
        assert seen == library.last_change()
        assert {number: document for number, document in copy.items() if document} == library.documents(range(100))
