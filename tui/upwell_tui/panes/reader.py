"""One document, laid out to be read."""

from collections.abc import Callable, Sequence
from datetime import tzinfo

from upwell.document import Document
from upwell.text.finding import spans
from upwell.text.query import Words
from upwell_tui.look.lines import Line, joined, marked, wrapped
from upwell_tui.look.wording import long_date
from upwell_tui.widgets.canvas import Look

_MEASURE = 100
_LONGEST_TEXT = 200_000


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
    paragraphs = [look.spelled(marked(document.title, spans(document.title, sought), "strong"))] * bool(document.title)
    paragraphs += [joined(byline), *(look.spelled([(detail, "muted")]) for detail in details if detail)]
    for paragraph in _paragraphs(document.text[:_LONGEST_TEXT], sought):
        paragraphs += [[], look.spelled(paragraph)]
    if len(document.text) > _LONGEST_TEXT:
        paragraphs += [[], [("The rest is too long to show; e exports all of it.", "muted")]]
    measure = min(width - 2, _MEASURE)
    return [[(" ", ""), *line] for paragraph in paragraphs for line in wrapped(paragraph, measure)]


def _paragraphs(text: str, sought: Sequence[Words]) -> list[Line]:
    """A lone line break is taken for a paragraph's end, unless the text was wrapped by hand, as wires and mail are."""
    is_hard_wrapped = max(map(len, text.splitlines()), default=0) <= 80
    paragraphs: list[Line] = [[]]
    previous = ""
    for piece, role in marked(text, spans(text, sought) if sought else []):
        for number, part in enumerate(piece.split("\n")):
            if number and is_hard_wrapped and not previous.endswith((".", '"', ":")) and (previous or part):
                paragraphs[-1].append((" ", ""))
            elif number:
                paragraphs.append([])
            paragraphs[-1].append((part if paragraphs[-1] else part.lstrip(), role))
            previous = part
    return [paragraph for paragraph in paragraphs if any(text.strip() for text, _ in paragraph)]
