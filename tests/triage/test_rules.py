import numpy as np
import pytest

from commandline import rows, run
from upwell.errors import UsageError


def visible(desk):
    return desk.corpus.numbers(np.flatnonzero(desk.select().matching))


def test_a_mute_hides_until_it_expires(news):
    football, other = news.deliver(news.item("World Cup"), news.item("World leaders"))
    desk = news.desk()
    assert desk.add_rule("mute", "term", "world cup", "2d").said.endswith("it hides 1 document")
    assert visible(desk) == [other]
    news.wait(days=2, seconds=1)
    assert visible(desk) == [football, other]


def test_a_muted_source_is_named_in_full_so_that_a_later_namesake_shows(news):
    news.deliver(news.item(source="Alder Post"))
    news.desk().add_rule("mute", "source", "alder")
    namesake = news.deliver(news.item(source="Alder Post Medical"))
    assert visible(news.desk()) == namesake


@pytest.mark.parametrize(
    ("watch", "mute", "is_shown"),
    [
        (("term", "flu"), ("source", "Alder Post"), True),
        (("term", "flu"), ("term", "football"), True),
        (("term", "flu"), ("term", "man flu"), False),
        (("source", "Alder Post"), ("term", "football"), False),
        (("mesh", "Infections"), ("mesh", "Measles"), False),
        (("mesh", "Measles"), ("mesh", "Infections"), True),
    ],
)
def test_the_narrower_rule_wins_and_otherwise_the_watch(news, watch, mute, is_shown):
    news.deliver(news.item("Measles, not man flu, stops football", "Alder Post", mesh=("Measles",)))
    desk = news.desk()
    desk.add_rule("mute", *mute)
    assert not visible(desk)
    desk.add_rule("watch", *watch)
    assert bool(visible(desk)) == desk.effects().watches[0].flags.any() == is_shown


def test_watching_what_is_muted_replaces_the_mute_and_undo_restores_it(news):
    desk = news.desk()
    desk.add_rule("mute", "term", "measles", "7d")
    before = news.library.rules(news.now)
    desk.add_rule("watch", "term", "Measles")
    assert [rule.action for rule in news.library.rules(news.now)] == ["watch"]
    desk.undo()
    assert news.library.rules(news.now) == before


@pytest.mark.parametrize(
    "rule", [("term", "the"), ("term", " "), ("source", "nobody"), ("source", "e"), ("term", "flu", "2001-01-01")]
)
def test_a_rule_that_could_never_work_is_refused(news, rule):
    news.deliver(*news.items(4))
    with pytest.raises(UsageError):
        news.desk().add_rule("mute", *rule)
    assert not news.library.rules(news.now)


def test_the_commands_add_list_and_remove(news):
    news.deliver(news.item("Vaccines"), news.item("Vaccination", read=True), news.item())
    assert run("mute", "vaccin*", "--for", "1w").code == run("watch", "--query", "measles OR mumps").code == 0
    (listed,) = rows("mute")
    assert (listed["documents"], listed["unread"], listed["expires"]) == (2, 1, "2024-03-11T07:00:00Z")
    assert [row["value"] for row in rows("watch")] == ["measles OR mumps"]
    assert run("mute", "--remove", "vaccine").code == 2
    run("mute", "--remove", "VACCIN*")
    assert rows("mute") == []
