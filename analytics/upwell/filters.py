"""Which documents a question is about. Light to import, because the command line builds these."""

from dataclasses import dataclass
from datetime import datetime

LEVELS = ("non-medical", "lay", "general", "expert", "unjudged")


@dataclass(frozen=True)
class Filters:
    """Fields combine with AND; the values within one field combine with OR."""

    since: str | datetime | None = None  # an ISO date, or a span such as "3d" counted back from the end
    until: str | datetime | None = None  # a date includes the whole of its day, month or year
    sources: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()  # of LEVELS, or "medical" for all but non-medical
    mesh: tuple[str, ...] = ()  # a heading's name, id or tree number; its subtree counts
    query: str = ""
    keep_duplicates: bool = False
    tz: str = "UTC"
