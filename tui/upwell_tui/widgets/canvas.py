"""The base of everything on screen: a rectangle that draws itself as lines."""

from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from upwell_tui.look.ascii import cell_for_cell
from upwell_tui.look.lines import Line, Piece, fit, printable
from upwell_tui.look.palette import SURFACES, style_of
from upwell_tui.plain import to_ascii


@dataclass
class Look:
    """Shared by every canvas of an app."""

    theme: str
    is_ascii: bool

    def spelled(self, line: Line) -> Line:
        """For a document's own words, before they are fitted: in ASCII "≥" needs two cells."""
        return [(to_ascii(text), role) for text, role in line] if self.is_ascii else line


class Canvas:
    BACKGROUND = "base"

    def __init__(self, look: Look) -> None:
        self.look = look
        self.place = Region()  # empty while hidden

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def strips(self) -> list[Strip]:
        """One for each line of its place, of exactly that width."""
        width, height = self.place.size
        if width <= 0 or height <= 0:
            return []
        lines = self.draw(width, height)[:height]
        lines += [[]] * (height - len(lines))
        return [_strip(tuple(line), width, self.BACKGROUND, self.look.theme, self.look.is_ascii) for line in lines]


@lru_cache(maxsize=1024)
def _strip(line: tuple[Piece, ...], width: int, background: str, theme: str, is_ascii: bool) -> Strip:
    """Each change of style costs some 25 bytes, so blanks take the style before them where that looks the same."""
    runs: Line = []
    for text, roles in fit(list(line), width):
        if runs and (roles == runs[-1][1] or (not text.strip(" ") and _surface(roles) == _surface(runs[-1][1]))):
            runs[-1] = (runs[-1][0] + text, runs[-1][1])
        elif text:
            runs.append((text, roles))
    shown = ((cell_for_cell(printable(text)) if is_ascii else printable(text), roles) for text, roles in runs)
    return Strip([Segment(text, style_of(theme, (background, *roles.split()))) for text, roles in shown], width)


@lru_cache(maxsize=256)
def _surface(roles: str) -> frozenset[str]:
    return SURFACES.intersection(roles.split())
