"""The base of everything on screen: it draws lines, and sends the terminal only the cells that changed."""

from dataclasses import dataclass
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from upwell_tui.look.ascii import cell_for_cell
from upwell_tui.look.lines import Line, fit, printable
from upwell_tui.look.palette import style_of
from upwell_tui.plain import to_ascii


@dataclass
class Look:
    """Shared by every canvas of an app."""

    theme: str
    is_ascii: bool

    def spelled(self, line: Line) -> Line:
        """For a document's own words, before they are fitted: in ASCII "≥" needs two cells."""
        return [(to_ascii(text), role) for text, role in line] if self.is_ascii else line


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { position: absolute; }"
    BACKGROUND = "base"

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.place = Region()
        self._strips: list[Strip] = []
        self.display = False

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def put(self, place: Region) -> None:
        """An empty region hides the canvas."""
        if place != self.place:
            self.place, self._strips = place, []
            self.display = place.width > 0 and place.height > 0
            self.styles.offset = place.offset
            self.styles.width, self.styles.height = max(place.width, 0), max(place.height, 0)

    def redraw(self) -> None:
        if not self.display:
            return
        width, height = self.place.size
        lines = self.draw(width, height)[:height]
        before, self._strips = self._strips, [self._strip(line, width) for line in lines + [[]] * (height - len(lines))]
        if not before:
            self.refresh()
        elif changed := list(filter(None, map(_difference, range(height), before, self._strips))):
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else self._strip([], self.size.width)

    def _strip(self, line: Line, width: int) -> Strip:
        segments = []
        for roles, pieces in groupby((piece for piece in fit(line, width) if piece[0]), lambda piece: piece[1]):
            text = printable("".join(text for text, _ in pieces))
            style = style_of(self.look.theme, (self.BACKGROUND, *roles.split()))
            segments.append(Segment(cell_for_cell(text) if self.look.is_ascii else text, style))
        return Strip(segments)


def _difference(y: int, before: Strip, after: Strip) -> Region | None:
    """The part of a line between the segments that are the same at its two ends."""
    old, new = list(before), list(after)
    if old == new:
        return None
    left, right = _shared_cells(old, new), _shared_cells(old[::-1], new[::-1])
    return Region(left, y, max(after.cell_length - left - right, 1), 1)


def _shared_cells(old: list[Segment], new: list[Segment]) -> int:
    cells = 0
    for one, other in zip(old, new, strict=False):
        if one != other:
            break
        cells += cell_len(one.text)
    return cells
