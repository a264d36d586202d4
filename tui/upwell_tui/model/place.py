"""Where the user was, kept in the library so that a dropped connection loses nothing."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from upwell.errors import UsageError
from upwell.library import Library
from upwell.scoring import Scoring
from upwell.triage.desk import Desk
from upwell_tui.model.question import Question

_STATE = "place"
_FILTERS = ("query", "levels", "sources", "mesh", "since", "until")


@dataclass(frozen=True)
class Spot:
    """A position within a view."""

    topic: str = ""
    document: int | None = None
    pane: int = 0
    is_reading: bool = False


@dataclass(frozen=True)
class Place:
    question: Question
    spot: Spot = field(default_factory=Spot)

    def save(self, library: Library) -> None:
        question = self.question
        filters = {name: getattr(question.filters, name) for name in _FILTERS}
        saved = {"view": question.view, "order": question.order, "filters": filters}
        library.set_state(_STATE, saved | {"scoring": asdict(question.scoring), "spot": asdict(self.spot)})


def saved_place(desk: Desk, asked: Question) -> Place:
    """Whatever was asked for on the command line wins over where the user was."""
    saved, plain = desk.library.state(_STATE), Question()
    if not saved or asked.filters_in_words() or asked.scoring != plain.scoring:
        return Place(asked)
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in saved["filters"].items()}
    question = replace(asked, view=saved["view"], order=saved["order"], filters=replace(asked.filters, **values))
    try:
        desk.select(question.filters)
    except UsageError:  # such as a source that has been removed since
        return Place(asked)
    return Place(replace(question, scoring=Scoring(**saved["scoring"])), Spot(**saved["spot"]))
