"""Making sense of a query that is still being typed."""

import re
from dataclasses import replace

from upwell.errors import UsageError
from upwell.triage.desk import Desk
from upwell_tui.model.question import Question

_OPEN_WORD = re.compile(r"(?:^|[\s(])(?!(?:and|or|not)$)\w{2,}$", re.IGNORECASE)


def with_query(question: Question, query: str) -> Question:
    return replace(question, filters=replace(question.filters, query=query.strip()))


def as_typed(desk: Desk, question: Question, text: str) -> Question:
    """A last word that matches nothing is taken for the start of one. Raises UsageError if it is not yet a query."""
    exact = with_query(question, text)
    if _OPEN_WORD.search(text) and text.count('"') % 2 == 0:
        begun = with_query(question, text + "*")
        if not _count(desk, exact) and _count(desk, begun):
            return begun
    desk.select(exact.filters)
    return exact


def _count(desk: Desk, question: Question) -> int:
    try:
        return len(desk.select(question.filters))
    except UsageError:
        return 0
