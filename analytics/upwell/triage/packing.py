"""Sets of document numbers as short text, so that remembering a bulk mark does not slow every later key press."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable

import numpy as np


def pack(numbers: Iterable[int]) -> str:
    steps = np.diff(np.unique(np.fromiter(numbers, np.int64)), prepend=0)
    return b64encode(zlib.compress(steps.astype("<u4").tobytes(), 1)).decode()


def unpack(packed: str) -> list[int]:
    numbers: list[int] = np.cumsum(np.frombuffer(zlib.decompress(b64decode(packed)), "<u4")).tolist()
    return numbers
