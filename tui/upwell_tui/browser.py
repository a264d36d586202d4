"""The four panes and the links between them: the first pane's row decides what the other three show."""

from dataclasses import replace

import numpy as np

from upwell.arrays import Ints
from upwell.text.query import Words, parse, sought_words
from upwell_tui.jobs import Jobs
from upwell_tui.layout import DOCUMENTS, RELATED, TOPICS
from upwell_tui.model.marks import UNKNOWN_LEVEL, Marks
from upwell_tui.model.neighbours import Neighbour, neighbours
from upwell_tui.model.place import Spot
from upwell_tui.model.topics import Listing, Topic, term_topics
from upwell_tui.panes.documents import DocumentsPane
from upwell_tui.panes.profile import ProfilePane
from upwell_tui.panes.reader import Reader
from upwell_tui.panes.related import RelatedPane
from upwell_tui.panes.topics import TopicsPane
from upwell_tui.widgets.canvas import Canvas, Look

_SETTLING_SECONDS = 0.12  # a held key passes over rows without starting work for each
_FOLLOWING_SECONDS = 0.045  # a little longer than the gap between a held key's repeats
_JUDGED_AHEAD, _MOST_HIGHLIGHTED = 30, 6


class Browser:
    def __init__(self, look: Look, jobs: Jobs) -> None:
        self.topics, self.related = TopicsPane(look), RelatedPane(look)
        self.profile, self.documents = ProfilePane(look), DocumentsPane(look)
        self.panes = (self.topics, self.related, self.profile, self.documents)
        self.active = TOPICS
        self.is_zoomed = False
        self.shows_overlays = False
        self.trail: list[tuple[Topic, int]] = []  # each term followed, and its place in the list that it came from
        self._jobs = jobs

    @property
    def listing(self) -> Listing:
        assert self.topics.listing
        return self.topics.listing

    @property
    def marks(self) -> Marks:
        assert self.topics.marks
        return self.topics.marks

    @marks.setter
    def marks(self, marks: Marks) -> None:
        self.topics.marks = self.documents.marks = marks

    @property
    def subject(self) -> Topic | None:
        return self.trail[-1][0] if self.trail else self.topics.current

    @property
    def spot(self) -> Spot:
        topic = self.topics.current
        return Spot(topic.key if topic else "", self.documents.number, self.active, bool(self.documents.reader))

    def show(self, listing: Listing, spot: Spot, *, keeps_order: bool = False) -> None:
        """With `keeps_order`, rows that were on screen stay where they were, and new ones go after them."""
        before, numbers, reader = self.spot, self.documents.numbers, self.documents.reader
        period, top, trail = self.profile.period, self.documents.cursor.top, self.trail
        if keeps_order and listing.question.view != "today":
            places = {topic.key: place for place, topic in enumerate(self.topics.topics)}
            listing = replace(listing, topics=sorted(listing.topics, key=lambda t: places.get(t.key, len(places))))
        self.topics.listing, self.topics.notice = listing, listing.notice
        otherwise = min(self.topics.cursor.at, max(len(listing.topics) - 1, 0)) if keeps_order else 0
        self.topics.cursor.at, self.active = _position_of(spot, listing, otherwise), spot.pane
        self.trail = _retraced(trail, listing) if keeps_order else []
        self.link()
        if keeps_order and self.spot.topic == before.topic:
            timeline = self.subject and self.subject.timeline
            self.choose_period(period if period and timeline and period[1] < len(timeline) else None)
            self._restore_order(numbers)
            self.documents.cursor.top = top
        for position in np.flatnonzero(self.documents.numbers == spot.document).tolist():
            self.documents.cursor.at = position
            if spot.is_reading:
                self.documents.reader = reader if reader and before.document == spot.document else Reader()

    def _restore_order(self, earlier: Ints) -> None:
        documents = self.documents
        places = np.full(len(self.marks.unread), len(earlier))
        known = earlier < len(places)
        places[earlier[known]] = np.flatnonzero(known)
        rows = documents.listed[np.argsort(places[documents.numbers], kind="stable")]
        documents.show(self.listing.selection, rows, documents.sought)

    def choose_topic(self, position: int) -> None:
        if position != self.topics.cursor.at or self.trail:
            self.topics.cursor.at, self.trail = position, []
            self.link()

    def pass_to_topic(self, position: int) -> None:
        """The cursor is drawn at once. The other panes, which cost far more time and bytes, follow when it rests."""
        self.choose_topic(position)
        if self.active == TOPICS:
            self._jobs.start("follow", lambda _: None, lambda _: None, delay=_FOLLOWING_SECONDS)

    @property
    def lagging(self) -> tuple[Canvas, ...]:
        """The panes that stay as last drawn, for the moment."""
        return self.panes[RELATED:] if "follow" in self._jobs and self.active == TOPICS else ()

    def link(self, related_at: int = 0) -> None:
        self.topics.followed = tuple(topic.label for topic, _ in self.trail)
        self.profile.topic, self.profile.window = self.subject, self.listing.window
        self.choose_period(None)
        self.relate(related_at)

    def choose_period(self, period: tuple[int, int] | None) -> None:
        selection, subject = self.listing.selection, self.subject
        self.profile.period = period
        query = selection.filters.query
        sought = [Words(term.text) for term in subject.terms[:_MOST_HIGHLIGHTED]] if subject else []
        sought += sought_words(parse(query)) if query.strip() else []
        rows = subject.documents(selection, period) if subject else np.zeros(0, np.int64)
        self.documents.show(selection, rows, tuple(sought))
        self.documents.notice = "No documents in this period." if subject and not len(rows) else ""
        if self.listing.question.view == "today" and len(rows):
            self.documents.cursor.at = int(self.marks.unread[self.documents.numbers].argmax())

    def relate(self, at: int = 0) -> None:
        selection, subject, in_time = self.listing.selection, self.subject, self.related.in_time
        self._jobs.cancel("related")
        if not (subject and subject.terms):
            self.related.show([], "Choose a story or a term to see what goes with it.")
            return

        def arrived(found: tuple[list[Neighbour], str]) -> None:
            self.related.show(*found)
            self.related.move(at)

        self.related.show([], "…")
        self._jobs.start(
            "related",
            lambda progress: neighbours(selection, subject, in_time, progress),
            arrived,
            delay=_SETTLING_SECONDS,
        )

    def focus(self, pane: int) -> None:
        self.active = pane
        if pane != DOCUMENTS:
            self.documents.reader = None

    def prepare(self) -> None:
        """Settle what depends on the focus, before drawing."""
        for number, pane in enumerate(self.panes):
            pane.is_active = number == self.active
        nearest = [neighbour.topic for neighbour in self.related.neighbours[:3]] if self.shows_overlays else []
        here = self.related.current if self.active == RELATED else None
        self.profile.overlays = [here.topic] if here else nearest

    def judge_shown(self) -> None:
        """Find the levels of the documents just drawn, and of some beyond them."""
        documents, drawn = self.documents, self.documents.drawn
        if not drawn or "levels" in self._jobs:
            return
        levels, corpus = self.marks.levels, self.listing.selection.corpus
        if (levels[documents.numbers[drawn.start : drawn.stop]] == UNKNOWN_LEVEL).any():
            ahead = slice(drawn.start, drawn.stop + _JUDGED_AHEAD)
            rows, numbers = documents.listed[ahead], documents.numbers[ahead]
            self._jobs.start(
                "levels",
                lambda _: corpus.levels(rows),
                lambda found: levels.put(numbers, found),
                delay=_SETTLING_SECONDS,
            )


def _position_of(spot: Spot, listing: Listing, otherwise: int) -> int:
    """The same topic, unless the document in hand has moved to another."""
    numbers = listing.selection.index.column("number")
    same = [place for place, topic in enumerate(listing.topics) if topic.key == spot.topic]
    if spot.document is None or (same and (spot.pane != DOCUMENTS or listing.question.view != "today")):
        return same[0] if same else otherwise
    holding = [place for place, topic in enumerate(listing.topics) if spot.document in numbers[topic.rows]]
    return next(iter([place for place in same if place in holding] + holding + same), otherwise)


def _retraced(trail: list[tuple[Topic, int]], listing: Listing) -> list[tuple[Topic, int]]:
    topics = term_topics(listing.selection, listing.timeline, [topic.terms[0] for topic, _ in trail])
    return [(topic, at) for topic, (_, at) in zip(topics, trail, strict=True)]
