"""The one Textual widget. It lays the canvases over each other, and repaints only the cells that changed.

With a widget for each pane, any change of layout sent the whole screen twice.
"""

from collections.abc import Iterable
from itertools import takewhile

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from upwell_tui.widgets.canvas import Canvas


class Display(Widget):
    DEFAULT_CSS = "Display { width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Strip] = []

    def show(self, canvases: Iterable[Canvas], size: Size) -> None:
        lines = [Strip([], 0)] * size.height
        for canvas in canvases:
            left, right = canvas.place.column_span
            for y, strip in enumerate(canvas.strips(), canvas.place.y):
                if 0 <= y < size.height:
                    lines[y] = _overlaid(lines[y], strip, left, right)
        before, self._lines = self._lines, lines
        if len(before) != len(lines):
            self.refresh()
        elif changed := list(filter(None, map(_difference, range(size.height), before, lines))):
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.size.width)


def _overlaid(below: Strip, above: Strip, left: int, right: int) -> Strip:
    if below.cell_length <= left:
        return Strip([*below.extend_cell_length(left), *above], right)
    return Strip([*below.crop(0, left), *above, *below.crop(right, below.cell_length)])


def _difference(y: int, before: Strip, after: Strip) -> Region | None:
    """The part of a line between what is the same at its two ends."""
    old, new = list(before), list(after)
    if old == new:
        return None
    left, right = _shared_cells(old, new, 1), _shared_cells(old, new, -1)
    return Region(left, y, max(after.cell_length - left - right, 1), 1)


def _shared_cells(old: list[Segment], new: list[Segment], direction: int) -> int:
    cells = 0
    for one, other in zip(old[::direction], new[::direction], strict=False):
        if one != other:
            return cells + (_shared_narrow(one.text, other.text, direction) if one.style == other.style else 0)
        cells += cell_len(one.text)
    return cells


def _shared_narrow(one: str, other: str, direction: int) -> int:
    """Stops at any character that may be wide or combine with its neighbour, and one short, in case the next does."""
    pairs = zip(one[::direction], other[::direction], strict=False)
    shared = takewhile(lambda pair: pair[0] == pair[1] and (pair[0].isascii() or "─" <= pair[0] <= "▟"), pairs)
    return max(sum(1 for _ in shared) - 1, 0)
