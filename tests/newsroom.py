"""An invented stream of routine news with outbreaks planted in it, and a clock that the test moves."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count, product

from upwell.corpus import Corpus
from upwell.document import Date, Document, Precision
from upwell.triage.desk import Desk

START = datetime(2024, 3, 4, 7, tzinfo=UTC)
OUTLETS = ("Alder Post", "Birch Herald", "Cedar Wire", "Damson Times")
_WORDS = ["".join(parts) for parts in product(("ba", "de", "ki", "lo", "mu"), ("ran", "tel", "vik", "nom"), "aeiou")]


class Newsroom:
    def __init__(self, library=None):
        self.library, self.now = library, START
        self._random, self._ids = random.Random(1), count(1)

    def clock(self):
        return self.now

    def wait(self, **span):
        self.now += timedelta(**span)

    def item(self, lead="", source=None, hours_old=3, **fields):
        number = next(self._ids)
        return Document(
            id=f"item-{number}",
            title=" ".join([lead, *self._random.sample(_WORDS, 7)]).strip(),
            date=Date(self.now - timedelta(hours=hours_old), Precision.TIME),
            source=source or OUTLETS[number % len(OUTLETS)],
            url=f"https://example.org/{number}",
            **fields,
        )

    def items(self, how_many, lead="", **fields):
        return [self.item(lead, **fields) for _ in range(how_many)]

    def copy_of(self, document, source):
        twin = self.item(source=source)
        twin.title = document.title
        return twin

    def deliver(self, *documents):
        """Returns their numbers."""
        self.library.intake(self.now).store(documents)
        return [self.library.numbers_for_id(document.id)[-1] for document in documents]

    def routine(self, days, read=True):
        """Stored at once, and ending now."""
        ages = range(days * 24 - 21, 0, -24)
        self.library.intake(self.now).store(d for age in ages for d in self.items(16, hours_old=age, read=read))

    def desk(self):
        return Desk(Corpus.from_library(self.library), clock=self.clock)
