"""The stories of a period as triage shows them: without the muted ones, and each with its recent counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from upwell.arrays import Ints
from upwell.corpus import Selection
from upwell.corpus.stories import Story, find_stories
from upwell.corpus.wording import headlines
from upwell.errors import TooLittleDataError
from upwell.filters import Filters
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import Scoring
from upwell.triage.copies import standing_for
from upwell.triage.desk import Desk
from upwell.triage.recognition import Likeness, resemblance
from upwell.triage.rules import Effects
from upwell.triage.today import Section, Today

RECENT_BINS = 21
_MOST_SOUGHT = 50
_FEWEST_LIVE = 2
_NEAR_THE_PEAK = 0.75
_MOST_QUIET_STORIES = 7
_ORDER = "stories shown"


@dataclass(frozen=True, eq=False)
class Rising:
    story: Story
    timeline: Timeline
    rows: Ints  # the story's rows that are not muted
    headline: str  # never that of a muted document
    counts: list[
        int | None
    ]  # documents with its first term or in it, in the latest bins; None where none was collected
    likeness: Likeness
    live_numbers: list[int]  # of its documents that are not backlog, copies counted once
    is_at_height: bool  # in the period it runs at or near its peak

    @property
    def is_alert(self) -> bool:
        """One live item cannot turn a new subscription's backlog into an alert."""
        return self.story.alert and len(self.live_numbers) >= _FEWEST_LIVE

    @property
    def is_pressing(self) -> bool:
        """Where nothing records what was told before, a story past its peak is taken to have had its alert."""
        return self.is_alert and self.is_at_height


def rising_stories(
    selection: Selection,
    effects: Effects,
    since: datetime,
    scoring: Scoring,
    sensitivity: str,
    progress: Progress = silent,
) -> list[Rising]:
    """Alerts first. A muted source counts for nothing. A muted subject still counts, or the rest of its story would
    surface under other words; a story is left out if most of its documents are muted."""
    corpus, filters = selection.corpus, replace(selection.filters, since=since)
    if selection.until:
        filters = replace(filters, until=selection.until)
    counted = corpus.select(filters, within=~effects.hidden_by_source, now=selection.end)
    if not counted.chosen.any() and not selection.until and corpus.library.subscriptions():
        return []  # a quiet weekend
    found = find_stories(counted, scoring, _MOST_SOUGHT, progress, sensitivity=sensitivity)
    kept: list[Rising] = []
    for story in found.stories:
        rows = story.rows[~effects.hidden[story.rows]]
        if 2 * len(rows) >= len(story.rows):
            kept.append(_described(counted, found.timeline, story, rows))
    distinct: list[Rising] = []
    for rising in sorted(kept, key=lambda rising: (not rising.is_pressing, not rising.is_alert)):
        recent = rising.story.rows[counted.chosen[rising.story.rows]]
        if not any(_retells(rising, recent, better.story) for better in distinct):
            distinct.append(rising)
    return distinct


def _retells(rising: Rising, recent: Ints, better: Story) -> bool:
    """Most of its recent documents are in a better story. A fresh turn in an older, larger one is no retelling."""
    is_fresh_turn = rising.is_at_height and rising.story.peak > better.peak + 1
    return not is_fresh_turn and 2 * int(np.isin(recent, better.rows).sum()) > len(recent)


def _is_at_height(selection: Selection, timeline: Timeline, story: Story) -> bool:
    """A period of 24 hours straddles two days, so its mean rate counts as well as its best bin."""
    recent = timeline.counts(story.rows[selection.chosen[story.rows]])
    bins = (selection.end - (selection.since or selection.end)).total_seconds() / timeline.width.seconds
    return bool(max(recent.max(), recent.sum() / max(bins, 1)) >= _NEAR_THE_PEAK * timeline.counts(story.rows).max())


def _described(selection: Selection, timeline: Timeline, story: Story, rows: Ints) -> Rising:
    corpus = selection.corpus
    return Rising(
        story,
        timeline,
        rows,
        story.headline if rows[0] == story.rows[0] else headlines(selection, [rows], [story.terms])[0][1],
        _recent_counts(selection, timeline, story),
        Likeness(tuple(term.text for term in story.terms), corpus.numbers(corpus.index.with_copies(story.rows))),
        corpus.numbers(story.rows[~corpus.index.column("backlog")[story.rows]]),
        _is_at_height(selection, timeline, story),
    )


def _recent_counts(selection: Selection, timeline: Timeline, story: Story) -> list[int | None]:
    last = int(timeline.ordinals[-1])
    first = max(min(last - RECENT_BINS + 1, int(timeline.ordinals[story.start]) - 1), int(timeline.ordinals[0]))
    recent = timeline.bin_of >= np.searchsorted(timeline.ordinals, first)
    counts = timeline.counts(np.union1d(selection.rows_of(story.terms[:1], recent), story.rows))
    known = dict(zip(timeline.ordinals.tolist(), counts.tolist(), strict=True))
    return [known.get(ordinal) for ordinal in range(first, last + 1)]


def with_stories(
    desk: Desk, today: Today, scoring: Scoring, sensitivity: str = "normal", progress: Progress = silent
) -> Today:
    """Alerts go before the watched mentions and other stories after them. Their items leave the plain lists."""
    selection = today.selection
    try:
        found = rising_stories(selection, today.effects, today.stories_from, scoring, sensitivity, progress)
    except TooLittleDataError as error:
        return replace(today, has_stories=True, note=str(error))

    shown = np.zeros(len(selection.index), bool)
    for section in today.sections:
        shown[section.rows] = True
    told = [
        Section("alert" if rising.is_pressing else "story", rising.headline, rows, rising)
        for rising in _in_settled_order(desk, selection, found)
        if len(rows := standing_for(selection.index, rising.rows, shown))
    ]
    alerts = [section for section in told if section.kind == "alert"]
    stories = [section for section in told if section.kind == "story"][:_MOST_QUIET_STORIES]
    for section in alerts + stories:
        shown[section.rows] = False
    watched = [section for section in today.sections if section.kind == "watch"]
    rest = [replace(s, rows=s.rows[shown[s.rows]]) for s in today.sections if s.kind in ("new", "earlier")]
    return replace(today, sections=[*alerts, *watched, *stories, *(s for s in rest if len(s.rows))], has_stories=True)


def _in_settled_order(desk: Desk, selection: Selection, found: Sequence[Rising]) -> list[Rising]:
    """Within a visit stories keep the order in which they were first shown, whatever later fetches do to scores."""
    if desk.visit is None or selection.filters != Filters(tz=selection.filters.tz):
        return list(found)
    visit, saved = desk.visit.began.saved(), desk.library.state(_ORDER, {})
    known = (
        [Likeness(tuple(terms), numbers) for terms, numbers in saved["stories"]] if saved.get("visit") == visit else []
    )
    before = len(known)

    def place(rising: Rising) -> int:
        scores = [resemblance(rising.likeness, earlier) for earlier in known[:before]]
        if any(scores):
            return scores.index(max(scores))
        known.append(rising.likeness)
        return len(known) - 1

    ordered = sorted(found, key=place)
    if len(known) > before:
        desk.library.set_state(_ORDER, {"visit": visit, "stories": known})
    return ordered
