"""A visit is one sitting. It outlives the connection, so that reopening the app shows the same morning."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from upwell.corpus import Corpus
from upwell.library import Library
from upwell.triage.packing import pack, unpack
from upwell.triage.periods import Line

_STATE = "visit"
_PAUSE_AFTER_LEAVING = timedelta(minutes=30)
_PAUSE_AFTER_A_DROP = timedelta(hours=8)


@dataclass(frozen=True)
class Visit:
    since: Line  # where the visit before it ended
    began: Line
    active: Line  # the user's latest act
    left: bool = False  # on purpose
    marked: tuple[str, ...] = ()  # packed numbers, act by act

    @property
    def is_first(self) -> bool:
        return not self.since.number

    def is_over(self, now: datetime) -> bool:
        return now - self.active.drawn > (_PAUSE_AFTER_LEAVING if self.left else _PAUSE_AFTER_A_DROP)

    def having_marked(self, numbers: list[int]) -> "Visit":
        return replace(self, marked=(*self.marked, pack(numbers)))

    def read_numbers(self) -> list[int]:
        """The documents read during it, which keep their places."""
        return [number for packed in self.marked for number in unpack(packed)]

    def save(self, library: Library) -> None:
        lines = [line.saved() for line in (self.since, self.began, self.active)]
        library.set_state(_STATE, {"lines": lines, "left": self.left, "marked": self.marked})


def latest_visit(library: Library) -> Visit | None:
    if not (saved := library.state(_STATE)):
        return None
    since, began, active = map(Line.loaded, saved["lines"])
    return Visit(since, began, active, saved["left"], tuple(saved["marked"]))


def visit_at(corpus: Corpus, now: datetime) -> Visit:
    """The visit under way, or the one that would begin now. Nothing is saved."""
    latest, here = latest_visit(corpus.library), Line.under(corpus, now)
    if latest and not latest.is_over(now):
        return replace(latest, active=here, left=False)
    return Visit(latest.active if latest else Line.first(now), here, here)
