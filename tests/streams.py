"""Invented streams with known contents, for testing what is found in them."""

import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from upwell.corpus import Corpus
from upwell.corpus.stories import find_stories
from upwell.document import Date, Document, Precision
from upwell.filters import Filters

START = datetime(2021, 1, 4, tzinfo=UTC)  # a Monday
SOURCES = tuple(f"outlet {letter}" for letter in "abcdef")
_rng = random.Random(0)
VOCABULARY = sorted(
    {"".join(_rng.choice("bdfgklmnprtvz") + _rng.choice("aeiou") for _ in range(3)) for _ in range(3000)}
)
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))


def day(number):
    return (START + timedelta(days=number)).date().isoformat()


def dated(title, day=0, text="", source="wire", precision=Precision.TIME, **fields):
    moment = START + timedelta(days=day, hours=12 if precision == Precision.TIME else 0)
    return Document(title=title, text=text, date=Date(moment, precision), source=source, **fields)


class Stream:
    """Steady filler from several outlets, into which events and faults are planted."""

    def __init__(self, days=120, daily=30, sources=SOURCES, seed=1):
        self.rng, self.sources, self.documents = random.Random(seed), sources, []
        for number in range(days):
            self.add(number, int(daily) + (self.rng.random() < daily % 1))

    def words(self, count):
        return self.rng.choices(VOCABULARY, cum_weights=_ZIPF, k=count)

    def add(self, day, count, *planted, source=None, ending="", **fields):
        for _ in range(count):
            words = self.words(9)
            for term in planted:
                words.insert(self.rng.randrange(len(words)), term)
            outlet = source or self.rng.choice(self.sources)
            title = " ".join(words) + ending
            self.documents.append(dated(title, day, source=outlet, id=str(len(self.documents)), **fields))
        return self

    def corpus(self):
        return Corpus.from_documents(sorted(self.documents, key=lambda document: document.date))

    def stories(self, sensitivity="normal", fading=False, **filters):
        found = find_stories(self.corpus().select(Filters(**filters)), top=0, sensitivity=sensitivity, fading=fading)
        return [story.row(found.timeline) for story in found.stories]

    def alerts(self, **options):
        return [story for story in self.stories(**options) if story["alert"]]


def about(term, stories):
    return [story for story in stories if term in " ".join(story["terms"]).split()]
