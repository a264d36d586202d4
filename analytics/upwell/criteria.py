"""What counts as a characteristic term. Light to import, because the command line builds these."""

from dataclasses import dataclass
from math import inf, log10

from upwell.errors import UsageError
from upwell.scoring import require_choice

CUTOFF = 0.001
SORTS = ("p", "corrected", "ratio", "count")
FACETS = ("source", "journal", "author", "topic", "subscription")
ANY_MESH = "mesh"
_TINY_LITERATURE = 25


@dataclass(frozen=True)
class Criteria:
    cutoff: float = CUTOFF
    min_count: int | None = None
    category: str = ""  # ANY_MESH, a category such as "drugs", a heading or a tree number
    sort: str = SORTS[0]

    def __post_init__(self) -> None:
        require_choice("sort", self.sort, SORTS)
        if not 0 < self.cutoff <= 1:
            raise UsageError(f"A cut-off of {self.cutoff:g} is no probability; give one such as 0.001.")

    def fewest(self, literature_size: int) -> int:
        """The documents that a term must be in, or every misspelling would be characteristic."""
        return self.min_count or (2 if literature_size <= _TINY_LITERATURE else 3)

    @property
    def log10_cutoff(self) -> float:
        """Scores below this pass. A cut-off of 1 lets every term through."""
        return inf if self.cutoff == 1 else log10(self.cutoff)
