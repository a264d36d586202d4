"""Searching and filtering. Every pane follows."""

from dataclasses import replace
from functools import partial
from typing import Any

from upwell.errors import UsageError
from upwell.filters import LEVELS, Filters
from upwell.progress import Progress
from upwell.text.query import quoted
from upwell_tui import loading
from upwell_tui.actions.registry import choose, command
from upwell_tui.model.question import STARRED, Question
from upwell_tui.model.searching import as_typed, with_query
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import Workspace

_GROUP = "Filter"
_TYPING_PAUSE = 0.08
_SYNTAX = 'words, "a phrase", pre*, OR, NOT, source: level: mesh: since: is:starred'


def set_filters(work: Workspace, **changes: Any) -> None:
    loading.narrow(work, replace(work.question, filters=replace(work.question.filters, **changes)))


def add_to_query(work: Workspace, part: str) -> None:
    query = work.question.filters.query
    if part in query:
        raise UsageError(f"The documents are already narrowed to {part}; 4 shows them.")
    set_filters(work, query=f"({query}) {part}" if " or " in query.lower() else f"{query} {part}".strip())


@command(_GROUP, "Search as you type", "/")
def search(work: Workspace) -> None:
    began, desk = work.place, work.desk

    def understood(text: str) -> Question | str:
        try:
            return as_typed(desk, began.question, text)
        except UsageError as error:
            return str(error)

    def preview(outcome: Question | str) -> None:
        prompt.remark = outcome if isinstance(outcome, str) else _SYNTAX
        if isinstance(outcome, Question) and outcome != work.question:
            loading.answer(work, outcome)

    def submit(text: str) -> None:
        def checked(progress: Progress) -> Question | str:
            progress("Searching", 0, 0)  # level: must first judge every document of a file
            return understood(text)

        work.jobs.start("search", checked, keep)

    def keep(outcome: Question | str) -> None:
        if isinstance(outcome, str):
            prompt.remark, work.footer.prompt = outcome, prompt
            return
        if outcome != began.question:
            work.earlier.append(began)
        preview(outcome)

    def cancel() -> None:
        work.jobs.cancel("search")
        if work.question != began.question:
            loading.answer(work, began.question, began.spot)

    prompt = work.ask("/", submit, began.question.filters.query, _SYNTAX)
    prompt.change = lambda text: work.jobs.start("search", lambda _: understood(text), preview, delay=_TYPING_PAUSE)
    prompt.cancel = cancel


@command(_GROUP, "Filter by medical level", "L")
def choose_level(work: Workspace) -> None:
    choices = [
        ("", "Everything"),
        ("medical", "Medical, at any level"),
        *((name, name.capitalize()) for name in LEVELS),
    ]
    current = next(iter(work.question.filters.levels), "")
    choose(work, "Level", choices, current, lambda level: set_filters(work, levels=(level,) if level else ()))


@command(_GROUP, "Only this document's source")
def only_this_source(work: Workspace) -> None:
    document = work.browser.documents.current
    if not (document and document.source):
        raise UsageError("Choose a document that names its source first.")
    add_to_query(work, f"source:{quoted(document.source)}")


@command(_GROUP, "Starred items", "*")
def show_starred(work: Workspace) -> None:
    filters = Filters(query=STARRED, tz=work.question.filters.tz)
    loading.narrow(work, replace(work.question, view="today", filters=filters))


def ask_date(work: Workspace, end: str) -> None:
    current = str(getattr(work.question.filters, end) or "")
    remark = "A date such as 2024-03-05, or a span back such as 3d; empty for no limit."
    work.ask(end.capitalize(), lambda text: set_filters(work, **{end: text or None}), current, remark)


command(_GROUP, "Since: the period to score")(partial(ask_date, end="since"))
command(_GROUP, "Until: use nothing later")(partial(ask_date, end="until"))


@command(_GROUP, "Clear all filters", "X")
def clear_filters(work: Workspace) -> None:
    set_filters(work, query="", levels=(), sources=(), mesh=(), since=None, until=None)


@command(_GROUP, "Save this search")
def save_search(work: Workspace) -> None:
    if not (query := work.question.filters.query):
        raise UsageError("There is no search to save; press / and type one.")
    work.ask("Save the search as", lambda name: work.say(work.desk.save_search(name, query).said + "."), query)


@command(_GROUP, "Saved searches", "'")
def saved_searches(work: Workspace) -> None:
    def remove(name: str) -> None:
        work.say(work.desk.remove_search(name).said + ". u undoes it.")
        saved_searches(work)

    searches = work.desk.library.saved_searches()
    items = [
        Item(
            [(name, "strong"), (f"  {query}" * (query != name), "muted")],
            partial(loading.narrow, work, with_query(work.question, query)),
            {"d": partial(remove, name)},
        )
        for name, query in searches.items()
    ]
    hints = [("Enter", "search"), ("s", "save this one"), ("d", "delete")]
    items = items or [paragraph("None yet. Search with /, then come here and press s.")]
    work.show(Sheet("Saved searches", items, hints, {"s": partial(save_search, work)}))
