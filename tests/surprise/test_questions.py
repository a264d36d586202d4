import numpy as np
import pytest

from streams import Stream, dated, day
from upwell.corpus import Corpus
from upwell.corpus.groups import rank_groups
from upwell.corpus.related import related_in_documents, related_in_time
from upwell.corpus.terms import profile_rows, profiles, rank_terms, topicalities
from upwell.document import Precision
from upwell.errors import TooLittleDataError, UsageError
from upwell.filters import Filters
from upwell.periods import Span
from upwell.scoring import AGGREGATES, Scoring
from upwell.surprise.correlation import correlation_order
from upwell.surprise.grouping import aggregate, cluster_groups

DAILY = Scoring("likelihood", "1d", 7)


@pytest.fixture(scope="module")
def corpus():
    stream = (
        Stream(days=40).add(30, 20, "cholera", "harbour", "chlorine").add(30, 20, "cricket").add(20, 12, "wildfire")
    )
    for number in range(40):
        stream.add(number, 0 if number == 12 else 15, "tramway").add(number, 15 if number == 12 else 0, "detour")
    return stream.corpus()


def ranked(selection, scoring=DAILY):
    ranking = rank_terms(selection, scoring, 0)
    return {row.term.text: (ranking.timeline.label(row.peak), row.direction) for row in ranking.terms}


def test_rises_and_drops_are_both_found(corpus):
    found = ranked(corpus.select())
    assert (found["cholera"], found["tramway"]) == ((day(30), "up"), (day(12), "down"))


def test_since_keeps_earlier_documents_as_the_baseline(corpus):
    whole, late = (rank_terms(corpus.select(Filters(since=since)), DAILY, 0).terms for since in (None, day(30)))
    assert next(r.score for r in whole if r.term.text == "cholera") == next(
        r.score for r in late if r.term.text == "cholera"
    )
    assert min(row.peak for row in late) == 30


def test_a_bin_without_documents_is_skipped_and_not_counted_as_zero():
    stream = Stream(days=0)
    for number in (*range(10), *range(20, 30)):
        stream.add(number, 10, "steady").add(number, 10)
    selection = stream.corpus().select()
    assert "steady" not in ranked(selection, Scoring("gaussian", "1d", 5))
    assert len(profile_rows(selection, selection.term("steady"), DAILY)) == 20


def test_related_terms_match_numpy_and_show_the_sign(corpus):
    selection = corpus.select()
    timeline, term = selection.timeline(Span(1, "d")), selection.term("tramway")
    related = related_in_time(selection, term, timeline, 10)
    assert (related[0].term.text, related[0].correlation, related[0].together) == ("detour", pytest.approx(-1), 0)
    want = np.corrcoef(profiles(selection, [term, *(other.term for other in related)], timeline))[0, 1:]
    assert [other.correlation for other in related] == pytest.approx(want)
    assert [other.distance for other in related] == pytest.approx(sorted(1 - abs(want)))


def test_sharing_documents_tells_a_companion_from_a_coincidence(corpus):
    selection = corpus.select()
    timeline, term = selection.timeline(Span(1, "d")), selection.term("cholera")
    assert "cricket" in [other.term.text for other in related_in_time(selection, term, timeline, 5)]
    together = [other.term.text for other in related_in_documents(selection, term, timeline)]
    assert set(together[:2]) == {"harbour", "chlorine"} and "cricket" not in together


@pytest.mark.parametrize("way", AGGREGATES)
@pytest.mark.parametrize("method", ["cluster", "correlation"])
def test_groups_are_scored_again_as_one(corpus, method, way):
    found = rank_groups(corpus.select(), DAILY, method=method, aggregate=way, size=4)
    group = next(group for group in found.groups[:3] if "cholera" in [term.text for term in group.terms])
    assert {"cholera", "harbour", "chlorine", "cricket"} <= {term.text for term in group.terms}
    assert (found.timeline.label(group.peak), group.expected < 1) == (day(30), True)
    assert method == "cluster" or len(group.terms) == 4


def test_clusters_find_their_own_sizes():
    rng = np.random.default_rng(0)
    shapes = rng.normal(size=(3, 200))
    table = np.vstack([shapes[[0, 0, 1, 1, 1, 1, 1]] + rng.normal(0, 0.1, (7, 200)), shapes[2]])
    assert sorted(cluster_groups(table)) == [[0, 1], [2, 3, 4, 5, 6]]
    assert abs(np.diff([correlation_order(table[[0, 2, 1, 3]]).index(n) for n in (0, 2)])) == 1


def test_the_four_aggregates():
    table = np.array([[1.0, 2], [4, 2], [3, 12]])
    got = [aggregate(table, way).tolist() for way in AGGREGATES]
    assert got == [pytest.approx(want) for want in ([8 / 3, 16 / 3], [3.5, 5], [3, 2], [3, 6])]


def test_topicality_is_high_where_documents_are_alike_whenever_they_appear():
    stream = Stream(days=40).add(20, 16, "fad")
    for number in range(40):
        stream.add(number, 1, "insulin", *stream.rng.sample(["glucose", "pancreas", "dose", "pump", "diet"], 3))
    selection = stream.corpus().select()
    steady, sudden = topicalities(selection, [selection.term("insulin"), selection.term("fad")])
    assert 1 > steady > 3 * sudden


@pytest.mark.parametrize(
    ("days", "daily", "width"), [(15, 30, "1d"), (200, 30, "1d"), (200, 3, "1w"), (900, 12, "1w"), (3000, 0.5, "1mo")]
)
def test_the_bin_is_chosen_from_the_data(days, daily, width):
    ranking = rank_terms(Stream(days, daily).corpus().select(), Scoring("pearson"))
    assert str(ranking.timeline.width) == width and ranking.window < len(ranking.timeline) and ranking.terms


def test_a_zone_moves_times_but_not_plain_dates():
    corpus = Corpus.from_documents([dated("late cholera", 0), dated("cholera bulletin", 5, precision=Precision.DAY)])
    for zone, first in (("Pacific/Auckland", day(1)), ("America/Lima", day(0))):
        selection = corpus.select(Filters(tz=zone))
        assert [row["bin"] for row in profile_rows(selection, selection.term("cholera"), DAILY)] == [first, day(5)]


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda c: rank_terms(c.select(), Scoring("pearson", "1d", 40)), TooLittleDataError, "needs 41"),
        (lambda c: rank_terms(c.select(Filters(since="2030")), DAILY), TooLittleDataError, "in that period"),
        (lambda c: rank_terms(c.select(Filters(query="zebra")), DAILY), TooLittleDataError, "passes the filters"),
        (lambda c: c.select().term("zebra"), TooLittleDataError, "'zebra'"),
        (lambda c: c.select().term("the"), UsageError, "not a term"),
        (lambda c: Scoring(bin="3m"), UsageError, "3mo"),
        (lambda c: c.select(Filters(since="03/04/2021")), UsageError, "2024-03-05"),
        (lambda c: c.select(Filters(since="2022", until="2021")), UsageError, "swap"),
        (lambda c: c.select(Filters(tz="Mars/Olympus")), UsageError, "time zone"),
        (lambda c: c.select(Filters(sources=("outlet z",))), UsageError, "nearest"),
    ],
)
def test_what_cannot_be_answered_says_why(corpus, ask, error, message):
    with pytest.raises(error, match=message):
        ask(corpus)
