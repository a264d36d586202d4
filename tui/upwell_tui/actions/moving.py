"""Moving within and between panes, drilling in, and coming back."""

from dataclasses import replace
from functools import partial

from upwell.text.query import quoted
from upwell_tui import loading
from upwell_tui.actions.filtering import add_to_query
from upwell_tui.actions.marking import read_current
from upwell_tui.actions.registry import command
from upwell_tui.actions.timing import step_in_time
from upwell_tui.layout import DOCUMENTS, PROFILE, RELATED, TOPICS
from upwell_tui.workspace import Workspace

_FAR = 1 << 40


def move(work: Workspace, step: int, *, is_pages: bool = False) -> None:
    browser, reader = work.browser, work.browser.documents.reader
    if reader:
        reader.move(step * max(reader.page - 1, 1) if is_pages else step)
    elif browser.active in (TOPICS, PROFILE):
        cursor = replace(browser.topics.cursor)
        cursor.move(step * cursor.page if is_pages else step, browser.topics.count)
        browser.pass_to_topic(cursor.at)
    else:
        pane = browser.related if browser.active == RELATED else browser.documents
        pane.move(step * pane.cursor.page if is_pages else step)


def sideways(work: Workspace, step: int) -> None:
    documents = work.browser.documents
    if work.browser.active == PROFILE:
        step_in_time(work, step)
    elif documents.reader and 0 <= documents.cursor.at + step < documents.count:
        documents.move(step)
        read_current(work)


def turn_pane(work: Workspace, step: int) -> None:
    work.browser.focus((work.browser.active + step) % 4)


def focus(work: Workspace, pane: int) -> None:
    work.browser.focus(pane)


command("Move", "Down", "j", "down")(partial(move, step=1))
command("Move", "Up", "k", "up")(partial(move, step=-1))
command("Move", "Top", "g", "home")(partial(move, step=-_FAR))
command("Move", "Bottom", "G", "end")(partial(move, step=_FAR))
command("Move", "Page down", "pagedown", "ctrl+d")(partial(move, step=1, is_pages=True))
command("Move", "Page up", "pageup", "ctrl+u")(partial(move, step=-1, is_pages=True))
command("Move", "Next document while reading; later in the profile", "l", "right")(partial(sideways, step=1))
command("Move", "Previous document while reading; earlier in the profile", "h", "left")(partial(sideways, step=-1))
command("Move", "Next pane", "tab")(partial(turn_pane, step=1))
command("Move", "Previous pane", "shift+tab")(partial(turn_pane, step=-1))
for _pane, _name in enumerate(("list", "related terms", "profile", "documents")):
    command("Move", f"Go to the {_name}", str(_pane + 1))(partial(focus, pane=_pane))


@command("Move", "Zoom the pane, or restore it", "z")
def zoom(work: Workspace) -> None:
    work.browser.is_zoomed = not work.browser.is_zoomed


@command("Move", "Open the row: its documents, the term, or the text", "enter")
def drill_in(work: Workspace) -> None:
    browser, topic = work.browser, work.browser.topics.current
    if browser.active == DOCUMENTS:
        read_current(work)
    elif browser.active == RELATED:
        if neighbour := browser.related.current:
            browser.trail.append((neighbour.topic, browser.related.cursor.at))
            browser.link()
    elif browser.active == TOPICS and topic and topic.terms and browser.listing.question.view == "characteristic":
        add_to_query(work, quoted(topic.label))
    else:
        browser.focus(DOCUMENTS)


def _step_back(work: Workspace) -> bool:
    browser = work.browser
    if browser.documents.reader:
        browser.documents.reader = None
    elif browser.is_zoomed:
        browser.is_zoomed = False
    elif browser.profile.period:
        browser.choose_period(None)
    elif browser.trail:
        browser.link(browser.trail.pop()[1])
    elif browser.active != TOPICS:
        browser.focus(TOPICS)
    else:
        return False
    return True


def cancel_work(work: Workspace) -> bool:
    if cancelled := work.jobs.cancel_shown():
        work.say("Cancelled.")
        if "collect" in cancelled:
            loading.refresh(work)
        loading.give_up(work)
    return bool(cancelled)


@command("Move", "Back; then cancel work; then take back a filter", "escape")
def back(work: Workspace) -> None:
    if not (_step_back(work) or cancel_work(work)) and work.earlier:
        place = work.earlier.pop()
        loading.answer(work, place.question, place.spot)


@command("App", "Back, then quit", "q")
def back_or_quit(work: Workspace) -> None:
    if not _step_back(work):
        leave(work)


@command("App", "Quit", "Q")
def leave(work: Workspace) -> None:
    work.jobs.cancel_all()
    work.typed_ahead.clear()
    try:
        work.place.save(work.desk.library)
        work.desk.leave()
    finally:
        work.app.exit()
