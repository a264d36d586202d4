"""Results in words, the same in both front ends."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from upwell.library import Tally
from upwell.text.plurals import counted

if TYPE_CHECKING:  # importing it loads the HTTP client
    from upwell.collecting.attempts import Outcome


def changes(tally: Tally) -> str:
    """Such as "12 new documents, 1 edited, 30 already there"."""
    others = ((tally.edited, "edited"), (tally.removed, "withdrawn"), (tally.unchanged, "already there"))
    opening = counted(tally.added, "new document") if tally.added else "nothing new"
    return ", ".join([opening, *(f"{count:,} {what}" for count, what in others if count)])


def fetch_summary(outcomes: Sequence["Outcome"]) -> str:
    total = replace(sum((outcome.tally for outcome in outcomes), Tally()), unchanged=0)
    failures = sum(bool(outcome.error) for outcome in outcomes)
    failed = f"; {failures:,} failed" if failures else ""
    return f"Checked {counted(len(outcomes), 'source')}: {changes(total)}{failed}."
