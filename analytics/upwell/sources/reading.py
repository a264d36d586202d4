"""One file being read: its bytes, its text, and what the user must be told about it."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import PurePath
from typing import BinaryIO

from upwell.errors import InputError
from upwell.sources import limits
from upwell.sources.options import ReadOptions
from upwell.text.cleaning import one_line
from upwell.text.plurals import counted

_HEAD_BYTES = limits.MEGABYTE
# Any bytes decode as Windows-1252, but Western text has no long runs of accents, nor UTF-8's sequences.
_NOT_WESTERN = re.compile(rb"([\xa1-\xff])(?!\1)[\xa1-\xff]{3}|\xc3[\xa0-\xbf]|\xe2\x80")
UNKNOWN_ENCODING = "its character set is unusual, or changes partway; name it with --encoding, as in --encoding cp1252"


class Unreadable(InputError):
    """Its message is the cause and the fix; whoever knows the file's name puts that in front."""


class NoDocuments(Unreadable):
    """Not a file of documents at all, so a folder's reader may pass over it."""


def too_large(what: str, limit: int) -> Unreadable:
    return Unreadable(f"{what} is larger than the limit of {limit // limits.MEGABYTE} MB; split it into smaller parts")


def quoted(value: str) -> str:
    value = one_line(value[:200])
    return f'"{value[:40]}..."' if len(value) > 40 else f'"{value}"'


class Losses:
    """Counts of what could not be read, by reason, with the first place where each happened."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._first: dict[tuple[str, str, str], str] = {}
        self._remarks: dict[str, None] = {}

    def skipped(self, noun: str, reason: str, where: str) -> None:
        self.count("skipped", noun, reason, where)

    def count(self, verb: str, noun: str, reason: str, where: str) -> None:
        self._counts[verb, noun, reason] += 1
        self._first.setdefault((verb, noun, reason), where)

    def remark(self, clause: str) -> None:
        self._remarks[clause] = None

    def summary(self) -> str:
        clauses = []
        for key, count in self._counts.items():
            verb, noun, reason = key
            first = "first: " if count > 1 else ""
            clauses.append(f"{verb} {counted(count, noun)} {reason} ({first}{self._first[key]})")
        return "; ".join([*clauses, *self._remarks])


@dataclass
class Reading:
    stream: BinaryIO  # seekable, and already decompressed
    path: PurePath  # without ".gz"
    options: ReadOptions
    losses: Losses = field(default_factory=Losses)

    @cached_property
    def head(self) -> bytes:
        """Enough of the start to tell the format."""
        head = self.stream.read(_HEAD_BYTES)
        self.stream.seek(0)
        return head

    @cached_property
    def encoding(self) -> str | None:
        """Told from the first megabyte that is not plain ASCII, since that is the same in every character set."""
        if self.options.encoding:
            return self.options.encoding
        sample = self.head
        if sample.isascii():
            sample = next(filterfalse(bytes.isascii, iter(partial(self.stream.read, _HEAD_BYTES), b"")), b"")
            self.stream.seek(0)
        return encoding_of(sample)

    @cached_property
    def head_text(self) -> str:
        encoding = self.options.encoding or encoding_of(self.head)
        return self.head.decode(encoding or "ascii", "replace").lstrip("\ufeff")

    def content(self, what: str, limit: int) -> bytes:
        content = b"".join(self._blocks(what, limit))
        self.stream.seek(0)
        return content

    def _blocks(self, what: str, limit: int) -> Iterator[bytes]:
        while block := self.stream.read(limits.MEGABYTE):
            if self.stream.tell() > limit:
                raise too_large(what, limit)
            yield block

    def text(self, what: str, limit: int) -> str:
        return self._checked(self.content(what, limit).decode(self._known_encoding(), self._on_bad_bytes()))

    def lines(self) -> Iterator[str]:
        """With their ends, all as newlines. Files joined by `cat` have byte-order marks on later lines too."""
        with io.TextIOWrapper(self.stream, self._known_encoding(), self._on_bad_bytes()) as text:
            while line := text.readline(limits.RECORD):
                if len(line) == limits.RECORD:
                    raise too_large("a line", limits.RECORD)
                yield self._checked(line)

    def _checked(self, text: str) -> str:
        if self.options.encoding and "\ufffd" in text:
            self.losses.remark(f"some characters are not {self.options.encoding} and were lost")
        return text.lstrip("\ufeff")

    def _on_bad_bytes(self) -> str:
        """Once the user has named the character set, a stray byte no longer stops the file."""
        return "replace" if self.options.encoding else "strict"

    def _known_encoding(self) -> str:
        if not self.encoding:
            raise Unreadable(UNKNOWN_ENCODING)
        return self.encoding


def encoding_of(head: bytes) -> str | None:
    """Valid UTF-8 is never put to the vote: charset-normalizer takes a title with one ™ or β for Windows-1252."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head, final=len(head) < _HEAD_BYTES)
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        # Left to choose among all character sets, it reads Windows-1252's "5 µg" as Chinese.
        match = from_bytes(head, cp_isolation=["utf_16"] if _NOT_WESTERN.search(head) else ["utf_16", "cp1252"]).best()
        return match.encoding if match else None
    return "utf-8"
