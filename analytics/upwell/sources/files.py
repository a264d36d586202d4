"""Documents from a file, a folder or standard input, whatever the format."""

import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from upwell.document import Document
from upwell.errors import InputError, UsageError
from upwell.sources import limits
from upwell.sources.formats.recognition import PAGE_SUFFIXES, reader_for
from upwell.sources.options import ReadOptions
from upwell.sources.reading import UNKNOWN_ENCODING, Losses, NoDocuments, Reading, Unreadable
from upwell.sources.records import Deletion, complete
from upwell.text.cleaning import one_line

Report = Callable[[str], None]
_DEFAULTS = ReadOptions()
_HIDDEN = (".", "~$", "__MACOSX")
# Never opened: a folder may hold the library, and closing one of its files would drop SQLite's locks on it.
_DATABASE = re.compile(r"\.sqlite(-wal|-shm)?$|\.lock$")
_ADDRESS = re.compile(r"[a-z]{3,}:/|[^/\\]+:[^/\\]+@", re.IGNORECASE)


def unreported(message: str) -> None:
    """Report to nobody."""


def read_documents(
    path: str | Path, options: ReadOptions = _DEFAULTS, report: Report = unreported
) -> Iterator[Document]:
    """The documents of a file, a folder or "-", in order. `report` gets one sentence for each file that lost any.

    Raises InputError, possibly after yielding some documents.
    """
    return (record for record in read_records(path, options, report) if isinstance(record, Document))


def read_records(
    path: str | Path, options: ReadOptions = _DEFAULTS, report: Report = unreported
) -> Iterator[Document | Deletion]:
    """As `read_documents`, with PubMed's deletions in their place."""
    try:
        b" ".decode(options.encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise UsageError(f'"{options.encoding}" is no character set; try a name such as cp1251 or gb18030.') from None
    if _ADDRESS.search(str(path)) and not os.path.lexists(path):  # not quoted, as it may hold a password
        raise InputError("A web address was given in place of a file; subscribe with `upwell add`, or download it.")
    if path != "-" and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return _read_folder(Path(path), options, report)
    return _read_file(path, options, report)


def default_source(path: str | Path) -> str:
    """The source of documents that name none: their file's name, without its extensions."""
    return one_line(_unzipped(path).stem)


def _name(path: str | Path) -> str:
    return "standard input" if path == "-" else str(path)


def _unzipped(path: str | Path) -> PurePath:
    return PurePath(_name(path).removesuffix(".gz"))


def _read_folder(folder: Path, options: ReadOptions, report: Report) -> Iterator[Document | Deletion]:
    name, passed_over = default_source(folder.resolve()), Losses()
    found = False
    for parent, folders, names in os.walk(folder, onerror=lambda error: report(f"{error.filename}: {error.strerror}.")):
        folders[:] = sorted(each for each in folders if not each.startswith(_HIDDEN))
        for path in (Path(parent, each) for each in sorted(names) if not each.startswith(_HIDDEN)):
            try:
                if not path.is_file() or _DATABASE.search(path.name):
                    raise NoDocuments
                for record in _read_file(path, options, report, name):
                    found = True
                    yield record
            except NoDocuments:
                passed_over.skipped("file", "with no documents to read", str(path.relative_to(folder)))
    if not found:
        raise InputError(f"{folder}: no file in this folder holds documents; name a folder of text files or exports.")
    if summary := passed_over.summary():
        report(f"{folder}: {summary}.")


def _read_file(
    path: str | Path, options: ReadOptions, report: Report, folder: str = ""
) -> Iterator[Document | Deletion]:
    name, unzipped = _name(path), _unzipped(path)
    # Loose pages are one document each, so what they have in common is their folder.
    is_page = unzipped.suffix.lower() in PAGE_SUFFIXES
    source = folder if folder and is_page else default_source(path)
    found = False
    with _explained(name), _opened(path) as stream:
        reading = Reading(stream, unzipped, options)
        for record in reader_for(reading)(reading):
            found = True
            yield complete(record, source) if isinstance(record, Document) else record
        summary = reading.losses.summary()
        if not found:
            raise NoDocuments(f"it holds no documents{summary and f' ({summary})'}; check the export that made it")
    if summary:
        report(f"{name}: {summary}.")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise type(error)(f"{name}: {error}.") from None
    except UnicodeError:
        raise InputError(f"{name}: {UNKNOWN_ENCODING}.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: its compressed data is damaged or cut off; download or copy it again.") from None
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file; check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}; check that you can open it.") from None


@contextmanager
def _opened(path: str | Path) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        if path == "-" and sys.stdin.isatty():
            raise Unreadable("nothing is piped in; pipe a file to upwell, or name one")
        stream: BinaryIO = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        if path == "-" or not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
            stream.seek(0)
        is_gzip = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        yield cast(BinaryIO, stack.enter_context(_BoundedGzip(stream))) if is_gzip else stream


class _BoundedGzip(gzip.GzipFile):
    """Refuses data that expands as no text does."""

    def __init__(self, packed: BinaryIO) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._packed = packed

    def read(self, size: int | None = -1) -> bytes:
        self._check()
        return super().read(size)

    def read1(self, size: int = -1) -> bytes:
        self._check()
        return super().read1(size)

    def _check(self) -> None:
        if self.tell() > max(limits.RECORD, limits.GZIP_RATIO * self._packed.tell()):
            raise Unreadable(f"it expands more than {limits.GZIP_RATIO} times; if you trust it, unpack it first")
