"""One line of typing.

Textual's Input takes focus a moment after it is asked to, so text that arrives in one packet with the key that opens
it would be run as commands. This one is fed keys in order.
"""

import re

from upwell.text.query import LONGEST_QUERY
from upwell_tui.look.lines import Line, printable, width_of


class Editor:
    def __init__(self, text: str = "") -> None:
        self._before, self._after = text, ""

    @property
    def text(self) -> str:
        return self._before + self._after

    def insert(self, text: str) -> None:
        self._before += printable(text)[: max(LONGEST_QUERY - len(self.text), 0)]

    def press(self, key: str) -> None:
        before, after = self._before, self._after
        if len(key) == 1:
            self.insert(key)
            return
        self._before, self._after = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "ctrl+a": ("", before + after),
            "end": (before + after, ""),
            "ctrl+e": (before + after, ""),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (re.sub(r"\S*$", "", before.rstrip(), count=1), after),
        }.get(key, (before, after))

    def line(self, width: int) -> Line:
        """Scrolled so that the caret shows."""
        before = self._before[-max(width, 1) :]
        while before and width_of([(before, "")]) > width - 3:
            before = before[1:]
        return [(before, "strong"), (self._after[:1] or " ", "caret"), (self._after[1:], "strong")]
