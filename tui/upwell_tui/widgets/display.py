"""The one Textual widget. It lays the canvases over each other, and sends the terminal only what changed.

Textual repaints a changed line from its widget's left edge, and the whole screen twice when widgets move. So it paints
only whole screens here, as after a resize, and the differences in between are written directly.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import groupby

from rich.control import Control
from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from upwell_tui.widgets.canvas import Canvas


class Display(Widget):
    DEFAULT_CSS = "Display { width: 100%; height: 100%; }"

    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__()
        self._write = write
        self._lines: list[Strip] = []
        self._drawn_size = Size()
        self._drawn: dict[Canvas, tuple[Region, list[Strip]]] = {}

    def show(self, canvases: Iterable[Canvas], size: Size, lagging: Container[Canvas]) -> None:
        """Those that are `lagging` are not drawn again, unless they have moved."""
        lines = [Strip([], 0)] * size.height
        for canvas in canvases:
            place, strips = self._drawn.get(canvas, (None, []))
            if canvas not in lagging or canvas.place != place:
                strips = canvas.strips()
                self._drawn[canvas] = canvas.place, strips
            for y, strip in enumerate(strips, canvas.place.y):
                if 0 <= y < size.height:
                    lines[y] = _overlaid(lines[y], strip, *canvas.place.column_span)
        before, self._lines = self._lines, lines
        if size != self._drawn_size:
            self._drawn_size = size
            self.refresh()
        elif update := "".join(
            Control.move_to(x, y).segment.text + run.render(self.app.console)
            for y, pair in enumerate(zip(before, lines, strict=True))
            for x, run in _differences(*pair)
        ):
            self._write(update)

    def render_lines(self, crop: Region) -> list[Strip]:
        lines = (self._lines[y] if y < len(self._lines) else Strip([]) for y in crop.line_range)
        return [line.crop_extend(crop.x, crop.right, None) for line in lines]


def _overlaid(below: Strip, above: Strip, left: int, right: int) -> Strip:
    if below.cell_length <= left:
        return Strip([*below.extend_cell_length(left), *above], right)
    return Strip([*below.crop(0, left), *above, *below.crop(right, below.cell_length)])


def _differences(before: Strip, after: Strip) -> Iterator[tuple[int, Strip]]:
    """The runs of segments that were not there already, each with its column."""
    if list(before) == list(after):
        return
    known = set(_placed(before))
    for is_known, run in groupby(_placed(after), known.__contains__):
        if not is_known:
            columns, segments = zip(*run, strict=True)
            yield columns[0], Strip(segments)


def _placed(line: Strip) -> Iterator[tuple[int, Segment]]:
    column = 0
    for segment in line:
        yield column, segment
        column += segment.cell_length
