"""What is unread, starred and at which level, in a form that is quick to look up for every row drawn."""

from collections.abc import Sequence

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.corpus import Corpus
from upwell.triage.desk import Desk

UNKNOWN_LEVEL = 255


class Marks:
    """Arrays by document number, since rows change with every refresh."""

    def __init__(self, desk: Desk, least_size: int = 0) -> None:
        """`least_size` keeps room for documents that are still on screen, though since removed."""
        corpus = desk.corpus
        numbers = corpus.index.column("number")
        size = max(int(numbers.max(initial=0)) + 1, least_size)
        self.unread, self.starred = np.zeros(size, bool), np.zeros(size, bool)
        self.unread[numbers[desk.unread(corpus)]] = True
        self.starred[numbers[desk.starred()]] = True
        # Files are judged a screenful at a time, as they are shown.
        self.levels = np.full(size, UNKNOWN_LEVEL, np.uint8)
        if corpus.is_library and len(corpus):
            self.levels[numbers[corpus.index.alive]] = corpus.levels()[corpus.index.alive]

    def unread_among(self, corpus: Corpus, rows: Ints | Flags) -> Flags:
        unread: Flags = self.unread[corpus.index.column("number")[rows]]
        return unread

    def note_read(self, numbers: Sequence[int], is_read: bool) -> None:
        self.unread[[number for number in numbers if number < len(self.unread)]] = not is_read
