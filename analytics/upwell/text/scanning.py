"""Cutting text at white space with array operations, so that only distinct chunks ever become Python strings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints, Keys, chain, expand_ranges, order_of_hashes, run_starts

_SPACE, _WORD_BYTES = ord(" "), 8
_HASHED_BYTES = 1024  # longer chunks are told apart by this much and their length
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD_BYTES + 1)], np.uint64)
_PLAIN_LETTERS = 4  # a period after so many lower-case letters ends a sentence, not an abbreviation


def _byte_set(members: bytes) -> Flags:
    return np.isin(np.arange(256), list(members))


_CLOSING, _LOWER_CASE = _byte_set(b",;)"), _byte_set(b"abcdefghijklmnopqrstuvwxyz")


@dataclass(frozen=True)
class Scanned:
    distinct: list[str]
    chunks: Ints  # for each chunk of the text, its position in `distinct`
    closed: Flags  # whether punctuation was taken off its end; this makes a third fewer distinct chunks
    piece_ends: Ints  # for each piece, the chunks up to its end


def scan(pieces: list[str]) -> Scanned:
    """The chunks of several pieces of text, one after another."""
    encoded = [piece.encode(errors="replace") for piece in pieces]
    data = np.frombuffer(b" ".join([b"", *encoded, b" " * _WORD_BYTES]), np.uint8)
    is_text = data > _SPACE
    edges = np.flatnonzero(is_text[1:] != is_text[:-1]) + 1
    starts, ends = edges[0::2].copy(), edges[1::2].copy()
    piece_ends = np.searchsorted(starts, np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1))

    last = data[ends - 1]
    closed = _CLOSING[last] & (ends - starts > 1)
    periods = np.flatnonzero((last == ord(".")) & (ends - starts > _PLAIN_LETTERS))
    for back in range(2, _PLAIN_LETTERS + 2):
        periods = periods[_LOWER_CASE[data[ends[periods] - back]]]
    closed[periods] = True
    sizes = ends - closed - starts

    hashes = _hashes(data, starts, sizes)
    order = order_of_hashes(hashes)
    firsts = run_starts(hashes[order])
    chunks = np.empty(len(order), np.int32)
    chunks[order] = np.repeat(np.arange(len(firsts), dtype=np.int32), np.diff(firsts, append=len(order)))
    examples = order[firsts]
    spelled = data[expand_ranges(starts[examples], sizes[examples] + 1)]
    spelled[np.cumsum(sizes[examples] + 1) - 1] = _SPACE
    return Scanned(spelled.tobytes().decode().split(" ")[:-1], chunks, closed, piece_ends)


def _hashes(data: NDArray[np.uint8], starts: Ints, sizes: Ints) -> Keys:
    """Eight bytes at a time, read from wherever each chunk happens to begin."""
    words: Keys = np.ndarray(len(data) - _WORD_BYTES + 1, "<u8", data, strides=(1,))
    hashes = chain(words[starts] & _FIRST_BYTES[np.minimum(sizes, _WORD_BYTES)], sizes.astype(np.uint64))
    longer, offset = np.flatnonzero(sizes > _WORD_BYTES), _WORD_BYTES
    while len(longer) and offset < _HASHED_BYTES:
        left = sizes[longer] - offset
        hashes[longer] = chain(
            hashes[longer], words[starts[longer] + offset] & _FIRST_BYTES[np.minimum(left, _WORD_BYTES)]
        )
        longer, offset = longer[left > _WORD_BYTES], offset + _WORD_BYTES
    return hashes
