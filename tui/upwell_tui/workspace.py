"""Everything that a command can act on: the documents, the panes, the bars and the dialog."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from textual.app import App
from textual.geometry import Region, Size

from upwell.library import Rule
from upwell.settings import Settings
from upwell.triage.desk import Desk
from upwell.triage.status import Status
from upwell_tui.browser import Browser
from upwell_tui.jobs import Jobs
from upwell_tui.layout import arrange, is_roomy
from upwell_tui.look.lines import Line, joined
from upwell_tui.look.wording import when
from upwell_tui.model.answers import Answers
from upwell_tui.model.origin import Origin
from upwell_tui.model.place import Place, Spot
from upwell_tui.model.question import Question
from upwell_tui.widgets.bars import Footer, Header, Prompt
from upwell_tui.widgets.canvas import Canvas, Look
from upwell_tui.widgets.dialog import Dialog, Sheet
from upwell_tui.widgets.display import Display
from upwell_tui.widgets.editor import Editor

AWAITED = ("open", "search", "listing", "export")  # the jobs that keys wait for


class Workspace:
    def __init__(
        self, app: App[Any], origin: Origin, question: Question, settings: Settings, look: Look, display: Display
    ) -> None:
        self.app, self.origin, self.question, self.settings, self.look = app, origin, question, settings, look
        self.display, self.jobs = display, Jobs(app.post_message)
        self.browser = Browser(look, self.jobs)
        self.header, self.footer, self.dialog = Header(look), Footer(look), Dialog(look)
        self.opened: Desk | None = None
        self.kept: Answers | None = None
        self.status = Status(0, None, [])
        self.earlier: list[Place] = []  # before each filter, for Esc
        self.awaited: Spot | None = None  # where to go once the ranking comes, unless the user moves first
        self.unseen: set[int] = set()  # numbers that arrived in the background and have not been drawn
        self.revision = 0  # of the library, when last looked at
        self.rules: list[Rule] = []  # the mutes and watches that the listing obeys
        self.typed_ahead: deque[Callable[[], object]] = deque()
        self.library_folder: Path | None = None  # to come back to from the demo

    @property
    def desk(self) -> Desk:
        assert self.opened
        return self.opened

    @property
    def answers(self) -> Answers:
        self.kept = self.kept or Answers(self.desk)
        return self.kept

    @property
    def is_ready(self) -> bool:
        return self.browser.topics.listing is not None

    @property
    def can_take_keys(self) -> bool:
        """Not until the list just asked for is there: a mark would fall on the old one, and Q would lose an export."""
        is_typing = self.footer.prompt or self.dialog.sheet
        return bool(is_typing) or not self.is_ready or not self.jobs.has_any(*AWAITED)

    @property
    def canvases(self) -> tuple[Canvas, ...]:
        return (*self.browser.panes, self.header, self.footer, self.dialog)

    @property
    def place(self) -> Place:
        return Place(self.browser.listing.question, self.awaited or self.browser.spot)

    def say(self, message: str, role: str = "", link: str = "") -> None:
        """It stays until the next key."""
        self.footer.message, self.footer.link = [(message, role)], link

    def ask(self, label: str, submit: Callable[[str], object], text: str = "", remark: str = "") -> Prompt:
        self.footer.prompt = Prompt(label, Editor(text), submit, remark=remark)
        return self.footer.prompt

    def show(self, sheet: Sheet) -> None:
        self.dialog.open(sheet)

    def paint(self, size: Size) -> None:
        browser, (width, height) = self.browser, size
        browser.prepare()
        browser.topics.view = self.question.view
        is_reading = browser.documents.reader is not None
        self.header.subject, self.header.status = self._subject(), self._status()
        self.footer.hints = browser.panes[browser.active].hints()
        self.footer.progress = self.jobs.progress

        area = Region(0, 1, width, max(height - 2, 0))
        places = arrange(
            area,
            browser.active,
            is_zoomed=browser.is_zoomed or not self.is_ready,
            is_reading=is_reading,
            topic_rows=browser.topics.count,
            notice_lines=len(browser.topics.notice_lines(width)),
        )
        for pane in browser.panes:
            pane.is_boxed = is_roomy(area)
        footer_lines = min(len(self.footer.lines(width)), height)
        places += [Region(0, 0, width, 1), Region(0, height - footer_lines, width, footer_lines)]
        for canvas, place in zip(self.canvases, [*places, self.dialog.region_within(width, height)], strict=True):
            canvas.place = place
        self.display.show(self.canvases, size, browser.lagging)

        drawn = browser.documents.drawn
        self.unseen.difference_update(browser.documents.numbers[drawn.start : drawn.stop].tolist())
        browser.judge_shown()

    def _subject(self) -> Line:
        filters = " ".join(self.question.filters_in_words())
        is_named = not (filters and self.desk.corpus.is_library) if self.opened else True
        return joined([[(self.origin.title * is_named, "strong")], [(filters, "match")]], ("  ", ""))

    def _status(self) -> Line:
        if not self.is_ready:
            return []
        selection, status = self.browser.listing.selection, self.status
        unread = np.count_nonzero(self.browser.marks.unread_among(selection.corpus, selection.chosen))
        fetched = when(status.last_fetch, self.desk.clock(), selection.zone)
        return joined(
            [
                [(f"{unread:,} unread", "")],
                [(f"fetched {fetched}" * bool(status.subscriptions), "muted")],
                [(f"{len(status.failing)} failing" * bool(status.failing), "alert")],
            ]
        )
