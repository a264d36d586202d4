"""A background from any number of files, in bounded memory, on this machine or on a cluster.

Each file is counted into a scratch folder, with a list of the records in it. Files that turn out to hold a record
which a later one revises or deletes are counted again without it. Then the counts are summed, range by range.
"""

import re
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from upwell.arrays import Ints, order_of_hashes
from upwell.characteristic.counted import Counted, Extent, is_counted
from upwell.characteristic.tallies import Run, Tally, gather, key_ranges, sum_range, tally, write_run
from upwell.document import Document
from upwell.errors import InputError, TooLittleDataError, UsageError
from upwell.index.building import batches
from upwell.progress import Progress, silent
from upwell.sources.files import read_records
from upwell.sources.options import ReadOptions
from upwell.sources.records import Deletion
from upwell.text.words import stable_hash
from upwell.workers import map_in_processes

# Gives `function(*task)` for each task, in order, wherever it runs them.
Mapper = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], Iterator[Any]]
_PUBMED_FILE = re.compile(r"pubmed\d\dn\d{4}\.xml(\.gz)?")
_DOCUMENTS_FOR_EACH_PRUNED_COUNT, _HIGHEST_MIN_COUNT = 100_000, 10
_DELETED = -1  # in a list of records, in place of a document's position in its file


class CountedFile(NamedTuple):
    tallies: list[Tally]
    records: list[Run]  # from what identifies each record to its position
    messages: list[str]


class Built(NamedTuple):
    extent: Extent
    terms: int
    superseded: int  # records left out as revised, deleted or repeated
    messages: list[str]  # about rows that could not be read


def build_from_files(
    paths: Sequence[str | Path],
    output: Path,
    reading: ReadOptions | None = None,
    min_count: int | None = None,
    progress: Progress = silent,
    mapper: Mapper = map_in_processes,
) -> Built:
    """Of records with one PMID, or with none and the same title and text, only the last counts."""
    with _scratch_beside(output) as folder:
        files = _inputs(paths, folder)
        tasks = [(file, reading or ReadOptions(), folder) for file in files]
        counted: list[CountedFile] = list(_run("Counting files", count_file, tasks, mapper, progress))
        stale = _superseded(counted, mapper, progress)
        again = [(*tasks[file], positions) for file, positions in stale.items()]
        for file, recount in zip(stale, _run("Applying revisions", count_file, again, mapper, progress), strict=True):
            for outdated in counted[file].tallies:
                Path(outdated.run.path).unlink()
            counted[file] = recount
        tallies = [part for file in counted for part in file.tallies]
        extent, terms = _sum(tallies, folder, output, min_count, mapper, progress)
    return Built(extent, terms, sum(map(len, stale.values())), [line for file in counted for line in file.messages])


def build_from_documents(
    documents: Iterable[Document], output: Path, min_count: int | None = None, progress: Progress = silent
) -> Built:
    """Every document counts."""
    with _scratch_beside(output) as folder:
        tallies: list[Tally] = []
        for part in map_in_processes(tally, ((batch, folder) for batch in batches(documents, lambda d: d))):
            tallies.append(part)
            progress("Counting documents", sum(part.documents for part in tallies), 0)
        return Built(*_sum(tallies, folder, output, min_count, map_in_processes, progress), 0, [])


def count_file(path: Path, reading: ReadOptions, folder: Path, left_out: Ints | None = None) -> CountedFile:
    """The counting task. `left_out` are positions among the file's records."""
    counted = CountedFile([], [], [])
    unwanted = set() if left_out is None else set(left_out.tolist())
    records = enumerate(read_records(path, reading, counted.messages.append))
    for batch in batches(records, lambda item: item[1] if isinstance(item[1], Document) else None):
        if documents := [record for n, record in batch if isinstance(record, Document) and n not in unwanted]:
            counted.tallies.append(tally(documents, folder))
        identities = np.array([_identity(record) for _, record in batch], np.uint64)
        positions = np.array([_DELETED if isinstance(record, Deletion) else n for n, record in batch])
        order = order_of_hashes(identities)
        counted.records.append(write_run(folder, identities[order], positions[order]))
    return counted


def superseded_in_range(records: Sequence[Run], low: int, last: int) -> tuple[Ints, Ints]:
    """The documents that a later record replaces: which list each is in, and its position."""
    identities, positions, origins = gather(records, low, last)
    stale = np.flatnonzero((identities[:-1] == identities[1:]) & (positions[:-1] != _DELETED))
    return origins[stale], positions[stale]


def _identity(record: Document | Deletion) -> int:
    return stable_hash(record.pmid if isinstance(record, Deletion) or record.pmid else f"{record.title}\n{record.text}")


def _superseded(counted: Sequence[CountedFile], mapper: Mapper, progress: Progress) -> dict[int, Ints]:
    """By file, the positions to leave out."""
    records = [run for file in counted for run in file.records]
    file_of = np.repeat(np.arange(len(counted)), [len(file.records) for file in counted])
    stale: defaultdict[int, list[Ints]] = defaultdict(list)
    tasks = [(records, *span) for span in key_ranges(records)]
    for origins, positions in _run("Finding revisions", superseded_in_range, tasks, mapper, progress):
        files = file_of[origins]
        for file in np.unique(files).tolist():
            stale[file].append(positions[files == file])
    return {file: np.concatenate(parts) for file, parts in stale.items()}


def _sum(
    tallies: Sequence[Tally], folder: Path, output: Path, min_count: int | None, mapper: Mapper, progress: Progress
) -> tuple[Extent, int]:
    documents = sum(part.documents for part in tallies)
    min_count = min_count or min(1 + documents // _DOCUMENTS_FOR_EACH_PRUNED_COUNT, _HIGHEST_MIN_COUNT)
    runs, count_type, terms = [part.run for part in tallies], np.min_scalar_type(documents), 0
    tasks = [(runs, *span, min_count) for span in key_ranges(runs) if runs]
    with (folder / "keys").open("wb") as key_file, (folder / "counts").open("wb") as count_file:
        for keys, counts in _run("Summing", sum_range, tasks, mapper, progress):
            key_file.write(keys.tobytes())
            count_file.write(counts.astype(count_type).tobytes())
            terms += len(keys)
    if not terms:
        cause = f"No term is in {min_count} or more of the {documents:,}" if documents else "There are no"
        raise TooLittleDataError(f"{cause} documents, so there is nothing to count; give more documents.")
    years = sum((part.years for part in tallies), Counter[str]())
    extent = Extent(documents, sum(part.words for part in tallies), dict(sorted(years.items())), min_count)
    whole = Counted(np.memmap(folder / "keys", np.uint64, "r"), np.memmap(folder / "counts", count_type, "r"), extent)
    whole.save(folder / "whole")
    (folder / "whole").replace(output)
    return extent, terms


def _run(
    stage: str, function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]], mapper: Mapper, progress: Progress
) -> Iterator[Any]:
    progress(stage, 0, len(tasks))
    for done, result in enumerate(mapper(function, tasks), 1):
        progress(stage, done, len(tasks))
        yield result


@contextmanager
def _scratch_beside(output: Path) -> Iterator[Path]:
    """Beside the output, where a cluster's workers can reach it, and not in a temporary folder that may be small."""
    try:
        if output.exists() and not is_counted(output):
            raise UsageError(f"{output} exists and is not a background; choose another name for the output.")
        parent = output.absolute().parent
        with TemporaryDirectory(prefix=f".{output.name}-", dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise InputError(
            f"{output} cannot be written ({error.strerror or error}); choose a folder that has room, and that you "
            "and any workers can write to."
        ) from error


def _inputs(paths: Sequence[str | Path], folder: Path) -> list[Path]:
    """One for each task. A folder of PubMed's files stands for those, and they go in the order of their release."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_fifo() or (str(path) == "-" and not sys.stdin.isatty()):  # it may have to be read twice
            files.append(folder / f"piped-{len(files)}")
            with sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe, files[-1].open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
        else:
            released = [file for file in path.rglob("pubmed*") if _PUBMED_FILE.fullmatch(file.name)]
            files += [file.absolute() for file in released or [path]]
    released_in_order = iter(sorted((f for f in files if _PUBMED_FILE.fullmatch(f.name)), key=lambda f: f.name))
    return [next(released_in_order) if _PUBMED_FILE.fullmatch(file.name) else file for file in files]
