"""What is new since the last visit, in reading order. Stories take longer, and are added by `rising.with_stories`."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.corpus import Selection
from upwell.filters import Filters
from upwell.library import Rule
from upwell.triage.copies import spread, standing_for
from upwell.triage.desk import Desk
from upwell.triage.periods import recent_end
from upwell.triage.rules import Effects, described
from upwell.triage.status import Status, status_of
from upwell.triage.visits import Visit, visit_at

if TYPE_CHECKING:
    from upwell.triage.rising import Rising

Kind = Literal["alert", "watch", "story", "new", "earlier"]


@dataclass(frozen=True, eq=False)
class Section:
    kind: Kind
    title: str
    rows: Ints  # copies folded, in reading order: the unread, and those read during this visit
    rising: "Rising | None" = None  # for an alert or a story
    rule: Rule | None = None  # for a watch


@dataclass(frozen=True, eq=False)
class Today:
    selection: Selection  # rows are those of its corpus
    effects: Effects
    since: datetime | None  # the end of the last visit; None on the first, and for files
    stories_from: datetime
    sections: list[Section]  # none is empty
    unread: int  # copies counted once
    muted: int  # unread items that mutes hide
    status: Status
    has_stories: bool = False  # they have been sought
    note: str = ""  # why they could not be

    @property
    def is_quiet(self) -> bool:
        """Nothing unusual: stories were sought, and there is no alert and no mention of anything watched."""
        is_loud = any(section.kind in ("alert", "watch") for section in self.sections)
        return self.has_stories and not self.note and not is_loud


def today(desk: Desk, filters: Filters | None = None) -> Today:
    """Watched mentions, then new items, then those left unread earlier. It saves nothing, and is quick."""
    selection = desk.select(filters)
    corpus, index = selection.corpus, selection.index
    effects, unread = desk.effects(corpus), desk.unread(corpus)
    visit = desk.visit or visit_at(corpus, desk.clock())
    shown = selection.chosen & (unread | spread(index, corpus.flags(visit.read_numbers())))

    sections, rest = [], shown.copy()
    for watch in effects.watches:
        rows = standing_for(index, np.flatnonzero(watch.flags & spread(index, shown)), shown)
        sections.append(Section("watch", described(watch.rule), _in_order(selection, rows, visit), rule=watch.rule))
        rest[rows] = False
    new = visit.since.new(corpus) if corpus.is_library else index.alive
    is_later = corpus.is_library and not visit.is_first
    title = "New since your last visit" if is_later else "Unread"
    sections.append(Section("new", title, _in_order(selection, np.flatnonzero(rest & new), visit)))
    sections.append(Section("earlier", "Unread from earlier", _in_order(selection, np.flatnonzero(rest & ~new), visit)))

    is_live = corpus.is_library and not selection.until
    return Today(
        selection,
        effects,
        visit.since.drawn if is_later else None,
        selection.since or (visit.since.stories_from(corpus, visit.began.drawn) if is_live else recent_end(selection)),
        [section for section in sections if len(section.rows)],
        _count(selection.chosen & unread),
        _count(index.without_copies(unread & ~spread(index, ~effects.hidden))),
        status_of(desk.library),
    )


def _count(flags: Flags) -> int:
    return int(np.count_nonzero(flags))


def _in_order(selection: Selection, rows: Ints, visit: Visit) -> Ints:
    """Newest first. Each fetch during the visit goes after that, so that no row moves past another."""
    numbers = selection.index.column("number")
    rows = selection.newest_first(rows[np.argsort(numbers[rows])])
    is_late = numbers[rows] > visit.began.number
    late = rows[is_late]
    return np.concatenate([rows[~is_late], late[np.argsort(selection.index.column("first_seen")[late], kind="stable")]])
