"""A titled pane, and the list that three of the four are."""

from upwell_tui.look.lines import Line, cut, fit, spread, under, width_of, wrapped
from upwell_tui.widgets.canvas import Canvas, Look
from upwell_tui.widgets.cursor import Cursor


class Pane(Canvas):
    """Boxed where there is room, else under a rule. Given one line, it shows its summary in the rule."""

    NUMBER = 0
    HELP = ""
    HINTS: tuple[tuple[str, str], ...] = ()

    is_active = False
    is_boxed = False

    def title(self, width: int) -> Line:
        raise NotImplementedError

    def hints(self) -> tuple[tuple[str, str], ...]:
        """The likeliest keys, for the footer."""
        return self.HINTS

    def remark(self) -> Line:
        """For the right end of the title."""
        return []

    def summary(self, width: int) -> Line:
        return []

    def body(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        edge = "accent" if self.is_active else "rule"
        rule = ("━" if self.is_active and not self.is_boxed else "─", edge)
        inner = width - 2 * self.is_boxed
        title = [rule, (f" {self.NUMBER} ", "badge" if self.is_active else "key"), *self.title(inner), (" ", "")]
        if height == 1:
            summary = cut(self.summary(inner - width_of(title) - 3), inner - width_of(title) - 3)
            return [spread([*title, (" ", ""), *summary, (" ", "")] if summary else title, [], width, rule)]
        remark = cut(self.remark(), inner - width_of(title) - 4)
        heading = spread(title, [(" ", ""), *remark, (" ", ""), rule] if width_of(remark) > 3 else [], inner, rule)
        if not self.is_boxed:
            return [heading, *self.body(width, height - 1)]
        body = self.body(inner, height - 2)[: height - 2]
        body += [[]] * (height - 2 - len(body))
        return [
            [("╭", edge), *heading, ("╮", edge)],
            *([("│", edge), *fit(line, inner), ("│", edge)] for line in body),
            [("╰" + "─" * inner + "╯", edge)],
        ]


class ListPane(Pane):
    """Only the rows on screen are ever drawn, so a list may be of any length."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.cursor = Cursor()
        self.notice = ""  # a sentence above the rows

    @property
    def count(self) -> int:
        raise NotImplementedError

    def row_height(self, width: int, height: int) -> int:
        return 1

    def rows(self, positions: range, width: int, lines: int) -> list[list[Line]]:
        raise NotImplementedError

    def move(self, step: int) -> None:
        self.cursor.move(step, self.count)

    def position(self) -> Line:
        return [(f"{self.cursor.at + 1:,}/{self.count:,}", "muted")] if self.count else []

    def notice_lines(self, width: int) -> list[Line]:
        return [[(" ", ""), *line] for line in wrapped([(self.notice, "muted")], width - 2)] if self.notice else []

    def body(self, width: int, height: int) -> list[Line]:
        lines = self.notice_lines(width)[: height - bool(self.count)]
        each = self.row_height(width, height)
        positions = self.cursor.window(self.count, (height - len(lines)) // each)
        for position, row in zip(positions, self.rows(positions, width - 2, each), strict=True):
            is_here = position == self.cursor.at
            for number, line in enumerate(row):
                line = fit([("▸" if is_here and not number else " ", "key"), *line], width)
                lines.append(under("cursor" if self.is_active else "resting", line) if is_here else line)
        return lines
