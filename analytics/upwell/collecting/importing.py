"""Files and folders into the library, in batches that are each saved."""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from upwell.collecting.unread import MOST_TO_READ, mark_old_as_read
from upwell.document import Document
from upwell.errors import InputError
from upwell.library import Library, Tally
from upwell.progress import Progress
from upwell.sources.files import default_source, read_records
from upwell.sources.options import ReadOptions
from upwell.sources.records import Deletion

BATCH_RECORDS = 5000
_BATCH_CHARACTERS = 32_000_000


def import_path(
    library: Library, path: str, options: ReadOptions, progress: Progress, report: Callable[[str], None]
) -> Tally:
    """Store a file, a folder or "-". After a failure or a kill, the same call finishes the job."""
    now = datetime.now(UTC)
    intake = library.intake(now, origin=_origin(path), stand_ins=_stand_ins(path))
    done = 0
    try:
        for batch in _batches(read_records(path, options, report)):
            done += len(batch)
            documents = [record for record in batch if isinstance(record, Document)]
            if done > MOST_TO_READ:
                mark_old_as_read(documents, now)
            for is_deletion, run in groupby(batch, lambda record: isinstance(record, Deletion)):
                if is_deletion:
                    intake.withdraw(record.pmid for record in run)
                else:
                    intake.store(record for record in run if isinstance(record, Document))
            progress("Importing", done, 0)
    except InputError as error:
        if not done:
            raise
        raise InputError(f"{error} Its first {done:,} records are in the library, and will not be doubled.") from None
    return intake.tally


def _batches(records: Iterable[Document | Deletion]) -> Iterator[list[Document | Deletion]]:
    batch: list[Document | Deletion] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.text) if isinstance(record, Document) else 0
        if len(batch) >= BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _origin(path: str) -> str:
    """A file's name may hold bytes that are no text."""
    return path if path == "-" else str(Path(path).absolute()).encode(errors="backslashreplace").decode()


def _stand_ins(path: str) -> set[str]:
    if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return {default_source(path)}
    return set(map(default_source, (Path(path).resolve(), *Path(path).rglob("*"))))
