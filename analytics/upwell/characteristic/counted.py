"""A background of counts only, and its file."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from upwell.arrays import Ints, Keys, locate
from upwell.errors import InputError
from upwell.index.arrayfile import DamagedFileError, read_arrays, write_arrays
from upwell.text.tokens import TOKENISER_VERSION

FORMAT_VERSION = 1
_KIND = "upwell background"
_KIND_WITHIN_BYTES = 64


@dataclass(frozen=True)
class Extent:
    """What was counted."""

    documents: int
    words: int
    years: dict[str, int]  # documents of each year
    min_count: int  # terms in fewer documents were pruned


@dataclass(frozen=True, eq=False)
class Counted:
    """`counts[i]` documents hold the term `keys[i]`; the keys ascend."""

    keys: Keys
    counts: Ints
    extent: Extent

    def of(self, keys: Keys) -> Ints:
        """A term that is not listed takes the highest count that was pruned."""
        positions, found = locate(self.keys, keys)
        counts = np.full(len(keys), self.extent.min_count - 1, np.int64)
        counts[found] = self.counts[positions[found]]
        return counts

    def save(self, path: Path) -> None:
        header = {"kind": _KIND, "format": FORMAT_VERSION, "tokeniser": TOKENISER_VERSION} | asdict(self.extent)
        write_arrays(path, header, {"keys": self.keys, "counts": self.counts})


def is_counted(path: Path) -> bool:
    """Whether this is a built background. A pipe is not looked into, because that would use up its start."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_KIND_WITHIN_BYTES)
    except OSError:
        return False
    return b"\0" in start[:8] and _KIND.encode() in start


def load_counted(path: Path) -> Counted:
    again = "build it again with `upwell background build`"
    try:
        header, arrays, _ = read_arrays(path, verify=True)
    except DamagedFileError:
        raise InputError(f"{path}: this background is damaged or cut off; copy it again, or {again}.") from None
    if header["format"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: this background has format {header['format']}, and this Upwell reads format {FORMAT_VERSION}; "
            f"use the Upwell that made it, or {again}."
        )
    if header["tokeniser"] != TOKENISER_VERSION:
        raise InputError(
            f"{path}: this background was counted with tokeniser {header['tokeniser']}, and this Upwell has "
            f"tokeniser {TOKENISER_VERSION}, so their terms differ; {again}."
        )
    extent = Extent(header["documents"], header["words"], header["years"], header["min_count"])
    return Counted(arrays["keys"], arrays["counts"], extent)
