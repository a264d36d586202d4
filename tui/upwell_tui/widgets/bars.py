"""The top and bottom lines of the screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import chop_cells

from upwell_tui.look.lines import Line, spread, width_of, wrapped
from upwell_tui.widgets.canvas import Canvas, Look
from upwell_tui.widgets.editor import Editor

_BAR_CELLS = 16
_MOST_MESSAGE_LINES = 4


def hint_line(hints: Sequence[tuple[str, str]]) -> Line:
    return [piece for key, label in hints for piece in ((f" {key}", "key"), (f" {label} ", "muted"))]


@dataclass
class Prompt:
    label: str
    editor: Editor
    submit: Callable[[str], object]
    change: Callable[[str], object] | None = None
    cancel: Callable[[], object] | None = None
    remark: str = ""


class Header(Canvas):
    BACKGROUND = "bar"

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.subject: Line = []
        self.status: Line = []

    def draw(self, width: int, height: int) -> list[Line]:
        name = [(" Upwell ", "badge")] if width_of(self.subject + self.status) + 11 <= width else []
        return [spread([*name, (" ", ""), *self.subject], [(" ", ""), *self.status, (" ", "")], width)]


class Footer(Canvas):
    """A prompt, a message, progress or the likeliest keys, in that order. Long messages grow upwards."""

    BACKGROUND = "bar"

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.hints: Sequence[tuple[str, str]] = ()
        self.message: Line = []
        self.link = ""  # shown above the message, whole and unindented, so that it can be selected
        self.progress: tuple[str, int, int] | None = None
        self.prompt: Prompt | None = None

    def lines(self, width: int) -> list[Line]:
        if self.prompt:
            label = [(f" {self.prompt.label} ", "key")]
            remark = [[(f" {self.prompt.remark}", "muted")]] if self.prompt.remark else []
            return [*remark, label + self.prompt.editor.line(width - width_of(label))]
        help_key = hint_line([("?", "help")])
        room = width - width_of(help_key)
        if self.message and not (self.progress and self.message[0][0].endswith("…")):
            *above, last = [[(" ", ""), *line] for line in wrapped(self.message, room - 2)[:_MOST_MESSAGE_LINES]]
            link = [[(part, "key")] for part in chop_cells(self.link, width)] if self.link else []
            return [*link, *above, spread(last, help_key, width)]
        if self.progress:
            return [spread(_progress_line(*self.progress), help_key, width)]
        hints = list(self.hints)
        while hints and width_of(hint_line(hints)) > room:
            hints.pop()
        return [spread(hint_line(hints), help_key, width)]

    def draw(self, width: int, height: int) -> list[Line]:
        return self.lines(width)[-height:]


def _progress_line(stage: str, done: int, total: int) -> Line:
    filled = min(_BAR_CELLS * done // total, _BAR_CELLS) if total else 0
    bar = [("█" * filled, "accent"), ("░" * (_BAR_CELLS - filled), "rule")]
    count = [(f"{done:,}" if done else "…", "muted")]
    return [(f" {stage} ", ""), *(bar if total else count), (" ", ""), *hint_line([("Esc", "cancel")])]
