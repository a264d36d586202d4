"""Choosing the view, and the options of each."""

from dataclasses import replace
from functools import partial

from upwell.criteria import ANY_MESH, SORTS
from upwell.errors import UsageError
from upwell.scoring import AGGREGATES, GROUPINGS
from upwell_tui import loading
from upwell_tui.actions.registry import choose, command
from upwell_tui.model.question import ORDERS, VIEWS
from upwell_tui.workspace import Workspace

_GROUP = "Views"


def show_view(work: Workspace, view: str, *, is_fading: bool = False) -> None:
    loading.answer(work, replace(work.question, view=view, is_fading=is_fading))


@command(_GROUP, "Today: what is new since the last visit", "t")
def show_today(work: Workspace) -> None:
    work.desk.arrive()
    work.unseen.clear()
    loading.answer(work, replace(work.question, view="today", filters=replace(work.question.filters, until=None)))


command(_GROUP, "Stories", "S")(partial(show_view, view="stories"))
command(_GROUP, "Terms", "T")(partial(show_view, view="terms"))
command(_GROUP, "Word groups", "W")(partial(show_view, view="groups"))
command(_GROUP, "Characteristic terms of what is filtered now", "C")(partial(show_view, view="characteristic"))


@command(_GROUP, "Next view", "v")
def next_view(work: Workspace) -> None:
    show_view(work, VIEWS[(VIEWS.index(work.question.view) + 1) % len(VIEWS)])


@command(_GROUP, "Fading topics, or rising stories again", "d")
def toggle_fading(work: Workspace) -> None:
    show_view(work, "stories", is_fading=not work.question.is_fading)


@command(_GROUP, "Order by score, alphabet or correlation", "O")
def next_order(work: Workspace) -> None:
    if work.question.view == "today":
        raise UsageError("Today keeps its reading order; sort the stories (S) or the terms (T).")
    order = ORDERS[(ORDERS.index(work.question.order) + 1) % len(ORDERS)]
    work.say(f"Ordered by {order}.")
    loading.rescore(work, replace(work.question, order=order))


@command(_GROUP, "Relate terms by shared documents or by like profiles", "r")
def toggle_relation(work: Workspace) -> None:
    related = work.browser.related
    related.in_time = not related.in_time
    work.say("Related terms have like profiles." if related.in_time else "Related terms share documents.")
    work.browser.relate()


@command(_GROUP, "Grouping method")
def choose_grouping(work: Workspace) -> None:
    labels = ("Cluster: complete linkage picks each group's size", "Correlation: each word with its nearest")
    choose(
        work,
        "Grouping method",
        zip(GROUPINGS, labels, strict=True),
        work.question.grouping,
        lambda method: loading.answer(work, replace(work.question, view="groups", grouping=method)),
    )


@command(_GROUP, "Group aggregate: mean or median, plain or scaled")
def choose_aggregate(work: Workspace) -> None:
    choose(
        work,
        "How a group's profiles become one",
        ((name, name) for name in AGGREGATES),
        work.question.aggregate,
        lambda name: loading.answer(work, replace(work.question, view="groups", aggregate=name)),
    )


@command(_GROUP, "Group size, for the correlation method")
def ask_group_size(work: Workspace) -> None:
    def take(text: str) -> None:
        if not (text.isdecimal() and len(text) <= 3 and 2 <= int(text) <= 100):
            raise UsageError("A group's size is a whole number from 2 to 100.")
        loading.answer(work, replace(work.question, view="groups", grouping="correlation", group_size=int(text)))

    work.ask("Words in a group", take, str(work.question.group_size))


def _characterise(work: Workspace, field: str, value: str) -> None:
    criteria = replace(work.question.criteria, **{field: value})  # type: ignore[arg-type]
    loading.answer(work, replace(work.question, view="characteristic", criteria=criteria))


@command(_GROUP, "Characteristic terms: only MeSH terms, diseases, drugs...")
def choose_category(work: Workspace) -> None:
    from upwell.medical.vocabulary import CATEGORIES

    choices = [("", "Any term"), (ANY_MESH, "MeSH terms"), *((name, name.capitalize()) for name in CATEGORIES)]
    choose(
        work, "Characteristic terms", choices, work.question.criteria.category, partial(_characterise, work, "category")
    )


@command(_GROUP, "Characteristic terms: rank by p, corrected p, ratio or count")
def choose_ranking(work: Workspace) -> None:
    choices = ((name, name) for name in SORTS)
    choose(work, "Rank by", choices, work.question.criteria.sort, partial(_characterise, work, "sort"))
