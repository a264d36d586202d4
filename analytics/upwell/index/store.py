"""An index in a folder: immutable segment files, and one small state file that names them and is replaced whole."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from upwell.index.arrayfile import DamagedFileError, read_arrays, write_arrays
from upwell.index.core import Index
from upwell.index.segment import Segment
from upwell.progress import Progress

_LAYOUT_VERSION = 4
_STATE, _LOCK = "state", "lock"


@dataclass(frozen=True)
class Stored:
    index: Index
    change: int  # the last change to the library that it holds
    witness: int = 0  # tells that change from one of the same number in a restored backup


def load(folder: Path, stamp: str) -> Stored:
    """An empty index if it is missing, damaged, or made under another `stamp`."""
    with suppress(DamagedFileError):
        header, arrays, _ = read_arrays(folder / _STATE, verify=True)
        if (header["layout"], header["stamp"]) == (_LAYOUT_VERSION, stamp):
            segments = tuple(_open_segment(folder, *file) for file in header["segments"])
            index = Index(segments, arrays["alive"].copy(), arrays["cluster"].copy())
            return Stored(index, header["change"], header["witness"])
    return Stored(Index(), 0)


def _open_segment(folder: Path, name: str, size: int, modified: int) -> Segment:
    """Only a file that has been touched since it was written is worth reading through."""
    file = _describe(folder / name)
    names, arrays, mapping = read_arrays(folder / name, verify=file != (name, size, modified))
    return Segment(arrays, names, file, mapping)


def _describe(path: Path) -> tuple[str, int, int]:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise DamagedFileError(path) from None
    return path.name, status.st_size, status.st_mtime_ns


def save(folder: Path, stamp: str, stored: Stored) -> Stored:
    """Write what is new and delete what is no longer used. The caller holds `writing`."""
    segments = []
    for segment in stored.index.segments:
        if segment.file is None:
            path = folder / f"{secrets.token_hex(8)}.segment"
            write_arrays(path, segment.names, segment.arrays)
            segment = _open_segment(folder, *_describe(path))
        segment.release()
        segments.append(segment)
    files = [segment.file for segment in segments if segment.file]
    header = {"layout": _LAYOUT_VERSION, "stamp": stamp, "segments": files}
    header |= {"change": stored.change, "witness": stored.witness}
    write_arrays(folder / _STATE, header, {"alive": stored.index.alive, "cluster": stored.index.cluster})
    in_use = {name for name, _, _ in files}
    for path in folder.iterdir():
        if path.suffix in (".segment", ".partial") and path.name not in in_use:
            with suppress(PermissionError):  # Windows keeps a file that a reader has mapped
                path.unlink()
    return replace(stored, index=Index(tuple(segments), stored.index.alive, stored.index.cluster))


@contextmanager
def writing(folder: Path, progress: Progress) -> Iterator[None]:
    """Wait to be the only writer. SQLite's lock is portable, and the system frees it if the holder is killed."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileExistsError):
        (folder / _LOCK).touch(mode=0o600, exist_ok=False)
    with closing(sqlite3.connect(folder / _LOCK, timeout=0.2, isolation_level=None)) as lock:
        while True:
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                    (folder / _LOCK).write_bytes(b"")
                elif error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(str(error)) from error
                progress("Waiting for another Upwell to finish indexing", 0, 0)
        yield
