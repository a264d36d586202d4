"""A line is a list of (text, role) pieces. It is never parsed, so no document's text can act as markup."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from rich.cells import cell_len, chop_cells, set_cell_size

Piece = tuple[str, str]
Line = list[Piece]

# Controls, line separators and direction overrides. File names and error messages have not been cleaned on import.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WORD = re.compile(r"\s*\S+\s*")


def printable(text: str) -> str:
    return _UNSAFE.sub(" ", text)


@lru_cache(maxsize=4096)
def _cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(printable(text))


def width_of(line: Line) -> int:
    return sum([_cells(text) for text, _ in line])


def cut(line: Line, width: int) -> Line:
    """At most this many cells, with an ellipsis if anything is lost."""
    if width_of(line) <= width:
        return line
    kept: Line = []
    room = width - 1
    for text, role in line if width > 0 else ():
        if _cells(text) > room:
            return [*kept, (set_cell_size(printable(text), room) + "…", role)]
        kept.append((text, role))
        room -= _cells(text)
    return kept


def fit(line: Line, width: int) -> Line:
    """Exactly this many cells."""
    spare = width - width_of(line)
    if spare < 0:
        line = cut(line, width)
        spare = width - width_of(line)
    return [*line, (" " * spare, "")]


def spread(left: Line, right: Line, width: int, filler: Piece = (" ", "")) -> Line:
    """One part at each end. The left gives way, down to half of the width."""
    right = cut(right, max(width // 2, width - width_of(left)))
    left = cut(left, width - width_of(right))
    return [*left, (filler[0] * (width - width_of(left) - width_of(right)), filler[1]), *right]


def under(role: str, line: Line) -> Line:
    """The line on top of a role, such as the cursor's."""
    return [(text, f"{role} {own}") for text, own in line]


def joined(parts: Iterable[Line], separator: Piece = (" · ", "muted")) -> Line:
    return [piece for part in parts if width_of(part) for piece in (separator, *part)][1:]


def wrapped(line: Line, width: int, indent: int = 0) -> list[Line]:
    """The first `indent` characters are a label, and later lines begin under its end."""
    if width_of(line) <= width:
        return [line]
    text = printable("".join(text for text, _ in line))
    roles = [role for piece, role in line for _ in piece]
    breaks = [0, *(indent + at for at in _breaks(text[indent:], max(width - indent, 2))), len(text)]
    lines = []
    for start, end in pairwise(breaks):
        runs = groupby(range(start, start + len(text[start:end].rstrip())), roles.__getitem__)
        margin = " " * indent if start else ""
        lines.append([(margin, ""), *(("".join(text[at] for at in run), role) for role, run in runs)])
    return lines


def _breaks(text: str, width: int) -> Iterator[int]:
    """Where each line after the first begins. A word that no line can hold is chopped."""
    at = used = 0
    for word in _WORD.findall(text):
        parts = [word] if cell_len(word.rstrip()) <= width else chop_cells(word, width)
        for part in parts:
            if used and part.strip() and used + cell_len(part.rstrip()) > width:
                yield at
                used = 0
            at, used = at + len(part), used + cell_len(part)
