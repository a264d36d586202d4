"""How each word of a segment was written, and how often: for showing a word, and for prefix search."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

import numpy as np

from upwell.arrays import Keys
from upwell.index.arrayfile import Arrays
from upwell.text.words import search_form


def pack_spellings(counts: Mapping[tuple[int, str], int]) -> Arrays:
    """Arrays for a segment, from the occurrences of each (key, written form)."""
    keys = np.array([key for key, _ in counts], np.uint64)
    order = np.argsort(keys, kind="stable")
    unordered = [form for _, form in counts]
    forms = [unordered[i] for i in order.tolist()]
    encoded = [form.encode() for form in forms]
    searched = list(map(search_form, forms))
    return {
        "spelling_keys": keys[order],
        "spelling_counts": np.array(list(counts.values()), np.uint32)[order],
        "spelling_starts": np.cumsum([0, *map(len, encoded)], dtype=np.uint32),
        "spelling_text": np.frombuffer(b"".join(encoded), np.uint8),
        "spelling_alphabet": np.array(sorted(range(len(forms)), key=searched.__getitem__), np.uint32),
    }


class Spellings:
    def __init__(self, arrays: Arrays) -> None:
        self._keys, self._counts = arrays["spelling_keys"], arrays["spelling_counts"]
        self._starts, self._text = arrays["spelling_starts"].data, arrays["spelling_text"].data
        self._alphabet = arrays["spelling_alphabet"]

    def _form(self, number: int) -> str:
        return str(self._text[self._starts[number] : self._starts[number + 1]], "utf-8")

    def __iter__(self) -> Iterator[tuple[int, str, int]]:
        """Every key, written form and count."""
        return zip(self._keys.tolist(), map(self._form, range(len(self._keys))), self._counts.tolist(), strict=True)

    def of(self, keys: Keys) -> Iterator[tuple[int, str, int]]:
        firsts, ends = (np.searchsorted(self._keys, keys, side).tolist() for side in ("left", "right"))
        for key, first, end in zip(keys.tolist(), firsts, ends, strict=True):
            for number in range(first, end):
                yield key, self._form(number), int(self._counts[number])

    def keys_between(self, low: str, high: str) -> Keys:
        """The words whose search forms lie in [low, high)."""
        first, end = (bisect_left(self._alphabet, s, key=lambda n: search_form(self._form(n))) for s in (low, high))
        keys: Keys = self._keys[self._alphabet[first:end]]
        return keys
