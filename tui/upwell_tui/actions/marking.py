"""Reading, and marking what has been read."""

from functools import partial

import numpy as np

from upwell.arrays import Ints
from upwell.errors import UsageError
from upwell.filters import LEVELS
from upwell_tui import loading
from upwell_tui.actions.registry import choose, command
from upwell_tui.layout import DOCUMENTS, TOPICS
from upwell_tui.model.marks import UNKNOWN_LEVEL, Marks
from upwell_tui.model.topics import EVERYTHING
from upwell_tui.model.views import RANKING
from upwell_tui.panes.reader import Reader
from upwell_tui.workspace import Workspace

_GROUP = "Read and mark"


def read_current(work: Workspace) -> None:
    documents = work.browser.documents
    if (number := documents.number) is not None:
        work.browser.focus(DOCUMENTS)
        documents.reader = Reader()
        if work.browser.marks.unread[number]:
            _mark(work, [number], True)


def _mark(work: Workspace, numbers: list[int], is_read: bool) -> str:
    act = work.desk.mark_read(numbers, is_read)
    work.browser.marks.note_read([*numbers, *act.numbers], is_read)
    return act.said


def _go_to_unread(work: Workspace, step: int, *, from_here: bool = False) -> bool:
    """On through this list, then through the other topics, and round to the start."""
    browser, documents = work.browser, work.browser.documents
    marks, selection, topics = browser.marks, browser.listing.selection, browser.topics.topics
    unread = np.flatnonzero(marks.unread[documents.numbers])
    ahead = unread[(unread - documents.cursor.at) * step >= (0 if from_here else 1)]
    if not len(ahead):
        places = ((browser.topics.cursor.at + step * turn) % len(topics) for turn in range(1, len(topics) + 1))
        place = next((p for p in places if marks.unread_among(selection.corpus, topics[p].rows).any()), None)
        if place is None:
            return False
        browser.choose_topic(place)
        browser.choose_period(None)
        ahead = np.flatnonzero(marks.unread[documents.numbers])
    documents.cursor.at = int(ahead[0 if step > 0 else -1])
    return True


def to_unread(work: Workspace, step: int) -> None:
    was_reading = work.browser.documents.reader
    if not _go_to_unread(work, step, from_here=work.browser.active != DOCUMENTS):
        work.say("Nothing here is unread.")
    elif was_reading:
        read_current(work)
    else:
        work.browser.focus(DOCUMENTS)


@command(_GROUP, "Read on: the next page, or the next item", " ")
def read_on(work: Workspace) -> None:
    """Today passes over what has been read; the other views go through every document."""
    browser, documents = work.browser, work.browser.documents
    is_today = browser.listing.question.view == "today"
    if documents.reader and documents.reader.has_more:
        documents.reader.move(max(documents.reader.page - 2, 1))
    elif _go_to_unread(work, 1, from_here=not documents.reader) if is_today else _go_on(work):
        read_current(work)
    else:
        browser.focus(TOPICS)
        work.say("That was everything: nothing more to read here.", "good")


def _go_on(work: Workspace) -> bool:
    browser, documents = work.browser, work.browser.documents
    if documents.reader and documents.cursor.at + 1 < documents.count:
        documents.move(1)
        return True
    while documents.reader or not documents.count:
        if browser.topics.cursor.at + 1 >= browser.topics.count:
            return False
        browser.choose_topic(browser.topics.cursor.at + 1)
    return True


command(_GROUP, "Next unread", "n")(partial(to_unread, step=1))
command(_GROUP, "Previous unread", "p")(partial(to_unread, step=-1))


def _mark_many(work: Workspace, numbers: Ints, is_read: bool) -> None:
    """What arrived in the background is spared until it has been on screen, or the user has been told of it."""
    browser = work.browser
    is_stand_in = browser.active == TOPICS and browser.listing.notice == RANKING and "ranking" in work.jobs
    if is_stand_in and not work.question.filters.query:
        raise UsageError("The rows are still being ranked, so nothing was marked; try again when they show.")
    is_spared = np.isin(numbers, list(work.unseen)) & browser.marks.unread[numbers] & is_read
    spared = set(numbers[is_spared].tolist())
    said = _mark(work, numbers[~is_spared].tolist(), is_read)
    work.unseen -= spared
    work.say(said + f"; {len(spared):,} that just arrived stay unread" * bool(spared) + ". u undoes it.")


@command(_GROUP, "Toggle read: the document, or in pane 1 the whole story", "N")
def toggle_read(work: Workspace) -> None:
    browser, documents = work.browser, work.browser.documents
    if documents.number is None:
        work.say("There is no document to mark.")
    elif browser.active == DOCUMENTS:
        work.say(_mark(work, [documents.number], bool(browser.marks.unread[documents.number])) + ".")
    else:
        _mark_many(work, documents.numbers, bool(browser.marks.unread[documents.numbers].any()))


@command(_GROUP, "Mark the rows of this pane read", "A")
def mark_shown_read(work: Workspace) -> None:
    browser, listing = work.browser, work.browser.listing
    numbers = browser.documents.numbers
    if browser.active == TOPICS:
        # A ranking's last row is the whole library, which nobody means unless the cursor is on it.
        topics = [t for t in listing.topics if t.key != EVERYTHING or t is browser.topics.current]
        rows = np.concatenate([np.zeros(0, np.int64), *(topic.rows for topic in topics)])
        numbers = listing.selection.index.column("number")[rows]
    _mark_many(work, numbers, True)


@command(_GROUP, "Star the document, or unstar it", "s")
def toggle_star(work: Workspace) -> None:
    documents, marks = work.browser.documents, work.browser.marks
    if (number := documents.number) is None:
        work.say("There is no document to star.")
        return
    is_starred = not marks.starred[number]
    work.say(work.desk.star([number], is_starred).said + ".")
    marks.starred[work.browser.listing.selection.corpus.numbers(documents.copies(documents.cursor.at))] = is_starred


@command(_GROUP, "Undo", "u")
def undo(work: Workspace) -> None:
    act = work.desk.undo()
    work.say(f"{act.said}." if act else "Nothing to undo.")
    if act:
        _reload_marks(work)
        # A mute may have been undone, or items that Today no longer lists may be unread again.
        if not act.numbers or work.question.view == "today":
            loading.rescore(work)


def _reload_marks(work: Workspace) -> None:
    work.kept = None
    work.browser.marks = Marks(work.desk, len(work.browser.marks.unread))


@command(_GROUP, "Correct the document's medical level", "c")
def correct_level(work: Workspace) -> None:
    if (number := work.browser.documents.number) is None:
        work.say("There is no document to correct.")
        return

    def take(level: str) -> None:
        work.say(work.desk.correct_level([number], level).said + ".")
        work.jobs.cancel("levels")
        _reload_marks(work)

    level = work.browser.marks.levels[number]
    choices = [*((name, name.capitalize()) for name in LEVELS[:-1]), ("", "Withdraw my correction")]
    choose(work, "This document is", choices, "?" if level == UNKNOWN_LEVEL else LEVELS[level], take)
