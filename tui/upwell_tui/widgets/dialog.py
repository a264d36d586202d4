"""A box over the panes: a page to read, a menu to choose from, or both."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from textual.geometry import Region

from upwell_tui.look.lines import Line, fit, spread, under, width_of, wrapped
from upwell_tui.widgets.bars import hint_line
from upwell_tui.widgets.canvas import Canvas, Look
from upwell_tui.widgets.cursor import Cursor
from upwell_tui.widgets.editor import Editor

Effect = Callable[[], object]
_WIDEST, _NARROWEST, _LEAST_MARGINS = 100, 44, 8
_FAR = 1_000_000


@dataclass(frozen=True)
class Item:
    """With `choose` it is one line that the cursor can rest on; without, a paragraph."""

    line: Line
    choose: Effect | None = None
    keys: Mapping[str, Effect] = field(default_factory=dict)
    aside: str = ""
    indent: int = 0


@dataclass(frozen=True)
class Sheet:
    title: str
    items: Sequence[Item]
    hints: Sequence[tuple[str, str]] = ()
    keys: Mapping[str, Effect] = field(default_factory=dict)
    start: int = 0  # among the items that can be chosen
    is_searchable: bool = False


def paragraph(text: str = "", role: str = "") -> Item:
    return Item([(text, role)])


class Dialog(Canvas):
    BACKGROUND = "bar"

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.sheet: Sheet | None = None
        self.editor = Editor()
        self._cursor = Cursor()
        self._top = 0
        self._room = 1
        self._here: int | None = None  # the line of the cursor, as last drawn
        self._follows_cursor = False

    def open(self, sheet: Sheet) -> None:
        self.sheet, self.editor, self._cursor, self._top = sheet, Editor(), Cursor(sheet.start), 0
        self._follows_cursor = bool(sheet.start)

    def press(self, key: str) -> Effect | None:
        """Returns what the user chose, having closed."""
        assert self.sheet
        choices = [item for item in self._items() if item.choose]
        here = choices[self._cursor.at] if self._cursor.at < len(choices) else Item([])
        steps = {"down": 1, "up": -1, "tab": 1, "shift+tab": -1, "pagedown": self._room, "pageup": -self._room}
        if not self.sheet.is_searchable:
            steps |= {"j": 1, "k": -1, " ": self._room, "g": -_FAR, "G": _FAR, "home": -_FAR, "end": _FAR}
        effect = here.choose if key == "enter" else here.keys.get(key) or self.sheet.keys.get(key)
        if effect or key in ("escape", "enter") or (key == "q" and not self.sheet.is_searchable):
            self.sheet = None
        elif key in steps:
            self._move(steps[key], len(choices))
        elif self.sheet.is_searchable:
            self.editor.press(key)
            self._cursor.at = self._top = 0
        return effect

    def _move(self, step: int, choices: int) -> None:
        """The page scrolls where the cursor is out of sight or can go no further."""
        before, is_far = self._cursor.at, abs(step) == _FAR
        if is_far or self._here is None or self._top <= self._here < self._top + self._room:
            self._cursor.move(step, choices)
        self._follows_cursor = self._cursor.at != before and not is_far
        if not self._follows_cursor:
            self._top += step

    def region_within(self, width: int, height: int) -> Region:
        if not self.sheet:
            return Region()
        items = self.sheet.items
        widths = [width_of(item.line) + len(item.aside) + 7 for item in items]
        wide = min(max(*widths, width_of(hint_line(self._hints())) + 6, _NARROWEST), _WIDEST)
        wide = width if wide > width - _LEAST_MARGINS else wide
        tall = min(len(self._lines(items, wide - 2)[0]) + 2 + self.sheet.is_searchable, max(height - 2, 3))
        return Region((width - wide) // 2, (height - tall) // 2, wide, tall)

    def draw(self, width: int, height: int) -> list[Line]:
        assert self.sheet
        inner, rule = width - 2, ("─", "accent")
        search = [[(" › ", "key"), *self.editor.line(inner - 3)]] if self.sheet.is_searchable else []
        lines, here = self._lines(self._items(), inner)
        self._room = room = max(height - 2 - len(search), 1)
        self._here = here
        if here is not None and self._follows_cursor:
            self._top = min(max(self._top, here - room + 1), here)
        self._top = max(min(self._top, len(lines) - room), 0)
        body = search + (lines[self._top : self._top + room] or [[(" Nothing matches.", "muted")]])
        body += [[]] * (height - 2 - len(body))
        more = [(" ▼ more ", "key")] if self._top + room < len(lines) else []
        title = spread([rule, (f" {self.sheet.title} ", "strong")], [], inner, rule)
        hints = spread([rule, *hint_line(self._hints()), (" ", "")], more, inner, rule)
        return [
            [("╭", "accent"), *title, ("╮", "accent")],
            *([("│", "accent"), *fit(line, inner), ("│", "accent")] for line in body),
            [("╰", "accent"), *hints, ("╯", "accent")],
        ]

    def _hints(self) -> list[tuple[str, str]]:
        return [*(self.sheet.hints if self.sheet else ()), ("Esc", "close")]

    def _items(self) -> Sequence[Item]:
        assert self.sheet
        typed = self.editor.text.casefold().strip()
        texts = [("".join(text for text, _ in item.line).casefold(), item) for item in self.sheet.items]
        texts.sort(key=lambda pair: not pair[0].startswith(typed))
        return [item for text, item in texts if all(word in text for word in typed.split())]

    def _lines(self, items: Sequence[Item], width: int) -> tuple[list[Line], int | None]:
        """Every line, and which of them has the cursor."""
        lines: list[Line] = []
        here, choice = None, 0
        for item in items:
            if not item.choose:
                lines += [[(" ", ""), *line] for line in wrapped(item.line, width - 2, item.indent)]
                continue
            is_here = choice == self._cursor.at
            line = spread([("▸" if is_here else " ", "key"), *item.line], [(f" {item.aside} ", "key")], width)
            here = len(lines) if is_here else here
            lines.append(under("cursor", line) if is_here else line)
            choice += 1
        return lines, here
