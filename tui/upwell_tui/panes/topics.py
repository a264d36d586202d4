"""Pane 1: the stories, terms or groups of the view."""

from functools import lru_cache

import numpy as np

from upwell.index.timeline import Timeline
from upwell.scoring import BURST
from upwell.text.finding import spans
from upwell.text.query import Words
from upwell_tui.charts import spark
from upwell_tui.look.highlights import marked
from upwell_tui.look.lines import Line, cut, fit, joined, width_of
from upwell_tui.look.wording import amount, bin_name
from upwell_tui.model.marks import Marks
from upwell_tui.model.question import ORDERS, VIEWS
from upwell_tui.model.topics import Listing, Topic
from upwell_tui.widgets.pane import ListPane

_SIGNS = {"alert": ("! ", "alert"), "watch": ("w ", "other")}
_WIDE, _TALL = 100, 18


class TopicsPane(ListPane):
    NUMBER = 1
    HELP = (
        'The rows of the view. "14 vs 0.4" is documents seen against documents expected, ! marks an alert, w a '
        "watch, and ● the unread documents. The tallest cell of a sparkline is its peak."
    )
    HINTS = (("Enter", "open"), ("Space", "read"), ("/", "search"), ("x", "explain"), ("v", "view"), (":", "commands"))

    listing: Listing | None = None
    marks: Marks | None = None
    view = ""  # the one asked for, which may be ahead of the listing
    followed: tuple[str, ...] = ()

    @property
    def topics(self) -> list[Topic]:
        return self.listing.topics if self.listing else []

    @property
    def count(self) -> int:
        return len(self.topics)

    @property
    def current(self) -> Topic | None:
        return self.topics[self.cursor.at] if self.topics else None

    def title(self, width: int) -> Line:
        role = "key" if self.is_active else "strong"
        if width < 70 or self.place.height == 1:
            return [(f" {self.view.capitalize()}", role)]
        tabs = ((f"[{v.capitalize()}]", role) if v == self.view else (f" {v.capitalize()} ", "muted") for v in VIEWS)
        return [(" ", ""), *tabs]

    def hints(self) -> tuple[tuple[str, str], ...]:
        if not self.listing:
            return (("q", "quit"),)
        if not self.current:
            return (("a", "add a source"), ("X", "clear filters"), (":", "commands"), ("q", "quit"))
        if self.view == "characteristic" and self.current.terms:
            return (("Enter", "narrow"), *self.HINTS[1:])
        return self.HINTS

    def remark(self) -> Line:
        if not self.listing:
            return []
        question, timeline, window = self.listing.question, self.listing.timeline, self.listing.window
        is_scored = question.view in ("terms", "groups") and question.scoring.statistic != BURST
        settings = [
            question.scoring.statistic * is_scored,
            f"{timeline.width}{f' w{window}' if window else ''}" if timeline else "",
            question.order * (question.order != ORDERS[0] and question.view != "today"),
        ]
        told = joined([(text, "muted")] for text in settings)
        whole, width = joined([told, self.position()]), self.place.width
        return whole if width_of(whole + self.title(width)) + 9 <= width else told

    def summary(self, width: int) -> Line:
        if not (topic := self.current):
            return [(self.notice, "muted")]
        steps = [topic.label if self.followed else topic.headline or topic.label, *self.followed]
        share = max(width // len(steps) - 3, 8) if self.followed else width
        return joined((cut(self.look.spelled([(step, "")]), share) for step in steps), (" › ", "key"))

    def row_height(self, width: int, height: int) -> int:
        is_tall = height >= min(_TALL, 2 * self.count + bool(self.notice))
        return 2 if width >= _WIDE and is_tall and any(topic.story for topic in self.topics) else 1

    def body(self, width: int, height: int) -> list[Line]:
        topic = self.current
        if not topic or height < 3:
            return super().body(width, height)
        lines = super().body(width, height - 1)
        return [*lines, *[[]] * (height - 1 - len(lines)), [(" ", ""), *self._caption(topic, width - 2, height - 1)]]

    def _caption(self, topic: Topic, width: int, height: int) -> Line:
        reason = [(topic.reason, "muted")]
        if len(topic.terms) < 2 or self.row_height(width + 2, height) == 2:
            return reason
        return joined([cut([(topic.label, "accent")], max(width - width_of(reason) - 3, width // 3)), reason])

    def rows(self, positions: range, width: int, lines: int) -> list[list[Line]]:
        return [self._row(self.topics[position], width, lines) for position in positions]

    def _row(self, topic: Topic, width: int, lines: int) -> list[Line]:
        assert self.listing and self.marks
        view = self.listing.question.view
        unread = int(self.marks.unread_among(self.listing.selection.corpus, topic.rows).sum())
        tail = _figures(topic, view, unread, width)
        sign, role = _SIGNS.get(topic.kind, ("  ", "")), "muted" if view == "today" and not unread else ""
        label, headline = (
            self.look.spelled([(topic.label, role or "strong")]),
            self.look.spelled(_headline(topic, role)),
        )
        first = fit([sign, *(headline if topic.headline and lines == 1 else label)], width - width_of(tail)) + tail
        if lines == 1:
            return [first]
        state = [(f" {topic.story.shape}, {topic.story.status} ", "muted")] if topic.story else []
        below = [(text, role) for text, _ in headline]
        return [first, fit([("  ", ""), *below], width - width_of(state)) + state]


def _figures(topic: Topic, view: str, unread: int, width: int) -> Line:
    """The columns after the name. On a narrow screen they give way to a headline."""
    is_today, is_wide = view == "today", width >= _WIDE
    is_terse = view in ("today", "stories") and not is_wide
    tail: Line = [(f" {f'●{amount(unread)}' if unread else '':>5}", "accent")] if is_today or is_wide else []
    if topic.timeline and width >= 50:
        cells = 22 if view in ("terms", "characteristic") else min(9 + max(width - 78, 0) // 2, 22)
        tail += [(" ", ""), *fit(_sparkline(topic, cells) if topic.kind != "pile" else [], cells)]
    if topic.timeline and not is_terse and width >= 70:
        peak = bin_name(topic.timeline, topic.peak_bin) if topic.kind != "pile" else ""
        tail.append((f" {peak:>{_date_cells(topic.timeline)}}", "muted"))
    if is_today and not is_wide:
        return tail
    if topic.observed is None:
        tail += [(f" {amount(len(topic.rows)):>4}", ""), (" in all ", "muted")]
    else:
        tail += [(f" {amount(topic.observed):>4}", "strong"), (f" vs {amount(topic.expected):<4}", "muted")]
    if view not in ("today", "stories") and width >= 70:
        tail.append((f"{topic.score:>{11 if view == 'characteristic' else 7}}", "muted"))
    return tail


@lru_cache(maxsize=8)
def _date_cells(timeline: Timeline) -> int:
    """Room for the longest name of a bin, whose day may have two digits."""
    return len(bin_name(timeline, 0).partition(" ")[2]) + 4


@lru_cache(maxsize=256)
def _sparkline(topic: Topic, cells: int) -> Line:
    return spark(np.array(topic.recent, float), cells) if topic.recent else spark(topic.counts, cells, topic.peak)


@lru_cache(maxsize=256)
def _headline(topic: Topic, role: str) -> Line:
    text = " ".join(topic.headline[:300].split())
    return marked(text, [] if role or not text else spans(text, [Words(term.text) for term in topic.terms[:3]]), role)
