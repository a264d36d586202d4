"""Everything that decides what the first pane lists."""

from dataclasses import dataclass, field

from upwell.criteria import Criteria
from upwell.filters import Filters
from upwell.scoring import AGGREGATES, GROUPINGS, Scoring

VIEWS = ("today", "stories", "terms", "groups", "characteristic")
ORDERS = ("score", "alphabet", "correlation")
STARRED = "is:starred"


@dataclass(frozen=True)
class Question:
    view: str = ""  # empty until the documents have shown which suits them
    filters: Filters = field(default_factory=Filters)
    scoring: Scoring = field(default_factory=Scoring)
    sensitivity: str = "normal"
    order: str = ORDERS[0]
    is_fading: bool = False
    grouping: str = GROUPINGS[0]
    aggregate: str = AGGREGATES[0]
    group_size: int = 5
    criteria: Criteria = field(default_factory=Criteria)

    def filters_in_words(self) -> list[str]:
        filters = self.filters
        named = [
            *(("level", level) for level in filters.levels),
            *(("source", source) for source in filters.sources),
            *(("mesh", heading) for heading in filters.mesh),
            ("since", filters.since),
            ("until", filters.until),
        ]
        return [f"/{filters.query}"] * bool(filters.query) + [f"{name}:{value}" for name, value in named if value]
