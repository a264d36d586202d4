"""Whether the sources are delivering: silence from a broken feed must not pass for a quiet day."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from upwell.collecting.health import name_of
from upwell.library import Library


class Failing(NamedTuple):
    name: str
    error: str
    last_success: datetime | None


@dataclass(frozen=True)
class Status:
    subscriptions: int
    last_fetch: datetime | None  # the latest that succeeded
    failing: list[Failing]


def status_of(library: Library) -> Status:
    subscriptions = library.subscriptions()
    return Status(
        len(subscriptions),
        max((s.last_success for s in subscriptions if s.last_success), default=None),
        [Failing(name_of(s), s.error, s.last_success) for s in subscriptions if s.error],
    )
