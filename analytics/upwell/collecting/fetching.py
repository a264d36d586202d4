"""Bringing subscriptions up to date."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from upwell.collecting.attempts import Outcome, Round
from upwell.collecting.feeds import update_feeds
from upwell.collecting.schedule import is_due
from upwell.collecting.searches import update_searches
from upwell.library import Library
from upwell.progress import Progress, silent
from upwell.settings import Settings
from upwell.sources.network.web import Web


def fetch(
    library: Library,
    settings: Settings,
    *,
    force: bool = False,
    only: Collection[int] | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """An outcome for each subscription that was due, of all or of the numbers in `only`. A failure is an outcome."""
    outcomes: list[Outcome] = []
    for kind, update in (("feed", update_feeds), ("pubmed", update_searches)):
        chosen = {s.number for s in library.subscriptions() if s.kind == kind and (only is None or s.number in only)}
        if not chosen:
            continue
        with turn(library, kind, progress):
            now = datetime.now(UTC)
            # Read again, because the fetch that we waited for may have done the work.
            if due := [s for s in library.subscriptions() if s.number in chosen and is_due(s, now, force)]:
                with Web(settings) as web:
                    outcomes += update(Round(library, web, settings, progress, now), due)
    return outcomes


@contextmanager
def turn(library: Library, kind: str, progress: Progress) -> Iterator[None]:
    """Fetches that overlap take turns, so that together they are as polite as one."""
    while True:
        with library.exclusive(f"fetch-{kind}") as is_ours:
            if is_ours:
                yield
                return
        progress("Waiting for another fetch to finish", 0, 0)
        time.sleep(0.1)
