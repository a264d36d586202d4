"""Named arrays and a JSON header in one file, written atomically and read by memory mapping."""

import json
import mmap
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
_ALIGNMENT = 8
_CHECKSUM_BYTES = 4


class DamagedFileError(Exception):
    """The file is not as it was written."""


def write_arrays(path: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """The layout: the header's length, the header, each array padded to 8 bytes, and a CRC-32 of all that."""
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    head = json.dumps([header, layout]).encode()
    blocks: list[bytes | memoryview] = [
        len(head).to_bytes(8, "little"),
        head,
        *(np.ravel(a).view(np.uint8).data for a in arrays.values()),
    ]
    partial = path.with_suffix(".partial")
    checksum = 0
    partial.touch(mode=0o600)
    with partial.open("wb") as file:
        for block in blocks:
            for piece in (block, bytes(-len(block) % _ALIGNMENT)):
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
        file.write(checksum.to_bytes(_CHECKSUM_BYTES, "little"))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def read_arrays(path: Path, *, verify: bool) -> tuple[dict[str, Any], Arrays, mmap.mmap]:
    """The header, read-only arrays, and the mapping behind them. To `verify` reads the whole file."""
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        recorded = int.from_bytes(mapped[-_CHECKSUM_BYTES:], "little")
        if verify and zlib.crc32(memoryview(mapped)[:-_CHECKSUM_BYTES]) != recorded:
            raise DamagedFileError(path)
        offset = 8 + int.from_bytes(mapped[:8], "little")
        header, layout = json.loads(mapped[8:offset])
        arrays: Arrays = {}
        for name, (dtype, shape) in layout.items():
            offset += -offset % _ALIGNMENT
            arrays[name] = np.ndarray(shape, dtype, mapped, offset)
            offset += arrays[name].nbytes
    except (FileNotFoundError, ValueError, TypeError) as error:
        raise DamagedFileError(path) from error
    return header, arrays, mapped
