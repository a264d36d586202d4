"""Counts over time as one line of characters."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple


class Glyphs(NamedTuple):
    missing: str  # nothing at all was collected
    zero: str
    levels: str
    peak: str  # used for nothing else, so that it shows without colour


BLOCKS = Glyphs("·", "▁", "▂▃▄▅▆", "█")
ASCII = Glyphs(".", "_", "-=+*", "#")


def sparkline(values: Sequence[float | None], width: int = 0, peak: int | None = None, *, ascii: bool = False) -> str:
    """One character a value; beyond `width`, each stands for the greatest of several. None is a missing bin.

    `peak` is the position to mark; by default, that of the last greatest value.

    >>> sparkline([0, 1, None, 4, 10])
    '▁▂·▃█'
    """
    glyphs, size = ASCII if ascii else BLOCKS, len(values)
    greatest = max((value for value in values if value is not None), default=0)
    if peak is None and greatest > 0:
        peak = max(position for position, value in enumerate(values) if value == greatest)
    columns = min(width or size, size)
    line = []
    for column in range(columns):
        span = range(column * size // columns, (column + 1) * size // columns)
        height = max((value for position in span if (value := values[position]) is not None), default=None)
        if height is None:
            line.append(glyphs.missing)
        elif peak in span:
            line.append(glyphs.peak)
        else:
            line.append(glyphs.levels[ceil(height / greatest * len(glyphs.levels)) - 1] if height > 0 else glyphs.zero)
    return "".join(line)
