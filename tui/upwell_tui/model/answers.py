"""Answers already worked out, so that going back to a view is instant."""

from upwell.corpus import Selection
from upwell.filters import Filters
from upwell.progress import Progress
from upwell.triage.desk import Desk
from upwell_tui.model.question import Question
from upwell_tui.model.topics import Listing
from upwell_tui.model.views import Completion, quick_listing

_MOST_KEPT = 6


class Answers:
    """Good until the documents, mutes or levels change; then it is replaced. Today and `is:` follow marks, and so
    are never kept."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._listings: dict[Question, Listing] = {}

    def to(self, question: Question) -> tuple[Listing, Completion]:
        """What can be shown at once, and the work that completes it."""
        if known := self._listings.get(question):
            return known, lambda _: known
        quick, complete = quick_listing(self._desk, question, self._selection(question.filters))

        def completed(progress: Progress) -> Listing:
            listing = complete(progress)
            if question.view != "today" and "is:" not in question.filters.query.lower():
                self._listings = dict([*self._listings.items(), (question, listing)][-_MOST_KEPT:])
            return listing

        return quick, completed

    def _selection(self, filters: Filters) -> Selection | None:
        """A selection remembers its counts, which the views share."""
        return next((one.selection for one in self._listings.values() if one.question.filters == filters), None)
