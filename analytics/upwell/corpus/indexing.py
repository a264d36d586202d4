"""Feeding documents to the index: from files into memory, and from a library into its folder."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from upwell.document import Document
from upwell.errors import LibraryError
from upwell.index import store
from upwell.index.arrayfile import Arrays
from upwell.index.building import batches, build_segment
from upwell.index.core import Index
from upwell.index.growing import appended, compacted, without
from upwell.index.segment import COLUMN, Segment
from upwell.progress import Progress
from upwell.text.tokens import TOKENISER_VERSION
from upwell.workers import map_in_processes

if TYPE_CHECKING:
    from upwell.library import Library

_CHARACTERS_IN_MEMORY = 4_000_000  # small batches share the cores more evenly, and these are never merged
_REPORT_EVERY = 2000
_CHANGES_WORTH_A_PROCESS = 200


def index_in_memory(stream: Iterable[Document], progress: Progress, isolate: bool) -> tuple[Index, list[Document]]:
    """A document's number is its position in the list returned."""
    documents: list[Document] = []
    now = time.time()

    def tasks() -> Iterator[tuple[Any, ...]]:
        for batch in batches(_reported(stream, progress), lambda document: document, _CHARACTERS_IN_MEMORY):
            documents.extend(batch)
            yield batch, range(len(documents) - len(batch), len(documents)), now

    index = Index()
    for segment in map_in_processes(build_segment, tasks(), isolate=isolate):
        index = appended(index, segment, lambda numbers: {number: documents[number] for number in numbers})
        progress("Indexing", len(index), len(documents))
    return index, documents


def _reported(stream: Iterable[Document], progress: Progress) -> Iterator[Document]:
    for count, document in enumerate(stream):
        if count % _REPORT_EVERY == 0:
            progress("Reading", count, 0)
        yield document


def library_index(library: "Library", progress: Progress, isolate: bool) -> store.Stored:
    """The library's index, after catching up with its changes. A missing, damaged or outdated one is rebuilt."""
    from upwell.medical.stamp import model_stamp

    folder, stamp = library.folder / "index", f"{library.identity} {TOKENISER_VERSION} {model_stamp()}"
    try:
        stored = store.load(folder, stamp)
        if stored.change == library.last_change() and _is_same_history(stored, library):
            return stored
        with store.writing(folder, progress):
            stored = store.load(folder, stamp)
            if not _is_same_history(stored, library):
                stored = store.save(folder, stamp, store.Stored(Index(), 0))
            return _catch_up(stored, library, lambda grown: store.save(folder, stamp, grown), progress, isolate)
    except OSError as error:
        raise LibraryError(
            f"The index in {folder} cannot be written ({error.strerror or error}); your documents are safe, "
            "so free some space or fix the folder's permissions, and try again."
        ) from error


def _is_same_history(stored: store.Stored, library: "Library") -> bool:
    """False once the database has been restored from a backup, when its numbers may name other documents."""
    is_within = stored.change <= library.last_change()
    return not stored.change or (is_within and stored.witness == library.witness(stored.change))


def _catch_up(
    stored: store.Stored,
    library: "Library",
    save: Callable[[store.Stored], store.Stored],
    progress: Progress,
    isolate: bool,
) -> store.Stored:
    """Saves after each batch, so that an interrupted run loses little. An edit is a removal and an addition."""
    first, behind = stored.change, library.last_change() - stored.change
    waiting: deque[tuple[int, list[int]]] = deque()

    def tasks() -> Iterator[tuple[Any, ...]]:
        for batch in batches(library.changes(first), lambda change: change.document):
            waiting.append((batch[-1].change, [change.number for change in batch]))
            present = {change.number: change.document for change in batch}
            kept = {number: document for number, document in present.items() if document}
            yield list(kept.values()), list(kept)

    progress("Indexing", 0, behind)
    for segment in map_in_processes(_judged_segment, tasks(), isolate=isolate and behind > _CHANGES_WORTH_A_PROCESS):
        change, numbers = waiting.popleft()
        index = without(stored.index, numbers)
        if segment is not None:
            index = appended(index, segment, library.documents)
        stored = save(store.Stored(compacted(index), change, library.witness(change)))
        progress("Indexing", min(change - first, behind), behind)
    return stored


def _judged_segment(documents: Sequence[Document], numbers: Sequence[int]) -> Segment | None:
    if not documents:
        return None
    segment = build_segment(documents, numbers, time.time())
    segment.arrays |= {COLUMN + name: values for name, values in judged_columns(documents).items()}
    return segment


def judged_columns(documents: Sequence[Document]) -> Arrays:
    from upwell.medical.judging import judge

    judgements = judge(documents)
    return {"level": judgements.level, "headings": judgements.headings}
