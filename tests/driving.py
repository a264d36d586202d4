"""Driving the real app by keys, and reading its screen."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from textual import events

from upwell.corpus import Corpus
from upwell.document import Date, Document, Precision
from upwell.scoring import Scoring
from upwell.settings import Settings
from upwell_tui.app import UpwellApp
from upwell_tui.model.origin import Origin, library_origin
from upwell_tui.model.question import Question

TERMS = Question("terms", scoring=Scoring("likelihood", "1d", 7))
_ROUTINE = ("Council debates parking", "Harbour dredging resumes", "School choir tours", "Market prices steady")
_OUTBREAK = ("Cholera closes wells", "Cholera cases climb", "Wells tested for cholera", "Clinics treat cholera")


def stream():
    """Thirty quiet days of March 2024, with cholera on the 20th and 21st. Levels are set, so no model decides them."""
    told = [(day, title, "non-medical") for day in range(30) for title in _ROUTINE]
    told += [(day, title, "general") for day in (19, 19, 20) for title in _OUTBREAK]
    return [
        Document(
            id=str(number),
            title=f"{title} in ward{number}",
            text=f"Report r{number}a r{number}b r{number}c r{number}d from the town. {title}, officials said.",
            date=Date(datetime(2024, 3, 1, tzinfo=UTC) + timedelta(days=day), Precision.DAY),
            source=("Alder Post", "Birch Herald", "Cedar Wire")[number % 3],
            url=f"https://example.org/{number}",
            corrected_level=level,
        )
        for number, (day, title, level) in enumerate(told)
    ]


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.work = app, pilot, app.workspace
        self.browser = app.workspace.browser

    async def settle(self):
        async with asyncio.timeout(60):
            while self.work.jobs and self.app.is_running and not self.app.return_value:
                await asyncio.sleep(0.005)
        await self.pilot.pause(0)

    async def send(self, *keys):
        """All at once, as over a slow link. A key is one character, or a name such as "enter"."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await handled.wait()

    async def press(self, *keys):
        for key in keys:
            await self.send(key)
            await self.settle()

    async def enter(self, text):
        await self.send(*text, "enter")
        await self.settle()

    async def run(self, title):
        await self.enter(":" + title)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def labels(self):
        return [topic.label for topic in self.browser.topics.topics]

    @property
    def titles(self):
        documents = self.browser.documents
        return [document.title for document in documents.selection.corpus.documents(documents.listed)]

    @property
    def document(self):
        return self.browser.documents.current


@asynccontextmanager
async def using(documents=None, question=None, size=(80, 24), origin=None, **settings):
    """Without documents or an origin, the library."""
    if documents is not None:
        origin = Origin("Test", lambda *_: Corpus.from_documents(documents))
    app = UpwellApp(origin or library_origin(None), question or Question(), Settings(**settings))
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.settle()
        yield user
