import pytest

from streams import START, Stream, about, day
from upwell.corpus import Corpus
from upwell.corpus.stories import find_stories
from upwell.document import Date, Precision
from upwell.errors import TooLittleDataError


def test_a_spike_is_one_story_with_a_reason_that_can_be_checked():
    stream = Stream().add(80, 4, "cholera", "harbour").add(81, 8, "cholera", "harbour").add(82, 2, "cholera")
    first, *rest = stream.stories()
    assert {"cholera", "harbour"} <= set(first["terms"][:2]) and not about("harbour", rest)
    assert (first["start"], first["peak"], first["end"]) == (day(80), day(81), day(82))
    assert (first["shape"], first["status"], first["alert"], first["documents"]) == ("spike", "over", True, 14)
    assert first["reason"].startswith(f"14 documents from {first['sources']} sources; ")
    assert "cholera" in first["headline"]


def test_a_step_lasts():
    stream = Stream()
    for number in range(70, 120):
        stream.add(number, 3, "ferry")
    (story,) = (story for story in stream.stories() if story["terms"][0] == "ferry")
    assert (story["shape"], story["start"], story["status"], story["alert"]) == ("step", day(70), "continuing", True)


@pytest.mark.parametrize("usual", [0, 0.5])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_slow_ramp_over_months_is_found(seed, usual):
    stream = Stream(days=360, daily=20, seed=seed)
    for number in range(360):
        rate = usual + 3 * max(number - 180, 0) / 180
        stream.add(number, sum(stream.rng.random() < rate / 10 for _ in range(10)), "pouches")
    first, *rest = stream.stories()
    assert (first["terms"][0], first["shape"], first["alert"]) == ("pouches", "ramp", True)
    assert day(120) <= first["start"] <= day(260) and first["end"] >= day(350)
    assert not [story for story in about("pouches", rest) if story["terms"][0] == "pouches"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_common_term_that_triples(seed):
    stream = Stream(seed=seed)
    for number in range(120):
        stream.add(number, stream.rng.randint(3, 7) * (3 if number >= 80 else 1), "flu")
    first = stream.alerts()[0]
    assert (first["terms"][0], first["shape"]) == ("flu", "step") and day(74) <= first["start"] <= day(82)


def test_this_mornings_feeds_are_binned_by_day_beside_years_of_monthly_records():
    stream = Stream(days=25).add(24, 12, "cholera")
    for month in range(72):
        stream.add(-30 * month - 40, 30, source="journal", precision=Precision.MONTH)
    assert stream.alerts(since="1d")[0]["start"] == day(24)


def test_one_term_can_have_several_events():
    stories = about("measles", Stream(days=300).add(60, 10, "measles").add(240, 12, "measles").alerts())
    assert sorted(story["peak"] for story in stories) == [day(60), day(240)]


def test_an_event_in_the_first_days_is_judged_with_hindsight_but_not_in_a_replay():
    stream = Stream().add(2, 6, "cholera")
    assert about("cholera", stream.alerts()) and not stream.alerts(since=day(2), until=day(2))


def test_a_topic_already_running_when_the_stream_begins_is_no_rise():
    stream = Stream()
    for number in range(16):
        stream.add(number, 2, "strike")
    assert not about("strike", stream.alerts())


def test_two_events_on_one_day_stay_apart():
    first, second = Stream().add(90, 10, "cholera", "harbour").add(90, 8, "wildfire", "moor").alerts()
    assert {*first["terms"][:2]} == {"cholera", "harbour"} and {*second["terms"][:2]} == {"wildfire", "moor"}


def test_a_topic_that_stops_is_listed_only_on_request():
    stream = Stream().add(100, 12, "cholera")
    for number in range(70):
        stream.add(number, 2, "strike")
    assert not about("strike", stream.stories())
    faded = stream.stories(fading=True)
    assert (faded[0]["terms"][0], faded[0]["end"], faded[0]["alert"]) == ("strike", day(69), False)
    assert not about("cholera", faded)


def test_a_period_is_ranked_against_the_history_before_it():
    stream = Stream().add(40, 30, "cholera").add(119, 8, "measles")
    for number in range(112, 120):
        stream.add(number, 5, "wildfire").add(number, max(118 - number, 0) ** 2 // 2 + (number == 119), "flood")
    stories = stream.stories(since="1d")
    assert not about("cholera", stories)
    status = {term: about(term, stories)[0]["status"] for term in ("measles", "wildfire", "flood")}
    assert status == {"measles": "new", "wildfire": "continuing", "flood": "fading"}
    assert not about("flood", stories)[0]["alert"]


def test_a_replay_uses_nothing_later():
    whole = Stream().add(80, 6, "cholera").add(81, 30, "cholera").add(100, 90, "Cholera")
    cut = Stream(days=0)
    cut.documents = [document for document in whole.documents if document.date.iso() < day(81)]
    assert whole.stories(since=day(80), until=day(80)) == cut.stories(since=day(80))
    assert whole.alerts(until=day(80))[0]["documents"] == 6


def test_a_library_of_one_source_works():
    assert Stream(sources=["wire"]).add(90, 8, "cholera").alerts()[0]["terms"][0] == "cholera"


def test_adding_a_small_feed_to_one_source_changes_little():
    alone = Stream(sources=["wire"]).add(90, 10, "cholera")
    before = alone.alerts()[0]["score"]
    for number in range(120):
        alone.add(number, 1, source="small feed")
    assert alone.alerts()[0]["score"] == pytest.approx(before, rel=0.25)


def test_three_documents_a_week_are_enough():
    stream = Stream(days=1500, daily=3 / 7, sources=["bulletins"])
    for number in (1000, 1004, 1011, 1019, 1030):
        stream.add(number, 1, "marburg")
    first = stream.alerts()[0]
    assert (first["terms"][0], first["start"], first["end"]) == ("marburg", day(1000), day(1030))


def test_fifteen_days_are_enough():
    assert Stream(days=15).add(14, 10, "cholera").alerts()[0]["terms"][0] == "cholera"


def test_a_day_and_a_half_is_binned_by_the_hour():
    stream = Stream(days=36).add(30, 10, "cholera")
    for document in stream.documents:
        document.date = Date(START + (document.date.moment - START) / 24, Precision.TIME)
    stream.add(-700, 1)  # one stray date does not make it a stream of years
    assert stream.alerts()[0]["peak"] == "2021-01-05T06:00:00Z"


def test_dates_of_a_year_alone_are_binned_by_the_year():
    stream = Stream(days=20, daily=100)
    for number in range(12, 20):
        stream.add(number, 15, "crispr")
    for document in stream.documents:
        year = 2000 + (document.date.moment - START).days
        document.date = Date(START.replace(year=year, day=1), Precision.YEAR)
    first = stream.alerts()[0]
    assert (first["terms"][0], first["start"], first["shape"]) == ("crispr", "2012-01-01", "step")


def test_sensitivity_orders_the_alerts():
    stream = Stream(days=200).add(100, 3, "rabies").add(130, 4, "mumps").add(160, 9, "cholera")
    counts = [len(stream.alerts(sensitivity=name)) for name in ("low", "normal", "high")]
    assert 1 <= counts[0] <= counts[1] <= counts[2] and counts[0] < counts[2]


def test_a_dense_stream_alerts_on_few_of_its_many_events():
    stream = Stream(days=60, daily=200)
    for number in range(400):
        stream.add(
            20 + number // 10,
            8,
            "".join("qx" + "jwyhc"[int(digit) % 5] + "ao"[int(digit) // 5] for digit in f"{number:03}"),
        )
    stories = stream.stories()
    assert len(stories) >= 400 and 20 <= sum(story["alert"] for story in stories) <= 3 * 60


def test_one_day_is_too_little_history():
    with pytest.raises(TooLittleDataError, match="Too little history"):
        find_stories(Corpus.from_documents(Stream(days=1).documents).select())
