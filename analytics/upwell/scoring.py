"""How surprise is to be measured. Light to import, because the command line builds these."""

from dataclasses import dataclass

from upwell.errors import UsageError
from upwell.periods import Span

PAPER_STATISTICS = ("pearson", "likelihood", "gaussian", "combined-pearson", "combined-likelihood")
BURST = "burst"
STATISTICS = (BURST, *PAPER_STATISTICS)
GROUPINGS = ("cluster", "correlation")
RELATIONS = ("time", "documents")
AGGREGATES = ("mean", "scaled-mean", "median", "scaled-median")
SENSITIVITIES = ("low", "normal", "high")
LONGEST_WINDOW = 100_000


@dataclass(frozen=True)
class Scoring:
    """Whatever is None is chosen from the data."""

    statistic: str = BURST
    bin: str | None = None
    window: int | None = None  # bins in the baseline

    def __post_init__(self) -> None:
        require_choice("statistic", self.statistic, STATISTICS)
        if self.window is not None and not 1 <= self.window <= LONGEST_WINDOW:
            raise UsageError(f"The window must be from 1 to {LONGEST_WINDOW:,} bins.")
        if self.bin is not None:
            Span.parse(self.bin)

    @property
    def width(self) -> Span | None:
        return Span.parse(self.bin) if self.bin else None


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{value!r} is not a {name}; choose from {', '.join(choices)}.")
