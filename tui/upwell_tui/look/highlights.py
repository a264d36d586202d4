"""Text with the words sought picked out."""

from bisect import bisect_left
from collections.abc import Sequence

from upwell.text.finding import spans
from upwell.text.query import Words
from upwell_tui.look.lines import Line

_BETWEEN = " | next | "  # a word, since a phrase is found across mere punctuation


def marked(text: str, ranges: Sequence[tuple[int, int]], role: str = "") -> Line:
    """The text with its matches highlighted."""
    line: Line = []
    position = 0
    for start, end in ranges:
        if end > position:
            start = max(start, position)
            line += [(text[position:start], role), (text[start:end], "match")]
            position = end
    return [*line, (text[position:], role)]


def marked_each(texts: Sequence[str], sought: Sequence[Words]) -> list[Line]:
    """Searched together, which for a screen of headlines is several times quicker than one by one."""
    found = spans(_BETWEEN.join(texts), sought) if sought else []
    lines, start = [], 0
    for text in texts:
        own = found[bisect_left(found, (start, 0)) : bisect_left(found, (start + len(text), 0))]
        lines.append(marked(text, [(first - start, last - start) for first, last in own]))
        start += len(text) + len(_BETWEEN)
    return lines
