"""One document, laid out to be read."""

import re
from collections.abc import Callable, Sequence
from datetime import tzinfo

from upwell.document import Document
from upwell.text.query import Words
from upwell_tui.look.highlights import marked_each
from upwell_tui.look.lines import Line, joined, under, wrapped
from upwell_tui.look.wording import long_date
from upwell_tui.widgets.canvas import Look

_MEASURE = 100
_LONGEST_TEXT = 200_000
_WIDEST_HAND_WRAPPED = 80
_BREAK_IN_A_SENTENCE = re.compile(r'(?<![.":\n])\n(?![\n ])')


class Reader:
    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._basis: object = None
        self._top = self.page = 0

    @property
    def has_more(self) -> bool:
        return self._top + self.page < len(self._lines)

    def fill(self, basis: object, lay_out: Callable[[], list[Line]], height: int) -> None:
        """The page is laid out again only when its `basis` changes."""
        if basis != self._basis:
            self._basis, self._lines = basis, lay_out()
        self.page = max(height, 1)
        self.move(0)

    def move(self, step: int) -> None:
        self._top = max(min(self._top + step, len(self._lines) - self.page), 0)

    def visible(self) -> list[Line]:
        return self._lines[self._top : self._top + self.page]


def page_of(
    document: Document,
    zone: tzinfo,
    other_sources: Sequence[str],
    notes: Sequence[Line],
    sought: Sequence[Words],
    look: Look,
    width: int,
) -> list[Line]:
    byline = [look.spelled([(document.source, "accent")]), [(long_date(document.date, zone), "muted")], *notes]
    details = [
        ", ".join(document.authors[:8]) + " and others" * (len(document.authors) > 8),
        f"Also in {', '.join(other_sources)}" * bool(other_sources),
        document.url,
    ]
    paragraphs = [look.spelled(under("strong", marked_each([document.title], sought)[0]))] * bool(document.title)
    paragraphs += [joined(byline), *(look.spelled([(detail, "muted")]) for detail in details if detail)]
    for paragraph in _paragraphs(document.text[:_LONGEST_TEXT], sought):
        paragraphs += [[], look.spelled(paragraph)]
    if len(document.text) > _LONGEST_TEXT:
        paragraphs += [[], [("The rest is too long to show; e exports all of it.", "muted")]]
    measure = min(width - 2, _MEASURE)
    return [[(" ", ""), *line] for paragraph in paragraphs for line in wrapped(paragraph, measure)]


def _paragraphs(text: str, sought: Sequence[Words]) -> list[Line]:
    """A line break ends a paragraph, unless it is within a sentence of text wrapped by hand, as wires and mail are."""
    if max(map(len, text.splitlines()), default=0) <= _WIDEST_HAND_WRAPPED:
        text = _BREAK_IN_A_SENTENCE.sub(" ", text)
    return marked_each([line.strip() for line in text.splitlines() if line.strip()], sought)
