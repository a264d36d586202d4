"""Each of these changes the counts of some words a great deal, and is no news."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from streams import SOURCES, START, Stream, about, dated, day
from upwell.document import Date, Precision

ONE_OR_SEVERAL = pytest.mark.parametrize("sources", [SOURCES[:1], SOURCES[:2], SOURCES])


def test_filler_alone_rarely_alerts():
    assert sum(len(Stream(days=200, seed=seed).alerts()) for seed in range(3)) <= 600 / 60


def test_a_new_source_brings_its_own_words():
    stream = Stream()
    for number in range(80, 120):
        stream.add(number, 20, "lovelies", source="newcomer")
    assert not about("lovelies", stream.stories())


def test_a_new_source_does_not_hide_an_event():
    stream = Stream().add(80, 8, "cholera").add(80, 30, "cholera", source="newcomer")
    assert about("cholera", stream.alerts())


def test_a_source_that_stops_lifts_no_other_and_fades_nothing():
    stream = Stream(daily=10)
    for number in range(120):
        stream.add(number, 5, "clinic", source="steady").add(number, 80 * (number < 80), "markets", source="wire")
    assert not about("clinic", stream.stories())
    assert not about("markets", stream.stories(fading=True))


@pytest.mark.parametrize("sources", [SOURCES[:2], SOURCES])
def test_a_flood_from_one_source(sources):
    stream = Stream(sources=sources).add(90, 150, "healthchat", "giveaway", source=sources[0])
    assert not about("healthchat", stream.alerts())


@ONE_OR_SEVERAL
def test_a_new_sign_off(sources):
    stream = Stream(sources=sources)
    for document in stream.documents:
        if document.source == sources[0] and document.date.iso() >= day(80):
            document.title += " | Subscribe to Morning Rounds"
    assert not about("Subscribe", stream.stories()) and not about("Rounds", stream.stories())


@ONE_OR_SEVERAL
def test_a_new_standing_sentence_in_the_text(sources):
    stream = Stream(sources=sources)
    for document in stream.documents:
        is_new = document.source == sources[0] and document.date.iso() >= day(80)
        notice = "Our journalism depends on donations from loyal readers like you. " * is_new
        document.text = f"{' '.join(stream.words(12))}. {notice}{' '.join(stream.words(12)).capitalize()}."
    assert not about("donations", stream.stories())


@ONE_OR_SEVERAL
@pytest.mark.parametrize("form", ["WATCH: {}", "#BugleNews {}", "{} Subscribe to our newsletter"])
def test_a_new_label_on_every_title(sources, form):
    stream = Stream(sources=sources)
    for document in stream.documents:
        if document.source == sources[0] and document.date.iso() >= day(80):
            document.title = form.format(document.title)
    assert not [story for word in ("WATCH", "BugleNews", "Subscribe") for story in about(word, stream.alerts())]


def test_a_new_reporters_byline():
    stream = Stream(sources=["wire"])
    for document in stream.documents[::10]:
        if document.date.iso() >= day(80):
            document.text = f"{' '.join(stream.words(20))}. Reporting by Quillfeather; editing by Marshwort"
    assert not about("Quillfeather", stream.alerts())


@pytest.mark.parametrize("text", ["", "The ministry has reported cases of cholera in Varn. {}"])
def test_bulletins_that_repeat_their_title_are_no_boilerplate(text):
    stream = Stream(days=1500, daily=3 / 7, sources=["bulletins"])
    for number in range(1000, 1060, 4):
        stream.documents.append(dated("Cholera - Varn", number, text.format(" ".join(stream.words(40))), "bulletins"))
    assert about("Varn", stream.alerts()[:1])


def test_a_second_search_of_the_same_journals():
    stream = Stream()
    for number in range(90, 120):
        stream.add(number, 15, "melanoma", subscription="second search")
    assert not about("melanoma", stream.stories())


def test_a_new_credit():
    assert not about("Globewire", Stream(sources=["wiki"]).add(90, 6, ending=". (Globewire)").stories())


def test_a_day_of_tables():
    stream = Stream(sources=["wire"])
    for number in range(20):
        stream.add(90, 1, text=" ".join(f"unch {number * 7 + n}.25 clsg {number + n * 31}" for n in range(9)))
    assert not about("unch", stream.stories())


def test_what_is_said_every_weekend():
    stream = Stream(days=0, sources=["wire"])
    for number in range(120):
        stream.add(number, 40) if number % 7 < 5 else stream.add(number, 4, "football").add(number, 2)
    assert not [story for story in about("football", stream.alerts()) if story["start"] > day(13)]


def test_a_gap_is_missing_data():
    stream = Stream(days=200)
    stream.documents = [d for d in stream.documents if not day(80) <= d.date.iso() < day(150)]
    assert not [story for story in stream.alerts() if day(150) <= story["start"] <= day(152)]
    assert about("cholera", stream.add(150, 8, "cholera").alerts())


def test_a_day_just_begun_holds_only_its_morning_items():
    stream = Stream()
    for number in range(121):
        stream.add(number, 4, "briefing")
    assert not about("briefing", stream.stories(since="1d"))


def test_month_only_dates_do_not_pile_up_on_the_first():
    stream = Stream().add(87, 40, "cohort", precision=Precision.MONTH)
    assert stream.documents[-1].date.moment.day == 1
    assert not about("cohort", stream.stories())


def test_future_dates():
    stream = Stream().add((datetime.now(UTC) - START).days + 40, 20, "forthcoming")
    assert not about("forthcoming", stream.stories())


def test_copies_count_once_and_keep_their_sources():
    stream = Stream().add(90, 1, "cholera", "harbour")
    stream.documents += [replace(stream.documents[-1], id=name, source=name) for name in SOURCES * 2]
    assert not about("cholera", stream.stories())
    assert about("cholera", stream.alerts(keep_duplicates=True))
    (story,) = about("cholera", stream.add(90, 5, "cholera", source=SOURCES[0]).add(90, 2, "cholera").stories())
    assert (story["documents"], story["sources"]) == (8, len(SOURCES))


def test_a_backlog_never_alerts():
    (story,) = about("cholera", Stream().add(100, 12, "cholera", backlog=True).add(100, 1, "cholera").stories())
    assert not story["alert"]


def test_feeds_beside_a_weekly_search_of_many_journals():
    stream = Stream().add(100, 8, "cholera")
    for week in range(17):
        for number in range(60):
            created = Date(START + timedelta(weeks=week), Precision.DAY)
            journal = f"journal {week * 60 + number}"
            stream.add(0, 1, "randomised", "trial", source=journal, subscription="search", created=created)
    assert about("cholera", stream.alerts()) and not about("randomised", stream.stories())
