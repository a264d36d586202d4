"""What is new since the last digest, or in any period, for cron, mail or a login banner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.corpus import Selection
from upwell.corpus.searching import dated_from
from upwell.corpus.wording import headlines
from upwell.document import Date, Document, Precision
from upwell.errors import TooLittleDataError
from upwell.filters import Filters
from upwell.library import Rule
from upwell.progress import Progress, silent
from upwell.scoring import Scoring
from upwell.triage.copies import spread, standing_for
from upwell.triage.desk import Desk
from upwell.triage.periods import A_DAY, Line, recent_end
from upwell.triage.reporting import Memory, Standing
from upwell.triage.rising import Rising, rising_stories
from upwell.triage.rules import described
from upwell.triage.status import Status, status_of

_ITEMS = {"alert": 3, "grown": 3, "rising": 1, "reported": 1}
_WATCHED_ITEMS = 10
_FEWEST_NEW = 2  # for a story that is no alert to be worth its lines


@dataclass(frozen=True)
class Entry:
    rising: Rising
    standing: Standing
    gained: int  # documents since it was last told
    new: int
    items: list[Document]  # a few, the new ones first

    @property
    def is_alert(self) -> bool:
        return self.standing in ("alert", "grown")


@dataclass(frozen=True)
class Mentions:
    rule: Rule
    count: int
    items: list[Document]  # the newest few
    is_alert: bool  # False if a check for alerts has already told of them all


@dataclass(frozen=True)
class Digest:
    since: datetime | None  # None for a first digest
    until: datetime
    new: int
    muted: int
    entries: list[Entry]
    mentions: list[Mentions]
    status: Status
    note: str  # why no story could be sought
    remember: Callable[[], None]  # to be called once it has been delivered

    @property
    def has_alert(self) -> bool:
        return any(part.is_alert for part in self.entries) or any(part.is_alert for part in self.mentions)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each has a `kind` (story, watch or failing) and says whether it is an `alert`."""
        for entry in self.entries:
            yield (
                {"kind": "story"}
                | entry.rising.story.row(entry.rising.timeline)
                | {
                    "headline": entry.rising.headline,
                    "alert": entry.is_alert,
                    "standing": entry.standing,
                    "new": entry.new,
                    "counts": entry.rising.counts,
                    "items": list(map(_item_row, entry.items)),
                }
            )
        for found in self.mentions:
            items = list(map(_item_row, found.items))
            yield {"kind": "watch", "alert": found.is_alert, "name": described(found.rule), "new": found.count} | {
                "items": items
            }
        for name, error, last_success in self.status.failing:
            worked = last_success and Date(last_success, Precision.TIME).iso()
            yield {"kind": "failing", "alert": False, "name": name, "error": error, "last_success": worked}


def _item_row(document: Document) -> dict[str, Any]:
    return {
        "id": document.id,
        "date": document.date and document.date.iso(),
        "source": document.source,
        "title": document.title,
        "url": document.url,
    }


def make_digest(
    desk: Desk,
    filters: Filters,
    scoring: Scoring,
    *,
    top: int = 5,
    sensitivity: str = "normal",
    is_check: bool = False,
    progress: Progress = silent,
) -> Digest:
    """Every alert, and the `top` other stories (0 is all). `is_check` is for a run that only looks for alerts.

    With files, `since` or `until` it is a replay: dates say what is new, and no earlier digest counts.
    """
    corpus, now, effects = desk.corpus, desk.clock(), desk.effects()
    selection = corpus.select(filters, now=now)
    index, memory = selection.index, None
    since: datetime | None
    if corpus.is_library and not (selection.since or selection.until):
        memory = Memory(corpus.library, filters, Line.under(corpus, now))
        line = memory.last_check if is_check else memory.last_full
        start, since = line.stories_from(corpus, now), line.drawn if line.number else None
        new, untold = line.new(corpus), memory.last_check.new(corpus)
    else:
        start = since = selection.since or (selection.end - A_DAY if selection.until else recent_end(selection))
        new = untold = ~spread(index, ~dated_from(corpus, start))
    passing = selection.matching & ~effects.hidden
    shown = passing if filters.keep_duplicates else index.without_copies(passing)

    entries, note = [], ""
    try:
        found = rising_stories(selection, effects, start, scoring, sensitivity, progress)
        entries = _entries(selection, found, new, memory, top)
    except TooLittleDataError as error:
        note = str(error)

    mentions = []
    for watch in effects.watches:
        flags = watch.flags & new & ~index.column("backlog")
        rows = standing_for(index, np.flatnonzero(_unread(selection, flags) if memory else flags), shown)
        if len(rows):
            items = _fetched(selection, selection.newest_first(rows)[:_WATCHED_ITEMS])
            mentions.append(Mentions(watch.rule, len(rows), items, bool(untold[rows].any())))

    count = int(np.count_nonzero(shown & new))
    return Digest(
        since and since.astimezone(selection.zone),
        selection.end.astimezone(selection.zone),
        count,
        int(np.count_nonzero(selection.history & new)) - count,
        entries,
        mentions,
        Status(0, None, []) if selection.until else status_of(corpus.library),
        note,
        partial(memory.save, is_full=not is_check) if memory else lambda: None,
    )


def _entries(selection: Selection, found: list[Rising], new: Flags, memory: Memory | None, top: int) -> list[Entry]:
    entries: list[Entry] = []
    others, is_listed = 0, np.zeros(len(new), bool)
    for rising in found:
        standing, gained = memory.standing(rising) if memory else ("alert" if rising.is_pressing else "rising", 0)
        count = int(np.count_nonzero(new[rising.rows]))
        if standing in ("rising", "reported"):
            if count < _FEWEST_NEW or others >= top > 0:
                continue
            others += 1
        rows = rising.rows[np.lexsort((~new[rising.rows], is_listed[rising.rows]))][: _ITEMS[standing]]
        is_listed[rows] = True
        entries.append(Entry(rising, standing, gained, count, _fetched(selection, rows)))
    return sorted(entries, key=lambda entry: not entry.is_alert)


def _unread(selection: Selection, flags: Flags) -> Flags:
    """Those of the flagged rows of which no copy has been read."""
    corpus, related = selection.corpus, spread(selection.index, flags)
    unread = corpus.flags(corpus.library.unread_among(corpus.numbers(np.flatnonzero(related))))
    return flags & ~spread(selection.index, related & ~unread)


def _fetched(selection: Selection, rows: Ints) -> list[Document]:
    """Each with a title that is fit to list: short, and without links."""
    numbers = selection.corpus.numbers(rows)
    found, lines = selection.corpus.fetch(numbers), headlines(selection, list(rows[:, None]), [[]] * len(rows))
    return [replace(found[n], title=line) for n, (_, line, _) in zip(numbers, lines, strict=True) if n in found]
