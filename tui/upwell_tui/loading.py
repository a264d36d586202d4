"""Opening the documents, answering a question about them, and taking in what arrives meanwhile."""

from dataclasses import dataclass, replace

import numpy as np

from upwell.corpus import Corpus
from upwell.library import Rule
from upwell.progress import Progress
from upwell.triage.desk import Desk
from upwell.triage.status import status_of
from upwell_tui.charts import load_plotext
from upwell_tui.layout import DOCUMENTS
from upwell_tui.model.answers import Answers
from upwell_tui.model.marks import Marks
from upwell_tui.model.origin import Origin
from upwell_tui.model.place import Place, Spot, saved_place
from upwell_tui.model.question import Question
from upwell_tui.model.topics import Listing
from upwell_tui.model.views import Completion, first_view
from upwell_tui.widgets.dialog import Effect
from upwell_tui.workspace import Workspace

_AFTER_A_REPAINT = 0.06  # seconds; scoring and imports would otherwise hold up the rows that are ready
_MOST_STEPS_BACK = 50


@dataclass(frozen=True)
class _Opened:
    desk: Desk
    answers: Answers
    marks: Marks
    revision: int
    spot: Spot
    answer: tuple[Listing, Completion]


def open_origin(work: Workspace, origin: Origin, asked: Question, if_empty: Effect) -> None:
    reports: list[str] = []

    def read(progress: Progress) -> _Opened:
        progress("Opening", 0, 0)
        desk = Desk(origin.open(progress, reports.append), tz=asked.filters.tz)
        revision = desk.library.outside_revision()
        place = Place(asked) if desk.arrive() else saved_place(desk, asked)
        question = replace(place.question, view=place.question.view or first_view(desk))
        answers = Answers(desk)
        return _Opened(desk, answers, Marks(desk), revision, place.spot, answers.to(question))

    def opened(result: _Opened) -> None:
        work.jobs.cancel_all()
        work.origin, work.opened, work.browser.marks = origin, result.desk, result.marks
        work.revision, work.status = result.revision, status_of(result.desk.library)
        work.kept, work.earlier, work.unseen = result.answers, [], set()
        work.rules = _rules(work)
        _show_quick(work, result.answer, result.spot)
        work.jobs.start("charts", lambda _: load_plotext(), lambda _: _allow_charts(work), delay=_AFTER_A_REPAINT)
        if reports:
            work.say(" ".join(reports))
        if not len(result.desk.corpus) and not work.status.subscriptions:
            if_empty()

    if not work.is_ready:
        work.browser.topics.notice = "Opening…"
    work.jobs.start("open", read, opened)


def _allow_charts(work: Workspace) -> None:
    work.browser.profile.can_chart = work.browser.related.can_chart = True


def answer(work: Workspace, question: Question, spot: Spot | None = None) -> None:
    """Show the documents at once, and the ranking when it comes."""
    answers, work.question = work.answers, question

    def listed(progress: Progress) -> tuple[Listing, Completion]:
        progress("Finding the documents", 0, 0)
        return answers.to(question)

    work.jobs.cancel("ranking")
    work.jobs.start("listing", listed, lambda found: _show_quick(work, found, spot))


def narrow(work: Workspace, question: Question) -> None:
    """As `answer`, but Esc comes back."""
    work.earlier = [*work.earlier[-_MOST_STEPS_BACK:], work.place]
    answer(work, question)


def rescore(work: Workspace, question: Question | None = None) -> None:
    """Keep what is on screen, and the place in it, until the whole answer is ready. Without a question, the same one
    is asked again, and rows stay put."""
    is_same = question is None and not work.jobs.has_any("listing", "ranking")
    if question is None:
        work.kept, work.rules = None, _rules(work)
    answers, asked = work.answers, question or work.question
    work.question = asked

    def ranked(listing: Listing) -> None:
        spot, work.awaited = work.awaited or work.browser.spot, None
        work.browser.show(listing, spot, keeps_order=is_same)

    work.jobs.cancel("listing")
    work.jobs.start("ranking", lambda progress: answers.to(asked)[1](progress), ranked)


def _show_quick(work: Workspace, found: tuple[Listing, Completion], spot: Spot | None) -> None:
    (listing, complete), browser = found, work.browser
    work.question, work.awaited = listing.question, spot or Spot()
    browser.show(listing, work.awaited)

    def ranked(ranking: Listing) -> None:
        spot, work.awaited = work.awaited, None
        if ranking is listing:
            return
        if spot is None and browser.active != DOCUMENTS and listing.question.view != "today":
            spot = Spot(pane=browser.active)
        browser.show(ranking, spot or browser.spot)

    work.jobs.start("ranking", complete, ranked, delay=_AFTER_A_REPAINT)


def give_up(work: Workspace) -> None:
    """After a failure or a cancellation: unless an answer is still coming, the question is the one on screen."""
    if not work.jobs.has_any("listing", "ranking"):
        work.question = work.browser.listing.question
        if work.browser.topics.notice.endswith("…"):
            work.browser.topics.notice = "Ranking was stopped; choose the view again to finish it."


def look_for_changes(work: Workspace) -> None:
    """Cheap, and draws nothing, unless another process has written to the library or a mute has run out."""
    if not work.is_ready or work.jobs.has_any("open", "refresh", "listing", "ranking"):
        return
    if work.desk.library.outside_revision() != work.revision:
        refresh(work, is_news=True)
    elif _rules(work) != work.rules:
        work.say("A mute has run out, so what it hid is back.")
        rescore(work)


def _rules(work: Workspace) -> list[Rule]:
    return work.desk.library.rules(work.desk.clock())


def refresh(work: Workspace, *, is_news: bool = False) -> None:
    """`is_news` when another process did the fetching, so that the user has not been told of it."""
    desk, old = work.desk, work.desk.corpus
    work.revision = desk.library.outside_revision()

    def taken_in(corpus: Corpus) -> None:
        known = len(work.browser.marks.unread)
        desk.corpus, work.status = corpus, status_of(desk.library)
        work.browser.marks = Marks(desk, known)
        arrived = np.flatnonzero(work.browser.marks.unread[known:]) + known
        if len(old) and len(arrived):
            work.unseen.update(arrived.tolist())
            if is_news and not (work.footer.message and work.footer.link):
                work.say(f"{len(arrived):,} new; they are at the ends of their lists.")
        rescore(work)

    work.jobs.start("refresh", lambda progress: old.refreshed(progress=progress, isolate=True), taken_in)
