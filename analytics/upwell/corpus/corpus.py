"""A set of documents with its index: some files held in memory, or a library as it stood when opened."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints
from upwell.corpus.indexing import index_in_memory, judged_columns, library_index
from upwell.corpus.selection import Selection
from upwell.document import Document
from upwell.filters import LEVELS, Filters
from upwell.index.arrayfile import Arrays
from upwell.index.building import batches
from upwell.index.core import Index
from upwell.locations import library_folder
from upwell.progress import Progress, silent
from upwell.sources.files import Report, read_documents, unreported
from upwell.sources.options import ReadOptions
from upwell.workers import map_in_processes

if TYPE_CHECKING:
    from upwell.library import Library

_ROWS_A_FETCH = 2000


def read_files(
    paths: Iterable[str | Path], options: ReadOptions | None = None, report: Report = unreported
) -> Iterator[Document]:
    """The documents in file order. Those with the same id, date, title and text count once."""
    seen = set()
    for path in paths:
        for document in read_documents(path, options or ReadOptions(), report):
            identity = (document.id, document.date, document.title, document.text)
            if identity not in seen:
                seen.add(identity)
                yield document


class Corpus:
    """Each document has a `row` in this corpus, and a `number`, which in a library is permanent and carries marks.

    With `isolate`, indexing runs in another process even when it is small, so that a screen stays responsive.
    """

    def __init__(self, index: Index, documents: list[Document], stored: "Library | None" = None, change: int = 0):
        self.index = index
        self._documents, self._stored, self._change = documents, stored, change

    @classmethod
    def from_documents(
        cls, documents: Iterable[Document], *, progress: Progress = silent, isolate: bool = False
    ) -> "Corpus":
        return cls(*index_in_memory(documents, progress, isolate))

    @classmethod
    def from_files(
        cls,
        paths: Iterable[str | Path],
        options: ReadOptions | None = None,
        *,
        progress: Progress = silent,
        report: Report = unreported,
        isolate: bool = False,
    ) -> "Corpus":
        """`report` is told of skipped rows."""
        return cls.from_documents(read_files(paths, options, report), progress=progress, isolate=isolate)

    @classmethod
    def from_library(
        cls, library: "Library | str | Path | None" = None, *, progress: Progress = silent, isolate: bool = False
    ) -> "Corpus":
        """An open library, a folder, or by default the user's own. Its index is brought up to date."""
        from upwell.library import Library

        opened = library if isinstance(library, Library) else Library.open(library_folder(library))
        stored = library_index(opened, progress, isolate)
        return cls(stored.index, [], opened, stored.change)

    @property
    def is_library(self) -> bool:
        return self._stored is not None

    @cached_property
    def library(self) -> "Library":
        """Where marks go. For files it is in memory, and nothing is kept."""
        from upwell.library import Library

        return self._stored or Library.in_memory(range(len(self._documents)))

    def refreshed(self, *, progress: Progress = silent, isolate: bool = False) -> "Corpus":
        """This corpus if its library has not changed, else a new one, in which rows differ and numbers do not."""
        if self._stored is None or self._stored.last_change() == self._change:
            return self
        return Corpus.from_library(self._stored, progress=progress, isolate=isolate)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.index.alive))

    def select(
        self, filters: Filters | None = None, *, within: Flags | None = None, now: datetime | None = None
    ) -> Selection:
        """`within` narrows the filters further, to some rows."""
        return Selection(self, filters or Filters(), within, now or datetime.now(UTC))

    def fetch(self, numbers: Sequence[int]) -> dict[int, Document]:
        """By number. A document removed from the library since it was opened is left out."""
        return self._stored.documents(numbers) if self._stored else {n: self._documents[n] for n in numbers}

    def numbers(self, rows: Ints) -> list[int]:
        numbers: list[int] = self.index.column("number")[rows].tolist()
        return numbers

    def flags(self, numbers: Iterable[int]) -> Flags:
        """Which rows have these numbers."""
        return np.isin(self.index.column("number"), np.fromiter(numbers, np.int64)) & self.index.alive

    def documents(self, rows: Ints) -> Iterator[Document]:
        for start in range(0, len(rows), _ROWS_A_FETCH):
            numbers = self.numbers(rows[start : start + _ROWS_A_FETCH])
            found = self.fetch(numbers)
            yield from (found[number] for number in numbers if number in found)

    def levels(self, rows: Ints | None = None) -> NDArray[np.uint8]:
        """Positions in LEVELS, for these rows or all. A user's correction wins."""
        if rows is None:
            rows, judged = np.arange(len(self.index)), self.judged("level").copy()
        elif self.is_library or "_judged_files" in vars(self) or not len(rows):
            judged = self.judged("level")[rows] if len(rows) else np.zeros(0, np.uint8)
        else:
            judged = judged_columns(list(self.documents(rows)))["level"]
        numbers = self.index.column("number")[rows]
        corrections = {} if self.is_library else {n: d.corrected_level for n, d in self._marked_in_files}
        corrections |= self.library.corrected_levels()
        for position in np.flatnonzero(np.isin(numbers, list(corrections))).tolist():
            judged[position] = LEVELS.index(corrections[int(numbers[position])])
        return judged

    def judged(self, column: str) -> NDArray[Any]:
        """The model's `level` or `headings` for every row. A library stores them; files are judged when first asked."""
        return self.index.column(column) if self.is_library else self._judged_files[column]

    @cached_property
    def _judged_files(self) -> Arrays:
        tasks = ((batch,) for batch in batches(self._documents, lambda document: document))
        parts = list(map_in_processes(judged_columns, tasks)) or [judged_columns([])]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    @cached_property
    def _marked_in_files(self) -> list[tuple[int, Document]]:
        return [(number, document) for number, document in enumerate(self._documents) if document.corrected_level]
