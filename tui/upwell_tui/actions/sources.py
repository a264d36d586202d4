"""Adding sources, fetching them, and their health."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from upwell.collecting.health import Health, source_health
from upwell.collecting.wording import fetch_summary
from upwell.errors import UpwellError, UsageError
from upwell.filters import Filters
from upwell.library import Library
from upwell.progress import Progress
from upwell.text.plurals import counted
from upwell_tui import loading
from upwell_tui.actions.registry import command
from upwell_tui.look.lines import fit
from upwell_tui.look.wording import when
from upwell_tui.model.origin import Origin, demo_origin, library_origin
from upwell_tui.model.question import Question
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import Workspace

if TYPE_CHECKING:
    from upwell.collecting.adding import Added

_GROUP = "Sources"
_STATUS_ROLES = {"ok": "good", "new": "muted", "failing": "alert", "gone": "alert"}


def _library(work: Workspace) -> Library:
    if not work.desk.corpus.is_library:
        raise UsageError(
            'Sources belong to your library, and this is not it; choose "Open your library" after pressing :.'
        )
    return work.desk.library


def _collect(work: Workspace, collect: Callable[[Progress], str]) -> None:
    """One at a time, since a second would cancel the first."""
    if "collect" in work.jobs:
        raise UsageError("A fetch is under way; wait for it, or cancel it with Esc.")

    def attempt(progress: Progress) -> tuple[str, str]:
        try:
            return collect(progress), ""
        except UpwellError as error:
            return str(error), "alert"

    def collected(outcome: tuple[str, str]) -> None:
        work.say(*outcome)
        loading.refresh(work)

    work.say("Fetching in the background…")
    work.jobs.start("collect", attempt, collected)


def _fetched(library: Library, work: Workspace, progress: Progress, only: int | None = None) -> str:
    from upwell.collecting.fetching import fetch

    is_retry = only is not None
    outcomes = fetch(library, work.settings, force=is_retry, only=None if only is None else [only], progress=progress)
    return fetch_summary(outcomes) if outcomes else "No source is due yet; F lists them, and can fetch one at once."


def _add(work: Workspace, add: Callable[[Library, Progress], "Added"]) -> None:
    library = _library(work)

    def collect(progress: Progress) -> str:
        added = add(library, progress)
        fetched = [_fetched(library, work, progress)] if added.needs_fetch else []
        return " ".join([added.summary, *added.warnings, *fetched])

    _collect(work, collect)


def _ways_to_add(work: Workspace) -> list[Item]:
    from upwell.collecting import adding

    def target(text: str) -> None:
        if text in ("", "-"):
            raise UsageError("Give the path of a file or folder, or an http or https address.")
        path = str(Path.home() / text[2:]) if text.startswith("~/") else text
        _add(work, lambda library, progress: adding.add(library, path, work.settings, progress=progress))

    def search(query: str) -> None:
        _add(work, lambda library, progress: adding.add_search(library, query, work.settings, progress=progress))

    return [
        Item([("Add a file, a folder or the URL of a feed", "")], partial(work.ask, "File or URL", target)),
        Item([("Follow a PubMed search", "")], partial(work.ask, "PubMed search", search)),
        Item(
            [("Subscribe to the starter feeds", ""), ("  health news and outbreak reports", "muted")],
            partial(_add, work, lambda library, _: adding.add_starter_feeds(library)),
        ),
    ]


def welcome(work: Workspace) -> None:
    demo = Item([("Try the demo", ""), ("  invented news; nothing is saved", "muted")], partial(open_demo, work))
    opening = paragraph("Upwell shows what is rising in a stream of text. Your library is empty.")
    work.show(Sheet("Welcome", [opening, paragraph(), demo, *_ways_to_add(work)], [("Enter", "choose")]))


@command(_GROUP, "Add a file, feed or PubMed search", "a")
def add_source(work: Workspace) -> None:
    _library(work)
    work.show(Sheet("Add", _ways_to_add(work), [("Enter", "choose")]))


@command(_GROUP, "Refresh: fetch in the background", "R")
def fetch_now(work: Workspace) -> None:
    library = _library(work)
    if not library.subscriptions():
        raise UsageError("There is nothing to fetch; press a to add a feed or a PubMed search.")
    _collect(work, partial(_fetched, library, work))


@command(_GROUP, "Source health", "F")
def show_health(work: Workspace) -> None:
    library, now, zone = _library(work), work.desk.clock(), work.browser.listing.selection.zone

    def unsubscribe(source: Health) -> None:
        library.unsubscribe(source.number)
        work.say(f"Unsubscribed from {source.name}; its documents stay.")
        loading.refresh(work)

    def confirm(source: Health) -> None:
        choices = [
            Item([("Keep it", "")], partial(show_health, work)),
            Item([("Unsubscribe", "")], partial(unsubscribe, source)),
        ]
        work.show(Sheet("Unsubscribe?", [paragraph(source.name, "strong"), paragraph(source.url, "muted"), *choices]))

    items = []
    for source in sorted(source_health(library), key=lambda source: not source.error):
        line = [(f"{source.status:<8}", _STATUS_ROLES[source.status]), *fit([(source.name, "strong")], 32)]
        line.append((f"{counted(source.documents, 'item'):>13}  {when(source.last_success, now, zone):>12}", "muted"))
        retry = partial(_collect, work, partial(_fetched, library, work, only=source.number))
        items.append(Item(line, retry, {"d": partial(confirm, source)}))
        if source.error:
            items.append(Item([(" " * 8 + source.error, "muted")], indent=8))
    hints = [("Enter", "fetch now"), ("a", "add"), ("d", "unsubscribe"), ("R", "refresh all")]
    keys = {"a": partial(add_source, work), "R": partial(fetch_now, work)}
    work.show(Sheet("Sources, and when each last worked", items or [paragraph("No subscriptions yet.")], hints, keys))


def _switch(work: Workspace, origin: Origin) -> None:
    loading.open_origin(work, origin, Question(filters=Filters(tz=work.question.filters.tz)), partial(welcome, work))


@command(_GROUP, "Open the demo")
def open_demo(work: Workspace) -> None:
    if work.desk.corpus.is_library:
        work.library_folder = work.desk.library.folder
    _switch(work, demo_origin())


@command(_GROUP, "Open your library")
def open_library(work: Workspace) -> None:
    _switch(work, work.origin if work.desk.corpus.is_library else library_origin(work.library_folder))
