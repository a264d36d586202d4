"""A place in a list, and the part of the list that is on screen."""

from dataclasses import dataclass


@dataclass
class Cursor:
    at: int = 0
    top: int = 0
    page: int = 1  # rows that fitted when last drawn

    def move(self, step: int, count: int) -> None:
        self.at = max(min(self.at + step, count - 1), 0)

    def window(self, count: int, room: int) -> range:
        """The rows to draw. Leaving the screen turns half a page, so most moves repaint two rows and not all."""
        self.page = room = max(room, 1)
        self.move(0, count)
        if not self.top <= self.at < self.top + room:
            self.top = self.at - room // 2
        self.top = max(min(self.top, count - room), 0)
        return range(self.top, min(self.top + room, count))
