"""Pane 4: the documents of the current topic, or one of them to read."""

from functools import lru_cache

import numpy as np

from upwell.arrays import Ints
from upwell.corpus import Selection
from upwell.document import Document
from upwell.filters import LEVELS
from upwell.text.finding import snippet
from upwell.text.query import Words
from upwell_tui.exporting import headline
from upwell_tui.look.highlights import marked, marked_each
from upwell_tui.look.lines import Line, fit, joined, under, width_of, wrapped
from upwell_tui.look.wording import short_date
from upwell_tui.model.marks import UNKNOWN_LEVEL, Marks
from upwell_tui.panes.reader import Reader, page_of
from upwell_tui.widgets.canvas import Look
from upwell_tui.widgets.pane import ListPane

_BADGES = dict(
    zip(LEVELS, (("non", "muted"), ("lay", "good"), ("gen", "accent"), ("exp", "other"), (" ? ", "muted")), strict=True)
)
_LINES_FOR_SNIPPETS, _MOST_KEPT, _SNIPPET_REACH = 18, 500, 4000
_PREVIEW_LINES, _LINES_FOR_PREVIEW = 2, 17
_NARROWEST_SNIPPET = 30
_titles = lru_cache(maxsize=64)(marked_each)
_GONE = Document(title="(This document has been removed.)")


class DocumentsPane(ListPane):
    NUMBER = 4
    HELP = (
        "● is unread, ★ starred, and +2 means two more copies. The badge is the medical level: non-medical, lay, "
        "general, expert, or ? for unjudged. Enter reads a document, and x shows why it has its level."
    )
    HINTS = (("Enter", "read"), ("n", "next unread"), ("s", "star"), ("N", "toggle"), ("A", "all read"), ("u", "undo"))
    READING_HINTS = (("Space", "next"), ("s", "star"), ("y", "link"), ("x", "level"), ("m", "mute"), ("Esc", "back"))

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.selection: Selection | None = None
        self.marks: Marks | None = None
        self.listed: Ints = np.zeros(0, np.int64)
        self.numbers: Ints = np.zeros(0, np.int64)
        self.sought: tuple[Words, ...] = ()
        self.reader: Reader | None = None
        self.drawn = range(0)
        self._kept: dict[int, Document] = {}

    @property
    def count(self) -> int:
        return len(self.listed)

    @property
    def number(self) -> int | None:
        return int(self.numbers[self.cursor.at]) if self.count else None

    @property
    def current(self) -> Document | None:
        return self._fetch(range(self.cursor.at, self.cursor.at + 1))[0] if self.count else None

    def show(self, selection: Selection, rows: Ints, sought: tuple[Words, ...]) -> None:
        if self.selection is None or self.selection.corpus is not selection.corpus:
            self._kept = {}
        self.selection, self.listed, self.sought = selection, rows, sought
        self.numbers = selection.index.column("number")[rows]
        self.cursor.at, self.cursor.top, self.reader, self.drawn = 0, 0, None, range(0)

    def copies(self, position: int) -> Ints:
        assert self.selection
        return self.selection.index.with_copies(self.listed[position : position + 1])

    def title(self, width: int) -> Line:
        return [(" Reading" if self.reader else " Documents", "strong")]

    def hints(self) -> tuple[tuple[str, str], ...]:
        return self.READING_HINTS if self.reader else self.HINTS

    def remark(self) -> Line:
        if not (self.marks and self.count):
            return []
        unread = int(self.marks.unread[self.numbers].sum())
        more = [("▼ more", "key")] if self.reader and self.reader.has_more else []
        return joined([more, [(f"{unread:,} unread" * bool(unread), "muted")], self.position()])

    def row_height(self, width: int, height: int) -> int:
        return 2 if height >= _LINES_FOR_SNIPPETS and self.is_boxed else 1

    def draw(self, width: int, height: int) -> list[Line]:
        if self.reader:  # before the title, which says whether there is more
            self._fill_reader(width - 2 * self.is_boxed, height - 1 - self.is_boxed)
        return super().draw(width, height)

    def body(self, width: int, height: int) -> list[Line]:
        if self.reader:
            return self.reader.visible()
        document = self.current
        if not document or height < _LINES_FOR_PREVIEW or self.row_height(width, height) == 2:
            return super().body(width, height)
        lines = super().body(width, height - _PREVIEW_LINES - 1)
        lines += [[]] * (height - _PREVIEW_LINES - 1 - len(lines))
        excerpt = [(document.source + "  ", "accent"), *_excerpt(document.text[:_SNIPPET_REACH], self.sought)]
        preview = [[(" ", ""), *line] for line in wrapped(self.look.spelled(excerpt), width - 2)[:_PREVIEW_LINES]]
        return [*lines, [("─" * width, "rule")], *preview]

    def _fill_reader(self, width: int, height: int) -> None:
        document, number, at = self.current, self.number, self.cursor.at
        assert self.reader and self.selection and self.marks and document and number is not None
        self.drawn = range(at, at + 1)
        index, level = self.selection.index, self.marks.levels[number]
        names = index.names("source")
        others = sorted({names[code] for code in index.column("source")[self.copies(at)]} - {document.source, ""})
        notes = [
            [(LEVELS[level], _BADGES[LEVELS[level]][1])] if level != UNKNOWN_LEVEL else [],
            [("★ starred", "match")] if self.marks.starred[number] else [],
            [("● unread", "accent")] if self.marks.unread[number] else [],
        ]
        zone, sought = self.selection.zone, self.sought
        self.reader.fill(
            (number, width, notes),
            lambda: page_of(document, zone, others, notes, sought, self.look, width),
            height,
        )

    def rows(self, positions: range, width: int, lines: int) -> list[list[Line]]:
        self.drawn = positions
        documents = self._fetch(positions)
        titles = _titles(tuple(map(headline, documents)), self.sought)
        return [self._row(*row, width, lines) for row in zip(positions, documents, titles, strict=True)]

    def _fetch(self, positions: range) -> list[Document]:
        wanted: list[int] = self.numbers[positions.start : positions.stop].tolist()
        if self.selection and any(number not in self._kept for number in wanted):
            kept = self._kept if len(self._kept) < _MOST_KEPT else {}
            self._kept = kept | dict.fromkeys(wanted, _GONE) | self.selection.corpus.fetch(wanted)
        return [self._kept[number] for number in wanted]

    def _row(self, position: int, document: Document, title: Line, width: int, lines: int) -> list[Line]:
        assert self.selection and self.marks
        number, level = self.numbers[position], self.marks.levels[self.numbers[position]]
        is_unread = self.marks.unread[number]
        signs = [("●" if is_unread else " ", "accent"), ("★" if self.marks.starred[number] else " ", "match")]
        date = short_date(document.date, self.selection.end, self.selection.zone)
        badge = _BADGES[LEVELS[level]] if level != UNKNOWN_LEVEL else ("   ", "")
        copies = _copy_count(self.selection, int(self.listed[position]))
        tail: Line = [(f" +{copies}", "muted")] if copies else []
        if width >= 90:
            tail += [(" ", ""), *fit(self.look.spelled([(document.source, "muted")]), 18)]
        if width >= 60:
            tail += [(f" {date:>6} ", "muted"), badge]
        # On one line, a snippet follows only a title that leaves room and does not itself show why it is listed.
        has_room = len(title) == 1 and width - width_of(title + tail) > _NARROWEST_SNIPPET
        is_wanted = document.title and (lines > 1 or has_room)
        excerpt = _excerpt(document.text[:_SNIPPET_REACH], self.sought) if is_wanted else []
        title = under("strong", title) if is_unread else title
        if lines == 1 and len(excerpt) > 1:
            title = [*title, ("  ", ""), *excerpt]
        first = fit([*signs, *self.look.spelled(title)], width - width_of(tail)) + tail
        return [first, [("  ", ""), *self.look.spelled(excerpt)]][:lines]


@lru_cache(maxsize=256)
def _copy_count(selection: Selection, row: int) -> int:
    return len(selection.index.with_copies(np.array([row]))) - 1


@lru_cache(maxsize=512)
def _excerpt(text: str, sought: tuple[Words, ...]) -> Line:
    return marked(*snippet(text, sought), "muted") if sought else [(" ".join(text[:300].split()), "muted")]
